import json
from pathlib import Path

import numpy as np
import pytest

from iris_desktop.cli.main import main
from iris_desktop.evaluation import metrics, sarhan, scoring
from iris_desktop.evaluation.layouts import DataSetError, read_data_set
from iris_desktop.evaluation.metrics import Pairs
from iris_desktop.methods.catalogue import WAVELET_SCAN
from iris_desktop.progress import silently
from iris_desktop.synthetic.acting import close_up
from iris_desktop.workflows.from_files import all_pairs
from tests.people import eye_photo, face, saved


def _touch(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def _pairs(distances):
    return Pairs.sorted(np.array(distances, float), *np.zeros((2, len(distances)), int))


@pytest.mark.parametrize(
    "names",
    [
        "001L_1.png 001L_2.png 001R_1.png",
        "S/1/Img_1_1_1.jpg S/1/Img_1_2_1.jpg S/2/Img_2_1_1.jpg",
        "C1_S1_I1.tiff C1_S2_I10.tiff C2_S1_I1.tiff",
        "001/1/001_1_1.bmp 001/2/001_2_1.bmp 002/1/002_1_1.bmp",
        "0000_000.bmp 0000_001.bmp 0001_000.bmp",
        "S1001L01.jpg S1001L02.jpg S1001R01.jpg",
        "1/left/aeval1.bmp 1/left/aeval2.bmp 1/right/aevar1.bmp",
        "010101.bmp 010102.bmp 010201.bmp",
        "001/01_L.bmp 001/02_L.bmp 001/06_R.bmp",
        "001/IMG_001_L_1.JPG 001/IMG_001_L_2.JPG 001/IMG_001_R_1.JPG",
        "a/x_L.png a/y.png b/x.png",
        "Ann/x.png Ann/y.png Bo/x.png",
    ],
)
def test_native_names_and_folders_tell_whose_eye_it_is(names, tmp_path):
    _touch(tmp_path, names.split())
    first, second, third = read_data_set(tmp_path)
    assert first.eye == second.eye != third.eye


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "table",
    [
        "file,eye,session\nd/a.png,1,1\nd/b.png,1,2\nd/é.png,2,1\n",
        'My eyes\r\n\r\n Session ;"File"; EYE\r\n1;d\\a.png; 1\r\n;;\r\n2;"d\\b.png";1\r\n1;d\\e\u0301.png;2\r\n',
    ],
)
def test_a_labels_file_is_read_as_spreadsheets_save_it(table, encoding, tmp_path):
    _touch(tmp_path, ["d/a.png", "d/b.png", "d/é.png"])
    (tmp_path / "labels.csv").write_bytes(table.encode(encoding))
    read = [(Path(entry.file).name, entry.eye, entry.session) for entry in read_data_set(tmp_path)]
    assert read == [("a.png", "1", "1"), ("b.png", "1", "2"), ("é.png", "2", "1")]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("name,id\n", "no header"),
        ("file,eye\na.png,\n", "line 2"),
        ("file,eye\nz.png,1\n", "z.png"),
        ("file,eye\na.png,1\na.png,2", "twice"),
    ],
)
def test_a_bad_labels_file_names_its_cause(table, cause, tmp_path):
    _touch(tmp_path, ["a.png"])
    (tmp_path / "labels.csv").write_text(table)
    with pytest.raises(DataSetError, match=cause):
        read_data_set(tmp_path)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1)])
def test_a_labels_file_in_another_encoding_is_refused_with_the_remedy(encoding, line, tmp_path):
    (tmp_path / "labels.csv").write_bytes("file,eye\na.png,1\né.png,2\n".encode(encoding))
    with pytest.raises(DataSetError, match=f"line {line}: the text is not UTF-8"):
        read_data_set(tmp_path)


def test_a_picture_of_no_side_among_left_and_right_ones_is_refused(tmp_path):
    _touch(tmp_path, ["1/a_L.png", "1/b_R.png", "1/c.png"])
    with pytest.raises(DataSetError, match=r"which eye .*c\.png"):
        read_data_set(tmp_path)


def test_a_rate_needs_enough_pairs():
    figures = metrics.verification(_pairs([0.1, 0.2]), _pairs(np.linspace(0.3, 1, 2274)), np.ones((2, 1)))
    assert figures["fnmr_at_fmr_0.01"]["value"] == 0
    assert (figures["fnmr_at_fmr_0.001"], figures["fnmr_at_fmr_0.0001"]) == (None, None)


def test_the_pairs_kept_of_a_large_set_of_few_eyes_are_bounded():
    eyes = np.arange(25_000) % 10
    plan = scoring.Plan(eyes, np.arange(10))
    genuine = np.count_nonzero(eyes[plan.probe] == eyes[plan.gallery])
    assert genuine == pytest.approx(scoring.MAX_GENUINE_PAIRS, rel=0.1)
    assert len(plan.probe) - genuine == pytest.approx(scoring.MAX_IMPOSTOR_PAIRS, rel=0.1)


