"""Turns scenes into the pictures and targets that each network learns from."""

import cv2
import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array, Picture
from iris_desktop.segmentation.inputs import (
    FINDER_RADII,
    FINDER_STRIDE,
    FINDER_UNIT,
    FINE,
    LAYERS,
    Cut,
    finder_input,
    segmenter_input,
)
from iris_desktop.synthetic.lens import photograph, to_picture
from iris_desktop.training import scenes
from iris_desktop.training.portraits import Portrait
from iris_desktop.training.processing import processed
from iris_desktop.training.variety import any_damage

FINDER_SIZE = 64  # pixels of one training picture


def _any_scene(
    rng: Generator, portraits: list[Portrait], size: int, radius: float, shares: list[float]
) -> scenes.Scene:
    """`shares`: rendered open, real open, closed, covered, face part, wrong size, clutter."""
    portrait = portraits[rng.integers(len(portraits))]
    match rng.choice(len(shares), p=shares):
        case 0:
            scene = scenes.rendered_eye(rng, portrait, size, radius)
        case 1 if rng.random() < 0.3:
            scene = scenes.real_eye_behind_hair(rng, portrait, size, radius)
        case 1:
            scene = scenes.real_eye(rng, portrait, size, radius)
        case 2 if rng.random() < 0.35:
            scene = scenes.real_eye_shut(rng, portrait, size, radius * rng.uniform(0.7, 1.15))
        case 2:
            scene = scenes.rendered_eye(rng, portrait, size, radius * rng.uniform(0.7, 1.15), closed=True)
        case 3:
            under = scenes.real_eye if rng.random() < 0.5 else scenes.rendered_eye
            scene = scenes.covered(rng, under(rng, portrait, size, radius), radius)
        case 4:
            scene = scenes.face_part(rng, portrait, size, radius)
        case 5:
            scene = scenes.wrong_size(rng, portrait, size, radius)
        case _:
            scene = scenes.no_eye(rng, size, radius)
    scenes.relight(rng, scene, radius)
    return scene


def _placement(rng: Generator, source: int, target: int, shift: Array) -> Array:
    """A random head tilt and mirroring that takes the scene's middle to `shift` from the target's."""
    middle = (source - 1) / 2
    matrix: Array = cv2.getRotationMatrix2D((middle, middle), rng.normal(0, rng.choice([6, 6, 22])), 1)
    matrix[:, 2] += (target - source) / 2 + shift
    if rng.random() < 0.5:
        matrix[0] = (0, 0, target - 1) - matrix[0]
    return matrix


def _shoot(rng: Generator, scene: scenes.Scene, matrix: Array, size: int, radius: float) -> Picture:
    picture = cv2.warpAffine(to_picture(scene.canvas), matrix, (size, size), borderMode=cv2.BORDER_REPLICATE)
    picture = photograph(picture, any_damage(rng, radius, scene.grey), rng)
    if not scene.grey and rng.random() < 0.6:
        picture = processed(rng, picture, radius)
    if scene.grey or rng.random() < 0.1:
        picture = cv2.merge([picture[..., rng.integers(1, 3)]] * 3)
    picture = np.maximum(picture, 1)
    if rng.random() < 0.45:  # the frame ends here, and beyond it inference pads with zero
        radius = max(radius, scene.irises[0][2]) if scene.irises and scene.verdict == scenes.NO_EYE else radius
        middle = matrix @ ((len(scene.canvas) - 1) / 2, (len(scene.canvas) - 1) / 2, 1)
        reach = radius * (0.85 + rng.choice([0.6, 0.9, 2, 5]) * rng.random((2, 2)))
        (left, top), (right, bottom) = np.maximum([middle - reach[0], middle + reach[1]], 0).astype(int) & ~1
        picture[:top], picture[bottom:], picture[:, :left], picture[:, right:] = 0, 0, 0, 0
    return picture


def segmenter_sample(rng: Generator, portraits: list[Portrait], cut: Cut) -> tuple[Array, ...]:
    """A crop as the network takes it, its maps (0 to 255), how far each map is trusted, and its verdict."""
    slack = rng.choice([0.35, 1.0])  # a settled crop, or the finder's or the last frame's guess
    radius = FINE.radius * float(np.exp(np.clip(rng.normal(0, 0.2 * slack), -0.45, 0.4)))
    if rng.random() < 0.06:
        radius = FINE.radius * rng.uniform(0.5, 1.6)
    size = FINE.size + 32
    scene = _any_scene(rng, portraits, size, radius, [0.58, 0.1, 0.08, 0.04, 0.07, 0.04, 0.09])
    matrix = _placement(rng, size, FINE.size, np.clip(rng.normal(0, 0.28 * slack, 2), -0.65, 0.65) * FINE.radius)
    picture = _shoot(rng, scene, matrix, FINE.size, radius)
    maps = np.zeros((len(LAYERS), FINE.size, FINE.size), np.uint8)
    if scene.maps is not None:
        for target, layer in zip(maps, cv2.split(scene.maps), strict=True):
            target[:] = cv2.warpAffine(
                to_picture(layer), matrix, (FINE.size, FINE.size), borderMode=cv2.BORDER_REPLICATE
            )
    picture, *layers = (cv2.resize(one, (cut.size, cut.size), interpolation=cv2.INTER_AREA) for one in (picture, *maps))
    return segmenter_input(picture), np.stack(layers), np.array(scene.trust, np.float32), np.array(scene.verdict)


def finder_sample(rng: Generator, portraits: list[Portrait]) -> tuple[Array, ...]:
    """A small scene, and per cell: is it an iris, how much that counts, and the iris's offset and size."""
    radius = float(np.exp(rng.uniform(*np.log(FINDER_RADII))))
    size = 2 * FINDER_SIZE  # drawn at twice the size, since a three-pixel iris would alias
    scene = _any_scene(rng, portraits, size + 32, 2 * radius, [0.48, 0.12, 0.02, 0, 0.12, 0.1, 0.16])
    matrix = _placement(rng, size + 32, size, rng.uniform(-24, 24, 2))
    picture = cv2.resize(
        _shoot(rng, scene, matrix, size, 2 * radius), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
    )
    cells = np.arange(FINDER_SIZE // FINDER_STRIDE) * FINDER_STRIDE + (FINDER_STRIDE - 1) / 2
    target = np.zeros((5, cells.size, cells.size), np.float32)
    target[1] = 1
    for x, y, r in scene.irises:
        x, y = (matrix @ (x, y, 1) - 0.5) / 2
        r /= 2
        if not (0.65 * FINDER_RADII[0] < r < 1.35 * FINDER_RADII[1]):
            continue
        dx, dy = np.meshgrid(x - cells, y - cells)
        distance = np.maximum(np.abs(dx), np.abs(dy))
        target[1, distance < 10] = 0
        framed = min(x, y) >= 0 and max(x, y) < FINDER_SIZE - 1 and picture[int(y), int(x)].any()
        if framed and 0.85 * FINDER_RADII[0] <= r <= FINDER_RADII[1]:
            near = distance < 5.5
            target[:2, near] = 1
            target[2, near], target[3, near] = dx[near] / FINDER_UNIT, dy[near] / FINDER_UNIT
            target[4, near] = np.log(r / FINDER_UNIT)
    return finder_input(picture), target
