"""Decodes a video file with FFmpeg, through PyAV."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, islice
from typing import BinaryIO

import av
import cv2
import numpy as np
from av.codec import Capabilities
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from iris_desktop.arrays import Picture
from iris_desktop.capture.pictures import MAX_PIXELS
from iris_desktop.capture.reader import NOMINAL_RATE, StoredFrame
from iris_desktop.capture.source import SourceError
from iris_desktop.capture.truncation import is_cut_short

# FFmpeg is handed an open file and allowed no protocol, so a playlist cannot lead it to an address or another file.
_NOTHING_ELSE = {"protocol_whitelist": "none"}
_HOLDS_FRAMES_BACK = Capabilities.delay | Capabilities.frame_threads
_NO_FRAMES = "The video is damaged, or holds no frames."

type _Packet = av.Packet[av.VideoStream]


@contextmanager
def _opened(path: str) -> Iterator[tuple[BinaryIO, InputContainer, av.VideoStream]]:
    try:
        with (
            open(path, "rb") as file,
            av.open(file, "r", options=_NOTHING_ELSE) as container,
        ):
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream):
                raise SourceError("The file holds no video.")
            if stream.cctx is None:
                raise SourceError("The video's codec is not supported. Export it as H.264.")
            yield file, container, stream
    except (av.FFmpegError, OSError) as error:
        raise SourceError("The file is not a video, or is cut off or damaged.") from error


class _Decoder:
    """One pass through an open file. A damaged frame is passed over, and reported at the end."""

    def __init__(self, file: BinaryIO, container: InputContainer, stream: av.VideoStream) -> None:
        self._file, self._container, self._codec = file, container, stream.cctx
        self._damaged = self._last_is_partial = self.began = False
        self.packets = self._demuxed(stream)

    def _demuxed(self, stream: av.VideoStream) -> Iterator[_Packet]:
        for packet in self._container.demux(stream):
            self._last_is_partial = packet.is_corrupt if packet.size else self._last_is_partial
            yield packet

    def frames(self, packets: Iterable[_Packet]) -> Iterator[av.VideoFrame]:
        for packet in packets:
            try:
                frames = self._codec.decode(packet)
            except av.FFmpegError:
                self._damaged = self._damaged or self.began
                continue
            self.began = self.began or bool(frames)
            yield from frames

    def check_whole(self) -> None:
        if self._last_is_partial or is_cut_short(self._file, self._container.format.name):
            raise SourceError("The video is cut off. The frames before the cut were read.")
        if self._damaged:
            raise SourceError("The video is damaged. The frames that could be decoded were read.")


class FfmpegReader:
    """A `Reader`. Its pictures are upright, with square pixels."""

    def __init__(self, path: str) -> None:
        self._path, self._reformatter = path, VideoReformatter()
        with _opened(path) as (_, container, stream):
            if stream.cctx.width * stream.cctx.height > MAX_PIXELS:
                raise SourceError(f"The video's frames are over the limit of {MAX_PIXELS // 10**6} megapixels.")
            self.rate = float(stream.average_rate or stream.guessed_rate or NOMINAL_RATE)
            self._pixel_shape = stream.sample_aspect_ratio or Fraction(1)
            # An AVI file times its frames in the order of decoding, which may not be the order of showing.
            self._timed = not (container.format.name == "avi" and stream.cctx.has_b_frames)
            codec = stream.cctx.codec
            self._skippable = codec.intra_only and not codec.capabilities & _HOLDS_FRAMES_BACK  # as Motion JPEG

    @cached_property
    def _stamps(self) -> list[int | None]:
        """Each frame's timestamp, in the order stored. This reads the whole file, but decodes nothing."""
        with _opened(self._path) as (_, container, stream):
            return [packet.pts for packet in container.demux(stream) if packet.size and not packet.is_discard]

    def __len__(self) -> int:
        return len(self._stamps)

    def frames(self, start: int = 0) -> Generator[StoredFrame]:
        if self._skippable and not start:
            yield from self._undecoded()
            return
        with closing(self._frames_from(start)) as frames:
            for frame in frames:
                yield StoredFrame(frame.time if self._timed else None, partial(self._picture, frame))

    def _undecoded(self) -> Generator[StoredFrame]:
        """Each frame is decoded only if its picture is wanted. The next sound one stands in for a damaged one."""
        with _opened(self._path) as opened:
            decoder, empty = _Decoder(*opened), True

            def picture(packet: _Packet) -> Picture:
                for frame in decoder.frames(chain([packet], decoder.packets)):
                    return self._picture(frame)
                decoder.check_whole()
                raise SourceError(_NO_FRAMES)

            for packet in decoder.packets:
                if packet.size and not packet.is_discard:
                    stamp = None if packet.pts is None else float(packet.pts * packet.time_base)
                    empty = False
                    yield StoredFrame(stamp, partial(picture, packet))
            decoder.check_whole()
            if empty:
                raise SourceError(_NO_FRAMES)

    def _frames_from(self, start: int) -> Generator[av.VideoFrame]:
        if (stamp := self._stamp_of(start)) is not None:
            with closing(self._decoded(seek_to=stamp)) as frames:
                landed = next((frame for frame in frames if frame.pts is None or frame.pts >= stamp), None)
                if landed is not None and landed.pts == stamp:
                    yield landed
                    yield from frames
                    return
        # Raw streams cannot seek, and those without an index may overshoot.
        with closing(self._decoded()) as frames:
            yield from islice(frames, start, None)

    def _stamp_of(self, index: int) -> int | None:
        if not index or not self._timed or None in self._stamps:
            return None
        with closing(self._decoded()) as frames:  # a recording may begin with frames that need an earlier one
            first = next(frames).pts or 0
        shown = sorted(stamp for stamp in self._stamps if stamp is not None and stamp >= first)
        return shown[index] if index < len(shown) else None

    def _decoded(self, seek_to: int | None = None) -> Generator[av.VideoFrame]:
        """Every frame that can be decoded, and then an error if any were lost."""
        with _opened(self._path) as (file, container, stream):
            stream.cctx.thread_type = "AUTO"
            if seek_to is not None:
                container.seek(seek_to, stream=stream)
            decoder = _Decoder(file, container, stream)
            yield from decoder.frames(decoder.packets)
            decoder.check_whole()
            if not decoder.began and seek_to is None:
                raise SourceError(_NO_FRAMES)

    def _picture(self, frame: av.VideoFrame) -> Picture:
        # The conversion takes under a millisecond, and handing it to threads would cost more.
        picture: Picture = self._reformatter.reformat(frame, format="bgr24", threads=1).to_ndarray()
        if self._pixel_shape != 1:  # camcorders store wide or narrow pixels, which would make every iris an ellipse
            size = round(frame.width * self._pixel_shape), frame.height
            picture = cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC)
        return np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)))
