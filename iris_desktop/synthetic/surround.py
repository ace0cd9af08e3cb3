"""What lies around an eye: socket, brow, stray hair and glasses."""

import cv2
import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array
from iris_desktop.synthetic.anatomy import Anatomy
from iris_desktop.synthetic.eye import Patch, blend, shade

REACH = (5.5, 5.5)  # limbus radii


def draw_socket(canvas: Array, x: float, y: float, radius: float, anatomy: Anatomy) -> None:
    """Shade the hollow of the eye and draw the brow above it."""
    rng = np.random.default_rng(anatomy.seed + 3)
    patch = Patch.around(canvas, x, y, radius, REACH)
    picture = canvas[patch.window]
    hollow = np.exp(-(((patch.u - rng.uniform(-0.7, 0.7)) / 2.6) ** 2)) * np.exp(-(((patch.v + 0.4) / 1.7) ** 2))
    shade(picture, 1 - rng.uniform(0, 0.4) * hollow)
    height, thickness, arch = rng.uniform(2.3, 3.6), rng.uniform(0.2, 0.45), rng.uniform(0.02, 0.09)
    across = rng.uniform(-3.4, 3.4, (500, 1))
    roots = np.hstack([across, arch * across**2 - height + rng.normal(0, thickness, (500, 1))])
    hairs = np.stack([roots, roots + rng.normal((float(rng.choice([-0.5, 0.5])), -0.15), 0.12, (500, 2))], 1)
    body = np.exp(-(((patch.v - arch * patch.u**2 + height) / (1.4 * thickness)) ** 2) - (patch.u / 3.4) ** 6)
    blend(picture, anatomy.hair, np.maximum(patch.strokes(hairs, 0.02), body * 0.8) * rng.uniform(0.5, 1))


def draw_glasses(canvas: Array, x: float, y: float, radius: float, rng: Generator) -> None:
    patch = Patch.around(canvas, x, y, radius, REACH)
    picture = canvas[patch.window]
    width, height, power = rng.uniform(3.2, 4.6), rng.uniform(1.7, 3.2), rng.uniform(2, 5)
    u, v = patch.u - rng.uniform(-0.5, 0.5), patch.v - rng.uniform(-0.3, 0.9)
    depth = (1 - (np.abs(u / width) ** power + np.abs(v / height) ** power) ** (1 / power)) * height
    blend(picture, rng.uniform(0.3, 0.8) * rng.uniform(0.8, 1, 3), patch.inside(depth) * rng.uniform(0, 0.15))
    rim = rng.uniform(0.04, 0.28) - np.abs(depth)
    blend(picture, rng.random() ** 3 * rng.uniform(0.6, 1, 3), patch.inside(rim))


def draw_stray_hair(canvas: Array, x: float, y: float, radius: float, anatomy: Anatomy, rng: Generator) -> Array:
    """Hang a few hairs over the eye and return their coverage of the canvas."""
    patch = Patch.around(canvas, x, y, radius, (np.inf, np.inf))
    count, fall = int(rng.integers(1, 14)), np.linspace(0, 1, 10)[None]
    across = rng.normal(rng.uniform(-2, 2), 0.6, (count, 1)) + rng.normal(rng.normal(), 0.5, (count, 1)) * fall**2
    hair = patch.strokes(np.stack([across, rng.uniform(2, 6, (count, 1)) * fall - 4], -1), 0.018)
    hair = cv2.GaussianBlur(hair, (0, 0), rng.uniform(0.3, 1))
    blend(canvas, anatomy.hair, hair)
    return hair


def draw_lock(canvas: Array, x: float, y: float, radius: float, colour: Array, rng: Generator) -> Array:
    """Sweep a loose lock of hair across (x, y), and return its coverage of the canvas."""
    patch = Patch.around(canvas, x, y, radius, (np.inf, np.inf))
    count = int(2 ** rng.uniform(0.5, 3.8))
    aside = rng.normal(rng.uniform(-0.7, 0.7), rng.uniform(0.3, 0.8), (count, 1))
    along = -4 + np.linspace(0, 1, 12) * rng.uniform(4, 9, (count, 1))  # some strands end over the eye
    step = along / 4
    aside = aside + rng.normal(0, rng.uniform(0.1, 0.7), (count, 1)) * step + rng.normal(0, 0.7) * step**2
    angle = rng.normal(0, 0.7)
    strands = np.stack(
        [aside * np.cos(angle) + along * np.sin(angle), along * np.cos(angle) - aside * np.sin(angle)], -1
    )
    width, blur = rng.uniform(0.012, 0.04), radius * rng.uniform(0.008, 0.022)
    bare = np.ones(canvas.shape[:2], np.float32)
    for layer in np.array_split(strands, min(count, 3)):
        hair = cv2.GaussianBlur(patch.strokes(layer, width), (0, 0), blur)
        blend(canvas, colour * rng.uniform(0.6, 1.4), hair)
        bare *= 1 - hair
    return 1 - bare
