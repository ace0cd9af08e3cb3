import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from iris_desktop.settings import Settings, SettingsError, change_settings, setting, settings_file


def _write(content):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "line 1"),
        ("[1]", "object"),
        ('{"strictness": "lax"}', "strictness"),
        ('{"pin_failures": "many"}', "pin_failures"),
        ('{"pin_failures": -1}', "pin_failures"),
        ('{"pin": "1234"}', "pin"),
        ('{"camera_controls": {"camera": {"focus": "near"}}}', "camera_controls"),
        ('{"best_diameters": {"camera": null}}', "best_diameters"),
    ],
)
def test_bad_settings_are_named_and_not_replaced(content, cause):
    _write(content)
    for attempt in (Settings.load, lambda: change_settings(setting(theme="dark"))):
        with pytest.raises(SettingsError, match=rf"settings\.json.*{cause}"):
            attempt()
    assert settings_file().read_text() == content


def test_settings_in_a_forbidden_folder_do_not_give_way_to_the_defaults(forbid):
    change_settings(setting(strictness="strict"))
    forbid(settings_file().parent)
    with pytest.raises(SettingsError, match="Permission denied"):
        Settings.load()


def test_a_file_of_the_first_release_is_read_whole():
    saved = {
        "strictness": "strict",
        "theme": "dark",
        "lens": "left",
        "sounds": True,
        "fill_light": True,
        "consent": "Ich stimme zu.",
        "camera": "046d:0825",
        "camera_controls": {"046d:0825": {"exposure": 12}},
        "best_diameters": {"046d:0825": 0},
        "pin": f"{'0' * 32}:{'f' * 128}",
        "pin_failures": 2,
    }
    _write(json.dumps({**saved, "log_days": 30}))  # the gallery holds that now
    assert asdict(Settings.load()) == asdict(Settings()) | saved


def test_a_wrong_value_is_never_written():
    with pytest.raises(SettingsError, match="pin_failures"):
        change_settings(setting(pin_failures=-1))
    assert not settings_file().exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, a child process would find the user's own settings")
def test_processes_that_change_settings_at_once_lose_nothing():
    code = """
from dataclasses import replace
from iris_desktop import settings
settings.LOCK_SECONDS = 60
for _ in range(25):
    settings.change_settings(lambda old: replace(old, pin_failures=old.pin_failures + 1))
"""
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    assert Settings.load().pin_failures == 100
