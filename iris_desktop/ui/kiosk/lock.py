"""The kiosk's lock."""

from math import ceil

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from iris_desktop.ui.dialogs.secrets import SecretDialog
from iris_desktop.ui.kiosk.pin import PinGuard

IDLE_SECONDS = 60  # without a touch, click or key, after which the kiosk locks again
WARNING_SECONDS = 15
_INPUT = {QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.TouchBegin, QEvent.Type.Wheel}


class Lock(QObject):
    """Opens for the PIN, and closes again when the operator has gone."""

    changed = Signal(bool)
    asking_changed = Signal()
    counted = Signal(int)  # the seconds left before it locks

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.locked, self.asking = True, False  # `asking` while the PIN pad is open
        self._window, self._guard = window, PinGuard()
        self.idle = QTimer(self, singleShot=True, interval=1000 * IDLE_SECONDS)
        self.idle.timeout.connect(self.lock)
        self._countdown = QTimer(self, interval=250)
        self._countdown.timeout.connect(self._count)

    def _count(self) -> None:
        self.counted.emit(ceil(self.idle.remainingTime() / 1000))

    def ask(self) -> None:
        dialog = SecretDialog(self._window, "Enter the operator's PIN.", self._guard.check, keypad=True)
        # A title bar would let a visitor minimise the kiosk, and reach the desktop.
        dialog.setWindowFlag(Qt.WindowType.FramelessWindowHint)
        dialog.setObjectName("pad")
        dialog.accepted.connect(self._unlock)
        dialog.finished.connect(self._stop_asking)
        dialog.open()
        self.idle.start()
        self.asking = True
        self.asking_changed.emit()

    def _stop_asking(self) -> None:
        self.asking = False
        self.asking_changed.emit()

    def _unlock(self) -> None:
        self.locked = False
        if app := QApplication.instance():
            app.installEventFilter(self)
        self.idle.start()
        self._countdown.start()
        self._count()
        self.changed.emit(False)

    def lock(self) -> None:
        self.locked = True
        self.idle.stop()
        self._countdown.stop()
        if app := QApplication.instance():
            app.removeEventFilter(self)
        if popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self._window.findChildren(QDialog):
            dialog.reject()
        self.changed.emit(True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self.idle.start()
        return False
