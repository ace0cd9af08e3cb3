"""The log of unexpected errors. It says where each happened and holds no values, so no names or biometrics."""

import os
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from iris_desktop.files import log_folder

MAX_BYTES = 2**20  # past this the log starts again


def log_file() -> Path:
    return log_folder() / "errors.log"


def report_crash(error: BaseException) -> str:
    """Log an error, and give the sentence to show. Its message is left out of the log, as it may quote data."""
    path, stack = log_file(), "".join(traceback.format_tb(error.__traceback__))
    with suppress(OSError):  # a full disk may be the very cause
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = "w" if path.exists() and path.stat().st_size > MAX_BYTES else "a"
        with open(path, mode, encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {type(error).__name__}\n{stack}\n")
    return f"Something unexpected went wrong ({type(error).__name__}: {error}). Details are in {path}."
