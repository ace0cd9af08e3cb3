"""The event log as rows for people to read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from iris_desktop.codes import EventKind, Evidence, Sign
from iris_desktop.gallery.records import Event, Person, searchable
from iris_desktop.messages import EVENT_KINDS, EVIDENCE, SIGNS, explain
from iris_desktop.reporting.days import Days, local_time
from iris_desktop.reporting.sheets import Sheet
lazy from iris_desktop.gallery.store import Gallery

_ABOUT_A_PERSON = {
    EventKind.MATCH,
    EventKind.RECOGNISED,
    EventKind.EXPIRED,
    EventKind.ENROLLED,
    EventKind.DELETED,
    EventKind.SAMPLES_ADDED,
    EventKind.SAMPLES_REPLACED,
    EventKind.SAMPLES_REMOVED,
    EventKind.RENAMED,
    EventKind.ID_CHANGED,
    EventKind.EXPIRY_CHANGED,
    EventKind.MERGED,
}
_FACTS = {  # the details that are shown, and how
    "people": "People: {}.",
    "samples": "Samples: {}.",
    "expires": "Expires: {}.",
    "days": "Days: {}.",
    "exported": "{}.",
    "receipt": "Receipt {}.",
}


class LogRow(NamedTuple):
    """An event's cells, as shown and exported."""

    time: str  # local
    event: str
    name: str
    id: str
    details: str


LOG_SHEET = Sheet("The event log", LogRow._fields)


class LogEntry(NamedTuple):
    kind: EventKind
    row: LogRow


def _details(event: Event) -> str:
    facts = [wording.format(event.details[key]) for key, wording in _FACTS.items() if key in event.details]
    evidence = [EVIDENCE[Evidence(event.details["evidence"])]] if "evidence" in event.details else []
    sign = [SIGNS[Sign(event.details["sign_of_life"])]] if event.details.get("sign_of_life") else []
    return " ".join([explain(event.details.get("reasons", ())), *evidence, *sign, *facts]).strip()


def log_entry(event: Event, people: Mapping[str, Person]) -> LogEntry:
    kind, person = EventKind(event.kind), people.get(event.person_id or "")
    nobody = "(deleted)" if kind in _ABOUT_A_PERSON else ""
    row = LogRow(
        time=local_time(event.time),
        event=EVENT_KINDS[kind],
        name=person.name if person else nobody,
        id=person.reference if person else "",
        details=_details(event),
    )
    return LogEntry(kind, row)


@dataclass(frozen=True)
class LogFilter:
    kind: EventKind | None = None
    days: Days = Days()  # noqa: RUF009
    text: str = ""  # part of a name or an ID

    def rows(self, gallery: Gallery, people: Mapping[str, Person]) -> Iterator[LogRow]:
        """Newest first, and read from the gallery only as they are taken."""
        events = gallery.find_events(
            between=self.days.stored_times,
            kinds=[self.kind] if self.kind else None,
            person_ids=self._person_ids(people),
        )
        return (log_entry(event, people).row for event in events)

    def _person_ids(self, people: Mapping[str, Person]) -> set[str] | None:
        text = searchable(self.text.strip())
        if not text:
            return None
        everyone = list(people.values())  # another thread may add to them
        return {person.id for person in everyone if text in searchable(f"{person.name} {person.reference}")}
