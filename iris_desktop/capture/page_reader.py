"""Decodes a picture file that holds several frames: the pages of a TIFF, an animation, or an iris record."""

from collections.abc import Generator
from functools import partial

import cv2
import numpy as np

from iris_desktop.arrays import Picture
from iris_desktop.capture.pictures import (
    FULL_DEPTH,
    check_size,
    eight_bit,
    from_pillow,
    from_representation,
    is_iris_record,
    opened_picture,
    pages_of,
    representations,
)
from iris_desktop.capture.reader import NOMINAL_RATE, StoredFrame
from iris_desktop.capture.source import SourceError


class PageReader:
    """A `Reader`. An animation's frames have their own times; a TIFF's pages and a record's images have none."""

    rate = NOMINAL_RATE

    def __init__(self, path: str) -> None:
        self._path = path
        self._record = representations(path) if is_iris_record(path) else []
        if self._record:
            return
        with opened_picture(path) as image:
            self._pages = list(pages_of(image))
            self._is_tiff = image.format == "TIFF"

    def __len__(self) -> int:
        return len(self._record or self._pages)

    def frames(self, start: int = 0) -> Generator[StoredFrame]:
        if self._record:
            yield from (StoredFrame(None, partial(from_representation, stored)) for stored in self._record[start:])
            return
        with opened_picture(self._path) as image:
            milliseconds = 0.0
            for page in self._pages[start:]:
                image.seek(page)
                check_size(image)
                if self._is_tiff:
                    yield StoredFrame(None, partial(self._tiff_page, page))
                else:
                    yield StoredFrame(milliseconds / 1000, partial(from_pillow, image.convert("RGB")))
                    milliseconds += image.info.get("duration", 0)

    def _tiff_page(self, page: int) -> Picture:
        """By OpenCV, like a still, since Pillow keeps only the top 8 bits of deep colour."""
        data = np.memmap(self._path, np.uint8, "r")
        decoded, pictures = cv2.imdecodemulti(data, FULL_DEPTH, range=(page, page + 1))
        if not decoded:
            raise SourceError(f"Page {page + 1} is cut off, damaged or in an unsupported format.")
        return eight_bit(pictures[0])
