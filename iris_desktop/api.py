"""The Python API. It runs the same code as the window and the command line, and imports no Qt."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from iris_desktop.arrays import Array, Picture
from iris_desktop.capture.pictures import from_array, from_pillow
from iris_desktop.codes import Reason
from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import Person
from iris_desktop.gallery.retention import prune_log
from iris_desktop.gallery.store import Gallery
from iris_desktop.methods.catalogue import METHODS
from iris_desktop.parallel import in_order
from iris_desktop.pipeline.view import Sighting, view_still
from iris_desktop.settings import Strictness
from iris_desktop.workflows import enrolment, from_files
from iris_desktop.workflows.gallery_cache import open_cache
from iris_desktop.workflows.outcome import Decision, identify_still
from iris_desktop.workflows.people import delete_people, name_before_paths
from iris_desktop.workflows.ranking import Ranker
from iris_desktop.workflows.shots import RefusedError, Shot

__all__ = ["Decision", "IrisError", "Person", "Recogniser", "RefusedError", "Sighting", "compare", "segment"]

type Input = str | Path | Array | Image.Image  # an array is grey or blue-green-red


def _plain(source: Input) -> from_files.Input:
    """A path as it is, and anything else as 8-bit blue-green-red."""
    if isinstance(source, Image.Image):
        return from_pillow(source)
    if isinstance(source, np.ndarray):
        return from_array(source)
    return source


def _picture(source: Input) -> Picture:
    return from_files.picture_of(_plain(source))


def _known(method: str) -> str:
    if method not in METHODS:
        raise IrisError(f"There is no method '{method}'. Choose from {', '.join(METHODS)}.")
    return method


def segment(picture: Input) -> list[Sighting]:
    """The eyes in a picture file, an array or a Pillow image, largest first."""
    return view_still(_picture(picture)).eyes


def compare(pictures: Sequence[Input], method: str = "iris-code") -> Array:
    """Distances between the largest eyes: rows as probes, lower is more alike, NaN where there is no eye."""
    chosen = METHODS[_known(method)]
    sources = [_plain(picture) for picture in pictures]  # here, as two threads may not load one Pillow image
    templates = list(in_order(lambda source: from_files.largest_eye_template(source, chosen), sources))
    return from_files.all_pairs(templates, chosen)


class Recogniser:
    """Enrols and identifies against one gallery: a file, a PostgreSQL URL, or by default the user's own."""

    def __init__(
        self,
        gallery: str | Path | None = None,
        *,
        create: bool = False,
        passphrase: str | None = None,
        strictness: Strictness = "standard",
    ) -> None:
        self._cache = open_cache(Gallery(gallery, create=create, passphrase=passphrase), strictness)
        prune_log(self._cache.gallery)
        self._cache.warm_up()
        self._ranker = Ranker(self._cache)

    def close(self) -> None:
        self._cache.gallery.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def people(self) -> list[Person]:
        return self._cache.gallery.people()

    def _shots(self, inputs: Sequence[Input], liveness: bool) -> list[Shot]:
        if not inputs:
            raise RefusedError(Reason.NO_EYE)
        return [shot for one in inputs for shot in from_files.shots_from(_plain(one), self._cache, liveness)]

    def enroll(self, name: str, *inputs: Input, liveness: bool = True, both_eyes: bool = False) -> Person:
        """Enrol a new person from pictures or videos. Raises `RefusedError`, and saves nothing, if any is unfit.

        `both_eyes` says that pictures of single eyes, which nothing else ties together, show their left and right.
        """
        person = Person(name_before_paths(name))
        enrolment.enrol(self._cache, person, self._shots(inputs, liveness), both_eyes)
        return person

    def add_samples(self, person_id: str, *inputs: Input, liveness: bool = True, both_eyes: bool = False) -> int:
        """Add to someone's samples, and say how many were new."""
        return enrolment.add_samples(self._cache, person_id, self._shots(inputs, liveness), both_eyes=both_eyes)

    def delete(self, person_id: str) -> None:
        delete_people(self._cache, [person_id])

    def identify(self, picture: Input) -> Decision:
        """Who is in a still. No sign of life is checked."""
        self._cache.refresh()
        return identify_still(view_still(_picture(picture)), self._cache)

    def identify_video(self, path: str | Path, *, liveness: bool = True) -> Iterator[tuple[int, Decision]]:
        """The frame number and the decision, each time that it changes."""
        return (
            (analysis.frame.index, decision) for analysis, decision in from_files.decisions(path, self._cache, liveness)
        )

    def closest(self, picture: Input, method: str) -> list[tuple[Person, float]]:
        """The gallery ranked by one method, with distances. This is no match: someone is always closest."""
        self._cache.refresh()
        eyes = view_still(_picture(picture)).subject
        return self._ranker.rank(eyes, [_known(method)])[method] if eyes else []
