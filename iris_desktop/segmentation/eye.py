"""From the network's outline to a segmented eye."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.landmarks import Orbit
from iris_desktop.segmentation.mask import Occlusion, find_occlusion
from iris_desktop.segmentation.outline import Outline
from iris_desktop.segmentation.pyramid import Pyramid, Region
from iris_desktop.segmentation.refine import LIMBUS, PUPIL, Edge, Search, refine
from iris_desktop.segmentation.surround import Surround, surround_of
from iris_desktop.segmentation.texture import Texture, is_coloured, texture_of
from iris_desktop.segmentation.unwrap import Unwrapped, unwrap

WORKING_RADIUS = 140  # pixels; a larger iris is halved, as the code holds no finer detail
WORKING_REACH = 1.25  # limbus radii kept around the centre


@dataclass(frozen=True)
class Trace:
    """The steps from an outline to its refined circles, which the debugger shows. Edges lie over `region`."""

    outline: Outline
    region: Region
    clear: Mask

    # The sclera stands out in every channel, but a brown iris leaves the pupil only in red.

    @cached_property
    def limbus(self) -> Edge:
        return self._edge(cv2.cvtColor(self.region.pixels, cv2.COLOR_BGR2GRAY), self.outline.limbus, LIMBUS)

    @cached_property
    def pupil(self) -> Edge:
        return self._edge(cv2.extractChannel(self.region.pixels, 2), self.outline.pupil, PUPIL)

    def _edge(self, plane: Array, guess: Circle, search: Search) -> Edge:
        unit = self.region.local(self.outline.limbus).r
        return refine(cv2.sqrt(plane.astype(np.float32)), self.clear, self.region.local(guess), unit, search)


@dataclass(frozen=True)
class Eye:
    """Circles are in the picture's pixels; masks lie over `region`."""

    pupil: Circle
    limbus: Circle
    region: Region
    occlusion: Occlusion
    trace: Trace | None = None
    surround: Surround | None = None  # None where too little of the face shows
    sketched: bool = False  # as in `Outline`

    @cached_property
    def disc(self) -> Mask:
        return self.region.local(self.limbus).filled(self.region.pixels.shape)

    @cached_property
    def ring(self) -> Mask:
        return self.disc & ~self.region.local(self.pupil).filled(self.region.pixels.shape)

    @cached_property
    def mask(self) -> Mask:
        """The iris without pupil, lids, lashes and glints."""
        return self.ring & self.occlusion.clear

    @cached_property
    def unwrapped(self) -> Unwrapped:
        return unwrap(
            self.region.pixels, self.occlusion.clear, self.region.local(self.pupil), self.region.local(self.limbus)
        )

    @cached_property
    def sclera_level(self) -> float:
        """The grey level of the white of the eye; zero if none shows.

        It is the upper quartile. Shadow in the opening would lower a mean, and so pass a dark iris off as underexposed.
        """
        grey: Array = cv2.cvtColor(self.region.pixels, cv2.COLOR_BGR2GRAY)
        counts = np.bincount(grey[self.occlusion.clear & ~self.disc], minlength=1).cumsum()
        return float(np.searchsorted(counts, 0.75 * counts[-1]))

    @cached_property
    def texture(self) -> Texture:
        return texture_of(self.unwrapped, is_coloured(self.region.pixels), self.sclera_level)

    @cached_property
    def visible_box(self) -> tuple[float, float, float, float]:
        """x1, y1, x2, y2 around the iris that the lids leave open."""
        left, top, width, height = cv2.boundingRect((self.disc & ~self.occlusion.lids).view(np.uint8))
        step = self.region.step
        x, y = self.region.x + (left - 0.5) * step, self.region.y + (top - 0.5) * step
        return x, y, x + width * step, y + height * step

    def in_picture(self, mask: Mask, shape: tuple[int, ...]) -> Mask:
        """One of this eye's masks at the size of the whole picture."""
        whole = Region(np.empty(shape[:2], np.uint8), 0, 0, 1)
        return self.region.transfer(mask.view(np.uint8) * np.uint8(255), whole) > 127

    def moved(self, right: float, down: float) -> Eye:
        """The same pixels and masks at another place in the picture."""
        region = replace(self.region, x=self.region.x + right, y=self.region.y + down)
        pupil, limbus = self.pupil.mapped(1, right, down), self.limbus.mapped(1, right, down)
        return replace(self, pupil=pupil, limbus=limbus, region=region)

    def with_mask(self, mask: Mask) -> Eye:
        """This eye with its usable iris set by hand. What no lash or glint explains counts as lid."""
        hidden, old = self.ring & ~mask, self.occlusion
        lashes, glints = old.lashes & ~mask, old.glints & ~mask
        return replace(self, occlusion=Occlusion((old.lids & ~mask) | (hidden & ~lashes & ~glints), lashes, glints))


def working_region(pyramid: Pyramid, limbus: Circle) -> Region:
    return pyramid.cut(limbus, WORKING_REACH, WORKING_RADIUS)


def segment_eye(pyramid: Pyramid, outline: Outline, partner: Orbit | None = None) -> Eye:
    """`partner` is the face's other eye, which sets the tilt and the scale of this one's surround."""
    region = working_region(pyramid, outline.limbus)
    occlusion = find_occlusion(region, outline)
    trace = Trace(outline, region, occlusion.clear)
    return Eye(
        pupil=outline.pupil if outline.sketched else region.in_picture(trace.pupil.circle),
        limbus=outline.limbus if outline.sketched else region.in_picture(trace.limbus.circle),
        region=region,
        occlusion=occlusion,
        trace=trace,
        surround=surround_of(pyramid, outline.landmarks, partner) if outline.landmarks else None,
        sketched=outline.sketched,
    )
