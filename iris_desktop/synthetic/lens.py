"""What a cheap camera does to a picture."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array, Picture


@dataclass(frozen=True)
class Damage:
    blur: float = 0.0  # Gaussian sigma, pixels
    smear: tuple[float, float] = (0.0, 0.0)  # motion during the exposure, pixels
    gain: tuple[float, ...] = (1.0,)  # exposure; or one for each channel, for white balance
    gamma: float = 1.0
    noise: float = 0.0  # standard deviation, grey levels
    jpeg_quality: int | None = None


def to_picture(canvas: Array) -> Picture:
    """Turn a float canvas (0 to 1) into an 8-bit picture."""
    return cv2.convertScaleAbs(np.maximum(canvas, 0), alpha=255)


def sharpened(picture: Picture, amount: float, sigma: float) -> Picture:
    """A webcam's unsharp mask."""
    return cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), sigma), -amount, 0)


def photograph(picture: Picture, damage: Damage, rng: Generator) -> Picture:
    if damage.blur:
        picture = cv2.GaussianBlur(picture, (0, 0), damage.blur)
    if half := round(float(np.hypot(*damage.smear)) / 2):
        path = np.zeros((2 * half + 1, 2 * half + 1), np.float32)
        dx, dy = (round(part / 2) for part in damage.smear)
        cv2.line(path, (half - dx, half - dy), (half + dx, half + dy), 1)
        picture = cv2.filter2D(picture, -1, path / path.sum())
    levels = np.linspace(0, 1, 256)[None, :, None]
    picture = cv2.LUT(picture, to_picture((levels * damage.gain) ** damage.gamma))
    if damage.noise:
        grain = rng.standard_normal(picture.shape, np.float32) * float(damage.noise)
        picture = cv2.add(picture, grain, dtype=cv2.CV_8U)
    if damage.jpeg_quality:
        encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, damage.jpeg_quality])[1]
        picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED))
    return picture
