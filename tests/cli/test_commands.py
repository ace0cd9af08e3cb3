import json
import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from iris_desktop.cli import system
from iris_desktop.cli.grammar import shared
from iris_desktop.cli.main import main
from iris_desktop.methods import eye_region
from iris_desktop.methods.catalogue import METHODS
from iris_desktop.settings import Strictness
from tests.people import DESK_RADIUS, RATE, eye_photo, photo, saved, saved_video, visit

BLANK = np.full((200, 200, 3), 128, np.uint8)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*words):
        status = main([*map(str, words), "--json"])
        out, command.errors = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()]

    return command


@pytest.fixture
def one(run):
    """The id of person 1, enrolled in the default gallery."""
    return run("enroll", "One", saved(Path("enrol.png"), photo(1, 9)))[1][0]["id"]


def test_segment_goes_on_past_a_bad_file_and_keeps_equal_names_apart(run):
    saved(Path("in/a/eye.png"), eye_photo(1))
    saved(Path("in/b/eye.png"), BLANK)
    Path("in/a/empty.jpg").touch()
    status, (error, found, none) = run("segment", "in", "--out", "out")
    assert (status, Path(error["file"]), error["error"]) == (2, Path("in/a/empty.jpg"), "The file is empty.")
    assert {"pupil", "limbus", "visible_box", "usable", "reasons", "track", "live"} <= found["eyes"][0].keys()
    assert (found["frame"], found["eyes"][0]["live"], none["eyes"]) == (0, None, [])
    assert len(list(Path("out").glob("eye*_overlay.png"))) == 2
    assert [line.get("iou") for line in run("segment", "in", "--reference", "out")[1]] == [None, 1, 1]


def test_segment_prints_every_frame_of_a_video_with_its_sign_of_life(run):
    status, lines = run("segment", saved_video(Path("a.avi").absolute(), visit(1, 1.6)))
    assert (status, [line["frame"] for line in lines]) == (0, list(range(32)))
    assert [line["time"] for line in lines] == [frame / RATE for frame in range(32)]
    assert [[eye["live"] for eye in lines[at]["eyes"]] for at in (0, -1)] == [[False, False], [True, True]]


def test_segment_calls_no_eye_live_that_could_not_be_named(run, monkeypatch):
    monkeypatch.setattr(eye_region, "MIN_STRENGTH", np.inf)  # as if too little of the face showed
    _, lines = run("segment", saved_video(Path("far.avi"), visit(1, 2, radius=22)))
    eyes = [eye for line in lines for eye in line["eyes"]]
    assert len(eyes) > 60
    assert {(eye["usable"], eye["live"]) for eye in eyes} == {(False, False)}


def test_identify_gives_each_decision_its_exit_status(run, one):
    outcomes = [run("identify", saved(Path("a.png"), picture)) for picture in (eye_photo(1), eye_photo(2), BLANK)]
    assert [(status, line["decision"], line["person"], line["person_id"]) for status, (line,) in outcomes] == [
        (0, "match", "One", one),
        (1, "no_match", None, None),
        (1, "unusable", None, None),
    ]
    assert outcomes[0][1][0]["liveness_checked"] is False


def test_a_missing_gallery_an_empty_folder_and_a_missing_file_are_errors(run):
    assert run("identify", saved(Path("a.png"), BLANK)) == run("people", "list") == (2, [])
    assert "no gallery" in run.errors
    Path("empty").mkdir()
    status, lines = run("segment", "empty", "absent.png", "absent.mp4")
    assert (status, [line["error"] for line in lines]) == (
        2,
        ["The folder holds no pictures or videos.", *["No such file."] * 2],
    )


@pytest.mark.parametrize("method", ["colour-pdf", "wavelet-scan", "pca"])
def test_a_papers_method_gives_only_the_closest(run, one, method):
    run("enroll", "Two", saved(Path("two.png"), photo(2, 9)))
    status, (line,) = run("identify", saved(Path("a.png"), photo(1)), "--method", method)
    assert (status, line["decision"], line["person"], line["closest"]) == (1, "no_match", None, "One")


