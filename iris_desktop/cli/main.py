"""Runs one command and turns its outcome into an exit status."""

import gc
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from iris_desktop.cli.console import ERROR, Console
from iris_desktop.cli.parser import build_parser
from iris_desktop.cli.system import OPENCV, check_libraries
from iris_desktop.errors import IrisError
lazy from iris_desktop.logs import report_crash


class _Terminated(KeyboardInterrupt):
    """Unwinds as Ctrl+C does, so that a half-written file is removed and a transaction rolled back."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


@contextmanager
def _unwinding_on_termination() -> Iterator[None]:
    def unwind(number: int, _: object) -> None:
        raise _Terminated(number)

    endings = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]
    deadly = [one for one in endings if signal.getsignal(one) == signal.SIG_DFL]  # `nohup` ignores one on purpose
    for ending in deadly:
        signal.signal(ending, unwind)
    try:
        yield
    finally:
        for ending in deadly:
            signal.signal(ending, signal.SIG_DFL)


def _load(name: str) -> ModuleType:
    """Libraries make many objects and no garbage. Collecting among them would slow both the start and the exit."""
    if name not in sys.modules:
        gc.disable()
        try:
            import_module(name)
        finally:
            gc.freeze()
            gc.enable()
    return sys.modules[name]


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    arguments, rest = parser.parse_known_args(argv)
    # argparse stops collecting paths at the first option, but users put options anywhere.
    listed = getattr(arguments, "paths", getattr(arguments, "words", None))
    if rest and (listed is None or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if listed is not None:
        listed += rest
    module, function = ("doctor:version" if arguments.version else arguments.handler).split(":")
    console = Console(arguments.json)
    try:
        if module not in (
            "doctor",
            "gallery",
            "live",
            "log",
            "people",
        ):  # these report it themselves, or need no OpenCV
            check_libraries(OPENCV)
        with _unwinding_on_termination():
            getattr(_load(f"iris_desktop.cli.{module}"), function)(arguments, console)
        return console.status
    except IrisError as error:
        console.fail(error)
        return ERROR
    except _Terminated as ending:
        return ending.status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ERROR
    except Exception as error:
        console.fail(IrisError(report_crash(error)))
        return ERROR
