"""iris-desktop people"""

from argparse import Namespace
from dataclasses import asdict

from iris_desktop.cli.console import Console
from iris_desktop.cli.opening import open_gallery
from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import Person, checked_day, checked_name
from iris_desktop.reporting.personal_data import export_person, receipt_lines, receipt_record
from iris_desktop.settings import Settings
from iris_desktop.workflows import expiry
from iris_desktop.workflows.expected import import_guests
from iris_desktop.workflows.guest_list import read_guest_list


def _record(person: Person) -> dict[str, object]:
    return {
        "id": person.id,
        "name": person.name,
        "reference": person.reference,
        "enrolled": None if person.expected else person.enrolled,
        "expires": person.expires,
        "expected": person.expected,
    }


def _line(person: Person) -> str:
    line = f"{person.id}  {person.name}"
    if person.reference:
        line += f" (ID {person.reference})"
    if person.expected:
        line += " (expected)"
    if person.expired:
        line += " (expired)"
    return line


def list_people(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        for person in gallery.people():
            console.say(_record(person), _line(person))


def import_list(arguments: Namespace, console: Console) -> None:
    listed = read_guest_list(arguments.file, arguments.encoding, arguments.dates)
    with open_gallery(arguments, console, create=True) as gallery:
        imported = import_guests(gallery, listed.guests, console.progress)
    if listed.unused:
        console.note(f"Columns not used: {', '.join(listed.unused)}.")
    console.say({"file": str(arguments.file), **asdict(imported)}, str(imported))


def rename(arguments: Namespace, console: Console) -> None:
    name = checked_name(arguments.name)
    with open_gallery(arguments, console) as gallery, gallery.edit() as edit:
        person = edit.change_person(edit.find(arguments.id).id, name=name)
    console.say({"id": person.id, "name": name, "reference": person.reference}, f"{person.name} is now {name}.")


def renew(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        if arguments.until is None:
            person = expiry.renew(gallery, arguments.id, Settings.load().renewal_days)
        else:
            last_day = None if arguments.until == "never" else checked_day(arguments.until).isoformat()
            person = expiry.set_expiry(gallery, arguments.id, last_day)
    validity = f"is valid until {person.expires}" if person.expires else "does not expire"
    console.say(_record(person), f"{person.name} {validity}.")


def export(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        person = gallery.find(arguments.id)
        counts = export_person(gallery, person, arguments.file)
    console.say(
        {**_record(person), "file": str(arguments.file), **counts},
        f"Wrote {arguments.file}, with {person.name}'s details, samples and events. It is not encrypted.",
    )


def delete(arguments: Namespace, console: Console) -> None:
    if bool(arguments.ids) == (arguments.expired_for is not None):
        raise IrisError("Give either IDs or --expired-for DAYS.")
    with open_gallery(arguments, console) as gallery:
        if arguments.ids:
            with gallery.edit() as edit:
                receipts = edit.delete_people(arguments.ids)
        else:
            receipts = expiry.delete_long_expired(gallery, arguments.expired_for, progress=console.progress)
    for receipt in receipts:
        console.say_lines(receipt_record(receipt), receipt_lines(receipt))
    if not receipts:
        console.note("Nobody has been expired for that long.")
