from dataclasses import replace

import cv2
import numpy as np
import pytest

from iris_desktop.messages import INSTRUCTION_FOR
from iris_desktop.pipeline.view import view_still
from iris_desktop.segmentation.quality import LIMITS
from iris_desktop.segmentation.texture import texture_of
from iris_desktop.segmentation.unwrap import Unwrapped
from iris_desktop.synthetic.acting import close_up
from iris_desktop.synthetic.anatomy import Glint, Pose
from iris_desktop.synthetic.face import EYE_OFFSET, Stance, film, random_face
from iris_desktop.synthetic.lens import Damage, photograph
from iris_desktop.synthetic.texture import smooth_noise
from tests.people import DESK_RADIUS, eye_photo, face, photo


def _posed(**pose):
    return film(face(2), Stance(320 + EYE_OFFSET * 90, 240, 90, Pose(**pose)), (640, 480))


def _damaged(**damage):
    return photograph(eye_photo(2), Damage(**damage), np.random.default_rng(0))


def _blank_iris():
    eye = face(2).eyes[0]
    blank = replace(eye, iris=np.ascontiguousarray(np.broadcast_to(eye.iris.mean((0, 1)), eye.iris.shape)))
    return close_up(replace(face(2), eyes=(blank, blank)))


def _mirrored_room():
    dark = random_face(2, lightness=0)
    room = 0.09 * (smooth_noise(np.random.default_rng(0), (64, 512), 16) > 0)[..., None]
    eye = replace(dark.eyes[0], iris=dark.eyes[0].iris + np.float32(room))
    return close_up(replace(dark, eyes=(eye, eye)))


FAULTS = {
    "reflections": _mirrored_room,
    "too_small": lambda: close_up(face(2), radius=18),
    "covered": lambda: _posed(openness=0.36),
    "too_dark": lambda: _damaged(gain=(0.08,) * 3),
    "glare": lambda: _posed(glints=(Glint(0.45, 0.1, 0.42, 0.62, 1, "box"), Glint(-0.6, 0.2, 0.2, 0.4, 1, "box"))),
    "looking_away": lambda: _posed(gaze=(1.55, 0)),
    "moving": lambda: _damaged(smear=(34, 0)),
    "blurred": lambda: _damaged(blur=7),
    "no_texture": _blank_iris,
}


def test_a_good_eye_is_usable():
    assert view_still(eye_photo(2)).iris_reasons == ()


@pytest.mark.parametrize("reason", FAULTS)
def test_each_fault_gives_its_reason(reason):
    assert reason in view_still(FAULTS[reason]()).iris_reasons


def test_a_sensors_fixed_pattern_is_no_texture_even_after_compression():
    pattern = np.random.default_rng(0).normal(0, 3, (480, 640, 1))
    picture = np.uint8(np.clip(_blank_iris() + pattern, 0, 255))
    compressed = photograph(picture, Damage(jpeg_quality=75), np.random.default_rng(0))
    assert "no_texture" in view_still(compressed).iris_reasons


def test_a_tinted_infrared_picture_is_no_reflection():
    grey = eye_photo(2).mean(2, keepdims=True)
    plain, tinted = (view_still(np.uint8(grey * tint)).eyes[0].quality for tint in ((1, 1, 1), (1, 0.75, 0.95)))
    assert (tinted.values["reflection"], tinted.iris_reasons) == (0, ())
    assert tinted.iris_chance == pytest.approx(plain.iris_chance, abs=0.05)


def test_a_face_whose_iris_is_too_small_is_usable_by_its_region():
    view = view_still(photo(2, radius=DESK_RADIUS))
    assert (view.reasons, view.iris_reasons) == ((), ("too_small",))


def test_every_reason_has_an_instruction():
    assert {limit.reason for limit in LIMITS} <= INSTRUCTION_FOR.keys()


@pytest.mark.parametrize(("iris", "level"), [(31, 31), (75, 114)], ids=["dark iris", "infrared"])
def test_a_dim_grey_picture_is_taken_for_underexposed_only_if_its_iris_is_as_pale_as_in_infrared(iris, level):
    unwrapped = Unwrapped(np.full((64, 512, 3), iris, np.uint8), np.ones((64, 512), bool))
    assert texture_of(unwrapped, coloured=False, sclera=125).level == pytest.approx(level, abs=1)


def test_shadow_on_part_of_the_sclera_does_not_make_a_dark_iris_seem_underexposed():
    eye = view_still(cv2.merge([eye_photo(2)[..., 2]] * 3)).eyes[0].eye
    pixels = eye.region.pixels.copy()
    left = np.arange(pixels.shape[1]) < pixels.shape[1] // 2
    pixels[~eye.disc & left] //= 5
    shaded = replace(eye, region=replace(eye.region, pixels=pixels))
    assert shaded.sclera_level == pytest.approx(eye.sclera_level, rel=0.1)
    assert shaded.texture.level == pytest.approx(eye.texture.level, rel=0.1)
