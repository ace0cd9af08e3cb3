"""Things that are not eyes, with a bias towards those that look like one."""

import cv2
import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array
from iris_desktop.synthetic.eye import Patch, blend, shade
from iris_desktop.synthetic.lens import to_picture
from iris_desktop.synthetic.texture import smooth_noise


def random_colour(rng: Generator) -> Array:
    return np.clip(rng.random() + rng.normal(0, rng.uniform(0, 0.3), 3), 0, 1)


def _backdrop(rng: Generator, size: int) -> Array:
    canvas = np.full((size, size, 3), random_colour(rng) ** rng.choice([1, 0.2]), np.float32)
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        noise = smooth_noise(rng, (size, size), 2 ** rng.uniform(1, 6.5))
        blend(canvas, random_colour(rng), np.clip(noise * 2 ** rng.uniform(-3, 2) + rng.uniform(-1, 0.5), 0, 1))
    return canvas


def _scribble(rng: Generator, canvas: Array, radius: float) -> Array:
    """Add bars, boxes, curves and lettering."""
    picture, size = to_picture(canvas), len(canvas)
    for _ in range(rng.choice([0, 0, 0, 1, 4, 9, 25])):
        colour = (random_colour(rng) * 255).tolist()
        start, end = rng.integers(-size // 4, size + size // 4, (2, 2)).tolist()
        width = int(1 + radius * rng.random() ** 3)
        match rng.integers(5):
            case 0:
                cv2.line(picture, start, end, colour, width, cv2.LINE_AA)
            case 1:
                cv2.rectangle(picture, start, (start + rng.uniform(0, 5 * radius, 2)).astype(int).tolist(), colour, -1)
            case 2:
                axes = rng.uniform(1, 5 * radius, 2).astype(int).tolist()
                cv2.ellipse(
                    picture, start, axes, rng.uniform(0, 180), 0, rng.uniform(90, 500), colour, width, cv2.LINE_AA
                )
            case 3:
                text = "".join(rng.choice(list("OQ0oe@8ac96G=xw"), 6))
                cv2.putText(picture, text, start, cv2.FONT_HERSHEY_SIMPLEX, radius * rng.uniform(0.02, 0.15), colour, 2)
            case _:
                corners = start + rng.normal(0, 3 * radius, (4, 2))
                cv2.fillPoly(picture, [corners.astype(np.int32)], colour, cv2.LINE_AA)
    return picture.astype(np.float32) / 255


def _round_thing(rng: Generator, canvas: Array, x: float, y: float, radius: float, colour: Array) -> None:
    """A bead, button, wheel, well or spotted dish."""
    patch = Patch.around(canvas, x, y, radius, (1.7, 1.7))
    picture = canvas[patch.window]
    distance = np.hypot(patch.u, patch.v * rng.uniform(0.85, 1.2))
    if rng.random() < 0.15:
        distance = (np.abs(patch.u) ** 4 + np.abs(patch.v) ** 4) ** 0.25
    cast = np.hypot(patch.u - rng.normal(0, 0.2), patch.v - rng.normal(0, 0.2))
    shade(picture, 1 - rng.uniform(0, 0.5) * patch.inside(1 - cast, 0.4))
    if rng.random() < 0.3:
        blend(picture, random_colour(rng), patch.inside(rng.uniform(1.05, 1.5) - distance))
    disc = patch.inside(1 - distance, rng.uniform(0, 0.1))
    blend(picture, colour, disc)
    swirl = smooth_noise(rng, (patch.v.size, patch.u.size), max(1, radius * rng.uniform(0.1, 1)))
    shade(picture, 1 + disc * (rng.uniform(0, 0.5) ** 2 * swirl - rng.uniform(-0.3, 0.6) * distance**2))
    if rng.random() < 0.2:  # a washer, a paper clip's loop, a letter: the backdrop shows through
        gap = np.maximum(np.abs(patch.u - rng.normal(0, 0.5)) - rng.uniform(0, 0.2), patch.v * rng.choice([-1, 1]))
        hole = rng.uniform(0.2, 0.85) - np.hypot(patch.u - rng.normal(0, 0.1), patch.v * rng.uniform(0.7, 1.4))
        blend(picture, canvas[0, 0].copy(), patch.inside(np.maximum(hole, -gap if rng.random() < 0.5 else -1)))
    if rng.random() < 0.3:
        ring = rng.uniform(0.03, 0.25) - np.abs(distance - rng.uniform(0.2, 1))
        blend(picture, random_colour(rng), patch.inside(ring))
    for spots, tone in (
        (rng.choice([0, 0, 0, 0, 4, 20, 200]), random_colour(rng) * 0.4),
        (rng.integers(0, 4), np.ones(3)),
    ):
        for places in np.array_split(rng.uniform(-1, 1, (spots, 1, 2)), 2):
            dots = patch.strokes(np.repeat(places, 2, axis=1), rng.uniform(0.05, 0.45) / (1 + spots / 50))
            blend(picture, tone, dots * disc)


def whorl(rng: Generator, size: int, radius: float, colour: Array) -> Array:
    """A square canvas of hair that curls around a dark hollow, as a bun or a crown does."""
    canvas = np.full((size, size, 3), colour, np.float32)
    patch = Patch.around(canvas, size / 2, size / 2, radius, (np.inf, np.inf))
    turns = rng.uniform(0, 2 * np.pi, (400, 1)) + np.linspace(0, rng.uniform(0.3, 2.5), 10)
    reach = rng.uniform(0.2, 4, (400, 1)) * np.exp(
        rng.normal(rng.normal(0, 0.5), 0.15, (400, 1)) * np.linspace(0, 1, 10)
    )
    strands = np.stack([reach * np.cos(turns), reach * np.sin(turns) * rng.uniform(0.5, 1.3)], -1) + rng.normal(
        0, 0.3, 2
    )
    for layer in np.array_split(strands, 4):
        blend(canvas, colour * 2 ** rng.uniform(-1.2, 1.2), patch.strokes(layer, rng.uniform(0.015, 0.05)))
    hollow = np.hypot(patch.u, patch.v * rng.uniform(0.8, 1.6))
    shade(canvas, 1 - rng.uniform(0.3, 0.85) * patch.inside(rng.uniform(0.5, 1.2) - hollow, rng.uniform(0.2, 1)))
    shade(canvas, np.exp(0.25 * smooth_noise(rng, (size, size), radius)))
    return canvas


def clutter(rng: Generator, size: int, radius: float) -> Array:
    """A square canvas with no eye, most often with something round, of about this radius, in the middle."""
    canvas = _scribble(rng, _backdrop(rng, size), radius)
    colour = random_colour(rng) * rng.uniform(0.2, 1)
    pitch = radius * rng.uniform(2.1, 4)
    if rng.random() < 0.15:  # a speck, which is no pupil without an iris around it
        _round_thing(rng, canvas, size / 2, size / 2, radius * rng.uniform(0.15, 0.5), colour)
        return cv2.GaussianBlur(canvas, (0, 0), radius * rng.uniform(0.02, 0.15))
    match rng.integers(4):
        case 0:
            places = [(column * pitch, row * pitch) for column in (-1, 0, 1) for row in (-1, 0, 1)]
        case 1:
            places = [*rng.uniform(-size / 2, size / 2, (rng.integers(1, 8), 2)), (0, 0)]
        case 2:
            places = [(0, 0)]
        case _:
            places = []
    for x, y in places:
        _round_thing(rng, canvas, size / 2 + x, size / 2 + y, radius * rng.uniform(0.85, 1.15), colour)
    return canvas
