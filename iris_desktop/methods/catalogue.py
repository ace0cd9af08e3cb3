"""Every method behind one face: features from an eye, and distances between features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.methods import colour_pdf, eye_region, hamming, iris_code, kernels, pca, wavelet_scan
from iris_desktop.methods.vectors import euclidean
from iris_desktop.parallel import cores
from iris_desktop.segmentation.eye import Eye


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    version: str  # of its stored templates
    stored: np.dtype  # one template
    features: Callable[[Eye], Array]  # empty if the eye has none
    distances: Callable[[Array, Array], Array]  # stacked probes and gallery to probes x gallery; lower is more alike

    def __reduce__(self) -> tuple[Callable[[str], Method], tuple[str]]:
        """Another process is sent only the name."""
        return _named, (self.name,)

    def template(self, eye: Eye) -> bytes | None:
        return self.features(eye).astype(self.stored.base).tobytes() or None

    def stack(self, templates: list[bytes]) -> Array:
        stacked = np.frombuffer(bytearray().join(templates), self.stored)
        return stacked if self.stored.fields else stacked.astype(np.float32)


def _named(name: str) -> Method:
    return METHODS[name]


def _code_distances(probes: Array, gallery: Array) -> Array:
    kernels.prepare_for(len(gallery) ** 2 // cores())  # a large gallery is being compared with itself, block by block
    rows = [hamming.agreement(iris_code.IrisCode.from_record(probe), gallery).overall for probe in probes]
    return hamming.distance(np.array(rows))


def _region_features(eye: Eye) -> Array:
    return eye_region.encode(eye.surround).record if eye.surround else np.empty(0, eye_region.RECORD)


def _region_distances(probes: Array, gallery: Array) -> Array:
    codes = [eye_region.RegionCode(probes[at : at + 1]) for at in range(len(probes))]
    return eye_region.distance(eye_region.all_evidence(codes, gallery))


def _grey_iris(eye: Eye) -> Array:
    x, y, r = eye.region.local(eye.limbus).xyr
    box = np.s_[max(0, round(y - r)) : max(1, round(y + r)), max(0, round(x - r)) : max(1, round(x + r))]
    return pca.grey_vector(eye.region.pixels[box], eye.mask[box])


IRIS_CODE = Method(
    "iris-code",
    "Iris code",
    iris_code.VERSION,
    iris_code.RECORD,
    lambda eye: hamming.as_records([iris_code.encode(eye.texture)]),
    _code_distances,
)
EYE_REGION = Method(
    "eye-region", "Eye region", eye_region.VERSION, eye_region.RECORD, _region_features, _region_distances
)
COLOUR_PDF = Method(
    "colour-pdf",
    "Colour PDFs",
    "colour-pdf/1",
    np.dtype(("<f4", (len(colour_pdf.CHANNELS), colour_pdf.BINS))),
    lambda eye: colour_pdf.pdfs(colour_pdf.histograms(eye.region.pixels, eye.mask)),
    lambda probes, gallery: colour_pdf.mean_rule(colour_pdf.divergences(probes, gallery)),
)
WAVELET_SCAN = Method(
    "wavelet-scan",
    "Wavelet scan",
    "wavelet-scan/1",
    np.dtype(("<f2", wavelet_scan.FIXED_ROWS * 256)),
    lambda eye: wavelet_scan.fixed_length_vector(eye.texture),
    lambda probes, gallery: euclidean(*map(wavelet_scan.fixed_length_features, (probes, gallery))),
)
PCA = Method("pca", "PCA", "pca/1", np.dtype(("u1", pca.SIDE**2)), _grey_iris, pca.distances)

METHODS = {method.name: method for method in (IRIS_CODE, EYE_REGION, COLOUR_PDF, WAVELET_SCAN, PCA)}
