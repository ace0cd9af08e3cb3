"""python -m iris_desktop.training {finder,segmenter} PORTRAITS OUT.onnx"""

import argparse
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from iris_desktop.segmentation.inputs import CROP_SIZE, finder_input, segmenter_input
from iris_desktop.training.fit import export, fit
from iris_desktop.training.networks import Finder, Segmenter
from iris_desktop.training.portraits import load_portraits
from iris_desktop.training.samples import FINDER_SIZE, finder_sample, segmenter_sample


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a network on rendered eyes and landmarked portraits.")
    parser.add_argument("network", choices=["finder", "segmenter"])
    parser.add_argument("portraits", type=Path, help="folder of .jpg portraits, each with its .tem landmarks")
    parser.add_argument("out", type=Path, help="ONNX file to write; the PyTorch weights go beside it as .pt")
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--rate", type=float, default=4e-3, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resume", type=Path, help="start from these .pt weights")
    arguments = parser.parse_args()

    portraits = load_portraits(arguments.portraits)
    if not portraits:
        parser.error(f"no portraits in {arguments.portraits}")
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    network: Finder | Segmenter
    if arguments.network == "finder":
        network, draw, prepare, size, batch = Finder(), finder_sample, finder_input, FINDER_SIZE, 64
    else:
        network, draw, prepare, size, batch = Segmenter(), segmenter_sample, segmenter_input, CROP_SIZE, 24
    if arguments.resume:
        network.load_state_dict(torch.load(arguments.resume))
    fit(
        network,
        partial(draw, portraits=portraits),
        prepare,
        arguments.steps,
        batch,
        np.random.default_rng(arguments.seed),
        arguments.rate,
    )
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    torch.save(network.state_dict(), arguments.out.with_suffix(".pt"))
    export(network, size, arguments.out)


if __name__ == "__main__":
    main()
