"""Shows a CSV list as it was understood, before anyone is imported from it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from iris_desktop.errors import IrisError
from iris_desktop.ui.jobs import Jobs
from iris_desktop.ui.widgets.basic import STRETCH, button, choice, label, open_dialog, row, show_text
from iris_desktop.ui.widgets.table import Table
from iris_desktop.workflows.guest_list import Guest, GuestList, read_guest_list
from iris_desktop.workflows.latest import Latest
from iris_desktop.workflows.sheet_dates import DateOrder

ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western Windows (cp1252)",
    "utf-16": "Unicode text (utf-16)",
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "mac-roman": "Western Mac",
    "cp932": "Japanese (cp932)",
    "gb18030": "Chinese (gb18030)",
}
ORDERS: dict[DateOrder | None, str] = {
    None: "As the dates show",
    "dmy": "Day first (dmy)",
    "mdy": "Month first (mdy)",
}


def _cells(guest: Guest) -> list[str]:
    return [guest.person.name, guest.person.reference, guest.person.expires or "No expiry"]


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, jobs: Jobs, path: Path, confirmed: Callable[[Sequence[Guest]], None]) -> None:
        super().__init__(parent)
        self._path, self._reading = path, Latest[GuestList](jobs)
        self._encoding = "utf-8"
        self._order: DateOrder | None = None
        self.table: Table[Guest] = Table("People in the file", ["Name", "ID", "Valid until"], _cells)
        self.table.fit_columns("", "A-00000000000000000", "0000-00-00 0000")
        self.status, self.confirm = label(wrap=True), button("Import", self.accept, primary=True)
        self.encoding = choice("Encoding", ENCODINGS, self._encoding, self._set_encoding)
        self.order = choice("Order of dates", ORDERS, self._order, self._set_order)
        self.accepted.connect(lambda: confirmed(self.table.items))
        jobs.finished.connect(self._show)
        self._read()
        self.resize(parent.size() * 0.75)
        open_dialog(
            self,
            "Import expected people",
            row(label("Encoding"), self.encoding, label("Dates"), self.order, STRETCH),
            (self.table, 1),
            self.status,
            row(STRETCH, self.confirm, button("Cancel", self.reject)),
        )

    def _set_encoding(self, encoding: str) -> None:
        self._encoding = encoding
        self._read()

    def _set_order(self, order: DateOrder | None) -> None:
        self._order = order
        self._read()

    def _read(self) -> None:
        self.table.set_items([])
        self.confirm.setEnabled(False)
        show_text(self.status, "Reading…", "muted")
        self._reading.ask(self._path, partial(read_guest_list, self._path, self._encoding, self._order))

    def _show(self) -> None:
        try:
            listed = self._reading.take(self._path)
        except IrisError as error:
            show_text(self.status, str(error), "problem")
            return
        if listed:
            unused = f" Columns not used: {', '.join(listed.unused)}." if listed.unused else ""
            show_text(self.status, f"People in the file: {len(listed.guests):,}.{unused}", "muted")
            self.table.set_items(listed.guests)
            self.confirm.setEnabled(True)
