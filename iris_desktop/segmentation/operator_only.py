"""Daugman's integro-differential operator alone, searched over the whole picture, as the wavelet paper segments."""

import cv2
import numpy as np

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


def operator(brightness: Array, xs: Array, ys: Array, radii: Array, angles: Array) -> tuple[float, Circle]:
    """The largest G(r) * d/dr of the mean brightness on a circle, over these centres and radii (eq. 1)."""
    dx, dy = (np.outer(radii, along(angles)).astype(np.float32).ravel() for along in (np.cos, np.sin))
    rings = cv2.remap(brightness, xs[:, None] + dx, ys[:, None] + dy, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    rises = np.diff(rings.reshape(len(xs), len(radii), -1), axis=1)
    # A knot of lashes darkens gradually and only in places, and is small. An iris steps up all around.
    steps = cv2.GaussianBlur(np.minimum(rises, OUTVOTE_LIMIT).mean(2), (5, 1), 0.8)
    response = (steps - SLOPE_SHARE * cv2.blur(steps, (9, 1))) * radii[1:] ** 0.25
    centre, step = np.unravel_index(response.argmax(), response.shape)
    return float(response[centre, step]), Circle(
        float(xs[centre]), float(ys[centre]), float(radii[step : step + 2].mean())
    )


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
    ys, xs = np.mgrid[6 : grey.shape[0] - 6 : 1.5, 6 : grey.shape[1] - 6 : 1.5].astype(np.float32).reshape(2, -1)
    radii, strips = np.arange(4.0, SEARCH_SIDE / 2 + 2), np.array_split(np.argsort(xs), len(xs) // 500 + 1)
    strongest = (operator(brightness, xs[strip], ys[strip], radii, WHOLE_CIRCLE) for strip in strips)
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
