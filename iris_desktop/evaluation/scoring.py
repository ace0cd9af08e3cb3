"""Chooses the pairs to compare and compares them a block at a time, so that memory does not grow with all pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.evaluation import metrics
from iris_desktop.methods.catalogue import Method
from iris_desktop.progress import Progress
from iris_desktop.workers import in_workers

MAX_IMPOSTOR_PAIRS, MAX_GENUINE_PAIRS = 4_000_000, 1_000_000  # a larger set's are sampled
PROBES_AT_ONCE = 128

type Templates = Sequence[bytes | None]


@dataclass(frozen=True)
class _Block:
    probes: Array  # rows of the data set
    gallery: Array  # rising; it holds each eye's first picture
    pairs: tuple[Array, Array]  # places in those two


@dataclass(frozen=True)
class Scores:
    """One method's results."""

    distances: Array  # of the plan's pairs; NaN where a template is missing
    ranks: Array  # of each picture's own eye among every eye's first picture
    rivals: Array  # for each picture, the closest one of another eye among all that it was compared with
    rival_distances: Array


@dataclass(frozen=True)
class _Task:
    """One method's work on one block, with no more templates than it needs."""

    block: _Block
    method: Method
    probes: Templates
    gallery: Templates


def _compare(eyes: Array, first: Array, task: _Task) -> Scores:
    block, method = task.block, task.method
    matrix = np.full((len(block.probes), len(block.gallery)), np.nan, np.float32)
    probes, gallery = (
        {at: template for at, template in enumerate(side) if template} for side in (task.probes, task.gallery)
    )
    if probes and gallery:
        stacks = (method.stack(list(side.values())) for side in (probes, gallery))
        matrix[np.ix_(list(probes), list(gallery))] = method.distances(*stacks)
    own = eyes[block.probes]
    others = np.where((own[:, None] == eyes[block.gallery]) | np.isnan(matrix), np.inf, matrix)
    return Scores(
        distances=matrix[block.pairs],
        ranks=metrics.ranks(matrix[:, np.searchsorted(block.gallery, first)], own),
        rivals=block.gallery[others.argmin(1)],
        rival_distances=others.min(1),
    )


class Plan:
    """Who is compared with whom: the same for every method."""

    def __init__(self, eyes: Array, first: Array) -> None:
        """`eyes` numbers each picture's eye, and `first` gives each eye's first picture."""
        self._eyes, self._first = eyes, first
        sizes = np.bincount(eyes)
        genuine = int(sizes @ (sizes - 1))
        self._genuine_share = min(1.0, MAX_GENUINE_PAIRS / genuine)
        self._impostor_share = min(1.0, MAX_IMPOSTOR_PAIRS / (len(eyes) * (len(eyes) - 1) - genuine))
        self.sampled = min(self._genuine_share, self._impostor_share) < 1
        rng, by_eye = np.random.default_rng(0), np.argsort(eyes, kind="stable")
        self._blocks = [
            self._block(by_eye[at : at + PROBES_AT_ONCE], rng) for at in range(0, len(eyes), PROBES_AT_ONCE)
        ]
        self.probe = np.concatenate([block.probes[block.pairs[0]] for block in self._blocks])
        self.gallery = np.concatenate([block.gallery[block.pairs[1]] for block in self._blocks])

    def _block(self, probes: Array, rng: np.random.Generator) -> _Block:
        """Its probes share one sample of the gallery, as every method is quickest on whole rectangles."""
        lots = rng.random(len(self._eyes))
        for_genuine = (lots < self._genuine_share) & np.isin(self._eyes, self._eyes[probes])
        for_impostor = lots < self._impostor_share
        gallery = np.union1d(np.flatnonzero(for_genuine | for_impostor), self._first)
        same = self._eyes[probes, None] == self._eyes[gallery]
        wanted = np.where(same, for_genuine[gallery], for_impostor[gallery]) & (probes[:, None] != gallery)
        rows, columns = np.nonzero(wanted)
        return _Block(probes, gallery, (rows.astype(np.int32), columns.astype(np.int32)))

    def score(self, templates: Mapping[Method, Templates], progress: Progress) -> dict[Method, Scores]:
        tasks = [
            _Task(block, method, [own[row] for row in block.probes], [own[row] for row in block.gallery])
            for method, own in templates.items()
            for block in self._blocks
        ]
        compared = list(
            progress(in_workers(partial(_compare, self._eyes, self._first), tasks), len(tasks), "Comparing")
        )
        each = len(self._blocks)
        return {method: self._joined(compared[at * each : (at + 1) * each]) for at, method in enumerate(templates)}

    def _joined(self, parts: Sequence[Scores]) -> Scores:
        by_row = np.argsort(np.concatenate([block.probes for block in self._blocks]))
        return Scores(
            distances=np.concatenate([part.distances for part in parts]),
            ranks=np.concatenate([part.ranks for part in parts])[by_row],
            rivals=np.concatenate([part.rivals for part in parts])[by_row],
            rival_distances=np.concatenate([part.rival_distances for part in parts])[by_row],
        )
