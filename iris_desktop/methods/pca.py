"""The colour paper's baseline: principal components of grey irises."""

import cv2
import numpy as np

from iris_desktop.arrays import Array, Mask, Picture
from iris_desktop.methods.vectors import euclidean

SIDE = 40  # pixels
KEPT_VARIANCE = 0.95


def grey_vector(picture: Picture, mask: Mask) -> Array:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) * mask
    return cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32).ravel()


def distances(probes: Array, gallery: Array) -> Array:
    """Euclidean distance within the gallery's leading components."""
    if not np.ptp(gallery, axis=0).any():
        return euclidean(probes, gallery)
    mean, components = cv2.PCACompute(gallery, np.empty(0), retainedVariance=KEPT_VARIANCE)
    return euclidean((probes - mean) @ components.T, (gallery - mean) @ components.T)
