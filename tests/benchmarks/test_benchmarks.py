import json
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from iris_desktop.benchmarks import frames
from iris_desktop.benchmarks.commands import run_process
from iris_desktop.benchmarks.inputs import strangers
from iris_desktop.benchmarks.search import numpy_full_scan
from iris_desktop.cli.main import main
from iris_desktop.errors import IrisError
from iris_desktop.methods.iris_code import IrisCode
from tests.people import photo, saved


def test_the_baseline_does_the_searchs_job():
    records = strangers(50)
    assert numpy_full_scan(IrisCode.from_record(records[17]), records).argmin() == 17


def test_bench_prints_its_hardware_and_figures(capsys):
    assert main(["bench", "--only", "gallery", "upkeep", "--templates", "80", "--json"]) == 0
    hardware, *figures = map(json.loads, capsys.readouterr().out.splitlines())
    assert "cores" in hardware["hardware"]
    assert {"  opening it", "4 samples with crops: opening"} < {figure["name"] for figure in figures}


def test_the_frames_that_are_timed_show_someone_who_is_found_and_named(tmp_path, monkeypatch):
    for name, value in {"SITTERS": 2, "STILLS_EACH": 2, "CLIP_FRAMES": 10, "PEOPLE": 2}.items():
        monkeypatch.setattr(frames, name, value)
    for number in (1, 2):
        saved(tmp_path / "portraits" / f"{number}.png", photo(number))
    figures = frames.desk_frames(tmp_path, None, tmp_path / "portraits")
    shares = {figure.name: figure.value for figure in figures if figure.unit == "%"}
    assert len(shares) == 11
    assert shares == {name: 0 if "too small" in name else 100 for name in shares}


@pytest.mark.skipif(find_spec("mediapipe") is not None, reason="this Python has it")
def test_a_python_without_mediapipe_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "SITTERS", 1)
    with pytest.raises(IrisError, match="No module named 'mediapipe'"):
        next(frames.desk_frames(tmp_path, Path(sys.executable), None))


def test_a_commands_peak_memory_is_seen_although_it_falls_again():
    run = run_process(sys.executable, "-c", "import time; held = b'x' * 200 * 2**20; time.sleep(1); del held")
    assert 200 < run.megabytes < 300
