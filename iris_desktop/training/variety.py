"""Stretches the renderer over every eye, light and camera that the networks should cope with."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array
from iris_desktop.synthetic.anatomy import Anatomy, Glint, Pose, in_near_infrared, random_anatomy
from iris_desktop.synthetic.lens import Damage

PATTERNS = 400  # few enough to stay cached


def any_anatomy(rng: Generator, infrared: bool) -> Anatomy:
    pattern = int(rng.integers(PATTERNS))
    eye = random_anatomy(rng, pattern)
    rings = eye.iris.mean(axis=1, keepdims=True)
    iris = (rings + (eye.iris - rings) * rng.uniform(0.1, 1.3)) * min(rng.uniform(0.25, 1.5), rng.uniform(0.9, 1.3))
    darkest = iris[:16].mean(axis=(0, 1))
    eye = replace(
        eye,
        iris=iris,
        limbus_softness=rng.uniform(0.02, 0.2),
        pupil_colour=(darkest if rng.random() < 0.4 else darkest[2] * rng.uniform(0.75, 1.1, 3))
        * rng.uniform(0.05, 0.7),
        pupil_offset=(rng.normal(0, 0.045), rng.normal(0, 0.04)),
        sclera=eye.sclera * rng.uniform(0.65, 1.2),
        lids=replace(
            eye.lids,
            half_width=rng.uniform(1.7, 2.8),
            upper=rng.uniform(0.45, 1.3),
            lower=rng.uniform(0.6, 1.3),
            roundness=rng.uniform(0.55, 1.2),
        ),
        lash_count=int(rng.integers(15, 170)),
        lash_length=rng.uniform(0.2, 1.0),
        lash_width=rng.uniform(0.01, 0.034),
        lash_droop=rng.random() ** (2.5 if infrared else 5),
        liner=0.02 + 0.35 * rng.random() ** 2,
        crease=rng.uniform(0.08, 0.8),
        lid_shadow=rng.uniform(0, 0.8),
    )
    eye = in_near_infrared(eye, rng, pattern) if infrared else eye
    return replace(eye, iris=_zoned(rng, eye.iris))


def _zoned(rng: Generator, iris: Array) -> Array:
    """Many irises are busy near the pupil and smooth, or of another shade, outside: a false limbus to learn to pass."""
    rings = iris.mean(axis=1, keepdims=True)
    depth = np.linspace(0, 1, len(iris), dtype=np.float32)[:, None, None]
    outside = np.clip((depth - rng.uniform(0.2, 0.6)) * rng.uniform(3, 10), 0, 1)
    relief = (iris - rings) * (1 - outside * rng.uniform(0, 0.9)) * rng.uniform(1, 1.4)
    return np.roll(rings * (1 + (outside - 1) * rng.normal(0, 0.12)) + relief, rng.integers(iris.shape[1]), axis=1)


def _any_glints(rng: Generator, pupil_ratio: float, coaxial: bool) -> tuple[Glint, ...]:
    glints = []
    x, y = rng.normal(0, 0.07, 2)
    if coaxial and rng.random() < 0.35:
        ring, size = pupil_ratio * rng.uniform(0.3, 0.6), rng.uniform(0.025, 0.05)
        turns = np.linspace(0, 2 * np.pi, rng.integers(4, 12), endpoint=False)
        glints += [Glint(x + ring * np.cos(turn), y + ring * np.sin(turn), size, size) for turn in turns]
    elif rng.random() < (0.45 if coaxial else 0.05):
        size = rng.uniform(0.06, 0.16)
        glints.append(Glint(x, y, size, size, rng.uniform(0.6, 1.5), "ring"))
    for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3, 6])):
        x, y = rng.normal(0, rng.choice([0.15, 0.45]), 2)
        size = 0.025 + 0.16 * rng.random() ** 2
        shape = str(rng.choice(["disc", "disc", "box"]))
        glints.append(Glint(x, y, size * rng.uniform(0.7, 1.5), size, rng.uniform(0.3, 1.6), shape))
    if glints and rng.random() < 0.3:  # the halo of a bright light
        halo = rng.uniform(0.15, 0.45)
        glints.append(Glint(glints[0].x, glints[0].y, halo, halo, rng.uniform(0.04, 0.25), "glow"))
    if rng.random() < 0.1:  # strip lights
        for x, y, dx, dy in rng.normal(0, (0.35, 0.35, 0.025, 0.025), (rng.integers(1, 4), 4)):
            glints += [Glint(x + step * dx, y + step * dy, 0.03, 0.03, 0.5) for step in range(-5, 6)]
    for _ in range(rng.choice([0, 0, 1, 1, 3])):  # windows and screens: wide and mostly faint
        x, y = rng.normal(0, 0.35, 2)
        width, height = rng.uniform(0.08, 0.45, 2)
        glints.append(Glint(x, y, width, height, 0.02 + 0.4 * rng.random() ** 3, str(rng.choice(["disc", "box"]))))
    return tuple(glints)


def any_pose(rng: Generator, eye: Anatomy, coaxial: bool) -> Pose:
    """An open eye. `coaxial` lights it from around the lens, as iris cameras do."""
    spread = rng.choice([0.15, 0.3, 0.5, 1.0])
    reach = min(1.65, eye.lids.half_width - 0.5)
    gaze = (
        float(np.clip(rng.normal(0, spread), -reach, reach)),
        float(np.clip(rng.normal(0, 0.5 * spread), -0.9, 0.6)),
    )
    openness = rng.uniform(0.35, 0.9) if rng.random() < 0.2 else rng.uniform(0.9, 1.15)
    upper, lower = map(float, eye.lids.edges(np.array(gaze[0]), openness))
    if min(lower, gaze[1] + 1) - max(upper, gaze[1] - 1) < 0.55:
        return any_pose(rng, eye, coaxial)
    ratio = rng.uniform(0.16, 0.45) if rng.random() < 0.7 else rng.uniform(0.4, 0.7)
    return Pose(gaze, openness, ratio, _any_glints(rng, ratio, coaxial))


def any_damage(rng: Generator, radius: float, grey: bool) -> Damage:
    gain = 2 ** np.clip(rng.normal(-0.1, 0.55), -2, 0.8) * np.exp(rng.normal(0, 0 if grey else 0.09, 3))
    return Damage(
        blur=radius * 0.085 * rng.random() ** 2.5 + 0.2,
        smear=tuple(rng.normal(0, rng.choice([0.1, 0.2]) * radius, 2)) if rng.random() < 0.12 else (0, 0),
        gain=tuple(gain),
        gamma=2 ** rng.uniform(-0.5, 0.6),
        noise=8 * rng.random() ** 3,
        jpeg_quality=int(rng.integers(35, 95)) if rng.random() < 0.4 else None,
    )
