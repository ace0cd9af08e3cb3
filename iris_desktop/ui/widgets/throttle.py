"""Keeps what need not follow every frame from being redrawn at every frame."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QObject, QTimer

EYES_MS = 100  # a magnified eye stays centred, so little changes in it but a blink
READOUTS_MS = 300  # the pace at which the gallery is ranked, and about as fast as figures can be read


class Throttle(QObject):
    """Runs an action when asked, but at most once in an interval. The last request is never lost."""

    def __init__(self, parent: QObject, milliseconds: int, action: Callable[[], object]) -> None:
        super().__init__(parent)
        self._action, self._ran_at = action, float("-inf")
        self._late = QTimer(self, singleShot=True, interval=milliseconds)
        self._late.timeout.connect(self.run)

    def request(self) -> None:
        if 1000 * (monotonic() - self._ran_at) >= self._late.interval():
            self.run()
        elif not self._late.isActive():
            self._late.start()

    def run(self) -> None:
        """At once, whatever the interval."""
        self._late.stop()
        self._ran_at = monotonic()
        self._action()
