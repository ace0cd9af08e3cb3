"""The eye region's template: a learned description of each small patch of lid, lash, brow and skin.

A template has ROWS x COLUMNS samples. Each is a direction that describes its patch, and a weight: the network's
confidence in it, which is zero on spectacle frames, hair and whatever lies beyond the picture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from iris_desktop.arrays import Array, Mask
from iris_desktop.segmentation import models
from iris_desktop.segmentation.inputs import REGION_CHANNELS, REGION_STRIDE, REGION_WINDOW, region_input
from iris_desktop.segmentation.surround import Surround

# Covers the face finder, the landmarker, the descriptor and the calibration. Change it with any of them.
VERSION = "eye-region/2"

ROWS, COLUMNS = REGION_WINDOW.height // REGION_STRIDE, REGION_WINDOW.width // REGION_STRIDE
# How templates are compared. The descriptor was trained through this comparison, so a change needs new training.
CELL = 4  # samples a side that shift as one
SHIFT = 3  # samples either way: 0.9 units, for a raised brow or a turned head
SHIFT_COST = 0.01  # share of a cell's evidence lost per squared sample of shift
DISAGREEMENT = 0.2  # cosine under which two samples count against a match
CELL_SHARE = 0.25  # only sets the scale of the scores
CELL_ROWS, CELL_COLUMNS = ROWS // CELL, COLUMNS // CELL
AT_ONCE = 16  # templates, which keeps the work in the processor's cache
SHARED_AT_ONCE = 256  # the same for many probes, each of which is shifted anew for every such batch

MIN_STRENGTH = 30.0  # under which too little of the person shows to be worth a search
EVEN_STRENGTH, CHANCE_SLOPE = 290.0, 6.0  # a face this strong is named half the time
HALF_DISTANCE = 50.0  # the score whose distance is a half: about what a name needs
SAME_FRAMES = 0.6  # cosine between frames of one eye, with no shift

LEVEL_STEP = 0.085  # between the 16 levels kept of each part of a direction: a third of their standard deviation
_LEVELS = ((np.arange(16) - 7.5) * LEVEL_STEP).astype(np.float32)
_BOTH_NIBBLES = np.stack([np.tile(_LEVELS, 16), np.repeat(_LEVELS, 16)], axis=1)

_BY_CELL = (CELL_ROWS * CELL_COLUMNS, CELL * CELL)
RECORD = np.dtype(
    [
        ("directions", "u1", (*_BY_CELL, REGION_CHANNELS // 2)),
        ("weights", "u1", _BY_CELL),
        ("short", "<u8", CELL_ROWS * CELL_COLUMNS * REGION_CHANNELS // 64),  # signs of each cell's mean direction
        ("left", "?"),
    ]
)


def _by_cell(samples: Array) -> Array:
    return samples.reshape(CELL_ROWS, CELL, CELL_COLUMNS, CELL, -1).swapaxes(1, 2).reshape(*_BY_CELL, -1)


def _by_place(cells: Array) -> Array:
    return cells.reshape(CELL_ROWS, CELL_COLUMNS, CELL, CELL, -1).swapaxes(1, 2).reshape(ROWS, COLUMNS, -1)


def _unpacked(records: Array) -> tuple[Array, Array]:
    """Weighted directions, records x cells x samples x channels, and the weights."""
    weights = records["weights"] * np.float32(1 / 255)
    directions = np.take(_BOTH_NIBBLES, records["directions"], axis=0).reshape(*weights.shape, REGION_CHANNELS)
    return directions * weights[..., None], weights


@dataclass(frozen=True, eq=False)
class RegionCode:
    record: Array  # one RECORD, in an array

    @classmethod
    def from_bytes(cls, template: bytes) -> RegionCode:
        return cls(np.frombuffer(template, RECORD))

    def to_bytes(self) -> bytes:
        return self.record.tobytes()

    def mirrored(self) -> RegionCode:
        """Left eyes are described mirrored, so only the side changes."""
        record = self.record.copy()
        record["left"] = not self.left
        return RegionCode(record)

    @property
    def left(self) -> bool:
        return bool(self.record["left"][0])

    @cached_property
    def strength(self) -> float:
        return float(strength(self.record)[0])


def strength(records: Array) -> Array:
    """How much of each template shows the person clearly, in samples."""
    return np.square(records["weights"] * np.float32(1 / 255)).sum((1, 2))


def describe(surround: Surround) -> tuple[RegionCode, Mask]:
    """The template, and which of its ROWS x COLUMNS samples show something other than the person."""
    directions, logits = models.run("descriptor", region_input(surround.grey), ["directions", "logits"])
    directions = _by_cell(np.moveaxis(directions / (np.linalg.norm(directions, axis=0) + 1e-9), 0, -1))
    confidence, foreign = 0.5 + 0.5 * np.tanh(logits / 2)
    return _packed(directions, _by_cell(confidence * (1 - foreign)), surround.left), foreign > 0.5


def _packed(directions: Array, weights: Array, left: bool) -> RegionCode:
    levels = np.clip(np.floor(directions / LEVEL_STEP) + 8, 0, 15).astype(np.uint8)
    record = np.zeros(1, RECORD)
    record["directions"] = levels[..., ::2] | levels[..., 1::2] << 4
    record["weights"] = np.rint(255 * weights[..., 0])
    record["short"] = np.packbits((directions * weights).sum(1) > 0).view("<u8")
    record["left"] = left
    return RegionCode(record)


def encode(surround: Surround) -> RegionCode:
    return describe(surround)[0]


@cache
def neighbourhoods() -> Array:
    """Cells x cells: the share of each cell's evidence that is judged at each neighbour's shift."""
    down, across = (
        np.eye(count) + 0.5 * (np.eye(count, k=1) + np.eye(count, k=-1)) for count in (CELL_ROWS, CELL_COLUMNS)
    )
    shares = np.kron(down, across)
    return (shares / shares.sum(0)).astype(np.float32)


@cache
def shift_costs() -> Array:
    squares = np.arange(-SHIFT, SHIFT + 1, dtype=np.float32) ** 2
    return SHIFT_COST * (squares[:, None] + squares).ravel()


@lru_cache(maxsize=4)  # only the last few probes: each is 400 times its template
def _shifted(probe: RegionCode) -> Array:
    """Cells x shifts x values: what each cell of a template meets in this probe at each shift."""
    directions, weights = _unpacked(probe.record)
    samples = _by_place(np.concatenate([directions[0], -DISAGREEMENT * weights[0, ..., None]], axis=2))
    padded = np.pad(samples, ((SHIFT, SHIFT), (SHIFT, SHIFT), (0, 0)))
    reaches = sliding_window_view(padded, (CELL + 2 * SHIFT,) * 2, axis=(0, 1))[::CELL, ::CELL]
    cells = sliding_window_view(reaches, (CELL, CELL), axis=(3, 4)).transpose(0, 1, 3, 4, 5, 6, 2)
    return cells.reshape(CELL_ROWS * CELL_COLUMNS, (2 * SHIFT + 1) ** 2, -1)


def _values(records: Array) -> Array:
    """Cells x values x records."""
    directions, weights = _unpacked(records)
    values = np.concatenate([directions, weights[..., None]], axis=3).reshape(len(records), _BY_CELL[0], -1)
    return values.transpose(1, 2, 0)


def _cell_evidence(probe: RegionCode, values: Array) -> Array:
    alike = _shifted(probe) @ values
    shared = (neighbourhoods() @ alike.reshape(len(alike), -1)).reshape(alike.shape)
    best = (shared * (1 - shift_costs())[:, None]).max(1)
    return best * (1 + np.maximum(best, 0)) * CELL_SHARE


def cell_evidence(probe: RegionCode, records: Array) -> Array:
    """Cells x records: how far each cell speaks for one person, at the shift that suits it and its neighbours best.

    It grows with the square of their likeness: strangers of one type are a little alike all over, but seldom very.
    """
    return _cell_evidence(probe, _values(records))


def all_evidence(probes: Sequence[RegionCode], records: Array) -> Array:
    """Probes x records. The other side's eye is no match at all, and scores minus infinity."""
    scores = np.full((len(probes), len(records)), -np.inf, np.float32)
    at_once = AT_ONCE if len(probes) == 1 else SHARED_AT_ONCE
    for left in {probe.left for probe in probes}:
        rows = np.flatnonzero(records["left"] == left)
        for start in range(0, len(rows), at_once):
            part = rows[start : start + at_once]
            values = _values(records[part])
            for own, probe in zip(scores, probes, strict=True):
                if probe.left == left:
                    own[part] = _cell_evidence(probe, values).sum(0)
    return scores


