"""Proposes places where an iris may be, one octave of sizes at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

import numpy as np

from iris_desktop.arrays import Array, Picture
from iris_desktop.segmentation import models
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.inputs import FINDER_RADII, FINDER_STRIDE, FINDER_UNIT, finder_input
from iris_desktop.segmentation.pyramid import Pyramid, Region

FINEST_LEVEL = 2  # a quarter size, where an iris of 24 px is the smallest that the finder sees
MIN_LOGIT = -2.5  # generous, since the segmenter checks every proposal
MARGIN = FINDER_STRIDE  # blank pixels around each level
TILE = 512  # pixels of a level searched at once, which bounds memory on a large photo
TILE_OVERLAP = 32
# An iris that fills the frame leaves the finder ten pixels and no surroundings, so that place is always proposed.
CLOSE_UP_RADIUS = 0.42  # of the picture's short side
SHARED_PASS_SIDE = 100  # levels up to this long share one pass


@dataclass(frozen=True)
class Proposal:
    circle: Circle
    logit: float


@dataclass(frozen=True)
class Sweep:
    """One pass of the finder over one or more regions, laid side by side."""

    regions: tuple[Region, ...]
    close_up: Circle | None = None  # where an iris that fills the frame would be

    @property
    def largest_radius(self) -> float:
        return FINDER_RADII[1] * self._step

    @property
    def handover_radius(self) -> float:
        """From here up, a coarser sweep sees whatever this one does."""
        return inf if self.close_up else 2 * FINDER_RADII[0] * self._step

    @property
    def _step(self) -> float:
        return max(region.step for region in self.regions)


def _tiles(level: Region) -> Iterator[Region]:
    height, width = level.pixels.shape[:2]
    for top in range(0, max(1, height - TILE_OVERLAP), TILE - TILE_OVERLAP):
        for left in range(0, max(1, width - TILE_OVERLAP), TILE - TILE_OVERLAP):
            pixels = level.pixels[top : top + TILE, left : left + TILE]
            yield Region(pixels, level.x + left * level.step, level.y + top * level.step, level.step)


def sweeps(pyramid: Pyramid) -> list[Sweep]:
    """The passes that together cover every place and size, largest irises first."""
    levels = [pyramid.level(FINEST_LEVEL)]
    while min(levels[-1].pixels.shape[:2]) > 1.8 * FINDER_RADII[1]:
        levels.append(pyramid.level(FINEST_LEVEL + len(levels)))
    small = tuple(level for level in levels if max(level.pixels.shape) <= SHARED_PASS_SIDE)
    tiled = [Sweep((tile,)) for level in levels[: len(levels) - len(small)][::-1] for tile in _tiles(level)]
    height, width = pyramid.picture.shape[:2]
    close_up = Circle((width - 1) / 2, (height - 1) / 2, CLOSE_UP_RADIUS * min(height, width))
    return [Sweep(small, close_up), *tiled] if small else tiled


def _cells(pixels: int) -> int:
    return -(-pixels // FINDER_STRIDE)


def _lay_out(regions: tuple[Region, ...]) -> tuple[Picture, Array]:
    """The regions in a row on a blank sheet, and the column where each starts."""
    starts = np.cumsum([MARGIN] + [(_cells(region.pixels.shape[1]) + 2) * FINDER_STRIDE for region in regions])
    height = _cells(max(len(region.pixels) for region in regions)) * FINDER_STRIDE + 2 * MARGIN
    sheet = np.zeros((height, starts[-1] - MARGIN, 3), np.uint8)
    for region, start in zip(regions, starts, strict=False):
        sheet[MARGIN : MARGIN + len(region.pixels), start : start + region.pixels.shape[1]] = np.maximum(
            region.pixels, 1
        )
    return sheet, starts


def votes(sweep: Sweep, min_logit: float) -> Iterator[Proposal]:
    """The iris that each cell sees, likeliest first."""
    sheet, starts = _lay_out(sweep.regions)
    (cells,) = models.run("finder", finder_input(sheet), ["cells"])
    rows, columns = np.nonzero(cells[0] > min_logit)
    for index in np.argsort(-cells[0, rows, columns])[:200]:
        logit, dx, dy, log_radius = cells[:, rows[index], columns[index]].tolist()
        x = int(columns[index]) * FINDER_STRIDE + (FINDER_STRIDE - 1) / 2 + dx * FINDER_UNIT
        y = int(rows[index]) * FINDER_STRIDE + (FINDER_STRIDE - 1) / 2 + dy * FINDER_UNIT - MARGIN
        which = min(int(np.searchsorted(starts[1:] - MARGIN, x)), len(sweep.regions) - 1)
        region, x = sweep.regions[which], x - int(starts[which])
        circle = region.in_picture(Circle(x, y, FINDER_UNIT * float(np.exp(log_radius))))
        if 0 <= x < region.pixels.shape[1] and 0 <= y < len(region.pixels):
            yield Proposal(circle, logit)


def propose(sweep: Sweep) -> list[Proposal]:
    """Likeliest first. Neighbouring cells that see one iris give one proposal."""
    proposals: list[Proposal] = []
    for vote in votes(sweep, MIN_LOGIT):
        if all(vote.circle.error(other.circle) > 0.6 * other.circle.r for other in proposals):
            proposals.append(vote)
    proposals += [Proposal(sweep.close_up, 0.0)] if sweep.close_up else []
    return sorted(proposals, key=lambda proposal: -proposal.logit)
