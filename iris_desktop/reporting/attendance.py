"""Who was seen on each day, first and last."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from iris_desktop.codes import EventKind
from iris_desktop.gallery.records import Person
from iris_desktop.messages import EVENT_KINDS
from iris_desktop.progress import Progress, silently
from iris_desktop.reporting.days import Days, local_time
from iris_desktop.reporting.sheets import Sheet
lazy from iris_desktop.gallery.store import Gallery


class AttendanceRow(NamedTuple):
    """One person on one day. Times are local, and each is when a visit got its name."""

    date: str
    name: str
    id: str
    first: str
    last: str
    result: str  # the day's best


ATTENDANCE_SHEET = Sheet("Attendance", AttendanceRow._fields)


class _Visit(NamedTuple):
    day: str
    time: str
    person: Person
    matched: bool


def attendance(
    gallery: Gallery, days: Days, people: Mapping[str, Person], progress: Progress = silently
) -> list[AttendanceRow]:
    """In order of arrival. Someone who has been deleted is in no list."""
    rows: list[AttendanceRow] = []
    for _, visits in groupby(_visits(gallery, days, people, progress), attrgetter("day")):
        rows += reversed(_rows_of_day(visits))
    rows.reverse()
    return rows


def _visits(gallery: Gallery, days: Days, people: Mapping[str, Person], progress: Progress) -> Iterator[_Visit]:
    """Newest first."""
    events = gallery.find_events(between=days.stored_times, kinds=(EventKind.MATCH, EventKind.RECOGNISED))
    for event in progress(events, None, "Reading the log"):
        if person := people.get(event.person_id or ""):
            day, time = local_time(event.time).split()
            yield _Visit(day, time, person, matched=event.kind == EventKind.MATCH)


def _rows_of_day(newest_first: Iterable[_Visit]) -> list[AttendanceRow]:
    by_person: dict[str, list[_Visit]] = {}
    for visit in reversed(list(newest_first)):
        by_person.setdefault(visit.person.id, []).append(visit)
    rows = []
    for visits in by_person.values():
        first, last = visits[0], visits[-1]
        best = EventKind.MATCH if any(visit.matched for visit in visits) else EventKind.RECOGNISED
        rows.append(
            AttendanceRow(
                date=first.day,
                name=first.person.name,
                id=first.person.reference,
                first=first.time,
                last=last.time,
                result=EVENT_KINDS[best],
            )
        )
    return rows
