"""Compares iris codes over all rotations.

Agreement is counted in standard deviations: (bits alike - bits unlike) / sqrt(bits compared x redundancy). That gives
a covered or blurred iris the same spread of chance agreement as a clear one, so one threshold serves all.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.methods import kernels
from iris_desktop.methods.iris_code import COLUMNS, FEW_BITS, RECORD, SECTOR_WIDTH, SECTORS, SHIFTS, TURN, IrisCode

FULL_AGREEMENT = 30.0  # beyond what any code reaches against itself

ROTATIONS = (np.arange(COLUMNS) + np.arange(-TURN, TURN + 1)[:, None]) % COLUMNS
# NumPy is slow to sum along a short axis, so a sector's counts are summed by a product with this.
_EACH_BAND = np.tile(np.eye(2, dtype=np.float32), (SECTOR_WIDTH, 1))


@dataclass(frozen=True)
class Agreement:
    """Of one probe with each of several templates, in standard deviations."""

    overall: Array
    spread: Array  # without the two sectors that agree most
    coarse: Array
    fine: Array
    lead: Array  # of like over unlike bits, as a share of those compared


def as_records(codes: Sequence[IrisCode]) -> Array:
    return np.frombuffer(bytearray(b"".join(code.to_bytes() for code in codes)), RECORD)


def _best_shifts(leads: Array) -> Array:
    """Records x sectors. The whole code takes one shift, from which each sector may slip a column if that is better."""
    slipped = np.maximum(np.maximum(leads[:-2], leads[1:-1]), leads[2:])
    whole = slipped.sum(1, dtype=np.int16).argmax(0) + 1
    own, before, after = leads[whole + np.array([[0], [-1], [1]]), :, np.arange(len(whole))]
    return whole[:, None] + np.where(after > np.maximum(own, before), 1, np.where(before > own, -1, 0))


def _aligned(probe: IrisCode, records: Array) -> tuple[Array, Array]:
    """Records x sectors x words at the best alignment: the compared bits that differ, and all those compared."""
    own, own_mask = (words[ROTATIONS].reshape(SHIFTS, SECTORS, SECTOR_WIDTH) for words in (probe.bits, probe.mask))
    bits, mask = (records[field].reshape(-1, SECTORS, SECTOR_WIDTH) for field in ("bits", "mask"))
    sectors = _best_shifts(kernels.sector_leads(own, own_mask, bits, mask)) * SECTORS + np.arange(SECTORS)
    unlike, both = (words.reshape(-1, SECTOR_WIDTH).take(sectors, axis=0) for words in (own, own_mask))
    both &= mask
    unlike ^= bits
    unlike &= both
    return unlike, both


def _ones_by_band(words: Array) -> Array:
    """Records x sectors x bands."""
    halves = np.bitwise_count(words.view("<u4")).reshape(-1, 2 * SECTOR_WIDTH)
    return (halves @ _EACH_BAND).astype(np.int16).reshape(-1, SECTORS, 2)


def agreement(probe: IrisCode, records: Array) -> Agreement:
    unlike, compared = map(_ones_by_band, _aligned(probe, records))
    counts = np.stack([compared - 2 * unlike, compared]).transpose(0, 3, 2, 1).copy()  # 2 x bands x sectors x records
    redundancy = np.sqrt(probe.redundancy * records["redundancy"])

    def deviations(part: Array) -> Array:
        return np.asarray(part[0] / np.sqrt((part[1] + FEW_BITS) * redundancy))

    sectors, bands = counts[:, 0] + counts[:, 1], counts.sum(2)
    strongest = np.take_along_axis(sectors, np.argsort(sectors[:1], axis=1, kind="stable")[:, -2:], axis=1)
    whole = bands[:, 0] + bands[:, 1]
    return Agreement(
        overall=deviations(whole),
        spread=deviations(whole - strongest.sum(1)),
        coarse=deviations(bands[:, 0]),
        fine=deviations(bands[:, 1]),
        lead=whole[0] / np.maximum(whole[1], 1),
    )


def distance[Score: (float, Array)](overall: Score) -> Score:
    """Agreement on the scale of a Hamming distance: near 0.44 for strangers, towards 0 for one eye."""
    return 0.5 * (1 - overall / FULL_AGREEMENT)


def bit_planes(words: Array) -> Array:
    """A code's words as a 64 x COLUMNS array of bits."""
    return (
        np.unpackbits(np.ascontiguousarray(words).view(np.uint8), bitorder="little").reshape(COLUMNS, 64).T.astype(bool)
    )


def disagreement(probe: IrisCode, template: IrisCode) -> tuple[Array, Array]:
    """At the best alignment: the bits that differ, and the bits that were compared."""
    unlike, compared = _aligned(probe, as_records([template]))
    return bit_planes(unlike[0]), bit_planes(compared[0])
