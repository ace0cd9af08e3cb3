"""A date that is typed as plain text, or picked from a calendar."""

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QCalendarWidget, QMenu, QWidget, QWidgetAction

from iris_desktop.ui.widgets.basic import button, entry, row


class DateEntry(QWidget):
    """What is typed stays as typed, for whoever uses it to check. Qt's date editor drops keys without a word."""

    def __init__(self, name: str, placeholder: str = "YYYY-MM-DD") -> None:
        super().__init__()
        self.line, self.calendar = entry(name, placeholder), QCalendarWidget()
        self.line.setMinimumWidth(self.fontMetrics().horizontalAdvance("0000-00-00000"))
        self.calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        self.calendar.setMinimumSize(20 * self.fontMetrics().height(), 15 * self.fontMetrics().height())
        for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):  # Qt's red is illegible in the dark theme
            self.calendar.setWeekdayTextFormat(weekend, QTextCharFormat())
        self._popup = QMenu(self)
        holder = QWidgetAction(self._popup)
        holder.setDefaultWidget(self.calendar)
        self._popup.addAction(holder)
        self.pick = button("Pick…", self._open_calendar)
        self.pick.setAccessibleName(f"Pick: {name}")
        self.calendar.clicked.connect(self._take)
        self.calendar.activated.connect(self._take)
        self.setFocusProxy(self.line)
        self.setLayout(row((self.line, 1), self.pick))

    def _open_calendar(self) -> None:
        typed = QDate.fromString(self.line.text().strip(), Qt.DateFormat.ISODate)
        self.calendar.setSelectedDate(typed if typed.isValid() else QDate.currentDate())
        self._popup.popup(self.mapToGlobal(self.rect().bottomLeft()))
        self.calendar.setFocus()

    def _take(self, day: QDate) -> None:
        self._popup.close()
        self.line.setText(day.toString(Qt.DateFormat.ISODate))
