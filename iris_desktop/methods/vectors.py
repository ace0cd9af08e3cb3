"""Distances between plain feature vectors."""

import numpy as np

from iris_desktop.arrays import Array


def euclidean(probes: Array, gallery: Array) -> Array:
    """Probes x gallery, as one matrix product."""
    probes, gallery = probes.astype(np.float64), gallery.astype(np.float64)
    squared = (probes**2).sum(1)[:, None] + (gallery**2).sum(1) - 2 * probes @ gallery.T
    return np.sqrt(np.maximum(squared, 0))
