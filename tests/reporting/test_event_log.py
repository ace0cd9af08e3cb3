import csv
from datetime import UTC, datetime, timedelta

import pytest

from iris_desktop.codes import EventKind
from iris_desktop.files import ForeignFileError
from iris_desktop.gallery.edits import BATCH
from iris_desktop.gallery.records import Event, GalleryError, Person
from iris_desktop.reporting.days import Days
from iris_desktop.reporting.event_log import LOG_SHEET, LogFilter, LogRow


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days)).isoformat(timespec="milliseconds")


def test_exported_names_stay_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", 'O"Neil, Zoë']
    LOG_SHEET.write(tmp_path / "log.csv", [LogRow("time", "event", name, "", "") for name in names])
    rows = csv.DictReader((tmp_path / "log.csv").read_text("utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == ["'=1+1", "'+1", "'-1", "'@SUM(A1)", 'O"Neil, Zoë']


def test_the_log_is_filtered_by_kind_period_and_name(gallery_cache):
    person, gallery = Person("Zoë", reference="B-7"), gallery_cache.gallery
    with gallery.edit() as edit:
        edit.add_person(person)
        edit.log(Event(EventKind.MATCH, person.id, time=days_ago(1)))
        edit.log(Event(EventKind.NO_MATCH, time=days_ago(2)))
        edit.log(Event(EventKind.ENROLLED, person.id, time=days_ago(20)))
    filters = (LogFilter(kind=EventKind.NO_MATCH), LogFilter(days=Days.latest(7)), LogFilter(text="ZOE"))
    assert [[row.event for row in one.rows(gallery, {person.id: person})] for one in filters] == [
        ["Not enrolled"],
        ["Identified", "Not enrolled"],
        ["Identified", "Enrolled"],
    ]


def test_a_search_that_fits_more_people_than_one_statement_takes_finds_only_theirs(gallery_cache):
    gallery, other = gallery_cache.gallery, Person("Other")
    guests = [Person(f"Guest {number}") for number in range(BATCH + 1)]
    with gallery.edit() as edit:
        edit.add_people([*guests, other])
        for person in (guests[-1], other):
            edit.log(Event(EventKind.MATCH, person.id))
    gallery_cache.refresh()
    assert [row.name for row in LogFilter(text="guest").rows(gallery, gallery_cache.people)] == [guests[-1].name]


def test_an_export_whose_rows_fail_leaves_the_earlier_one(tmp_path):
    def rows():
        yield LogRow("time", "event", "New", "", "")
        raise GalleryError("gone")

    assert LOG_SHEET.write(tmp_path / "log.csv", [LogRow("time", "event", "Old", "", "")]) == 1
    with pytest.raises(GalleryError):
        LOG_SHEET.write(tmp_path / "log.csv", rows())
    assert '"Old"' in (tmp_path / "log.csv").read_text("utf-8-sig") and len(list(tmp_path.glob("*.part"))) == 0


def test_a_name_from_a_file_name_that_is_not_utf8_is_exported(tmp_path):
    LOG_SHEET.write(tmp_path / "log.csv", [LogRow("time", "event", "Zo\udceb", "", "")])
    assert "Zo\ufffd" in (tmp_path / "log.csv").read_text("utf-8-sig")


def test_an_export_replaces_only_an_earlier_export(tmp_path):
    path = tmp_path / "log.csv"
    for name in "AB":
        LOG_SHEET.write(path, [LogRow("time", "event", name, "", "")])
    assert '"B"' in path.read_text("utf-8-sig")
    path.write_text("wages")
    with pytest.raises(ForeignFileError):
        LOG_SHEET.write(path, [])
    assert path.read_text() == "wages"
