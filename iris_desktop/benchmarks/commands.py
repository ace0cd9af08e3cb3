"""Runs the program as a user would, and watches its time and memory."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from iris_desktop.benchmarks.figures import MEGABYTE

BUNDLED = getattr(sys, "frozen", False)
PROGRAM = [sys.executable] if BUNDLED else [sys.executable, "-m", "iris_desktop"]
POLL = 0.01  # seconds


@dataclass(frozen=True)
class Run:
    seconds: float  # on the wall clock
    megabytes: float  # the most seen resident in the first process


def run_process(*words: str | Path) -> Run:
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):  # it has just ended
                peak = max(peak, watched.memory_info().rss)
            time.sleep(POLL)
    if process.returncode not in (0, 1):  # 1 is an answer, such as no match
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Run(time.perf_counter() - start, peak / MEGABYTE)


def run_command(*words: str | Path) -> Run:
    return run_process(*PROGRAM, *words)
