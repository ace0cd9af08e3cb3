"""Inspect's plots, in the theme's colours. Ranges move only in steps: auto-ranging is five times slower."""

from html import escape
from math import ceil, log2
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from iris_desktop.ui.theme import colours

STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
NOTHING = np.empty(0)


class Plots(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """Fixed plots that follow the theme."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(120, 70)
        self.ci.setContentsMargins(4, 0, 8, 0)
        self.ci.setSpacing(2)
        self._plots: list[tuple[Any, str]] = []
        self._curves: list[tuple[Any, str | int, Qt.PenStyle]] = []

    def plot(self, title: str, x_range: tuple[float, float]) -> Any:
        plot = self.addPlot(enableMenu=False)
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.setRange(xRange=x_range, yRange=(0, 1), padding=0)
        for side in ("left", "bottom"):
            plot.getAxis(side).setStyle(maxTickLevel=0, tickLength=3)
        self._plots.append((plot, title))
        return plot

    def curve(self, plot: Any, colour: str | int, style: Qt.PenStyle = STYLES[0]) -> Any:
        """`colour` is a name in the theme, or the number of a series."""
        curve = pg.PlotCurveItem(skipFiniteCheck=True)
        plot.addItem(curve)
        self._curves.append((curve, colour, style))
        return curve

    def restyle(self) -> None:
        c = colours()
        self.setBackground(c.panel)
        for plot, title in self._plots:
            plot.setTitle(escape(title), color=c.text, size=f"{self.font().pointSizeF() * 0.95:.0f}pt")
            height = self.fontMetrics().height() + 6
            plot.titleLabel.setMaximumHeight(height)
            plot.layout.setRowFixedHeight(0, height)
            for side in ("left", "bottom"):
                plot.getAxis(side).setPen(c.border)
                plot.getAxis(side).setTextPen(c.muted)
        for curve, colour, style in self._curves:
            curve.setPen(
                pg.mkPen(
                    c.series[colour] if isinstance(colour, int) else getattr(c, colour),
                    style=style,
                    width=self.devicePixelRatioF(),
                )
            )


def fit_height(plot: Any, highest: float) -> None:
    """Raise or lower the top to a power of two, and only once the data has clearly left the range."""
    top = plot.viewRange()[1][1]
    if highest > 0 and not top / 5 < highest <= top:
        plot.setYRange(0, 2.0 ** ceil(log2(highest * 1.1)), padding=0)
