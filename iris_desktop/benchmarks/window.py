"""The real window on a 1080p source, with every panel open."""

import time
from collections.abc import Iterator

import numpy as np

from iris_desktop.benchmarks.figures import Figure, private_megabytes, resident_megabytes
from iris_desktop.live.launch import Launch
from iris_desktop.ui.timing import time_window

WARM_UP = 5.0  # seconds


def window(scene: str, video: str, gallery: str, seconds: float, started: float) -> Iterator[Figure]:
    """`started` is when this process was launched, on the wall clock."""
    memory, private, work = list[float](), list[float](), list[float]()

    def note() -> None:
        memory.append(resident_megabytes())
        private.append(private_megabytes())
        work.append(time.process_time())

    times = time_window(Launch(video, gallery), WARM_UP, seconds, note)
    load = 100 * (work[-1] - work[0]) / (len(work) - 1)
    if np.isnan(times.first_overlay):
        yield Figure(f"window with {scene} in view: load on one core", load, "%")
        return
    yield Figure(f"window with {scene} in view: launch to first overlay", times.first_overlay - started, "s")
    yield Figure(f"  frames painted, over {seconds:.0f} s", len(times.delays) / seconds, "/s")
    yield Figure("  frame to overlay, median", 1000 * float(np.median(times.delays)), "ms")
    yield Figure("  frame to overlay, 99th percentile", 1000 * float(np.quantile(times.delays, 0.99)), "ms")
    yield Figure("  longest stall", 1000 * max(times.stalls), "ms")
    yield Figure("  load on one core", load, "%")
    for name, part in zip(("first", "middle", "last"), np.array_split(memory, 3), strict=True):
        yield Figure(f"  memory, {name} third", float(np.median(part)), "MB")
    yield Figure("  memory without shared libraries, at the end", private[-1], "MB")
