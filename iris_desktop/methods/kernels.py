"""The two innermost loops of comparing iris codes. NumPy runs them as they stand, or Numba compiles the same source.

Each loops over the words of a code. Compiled, a word is one number, and Numba calls the loop for each template. Under
NumPy it is an array of that word of every template. The results are the same, and the compiled loops are three to five
times as fast. But Numba takes a second and 130 MB to load, so it is left alone until there is much to do.
"""

from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np
lazy import numba
lazy from numba.extending import intrinsic, overload

from iris_desktop.arrays import Array
from iris_desktop.methods.iris_code import SECTOR_WIDTH, SHIFTS

TURNS = SHIFTS - 2  # of a whole code; only a single sector may use the outermost two shifts
SHORT_WORDS = 24
AT_ONCE = 256  # templates whose sectors NumPy counts together, which keeps the work in the processor's cache
WORTH_COMPILING = 400_000  # full comparisons, over which the compiled loops save the time that they take to make

_compiled: dict[Callable[..., None], Callable[..., Array]] = {}
_compiling = Lock()


def _ones(words: Array) -> Array:
    return np.bitwise_count(words).view(np.int8)


def _sector_lead(bits: Array, mask: Array, other_bits: Array, other_mask: Array, result: Array) -> None:
    lead: Any = np.int16(0)
    for word in range(SECTOR_WIDTH):
        both = mask[word] & other_mask[word]
        unlike = _ones((bits[word] ^ other_bits[word]) & both)
        lead = lead + (_ones(both) - unlike - unlike)
    result[0] = lead


def _best_lead(bits: Array, mask: Array, compared: Array, short: Array, result: Array) -> None:
    best = np.int16(-64 * SHORT_WORDS)
    for turn in range(TURNS):
        unlike: Any = np.int16(0)
        for word in range(SHORT_WORDS):
            unlike = unlike + _ones((bits[turn, word] ^ short[word]) & mask[turn, word])
        best = np.maximum(best, compared[turn] - 2 * unlike)
    result[0] = best


_SIGNATURES: dict[Callable[..., None], tuple[str, str]] = {
    _sector_lead: ("void(u8[::1], u8[::1], u8[::1], u8[::1], i2[::1])", "(w),(w),(w),(w)->()"),
    _best_lead: ("void(u8[:, ::1], u8[:, ::1], i2[::1], u8[::1], i2[::1])", "(t,w),(t,w),(t),(w)->()"),
}


def prepare_for(comparisons: int) -> None:
    """Compiles the loops for the rest of this process, if that would pay over this many full comparisons."""
    if comparisons >= WORTH_COMPILING:
        _compile()


def _compile() -> None:
    with _compiling:
        if _compiled:
            return

        @intrinsic
        def count(_context: Any, _word: Any) -> Any:
            return numba.int64(numba.uint64), lambda _target, builder, _signature, words: builder.ctpop(words[0])

        overload(_ones)(lambda words: lambda words: count(words))
        exact = _vectorised(_sector_lead)
        # Packing neighbouring words into one instruction nearly halves the skim's time. Numba leaves that off, as it
        # once compiled some code wrongly; so it is kept to the skim, which picks candidates and scores nobody.
        usual, numba.config.SLP_VECTORIZE = numba.config.SLP_VECTORIZE, 1
        try:
            rough = _vectorised(_best_lead)
        finally:
            numba.config.SLP_VECTORIZE = usual
        _compiled.update({_sector_lead: exact, _best_lead: rough})


def _vectorised(loop: Callable[..., None]) -> Callable[..., Array]:
    return numba.guvectorize(*_SIGNATURES[loop])(loop)


def sector_leads(bits: Array, mask: Array, other_bits: Array, other_mask: Array) -> Array:
    """Shifts x sectors x templates: the lead of like over unlike bits, among those that both masks keep.

    The probe's words are shifts x sectors x SECTOR_WIDTH, and the others' templates x sectors x SECTOR_WIDTH.
    """
    leads = np.empty((*bits.shape[:2], len(other_bits)), np.int16)
    for start in range(0, len(other_bits), AT_ONCE):
        part = np.s_[start : start + AT_ONCE]
        words = [bits[:, :, None], mask[:, :, None], other_bits[part].swapaxes(0, 1), other_mask[part].swapaxes(0, 1)]
        if _compiled:
            _compiled[_sector_lead](*words, leads[..., part])
        else:
            own, own_mask, theirs, their_mask = (np.moveaxis(one, -1, 0).copy() for one in words)
            _sector_lead(own, own_mask, theirs, their_mask, leads[None, ..., part])
    return leads


def best_leads(bits: Array, mask: Array, short: Array) -> Array:
    """Each short code's highest lead over the probe's turns, which are the rows of `bits` and `mask`."""
    compared, leads = _ones(mask).sum(1, dtype=np.int16), np.empty(len(short), np.int16)
    if _compiled:
        _compiled[_best_lead](bits, mask, compared, np.ascontiguousarray(short), leads)
    else:
        _best_lead(bits, mask, compared, short.T.copy(), leads[None])
    return leads
