"""A picture's outlines and iris mask as one value, and the edits that a person can make to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from iris_desktop.arrays import Mask
from iris_desktop.pipeline.view import Sighting, View
from iris_desktop.segmentation.eye import Eye, working_region
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.mask import Occlusion
from iris_desktop.segmentation.placing import placed_eye
from iris_desktop.segmentation.pyramid import Region

type Outlines = tuple[Circle, Circle]  # pupil and limbus

MIN_RADIUS = 3.0  # pixels, of a limbus that is placed


def _carried(mask: Mask, source: Region, target: Region) -> Mask:
    return source.transfer(mask.view(np.uint8), target).view(bool)


def _window(eye: Eye) -> tuple[slice, slice]:
    """The picture's rows and columns that the eye's region covers."""
    region = eye.region
    left, top = (round(start - (region.step - 1) / 2) for start in (region.x, region.y))
    height, width = (round(side * region.step) for side in region.pixels.shape[:2])
    return np.s_[top : top + height, left : left + width]


def _mark(whole: Mask, eye: Eye, part: Mask, iris: bool) -> None:
    """Set the picture's mask in place wherever `part`, which lies over the eye's region, is true."""
    rows, columns = _window(eye)
    window = whole[rows, columns]
    levels = eye.region.transfer(part.view(np.uint8) * np.uint8(255), Region(window, columns.start, rows.start, 1))
    window[levels > 127] = iris


def whole_mask(view: View) -> Mask:
    mask = np.zeros(view.picture.shape[:2], bool)
    for sighting in view.eyes:
        _mark(mask, sighting.eye, sighting.eye.mask, True)
    return mask


def _under(eye: Eye, mask: Mask) -> Eye:
    """The eye with the picture's mask as its own."""
    local = _carried(mask, Region(mask, 0, 0, 1), eye.region)
    return eye if np.array_equal(local & eye.ring, eye.mask) else eye.with_mask(local)


def _moved(view: View, eye: Eye, pupil: Circle, limbus: Circle) -> Eye:
    region, old = working_region(view.pyramid, limbus), eye.occlusion
    occlusion = Occlusion(*(_carried(mask, eye.region, region) for mask in (old.lids, old.lashes, old.glints)))
    return replace(eye, pupil=pupil, limbus=limbus, region=region, occlusion=occlusion)


def _with_eye(view: View, track: int, eye: Eye) -> View:
    faces = [[replace(one, eye=eye) if one.track == track else one for one in face] for face in view.faces]
    return replace(view, faces=faces)


def _only(view: View, tracks: set[int]) -> View:
    faces = [[one for one in face if one.track in tracks] for face in view.faces]
    return replace(view, faces=[face for face in faces if face])


def _with_placed(view: View, limbus: Circle) -> tuple[View, Sighting]:
    track = max((sighting.track for sighting in view.eyes), default=0) + 1
    placed = Sighting(placed_eye(view.pyramid, replace(limbus, r=max(limbus.r, MIN_RADIUS))), track)
    return replace(view, faces=[*view.faces, [placed]]), placed


def _with_outlines(view: View, outlines: Sequence[Outlines]) -> View:
    """Exactly these eyes. Each keeps the lids, lashes, glints and region that the networks see in its place."""
    kept: set[int] = set()
    for pupil, limbus in outlines:
        there = (one for one in view.eyes if one.track not in kept and one.eye.limbus.distance(limbus) < limbus.r)
        sighting = next(there, None)
        if sighting is None:
            view, sighting = _with_placed(view, limbus)
        view = _with_eye(view, sighting.track, _moved(view, sighting.eye, pupil, limbus))
        kept.add(sighting.track)
    return _only(view, kept)


def _with_eyes_under(view: View, mask: Mask) -> View:
    """The eyes that the mask touches; or if it touches none, one placed around its largest part."""
    touched = {one.track for one in view.eyes if _under(one.eye, mask).mask.any()}
    view = _only(view, touched)
    if touched or not mask.any():
        return view
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    (x, y), radius = cv2.minEnclosingCircle(max(contours, key=cv2.contourArea))
    return _with_placed(view, Circle(x, y, radius))[0]


@dataclass(frozen=True, eq=False)
class Annotation:
    """The mask covers the whole picture and may cross any outline. Each eye reads the part within its own ring."""

    view: View
    mask: Mask

    @classmethod
    def of(cls, view: View) -> Annotation:
        return cls(view, whole_mask(view))

    @classmethod
    def given(cls, view: View, mask: Mask, outlines: Sequence[Outlines] | None) -> Annotation:
        """A segmented picture under a mask from elsewhere, and under outlines if those came with it."""
        view = _with_eyes_under(view, mask) if outlines is None else _with_outlines(view, outlines)
        return cls._masking(view, mask)

    @classmethod
    def _masking(cls, view: View, mask: Mask) -> Annotation:
        for sighting in view.eyes:
            if (eye := _under(sighting.eye, mask)) is not sighting.eye:
                view = _with_eye(view, sighting.track, eye)
        return cls(view, mask)

    @property
    def outlines(self) -> list[Outlines]:
        return [(sighting.eye.pupil, sighting.eye.limbus) for sighting in self.view.eyes]

    def sighting(self, track: int | None) -> Sighting | None:
        return next((sighting for sighting in self.view.eyes if sighting.track == track), None)

    def beyond_rings(self) -> Mask:
        """The iris that lies outside every ring, which no template reads."""
        mask = self.mask.copy()
        for sighting in self.view.eyes:
            _mark(mask, sighting.eye, sighting.eye.ring, False)
        return mask

    def painted(self, start: Circle, end: Circle, iris: bool) -> Annotation:
        """With a stroke of a round brush marked as usable iris, or as not. It may cross a limbus, but no pupil."""
        ends = (round(start.x), round(start.y)), (round(end.x), round(end.y))
        mask = cv2.line(self.mask.astype(np.uint8), *ends, int(iris), max(1, round(2 * end.r))).view(bool)
        for eye in (sighting.eye for sighting in self.view.eyes):
            _mark(mask, eye, eye.disc & ~eye.ring, False)
        return self._masking(self.view, mask)

    def reshaped(self, sighting: Sighting, pupil: Circle, limbus: Circle) -> Annotation:
        """The mask follows the ring. What was hidden stays hidden, and what was painted beyond the ring stays iris."""
        mask, moved = self.mask.copy(), _moved(self.view, sighting.eye, pupil, limbus)
        _mark(mask, sighting.eye, sighting.eye.ring, False)
        _mark(mask, moved, moved.disc & ~moved.ring, False)
        _mark(mask, moved, moved.mask, True)
        return self._masking(_with_eye(self.view, sighting.track, moved), mask)

    def with_eye_at(self, limbus: Circle) -> Annotation:
        """The new eye has the highest track, and replaces any whose centre it covers."""
        cleared = self
        for sighting in self.view.eyes:
            if sighting.eye.limbus.distance(limbus) < limbus.r:
                cleared = cleared.without(sighting)
        view, placed = _with_placed(cleared.view, limbus)
        mask = cleared.mask.copy()
        _mark(mask, placed.eye, placed.eye.mask, True)
        return self._masking(view, mask)

    def without(self, sighting: Sighting) -> Annotation:
        mask, others = self.mask.copy(), _only(self.view, {one.track for one in self.view.eyes} - {sighting.track})
        _mark(mask, sighting.eye, np.ones_like(sighting.eye.ring), False)
        return Annotation(others, mask | whole_mask(others))
