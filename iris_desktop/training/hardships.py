"""What makes a colour eye hard to outline. Each hardship is laid over an ordinary eye from `variety`.

The shares are far above those in life, so that a short training meets each often.
"""

import colorsys
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array
from iris_desktop.synthetic.anatomy import Anatomy, Pose, random_anatomy
from iris_desktop.synthetic.eye import EYEBALL_RADIUS
from iris_desktop.synthetic.lighting import Reflection, Shadow
from iris_desktop.synthetic.texture import pale_marks
from iris_desktop.training.variety import PATTERNS

MIN_OPENING = 0.6  # limbus radii of iris that show between the lids of an eye that counts as open
FAINT_GLINT = 0.25  # of white; a glint is labelled only from about here
CRESCENT_AIM = 0.6  # limbus radii, or 17 degrees: a smaller turn shows no side of the limbus


def dark_iris(rng: Generator, eye: Anatomy) -> Anatomy:
    """Nearly black to a smooth brown, with a pupil that barely shows."""
    red = 0.03 + 0.3 * rng.random() ** 2
    blue = red * rng.uniform(0.45, 1)
    colour = np.array([blue, blue + (red - blue) * rng.uniform(0.1, 0.5), red])
    pattern = np.maximum(eye.iris / eye.iris.mean(axis=(0, 1)), 0) ** rng.uniform(0.1, 1)
    pupil = blue * rng.uniform(0.4, 1) * rng.uniform(0.9, 1.1, 3)
    return replace(eye, iris=(pattern * colour).astype(np.float32), pupil_colour=pupil)


def pale_iris(rng: Generator, eye: Anatomy) -> Anatomy:
    """Grey, blue or hazel, with whitish marks that are no glints."""
    iris = random_anatomy(rng, int(rng.integers(PATTERNS)), rng.uniform(0.45, 1)).iris * rng.uniform(0.6, 1.3)
    marks = np.roll(pale_marks(int(rng.integers(PATTERNS))), rng.integers(iris.shape[1]), axis=1)[..., None]
    white = iris.mean() * rng.uniform(1.3, 2) * rng.uniform((0.8, 0.95, 0.95), (1.05, 1, 1.1))
    return replace(eye, iris=(iris + (white - iris) * marks).astype(np.float32))


def vivid_iris(rng: Generator, eye: Anatomy) -> Anatomy:
    """Any strong colour, as of a tinted lens or a saturating camera; most often yellow to green."""
    hue = rng.uniform(0.1, 0.35) if rng.random() < 0.6 else rng.uniform(0.05, 0.8)
    colour = np.array(colorsys.hsv_to_rgb(hue, rng.uniform(0.45, 0.95), rng.uniform(0.35, 0.9))[::-1])
    grey = eye.iris.mean(axis=2, keepdims=True)
    return replace(eye, iris=(grey / grey.mean() * colour).astype(np.float32))


def red_eye(rng: Generator, eye: Anatomy) -> Anatomy:
    """A pupil that returns the flash from the retina: dull red to glowing orange."""
    red = rng.uniform(0.25, 1)
    green = red * (0.08 + 0.45 * rng.random() ** 2)
    return replace(eye, pupil_colour=np.array([green * rng.uniform(0.6, 1.2), green, red]))


def hair_colour(rng: Generator) -> Array:
    """Black to blond."""
    return rng.uniform((0.45, 0.7, 1), (0.85, 0.85, 1)) * (0.04 + 0.7 * rng.random() ** 1.5)


def any_shadow(rng: Generator) -> Shadow:
    return Shadow(
        seed=int(rng.integers(2**31)),
        depth=rng.uniform(0.3, 0.9),
        reach=rng.uniform(0.15, 0.85),
        softness=rng.uniform(0.08, 0.7),
        slope=rng.normal(0, 0.12),
        raggedness=0.3 * rng.random() ** 2,
        on_sclera=rng.uniform(0.1, 0.9),
        in_corners=0.85 * rng.random() ** 2,
    )


def any_reflection(rng: Generator, iris_level: float) -> Reflection:
    """Most are dim: between 0.7 and three times as bright as the iris under them."""
    strength = float(np.clip(iris_level, 0.07, 0.3)) * 2 ** rng.uniform(-0.5, 1.7)
    warmth = rng.normal(-0.1, 0.17)
    x, y = rng.normal(0, (0.5, 0.3)).tolist()
    width, height = rng.uniform(0.06, 0.26), rng.uniform(0.1, 0.42)
    angle = rng.normal(0, 0.25)
    if rng.random() < 0.3:  # a strip light
        width, angle, strength = rng.uniform(0.02, 0.06), rng.uniform(0, np.pi), strength * rng.uniform(1, 4)
    return Reflection(
        seed=int(rng.integers(2**31)),
        x=x,
        y=y,
        width=width,
        height=height,
        colour=(strength * (1 - warmth), strength, strength * (1 + warmth)),
        angle=angle,
        bend=x * rng.uniform(0, 1.5),
        softness=rng.uniform(0.03, 0.12),
        bars=rng.uniform(0.1, 0.3) if rng.random() < 0.4 else 0,
        unevenness=rng.uniform(0, 0.4),
    )


