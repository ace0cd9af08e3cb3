"""Follows eyes from frame to frame, and searches the whole frame only when it must."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, count

from iris_desktop.segmentation.anchor import Anchor
from iris_desktop.segmentation.finder import Sweep, sweeps
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.landmarks import Orbit
from iris_desktop.segmentation.layout import EYE_SPACING, SURE_EYE, real_eyes, taken
from iris_desktop.segmentation.locate import MIN_RADIUS, eyes_in_faces, eyes_in_sweep, worth_sweeping
from iris_desktop.segmentation.motion import Motion
from iris_desktop.segmentation.outline import Outline, read_outline
from iris_desktop.segmentation.pyramid import Pyramid
from iris_desktop.segmentation.reading import read_eye, with_landmarks

STILL_OPEN = 0.15  # belief that keeps an eye of unchanged size; low enough to follow a glance into the corner
STILL_SKETCHED = 0.4  # the same for the landmarker, which is as sure of an eye wherever it looks
SAME_SIZE = 0.8  # share of its radius to which an iris may seem to shrink between two readings
MISSING_SECONDS = 0.4  # how long a track outlives its eye
CLOSED_SECONDS = 1.5
QUICK_RADIUS = 30  # pixels; with no eye in view, irises this large are looked for in every frame
SIDE_RATE = 0.03  # weight of one frame in telling which of the two eyes a track is
SEARCH_PACE = 0.09  # seconds between searches of a frame with no eye in it
NEWCOMER_PACE = 0.45  # the same with an eye in view
RESTING_PACE = 0.9  # the same with no eye, once nothing has moved for this long


@dataclass
class Track:
    id: int
    limbus: Circle
    orbit: Orbit | None  # None where too little of the face shows
    opened: float  # when it was last seen open
    seen: float  # open or closed
    outline: Outline | None  # in the current frame, if open
    closed: bool = False
    nose_on_right: float = 0.5  # as in `Landmarks`, over the last frames
    anchor: Anchor | None = None  # from when it was last open

    def move_to(self, limbus: Circle, time: float) -> None:
        if self.orbit:
            x, y = self.orbit.x + limbus.x - self.limbus.x, self.orbit.y + limbus.y - self.limbus.y
            self.orbit = replace(self.orbit, x=x, y=y)
        self.limbus, self.opened, self.seen = limbus, time, time

    def is_closed(self, outline: Outline, pyramid: Pyramid) -> bool:
        """Going by a new reading of its place."""
        if self.closed and outline.open > 0.5 and outline.limbus.r < SAME_SIZE * self.limbus.r:
            return True  # the sliver between lids that are parting, which would drag the track off the iris
        # Noise alone can tip the networks' verdict on a squint in a photo, which must not pass for a blink.
        return outline.shut and not (self.anchor and self.anchor.resembles(pyramid, self.limbus))

    def with_steady_side(self, outline: Outline) -> Outline:
        """An eye seen alone can look like the other eye when it glances aside."""
        if outline.landmarks is None:
            return outline
        self.nose_on_right += SIDE_RATE * (outline.landmarks.nose_on_right - self.nose_on_right)
        return replace(outline, landmarks=replace(outline.landmarks, nose_on_right=self.nose_on_right))


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._ids, self._turns = count(1), count()
        self._motion = Motion()
        self._searched_at: float | None = None

    def update(self, pyramid: Pyramid, time: float) -> list[Track]:
        """The tracks that are alive at this frame, largest first."""
        self._tracks = [
            track
            for track in self._tracks
            if 0 <= time - track.seen <= MISSING_SECONDS and time - track.opened <= CLOSED_SECONDS
        ]
        for track in self._tracks:
            self._follow(track, pyramid, time)
        lost = [track.limbus.r for track in self._tracks if not track.outline and not track.closed]
        if lost or self._search_is_due(pyramid, time):
            self._search(pyramid, time, lost, everywhere=self._searched_at is None)
            self._searched_at = time
            real = real_eyes([track.limbus for track in self._tracks], [track.outline for track in self._tracks])
            self._tracks = list(compress(self._tracks, real))
        for track in self._tracks:
            track.anchor = Anchor.at(pyramid, track.limbus) if track.outline else track.anchor
        return sorted(self._tracks, key=lambda track: -track.limbus.r)

    def carry(self, pyramid: Pyramid, time: float) -> dict[int, tuple[float, float]]:
        """By track, how far right and down each eye has moved since the last `update`, if it still looks the same."""
        shifts = {}
        for track in self._tracks:
            if track.outline and track.anchor and (limbus := track.anchor.find(pyramid, track.limbus)):
                track.move_to(limbus, time)
                shifts[track.id] = limbus.x - track.anchor.limbus.x, limbus.y - track.anchor.limbus.y
        return shifts

    def _search_is_due(self, pyramid: Pyramid, time: float) -> bool:
        if self._tracks:
            pace = NEWCOMER_PACE
        else:
            pace = RESTING_PACE if self._motion.seconds_at_rest(pyramid.picture, time) > RESTING_PACE else SEARCH_PACE
        return self._searched_at is None or not 0 <= time - self._searched_at < pace

    def _follow(self, track: Track, pyramid: Pyramid, time: float) -> None:
        outline = read_eye(pyramid, track.orbit, track.limbus) if track.orbit else read_outline(pyramid, track.limbus)
        track.outline, track.closed = None, track.is_closed(outline, pyramid)
        older = [other.limbus for other in self._tracks if other.outline and other.id < track.id]
        needed = STILL_SKETCHED if outline.sketched else STILL_OPEN
        needed = (
            max(needed, outline.closed) if SAME_SIZE < outline.limbus.r / track.limbus.r < 1 / SAME_SIZE else SURE_EYE
        )
        big_enough = outline.landmarks is not None or outline.limbus.r >= MIN_RADIUS
        if track.closed:
            track.seen = time
            track.orbit = outline.landmarks.orbit if outline.landmarks else track.orbit
        elif outline.open > needed and big_enough and not taken(outline.limbus, older):
            outline = outline if outline.landmarks else with_landmarks(pyramid, outline)
            track.limbus, track.opened, track.seen = outline.limbus, time, time
            track.outline = track.with_steady_side(outline)
            track.orbit = outline.landmarks.orbit if outline.landmarks else None

    def _known(self) -> list[Circle]:
        return [track.limbus for track in self._tracks if track.outline or track.closed]

    def _search(self, pyramid: Pyramid, time: float, lost: Sequence[float], everywhere: bool) -> None:
        """Look for faces; then make the sweeps that cannot wait, or else the one of the rest whose turn it is."""
        smallest = 0 if everywhere else min(lost, default=float("inf") if self._tracks else QUICK_RADIUS)
        found = self._adopt(eyes_in_faces(pyramid, self._known()), time)
        if found and not everywhere:
            return
        due = [sweep for sweep in sweeps(pyramid) if worth_sweeping(sweep, self._known())]
        urgent = sum(sweep.largest_radius >= max(smallest, 0 if everywhere else 2 * MIN_RADIUS) for sweep in due)
        rest = due[urgent:]
        if not sum(self._sweep(sweep, pyramid, time) for sweep in due[:urgent]) and rest:
            self._sweep(rest[next(self._turns) % len(rest)], pyramid, time)

    def _sweep(self, sweep: Sweep, pyramid: Pyramid, time: float) -> int:
        known = self._known()
        return self._adopt(eyes_in_sweep(pyramid, sweep, known), time) if worth_sweeping(sweep, known) else 0

    def _adopt(self, outlines: Sequence[Outline], time: float) -> int:
        """Start a track on each open eye, or resume the one that was lost there. Gives how many there were."""
        opened = [outline for outline in outlines if not outline.shut]
        for outline in opened:
            limbus = outline.limbus
            lost = [
                track
                for track in self._tracks
                if not track.outline
                and track.limbus.distance(limbus) < EYE_SPACING * limbus.r
                and 0.6 < track.limbus.r / limbus.r < 1.6
            ]
            self._tracks = [track for track in self._tracks if all(track is not other for other in lost)]
            orbit = outline.landmarks.orbit if outline.landmarks else None
            track_id = lost[0].id if lost else next(self._ids)
            self._tracks.append(Track(track_id, limbus, orbit, opened=time, seen=time, outline=outline))
        return len(opened)