def test_a_video_matches_if_it_shows_life_and_names_exactly_one_person(run, one):
    live, held = saved_video(Path("live.avi"), visit(1, 1.7)), saved_video(Path("held.avi"), [photo(1)] * 30)
    assert [run("identify", *words)[0] for words in ([live], [held], [held, "--no-liveness"])] == [0, 1, 0]
    assert run("enroll", "Two", saved_video(Path("two.avi"), visit(2, 2.5)))[1][0]["samples"] >= 6
    status, lines = run(
        "identify", saved_video(Path("both.avi"), chain(visit(1, 1.7), visit(None, 0.6), visit(2, 1.7)))
    )
    assert (status, [line["person"] for line in lines if line["person"]]) == (1, ["One", "Two"])
    assert [line["time"] for line in lines] == [line["frame"] / RATE for line in lines]


def test_enroll_refuses_a_known_iris_a_held_picture_and_two_people(run, one):
    inputs = {
        "already_enrolled": saved(Path("a.png"), eye_photo(1)),
        "several_faces": saved(Path("b.png"), np.vstack([photo(2), photo(3)])),
        "needs_sign_of_life": saved_video(Path("held.avi"), [photo(2)] * 40),
        "too_many_irises": saved_video(Path("two.avi"), chain(visit(2, 2.2), visit(None, 0.6), visit(3, 2.2))),
    }
    for reason, path in inputs.items():
        status, (line,) = run("enroll", "Other", path)
        assert (status, line["reasons"]) == (1, [reason])
    assert len(run("people", "list")[1]) == 1


def test_marks_of_left_and_right_tie_two_eyes_only_within_one_folder(run):
    files = [saved(Path("one", f"001{mark}_1.png"), eye_photo(1, side=side)) for side, mark in enumerate("RL")]
    assert run("enroll", "One", *files)[1][0]["reasons"] == ["untied_eyes"]
    assert run("enroll", "One", "one")[1][0]["samples"] == 2


def test_enrolling_a_folder_again_adds_nothing(run):
    names = ["=cmd()", "O'Neil é; DROP TABLE people"]
    for number, name in enumerate(names, 1):
        saved(Path("people", name, "a.png"), eye_photo(number))
        saved(Path("people", name, "blank.png"), BLANK)
    outcomes = [run("enroll", "--from-folder", "people", "--gallery", "g.db") for _ in range(2)]
    assert [(status, [line["samples"] for line in lines]) for status, lines in outcomes] == [(0, [1, 1]), (0, [0, 0])]
    assert [line["name"] for line in run("people", "list", "--gallery", "g.db")[1]] == names


def test_enrolling_a_folder_again_adds_a_new_eye_but_no_third(run):
    def enrol_with(name, picture):
        saved(Path("people", "One", name), picture)
        status, (line,) = run("enroll", "--from-folder", "people")
        return status, line["samples"], line["reasons"]

    assert enrol_with("right.png", eye_photo(1)) == (0, 1, [])
    assert enrol_with("left.png", eye_photo(1, side=1)) == (0, 1, [])
    assert run("identify", saved(Path("a.png"), eye_photo(1, 1, side=1)))[1][0]["person"] == "One"
    assert enrol_with("right again.png", eye_photo(1, 1)) == (0, 0, ["already_enrolled"])
    assert enrol_with("stranger.png", eye_photo(2)) == (1, 0, ["too_many_irises"])
    assert len(run("people", "list")[1]) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_enrolling_a_folder_reports_a_broken_link_and_goes_on(run):
    saved(Path("people", "Two", "a.png"), eye_photo(2))
    Path("people", "One").symlink_to("absent")
    status, (error, enrolled) = run("enroll", "--from-folder", "people")
    assert (status, error["error"], enrolled["name"]) == (2, "The link leads nowhere.", "Two")


def test_people_gain_samples_are_renamed_and_are_deleted(run, one):
    assert run("enroll", "--add-to", one, saved(Path("a.png"), eye_photo(1)))[1][0]["samples"] == 1
    run("people", "rename", one, "Uno")
    assert run("identify", "a.png")[1][0]["person"] == "Uno"
    assert [run("people", "delete", one)[0] for _ in range(2)] == [0, 2]
    assert run("identify", "a.png")[0] == 1


