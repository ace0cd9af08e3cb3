import os
import signal

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from iris_desktop.debugging.inspection import Slide
from iris_desktop.ui import app
from tests.people import eye_photo


def test_a_window_with_nothing_unsaved_closes_unasked(desk):
    window = desk.start()
    for workspace in ("Enrol", "Inspect"):
        desk.click(workspace)
    assert window.close()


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


@pytest.mark.skipif(os.name != "posix", reason="Windows ends a process at once for this signal")
def test_a_signal_ends_the_window_whatever_is_unsaved(desk):
    window = desk.start()
    desk.click("Enrol")
    desk.fill_in("Half Done")
    QTimer.singleShot(0, lambda: signal.raise_signal(signal.SIGTERM))
    app._show_until_closed(QApplication.instance(), window)
    assert not window.isVisible() and not window.findChildren(QMessageBox)
