"""One passphrase-protected file that holds a whole gallery.

Layout: MAGIC, a two-byte format version, a 16-byte salt, then records. A record is a four-byte length and a JSON
object sealed to its position, so none can be dropped, repeated or moved. The last record is {"type": "end"}.
"""

import os
import struct
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import count, islice
from pathlib import Path
from typing import IO, Any

from iris_desktop.files import replacing
from iris_desktop.gallery import schema
from iris_desktop.gallery.edits import Edit
from iris_desktop.gallery.records import Event, GalleryError, Person, Sample
from iris_desktop.gallery.sealing import Seal, SealError, checked_passphrase, key_from_passphrase
from iris_desktop.gallery.store import Gallery
from iris_desktop.progress import Progress, silently

MAGIC, VERSION = b"IRISBACKUP", 1
HEADER = struct.Struct(f">{len(MAGIC)}sH16s")
MAX_RECORD_BYTES = 2**28
RECORDS_PER_COMMIT = 20  # few enough that other users of the gallery hardly wait

Record = dict[str, Any]


@dataclass
class Restored:
    people: int = 0
    samples: int = 0
    stayed_deleted: int = 0

    def __str__(self) -> str:
        return f"People added: {self.people}. Samples added: {self.samples}. Left deleted: {self.stayed_deleted}."


def _map_blobs(sample: Record, convert: Callable[[Any], Any]) -> Record:
    templates = {version: blob and convert(blob) for version, blob in sample["templates"].items()}
    return {**sample, "crop": convert(sample["crop"]), "templates": templates}


def _records(gallery: Gallery, progress: Progress) -> Iterator[Record]:
    everyone = gallery.people()
    for person in progress(everyone, len(everyone), "Backing up"):
        samples = [_map_blobs(asdict(one), lambda blob: b64encode(blob).decode()) for one in gallery.samples(person.id)]
        yield {"type": "person", "person": asdict(person), "samples": samples}
    deleted_people, deleted_samples = gallery.tombstones()
    yield from ({"type": "deleted person", "id": key} for key in deleted_people)
    yield from ({"type": "deleted sample", "id": key, "person_id": owner} for key, owner in deleted_samples)
    yield from ({"type": "event", "event": asdict(event)} for event in gallery.events())
    yield {"type": "end"}


def write_backup(gallery: Gallery, path: Path, passphrase: str, progress: Progress = silently) -> None:
    salt = os.urandom(16)
    seal = Seal(key_from_passphrase(checked_passphrase(passphrase), salt))
    try:
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as earlier:
                if earlier.read(len(MAGIC)) != MAGIC:
                    raise GalleryError(f"{path} exists and is not a backup, so it was left alone.")
        with replacing(path) as file:
            file.write(HEADER.pack(MAGIC, VERSION, salt))
            for position, record in enumerate(_records(gallery, progress)):
                sealed = seal.close_json(record, f"backup/{VERSION}/{position}")
                file.write(len(sealed).to_bytes(4) + sealed)
    except OSError as error:
        raise GalleryError(f"Cannot write {path}: {error.strerror}.") from error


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
        self._length = sum(1 for _ in self._read())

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
        """Add what the gallery has never had. Nothing there is changed, so it is safe to run again."""
        restored = Restored()
        records = iter(progress(self._read(), self._length, "Restoring"))
        while batch := list(islice(records, RECORDS_PER_COMMIT)):
            with gallery.edit() as edit:
                _merge(edit, batch, restored)
        return restored


def _merge(edit: Edit, records: Iterable[Record], restored: Restored) -> None:
    for record in records:
        match record["type"]:
            case "person":
                _merge_person(edit, Person(**record["person"]), record["samples"], restored)
            case "deleted person" if not edit.has_row(schema.people, record["id"]):
                edit.add_tombstone(schema.people, id=record["id"])
            case "deleted sample" if not edit.has_row(schema.samples, record["id"]):
                if edit.has_row(schema.people, record["person_id"]):
                    edit.add_tombstone(schema.samples, id=record["id"], person_id=record["person_id"])
            case "event" if not edit.has_row(schema.events, record["event"]["id"]):
                edit.log(Event(**record["event"]))


def _merge_person(edit: Edit, person: Person, samples: list[Record], restored: Restored) -> None:
    if not edit.has_row(schema.people, person.id):
        edit.add_person(person)
        restored.people += 1
    elif not edit.is_present(schema.people, person.id):
        restored.stayed_deleted += 1
        return
    new = [Sample(**_map_blobs(one, b64decode)) for one in samples if not edit.has_row(schema.samples, one["id"])]
    edit.add_samples(person.id, new)
    restored.samples += len(new)
