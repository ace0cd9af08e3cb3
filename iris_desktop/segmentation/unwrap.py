"""Daugman's rubber sheet: the ring between pupil and limbus as a rectangle."""

from dataclasses import dataclass

import cv2
import numpy as np

from iris_desktop.arrays import Mask, Picture
from iris_desktop.segmentation.geometry import Circle, turn

ROWS, COLUMNS = 64, 512  # pupil to limbus; once around, clockwise in the picture from three o'clock
_ANGLES = turn(COLUMNS)
_DEPTHS = ((np.arange(ROWS, dtype=np.float32) + 0.5) / ROWS)[:, None]


@dataclass(frozen=True)
class Unwrapped:
    pixels: Picture
    mask: Mask  # true on usable iris


def unwrap(pixels: Picture, clear: Mask, pupil: Circle, limbus: Circle) -> Unwrapped:
    xs, ys = (
        inner + (outer - inner) * _DEPTHS
        for inner, outer in zip(pupil.points(_ANGLES), limbus.points(_ANGLES), strict=True)
    )
    return Unwrapped(
        cv2.remap(pixels, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE),
        cv2.remap(clear.view(np.uint8), xs, ys, cv2.INTER_NEAREST).view(bool),
    )