def evidence(probe: RegionCode, records: Array) -> Array:
    """The score against each record."""
    return all_evidence([probe], records)[0]


def distance(score: Array | float) -> Array:
    """A score on the scale of the other methods: near 1 for strangers, and lower the more alike."""
    return HALF_DISTANCE / (HALF_DISTANCE + np.maximum(score, 0))


def chance(face_strength: float) -> float:
    """That a face of this strength names its owner."""
    return 1 / (1 + (EVEN_STRENGTH / face_strength) ** CHANCE_SLOPE)


def short_codes(records: Array) -> Array:
    return np.column_stack([records["short"], records["left"].astype(np.uint64)])


def skim(probe: RegionCode, short: Array) -> Array:
    own = short_codes(probe.record)[0]
    costs = np.append(np.ones(len(own) - 1, np.float32), np.float32(2**16))  # the last word is the side
    return -(np.bitwise_count(short ^ own) @ costs)


def average(codes: Sequence[RegionCode]) -> RegionCode:
    """The newest (last) code, steadied by earlier frames of the same eye. What flickers between them loses weight."""
    newest = codes[-1]
    directions, _ = _unpacked(np.concatenate([code.record for code in codes if code.left == newest.left]))
    flat = directions.reshape(len(directions), -1)
    mean = directions[flat @ flat[-1] >= SAME_FRAMES * (flat[-1] @ flat[-1])].mean(0)
    weights = np.linalg.norm(mean, axis=2, keepdims=True)
    return _packed(mean / (weights + 1e-9), np.minimum(weights, 1), newest.left)
