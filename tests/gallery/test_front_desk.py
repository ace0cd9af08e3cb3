"""The front desk's commands, on both database engines."""

import csv
import json
import zipfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from iris_desktop.gallery import schema
from iris_desktop.gallery.records import Event, GalleryError, Person
from tests.gallery.contents import add, backed_up, flip_a_bit
from tests.people import photo, saved


def given(gallery, name, **details):
    person = add(gallery, name)
    with gallery.edit() as edit:
        edit.change_person(person.id, **details)
    return gallery.find(person.id)


def days_ago(days):
    return str(date.today() - timedelta(days))


def test_an_id_is_unique_whatever_its_case_until_it_is_given_up(gallery):
    first, second = given(gallery, "A", reference="B-7"), add(gallery, "B")
    with pytest.raises(GalleryError, match="already belongs to A"), gallery.edit() as edit:
        edit.change_person(second.id, reference=" b-7")
    with pytest.raises(GalleryError, match="already belongs to A"), gallery.edit() as edit:
        edit.add_person(Person("C", reference="b-7"))
    with gallery.edit() as edit:
        edit.change_person(first.id, reference="B-8")
        edit.change_person(second.id, reference="B-7")
    assert gallery.find("b-7").name == "B"


def test_an_id_that_a_restore_has_doubled_means_nobody(gallery, other, run, tmp_path):
    given(gallery, "A", reference="7")
    given(other, "B", reference="7")
    backed_up(other, tmp_path / "backup").restore(gallery)
    assert run("people", "delete", "7")[0] == 2
    assert "Several people have the ID 7" in run.errors and len(gallery.people()) == 2


def test_an_import_is_whole_or_absent_and_can_be_repeated(gallery, run):
    given(gallery, "Old", reference="1", expires="2020-01-01")
    Path("a.csv").write_text("Name,ID,Expiry\nNew,2,2090-01-01\nTwin,,\nTwin,,\nOld,1,2090-01-01\n")
    assert [run("people", "import", "a.csv")[1]["added"] for _ in range(2)] == [3, 0]
    Path("a.csv").write_text("Name,ID\nLater,3\nImpostor,1\n")
    assert run("people", "import", "a.csv")[0] == 2 and "Line 3" in run.errors
    run("people", "list")
    assert [(line["name"], line["expected"], line["expires"]) for line in run.lines] == [
        ("New", True, "2090-01-01"),
        ("Old", False, "2020-01-01"),
        ("Twin", True, None),
        ("Twin", True, None),
    ]


def test_folders_take_their_details_from_a_list_and_the_id_then_serves_everywhere(gallery, run, tmp_path):
    for folder, number in (("b-1", 1), ("Second", 2), ("Unlisted", 3)):
        saved(tmp_path / "people" / folder / "a.png", photo(number))
    Path("a.csv").write_text("Name,ID,Expiry\nFirst,B-1,2090-01-01\nSecond,B-2,\nAbsent,B-3,\n")
    for _ in range(2):
        assert run("enroll", "--from-folder", "people", "--details", "a.csv")[0] == 2
        assert [line["file"] for line in run.lines if "error" in line] == [str(Path("people/Unlisted"))]
    assert [(one.name, one.expires, one.expected) for one in gallery.people()] == [
        ("Absent", None, True),
        ("First", "2090-01-01", False),
        ("Second", None, False),
    ]
    probe = saved(tmp_path / "probe.png", photo(1, take=3))
    status, line = run("identify", probe, "--claim", "B-1")
    assert (status, line["reference"], line["sign_of_life"]) == (0, "B-1", None)
    assert [run("identify", probe, "--claim", claim)[0] for claim in ("B-2", "B-3", "")] == [1, 2, 2]
    assert run("enroll", "--add-to", "B-3", "people/Unlisted")[0] == 0 and not gallery.find("B-3").expected


def test_a_restore_enrols_someone_who_is_still_only_expected_here(gallery, other, tmp_path):
    person = given(other, "A", expected=True)
    backed_up(other, tmp_path / "early").restore(gallery)
    with other.edit() as edit:
        edit.change_person(person.id, expected=False, consent="Yes")
    backed_up(other, tmp_path / "late").restore(gallery)
    assert gallery.people() == other.people()


