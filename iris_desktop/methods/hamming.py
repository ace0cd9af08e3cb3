"""Compares iris codes over all rotations, in compiled loops.

Agreement is counted in standard deviations: (bits alike - bits unlike) / sqrt(bits compared x redundancy). That gives
a covered or blurred iris the same spread of chance agreement as a clear one, so one threshold serves all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from iris_desktop.arrays import Array
from iris_desktop.methods.iris_code import COLUMNS, RECORD, IrisCode

TURN = 8  # columns either way: 22.5 degrees, the last of which only a single sector may use
SECTORS = 8  # each may slip a column against the rest, which absorbs errors in the circles
SHORT_STEP = 4  # the short code is every fourth column
FEW_BITS = 200  # added to the bits compared, so that a sliver of iris cannot score high
FULL_AGREEMENT = 30.0  # beyond what any code reaches against itself

_SHIFTS, _WIDTH = 2 * TURN + 1, COLUMNS // SECTORS
_ROTATIONS = (np.arange(COLUMNS) + np.arange(-TURN, TURN + 1)[:, None]) % COLUMNS
_COARSE = np.uint64(2**32 - 1)
_compiled: Any = numba.njit(cache=True, nogil=True, error_model="numpy")


@intrinsic
def _ones(_context: Any, _word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _target, builder, _signature, words: builder.ctpop(words[0])


@_compiled
def _align(bits: Array, mask: Array, other: Array, other_mask: Array, lead: Array, chosen: Array) -> None:
    """Fill `chosen` with each sector's shift. `lead` is scratch space."""
    for shift in range(_SHIFTS):
        for sector in range(SECTORS):
            total, start = 0, np.uint64(sector * _WIDTH)
            for offset in range(np.uint64(_WIDTH)):
                both = mask[shift, start + offset] & other_mask[start + offset]
                total += _ones(both) - 2 * _ones((bits[shift, start + offset] ^ other[start + offset]) & both)
            lead[shift, sector] = total
    best, best_total = TURN, -1e9
    for shift in range(1, _SHIFTS - 1):
        total = 0
        for sector in range(SECTORS):
            total += max(lead[shift - 1, sector], lead[shift, sector], lead[shift + 1, sector])
        if total > best_total:
            best, best_total = shift, total
    for sector in range(SECTORS):
        chosen[sector] = best
        for shift in (best - 1, best + 1):
            if lead[shift, sector] > lead[chosen[sector], sector]:
                chosen[sector] = shift


@_compiled
def _tally(bits: Array, mask: Array, others: Array, other_masks: Array) -> tuple[Array, Array]:
    """Per template, sector and band: the lead of like over unlike bits, and the bits compared. Then the shifts."""
    counts = np.zeros((len(others), 2, SECTORS, 2), np.int16)
    shifts = np.empty((len(others), SECTORS), np.int8)
    lead = np.empty((_SHIFTS, SECTORS), np.int64)
    other, other_mask = np.empty(COLUMNS, np.uint64), np.empty(COLUMNS, np.uint64)
    for row in range(len(others)):
        for column in range(COLUMNS):
            other[column], other_mask[column] = others[row, column], other_masks[row, column]
        _align(bits, mask, other, other_mask, lead, shifts[row])
        for sector in range(SECTORS):
            shift, start = np.uint64(shifts[row, sector]), np.uint64(sector * _WIDTH)
            compared = unlike = coarse_compared = coarse_unlike = 0
            for offset in range(np.uint64(_WIDTH)):
                both = mask[shift, start + offset] & other_mask[start + offset]
                differ = (bits[shift, start + offset] ^ other[start + offset]) & both
                compared, unlike = compared + _ones(both), unlike + _ones(differ)
                coarse_compared += _ones(both & _COARSE)
                coarse_unlike += _ones(differ & _COARSE)
            counts[row, 0, sector, 0] = coarse_compared - 2 * coarse_unlike
            counts[row, 0, sector, 1] = compared - 2 * unlike - counts[row, 0, sector, 0]
            counts[row, 1, sector, 0], counts[row, 1, sector, 1] = coarse_compared, compared - coarse_compared
    return counts, shifts


