"""The workflows run on files, frame by frame on their own timestamps, so that results do not depend on load."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from iris_desktop.arrays import Array, Picture
from iris_desktop.capture.pictures import is_video, read_picture
from iris_desktop.capture.source import SourceError
from iris_desktop.codes import Reason
from iris_desktop.methods.catalogue import Method
from iris_desktop.pipeline.analysis import Analysis, analyses
from iris_desktop.pipeline.view import view_still
from iris_desktop.progress import Progress, silently
from iris_desktop.workers import in_workers
from iris_desktop.workflows.belonging import tied
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.guided_capture import GuidedCapture
from iris_desktop.workflows.identification import Identification
from iris_desktop.workflows.outcome import Decision, identify_still
from iris_desktop.workflows.shots import RefusedError, Shot, marked_side, shots_in_photo, with_side

type Input = str | Path | Picture

PROBES_AT_ONCE = 64
MAX_CAPTURES = 4  # kept from one video


def picture_of(source: Input) -> Picture:
    if not isinstance(source, np.ndarray):
        return read_picture(source)
    if source.dtype != np.uint8 or source.shape[2:] != (3,) or not source.size:
        raise SourceError(f"A picture must be height x width x 3 of uint8, not {source.shape} of {source.dtype}.")
    return np.ascontiguousarray(source)


def decisions(
    path: str | Path, cache: GalleryCache, liveness: bool, claimed: str | None = None, progress: Progress = silently
) -> Iterator[tuple[Analysis, Decision]]:
    """The live workflow's decision on a video, at the first frame and whenever it changes; or a still's one."""
    cache.refresh()
    identification, last = Identification(cache, liveness=liveness, claimed=claimed), None
    for analysis in analyses(path, progress):
        decision = identification.observe(analysis) if is_video(path) else identify_still(analysis.view, cache, claimed)
        waiting = Reason.NEEDS_SIGN_OF_LIFE in decision.reasons
        if (key := (decision.outcome, decision.person, waiting)) != last:
            last = key
            yield analysis, decision


def shots_from(source: Input, cache: GalleryCache, liveness: bool, progress: Progress = silently) -> list[Shot]:
    """Samples to enrol from one picture or video."""
    if isinstance(source, np.ndarray) or not is_video(source):
        return shots_from_still(source)
    return _sided_by_name(_shots_in_video(source, cache, liveness, progress), source)


def shots_from_still(source: Input) -> list[Shot]:
    shots = shots_in_photo(view_still(picture_of(source)))
    return shots if isinstance(source, np.ndarray) else _sided_by_name(shots, source)


def _sided_by_name(shots: Sequence[Shot], path: str | Path) -> list[Shot]:
    return [with_side(shot, marked_side(Path(path))) for shot in shots]


def _shots_in_video(path: str | Path, cache: GalleryCache, liveness: bool, progress: Progress) -> list[Shot]:
    """The whole video is read, one capture after another, so that a second person in it is noticed."""
    start = partial(GuidedCapture, cache.extent.iris_templates, cache.strictness, liveness=liveness, patience=np.inf)
    sessions = [start()]
    for analysis in analyses(path, progress):
        if analysis.view.legible and any(sighting.codes for face in analysis.view.rivals for sighting in face):
            raise RefusedError(Reason.SEVERAL_FACES)
        if sessions[-1].observe(analysis).stage != "capturing":
            sessions.append(start())
    captures = [session.finish() for session in sessions]
    finished = [capture.shots for capture in captures if capture.shots]
    if not finished:
        raise RefusedError(*captures[0].reasons)
    strays = [shots for shots in finished[MAX_CAPTURES:] if not tied(shots, finished[0])]
    return [shot for shots in finished[:MAX_CAPTURES] + strays[:MAX_CAPTURES] for shot in shots]


def largest_eye_template(source: Input, method: Method) -> bytes | None:
    eyes = view_still(picture_of(source)).eyes
    return method.template(eyes[0].eye) if eyes else None


def _block_of_distances(method: Method, features: Array, rows: slice) -> Array:
    return method.distances(features[rows], features)


def all_pairs(templates: Sequence[bytes | None], method: Method, progress: Progress = silently) -> Array:
    """Rows as probes, columns as gallery, NaN for a missing template."""
    found = np.flatnonzero([template is not None for template in templates])
    features = method.stack([template for template in templates if template is not None])
    distances = np.full((len(templates), len(templates)), np.nan, np.float32)
    parts = [slice(start, start + PROBES_AT_ONCE) for start in range(0, len(found), PROBES_AT_ONCE)]
    blocks = in_workers(partial(_block_of_distances, method, features), parts)
    for part, block in zip(parts, progress(blocks, len(parts), "Comparing"), strict=True):
        distances[np.ix_(found[part], found)] = block
    return distances
