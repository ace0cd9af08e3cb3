"""Real faces at sitting distance, and real eyes whose iris cannot be read."""

import numpy as np
import pytest

from iris_desktop.api import segment
from iris_desktop.benchmarks.inputs import write_video
from iris_desktop.capture.pictures import files_under, is_video
from iris_desktop.capture.recordings import Video
from iris_desktop.capture.source import frames
from tests.real.commands import Desk, run
from tests.real.data import folder
from tests.real.desk import FULL_HD, HD, at_a_desk, by_sitting, held_out, labelled


def _london(view, iris, size=HD, relit=True):
    return [(person, at_a_desk(path, iris, size, int(person) + iris, relit)) for person, path in held_out(view).items()]


def _enrolled_neutral(tmp_path, size=HD, step=1):
    return Desk(tmp_path, {person: [one] for person, one in _london("neutral_front", 32, size, False)[::step]})


def _judge(outcome, floor, target):
    """Safety and today's level must hold. A target that is not met yet is reported as such."""
    assert (outcome.wrong, outcome.told_no < 0.1, outcome.named >= floor) == (0, True, True)
    if outcome.named < target:
        pytest.xfail(f"{outcome.named:.0%} named, and the target is {target:.0%}; see docs/accuracy.md")


@pytest.mark.parametrize("size", [HD, FULL_HD])
def test_london_people_are_named_smiling_and_relit(tmp_path, size):
    desk = _enrolled_neutral(tmp_path, size)
    outcome = desk.identify(_london("smiling_front", 32, size) + _london("smiling_front", 20, size))
    print(f"london, {size[1]}p: {outcome}", desk.refused)
    _judge(outcome, floor=0.9, target=0.98)


def test_london_strangers_are_told_no_match(tmp_path):
    outcome = _enrolled_neutral(tmp_path, step=2).identify(_london("smiling_front", 32) + _london("smiling_front", 20))
    print(f"london, half enrolled: {outcome}")
    assert (outcome.strangers_told_no > 0.9, outcome.wrong) == (True, 0)


def test_upol_strangers_are_told_no_match(tmp_path):
    rows = [(eye[:3], path) for path, eye, _ in labelled("upol")]
    first = {person: [path for other, path in rows if other == person and path.stem[-1] == "2"] for person, _ in rows}
    desk = Desk(tmp_path, {person: paths for person, paths in first.items() if int(person) <= 48})
    outcome = desk.identify([(person, path) for person, path in rows if path.stem[-1] != "2"])
    print(f"upol, 48 enrolled: {outcome}", desk.refused)
    assert (outcome.named >= 0.98, outcome.strangers_told_no > 0.9, outcome.wrong) == (True, True, 0)


def test_both_eyes_are_found_in_an_office_cameras_pictures():
    paths, right = [path for path, _, _ in labelled("bioid")], []
    for path, record in zip(paths, run("segment", *paths), strict=True):
        truths = np.loadtxt(path.with_suffix(".eye")).reshape(2, 2)
        found = np.array([eye["limbus"][:2] for eye in record["eyes"]]).reshape(-1, 2)
        errors = np.linalg.norm(truths[:, None] - found, axis=2).min(1, initial=np.inf)
        right.append(errors.max() <= 0.1 * np.linalg.norm(truths[0] - truths[1]))
    print(f"bioid: both eyes found in {np.mean(right):.1%}")
    assert np.mean(right) >= 0.9


def test_both_eyes_are_found_with_the_head_turned():
    views = [f"{mood}_{side}_3quarter" for mood in ("neutral", "smiling") for side in ("left", "right")]
    counts = np.bincount([len(segment(picture)) for view in views for _, picture in _london(view, 20)], minlength=4)
    print(f"london, three-quarter views at 20 px: pictures with 0, 1, 2 and more eyes found: {counts}")
    assert counts[0] == 0 and not counts[3:].any()


@pytest.mark.parametrize(
    ("name", "sitting", "floor"), [("bioid", None, 0.45), ("ubiris-v2", "1", 0.12), ("ubiris-v2", "2", 0.12)]
)
def test_five_pictures_of_one_sitting_name_the_others(tmp_path, name, sitting, floor):
    enrolled, probes = by_sitting(name, sitting)
    desk = Desk(tmp_path, enrolled)
    outcome = desk.identify(probes)
    print(f"{name}, enrolled from sitting {sitting or 'longest'}: {outcome}", desk.refused)
    _judge(outcome, floor, target=0.6)


@pytest.mark.parametrize("enrolled_half", [0, 1])
def test_each_eye_clip_enrols_from_one_half_and_is_named_in_the_other(tmp_path, enrolled_half):
    gallery, probes = tmp_path / "gallery.db", []
    for name, file in enumerate(file for file in files_under(folder("eye-clips")) if is_video(file)):
        pictures = [frame.picture for frame in frames(Video(file))]
        parts = pictures[: len(pictures) // 2], pictures[len(pictures) // 2 :]
        halves = [write_video(tmp_path / f"{name}-{at}.avi", part) for at, part in enumerate(parts)]
        assert run("enroll", f"Clip {name}", halves[enrolled_half], "--no-liveness", "--gallery", gallery)[0][
            "enrolled"
        ]
        probes.append(halves[1 - enrolled_half])
    options = [
        "--gallery",
        gallery,
        *(["--no-liveness"] if enrolled_half else []),
    ]  # one first half has no sign of life
    named = [{record["person"] for record in run("identify", probe, *options)} - {None} for probe in probes]
    print(f"eye clips, enrolled from half {enrolled_half + 1}: named {named}")
    assert named == [{"Clip 0"}, {"Clip 1"}]


@pytest.mark.parametrize("name", ["iitd", "ubiris-v2"])
def test_the_share_that_is_called_usable(name):
    eyes = [record["eyes"][:1] for record in run("segment", *(path for path, _, _ in labelled(name)))]
    usable = np.mean([bool(eye) and eye[0]["usable"] for eye in eyes])
    by_iris = np.mean([bool(eye) and eye[0]["iris_chance"] >= 0.5 for eye in eyes])
    print(f"{name}: {usable:.1%} usable, {by_iris:.1%} by the iris")
    assert usable >= 0.97 if name == "iitd" else by_iris < 0.05
