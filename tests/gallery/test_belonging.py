"""One name is one person, on either engine."""

from itertools import chain
from pathlib import Path

import cv2
import numpy as np
import pytest

from iris_desktop.pipeline.view import view_still
from iris_desktop.synthetic.lens import Damage, photograph
from iris_desktop.workflows.shots import marked_side
from tests.people import DESK_RADIUS, eye_photo, photo, saved, saved_video, visit


def _eye(name, number, side=0, take=0):
    return saved(Path(name), eye_photo(number, take, side))


def _reasons(result):
    status, record = result
    assert (status, record["enrolled"]) == (1, False)
    return record["reasons"]


def test_two_eyes_that_nothing_ties_need_the_users_word(run):
    eyes = _eye("a.png", 1), _eye("b.png", 1, side=1)
    assert _reasons(run("enroll", "A", *eyes)) == ["untied_eyes"]
    assert run("enroll", "A", *eyes, "--both-eyes")[1]["samples"] == 2


def test_a_picture_of_the_face_ties_its_two_eyes(run):
    assert (
        run("enroll", "A", _eye("a.png", 1), _eye("b.png", 1, side=1), saved(Path("c.png"), photo(1)))[1]["samples"]
        == 4
    )


def test_a_lone_picture_too_poor_to_tell_is_passed_over_beside_a_clear_one(run):
    dim = photograph(photo(2, radius=5), Damage(blur=1.2, gain=(0.3, 0.3, 0.3), noise=4), np.random.default_rng(0))
    clear, poor = saved(Path("clear.png"), photo(1, radius=DESK_RADIUS)), saved(Path("poor.png"), dim)
    assert view_still(dim).legible and view_still(dim).reasons
    assert run("enroll", "A", poor, clear)[1]["samples"] == 2
    assert run("identify", clear)[1]["person"] == "A"


def test_two_irises_of_one_known_side_are_refused_whatever_the_user_says(run):
    eyes = _eye("001L_1.png", 1), _eye("020L_1.png", 2)
    assert _reasons(run("enroll", "A", *eyes, "--both-eyes")) == ["different_people"]


def test_marks_in_a_persons_folder_stand_for_the_users_word(run):
    for person, names in ((1, ("01_L.png", "01_R.png")), (2, ("first.png", "second.png"))):
        for side, name in enumerate(names):
            _eye(f"people/{person}/{name}", person, side)
    run("enroll", "--from-folder", "people")
    assert [line["enrolled"] for line in run.lines] == [True, False]


@pytest.mark.parametrize(
    ("path", "side"),
    [
        ("001L_1.png", "left"),
        ("x/01_R.bmp", "right"),
        ("Left eye.jpg", "left"),
        ("R/0001.png", "right"),
        ("Carl/Laura.png", None),
        ("l/left-right.png", None),
        ("Émil.png", None),
    ],
)
def test_side_marks(path, side):
    assert marked_side(Path(path)) == side


def test_two_faces_at_sitting_distance_are_one_person_or_are_refused(run):
    first, again, other = (saved(Path(f"{n}{t}.png"), photo(n, t, DESK_RADIUS)) for n, t in ((1, 0), (1, 3), (2, 0)))
    assert _reasons(run("enroll", "A", first, other, "--both-eyes")) == ["different_people"]
    assert run("enroll", "A", first, again)[1]["samples"] == 4


def test_a_strangers_eye_cannot_be_added_but_the_region_ties_a_close_up(run):
    person = run("enroll", "A", saved(Path("far.png"), photo(1, radius=DESK_RADIUS)))[1]["id"]
    assert _reasons(run("enroll", "--add-to", person, _eye("stranger.png", 2))) == ["different_people"]
    assert run("identify", "stranger.png", "--claim", person)[0] == 1
    assert run("enroll", "--add-to", person, saved(Path("near.png"), photo(1, 3)))[1]["samples"] == 2


def test_a_one_eye_video_that_cuts_to_someone_else_is_refused(run):
    clip = saved_video(Path("cut.avi"), (picture[:, :480].copy() for picture in chain(visit(1, 2.2), visit(2, 3))))
    assert _reasons(run("enroll", "A", clip)) == ["untied_eyes"]


def test_a_mirror_image_is_not_enrolled_again_and_is_told_why_it_is_not_named(run):
    run("enroll", "A", _eye("a.png", 1))
    flipped = saved(Path("flipped.png"), cv2.flip(eye_photo(1, 3), 1))
    assert _reasons(run("enroll", "B", flipped)) == ["already_enrolled", "mirrored"]
    status, record = run("identify", flipped)
    assert (status, record["person"], record["reasons"]) == (1, None, ["mirrored"])
