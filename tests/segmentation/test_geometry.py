import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iris_desktop.segmentation.faces import pair_eyes
from iris_desktop.segmentation.geometry import Circle, circle_of
from iris_desktop.segmentation.pyramid import Pyramid
from iris_desktop.segmentation.refine import LIMBUS, refine
from iris_desktop.segmentation.unwrap import unwrap

squeezes = st.floats(-0.08, 0.08)
circles = st.builds(Circle, st.floats(180, 220), st.floats(180, 220), st.floats(40, 150), squeezes, squeezes)


@given(circles)
def test_moments_recover_a_filled_outline(circle):
    found = circle_of(circle.filled((400, 400)).astype(np.float32))
    assert found.error(circle) < 1.2
    assert (found.a, found.b) == pytest.approx((circle.a, circle.b), abs=0.01)


@given(circles)
def test_a_cut_and_a_resampling_map_back_to_the_picture(circle):
    pyramid = Pyramid(np.dstack([circle.filled((401, 403)) * np.uint8(255)] * 3))
    for region in (pyramid.cut(circle, 1.3, 30), pyramid.resampled(circle, 20, 64)):
        assert region.in_picture(circle_of(region.pixels[..., 0] / np.float32(255))).error(circle) < 1.3


@given(circles, st.floats(-0.04, 0.04), st.floats(-0.04, 0.04))
def test_the_operator_climbs_from_a_near_guess_to_the_edge(circle, shift, stretch):
    disc = circle.filled((400, 400))
    guess = circle.mapped(1, shift * circle.r, 0).scaled(1 + stretch)
    edge = refine(np.where(disc, 6, 14).astype(np.float32), np.ones_like(disc), guess, circle.r, LIMBUS)
    assert edge.circle.error(circle) < 0.02 * circle.r + 0.8
    offsets, response = edge.response()
    assert abs(offsets[response.argmax()]) < 0.021


def test_turning_the_eye_rolls_the_unwrapped_iris():
    picture = np.random.default_rng(0).integers(0, 255, (101, 101, 3), np.uint8)
    rest = np.ones((101, 101), bool), Circle(50, 50, 15), Circle(50, 50, 45)
    upright, turned = (unwrap(np.ascontiguousarray(one), *rest).pixels for one in (picture, np.rot90(picture, -1)))
    assert np.abs(np.roll(upright, 128, axis=1).astype(int) - turned).mean() < 1


def test_eyes_pair_into_faces_nearest_first():
    eyes = [Circle(900, 100, 10), Circle(430, 310, 30), Circle(790, 104, 10), Circle(100, 300, 31), Circle(50, 900, 20)]
    assert pair_eyes(eyes) == [(3, 1), (4,), (2, 0)]
