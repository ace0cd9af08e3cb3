from itertools import chain

import cv2
import numpy as np
import pytest

from iris_desktop.pipeline.view import view_still
from iris_desktop.segmentation import tracker
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.inputs import COARSE, FINE
from iris_desktop.segmentation.operator_only import segment_by_operator
from iris_desktop.synthetic.anatomy import Pose
from iris_desktop.synthetic.face import EYE_OFFSET, Stance, film
from tests.people import DESK_RADIUS, RATE, analysed, eye_photo, face, photo, visit


@pytest.mark.parametrize("radius", [12, 25, 60, 130, 235])
def test_an_iris_is_found_from_24_px_to_the_whole_frame(radius):
    stance = Stance(320 + EYE_OFFSET * radius, 240, radius)
    eyes = view_still(film(face(1), stance, (640, 480))).eyes
    assert len(eyes) == (2 if radius < 28 else 1)
    assert min(one.eye.limbus.error(Circle(320, 240, radius)) for one in eyes) < 0.04 * radius + 0.7


@pytest.mark.parametrize(("radius", "size"), [(4, (640, 480)), (6.5, (1280, 720)), (10, (1920, 1080))])
def test_both_eyes_are_found_from_8_px_or_a_hundredth_of_the_width(radius, size):
    x, y = size[0] / 2, size[1] / 2
    eyes = view_still(film(face(1), Stance(x, y, radius), size)).subject
    places = [(one.eye.limbus.x, one.eye.limbus.y) for one in eyes]
    np.testing.assert_allclose(places, [(x - EYE_OFFSET * radius, y), (x + EYE_OFFSET * radius, y)], atol=radius / 3)


def test_both_eyes_are_known_as_left_and_right():
    right, left = view_still(photo(1)).subject
    assert (right.side, left.side) == ("right", "left")
    assert right.eye.limbus.x < left.eye.limbus.x


def test_the_nearest_of_several_faces_is_the_subject():
    far = film(face(2), Stance(480, 200, 22), (960, 400))
    view = view_still(np.vstack([far, photo(1)]))
    assert [len(eyes) for eyes in view.faces] == [2, 2]
    assert all(one.eye.limbus.y > 400 for one in view.subject)


@pytest.mark.parametrize(("far", "near"), [(10, 32), (15, 47), (22, 54)])
def test_a_near_eye_with_no_face_around_it_comes_before_a_whole_face(far, near):
    picture = film(face(2), Stance(900, 300, far), (1280, 720))
    lone = film(face(1), Stance(140 + EYE_OFFSET * near, 100, near), (280, 200))
    picture[400:600, :280] = lone
    nearest, behind = view_still(picture).faces
    assert nearest[0].eye.limbus.error(Circle(140, 500, near)) < 0.1 * near
    assert len(behind) == 2


@pytest.mark.parametrize(("radius", "cut"), [(15, COARSE), (21, FINE), (80, FINE)])
def test_an_iris_is_read_coarsely_only_where_that_loses_no_pixels(radius, cut):
    (sighting, *_) = view_still(film(face(1), Stance(320 + EYE_OFFSET * radius, 240, radius), (640, 480))).eyes
    assert len(sighting.eye.trace.outline.crop.pixels) == cut.size


def test_a_tilted_head_is_found():
    picture = film(face(1), Stance(480, 480, 40), (960, 960))
    tilted = cv2.warpAffine(picture, cv2.getRotationMatrix2D((480, 480), 35, 1), (960, 960))
    assert len(view_still(tilted).subject) == 2


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 2), (480, 640)])
def test_a_blank_or_tiny_picture_has_no_eye(shape):
    assert view_still(np.full((*shape, 3), 128, np.uint8)).reasons == ("no_eye",)


def test_nothing_is_drawn_on_a_closed_eye():
    assert not view_still(film(face(1), Stance(480, 200, 50, Pose(openness=0)), (960, 400))).eyes


def test_an_empty_room_at_rest_is_seldom_searched_but_a_newcomer_is_found_at_once(monkeypatch):
    searches, search = [], tracker.eyes_in_faces
    monkeypatch.setattr(tracker, "eyes_in_faces", lambda *given: searches.append(1) or search(*given))
    analyses = analysed(chain(visit(None, 3.2), visit(1, 0.1, radius=DESK_RADIUS)))
    counts, eyes = zip(*((len(searches), len(analysis.view.eyes)) for analysis in analyses), strict=True)
    assert counts[3 * RATE] - counts[RATE] == 2
    assert eyes[-3:] == (0, 2, 2)


def test_tracks_last_through_a_blink():
    seen = [{one.track for one in analysis.view.eyes} for analysis in analysed(visit(1, 1.6))]
    assert set() in seen
    assert len(seen[0]) == 2
    assert seen[-1] == seen[0]


def test_the_operator_alone_agrees_with_the_network_on_a_clean_eye():
    picture = eye_photo(2)
    alone, ours = segment_by_operator(picture), view_still(picture).eyes[0].eye
    assert max(alone.limbus.error(ours.limbus), alone.pupil.error(ours.pupil)) < 0.08 * ours.limbus.r
