"""Shows how near someone sits, and what each distance is good for."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from iris_desktop.reporting.framing import GAUGE, ZONES, gauge_place
from iris_desktop.ui.theme import colours


class DistanceGauge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Distance from the camera")
        self.setFixedHeight(3 * self.fontMetrics().height())
        self.diameter: float | None = None

    def show_diameter(self, diameter: float | None) -> None:
        if diameter != self.diameter:
            self.diameter = diameter
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, line = colours(), self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (low, high), name in zip(pairwise([*ZONES, GAUGE[1]]), ZONES.values(), strict=True):
                left, right = (self.width() * gauge_place(size) for size in (low, high))
                zone = QRectF(left + 1, line, right - left - 2, 2 * line)
                here = self.diameter is not None and low <= min(max(self.diameter, GAUGE[0]), GAUGE[1] - 1) < high
                painter.fillRect(zone, QColor(c.accent if here else c.border))
                painter.setPen(QColor(c.on_accent if here else c.text))
                painter.drawText(zone, Qt.AlignmentFlag.AlignCenter, name)
            if self.diameter:
                x = self.width() * gauge_place(self.diameter)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(c.text))
                painter.drawPolygon([QPointF(x - line / 2, 1), QPointF(x + line / 2, 1), QPointF(x, line - 1)])
