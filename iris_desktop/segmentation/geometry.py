"""The outline of a pupil or a limbus."""

from dataclasses import dataclass
from math import atan2, cos, hypot, sin

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask


@dataclass(frozen=True)
class Circle:
    """A circle that an off-axis view may have squeezed: its radius is r (1 + a cos 2θ + b sin 2θ)."""

    x: float
    y: float
    r: float
    a: float = 0.0
    b: float = 0.0

    @property
    def xyr(self) -> tuple[float, float, float]:
        return self.x, self.y, self.r

    def distance(self, other: Circle) -> float:
        return hypot(self.x - other.x, self.y - other.y)

    def error(self, other: Circle) -> float:
        """Centre error plus radius error, in pixels."""
        return self.distance(other) + abs(self.r - other.r)

    def scaled(self, factor: float) -> Circle:
        return Circle(self.x, self.y, self.r * factor, self.a, self.b)

    def mapped(self, zoom: float, dx: float, dy: float) -> Circle:
        return Circle(self.x * zoom + dx, self.y * zoom + dy, self.r * zoom, self.a, self.b)

    def radii(self, angles: Array) -> Array:
        return self.r * (1 + self.a * np.cos(2 * angles) + self.b * np.sin(2 * angles))

    def points(self, angles: Array) -> tuple[Array, Array]:
        radii = self.radii(angles)
        return self.x + radii * np.cos(angles), self.y + radii * np.sin(angles)

    def polygon(self) -> Array:
        return np.stack(self.points(turn(72)), axis=1)

    def filled(self, shape: tuple[int, ...]) -> Mask:
        canvas = np.zeros(shape[:2], np.uint8)
        return cv2.fillConvexPoly(canvas, np.rint(self.polygon() * 16).astype(np.int32), 1, shift=4).view(bool)


@dataclass(frozen=True)
class Ellipse:
    """A `Circle` as other tools describe it. The two agree at the ends of the axes."""

    x: float
    y: float
    along: float  # half the axis that lies at `angle`
    across: float  # half the other
    angle: float

    @classmethod
    def of(cls, circle: Circle) -> Ellipse:
        """With the longer axis at `angle`."""
        squeeze, angle = hypot(circle.a, circle.b), atan2(circle.b, circle.a) / 2
        return cls(circle.x, circle.y, circle.r * (1 + squeeze), circle.r * (1 - squeeze), angle)

    def circle(self) -> Circle:
        squeeze = (self.along - self.across) / (self.along + self.across)
        radius = (self.along + self.across) / 2
        return Circle(self.x, self.y, radius, squeeze * cos(2 * self.angle), squeeze * sin(2 * self.angle))


def turn(steps: int) -> Array:
    """Equally spaced angles, once around."""
    return np.arange(steps, dtype=np.float32) * np.float32(2 * np.pi / steps)


def circle_of(weights: Array) -> Circle | None:
    """The outline with the same area, centre and second moments as a soft mask."""
    moments = cv2.moments(weights)
    area, spread = moments["m00"], moments["mu20"] + moments["mu02"]
    if area < 4 or spread <= 0:
        return None
    squeeze = (moments["mu20"] - moments["mu02"]) / (2 * spread), moments["mu11"] / spread
    return Circle(moments["m10"] / area, moments["m01"] / area, (area / np.pi) ** 0.5, *squeeze)
