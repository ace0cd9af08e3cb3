"""Follows an eye by its look alone, which costs a twentieth of reading it, and says when that look has changed."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.pyramid import Pyramid

RADIUS = 6  # pixels of the limbus in a patch: coarse enough to average out a webcam's noise
ACROSS, DOWN = 12, 8  # pixels from a patch's middle to its edges, which takes in both lids and the corners
REACH = 7  # pixels of a patch that the eye may move between two frames
SIZE = 2 * (ACROSS + REACH) + 1
# On real clips, an eye at rest or moving with the head stays above this, and a glance or the start of a blink does not.
UNCHANGED = 0.975  # correlation


@dataclass(frozen=True, eq=False)
class Anchor:
    """An eye's look in the frame on which it was read."""

    limbus: Circle
    patch: Array

    @classmethod
    def at(cls, pyramid: Pyramid, limbus: Circle) -> Self | None:
        """None if the frame cuts into the patch, as that edge would not move with the eye."""
        height, width = pyramid.picture.shape[:2]
        across, down = limbus.r * ACROSS / RADIUS, limbus.r * DOWN / RADIUS
        if not (across < limbus.x < width - across and down < limbus.y < height - down):
            return None
        return cls(limbus, _around(pyramid, limbus, margin=0))

    def find(self, pyramid: Pyramid, near: Circle) -> Circle | None:
        """The limbus in a later frame; None unless the eye is near this place, and looks as it did."""
        likeness = self._likeness(pyramid, near)
        _, best, _, (column, row) = cv2.minMaxLoc(likeness)
        if not (0 < column < 2 * REACH and 0 < row < 2 * REACH):
            return None
        right, gain_across = _summit(*likeness[row, column - 1 : column + 2].tolist())
        down, gain_down = _summit(*likeness[row - 1 : row + 2, column].tolist())
        if best + gain_across + gain_down < UNCHANGED:
            return None
        step = near.r / RADIUS
        return near.mapped(1, step * (column + right - REACH), step * (row + down - REACH))

    def resembles(self, pyramid: Pyramid, near: Circle) -> bool:
        """Whether the eye looks too much as it did to have shut since."""
        return bool(self._likeness(pyramid, near).max() >= UNCHANGED)

    def _likeness(self, pyramid: Pyramid, near: Circle) -> Array:
        return cv2.matchTemplate(_around(pyramid, near, REACH), self.patch, cv2.TM_CCOEFF_NORMED)


def _around(pyramid: Pyramid, limbus: Circle, margin: int) -> Array:
    grey = cv2.cvtColor(pyramid.resampled(limbus, RADIUS, SIZE).pixels, cv2.COLOR_BGR2GRAY)
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (3, 3), 0)
    middle, across, down = SIZE // 2, ACROSS + margin, DOWN + margin
    return smooth[middle - down : middle + down + 1, middle - across : middle + across + 1]


def _summit(before: float, peak: float, after: float) -> tuple[float, float]:
    """Of the parabola through three samples: its top's offset from the middle one, and its height above it."""
    offset = 0.5 * (after - before) / max(2 * peak - before - after, 1e-6)
    return offset, 0.25 * (after - before) * offset
