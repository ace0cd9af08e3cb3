import os
import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from iris_desktop.debugging.inspection import Slide
from iris_desktop.ui import app
from tests.people import eye_photo
from tests.waiting import PATIENCE

# Signals itself once its event loop is idle, whatever that loop is showing.
SIGNALLED = """
import os, signal, sys, threading
from PySide6.QtCore import QTimer
from iris_desktop.cli.main import main
from iris_desktop.settings import Settings
from iris_desktop.ui.app import application

ending = signal.Signals[sys.argv[1]]
signal.signal(ending, signal.SIG_DFL)  # the tests may be run under nohup
application(Settings())
QTimer.singleShot(0, threading.Timer(0.5, os.kill, (os.getpid(), ending)).start)
sys.exit(main(sys.argv[2:]))
"""
needs_signals = pytest.mark.skipif(os.name != "posix", reason="Windows ends a process at once for a signal")


def signalled(ending, *words):
    command = [sys.executable, "-c", SIGNALLED, ending, *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def test_a_window_with_nothing_unsaved_closes_unasked(desk):
    window = desk.start()
    for workspace in ("Enrol", "Inspect"):
        desk.click(workspace)
    assert window.close()


def test_no_window_stays_on_show_once_its_client_has_closed(desk):
    window = desk.start()
    window.client.close()
    assert not window.isVisible()


def test_closing_asks_before_it_drops_an_enrolment(desk):
    window = desk.start()
    desk.click("Enrol")
    desk.fill_in("Half Done")
    desk.click("People")
    assert not window.close() and "Half Done" in desk.dialog().text()
    desk.click("Cancel", desk.dialog())
    assert window.isVisible() and window.enrol.draft.person.name == "Half Done"
    window.close()
    desk.click("Discard and close", desk.dialog())
    assert not window.isVisible()


def test_closing_asks_before_it_drops_corrections_that_are_in_no_file(desk):
    window = desk.start()
    desk.click("Inspect")
    window.inspect.show_slides([Slide("A frame", "frame", lambda: eye_photo(1))])
    desk.until(lambda: window.inspect.inspection)
    desk.click("Remove eye")
    assert not window.close() and "not saved: 1" in desk.dialog().text()


@needs_signals
def test_a_signal_ends_the_window_whatever_is_unsaved(desk):
    window = desk.start()
    desk.click("Enrol")
    desk.fill_in("Half Done")
    QTimer.singleShot(0, lambda: signal.raise_signal(signal.SIGTERM))
    app._show_until_closed(QApplication.instance(), window)
    assert not window.isVisible() and not window.findChildren(QMessageBox)


@needs_signals
def test_the_window_ends_cleanly_when_its_terminal_closes():
    assert signalled("SIGHUP", "--demo").returncode == 0


@needs_signals
def test_a_signal_ends_a_kiosk_that_waits_for_its_first_pin():
    ended = signalled("SIGTERM", "--kiosk", "--demo")
    assert ended.returncode == 2 and "without a PIN" in ended.stderr
