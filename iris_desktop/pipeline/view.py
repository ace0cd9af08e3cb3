"""One eye in one picture, and the whole reading of a still."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter

from iris_desktop.arrays import Array, Picture
from iris_desktop.codes import Reason
from iris_desktop.matching.fusion import region_chance
from iris_desktop.matching.matchers import IRIS, REGION, Codes
from iris_desktop.methods import iris_code
from iris_desktop.methods.catalogue import COLOUR_PDF
from iris_desktop.methods.iris_code import IrisCode
from iris_desktop.segmentation.eye import Eye, segment_eye
from iris_desktop.segmentation.faces import pair_eyes
from iris_desktop.segmentation.landmarks import Orbit
from iris_desktop.segmentation.locate import locate_eyes
from iris_desktop.segmentation.operator_only import segment_by_operator
from iris_desktop.segmentation.pyramid import Pyramid
from iris_desktop.segmentation.quality import Quality, measure_quality

RIVAL_SIZE = 0.4  # of the subject's; a face over two and a half times as far away is a passer-by
SIDES = ("right", "left")  # the person's own, in the order in which an unmirrored picture shows them


@dataclass(frozen=True)
class Sighting:
    """One segmented eye in one picture. What is measured from it is computed once, when first asked for."""

    eye: Eye
    track: int = 1
    side: str | None = None  # known only with both eyes in view

    @cached_property
    def _measures(self) -> Quality:
        return measure_quality(self.eye)

    @cached_property
    def codes(self) -> Codes:
        """What is worth searching for."""
        return Codes(IRIS.encode(self.eye, self._measures), REGION.encode(self.eye))

    @cached_property
    def quality(self) -> Quality:
        """With both eyes in view, the other's region is taken to be as good as this one's."""
        return replace(self._measures, region_chance=region_chance([self.codes] * (2 if self.side else 1)))

    @cached_property
    def code(self) -> IrisCode:
        """The iris code, however poor the iris."""
        return self.codes.iris or iris_code.encode(self.eye.texture)

    @cached_property
    def pdfs(self) -> Array:
        return COLOUR_PDF.features(self.eye)

    def moved(self, right: float, down: float) -> Sighting:
        """For drawing on a later frame. It keeps all that has been measured."""
        moved = copy(self)
        object.__setattr__(moved, "eye", self.eye.moved(right, down))
        return moved


class Stopwatch(dict[str, float]):
    """Milliseconds by stage."""

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = perf_counter()
        yield
        self[name] = self.get(name, 0) + 1000 * (perf_counter() - start)


@dataclass(frozen=True)
class View:
    """Everything seen in one picture."""

    pyramid: Pyramid
    faces: Sequence[Sequence[Sighting]]  # nearest first
    timings: Stopwatch = field(default_factory=Stopwatch)
    carried: bool = False  # the eyes were read on an earlier frame, and only followed here; they are no new evidence

    @property
    def picture(self) -> Picture:
        return self.pyramid.picture

    @property
    def eyes(self) -> list[Sighting]:
        """Largest first."""
        return sorted((sighting for face in self.faces for sighting in face), key=lambda one: -one.eye.limbus.r)

    @property
    def subject(self) -> Sequence[Sighting]:
        """The nearest face's eyes."""
        return self.faces[0] if self.faces else ()

    @property
    def rivals(self) -> list[Sequence[Sighting]]:
        """Other faces so nearly as large as the subject's that either could be the one meant."""
        size = max((sighting.eye.limbus.r for sighting in self.subject), default=0)
        return [face for face in self.faces[1:] if any(one.eye.limbus.r > RIVAL_SIZE * size for one in face)]

    @property
    def legible(self) -> list[Sighting]:
        """The subject's eyes in which either matcher finds anything to read. They need not be usable."""
        return [sighting for sighting in self.subject if sighting.codes]

    @property
    def face(self) -> list[Codes]:
        return [sighting.codes for sighting in self.legible]

    @property
    def iris_reasons(self) -> tuple[Reason, ...]:
        """Why the subject's irises would not match; empty if one probably would."""
        return _fewest(sighting.quality.iris_reasons for sighting in self.subject)

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """Why the subject is unusable, going by the eye with the least wrong; empty if it is usable."""
        return _fewest(sighting.quality.reasons for sighting in self.subject)


def _fewest(reasons_by_eye: Iterable[tuple[str, ...]]) -> tuple[Reason, ...]:
    fewest = min(reasons_by_eye, key=len, default=(Reason.NO_EYE,))
    return tuple(map(Reason, fewest))


def side_of(index: int, face: Sequence[int]) -> str | None:
    return SIDES[face.index(index)] if len(face) == 2 else None


def partner_of(index: int, face: Sequence[int], orbits: Sequence[Orbit | None]) -> Orbit | None:
    return next((orbits[other] for other in face if other != index), None)


def view_still(picture: Picture) -> View:
    pyramid, timings = Pyramid(picture), Stopwatch()
    with timings.stage("locate"):
        outlines = locate_eyes(pyramid)
    with timings.stage("refine and mask"):
        orbits = [outline.landmarks.orbit if outline.landmarks else None for outline in outlines]
        faces = [
            [
                Sighting(segment_eye(pyramid, outlines[at], partner_of(at, face, orbits)), at + 1, side_of(at, face))
                for at in face
                if not outlines[at].shut
            ]
            for face in pair_eyes([outline.limbus for outline in outlines])
        ]
    return View(pyramid, faces, timings)


def view_by_operator(picture: Picture) -> View:
    timings = Stopwatch()
    with timings.stage("operator"):
        eye = segment_by_operator(picture)
    return View(Pyramid(picture), [[Sighting(eye)]], timings)
