"""Reads and writes picture files, and lists the pictures and videos under a path."""

import os
import stat
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, ImageSequence
from PIL.TiffImagePlugin import TiffImageFile

from iris_desktop.arrays import Array, Picture
from iris_desktop.capture import iso_record
from iris_desktop.capture.folders import walk
from iris_desktop.capture.source import SourceError
from iris_desktop.files import replacing

MAX_PIXELS = 120_000_000  # above the 108-megapixel phones
PAGED_SUFFIXES = {".tif", ".tiff", ".gif", ".png", ".webp", ".avif", *iso_record.SUFFIXES}  # may hold several frames
PICTURE_SUFFIXES = {
    *PAGED_SUFFIXES,
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".jp2", ".j2k", ".jpf", ".jpx"),
    *(".bmp", ".dib", ".pbm", ".pgm", ".ppm", ".pnm"),
}
HEIC_SUFFIXES = {".heic", ".heif"}
VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".3gp", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".asf", ".flv", ".ogv"),
    *(".mts", ".m2ts", ".m2t", ".ts", ".mxf", ".dv", ".vob"),  # camcorders
    *(".h264", ".264", ".h265", ".265", ".hevc", ".mjpeg", ".mjpg", ".y4m"),  # raw streams
}
TIFF_SUBFILE_TYPE, TIFF_THUMBNAIL_OR_MASK = 254, 0b101
SENSOR_DEPTHS = (8, 10, 12, 14, 16)  # bits that cameras put, unscaled, into a 16-bit file
FULL_DEPTH = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH
SEVERAL_FRAMES = "The file holds several frames, where one picture is needed."

# Whatever Pillow warns of is either harmless or reported as an error.
warnings.filterwarnings("ignore", module=r"PIL\.")


def is_iris_record(path: str | Path) -> bool:
    return Path(path).suffix.lower() in iso_record.SUFFIXES


def is_video(path: str | Path) -> bool:
    """Whether a file is read frame by frame: a video by its name, a picture if it holds several frames."""
    suffix = Path(path).suffix.lower()
    if suffix not in PAGED_SUFFIXES:
        return suffix in VIDEO_SUFFIXES
    try:
        if is_iris_record(path):
            return len(representations(path)) > 1
        with opened_picture(path) as image:
            return _has_pages(image)
    except SourceError:  # reading it as a picture will say why
        return False


def check_file(path: str | Path) -> None:
    """Raise an error that says why, unless this is a file with something to read."""
    try:
        status = Path(path).stat()
        if stat.S_ISDIR(status.st_mode):
            os.scandir(path).close()
            raise SourceError("The folder holds no pictures or videos.")
        if not stat.S_ISREG(status.st_mode):
            raise SourceError("This is a device or a pipe, not a file.")
        open(path, "rb").close()
    except FileNotFoundError, NotADirectoryError:
        raise SourceError("The link leads nowhere." if Path(path).is_symlink() else "No such file.") from None
    except OSError as error:
        raise SourceError(
            f"The {'folder' if os.path.isdir(path) else 'file'} cannot be read: {error.strerror}."
        ) from error
    if not status.st_size:
        raise SourceError("The file is empty.")


def check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError


@contextmanager
def _decoding() -> Iterator[None]:
    """A decoder's complaint within the block becomes a `SourceError`."""
    try:
        yield
    except Image.DecompressionBombError:
        raise SourceError(f"The picture is over the limit of {MAX_PIXELS // 10**6} megapixels.") from None
    except SourceError:
        raise
    except Exception as error:  # on a damaged file Pillow's many decoders raise anything from EOFError to TypeError
        if cause := getattr(error, "strerror", None):
            raise SourceError(f"The file cannot be read: {cause}.") from error
        raise SourceError(
            "The file is not a PNG, JPEG or other supported picture, or is cut off or damaged."
        ) from error


@contextmanager
def opened_picture(path: str | Path) -> Iterator[Image.Image]:
    """The file's header, with nothing decoded yet. A decoder's complaint within the block becomes a `SourceError`."""
    check_file(path)
    with _decoding(), Image.open(path) as image:
        check_size(image)
        yield image


def representations(path: str | Path) -> list[iso_record.Representation]:
    check_file(path)
    with _decoding(), open(path, "rb") as file:
        return iso_record.read_record(file)


