import numpy as np
import pytest

from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.landmarks import Landmarks, Orbit
from iris_desktop.segmentation.layout import real_eyes
from iris_desktop.segmentation.outline import Outline

FACE = [Circle(500, 340, 8), Circle(585, 340, 8)]


def _outline(limbus, landmarked):
    landmarks = Landmarks(1.0, 0.0, Orbit.around(limbus), limbus, np.zeros((8, 2)), 0.5) if landmarked else None
    return Outline(None, {}, 0.95, 0.0, limbus, limbus.scaled(0.3), landmarks)


def _real(large, landmarked):
    return real_eyes([*FACE, large], [*(_outline(eye, True) for eye in FACE), _outline(large, landmarked)])


@pytest.mark.parametrize("part", [Circle(545, 430, 21), Circle(503, 338, 26)], ids=["smile", "socket"])
def test_part_of_a_sure_face_that_passes_for_a_large_iris_gives_way_to_its_eyes(part):
    assert _real(part, landmarked=False) == [True, True, False]


def test_a_large_eye_with_landmarks_outweighs_a_small_face_among_its_lashes():
    assert _real(Circle(545, 430, 40), landmarked=True) == [False, False, True]


def test_a_large_eye_away_from_a_face_needs_no_landmarks():
    assert _real(Circle(1100, 400, 40), landmarked=False) == [True, True, True]
