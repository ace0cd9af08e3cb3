"""Room light and a cheap camera, in place of the studio's."""

import cv2
import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array
from iris_desktop.segmentation.inputs import REGION_WINDOW
from iris_desktop.synthetic.lens import Damage, photograph, sharpened, to_picture
from iris_desktop.training.faces.stage import EYE_X, Stage, transformed


def _lamp(rng: Generator, depth: Array, scale: float) -> Array:
    """The light that one lamp throws on a surface, with its shadows. `scale` is pixels per unit."""
    across, down = rng.normal(0, 0.9), rng.normal(-0.5, 0.9)
    slope_x, slope_y = (cv2.Sobel(depth, -1, *order, scale=scale / 8) for order in ((1, 0), (0, 1)))
    facing = (1 + across * slope_x + down * slope_y) / np.sqrt(1 + slope_x**2 + slope_y**2)
    light = np.maximum(facing, 0) / float(np.sqrt(1 + across**2 + down**2))
    for height in (0.8, 2.0):
        shift = np.array([[1, 0, -across * height * scale], [0, 1, -down * height * scale]])
        between = cv2.warpAffine(depth, shift, depth.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        light *= np.clip(1 + (between - depth + height) * 1.5, 0.2, 1)
    return light


def relight(rng: Generator, stage: Stage, depth: Array | None = None) -> None:
    """Shading that follows the face's `depth` where that is known, and shading that follows nothing."""
    x, y = stage.places
    size = stage.canvas.shape[::-1]
    if depth is not None and rng.random() < 0.8:
        small = cv2.resize(depth, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        ambient = np.full_like(small, rng.uniform(0.12, 0.9))
        light = sum((_lamp(rng, small, stage.scale / 4) for _ in range(rng.integers(1, 3))), ambient)
        stage.canvas *= cv2.resize(light / np.mean(light), size, interpolation=cv2.INTER_CUBIC).clip(0.05)
    hollow = np.exp(-(((np.abs(x) + EYE_X + rng.uniform(0, 1.5)) / 3.2) ** 2) - ((y + rng.normal(0.5, 0.5)) / 1.9) ** 2)
    shading = rng.uniform(0, 0.18) * stage.noise(rng, rng.uniform(4, 12)) - rng.uniform(-0.2, 1) * rng.random() * hollow
    shading += rng.normal(0, 0.3) * np.tanh((x - rng.normal(0, 1.5)) / rng.uniform(1, 6))
    shading += 0.05 * rng.random() ** 2 * stage.noise(rng, rng.uniform(0.3, 1.5))
    # Wrinkles and folds look different when lit from another side.
    relief = cv2.GaussianBlur(cv2.log(np.abs(stage.canvas) + 0.02), (0, 0), stage.scale * rng.uniform(0.05, 0.2))
    for order in ((1, 0), (0, 1)):
        shading += cv2.Sobel(relief, -1, *order, scale=rng.normal(0, 0.012) * stage.scale)
    stage.canvas *= cv2.exp(shading)
    if rng.random() < 0.3:  # oily skin
        stage.canvas += rng.uniform(0, 0.2) * np.clip(stage.noise(rng, rng.uniform(0.5, 2.5)) - 1, 0, 1)


def mirror_room(rng: Generator, stage: Stage, iris: tuple[float, float, float], opening: Array) -> None:
    """Glints, and now and then a whole room, on the cornea."""
    x, y = stage.places[0] - float(iris[0]), stage.places[1] - float(iris[1])
    light = np.clip(stage.noise(rng, rng.uniform(0.2, 0.8)), 0, 1) * (0.2 * rng.random() ** 4)
    for at_x, at_y in rng.normal(0, 0.35, (rng.integers(0, 3), 2)).tolist():
        light += rng.uniform(0.2, 1.5) * stage.inside(
            0.03 + 0.18 * rng.random() ** 2 - cv2.magnitude(x - at_x, y - at_y)
        )
    stage.canvas += light * opening * stage.inside(1 - cv2.magnitude(x, y))


def shoot(rng: Generator, stage: Stage, unit: float, size: tuple[int, int]) -> Array:
    """The stage through a camera that puts `unit` pixels on a unit, then brought to `size`. Never zero."""
    zoom = min(1.0, unit / stage.scale)
    sensor = [max(4, round(side * zoom)) for side in stage.canvas.shape[::-1]]
    canvas = cv2.resize(stage.canvas, sensor, interpolation=cv2.INTER_AREA)
    exposure = 2 ** np.clip(rng.normal(-0.35, 0.65), -2.4, 0.8)
    haze = 0.3 * rng.random() ** 4
    x, y = (plane[::3, ::3] for plane in stage.places)
    level = float(np.average(stage.canvas[::3, ::3], weights=1 / (1 + (cv2.magnitude(x, y) / 9) ** 6))) + 0.02
    canvas = (canvas * ((1 - haze) * 0.5 / level) + 0.5 * haze) * float(exposure)
    oversampling = max(1.0, unit / stage.scale)
    damage = Damage(
        blur=0.25 + min(1.2, 0.13 * unit) * rng.random() ** 2,
        smear=tuple(rng.normal(0, 0.15 * min(unit, stage.scale), 2)) if rng.random() < 0.07 else (0, 0),
        gamma=2 ** rng.uniform(-0.45, 0.45),
        noise=(0.5 + 7 * rng.random() ** 2.5) * min(1, 1.2 * exposure**0.5) / oversampling,
        jpeg_quality=int(rng.integers(45 if unit > 6 else 65, 95)) if rng.random() < 0.5 else None,
    )
    picture = photograph(to_picture(canvas), damage, rng)
    if rng.random() < 0.25:
        picture = sharpened(picture, rng.uniform(0.3, 1.3), 1.2)
    method = cv2.INTER_AREA if sensor[0] > 1.3 * size[0] else cv2.INTER_LINEAR
    return np.maximum(cv2.resize(picture, size, interpolation=method), 1)


def retouch(rng: Generator, picture: Array) -> Array:
    """An eye region as some unfamiliar camera would give it: denoised, flattened, or as if in infrared.

    Whatever such a camera does to everyone would otherwise pass for a rare feature that they have in common.
    """
    window, framed = REGION_WINDOW, picture > 0
    light = np.log(picture + np.float32(5))
    light = np.where(framed, light - np.median(light[framed]), 0)
    base = light
    for _ in range(rng.integers(1, 4)):
        base = cv2.bilateralFilter(base, 7, rng.uniform(0.05, 0.3), 3)
    light = base + (light - base) * rng.random() ** 2
    if rng.random() < 0.7:
        knee, shadows, highlights = rng.uniform(-0.6, -0.1), rng.uniform(0.4, 1.3), rng.uniform(0.15, 1)
        light = (light - knee) * np.where(light < knee, shadows, highlights) + knee * highlights
    rows, columns = np.indices(picture.shape, np.float32)
    x, y = (columns - window.x) / window.scale, (rows - window.y) / window.scale
    if rng.random() < 0.5:  # in infrared the sclera is darker than the skin, and the iris little darker again
        opening = np.clip(3 - 3 * np.hypot(x / 2.4, (y + 0.25) / 1.05), 0, 1)
        light += opening * rng.uniform(0.3, 0.8) * (rng.uniform(-0.6, -0.2) - np.maximum(light, -1))
    for at_x, at_y, wide, tall in rng.uniform((-3, -3, 1, 0.4), (4, 2.5, 4, 2), (4, 4)):
        light += rng.normal(0.03, 0.1) * np.exp(-(((x - at_x) / wide) ** 2) - ((y - at_y) / tall) ** 2)
    light -= rng.choice([0, 0.03]) * rng.random() * (x * x + y * y)
    return np.clip(np.exp(light) * rng.uniform(90, 170) - 5, 1, 255).astype(np.uint8) * framed


def within_frame(rng: Generator, stage: Stage, centre: tuple[float, float], reach: tuple[float, float]) -> Array:
    """Where the picture is, if its edges come to about `reach` units, across and down, from `centre`."""
    middle = transformed(np.array(centre) + rng.normal(0, 0.15, 2) * reach, stage.matrix)
    rows, columns = np.ogrid[: len(stage.canvas), : stage.canvas.shape[1]]
    x, y, tilt = (columns - middle[0]) / stage.scale, (rows - middle[1]) / stage.scale, rng.normal(0, 0.06)
    return (np.abs(x + tilt * y) < reach[0]) & (np.abs(y - tilt * x) < reach[1])
