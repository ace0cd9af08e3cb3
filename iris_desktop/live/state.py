"""What the live core is told at each step, and what it gives back. All of it is frozen."""

from dataclasses import dataclass, field
from typing import Self

from iris_desktop.capture.camera import Camera
from iris_desktop.capture.source import Frame, Kind, Source
from iris_desktop.errors import IrisError
from iris_desktop.live.camera_check import CameraReport
from iris_desktop.live.coaching import Guidance
from iris_desktop.live.controls import Controls
from iris_desktop.live.replay import KeptFrame
from iris_desktop.live.scoreboard import NO_SCORES, Scores
from iris_desktop.pipeline.analysis import Analysis
from iris_desktop.workflows.challenge import Showing
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.guided_capture import Capture
from iris_desktop.workflows.outcome import NOBODY, Decision


@dataclass(frozen=True)
class SourceStatus:
    """Where frames come from, and whether they do."""

    name: str = ""
    kind: Kind = "video"
    camera_key: str = ""  # empty unless it is a camera that has been found
    size: tuple[int, int] = (0, 0)  # a camera's
    offered: tuple[str, ...] = ()  # the controls that a camera has
    error: IrisError | None = None
    ended: bool = False  # a recording that plays once

    @classmethod
    def of(cls, source: Source, error: IrisError | None = None, ended: bool = False) -> Self:
        camera = source if isinstance(source, Camera) else None
        return cls(
            name=source.name,
            kind=source.kind,
            camera_key=camera.key if camera else "",
            size=camera.size if camera else (0, 0),
            offered=camera.offered if camera else (),
            error=error,
            ended=ended,
        )


@dataclass(frozen=True)
class GalleryStatus:
    """With neither a cache nor an error, the gallery is still opening."""

    cache: GalleryCache | None = None
    error: IrisError | None = None
    activity: str = ""  # long work in progress
    log_error: str = ""  # why the log cannot be written; people are named all the same

    @property
    def fresh(self) -> GalleryCache | None:
        """The cache, if it is known to be in step with the gallery. Nobody is named or ranked from any other."""
        return None if self.error else self.cache


@dataclass(frozen=True)
class Tick:
    """The world at one step. Without a frame, it says only that time has passed."""

    time: float  # seconds, on the frames' clock
    frame: Frame | None
    source: SourceStatus
    gallery: GalleryStatus
    grabbed: int = 0  # the source's frames so far, analysed or not


@dataclass(frozen=True)
class CheckStatus:
    progress: float  # 0 to 1
    report: CameraReport | None


@dataclass(frozen=True, kw_only=True)
class State:
    """One moment of the station. Overlays belong to `analysis.frame` and to no other."""

    controls: Controls = field(default_factory=Controls)  # those that this state answers
    source: SourceStatus = field(default_factory=SourceStatus)
    gallery: GalleryStatus = field(default_factory=GalleryStatus)
    station_error: IrisError | None = None  # the station's own work has failed
    analysis: Analysis | None = None
    decision: Decision = NOBODY
    guidance: Guidance = field(default_factory=Guidance)
    challenge: Showing | None = None
    capture: Capture | None = None
    check: CheckStatus | None = None
    scores: Scores = NO_SCORES
    replay: tuple[KeptFrame, ...] = ()  # the readings, up to the last

    @property
    def fault(self) -> IrisError | None:
        """Why there is no picture."""
        return self.station_error or self.source.error
