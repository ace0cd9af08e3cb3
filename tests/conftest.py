import errno
import os
import random
import threading
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the user's settings, keys or gallery."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("config", "data", "state"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(home / kind))
    for name, kind in (("user_config_path", "config"), ("user_data_path", "data"), ("user_log_path", "state")):
        if os.name != "posix" or os.uname().sysname != "Linux":  # elsewhere platformdirs ignores those variables
            monkeypatch.setattr(f"platformdirs.{name}", lambda app, kind=kind, **_: home / kind / app)
    monkeypatch.delenv("IRIS_DESKTOP_PASSPHRASE", raising=False)
    return home


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    left = [
        thread for thread in set(threading.enumerate()) - before if "tqdm" not in thread.name + repr(thread).lower()
    ]
    left = [thread for thread in left if type(thread).__name__ not in ("TMonitor", "_DummyThread")]
    for thread in left:
        thread.join(2)
    assert not [thread.name for thread in left if thread.is_alive()]


@pytest.fixture
def seeded_courses(monkeypatch):
    """The challenge draws the same courses in every run."""
    monkeypatch.setattr("iris_desktop.pipeline.course.randbelow", random.Random(1).randrange)


@pytest.fixture
def gallery_cache(tmp_path):
    from iris_desktop.gallery.store import Gallery
    from iris_desktop.workflows.gallery_cache import GalleryCache

    with Gallery(tmp_path / "gallery.db", create=True) as gallery:
        yield GalleryCache(gallery)


@pytest.fixture
def forbid(monkeypatch):
    """Makes a folder one that this user may not enter. Permissions would not stop root."""
    stat = os.stat

    def forbid(folder):
        def guarded(path, **options):
            if isinstance(path, str | Path) and Path(folder) in Path(path).parents:
                raise PermissionError(errno.EACCES, "Permission denied")
            return stat(path, **options)

        monkeypatch.setattr(os, "stat", guarded)

    return forbid
