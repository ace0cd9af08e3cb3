"""Rendered input for the benchmarks."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from iris_desktop.arrays import Array, Picture
from iris_desktop.gallery.records import Person, Sample
from iris_desktop.gallery.store import Gallery
from iris_desktop.matching.matchers import Codes
from iris_desktop.methods.catalogue import IRIS_CODE
from iris_desktop.parallel import in_order
from iris_desktop.pipeline.templates import current_versions
from iris_desktop.pipeline.view import view_still
from iris_desktop.synthetic.acting import close_up, cooperating
from iris_desktop.synthetic.face import film, random_face
from iris_desktop.workflows.enrolment import enrol
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.shots import shots_in_photo

FULL_HD, RADIUS, RATE = (1920, 1080), 54, 30  # a face 15 cm from a webcam
DESK_RADIUS = 16  # 50 cm from it
VISITOR = random_face(1000, 0.5)
SAMPLES_EACH = 4


def visit(
    frames: int, size: tuple[int, int] = FULL_HD, present: bool = True, radius: float = RADIUS
) -> Iterator[Picture]:
    radius *= size[0] / FULL_HD[0]
    return (film(VISITOR if present else None, cooperating(at / RATE, size, radius), size, at) for at in range(frames))


def write_video(path: Path, pictures: Iterable[Picture], rate: int = RATE) -> Path:
    """Motion JPEG, as a camera sends it."""
    writer = cv2.VideoWriter()
    for picture in pictures:
        if not writer.isOpened():
            writer.open(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, picture.shape[1::-1])
        writer.write(picture)
    writer.release()
    return path


def write_people(folder: Path, people: int, pictures: int) -> Path:
    def write(person: int) -> None:
        face = random_face(2000 + person)
        (folder / f"{person:04}").mkdir(parents=True)
        for take in range(pictures):
            cv2.imwrite(str(folder / f"{person:04}" / f"{take}.png"), close_up(face, take))

    list(in_order(write, range(people)))
    return folder


def strangers(count: int, seed: int = 0) -> Array:
    """Random codes under a rendered eye's mask. They cost a search what real ones do."""
    records = np.tile(IRIS_CODE.features(view_still(close_up(VISITOR)).eyes[0].eye), count)
    records["bits"] = np.random.default_rng(seed).integers(0, 2**64, records["bits"].shape, np.uint64)
    return records


def region_strangers(eye: Codes, count: int, seed: int) -> Array:
    """Random descriptions under a rendered eye's weights."""
    assert eye.region is not None
    records, rng = np.tile(eye.region.record, count), np.random.default_rng(seed)
    for field in ("directions", "short"):
        kind = records[field].dtype
        records[field] = rng.integers(0, np.iinfo(kind).max, records[field].shape, kind, endpoint=True)
    return records


def _stranger_sample(record: Array) -> Sample:
    """The other methods are marked as tried, so that opening the gallery starts no rebuild."""
    return Sample(b"", {}, dict.fromkeys(current_versions()) | {IRIS_CODE.version: record.tobytes()})


def fill_gallery(gallery: Gallery, templates: int) -> GalleryCache:
    """Strangers, without crops or the other methods' templates, and then the visitor."""
    with gallery.edit() as edit:
        for at, records in enumerate(np.array_split(strangers(templates), max(1, templates // SAMPLES_EACH))):
            edit.add_person(person := Person(f"Stranger {at}"))
            edit.add_samples(person.id, [_stranger_sample(record) for record in records])
    cache = GalleryCache(gallery)
    enrol(cache, Person("Visitor"), shots_in_photo(view_still(film(VISITOR, cooperating(0, FULL_HD, 60, 7), FULL_HD))))
    return cache
