import gc
import weakref

from PySide6.QtCore import Qt

from iris_desktop.codes import Page
from iris_desktop.settings import change_settings, setting


def test_the_kiosk_shows_only_the_visitors_own_name_until_the_pin_and_locks_again(desk, videos, known, pin):
    change_settings(setting(challenge=False))
    window = desk.start(videos[1], kiosk=True)
    desk.sees("✓ Person 1")
    window.go(Page.PEOPLE)
    assert (window.workspace, list(desk.buttons()), window.close()) == (Page.IDENTIFY, ["Operator"], False)
    assert not window.identify.panels.isVisible() and not desk.client.state.scores.rankings
    desk.click("Operator")
    assert "Wrong PIN" in desk.enter_secret("1111").problem.text()
    for digit in (*pin, "OK"):
        desk.click(digit, desk.dialog())
    desk.click("Enrol")
    desk.fill_in("Half done")
    window.lock.idle.start(50)
    desk.until(lambda: window.locked)
    assert (list(desk.buttons()), window.enrol.form.name.text()) == (["Operator"], "")


def test_locking_lets_go_of_every_replay_frame(desk, videos, pin):
    window = desk.start(videos[1], kiosk=True)
    desk.until(lambda: desk.client.state.analysis)
    assert desk.client.state.replay == ()
    desk.unlock()
    desk.click("Inspect")
    desk.until(lambda: len(desk.client.state.replay) > 1)
    desk.click("Freeze live")
    desk.until(lambda: window.inspect.inspection)
    frames = [weakref.ref(kept) for kept in (*window.inspect._replay, *desk.client.state.replay)]
    desk.click("Lock")
    desk.until(lambda: not desk.client.state.controls.replay)
    gc.collect()
    assert (desk.client.state.replay, window.inspect.inspection) == ((), None)
    assert frames and not any(frame() for frame in frames)


def test_an_operators_unlock_is_logged(desk, known, pin):
    desk.start(kiosk=True)
    desk.unlock()
    desk.until(lambda: [event.kind for event in desk.client.cache.gallery.events()].count("unlocked") == 1)


def test_the_pin_pad_has_no_title_bar_and_the_dot_does_not_cover_it(desk, pin):
    desk.start(kiosk=True)
    desk.click("Operator")
    assert desk.dialog().windowFlags() & Qt.WindowType.FramelessWindowHint and desk.client.controls.paused
    desk.click("Cancel", desk.dialog())
    assert not desk.client.controls.paused
    desk.unlock()
    assert not desk.client.controls.paused
