"""A measured figure, and the clocks behind it."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.progress import T


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str

    def __str__(self) -> str:
        return f"{self.value:10.2f} {self.unit:<6} {self.name}"


def times(work: Callable[[T], object], items: Iterable[T]) -> Array:
    """Milliseconds on the wall clock for each item."""
    taken = []
    for item in items:
        start = time.perf_counter()
        work(item)
        taken.append(1000 * (time.perf_counter() - start))
    return np.array(taken)


def median_time(name: str, work: Callable[[T], object], items: Iterable[T]) -> Figure:
    return Figure(name, float(np.median(times(work, items))), "ms")


def resident_megabytes(kind: str = "VmRSS", process: int | str = "self") -> float:
    """A line of /proc's status: RssAnon leaves out shared libraries, VmHWM is the peak. NaN where there is none."""
    status = Path(f"/proc/{process}/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith(kind)), float("nan"))
