"""Every enrolled iris code, packed in memory and searched in two steps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.methods import hamming
from iris_desktop.methods.iris_code import RECORD, IrisCode

BLOCK = 4096  # templates; growing by blocks means that nothing is ever copied
SHORT_LIST = 512  # templates compared in full; a match stands far above the 512th of a million strangers


@dataclass(frozen=True)
class Candidates:
    """The templates most like a probe."""

    probe: IrisCode
    samples: Sequence[str]
    people: Sequence[str]
    reflection: Array
    agreement: hamming.Agreement


class Index:
    """Not safe for threads by itself."""

    def __init__(self) -> None:
        self._records: list[Array] = []
        self._short: list[Array] = []
        self._samples: list[str] = []
        self._people: list[str] = []
        self._rows: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._samples)

    def add(self, samples: Sequence[str], people: Sequence[str], templates: Sequence[bytes]) -> None:
        for sample in self._rows.keys() & samples:
            self.remove(sample)
        records = np.frombuffer(b"".join(templates), RECORD)
        start = len(self)
        self._rows.update(zip(samples, range(start, start + len(samples)), strict=True))
        self._samples += samples
        self._people += people
        while len(records):
            block, offset = divmod(start, BLOCK)
            if block == len(self._records):
                self._records.append(np.zeros(BLOCK, RECORD))
                self._short.append(np.zeros((BLOCK, *hamming.short_codes(records[:1]).shape[1:]), np.uint64))
            part, records = records[: BLOCK - offset], records[BLOCK - offset :]
            self._records[block][offset : offset + len(part)] = part
            self._short[block][offset : offset + len(part)] = hamming.short_codes(part)
            start += len(part)

    def remove(self, sample: str) -> None:
        """The last template moves into the gap, and its old place is wiped."""
        row, last = self._rows.pop(sample, None), len(self) - 1
        if row is None:
            return
        for blocks in (self._records, self._short):
            blocks[row // BLOCK][row % BLOCK] = blocks[last // BLOCK][last % BLOCK]
            blocks[last // BLOCK][last % BLOCK] = 0
        moved, owner = self._samples.pop(), self._people.pop()
        if row != last:
            self._samples[row], self._people[row], self._rows[moved] = moved, owner, row

    def _gather(self, rows: Array) -> Array:
        """`rows` must be sorted."""
        parts = np.split(rows, np.searchsorted(rows, BLOCK * np.arange(1, len(self._records))))
        raw = [
            block.view(np.uint8).reshape(BLOCK, -1)[part % BLOCK]
            for block, part in zip(self._records, parts, strict=False)
        ]
        return np.concatenate([np.empty((0, RECORD.itemsize), np.uint8), *raw]).view(RECORD)[:, 0]

    def search(self, probe: IrisCode, short_list: int = SHORT_LIST) -> Candidates:
        rows = np.arange(len(self))
        if len(self) > short_list:
            rough = [
                hamming.skim(probe, short[: max(0, len(self) - BLOCK * at)]) for at, short in enumerate(self._short)
            ]
            rows = np.sort(np.argpartition(np.concatenate(rough), -short_list)[-short_list:])
        records, listed = self._gather(rows), rows.tolist()
        samples, people = [self._samples[row] for row in listed], [self._people[row] for row in listed]
        return Candidates(probe, samples, people, records["reflection"], hamming.agreement(probe, records))
