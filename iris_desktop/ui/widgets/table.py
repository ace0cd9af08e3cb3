"""A read-only table that stays quick with any number of rows."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

Index = QModelIndex | QPersistentModelIndex
_DISPLAY = int(Qt.ItemDataRole.DisplayRole)


class _Model(QAbstractTableModel):
    def __init__(self, headers: Sequence[str], cells: Callable[[Any], Sequence[str]]) -> None:
        super().__init__()
        self.items: Sequence[Any] = ()
        self._headers, self._cells = headers, cells

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.items)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headers)

    def data(self, index: Index, role: int = _DISPLAY) -> str | None:
        return self._cells(self.items[index.row()])[index.column()] if role == _DISPLAY else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> str | None:
        return self._headers[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None


class Table[Item](QTableView):
    def __init__(
        self, name: str, headers: Sequence[str], cells: Callable[[Item], Sequence[str]], selectable: bool = False
    ) -> None:
        super().__init__()
        self._model = _Model(headers, cells)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection if selectable else self.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(round(self.fontMetrics().height() * (2.0 if selectable else 1.3)))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)

    def fit_columns(self, *examples: str) -> None:
        """Make the first columns as wide as these texts. The rest, and any with no text, share what is left."""
        for at, example in enumerate(examples):
            if example:
                self.horizontalHeader().setSectionResizeMode(at, QHeaderView.ResizeMode.Interactive)
                self.setColumnWidth(at, self.fontMetrics().horizontalAdvance(example))

    @property
    def items(self) -> Sequence[Item]:
        return self._model.items

    def set_items(self, items: Sequence[Item]) -> None:
        self._model.beginResetModel()
        self._model.items = items
        self._model.endResetModel()

    def selected(self) -> list[Item]:
        spans = self.selectionModel().selection()
        rows = {row for at in range(spans.size()) for row in range(spans.at(at).top(), spans.at(at).bottom() + 1)}
        return [self.items[row] for row in sorted(rows)]
