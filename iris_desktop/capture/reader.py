"""The protocol of a file that holds many frames, whatever decodes it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Protocol

from iris_desktop.arrays import Picture

NOMINAL_RATE = 25.0  # frames a second, for a file that states none; FFmpeg assumes the same


@dataclass(frozen=True)
class StoredFrame:
    """A frame that is not yet a picture, since many are passed over."""

    stamp: float | None  # seconds from any origin, if the file says
    picture: Callable[[], Picture]


class Reader(Protocol):
    rate: float  # frames a second, on average

    def __len__(self) -> int:
        """The number of frames."""

    def frames(self, start: int = 0) -> Generator[StoredFrame]:
        """The frames from this one on. The file is open until the generator is closed."""