@pytest.mark.parametrize("method", METHODS)
def test_compare_keeps_the_order_given_and_has_nan_for_no_eye(run, method):
    files = [
        saved(Path(f"{name}.png"), picture)
        for name, picture in zip("dcba", (eye_photo(1), BLANK, eye_photo(2), eye_photo(1, 1)), strict=True)
    ]
    assert run("compare", *files, "--out", "pairs.npz", "--method", method)[0] == 0
    with np.load("pairs.npz") as pairs:
        distance = pairs["distance"]
        assert pairs["files"].tolist() == ["d.png", "c.png", "b.png", "a.png"]
    assert np.isnan(distance[1]).all() and np.isnan(distance[:, 1]).all()
    assert distance[0, 0] < distance[0, 3] < distance[0, 2]


def test_a_backup_moves_the_gallery_to_a_machine_without_its_key(run, one, monkeypatch, private_home):
    assert run("backup", "file")[0] == 2
    assert "IRIS_DESKTOP_PASSPHRASE" in run.errors
    monkeypatch.setenv("IRIS_DESKTOP_PASSPHRASE", "a long passphrase")
    assert run("backup", "file")[0] == 0
    for folder in private_home.iterdir():
        shutil.rmtree(folder)
    assert run("restore", "file")[1][0]["people"] == 1
    assert run("identify", saved(Path("a.png"), eye_photo(1)))[1][0]["person_id"] == one


def test_watch_prints_each_decision_and_departure_and_takes_no_stills(run, one, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    status, lines = run("watch", "--source", saved_video(Path("a.avi"), chain(visit(1, 4), visit(None, 0.7))))
    assert (status, lines[0]["event"], lines[0]["person"], lines[-1]["departed"]) == (0, "decision", "One", "One")
    assert run("watch", "--source", "enrol.png")[0] == 2


def test_doctor_names_what_is_missing(run, monkeypatch):
    monkeypatch.setattr("iris_desktop.capture.camera_list.enumerate_cameras", lambda backend: [])
    monkeypatch.setattr(system.sys, "platform", "linux")
    monkeypatch.setattr(system, "_loads", lambda library: "cursor" not in library)
    status, lines = run("doctor")
    assert (status, [line["ok"] for line in lines]) == (1, [False, True, True, False])
    assert lines[0]["message"].endswith("sudo apt-get install libxcb-cursor0")


def test_piped_text_keeps_letters_outside_the_code_page(tmp_path):
    present, absent = saved(tmp_path / "Ł 目.png", eye_photo(1)), tmp_path / "Ł absent.png"
    command = [sys.executable, "-m", "iris_desktop", "segment", present, absent]
    printed = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert "Ł 目.png: iris at" in printed.stdout
    assert "Ł absent.png: No such file." in printed.stderr


def test_the_grammar_lists_the_real_methods_and_levels():
    assert (tuple(METHODS), get_args(Strictness)) == (shared.METHODS, shared.STRICTNESS)


@pytest.mark.parametrize(("module", "heavy"), [("cli.main", {"numpy", "cv2"}), ("api", {"PySide6", "numba", "torch"})])
def test_start_up_imports_nothing_heavy(module, heavy):
    code = f"import sys, iris_desktop.{module}; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_identifying_in_a_small_gallery_loads_nothing_that_it_does_not_need(run, one):
    code = "import sys; from iris_desktop.cli.main import main; main(); print(*sys.modules)"
    words = ["identify", saved(Path("near.png"), photo(1))]
    printed = subprocess.check_output([sys.executable, "-c", code, *words], text=True)
    assert "One" in printed
    assert not {"alembic", "av", "matplotlib", "numba", "psycopg", "PySide6"} & set(printed.split())


def test_a_face_at_sitting_distance_is_recognised_unless_the_iris_is_asked_for(run, one):
    far, near = saved(Path("far.png"), photo(1, radius=DESK_RADIUS)), saved(Path("near.png"), photo(1))
    asked = [
        (far,),
        (near,),
        (near, "--method", "eye-region"),
        (far, "--method", "iris-code"),
        (far, "--strictness", "strict"),
    ]
    answers = [run("identify", *words) for words in asked]
    assert [(status, line["decision"], line["person_id"], line["reasons"]) for status, (line,) in answers] == [
        (0, "recognised", one, []),
        (0, "match", one, []),
        (0, "recognised", one, []),
        (1, "unusable", None, ["too_small"]),
        (1, "unusable", None, ["too_small"]),
    ]
    assert [line["evidence"] for _, (line,) in answers[:2]] == ["eye_region", "both"]
