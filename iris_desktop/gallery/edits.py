"""Every way in which a gallery changes, within one transaction."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import batched
from typing import Any

from sqlalchemy import ColumnElement, Table, delete, insert, select, update

from iris_desktop.codes import EventKind
from iris_desktop.gallery.keys import KeySlot
from iris_desktop.gallery.records import (
    Event,
    GalleryError,
    Person,
    Receipt,
    References,
    Sample,
    UnknownPersonError,
    checked_person,
    new_id,
    reference_key,
)
from iris_desktop.gallery.schema import crops, events, key_slots, people, samples, templates
from iris_desktop.gallery.snapshot import Snapshot

BATCH = 500  # people in one statement: far fewer parameters than any database allows


@dataclass(frozen=True)
class Edit(Snapshot):
    """While it is open nobody else can write, so what it reads still holds when it commits."""

    revision: int

    def _require(self, person_id: str) -> None:
        if not self.is_present(people, person_id):
            raise UnknownPersonError(person_id)

    def _person_row(self, person: Person) -> dict[str, object]:
        sealed = self.seal.close_json(asdict(person), f"people/{person.id}")
        return {"id": person.id, "revision": self.revision, "sealed": sealed}

    @cached_property
    def _holders(self) -> dict[str, str]:
        """Who has taken each of the operator's IDs. They are sealed, so no index can keep them unique."""
        return {reference_key(person.reference): person.id for person in self.everyone() if person.reference}

    def _take_reference(self, person: Person) -> None:
        if not person.reference:
            return
        key = reference_key(person.reference)
        holder_id = self._holders.get(key, person.id)
        if holder_id != person.id and self.is_present(people, holder_id):
            holder = self.person(holder_id)
            if reference_key(holder.reference) == key:  # or they have given it up within this edit
                raise GalleryError(f"The ID {person.reference} already belongs to {holder.name}.")
        self._holders[key] = person.id

    def add_person(self, person: Person) -> None:
        self.add_people([person])

    def add_people(self, new: Iterable[Person]) -> None:
        for batch in batched(map(checked_person, new), BATCH, strict=False):
            if clashes := References(batch).clashes():
                raise GalleryError(clashes[0])
            for person in batch:
                self._take_reference(person)
            self.connection.execute(insert(people), [self._person_row(person) for person in batch])

    def put_person(self, person: Person) -> None:
        """Store the record just as it is, over any with its id."""
        known = self.has_row(people, person.id)
        statement = update(people).where(people.c.id == person.id) if known else insert(people)
        self.connection.execute(statement, self._person_row(person))

    def change_person(self, person_id: str, **changes: Any) -> Person:
        """Change only these fields, so that another station's change to the rest stands. Gives the former record."""
        before = self.person(person_id)
        checked = checked_person(replace(before, **changes))
        after = replace(before, **{name: getattr(checked, name) for name in changes})
        if after.reference != before.reference:
            self._take_reference(after)
        self.put_person(after)
        if after.name != before.name:
            self.log(Event(EventKind.RENAMED, person_id))
        if after.reference != before.reference:
            self.log(Event(EventKind.ID_CHANGED, person_id))
        if after.expires != before.expires:
            self.log(Event(EventKind.EXPIRY_CHANGED, person_id, {"expires": after.expires or "never"}))
        return before

    def delete_people(self, any_ids: Iterable[str]) -> list[Receipt]:
        """By either kind of ID. Someone given twice is deleted once."""
        return self.delete_found({person.id: person for person in self.find_each(any_ids)}.values())

    def delete_person(self, person_id: str) -> Receipt:
        return self.delete_found([self.person(person_id)])[0]

    def delete_found(self, found: Iterable[Person]) -> list[Receipt]:
        """Delete people who were read within this edit."""
        receipts = []
        for batch in batched(found, BATCH, strict=False):
            ids = [person.id for person in batch]
            held = self._count_by_person(samples, ids)
            logged = self._count_by_person(events, ids)
            self._erase_people(ids, heir=None)
            rows = []
            for person in batch:
                number = new_id()
                event = Event(EventKind.DELETED, details={"receipt": number}, id=number)
                rows.append(self._event_row(event, person_id=None))
                receipts.append(
                    Receipt(
                        number=number, time=event.time, person=person, samples=held[person.id], events=logged[person.id]
                    )
                )
            self.connection.execute(insert(events), rows)
        return receipts

    def _count_by_person(self, table: Table, person_ids: Sequence[str]) -> Counter[str]:
        """Their rows, tombstones left out."""
        query = select(table.c.person_id).where(table.c.person_id.in_(person_ids), table.c.sealed.is_not(None))
        return Counter(self.connection.scalars(query))

    def merge_person(self, person_id: str, into: str) -> None:
        """The samples move under new ids, since the old ones become tombstones."""
        self.add_samples(into, [replace(sample, id=new_id()) for sample in self.samples(person_id)])
        self._require(person_id)
        self._erase_people([person_id], heir=into)
        self.log(Event(EventKind.MERGED, into))

    def _erase_people(self, person_ids: Sequence[str], heir: str | None) -> None:
        """Their events pass to the `heir`, or to nobody."""
        self._erase_samples(samples.c.person_id.in_(person_ids))
        self.connection.execute(update(events).where(events.c.person_id.in_(person_ids)).values(person_id=heir))
        self.connection.execute(
            update(people).where(people.c.id.in_(person_ids)).values(revision=self.revision, sealed=None)
        )

    def add_samples(self, person_id: str, new: Iterable[Sample]) -> None:
        self._require(person_id)
        for sample in new:
            self.connection.execute(insert(samples), self._sample_row(person_id, sample))
            self._add_contents(person_id, sample)

    def put_back_sample(self, person_id: str, sample: Sample) -> None:
        """Write a sound copy over a damaged sample."""
        which = samples.c.id == sample.id
        self._erase_samples(which)
        self.connection.execute(update(samples).where(which), self._sample_row(person_id, sample))
        self._add_contents(person_id, sample)

    def _sample_row(self, person_id: str, sample: Sample) -> dict[str, object]:
        details = self.seal.close_json(sample.details, f"samples/{person_id}/{sample.id}")
        return {"id": sample.id, "person_id": person_id, "revision": self.revision, "sealed": details}

    def _add_contents(self, person_id: str, sample: Sample) -> None:
        crop = self.seal.close(sample.crop, f"crops/{person_id}/{sample.id}")
        self.connection.execute(insert(crops), {"sample_id": sample.id, "sealed": crop})
        self._add_templates(person_id, sample.id, sample.templates)

    def _add_templates(self, person_id: str, sample_id: str, made: Mapping[str, bytes | None]) -> None:
        for version, template in made.items():
            sealed = template and self.seal.close(template, f"templates/{person_id}/{sample_id}/{version}")
            self.connection.execute(insert(templates), {"sample_id": sample_id, "version": version, "sealed": sealed})

    def set_templates(self, person_id: str, sample_id: str, made: Mapping[str, bytes | None]) -> None:
        """Other versions stay, for stations that still run them. A sample deleted meanwhile is left deleted."""
        if self.is_present(samples, sample_id):
            self.drop_templates(sample_id, made)
            self._add_templates(person_id, sample_id, made)

    def drop_templates(self, sample_id: str, versions: Iterable[str]) -> None:
        self.connection.execute(
            delete(templates).where(templates.c.sample_id == sample_id, templates.c.version.in_(list(versions)))
        )
        self.connection.execute(update(samples).where(samples.c.id == sample_id).values(revision=self.revision))

    def remove_samples(self, sample_ids: Iterable[str]) -> None:
        self._erase_samples(samples.c.id.in_(list(sample_ids)))

    def _erase_samples(self, which: ColumnElement[bool]) -> None:
        for table in (templates, crops):
            self.connection.execute(delete(table).where(table.c.sample_id.in_(select(samples.c.id).where(which))))
        self.connection.execute(update(samples).where(which).values(revision=self.revision, sealed=None))

    def add_tombstone(self, table: Table, **ids: str) -> None:
        self.connection.execute(insert(table), {**ids, "revision": self.revision})

    def log(self, event: Event) -> None:
        """The log holds ids, never names, and forgets the id of anyone deleted.

        An event that is there already is passed over: a writer whose connection broke cannot know if it committed.
        """
        if self.has_row(events, event.id):
            return
        person_id = event.person_id if event.person_id and self.is_present(people, event.person_id) else None
        self.connection.execute(insert(events), self._event_row(event, person_id))

    def _event_row(self, event: Event, person_id: str | None) -> dict[str, object]:
        sealed = self.seal.close_json(event.details, f"events/{event.id}")
        return {"id": event.id, "time": event.time, "kind": event.kind, "person_id": person_id, "sealed": sealed}

    def put_back_event(self, event: Event) -> None:
        self.connection.execute(delete(events).where(events.c.id == event.id))
        self.log(event)

    def add_key_slot(self, slot: KeySlot) -> None:
        if slot.kind == "passphrase":
            self.connection.execute(delete(key_slots).where(key_slots.c.kind == slot.kind))
        self.connection.execute(insert(key_slots), asdict(slot))
