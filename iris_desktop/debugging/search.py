"""What the search for eyes saw in a picture, and what it turned down."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from iris_desktop.codes import Objection
from iris_desktop.segmentation.finder import sweeps, votes
from iris_desktop.segmentation.locate import Rejection, locate_eyes
from iris_desktop.segmentation.pyramid import Pyramid, Region

MAP_SIDE = 512  # pixels at most
MAP_LOGITS = (-5.0, 3.0)  # shown from clear to full; wide, so that a near miss shows too
MAX_REJECTIONS = 12


@dataclass(frozen=True)
class Search:
    finder_map: Region  # from 0 to 1: the finder's strongest belief in an iris that covers each pixel
    rejections: list[Rejection]  # likeliest first


def _finder_map(pyramid: Pyramid) -> Region:
    whole = pyramid.reduced(max(1, max(pyramid.picture.shape[:2]) / MAP_SIDE))
    best = np.zeros(whole.pixels.shape[:2], np.float32)
    heard = (vote for sweep in sweeps(pyramid) for vote in votes(sweep, MAP_LOGITS[0]))
    for vote in sorted(heard, key=lambda vote: vote.logit):
        x, y, r = map(round, whole.local(vote.circle).xyr)
        cv2.circle(best, (x, y), r, float(np.interp(vote.logit, MAP_LOGITS, (0, 1))), cv2.FILLED)
    return replace(whole, pixels=best)


def explain_search(pyramid: Pyramid) -> Search:
    rejections: list[Rejection] = []
    outlines = locate_eyes(pyramid, rejections.append)
    rejections += [Rejection(outline.limbus, Objection.CLOSED, outline.open) for outline in outlines if outline.shut]
    rejections.sort(key=lambda rejection: 1 if rejection.belief is None else -rejection.belief)
    return Search(_finder_map(pyramid), rejections[:MAX_REJECTIONS])
