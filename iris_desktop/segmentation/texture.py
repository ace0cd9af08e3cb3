"""The unwrapped iris without its lighting: what the iris code and the wavelet scan read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask, Picture
from iris_desktop.segmentation.unwrap import Unwrapped

ROWS, COLUMNS = 32, 256
LIGHTING_SPAN = 25  # columns (35 degrees); slower change than this is taken for lighting
# A faint reflection on a dark iris escapes the glint mask, but its edges are far stronger than the iris around them.
# This limit removed window and ring-light reflections and cost the development sets nothing.
LOUDNESS_LIMIT = 4.5  # times the contrast that QUIET_SHARE of the iris stays under
QUIET_SHARE = 0.3
DARK_BLUE = 60  # level of an iris's blue channel, under which a reflection of 30 levels can outshine it
DARK_TO_LIGHT = (65, 105)  # grey levels over which that risk fades
WELL_LIT_SCLERA = 190  # grey level
INFRARED_IRIS = 0.4  # of the sclera's level; real ones show over 0.5, and dark irises in visible light under 0.3
FAINT = 0.5  # grey levels, under which a pattern has no colour to speak of
ONE_TINT = 1.0  # grey levels by which a picture in one tint departs from it, on average
DETAIL, SURROUND = (9, 7), (41, 7)  # columns and rows; coarse enough that compression has kept the colour


@dataclass(frozen=True)
class Texture:
    relief: Array  # grey levels above or below the surrounding iris; zero where masked
    mask: Mask
    reflection: float  # see `_reflection_share`
    level: float  # the grey level that its darkest fifth stays under, which a reflection lifts least
    contrast: float  # mean size of the relief, as a share of the mean grey level


def around(values: Array, columns: int, rows: int = 1) -> Array:
    """A box mean that wraps around the iris."""
    wrapped = cv2.copyMakeBorder(values, 0, 0, columns, columns, cv2.BORDER_WRAP)
    return cv2.blur(wrapped, (columns, rows))[:, columns:-columns]


def _relief(grey: Array, mask: Mask) -> Array:
    weight = mask.astype(np.float32)
    return (grey - around(grey * weight, LIGHTING_SPAN) / (around(weight, LIGHTING_SPAN) + 1e-4)) * weight


def texture_of(iris: Unwrapped, coloured: bool, sclera: float) -> Texture:
    """`sclera` is the grey level of the white of the eye."""
    # Luma, not the best colour channel: JPEG and webcams keep fine detail only there.
    grey = cv2.cvtColor(iris.pixels.astype(np.float32), cv2.COLOR_BGR2GRAY)
    grey = cv2.resize(grey, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
    mask = cv2.resize(iris.mask.astype(np.float32), (COLUMNS, ROWS), interpolation=cv2.INTER_AREA) > 0.9
    if not mask.any():
        return Texture(np.zeros_like(grey), mask, reflection=0.0, level=0.0, contrast=0.0)
    loudness = cv2.blur(np.abs(_relief(grey, mask)), (5, 3))
    levels = loudness[mask]
    rank = int(QUIET_SHARE * levels.size)
    quiet = mask & (cv2.dilate(loudness, np.ones((3, 3))) <= LOUDNESS_LIMIT * np.partition(levels, rank)[rank])
    relief, rank = _relief(grey, quiet), int(0.2 * levels.size)
    level = float(np.partition(grey[mask], rank)[rank])
    if not coloured and INFRARED_IRIS * sclera < level < sclera < WELL_LIT_SCLERA:
        level *= WELL_LIT_SCLERA / sclera  # in infrared a dim iris is underexposed, and not dark
    return Texture(
        relief=relief,
        mask=quiet,
        reflection=_reflection_share(iris, grey, quiet, coloured),
        level=level,
        contrast=float(np.abs(relief).sum() / (grey[quiet].sum() + 1)),
    )


def is_coloured(pixels: Picture) -> bool:
    """False if the picture is grey or has one tint all over, as an infrared camera's often does."""
    sparse = pixels[:: 1 + len(pixels) // 48, :: 1 + pixels.shape[1] // 48]
    channels = sparse.transpose(2, 0, 1).astype(np.float32, order="C").reshape(3, -1)
    unclipped = channels.compress(channels.max(0) < 250, axis=1)
    if unclipped.shape[1] < 10:
        return False
    unclipped -= unclipped.mean(1, keepdims=True)
    grey = unclipped.mean(0)
    tint = unclipped @ grey / (grey @ grey + 1e-6)
    departures = unclipped - np.outer(tint, grey)
    return bool(np.abs(departures).mean() > ONE_TINT)


def _reflection_share(iris: Unwrapped, grey: Array, mask: Mask, coloured: bool) -> float:
    """How far a dark iris's coarse pattern is as strong in blue as in red: near 1 if it is a mirrored room.

    Melanin returns little blue, so the iris's own pattern scores about 0.3. A light iris outshines such a reflection
    and scores 0. A dark one in a picture that is not `coloured` cannot be judged, and gets NaN.
    """
    inner = mask.copy()
    inner[:3] = inner[-5:] = False
    blue, _, red = cv2.split(cv2.resize(iris.pixels, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA).astype(np.float32))
    if not inner.any() or blue[inner].mean() > DARK_BLUE:
        return 0.0
    if not coloured:
        return np.nan
    weight = inner.astype(np.float32)
    near, far = around(weight, *DETAIL) + 1e-4, around(weight, *SURROUND) + 1e-4
    blue, red = (
        (around(one * weight, *DETAIL) / near - around(one * weight, *SURROUND) / far)[inner] for one in (blue, red)
    )
    share = float(np.median(blue * np.sign(red)) / max(np.median(np.abs(red)), FAINT))
    return max(0.0, share) * float(np.interp(grey[inner].mean(), DARK_TO_LIGHT, (1, 0)))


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
    return replace(newest, relief=total / np.maximum(count, 1) * newest.mask)
