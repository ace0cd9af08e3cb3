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
    return cv2.LUT(picture, np.clip(np.ceil(levels * 255), 0, 255).astype(np.uint8))


class _Pool:
    """The newest samples, in arrays made once: thousands of small ones would fragment the heap until it ran out."""

    def __init__(self, example: tuple[Array, ...]) -> None:
        self._columns, self._added = [np.empty((POOL, *part.shape), part.dtype) for part in example], 0

    def add(self, sample: tuple[Array, ...]) -> None:
        for column, part in zip(self._columns, sample, strict=True):
            column[self._added % POOL] = part
        self._added += 1

    def pick(self, count: int, rng: Generator) -> list[Array]:
        """Young samples are favoured, or the first ones drawn would be seen far more often than the rest."""
        ages = (min(self._added, POOL) * (1 - rng.random(count) ** 0.5)).astype(int)
        return [column[(self._added - 1 - ages) % POOL] for column in self._columns]


def fit(
    network: Finder | Segmenter,
    draw: Callable[[Generator], tuple[Array, ...]],
    prepare: Callable[[Picture], Array],
    steps: int,
    batch: int,
    rng: Generator,
    rate: float = 4e-3,
) -> None:
    pool = _Pool(draw(rng))
    for _ in trange(20 * batch, desc="drawing"):
        pool.add(draw(rng))
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.08)
    average = 0.0
    for step in (progress := trange(steps, desc=type(network).__name__, mininterval=10)):
        for _ in range(round(batch * FRESH_SHARE)):
            pool.add(draw(rng))
        drawn, *wanted = pool.pick(batch, rng)
        pictures = torch.from_numpy(np.stack([prepare(_retoned(picture, rng)) for picture in drawn]))
        targets = map(torch.from_numpy, wanted)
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
