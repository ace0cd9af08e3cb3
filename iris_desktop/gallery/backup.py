"""One passphrase-protected file that holds a whole gallery.

Layout: MAGIC, a two-byte format version, a 16-byte salt, then records. A record is a four-byte length and a JSON
object sealed to its position, so none can be dropped, repeated or moved. The last record is {"type": "end"}.

The salt's second half is the gallery's signature of its first, so that a gallery knows its own backups.
"""

import os
import struct
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import batched, count
from pathlib import Path
from typing import IO, Any

from iris_desktop.codes import EventKind
from iris_desktop.files import check_replaceable, replacing
from iris_desktop.gallery import schema
from iris_desktop.gallery.damage import Damage, find_damage
from iris_desktop.gallery.edits import Edit
from iris_desktop.gallery.records import Event, GalleryError, Person, Sample, is_stand_in
from iris_desktop.gallery.retention import log_days, set_log_days
from iris_desktop.gallery.sealing import Seal, SealError, checked_passphrase, key_from_passphrase
from iris_desktop.gallery.store import Gallery
from iris_desktop.progress import Progress, silently

MAGIC, VERSION = b"IRISBACKUP", 2
HEADER = struct.Struct(f">{len(MAGIC)}sH16s")
HALF_SALT = 8  # bytes
MAX_RECORD_BYTES = 2**28
RECORDS_PER_COMMIT = 20  # few enough that other users of the gallery hardly wait

type Record = dict[str, Any]


@dataclass
class Restored:
    people: int = 0
    samples: int = 0
    stayed_deleted: int = 0
    deleted: int = 0  # people whom the backup knows to have been deleted
    mended: int = 0  # damaged records

    def __str__(self) -> str:
        return (
            f"People added: {self.people}. Samples added: {self.samples}. Left deleted: {self.stayed_deleted}. "
            f"Deleted, as in the backup: {self.deleted}. Damaged records put back: {self.mended}."
        )


def _map_blobs(sample: Record, convert: Callable[[Any], Any]) -> Record:
    templates = {version: blob and convert(blob) for version, blob in sample["templates"].items()}
    return {**sample, "crop": convert(sample["crop"]), "templates": templates}


def _records(gallery: Gallery, progress: Progress) -> Iterator[Record]:
    yield {"type": "retention", "days": log_days(gallery)}
    everyone = gallery.people()
    for person in progress(everyone, len(everyone), "Backing up"):
        samples = [_map_blobs(asdict(one), lambda blob: b64encode(blob).decode()) for one in gallery.samples(person.id)]
        yield {"type": "person", "person": asdict(person), "samples": samples}
    deleted_people, deleted_samples = gallery.tombstones()
    yield from ({"type": "deleted person", "id": key} for key in deleted_people)
    yield from ({"type": "deleted sample", "id": key, "person_id": owner} for key, owner in deleted_samples)
    yield from ({"type": "event", "event": asdict(event)} for event in gallery.events())
    yield {"type": "end"}


def _signed_salt(gallery: Gallery, first_half: bytes) -> bytes:
    return first_half + gallery.signature(first_half, "backup")[:HALF_SALT]


def _check_destination(gallery: Gallery, path: Path) -> None:
    """A backup may replace only an earlier one of the same gallery."""

    def is_own(file: IO[bytes]) -> bool:
        header = file.read(HEADER.size)
        salt = header[-2 * HALF_SALT :]
        return header.startswith(MAGIC) and salt == _signed_salt(gallery, salt[:HALF_SALT])

    check_replaceable(path, "a backup that this release made of this gallery", is_own)


def write_backup(gallery: Gallery, path: Path, passphrase: str, progress: Progress = silently) -> list[str]:
    """Back up every sound record. Gives what the operator should know besides."""
    salt = _signed_salt(gallery, os.urandom(HALF_SALT))
    seal = Seal(key_from_passphrase(checked_passphrase(passphrase), salt))
    try:
        _check_destination(gallery, path)
        damage = find_damage(gallery, progress)
        if damage.needs_backup and path.exists() and path.stat().st_size:
            raise GalleryError(f"{path} may hold the only sound copy of a record, so choose another name. {damage}")
        with replacing(path) as file:
            file.write(HEADER.pack(MAGIC, VERSION, salt))
            for position, record in enumerate(_records(gallery, progress)):
                sealed = seal.close_json(record, f"backup/{VERSION}/{position}")
                file.write(len(sealed).to_bytes(4) + sealed)
    except OSError as error:
        raise GalleryError(f"Cannot write {path}: {error.strerror}.") from error
    warnings = [str(damage)] if damage else []
    try:
        with gallery.edit() as edit:
            edit.log(Event(EventKind.BACKED_UP))
    except GalleryError as error:  # a failing disk is just when a backup is needed
        warnings.append(f"The backup is whole, but could not be logged. {error}")
    return warnings


