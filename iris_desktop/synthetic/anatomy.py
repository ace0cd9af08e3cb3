"""What a rendered eye looks like, and how it is held at one moment.

Lengths are in limbus radii from the middle of the eye opening. Colours are blue-green-red from 0 to 1.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array
from iris_desktop.synthetic.lighting import Reflection, Shadow
from iris_desktop.synthetic.texture import IRIS_ROWS, iris_pattern

IRIS_COLOURS = np.array(  # dark brown, brown, amber, green, grey, blue
    [
        (0.07, 0.09, 0.15),
        (0.09, 0.17, 0.34),
        (0.16, 0.36, 0.55),
        (0.27, 0.42, 0.42),
        (0.46, 0.47, 0.46),
        (0.56, 0.46, 0.36),
    ]
)
SKIN_COLOURS = np.array([(0.72, 0.76, 0.92), (0.5, 0.6, 0.82), (0.32, 0.44, 0.64), (0.14, 0.2, 0.32)])


@dataclass(frozen=True)
class Lids:
    half_width: float
    upper: float  # height of the open upper lid above the corners
    lower: float
    upper_skew: float
    lower_skew: float
    roundness: float  # exponent of the lids' arcs; lower is rounder
    slant: float

    def edges(self, u: Array, openness: float) -> tuple[Array, Array]:
        """Height of the upper and lower lid at each horizontal position."""
        t = np.clip(u / self.half_width, -1, 1)
        arc = np.maximum(1 - t * t, 0) ** self.roundness
        corners = self.slant * t + 0.15
        lower = (self.lower - 0.15) * arc * (1 + self.lower_skew * t) * (0.6 + 0.4 * openness)
        upper = -(self.upper + 0.15) * arc * (1 + self.upper_skew * t)
        return corners + lower + (upper - lower) * openness, corners + lower


@dataclass(frozen=True)
class Anatomy:
    """The lasting features of one eye."""

    seed: int  # lays out the lashes, veins and brow
    iris: Array  # polar colour texture, rows from pupil to limbus
    limbus_softness: float
    pupil_colour: Array
    pupil_offset: tuple[float, float]
    sclera: Array
    skin: Array
    hair: Array
    lids: Lids
    lash_count: int
    lash_length: float
    lash_width: float
    lash_droop: float  # 0 curls away from the eye, 1 hangs over it
    liner: float  # width of the dark line along the upper lid
    crease: float  # height of the fold above the lid
    lid_shadow: float
    lash_sheen: float = 0.0  # light that the lashes return, which can make them paler than a dark iris


@dataclass(frozen=True)
class Glint:
    """A light mirrored in the cornea, placed from the iris centre."""

    x: float
    y: float
    width: float
    height: float
    strength: float = 1.0
    shape: str = "disc"  # or "box", "ring" or "glow"


@dataclass(frozen=True)
class Pose:
    gaze: tuple[float, float] = (0.0, 0.0)  # how far the iris has moved from the middle
    openness: float = 1.0
    pupil_ratio: float = 0.33
    glints: tuple[Glint, ...] = (Glint(0.12, -0.1, 0.06, 0.06),)
    turn: tuple[float, float] = (0.0, 0.0)  # the head's turn, as the gaze that would squeeze the iris as much
    crescent: float = 0.0  # width of the grey band where a turned eye shows its limbus from the side
    shadow: Shadow | None = None
    reflections: tuple[Reflection, ...] = ()

    @property
    def aim(self) -> tuple[float, float]:
        """How far from the camera the eye points, in the units of `gaze`."""
        return self.gaze[0] + self.turn[0], self.gaze[1] + self.turn[1]


def paint_iris(pattern_seed: int, inner: Array, outer: Array, contrast: float, limbal_ring: float) -> Array:
    depth = np.linspace(0, 1, IRIS_ROWS, dtype=np.float32)[:, None, None]
    blend = np.clip((depth - 0.15) / 0.4, 0, 1)
    colour = (inner * (1 - blend) + outer * blend) * (1 - limbal_ring * np.clip((depth - 0.72) / 0.22, 0, 1))
    return np.exp(contrast * iris_pattern(pattern_seed))[..., None] * colour.astype(np.float32)


def _between(rng: Generator, colours: Array, position: float) -> Array:
    mixed = [np.interp(position, np.linspace(0, 1, len(colours)), channel) for channel in colours.T]
    return np.array(mixed) * rng.uniform(0.94, 1.06, 3)


def random_anatomy(rng: Generator, pattern_seed: int, lightness: float | None = None) -> Anatomy:
    """An eye in visible light. `lightness` runs from 0 (dark brown) to 1 (blue)."""
    lightness = rng.random() ** 1.7 if lightness is None else lightness
    outer = _between(rng, IRIS_COLOURS, lightness)
    inner = _between(rng, IRIS_COLOURS, lightness * rng.uniform(0.3, 1))
    return Anatomy(
        seed=int(rng.integers(2**31)),
        iris=paint_iris(pattern_seed, inner, outer, rng.uniform(0.1, 0.2), rng.uniform(0.05, 0.5)),
        limbus_softness=rng.uniform(0.04, 0.14),
        pupil_colour=np.full(3, rng.uniform(0.01, 0.05)),
        pupil_offset=(rng.normal(0, 0.03), rng.normal(-0.01, 0.025)),
        sclera=rng.uniform(0.72, 0.92) * rng.uniform((0.88, 0.93, 0.97), (1.04, 1, 1.03)),
        skin=_between(rng, SKIN_COLOURS, rng.random() ** 1.5),
        hair=np.array([0.6, 0.75, 1]) * rng.uniform(0.03, 0.2),
        lids=Lids(
            rng.uniform(2.0, 2.6),
            rng.uniform(0.8, 1.1),
            rng.uniform(0.9, 1.15),
            rng.uniform(-0.3, 0.3),
            rng.uniform(-0.3, 0.3),
            rng.uniform(0.7, 1.15),
            rng.uniform(-0.2, 0.2),
        ),
        lash_count=int(rng.integers(40, 120)),
        lash_length=rng.uniform(0.3, 0.8),
        lash_width=rng.uniform(0.012, 0.026),
        lash_droop=rng.uniform(0, 0.2),
        liner=rng.uniform(0.04, 0.14),
        crease=rng.uniform(0.25, 0.7),
        lid_shadow=rng.uniform(0.15, 0.5),
    )


def in_near_infrared(anatomy: Anatomy, rng: Generator, pattern_seed: int) -> Anatomy:
    """The same eye under infrared light, where melanin is clear: a pale iris with a faint limbus."""
    grey = np.ones(3)
    sclera = rng.uniform(0.5, 0.9)
    outer = sclera * rng.uniform(0.5, 0.94)
    return replace(
        anatomy,
        iris=paint_iris(
            pattern_seed,
            grey * outer * rng.uniform(0.8, 1.2),
            grey * outer,
            rng.uniform(0.02, 0.13),
            rng.uniform(0, 0.15),
        ),
        limbus_softness=rng.uniform(0.06, 0.25),
        pupil_colour=grey * outer * (0.03 + 0.62 * rng.random() ** 1.5),
        sclera=grey * sclera,
        skin=grey * sclera * rng.uniform(0.8, 1.4),
        hair=grey * rng.uniform(0.05, 0.35),
        liner=anatomy.liner * rng.uniform(0.1, 0.8),
        lid_shadow=rng.uniform(0, 0.3),
    )
