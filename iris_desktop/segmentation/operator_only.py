"""Daugman's integro-differential operator alone, searched over the whole picture, as the wavelet paper segments."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from iris_desktop.arrays import Array, Picture
from iris_desktop.segmentation.eye import Eye, working_region
from iris_desktop.segmentation.geometry import Circle, turn
from iris_desktop.segmentation.mask import Occlusion
from iris_desktop.segmentation.pyramid import Pyramid
from iris_desktop.segmentation.refine import LIMBUS, PUPIL, refine

SEARCH_SIDE = 96  # pixels across the short side during the search
MIN_LIMBUS = SEARCH_SIDE / 7  # radius; the operator is for close-ups, and smaller rings are mostly lashes
PUPIL_RATIOS = (0.16, 0.7)
WHOLE_CIRCLE = turn(32)
SIDE_ARCS = np.array([angle for angle in turn(64) if -0.45 < np.sin(angle) < 0.7])  # where lids seldom reach
SLOPE_SHARE = 0.45  # of the gradual rise that is taken off; chosen for agreement with the network
OUTVOTE_LIMIT = 0.5  # rise in root brightness past which one stretch of edge counts no more
MARGIN, SPACING = 6, 1.5  # pixels, of the grid of centres
ROUGH_CIRCLE = WHOLE_CIRCLE[::2]
RECHECKED = 24  # centres in each strip that go from the rough search to the exact one


def _responses(rises: Array, radii: Array) -> Array:
    """Centres x steps between radii, from the mean rise in brightness over each step."""
    # A knot of lashes darkens gradually and only in places, and is small. An iris steps up all around.
    steps = cv2.GaussianBlur(rises, (5, 1), 0.8)
    return (steps - SLOPE_SHARE * cv2.blur(steps, (9, 1))) * radii[1:] ** 0.25


def operator(brightness: Array, xs: Array, ys: Array, radii: Array, angles: Array) -> tuple[float, Circle]:
    """The largest G(r) * d/dr of the mean brightness on a circle, over these centres and radii (eq. 1)."""
    dx, dy = (np.outer(radii, along(angles)).astype(np.float32).ravel() for along in (np.cos, np.sin))
    rings = cv2.remap(brightness, xs[:, None] + dx, ys[:, None] + dy, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    rises = np.diff(rings.reshape(len(xs), len(radii), -1), axis=1)
    response = _responses(np.minimum(rises, OUTVOTE_LIMIT).mean(2), radii)
    centre, step = np.unravel_index(response.argmax(), response.shape)
    return float(response[centre, step]), Circle(
        float(xs[centre]), float(ys[centre]), float(radii[step : step + 2].mean())
    )


def _rough_strengths(brightness: Array, grid: tuple[int, ...], radii: Array) -> Array:
    """The operator's best at every centre of the grid, row by row, from half of each ring's points.

    One point, taken around every centre, is a plain slice of the picture at twice its size, once rounded.
    """
    reach, stride = 2 * int(radii[-1]), round(2 * SPACING)
    halves = np.array([[0.5, 0, -reach / 2], [0, 0.5, -reach / 2]])
    size = [2 * (side + reach) for side in brightness.shape[::-1]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    doubled = cv2.warpAffine(brightness, halves, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    slices = sliding_window_view(doubled, (stride * grid[0], stride * grid[1]))[..., ::stride, ::stride]
    rises = np.zeros((len(radii) - 1, *grid), np.float32)
    for angle in ROUGH_CIRCLE:
        rows, columns = np.rint(np.outer((np.sin(angle), np.cos(angle)), 2 * radii)).astype(int) + reach + 2 * MARGIN
        rises += np.minimum(np.diff(slices[rows, columns], axis=0), OUTVOTE_LIMIT)
    return _responses(rises.reshape(len(rises), -1).T / len(ROUGH_CIRCLE), radii).max(1)


def _concentric(brightness: Array, first: Circle, low: float, high: float, angles: Array) -> tuple[float, Circle]:
    high = min(high, 0.55 * min(brightness.shape))
    if high < low + 3:
        return -np.inf, first.scaled(low / first.r)
    dx, dy = np.mgrid[-2:2.1:0.5, -2:2.1:0.5].astype(np.float32).reshape(2, -1) * min(1, first.r / 8)
    return operator(brightness, first.x + dx, first.y + dy, np.arange(low, high), angles)


def _paired(brightness: Array, strength: float, first: Circle) -> tuple[float, Circle, Circle]:
    """A strong circle is the pupil in infrared and the limbus in colour; its better partner tells which."""
    smallest, largest = PUPIL_RATIOS
    inner, pupil = _concentric(brightness, first, max(4.0, first.r * smallest), first.r * largest, WHOLE_CIRCLE)
    outer, limbus = _concentric(
        brightness, first, max(first.r / largest + 1, MIN_LIMBUS), first.r / smallest, SIDE_ARCS
    )
    return (
        (strength + inner, pupil, first)
        if inner > outer and first.r >= MIN_LIMBUS
        else (strength + outer, first, limbus)
    )


def segment_by_operator(picture: Picture) -> Eye:
    """Always gives one eye, with nothing masked: the operator cannot tell that there is none."""
    zoom = SEARCH_SIDE / min(picture.shape[:2])
    grey = cv2.resize(picture[..., 2], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    without_glints = cv2.morphologyEx(grey, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5)))
    brightness = np.sqrt(without_glints.astype(np.float32))
    grid = np.mgrid[MARGIN : grey.shape[0] - MARGIN : SPACING, MARGIN : grey.shape[1] - MARGIN : SPACING]
    ys, xs = grid.astype(np.float32).reshape(2, -1)
    radii, strips = np.arange(4.0, SEARCH_SIDE / 2 + 2), np.array_split(np.argsort(xs), len(xs) // 500 + 1)
    rough = _rough_strengths(brightness, grid.shape[1:], radii)
    likeliest = (strip[np.argsort(rough[strip])[-RECHECKED:]] for strip in strips)
    strongest = (operator(brightness, xs[centres], ys[centres], radii, WHOLE_CIRCLE) for centres in likeliest)
    _, *found = max((_paired(brightness, *one) for one in strongest), key=lambda pair: pair[0])
    pupil, limbus = (circle.mapped(1 / zoom, (1 / zoom - 1) / 2, (1 / zoom - 1) / 2) for circle in found)

    region = working_region(Pyramid(picture), limbus)
    fine = np.sqrt(cv2.cvtColor(region.pixels, cv2.COLOR_BGR2GRAY).astype(np.float32))
    nothing = np.zeros(fine.shape, bool)
    pupil, limbus = (
        Circle(
            *region.in_picture(refine(fine, ~nothing, region.local(circle), limbus.r / region.step, search).circle).xyr
        )
        for circle, search in ((pupil, PUPIL), (limbus, LIMBUS))
    )
    return Eye(pupil, limbus, region, Occlusion(nothing, nothing, nothing))
