import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from iris_desktop.gallery.backup import Backup, write_backup
from iris_desktop.gallery.records import GalleryError
from iris_desktop.gallery.store import Gallery
from tests.gallery.contents import PASSPHRASE, add, contents, delete


@pytest.fixture
def other(tmp_path):
    with Gallery(tmp_path / "other.db", create=True) as opened:
        yield opened


def _backup(gallery, path):
    write_backup(gallery, path, PASSPHRASE)
    return Backup(path, PASSPHRASE)


def test_a_backup_restores_whole_under_another_key_and_twice_adds_nothing(gallery, other, tmp_path):
    for number in range(25):
        add(other, f"Name {number}")
    backup = _backup(other, tmp_path / "backup")
    assert b"Name" not in backup.path.read_bytes()
    assert [backup.restore(gallery).people for _ in range(2)] == [25, 0]
    assert contents(gallery) == contents(other)


def test_restoring_brings_back_no_deleted_person_or_sample(gallery, other, tmp_path):
    gone, kept = add(gallery, "Gone"), add(gallery, "Kept")
    old = _backup(gallery, tmp_path / "old")
    delete(gallery, gone)
    with gallery.edit() as edit:
        edit.remove_samples([gallery.samples(kept.id)[0].id])
    _backup(gallery, tmp_path / "new").restore(other)
    for target in (gallery, other):
        assert old.restore(target).stayed_deleted == 1
        assert (target.people(), len(target.samples(kept.id))) == ([kept], 1)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 1, exclude_max=True), st.integers(0, 255), st.integers(1, 3000))
def test_any_changed_dropped_or_missing_bytes_are_refused(other, tmp_path, where, flip, dropped):
    if not other.people():
        add(other, "A")
        write_backup(other, tmp_path / "good", PASSPHRASE)
    data = (tmp_path / "good").read_bytes()
    at = int(where * len(data))
    for bad in (
        data[:at],
        data[:at] + data[at + dropped :],
        data[:at] + bytes([data[at] ^ (flip or 1)]) + data[at + 1 :],
    ):
        (tmp_path / "bad").write_bytes(bad)
        with pytest.raises(GalleryError):
            Backup(tmp_path / "bad", PASSPHRASE)


def test_a_wrong_passphrase_is_named(other, tmp_path):
    with pytest.raises(GalleryError, match="passphrase"):
        Backup(_backup(other, tmp_path / "backup").path, "something else")


def test_a_backup_overwrites_only_a_backup(other, tmp_path):
    with pytest.raises(GalleryError, match="left alone"):
        write_backup(other, tmp_path / "other.db", PASSPHRASE)
