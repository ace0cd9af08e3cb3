"""Procedural textures: the iris in polar form, and skin."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from iris_desktop.arrays import Array

IRIS_ROWS, IRIS_COLUMNS = 64, 512  # pupil to limbus, once around


def smooth_noise(rng: Generator, shape: tuple[int, int], cell: float) -> Array:
    """Noise of about unit variance whose features are `cell` pixels wide."""
    coarse = rng.standard_normal((int(shape[0] / cell) + 2, int(shape[1] / cell) + 2), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _polar_noise(rng: Generator, rows: float, columns: float) -> Array:
    """Unit-variance noise that wraps around the iris, blurred by the given sigmas."""
    radial = np.fft.fftfreq(2 * IRIS_ROWS)[:, None] * rows
    angular = np.fft.rfftfreq(IRIS_COLUMNS)[None] * columns
    spectrum = np.fft.rfft2(rng.standard_normal((2 * IRIS_ROWS, IRIS_COLUMNS)))
    noise = np.fft.irfft2(spectrum * np.exp(-2 * np.pi**2 * (radial**2 + angular**2)))[:IRIS_ROWS]
    return (noise - noise.mean()) / noise.std()


@lru_cache(maxsize=512)
def iris_pattern(seed: int) -> Array:
    """One iris's relief (fibres, crypts, collarette, furrows, freckles) as unit-variance log brightness."""
    rng = np.random.default_rng(seed)
    depth = np.linspace(0, 1, IRIS_ROWS)[:, None]
    fibres = _polar_noise(rng, 9, 0.9) * rng.uniform(0.4, 1) + _polar_noise(rng, 6, 2.2) * rng.uniform(0.6, 1)
    mottle = _polar_noise(rng, 2.5, 3) * rng.uniform(0.6, 1) + _polar_noise(rng, 5, 8) * rng.uniform(0.3, 0.7)
    crypts = np.clip(_polar_noise(rng, 3.5, 3.5) - rng.uniform(1.1, 2), 0, 0.6) * 5
    freckles = np.clip(_polar_noise(rng, 3, 4.5) - rng.uniform(2, 3), 0, 0.4) * 9
    frill = depth - rng.uniform(0.2, 0.42) - 0.04 * _polar_noise(rng, 60, 5)
    collarette = np.exp(-((frill / 0.05) ** 2)) * rng.uniform(0, 1.5) + (frill < 0) * rng.uniform(-1.2, 0.6)
    furrows = _polar_noise(rng, 0.8, 30) * np.clip(depth - 0.5, 0, 1) * rng.uniform(0, 1.5)
    relief = fibres + mottle - crypts - freckles + collarette + furrows
    return ((relief - relief.mean()) / relief.std()).astype(np.float32)


@lru_cache(maxsize=512)
def pale_marks(seed: int) -> Array:
    """Where a light iris is whitish, from 0 to 1: nodules near its rim, the collarette, bundles of fibres, patches."""
    rng = np.random.default_rng([seed, 1])
    depth = np.linspace(0, 1, IRIS_ROWS)[:, None]
    rim = np.exp(-(((depth - rng.uniform(0.65, 0.85)) / 0.1) ** 2))
    nodules = np.clip(_polar_noise(rng, 3, rng.uniform(2, 5)) - 0.5, 0, 1) * rim
    frill = depth - rng.uniform(0.15, 0.42) - 0.05 * _polar_noise(rng, 60, 5)
    collarette = np.exp(-((frill / rng.uniform(0.05, 0.14)) ** 2)) * np.clip(0.6 + 0.4 * _polar_noise(rng, 9, 14), 0, 1)
    bundles = np.clip(_polar_noise(rng, 12, rng.uniform(1.5, 4)) - 0.4, 0, 1)
    patches = np.clip(0.6 * _polar_noise(rng, 7, 12) - 0.4, 0, 1)
    marks = [kind * rng.choice([0, 0.5, 1]) for kind in (nodules, collarette, bundles, patches)]
    return np.max(marks, axis=0).astype(np.float32)


def skin(rng: Generator, shape: tuple[int, int], colour: Array, radius: float) -> Array:
    """A patch of skin, as floats from 0 to 1, at the scale where a limbus has this radius in pixels."""
    shade = 1 + rng.uniform(0.02, 0.12) * smooth_noise(rng, shape, 3 * radius)
    shade += rng.uniform(0, 0.03) * smooth_noise(rng, shape, max(1, radius / 3))
    shade += rng.uniform(0.005, 0.04) * smooth_noise(rng, shape, max(1, radius / 20))
    return cv2.merge([shade * float(channel) for channel in colour])
