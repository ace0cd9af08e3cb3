"""Reads a stream of frames: tracked eyes, their quality and codes, and their signs of life."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, partial
from pathlib import Path

from iris_desktop.capture.pictures import is_video, read_picture
from iris_desktop.capture.recordings import Video
from iris_desktop.capture.source import Frame, frames
from iris_desktop.matching.matchers import Codes
from iris_desktop.methods import eye_region, iris_code
from iris_desktop.methods.eye_region import RegionCode
from iris_desktop.pipeline.liveness import Life, LifeWatch
from iris_desktop.pipeline.view import Sighting, Stopwatch, View, partner_of, side_of, view_by_operator, view_still
from iris_desktop.progress import Progress, silently
from iris_desktop.segmentation.eye import segment_eye
from iris_desktop.segmentation.faces import pair_eyes
from iris_desktop.segmentation.landmarks import Orbit
from iris_desktop.segmentation.pyramid import Pyramid
from iris_desktop.segmentation.texture import Texture, average
from iris_desktop.segmentation.tracker import Track, Tracker

AVERAGED_FRAMES = 5


class Pace(float, Enum):
    """Seconds between readings of eyes that do not change."""

    EVERY_FRAME = 0.0
    WATCHING = 0.09  # for a sign of life; on real clips, slow glances are then seen as soon as with every frame read
    SETTLED = 0.19  # half the time for which a name is held


@dataclass(frozen=True, eq=False)
class Analysis:
    """One frame's frozen result."""

    frame: Frame
    view: View
    tracks: frozenset[int]  # the subject's eyes, open or not
    blinking: bool = False
    life: Mapping[int, Life] = field(default_factory=dict)  # by track; empty for a still
    textures: Mapping[int, tuple[Texture, ...]] = field(default_factory=dict)  # each track's last legible ones
    regions: Mapping[int, tuple[RegionCode, ...]] = field(default_factory=dict)

    def is_live(self, sighting: Sighting) -> bool | None:
        """Whether a proof vouches for what this eye shows; None for a still."""
        return self.life[sighting.track].live if self.life else None

    @cached_property
    def averaged_face(self) -> list[Codes]:
        """`view.face` with each eye's last few frames averaged, which lifts a dim picture out of the noise."""
        return [self._averaged(sighting) for sighting in self.view.legible]

    def _averaged(self, sighting: Sighting) -> Codes:
        iris, region = sighting.codes.iris, sighting.codes.region
        textures, regions = self.textures.get(sighting.track, ()), self.regions.get(sighting.track, ())
        if iris and len(textures) > 1:
            iris = iris_code.encode(average(textures), iris.chance)
        if region and len(regions) > 1:
            region = eye_region.average(regions)
        return Codes(iris, region)


def analyse_still(frame: Frame, operator_only: bool = False) -> Analysis:
    view = (view_by_operator if operator_only else view_still)(frame.picture)
    return Analysis(frame, view, frozenset(sighting.track for sighting in view.subject))


@dataclass
class _History:
    watch: LifeWatch = field(default_factory=LifeWatch)
    textures: deque[Texture] = field(default_factory=lambda: deque(maxlen=AVERAGED_FRAMES))
    regions: deque[RegionCode] = field(default_factory=lambda: deque(maxlen=AVERAGED_FRAMES))


class Analyser:
    """Analyses one source's frames, which must come in order."""

    def __init__(self) -> None:
        self._tracker = Tracker()
        self._histories: dict[int, _History] = {}
        self._reading: Analysis | None = None  # the last that was not carried

    def analyse(self, frame: Frame, pace: Pace = Pace.EVERY_FRAME) -> Analysis:
        """Until the `pace` calls for a new reading, eyes that look unchanged are only carried."""
        pyramid = Pyramid(frame.picture)
        if carried := self._carry(frame, pyramid, pace):
            return carried
        self._reading = self._read_frame(frame, pyramid)
        return self._reading

    def _carry(self, frame: Frame, pyramid: Pyramid, pace: Pace) -> Analysis | None:
        last, timings = self._reading, Stopwatch()
        if not (last and last.tracks and 0 < frame.time - last.frame.time < pace):
            return None
        if any(self._histories[track].watch.awaits_readings for track in last.tracks):
            return None
        with timings.stage("locate"):
            shifts = self._tracker.carry(pyramid, frame.time)
        if not last.tracks <= shifts.keys():
            return None
        for track in shifts:
            self._histories[track].watch.unchanged(frame.time)
        faces = [[one.moved(*shifts[one.track]) for one in face if one.track in shifts] for face in last.view.faces]
        return replace(last, frame=frame, view=View(pyramid, faces, timings, carried=True))

    def _read_frame(self, frame: Frame, pyramid: Pyramid) -> Analysis:
        timings = Stopwatch()
        with timings.stage("locate"):
            tracks = self._tracker.update(pyramid, frame.time)
        self._histories = {track.id: self._histories.get(track.id) or _History() for track in tracks}
        # Closed eyes are paired too, so that a blink does not hand the subject's place to someone behind.
        faces = pair_eyes([track.limbus for track in tracks])
        seen: list[list[Sighting]] = []
        view, orbits = View(pyramid, seen, timings), [track.orbit for track in tracks]
        for face in faces:
            read = [
                self._read(tracks[at], side_of(at, face), partner_of(at, face, orbits), frame.time, view) for at in face
            ]
            seen.append([sighting for sighting in read if sighting])
        subject = [tracks[at] for at in faces[0]] if faces else []
        return Analysis(
            frame=frame,
            view=view,
            tracks=frozenset(track.id for track in subject),
            blinking=any(track.closed for track in subject),
            life={key: history.watch.life(frame.time) for key, history in self._histories.items()},
            textures={track.id: tuple(self._histories[track.id].textures) for track in subject},
            regions={track.id: tuple(self._histories[track.id].regions) for track in subject},
        )

    def _read(self, track: Track, side: str | None, partner: Orbit | None, time: float, view: View) -> Sighting | None:
        history, timings = self._histories[track.id], view.timings
        if track.outline is None:
            history.watch.not_open(time, track.closed)
            history.textures.clear()
            history.regions.clear()
            return None
        with timings.stage("refine and mask"):
            sighting = Sighting(segment_eye(view.pyramid, track.outline, partner), track.id, side)
        with timings.stage("quality and codes"):
            codes = sighting.codes
        with timings.stage("liveness"):
            history.watch.open(time, view.pyramid, track.outline, codes)
        if codes.iris:
            history.textures.append(sighting.eye.texture)
        if codes.region:
            history.regions.append(codes.region)
        return sighting


def analyses(path: str | Path, progress: Progress = silently, operator_only: bool = False) -> Iterator[Analysis]:
    """Every frame of a video, or the one of a still."""
    if not is_video(path):
        yield analyse_still(Frame(read_picture(path), 0.0, 0), operator_only)
        return
    video = Video(path)
    analyse = partial(analyse_still, operator_only=True) if operator_only else Analyser().analyse
    yield from map(analyse, progress(frames(video), video.length, Path(path).name))
