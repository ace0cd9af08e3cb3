"""Who was seen on each day of a range."""

from functools import partial

from PySide6.QtWidgets import QWidget

from iris_desktop.errors import IrisError
from iris_desktop.progress import Progress
from iris_desktop.reporting.attendance import ATTENDANCE_SHEET, AttendanceRow, attendance
from iris_desktop.reporting.days import Days
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import STRETCH, button, column, label, row, show_text
from iris_desktop.ui.widgets.date_entry import DateEntry
from iris_desktop.ui.widgets.log_reader import LogReader
from iris_desktop.ui.widgets.table import Table
from iris_desktop.workflows.gallery_cache import GalleryCache

PERIODS = {"Today": 1, "7 days": 7, "30 days": 30}


def _read(first: str, last: str, cache: GalleryCache, progress: Progress) -> list[AttendanceRow]:
    """The days are worked out at each reading, since "today" moves on."""
    return attendance(cache.gallery, Days.typed(first, last), cache.people, progress)


class AttendancePage(QWidget):
    def __init__(self, client: StationClient) -> None:
        super().__init__()
        self._reader = LogReader(self, client, self._show)
        self.first, self.last = DateEntry("First day", "Any"), DateEntry("Last day", "Any")
        headings = ["Date", "Name", "ID", "First seen", "Last seen", "Result"]
        self.table: Table[AttendanceRow] = Table("Attendance", headings, tuple, selectable=True)
        self.table.fit_columns(
            "0000-00-00 000",
            "A long name, with room for a second surname",
            "A-0000000000000",
            "00:00:00 00000",
            "00:00:00 00000",
        )
        self.count = label(role="muted")
        self.save = button("Export CSV…", self._export)
        periods = (button(text, partial(self._show_last, days)) for text, days in PERIODS.items())
        choices = row(*periods, label("From"), self.first, label("to"), self.last, STRETCH, self.save)
        layout = column(choices, (self.table, 1), self.count)
        layout.setContentsMargins(6, 6, 6, 6)
        self.setLayout(layout)
        for end in (self.first, self.last):
            end.line.textChanged.connect(self._take_days)
        self._show_last(1)

    def _show_last(self, days: int) -> None:
        self.first.line.setText(str(Days.latest(days).first) if days > 1 else "today")
        self.last.line.setText("today")

    def _take_days(self) -> None:
        self.table.set_items([])
        self.save.setEnabled(False)
        first, last = self.first.line.text(), self.last.line.text()
        try:
            Days.typed(first, last)
        except IrisError as error:
            show_text(self.count, str(error), "problem")
            self._reader.follow(None)
        else:
            show_text(self.count, "Reading…", "muted")
            self._reader.follow(partial(_read, first, last))

    def _show(self, rows: list[AttendanceRow]) -> None:
        self.table.set_items(rows)
        self.save.setEnabled(True)
        show_text(self.count, f"{len(rows):,} shown, one row for each person and day.", "muted")

    def _export(self) -> None:
        shown = self.table.items
        self._reader.export(ATTENDANCE_SHEET, lambda _: shown, "attendance.csv")
