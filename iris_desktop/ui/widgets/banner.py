"""The one large line, the magnified eye and the progress ring. They sit by the lens, to keep the gaze there."""

import cv2
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QImage, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QApplication, QWidget

from iris_desktop.live.state import State
from iris_desktop.pipeline.view import View
from iris_desktop.reporting.headline import Message, message_for
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.theme import colours
from iris_desktop.ui.widgets.basic import to_image
from iris_desktop.ui.widgets.eye_pair import view_to_magnify
from iris_desktop.ui.widgets.live_view import is_mirrored
from iris_desktop.ui.widgets.throttle import EYES_MS, Throttle

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Banner(QWidget):
    def __init__(self, client: StationClient) -> None:
        super().__init__()
        self.public = self.enrolling = False
        self.message = Message("Starting")
        self._notice: Message | None = None
        self.setAccessibleName(self.message.headline)
        self._client, self._eye_area = client, QRectF()
        self._view: View | None = None  # in which the eye on show was read
        self._redraw_eye = Throttle(self, EYES_MS, self._update_eye)
        client.changed.connect(self.show_state)

    def show_notice(self, notice: Message | None) -> None:
        """While enrolling, it takes the place of the station's own line."""
        if notice != self._notice:
            self._notice = notice
            self.show_state(self._client.state)

    def show_state(self, state: State) -> None:
        before, notice = self.message, self._notice if self.enrolling else None
        self.message = notice or message_for(state, self._client.settings, self.public, self.enrolling)
        if (view := view_to_magnify(state, self._view)) is not self._view:
            self._view = view
            self._redraw_eye.request()
        if self.message == before or not self.isVisible():
            return
        self.setAccessibleName(self.message.headline)
        if self._client.settings.sounds and self.message.tone != "text" and self.message.headline != before.headline:
            QApplication.beep()
        self.update()

    def _update_eye(self) -> None:
        self.update(self._eye_area.toAlignedRect())

    def _magnified(self, view: View) -> QImage:
        size = max(32, min(360, round(self._eye_area.width() * self.devicePixelRatioF())))
        pixels = view.pyramid.resampled(view.subject[0].eye.limbus, size / 3.2, size).pixels
        return to_image(cv2.flip(pixels, 1) if is_mirrored(self._client.state) else pixels)

    def _areas(self) -> tuple[QRectF, QRectF]:
        """The eye's and the words'. The eye is in the middle of the banner's edge, where the lens is."""
        width, height = self.width(), self.height()
        if width < height:
            side = min(0.8 * width, 0.3 * height)
            eye = QRectF((width - side) / 2, height / 2 - 1.1 * side, side, side)
            return eye, QRectF(10, height / 2, width - 20, 0.4 * height)
        side = 0.86 * height
        words = min(width - 1.3 * side, 8.5 * side)
        left = (width - words - 1.15 * side) / 2
        return QRectF(left, 0.07 * height, side, side), QRectF(left + 1.15 * side, 4, words, height - 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        c, message = colours(), self.message
        tone = QColor(getattr(c, message.tone))
        self._eye_area, words = self._areas()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(
                QPen(QColor(c.border) if message.tone == "text" else tone, 1 if message.tone == "text" else 3)
            )
            painter.setBrush(QColor(c.panel))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 10, 10)
            self._paint_eye(painter, QColor(c.accent) if message.tone == "text" else tone)
            if event.rect().intersects(words.toRect()):
                split = words.height() * (0.64 if message.detail else 1)
                self._paint_words(
                    painter, message.headline, words.adjusted(0, 0, 0, split - words.height()), tone, 0.62, True
                )
                self._paint_words(painter, message.detail, words.adjusted(0, split, 0, 0), QColor(c.muted), 0.45, False)

    def _paint_eye(self, painter: QPainter, ring: QColor) -> None:
        thickness = self._eye_area.width() * 0.06
        circle = self._eye_area.adjusted(thickness, thickness, -thickness, -thickness)
        brush = QBrush(QColor(colours().window))
        if self._view:
            eye = self._magnified(self._view)
            zoom = circle.width() / eye.width()
            brush = QBrush(eye)
            brush.setTransform(QTransform(zoom, 0, 0, zoom, circle.x(), circle.y()))
        painter.setBrush(brush)
        painter.setPen(QPen(QColor(colours().border), thickness))
        painter.drawEllipse(circle)
        painter.setPen(QPen(ring, thickness, c=Qt.PenCapStyle.FlatCap))
        painter.drawArc(circle, 90 * 16, -round(360 * 16 * self.message.progress))

    def _paint_words(
        self, painter: QPainter, text: str, area: QRectF, colour: QColor, share: float, bold: bool
    ) -> None:
        """As large as fits, up to this share of the area's height."""
        if not text:
            return
        font, size = QFont(self.font()), share * min(area.height(), area.width() / 3)
        font.setBold(bold)
        while True:
            font.setPixelSize(max(9, round(size)))
            needed = QFontMetricsF(font).boundingRect(area, _CENTRED, text)
            if size < 10 or (needed.width() <= area.width() and needed.height() <= area.height()):
                break
            size *= 0.88
        painter.setFont(font)
        painter.setPen(colour)
        painter.drawText(area, _CENTRED, text)
