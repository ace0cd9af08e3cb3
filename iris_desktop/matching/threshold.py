"""How much agreement earns a name, from a model of how well strangers agree by chance.

Beyond its 99th percentile, the agreement of two different irises is modelled as exponential. That is heavier than the
normal tail which the central limit theorem suggests, so the model errs towards safety. Agreement is already the best
over all rotations, so those are counted in the fit. docs/accuracy.md has the fit and its check.
"""

from math import log

from iris_desktop.settings import Strictness

TAIL_SHARE = 0.01
TAIL_START = 4.9  # standard deviations; just above the highest 99th percentile of any development set
TAIL_SCALE = 0.27  # the sets, each fitted on half its eyes, give 0.23 to 0.28

MAX_ATTEMPTS = 30  # searches in one visit
TESTS_PER_ATTEMPT = 3  # each eye, and both together
MIN_GALLERY = 100  # templates; a smaller gallery gets no lower threshold

# The modelled chance that a stranger's visit gets any name.
VISIT_RISK: dict[Strictness, float] = {"standard": 1e-4, "strict": 1e-6, "strictest": 1e-8}


def agreement_at(chance: float) -> float:
    """The agreement that one pair of strangers exceeds with this chance."""
    return TAIL_START + TAIL_SCALE * log(TAIL_SHARE / chance)


def surprise(agreement: float) -> float:
    """Minus the logarithm of the chance that one pair of strangers agrees this well."""
    return (agreement - TAIL_START) / TAIL_SCALE - log(TAIL_SHARE)


def threshold(templates: int, strictness: Strictness = "standard") -> float:
    return agreement_at(VISIT_RISK[strictness] / (MAX_ATTEMPTS * TESTS_PER_ATTEMPT * max(templates, MIN_GALLERY)))


def joint_agreement(one: float, other: float, samples: int) -> float:
    """Two eyes' agreement as that of one eye which is as unlikely by chance (Fisher's method).

    `samples` is how many the person has, each of which gave the second eye another try.
    """
    total = surprise(one) + surprise(other)
    return TAIL_START + TAIL_SCALE * (total - log((1 + total) * samples) + log(TAIL_SHARE))