def test_a_renewal_never_shortens_and_a_date_is_saved_as_given(gallery, run):
    given(gallery, "A", reference="a", expires=days_ago(1))
    given(gallery, "B", reference="b")
    assert [run("people", "renew", one)[1]["expires"] for one in "ab"] == [days_ago(-29), None]
    assert run("people", "renew", "b", "--until", "2026-12-31")[1]["expires"] == "2026-12-31"
    assert run("people", "renew", "b", "--until", "31/12/2026")[0] == 2


def test_the_long_expired_are_deleted_with_receipts_but_no_damaged_record_is(gallery, run):
    for name, days in (("Gone", 90), ("Lately", 89)):
        given(gallery, name, expires=days_ago(days))
    flip_a_bit(gallery, schema.people, id=add(gallery, "Damaged").id)
    run("people", "delete", "--expired-for", 90)
    assert [(line["name"], line["samples"], line["events"]) for line in run.lines] == [("Gone", 2, 2)]
    assert [event.details["receipt"] for event in gallery.events() if event.kind == "deleted"] == [
        run.lines[0]["receipt"]
    ]
    assert [person.name for person in gallery.people()] == ["(damaged record)", "Lately"]


def test_an_export_holds_one_person_and_replaces_only_their_own(gallery, run):
    given(gallery, "Ann", reference="a")
    given(gallery, "Bob", reference="b")
    assert [run("people", "export", one, "out.zip")[0] for one in "aab"] == [0, 0, 2]
    with zipfile.ZipFile("out.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert json.loads(files["person.json"])["name"] == "Ann" and files["samples/2-iris.jpg"].startswith(b"crop of Ann")
    assert b"Enrolled" in files["events.csv"] and not any(b"Bob" in content for content in files.values())


def test_attendance_gives_the_first_and_last_time_of_each_local_day(gallery, run):
    ann, bob = given(gallery, "=Ann", reference="a"), add(gallery, "Bob")
    with gallery.edit() as edit:
        for kind, person, days, time in (
            ("recognised", ann, 2, "00:00"),
            ("match", ann, 2, "12:00"),
            ("recognised", ann, 2, "23:59"),
            ("expired", bob, 2, "09:00"),
            ("recognised", bob, 1, "00:00"),
            ("match", bob, 3, "23:59"),
        ):
            moment = datetime.fromisoformat(f"{days_ago(days)}T{time}").astimezone(UTC)
            edit.log(Event(kind, person.id, time=moment.isoformat(timespec="milliseconds")))
    run("log", "export", "--attendance", "--from", days_ago(2))
    assert [(line["name"], line["date"]) for line in run.lines] == [("=Ann", days_ago(2)), ("Bob", days_ago(1))]
    run("log", "export", "a.csv", "--attendance", "--from", days_ago(2), "--to", days_ago(2))
    assert list(csv.reader(Path("a.csv").read_text("utf-8-sig").splitlines()))[1:] == [
        [days_ago(2), "'=Ann", "a", "00:00:00", "23:59:00", "Identified"]
    ]
    assert run("log", "export", "a.csv")[0] == 2
    run("log", "export", "--to", days_ago(2))
    assert ("Expired", "Bob") in [(line["event"], line["name"]) for line in run.lines]


def test_people_are_added_and_deleted_in_batches_and_each_gets_their_own_receipt(gallery, monkeypatch):
    monkeypatch.setattr("iris_desktop.gallery.edits.BATCH", 2)
    guests, kept = [Person(f"Guest {number}", reference=f"G-{number}") for number in range(5)], add(gallery, "Kept")
    with gallery.edit() as edit:
        edit.add_people(guests)
        for number, guest in enumerate(guests):
            for _ in range(number):
                edit.log(Event("match", guest.id))
    with gallery.edit() as edit:
        receipts = edit.delete_people(guest.reference for guest in guests)
    assert [(receipt.person, receipt.events) for receipt in receipts] == list(zip(guests, range(5), strict=True))
    assert {event.id for event in gallery.events() if event.kind == "deleted"} == {one.number for one in receipts}
    assert gallery.people() == [kept] and {event.person_id for event in gallery.events()} <= {None, kept.id}


@pytest.mark.parametrize("references", ["aA", "abA"])
def test_an_id_is_refused_twice_within_a_batch_and_across_batches(gallery, monkeypatch, references):
    monkeypatch.setattr("iris_desktop.gallery.edits.BATCH", 2)
    with pytest.raises(GalleryError, match=r"(?i)the ID"), gallery.edit() as edit:
        edit.add_people(Person("Guest", reference=reference) for reference in references)
    assert gallery.people() == []
