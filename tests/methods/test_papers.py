import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from iris_desktop.methods import colour_pdf, pca, wavelet_scan
from iris_desktop.methods.vectors import euclidean

counts = arrays(np.float32, (2, 6, 8), elements=st.integers(0, 500))


@given(arrays(np.uint8, 3))
def test_channels_follow_the_textbook_formulas(pixel):
    b, g, r = pixel.astype(float)
    hue, saturation, intensity, luma, cb, cr = colour_pdf.channels(pixel[None])[:, 0].astype(float)
    y = 0.299 * r + 0.587 * g + 0.114 * b
    expected = [(r + g + b) / 3, y, min(255, 128 + 0.564 * (b - y)), np.clip(128 + 0.713 * (r - y), 0, 255)]
    assert [intensity, luma, cb, cr] == pytest.approx(expected, abs=1.01)
    if not r == g == b:
        angle = np.arccos(np.clip((r - g + r - b) / 2 / np.sqrt((r - g) ** 2 + (r - b) * (g - b)), -1, 1))
        assert hue == pytest.approx((angle if b <= g else 2 * np.pi - angle) / (2 * np.pi) * 256, abs=1.05)
        assert saturation == pytest.approx(255 * (1 - 3 * min(r, g, b) / (r + g + b)), abs=0.51)


@given(counts)
def test_divergence_takes_the_gallery_as_p_and_survives_empty_bins(histograms):
    probe, gallery = colour_pdf.pdfs(histograms)
    found = colour_pdf.divergences(probe[None], np.stack([gallery, probe]))[0]
    assert found[0] == pytest.approx((gallery * np.log(gallery / probe)).sum(1), abs=1e-5)
    assert found[1] == pytest.approx(0, abs=1e-9)


def test_the_mean_rule_leaves_out_intensity():
    assert colour_pdf.mean_rule(np.array([1.0, 2, 1000, 3, 4, 5])) == 3


def test_histograms_count_only_the_mask_in_any_number_of_bins():
    picture, mask = np.random.default_rng(0).integers(0, 256, (20, 20, 3), np.uint8), np.eye(20, dtype=bool)
    assert colour_pdf.histograms(picture, mask, 32).sum(1).tolist() == [20] * 6
    assert colour_pdf.histograms(picture, mask, 32).shape == (6, 32)


def test_the_majority_outvotes_one_strong_channel():
    assert colour_pdf.majority_vote(np.array([[[0.5, 0.5, -0.9], [0.4, 0.4, 1.0]]])).tolist() == [0]


@given(arrays(float, 64, elements=st.floats(0, 255)), st.integers(1, 6))
def test_the_approximation_is_the_scaled_mean_of_each_block(vector, level):
    blocks = vector.reshape(-1, 2**level)
    assert wavelet_scan.approximation(vector, level) == pytest.approx(blocks.sum(1) / 2 ** (level / 2), abs=1e-6)


def test_the_scan_keeps_large_coefficients_in_place_by_magnitude():
    assert wavelet_scan.scan(np.array([20, 3, -16, 15.1, -2]), 15.1).tolist() == [20, 0, -16, 0, 0]


@pytest.mark.parametrize("people", [1, 2, 5])
def test_the_network_learns_from_one_sample_each_with_logistic_outputs(people):
    features = np.random.default_rng(0).normal(size=(people, 30))
    network = wavelet_scan.Network(features, np.arange(people))
    assert network.classify(features).tolist() == list(range(people))
    assert network._model.out_activation_ == "logistic"
    assert network._model.coefs_[0].shape == (30, 10)


def test_principal_components_keep_distances_within_the_gallerys_plane():
    plane = np.random.default_rng(0).normal(size=(2, 50)).astype(np.float32)
    gallery = np.float32([(1, 0), (0, 1), (-1, 0), (0, -1)]) @ plane
    assert pca.distances(gallery, gallery) == pytest.approx(euclidean(gallery, gallery), abs=1e-2)
