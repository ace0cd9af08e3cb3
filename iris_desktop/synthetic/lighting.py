"""What a room does to an eye: the shadows that it casts, and its own image in the cornea.

Lengths are in limbus radii. `u` is a row of horizontal positions, and `v` a column of vertical ones.
"""

from dataclasses import dataclass

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.synthetic.texture import smooth_noise

CORNEA = 1.15  # limbus radii within which the room is mirrored; the tear film carries it a little past the limbus


@dataclass(frozen=True)
class Shadow:
    """Cast by the upper lid and its lashes under a high lamp. It darkens the iris, and hides none of it."""

    seed: int
    depth: float  # share of the light that it takes
    reach: float  # below the lid
    softness: float
    slope: float = 0.0  # change of the reach from left to right
    raggedness: float = 0.0  # share by which the lashes vary the reach
    on_sclera: float = 1.0  # share of the depth there; the iris lies further back, and gets it all
    in_corners: float = 0.0  # share of the light lost where the lids meet

    def light(self, u: Array, below_lid: Array, iris: Array, half_width: float) -> Array:
        """The share of the light that is left. `iris` is 1 on the iris and 0 on the sclera."""
        rng = np.random.default_rng(self.seed)
        comb = np.interp(u, np.linspace(-3, 3, 60), rng.standard_normal(60)).astype(np.float32)
        reach = self.reach * (1 + self.raggedness * comb) + self.slope * u
        cover = np.clip((reach - below_lid) / self.softness + 0.5, 0, 1)
        cast = self.depth * cover * (self.on_sclera + (1 - self.on_sclera) * iris)
        corners = self.in_corners * np.minimum(np.abs(u) / half_width, 1) ** 2
        return (1 - cast) * (1 - corners)


@dataclass(frozen=True)
class Reflection:
    """A window, a screen, a strip light or a lit cheek in the cornea, placed from the iris centre."""

    seed: int
    x: float
    y: float
    width: float  # half of it
    height: float
    colour: tuple[float, float, float]  # the light that it adds
    angle: float = 0.0  # radians
    bend: float = 0.0  # curvature of its upright edges
    softness: float = 0.04
    bars: float = 0.0  # distance between the window's bars; zero for none
    unevenness: float = 0.0

    def cover(self, u: Array, v: Array) -> Array:
        """How much of `colour` each place gets."""
        rng = np.random.default_rng(self.seed)
        cos, sin = float(np.cos(self.angle)), float(np.sin(self.angle))
        down = (v - self.y) * cos - (u - self.x) * sin
        across = (u - self.x) * cos + (v - self.y) * sin + self.bend * down**2
        depth = np.minimum(self.width - np.abs(across), self.height - np.abs(down))
        cover = np.clip(np.minimum(depth, CORNEA - np.hypot(u, v)) / self.softness + 0.5, 0, 1)
        if self.bars:
            panes = np.minimum(np.abs(np.sin(np.pi * across / self.bars)), np.abs(np.cos(2 * down / self.bars)))
            cover *= np.clip(0.3 + 2 * panes, 0, 1)
        blotches = smooth_noise(rng, cover.shape, max(1, u.size / rng.uniform(6, 20)))
        return cover * np.maximum(1 + self.unevenness * blotches, 0)
