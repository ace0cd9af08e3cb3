"""Both eyes of the nearest face, magnified, with their circles."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from iris_desktop.live.state import State
from iris_desktop.pipeline.view import Sighting, View
from iris_desktop.ui.theme import colours
from iris_desktop.ui.widgets.basic import to_image
from iris_desktop.ui.widgets.live_view import is_mirrored, paint_circles
from iris_desktop.ui.widgets.throttle import EYES_MS, Throttle

REACH = 2.0  # limbus radii shown to each side of the iris
GAP = 6  # pixels


def view_to_magnify(state: State, shown: View | None) -> View | None:
    """The last in which the nearest face was read. It stays through a blink, and frames that only follow the eyes."""
    if not state.analysis:
        return None
    view = state.analysis.view
    if not view.subject:
        return shown if state.analysis.blinking else None
    return shown if shown and view.carried else view


class EyePair(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Both eyes, magnified")
        self.eyes: list[Sighting] = []  # as they are drawn, from the left
        self._view: View | None = None
        self._mirrored = False
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._redraw = Throttle(self, EYES_MS, self.update)

    def minimumSizeHint(self) -> QSize:
        return QSize(8 * self.fontMetrics().height(), 4 * self.fontMetrics().height())

    def show_state(self, state: State) -> None:
        view = view_to_magnify(state, self._view)
        if view is self._view:
            return
        self._view, self._mirrored = view, is_mirrored(state)
        subject = view.subject if view else ()
        self.eyes = sorted(subject, key=lambda sighting: sighting.eye.limbus.x, reverse=self._mirrored)
        self._redraw.request()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, upright = self.fontMetrics().height() + GAP, self.height() > self.width()
        width, height = (self.width(), self.height() / 2) if upright else ((self.width() - GAP) / 2, self.height())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().window))
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for at in range(2):
                area = QRectF(0 if upright else at * (width + GAP), at * height if upright else 0, width, height - line)
                painter.fillRect(area, QColor(colours().panel))
                if self._view and at < len(self.eyes) and not area.isEmpty():  # as it is while the window grows
                    self._paint_eye(painter, self._view, self.eyes[at], area)
                    painter.setPen(QColor(colours().muted))
                    caption = QRectF(area.x(), area.bottom(), width, line)
                    painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, _caption(self.eyes[at]))

    def _paint_eye(self, painter: QPainter, view: View, sighting: Sighting, area: QRectF) -> None:
        limbus = sighting.eye.limbus
        radius = min(area.width() / (2 * REACH), area.height() / 2.4)  # on screen
        zoom = radius / limbus.r
        crop = view.pyramid.cut(limbus, max(area.width(), area.height()) / (2 * radius), radius)
        height, width = crop.pixels.shape[:2]
        painter.save()
        painter.setClipRect(area)
        painter.translate(area.center())
        painter.scale(-zoom if self._mirrored else zoom, zoom)
        painter.translate(-limbus.x, -limbus.y)
        place = QRectF(crop.x - crop.step / 2, crop.y - crop.step / 2, width * crop.step, height * crop.step)
        painter.drawImage(place, to_image(crop.pixels))
        paint_circles(painter, sighting, 1.4 / zoom)
        painter.restore()


def _caption(sighting: Sighting) -> str:
    which = f"{sighting.side.title()} iris" if sighting.side else "Iris"
    return f"{which}, {2 * sighting.eye.limbus.r:.0f} px"
