"""Works through the files of a command, so that one bad file does not stop the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from iris_desktop.capture.pictures import is_video
from iris_desktop.capture.source import SourceError
from iris_desktop.cli.console import Console
from iris_desktop.debugging.mask_files import class_named
from iris_desktop.debugging.references import References
from iris_desktop.parallel import in_order
from iris_desktop.workers import in_workers

type Work[Result] = Callable[[str], Iterable[Result]]  # on one file


def masks_in(folder: Path | None, files: Sequence[str], iris_class: str | None) -> References | None:
    return References(folder, files, class_named(iris_class) if iris_class else None) if folder else None


def _attempt[Result](work: Work[Result], file: str) -> list[Result] | SourceError:
    try:
        return list(work(file))
    except SourceError as error:
        return error


def each_result[Result](
    files: Sequence[str], work: Work[Result], console: Console, for_stills: Work[Result] | None = None
) -> Iterator[tuple[str, Result]]:
    """Results in the files' order. Stills are read on every core; a video's results come as they are made.

    `for_stills` takes the place of `work` on stills, and may be sent to other processes.
    """

    def outcomes() -> Iterator[Iterable[Result] | SourceError]:
        spread = in_workers if for_stills else in_order
        for videos, run in groupby(files, is_video):
            listed = list(run)
            yield from map(work, listed) if videos else spread(partial(_attempt, for_stills or work), listed)

    for file, outcome in zip(files, console.progress(outcomes(), len(files), "Files"), strict=True):
        try:
            if isinstance(outcome, SourceError):
                raise outcome
            yield from ((file, result) for result in outcome)
        except SourceError as error:
            console.fail(error, file)
