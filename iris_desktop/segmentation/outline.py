"""The segmenters' reading of one place: is it an eye, and where are its parts?"""

from dataclasses import dataclass, replace

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.segmentation import models
from iris_desktop.segmentation.geometry import Circle, circle_of
from iris_desktop.segmentation.inputs import COARSE, FINE, LAYERS, Cut, segmenter_input
from iris_desktop.segmentation.landmarks import Landmarks
from iris_desktop.segmentation.pyramid import Pyramid, Region

SETTLED = 0.25  # limbus radii between guess and result, within which a second pass changes little
MAX_PASSES = 3
CLOSE_RADIUS = 25.0  # pixels; a smaller iris shows no single lashes, and gives no iris code
HOPELESS = 0.1  # belief under which a place gets no further pass
NOT_WORTH_READING = 0.01  # the coarse segmenter's belief; it rates about one real close-up in a thousand lower
TYPICAL_PUPIL_RATIO = 0.33  # assumed where the network sees no pupil at all
WIDEST_PUPIL_RATIO = 0.7  # the widest in training
WIDE_PUPIL_RATIO = 0.5  # of a pupil large enough to pass for a dark iris


@dataclass(frozen=True)
class Outline:
    crop: Region
    layers: dict[str, Array]  # logits over the crop, by name
    open: float  # chance that this is an open eye
    closed: float
    limbus: Circle
    pupil: Circle
    landmarks: Landmarks | None = None  # where enough of the face shows
    sketched: bool = False  # drawn from the landmarks, because the segmenter could not read it

    @property
    def shut(self) -> bool:
        return self.closed > 0.5


def _soft_mask(logits: Array) -> Array:
    """A sharpened sigmoid that reaches zero, so that faint responses far away do not pull the centre."""
    return np.clip(logits * 0.25 + 0.5, 0, 1)


def _cut_for(limbus: Circle) -> Cut:
    """The coarse one, wherever it loses none of the picture's pixels."""
    return FINE if limbus.r > COARSE.radius else COARSE


def read_once(pyramid: Pyramid, guess: Circle, cut: Cut = FINE) -> Outline:
    crop = pyramid.resampled(guess, cut.radius, cut.size)
    blocks, verdict = models.run(cut.network, segmenter_input(crop.pixels), ["layers", "verdict"])
    planes = np.empty((len(LAYERS), cut.size, cut.size), np.float32)
    for corner in range(4):
        planes[:, corner // 2 :: 2, corner % 2 :: 2] = blocks[corner::4]
    layers = dict(zip(LAYERS, planes, strict=True))
    _, is_open, is_closed = models.chances(verdict)
    disc = circle_of(_soft_mask(layers["disc"]))
    if disc is None:
        return Outline(crop, layers, 0.0, is_closed, guess, guess.scaled(TYPICAL_PUPIL_RATIO))
    pupil = circle_of(_soft_mask(layers["pupil"]))
    if pupil is None or pupil.r < 0.1 * disc.r or pupil.distance(disc) + pupil.r > 0.9 * disc.r:
        pupil = disc.scaled(TYPICAL_PUPIL_RATIO)
    pupil = replace(pupil, a=disc.a, b=disc.b)  # seen from one angle, and the limbus shows it more surely
    return Outline(crop, layers, is_open, is_closed, crop.in_picture(disc), crop.in_picture(pupil))


def _settled(pyramid: Pyramid, guess: Circle, cut: Cut) -> Outline:
    """Read a place, moving the crop onto the iris until it sits still."""
    for _ in range(MAX_PASSES):
        outline = read_once(pyramid, guess, cut)
        if outline.open < HOPELESS or outline.limbus.error(guess) < SETTLED * guess.r:
            break
        guess = outline.limbus
    return outline


def read_outline(pyramid: Pyramid, guess: Circle, doubtful: bool = False) -> Outline:
    """Read a place. A `doubtful` one is most likely no eye: a coarse reading may turn it down, but cannot accept it.

    A dark iris that is nearly all pupil may be the pupil of a pale one, which is then preferred.
    """
    if doubtful:
        glimpse = read_once(pyramid, guess, COARSE)
        if glimpse.open < NOT_WORTH_READING:
            return glimpse
        guess = guess if glimpse.open < HOPELESS else glimpse.limbus
    outline = _settled(pyramid, guess, FINE if doubtful else _cut_for(guess))
    if outline.open > 0.5 and outline.pupil.r > WIDEST_PUPIL_RATIO * outline.limbus.r:
        around = _settled(pyramid, outline.pupil.scaled(1 / WIDE_PUPIL_RATIO), FINE)
        if around.open > 0.5 and around.pupil.r < WIDEST_PUPIL_RATIO * around.limbus.r:
            return around
    return outline