def from_representation(stored: iso_record.Representation) -> Picture:
    """Unmirrored and upright."""
    with _decoding(), stored.opened() as image:
        check_size(image)
        picture = from_pillow(image)
    return np.ascontiguousarray(picture[:: -1 if stored.upside_down else 1, :: -1 if stored.mirrored else 1])


def pages_of(image: Image.Image) -> Iterator[int]:
    """The numbers of its frames. The previews that cameras and scanners add to a JPEG or a TIFF are not frames."""
    if isinstance(image, TiffImageFile):
        for page, _ in enumerate(ImageSequence.Iterator(image)):
            if not page or not image.tag_v2.get(TIFF_SUBFILE_TYPE, 0) & TIFF_THUMBNAIL_OR_MASK:
                yield page
    else:
        yield from range(1 if image.format == "MPO" else getattr(image, "n_frames", 1))


def _has_pages(image: Image.Image) -> bool:
    if image.format == "GIF":  # counting its frames would read the whole file
        return bool(getattr(image, "is_animated", False))
    return len(list(islice(pages_of(image), 2))) > 1


def eight_bit(pixels: Array) -> Array:
    """Sixteen-bit levels are scaled from the least sensor depth that holds them, as a file seldom states its own."""
    if pixels.dtype == np.uint8:
        return pixels
    if pixels.dtype.kind not in "iu" or pixels.dtype.itemsize != 2:
        raise SourceError(f"A picture must hold uint8 or uint16, not {pixels.dtype}.")
    brightest = int(pixels.max())
    depth = next(depth for depth in SENSOR_DEPTHS if brightest < 2**depth)
    return (np.maximum(pixels, 0) >> (depth - 8)).astype(np.uint8)


def decode_picture(data: bytes | Array) -> Picture:
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), FULL_DEPTH)
    if picture is None:
        raise SourceError("The picture is cut off, damaged or in an unsupported format.")
    return eight_bit(picture)


def from_array(pixels: Array) -> Picture:
    """From grey, blue-green-red, or that with alpha."""
    planes = pixels[..., None] if pixels.ndim == 2 else pixels
    if planes.ndim != 3 or planes.shape[2] not in (1, 3, 4) or not planes.size:
        raise SourceError(f"A picture must be height x width, with 1, 3 or 4 channels, not {pixels.shape}.")
    levels = np.ascontiguousarray(eight_bit(planes[..., :3]))
    return cv2.cvtColor(levels, cv2.COLOR_GRAY2BGR) if levels.shape[2] == 1 else levels


def from_pillow(image: Image.Image) -> Picture:
    """Upright by its EXIF tag."""
    with _decoding():
        upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I"):  # Pillow's own conversion clips deep grey to white
        return from_array(np.asarray(upright).clip(0, 2**16 - 1).astype(np.uint16))
    if upright.mode == "F":
        raise SourceError("A picture must hold uint8 or uint16, not floating-point levels.")
    return cv2.cvtColor(np.asarray(upright.convert("RGB")), cv2.COLOR_RGB2BGR)


def read_picture(path: str | Path) -> Picture:
    """The picture upright, in 8-bit colour, whatever its depth, palette or alpha."""
    if Path(path).suffix.lower() in HEIC_SUFFIXES:
        raise SourceError("HEIC pictures are not supported. Export it as JPEG.")
    if is_iris_record(path):
        first, *others = representations(path)
        if others:
            raise SourceError(SEVERAL_FRAMES)
        return from_representation(first)
    with opened_picture(path) as image:
        if _has_pages(image):
            raise SourceError(SEVERAL_FRAMES)
        if image.format == "AVIF":  # OpenCV's Windows wheels cannot decode it
            return from_pillow(image)
        return decode_picture(np.fromfile(path, np.uint8))


def write_picture(path: Path, picture: Array) -> None:
    with replacing(path) as file:
        file.write(cv2.imencode(path.suffix, picture)[1].tobytes())


def files_under(path: str | Path) -> list[str]:
    """A file as given, or a folder's pictures and videos, subfolders included, in sorted order.

    A closed folder or a broken link stands for itself, so that reading it reports the fact.
    """
    if not os.path.isdir(path):
        return [os.fspath(path)]
    return sorted(walk(os.fspath(path), PICTURE_SUFFIXES | HEIC_SUFFIXES | VIDEO_SUFFIXES), key=Path)


def all_files(paths: Iterable[str | Path]) -> list[str]:
    """Like `files_under`, but an empty folder stands for itself, so that reading it reports the fact."""
    return [file for path in paths for file in files_under(path) or [os.fspath(path)]]
