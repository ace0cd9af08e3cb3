"""Reads sealed rows within one transaction. A damaged row is set aside, so that it holds up no other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import Connection, Row, Table, select

from iris_desktop.codes import EventKind
from iris_desktop.gallery.records import Event, Person, References, Sample, UnknownPersonError, stand_in
from iris_desktop.gallery.schema import crops, people, samples, templates
from iris_desktop.gallery.sealing import Seal, SealError


@dataclass(frozen=True)
class Snapshot:
    """One moment of a gallery, with the key to it."""

    connection: Connection
    seal: Seal

    def has_row(self, table: Table, key: str) -> bool:
        """Whether the id was ever used here, tombstones included."""
        return self.connection.scalar(select(table.c.id).where(table.c.id == key)) is not None

    def is_present(self, table: Table, key: str) -> bool:
        query = select(table.c.id).where(table.c.id == key, table.c.sealed.is_not(None))
        return self.connection.scalar(query) is not None

    def person(self, person_id: str) -> Person:
        sealed = self.connection.scalar(select(people.c.sealed).where(people.c.id == person_id))
        if sealed is None:
            raise UnknownPersonError(person_id)
        return self.open_person(person_id, sealed)

    def everyone(self) -> list[Person]:
        query = select(people.c.id, people.c.sealed).where(people.c.sealed.is_not(None))
        return [self.open_person(*row) for row in self.connection.execute(query).all()]

    def find(self, any_id: str) -> Person:
        """By the gallery's own id, or by the operator's."""
        return next(self.find_each([any_id]))

    def find_each(self, any_ids: Iterable[str]) -> Iterator[Person]:
        references = cache(lambda: References(self.everyone()))  # every record must be unsealed for it
        for any_id in any_ids:
            person = self.person(any_id) if self.is_present(people, any_id) else references().holder(any_id)
            if person is None:
                raise UnknownPersonError(any_id)
            yield person

    def sample_ids(self, person_id: str) -> set[str]:
        """Damaged samples included."""
        query = select(samples.c.id).where(samples.c.person_id == person_id, samples.c.sealed.is_not(None))
        return set(self.connection.scalars(query))

    def samples(self, person_id: str) -> list[Sample]:
        """Those whose crop and details are sound. A damaged template is left out, as if it had never been made."""
        own = samples.c.person_id == person_id
        made: dict[str, dict[str, bytes | None]] = {}
        for key, version, sealed in self.connection.execute(select(templates).join(samples).where(own)).all():
            template = self.open_template(person_id, key, version, sealed)
            if template is not None or sealed is None:
                made.setdefault(key, {})[version] = template
        query = select(samples.c.id, samples.c.sealed, crops.c.sealed).join(crops).where(own)
        sound = []
        for key, details, crop in self.connection.execute(query.order_by(samples.c.revision, samples.c.id)).all():
            try:
                sample = Sample(
                    crop=self.seal.open(crop, f"crops/{person_id}/{key}"),
                    details=self.seal.open_json(details, f"samples/{person_id}/{key}"),
                    templates=made.get(key, {}),
                    id=key,
                )
            except SealError:
                continue
            sound.append(sample)
        return sound

    def open_person(self, person_id: str, sealed: bytes) -> Person:
        """The person, or their stand-in if the row is damaged."""
        try:
            return Person(**self.seal.open_json(sealed, f"people/{person_id}"))
        except SealError:
            return stand_in(person_id)

    def open_template(self, person_id: str, sample_id: str, version: str, sealed: bytes | None) -> bytes | None:
        """None if there is none, or it is damaged."""
        try:
            return None if sealed is None else self.seal.open(sealed, f"templates/{person_id}/{sample_id}/{version}")
        except SealError:
            return None

    def open_event(self, row: Row[Any]) -> Event | None:
        """None if it is damaged. Its kind and time are not sealed, so they are checked for sense."""
        try:
            datetime.fromisoformat(row.time)
            details = self.seal.open_json(row.sealed, f"events/{row.id}")
            return Event(EventKind(row.kind), row.person_id, details, row.time, row.id)
        except SealError, TypeError, ValueError:
            return None
