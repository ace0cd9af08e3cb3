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
    """Log brightness against the neighbourhood's, so that exposure drops out. Channels first."""
    planes = [cv2.LUT(plane, _LOGARITHM) for plane in cv2.split(picture)]
    return 2 * (np.stack(planes) - cv2.blur(planes[1], (15, 15)))


def segmenter_input(crop: Picture) -> Array:
    """Root brightness, which opens up dark irises, standardised over the middle of the crop. Channels first."""
    planes = np.stack([cv2.LUT(plane, _ROOT) for plane in cv2.split(crop)])
    middle = planes[:, 24:-24:2, 24:-24:2]
    return (planes - middle.mean()) / (middle.std() + 0.2)
