"""Sources that read files: a video, or a run of stills."""

from collections.abc import Iterable, Sequence
from pathlib import Path

lazy import av

from iris_desktop.arrays import Picture
from iris_desktop.capture.page_reader import PageReader
from iris_desktop.capture.pictures import PICTURE_SUFFIXES, check_file, read_picture
from iris_desktop.capture.reader import Reader, StoredFrame
from iris_desktop.capture.source import Kind, SourceError
from iris_desktop.files import replacing
lazy from iris_desktop.capture.ffmpeg_reader import FfmpegReader  # PyAV is slow to import, and a camera needs none

STILL_SECONDS = 2.0  # how long each picture of a folder is shown
CLIP_FORMATS = {".mkv": "matroska", ".avi": "avi"}


def _stamps_file(video: Path) -> Path:
    return video.with_name(f"{video.name}.times")


def _read_stamps(video: Path) -> list[float]:
    try:
        return [float(word) for word in _stamps_file(video).read_bytes().split()]
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        raise SourceError(f"{_stamps_file(video).name} is not a list of frame times.") from error


def write_clip(path: Path, pictures: Iterable[Picture], times: Sequence[float]) -> None:
    """A lossless video at an even rate. Its formats round times, so the true ones go in a file beside it."""
    container_format = CLIP_FORMATS.get(path.suffix.lower())
    if not container_format:
        raise SourceError(f"Cannot write a clip to {path}. Its name must end in .mkv or .avi.")
    rate = max(1, round((len(times) - 1) / max(times[-1] - times[0], 1e-3)))
    try:
        with replacing(path) as file, av.open(file, "w", container_format) as container:
            stream = container.add_stream("ffv1", rate)
            stream.cctx.pix_fmt = "bgr0"
            for index, picture in enumerate(pictures):
                if not index:
                    stream.cctx.height, stream.cctx.width = picture.shape[:2]
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
            container.mux(stream.encode())
        with replacing(_stamps_file(path)) as file:
            file.write("\n".join(repr(time - times[0]) for time in times).encode())
    except (OSError, av.FFmpegError) as error:
        raise SourceError(f"Cannot write {path}: {error.strerror}.") from error


def _reader_of(path: str) -> Reader:
    if Path(path).suffix.lower() in PICTURE_SUFFIXES:
        return PageReader(path)
    return FfmpegReader(path)


class Video:
    """A video, an animation or the pages of a TIFF. Its times start at 0, and always rise."""

    kind: Kind = "video"

    def __init__(self, path: str | Path) -> None:
        check_file(path)
        self.name = str(path)
        self._true_times = _read_stamps(Path(path))
        self._reader = _reader_of(self.name)
        self.rate = self._reader.rate
        self._start_at(0)

    @property
    def length(self) -> int:
        return len(self._reader)

    def _start_at(self, index: int) -> None:
        self._frames, self._next = self._reader.frames(index), index
        self._frame: StoredFrame | None = None
        self._time = self._origin = 0.0

    def _time_of(self, frame: StoredFrame) -> float:
        stamp = self._true_times[self._next] if self._next < len(self._true_times) else frame.stamp
        if self._frame is None:
            self._origin = stamp or 0.0
            return 0.0
        if stamp is not None and stamp - self._origin > self._time:
            return stamp - self._origin
        return self._time + 1 / self.rate

    def grab(self) -> float | None:
        frame = next(self._frames, None)
        if frame is None:
            return None
        self._time = self._time_of(frame)
        self._frame = frame
        self._next += 1
        return self._time

    def retrieve(self) -> Picture:
        if self._frame is None:
            raise SourceError(f"The video has no frame {self._next}.")
        return self._frame.picture()

    def picture_at(self, index: int) -> Picture:
        if index != self._next:
            self._frames.close()
            self._start_at(index)
        if self.grab() is None:
            raise SourceError(f"The video has no frame {index}.")
        return self.retrieve()

    def close(self) -> None:
        self._frames.close()
        self._start_at(0)


class Stills:
    kind: Kind = "stills"

    def __init__(self, name: str, files: Sequence[str]) -> None:
        self.name, self._files, self._index = name, files, -1

    def grab(self) -> float | None:
        self._index += 1
        return self._index * STILL_SECONDS if self._index < len(self._files) else None

    def retrieve(self) -> Picture:
        try:
            return read_picture(self._files[self._index])
        except SourceError as error:
            raise SourceError(f"{Path(self._files[self._index]).name}: {error}") from error

    def close(self) -> None:
        self._index = -1
