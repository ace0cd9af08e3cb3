import csv
import os
import zipfile
from datetime import date, timedelta

import pytest
from PySide6.QtCore import QDate, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLabel, QLineEdit, QPlainTextEdit, QToolButton

from iris_desktop.gallery.records import Event
from iris_desktop.gallery.store import Gallery
from iris_desktop.settings import DEFAULT_NOTICE, Settings, change_settings, setting
from iris_desktop.ui.dialogs import pickers
from tests.people import photo, saved


def retype(desk, line, text):
    line.selectAll()
    desk.qtbot.keyClicks(line, text)


def expire(person, days):
    with Gallery() as gallery, gallery.edit() as edit:
        edit.change_person(person.id, expires=str(date.today() - timedelta(days)))


def test_a_typed_date_and_a_new_name_are_saved_by_enter_and_a_wrong_date_is_refused(desk, known):
    desk.start()
    desk.click("People")
    page = desk.window.people
    page.list.table.selectRow(0)
    retype(desk, page.form.name, "Person 0")
    retype(desk, page.form.expiry.line, "2026-12-31\r")
    desk.until(lambda: (page.list.table.items[0].name, page.list.table.items[0].expires) == ("Person 0", "2026-12-31"))
    retype(desk, page.form.expiry.line, "2026-13-01\r")
    assert "is not a date" in desk.dialog().text()
    desk.click("OK", desk.dialog())
    desk.click("Pick…")
    page.form.expiry.calendar.clicked.emit(QDate(2031, 2, 3))
    assert page.form.expiry.line.text() == "2031-02-03"


def _calendar_button(desk, theme, name):
    change_settings(setting(theme=theme))
    desk.start()
    desk.click("Enrol")
    desk.click("Pick…")
    return desk.window.enrol.form.expiry.calendar.findChild(QToolButton, name)


