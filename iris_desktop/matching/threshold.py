"""How high a score earns a name, from a model of how strangers score by chance.

Beyond its 99th percentile, a stranger's score is modelled as exponential. That is heavier than the normal tail which
the central limit theorem suggests, so the model errs towards safety. A score is already the best over all rotations
or shifts, so those are counted in the fit. docs/accuracy.md has the fits and their checks.
"""

from dataclasses import dataclass
from math import log

from iris_desktop.settings import Strictness

TAIL_SHARE = 0.01


@dataclass(frozen=True)
class Tail:
    start: float  # the score that TAIL_SHARE of strangers exceed
    scale: float  # the rise in score that makes it e times rarer

    def score_at(self, chance: float) -> float:
        """The score that one stranger exceeds with this chance."""
        return self.start + self.scale * log(TAIL_SHARE / chance)

    def surprise(self, score: float) -> float:
        """Minus the logarithm of the chance that one stranger scores this well."""
        return (score - self.start) / self.scale - log(TAIL_SHARE)


# One iris against one template, in standard deviations. The start is just above the highest 99th percentile of any
# development set; the sets, each fitted on half its eyes, give scales of 0.18 to 0.27.
IRIS_TAIL = Tail(4.9, 0.27)
# One face against the best of one person's samples. The first follows the sets whose people are most alike, and decides
# names. The second follows a mixed crowd, and only decides whether someone is told that they are not enrolled.
REGION_TAIL = Tail(16.0, 2.7)
USUAL_REGION_TAIL = Tail(8.0, 2.5)

MAX_ATTEMPTS = 30  # searches by each matcher in one visit
TESTS_PER_ATTEMPT = 3  # each iris, and both together
MIN_GALLERY = 100  # iris templates; a smaller gallery gets no lower threshold
REGION_TESTS = 2  # the region alone, and with an iris
MIN_PEOPLE = 10  # likewise, for the region

# The modelled chance that a stranger's visit gets a name from the iris; and, at `standard`, from the eye region.
VISIT_RISK: dict[Strictness, float] = {"standard": 1e-4, "strict": 1e-6, "strictest": 1e-8}


def threshold(templates: int, strictness: Strictness = "standard") -> float:
    """The agreement that names someone by the iris."""
    return IRIS_TAIL.score_at(VISIT_RISK[strictness] / (MAX_ATTEMPTS * TESTS_PER_ATTEMPT * max(templates, MIN_GALLERY)))


def region_threshold(people: int) -> float:
    """The score that names someone by the eye region."""
    return REGION_TAIL.score_at(VISIT_RISK["standard"] / (MAX_ATTEMPTS * REGION_TESTS * max(people, MIN_PEOPLE)))


def joint_surprise(one: float, other: float, tries: int) -> float:
    """Two independent surprises as one that is as unlikely by chance (Fisher's method).

    `tries` is how many of the person's samples the second was free to choose from.
    """
    total = one + other
    return total - log((1 + total) * tries)


def joint_agreement(one: float, other: float, samples: int) -> float:
    """Two irises' agreement as that of one."""
    joint = joint_surprise(IRIS_TAIL.surprise(one), IRIS_TAIL.surprise(other), samples)
    return IRIS_TAIL.start + IRIS_TAIL.scale * (joint + log(TAIL_SHARE))
