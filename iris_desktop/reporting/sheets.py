"""Rows as CSV that a spreadsheet opens as plain text, and the writing of any export."""

import csv
import io
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

from iris_desktop.errors import IrisError
from iris_desktop.files import check_replaceable, replacing, starts_with
from iris_desktop.plain_text import one_line

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    if not cell.isprintable():
        cell = one_line(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


@contextmanager
def exporting(path: Path, kind: str, is_own: Callable[[IO[bytes]], bool]) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and replaces only one of its own `kind`."""
    check_replaceable(path, kind, is_own)
    try:
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise IrisError(f"Cannot write {path}: {error.strerror}.") from error


@dataclass(frozen=True)
class Sheet:
    """One kind of CSV export, known again by its headings."""

    title: str
    headings: Sequence[str]

    def lines(self, rows: Iterable[Iterable[str]]) -> Iterator[str]:
        """The headings and then each row, with their line ends."""
        line = io.StringIO()
        writer = csv.writer(line, quoting=csv.QUOTE_ALL)
        for row in chain([self.headings], rows):
            writer.writerow(map(_inert, row))
            yield line.getvalue()
            line.seek(0)
            line.truncate()

    def encoded(self, rows: Iterable[Iterable[str]]) -> bytes:
        return BOM_UTF8 + "".join(self.lines(rows)).encode()  # Excel reads UTF-8 only after this mark

    def write(self, path: Path, rows: Iterable[Iterable[str]]) -> int:
        """Row by row, so that a long log is never all in memory. Gives the number of rows."""
        lines = 0
        with exporting(path, f"an earlier export of {self.title.lower()}", starts_with(self.encoded([]))) as file:
            file.write(BOM_UTF8)
            for line in self.lines(rows):
                file.write(line.encode())
                lines += 1
        return lines - 1
