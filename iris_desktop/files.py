"""Where the application keeps its files, and how it writes them safely."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs

APPLICATION = "iris-desktop"


def config_folder() -> Path:
    return platformdirs.user_config_path(APPLICATION, appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path(APPLICATION, appauthor=False)


def log_folder() -> Path:
    return platformdirs.user_log_path(APPLICATION, appauthor=False)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write an owner-only file that appears whole, and on disk, or not at all."""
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
