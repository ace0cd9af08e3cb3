import json
import multiprocessing
import os
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import psutil
import pytest

from iris_desktop import parallel, workers
from iris_desktop.cli.main import main
from iris_desktop.codes import Reason
from iris_desktop.errors import IrisError
from iris_desktop.gallery.store import Gallery
from iris_desktop.workers import in_workers, processes_for
from iris_desktop.workflows.from_files import shots_from_still
from iris_desktop.workflows.shots import RefusedError
from tests.people import eye_photo, saved
from tests.waiting import eventually

# The command line as on a machine with two cores, with workers for however few files. Tests that are run in the
# background inherit a deafness to Ctrl+C.
WITH_WORKERS = (
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    "from iris_desktop import parallel, workers; from iris_desktop.cli.main import main; "
    "parallel.cores, workers.MIN_FILES = lambda: 2, 1; raise SystemExit(main())"
)


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 2)


@pytest.fixture
def people(tmp_path):
    for number, take in np.ndindex(4, 2):
        saved(tmp_path / "people" / str(number) / f"{take}.png", eye_photo(number + 1, take))
    return tmp_path / "people"


def test_few_files_start_no_process():
    with processes_for(2 * workers.MIN_FILES - 1):
        assert list(in_workers(lambda _: os.getpid(), range(4))) == [os.getpid()] * 4


def test_results_keep_their_order_and_errors_their_contents():
    with processes_for(2 * workers.MIN_FILES):
        assert list(in_workers(partial(pow, exp=2), range(200))) == [number**2 for number in range(200)]
        assert len(multiprocessing.active_children()) == 2
        with pytest.raises(RefusedError) as refusal:
            list(in_workers(shots_from_still, [np.zeros((99, 99, 3), np.uint8)]))
    assert (refusal.value.reasons, str(refusal.value)) == ((Reason.NO_EYE,), str(RefusedError(Reason.NO_EYE)))
    assert not multiprocessing.active_children()


def test_a_workers_death_is_reported():
    with pytest.raises(IrisError, match="worker process was ended"), processes_for(2 * workers.MIN_FILES):
        list(in_workers(os._exit, [1]))


def test_commands_give_the_same_results_on_processes_as_on_threads(people, tmp_path, monkeypatch, capsys):
    (people / "0" / "broken.png").write_bytes(b"no picture")

    def results(out):
        out.mkdir()
        main(["compare", str(people), "--out", str(out / "pairs.npz")])
        main(["evaluate", str(people), "--out", str(out)])
        capsys.readouterr()
        main(["enroll", "--from-folder", str(people), "--gallery", str(out), "--json"])
        lines = [json.loads(line) | {"id": None} for line in capsys.readouterr().out.splitlines()]
        main(["segment", str(people), "--out", str(out / "masks"), "--json"])
        segmented = capsys.readouterr().out, {path.name: path.read_bytes() for path in (out / "masks").iterdir()}
        return np.load(out / "pairs.npz")["distance"].tobytes(), (out / "report.json").read_text(), lines, segmented

    on_threads = results(tmp_path / "threads")
    monkeypatch.setattr(workers, "MIN_FILES", 1)
    assert results(tmp_path / "processes") == on_threads
    assert [line.get("samples") for line in on_threads[2]] == [None, 2, 2, 2, 2]


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
@pytest.mark.parametrize("ending", ["Ctrl+C as they start", "Ctrl+C at work", "the parent killed"])
def test_an_ended_command_keeps_what_it_reported_and_leaves_no_worker(ending, people, tmp_path):
    for copy in range(300):
        (people / "3" / f"copy {copy}.png").hardlink_to(people / "3" / "0.png")
    words = [sys.executable, "-c", WITH_WORKERS, "enroll", "--from-folder", people, "--gallery", tmp_path, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(words, **pipes) as process:
        children = psutil.Process(process.pid).children
        eventually(lambda: len(children()) > 2)  # multiprocessing has a process of its own
        first = "" if ending == "Ctrl+C as they start" else process.stdout.readline()
        started = children()
        if ending == "the parent killed":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        reported, errors = (first + process.stdout.read()).splitlines(), process.stderr.read()
    assert "Traceback" not in errors
    assert process.returncode == (-signal.SIGKILL if ending == "the parent killed" else 130)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(started, 5)[1])
    with Gallery(tmp_path) as gallery:
        assert {json.loads(line)["id"] for line in reported} <= {person.id for person in gallery.people()}
