"""The scores that decide, each drawn against the score that a name needs."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from iris_desktop.methods.catalogue import METHODS
from iris_desktop.ui.theme import colours
from iris_desktop.ui.widgets.chart import LEFT, Chart, write
from iris_desktop.ui.widgets.person_colours import PersonColours
from iris_desktop.workflows.ranking import Standing

ROWS = 2  # people for each matcher: the best, and the runner-up who shows how far ahead that is
NAME_SHARE = 0.36  # of the width


def bar_length(score: float, needed: float) -> float:
    """From 0 to 1, with the threshold in the middle. Beyond it the scale closes up, so that any score fits."""
    share = max(score, 0) / needed
    return share / 2 if share <= 1 else 1 - 0.5 / share


class ScoreBars(Chart):
    def __init__(self, people: PersonColours) -> None:
        super().__init__("Deciding scores", lines=2 * (ROWS + 1.3))
        self.standings: Mapping[str, Standing] = {}
        self._people, self._named = people, ""

    def show_standings(self, standings: Mapping[str, Standing], named_id: str) -> None:
        if standings is not self.standings or named_id != self._named:
            self.standings, self._named = standings, named_id
            self.update()

    def paint(self, painter: QPainter) -> None:
        for at, (method, standing) in enumerate(self.standings.items()):
            area = QRectF(0, at * self.height() / 2, self.width(), self.height() / 2 - 4)
            self._paint_matcher(painter, METHODS[method].title, standing, area)

    def _paint_matcher(self, painter: QPainter, title: str, standing: Standing, area: QRectF) -> None:
        c, line = colours(), area.height() / (ROWS + 1)
        track = area.adjusted(NAME_SHARE * area.width(), line, -self.fontMetrics().horizontalAdvance("0000"), 0)
        self._write(painter, title, QRectF(area.x(), area.y(), area.width(), line), c.text, bold=True)
        if not standing.best:
            self._write(painter, "Nothing to compare from this picture.", area.adjusted(0, line, 0, -line), c.muted)
            return
        for at, (person, score) in enumerate(standing.best[:ROWS]):
            top, named = track.y() + at * line, person.id == self._named
            bar = QRectF(track.x(), top + 0.15 * line, track.width(), 0.7 * line)
            painter.fillRect(bar, QColor(c.window))
            bar.setWidth(max(2.0, bar.width() * bar_length(score, standing.needed)))
            painter.fillRect(bar, QColor(self._people.of(person.id)))
            name, figure = QRectF(0, top, track.x() - 6, line), QRectF(track.right() + 4, top, area.width(), line)
            self._write(painter, person.name, name, c.text if named else c.muted, named)
            self._write(painter, f"{max(score, 0):.0f}", figure, c.muted)
        middle = track.center().x()
        painter.setPen(QPen(QColor(c.text), 2))
        painter.drawLine(QPointF(middle, area.y() + 0.2 * line), QPointF(middle, area.bottom()))
        caption = QRectF(middle + 5, area.y(), area.right() - middle - 5, line)
        self._write(painter, f"needs {standing.needed:.0f}", caption, c.muted)

    def _write(self, painter: QPainter, text: str, area: QRectF, colour: str, bold: bool = False) -> None:
        font = QFont(self.font())
        font.setBold(bold)
        painter.setFont(font)
        fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
        write(painter, fitting, area, colour, LEFT)
