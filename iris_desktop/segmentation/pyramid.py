"""A picture at several sizes, so that work on an eye costs the same however large the eye is."""

from dataclasses import dataclass
from math import ceil, floor, log2

import cv2
import numpy as np

from iris_desktop.arrays import Array, Picture
from iris_desktop.segmentation.geometry import Circle


@dataclass(frozen=True)
class Region:
    """Pixels taken from a picture: the one at column i, row j stands for (x + i step, y + j step)."""

    pixels: Picture
    x: float
    y: float
    step: float

    def local(self, circle: Circle) -> Circle:
        return circle.mapped(1 / self.step, -self.x / self.step, -self.y / self.step)

    def in_picture(self, circle: Circle) -> Circle:
        return circle.mapped(self.step, self.x, self.y)

    def halved(self) -> Region:
        height, width = (max(1, side // 2) for side in self.pixels.shape[:2])
        pixels = cv2.resize(self.pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
        return Region(pixels, self.x + self.step / 2, self.y + self.step / 2, 2 * self.step)

    def transfer(self, layer: Array, target: Region, outside: float = 0.0) -> Array:
        """Resample a map that lies over this region so that it lies over another."""
        zoom = self.step / target.step
        matrix = np.array([[zoom, 0, (self.x - target.x) / target.step], [0, zoom, (self.y - target.y) / target.step]])
        return cv2.warpAffine(layer, matrix, target.pixels.shape[1::-1], borderValue=(outside,) * 4)


def halvings_for(step: float) -> int:
    """The level to resample from, for pixels that each stand for this many of the picture's."""
    return max(0, floor(log2(step) + 0.35))


class Pyramid:
    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self._levels = {0: Region(picture, 0, 0, 1)}

    def level(self, halvings: int) -> Region:
        if halvings not in self._levels:
            self._levels[halvings] = self.level(halvings - 1).halved()
        return self._levels[halvings]

    def part(self, halvings: int, around: Circle) -> Region:
        """At least this circle's square of a level. Halving a whole frame would cost more than following an eye."""
        made = max(level for level in tuple(self._levels) if level <= halvings)
        source, block = self._levels[made], 2 ** (halvings - made)
        local, (height, width) = source.local(around), source.pixels.shape[:2]
        left, top = (max(0, floor((at - local.r) / block) - 1) * block for at in (local.x, local.y))
        right, bottom = (max(0, ceil((at + local.r) / block) + 2) * block for at in (local.x, local.y))
        pixels = source.pixels[top:bottom, left:right]
        if made == halvings or min(pixels.shape[:2]) < block or 4 * pixels.shape[0] * pixels.shape[1] > height * width:
            return self.level(halvings)
        part = Region(pixels, source.x + left * source.step, source.y + top * source.step, source.step)
        for _ in range(halvings - made):
            part = part.halved()
        return part

    def reduced(self, step: float) -> Region:
        """The whole picture, with each pixel standing for this many."""
        height, width = (max(1, round(side / step)) for side in self.picture.shape[:2])
        source, start = self.level(halvings_for(step)), (step - 1) / 2
        target = Region(np.empty((height, width), np.uint8), start, start, step)
        return Region(source.transfer(source.pixels, target), start, start, step)

    def resampled(self, circle: Circle, radius: float, size: int) -> Region:
        """A square in whose middle the circle has this radius. Beyond the picture it is black."""
        step, middle = circle.r / radius, (size - 1) / 2
        source = self.part(halvings_for(step), circle.scaled(middle / radius))
        target = Region(np.empty((size, size), np.uint8), circle.x - middle * step, circle.y - middle * step, step)
        return Region(source.transfer(source.pixels, target), target.x, target.y, step)

    def cut(self, circle: Circle, reach: float, max_radius: float) -> Region:
        """The pixels within `reach` radii of the circle's centre, halved until its radius is at most `max_radius`."""
        source = self.part(max(0, ceil(log2(circle.r / max_radius))), circle.scaled(reach))
        local = source.local(circle)
        height, width = source.pixels.shape[:2]
        left, top = (
            min(max(0, floor(at - reach * local.r)), side - 1) for at, side in ((local.x, width), (local.y, height))
        )
        right, bottom = max(left, ceil(local.x + reach * local.r)), max(top, ceil(local.y + reach * local.r))
        pixels = source.pixels[top : bottom + 1, left : right + 1].copy()
        return Region(pixels, source.x + left * source.step, source.y + top * source.step, source.step)
