from contextlib import closing
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pytest

from iris_desktop.segmentation import models
from iris_desktop.segmentation.geometry import circle_of
from iris_desktop.segmentation.inputs import COARSE, FINE
from iris_desktop.training.portraits import MarkedEye, Portrait, halvings, is_held_out
from iris_desktop.training.samples import finder_sample, segmenter_sample


@pytest.fixture(scope="module")
def portraits():
    levels = halvings(np.full((1400, 1400, 3), (120, 150, 200), np.uint8))
    eyes = [MarkedEye(x, 600, 20, np.array([(x - 45, 600), (x, 580), (x + 45, 600), (x, 620)])) for x in (590, 810)]
    return [Portrait(levels, levels, eyes, np.random.default_rng(0).uniform(300, 1100, (60, 2)))]


def test_portraits_numbered_3_or_7_are_left_out():
    assert [is_held_out(Path(name)) for name in ("003_03.jpg", "117f.jpg", "031_03.jpg", "070m.jpg")] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("cut", [FINE, COARSE])
def test_a_rendered_samples_pupil_lies_inside_its_iris(portraits, cut):
    rng = np.random.default_rng(0)
    samples = [segmenter_sample(rng, portraits, cut) for _ in range(60)]
    rendered = [maps for _, maps, trust, _ in samples if trust.all()]
    assert len(rendered) > 20
    assert all(picture.shape[1:] == maps.shape[1:] == (cut.size, cut.size) for picture, maps, _, _ in samples)
    for maps in rendered:
        disc, pupil = (circle_of(maps[at] / np.float32(255)) for at in (1, 2))
        assert pupil.distance(disc) + pupil.r < disc.r


def test_finder_cells_that_see_one_iris_point_at_one_place(portraits):
    rng = np.random.default_rng(0)
    targets = [target for _, target in (finder_sample(rng, portraits) for _ in range(60)) if target[0].sum() > 1]
    assert targets
    for target in targets:
        rows, columns = np.nonzero(target[0])
        assert len(np.unique(np.round(8 * columns + 4.5 * target[2, rows, columns], 2))) <= 2


def test_a_trained_network_exports_to_what_opencv_runs(portraits, tmp_path):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from iris_desktop.training.fit import Pool, export, fit
    from iris_desktop.training.networks import Segmenter

    network, rng = Segmenter(), np.random.default_rng(0)
    cv2.setNumThreads(1)
    with closing(Pool(partial(segmenter_sample, portraits=portraits, cut=FINE), workers=1, seed=0)) as pool:
        fit([network], pool, minutes=0.05, batch=2)
    export(network, (FINE.size, FINE.size), ["layers", "verdict"], tmp_path / "net.onnx")
    planes, loaded = (
        segmenter_sample(rng, portraits, FINE)[0][None],
        cv2.dnn.readNetFromONNX(str(tmp_path / "net.onnx")),
    )
    loaded.setInput(planes)
    assert loaded.forward("layers") == pytest.approx(network(torch.from_numpy(planes))[0].detach().numpy(), abs=1e-2)


@pytest.mark.parametrize(("name", "output"), [("segmenter", "layers"), ("finder", "cells")])
def test_training_resumes_from_exactly_the_shipped_network(portraits, name, output):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from iris_desktop.training.networks import Finder, Segmenter
    from iris_desktop.training.resuming import load_exported

    network, draw = (
        (Segmenter(), partial(segmenter_sample, cut=FINE)) if name == "segmenter" else (Finder(), finder_sample)
    )
    rng = np.random.default_rng(0)
    pictures = torch.from_numpy(np.stack([draw(rng, portraits)[0] for _ in range(9)]))
    load_exported(network, Path(__file__).parents[2] / "resources" / f"{name}.onnx", pictures[1:])
    (shipped,) = models.run(name, pictures[0].numpy(), [output])
    assert network(pictures[:1])[0].detach().numpy().reshape(shipped.shape) == pytest.approx(shipped, abs=1e-2)
