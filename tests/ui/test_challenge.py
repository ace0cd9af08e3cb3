"""The guided set-up, the kiosk and `verify`, with a camera whose sitter watches the real screen."""

import json
from time import monotonic

import pytest

from iris_desktop.cli.main import main
from iris_desktop.codes import Page
from iris_desktop.gallery.records import Person
from iris_desktop.gallery.store import Gallery
from iris_desktop.pipeline.view import view_still
from iris_desktop.settings import Settings
from iris_desktop.ui.widgets.target_screen import TargetScreen
from iris_desktop.workflows.enrolment import enrol
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.shots import shots_in_photo
from tests.cameras import Rig
from tests.following import sitting
from tests.people import face, saved, saved_video

pytestmark = pytest.mark.usefixtures("seeded_courses")


@pytest.fixture
def watcher(monkeypatch):
    """They follow wherever the dot is painted, and know nothing else of the course."""
    moves, paint = [], TargetScreen.paintEvent

    def noticing(screen, event):
        dot, middle = screen.dot(), screen.rect().center()
        place = dot.x() / middle.x() - 1, dot.y() / middle.y() - 1
        if not moves or moves[-1][1:] != place:
            moves.append((monotonic(), *place))
        paint(screen, event)

    monkeypatch.setattr(TargetScreen, "paintEvent", noticing)
    Rig(monkeypatch, lambda _: sitting(face(1), monotonic(), list(moves), monotonic(), seed=2, radius=10))


@pytest.fixture
def sitter():
    with Gallery(create=True) as gallery:
        shots = shots_in_photo(view_still(sitting(face(1), 0, seed=9, radius=10)))
        enrol(GalleryCache(gallery), Person("Sitter", reference="S-1"), shots)


def test_set_up_leads_from_the_camera_to_a_passed_challenge(desk, watcher):
    window = desk.start()
    window.welcome()
    page = window.set_up
    desk.until(lambda: "region around your eyes" in page.finding.text())
    assert page.gauge.diameter == pytest.approx(20, rel=0.2)
    window.status._refresh()
    assert window.focusWidget() is page.next and not window.status.check.isVisible()
    desk.click("Next")
    desk.qtbot.wait(50)  # for the step to be laid out
    desk.qtbot.keyClicks(page.name, "Me")
    assert "Enrol me" not in desk.buttons()
    for action in ("I agree to this", "Enrol me", "Try the challenge"):
        desk.click(action)
    desk.until(lambda: "You followed the dot" in page.text.text())
    desk.click("Finish")
    assert (window.workspace, Settings.load().welcomed, desk.client.controls.challenge) == (Page.IDENTIFY, True, False)


def test_with_no_camera_set_up_offers_the_demo_calmly_and_can_be_skipped(desk):
    window = desk.start()
    window.welcome()
    desk.sees("No camera")
    assert window.banner.message.tone == "text" and "Try the demo" in desk.buttons() and "Next" not in desk.buttons()
    assert window.focusWidget() is window.set_up.demo
    desk.click("Skip set-up")
    assert (window.workspace, Settings.load().welcomed) == (Page.IDENTIFY, True)


def test_the_kiosk_names_only_after_the_dot(desk, watcher, sitter, pin):
    states = []
    window = desk.start(report=states.append, kiosk=True)
    desk.until(window.target.isVisible)
    assert window.target.size() == window.screen().size()
    desk.sees("✓ Sitter")
    assert "followed the dot" in window.banner.message.detail and not window.target.isVisible()
    desk.until(lambda: states[-1].decision.person)
    assert {state.decision.sign_of_life for state in states if state.decision.person} == {"challenge"}


def test_verify_exits_0_for_the_claimed_person_who_follows_the_dot(qtbot, watcher, sitter, capsys):
    assert main(["verify", "--claim", "s-1", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["decision"], record["reference"], record["sign_of_life"]) == ("match", "S-1", "challenge")


def test_verify_exits_1_for_a_recording_or_a_timeout_and_2_on_an_error(qtbot, sitter, tmp_path, capsys):
    clip = saved_video(tmp_path / "a.avi", (sitting(face(1), at / 20, radius=10) for at in range(30)))
    assert main(["verify", "--source", str(clip), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["reasons"] == ["needs_challenge"]
    assert main(["verify", "--source", str(clip), "--timeout", "0.1"]) == 1
    still = str(saved(tmp_path / "a.png", sitting(face(1), 0)))
    for wrong in (["--source", still], ["--claim", "nobody"], ["--timeout", "nan"], ["--source", "no such camera"]):
        assert main(["verify", *wrong]) == 2
