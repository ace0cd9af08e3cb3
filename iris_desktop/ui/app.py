"""Starts Qt and the window."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib import resources

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QWidget

from iris_desktop.errors import IrisError
from iris_desktop.live.controls import Controls
from iris_desktop.live.launch import Launch
from iris_desktop.live.state import State
from iris_desktop.logs import report_crash
from iris_desktop.reporting.verification import Verification
from iris_desktop.settings import Settings, change_settings
from iris_desktop.ui.dialogs.secrets import new_pin_dialog
from iris_desktop.ui.pages.verify import VerifyWindow
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.theme import apply_theme
from iris_desktop.ui.window import Window

KIOSK_NOTE = (
    "So that it can start unattended, the kiosk also keeps a key to the gallery in a file that only this user can read."
)
FRAME = QSize(8, 40)  # room for the title bar and border, which Qt learns of only once the window is shown
COMFORTABLE = QSize(1280, 720)
UNSCALED_4K = 1700  # logical pixels; a taller screen is a dense one that the system has left unscaled
SIGNAL_POLL = 200  # ms; soon enough for Ctrl+C to feel prompt


def application(settings: Settings) -> QApplication:
    # OpenCV points these at its own Qt 5 when it loads.
    for variable in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in os.environ.get(variable, ""):
            del os.environ[variable]
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(["iris-desktop"])
        # Qt takes its scale once, at its start, but only then tells how large the screen is.
        if app.primaryScreen().size().height() > UNSCALED_4K and "QT_SCALE_FACTOR" not in os.environ:
            app.shutdown()
            os.environ["QT_SCALE_FACTOR"] = "2"
            app = QApplication(["iris-desktop"])
        font = app.font()
        font.setPointSizeF(max(10, font.pointSizeF()))
        app.setFont(font)
    app.setStyle("Fusion")
    app.setDesktopFileName("iris-desktop")
    app.setWindowIcon(QIcon(str(resources.files("iris_desktop.resources") / "icon.svg")))
    apply_theme(settings.theme)
    return app


def open_window(client: StationClient) -> Window:
    window = Window(client)
    # At exit PySide destroys objects in any order, and crashes if a page that it hides then finds its client gone.
    client.closing.connect(window.hide)
    screen = window.screen().geometry()
    if client.launch.kiosk:
        window.setGeometry(screen)
        window.showFullScreen()
    else:
        room = window.screen().availableSize() - FRAME
        window.resize((room * 0.88).expandedTo(COMFORTABLE).boundedTo(room))
        window.show()
    return window


def run(launch: Launch, report: Callable[[State], None] | None = None) -> None:
    settings = Settings.load()
    app = application(settings)
    if launch.kiosk and not settings.pin:
        # A wrong source is refused before anything is asked.
        launch.open_source(settings.camera_controls, settings.camera).close()
        dialog = new_pin_dialog(None, change_settings, KIOSK_NOTE)
        with _ending_on_signals(dialog.reject):
            dialog.exec()
        settings = Settings.load()
        if not settings.pin:
            raise IrisError("The kiosk does not start without a PIN.")
    with closing(StationClient(launch, settings, report)) as client:
        window = open_window(client)
        if not (settings.welcomed or launch.kiosk or launch.demo or report):
            window.welcome()
        told: set[str] = set()

        def carry_on(kind: type[BaseException], error: BaseException, _: object) -> None:
            """One dialog for each kind of error, since one in painting comes back with every frame."""
            if kind.__name__ not in told:
                told.add(kind.__name__)
                client.failed.emit(report_crash(error))

        sys.excepthook = carry_on
        _show_until_closed(app, window)


def verify(launch: Launch, settings: Settings, claim: str | None, timeout: float) -> Verification:
    app, verification = application(settings), Verification()
    with closing(StationClient(launch, settings, controls=Controls(claim=claim, challenge=True))) as client:
        window = VerifyWindow(client, verification, timeout)
        window.finished.connect(app.exit)
        window.show()
        _show_until_closed(app, window)
        window.finished.disconnect()  # its timeout may be still to come
        window.deleteLater()
    return verification


@contextmanager
def _ending_on_signals(end: Callable[[], object]) -> Iterator[None]:
    """An event loop swallows what a handler raises, so within one a signal calls `end` instead."""
    endings = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup` ignores it on purpose
        endings.append(signal.SIGHUP)
    before = {ending: signal.signal(ending, lambda *_: end()) for ending in endings}
    # Python runs a handler only while it runs other code, and an idle dialog gives it none.
    timer = QTimer(interval=SIGNAL_POLL)
    timer.timeout.connect(lambda: None)
    timer.start()
    try:
        yield
    finally:
        timer.stop()
        for ending, handler in before.items():
            signal.signal(ending, handler)


def _show_until_closed(app: QApplication, window: QWidget) -> None:
    with _ending_on_signals(app.exit):
        app.exec()
    window.hide()
