"""Follows eyes from frame to frame, and searches the whole frame only when it must."""

from dataclasses import dataclass
from itertools import count

from iris_desktop.segmentation.finder import Sweep, sweeps
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.locate import EYE_SPACING, MIN_RADIUS, SURE_EYE, eyes_in_sweep, taken, worth_sweeping
from iris_desktop.segmentation.outline import Outline, read_outline
from iris_desktop.segmentation.pyramid import Pyramid

STILL_OPEN = 0.15  # belief that keeps an eye of unchanged size; low enough to follow a glance into the corner
CLOSED = 0.5
MISSING_SECONDS = 0.4  # how long a track outlives its eye
CLOSED_SECONDS = 1.5
QUICK_RADIUS = 30  # pixels; with no eye in view, irises this large are looked for in every frame
FRAMES_PER_SWEEP = 5  # with an eye in view, one sweep for newcomers every so many frames


@dataclass
class Track:
    id: int
    limbus: Circle
    opened: float  # when it was last seen open
    seen: float  # open or closed
    outline: Outline | None  # in the current frame, if open
    closed: bool = False


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._ids, self._frames, self._turns = count(1), count(), count()

    def update(self, pyramid: Pyramid, time: float) -> list[Track]:
        """The tracks that are alive at this frame, largest first."""
        self._tracks = [
            track
            for track in self._tracks
            if 0 <= time - track.seen <= MISSING_SECONDS and time - track.opened <= CLOSED_SECONDS
        ]
        for track in self._tracks:
            self._follow(track, pyramid, time)
        urgent, spare = self._due_sweeps(pyramid)
        if not sum(self._sweep(sweep, pyramid, time) for sweep in urgent) and spare:
            self._sweep(spare, pyramid, time)
        return sorted(self._tracks, key=lambda track: -track.limbus.r)

    def _sweep(self, sweep: Sweep, pyramid: Pyramid, time: float) -> int:
        known = [track.limbus for track in self._tracks if track.outline]
        found = eyes_in_sweep(pyramid, sweep, known) if worth_sweeping(sweep, known) else []
        for outline in found:
            self._adopt(outline, time)
        return len(found)

    def _follow(self, track: Track, pyramid: Pyramid, time: float) -> None:
        outline = read_outline(pyramid, track.limbus)
        track.outline, track.closed = None, outline.closed > CLOSED
        older = [other.limbus for other in self._tracks if other.outline and other.id < track.id]
        needed = max(STILL_OPEN, outline.closed) if 0.8 < outline.limbus.r / track.limbus.r < 1.25 else SURE_EYE
        if track.closed:
            track.seen = time
        elif outline.open > needed and outline.limbus.r >= MIN_RADIUS and not taken(outline.limbus, older):
            track.limbus, track.opened, track.seen, track.outline = outline.limbus, time, time, outline

    def _due_sweeps(self, pyramid: Pyramid) -> tuple[list[Sweep], Sweep | None]:
        """Those that cannot wait, and the one of the rest whose turn it is."""
        frame = next(self._frames)
        lost = [track.limbus.r for track in self._tracks if not track.outline and not track.closed]
        if self._tracks and not lost and frame % FRAMES_PER_SWEEP:
            return [], None
        everywhere = sweeps(pyramid)
        if frame == 0:
            return everywhere, None
        smallest = min(lost, default=float("inf") if self._tracks else QUICK_RADIUS)
        urgent = sum(sweep.largest_radius >= smallest for sweep in everywhere)
        rest = everywhere[urgent:]
        return everywhere[:urgent], rest[next(self._turns) % len(rest)] if rest else None

    def _adopt(self, outline: Outline, time: float) -> None:
        limbus = outline.limbus
        lost = [
            track
            for track in self._tracks
            if not track.outline
            and track.limbus.distance(limbus) < EYE_SPACING * limbus.r
            and 0.6 < track.limbus.r / limbus.r < 1.6
        ]
        self._tracks = [track for track in self._tracks if all(track is not other for other in lost)]
        self._tracks.append(Track(lost[0].id if lost else next(self._ids), limbus, time, time, outline))
