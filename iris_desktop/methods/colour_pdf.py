"""Colour PDFs, Kullback-Leibler divergence and the mean rule (Pjatkin, Daneshmand, Rasti and Anbarjafari, 2015)."""

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask, Picture

CHANNELS = ("H", "S", "I", "Y", "Cb", "Cr")
MEAN_RULE = [0, 1, 3, 4, 5]  # I is left out, as it repeats Y
BINS = 256
FIXED_RING = (0.17, 0.42)  # radii about the picture's centre, as shares of its height; inside every UPOL iris


def channels(pixels: Array) -> Array:
    """H, S, I, Y, Cb and Cr, each from 0 to 255, of N x 3 blue-green-red pixels. HSI after Gonzalez and Woods."""
    blue, green, red = np.ascontiguousarray(pixels.T, np.float32)
    intensity = (red + green + blue) / 3
    # The same angle as the textbook's arccosine, and defined for grey too.
    hue = cv2.phase(2 * red - green - blue, np.float32(3**0.5) * (green - blue)).ravel() * np.float32(256 / (2 * np.pi))
    saturation = 255 * (intensity - np.minimum(np.minimum(red, green), blue)) / np.maximum(intensity, 1e-6)
    luma, cr, cb = cv2.cvtColor(pixels[None], cv2.COLOR_BGR2YCrCb)[0].T
    return np.stack(
        [hue.astype(np.uint8), np.rint(saturation).astype(np.uint8), np.rint(intensity).astype(np.uint8), luma, cb, cr]
    )


def histograms(picture: Picture, mask: Mask, bins: int = BINS) -> Array:
    """Pixel counts under the mask, channels x bins (eq. 2)."""
    pixels = np.compress(mask.ravel(), picture.reshape(-1, 3), axis=0)
    if not len(pixels):
        return np.zeros((len(CHANNELS), bins), np.float32)
    return np.stack([cv2.calcHist([values], [0], None, [bins], [0, 256]).ravel() for values in channels(pixels)])


def pdfs(counts: Array) -> Array:
    """Eqs. 3 and 4. One pixel's worth is added to every bin, since an empty one would make the divergence infinite."""
    return np.asarray((counts + 1) / (counts + 1).sum(-1, keepdims=True))


def divergences(probes: Array, gallery: Array) -> Array:
    """Eq. 5 with the gallery as P and the probe as Q: probes x gallery x channels, in nats."""
    p, log_q = gallery.astype(np.float64), np.log(probes.astype(np.float64))
    cross = log_q.transpose(1, 0, 2) @ p.transpose(1, 2, 0)
    return np.maximum((p * np.log(p)).sum(-1) - cross.transpose(1, 2, 0), 0)


def mean_rule(per_channel: Array) -> Array:
    """The mean over H, S, Y, Cb and Cr. Averaging it over two eyes gives the paper's ten-channel mean."""
    return np.asarray(per_channel[..., MEAN_RULE].mean(-1))


def correlations(probes: Array, gallery: Array) -> Array:
    """The baseline's correlation coefficient of histograms: probes x gallery x channels."""

    def unit(values: Array) -> Array:
        centred = values - values.mean(-1, keepdims=True)
        return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-12))

    return np.asarray((unit(probes).transpose(1, 0, 2) @ unit(gallery).transpose(1, 2, 0)).transpose(1, 2, 0))


def majority_vote(per_channel: Array) -> Array:
    """For each probe, the class that most channels put first; ties go to the higher mean correlation."""
    votes = (per_channel == per_channel.max(1, keepdims=True)).sum(-1)
    return np.asarray((votes + per_channel.mean(-1) / 4).argmax(1))


def fixed_ring(shape: tuple[int, ...]) -> Mask:
    """One mask for a whole set of centred irises, in place of the paper's hand-drawn one."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    radius = np.hypot(rows - (shape[0] - 1) / 2, columns - (shape[1] - 1) / 2) / shape[0]
    return np.asarray((radius > FIXED_RING[0]) & (radius < FIXED_RING[1]))
