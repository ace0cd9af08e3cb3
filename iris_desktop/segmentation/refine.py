"""Daugman's integro-differential operator, climbed from the network's circles.

The operator is G(r) * d/dr of the mean brightness along an outline (Daugman 1993, eq. 1). Around a good guess a
change of centre, radius or squeeze only moves each ray's crossing point, so one polar sampling serves the whole search,
and mean-shift steps with a narrowing G lead to the maximum without a grid.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask
from iris_desktop.segmentation.geometry import Circle, turn

ANGLES = turn(96)
HARMONICS = np.stack([np.ones_like(ANGLES), np.cos(ANGLES), np.sin(ANGLES), np.cos(2 * ANGLES), np.sin(2 * ANGLES)], 1)
OFFSETS = np.linspace(-0.2, 0.2, 41, dtype=np.float32)  # limbus radii on either side of the guess


@dataclass(frozen=True)
class Search:
    widths: tuple[float, ...]  # sigma of G at each step, in limbus radii
    stiffness: tuple[float, ...]  # pull of radius, x, y and both squeezes back to the guess, against a full clear edge
    clear_edge: float  # rise in root brightness across G that counts in full
    may_fall: bool = False  # whether the inside can be the brighter, as a pupil is in red when a flash lights it


# Chosen for the lowest genuine match distances on the development sets.
LIMBUS = Search((0.06, 0.05, 0.04, 0.04), (0.01, 0.01, 0.01, 0.06, 0.06), 0.3)
PUPIL = Search((0.04, 0.03, 0.02, 0.02), (0.01, 0.01, 0.01, 0.03, 0.03), 0.3, may_fall=True)


@dataclass(frozen=True)
class Edge:
    circle: Circle
    rises: Array  # rays x OFFSETS: the radial derivative about the guess, zero where hidden
    shifts: Array  # per ray, how far the result lies from the guess

    def response(self) -> tuple[Array, Array]:
        """The operator against the change of radius, in limbus radii, at the result's centre."""
        aligned = [
            np.interp(OFFSETS + shift, OFFSETS, ray, 0, 0) for shift, ray in zip(self.shifts, self.rises, strict=True)
        ]
        return OFFSETS, np.mean(aligned, axis=0)


def _polarity(rises: Array, search: Search) -> float:
    """1 where brightness rises across the guess on most rays, -1 where it clearly falls, and 0 in between."""
    across = rises @ np.exp(-0.5 * (OFFSETS / search.widths[0]) ** 2)
    seen = across[across != 0]
    typical = float(np.median(seen)) if seen.size else 0.0
    if typical >= 0:
        return 1.0
    return -1.0 if typical < -search.clear_edge else 0.0


def refine(brightness: Array, clear: Mask, guess: Circle, unit: float, search: Search) -> Edge:
    """The edge near `guess`, judged only where `clear`. `unit` is the limbus radius in pixels."""
    radii = np.maximum(guess.radii(ANGLES)[:, None] + OFFSETS * unit, 0)
    xs, ys = guess.x + radii * HARMONICS[:, 1:2], guess.y + radii * HARMONICS[:, 2:3]
    rays = cv2.remap(brightness, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    seen = cv2.blur(cv2.remap(clear.view(np.uint8), xs, ys, cv2.INTER_NEAREST).astype(np.float32), (5, 1)) ** 3
    rises = cv2.sepFilter2D(rays, -1, np.array([-1, -2, 0, 2, 1]) / 8, np.array([1, 2, 1]) / 4) * seen
    if search.may_fall:
        rises *= _polarity(rises, search)  # with no edge to climb, the guess stands
    strength = np.maximum(rises, 0) ** 2
    change, shifts = np.zeros(5), np.zeros(len(ANGLES), np.float32)
    for width in search.widths:
        window = np.exp((OFFSETS - shifts[:, None]) ** 2 * (-0.5 / width**2))
        pull = strength * window
        crossing = pull @ OFFSETS / (pull.sum(1) + 1e-9)
        rise = np.maximum((rises * window).sum(1), 0)
        # A ray counts by its edge, up to a limit, so that one bright stretch cannot outvote the rest.
        limit = max(search.clear_edge, float(rise.mean()))
        weights = np.minimum(rise / limit, 1) ** 2 / (1 + ((crossing - shifts) / (0.6 * width)) ** 2) / len(ANGLES)
        weighted = HARMONICS.T * weights
        change = np.linalg.solve(weighted @ HARMONICS + np.diag(search.stiffness), weighted @ crossing)
        shifts = (HARMONICS @ change).astype(np.float32)
    dr, dx, dy, da, db = (change * unit).tolist()
    r = max(guess.r + dr, 0.5 * guess.r)
    return Edge(
        Circle(guess.x + dx, guess.y + dy, r, (guess.a * guess.r + da) / r, (guess.b * guess.r + db) / r), rises, shifts
    )
