"""What the live charts share. They paint themselves: pyqtgraph would add 0.5 s to the launch, and 33 MB."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget
from shiboken6 import VoidPtr

from iris_desktop.arrays import Array
from iris_desktop.ui.theme import colours

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def polygon(area: QRectF, across: Array, up: Array) -> QPolygonF:
    """Points given as shares of the area, from its bottom left. They are copied in at once, as each alone is slow."""
    points = QPolygonF()
    points.resize(len(across))
    if len(across):
        writable = VoidPtr(points.data(), 16 * len(across), True)  # type: ignore[call-arg, arg-type]
        memory = np.frombuffer(writable, np.float64)  # type: ignore[call-overload]
        memory[0::2] = area.left() + area.width() * across
        memory[1::2] = area.bottom() - area.height() * up
    return points


def hairline(colour: str, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """Any wider pen is many times slower."""
    return QPen(QColor(colour), 0, style)


def write(painter: QPainter, text: str, area: QRectF, colour: str, place: Qt.AlignmentFlag = CENTRE) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(area, place | Qt.TextFlag.TextDontClip, text)


def rule(painter: QPainter, area: QRectF, up: float, pen: QPen) -> None:
    """A level line, at this share of the area's height."""
    y = round(area.bottom() - up * area.height()) + 0.5
    painter.setPen(pen)
    painter.drawLine(QLineF(area.left(), y, area.right(), y))


class Chart(QWidget):
    """It fills its own background, so that the card beneath is not painted again with it."""

    def __init__(self, name: str, lines: float) -> None:
        """It needs the height of so many lines of text."""
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._lines = lines

    @property
    def line(self) -> int:
        return self.fontMetrics().height()

    def minimumSizeHint(self) -> QSize:
        return QSize(16 * self.line, round(self._lines * self.line))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().panel))
            self.paint(painter)

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError
