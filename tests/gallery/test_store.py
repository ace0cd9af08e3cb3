import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import insert, select, text, update

from iris_desktop.gallery import schema
from iris_desktop.gallery.backup import Backup
from iris_desktop.gallery.database import Database
from iris_desktop.gallery.keys import file_slot
from iris_desktop.gallery.records import Event, GalleryError, MissingGalleryError, checked_name, stand_in
from iris_desktop.gallery.retention import log_days
from iris_desktop.gallery.store import Gallery
from iris_desktop.settings import settings_file
from iris_desktop.workflows.people import update_person
from tests.gallery.contents import PASSPHRASE, add, contents, delete

names = st.text(min_size=1, max_size=20).map(lambda name: checked_name(f"A{name}"))


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(["add", "rename", "delete"]), names, st.integers(0, 9)), max_size=8))
def test_the_gallery_and_its_changes_follow_any_run_of_edits(gallery, steps):
    expected = {person.id: person for person in gallery.people()}
    follower, revision = dict(expected), gallery.revision()
    for action, name, which in steps:
        chosen = list(expected.values())[which % len(expected)] if expected else None
        if action == "add" or chosen is None:
            person = add(gallery, name)
            expected[person.id] = person
        elif action == "rename":
            expected[chosen.id] = replace(chosen, name=name)
            with gallery.edit() as edit:
                edit.change_person(chosen.id, name=name)
        else:
            delete(gallery, expected.pop(chosen.id))
    with gallery.changes(revision, ["v"]) as changes:
        follower.update(changes.people)
        assert changes.revision == revision + len(steps)
    assert {person.id: person for person in gallery.people()} == expected
    assert {key: person for key, person in follower.items() if person} == expected


def test_the_migrations_build_the_declared_schema(gallery):
    with gallery.edit() as edit:
        assert compare_metadata(MigrationContext.configure(edit.connection), schema.metadata) == []
        assert edit.connection.scalar(text("SELECT version_num FROM alembic_version")) == schema.FORMAT


def test_a_failed_edit_leaves_nothing(gallery):
    person = add(gallery, "A")
    before = contents(gallery)
    with pytest.raises(GalleryError, match="Nobody"), gallery.edit() as edit:
        edit.delete_person(person.id)
        edit.delete_person("no such id")
    assert contents(gallery) == before


def test_several_writers_lose_nothing(gallery, location):
    def write(number):
        with Gallery(location) as own:
            return [add(own, f"{number}-{at}") for at in range(8)]

    with ThreadPoolExecutor(3) as pool:
        added = {person for people in pool.map(write, range(3)) for person in people}
    assert (set(gallery.people()), gallery.revision()) == (added, 24)


def test_a_value_moved_to_another_row_is_refused(gallery):
    first, second = add(gallery, "A"), add(gallery, "B")
    with gallery.edit() as edit:
        sealed = edit.connection.scalar(select(schema.people.c.sealed).where(schema.people.c.id == first.id))
        edit.connection.execute(update(schema.people).where(schema.people.c.id == second.id).values(sealed=sealed))
    assert set(gallery.people()) == {first, stand_in(second.id)}


def test_a_sample_given_to_another_person_is_refused(gallery):
    add(gallery, "A")
    thief = add(gallery, "B")
    with gallery.edit() as edit:
        edit.connection.execute(update(schema.samples).values(person_id=thief.id))
    assert [template for _, _, template in gallery.templates([thief.id], "v")] == [b"template of B"] * 2


def test_deleting_someone_takes_them_out_of_the_log(gallery):
    person = add(gallery, "A")
    delete(gallery, person)
    with gallery.edit() as edit:
        edit.log(Event("match", person.id))
    assert [event.person_id for event in gallery.events(page=2)] == [None] * 3
    assert gallery.samples(person.id) == []


def test_a_rename_keeps_a_concurrent_change_of_expiry(gallery, cache):
    shown = add(gallery, "A")
    with gallery.edit() as edit:
        edit.change_person(shown.id, expires="2001-01-01")
    update_person(cache, shown, replace(shown, name="B"))
    assert gallery.people() == [replace(shown, name="B", expires="2001-01-01")]


@pytest.mark.parametrize("name", ["", " \n", "\u200b\u200d", "\u202e", "\u3164", "\u2800", "\ufe0f\u00ad", "\x1b"])
def test_a_name_needs_a_visible_character(name):
    with pytest.raises(GalleryError, match="visible"):
        checked_name(name)


def test_a_name_keeps_its_script_and_loses_what_would_act_on_a_screen():
    assert checked_name("می\u200cنا 👩\u200d🔬") == "می\u200cنا 👩\u200d🔬"
    assert checked_name("A\u202e\nB\x1b\udce9") == "A B\ufffd\ufffd"


def test_an_address_with_a_driver_reaches_the_server(server_database):
    address = server_database.replace("postgresql://", "postgresql+psycopg://")
    with Gallery(address, create=True, passphrase=PASSPHRASE) as gallery:
        assert gallery.shared


