"""Searching and opening large galleries."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.benchmarks import inputs
from iris_desktop.benchmarks.figures import Figure, median_time, resident_megabytes
from iris_desktop.gallery.records import Person
from iris_desktop.gallery.store import Gallery
from iris_desktop.matching.matchers import REGION, Codes
from iris_desktop.matching.register import Register
from iris_desktop.methods.iris_code import TURN, IrisCode
from iris_desktop.pipeline.view import view_still
from iris_desktop.synthetic.acting import close_up
from iris_desktop.synthetic.face import random_face
from iris_desktop.workflows.enrolment import enrol
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.ranking import Ranker
from iris_desktop.workflows.shots import shots_in_photo

BATCH = 10_000


def numpy_full_scan(probe: IrisCode, records: Array) -> Array:
    """The baseline: the lowest masked Hamming distance over the same rotations."""
    best = np.ones(len(records))
    for shift in range(-TURN, TURN + 1):
        both = np.roll(probe.mask, shift) & records["mask"]
        unlike = np.bitwise_count((np.roll(probe.bits, shift) ^ records["bits"]) & both).sum(1)
        best = np.minimum(best, unlike / np.maximum(np.bitwise_count(both).sum(1), 1))
    return best


def search(templates: int, baseline: bool = True) -> Iterator[Figure]:
    register = Register()
    for start in range(0, templates, BATCH):
        records = inputs.strangers(min(BATCH, templates - start), start)
        names = [str(start + at) for at in range(len(records))]
        register.irises.add(names, names, [record.tobytes() for record in records])
    register.warm_up()
    probe = view_still(close_up(inputs.VISITOR)).eyes[0].code
    yield median_time(
        f"search of {templates:,} templates, all rotations",
        lambda _: register.search([Codes(probe)]),
        range(15),
    )
    if baseline:
        scan = median_time("", lambda _: numpy_full_scan(probe, records), range(3))
        yield Figure(
            f"  baseline, NumPy full scan (timed on {len(records):,} and scaled)",
            scan.value * templates / len(records),
            "ms",
        )
    yield Figure("  memory of the process", resident_megabytes(), "MB")


def region_search(people: int) -> Iterator[Figure]:
    """Each person has both eyes, with three samples of each."""
    register, face = Register(), view_still(next(inputs.visit(1, radius=inputs.DESK_RADIUS))).face
    for start in range(0, people, BATCH // 10):
        owners = [str(person) for person in range(start, min(people, start + BATCH // 10)) for _ in range(3)]
        for side, eye in enumerate(face):
            records = inputs.region_strangers(eye, len(owners), start + side)
            samples = [f"{start}/{side}/{at}" for at in range(len(owners))]
            register.regions.add(samples, owners, [record.tobytes() for record in records])
    probes = [
        [Codes.from_templates({REGION.version: eye.templates()[REGION.version]}) for eye in face] for _ in range(15)
    ]
    yield median_time(f"search of {people:,} people by the eye region, both eyes", register.search, probes)


def fill(path: str, templates: int) -> Iterator[Figure]:
    with Gallery(path, create=True) as gallery:
        inputs.fill_gallery(gallery, templates)
    yield Figure(f"gallery file of {templates:,} templates", Path(path).stat().st_size / 2**20, "MB")


def opening(path: str) -> Iterator[Figure]:
    newcomers = [shots_in_photo(view_still(close_up(random_face(4000 + at)))) for at in range(5)]
    before, start = resident_megabytes(), time.perf_counter()
    with Gallery(path) as gallery:
        cache = GalleryCache(gallery)
        yield Figure("  opening it", time.perf_counter() - start, "s")
        yield Figure("  memory a template", 1024 * (resident_megabytes() - before) / cache.extent.iris_templates, "KB")
        yield median_time("  warming up, as a station does", GalleryCache.warm_up, [cache])
        yield median_time(
            "  one more enrolment", lambda shots: enrol(cache, Person("Newcomer"), shots), newcomers, time.perf_counter
        )
        eyes, ranker = view_still(close_up(inputs.VISITOR)).subject, Ranker(cache)
        yield median_time("  ranking by all methods", lambda _: ranker.rank(eyes), range(5))
