"""Small widgets and layouts made the same way everywhere. Text is always plain, since it may be a user's."""

from collections.abc import Callable, Mapping
from typing import Any

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QDialog,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QWidget,
)

from iris_desktop.arrays import Array

STRETCH = None  # in a row or column: spare room
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def show_text(widget: QLabel, text: str, role: str) -> None:
    """Change a label's role with its text. An empty one takes no room."""
    widget.setText(text)
    widget.setVisible(bool(text))
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def literal(text: str) -> str:
    """A user's text for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, action: Callable[[], object], primary: bool = False, checkable: bool = False) -> QPushButton:
    widget = QPushButton(text)
    widget.setAccessibleName(text.rstrip("…"))
    widget.setProperty("primary", primary)
    widget.setCheckable(checkable)
    widget.clicked.connect(lambda: action())
    return widget


def entry(name: str, placeholder: str = "") -> QLineEdit:
    widget = QLineEdit()
    widget.setAccessibleName(name)
    widget.setPlaceholderText(placeholder)
    return widget


def choice(name: str, options: Mapping[Any, str], current: object, action: Callable[[Any], object]) -> QComboBox:
    widget = QComboBox()
    widget.setAccessibleName(name)
    widget.addItems(list(options.values()))
    values = list(options)  # kept here, since Qt would hand an enum back as a plain string
    widget.setCurrentIndex(values.index(current))
    widget.currentIndexChanged.connect(lambda index: action(values[index]))
    return widget


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...]) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(8)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*parts: Part) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts)


def column(*parts: Part) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts)


def holding(layout: QLayout, name: str = "", margin: int = 0) -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    layout.setContentsMargins(margin, margin, margin, margin)
    frame.setLayout(layout)
    return frame


def card(title: str, *parts: Part) -> QFrame:
    return holding(column(label(title, "heading"), *parts), "card", 12)


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()  # so that it passes on to whatever holds the control
        return True


def scrolling(widget: QWidget) -> QScrollArea:
    """The wheel moves the page, and never changes a control that passes under the pointer."""
    area = QScrollArea()
    guard = _WheelGuard(area)
    for control in widget.findChildren(QWidget):
        if isinstance(control, QComboBox | QAbstractSpinBox | QSlider):
            control.installEventFilter(guard)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(widget)
    return area


def open_dialog(dialog: QDialog, title: str, *parts: Part) -> None:
    """Frames keep flowing behind it."""
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    layout = column(*parts)
    layout.setContentsMargins(12, 12, 12, 12)
    dialog.setLayout(layout)
    dialog.open()


def tell(
    parent: QWidget | None, text: str, confirm: str = "", action: Callable[[], object] | None = None
) -> QMessageBox:
    """A message, or with `confirm` a question whose default is no. Frames keep flowing behind it."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Iris Desktop", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel if action else QMessageBox.StandardButton.Ok))
    if action:
        box.addButton(confirm, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: action())
    box.open()
    return box


def to_image(pixels: Array) -> QImage:
    """Blue-green-red, grey or bool pixels in the format that Qt paints fastest."""
    pixels = pixels.view(np.uint8) * np.uint8(255) if pixels.dtype == bool else pixels
    image = QImage(pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32)
    target = np.frombuffer(image.bits(), np.uint8).reshape(*pixels.shape[:2], 4)
    cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGRA if pixels.ndim == 2 else cv2.COLOR_BGR2BGRA, target)
    return image


def fitted(width: float, height: float, area: QRectF) -> QRectF:
    zoom = min(area.width() / width, area.height() / height)
    rectangle = QRectF(0, 0, width * zoom, height * zoom)
    rectangle.moveCenter(area.center())
    return rectangle


class PictureBox(QWidget):
    """Shows an array as large as fits."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.image: QImage | None = None

    def minimumSizeHint(self) -> QSize:
        return QSize(60, 2 * self.fontMetrics().height())

    def show_pixels(self, pixels: Array | None) -> None:
        self.image = None if pixels is None else to_image(pixels)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image:
            with QPainter(self) as painter:
                target = fitted(self.image.width(), self.image.height(), QRectF(self.rect()))
                painter.setRenderHint(
                    QPainter.RenderHint.SmoothPixmapTransform, target.width() < 2 * self.image.width()
                )
                painter.drawImage(target, self.image)
