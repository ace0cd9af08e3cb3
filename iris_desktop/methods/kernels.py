"""The compiled loops behind `hamming`. Numba is slow to load, so this is imported on first use."""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from iris_desktop.arrays import Array
from iris_desktop.methods.iris_code import COLUMNS, FEW_BITS, SECTOR_WIDTH, SECTORS, SHIFTS, SHORT_STEP, TURN

_COARSE = np.uint64(2**32 - 1)
_compiled: Any = numba.njit(cache=True, nogil=True, error_model="numpy")


@intrinsic
def _ones(_context: Any, _word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _target, builder, _signature, words: builder.ctpop(words[0])


@_compiled
def _align(bits: Array, mask: Array, other: Array, other_mask: Array, lead: Array, chosen: Array) -> None:
    """Fill `chosen` with each sector's shift. `lead` is scratch space."""
    for shift in range(SHIFTS):
        for sector in range(SECTORS):
            total, start = 0, np.uint64(sector * SECTOR_WIDTH)
            for offset in range(np.uint64(SECTOR_WIDTH)):
                both = mask[shift, start + offset] & other_mask[start + offset]
                total += _ones(both) - 2 * _ones((bits[shift, start + offset] ^ other[start + offset]) & both)
            lead[shift, sector] = total
    best, best_total = TURN, -1e9
    for shift in range(1, SHIFTS - 1):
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
def tally(bits: Array, mask: Array, others: Array, other_masks: Array) -> tuple[Array, Array]:
    """Per template, sector and band: the lead of like over unlike bits, and the bits compared. Then the shifts."""
    counts = np.zeros((len(others), 2, SECTORS, 2), np.int16)
    shifts = np.empty((len(others), SECTORS), np.int8)
    lead = np.empty((SHIFTS, SECTORS), np.int64)
    other, other_mask = np.empty(COLUMNS, np.uint64), np.empty(COLUMNS, np.uint64)
    for row in range(len(others)):
        for column in range(COLUMNS):
            other[column], other_mask[column] = others[row, column], other_masks[row, column]
        _align(bits, mask, other, other_mask, lead, shifts[row])
        for sector in range(SECTORS):
            shift, start = np.uint64(shifts[row, sector]), np.uint64(sector * SECTOR_WIDTH)
            compared = unlike = coarse_compared = coarse_unlike = 0
            for offset in range(np.uint64(SECTOR_WIDTH)):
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
def skim(probe: Array, others: Array) -> Array:
    scores = np.empty(len(others), np.float32)
    for row in range(len(others)):
        best_lead = best_compared = 0
        for shift in range(SHIFTS):
            packed = 0  # both counts in one sum, which halves the horizontal additions
            for column in range(probe.shape[2]):
                both = probe[shift, 1, column] & others[row, 1, column]
                packed += _ones(both) + (_ones((probe[shift, 0, column] ^ others[row, 0, column]) & both) << 32)
            compared = packed & 0xFFFFFFFF
            if compared - 2 * (packed >> 32) > best_lead:
                best_lead, best_compared = compared - 2 * (packed >> 32), compared
        scores[row] = best_lead / np.sqrt(best_compared + FEW_BITS / SHORT_STEP)
    return scores
