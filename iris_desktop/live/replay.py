"""The readings of the last few live seconds, kept in memory for the debugger."""

from collections import deque
from dataclasses import dataclass

import cv2

from iris_desktop.arrays import Picture
from iris_desktop.pipeline.analysis import Analysis
from iris_desktop.segmentation.pyramid import Region

SECONDS, BUDGET = 3.0, 80 * 2**20  # whichever is reached first
WHOLE_BYTES = 2**20  # a larger frame is kept exactly only around its eyes; 1080p would take 560 MB whole
BACKGROUND_BYTES = 2**17
REACH = 2.2  # limbus radii


@dataclass(frozen=True, eq=False)
class KeptFrame:
    """A frame, exact around its eyes and, if it is large, reduced elsewhere."""

    time: float
    size: tuple[int, int]
    background: Picture
    eyes: tuple[Region, ...]

    @property
    def nbytes(self) -> int:
        return self.background.nbytes + sum(eye.pixels.nbytes for eye in self.eyes)

    def picture(self) -> Picture:
        picture = cv2.resize(self.background, self.size)
        for eye in self.eyes:
            picture[int(eye.y) :, int(eye.x) :][: eye.pixels.shape[0], : eye.pixels.shape[1]] = eye.pixels
        return picture


class Replay:
    def __init__(self) -> None:
        self._frames: deque[KeptFrame] = deque()
        self._bytes = 0

    def frames(self) -> tuple[KeptFrame, ...]:
        return tuple(self._frames)

    def keep(self, analysis: Analysis) -> None:
        view = analysis.view
        background, eyes = view.picture, list[Region]()
        if background.nbytes > WHOLE_BYTES:
            zoom = (BACKGROUND_BYTES / background.nbytes) ** 0.5
            background = cv2.resize(background, None, fx=zoom, fy=zoom)
            eyes = [view.pyramid.cut(one.eye.limbus, REACH, one.eye.limbus.r) for one in view.eyes]
        kept = KeptFrame(analysis.frame.time, (view.picture.shape[1], view.picture.shape[0]), background, tuple(eyes))
        self._frames.append(kept)
        self._bytes += kept.nbytes
        while len(self._frames) > 1 and (kept.time - self._frames[0].time > SECONDS or self._bytes > BUDGET):
            self._bytes -= self._frames.popleft().nbytes
