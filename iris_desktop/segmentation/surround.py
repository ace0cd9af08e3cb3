"""The eye region: lids, lashes, brow and skin, upright and at one scale."""

from dataclasses import dataclass, replace
from math import atan2, hypot

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.segmentation.inputs import EYE_DISTANCE, REGION_WINDOW
from iris_desktop.segmentation.landmarks import Landmarks, Orbit
from iris_desktop.segmentation.pyramid import Pyramid

# The distance between the eyes gives the scale more exactly than one eye does, until a turned head shortens it.
SHORTEST_SPAN = 0.95


@dataclass(frozen=True)
class Surround:
    orbit: Orbit
    left: bool  # the person's left eye, which `grey` shows mirrored
    grey: Array  # over `REGION_WINDOW`; zero beyond the picture

    @classmethod
    def cut(cls, pyramid: Pyramid, orbit: Orbit, left: bool) -> Surround:
        return cls(orbit, left, orbit.view(pyramid, REGION_WINDOW, mirrored=left))

    def corners(self) -> Array:
        """Of the region, in the picture."""
        window = REGION_WINDOW
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (window.width, window.height) - (window.x, window.y)
        return self.orbit.in_picture(corners * (-1 if self.left else 1, 1) / window.scale)


def surround_of(pyramid: Pyramid, landmarks: Landmarks, partner: Orbit | None) -> Surround:
    """`partner` is the face's other eye, if that is in view."""
    orbit = landmarks.orbit
    if partner is None:
        return Surround.cut(pyramid, orbit, left=landmarks.nose_on_right < 0.5)
    first, second = sorted((orbit, partner), key=lambda eye: eye.x)
    across, down = second.x - first.x, second.y - first.y
    unit = max(hypot(across, down) / EYE_DISTANCE, SHORTEST_SPAN * (orbit.unit + partner.unit) / 2)
    return Surround.cut(pyramid, replace(orbit, unit=unit, angle=atan2(down, across)), left=orbit is second)