@pytest.mark.parametrize("most", [10**6, 500])
def test_comparing_in_blocks_gives_each_pair_its_own_distance(most, monkeypatch):
    monkeypatch.setattr(scoring, "MAX_IMPOSTOR_PAIRS", most)
    monkeypatch.setattr(scoring, "PROBES_AT_ONCE", 16)
    rng, eyes = np.random.default_rng(0), np.arange(60) % 7
    templates = [rng.normal(size=WAVELET_SCAN.stored.shape).astype("<f2").tobytes() for _ in eyes]
    templates[9] = None
    whole = all_pairs(templates, WAVELET_SCAN)
    plan = scoring.Plan(eyes, np.arange(7))
    scores = plan.score({WAVELET_SCAN: templates}, silently)[WAVELET_SCAN]
    assert plan.sampled == (len(plan.probe) < 60 * 59) == (most == 500)
    np.testing.assert_allclose(scores.distances, whole[plan.probe, plan.gallery], rtol=1e-5)
    assert scores.ranks.tolist() == metrics.ranks(whole[:, :7], eyes).tolist()


def test_evaluate_lists_one_iris_under_two_labels_and_takes_masks(tmp_path, capsys):
    for label, number, takes in (("a", 1, (0, 1)), ("b", 2, (0,)), ("c", 1, (2,))):
        for take in takes:
            saved(tmp_path / "set" / label / f"{take}.png", eye_photo(number, take))
    saved(tmp_path / "masks/b/0.png", np.zeros((480, 640), np.uint8))
    words = ["evaluate", tmp_path / "set", "--masks", tmp_path / "masks", "--out", tmp_path / "out"]
    assert main([str(word) for word in words]) == 0
    data, text = json.loads((tmp_path / "out/report.json").read_text()), capsys.readouterr().out
    assert [(one["eyes"], one["pictures"]) for one in data["likely_duplicates"]] == [(["a", "c"], 3)]
    assert (data["given_masks"], data["failure_to_acquire"]["value"]) == (1, 0.25)
    assert "a and c" in text and "too few" in text


def test_rates_match_the_theory_for_two_normal_distributions():
    rng = np.random.default_rng(0)
    genuine, impostor = rng.normal(0, 1, 20_000), rng.normal(3, 1, 200_000)
    found = metrics.rates(*metrics.error_curve(_pairs(genuine), _pairs(impostor)))
    assert (found["eer"], found["fnmr_at_fmr_0.01"]) == pytest.approx((0.0668, 0.2503), abs=0.008)
    assert metrics.decidability(genuine, impostor) == pytest.approx(3, abs=0.03)


def test_a_failed_picture_is_a_rejection_and_has_no_rank():
    assert (
        metrics.rates(*metrics.error_curve(_pairs([0, 0, 0, np.nan]), _pairs([1, np.nan])))["fnmr_at_fmr_0.001"] == 0.25
    )
    assert metrics.ranks(np.array([[1, 2], [1, 1], [np.nan, 1]]), np.zeros(3, int)).tolist() == [1, 2, np.inf]


def test_evaluate_writes_json_and_one_self_contained_page(tmp_path):
    for number in range(1, 5):
        for take in range(3):
            saved(tmp_path / "set" / f"p{number}" / f"a&b {take}.png", eye_photo(number, take))
    saved(tmp_path / "set" / "p1" / "z.png", np.zeros((99, 99, 3), np.uint8))
    assert main(["evaluate", str(tmp_path / "set"), "--out", str(tmp_path / "out")]) == 0
    data, page = (
        json.loads((tmp_path / "out/report.json").read_text()),
        (tmp_path / "out/report.html").read_text("utf-8"),
    )
    assert data["failure_to_acquire"]["value"] == pytest.approx(1 / 13)
    assert data["methods"]["iris-code"]["rank_1"]["value"] == pytest.approx(8 / 9)
    assert (data["open_set"]["named_rightly"]["value"], data["open_set"]["strangers_named"]["value"]) == (0.8, 0)
    assert page.count('src="data:') == page.count("src=") > 10
    assert "a&amp;b" in page


def test_the_colour_papers_protocol_runs_from_one_command(tmp_path, capsys):
    for number in range(1, 4):
        for side, take in np.ndindex(2, 3):
            saved(
                tmp_path / f"00{number}{'RL'[side]}_{take + 1}.png", close_up(face(number), take, side, 110, (320, 240))
            )
    assert (
        main(
            ["evaluate", str(tmp_path), "--paper", "pjatkin", "--bins", "64", "--out", str(tmp_path / "out"), "--json"]
        )
        == 0
    )
    assert json.loads(capsys.readouterr().out)["measured"]["our mask"]["both mean rule"] == [100, 100]


def test_the_wavelet_papers_protocol_runs_from_one_command(tmp_path, capsys, monkeypatch):
    smaller = {"CLASSES": 3, "PICTURES": 6, "TRAINING": 12, "CLASS_CHOICES": 1, "SEEDS": 1, "TUNED_LEVELS": (8,)}
    for name, value in smaller.items():
        monkeypatch.setattr(sarhan, name, value)
    for number, take in np.ndindex(3, 6):
        saved(tmp_path / f"000{number}_00{take}.png", close_up(face(number + 1), take, 0, 70, (320, 240)))
    assert main(["evaluate", str(tmp_path), "--paper", "sarhan", "--out", str(tmp_path / "out"), "--json"]) == 0
    errors = json.loads(capsys.readouterr().out)["mean_error_test_and_all"]
    assert errors[sarhan.FIXED] == [0, 0]
    assert sarhan.PUBLISHED.keys() < errors.keys()
