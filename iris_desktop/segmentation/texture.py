"""The unwrapped iris without its lighting: what the iris code and the wavelet scan read."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask
from iris_desktop.segmentation.unwrap import Unwrapped

ROWS, COLUMNS = 32, 256
LIGHTING_SPAN = 25  # columns (35 degrees); slower change than this is taken for lighting
# A faint reflection on a dark iris escapes the glint mask, but its edges are far stronger than the iris around them.
# This limit removed window and ring-light reflections and cost the development sets nothing.
LOUDNESS_LIMIT = 4.5  # times the contrast that QUIET_SHARE of the iris stays under
QUIET_SHARE = 0.3


@dataclass(frozen=True)
class Texture:
    relief: Array  # grey levels above or below the surrounding iris; zero where masked
    mask: Mask
    brightness: float  # mean grey level of the usable iris


def around(values: Array, columns: int, rows: int = 1) -> Array:
    """A box mean that wraps around the iris."""
    wrapped = cv2.copyMakeBorder(values, 0, 0, columns, columns, cv2.BORDER_WRAP)
    return cv2.blur(wrapped, (columns, rows))[:, columns:-columns]


def _relief(grey: Array, mask: Mask) -> Array:
    weight = mask.astype(np.float32)
    return (grey - around(grey * weight, LIGHTING_SPAN) / (around(weight, LIGHTING_SPAN) + 1e-4)) * weight


def texture_of(iris: Unwrapped) -> Texture:
    # Luma, not the best colour channel: JPEG and webcams keep fine detail only there.
    grey = cv2.cvtColor(iris.pixels.astype(np.float32), cv2.COLOR_BGR2GRAY)
    grey = cv2.resize(grey, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
    mask = cv2.resize(iris.mask.astype(np.float32), (COLUMNS, ROWS), interpolation=cv2.INTER_AREA) > 0.9
    if not mask.any():
        return Texture(np.zeros_like(grey), mask, 0.0)
    loudness = cv2.blur(np.abs(_relief(grey, mask)), (5, 3))
    levels = loudness[mask]
    rank = int(QUIET_SHARE * levels.size)
    quiet = mask & (cv2.dilate(loudness, np.ones((3, 3))) <= LOUDNESS_LIMIT * np.partition(levels, rank)[rank])
    return Texture(_relief(grey, quiet), quiet, float(grey[mask].mean()))


def average(textures: Sequence[Texture]) -> Texture:
    """The newest (last) texture with its noise averaged down by earlier frames that show the same pattern."""
    newest = textures[-1]
    alike = [
        texture
        for texture in textures
        if np.vdot(texture.relief, newest.relief)
        >= 0.3 * np.linalg.norm(texture.relief) * np.linalg.norm(newest.relief)
    ]
    total, count = (
        np.sum([one.relief for one in alike], axis=0),
        np.sum([one.mask for one in alike], axis=0, dtype=np.float32),
    )
    return Texture(total / np.maximum(count, 1) * newest.mask, newest.mask, newest.brightness)
