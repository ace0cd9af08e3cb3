"""Where the application keeps its files, and how it writes them safely."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs

from iris_desktop.errors import IrisError

APPLICATION = "iris-desktop"


class ForeignFileError(IrisError):
    """An output would replace a file that is not the same command's earlier output."""


def config_folder() -> Path:
    return platformdirs.user_config_path(APPLICATION, appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path(APPLICATION, appauthor=False)


def log_folder() -> Path:
    return platformdirs.user_log_path(APPLICATION, appauthor=False)


def is_absent(path: Path) -> bool:
    """Raises OSError where it cannot tell. `Path.exists` would take a file in a forbidden folder for none."""
    try:
        path.stat()
    except FileNotFoundError, NotADirectoryError:
        return True
    return False


def check_replaceable(path: Path, kind: str, is_own: Callable[[IO[bytes]], bool]) -> None:
    """Pass if nothing would be lost at `path`: it is absent, empty, or of the `kind` that `is_own` recognises."""
    try:
        if is_absent(path):
            return
        if path.is_file():
            with path.open("rb") as file:
                if not path.stat().st_size or is_own(file):
                    return
    except OSError as error:
        raise ForeignFileError(f"{path} cannot be read ({error.strerror}), so it was left alone.") from error
    raise ForeignFileError(f"{path} exists and is not {kind}, so it was left alone. Move it, or write elsewhere.")


def starts_with(mark: bytes) -> Callable[[IO[bytes]], bool]:
    return lambda file: file.read(len(mark)) == mark


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write an owner-only file that appears whole, and on disk, or not at all. A link keeps pointing at it."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
    try:
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
