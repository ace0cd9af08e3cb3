"""The live picture with its circles."""

from math import ceil, degrees, log2

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QSizePolicy, QWidget

from iris_desktop.live.state import State
from iris_desktop.pipeline.view import Sighting, View
from iris_desktop.segmentation.eye import Eye
from iris_desktop.segmentation.geometry import Ellipse
from iris_desktop.ui import theme
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import fitted

LIT_SHARE = 0.3  # of the view left to the picture while the rest shines
SMALL_RADIUS = 14  # pixels on screen; circles would bury a smaller iris, so brackets mark it
MAX_SHRINK = 2.6  # in one bilinear step, which skips pixels beyond 2; halving first would double its cost


def is_mirrored(state: State) -> bool:
    """People expect a camera to behave like a mirror. Only painting does this: a mirrored iris does not match."""
    return state.source.kind == "camera"


class LiveView(QWidget):
    painted = Signal()

    def __init__(self, client: StationClient) -> None:
        super().__init__()
        self.setAccessibleName("Live picture")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.show_mask = self.show_outline = False
        self._client = client
        self._frame, self._lit = client.state.analysis, False
        client.changed.connect(self._refresh)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 90)

    def _refresh(self, state: State) -> None:
        if state.challenge:  # the dot covers this, and its jumps must not wait for a picture that nobody sees
            return
        if state.analysis is not self._frame or state.guidance.light != self._lit:
            self._frame, self._lit = state.analysis, state.guidance.light
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        state = self._client.state
        target = self._place(state.analysis.view, state.guidance.light) if state.analysis else QRect()
        with QPainter(self) as painter:
            for margin in QRegion(self.rect()).subtracted(QRegion(target)):  # type: ignore[attr-defined]
                painter.fillRect(margin, QColor("white" if state.guidance.light else "#0b0e12"))
            if state.analysis:
                self._paint_view(painter, state.analysis.view, target, is_mirrored(state))
        self.painted.emit()

    def _place(self, view: View, lit: bool) -> QRect:
        area = QRectF(self.rect())
        if lit:
            area.setSize(area.size() * LIT_SHARE)
            area.moveCenter(QRectF(self.rect()).center())
        height, width = view.picture.shape[:2]
        return fitted(width, height, area).toRect()

    def _paint_picture(self, painter: QPainter, view: View, target: QRect, mirrored: bool) -> None:
        density = self.devicePixelRatioF()
        width, height = max(1, round(target.width() * density)), max(1, round(target.height() * density))
        halvings = max(0, ceil(log2(view.picture.shape[1] / width / MAX_SHRINK)))
        source = view.pyramid.level(halvings).pixels
        row_step = max(1, len(source) // height)  # the cost goes by the rows that are read
        pixels = cv2.resize(source[row_step // 2 :: row_step], (width, height))
        if mirrored:
            pixels = cv2.flip(pixels, 1)
        layout = QImage.Format.Format_Grayscale8 if pixels.ndim == 2 else QImage.Format.Format_BGR888
        painter.drawImage(target, QImage(pixels.data, width, height, pixels.strides[0], layout))

    def _paint_view(self, painter: QPainter, view: View, target: QRect, mirrored: bool) -> None:
        self._paint_picture(painter, view, target, mirrored)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(target)
        if self.show_outline:
            _paint_outline(painter, QRectF(target))
        zoom = target.width() / view.picture.shape[1]
        painter.translate(target.x() + mirrored * target.width(), target.y())
        painter.scale(-zoom if mirrored else zoom, zoom)
        painter.translate(0.5, 0.5)
        for sighting in view.eyes:
            if self.show_mask:
                _paint_mask(painter, sighting.eye)
            width = max(1.6, target.height() / 500) / zoom
            if sighting.eye.limbus.r * zoom < SMALL_RADIUS:
                _paint_brackets(painter, sighting, width)
            else:
                paint_circles(painter, sighting, width)


def _paint_outline(painter: QPainter, picture: QRectF) -> None:
    """Where a face should be."""
    painter.setPen(QPen(QColor(255, 255, 255, 210), 3, Qt.PenStyle.DashLine))
    painter.drawEllipse(picture.center(), 0.29 * picture.height(), 0.4 * picture.height())


def _pen(colour: str, sighting: Sighting, width: float) -> QPen:
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine if sighting.quality.usable else Qt.PenStyle.DashLine)


def paint_circles(painter: QPainter, sighting: Sighting, width: float) -> None:
    """In the picture's pixels. A pupil that was only guessed at is left out."""
    eye = sighting.eye
    circles = [(eye.limbus, theme.LIMBUS)]
    if not eye.sketched:
        circles.append((eye.pupil, theme.PUPIL))
    for circle, colour in circles:
        ellipse = Ellipse.of(circle)
        painter.save()
        painter.setPen(_pen(colour, sighting, width))
        painter.translate(ellipse.x, ellipse.y)
        painter.rotate(degrees(ellipse.angle))
        painter.drawEllipse(QPointF(), ellipse.along, ellipse.across)
        painter.restore()


def _paint_brackets(painter: QPainter, sighting: Sighting, width: float) -> None:
    x, y, r = sighting.eye.limbus.xyr
    painter.setPen(_pen(theme.LIMBUS, sighting, width))
    for side in (-1, 1):
        corners = ((2.6, -2.0), (3.6, -2.0), (3.6, 2.0), (2.6, 2.0))
        painter.drawPolyline([QPointF(x + side * across * r, y + down * r) for across, down in corners])


def _paint_mask(painter: QPainter, eye: Eye) -> None:
    region, hidden = eye.region, np.ascontiguousarray(eye.ring & ~eye.mask)
    height, width = hidden.shape
    image = QImage(hidden.view(np.uint8).data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable([0, QColor(230, 60, 200, 120).rgba()])
    painter.drawImage(
        QRectF(region.x - region.step / 2, region.y - region.step / 2, width * region.step, height * region.step), image
    )
