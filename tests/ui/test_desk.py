from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
)

from iris_desktop.capture.camera_list import list_cameras
from iris_desktop.live import camera_check
from iris_desktop.messages import PAGES
from iris_desktop.settings import Settings, change_settings, setting
from tests.cameras import Rig
from tests.people import eye_photo, photo, saved, visit


def test_with_no_camera_the_demo_is_offered_and_names_its_first_visitor(desk, private_home):
    desk.start()
    desk.sees("No camera")
    desk.click("Try the demo")
    desk.sees("✓ Blue-eyed visitor")


def test_panels_work_with_an_empty_gallery_and_a_held_reference(desk, videos):
    page = desk.start(videos[1]).identify
    colour = page.panels.colour
    desk.until(lambda: [len(pdf) for pdf in colour.histograms.live] == [256] * 6)
    desk.click("Hold as reference")
    desk.until(lambda: sum("reference" in heights for _, heights in colour.divergences.history) > 3)
    desk.until(lambda: "Held reference" in colour.key.text() and page.panels.wavelet.kept.any())


def test_histograms_show_for_an_eye_too_small_for_the_iris_code(desk, tmp_path):
    page = desk.start(saved(tmp_path / "far.png", eye_photo(1)[::6, ::6])).identify
    desk.until(lambda: page.panels.colour.histograms.live)


def test_a_papers_method_in_front_only_ranks_and_names_nobody(desk, videos, known):
    page = desk.start(videos[2]).identify
    page.method.setCurrentText("Wavelet scan")
    desk.sees("✕ Not enrolled")
    desk.until(lambda: page.rankings.items[0][:2] == ("Wavelet scan", "Only ranks"))
    assert page.rankings.items[0][2].startswith("(Person")


def test_verifying_another_person_withholds_the_name_and_the_last_line_keeps_it(desk, videos, known):
    page = desk.start(videos[1]).identify
    desk.sees("✓ Person 1")
    desk.click("Verify…")
    desk.qtbot.keyClicks(desk.dialog().findChild(QLineEdit), "3")
    desk.click("Verify this person", desk.dialog())
    desk.sees("✕ Not verified")
    assert page.last.text().startswith("Last identified: Person 1")


def test_a_claim_holds_through_the_demo_and_back(desk, known, tmp_path):
    page = desk.start(saved(tmp_path / "a.png", photo(1))).identify
    desk.click("Verify…")
    desk.qtbot.keyClicks(desk.dialog().findChild(QLineEdit), "3")
    desk.click("Verify this person", desk.dialog())
    desk.sees("✕ Not verified")
    launch, named = desk.client.launch, []
    desk.client.changed.connect(lambda state: named.append(state.decision.person))
    desk.client.switch(replace(launch, demo=True))
    desk.until(lambda: desk.client.cache and page.verify.text() == "Only (not in gallery)")
    desk.client.switch(launch)
    desk.until(lambda: desk.client.state.decision.outcome != "unusable" and page.verify.text() == "Only Person 3")
    assert (desk.client.state.decision.reasons, any(named)) == (("not_claimed",), False)
    desk.click("Only Person 3")
    desk.sees("✓ Person 1")


def test_a_closed_pipe_takes_the_name_off_the_screen(desk, known, tmp_path):
    def report(state):
        if state.decision.person or state.fault:
            raise BrokenPipeError

    desk.start(saved(tmp_path / "a.png", photo(1)), report)
    desk.sees("Not working")
    assert "BrokenPipeError" in desk.window.banner.message.detail


def test_saving_a_theme_keeps_what_another_process_has_saved(desk):
    window = desk.start()
    desk.click("Settings")
    change_settings(lambda settings: replace(settings.with_pin("2580"), consent="Theirs", sounds=True))
    theme = next(box for box in window.findChildren(QComboBox) if box.accessibleName() == "Theme")
    theme.setCurrentText("Dark")
    assert window.settings.consent.toPlainText() == "Theirs"
    window.settings.consent.setPlainText("Typed")
    desk.click("Identify")
    kept = Settings.load()
    assert (kept.theme, kept.consent, kept.sounds, kept.pin_is("2580")) == ("dark", "Typed", True, True)


def test_the_compact_view_is_small_and_on_top(desk, videos):
    window = desk.start(videos[1])
    desk.click("Compact")
    assert window.windowFlags() & Qt.WindowType.WindowStaysOnTopHint
    assert window.height() < 250 and window.banner.isVisible() and not window.pages.isVisible()
    desk.click("Full view")
    assert window.identify.panels.isVisible()


@pytest.mark.parametrize(
    ("state", "headline"),
    [("unplugged", "Camera lost"), ("frozen", "Camera lost"), ("silent", "Camera lost"), ("black", "Camera covered")],
)
def test_a_camera_fault_is_named_and_recovers_by_itself(desk, known, monkeypatch, state, headline):
    pictures = list(visit(1, 2.2))
    rig = Rig(monkeypatch, lambda at: pictures[at % len(pictures)])
    desk.start()
    desk.sees("✓ Person 1")
    rig.state = state
    desk.sees(headline)
    rig.state, rig.index = "working", 2
    desk.sees("✓ Person 1")


@pytest.mark.parametrize(
    ("state", "headline"), [("busy", "Camera busy"), ("denied", "Camera blocked"), ("unplugged", "No camera")]
)
def test_a_camera_that_will_not_open_says_why_and_is_retried(desk, monkeypatch, state, headline):
    rig = Rig(monkeypatch)
    rig.state = state
    desk.start()
    desk.sees(headline)
    rig.state = "working"
    desk.sees("Look into the camera")


def test_a_new_camera_is_offered_a_check_and_its_controls_are_remembered(desk, monkeypatch):
    pictures = list(visit(1, 0.8))
    Rig(monkeypatch, lambda at: pictures[at % len(pictures)])
    monkeypatch.setattr(camera_check, "SECONDS", 1.0)
    window = desk.start()
    desk.click("Check this camera (10 s)")
    assert "works best" in desk.dialog().text()
    desk.click("OK", desk.dialog())
    key = list_cameras()[0].key
    desk.until(lambda: 90 < Settings.load().best_diameters.get(key, 0) < 110)
    desk.click("Settings")
    automatic, slider = window.settings.camera.controls["exposure"]
    desk.until(lambda: "Bench Cam" in window.settings.camera.summary.text())
    automatic.click()
    slider.setValue(12)
    assert Settings.load().camera_controls == {key: {"exposure": 12}}


def test_an_error_in_analysis_is_shown_and_the_station_carries_on(desk, videos, known, monkeypatch):
    desk.start(videos[1])
    with monkeypatch.context() as patch:
        patch.setattr("iris_desktop.pipeline.analysis.pair_eyes", lambda limbi: 1 / 0)
        desk.until(lambda: "ZeroDivisionError" in desk.window.banner.message.detail)
    desk.sees("✓ Person 1")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_workspace_fits_720p_and_names_its_controls(desk, videos, theme):
    change_settings(setting(theme=theme))
    window = desk.start(videos[1])
    for workspace in PAGES.values():
        desk.click(workspace)
        desk.qtbot.wait(20)
        assert window.minimumSizeHint().width() <= 1272 and window.minimumSizeHint().height() <= 640
        kinds = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox)
        controls = [
            one
            for kind in kinds
            for one in window.findChildren(kind)
            if one.isVisible() and not isinstance(one, QScrollBar | QHeaderView)
        ]
        assert [one for one in controls if not (one.accessibleName() or getattr(one, "text", str)())] == []