def test_the_theme_leaves_the_calendars_month_legible_and_a_file_dialogs_icons_whole(desk):
    month = _calendar_button(desk, "light", "qt_calendar_monthbutton")
    picture = (
        month.window().grab(month.rect().translated(month.mapTo(month.window(), month.rect().topLeft()))).toImage()
    )
    shades = [picture.pixelColor(x, picture.height() // 2).lightness() for x in range(picture.width())]
    assert max(shades) - min(shades) > 120
    month.window().close()
    dialog = QFileDialog(desk.window, options=QFileDialog.Option.DontUseNativeDialog)
    dialog.show()
    icon = dialog.findChild(QToolButton, "toParentButton")
    assert icon.sizeHint().width() <= icon.width() + 2
    dialog.close()


def test_a_short_pin_is_refused_at_once(desk):
    desk.start()
    desk.click("Settings")
    desk.click("Set the kiosk's PIN…")
    assert "at least 4 digits" in desk.enter_secret("12").problem.text()


def test_an_imported_person_is_picked_from_the_list_and_enrolled_under_their_id(desk, picks, tmp_path):
    (tmp_path / "list.csv").write_bytes("Name;ID;Expiry\nZoë;B-1;31.12.2090\nOther;B-2;\n".encode("cp1252"))
    window = desk.start()
    desk.click("People")
    picks.append(str(tmp_path / "list.csv"))
    desk.click("Import…")
    dialog = desk.dialog()
    desk.until(lambda: "not utf-8" in dialog.status.text())
    dialog.encoding.setCurrentText("Western Windows (cp1252)")
    desk.click("Import", dialog)
    desk.until(lambda: len(desk.client.cache.people) == 2)
    desk.click("OK", desk.dialog())
    desk.click("Enrol")
    desk.click("Expected…")
    desk.qtbot.keyClicks(desk.dialog().findChild(QLineEdit), "zoe")
    desk.click("Enrol this person", desk.dialog())
    desk.click("The person agrees to this")
    picks.append([str(saved(tmp_path / "a.png", photo(1)))])
    desk.click("From photos…")
    desk.until(window.enrol.strip.count)
    assert "eye\nIris" in window.enrol.strip.item(0).text()
    desk.click("Save and next")
    desk.until(lambda: "is saved" in window.enrol.status.text())
    person = desk.client.cache.gallery.find("b-1")
    assert (person.name, person.expires, person.expected, bool(person.consent)) == ("Zoë", "2090-12-31", False, True)


def test_an_expired_returner_is_renewed_at_a_click(desk, known, tmp_path):
    expire(known[0], 1)
    desk.start(saved(tmp_path / "a.png", photo(1)))
    desk.sees("✕ Enrolment expired")
    desk.click(f"Renew Person 1 until {date.today() + timedelta(29)}")
    desk.sees("✓ Person 1")


def test_a_duplicate_is_shown_as_a_failure_with_its_renewal(desk, known, picks, tmp_path):
    expire(known[0], 1)
    window = desk.start()
    desk.click("Enrol")
    desk.fill_in("Again")
    picks.append([str(saved(tmp_path / "a.png", photo(1)))])
    desk.click("From photos…")
    desk.sees("✕ Already enrolled")
    assert (window.enrol.status.property("role"), window.enrol.renew.isVisible()) == ("problem", True)


def test_data_is_exported_and_the_long_expired_are_deleted_with_a_receipt(desk, known, picks, tmp_path):
    expire(known[0], 200)
    page = desk.start().people
    desk.click("People")
    page.list.table.selectRow(0)
    picks.append(tmp_path / "data.zip")
    desk.click("Export data…")
    desk.click("OK", desk.dialog())
    assert "samples/1-iris.jpg" in zipfile.ZipFile(tmp_path / "data.zip").namelist()
    desk.click("Delete expired…")
    desk.click("Delete 1", desk.dialog())
    assert "Deleted Person 1" in desk.dialog().findChild(QPlainTextEdit).toPlainText()
    picks.append(tmp_path / "receipt.txt")
    desk.click("Save receipt…", desk.dialog())
    desk.until(lambda: any(text.text().startswith("Saved") for text in desk.dialog().findChildren(QLabel)))
    assert "Receipt" in (tmp_path / "receipt.txt").read_text() and desk.client.cache.gallery.people() == known[1:]


def test_attendance_shows_today_and_then_any_range(desk, known, picks, tmp_path):
    with Gallery() as gallery, gallery.edit() as edit:
        edit.log(Event("match", known[0].id))
        edit.log(Event("recognised", known[1].id, time=f"{date.today() - timedelta(9)}T12:00:00.000+00:00"))
    people = desk.start().people
    desk.click("People")
    people.setCurrentWidget(page := people.attendance)
    desk.until(lambda: [row.name for row in page.table.items] == ["Person 1"])
    retype(desk, page.first.line, str(date.today() - timedelta(20)))
    desk.until(lambda: len(page.table.items) == 2)
    picks.append(tmp_path / "seen.csv")
    desk.click("Export CSV…")
    desk.until((tmp_path / "seen.csv").exists)
    rows = csv.DictReader((tmp_path / "seen.csv").read_text("utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == ["Person 3", "Person 1"]


def test_the_kiosk_counts_down_and_gives_a_newcomer_the_operators_words(desk, known, pin, videos):
    window = desk.start(videos[2], kiosk=True)
    desk.unlock()
    window.lock.idle.start(9000)
    desk.until(lambda: window.countdown.property("role") == "problem" and window.countdown.text().endswith(" s"))
    desk.click("Settings")
    retype(desk, window.settings.site, "<b>The Lab")
    retype(desk, window.settings.next_step, "Ring the bell")
    desk.click("Lock")
    desk.sees("Ring the bell")
    assert (window.banner.message.tone, window.notice.text()) == ("text", DEFAULT_NOTICE)
    assert Settings.load().site == "<b>The Lab"


@pytest.mark.parametrize(("number", "says"), [(1, "✓ Over the line"), (2, "✕ No match")])
def test_the_panels_say_whether_the_nearest_person_matches(desk, known, tmp_path, number, says):
    page = desk.start(saved(tmp_path / "a.png", photo(number))).identify
    desk.until(lambda: page.panels.bars.standings and page.rankings.items[0][1])
    iris = page.panels.bars.standings["iris-code"]
    assert (page.rankings.items[0][1], iris.best[0][1] > iris.needed, len(page.eyes.eyes)) == (says, number == 1, 2)
    assert page.panels.summary.text().startswith(says[0])


def test_help_has_a_guide_on_f1_and_the_version(desk):
    window = desk.start()
    guide, _, about = desk.buttons()["Help"].menu().actions()
    assert guide.shortcut()[0].key() == Qt.Key.Key_F1
    guide.trigger()
    desk.click("Close", desk.dialog())
    about.trigger()
    assert desk.dialog().text().startswith("Iris Desktop 0.") and window.isVisible()


def test_a_change_to_someone_else_keeps_what_is_being_typed(desk, known):
    page = desk.start().people
    desk.click("People")
    page.list.table.selectRow(0)
    assert "Save changes" not in desk.buttons()
    retype(desk, page.form.name, "Half typed")
    expire(known[1], 3)
    desk.until(lambda: page.list.table.items[1].expired)
    assert page.form.name.text() == "Half typed"
    desk.click("Save changes")
    desk.until(lambda: page.person.name == "Half typed" and "Save changes" not in desk.buttons())


def test_a_person_can_be_picked_only_once_it_is_clear_who(desk, known):
    desk.start()
    desk.click("Verify…")
    dialog = desk.dialog()
    assert "Verify this person" not in desk.buttons(dialog)
    desk.qtbot.keyClicks(dialog.findChild(QLineEdit), "3\r")
    assert desk.client.controls.claim == known[1].id


def test_enrol_says_what_is_missing_and_warns_of_a_day_that_has_passed(desk):
    page = desk.start().enrol
    desk.click("Enrol")
    assert "Type a name" in page.status.text()
    desk.qtbot.keyClicks(page.form.name, "Late")
    assert "tick the box" in page.status.text()
    desk.qtbot.keyClicks(page.form.expiry.line, "2020-01-01")
    assert "has passed" in page.status.text()


def test_starting_a_capture_leaves_the_focus_off_cancel(desk):
    window = desk.start()
    desk.click("Enrol")
    desk.fill_in("Someone")
    window.enrol.start.setFocus()
    desk.qtbot.keyClick(window.enrol.start, Qt.Key.Key_Space)
    assert window.enrol.draft.capture and window.focusWidget() is not window.enrol.cancel


def test_a_long_log_shows_its_newest_rows_and_is_searched_and_exported_whole(desk, known, picks, tmp_path, monkeypatch):
    monkeypatch.setattr("iris_desktop.ui.pages.event_log.SHOWN", 3)
    with Gallery() as gallery, gallery.edit() as edit:
        for _ in range(5):
            edit.log(Event("no_match"))
    people = desk.start().people
    desk.click("People")
    people.setCurrentWidget(page := people.log)
    desk.until(lambda: len(page.table.items) == 3 and "newest 3" in page.count.text())
    picks.append(tmp_path / "log.csv")
    desk.click("Export CSV…")
    assert "Rows: 7" in desk.dialog().text()
    desk.click("OK", desk.dialog())
    desk.qtbot.keyClicks(page.search, "person 1")
    desk.until(lambda: [(row.event, row.name) for row in page.table.items] == [("Enrolled", "Person 1")])


def test_the_wheel_changes_no_setting_that_passes_under_the_pointer(desk):
    window = desk.start()
    desk.click("Settings")
    desk.until(window.settings.days.isEnabled)
    for control in (*window.settings.findChildren(QComboBox), window.settings.days):
        middle, down = QPointF(control.rect().center()), QPoint(0, -120)
        keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        wheel = QWheelEvent(middle, middle, QPoint(), down, *keys, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(control, wheel)
    assert (Settings.load(), window.settings.days.value()) == (Settings(), 90)


def test_the_calendars_arrows_show_in_the_dark_theme(desk):
    arrow = _calendar_button(desk, "dark", "qt_calendar_nextmonth")
    picture = arrow.grab().toImage()
    arrow.window().close()
    assert max(picture.pixelColor(x, picture.height() // 2).lightness() for x in range(picture.width())) > 120


@pytest.mark.skipif(os.environ["QT_QPA_PLATFORM"] != "offscreen", reason="the system's own dialog cannot be driven")
def test_the_file_dialog_gives_the_name_typed_or_nothing(desk, tmp_path):
    window = desk.start()

    def answer():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "mine.csv"))
        dialog.done(dialog.DialogCode.Accepted)

    QTimer.singleShot(0, answer)
    assert pickers.new_file(window, "Save", "events.csv") == tmp_path / "mine.csv"
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().reject())
    assert pickers.existing_file(window, "Open") == ""
