"""The command line and the API, as their users meet them."""

import sys
from collections.abc import Iterator
from pathlib import Path

import cv2

from iris_desktop.api import Recogniser
from iris_desktop.benchmarks import inputs
from iris_desktop.benchmarks.commands import BUNDLED, run_command, run_process
from iris_desktop.benchmarks.figures import Figure, median_time, on_cores, usable_cores
from iris_desktop.synthetic.acting import cooperating
from iris_desktop.synthetic.face import film

PEOPLE, PICTURES = 120, 5
FEW_PEOPLE, STARTS = 20, 7
PAPER_EYES, PAPER_PICTURES = 30, 20


def start(scratch: Path) -> Iterator[Figure]:
    """Each start is the quickest of several, made in turn with its baseline's."""
    people, gallery = inputs.write_people(scratch / "few", FEW_PEOPLE, 2), scratch / "few.db"
    probes = [file.rename(scratch / f"probe-{at}.png") for at, file in enumerate(sorted(people.rglob("1.png")))]
    run_command("enroll", "--from-folder", people, "--gallery", gallery)
    yield Figure("--help", min(run_command("--help").seconds for _ in range(STARTS)), "s")
    runs, imports = [], []
    for probe in probes[:STARTS]:
        runs.append(run_command("identify", probe, "--gallery", gallery))
        if not BUNDLED:  # a bundle has no bare interpreter
            imports.append(run_process(sys.executable, "-c", "import cv2, sqlalchemy").seconds)
    seconds = min(run.seconds for run in runs)
    yield Figure(f"identify, one picture among {FEW_PEOPLE} people, start to finish", seconds, "s")
    if imports:
        yield Figure("  baseline, importing OpenCV and SQLAlchemy", min(imports), "s")
        yield Figure("  against the baseline", seconds / min(imports), "times")
    yield Figure("  peak memory", max(run.megabytes for run in runs), "MB")
    with Recogniser(gallery) as recogniser:
        yield median_time("API: Recogniser.identify on a PNG file", recogniser.identify, probes)


def cores(scratch: Path) -> Iterator[Figure]:
    people = inputs.write_people(scratch / "people", PEOPLE, PICTURES)
    commands: dict[str, list[str | Path]] = {
        "compare": ["compare", people, "--out"],
        "enroll --from-folder": ["enroll", "--from-folder", people, "--gallery"],
        "evaluate": ["evaluate", people, "--out"],
    }
    for name, words in commands.items():
        with on_cores(1):
            alone = run_command(*words, scratch / f"{words[0]}-1").seconds
        yield Figure(
            f"{name}, {PEOPLE * PICTURES:,} pictures, {'one core' if usable_cores() else 'all cores'}", alone, "s"
        )
        if len(usable_cores()) > 1:
            with on_cores(2):
                paired = run_command(*words, scratch / f"{words[0]}-2").seconds
            yield from (Figure("  two cores", paired, "s"), Figure("  two cores against one", alone / paired, "times"))


def paper(scratch: Path, folder: Path | None) -> Iterator[Figure]:
    name = folder.name if folder else f"{PAPER_EYES * PAPER_PICTURES} rendered pictures"
    folder = folder or inputs.write_people(scratch / "paper", PAPER_EYES, PAPER_PICTURES)
    with on_cores(1):
        run = run_command("evaluate", folder, "--paper", "sarhan", "--out", scratch / "sarhan")
    yield Figure(f"evaluate --paper sarhan, {name}, one core", run.seconds, "s")


def scale(folder: Path) -> Iterator[Figure]:
    """Each job at its usual size and at about ten times that."""
    jobs = dict[str, Path]()
    for name, size in (("1080p", inputs.FULL_HD), ("4K", (3840, 2160))):
        jobs[f"90 frames of {name} video"] = inputs.write_video(folder / f"{name}.avi", inputs.visit(90, size))
    photo = film(inputs.VISITOR, cooperating(0, (2560, 1920), 50), (2560, 1920))
    for megapixels, size in ((5, (2560, 1920)), (48, (8000, 6000))):
        jobs[f"a {megapixels}-megapixel photo"] = folder / f"{megapixels}.jpg"
        cv2.imwrite(str(folder / f"{megapixels}.jpg"), cv2.resize(photo, size))
    originals = sorted(inputs.write_people(folder / "originals", 20, 5).rglob("*.png"))
    for count in (300, 3_000):
        (pictures := folder / str(count)).mkdir()
        for at in range(count):
            (pictures / f"{at}.png").hardlink_to(originals[at % len(originals)])
        jobs[f"a folder of {count:,} pictures"] = pictures
    for name, path in jobs.items():
        run = run_command("segment", path)
        yield from (Figure(f"segment, {name}", run.seconds, "s"), Figure("  peak memory", run.megabytes, "MB"))
