"""The wavelet packet scan of Sarhan's "A WPD Scanning Technique for Iris Recognition", and a variant for cameras."""

import warnings
from typing import Any

import cv2
import numpy as np
import pywt
lazy from sklearn.exceptions import ConvergenceWarning  # half a second to import
lazy from sklearn.neural_network import MLPClassifier

from iris_desktop.arrays import Array, Picture
from iris_desktop.methods.iris_code import even_relief
from iris_desktop.segmentation.eye import Eye
from iris_desktop.segmentation.texture import Texture

PAPER_LEVEL, PAPER_THRESHOLD = 10, 309.5
HIDDEN_UNITS = 10

# The variant: the smallest setting tried, on the CASIA v2 classes that the protocol's figures do not use.
FIXED_ROWS, FIXED_LEVEL, FIXED_THRESHOLD = 8, 2, 0.2
FIXED_TURNS = (-4, -2, 0, 2, 4)  # columns of the texture by which training copies are turned


def iris_vector(picture: Picture, eye: Eye) -> Array:
    """The grey pixels between the two circles, row by row (eqs. 2 and 3)."""
    ring = eye.limbus.filled(picture.shape) & ~eye.pupil.filled(picture.shape)
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)[ring])


def cut_to_shortest(vectors: list[Array]) -> Array:
    shortest = min(map(len, vectors))
    return np.array([vector[:shortest] for vector in vectors], np.float64)


def approximation(vectors: Array, level: int) -> Array:
    """The db1 packet tree's approximation node at this level, along the last axis: the SWPD features."""
    return np.asarray(pywt.WaveletPacket(vectors, "db1", maxlevel=level)["a" * level].data)


def scan(coefficients: Array, threshold: float) -> Array:
    """Eq. 1, the MWPD features: large coefficients keep their value and place, the rest become zero."""
    return np.asarray(coefficients * (np.abs(coefficients) > threshold))


def fixed_length_vector(texture: Texture) -> Array:
    """The unwrapped, contrast-normalised iris, row by row."""
    relief = even_relief(texture)
    return cv2.resize(relief, (relief.shape[1], FIXED_ROWS), interpolation=cv2.INTER_AREA).ravel()


def fixed_length_features(vectors: Array) -> Array:
    return scan(approximation(vectors, FIXED_LEVEL), FIXED_THRESHOLD)


class Network:
    """One hidden layer and a logistic output per class, trained by back-propagation."""

    def __init__(self, features: Array, classes: Array, seed: int = 0, decay: float = 1e-2) -> None:
        self.classes = np.unique(classes)
        self._mean, self._scale = features.mean(0), features.std(0).mean() + 1e-9
        # A spare output keeps the targets two-dimensional, and so the outputs logistic, even with one class.
        targets = np.column_stack([classes[:, None] == self.classes, np.zeros(len(classes), bool)])
        self._model: Any = MLPClassifier(
            (HIDDEN_UNITS,), "tanh", solver="lbfgs", alpha=decay, max_iter=200, random_state=seed
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            self._model.fit((features - self._mean) / self._scale, targets)

    def outputs(self, features: Array) -> Array:
        return np.asarray(self._model.predict_proba((features - self._mean) / self._scale)[:, :-1])

    def classify(self, features: Array) -> Array:
        return np.asarray(self.classes[self.outputs(features).argmax(1)])


def fixed_length_network(vectors: Array, classes: Array, seed: int = 0) -> Network:
    """The scan has no rotation search, so the network also learns turned copies of each iris."""
    rings = vectors.reshape(len(vectors), FIXED_ROWS, -1)
    turned = np.concatenate([np.roll(rings, columns, axis=2) for columns in FIXED_TURNS]).reshape(-1, vectors.shape[1])
    return Network(fixed_length_features(turned), np.tile(classes, len(FIXED_TURNS)), seed, decay=1.0)
