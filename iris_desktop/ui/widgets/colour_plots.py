"""The iris's colours as histograms, and how far they are from other people's."""

from collections import deque
from collections.abc import Sequence
from math import log10

import cv2
import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from iris_desktop.arrays import Array
from iris_desktop.methods.colour_pdf import BINS, CHANNELS
from iris_desktop.ui.theme import colours
from iris_desktop.ui.widgets.chart import LEFT, RIGHT, Chart, hairline, polygon, rule, write
from iris_desktop.ui.widgets.person_colours import PersonColours
from iris_desktop.workflows.ranking import ColourScore

CHANNEL_NAMES = {
    "H": "Hue",
    "S": "Saturation",
    "I": "Intensity",
    "Y": "Brightness",
    "Cb": "Blueness",
    "Cr": "Redness",
}
HISTORY = 10.0  # seconds
SMOOTHING = 40.0  # bins of blur, times the root of the iris's pixels: about 3 for an iris of 16 px, and none close up
# Divergences are drawn by their logarithm, upside down: the best is on top, and is no less visible than the worst.
ALIKE, UNLIKE = 0.003, 10.0  # nats
BARS_SHARE = 0.7  # of the width; the history has the rest


def smoothed(pdf: Array) -> Array:
    """For drawing only. A small iris has so few pixels that its histogram is a row of spikes."""
    floor = float(pdf.min())  # one pixel's worth was added to each bin
    pixels = max(1 / floor - BINS, 1.0)
    blurred = cv2.GaussianBlur(pdf[None] - floor, (0, 0), SMOOTHING / pixels**0.5 + 0.3)[0]
    return blurred / max(float(blurred.sum()), 1e-9)


def likeness(divergence: Array) -> Array:
    """The height at which a divergence is drawn, from 0 to 1."""
    return np.log10(UNLIKE / np.clip(divergence, ALIKE, UNLIKE)) / log10(UNLIKE / ALIKE)


class Histograms(Chart):
    """Each channel of this iris as a line, over someone else's as a filled shape."""

    def __init__(self) -> None:
        super().__init__("Colour histograms", lines=6)
        self.live: list[Array] = []  # by channel, smoothed
        self._other: list[Array] = []
        self._fill = ""

    def show_pdfs(self, live: Array | None, other: Array | None, other_colour: str) -> None:
        self.live = [] if live is None else [smoothed(pdf) for pdf in live]
        self._other = [] if other is None else [smoothed(pdf) for pdf in other]
        self._fill = other_colour
        self.update()

    def paint(self, painter: QPainter) -> None:
        c, line = colours(), self.line
        width, height = self.width() / 3, self.height() / 2
        for at, name in enumerate(CHANNELS):
            cell = QRectF(at % 3 * width, at // 3 * height, width, height).adjusted(line / 2, 0, -line / 2, -3)
            write(painter, f"{CHANNEL_NAMES[name]} ({name})", QRectF(cell.x(), cell.y(), cell.width(), line), c.text)
            area = cell.adjusted(0, line + 4, 0, 0)
            rule(painter, area, 0, hairline(c.border))
            if self.live:
                self._paint_channel(painter, area, self.live[at], self._other[at] if self._other else None)

    def _paint_channel(self, painter: QPainter, area: QRectF, live: Array, other: Array | None) -> None:
        top = max(float(live.max()), 0.0 if other is None else float(other.max()), 1e-9)
        across = np.linspace(0, 1, BINS)
        if other is not None:
            fill = QColor(self._fill)
            fill.setAlpha(130)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(fill)
            painter.drawPolygon(polygon(area, np.r_[0, across, 1], np.r_[0, other / top, 0]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(hairline(colours().text))
        painter.drawPolyline(polygon(area, across, live / top))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


class Divergences(Chart):
    """Each candidate's Kullback-Leibler divergence by channel, and one channel's over time."""

    def __init__(self, people: PersonColours) -> None:
        super().__init__("Kullback-Leibler divergences", lines=5.5)
        self._people = people
        self.channel = -1  # followed over time; the last is the mean
        self.heights: dict[str, Array] = {}  # by person: each channel's, and then the mean's
        self.history: deque[tuple[float, dict[str, Array]]] = deque()

    def forget(self) -> None:
        """So that one visitor's lines do not run on into the next one's."""
        self.history.clear()

    def show_scores(self, time: float, scores: Sequence[ColourScore]) -> None:
        in_place = sorted(scores, key=lambda score: self._people.place(score.key))  # nobody moves with their rank
        self.heights = {score.key: likeness(np.append(score.divergences, score.mean)) for score in in_place}
        if self.history and time < self.history[-1][0]:  # another source, with another clock
            self.forget()
        self.history.append((time, self.heights))
        while self.history[0][0] < time - HISTORY:
            self.history.popleft()
        self.update()

    def paint(self, painter: QPainter) -> None:
        c, line = colours(), self.line
        area = QRectF(self.rect()).adjusted(2.5 * line, line + 2, -4, -line - 2)
        bars = area.adjusted(0, 0, -(1 - BARS_SHARE) * area.width(), 0)
        past = area.adjusted(bars.width() + line, 0, 0, 0)
        for part, title in ((bars, "Taller is more alike (lower KLD)"), (past, f"Last {HISTORY:.0f} s")):
            write(painter, title, QRectF(part.x(), 0, part.width(), line), c.text)
            rule(painter, part, 0, hairline(c.border))
        for divergence in (0.01, 0.1, 1):
            up = float(likeness(np.array(divergence)))
            rule(painter, area, up, hairline(c.window))
            tick = QRectF(0, area.bottom() - up * area.height() - line / 2, area.left() - 6, line)
            write(painter, f"{divergence:g}", tick, c.muted, RIGHT)
        self._paint_bars(painter, bars)
        self._paint_history(painter, past)

    def _paint_bars(self, painter: QPainter, area: QRectF) -> None:
        names = [*CHANNELS, "mean"]
        group = area.width() / len(names)
        width = 0.27 * group
        for at, name in enumerate(names):
            left = area.x() + at * group
            write(painter, name, QRectF(left, area.bottom() + 2, group, self.line), colours().muted)
            left += (group - width * len(self.heights)) / 2
            for place, (key, heights) in enumerate(self.heights.items()):
                height = max(1.0, area.height() * float(heights[at]))
                bar = QRectF(left + place * width, area.bottom() - height, width - 1, height)
                painter.fillRect(bar, QColor(self._people.of(key)))

    def _paint_history(self, painter: QPainter, area: QRectF) -> None:
        below = QRectF(area.x(), area.bottom() + 2, area.width(), self.line)
        write(painter, f"−{HISTORY:.0f}", below, colours().muted, LEFT)
        write(painter, "now", below, colours().muted, RIGHT)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for key in self.heights:
            points = [(then, heights[key][self.channel]) for then, heights in self.history if key in heights]
            if points:
                times, up = np.array(points).T
                painter.setPen(hairline(self._people.of(key)))
                painter.drawPolyline(polygon(area, 1 + (times - times[-1]) / HISTORY, up))
