"""A fifth of an iris code's bits, by which a search picks the templates worth comparing in full.

Neighbouring bits of a code say much the same, so a short code takes them from a lattice: every fourth column of each
coarse ring and every eighth of each fine one, staggered from ring to ring. It has no mask, since the probe's own covers
the lids of both about as well.
"""

from functools import cache, lru_cache, reduce
from operator import or_

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.methods import kernels
from iris_desktop.methods.hamming import ROTATIONS
from iris_desktop.methods.iris_code import RINGS, IrisCode

STEPS = (4, 8)  # columns between the bits taken from a ring, in each band
STAGGER = 3  # columns from one ring's bits to the next's

_RING_OF_BIT = np.arange(32) % RINGS  # within one band


@cache
def _shares(step: int) -> list[np.uint32]:
    """For each of `step` columns in a row, the bits that it gives."""
    return [np.uint32(np.sum(1 << np.flatnonzero(STAGGER * _RING_OF_BIT % step == column))) for column in range(step)]


def _thinned(band: Array, step: int) -> Array:
    """Each run of `step` columns as one."""
    return reduce(or_, (band[:, column::step] & share for column, share in enumerate(_shares(step))))


def _lattice(codes: Array) -> Array:
    """Codes x COLUMNS words to codes x SHORT_WORDS."""
    halves = np.ascontiguousarray(codes).view("<u4")
    return np.hstack([_thinned(halves[:, band::2], step) for band, step in enumerate(STEPS)]).view("<u8")


def short_codes(records: Array) -> Array:
    return _lattice(records["bits"])


@lru_cache(maxsize=4)  # a search skims block after block with one probe
def _turned(template: bytes) -> tuple[Array, Array]:
    probe, turns = IrisCode.from_bytes(template), ROTATIONS[1:-1]
    return _lattice(probe.bits[turns]), _lattice(probe.mask[turns])


def skim(probe: IrisCode, short: Array) -> Array:
    """A rough score for each short code, good enough to pick those worth comparing in full."""
    return kernels.best_leads(*_turned(probe.to_bytes()), short).astype(np.float32)
