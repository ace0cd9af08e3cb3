"""Local days and times, from the UTC times that the gallery stores."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Self

from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import checked_day

# No log reaches beyond these, and every system can tell their local midnights.
EARLIEST, LATEST = date(1971, 1, 1), date(2999, 1, 1)


def local_time(stored: str) -> str:
    """As 2030-01-31 23:59:59."""
    return datetime.fromisoformat(stored).astimezone().isoformat(" ")[:19]


def local_day(stored: str) -> str:
    """A stand-in's date is 1970, which not every system can put in local time."""
    return local_time(stored)[:10] if stored >= EARLIEST.isoformat() else stored[:10]


@dataclass(frozen=True)
class Days:
    """A range of local days, both ends included."""

    first: date = EARLIEST
    last: date = LATEST

    @classmethod
    def typed(cls, first: str | None, last: str | None) -> Self:
        """Each is a date, "today", or empty for no limit."""
        days = cls(_day(first, EARLIEST), _day(last, LATEST))
        if days.first > days.last:
            raise IrisError(f"The first day, {days.first}, is after the last, {days.last}.")
        return days

    @classmethod
    def latest(cls, count: int) -> Self:
        """So many days, counting today."""
        return cls(first=date.today() - timedelta(count - 1))

    @property
    def stored_times(self) -> tuple[str, str]:
        """The first moment, and the first one after the range."""
        return _midnight(self.first), _midnight(self.last + timedelta(1))


def _day(text: str | None, unlimited: date) -> date:
    if not text or not text.strip():
        return unlimited
    day = date.today() if text.strip().casefold() == "today" else checked_day(text)
    return min(max(day, EARLIEST), LATEST)


def _midnight(day: date) -> str:
    return datetime.combine(day, time()).astimezone(UTC).isoformat(timespec="milliseconds")
