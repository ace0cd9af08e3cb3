"""Masks going out of, and coming into, `segment` and `compare`."""

import csv
import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

from iris_desktop.capture.pictures import read_picture
from iris_desktop.cli.main import main
from iris_desktop.debugging.inspection import inspect
from iris_desktop.debugging.listing import slides_of
from iris_desktop.methods.hamming import bit_planes
from iris_desktop.pipeline.view import view_still
from tests.people import eye_photo, saved

photo = cache(eye_photo)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    saved(Path("a.png"), photo(1))

    def command(*words):
        status = main([*words, "--json"])
        out, command.errors = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()]

    return command


def _moved_by_hand():
    inspection = inspect(slides_of("a.png")[0])
    eye = inspection.sighting.eye
    inspection.reshape(eye.pupil, eye.limbus.mapped(1, 30, 0))
    inspection.finish()
    return inspection


def test_an_export_holds_the_code_the_unwrapped_mask_the_ellipses_and_an_iris_record(run):
    saved(Path("narrow.png"), cv2.resize(photo(1), None, fx=0.8, fy=1))
    assert [run("segment", "narrow.png", "--out", "out", "--iso")[0] for _ in range(2)] == [0, 0]
    (eye,), found = (
        json.loads(Path("out/narrow.json").read_text())["eyes"],
        view_still(read_picture("narrow.png")).eyes[0],
    )
    ellipse = eye["limbus_ellipse"]
    assert (ellipse["major"], ellipse["minor"], abs(ellipse["angle"])) == pytest.approx((200, 160, 90), abs=7)
    code, mask = (read_picture(f"out/narrow_{name}.png")[..., 0] for name in ("code", "unwrapped_mask"))
    assert np.array_equal(code == 255, bit_planes(found.code.bits & found.code.mask))
    assert np.array_equal(mask > 0, found.eye.unwrapped.mask)
    record = Path("out/narrow_record.iso").read_bytes()
    assert (record[:8], int.from_bytes(record[8:12])) == (b"IIR\x00020\x00", len(record))
    status, (verdict,) = run("compare", "narrow.png", "out/narrow_record.iso")
    assert (status, verdict["same_eye"]) == (0, True)


@pytest.mark.parametrize("lost", [None, "a.json"])
def test_a_batch_run_never_replaces_a_corrected_export(run, lost):
    run("segment", "a.png", "--out", "out")
    for _ in range(2):
        _moved_by_hand().export(Path("out"))
    if lost:
        Path("out", lost).unlink()
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    status, (line,) = run("segment", "a.png", "--out", "out")
    assert status == 2 and "holds corrections" in line["error"]
    assert before == {path: path.read_bytes() for path in Path("out").iterdir()}


def test_scores_against_corrections_go_to_a_table_that_replaces_only_itself(run):
    _moved_by_hand()
    Path("a.png").rename("=a.png")
    Path("iris-corrections/a.png_mask.png").rename("iris-corrections/=a_mask.png")
    for _ in range(2):
        _, (line,) = run("segment", "=a.png", "--reference", "iris-corrections", "--csv", "s.csv")
    (row,) = csv.DictReader(Path("s.csv").read_text("utf-8-sig").splitlines())
    assert Path(row["file"]) == Path("=a.png") and row["file"].startswith(".")
    assert 0.5 < line["iou"] == float(row["iou"]) < line["precision"] < 1 and float(row["e2"]) > float(row["e1"]) > 0
    Path("s.csv").write_text("file,eye\n")
    assert run("segment", "=a.png", "--reference", "iris-corrections", "--csv", "s.csv") == (2, [])
    assert Path("s.csv").read_text() == "file,eye\n"


def test_compare_takes_corrected_outlines_and_outside_masks(run):
    saved(Path("b.png"), photo(1))
    _moved_by_hand()
    half = np.zeros((480, 640), np.uint8)
    half[100:380, 200:320] = 255
    saved(Path("outside/a.png"), half)
    plain, moved, halved = (
        run("compare", "a.png", "b.png", *masks)[1][0]
        for masks in ((), ("--masks", "iris-corrections"), ("--masks", "outside"))
    )
    assert plain["hamming_distance"] == 0 and moved["hamming_distance"] > 0.2
    assert halved["bits_compared"] < 0.6 * plain["bits_compared"]
    assert run("compare", "b.png", "--masks", "outside", "--out", "d.npz")[0] == 2 and "No mask" in run.errors


def test_compare_says_which_of_its_two_files_is_no_picture(run):
    Path("clip.mp4").write_bytes(b"any video")
    status, (failure,) = run("compare", "a.png", "clip.mp4")
    assert (status, failure["file"]) == (2, "clip.mp4")


def test_compare_without_out_judges_exactly_two_pictures(run):
    saved(Path("b.png"), photo(2))
    status, (verdict,) = run("compare", "a.png", "b.png")
    assert (status, verdict["same_eye"]) == (1, False)
    assert run("compare", "a.png")[0] == 2 and "--out" in run.errors


def test_a_narrower_view_puts_the_eye_further_away(run):
    wide, narrow = (run("segment", "a.png", "--field-of-view", angle)[1][0]["eyes"][0] for angle in ("90", "10"))
    assert narrow["distance_cm"] == pytest.approx(wide["distance_cm"] / np.tan(np.radians(5)), rel=0.03)
