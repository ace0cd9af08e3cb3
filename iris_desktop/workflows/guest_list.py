"""Reads a list of people from CSV, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import Person, checked_person, reference_key
from iris_desktop.workflows.sheet_dates import DateOrder, order_shown_by, read_date

MAX_BYTES, MAX_PEOPLE = 20 * 2**20, 100_000
MAX_TITLE_ROWS = 30  # above the headings
DELIMITERS = ",;\t|"
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}

# What each column may be headed, in lower case, without spaces, punctuation or anything in brackets.
_HEADINGS = {
    "name": r"(full|display|person|visitor|guest|employee|member|student|staff)?name|person|visitor|guest",
    "given": r"(first|given|fore)names?",
    "family": r"(last|family|sur)name",
    "id": r"(badge|card|person|visitor|guest|employee|member|student|staff|user)?(id|ref|reference)(no|number)?"
    r"|(badge|card|employee|member|student|staff)(no|number)|badge",
    "expiry": r"(expiry|expires|expiration|expire)(date|on|at)?"
    r"|valid(until|to|thru|through)|until|enddate|lastvalidday",
}
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="(.*)"|\'([=+\-@\d].*)', re.DOTALL)  # the two ways to keep a spreadsheet off a cell


class GuestListError(IrisError):
    pass


@dataclass(frozen=True)
class Guest:
    line: int  # of the file
    person: Person


@dataclass(frozen=True)
class GuestList:
    guests: list[Guest]
    unused: list[str]  # the headings of the columns that were not read


type Row = tuple[int, list[str]]  # its line, and its cells


def read_guest_list(path: Path, encoding: str = "utf-8", order: DateOrder | None = None) -> GuestList:
    """Everyone in the file, or an error that names the first line at fault. `order` settles dates like 01/02/2030."""
    try:
        headings, rows = _table(_text(path, encoding))
        columns = _columns(headings)
        unused = [heading for at, heading in enumerate(headings) if heading and at not in columns.values()]
        return GuestList(_guests(rows, columns, order), unused)
    except GuestListError as error:
        raise GuestListError(f"{path.name}: {error}") from None


def _text(path: Path, encoding: str) -> str:
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        raise GuestListError("This is a workbook. Save it as “CSV UTF-8” first.")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise GuestListError(f"A list can be at most {MAX_BYTES // 2**20} MB.")
        return content.decode(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise GuestListError(f"It cannot be read: {error.strerror}.") from error
    except LookupError:
        raise GuestListError(f"There is no text encoding called {encoding}.") from None
    except UnicodeError:
        raise GuestListError(
            f"This is not {encoding} text. Save it as “CSV UTF-8”, or give its encoding, such as cp1252 or utf-16."
        ) from None


def _cell(text: str) -> str:
    text = text.strip()
    kept = _KEPT_AS_TEXT.fullmatch(text)
    return "".join(kept.groups("")) if kept else text


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Those that hold anything."""
    reader, line = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for row in reader:
            if any(cells := [_cell(cell) for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise GuestListError(f"Line {line} is not CSV ({error}).") from None


def _meaning(heading: str) -> str | None:
    plain = re.sub(r"\(.*\)|[\W_]", "", heading.casefold())
    return next((meaning for meaning, pattern in _HEADINGS.items() if re.fullmatch(pattern, plain)), None)


def _table(text: str) -> tuple[list[str], list[Row]]:
    """The headings and the rows below them. The headings also show which delimiter the file has."""
    candidates = []
    for delimiter in DELIMITERS:
        for line, cells in islice(_rows(text, delimiter), MAX_TITLE_ROWS):
            meanings = set(map(_meaning, cells)) - {None}
            if meanings & {"name", "given", "family"}:
                candidates.append((len(meanings), -line, delimiter, cells))
    if not candidates:
        raise GuestListError("No row of headings was found. Put Name, ID and Expiry above the columns.")
    _, above, delimiter, headings = max(candidates, key=lambda candidate: candidate[:2])
    if len(headings) == 1:  # a spreadsheet that delimits with semicolons leaves "Family, Given" unquoted
        delimiter = "\t"
    rows = [(line, cells) for line, cells in _rows(text, delimiter) if line > -above and cells != headings]
    if len(rows) > MAX_PEOPLE:
        raise GuestListError(f"A list can hold at most {MAX_PEOPLE:,} people.")
    for line, cells in rows:
        if any(cells[len(headings) :]):
            raise GuestListError(f"Line {line} has more cells than there are headings. Is a “{delimiter}” unquoted?")
    return headings, rows


def _columns(headings: Sequence[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, heading in enumerate(headings):
        if (meaning := _meaning(heading)) in columns:
            raise GuestListError(f"“{headings[columns[meaning]]}” and “{heading}” mean the same. Remove or rename one.")
        if meaning:
            columns[meaning] = at
    if {"name", "given", "family"} <= columns.keys():
        del columns["given"], columns["family"]
    return columns


def _guests(rows: Sequence[Row], columns: dict[str, int], order: DateOrder | None) -> list[Guest]:
    fields = [(line, {name: cells[at] for name, at in columns.items() if at < len(cells)}) for line, cells in rows]
    order = order or order_shown_by(cells.get("expiry", "") for _, cells in fields)
    guests: list[Guest] = []
    by_reference: dict[str, Guest] = {}
    for line, cells in fields:
        try:
            guest = Guest(line, _person(cells, order))
        except IrisError as error:
            raise GuestListError(f"Line {line}: {error}") from None
        person = guest.person
        first = by_reference.setdefault(reference_key(person.reference), guest) if person.reference else guest
        if first is guest:
            guests.append(guest)
        elif (first.person.name, first.person.expires) != (person.name, person.expires):
            raise GuestListError(f"Lines {first.line} and {line} both have the ID {person.reference}.")
    if not guests:
        raise GuestListError("There is nobody below the headings.")
    return guests


def _person(cells: dict[str, str], order: DateOrder | None) -> Person:
    if any(cell.count("\n") > 1 or re.search(f"[{DELIMITERS}].*\n", cell) for cell in cells.values()):
        raise GuestListError("A cell runs on into the next lines. Is a quotation mark left open?")
    name, reference = " ".join(cells.get(part, "") for part in ("given", "name", "family")), cells.get("id", "")
    if _ROUNDED_NUMBER.fullmatch(reference):
        raise GuestListError(f"The spreadsheet has rounded the ID to {reference}. Format that column as text.")
    expires = read_date(cells.get("expiry", ""), order)
    return checked_person(Person(name, reference=reference, expires=str(expires or ""), expected=True))
