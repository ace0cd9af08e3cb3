"""Every way in which a gallery changes, within one transaction."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from iris_desktop.gallery.keys import KeySlot
from iris_desktop.gallery.records import Event, Person, Sample, UnknownPersonError, checked_name
from iris_desktop.gallery.schema import crops, events, key_slots, people, samples, templates
from iris_desktop.gallery.sealing import Seal


@dataclass(frozen=True)
class Edit:
    connection: Connection
    seal: Seal
    revision: int

    def has_row(self, table: Table, key: str) -> bool:
        """Whether the id was ever used here, tombstones included."""
        return self.connection.scalar(select(table.c.id).where(table.c.id == key)) is not None

    def is_present(self, table: Table, key: str) -> bool:
        return (
            self.connection.scalar(select(table.c.id).where(table.c.id == key, table.c.sealed.is_not(None))) is not None
        )

    def _require(self, person_id: str) -> None:
        if not self.is_present(people, person_id):
            raise UnknownPersonError(person_id)

    def _person_row(self, person: Person) -> dict[str, object]:
        details = asdict(replace(person, name=checked_name(person.name)))
        return {
            "id": person.id,
            "revision": self.revision,
            "sealed": self.seal.close_json(details, f"people/{person.id}"),
        }

    def add_person(self, person: Person) -> None:
        self.connection.execute(insert(people), self._person_row(person))

    def update_person(self, person: Person) -> None:
        self._require(person.id)
        self.connection.execute(update(people).where(people.c.id == person.id), self._person_row(person))

    def delete_person(self, person_id: str) -> None:
        self._require(person_id)
        self._erase_samples(samples.c.person_id == person_id)
        self.connection.execute(update(events).where(events.c.person_id == person_id).values(person_id=None))
        self.connection.execute(
            update(people).where(people.c.id == person_id).values(revision=self.revision, sealed=None)
        )
        self.log(Event("deleted"))

    def add_samples(self, person_id: str, new: Iterable[Sample]) -> None:
        self._require(person_id)
        for sample in new:
            place = f"{person_id}/{sample.id}"
            details = self.seal.close_json(sample.details, f"samples/{place}")
            row = {"id": sample.id, "person_id": person_id, "revision": self.revision, "sealed": details}
            self.connection.execute(insert(samples), row)
            crop = self.seal.close(sample.crop, f"crops/{place}")
            self.connection.execute(insert(crops), {"sample_id": sample.id, "sealed": crop})
            self._add_templates(person_id, sample.id, sample.templates)

    def _add_templates(self, person_id: str, sample_id: str, made: Mapping[str, bytes | None]) -> None:
        for version, template in made.items():
            sealed = template and self.seal.close(template, f"templates/{person_id}/{sample_id}/{version}")
            self.connection.execute(insert(templates), {"sample_id": sample_id, "version": version, "sealed": sealed})

    def set_templates(self, person_id: str, sample_id: str, made: Mapping[str, bytes | None]) -> None:
        """Other versions stay, for stations that still run them. A sample deleted meanwhile is left deleted."""
        if self.is_present(samples, sample_id):
            self.connection.execute(
                delete(templates).where(templates.c.sample_id == sample_id, templates.c.version.in_(made))
            )
            self._add_templates(person_id, sample_id, made)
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
        """The log holds ids, never names, and forgets the id of anyone deleted."""
        person_id = event.person_id if event.person_id and self.is_present(people, event.person_id) else None
        sealed = self.seal.close_json(event.details, f"events/{event.id}")
        row = {"id": event.id, "time": event.time, "kind": event.kind, "person_id": person_id, "sealed": sealed}
        self.connection.execute(insert(events), row)

    def forget_events(self, older_than_days: int) -> None:
        oldest = datetime.now(UTC) - timedelta(days=older_than_days)
        self.connection.execute(delete(events).where(events.c.time < oldest.isoformat()))

    def add_key_slot(self, slot: KeySlot) -> None:
        if slot.kind == "passphrase":
            self.connection.execute(delete(key_slots).where(key_slots.c.kind == slot.kind))
        self.connection.execute(insert(key_slots), asdict(slot))
