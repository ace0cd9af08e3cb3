"""Results to standard output, progress and errors to standard error, and the exit status that they add up to."""

import getpass
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping

lazy from tqdm import tqdm

from iris_desktop.errors import IrisError
from iris_desktop.plain_text import one_line

DONE, REFUSED, ERROR = 0, 1, 2
PASSPHRASE_VARIABLE = "IRIS_DESKTOP_PASSPHRASE"


class Console:
    def __init__(self, as_json: bool) -> None:
        self.as_json, self.status = as_json, DONE
        self._bars = 0
        # Windows gives a pipe or a file its old code page, which lacks most of the world's letters.
        encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=encoding, errors="backslashreplace")

    def _write(self, text: str, error: bool = False) -> None:
        stream = sys.stderr if error else sys.stdout
        print("\r\033[K" if self._bars and sys.stderr.isatty() else "", end="", file=sys.stderr, flush=True)
        print(text, file=stream, flush=True)

    def say(self, record: Mapping[str, object], text: str, status: int = DONE) -> None:
        self.say_lines(record, [text], status)

    def say_lines(self, record: Mapping[str, object], lines: Iterable[str], status: int = DONE) -> None:
        """Each stays one line, so that no name in it can forge a result or drive the terminal."""
        self.status = max(self.status, status)
        self._write(json.dumps(record) if self.as_json else "\n".join(map(one_line, lines)))

    def note(self, text: str) -> None:
        self._write(one_line(text), error=True)

    def fail(self, error: Exception, file: str | None = None) -> None:
        self.status = ERROR
        if self.as_json and file is not None:
            self.say({"file": file, "error": str(error)}, "")
        else:
            self.note(f"{'iris-desktop' if file is None else file}: {error}")

    def progress[T](self, items: Iterable[T], total: int | None, label: str) -> Iterable[T]:
        """A bar appears once the work has taken a moment; less often if standard error is a log."""
        if total == 1:
            yield from items
            return
        self._bars += 1
        try:
            yield from tqdm(
                items, one_line(label), total, leave=False, delay=0.5, mininterval=0.1 if sys.stderr.isatty() else 5
            )
        finally:
            self._bars -= 1

    def passphrase(self, purpose: str, confirm: bool = False) -> str:
        if given := os.environ.get(PASSPHRASE_VARIABLE):
            return given
        if not sys.stdin.isatty():
            raise IrisError(f"A passphrase is needed for {purpose}. Set {PASSPHRASE_VARIABLE}.")
        typed = getpass.getpass(f"Passphrase for {purpose}: ")
        if confirm and getpass.getpass("Once more: ") != typed:
            raise IrisError("The two passphrases differ.")
        return typed
