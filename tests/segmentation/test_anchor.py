import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iris_desktop.segmentation.anchor import Anchor
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.pyramid import Pyramid
from iris_desktop.synthetic.anatomy import Pose
from iris_desktop.synthetic.face import EYE_OFFSET, Stance, film
from tests.people import face

SIZE = (960, 400)


def _frame(radius, right=0.0, down=0.0, who=1, seed=0, **pose):
    return Pyramid(film(face(who), Stance(480 + right, 200 + down, radius, Pose(**pose)), SIZE, seed))


def _anchor(radius):
    return Anchor.at(_frame(radius), Circle(480 - EYE_OFFSET * radius, 200, radius))


@pytest.mark.parametrize("radius", [8, 20, 50])
def test_an_eye_that_moves_with_its_head_is_followed_to_a_fraction_of_its_size(radius):
    anchor, right, down = _anchor(radius), 0.63 * radius, -0.41 * radius
    found = anchor.find(_frame(radius, right, down, seed=1), anchor.limbus)
    assert found.error(anchor.limbus.mapped(1, right, down)) < 0.05 * radius


@pytest.mark.parametrize("change", [{"openness": 0.4}, {"gaze": (0.4, 0)}, {"who": 2}, {"right": 40}])
def test_a_blink_a_glance_another_face_or_a_jump_needs_a_new_reading(change):
    anchor = _anchor(20)
    assert anchor.find(_frame(20, **change), anchor.limbus) is None


def test_a_squint_under_noise_resembles_itself_and_a_shut_eye_does_not():
    limbus = Circle(480 - EYE_OFFSET * 10, 200, 10)
    assert Anchor.at(_frame(10, openness=0.3), limbus).resembles(_frame(10, openness=0.3, seed=1), limbus)
    assert not Anchor.at(_frame(10), limbus).resembles(_frame(10, openness=0), limbus)


def test_an_eye_at_the_edge_of_the_frame_has_no_anchor():
    assert Anchor.at(_frame(20), Circle(30, 200, 20)) is None


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(-30, 530), st.floats(-30, 410), st.floats(3, 60))
def test_halving_part_of_a_picture_gives_the_pixels_of_halving_it_all(x, y, radius):
    picture = np.random.default_rng(0).integers(0, 255, (381, 503, 3), np.uint8)
    whole, circle = Pyramid(picture), Circle(x, y, radius)
    whole.level(6)
    by_part, by_whole = (pyramid.resampled(circle, 4, 16).pixels for pyramid in (Pyramid(picture), whole))
    np.testing.assert_allclose(by_part, by_whole, atol=1)
