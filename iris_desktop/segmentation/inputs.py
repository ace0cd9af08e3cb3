"""The networks' inputs and outputs, shared by training and inference."""

from dataclasses import dataclass

import cv2
import numpy as np

from iris_desktop.arrays import Array, Picture

FINDER_STRIDE = 8  # input pixels per output cell
FINDER_RADII = (2.8, 6.8)  # limbus radii, in input pixels, that the finder answers to: over one octave
FINDER_UNIT = 4.5  # its radius output is the logarithm of radius over this


@dataclass(frozen=True)
class Cut:
    """The square around an iris that one of the two segmenters reads."""

    network: str
    size: int  # pixels
    radius: float  # where the limbus should lie in it


FINE = Cut("segmenter", 128, 36.0)
COARSE = Cut("coarse-segmenter", 64, 18.0)  # the same view for a quarter of the work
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
    margin, stride = len(picture) * 3 // 16, len(picture) // COARSE.size
    middle = planes[:, margin:-margin:stride, margin:-margin:stride]
    return (planes - middle.mean()) / (middle.std() + 0.2)


# The three networks that read a face work in grey. Lengths on a face are in units: a typical limbus radius, which is
# the distance between the eyes over EYE_DISTANCE.
EYE_DISTANCE = 10.7

FACE_STRIDE = 8  # input pixels per output cell
FACE_SPANS = (8.0, 17.5)  # distances between the eyes, in input pixels, that the face finder answers to
FACE_UNIT = 10.0  # input pixels per unit of its offsets


@dataclass(frozen=True)
class Window:
    """A network's view of one eye."""

    width: int  # pixels
    height: int
    scale: float  # pixels per unit
    x: float  # pixels, of the point midway between the eye's corners
    y: float


LANDMARK_WINDOW = Window(64, 64, 6.4, 31.5, 35.5)
LID_POINTS = 8  # the corner on the picture's left, three on the upper lid, the other corner, three on the lower lid
# Where each result lies in the landmarker's output. Lengths are in the window's units, from its (x, y).
LANDMARK_OUTPUT = {
    "verdict": slice(0, 3),  # logits of VERDICTS
    "nose": slice(3, 4),  # logit of the nose lying to the picture's right
    "orbit": slice(4, 8),  # x, y, log unit, angle
    "iris": slice(8, 11),  # x, y, log radius
    "lids": slice(11, 11 + 2 * LID_POINTS),
}

# From the temple to the middle of the nose and from above the brow to the cheek, mirrored to put the nose on the right.
REGION_WINDOW = Window(128, 96, 13.0, 57.5, 59.5)
REGION_STRIDE = 4  # pixels per sample of the descriptor
REGION_CHANNELS = 16

_GREY_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 5)


def grey_input(grey: Array, reach: int) -> Array:
    """Three planes: detail in units of its local contrast, broader shading, and what lies within the frame.

    `reach` is the odd side, in pixels, of the neighbourhood that sets the contrast. Zero in `grey` is beyond the frame.
    """
    framed = (grey > 0).astype(np.float32)
    light = cv2.LUT(grey, _GREY_LOGARITHM) * framed
    near, far = (reach, reach), (3 * reach, 3 * reach)
    weight = cv2.blur(framed, near) + 1e-4
    detail = (light - cv2.blur(light, near) / weight) * framed
    contrast = cv2.blur(np.abs(detail), near) / weight + 0.025
    shading = (light - cv2.blur(light, far) / (cv2.blur(framed, far) + 1e-4)) * framed
    return np.stack([0.7 * detail / contrast, 2 * shading, framed])


def face_input(grey: Array) -> Array:
    return grey_input(grey, 7)


def landmark_input(grey: Array) -> Array:
    return grey_input(grey, 13)


def region_input(grey: Array) -> Array:
    return grey_input(grey, 15)
