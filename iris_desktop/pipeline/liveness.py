"""Signs of life in one tracked eye: a blink, or the iris moving against its lids."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import cv2
import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.codes import Sign
from iris_desktop.matching.fusion import support
from iris_desktop.matching.matchers import Codes
from iris_desktop.matching.region_rules import TYING_REGION
from iris_desktop.segmentation.outline import Outline
from iris_desktop.segmentation.pyramid import Pyramid

MEMORY = 2.5  # seconds
PROOF_SECONDS = 10.0  # how long a sign of life stays good
NEAR = 0.35  # seconds before and after a sign in which the eye must have been read
READINGS = 4  # kept on each side of a sign
BLINK_UNSEEN = (
    0.15  # seconds of a blink in which the eye may look neither open nor closed, or as long as it is seen shut
)
GLANCE_SECONDS = 0.7  # longest time over which a move of the iris is measured
GLANCE_SHIFT = 0.19  # limbus radii that the lids must move against the iris: about 6 degrees of gaze
FLAT = 0.93  # correlation after a change of perspective; tilted pictures score about 0.97, real glances under 0.9
OPENING_SHIFT = 0.06  # limbus radii that the middle of the visible opening moves meanwhile

RADIUS, SIZE, SEARCH = 20, 136, 16  # pixels: of the limbus, of the picture around it, and that a patch may have moved
# Left, right, top and bottom edges, in pixels from the iris, of the patches of lid that are followed.
CORNERS = ((-49, -26, -20, 20), (26, 49, -20, 20))
LIDS = ((-26, 26, -42, -22), (-26, 26, 22, 42))


@dataclass(frozen=True, eq=False)
class Proof:
    """A sign of life, with the eye as it was read just before and just after."""

    sign: Sign
    time: float
    before: tuple[Codes, ...]
    after: tuple[Codes, ...]

    def vouches_for(self, known: Sequence[Codes], by_iris: bool) -> bool:
        """Whether this eye was there on both sides of the sign, and for most of the time."""
        for side in (self.before, self.after):
            supports = [support([codes], known) for codes in side if codes.iris or not by_iris]
            seen = sum(one.by_iris or (not by_iris and one.by_region(TYING_REGION)) for one in supports)
            if not seen or 2 * seen < len(supports):
                return False
        return True


@dataclass(frozen=True)
class Life:
    """What one tracked eye has lately shown."""

    proofs: tuple[Proof, ...] = ()
    last_codes: Codes | None = None

    def proof_for(self, known: Sequence[Codes], by_iris: bool = False) -> Proof | None:
        """The one verdict on liveness: the newest proof that the eye with these codes is alive, if there is any.

        With `by_iris`, the eye region cannot stand in for the iris.
        """
        return next((proof for proof in reversed(self.proofs) if proof.vouches_for(known, by_iris)), None)

    @property
    def live(self) -> bool:
        """The verdict on what this eye last showed."""
        return self.last_codes is not None and self.proof_for([self.last_codes]) is not None


@dataclass(frozen=True)
class Moment:
    time: float
    codes: Codes
    around: Array  # the eye with its surroundings, centred on the iris
    opening: Array  # middle of the visible opening, in limbus radii from the iris

    @cached_property
    def detail(self) -> Array:
        grey = cv2.cvtColor(self.around, cv2.COLOR_BGR2GRAY).astype(np.float32)
        framed = cv2.erode((grey > 0).astype(np.float32), np.ones((3, 3)))  # the frame's edge is no lid
        fine, coarse = (
            cv2.GaussianBlur(grey * framed, (0, 0), blur) / (cv2.GaussianBlur(framed, (0, 0), blur) + 1e-4)
            for blur in (0.8, 4)
        )
        return (fine - coarse) * framed


def _opening_centre(outline: Outline) -> Array:
    limbus = outline.crop.local(outline.limbus)
    near = limbus.scaled(1.6).filled(outline.crop.pixels.shape)
    moments = cv2.moments(((outline.layers["opening"] > 0) & near).view(np.uint8), True)
    return (np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1) - (limbus.x, limbus.y)) / limbus.r


def _follow(earlier: Moment, later: Moment, patch: tuple[int, int, int, int]) -> tuple[float, float, Array]:
    """A patch's best likeness, its likeness had it moved with the iris, and its shift against the iris in radii."""
    left, right, top, bottom = (SIZE // 2 + edge for edge in patch)
    area = later.detail[top - SEARCH : bottom + SEARCH, left - SEARCH : right + SEARCH]
    likeness = cv2.matchTemplate(area, earlier.detail[top:bottom, left:right], cv2.TM_CCOEFF_NORMED)
    _, best, _, place = cv2.minMaxLoc(likeness)
    return best, float(likeness[SEARCH, SEARCH]), (np.array(place) - SEARCH) / RADIUS


def _flatness(earlier: Moment, later: Moment, shift: Array) -> float:
    """How well one change of perspective explains the iris and the lids beside it together. A picture scores near 1.

    The search starts from `shift`, in radii.
    """
    middle = np.s_[SIZE // 2 - 25 : SIZE // 2 + 25, SIZE // 2 - 32 : SIZE // 2 + 32]
    x, y = RADIUS * shift + (middle[1].start, middle[0].start)
    warp = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], np.float32)
    stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-3
    try:
        return cv2.findTransformECC(earlier.detail[middle], later.detail, warp, cv2.MOTION_HOMOGRAPHY, stop, None, 1)[0]  # type: ignore[call-overload]
    except cv2.error:  # no perspective comes near
        return 0.0


