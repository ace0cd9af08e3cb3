"""The landmarker network's reading of one eye in its surroundings. It needs only 8 px across the iris."""

from dataclasses import dataclass
from math import cos, exp, hypot, log, sin

import cv2
import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.segmentation import models
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.inputs import LANDMARK_OUTPUT, LANDMARK_WINDOW, Window, landmark_input
from iris_desktop.segmentation.pyramid import Pyramid, halvings_for

LIMBUS_UNITS = 1.05  # an average limbus radius, in the training portraits
SETTLED = 0.35  # of `Orbit.error`, within which another pass changes little
MAX_PASSES = 3

_ARCS = np.array([[0, 1, 2, 3, 4], [4, 5, 6, 7, 0]])  # the upper and the lower lid, from corner to corner
_ALONG_AN_ARC = np.vander(np.linspace(0, 1, 12), 4, increasing=True)


@dataclass(frozen=True)
class Orbit:
    """Where an eye sits in its face, wherever it looks and whether or not it is open."""

    x: float  # pixels, midway between its corners
    y: float
    unit: float  # pixels; see `inputs.EYE_DISTANCE`
    angle: float = 0.0  # of the head's tilt

    @classmethod
    def around(cls, limbus: Circle) -> Orbit:
        """A first guess, from the iris alone."""
        return cls(limbus.x, limbus.y, limbus.r / LIMBUS_UNITS)

    def in_picture(self, points: Array) -> Array:
        """`points` are in units from its centre, along the head's own axes."""
        across, down = self.unit * cos(self.angle), self.unit * sin(self.angle)
        return points @ np.array([[across, down], [-down, across]]) + (self.x, self.y)

    def error(self, other: Orbit) -> float:
        """About how many units apart the two put the eye's corners."""
        turn_and_size = abs(self.angle - other.angle) + abs(log(self.unit / other.unit))
        return hypot(self.x - other.x, self.y - other.y) / self.unit + 2 * turn_and_size

    def view(self, pyramid: Pyramid, window: Window, mirrored: bool = False) -> Array:
        """The eye upright in a network's window, in grey. Zero is beyond the picture, and nothing else is."""
        flip = (-1 if mirrored else 1, 1)
        corners = (np.array([(0, 0), (1, 0), (0, 1)]) - (window.x, window.y)) * flip / window.scale
        step = self.unit / window.scale
        reach = hypot(max(window.x, window.width - window.x), max(window.y, window.height - window.y)) * step
        source = pyramid.part(halvings_for(step), Circle(self.x, self.y, reach))
        origin, right, below = (self.in_picture(corners) - (source.x, source.y)) / source.step
        matrix = np.column_stack([right - origin, below - origin, origin])
        size, flags = (window.width, window.height), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        pixels = cv2.warpAffine(source.pixels, matrix, size, None, flags, cv2.BORDER_REPLICATE)
        height, width = source.pixels.shape[:2]
        edges = np.array([[(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)]], np.float64)
        frame = np.rint(cv2.transform(edges, cv2.invertAffineTransform(matrix))).astype(np.int32)
        framed = cv2.fillConvexPoly(np.zeros(pixels.shape[:2], np.uint8), frame, 1)
        return np.maximum(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), 1) * framed


@dataclass(frozen=True)
class Landmarks:
    """One eye's parts, in the picture's pixels."""

    open: float  # chance that this is an open eye
    closed: float
    orbit: Orbit
    iris: Circle
    lids: Array  # `inputs.LID_POINTS` x 2
    nose_on_right: float  # chance; the nose lies to the picture's right of a person's right eye

    @property
    def belief(self) -> float:
        """The chance that this is an eye at all."""
        return self.open + self.closed

    def opening(self) -> Array:
        """Points all around what the lids leave open: a cubic fitted to each lid."""
        arcs = self.lids[_ARCS]
        strides = np.linalg.norm(arcs - self.lids[_ARCS[:, [0, 0, 1, 2, 3]]], axis=2) + 1e-3
        lengths = strides.cumsum(1)
        powers = (lengths / lengths[:, -1:])[..., None] ** np.arange(4)
        cubics = np.linalg.solve(powers.mT @ powers + 1e-9 * np.eye(4), powers.mT @ arcs)
        return (_ALONG_AN_ARC @ cubics).reshape(-1, 2)


def _read_once(pyramid: Pyramid, guess: Orbit) -> Landmarks:
    (output,) = models.run("landmarker", landmark_input(guess.view(pyramid, LANDMARK_WINDOW)), ["landmarks"])
    parts = {name: output[place].astype(float) for name, place in LANDMARK_OUTPUT.items()}
    _, is_open, is_closed = models.chances(parts["verdict"])
    orbit, iris = parts["orbit"], parts["iris"]
    centre, iris_centre = guess.in_picture(np.array([orbit[:2], iris[:2]])).tolist()
    return Landmarks(
        open=is_open,
        closed=is_closed,
        orbit=Orbit(centre[0], centre[1], guess.unit * exp(orbit[2]), guess.angle + float(orbit[3])),
        iris=Circle(iris_centre[0], iris_centre[1], guess.unit * exp(iris[2])),
        lids=guess.in_picture(parts["lids"].reshape(-1, 2)),
        nose_on_right=models.chances(np.array([parts["nose"][0], 0]))[0],
    )


def read_landmarks(pyramid: Pyramid, guess: Orbit) -> Landmarks:
    """Read a place, moving the window onto the eye until it sits still."""
    for _ in range(MAX_PASSES):
        landmarks = _read_once(pyramid, guess)
        if landmarks.belief < 0.1 or landmarks.orbit.error(guess) < SETTLED:
            break
        guess = landmarks.orbit
    return landmarks