@_compiled
def _skim(probe: Array, others: Array) -> Array:
    scores = np.empty(len(others), np.float32)
    for row in range(len(others)):
        best_lead = best_compared = 0
        for shift in range(_SHIFTS):
            packed = 0  # both counts in one sum, which halves the horizontal additions
            for column in range(probe.shape[2]):
                both = probe[shift, 1, column] & others[row, 1, column]
                packed += _ones(both) + (_ones((probe[shift, 0, column] ^ others[row, 0, column]) & both) << 32)
            compared = packed & 0xFFFFFFFF
            if compared - 2 * (packed >> 32) > best_lead:
                best_lead, best_compared = compared - 2 * (packed >> 32), compared
        scores[row] = best_lead / np.sqrt(best_compared + FEW_BITS / SHORT_STEP)
    return scores


@dataclass(frozen=True)
class Agreement:
    """Of one probe with each of several templates, in standard deviations."""

    overall: Array
    spread: Array  # without the two sectors that agree most
    coarse: Array
    fine: Array


def as_records(codes: Sequence[IrisCode]) -> Array:
    return np.frombuffer(bytearray(b"".join(code.to_bytes() for code in codes)), RECORD)


def _counts(probe: IrisCode, records: Array) -> tuple[Array, Array]:
    bits, masks = np.ascontiguousarray(records["bits"]), np.ascontiguousarray(records["mask"])
    return tuple(_tally(probe.bits[_ROTATIONS], probe.mask[_ROTATIONS], bits, masks))


def agreement(probe: IrisCode, records: Array) -> Agreement:
    counts, _ = _counts(probe, records)
    redundancy = np.sqrt(probe.redundancy * records["redundancy"])

    def deviations(part: Array) -> Array:
        return np.asarray(part[:, 0] / np.sqrt((part[:, 1] + FEW_BITS) * redundancy))

    sectors, bands = counts[..., 0] + counts[..., 1], np.einsum("ncsb->ncb", counts)
    weaker = np.take_along_axis(sectors, np.argsort(sectors[:, :1], axis=2)[..., :-2], axis=2)
    return Agreement(deviations(bands[..., 0] + bands[..., 1]), deviations(weaker.sum(2)), *map(deviations, bands.transpose(2, 0, 1)))


def distance(overall: Array) -> Array:
    """Agreement on the scale of a Hamming distance: near 0.44 for strangers, towards 0 for one eye."""
    return 0.5 * (1 - overall / FULL_AGREEMENT)


def short_codes(records: Array) -> Array:
    return np.stack([records["bits"][:, ::SHORT_STEP], records["mask"][:, ::SHORT_STEP]], axis=1)


def skim(probe: IrisCode, short: Array) -> Array:
    """A rough agreement with each short code, good enough to pick those worth comparing in full."""
    columns = _ROTATIONS[:, ::SHORT_STEP]
    return np.asarray(_skim(np.stack([probe.bits[columns], probe.mask[columns]], axis=1), short))


def bit_planes(words: Array) -> Array:
    """A code's words as a 64 x COLUMNS array of bits."""
    return np.unpackbits(np.ascontiguousarray(words).view(np.uint8), bitorder="little").reshape(COLUMNS, 64).T.astype(bool)


def disagreement(probe: IrisCode, template: IrisCode) -> tuple[Array, Array]:
    """At the best alignment: the bits that differ, and the bits that were compared."""
    _, shifts = _counts(probe, as_records([template]))
    columns = _ROTATIONS[np.repeat(shifts[0], _WIDTH), np.arange(COLUMNS)]
    return bit_planes(probe.bits[columns] ^ template.bits), bit_planes(probe.mask[columns] & template.mask)
