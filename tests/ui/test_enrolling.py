import csv

from PySide6.QtCore import Qt

from iris_desktop.codes import Page
from iris_desktop.gallery.store import Gallery
from iris_desktop.settings import DEFAULT_CONSENT
from iris_desktop.ui.widgets.samples_strip import SamplesStrip
from tests.people import DESK_RADIUS, eye_photo, photo, saved, saved_video, visit

NAME = '<b>Zoë</b> & "O\'Neil"'


def test_someone_enrolled_by_clicking_is_named_after_a_restart_and_a_stranger_is_not(desk, videos):
    window = desk.start(videos[1])
    desk.click("Enrol…")
    assert "Start capture" not in desk.buttons()
    desk.fill_in(NAME)
    desk.click("Start capture")
    desk.click("Save")
    desk.until(lambda: window.workspace == Page.IDENTIFY)
    assert [person.consent for person in desk.client.cache.people.values()] == [DEFAULT_CONSENT]
    desk.start(videos[1])
    desk.sees(f"✓ {NAME}")
    desk.until(lambda: "&lt;b&gt;Zoë" in desk.window.identify.panels.colour.key.text())
    desk.start(videos[2])
    desk.sees("✕ Not enrolled")


def test_an_enrolled_iris_is_caught_before_saving(desk, videos, known):
    window = desk.start(videos[1])
    desk.click("Enrol")
    desk.fill_in("Someone else")
    desk.click("Start capture")
    desk.until(lambda: "already enrolled as Person 1" in window.enrol.status.text())
    assert "Save" not in desk.buttons()


def test_retaking_and_cancelling_save_nothing(desk, videos):
    window = desk.start(videos[1])
    desk.click("Enrol")
    desk.fill_in("A")
    desk.click("Start capture")
    desk.click("Retake")
    assert window.enrol.strip.count() == 0
    desk.until(lambda: window.enrol.strip.count())
    desk.click("Cancel")
    assert (window.enrol.form.name.text(), desk.client.cache.gallery.people()) == ("", [])


def test_leaving_the_page_keeps_the_name_the_consent_and_the_samples(desk, known, picks, tmp_path):
    window = desk.start()
    desk.click("Enrol")
    desk.fill_in("Newcomer")
    picks.append([str(saved(tmp_path / "a.png", photo(2)))])
    desk.click("From photos…")
    desk.until(window.enrol.strip.count)
    desk.click("People")
    window.people.list.table.selectRow(0)
    desk.click("Add samples")
    assert "Newcomer is not saved" in desk.dialog().text()
    desk.click("Cancel", desk.dialog())
    desk.click("Enrol")
    page = window.enrol
    desk.qtbot.keyClick(page.form.name, Qt.Key.Key_Return)
    assert (page.form.name.text(), page.consent.isChecked(), page.strip.count()) == ("Newcomer", True, 2)
    desk.click("Save")
    desk.until(lambda: "Newcomer" in [person.name for person in desk.client.cache.people.values()])


def test_photos_enrol_a_queue_with_consent_asked_each_time(desk, picks, tmp_path):
    window = desk.start()
    desk.click("Enrol")
    for number in (1, 2):
        assert not window.enrol.consent.isChecked()
        desk.fill_in("Same name")
        picks.append([str(saved(tmp_path / "a.png", photo(number)))])
        desk.click("From photos…")
        desk.click("Save and next")
        desk.until(lambda: "is saved" in window.enrol.status.text())
    assert [person.name for person in desk.client.cache.gallery.people()] == ["Same name"] * 2


def test_people_are_searched_renamed_given_samples_and_deleted(desk, known, picks, tmp_path):
    window = desk.start()
    desk.click("People")
    page, table = window.people, window.people.list.table
    desk.qtbot.keyClicks(page.list.search, "SON 1")
    assert table.items == known[:1]
    table.selectRow(0)
    page.form.name.setText("=Person 1")
    desk.click("Save changes")
    desk.until(lambda: table.items[0].name == "=Person 1")
    desk.click("Add samples")
    desk.click("The person agrees to this")
    picks.append([str(saved(tmp_path / "a.png", eye_photo(1)))])
    desk.click("From photos…")
    desk.click("Save")
    desk.until(lambda: window.workspace == Page.IDENTIFY)
    desk.click("People")
    desk.until(lambda: page.strip.count() == 3)
    page.strip.setCurrentRow(0)
    desk.click("Remove")
    desk.click("Remove", desk.dialog())
    desk.until(lambda: page.strip.count() == 2)

    page.setCurrentWidget(page.log)
    desk.until(lambda: len(page.log.table.items) == 5)
    desk.qtbot.keyClicks(page.log.search, "=")
    picks.append(tmp_path / "log.csv")
    desk.click("Export CSV…")
    desk.click("OK", desk.dialog())
    assert [row["name"] for row in csv.DictReader((tmp_path / "log.csv").read_text("utf-8-sig").splitlines())] == [
        "'=Person 1"
    ] * 4
    desk.until(lambda: "exported" in [event.kind for event in desk.client.cache.gallery.events()])

    page.setCurrentIndex(0)
    page.list.search.clear()
    table.selectAll()
    desk.click("Delete…")
    assert "backups still hold them" in desk.dialog().text()
    desk.click("Delete", desk.dialog())
    desk.until(lambda: not table.items)


def test_a_backup_made_in_the_window_restores_in_another(desk, known, picks, tmp_path):
    desk.start()
    desk.click("Settings")
    picks.append(tmp_path / "backup")
    desk.click("Back up…")
    desk.enter_secret("a long passphrase", times=2)
    desk.until((tmp_path / "backup").exists)
    desk.start(gallery=str(tmp_path / "other.db"))
    desk.click("Settings")
    picks.append(str(tmp_path / "backup"))
    desk.click("Restore…")
    desk.enter_secret("a long passphrase")
    desk.until(lambda: set(desk.client.cache.people.values()) == set(known))


def test_a_gallery_without_its_key_opens_with_the_passphrase(desk, videos, known, private_home):
    with Gallery() as gallery:
        gallery.set_passphrase("a long passphrase")
    next(private_home.rglob("*.key")).unlink()
    desk.start(videos[1])
    desk.sees("Gallery unavailable")
    desk.click("Unlock the gallery…")
    desk.enter_secret("a long passphrase")
    desk.sees("✓ Person 1")


def test_someone_at_sitting_distance_is_enrolled_by_a_click_and_then_recognised(desk, tmp_path):
    window = desk.start(saved_video(tmp_path / "desk.avi", visit(1, 8.8, radius=DESK_RADIUS)))
    desk.click("Enrol…")
    desk.fill_in("Sitter")
    desk.click("Start capture")
    desk.click("Save")
    desk.sees("Sitter")
    assert window.banner.message.detail.startswith("Recognised. By the eye region. Sign of life: a ")
    desk.click("People")
    assert window.people.list.table.model().index(0, 3).data() == "Eye region"


def test_two_eyes_that_nothing_ties_are_saved_only_after_a_dialog_that_shows_both(desk, picks, tmp_path):
    window = desk.start()
    desk.click("Enrol")
    desk.fill_in("A")
    picks.append([str(saved(tmp_path / f"{side}.png", eye_photo(1, side=side))) for side in (0, 1)])
    desk.click("From photos…")
    desk.click("Save")
    assert desk.dialog().findChild(SamplesStrip).count() == 2
    desk.click("Cancel", desk.dialog())
    assert (window.enrol.strip.count(), desk.client.cache.people) == (2, {})
    desk.click("Save")
    desk.click("Yes, save both", desk.dialog())
    desk.until(lambda: desk.client.cache.people)
