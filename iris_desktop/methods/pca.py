"""The colour paper's baseline: principal components of grey irises."""

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask, Picture
from iris_desktop.methods.vectors import euclidean

SIDE = 40  # pixels
KEPT_VARIANCE = 0.95
MAX_BASIS = 256  # irises, evenly spaced through a larger gallery, from which the components are found


def grey_vector(picture: Picture, mask: Mask) -> Array:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) * mask
    return cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32).ravel()


def principal_axes(centred: Array, kept_variance: float = 1 - 1e-9) -> Array:
    """Features x axes: the fewest that hold this share of the samples' variance, and none if they do not vary."""
    centred = centred.astype(np.float64)
    products = centred @ centred.T  # far smaller than the covariance
    variances, mixes = (part[..., ::-1] for part in np.linalg.eigh(products))
    kept = np.searchsorted(np.cumsum(variances), kept_variance * variances.sum()) + 1 if variances[0] >= 1e-6 else 0
    return centred.T @ mixes[:, :kept] / np.sqrt(variances[:kept])


def distances(probes: Array, gallery: Array) -> Array:
    """Euclidean distance within the gallery's leading components."""
    basis = gallery[:: -(-len(gallery) // MAX_BASIS)].astype(np.float64)
    components = principal_axes(basis - basis.mean(0), KEPT_VARIANCE).astype(np.float32)
    return euclidean(probes @ components, gallery @ components) if components.size else euclidean(probes, gallery)
