"""Proposes faces, which is how eyes too small to be sought by themselves are found."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import atan2, dist, hypot

import cv2
import numpy as np

from iris_desktop.segmentation import models
from iris_desktop.segmentation.inputs import EYE_DISTANCE, FACE_SPANS, FACE_STRIDE, FACE_UNIT, face_input
from iris_desktop.segmentation.landmarks import Orbit
from iris_desktop.segmentation.pyramid import Pyramid, Region

SMALLEST_IRIS, SMALLEST_SHARE = 8.0, 0.01  # pixels across, and of the picture's width; whichever is more
TURNED_SPAN = 4.0  # iris diameters between the eyes of a head turned 45 degrees
MIN_LOGIT = -2.2  # generous, since the landmarker checks every proposal
MAX_FACES = 8
MAX_ASPECT = 4  # a taller picture is searched as if it were this much narrower than tall, which bounds the work


@dataclass(frozen=True)
class FaceProposal:
    eyes: tuple[Orbit, Orbit]  # from the picture's left
    logit: float

    @property
    def middle(self) -> tuple[float, float]:
        first, second = self.eyes
        return (first.x + second.x) / 2, (first.y + second.y) / 2

    def covers(self, other: FaceProposal) -> bool:
        return dist(self.middle, other.middle) < 0.6 * EYE_DISTANCE * self.eyes[0].unit


def _levels(pyramid: Pyramid) -> list[Region]:
    """The picture at the size where the smallest face is just seen, and at each half of that."""
    height, width = pyramid.picture.shape[:2]
    step = TURNED_SPAN * max(SMALLEST_IRIS, SMALLEST_SHARE * max(width, height / MAX_ASPECT)) / FACE_SPANS[0]
    levels = [pyramid.reduced(step)]
    while min(levels[-1].pixels.shape[:2]) > FACE_SPANS[1] and levels[-1].pixels.shape[1] > 1.4 * FACE_SPANS[1]:
        levels.append(levels[-1].halved())
    return levels


def _votes(level: Region) -> Iterator[FaceProposal]:
    """The face that each cell sees."""
    grey = np.maximum(cv2.cvtColor(level.pixels, cv2.COLOR_BGR2GRAY), 1)
    below, beside = (-side % FACE_STRIDE for side in grey.shape)
    whole_cells = cv2.copyMakeBorder(grey, 0, below, 0, beside, cv2.BORDER_CONSTANT)
    (cells,) = models.run("face-finder", face_input(whole_cells), ["cells"])
    rows, columns = np.nonzero(cells[0] > MIN_LOGIT)
    logits = cells[0, rows, columns]
    middles = np.column_stack([columns, rows]) * FACE_STRIDE + (FACE_STRIDE - 1) / 2
    on_level = middles[:, None] + cells[1:, rows, columns].T.reshape(-1, 2, 2) * FACE_UNIT
    eyes = on_level * level.step + (level.x, level.y)
    for index in np.argsort(-logits)[: 10 * MAX_FACES]:
        (left, left_y), (right, right_y) = eyes[index].tolist()
        if right > left:
            unit, angle = hypot(right - left, right_y - left_y) / EYE_DISTANCE, atan2(right_y - left_y, right - left)
            orbits = Orbit(left, left_y, unit, angle), Orbit(right, right_y, unit, angle)
            yield FaceProposal(orbits, float(logits[index]))


def propose_faces(pyramid: Pyramid, smallest: float = 0.0) -> list[FaceProposal]:
    """Likeliest first. Faces whose limbus radius is under `smallest` pixels need not be found."""
    *finer, coarsest = _levels(pyramid)
    levels = [*(level for level in finer if level.step * FACE_SPANS[1] / EYE_DISTANCE > smallest), coarsest]
    votes = [vote for level in levels for vote in _votes(level)]
    proposals: list[FaceProposal] = []
    for vote in sorted(votes, key=lambda vote: -vote.logit):
        if not any(other.covers(vote) for other in proposals):
            proposals.append(vote)
    return proposals[:MAX_FACES]
