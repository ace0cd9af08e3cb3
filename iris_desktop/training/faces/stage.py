"""A grey picture of a face in the making, which knows where on the face each pixel lies."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from iris_desktop.arrays import Array
from iris_desktop.segmentation.inputs import EYE_DISTANCE

EYE_X = -EYE_DISTANCE / 2  # of the eye on the picture's left; a face's origin lies between its eyes
SUBPIXEL_BITS = 4

_NOISE = cv2.GaussianBlur(np.random.default_rng(0).standard_normal((512, 512), np.float32), (0, 0), 2.5)
_NOISE = _NOISE / _NOISE.std()


def similarity(scale: float, angle: float, source: ArrayLike, target: ArrayLike) -> Array:
    """The 2 x 3 matrix that scales, turns, and takes `source` to `target`."""
    turn = scale * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return np.column_stack([turn, np.array(target) - turn @ np.array(source)])


def transformed(points: Array, matrix: Array) -> Array:
    return points[..., :2] @ matrix[:, :2].T + matrix[:, 2]


def chained(first: Array, then: Array) -> Array:
    return then @ np.vstack([first, (0, 0, 1)])


@dataclass
class Stage:
    matrix: Array  # from the face's units to pixels
    canvas: Array  # float32 brightness, about 0.5 on skin
    foreign: Array  # from 0 to 1: how far each pixel shows something other than the person

    @classmethod
    def blank(cls, matrix: Array, width: int, height: int) -> Stage:
        return cls(matrix, np.zeros((height, width), np.float32), np.zeros((height, width), np.float32))

    @cached_property
    def scale(self) -> float:
        """Pixels per unit."""
        return float(np.sqrt(abs(np.linalg.det(self.matrix[:, :2]))))

    @cached_property
    def to_face(self) -> Array:
        return cv2.invertAffineTransform(self.matrix)

    @cached_property
    def places(self) -> tuple[Array, Array]:
        """Each pixel's x and y on the face."""
        rows, columns = (np.arange(side, dtype=np.float32) for side in self.canvas.shape)
        x, y = (a * columns + (b * rows + c)[:, None] for a, b, c in self.to_face.tolist())
        return x, y

    def inside(self, distance: Array, softness: float = 0.0) -> Array:
        """1 where a signed distance is positive, with an edge at least one pixel wide."""
        return np.clip(distance * float(1 / max(softness, 1 / self.scale)) + 0.5, 0, 1)

    def noise(self, rng: Generator, across: float, down: float | None = None, angle: float = 0.0) -> Array:
        """Unit-variance noise fixed to the face, with features of about this size in units."""
        onto_noise = similarity(1, angle, (0, 0), (0, 0)) * [[6 / across], [6 / (down or across)]]
        onto_noise[:, 2] = rng.uniform(0, len(_NOISE), 2)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        matrix = chained(self.to_face, onto_noise)
        return cv2.warpAffine(_NOISE, matrix, self.canvas.shape[::-1], None, flags, cv2.BORDER_REFLECT)

    def strokes(self, curves: Array, width: float) -> Array:
        """Coverage of curves given as count x points x (x, y) on the face."""
        layer = np.zeros(self.canvas.shape, np.uint8)
        points = (transformed(curves, self.matrix) * 2**SUBPIXEL_BITS).astype(np.int32)
        pixels = width * self.scale
        cv2.polylines(layer, list(points), False, 255, max(1, int(pixels)), cv2.LINE_AA, SUBPIXEL_BITS)
        return layer * np.float32(min(1.0, pixels) / 255)

    def paint(self, tone: Array | float, cover: Array) -> None:
        self.canvas += (tone - self.canvas) * cover

    def cover(self, tone: Array | float, cover: Array) -> None:
        """Paint something that is not the person."""
        self.paint(tone, cover)
        np.maximum(self.foreign, np.minimum(2.5 * cover, 1), out=self.foreign)

    def cast_shadow(self, rng: Generator, cover: Array, reach: float) -> None:
        """Darken what lies up to `reach` units below a thing that stands off the face."""
        dx, dy = self.matrix[:, :2] @ (rng.normal(0, 0.3 * reach), rng.uniform(0.1, 1) * reach)
        moved = cv2.warpAffine(
            cover, np.array([[1, 0, dx], [0, 1, dy]]), cover.shape[::-1], borderMode=cv2.BORDER_REPLICATE
        )
        side = 1 + 2 * int(self.scale * reach * rng.uniform(0.03, 0.4))
        self.canvas *= 1 - rng.uniform(0, 0.6) * cv2.blur(moved, (side, side))
