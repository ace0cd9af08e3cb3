"""iris-desktop people merge, backup, restore and gallery"""

from argparse import Namespace
from dataclasses import asdict

from iris_desktop.cli.console import DONE, REFUSED, Console
from iris_desktop.cli.opening import open_gallery
from iris_desktop.cli.system import OPENCV, check_libraries
from iris_desktop.gallery import retention
from iris_desktop.gallery.backup import Backup, write_backup
from iris_desktop.gallery.database import is_shared
from iris_desktop.gallery.store import Gallery
from iris_desktop.settings import Settings
lazy from iris_desktop.workflows.enrolled_twice import merge_people
lazy from iris_desktop.workflows.gallery_cache import GalleryCache
lazy from iris_desktop.workflows.repair import repair_gallery, restore_backup


def _cache(gallery: Gallery) -> GalleryCache:
    """For the commands that compare or rebuild templates. The others start faster without OpenCV."""
    check_libraries(OPENCV)

    return GalleryCache(gallery, Settings.load().strictness)


def merge(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        cache = _cache(gallery)
        cache.rebuild(console.progress)
        other = gallery.find(arguments.other)
        kept = merge_people(cache, gallery.find(arguments.kept).id, other.id)
    record = {"id": kept.id, "name": kept.name, "reference": kept.reference, "merged": other.id}
    console.say(record, f"Merged {arguments.other} into {kept.name}.")


def backup(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        passphrase = console.passphrase("the backup", confirm=True)
        warnings = write_backup(gallery, arguments.file, passphrase, console.progress)
    console.say_lines({"file": str(arguments.file), "warnings": warnings}, [f"Wrote {arguments.file}.", *warnings])


def restore(arguments: Namespace, console: Console) -> None:
    checked = Backup(arguments.file, console.passphrase("the backup"))
    with open_gallery(arguments, console, create=True) as gallery:
        cache = _cache(gallery)
        report = restore_backup(cache, checked, console.progress)
    record = {
        "file": str(arguments.file),
        **asdict(report.restored),
        "enrolled_twice": [[first.id, second.id] for first, second in report.enrolled_twice],
        "damaged": report.damage.counts(),
    }
    console.say_lines(record, report.lines())


def repair(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        cache = _cache(gallery)
        report = repair_gallery(cache, console.progress)
    record = {"found": report.found.counts(), "damaged": report.remaining.counts()}
    console.say_lines(record, report.lines(), REFUSED if report.remaining else DONE)


def keep_log(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console, prune=False) as gallery:
        if arguments.days is not None:
            retention.set_log_days(gallery, arguments.days)
            retention.prune_log(gallery)
        days = retention.log_days(gallery)
    console.say({"log_days": days}, f"Events are kept for {days} days.")


def set_passphrase(arguments: Namespace, console: Console) -> None:
    with open_gallery(arguments, console) as gallery:
        gallery.set_passphrase(console.passphrase("recovering the gallery", confirm=True))
        console.say({"key_slots": gallery.key_slots()}, "The passphrase is set. Keep it somewhere safe.")


def join(arguments: Namespace, console: Console) -> None:
    shared = is_shared(arguments.gallery)
    with Gallery(
        arguments.gallery, create=shared, passphrase=console.passphrase("the gallery", confirm=shared)
    ) as gallery:
        gallery.remember_key()
        console.say(
            {"gallery": gallery.name, "key": gallery.unlocked_by},
            f"{gallery.name} now opens with a key in this user's {gallery.unlocked_by}.",
        )
