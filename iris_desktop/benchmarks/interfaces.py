"""The command line and the API, as their users meet them."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from iris_desktop.api import Recogniser
from iris_desktop.benchmarks import inputs
from iris_desktop.benchmarks.figures import Figure, median_time, resident_megabytes
from iris_desktop.synthetic.acting import cooperating
from iris_desktop.synthetic.face import film

PEOPLE, PICTURES = 200, 5
COMMAND = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-m", "iris_desktop"]


def _run(*words: str | Path, cores: int | None = None) -> tuple[float, float]:
    """Seconds, and peak megabytes where the system tells."""
    pin = (lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])) if cores else None
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=pin)
    peak = 0.0
    while process.poll() is None:
        peak = max(peak, resident_megabytes("VmHWM", process.pid))
        time.sleep(0.005)
    if process.returncode > 1:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start, peak


def interfaces(scratch: str) -> Iterator[Figure]:
    folder = Path(scratch)
    people = inputs.write_people(folder / "people", PEOPLE, PICTURES)
    yield Figure("--help", min(_run("--help")[0] for _ in range(3)), "s")
    for cores in (1, 2) if hasattr(os, "sched_setaffinity") else (None,):
        gallery = folder / f"people-{cores}.db"
        commands: dict[str, list[str | Path]] = {
            "segment": ["segment", people],
            "compare": ["compare", people, "--out", folder / "pairs.npz"],
            "enroll --from-folder": ["enroll", "--from-folder", people, "--gallery", gallery],
            "evaluate": ["evaluate", people, "--out", folder / "report"],
        }
        for name, words in commands.items():
            yield Figure(
                f"{name}, {PEOPLE * PICTURES:,} pictures, cores: {cores or 'all'}", _run(*words, cores=cores)[0], "s"
            )
    files = sorted(people.rglob("0.png"))[:50]
    yield Figure("identify, one picture, start to finish", _run("identify", files[0], "--gallery", gallery)[0], "s")
    with Recogniser(gallery) as recogniser:
        yield median_time("API: Recogniser.identify on a PNG file", recogniser.identify, files)


def scale(scratch: str) -> Iterator[Figure]:
    """Each job at its usual size and at about ten times that."""
    folder, jobs = Path(scratch), dict[str, Path]()
    for name, size in (("1080p", inputs.FULL_HD), ("4K", (3840, 2160))):
        jobs[f"300 frames of {name} video"] = inputs.write_video(folder / f"{name}.avi", inputs.visit(300, size))
    photo = film(inputs.VISITOR, cooperating(0, (2560, 1920), 50), (2560, 1920))
    for megapixels, size in ((5, (2560, 1920)), (48, (8000, 6000))):
        jobs[f"a {megapixels}-megapixel photo"] = folder / f"{megapixels}.jpg"
        cv2.imwrite(str(folder / f"{megapixels}.jpg"), cv2.resize(photo, size))
    originals = sorted(inputs.write_people(folder / "originals", 20, 5).rglob("*.png"))
    for count in (2_000, 20_000):
        (pictures := folder / str(count)).mkdir()
        for at in range(count):
            (pictures / f"{at}.png").hardlink_to(originals[at % len(originals)])
        jobs[f"a folder of {count:,} pictures"] = pictures
    for name, path in jobs.items():
        seconds, peak = _run("segment", path)
        yield from (Figure(f"segment, {name}", seconds, "s"), Figure("  peak memory", peak, "MB"))
