"""python -m iris_desktop.training NETWORK FACES OUT.onnx"""

import argparse
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from iris_desktop.parallel import cores
from iris_desktop.segmentation.inputs import COARSE, FINE, LANDMARK_WINDOW, REGION_WINDOW, Cut
from iris_desktop.training.face_networks import Descriptor, FaceFinder, Landmarker
from iris_desktop.training.faces.photos import load_album
from iris_desktop.training.faces.samples import Sampler
from iris_desktop.training.fit import Draw, Pool, export, fit
from iris_desktop.training.networks import Finder, Segmenter
from iris_desktop.training.portraits import load_portraits
from iris_desktop.training.resuming import load_exported
from iris_desktop.training.samples import finder_sample, segmenter_sample

RESUME_SAMPLES = 256  # enough for steady batch statistics


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], torch.nn.Module]
    draw: Callable[[Path], Draw]  # given the folder of faces
    batch: int
    size: tuple[int, int] | None
    outputs: tuple[str, ...]


def _segmenter(cut: Cut) -> Recipe:
    return Recipe(
        Segmenter,
        lambda folder: partial(segmenter_sample, portraits=load_portraits(folder), cut=cut),
        24,
        (cut.size, cut.size),
        ("layers", "verdict"),
    )


RECIPES = {
    "finder": Recipe(
        Finder, lambda folder: partial(finder_sample, portraits=load_portraits(folder)), 64, None, ("cells",)
    ),
    FINE.network: _segmenter(FINE),
    COARSE.network: _segmenter(COARSE),
    "face-finder": Recipe(FaceFinder, lambda folder: Sampler(load_album(folder)).face, 192, None, ("cells",)),
    "landmarker": Recipe(
        Landmarker,
        lambda folder: Sampler(load_album(folder)).landmarks,
        384,
        (LANDMARK_WINDOW.height, LANDMARK_WINDOW.width),
        ("landmarks",),
    ),
    "descriptor": Recipe(
        Descriptor,
        lambda folder: Sampler(load_album(folder)).regions,
        16,
        (REGION_WINDOW.height, REGION_WINDOW.width),
        ("directions", "logits"),
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a network on rendered eyes and real portraits.")
    parser.add_argument("network", choices=RECIPES)
    parser.add_argument("faces", type=Path, help="folder of portraits, as the model card describes for each network")
    parser.add_argument("out", type=Path, help="ONNX file to write; the PyTorch weights go beside it as .pt")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--rate", type=float, default=4e-3, help="the highest learning rate")
    parser.add_argument("--batch", type=int, help="samples in a step; the default suits a GPU for the face networks")
    parser.add_argument("--workers", type=int, default=max(1, cores() - 1), help="processes that draw samples")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--resume", type=Path, help="start from these .pt weights, or from a finder's or a segmenter's .onnx"
    )
    arguments = parser.parse_args()

    recipe = RECIPES[arguments.network]
    cv2.setNumThreads(1)  # before any of its threads starts, or the forked workers would hang
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    network = recipe.network()
    draw = recipe.draw(arguments.faces)
    if arguments.resume and arguments.resume.suffix == ".onnx":
        if not isinstance(network, Finder | Segmenter):
            parser.error(f"the {arguments.network} resumes only from .pt weights")
        rng = np.random.default_rng(arguments.seed)
        pictures = np.stack([draw(rng)[0] for _ in range(RESUME_SAMPLES)])
        load_exported(network, arguments.resume, torch.from_numpy(pictures).float())
    elif arguments.resume:
        network.load_state_dict(torch.load(arguments.resume))
    with closing(Pool(draw, arguments.workers, arguments.seed)) as pool:
        fit([network], pool, arguments.minutes, arguments.batch or recipe.batch, arguments.rate)
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    torch.save(network.cpu().state_dict(), arguments.out.with_suffix(".pt"))
    export(network, recipe.size, recipe.outputs, arguments.out)


if __name__ == "__main__":
    main()
