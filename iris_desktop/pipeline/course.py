"""The paths of the gaze challenge's dot: a fixed list, of which the system's secure random source draws one a try."""

from dataclasses import dataclass
from functools import cache
from secrets import randbelow

import numpy as np

from iris_desktop.arrays import Array

COURSES = 2**15
STEP = 0.05  # seconds; the unit of all times below
LENGTH = 59  # of a course
MOVES = 5
FIRST_MOVE = (5, 10)
DWELL = (7, 14)  # between moves. The shortest leaves time for a saccade and its correction.
LAST_MOVE = 48  # at the latest, so that a slow follower is seen to arrive
SECONDS = LENGTH * STEP
COLUMNS, ROWS = np.linspace(-1, 1, 9), np.linspace(-1, 1, 3)  # from edge to edge of the screen
MIN_JUMP, MIN_SPAN = 0.5, 1.5  # across: of each move, and of the whole course


@dataclass(frozen=True)
class Course:
    """One of the list. The dot starts in the middle of the screen, and jumps."""

    number: int

    @classmethod
    def drawn(cls) -> Course:
        return cls(randbelow(COURSES))

    def place(self, elapsed: float) -> tuple[float, float]:
        """Where the dot is after so many seconds: right and down, each from -1 to 1."""
        across, down = paths()[:, self.number, min(max(int(elapsed / STEP), 0), LENGTH - 1)].tolist()
        return across, down

    def moves(self) -> list[tuple[float, float, float]]:
        """The time of each jump, and where it lands."""
        across, down = paths()[:, self.number].tolist()
        return [(at * STEP, across[at], down[at]) for at in range(1, LENGTH) if across[at] != across[at - 1]]


@cache
def paths() -> Array:
    """Across and down x courses x steps."""
    rng, drafts = np.random.default_rng(0), 3 * COURSES
    first = rng.integers(*FIRST_MOVE, (drafts, 1), endpoint=True)
    times = np.hstack([first, rng.integers(*DWELL, (drafts, MOVES - 1), endpoint=True)]).cumsum(1)
    places = np.zeros((2, drafts, MOVES + 1), np.float32)
    for move in range(MOVES):
        far_enough = np.abs(COLUMNS - places[0, :, move, None]) >= MIN_JUMP
        places[0, :, move + 1] = COLUMNS[(far_enough * rng.random(far_enough.shape)).argmax(1)]
        places[1, :, move + 1] = rng.choice(ROWS, drafts)
    kept = np.flatnonzero((times[:, -1] <= LAST_MOVE) & (np.ptp(places[0], axis=1) >= MIN_SPAN))[:COURSES]
    moves_made = (times[kept, :, None] <= np.arange(LENGTH)).sum(1)
    return np.take_along_axis(places[:, kept], moves_made[None], axis=2)
