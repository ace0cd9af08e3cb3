"""iris-desktop log"""

from argparse import Namespace
from collections.abc import Iterable, Sequence

from iris_desktop.cli.console import Console
from iris_desktop.cli.opening import open_gallery
from iris_desktop.codes import EventKind
from iris_desktop.gallery.records import Event, GalleryError
from iris_desktop.reporting.attendance import ATTENDANCE_SHEET, attendance
from iris_desktop.reporting.days import Days
from iris_desktop.reporting.event_log import LOG_SHEET, LogFilter


def export(arguments: Namespace, console: Console) -> None:
    days, path = Days.typed(arguments.first, arguments.last), arguments.file
    with open_gallery(arguments, console) as gallery:
        people = {person.id: person for person in gallery.people()}
        rows: Iterable[Sequence[str]]
        if arguments.attendance:
            sheet, rows = ATTENDANCE_SHEET, attendance(gallery, days, people)
        else:
            sheet, rows = LOG_SHEET, LogFilter(days=days).rows(gallery, people)
        if path:
            count = sheet.write(path, rows)
            console.say({"file": str(path), "rows": count}, f"Wrote {path}. Rows: {count:,}.")
        elif console.as_json:
            for row in rows:
                console.say(dict(zip(sheet.headings, row, strict=True)), "")
        else:
            console.say_lines({}, (line.rstrip() for line in sheet.lines(rows)))
        try:
            with gallery.edit() as edit:
                edit.log(Event(EventKind.EXPORTED, details={"exported": sheet.title}))
        except GalleryError as error:
            console.note(f"The export could not be logged. {error}")
