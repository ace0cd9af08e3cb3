"""Reads and writes picture files, and lists the pictures and videos under a path."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from iris_desktop.arrays import Array, Picture
from iris_desktop.capture.source import SourceError
from iris_desktop.files import replacing

MAX_PIXELS = 120_000_000  # above the 108-megapixel phones
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".gif"}
HEIC_SUFFIXES = {".heic", ".heif"}
VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv"}

# Pillow reads only the size here, and whatever it warns of is either harmless or reported as an error.
warnings.filterwarnings("ignore", module=r"PIL\.")


def is_video(path: str | Path) -> bool:
    return Path(path).suffix.lower() in VIDEO_SUFFIXES


def check_file(path: str | Path) -> None:
    if Path(path).is_dir():
        raise SourceError("The folder holds no pictures or videos.")
    if not Path(path).is_file():
        raise SourceError("No such file.")
    if not Path(path).stat().st_size:
        raise SourceError("The file is empty.")


def decode_picture(data: bytes | Array) -> Picture:
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise SourceError("The picture is cut off, damaged or in an unsupported format.")
    return picture


def read_picture(path: str | Path) -> Picture:
    """The picture upright, in 8-bit colour, whatever its depth, palette or alpha."""
    too_large = SourceError(f"The picture is over the limit of {MAX_PIXELS // 10**6} megapixels.")
    if Path(path).suffix.lower() in HEIC_SUFFIXES:
        raise SourceError("HEIC pictures are not supported. Export it as JPEG.")
    try:
        check_file(path)
        with Image.open(path) as header:
            if header.width * header.height > MAX_PIXELS:
                raise too_large
        return decode_picture(np.fromfile(path, np.uint8))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, cv2.error) as error:
        if cause := getattr(error, "strerror", None):
            raise SourceError(f"The file cannot be read: {cause}.") from error
        raise SourceError("The file is not a PNG, JPEG, BMP, TIFF or WebP picture, or is damaged.") from error


def write_picture(path: Path, picture: Array) -> None:
    with replacing(path) as file:
        file.write(cv2.imencode(path.suffix, picture)[1].tobytes())


def files_under(path: str | Path) -> list[str]:
    """A file as given, or a folder's pictures and videos, subfolders included, in sorted order."""
    if not Path(path).is_dir():
        return [os.fspath(path)]
    suffixes = PICTURE_SUFFIXES | HEIC_SUFFIXES | VIDEO_SUFFIXES
    inside = (file.relative_to(path) for file in sorted(Path(path).rglob("*")) if file.suffix.lower() in suffixes)
    visible = (file for file in inside if not any(part.startswith(".") for part in file.parts))
    return [name for file in visible if not os.path.isdir(name := os.path.join(path, file))]


def all_files(paths: Iterable[str | Path]) -> list[str]:
    """Like `files_under`, but an empty folder stands for itself, so that reading it reports the fact."""
    return [file for path in paths for file in files_under(path) or [os.fspath(path)]]
