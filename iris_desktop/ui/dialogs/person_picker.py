"""A searchable list of people, and a dialog that picks one from it."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDialog, QWidget

from iris_desktop.codes import Evidence
from iris_desktop.gallery.records import Person, searchable
from iris_desktop.messages import KNOWN_BY
from iris_desktop.reporting.days import local_day
from iris_desktop.ui.widgets.basic import STRETCH, button, column, entry, open_dialog, row
from iris_desktop.ui.widgets.table import Table

type Listed = tuple[str, Person]  # with the words that they are sorted and searched by


def _with_words(person: Person, before: Listed | None) -> Listed:
    """Folding thousands of names again at each change would stall the window."""
    if before and before[1] is person:
        return before
    return searchable(f"{person.name} {person.reference}"), person


class PersonList(QWidget):
    changed = Signal()  # those listed, or those selected

    def __init__(self, detailed: bool = False) -> None:
        super().__init__()
        self._detailed = detailed
        self.flagged: set[str] = set()
        self.evidence_for: Callable[[str], Evidence | None] = lambda person_id: None
        self._everyone: list[Listed] = []
        self.search = entry("Search people", "Search by name or ID")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._filter)
        headings = ["Name", "ID", "Enrolled", *(["Known by"] if detailed else []), "Status"]
        self.table: Table[Person] = Table("People", headings, self._cells, selectable=True)
        known_by = ["Iris and eye region 0"] if detailed else []
        self.table.fit_columns("", "A-0000000000", "0000-00-00 00", *known_by, "Until 0000-00-00 00")
        self.setLayout(column(self.search, (self.table, 1)))
        self.table.selectionModel().selectionChanged.connect(self.changed)
        self.table.model().modelReset.connect(self.changed)

    def _cells(self, person: Person) -> list[str]:
        enrolled = "Not yet" if person.expected else local_day(person.enrolled)
        known_by = ["" if person.expected else KNOWN_BY[self.evidence_for(person.id)]] if self._detailed else []
        return [person.name, person.reference, enrolled, *known_by, self._status(person)]

    def _status(self, person: Person) -> str:
        if person.expired:
            return "Expired"
        if person.expected:
            return "Expected"
        if person.id in self.flagged:
            return "Enrol again"
        return f"Until {person.expires}" if person.expires else ""

    def set_people(self, people: Sequence[Person]) -> None:
        """One selected person stays selected."""
        chosen = self.table.selected()
        known = {person.id: (words, person) for words, person in self._everyone}
        self._everyone = sorted((_with_words(person, known.get(person.id)) for person in people), key=itemgetter(0))
        with QSignalBlocker(self):
            self._filter()
            if len(chosen) == 1:
                self._select(chosen[0].id)
        self.changed.emit()

    def _select(self, person_id: str) -> None:
        for at, person in enumerate(self.table.items):
            if person.id == person_id:
                self.table.selectRow(at)

    def _filter(self) -> None:
        shown = self._everyone
        for word in searchable(self.search.text()).split():
            shown = [pair for pair in shown if word in pair[0]]
        self.table.set_items([person for _, person in shown])


def pick_person(
    parent: QWidget, title: str, action: str, people: Sequence[Person], picked: Callable[[Person], None]
) -> QDialog:
    dialog, listing = QDialog(parent), PersonList()

    def candidates() -> Sequence[Person]:
        """A search that leaves one person needs no click."""
        return listing.table.selected() or listing.table.items

    def choose() -> None:
        if len(chosen := candidates()) == 1:
            picked(chosen[0])
            dialog.accept()

    confirm = button(action, choose, primary=True)
    listing.changed.connect(lambda: confirm.setEnabled(len(candidates()) == 1))
    listing.set_people(people)
    listing.table.doubleClicked.connect(choose)
    dialog.resize(parent.size() * 0.7)
    open_dialog(dialog, title, listing, row(STRETCH, confirm, button("Cancel", dialog.reject)))
    confirm.setDefault(True)
    return dialog
