"""A rendered person in front of a camera."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from iris_desktop.arrays import Array, Picture
from iris_desktop.synthetic.anatomy import Anatomy, Pose, random_anatomy
from iris_desktop.synthetic.eye import REACH, Patch, blend, draw_eye, shade
from iris_desktop.synthetic.lens import to_picture
from iris_desktop.synthetic.surround import draw_glasses, draw_socket
from iris_desktop.synthetic.texture import skin

EYE_OFFSET = 5.4  # limbus radii from the nose to each eye
HEAD_RADIUS, HEAD_SIZE, HEAD_EYE_LEVEL = (
    20,
    (600, 760),
    320,
)  # pixels of the stored head: limbus, width and height, eye row
WALL = (0.42, 0.38, 0.35)
SENSOR_NOISE = 1.5  # grey levels


@dataclass(frozen=True)
class Stance:
    x: float  # pixels, of the point between the eyes
    y: float
    radius: float  # pixels, of the limbus
    pose: Pose = field(default_factory=Pose)


@dataclass(frozen=True)
class Face:
    seed: int
    eyes: tuple[Anatomy, Anatomy]  # as the picture shows them, left to right
    glasses: bool = False

    @cached_property
    def head(self) -> Picture:
        """Everything that does not move."""
        rng, (width, height) = np.random.default_rng(self.seed), HEAD_SIZE
        canvas = skin(rng, (height, width), self.eyes[0].skin, HEAD_RADIUS)
        at = Patch.around(canvas, width / 2, HEAD_EYE_LEVEL, HEAD_RADIUS, (np.inf, np.inf))
        u, v = np.abs(at.u), at.v
        nose = np.exp(-(((u - 1.1 - v / 7) / 0.8) ** 2) - ((v - 4) / 3.5) ** 4)
        nostrils = np.exp(-(((u - 1.4) / 0.9) ** 2) - ((v - 7.6) / 0.4) ** 2)
        shade(canvas, (1 - 0.16 * nose - 0.45 * nostrils) * (1 - 0.3 * (u / 12.5) ** 4))
        blend(canvas, self.eyes[0].skin * (0.7, 0.58, 0.8), at.inside(1 - np.hypot(u / 4.2, (v - 12) / 1.2), 0.3))
        shade(canvas, 1 - 0.6 * np.exp(-((u / 4) ** 6) - ((v - 12) / 0.15) ** 2))
        for side, eye in zip((-1, 1), self.eyes, strict=True):
            place = width / 2 + side * EYE_OFFSET * HEAD_RADIUS, HEAD_EYE_LEVEL, HEAD_RADIUS
            draw_socket(canvas, *place, eye)
            if self.glasses:
                draw_glasses(canvas, *place, np.random.default_rng(self.seed))
        blend(canvas, self.eyes[0].hair, at.inside(np.hypot(u / 12, np.minimum(v - 1, 0) / 11) - 1, 0.06) * (v < 4))
        blend(canvas, np.array(WALL), at.inside(np.hypot(u / 13, (v - 2) / 17.5) - 1, 0.01))
        return to_picture(canvas)


def random_face(seed: int, lightness: float | None = None, glasses: bool = False) -> Face:
    """Two eyes alike in colour and shape, each with a pattern of its own."""
    first, second = (
        random_anatomy(np.random.default_rng(seed), 2 * seed + side + 10_000, lightness) for side in (0, 1)
    )
    lids = replace(first.lids, slant=abs(first.lids.slant))
    mirrored = replace(lids, slant=-lids.slant, upper_skew=-lids.upper_skew, lower_skew=-lids.lower_skew)
    return Face(seed, (replace(first, lids=lids), replace(second, lids=mirrored)), glasses)


@lru_cache(maxsize=2)
def _grain(width: int, height: int) -> Array:
    noise = np.random.default_rng(0).standard_normal((height + 64, width + 64, 3), np.float32)
    return np.rint(noise * SENSOR_NOISE).astype(np.int8)


def film(face: Face | None, stance: Stance, size: tuple[int, int], take: int = 0) -> Picture:
    """One frame, `size` being width and height. `take` picks the sensor's noise. With no face, only the wall."""
    wall, zoom = [255 * channel for channel in WALL], stance.radius / HEAD_RADIUS
    matrix = np.array([[zoom, 0, stance.x - zoom * HEAD_SIZE[0] / 2], [0, zoom, stance.y - zoom * HEAD_EYE_LEVEL]])
    if face is None:
        picture = cv2.add(np.zeros((size[1], size[0], 3), np.uint8), np.array([*wall, 0]))
    else:
        picture = cv2.warpAffine(face.head, matrix, size, borderValue=wall)
        for side, eye in zip((-1, 1), face.eyes, strict=True):
            x = stance.x + side * EYE_OFFSET * stance.radius
            rows, columns = Patch.around(picture, x, stance.y, stance.radius, REACH).window
            canvas = picture[rows, columns] * np.float32(1 / 255)
            draw_eye(canvas, x - columns.start, stance.y - rows.start, stance.radius, eye, stance.pose)
            picture[rows, columns] = to_picture(canvas)
    down, across = np.random.default_rng(take).integers(64, size=2)
    return cv2.add(picture, _grain(*size)[down : down + size[1], across : across + size[0]], dtype=cv2.CV_8U)
