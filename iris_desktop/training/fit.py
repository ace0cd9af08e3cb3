"""The training loop and the export to ONNX."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from tqdm import trange

from iris_desktop.arrays import Array, Picture
from iris_desktop.training.networks import Finder, Segmenter

POOL = 24_000  # samples held at once
FRESH_SHARE = 1 / 8  # of each batch is newly drawn, so every sample is seen about eight times


def _retoned(picture: Picture, rng: Generator) -> Picture:
    """A cheap change of exposure and gamma, so that a sample never comes back the same."""
    levels = (np.linspace(0, 1, 256) * rng.uniform(0.7, 1.15)) ** rng.uniform(0.8, 1.25)
    return cv2.LUT(picture, np.clip(levels * 255, 0, 255).astype(np.uint8))


def fit(
    network: Finder | Segmenter,
    draw: Callable[[Generator], tuple[Array, ...]],
    prepare: Callable[[Picture], Array],
    steps: int,
    batch: int,
    rng: Generator,
) -> None:
    pool = [draw(rng) for _ in trange(20 * batch, desc="drawing")]
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.08)
    average = 0.0
    for step in (progress := trange(steps, desc=type(network).__name__, mininterval=10)):
        pool += [draw(rng) for _ in range(round(batch * FRESH_SHARE))]
        del pool[:-POOL]
        # Young samples are favoured, or the first ones drawn would be seen far more often than the rest.
        chosen = [pool[int(len(pool) * rng.random() ** 0.5)] for _ in range(batch)]
        columns = zip(*((prepare(_retoned(picture, rng)), *targets) for picture, *targets in chosen), strict=True)
        pictures, *targets = (torch.from_numpy(np.stack(column)) for column in columns)
        with torch.autocast("cpu", torch.bfloat16):
            loss = network.loss(pictures.contiguous(memory_format=torch.channels_last), *targets)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        schedule.step()
        average += (loss.item() - average) / min(step + 1, 100)
        progress.set_postfix(loss=f"{average:.4f}", refresh=False)


def export(network: Finder | Segmenter, size: int, path: Path) -> None:
    network.to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    any_size = isinstance(network, Finder)
    torch.onnx.export(
        network,
        (torch.zeros(1, 3, size, size),),
        path,
        input_names=["picture"],
        output_names=["cells"] if any_size else ["layers", "verdict"],
        dynamic_axes={"picture": {2: "height", 3: "width"}} if any_size else None,
        dynamo=False,
    )
