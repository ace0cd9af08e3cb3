"""Whole frames of a face at a desk, on one core, beside MediaPipe's face mesh.

Each scene is written as Motion JPEG, and both programs read that file. Decoding is not timed for either.
"""

import json
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.benchmarks import inputs, mediapipe_timer
from iris_desktop.benchmarks.figures import WORK_CLOCK, Figure, on_cores, times
from iris_desktop.benchmarks.sitters import Sitter, Size, portrait_sitters, rendered_sitters
from iris_desktop.capture.recordings import Video
from iris_desktop.capture.source import Frame, frames
from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import Person
from iris_desktop.gallery.store import Gallery
from iris_desktop.live.controls import Controls
from iris_desktop.live.core import LiveCore
from iris_desktop.live.state import GalleryStatus, SourceStatus, Tick
from iris_desktop.parallel import Inline
from iris_desktop.pipeline.analysis import Analyser, Pace
from iris_desktop.pipeline.view import view_still
from iris_desktop.segmentation.locate import locate_eyes
from iris_desktop.segmentation.pyramid import Pyramid
from iris_desktop.segmentation.tracker import Tracker
from iris_desktop.settings import Settings
from iris_desktop.workflows.enrolment import enrol
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.shots import shots_in_photo

HD = (1280, 720)
DESK_RADIUS = 1 / 128  # of the frame's width: an iris 20 px across at 720p
TOO_SMALL_RADIUS = 1.5  # pixels
SITTERS, STILLS_EACH = 12, 3
PEOPLE = 1000
CLIP_FRAMES = 8 * inputs.RATE
ENROLMENT_FRAME = 20 * inputs.RATE  # beyond the clip, and between blinks
WARM_UP = 3  # frames, in which both programs load their networks

type Step = Callable[[Frame], bool]  # does one frame's work, and says whether it found what it should


@dataclass(frozen=True)
class _Timing:
    milliseconds: Array  # for each frame
    found: Array

    def figures(self, name: str, found: str, theirs: _Timing | None = None) -> Iterator[Figure]:
        yield Figure(f"{name}: frames with {found}", 100 * float(self.found[WARM_UP:].mean()), "%")
        for word, average in (("median", np.median), ("mean", np.mean)):
            taken = float(average(self.milliseconds[WARM_UP:]))
            yield Figure(f"  {word}", taken, "ms")
            if theirs:
                yield Figure("    against MediaPipe", taken / float(average(theirs.milliseconds[WARM_UP:])), "times")


def _time_ours(step: Step, video: Path) -> _Timing:
    found: list[bool] = []
    return _Timing(times(lambda frame: found.append(step(frame)), frames(Video(video))), np.array(found))


def _time_mediapipe(python: Path, video: Path, mode: Literal["static", "tracking"]) -> _Timing:
    words = [str(python), "-I", mediapipe_timer.__file__, str(video), mode, WORK_CLOCK.__name__]
    try:
        printed = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    except OSError as error:
        raise IrisError(f"{python} cannot be run: {error.strerror}.") from error
    except subprocess.CalledProcessError as error:
        last_line = error.stderr.strip().rpartition("\n")[2]
        raise IrisError(f"{python} could not run MediaPipe 0.10.14's face mesh: {last_line}") from error
    return _Timing(*np.array(json.loads(printed.splitlines()[-1])).T)


def _locate(frame: Frame) -> bool:
    return len(locate_eyes(Pyramid(frame.picture))) == 2


def _following() -> Step:
    """As for someone whose name is settled: most frames give only circles, and five a second are read in full."""
    analyser = Analyser()
    return lambda frame: len(analyser.analyse(frame, Pace.SETTLED).tracks) == 2


def _arriving(size: Size) -> Step:
    """Each frame goes to a tracker that has so far seen an empty room."""
    empty, trackers = next(inputs.visit(1, size, present=False)), [Tracker() for _ in range(SITTERS * STILLS_EACH)]
    for tracker in trackers:
        tracker.update(Pyramid(empty), 0)
    return lambda frame: len(trackers.pop().update(Pyramid(frame.picture), 1)) == 2


