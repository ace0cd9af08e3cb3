"""The networks' inputs and outputs, shared by training and inference."""

import cv2
import numpy as np

from iris_desktop.arrays import Array, Picture

FINDER_STRIDE = 8  # input pixels per output cell
FINDER_RADII = (2.8, 6.8)  # limbus radii, in input pixels, that the finder answers to: over one octave
FINDER_UNIT = 4.5  # its radius output is the logarithm of radius over this

CROP_SIZE = 128  # pixels
CROP_RADIUS = 36.0  # where the limbus should lie in a crop
LAYERS = ("opening", "disc", "pupil", "lashes", "glints")
VERDICTS = ("no eye", "open", "closed")

_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 12)
_ROOT = np.sqrt(np.arange(256, dtype=np.float32) + 4)


def finder_input(picture: Picture) -> Array:
    """Log brightness against the neighbourhood's, so that exposure drops out. Channels first.

    Zero stands for "beyond the frame" and gives zero, or the frame's edge would drown a faint limbus next to it.
    """
    blue, green, red = cv2.split(picture)
    framed = (green > 0).astype(np.float32)
    planes: Array = np.stack([cv2.LUT(plane, _LOGARITHM) for plane in (blue, green, red)])
    planes -= cv2.blur(planes[1] * framed, (15, 15)) / (cv2.blur(framed, (15, 15)) + 1e-4)
    planes *= 3 * framed
    return planes


def segmenter_input(picture: Picture) -> Array:
    """Root brightness, which opens up dark irises, standardised over the middle of the crop. Channels first."""
    planes = np.stack([cv2.LUT(plane, _ROOT) for plane in cv2.split(picture)])
    middle = planes[:, 24:-24:2, 24:-24:2]
    return (planes - middle.mean()) / (middle.std() + 0.2)
