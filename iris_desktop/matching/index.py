"""One matcher's templates, packed in memory and searched in two steps."""

from collections.abc import KeysView, Sequence
from dataclasses import dataclass

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.matching.matchers import Matcher

BLOCK = 4096  # templates; growing by blocks means that nothing is ever copied


@dataclass(frozen=True)
class Candidates[Code, Scores]:
    """The templates most like a probe."""

    probe: Code
    samples: Sequence[str]
    people: Sequence[str]
    records: Array
    scores: Scores


class Index[Code, Scores]:
    """Not safe for threads by itself."""

    def __init__(self, matcher: Matcher[Code, Scores]) -> None:
        self._matcher = matcher
        self._records: list[Array] = []
        self._short: list[Array] = []
        self._samples: list[str] = []
        self._people: list[str] = []
        self._rows: dict[str, int] = {}
        self._by_person: dict[str, list[str]] = {}

    @property
    def owners(self) -> KeysView[str]:
        return self._by_person.keys()

    def __len__(self) -> int:
        return len(self._samples)

    def add(self, samples: Sequence[str], people: Sequence[str], templates: Sequence[bytes]) -> None:
        """The samples must be new."""
        for sample, person in zip(samples, people, strict=True):
            self._by_person.setdefault(person, []).append(sample)
        records = np.frombuffer(b"".join(templates), self._matcher.record)
        start = len(self)
        self._rows.update(zip(samples, range(start, start + len(samples)), strict=True))
        self._samples += samples
        self._people += people
        while len(records):
            block, offset = divmod(start, BLOCK)
            if block == len(self._records):
                self._records.append(np.zeros(BLOCK, records.dtype))
                self._short.append(np.zeros((BLOCK, *self._matcher.short_codes(records[:1]).shape[1:]), np.uint64))
            part, records = records[: BLOCK - offset], records[BLOCK - offset :]
            self._records[block][offset : offset + len(part)] = part
            self._short[block][offset : offset + len(part)] = self._matcher.short_codes(part)
            start += len(part)

    def remove(self, sample: str) -> None:
        """The last template moves into the gap, and its old place is wiped."""
        row, last = self._rows.pop(sample, None), len(self) - 1
        if row is None:
            return
        self._by_person[self._people[row]].remove(sample)
        if not self._by_person[self._people[row]]:
            del self._by_person[self._people[row]]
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
        record = self._matcher.record
        return np.concatenate([np.empty((0, record.itemsize), np.uint8), *raw]).view(record)[:, 0]

    def codes_of(self, person: str) -> dict[str, Code]:
        """By sample."""
        places = {sample: divmod(self._rows[sample], BLOCK) for sample in self._by_person.get(person, ())}
        return {key: self._matcher.decode(self._records[block][at].tobytes()) for key, (block, at) in places.items()}

    def search(self, probe: Code, short_list: int | None = None) -> Candidates[Code, Scores]:
        rows, short_list = np.arange(len(self)), short_list or self._matcher.short_list
        if len(self) > short_list:
            rough = [
                self._matcher.skim(probe, short[: max(0, len(self) - BLOCK * at)])
                for at, short in enumerate(self._short)
            ]
            rows = np.sort(np.argpartition(np.concatenate(rough), -short_list)[-short_list:])
        records, listed = self._gather(rows), rows.tolist()
        samples, people = [self._samples[row] for row in listed], [self._people[row] for row in listed]
        return Candidates(probe, samples, people, records, self._matcher.compare(probe, records))
