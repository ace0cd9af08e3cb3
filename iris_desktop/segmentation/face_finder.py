"""Proposes faces, which is how eyes too small to be sought by themselves are found."""

from dataclasses import dataclass
from math import atan2, hypot

import cv2
import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.segmentation import models
from iris_desktop.segmentation.finder import MARGIN, lay_out
from iris_desktop.segmentation.inputs import EYE_DISTANCE, FACE_SPANS, FACE_STRIDE, FACE_UNIT, face_input
from iris_desktop.segmentation.landmarks import Orbit
from iris_desktop.segmentation.pyramid import Pyramid, Region

SMALLEST_IRIS, SMALLEST_SHARE = 8.0, 0.01  # pixels across, and of the picture's width; whichever is more
TURNED_SPAN = 4.0  # iris diameters between the eyes of a head turned 45 degrees
MIN_LOGIT = -1.5  # generous, since the landmarker checks every proposal
MAX_FACES = 8
MAX_ASPECT = 4  # a taller picture is searched as if it were this much narrower than tall, which bounds the work


@dataclass(frozen=True)
class FaceProposal:
    eyes: tuple[Orbit, Orbit]  # from the picture's left
    logit: float


def _levels(pyramid: Pyramid) -> tuple[Region, ...]:
    """The picture at the size where the smallest face is just seen, and at each half of that."""
    height, width = pyramid.picture.shape[:2]
    step = TURNED_SPAN * max(SMALLEST_IRIS, SMALLEST_SHARE * max(width, height / MAX_ASPECT)) / FACE_SPANS[0]
    levels = [pyramid.reduced(step)]
    while min(levels[-1].pixels.shape[:2]) > FACE_SPANS[1] and levels[-1].pixels.shape[1] > 1.4 * FACE_SPANS[1]:
        levels.append(levels[-1].halved())
    return tuple(levels)


def _orbits(eyes: Array) -> tuple[Orbit, Orbit]:
    across, down = (eyes[1] - eyes[0]).tolist()
    first, second = (Orbit(x, y, hypot(across, down) / EYE_DISTANCE, atan2(down, across)) for x, y in eyes.tolist())
    return first, second


def _overlaps(eyes: Array, other: FaceProposal) -> bool:
    middle = np.mean([(eye.x, eye.y) for eye in other.eyes], axis=0)
    return bool(np.linalg.norm(eyes.mean(0) - middle) < 0.6 * EYE_DISTANCE * other.eyes[0].unit)


def propose_faces(pyramid: Pyramid, smallest: float = 0.0) -> list[FaceProposal]:
    """Likeliest first. Faces whose limbus radius is under `smallest` pixels need not be found."""
    *finer, coarsest = _levels(pyramid)
    levels = (*(level for level in finer if level.step * FACE_SPANS[1] / EYE_DISTANCE > smallest), coarsest)
    sheet, starts = lay_out(levels)
    (cells,) = models.run("face-finder", face_input(cv2.cvtColor(sheet, cv2.COLOR_BGR2GRAY)), ["cells"])
    rows, columns = np.nonzero(cells[0] > MIN_LOGIT)
    proposals: list[FaceProposal] = []
    for index in np.argsort(-cells[0, rows, columns])[: 10 * MAX_FACES]:
        row, column = rows[index], columns[index]
        cell = np.array([column, row]) * FACE_STRIDE + (FACE_STRIDE - 1) / 2
        which = min(int(np.searchsorted(starts[1:] - MARGIN, cell[0])), len(levels) - 1)
        level, on_sheet = levels[which], cell + cells[1:, row, column].reshape(2, 2) * FACE_UNIT
        eyes = (on_sheet - (starts[which], MARGIN)) * level.step + (level.x, level.y)
        if eyes[1, 0] > eyes[0, 0] and not any(_overlaps(eyes, other) for other in proposals):
            proposals.append(FaceProposal(_orbits(eyes), float(cells[0, row, column])))
    return proposals[:MAX_FACES]
