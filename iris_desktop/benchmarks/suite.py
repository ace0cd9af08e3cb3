"""Chooses the benchmarks, and runs each in a process of its own so that none warms another's caches."""

import multiprocessing
import os
import platform
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

import cv2

from iris_desktop.benchmarks.figures import Figure
from iris_desktop.parallel import cores
lazy from iris_desktop.benchmarks import inputs

DEFAULT_GROUPS = ("frames", "stages", "search", "gallery", "upkeep", "start", "cores", "paper", "window")
AT_A_DESK, CLOSE_UP, NOBODY = "a face at a desk", "a close face", "nobody"  # what the window is timed on
# Each library reads its own switch as it loads. MediaPipe has none, and keeps whatever the processor offers.
WITHOUT_AVX512 = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
    "OPENCV_CPU_DISABLE": "AVX512F,AVX512-COMMON,AVX512-SKX,AVX512-CLX,AVX512-ICL",
    "OPENCV_IPP": "avx2",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    folders: Sequence[Path]  # of real close-ups
    templates: int
    mediapipe: Path | None  # a Python that has it
    portraits: Path | None
    paper_set: Path | None
    without_avx512: bool


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    names = (
        [line.partition(":")[2].strip() for line in info.read_text().splitlines() if "model name" in line]
        if info.exists()
        else []
    )
    software = f"{platform.system()}, Python {platform.python_version()}, OpenCV {cv2.__version__}"
    return f"{names[0] if names else platform.processor()}, {cores()} cores, {software}"


def _has_avx512() -> bool:
    return any(name.startswith("*AVX512") and not name.endswith("?") for name in cv2.getCPUFeaturesLine().split())


@contextmanager
def _environment(added: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(added)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _measure(name: str, arguments: tuple[object, ...]) -> list[Figure]:
    cv2.setNumThreads(1)
    module, function = name.split(".")
    return list(getattr(import_module(f"iris_desktop.benchmarks.{module}"), function)(*arguments))


def _apart(benchmark: str, *arguments: object) -> list[Figure]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, benchmark, arguments).result()


def _search(options: Options) -> Iterator[Figure]:
    yield from _apart("search.search", options.templates)
    if _has_avx512() and not options.without_avx512:
        with _environment(WITHOUT_AVX512):
            without = _apart("search.search", options.templates, False)[0]
        yield replace(without, name="  the search without AVX-512")
    yield from _apart("search.region_search", options.templates // 10)


def _window(scratch: Path, seconds: float, scene: str) -> list[Figure]:
    gallery = scratch / "desk.db"
    if not gallery.exists():
        _apart("search.fill", str(gallery), 1000 * inputs.SAMPLES_EACH)
    pictures = {
        AT_A_DESK: inputs.visit(264, radius=inputs.DESK_RADIUS),
        CLOSE_UP: inputs.visit(264),
        NOBODY: inputs.visit(150, present=False),
    }
    video = inputs.write_video(scratch / "visit.avi", pictures[scene])
    return _apart("window.window", scene, str(video), str(gallery), seconds, time.time())


def _group(name: str, scratch: Path, options: Options) -> Iterator[Figure]:
    match name:
        case "frames":
            yield from _apart("frames.desk_frames", scratch, options.mediapipe, options.portraits)
        case "stages":
            yield from _apart("stages.stages", scratch, options.folders)
        case "search":
            yield from _search(options)
        case "gallery":
            yield from _apart("search.fill", str(scratch / "large.db"), options.templates)
            yield from _apart("search.opening", str(scratch / "large.db"))
        case "upkeep":
            yield from _apart("upkeep.upkeep", scratch, max(2, options.templates // 20))
        case "start":
            yield from _apart("interfaces.start", scratch)
        case "cores":
            yield from _apart("interfaces.cores", scratch)
        case "paper":
            yield from _apart("interfaces.paper", scratch, options.paper_set)
        case "window":
            yield from _window(scratch, 20, AT_A_DESK)
            yield from _window(scratch, 20, CLOSE_UP)
            yield from _window(scratch, 10, NOBODY)
        case "scale":
            yield from _apart("search.search", 10 * options.templates, False)
            yield from _apart("interfaces.scale", scratch)
        case "soak":
            yield from _window(scratch, 1200, CLOSE_UP)


def run_benchmarks(groups: Sequence[str] | None, options: Options) -> Iterator[Figure]:
    for group in groups or DEFAULT_GROUPS:
        with tempfile.TemporaryDirectory(prefix="iris-bench-") as scratch:
            # Scratch galleries keep their keys in the scratch folder, not in the user's keychain.
            added = {"XDG_CONFIG_HOME": scratch, "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
            if platform.system() == "Linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
                added["QT_QPA_PLATFORM"] = "offscreen"
            if options.without_avx512 and _has_avx512():
                added |= WITHOUT_AVX512
            with _environment(added):
                yield from _group(group, Path(scratch), options)
