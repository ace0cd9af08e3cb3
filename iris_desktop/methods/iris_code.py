"""The masked binary iris code, after Daugman (1993), with log-Gabor filters.

A code has 128 columns around the iris. Each is one 64-bit word: two bands x two phases x 16 rings, coarse band in the
low half. Turning the eye only moves whole words.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.segmentation import texture as polar
from iris_desktop.segmentation.texture import Texture, around

# Covers the networks, unwrapping, this encoder and the threshold's calibration. Change it with any of them.
VERSION = "iris-code/4"

COLUMNS, RINGS = 128, 16
# The next five were chosen for the widest gap between true and false pairs on the development sets.
BANDS = (18, 42)  # cycles around the iris
BANDWIDTH = 0.5  # sigma of each filter, in natural log frequency
DEPTHS = (0.04, 0.93)  # from pupil to limbus; the very edges mostly show errors in the circles
CLIP = 2.0  # local standard deviations, so that one bright speck does not set its neighbours' bits
FRAGILE = 0.19  # responses under this share of the mean flip with noise, and are masked

# How codes are compared.
TURN = 8  # columns either way: 22.5 degrees, the last of which only a single sector may use
SECTORS = 8  # each may slip a column against the rest, which absorbs errors in the circles
FEW_BITS = 200  # added to the bits compared, so that a sliver of iris cannot score high
SHIFTS, SECTOR_WIDTH = 2 * TURN + 1, COLUMNS // SECTORS


@dataclass(frozen=True)
class IrisCode:
    bits: Array  # COLUMNS words
    mask: Array
    redundancy: float  # bits that say the same thing as one independent bit; blur raises it
    reflection: float  # these three as in `Texture`
    level: float
    contrast: float
    chance: float  # `Quality.iris_chance`; zero if that was not measured

    def to_bytes(self) -> bytes:
        return np.array((self.bits, self.mask, *(getattr(self, name) for name in _MEASURES)), RECORD).tobytes()

    def mirrored(self) -> IrisCode:
        """The columns run the other way from nine o'clock, and the odd phase changes sign."""
        columns = (COLUMNS // 2 - np.arange(COLUMNS)) % COLUMNS
        return replace(self, bits=self.bits[columns] ^ np.uint64(0xFFFF0000FFFF0000), mask=self.mask[columns])

    @classmethod
    def from_record(cls, record: Array) -> IrisCode:
        return cls(record["bits"].copy(), record["mask"].copy(), *(float(record[name]) for name in _MEASURES))

    @classmethod
    def from_bytes(cls, template: bytes) -> IrisCode:
        return cls.from_record(np.frombuffer(template, RECORD)[0])


_MEASURES = ("redundancy", "reflection", "level", "contrast", "chance")
RECORD = np.dtype([("bits", "<u8", COLUMNS), ("mask", "<u8", COLUMNS), *((name, "<f8") for name in _MEASURES)])


def _ring_weights() -> Array:
    depths = (np.arange(polar.ROWS) + 0.5) / polar.ROWS
    pitch = (DEPTHS[1] - DEPTHS[0]) / RINGS
    centres = DEPTHS[0] + pitch * (np.arange(RINGS)[:, None] + 0.5)
    weights = (
        np.exp(-0.5 * ((depths - centres) / (0.7 * pitch)) ** 2) * (depths > DEPTHS[0]) * (depths < DEPTHS[1] + 0.03)
    )
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


_RING_WEIGHTS = _ring_weights()
_CYCLES = np.maximum(np.arange(COLUMNS), 1e-9)
_LOG_GABOR = np.exp(-(np.log(_CYCLES / np.array(BANDS)[:, None, None]) ** 2) / (2 * BANDWIDTH**2)).astype(np.float32)


def even_relief(texture: Texture) -> Array:
    """The relief in units of its local contrast."""
    size, weight = np.abs(texture.relief), texture.mask.astype(np.float32)
    overall = size.sum() / (weight.sum() + 1) + 1e-5
    contrast = 1.25 * (around(size, 25, 7) + 0.2 * overall) / (around(weight, 25, 7) + 0.2)
    return np.clip(texture.relief / contrast, -CLIP, CLIP)


def _redundancy(signs: Array) -> float:
    """Sum of squared autocorrelations of nearby bits: the factor by which they raise chance agreement's variance."""
    near = own = 1e-9
    for band in signs:
        spectrum = cv2.dft(cv2.copyMakeBorder(cv2.merge(list(band)), 0, RINGS // 2, 0, 0, cv2.BORDER_CONSTANT))
        lags = cv2.idft(cv2.mulSpectrums(spectrum, spectrum, 0, conjB=True), flags=cv2.DFT_SCALE)
        near += float(np.square(lags[np.arange(-5, 6)][:, np.arange(-10, 11)]).sum())
        own += float(lags[0, 0, 0]) ** 2
    return near / own


def _pack(planes: Array) -> Array:
    return np.packbits(planes.reshape(64, COLUMNS).T.copy(), axis=1, bitorder="little").view("<u8")[:, 0]


def encode(texture: Texture, chance: float = 0.0) -> IrisCode:
    spectrum = np.fft.rfft(_RING_WEIGHTS @ even_relief(texture))[:, :COLUMNS]
    analytic = np.fft.ifft(spectrum * _LOG_GABOR)
    responses = np.stack([analytic.real, analytic.imag], axis=1)  # band x phase x ring x column
    weight = _RING_WEIGHTS @ texture.mask.astype(np.float32)
    seen = np.stack([around(weight, (COLUMNS // cycles) | 1)[None, :, ::2] > 0.5 for cycles in BANDS])
    size = np.abs(responses) * seen
    mean = size.sum((1, 2, 3), keepdims=True) / (2 * seen.sum((1, 2, 3), keepdims=True) + 1)
    mask = size > FRAGILE * mean + 1e-3
    return IrisCode(
        bits=_pack(responses > 0),
        mask=_pack(mask),
        redundancy=_redundancy(np.sign(responses) * mask),
        reflection=texture.reflection,
        level=texture.level,
        contrast=texture.contrast,
        chance=chance,
    )