def _glanced(earlier: Moment, later: Moment) -> bool:
    """Whether the lids all around the iris have moved as one against it.

    Tilting or bending a picture can shift both corners so, but not the lids just above and below the iris as well.
    """
    drift, shifts = later.opening - earlier.opening, []
    for patch in (*LIDS, *CORNERS):
        best, unmoved, shift = _follow(earlier, later, patch)
        if best < max(0.65, unmoved + 0.05) or shift @ drift < GLANCE_SHIFT * np.linalg.norm(drift):
            return False
        shifts.append(shift)
    # A small iris may be misplaced in one frame, and then the whole picture seems to move with the lids.
    starts = np.zeros(2), np.mean(shifts, axis=0)
    return bool(np.ptp(shifts, axis=0).max() < 0.33) and all(_flatness(earlier, later, at) < FLAT for at in starts)


class LifeWatch:
    """Watches one track for blinks and glances. A sign becomes a proof only if the eye is read on both its sides."""

    def __init__(self) -> None:
        self._proofs: deque[Proof] = deque(maxlen=3)
        self._moments: deque[Moment] = deque()
        self._closed = self._unseen = self._last = 0.0  # seconds since it was last open, and the last frame's time
        self._pending: tuple[Sign, Moment, Moment] | None = None  # with its start and its end

    def life(self, time: float) -> Life:
        return Life(
            proofs=tuple(proof for proof in self._proofs if time - proof.time < PROOF_SECONDS),
            last_codes=next((moment.codes for moment in reversed(self._moments) if moment.codes), None),
        )

    @property
    def awaits_readings(self) -> bool:
        """Whether a sign has been seen, and the eye must now be read to make it a proof."""
        return self._pending is not None

    def unchanged(self, time: float) -> None:
        """The last reading stands for this frame too, or the few of closing lids would outnumber the open eye's."""
        if not self._pending:
            self._moments.append(replace(self._moments[-1], time=time))
        self._last = time

    def not_open(self, time: float, closed: bool) -> None:
        if closed:
            self._closed += time - self._last
        else:
            self._unseen += time - self._last
        self._last = time

    def open(self, time: float, pyramid: Pyramid, outline: Outline, codes: Codes) -> None:
        moment = Moment(time, codes, pyramid.resampled(outline.limbus, RADIUS, SIZE).pixels, _opening_centre(outline))
        while self._moments and self._moments[0].time < time - MEMORY:
            self._moments.popleft()
        if self._moments and self._closed and self._unseen <= max(BLINK_UNSEEN, self._closed):
            self._pending = Sign.BLINK, self._moments[-1], moment
        elif not self._pending and (start := self._glance_start(moment)):
            self._pending = Sign.GLANCE, start, moment
        self._moments.append(moment)
        self._closed, self._unseen, self._last = 0.0, 0.0, time
        if self._pending:
            self._settle(*self._pending)

    def _glance_start(self, now: Moment) -> Moment | None:
        since = max(now.time - GLANCE_SECONDS, self._proofs[-1].time if self._proofs else 0)
        moved = (
            moment
            for moment in reversed(self._moments)
            if moment.time >= since and np.hypot(*(moment.opening - now.opening)) > OPENING_SHIFT
        )
        start = next(moved, None)
        return start if start and _glanced(start, now) else None

    def _settle(self, sign: Sign, start: Moment, end: Moment) -> None:
        """Accept a sign once the eye after it proves to be the eye before it, or give up on it."""
        now = self._moments[-1]
        earlier = [moment for moment in self._moments if start.time - NEAR <= moment.time <= start.time]
        before = _spread([moment.codes for moment in earlier if moment.codes])
        after = _spread([moment.codes for moment in self._moments if moment.time >= end.time and moment.codes])
        if before and len(after) >= 2 and support(after[-1:], before):
            self._proofs.append(Proof(sign=sign, time=now.time, before=before, after=after))
            self._pending = None
        if now.time > end.time + NEAR:
            self._pending = None


def _spread(readings: Sequence[Codes]) -> tuple[Codes, ...]:
    """At most READINGS of them, evenly spaced and ending with the last."""
    return tuple(readings[:: -max(1, ceil(len(readings) / READINGS))][::-1])
