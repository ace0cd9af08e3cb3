"""Checking, backing up, restoring and rebuilding a gallery whose samples are as large as real ones."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from iris_desktop.benchmarks import inputs
from iris_desktop.benchmarks.figures import Figure, times
from iris_desktop.gallery.backup import Backup, write_backup
from iris_desktop.gallery.damage import find_damage
from iris_desktop.gallery.records import Person, Sample, new_id
from iris_desktop.gallery.store import Gallery
from iris_desktop.matching.matchers import IRIS, REGION
from iris_desktop.pipeline.view import view_still
from iris_desktop.workflows.enrolled_twice import find_pairs
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.shots import shots_in_photo

REBUILT_PEOPLE = 25


def _strangers_samples(count: int) -> list[Sample]:
    """A rendered face's right and left eye in turn, with random codes in place of its own."""
    shots, irises = shots_in_photo(view_still(next(inputs.visit(1)))), inputs.strangers(count)
    regions = [inputs.region_strangers(shot.codes, count, seed) for seed, shot in enumerate(shots)]
    samples = []
    for at in range(count):
        own = shots[at % 2].sample
        codes = {IRIS.version: irises[at].tobytes(), REGION.version: regions[at % 2][at].tobytes()}
        samples.append(replace(own, id=new_id(), templates={**own.templates, **codes}))
    return samples


def _fill(gallery: Gallery, samples: list[Sample]) -> None:
    with gallery.edit() as edit:
        for start in range(0, len(samples), inputs.SAMPLES_EACH):
            edit.add_person(person := Person(f"Stranger {start}"))
            edit.add_samples(person.id, samples[start : start + inputs.SAMPLES_EACH])


def _seconds(name: str, work: Callable[[], object]) -> Figure:
    return Figure(name, float(times(lambda _: work(), [None])[0]) / 1000, "s")


def upkeep(scratch: Path, count: int) -> Iterator[Figure]:
    """In CPU time, so without the waits for the disk."""
    samples, backup, passphrase = _strangers_samples(count), scratch / "backup", os.urandom(8).hex()
    new_gallery = partial(Gallery, create=True, throwaway=True)
    with new_gallery(scratch / "kept.db") as gallery:
        _fill(gallery, samples)
        yield _seconds(f"{count:,} samples with crops: opening", lambda: GalleryCache(gallery))
        yield _seconds("  checking every record, as doctor and backup do", lambda: find_damage(gallery))
        cache = GalleryCache(gallery)
        yield _seconds("  seeking people enrolled twice, as doctor and restore do", lambda: find_pairs(cache))
        yield _seconds("  backing up, with that check", lambda: write_backup(gallery, backup, passphrase))
    with new_gallery(scratch / "restored.db") as gallery:
        yield _seconds("  restoring, without that search", lambda: Backup(backup, passphrase).restore(gallery))
    with new_gallery(scratch / "outdated.db") as gallery:
        outdated = [replace(sample, templates={}) for sample in samples[: REBUILT_PEOPLE * inputs.SAMPLES_EACH]]
        _fill(gallery, outdated)
        rebuilding = _seconds("", GalleryCache(gallery).rebuild)
        yield Figure("  rebuilding a sample's templates", 1000 * rebuilding.value / len(outdated), "ms")