@pytest.mark.parametrize(
    "address",
    ["mysql://user:secret@db/iris", "postgresql:/user:secret@db/iris", "sqlite:///a.db", "host=db password=secret"],
)
def test_an_address_never_becomes_a_local_path(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(GalleryError, match="postgresql://") as refusal:
        Gallery(address, create=True)
    assert "secret" not in str(refusal.value) and not list(tmp_path.iterdir())


def test_a_newer_format_is_refused(gallery, location):
    with gallery.edit() as edit:
        edit.connection.execute(text("UPDATE alembic_version SET version_num = '99'"))
    with pytest.raises(GalleryError, match="newer release"):
        Gallery(location, create=True)


def test_nothing_is_readable_on_disk_and_a_deleted_row_is_gone(tmp_path, private_home):
    path = tmp_path / "gallery.db"
    with Gallery(path, create=True) as gallery:
        person = add(gallery, "Secret Name")
        files = [file for folder in (tmp_path, private_home) for file in folder.rglob("*") if file.is_file()]
        assert not any(b"Secret Name" in file.read_bytes() for file in files)
        assert os.name != "posix" or {file.stat().st_mode & 0o777 for file in files} == {0o600}
        with closing(sqlite3.connect(path)) as raw:
            tables = ("people", "samples", "crops", "templates")
            rows = [sealed for table in tables for (sealed,) in raw.execute(f"SELECT sealed FROM {table}")]
        assert all(row[:16] in path.read_bytes() for row in rows)
        delete(gallery, person)
        assert list(tmp_path.iterdir()) == [path]
        assert not any(piece in path.read_bytes() for row in rows for piece in (row[:16], row[-16:]))


def test_a_missing_gallery_is_not_created_by_reading(tmp_path):
    with pytest.raises(MissingGalleryError):
        Gallery(tmp_path / "none.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: b"\n",
        lambda data: b"a short note",
        lambda data: data.replace(b"CREATE TABLE people", b"CREATE \xd4ABLE people"),
        lambda data: data[:1],
        lambda data: data[:60],
        lambda data: data[: len(data) // 2],
    ],
)
def test_a_damaged_file_is_named_and_left_alone(tmp_path, damage):
    path = tmp_path / "gallery.db"
    with Gallery(path, create=True) as gallery:
        add(gallery, "A")
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(GalleryError, match="damaged"):
        Gallery(path, create=True)
    assert path.read_bytes() == damaged


def test_a_gallery_in_a_forbidden_folder_is_not_called_missing(tmp_path, forbid):
    Gallery(tmp_path / "gallery.db", create=True).close()
    forbid(tmp_path)
    with pytest.raises(GalleryError, match="Permission denied"):
        Gallery(tmp_path / "gallery.db")


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    with pytest.raises(GalleryError, match="something else"):
        Gallery(tmp_path / "other.db", create=True)


@pytest.mark.parametrize(("pragma", "cause"), [("max_page_count=1", "disk is full"), ("query_only=1", "read-only")])
def test_a_full_or_read_only_disk_is_named_and_changes_nothing(tmp_path, monkeypatch, pragma, cause):
    with Gallery(tmp_path, create=True) as gallery:
        add(gallery, "A")
        before, connect = contents(gallery), sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda *args, **options: connect(*args, **options).execute(f"PRAGMA {pragma}").connection
    )
    with Gallery(tmp_path) as gallery:
        with pytest.raises(GalleryError, match=cause):
            add(gallery, "B")
        assert contents(gallery) == before


@pytest.mark.parametrize("version", ["1", "2"])
def test_every_released_gallery_and_backup_opens_whole(version, tmp_path):
    released = Path(__file__).with_name("released")
    copy = shutil.copy(released / f"{version}.db", tmp_path)
    with Gallery(copy, passphrase=PASSPHRASE) as old, Gallery(tmp_path / "new.db", create=True) as new:
        Backup(released / f"{version}.irisbackup", PASSPHRASE).restore(new)
        (people, events), restored = contents(old), contents(new)
    assert (people, events) == restored
    assert [(person.name, [sample.templates for sample in samples]) for person, samples in people.items()] == [
        ("Kept é", [{"v": "template of Kept é".encode()}] * 2)
    ]
    assert sorted(event.kind for event in events) == ["deleted", "enrolled", "enrolled"]


def test_a_shared_gallery_of_the_first_format_is_upgraded_without_shortening_its_log(server_database, monkeypatch):
    upgrade = command.upgrade
    raw = Database(server_database, create=True)
    with monkeypatch.context() as patch, raw.transaction(writing=True) as connection:
        patch.setattr(command, "upgrade", lambda settings, target: upgrade(settings, "1"))
        raw.migrate(connection)
        connection.execute(insert(schema.key_slots), asdict(file_slot(bytes(32))))
        connection.execute(text("UPDATE state SET revision = 7"))
        for year in (2001, 2002):
            row = {"id": str(year), "time": f"{year}-01-01T00:00:00+00:00", "kind": "no_match", "sealed": b""}
            connection.execute(insert(schema.events), row)
    raw.close()
    with Gallery(server_database) as gallery:
        assert (gallery.revision(), log_days(gallery)) == (7, 366)
        assert [add(gallery, "A")] == gallery.people()


def test_a_released_gallery_takes_over_the_retention_from_the_settings(tmp_path):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_text('{"log_days": 400}')
    with Gallery(shutil.copy(Path(__file__).parent / "released/1.db", tmp_path), passphrase=PASSPHRASE) as gallery:
        assert log_days(gallery) == 400
