"""The event log, with filters and export."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from iris_desktop.codes import EventKind
from iris_desktop.gallery.retention import log_days
from iris_desktop.messages import EVENT_KINDS
from iris_desktop.progress import Progress
from iris_desktop.reporting.days import Days
from iris_desktop.reporting.event_log import LOG_SHEET, LogFilter, LogRow
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import button, choice, column, entry, label, row
from iris_desktop.ui.widgets.log_reader import LogReader
from iris_desktop.ui.widgets.table import Table
from iris_desktop.workflows.gallery_cache import GalleryCache

PERIODS = {0: "Any time", 1: "Today", 7: "Last 7 days", 30: "Last 30 days"}
SHOWN = 2000  # rows; the filters and the export reach the whole log


class _Choices(NamedTuple):
    kind: EventKind | None = None
    period: int = 0
    text: str = ""

    def rows(self, cache: GalleryCache) -> Iterator[LogRow]:
        """The days are worked out at each reading, since today moves on."""
        days = Days.latest(self.period) if self.period else Days()
        return LogFilter(self.kind, days, self.text).rows(cache.gallery, cache.people)


class _Reading(NamedTuple):
    rows: list[LogRow]  # one more than is shown, if there are more
    days_kept: int


def _read(choices: _Choices, cache: GalleryCache, progress: Progress) -> _Reading:
    rows = progress(choices.rows(cache), None, "Reading the log")
    return _Reading(list(islice(rows, SHOWN + 1)), log_days(cache.gallery))


class LogPage(QWidget):
    def __init__(self, client: StationClient) -> None:
        super().__init__()
        self._choices = _Choices()
        self._reader = LogReader(self, client, self._show)
        self.search = entry("Search the log", "Search by name or ID")
        self.search.textChanged.connect(lambda text: self._narrow(text=text))
        kinds: dict[EventKind | None, str] = {None: "All events"}
        kinds.update(EVENT_KINDS.items())
        self.kind = choice("Kind of event", kinds, None, lambda kind: self._narrow(kind=kind))
        self.period = choice("Period", PERIODS, 0, lambda days: self._narrow(period=days))
        self.table: Table[LogRow] = Table("Events", ["Time", "Event", "Name", "ID", "Details"], tuple, selectable=True)
        self.table.fit_columns(
            "0000-00-00 00:00:000", "Samples replaced 00", "A fairly long person's name", "A-0000000000"
        )
        self.count = label(role="muted")
        layout = column(
            row((self.search, 1), self.kind, self.period, button("Export CSV…", self._export)),
            (self.table, 1),
            self.count,
        )
        layout.setContentsMargins(6, 6, 6, 6)
        self.setLayout(layout)
        self._narrow()

    def _narrow(self, **changes: Any) -> None:
        self._choices = self._choices._replace(**changes)
        self.count.setText("Reading…")
        self._reader.follow(partial(_read, self._choices))

    def _show(self, reading: _Reading) -> None:
        self.table.set_items(reading.rows[:SHOWN])
        if len(reading.rows) > SHOWN:
            shown = f"The newest {SHOWN:,} are shown. The search, the filters and the export reach them all."
        else:
            shown = f"{len(reading.rows):,} shown."
        self.count.setText(f"{shown} Events are kept for {reading.days_kept} days.")

    def _export(self) -> None:
        self._reader.export(LOG_SHEET, self._choices.rows, "events.csv")
