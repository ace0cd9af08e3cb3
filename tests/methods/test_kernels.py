import numpy as np
import pytest

from iris_desktop.methods import kernels, short_code
from iris_desktop.methods.iris_code import RECORD, SECTOR_WIDTH, SECTORS, SHIFTS, IrisCode


def words(*shape, seed):
    return np.random.default_rng(seed).integers(0, 2**64, shape, np.uint64)


def signs(bits, mask):
    """Each bit as plus or minus one, or zero where it is masked."""
    bits, mask = (np.unpackbits(one.view(np.uint8), axis=-1).astype(int) for one in (bits, mask))
    return (2 * bits - 1) * mask


@pytest.fixture(params=["plain", "compiled"], autouse=True)
def runner(request, monkeypatch):
    if request.param == "compiled":
        kernels.prepare_for(kernels.WORTH_COMPILING)
        assert kernels._compiled
    else:
        monkeypatch.setattr(kernels, "_compiled", {})


@pytest.mark.parametrize("templates", [0, 1, 7])
def test_a_sectors_lead_is_the_product_of_the_two_codes_signs(templates, monkeypatch):
    monkeypatch.setattr(kernels, "AT_ONCE", 3)
    probe, others = words(2, SHIFTS, SECTORS, SECTOR_WIDTH, seed=0), words(2, templates, SECTORS, SECTOR_WIDTH, seed=1)
    expected = np.einsum("hsb,tsb->hst", signs(*probe), signs(*others))
    assert np.array_equal(kernels.sector_leads(*probe, *others), expected)


@pytest.mark.parametrize("templates", [0, 1, 7])
def test_a_short_codes_lead_is_its_best_over_the_turns(templates):
    probe, short = words(2, kernels.TURNS, kernels.SHORT_WORDS, seed=0), words(templates, kernels.SHORT_WORDS, seed=1)
    expected = (signs(short, short | ~short) @ signs(*probe).T).max(1)
    assert np.array_equal(kernels.best_leads(*probe, short), expected)


@pytest.mark.parametrize("columns", [-7, 0, 3, 7])
def test_a_skim_finds_every_bit_alike_in_a_turned_copy(columns):
    records = np.ones(20, RECORD)
    records["bits"], records["mask"] = words(*records["bits"].shape, seed=0), 2**64 - 1
    probe = IrisCode.from_record(records[11])
    records["bits"][11] = np.roll(probe.bits, columns)
    scores = short_code.skim(probe, short_code.short_codes(records))
    assert scores[11] == 64 * kernels.SHORT_WORDS
    assert np.delete(scores, 11).max() < scores[11] / 5
