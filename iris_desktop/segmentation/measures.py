"""The measures of one iris, on which its quality is judged."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from math import acos, degrees, hypot, sqrt

import cv2
import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.segmentation.eye import Eye

RADIUS = 48  # pixels; every iris is measured at this size, so that limits hold at any distance
EDGE_SHARE = 0.02  # focus is read off this share of strongest edges, which noise does not reach
REBLUR = 2.0  # pixels
NOISE_GAIN = 0.159  # median size of the fine detail in white noise of unit variance
# Compressed sensor noise reaches neither. A sharp infrared iris may be as fine as noise, but is far stronger.
PATTERN_COARSENESS, PATTERN_TEXTURE = 1.75, 4.3


class Measures(Mapping[str, float]):
    """By name. Size and exposure say all that matters of a small iris, so the rest wait until one is asked for."""

    def __init__(self, eye: Eye) -> None:
        self._eye, self._grey = eye, cv2.cvtColor(eye.region.pixels, cv2.COLOR_BGR2GRAY)
        self._quick = {"size": 2 * eye.limbus.r, "exposure": cv2.mean(self._grey, eye.mask.view(np.uint8))[0]}

    def __getitem__(self, measure: str) -> float:
        return self._quick[measure] if measure in self._quick else self._all[measure]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    @cached_property
    def _all(self) -> dict[str, float]:
        eye, grey = self._eye, self._grey
        limbus = eye.region.local(eye.limbus)
        native, zoom = grey.astype(np.float32), RADIUS / limbus.r
        size = [max(2, round(side * zoom)) for side in grey.shape[::-1]]
        small = cv2.resize(native, size, interpolation=cv2.INTER_AREA if zoom < 0.8 else cv2.INTER_LINEAR)
        blurs = _blur_by_direction(small)
        uncovered, mask = eye.ring & ~eye.occlusion.lids, eye.mask.view(np.uint8)
        iris, sclera = self._quick["exposure"], eye.sclera_level
        texture, coarseness = _texture_and_coarseness(native, small, mask, zoom)
        squeeze = min(hypot(limbus.a, limbus.b), 1)
        whole_ring = np.pi * (limbus.r**2 - eye.region.local(eye.pupil).r ** 2)
        return {
            "size": self._quick["size"],
            "usable area": min(100.0, 100 * int(np.count_nonzero(mask)) / max(1, whole_ring)),
            "exposure": iris,
            "saturation": _share(grey >= 245, uncovered),
            "glare": _share(eye.occlusion.glints, uncovered),
            "reflection": 100 * float(np.nan_to_num(eye.texture.reflection)),
            "gaze": degrees(acos((1 - squeeze) / (1 + squeeze))),
            "motion blur": 100 * (max(blurs) - min(blurs)) / RADIUS,
            "focus": 100 * min(blurs) / RADIUS,
            "pupil ratio": 100 * eye.pupil.r / eye.limbus.r,
            "contrast": 100 * abs(sclera - iris) / (sclera + iris + 1),
            "texture": texture,
            "coarseness": coarseness,
            "pattern": max(coarseness / PATTERN_COARSENESS, texture / PATTERN_TEXTURE),
        }


def _strongest(slopes: Array) -> float:
    flat = np.abs(slopes).ravel()
    rank = int(flat.size * (1 - EDGE_SHARE))
    return float(np.partition(flat, rank)[rank:].mean())


def _blur_by_direction(grey: Array) -> list[float]:
    """Blur sigma in pixels along four directions: a known extra blur weakens sharp edges more than soft ones."""
    slopes = []
    for picture in (cv2.GaussianBlur(grey, (3, 3), 0.6), cv2.GaussianBlur(grey, (9, 9), REBLUR)):
        dx, dy = cv2.Scharr(picture, -1, 1, 0)[::2, ::2], cv2.Scharr(picture, -1, 0, 1)[::2, ::2]
        slopes.append([_strongest(along) for along in (dx, dy, dx + dy, dx - dy)])
    return [REBLUR / sqrt(max((sharp / (soft + 1e-6)) ** 2 - 1, 0.01)) for sharp, soft in zip(*slopes, strict=True)]


def _texture_and_coarseness(native: Array, small: Array, mask: Array, zoom: float) -> tuple[float, float]:
    """The detail that the code reads, over the sensor's noise; and detail twice that size, over it.

    Compression hides noise from the first measure. But noise, and a sensor's fixed pattern, are weak in coarse detail
    where an iris is strong, so the second still shows them.
    """
    near = cv2.resize(mask, small.shape[::-1], interpolation=cv2.INTER_NEAREST)
    inner = cv2.erode(near, np.ones((7, 7))).view(bool)
    if inner.sum() < 50:
        return 0.0, 0.0
    weight = cv2.erode(near, np.ones((3, 3))).astype(np.float32)  # so that the pupil and the sclera do not bleed in
    blurs = [
        cv2.GaussianBlur(small * weight, (size, size), sigma) / (cv2.GaussianBlur(weight, (size, size), sigma) + 1e-6)
        for size, sigma in ((5, 0.8), (9, 1.6), (17, 3.2))
    ]
    fine, coarse = (float(np.median(np.abs(sharper - softer)[inner])) for sharper, softer in pairwise(blurs))
    # Immerkær's (1996) estimate, with a floor for rounding.
    taps = np.array([1.0, -2.0, 1.0])
    noise = hypot(cv2.mean(np.abs(cv2.sepFilter2D(native, -1, taps, taps)), mask)[0] * 1.2533 / 6 * min(zoom, 1.4), 0.5)
    return fine / (NOISE_GAIN * noise), 2 * coarse / (fine + 1e-6)


def _share(part: Array, whole: Array) -> float:
    return 100 * int(np.count_nonzero(part & whole)) / max(1, int(np.count_nonzero(whole)))