def _recognising(cache: GalleryCache, person: Person, liveness: bool) -> Step:
    """Searches run in line, so they count."""
    core = LiveCore("video", searcher=Inline(), trainer=Inline(), log=lambda _: None, liveness=liveness)
    source, gallery, controls, settings = SourceStatus(), GalleryStatus(cache), Controls(), Settings()

    def step(frame: Frame) -> bool:
        named = core.step(Tick(frame.time, frame, source, gallery), controls, settings).decision.person
        return named is not None and named.id == person.id

    return step


@dataclass(frozen=True)
class _Comparison:
    scratch: Path
    mediapipe: Path | None

    def _side_by_side(
        self, title: str, video: Path, mode: Literal["static", "tracking"], rows: Sequence[tuple[str, str, Step]]
    ) -> Iterator[Figure]:
        """Each row is a name, what its step finds, and the step."""
        theirs = _time_mediapipe(self.mediapipe, video, mode) if self.mediapipe else None
        if theirs:
            yield from theirs.figures(f"{title}, MediaPipe, {mode}", "a face")
        for name, finds, step in rows:
            yield from _time_ours(step, video).figures(f"{title}, {name}", finds, theirs)

    def _clip(self, sitter: Sitter, size: Size, radius: float, length: int) -> Path:
        pictures = (sitter.frame(size, radius, index) for index in range(length))
        return inputs.write_video(self.scratch / "clip.avi", pictures)

    def untracked(self, title: str, sitters: Sequence[Sitter], size: Size, radius: float) -> Iterator[Figure]:
        pictures = (sitter.frame(size, radius, 7 * take) for take in range(STILLS_EACH) for sitter in sitters)
        video = inputs.write_video(self.scratch / "stills.avi", pictures)
        rows = [("as a still", "both irises", _locate), ("arriving in a video", "both irises", _arriving(size))]
        return self._side_by_side(title, video, "static", rows)

    def far_off(self, title: str, sitter: Sitter) -> Iterator[Figure]:
        video = self._clip(sitter, HD, TOO_SMALL_RADIUS, CLIP_FRAMES // 2)
        return self._side_by_side(title, video, "tracking", [("throughout a video", "both irises", _following())])

    def tracked(self, title: str, sitter: Sitter, size: Size, cache: GalleryCache) -> Iterator[Figure]:
        radius = DESK_RADIUS * size[0]
        video = self._clip(sitter, size, radius, CLIP_FRAMES)
        person = Person("Sitter")
        enrol(cache, person, shots_in_photo(view_still(sitter.frame(size, radius, ENROLMENT_FRAME))))
        rows = [
            ("following the circles", "both irises", _following()),
            (
                f"with recognition among {PEOPLE:,} people",
                "the name",
                _recognising(cache, person, liveness=sitter.blinks),
            ),
        ]
        return self._side_by_side(title, video, "tracking", rows)


def desk_frames(scratch: Path, mediapipe: Path | None, portraits: Path | None) -> Iterator[Figure]:
    sitters = portrait_sitters(portraits, SITTERS) if portraits else rendered_sitters(SITTERS)
    sizes, comparison = {"720p": HD, "1080p": inputs.FULL_HD}, _Comparison(scratch, mediapipe)
    with on_cores(1), Gallery(scratch / "frames.db", create=True, throwaway=True) as gallery:
        for name, size in sizes.items():
            yield from comparison.untracked(f"untracked {name}", sitters, size, DESK_RADIUS * size[0])
        yield from comparison.untracked("eyes too small to find, 720p", sitters, HD, TOO_SMALL_RADIUS)
        yield from comparison.far_off("eyes too small to find, 720p", sitters[0])
        cache = inputs.fill_gallery(gallery, PEOPLE * inputs.SAMPLES_EACH)
        for (name, size), sitter in zip(sizes.items(), sitters, strict=False):
            yield from comparison.tracked(f"tracked {name}", sitter, size, cache)
