"""Choosing the long-expired for deletion, and the receipts that any deletion gives."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QSpinBox, QWidget
from shiboken6 import isValid

from iris_desktop.gallery.records import Person, Receipt
from iris_desktop.reporting.personal_data import receipts_text, write_receipts
from iris_desktop.ui.dialogs import pickers
from iris_desktop.ui.jobs import Jobs
from iris_desktop.ui.widgets.basic import STRETCH, button, label, open_dialog, row, show_text
from iris_desktop.ui.widgets.table import Table
from iris_desktop.workflows.expiry import long_expired

WARNING = (
    "This cannot be undone in this gallery. "
    "Earlier backups still hold them, and can be restored into a new gallery, so delete those too."
)
LONG_DAYS = 90
SHOWN_RECEIPTS = 200


def _cells(person: Person) -> list[str]:
    return [person.name, person.reference, person.expires or ""]


def ask_long_expired(
    parent: QWidget, people: Sequence[Person], delete: Callable[[int, Collection[str]], None]
) -> QDialog:
    """`delete` is given the days, and the ids of those who were shown."""
    dialog, days = QDialog(parent), QSpinBox()
    table: Table[Person] = Table("Expired people", ["Name", "ID", "Last valid day"], _cells)
    confirm, cancel = button("Delete", dialog.accept), button("Cancel", dialog.reject)

    def show() -> None:
        table.set_items(long_expired(people, days.value()))
        confirm.setText(f"Delete {len(table.items):,}")
        confirm.setEnabled(bool(table.items))

    days.setAccessibleName("Days expired")
    days.setRange(1, 36500)
    days.valueChanged.connect(show)
    days.setValue(LONG_DAYS)
    dialog.accepted.connect(lambda: delete(days.value(), {person.id for person in table.items}))
    dialog.resize(parent.size() * 0.7)
    open_dialog(
        dialog,
        "Delete expired people",
        row(label("Everyone expired for at least"), days, label("days"), STRETCH),
        (table, 1),
        label(WARNING, "muted", wrap=True),
        row(STRETCH, confirm, cancel),
    )
    cancel.setDefault(True)
    return dialog


def show_receipts(parent: QWidget, jobs: Jobs, receipts: Sequence[Receipt]) -> QDialog:
    dialog, text = QDialog(parent), QPlainTextEdit(receipts_text(receipts[:SHOWN_RECEIPTS]))
    text.setAccessibleName("Receipts")
    text.setReadOnly(True)
    status = label("Save it now if it is wanted: the gallery keeps only its number.", "muted", wrap=True)

    def saved(path: Path) -> None:
        if isValid(status):  # the dialog may have been closed meanwhile
            show_text(status, f"Saved {path}.", "success")

    def save() -> None:
        if path := pickers.new_file(dialog, "Save the receipt", f"receipt-{receipts[0].number[:8]}.txt"):
            jobs.run(lambda: write_receipts(path, receipts), lambda _: saved(path))

    dialog.resize(parent.size() * 0.7)
    answers = row(STRETCH, button("Save receipt…", save, primary=True), button("Close", dialog.accept))
    heading = f"People deleted: {len(receipts):,}"
    if len(receipts) > SHOWN_RECEIPTS:
        heading += f". The first {SHOWN_RECEIPTS} are shown, and the saved file has them all."
    open_dialog(dialog, "Deletion receipt", label(heading, "heading"), text, status, answers)
    return dialog
