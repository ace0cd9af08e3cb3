"""Where an eye looks, read from the place of its iris between its corners."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, sin

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.pipeline.view import Sighting
from iris_desktop.segmentation.inputs import Window
from iris_desktop.segmentation.landmarks import Orbit
from iris_desktop.segmentation.pyramid import Pyramid

PATCH = Window(40, 56, 6.4, 19.5, 31.5)  # the eye from brow to cheek, at about the size of a 13 px iris
WIDE_OPEN = 0.8  # share of an eye's usual opening, below which it is blinking and its iris is misread


@dataclass(frozen=True, eq=False)
class Look:
    """One eye in one frame. Lengths are in its orbit's units, which are about a limbus radius.

    The iris stands in front of the corners, so a turn of the head moves it between them too. Shifting or tilting a
    flat picture does not.
    """

    time: float
    gaze: Array  # of the iris from the orbit's centre, to the picture's right and down
    opening: float  # between the lids
    orbit: Orbit
    patch: Array  # grey, over `PATCH`


def look_of(sighting: Sighting, pyramid: Pyramid, time: float) -> Look | None:
    """None if too little of the face shows around the eye."""
    landmarks = sighting.eye.trace.outline.landmarks if sighting.eye.trace else None
    if landmarks is None:
        return None
    orbit, iris = landmarks.orbit, landmarks.iris
    head_axes = np.array([[cos(orbit.angle), sin(orbit.angle)], [-sin(orbit.angle), cos(orbit.angle)]]) / orbit.unit
    return Look(
        time=time,
        gaze=head_axes @ (iris.x - orbit.x, iris.y - orbit.y),
        opening=float(np.ptp(landmarks.lids @ head_axes[1])),
        orbit=orbit,
        patch=orbit.view(pyramid, PATCH),
    )


def wide_open(looks: Sequence[Look]) -> list[Look]:
    usual = np.median([look.opening for look in looks])
    return [look for look in looks if look.opening >= WIDE_OPEN * usual]


@dataclass(frozen=True)
class GazeTrace:
    """A face over time, each measure about its own mean."""

    times: Array
    gazes: Array  # a row for each time
    travel: Array  # of the head, to the picture's right

    @classmethod
    def of(cls, eyes: Sequence[Sequence[Look]]) -> GazeTrace:
        """Each eye is centred by itself, so that losing one for a frame makes no jump."""
        by_time: dict[float, list[Array]] = {}
        for looks in eyes:
            unit = np.median([look.orbit.unit for look in looks])
            measures = np.array([(*look.gaze, look.orbit.x / unit) for look in looks])
            for look, centred in zip(looks, measures - measures.mean(0), strict=True):
                by_time.setdefault(look.time, []).append(centred)
        both = np.array([np.mean(seen, axis=0) for seen in by_time.values()]).reshape(-1, 3)
        return cls(times=np.array(list(by_time)), gazes=both[:, :2], travel=both[:, 2])
