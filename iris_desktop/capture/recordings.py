"""Sources that read files: a video, or a run of stills."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2

from iris_desktop.arrays import Picture
from iris_desktop.capture.pictures import MAX_PIXELS, check_file, read_picture
from iris_desktop.capture.source import Kind, SourceError
from iris_desktop.files import replacing

STILL_SECONDS = 2.0  # how long each picture of a folder is shown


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
    """A lossless video. OpenCV writes only even frame rates, so the true times go in a file beside it."""
    rate, writer = max(1, round((len(times) - 1) / max(times[-1] - times[0], 1e-3))), cv2.VideoWriter()
    try:
        with replacing(_stamps_file(path)) as file:
            file.write("\n".join(repr(time - times[0]) for time in times).encode())
        path.touch(0o600)
        for picture in pictures:
            if not (
                writer.isOpened()
                or writer.open(str(path.absolute()), cv2.VideoWriter.fourcc(*"FFV1"), rate, picture.shape[1::-1])
            ):
                raise SourceError(f"Cannot write a clip to {path}. Its name must end in .mkv or .avi.")
            writer.write(picture)
    except OSError as error:
        raise SourceError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        writer.release()


class Video:
    kind: Kind = "video"

    def __init__(self, path: str | Path) -> None:
        check_file(path)
        self.name = str(path)
        self._stamps = _read_stamps(Path(path))
        self._reader = cv2.VideoCapture()
        self._open()
        self.length = max(0, int(self._reader.get(cv2.CAP_PROP_FRAME_COUNT)))
        self.rate = self._reader.get(cv2.CAP_PROP_FPS) or 30.0

    def _open(self) -> None:
        # An absolute path, so that FFmpeg never takes a name for a protocol.
        if not self._reader.open(str(Path(self.name).absolute()), cv2.CAP_FFMPEG):
            raise SourceError("The file is not a video, or is cut off or damaged.")
        if self._reader.get(cv2.CAP_PROP_FRAME_WIDTH) * self._reader.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PIXELS:
            raise SourceError(f"The video's frames are over the limit of {MAX_PIXELS // 10**6} megapixels.")
        self._time, self._next = -1.0, 0

    def grab(self) -> float | None:
        if not self._reader.isOpened():
            self._open()
        if not self._reader.grab():
            # Many containers only estimate their length, so a small shortfall proves nothing.
            if not self._next or max(self._next, self._time * self.rate) < 0.8 * self.length - 2:
                raise SourceError(f"The video is cut off or damaged after {self._next} frames.")
            return None
        stamp = (
            self._stamps[self._next]
            if self._next < len(self._stamps)
            else self._reader.get(cv2.CAP_PROP_POS_MSEC) / 1000
        )
        self._time = stamp if stamp > self._time else self._time + 1 / self.rate
        self._next += 1
        return self._time

    def retrieve(self) -> Picture:
        decoded, picture = self._reader.retrieve()
        if not decoded:
            raise SourceError(f"Frame {self._next - 1} of the video is damaged.")
        return picture

    def picture_at(self, index: int) -> Picture:
        if index != self._next:
            self._reader.set(cv2.CAP_PROP_POS_FRAMES, index)
            self._time, self._next = -1.0, index
        self.grab()
        return self.retrieve()

    def close(self) -> None:
        self._reader.release()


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