def looking_aside(rng: Generator, eye: Anatomy, pose: Pose) -> tuple[Anatomy, Pose]:
    """The iris tucked into a corner or under a lid, by the gaze or by a turn of the head."""
    side = rng.choice([-1, 1])
    lids, turn = eye.lids, 0.0
    match rng.choice(3, p=[0.55, 0.3, 0.15]):
        case 0:
            gaze = side * EYEBALL_RADIUS * np.sin(np.radians(rng.uniform(25, 50))), rng.normal(0, 0.2)
            lids = replace(lids, half_width=min(lids.half_width, abs(float(gaze[0])) + rng.uniform(0.5, 1.6)))
        case 1:  # a turned head narrows the opening, whether the eye follows it or stays on the camera
            lids = replace(lids, half_width=rng.uniform(1.35, 2))
            gaze = side * rng.uniform(0, lids.half_width - 0.55), rng.normal(0, 0.15)
            turn = rng.uniform(-1.4, 1.4) - gaze[0]
        case _:
            lids = replace(lids, upper=rng.uniform(1, 1.5))
            gaze = rng.normal(0, 0.5), rng.uniform(-1.2, -0.6)
    upper, lower = map(float, lids.edges(np.array(gaze[0]), pose.openness))
    if min(lower, gaze[1] + 1) - max(upper, gaze[1] - 1) < MIN_OPENING:
        return eye, pose
    # The cornea's glints stay behind as the eye turns.
    lag = rng.uniform(0.2, 0.6) * (gaze[0] + turn)
    glints = tuple(replace(glint, x=glint.x - lag) for glint in pose.glints)
    pose = replace(pose, gaze=(float(gaze[0]), float(gaze[1])), turn=(turn, 0), glints=glints)
    if abs(pose.aim[0]) > CRESCENT_AIM and rng.random() < 0.7:
        pose = replace(pose, crescent=rng.uniform(0.1, 0.5))
    return replace(eye, lids=lids), pose


def squinting(rng: Generator, eye: Anatomy, pose: Pose) -> tuple[Anatomy, Pose]:
    """A broad smile: both lids cross the iris, and the little sclera that shows is in their shade."""
    lids = replace(
        eye.lids, upper=rng.uniform(0.4, 0.75), lower=rng.uniform(0.3, 0.7), half_width=rng.uniform(1.6, 2.5)
    )
    narrowed = replace(eye, lids=lids, sclera=eye.sclera * rng.uniform(0.3, 1), liner=rng.uniform(0.08, 0.35))
    gaze = rng.uniform(-0.45, 0.45) * lids.half_width, rng.normal(0, 0.08)
    return narrowed, replace(pose, gaze=gaze, openness=1, turn=(rng.normal(0, 0.5), 0))


def with_hardships(rng: Generator, eye: Anatomy, pose: Pose, facing: bool = False) -> tuple[Anatomy, Pose]:
    """`facing` keeps the eye on the camera and evenly lit, as an ophthalmic camera has it."""
    kind = rng.choice(4, p=[0.3, 0.05, 0.6, 0.05] if facing else [0.38, 0.3, 0.25, 0.07])
    if kind:
        eye = (dark_iris, pale_iris, vivid_iris)[kind - 1](rng, eye)
    if rng.random() < 0.12:
        eye = red_eye(rng, eye)
    # Faint windows come as reflections instead, which are labelled against the iris's own brightness.
    pose = replace(pose, glints=tuple(one for one in pose.glints if one.strength > FAINT_GLINT or one.shape == "glow"))
    if facing:
        return eye, pose
    if rng.random() < 0.12:
        eye = replace(eye, lash_sheen=rng.uniform(0.05, 0.4))
    if rng.random() < 0.3:
        eye, pose = looking_aside(rng, eye, pose)
    elif rng.random() < 0.12:
        eye, pose = squinting(rng, eye, pose)
    if rng.random() < 0.55:
        pose = replace(pose, shadow=any_shadow(rng))
        if rng.random() < 0.7:  # else unseen lashes would be a fair guess at any shadow
            eye = replace(eye, lash_droop=rng.uniform(0, 0.1))
    if rng.random() < 0.5:
        level = float(eye.iris[:, ::8].mean())
        pose = replace(pose, reflections=tuple(any_reflection(rng, level) for _ in range(rng.integers(1, 4))))
    return eye, pose
