"""The runs of pictures that Inspect steps through: a folder's, a video's, or the frozen seconds'."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock

from iris_desktop.arrays import Picture
from iris_desktop.capture.pictures import all_files, check_file, is_video, read_picture
from iris_desktop.capture.recordings import Video
from iris_desktop.debugging.corrections import Corrections
from iris_desktop.debugging.inspection import Slide
from iris_desktop.debugging.naming import frame_stem, output_stems
from iris_desktop.live.replay import KeptFrame
from iris_desktop.pipeline.view import View


def _frames(path: str) -> list[Slide]:
    video, reading, file = Video(path), Lock(), Path(path)

    def frame(index: int) -> Picture:
        with reading:
            return video.picture_at(index)

    return [
        Slide(
            title=f"{file.name}, frame {at}",
            stem=frame_stem(file.stem, at),
            load=partial(frame, at),
            corrections=Corrections(path, at, str(file.parent)),
        )
        for at in range(max(1, video.length))
    ]


def slides_of(path: str) -> list[Slide]:
    """A video's frames, a folder's pictures, or one picture."""
    if is_video(path):
        return _frames(path)
    files = [file for file in all_files([path]) if not is_video(file)] or [path]
    if len(files) == 1:
        check_file(files[0])
    stems, opened = output_stems(files), Path(path) if Path(path).is_dir() else Path(path).parent
    return [
        Slide(
            title=str(Path(file).relative_to(opened)),
            stem=stems[file],
            load=partial(read_picture, file),
            corrections=Corrections(file, None, str(opened)),
        )
        for file in files
    ]


def slides_of_replay(frames: Sequence[KeptFrame], newest: View) -> list[Slide]:
    slides = [
        Slide(f"Live, {kept.time - frames[-1].time:+.2f} s", frame_stem("live", at), kept.picture)
        for at, kept in enumerate(frames)
    ]
    if newest.carried:  # it is not among the frames, and its masks are of an earlier one
        return [*slides, Slide("Live, now", frame_stem("live", len(frames)), lambda: newest.picture)]
    return [*slides[:-1], replace(slides[-1], load=lambda: newest.picture, measured=newest)]
