"""Signs of life in one tracked eye: a blink, or the iris moving against its lids."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.matching.decision import SAME_IRIS
from iris_desktop.methods import hamming
from iris_desktop.methods.iris_code import IrisCode
from iris_desktop.segmentation.inputs import CROP_RADIUS
from iris_desktop.segmentation.outline import Outline
from iris_desktop.segmentation.pyramid import Pyramid

MEMORY = 2.5  # seconds
NEAR = 0.35  # seconds before and after a sign in which the iris must have been read
BLINK_UNSEEN = 0.15  # seconds of a blink in which the eye may look neither open nor closed
GLANCE_SECONDS = 0.7  # longest time over which a move of the iris is measured
GLANCE_SHIFT = 0.22  # limbus radii that both sides of the eye must move against the iris: about 6 degrees of gaze
OPENING_SHIFT = 0.08  # limbus radii that the middle of the visible opening moves meanwhile

RADIUS, SIZE = 16, 112  # pixels, of the limbus and of the picture around it in which the eye's sides are compared
SIDE_CENTRE, SIDE_HALF, SIDE_SEARCH = 30, (9, 16), 14  # pixels


@dataclass(frozen=True)
class Proof:
    """A sign of life, with the iris as it was read just before and just after."""

    before: tuple[IrisCode, ...]
    after: tuple[IrisCode, ...]


@dataclass(frozen=True)
class Moment:
    time: float
    code: IrisCode | None  # None if unusable
    around: Array  # the eye with its surroundings, centred on the iris
    opening: Array  # middle of the visible opening, in limbus radii from the iris

    @cached_property
    def detail(self) -> Array:
        grey = cv2.cvtColor(self.around, cv2.COLOR_BGR2GRAY).astype(np.float32)
        return cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 4)


def _opening_centre(outline: Outline) -> Array:
    limbus = outline.crop.local(outline.limbus)
    near = limbus.scaled(1.6).filled(outline.crop.pixels.shape)
    moments = cv2.moments(((outline.layers["opening"] > 0) & near).view(np.uint8), True)
    return (np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1) - (limbus.x, limbus.y)) / CROP_RADIUS


def _sides(earlier: Moment, later: Moment) -> list[tuple[float, float, Array]]:
    """For the lids left and right of the iris: best likeness, likeness if nothing moved, and the shift in radii."""
    found = []
    for x in (SIZE // 2 - SIDE_CENTRE, SIZE // 2 + SIDE_CENTRE):
        patch, area = (
            moment.detail[
                SIZE // 2 - SIDE_HALF[1] - extra : SIZE // 2 + SIDE_HALF[1] + extra,
                x - SIDE_HALF[0] - extra : x + SIDE_HALF[0] + extra,
            ]
            for moment, extra in ((earlier, 0), (later, SIDE_SEARCH))
        )
        likeness = cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, place = cv2.minMaxLoc(likeness)
        found.append((best, float(likeness[SIDE_SEARCH, SIDE_SEARCH]), (np.array(place) - SIDE_SEARCH) / RADIUS))
    return found


def _glanced(earlier: Moment, later: Moment) -> bool:
    """Turning, tilting or bending a picture moves the eye's sides apart; only a glance moves both the same way."""
    drift = later.opening - earlier.opening
    sides = _sides(earlier, later)
    left, right = (shift for _, _, shift in sides)
    along = drift / np.linalg.norm(drift)
    clear = all(best > 0.7 and best > unmoved + 0.1 for best, unmoved, _ in sides)
    return (
        clear
        and min(left @ along, right @ along) > GLANCE_SHIFT
        and bool(np.linalg.norm(left - right) < 0.6 * np.linalg.norm(left + right))
    )


class LifeWatch:
    def __init__(self) -> None:
        self.live = False
        self.proofs: deque[tuple[float, Proof]] = deque(maxlen=3)  # with the time of each
        self._moments: deque[Moment] = deque()
        self._closed = self._unseen = self._last = 0.0  # seconds since it was last open, and the last frame's time
        self._pending: tuple[Moment, Moment, bool] | None = None  # a sign's ends, and whether it is a blink

    def not_open(self, time: float, closed: bool) -> None:
        if closed:
            self._closed += time - self._last
        else:
            self._unseen += time - self._last
        self._last = time

    def open(self, time: float, pyramid: Pyramid, outline: Outline, code: IrisCode | None) -> None:
        moment = Moment(time, code, pyramid.resampled(outline.limbus, RADIUS, SIZE).pixels, _opening_centre(outline))
        while self._moments and self._moments[0].time < time - MEMORY:
            self._moments.popleft()
        if self._moments and self._closed and self._unseen <= BLINK_UNSEEN:
            self._pending = self._moments[-1], moment, True
        elif not self._pending and (start := self._glance_start(moment)):
            self._pending = start, moment, False
        self._moments.append(moment)
        self._closed, self._unseen, self._last = 0.0, 0.0, time
        if self._pending:
            self._settle(*self._pending)

    def _glance_start(self, now: Moment) -> Moment | None:
        since = max(now.time - GLANCE_SECONDS, self.proofs[-1][0] if self.proofs else 0)
        moved = (
            moment
            for moment in reversed(self._moments)
            if moment.time >= since and np.hypot(*(moment.opening - now.opening)) > OPENING_SHIFT
        )
        start = next(moved, None)
        return start if start and _glanced(start, now) else None

    def _settle(self, start: Moment, end: Moment, blink: bool) -> None:
        """Accept a sign once the eye after it proves to be the eye before it, or give up on it."""
        now = self._moments[-1]
        earlier = [moment for moment in self._moments if start.time - NEAR <= moment.time <= start.time]
        before = tuple(moment.code for moment in earlier if moment.code)
        after = tuple(moment.code for moment in self._moments if moment.time >= end.time and moment.code)
        if before and after:
            same = hamming.agreement(after[-1], hamming.as_records(before)).overall.max() >= SAME_IRIS
            if same and len(after) >= 2:
                self.live, self._pending = True, None
                self.proofs.append((now.time, Proof(before, after)))
                return
        if not blink:
            self.live = True
        elif not (before and after) and now.time > end.time + NEAR and earlier:
            self.live |= all(best > 0.85 for best, _, _ in _sides(earlier[0], now))
        if now.time > end.time + NEAR:
            self._pending = None
