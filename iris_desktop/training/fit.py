"""The training loop and the export to ONNX."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Event, Lock, Thread

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info
from tqdm import tqdm

from iris_desktop.arrays import Array

type Draw = Callable[[Generator], tuple[Array, ...]]  # one sample: the network's input, then its targets

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# A processor without bfloat16 instructions emulates them, several times slower than it runs float32.
HALF_PRECISION = DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
POOL_BYTES = 16e9 if DEVICE == "cuda" else 2e9
PARCEL_BYTES = 8e6  # handed over by a worker at once
START = "fork" if sys.platform == "linux" else "spawn"  # forked workers share one copy of the portraits
WARM_UP = 0.06  # share of the time in which the learning rate rises


class _Parcels(IterableDataset):
    def __init__(self, draw: Draw, seed: int) -> None:
        self._draw, self._seed = draw, seed

    def __iter__(self) -> Iterator[list[Array]]:
        rng = np.random.default_rng([self._seed, get_worker_info().id])
        while True:
            samples = [self._draw(rng)]
            samples += [self._draw(rng) for _ in range(int(PARCEL_BYTES / samples[0][0].nbytes))]
            planes, *targets = map(np.stack, zip(*samples, strict=True))
            yield [planes.astype(np.float16), *targets]


class Pool:
    """The newest samples. Workers draw them as fast as they can, and each is reused until it is pushed out."""

    def __init__(self, draw: Draw, workers: int, seed: int) -> None:
        loader = DataLoader(_Parcels(draw, seed), batch_size=None, num_workers=workers, multiprocessing_context=START)
        self._parcels = iter(loader)
        first = next(self._parcels)
        self._room = int(POOL_BYTES / sum(part[0].nbytes for part in first))
        self._columns = [part.new_empty((self._room, *part.shape[1:]), device=DEVICE) for part in first]
        self.drawn, self._lock, self._closed = 0, Lock(), Event()
        self._add(first)
        self._filler = Thread(target=self._fill, daemon=True)
        self._filler.start()

    def _add(self, parcel: Sequence[Tensor]) -> None:
        places = (self.drawn + torch.arange(len(parcel[0]), device=DEVICE)) % self._room
        parts = [part.to(DEVICE) for part in parcel]
        with self._lock:
            for column, part in zip(self._columns, parts, strict=True):
                column[places] = part
            self.drawn += len(places)

    def _fill(self) -> None:
        while not self._closed.is_set():
            self._add(next(self._parcels))

    def pick(self, count: int) -> list[Tensor]:
        with self._lock:
            places = torch.randperm(min(self.drawn, self._room), device=DEVICE)[:count]
            return [column[places] for column in self._columns]

    def close(self) -> None:
        self._closed.set()
        self._filler.join()


def fit(networks: Sequence[nn.Module], pool: Pool, minutes: float, batch: int, rate: float = 4e-3) -> None:
    """Train for this long. Several networks may share the samples, which cost more than the steps do."""
    torch.backends.cudnn.benchmark = True
    while pool.drawn < batch:
        time.sleep(0.1)
    for network in networks:
        network.to(DEVICE, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimisers = [torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True) for network in networks]
    start, averages = time.monotonic(), torch.zeros(len(networks), device=DEVICE)
    with tqdm(desc=type(networks[0]).__name__, mininterval=30) as progress:
        while (done := (time.monotonic() - start) / (60 * minutes)) < 1:
            planes, *targets = pool.pick(batch)
            for at, (network, optimiser) in enumerate(zip(networks, optimisers, strict=True)):
                optimiser.param_groups[0]["lr"] = rate * float(np.interp(done, (0, WARM_UP, 0.3, 1), (0.02, 1, 1, 0)))
                with torch.autocast(DEVICE, torch.bfloat16, enabled=HALF_PRECISION):
                    loss = network.loss(planes.float(), *targets)  # type: ignore[operator]
                optimiser.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), 5)
                optimiser.step()
                averages[at] += (loss.detach() - averages[at]) / min(progress.n + 1, 100)
            if progress.update():
                progress.set_postfix(loss=averages.cpu().numpy().round(3), drawn=pool.drawn, refresh=False)


def export(network: nn.Module, size: tuple[int, int] | None, outputs: Sequence[str], path: Path) -> None:
    """`size` is the input's height and width, or None if it may have any."""
    network.to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    torch.onnx.export(
        network,
        (torch.zeros(1, 3, *(size or (64, 64))),),
        path,
        input_names=["picture"],
        output_names=list(outputs),
        dynamic_axes=None if size else {"picture": {2: "height", 3: "width"}},
        dynamo=False,
    )
