"""The commands that examine pictures, methods and the installation."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from iris_desktop.cli.grammar.shared import METHODS, PATHS, command

OWN_MASKS = "use the mask of each picture's name here, in place of the segmenter's"
BENCH_GROUPS = ("frames", "stages", "search", "gallery", "upkeep", "start", "cores", "paper", "window", "scale", "soak")


def _angle(text: str) -> float:
    try:
        if 0 < float(text) < 180:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError("it must be a number of degrees between 0 and 180")


def _add_masks(parser: ArgumentParser, option: str, purpose: str) -> None:
    parser.add_argument(option, type=Path, metavar="DIR", help=purpose)
    parser.add_argument(
        "--iris-class", metavar="C", help="in masks of several classes, the iris's grey level, or colour such as 00ff00"
    )


def add_commands(commands: Any) -> None:
    segment = command(commands, "segment", "segment:run", "Find eyes.")
    segment.add_argument("paths", **PATHS)
    segment.add_argument("--out", type=Path, metavar="DIR", help="write overlays, masks, unwrapped irises and codes")
    segment.add_argument(
        "--iso", action="store_true", help="with --out, also write an ISO/IEC 19794-6 record of each eye"
    )
    _add_masks(segment, "--reference", "score each mask against the one of its name here")
    segment.add_argument("--csv", type=Path, metavar="F.csv", help="with --reference, write the scores here")
    segment.add_argument(
        "--field-of-view",
        type=_angle,
        metavar="DEG",
        help="the camera's, along the longer side, for distances (default: 70)",
    )
    segment.add_argument("--operator", action="store_true", help="use the integro-differential operator alone")

    compare = command(
        commands, "compare", "compare:run", "Judge two pictures, or write the distances between all pairs."
    )
    compare.add_argument("paths", **PATHS)
    compare.add_argument("--out", type=Path, metavar="F.npz", help="write the distances here, in place of a verdict")
    compare.add_argument("--method", choices=METHODS, default=METHODS[0])
    _add_masks(compare, "--masks", OWN_MASKS)

    evaluate = command(commands, "evaluate", "measure:evaluate", "Measure every method on labelled pictures.")
    evaluate.add_argument("folder", type=Path, metavar="DIR")
    evaluate.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        default=Path("iris-report"),
        help="for report.json and report.html (default: %(default)s)",
    )
    _add_masks(evaluate, "--masks", OWN_MASKS)
    evaluate.add_argument("--paper", choices=("pjatkin", "sarhan"), help="run that paper's protocol instead")
    evaluate.add_argument(
        "--bins", type=int, choices=range(2, 257), default=256, metavar="N", help="histogram bins for pjatkin, 2 to 256"
    )

    bench = command(commands, "bench", "measure:bench", "Time every stage and interface.")
    bench.add_argument("folders", nargs="*", type=Path, metavar="DIR", help="real pictures to time as well")
    bench.add_argument(
        "--only",
        nargs="+",
        metavar="GROUP",
        choices=BENCH_GROUPS,
        help="%(choices)s; the last two run only when named",
    )
    bench.add_argument(
        "--templates", type=int, default=100_000, metavar="N", help="gallery size (default: %(default)s)"
    )
    bench.add_argument(
        "--mediapipe", type=Path, metavar="PYTHON", help="in frames, also time MediaPipe 0.10.14, which this Python has"
    )
    bench.add_argument("--portraits", type=Path, metavar="DIR", help="in frames, use these faces and not rendered ones")
    bench.add_argument("--paper-set", type=Path, metavar="DIR", help="in paper, use this set and not a rendered one")
    bench.add_argument("--without-avx512", action="store_true", help="switch it off in every library that allows that")

    doctor = command(
        commands, "doctor", "doctor:run", "Check the installation, the gallery and the camera.", "--gallery", "--source"
    )
    doctor.add_argument("--no-camera-check", action="store_true", help="skip the ten seconds of leaning in")
