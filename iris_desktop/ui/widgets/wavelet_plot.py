"""The iris's pattern as wavelet coefficients."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from iris_desktop.arrays import Array
from iris_desktop.methods.wavelet_scan import FIXED_THRESHOLD, scan
from iris_desktop.ui.theme import colours
from iris_desktop.ui.widgets.chart import RIGHT, Chart, hairline, polygon, rule, write

REACH = 4  # of the axis, to each side of zero
TITLE = f"Iris pattern as wavelets: those beyond ±{FIXED_THRESHOLD:g} are kept"


class Coefficients(Chart):
    def __init__(self) -> None:
        super().__init__("Wavelet coefficients", lines=4)
        self.kept = self._dropped = np.empty(0)

    def show_coefficients(self, coefficients: Array | None) -> None:
        values = np.empty(0) if coefficients is None else coefficients
        self.kept = scan(values, FIXED_THRESHOLD)
        self._dropped = values - self.kept
        self.update()

    def paint(self, painter: QPainter) -> None:
        c, line = colours(), self.line
        write(painter, TITLE, QRectF(0, 0, self.width(), line), c.text)
        area = QRectF(self.rect()).adjusted(2.5 * line, line + 2, -4, -2)
        for level in (-3, 0, 3):
            y = area.center().y() - area.height() * level / (2 * REACH)
            write(painter, str(level), QRectF(0, y - line / 2, area.left() - 6, line), c.muted, RIGHT)
        across = np.repeat(np.linspace(0, 1, len(self.kept)), 3)
        for values, colour in ((self._dropped, c.muted), (self.kept, c.accent)):
            up = np.full(len(across), 0.5)  # each stem goes out from the axis, and back
            up[1::3] += np.clip(values, -REACH, REACH) / (2 * REACH)
            painter.setPen(hairline(colour))
            painter.drawPolyline(polygon(area, across, up))
        for bound in (-FIXED_THRESHOLD, FIXED_THRESHOLD):
            rule(painter, area, 0.5 + bound / (2 * REACH), hairline(c.muted))
