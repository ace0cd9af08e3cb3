"""How a rendered person follows a dot on the screen: late, unevenly, and past the mark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from iris_desktop.synthetic.face import Stance

type Move = tuple[float, float, float]  # seconds, and where the dot lands: right and down, from -1 to 1

SACCADE = 0.06  # seconds
CORRECTION = 0.18  # seconds for which a miss stands
NECK = 7.0  # how far a turn of the head carries the eyes aside, against the same turn of the eye moving its iris
PARALLAX = 0.35  # how far a turn of the head moves the iris between its corners, against the same turn of the eye


@dataclass(frozen=True)
class Follower:
    seed: int = 0
    delay: float = 0.28  # seconds, the camera's included
    unevenness: float = 0.04  # standard deviation of each reaction, in seconds
    overshoot: float = 0.1  # share of each move
    reach: float = 0.42  # limbus radii that the iris moves between the screen's middle and its side
    head_share: float = 0.0  # of each move, that the head takes over once the eyes have led
    head_seconds: float = 0.35  # that it takes over that

    @classmethod
    def random(cls, seed: int) -> Self:
        """Screens from a small laptop's to a monitor's, and one person in three turns their head."""
        rng = np.random.default_rng(seed)
        return cls(
            seed=seed,
            delay=rng.uniform(0.18, 0.48),
            unevenness=rng.uniform(0.02, 0.05),
            overshoot=rng.uniform(-0.1, 0.3),
            reach=rng.uniform(0.33, 0.65),
            head_share=rng.uniform(0.4, 1.0) if rng.random() < 1 / 3 else 0.0,
            head_seconds=rng.uniform(0.3, 0.5),
        )

    def look(self, moves: Sequence[Move], elapsed: float) -> tuple[tuple[float, float], float]:
        """The iris's offset as an unmirrored camera sees it, and the head's turn, both in limbus radii of gaze."""
        rng = np.random.default_rng(self.seed)
        aim, head, last = np.zeros(2), np.zeros(2), np.zeros(2)
        for time, *place in moves:
            since = elapsed - time - max(0.12, rng.normal(self.delay, self.unevenness))
            step, last = np.array(place) - last, np.array(place)
            past = 1 + self.overshoot * rng.uniform(0.5, 1.5)
            aim += step * np.interp(since, (0, SACCADE, CORRECTION, CORRECTION + SACCADE), (0, past, past, 1))
            head += step * np.interp(since, (0.05, 0.05 + self.head_seconds), (0, self.head_share))
        across, down = (aim - (1 - PARALLAX) * head) * self.reach * (-1, 9 / 16)
        return (float(across), float(down)), float(-head[0] * self.reach)

    def stance(self, resting: Stance, moves: Sequence[Move], elapsed: float) -> Stance:
        gaze, turn = self.look(moves, elapsed)
        return replace(resting, x=resting.x + NECK * turn * resting.radius, pose=replace(resting.pose, gaze=gaze))
