"""What a phone or a webcam does to a picture after its sensor, for the segmenter to see past."""

import cv2
from numpy.random import Generator

from iris_desktop.arrays import Picture
from iris_desktop.synthetic.lens import sharpened

FEWEST_PIXELS = 11.0  # of a limbus radius, just under the smallest that the segmenter is given


def _with_bleeding_colours(picture: Picture, sigma: float) -> Picture:
    """Video keeps colour at a fraction of the resolution, so a glint or a lid tints the iris beside it."""
    planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)
    bled = cv2.GaussianBlur(planes, (0, 0), sigma)
    bled[..., 0] = planes[..., 0]
    return cv2.cvtColor(bled, cv2.COLOR_YCrCb2BGR)


def processed(rng: Generator, picture: Picture, radius: float) -> Picture:
    """Perhaps taken at a lower resolution, denoised and sharpened. `radius` is the limbus's, in pixels.

    Sharpening leaves a dark line just inside the limbus, which is no lash.
    """
    size = picture.shape[1::-1]
    if rng.random() < 0.35:
        zoom = min(1.0, rng.uniform(FEWEST_PIXELS, 30) / radius)
        picture = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.3:
        picture = cv2.bilateralFilter(picture, 5, rng.uniform(8, 35), 2)
    if rng.random() < 0.4:
        picture = _with_bleeding_colours(picture, rng.uniform(0.8, 3))
    if rng.random() < 0.5:
        picture = sharpened(picture, rng.uniform(0.3, 1.4), rng.uniform(0.7, 2.2))
    return cv2.resize(picture, size)
