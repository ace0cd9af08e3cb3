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


def distances(probes: Array, gallery: Array) -> Array:
    """Euclidean distance within the gallery's leading components."""
    basis = gallery[:: -(-len(gallery) // MAX_BASIS)].astype(np.float64)
    basis -= basis.mean(0)
    variances, mixes = (part[..., ::-1] for part in np.linalg.eigh(basis @ basis.T))  # far smaller than the covariance
    if variances[0] < 1e-6:
        return euclidean(probes, gallery)
    kept = np.searchsorted(np.cumsum(variances), KEPT_VARIANCE * variances.sum()) + 1
    components = (basis.T @ mixes[:, :kept] / np.sqrt(variances[:kept])).astype(np.float32)
    return euclidean(probes @ components, gallery @ components)
