"""iris-desktop people, backup, restore and gallery"""

from argparse import Namespace
from dataclasses import asdict, replace

from iris_desktop.cli.console import Console
from iris_desktop.cli.opening import open_gallery
from iris_desktop.gallery.backup import Backup, write_backup
from iris_desktop.gallery.database import SERVER_SCHEMES
from iris_desktop.gallery.records import UnknownPersonError, checked_name
from iris_desktop.gallery.store import Gallery


def list_people(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        for person in gallery.people():
            record = {
                "id": person.id,
                "name": person.name,
                "reference": person.reference,
                "enrolled": person.enrolled,
                "expires": person.expires,
            }
            console.say(record, f"{person.id}  {person.name}{' (expired)' if person.expired else ''}")


def rename(arguments: Namespace, console: Console) -> None:
    name = checked_name(arguments.name)
    with open_gallery(arguments, console) as gallery:
        person = next((person for person in gallery.people() if person.id == arguments.id), None)
        if person is None:
            raise UnknownPersonError(arguments.id)
        with gallery.edit() as edit:
            edit.update_person(replace(person, name=name))
    console.say({"id": person.id, "name": name}, f"{person.name} is now {name}.")


def delete(arguments: Namespace, console: Console) -> None:
    ids = list(dict.fromkeys(arguments.ids))
    with open_gallery(arguments, console) as gallery, gallery.edit() as edit:
        for person_id in ids:
            edit.delete_person(person_id)
    for person_id in ids:
        console.say({"id": person_id, "deleted": True}, f"Deleted {person_id}.")


def backup(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        write_backup(gallery, arguments.file, console.passphrase("the backup", confirm=True), console.progress)
    console.say({"file": str(arguments.file)}, f"Wrote {arguments.file}.")


def restore(arguments: Namespace, console: Console) -> None:
    checked = Backup(arguments.file, console.passphrase("the backup"))
    with open_gallery(arguments, console, create=True) as gallery:
        restored = checked.restore(gallery, console.progress)
    console.say({"file": str(arguments.file), **asdict(restored)}, str(restored))


def set_passphrase(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        gallery.set_passphrase(console.passphrase("recovering the gallery", confirm=True))
        console.say({"key_slots": gallery.key_slots()}, "The passphrase is set. Keep it somewhere safe.")


def join(arguments: Namespace, console: Console) -> None:
    shared = str(arguments.gallery).startswith(SERVER_SCHEMES)
    with Gallery(
        arguments.gallery, create=shared, passphrase=console.passphrase("the gallery", confirm=shared)
    ) as gallery:
        gallery.remember_key()
        console.say(
            {"gallery": gallery.name, "key": gallery.unlocked_by},
            f"{gallery.name} now opens with a key in this user's {gallery.unlocked_by}.",
        )
