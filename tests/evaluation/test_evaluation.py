import json
from pathlib import Path

import numpy as np
import pytest

from iris_desktop.cli.main import main
from iris_desktop.evaluation import metrics, sarhan
from iris_desktop.evaluation.layouts import DataSetError, read_data_set
from iris_desktop.evaluation.metrics import Pairs
from iris_desktop.synthetic.acting import close_up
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
        "Ann/x.png Ann/y.png Bo/x.png",
    ],
)
def test_native_names_and_folders_tell_whose_eye_it_is(names, tmp_path):
    _touch(tmp_path, names.split())
    first, second, third = read_data_set(tmp_path)
    assert first.eye == second.eye != third.eye


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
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
