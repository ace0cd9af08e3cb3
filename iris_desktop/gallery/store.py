"""Opens a gallery and reads from it."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, Connection, and_, delete, func, insert, select, text, true, update

from iris_desktop.codes import EventKind
from iris_desktop.gallery import keys, schema
from iris_desktop.gallery.database import LOCK_WAIT, Database
from iris_desktop.gallery.edits import BATCH, Edit
from iris_desktop.gallery.records import (
    Event,
    GalleryError,
    LockedGalleryError,
    Person,
    ReplacedGalleryError,
    Sample,
    new_id,
)
from iris_desktop.gallery.schema import events, history, key_slots, people, samples, state, templates
from iris_desktop.gallery.sealing import KEY_BYTES, Seal
from iris_desktop.gallery.snapshot import Snapshot

HISTORY_LENGTH = 1000  # revisions; a reader that is further behind reads the whole gallery again


@dataclass(frozen=True)
class Changes:
    """What happened after some revision. The iterators are valid while the snapshot is open."""

    revision: int
    stamp: str | None  # of that revision
    people: Iterator[tuple[str, Person | None]]  # None: deleted
    removed_samples: Iterator[str]
    samples: Iterator[tuple[str, str, dict[str, bytes | None]]]  # id, person's id, and any sound template by version
    damaged: set[str]  # the owners of the damaged templates that `samples` has passed so far


class _Opened(NamedTuple):
    identity: str
    seal: Seal


class Gallery:
    """An encrypted gallery. Threads may share one, and processes may open the same one."""

    def __init__(
        self,
        location: str | Path | None = None,
        *,
        create: bool = False,
        passphrase: str | None = None,
        throwaway: bool = False,
    ) -> None:
        """A `throwaway` gallery's key is kept nowhere, so nobody can open it again."""
        self._database = Database(location, create)
        self.name, self.shared = self._database.name, self._database.shared
        self._passphrase = passphrase
        try:
            self._opened = self._create_throwaway() if throwaway else self._open(create)
        except BaseException:
            self.close()
            raise

    def _create_throwaway(self) -> _Opened:
        self.unlocked_by: keys.SlotKind = "file"
        with self._database.transaction(writing=True) as connection:
            if self._database.format(connection):
                raise GalleryError(f"There is already a gallery at {self.name}.")
            self._database.migrate(connection)
            return _Opened(_identity(connection), Seal(os.urandom(KEY_BYTES)))

    def _open(self, create: bool) -> _Opened:
        with self._database.transaction() as connection:
            found = self._database.format(connection)
        if found is None:
            if not create:
                raise self._database.missing()
            self._create()
        with self._database.transaction() as connection:
            slots = self._slots(connection)
        data_key = self._unlock(slots)
        outdated = found not in (None, schema.FORMAT)
        with self._database.transaction(writing=outdated) as connection:
            if outdated:
                self._database.migrate(connection)
            return _Opened(_identity(connection), Seal(data_key))

    def _unlock(self, slots: Sequence[keys.KeySlot]) -> bytes:
        try:
            data_key, self.unlocked_by = keys.unlock(slots, self._passphrase)
        except LockedGalleryError as error:
            advice = "'iris-desktop gallery join' opens it with its passphrase, and keeps a new key."
            raise LockedGalleryError(f"{error} {advice}") from None
        except GalleryError as error:
            advice = f"If the key is lost for good, so is {self.name}. {self._database.start_again}"
            raise GalleryError(f"{error} {advice}") from None
        return data_key

    def _create(self) -> None:
        """The keys are made first: a keychain may keep its user waiting for longer than a transaction may last."""
        data_key, slots = os.urandom(KEY_BYTES), []
        if self.shared:
            if self._passphrase is None:
                raise GalleryError("A shared gallery needs a passphrase for stations to join with: run 'gallery join'.")
            slots.append(keys.passphrase_slot(data_key, self._passphrase))
        slots.append(keys.station_slot(data_key))
        with self._database.transaction(writing=True) as connection:
            self._database.migrate(connection)
            if not self._slots(connection):  # or another process has just created it
                connection.execute(insert(key_slots), [asdict(slot) for slot in slots])

    @staticmethod
    def _slots(connection: Connection) -> list[keys.KeySlot]:
        return [keys.KeySlot(*row) for row in connection.execute(select(key_slots))]

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def key_slots(self) -> list[keys.SlotKind]:
        with self._database.transaction() as connection:
            return sorted(slot.kind for slot in self._slots(connection))

    def set_passphrase(self, passphrase: str) -> None:
        """Set or replace the passphrase that recovers the gallery and lets stations join it."""
        slot = keys.passphrase_slot(self._opened.seal.key, passphrase)
        with self.edit() as edit:
            edit.add_key_slot(slot)
            edit.log(Event(EventKind.PASSPHRASE_SET))

    def remember_key(self, unattended: bool = False) -> None:
        """Let this user open the gallery with no passphrase and, if `unattended`, with the keychain locked."""
        if self.unlocked_by == "passphrase" or (unattended and self.unlocked_by != "file"):
            slot = (keys.file_slot if unattended else keys.station_slot)(self._opened.seal.key)
            with self.edit() as edit:
                edit.add_key_slot(slot)
            self.unlocked_by = slot.kind

    def signature(self, value: bytes, purpose: str) -> bytes:
        return self._opened.seal.signature(value, purpose)

    def file_fault(self) -> str:
        return self._database.file_fault()

    def _seal_for(self, connection: Connection) -> Seal:
        """Under another gallery's key, every row would look damaged, and every new one would be."""
        identity, seal = self._opened
        found = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if found != schema.FORMAT or _identity(connection) != identity:
            raise ReplacedGalleryError(f"The gallery at {self.name} has been replaced.")
        return seal

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self._database.transaction() as connection:
            yield Snapshot(connection, self._seal_for(connection))

    @contextmanager
    def edit(self, wait: float = LOCK_WAIT) -> Iterator[Edit]:
        """Changes that land together, or not at all. The counter's row lock puts revisions in commit order.

        It waits for at most `wait` seconds for another's transaction.
        """
        with self._database.transaction(writing=True, wait=wait) as connection:
            seal = self._seal_for(connection)
            raised = update(state).values(revision=state.c.revision + 1).returning(state.c.revision)
            revision = connection.execute(raised).scalar_one()
            connection.execute(insert(history), {"revision": revision, "stamp": new_id()})
            connection.execute(delete(history).where(history.c.revision <= revision - HISTORY_LENGTH))
            yield Edit(connection, seal, revision)

    def revision(self) -> int:
        """The newest. If another gallery has taken this one's place, that one is opened and answers from now on."""
        try:
            with self.snapshot() as snapshot:
                return _revision(snapshot.connection)
        except ReplacedGalleryError as replaced:
            try:
                self._opened = self._open(create=False)
            except GalleryError as error:
                raise ReplacedGalleryError(f"{replaced} {error}") from None
        with self.snapshot() as snapshot:
            return _revision(snapshot.connection)

    def stamp(self, revision: int) -> str | None:
        """It differs from the one read earlier if the gallery is no longer a continuation of that revision."""
        with self.snapshot() as snapshot:
            return _stamp(snapshot.connection, revision)

    def people(self) -> list[Person]:
        query = select(people.c.id, people.c.sealed).where(people.c.sealed.is_not(None))
        with self.snapshot() as snapshot:
            rows = snapshot.connection.execute(query).all()
        everyone = (snapshot.open_person(*row) for row in rows)
        return sorted(everyone, key=lambda person: (person.name.casefold(), person.enrolled))

    def find(self, any_id: str) -> Person:
        with self.snapshot() as snapshot:
            return snapshot.find(any_id)

    def tombstones(self) -> tuple[list[str], list[tuple[str, str]]]:
        """The deleted people's ids, and each deleted sample's id with its person's."""
        with self._database.transaction() as connection:
            gone = list(connection.scalars(select(people.c.id).where(people.c.sealed.is_(None))))
            removed = connection.execute(select(samples.c.id, samples.c.person_id).where(samples.c.sealed.is_(None)))
            return gone, [(row.id, row.person_id) for row in removed]

    @contextmanager
    def changes(self, since: int, versions: Sequence[str]) -> Iterator[Changes]:
        damaged: set[str] = set()
        with self.snapshot() as snapshot:

            def rows(query: Any) -> Iterator[Any]:
                yield from snapshot.connection.execute(query.execution_options(yield_per=2000))

            def opened(key: str, owner: str, *by_version: bytes | None) -> tuple[str, str, dict[str, bytes | None]]:
                made = {}
                for version, sealed in zip(versions, by_version, strict=True):
                    made[version] = snapshot.open_template(owner, key, version, sealed)
                    if made[version] is None and sealed is not None:
                        damaged.add(owner)
                return key, owner, made

            changed = select(people.c.id, people.c.sealed).where(people.c.revision > since)
            removed = select(samples.c.id).where(samples.c.revision > since, samples.c.sealed.is_(None))
            added = select(samples.c.id, samples.c.person_id).where(
                samples.c.revision > since, samples.c.sealed.is_not(None)
            )
            for version in versions:
                own = templates.alias()
                added = added.add_columns(own.c.sealed).outerjoin(
                    own, and_(own.c.sample_id == samples.c.id, own.c.version == version)
                )
            revision = _revision(snapshot.connection)
            yield Changes(
                revision=revision,
                stamp=_stamp(snapshot.connection, revision),
                people=((key, sealed and snapshot.open_person(key, sealed)) for key, sealed in rows(changed)),
                removed_samples=(key for (key,) in rows(removed)),
                samples=(opened(*row) for row in rows(added)),
                damaged=damaged,
            )

    def owners_lacking(self, versions: Collection[str], since: int) -> set[str]:
        """The people with a sample, changed after this revision, for which one of the versions was never tried."""
        tried = select(func.count()).where(templates.c.sample_id == samples.c.id, templates.c.version.in_(versions))
        query = select(samples.c.person_id).where(
            samples.c.revision > since, samples.c.sealed.is_not(None), tried.scalar_subquery() < len(versions)
        )
        with self._database.transaction() as connection:
            return set(connection.scalars(query))

    def templates(self, person_ids: Sequence[str], version: str) -> list[tuple[str, str, bytes]]:
        """Sample id, person id and template, for each of these people's samples that has this version."""
        query = (
            select(samples.c.id, samples.c.person_id, templates.c.sealed)
            .join(templates)
            .where(samples.c.person_id.in_(person_ids), templates.c.version == version, templates.c.sealed.is_not(None))
        )
        with self.snapshot() as snapshot:
            rows = snapshot.connection.execute(query).all()
        opened = ((key, owner, snapshot.open_template(owner, key, version, sealed)) for key, owner, sealed in rows)
        return [(key, owner, template) for key, owner, template in opened if template is not None]

    def samples(self, person_id: str) -> list[Sample]:
        """A person's sound samples, with their crops and every version of their templates."""
        with self.snapshot() as snapshot:
            return snapshot.samples(person_id)

    def events(self, page: int = 2000) -> Iterator[Event]:
        """The log's sound events, newest first."""
        return self._sound_events(true(), page)

    def find_events(
        self,
        *,
        between: tuple[str, str] | None = None,
        kinds: Collection[EventKind] | None = None,
        person_ids: Collection[str] | None = None,
    ) -> Iterator[Event]:
        """Those that meet every condition given. `between` holds ISO times in UTC, of which the second is left out."""
        conditions: list[ColumnElement[bool]] = []
        if between:
            conditions.append(events.c.time >= between[0])
        if kinds is not None:
            conditions.append(events.c.kind.in_(kinds))
        if person_ids is not None and len(person_ids) <= BATCH:
            conditions.append(events.c.person_id.in_(person_ids))
        found = self._sound_events(and_(true(), *conditions), before=between[1] if between else None)
        return found if person_ids is None else (event for event in found if event.person_id in person_ids)

    def _sound_events(self, which: ColumnElement[bool], page: int = 2000, before: str | None = None) -> Iterator[Event]:
        return (event for _, event in self.event_rows(page, which, before) if event)

    def event_rows(
        self, page: int = 2000, which: ColumnElement[bool] | None = None, before: str | None = None
    ) -> Iterator[tuple[str, Event | None]]:
        """Each id, with its event unless that is damaged. Read a page at a time, so that no writer is held up."""
        query = select(events).order_by(events.c.time.desc(), events.c.id.desc()).limit(page)
        if which is not None:
            query = query.where(which)
        # Only the first page is bounded by `before`. Given two upper bounds, SQLite may scan each page from the looser.
        following = query if before is None else query.where(events.c.time < before)
        while True:
            with self.snapshot() as snapshot:
                rows = snapshot.connection.execute(following).all()
            yield from ((row.id, snapshot.open_event(row)) for row in rows)
            if len(rows) < page:
                return
            last = rows[-1]
            following = query.where(events.c.time <= last.time, (events.c.time < last.time) | (events.c.id < last.id))


def _identity(connection: Connection) -> str:
    return str(connection.execute(select(state.c.identity)).scalar_one())


def _revision(connection: Connection) -> int:
    return int(connection.execute(select(state.c.revision)).scalar_one())


def _stamp(connection: Connection, revision: int) -> str | None:
    return connection.scalar(select(history.c.stamp).where(history.c.revision == revision))
