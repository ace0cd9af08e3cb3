"""A measured figure, and the clocks behind it."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import psutil

from iris_desktop.arrays import Array

MEGABYTE = 2**20
# CPU time is what other work on the machine disturbs least. Windows counts it only in steps of 16 ms.
WORK_CLOCK = time.perf_counter if psutil.WINDOWS else time.process_time


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str

    def __str__(self) -> str:
        return f"{self.value:10.2f} {self.unit:<6} {self.name}"


def times[T](work: Callable[[T], object], items: Iterable[T], clock: Callable[[], float] = WORK_CLOCK) -> Array:
    """Milliseconds for each item."""
    taken = []
    for item in items:
        start = clock()
        work(item)
        taken.append(1000 * (clock() - start))
    return np.array(taken)


def median_time[T](
    name: str, work: Callable[[T], object], items: Iterable[T], clock: Callable[[], float] = WORK_CLOCK
) -> Figure:
    return Figure(name, float(np.median(times(work, items, clock))), "ms")


def resident_megabytes() -> float:
    return psutil.Process().memory_info().rss / MEGABYTE


def private_megabytes() -> float:
    """Without the pages of shared libraries. NaN where the system does not count those."""
    memory = psutil.Process().memory_info()
    return (memory.rss - getattr(memory, "shared", float("nan"))) / MEGABYTE


def usable_cores() -> list[int]:
    """Empty where a process cannot be held to some of them, as on macOS."""
    return getattr(psutil.Process(), "cpu_affinity", list)() or []


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Holds this thread to that many cores, with the threads and processes that it starts."""
    allowed = usable_cores()
    if allowed:
        psutil.Process().cpu_affinity(allowed[:count])
    try:
        yield
    finally:
        if allowed:
            psutil.Process().cpu_affinity(allowed)
