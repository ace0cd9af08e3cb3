"""Labelled training scenes: a square canvas with an iris, or something else, in the middle."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array
from iris_desktop.segmentation.inputs import LAYERS, VERDICTS
from iris_desktop.synthetic.anatomy import Pose
from iris_desktop.synthetic.eye import Patch, blend, draw_eye, shade
from iris_desktop.synthetic.surround import draw_glasses, draw_lock, draw_socket, draw_stray_hair
from iris_desktop.synthetic.texture import skin, smooth_noise
from iris_desktop.training.clutter import clutter, random_colour, whorl
from iris_desktop.training.hardships import hair_colour, with_hardships
from iris_desktop.training.portraits import Portrait, view
from iris_desktop.training.variety import any_anatomy, any_pose

NO_EYE, OPEN, CLOSED = range(len(VERDICTS))
HAIR_GAIN = 1.6  # a blurred hair spoils the pattern behind it well before it covers half of a pixel
HAIR_SHOWS = 0.06  # of white; a hair that changes the picture less is lost in the blur and noise of most samples
# The portraits' eyes are wide open, so what darkens their irises is nearly always shadow, and is labelled as no lash.
PORTRAIT_TRUST = (0.4, 0.15, 0, 1.0)  # all layers but the glints
# On a pale iris the studio's lamps are the only glints. A dark one mirrors more of the room, and gets no such label.
PALE_LEVEL = 0.2  # of white, in the iris's weakest channel
LAMP_LEAD = 0.18  # of white, by which a lamp outshines the iris there; both were read off the training portraits


@dataclass
class Scene:
    canvas: Array
    verdict: int
    irises: list[tuple[float, float, float]] = field(default_factory=list)
    maps: Array | None = None
    trust: tuple[float, ...] = (0.0,) * len(LAYERS)  # how much each map counts in the loss
    grey: bool = False


def _irises_in_view(portrait: Portrait, x: float, y: float, zoom: float, size: int) -> list[tuple[float, float, float]]:
    middle = (size - 1) / 2
    return [(middle + (eye.x - x) * zoom, middle + (eye.y - y) * zoom, eye.radius * zoom) for eye in portrait.eyes]


def _add_lock(rng: Generator, canvas: Array, maps: Array, radius: float) -> None:
    """Draw hair across the middle of a scene, and label it as lashes.

    It is never dense, and is labelled only where it shows. Otherwise the network learns to mask smooth brown irises.
    """
    middle, bare = (len(canvas) - 1) / 2, canvas.copy()
    lock = draw_lock(canvas, middle, middle, radius, hair_colour(rng), rng)
    change = cv2.cvtColor(cv2.absdiff(canvas, bare), cv2.COLOR_BGR2GRAY)
    showing = np.clip(change / HAIR_SHOWS - 0.5, 0, 1)
    maps[..., 3] = np.maximum(maps[..., 3], np.minimum(HAIR_GAIN * lock, 1) * showing * maps[..., 0])


def real_eye(rng: Generator, portrait: Portrait, size: int, radius: float) -> Scene:
    eye = portrait.eyes[rng.integers(2)]
    zoom, middle = radius / eye.radius, (size - 1) / 2
    opening = np.zeros((size, size), np.uint8)
    cv2.fillPoly(opening, [np.rint((eye.outline - (eye.x, eye.y)) * zoom + middle).astype(np.int32)], 1)
    maps = np.zeros((size, size, len(LAYERS)), np.float32)
    rows, columns = np.ogrid[:size, :size]
    maps[..., 0], maps[..., 1] = opening, np.hypot(rows - middle, columns - middle) < radius
    irises = _irises_in_view(portrait, eye.x, eye.y, zoom, size)
    canvas = view(portrait.levels, eye.x, eye.y, zoom, size)
    weakest = np.minimum.reduce(cv2.split(canvas))
    inner = (np.hypot(rows - middle, columns - middle) < 0.8 * radius) & (opening > 0)
    level = float(np.quantile(weakest[inner], 0.65)) if inner.any() else 0.0
    maps[..., 4] = np.clip((weakest - level - LAMP_LEAD) * 8 + 0.5, 0, 1) * inner
    return Scene(canvas, OPEN, irises, maps, (*PORTRAIT_TRUST, 0.7 if level > PALE_LEVEL else 0))


def real_eye_behind_hair(rng: Generator, portrait: Portrait, size: int, radius: float) -> Scene:
    scene = real_eye(rng, portrait, size, radius)
    assert scene.maps is not None
    _add_lock(rng, scene.canvas, scene.maps, radius)
    return scene


def real_eye_shut(rng: Generator, portrait: Portrait, size: int, radius: float) -> Scene:
    """A portrait's upper lid, lashes and all, pulled down onto the lower."""
    scene = real_eye(rng, portrait, size, radius)
    assert scene.maps is not None
    opening, rows = scene.maps[..., 0], np.arange(size, dtype=np.float32)[:, None]
    gap = cv2.GaussianBlur(opening.sum(0, keepdims=True), (0, 0), 0.15 * radius)
    middle = (opening * rows).sum(0, keepdims=True) / (opening.sum(0, keepdims=True) + 1e-6)
    lower = cv2.GaussianBlur(np.where(middle > 0, middle, size / 2), (0, 0), 0.15 * radius) + gap / 2
    seam = lower - gap * rng.uniform(0, 0.35)
    # The lash line keeps its height, and the skin above it stretches to cover the eye.
    pulled = np.clip(1 - (seam - rows - 0.35 * radius) / (gap + radius * rng.uniform(0.4, 0.8)), 0, 1)
    lifted = np.clip(1 - (rows - seam) / (1.5 * radius), 0, 1)
    source = np.where(rows < seam, rows - (seam - lower + gap) * pulled, rows + (lower - seam) * lifted)
    columns = np.broadcast_to(rows.T, source.shape).copy()
    canvas = cv2.remap(scene.canvas, columns, source.astype(np.float32), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    lashes = np.exp(-(((rows - seam) / (radius * rng.uniform(0.06, 0.25))) ** 2)) * np.minimum(gap / radius, 1)
    shade(canvas, 1 - np.clip(lashes * (rng.uniform(0.3, 0.9) + 0.3 * smooth_noise(rng, (1, size), 2)), 0, 0.9))
    return Scene(canvas, CLOSED)


def face_part(rng: Generator, portrait: Portrait, size: int, radius: float) -> Scene:
    """A dark spot of a portrait that is not an iris: a nostril, a mouth corner, an ear, hair."""
    level = int(rng.integers(0, 4))
    spot = rng.uniform(5, 12) * 2**level
    picture = portrait.levels[level + 2]
    near_features = portrait.landmarks[rng.integers(34, len(portrait.landmarks), 8)] + rng.normal(0, spot, (8, 2))
    places = near_features if rng.random() < 0.6 else rng.uniform(0, portrait.levels[0].shape[1::-1], (8, 2))

    def darkness(place: Array) -> float:
        if any(
            np.hypot(*(place - (eye.x, eye.y))) < 2.5 * eye.radius and spot < 3 * eye.radius for eye in portrait.eyes
        ):
            return -np.inf
        around = cv2.getRectSubPix(picture, (9, 9), (place / 2 ** (level + 2)).tolist())
        return float(around.mean() - around[3:6, 3:6].mean())

    x, y = max(places, key=darkness)
    zoom = radius / spot
    return Scene(view(portrait.levels, x, y, zoom, size), NO_EYE, _irises_in_view(portrait, x, y, zoom, size))


def no_eye(rng: Generator, size: int, radius: float) -> Scene:
    if rng.random() < 0.15:
        return Scene(whorl(rng, size, radius, hair_colour(rng)), NO_EYE)
    return Scene(clutter(rng, size, radius), NO_EYE)


def rendered_eye(
    rng: Generator, portrait: Portrait, size: int, radius: float, closed: bool = False, infrared_share: float = 0.3
) -> Scene:
    infrared, scope = rng.random() < infrared_share, not closed and rng.random() < 0.1
    anatomy = any_anatomy(rng, infrared)
    pose = any_pose(rng, anatomy, infrared or scope)
    if not infrared:
        anatomy, pose = with_hardships(rng, anatomy, pose, facing=scope)
    if scope:  # an ophthalmic camera: lids out of the way, a round field stop
        anatomy = replace(anatomy, lids=replace(anatomy.lids, upper=rng.uniform(1, 2), lower=rng.uniform(1.1, 2)))
        anatomy = replace(
            anatomy, sclera=anatomy.sclera * (1 if infrared else rng.uniform((0.6, 0.85, 1.1), (1, 1, 1.3)))
        )
        pose = replace(pose, gaze=(0, 0), openness=1)
    if closed:
        pose = Pose((0, 0), max(0, rng.uniform(-0.15, 0.12)), glints=())
        lids = replace(anatomy.lids, lower=rng.uniform(-0.1, 1.1), half_width=rng.uniform(1.4, 2.6))
        lashes = int(rng.integers(40, 320))
        anatomy = replace(anatomy, lids=lids, lash_count=lashes, liner=max(anatomy.liner, rng.uniform(0.05, 0.25)))
    middle = (size - 1) / 2
    x, y = middle - pose.gaze[0] * radius, middle - pose.gaze[1] * radius
    places = [(x, y)]
    if rng.random() < 0.55:
        host = portrait.eyes[rng.integers(2)]
        zoom = radius / host.radius * rng.uniform(0.85, 1.1)
        centre = host.x + (middle - x) / zoom, host.y + (middle - y) / zoom
        canvas = view(portrait.eyeless, *centre, zoom, size)
        places += [
            iris[:2]
            for iris in _irises_in_view(portrait, *centre, zoom, size)
            if abs(iris[0] - x) > 4 * radius and -radius < iris[0] < size + radius
        ]
        tone = cv2.getRectSubPix(canvas, (int(radius) + 1,) * 2, (middle, middle)).mean((0, 1))
        if infrared:
            canvas = cv2.merge([canvas[..., 2] * float(anatomy.skin[0] / (tone[2] + 0.02))] * 3)
        else:
            anatomy = replace(anatomy, skin=tone)
    else:
        canvas = skin(rng, (size, size), anatomy.skin, radius)
        draw_socket(canvas, x, y, radius, anatomy)
    truths = [draw_eye(canvas, *place, radius, anatomy, pose) for place in places]
    maps = truths[0].full_maps(canvas.shape)
    if rng.random() < 0.08:
        maps[..., 3] = np.maximum(maps[..., 3], draw_stray_hair(canvas, x, y, radius, anatomy, rng) * maps[..., 0])
    elif not infrared and rng.random() < 0.2:
        _add_lock(rng, canvas, maps, radius)
    if scope:
        stop_x, stop_y = middle + rng.normal(0, 0.05 * radius, 2)
        field_stop = Patch.around(canvas, stop_x, stop_y, radius, (np.inf, np.inf))
        visible = field_stop.inside(rng.uniform(1.08, 1.5) - np.hypot(field_stop.u, field_stop.v))
        shade(canvas, visible)
        maps[..., 0] *= visible
    elif rng.random() < 0.15:
        draw_glasses(canvas, x, y, radius, rng)
    if closed:
        shade(canvas, 1 + rng.uniform(0, 0.08) * smooth_noise(rng, (size, size), rng.uniform(1, 4)))
        return Scene(canvas, CLOSED, [], maps, (1, 0, 0, 0, 0), infrared)
    return Scene(canvas, OPEN, [truth.limbus for truth in truths], maps, (1.0,) * len(LAYERS), infrared)


def wrong_size(rng: Generator, portrait: Portrait, size: int, radius: float) -> Scene:
    """An eye far too large or small, so that neither its pupil nor its whole opening passes for an iris."""
    if rng.random() < 0.55:
        scene = rendered_eye(rng, portrait, size, radius * rng.uniform(2.1, 3.6), infrared_share=0.75)
    else:
        scene = (real_eye if rng.random() < 0.4 else rendered_eye)(
            rng, portrait, size, radius * rng.uniform(0.17, 0.36)
        )
    return Scene(scene.canvas, NO_EYE, scene.irises, grey=scene.grey)


def covered(rng: Generator, scene: Scene, radius: float) -> Scene:
    """The same eye behind a card, often of its own skin's colour, which must not pass for a closed lid."""
    size = len(scene.canvas)
    patch = Patch.around(scene.canvas, size / 2, size / 2, radius, (np.inf, np.inf))
    across, down = rng.uniform(1.1, 4), rng.uniform(1.1, 2.5)
    u, v = patch.u + rng.uniform(-1, 1) * (across - 1.1), patch.v + rng.uniform(-1, 1) * (down - 1.1)
    depth = np.minimum(across - np.abs(u), down - np.abs(v))
    if rng.random() < 0.4:  # still on its way down or up, with an edge where closed lids would meet
        depth = np.minimum(across - np.abs(u), rng.uniform(0.6, 1.2) + patch.v * rng.choice([-1, -1, 1]))
    colour = np.median(scene.canvas[::8, ::8], axis=(0, 1)) * rng.uniform(0.8, 1.3)
    shade(scene.canvas, 1 - rng.uniform(0, 0.7) * patch.inside(depth + 0.08, 0.15))
    card = skin(rng, (size, size), colour if rng.random() < 0.75 else random_colour(rng), radius)
    blend(scene.canvas, card, patch.inside(depth))
    return Scene(scene.canvas, NO_EYE, grey=scene.grey)


def relight(rng: Generator, scene: Scene, radius: float) -> None:
    """Uneven light, haze, and now and then the edge of the frame."""
    size = len(scene.canvas)
    shade(scene.canvas, np.exp(0.45 * rng.random() ** 2 * smooth_noise(rng, (size, size), radius * rng.uniform(2, 6))))
    if rng.random() < 0.25:
        haze = rng.uniform(0, 0.45)
        scene.canvas = scene.canvas * (1 - haze) + haze * rng.uniform(0.2, 0.7)
