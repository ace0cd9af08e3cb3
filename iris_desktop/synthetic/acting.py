"""How a rendered person moves."""

from dataclasses import replace
from math import sin

import numpy as np

from iris_desktop.arrays import Picture
from iris_desktop.synthetic.anatomy import Pose
from iris_desktop.synthetic.face import EYE_OFFSET, Face, Stance, film

BLINK_PERIOD, BLINK_AT = 2.2, 0.9  # seconds
GLANCE_PERIOD = 4.4


def lid_openness(time: float) -> float:
    return float(np.interp(time % BLINK_PERIOD - BLINK_AT, (0, 0.08, 0.16, 0.3), (1, 0, 0, 1)))


def cooperating(time: float, size: tuple[int, int], radius: float, seed: int = 0) -> Stance:
    """Someone who holds fairly still, blinks, and now and then looks aside. `seed` varies the visit."""
    gaze = float(np.interp(time % GLANCE_PERIOD, (1.8, 1.9, 2.4, 2.5), (0, 0.5, 0.5, 0))) * (1 if seed % 2 else -1)
    pose = Pose((gaze, 0.0), lid_openness(time), 0.33 + 0.05 * sin(2.4 * seed) + 0.015 * sin(1.3 * time))
    x, y = size[0] / 2 + 0.35 * radius * sin(0.9 * time + seed), size[1] / 2 + 0.2 * radius * sin(0.7 * time + 2 * seed)
    return Stance(x, y, radius * (1 + 0.03 * sin(0.5 * time + seed)), pose)


def close_up(
    face: Face, take: int = 0, side: int = 0, radius: float = 100, size: tuple[int, int] = (640, 480)
) -> Picture:
    """A still of one eye. Each `take` differs in place, size, pupil and noise."""
    stance = cooperating(0, size, radius, take)
    return film(face, replace(stance, x=stance.x + (1 - 2 * side) * EYE_OFFSET * stance.radius), size, take)