class Backup:
    """A backup file, checked from end to end when opened so that a bad one changes nothing."""

    def __init__(self, path: Path, passphrase: str) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                header = file.read(HEADER.size)
        except OSError as error:
            raise GalleryError(f"Cannot read {path}: {error.strerror}.") from error
        if len(header) < HEADER.size or not header.startswith(MAGIC):
            raise GalleryError(f"{path} is not an Iris Desktop backup.")
        _, self._version, salt = HEADER.unpack(header)
        if self._version > VERSION:
            raise GalleryError(f"{path} was written by a newer release. Upgrade Iris Desktop.")
        self._seal = Seal(key_from_passphrase(passphrase, salt))
        self._length = 0
        self.person_ids: set[str] = set()
        for record in self._read():
            self._length += 1
            if record["type"] == "person":
                self.person_ids.add(record["person"]["id"])

    def _record(self, file: IO[bytes], position: int) -> Record:
        length = int.from_bytes(file.read(4))
        sealed = file.read(min(length, MAX_RECORD_BYTES))
        if not length or len(sealed) < length:
            raise GalleryError(f"{self.path} is cut off or damaged.")
        try:
            return dict(self._seal.open_json(sealed, f"backup/{self._version}/{position}"))
        except SealError:
            cause = "is damaged" if position else "has another passphrase, or is damaged"
            raise GalleryError(f"{self.path} {cause}.") from None

    def _read(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            file.seek(HEADER.size)
            for position in count():
                record = self._record(file, position)
                if record["type"] == "end":
                    return
                yield record

    def restore(self, gallery: Gallery, progress: Progress = silently) -> Restored:
        """Add what the gallery has never had, mend what is damaged, and delete what the backup knows to be deleted.

        Nothing else changes, so it is safe to run again.
        """
        unused = not gallery.people() and all(event.kind != EventKind.RETENTION_SET for event in gallery.events())
        merger = _Merger(find_damage(gallery, progress))
        records = iter(progress(self._read(), self._length, "Restoring"))
        for batch in batched(records, RECORDS_PER_COMMIT, strict=False):
            if unused and batch[0]["type"] == "retention":  # first, or the default would prune a longer log
                set_log_days(gallery, batch[0]["days"])
            with gallery.edit() as edit:
                for record in batch:
                    merger.take(edit, record)
        with gallery.edit() as edit:
            edit.log(Event(EventKind.RESTORED, details=asdict(merger.restored)))
        return merger.restored


class _Merger:
    """Takes a backup's records into a gallery, and counts what that changes."""

    def __init__(self, damage: Damage) -> None:
        self.restored = Restored()
        self._damaged_samples = {sample_id for sample_id, _ in damage.templates}.union(damage.samples)
        self._damaged_events = damage.events

    def take(self, edit: Edit, record: Record) -> None:
        match record["type"]:
            case "person":
                self._person(edit, Person(**record["person"]), record["samples"])
            case "deleted person":
                self._deleted_person(edit, record["id"])
            case "deleted sample":
                self._deleted_sample(edit, record["id"], record["person_id"])
            case "event" if record["event"]["id"] in self._damaged_events:
                edit.put_back_event(Event(**record["event"]))
                self.restored.mended += 1
            case "event":
                edit.log(Event(**record["event"]))

    def _person(self, edit: Edit, person: Person, samples: list[Record]) -> None:
        if not edit.has_row(schema.people, person.id):
            edit.put_person(person)
            self.restored.people += 1
        elif not edit.is_present(schema.people, person.id):
            self.restored.stayed_deleted += 1
            return
        elif is_stand_in(edit.person(person.id)) and not is_stand_in(person):
            edit.put_person(person)
            self.restored.mended += 1
        elif edit.person(person.id).expected and not person.expected:  # the backup has seen them enrolled
            edit.change_person(person.id, expected=False, enrolled=person.enrolled, consent=person.consent)
        for sample in (Sample(**_map_blobs(one, b64decode)) for one in samples):
            if not edit.has_row(schema.samples, sample.id):
                edit.add_samples(person.id, [sample])
                self.restored.samples += 1
            elif sample.id in self._damaged_samples and edit.is_present(schema.samples, sample.id):
                edit.put_back_sample(person.id, sample)
                self.restored.mended += 1

    def _deleted_person(self, edit: Edit, person_id: str) -> None:
        if edit.is_present(schema.people, person_id):
            edit.delete_person(person_id)
            self.restored.deleted += 1
        elif not edit.has_row(schema.people, person_id):
            edit.add_tombstone(schema.people, id=person_id)

    def _deleted_sample(self, edit: Edit, sample_id: str, person_id: str) -> None:
        if edit.is_present(schema.samples, sample_id):
            if edit.sample_ids(person_id) != {sample_id}:  # someone with no sample could never be named
                edit.remove_samples([sample_id])
        elif edit.has_row(schema.people, person_id) and not edit.has_row(schema.samples, sample_id):
            edit.add_tombstone(schema.samples, id=sample_id, person_id=person_id)
