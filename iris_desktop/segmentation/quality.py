"""How fit an eye is for matching, after ISO/IEC 29794-6 where it applies."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import exp, inf, log

from iris_desktop.segmentation.eye import Eye
from iris_desktop.segmentation.measures import Measures


@dataclass(frozen=True)
class Limit:
    measure: str
    unit: str
    low: float
    high: float
    reason: str  # a stable code


# In the order in which they are best put right. Beyond any one, an iris has no chance and is not searched.
LIMITS = (
    Limit("size", "px", 50, inf, "too_small"),
    Limit("usable area", "%", 35, inf, "covered"),
    Limit("exposure", "grey", 18, inf, "too_dark"),
    Limit("saturation", "%", -inf, 35, "too_bright"),
    Limit("glare", "%", -inf, 35, "glare"),
    Limit("reflection", "%", -inf, 85, "reflections"),
    Limit("gaze", "°", -inf, 33, "looking_away"),
    Limit("motion blur", "% of radius", -inf, 2.8, "moving"),
    Limit("focus", "% of radius", -inf, 5.5, "blurred"),
    Limit("pupil ratio", "%", 12, 75, "pupil_size"),
    Limit("contrast", "%", 1.5, inf, "low_contrast"),
    Limit("texture", "× noise", 1.25, inf, "no_texture"),
    Limit("coarseness", "× fine", 1.4, inf, "no_texture"),
    Limit("pattern", "× least", 1.0, inf, "no_texture"),
)
MIN_DIAMETER = LIMITS[0].low


@dataclass(frozen=True)
class Shortfall:
    """What a measure costs an iris, in log odds of matching, for each factor of e that it falls short of `ample`."""

    measure: str
    ample: float
    cost: float  # negative where less is better
    reason: str

    def of(self, values: Mapping[str, float]) -> float:
        return max(0.0, self.cost * log(self.ample / max(values[self.measure], 0.1)))


# Rounded from a logistic fit of whether pairs of pictures match; docs/accuracy.md has the check.
SHORTFALLS = (
    Shortfall("size", 200, 2.0, "too_small"),
    Shortfall("usable area", 100, 10.0, "covered"),
    Shortfall("exposure", 90, 3.5, "too_dark"),
    Shortfall("texture", 9, 1.8, "no_texture"),
    Shortfall("focus", 2, -4.4, "blurred"),
)
AMPLE_LOG_ODDS = 8.6  # of an iris that falls short in nothing
REFLECTION_COST = 0.045  # for each per cent
USABLE_CHANCE = 0.5
DIM_IRIS = 18  # grey level


@dataclass(frozen=True)
class Quality:
    """An eye's measures, and each matcher's chance of naming its owner from this picture."""

    values: Mapping[str, float]  # by measure
    region_chance: float = 0.0
    sketched: bool = False  # the segmenter could not outline the iris

    def margin(self, limit: Limit) -> float:
        """How far inside its limit a measure lies, as a share of the limit. Negative fails."""
        value = self.values[limit.measure]
        return min(value / limit.low - 1 if limit.low > 0 else inf, 1 - value / limit.high if limit.high < inf else inf)

    @cached_property
    def _broken_limits(self) -> tuple[str, ...]:
        broken = tuple(dict.fromkeys(limit.reason for limit in LIMITS if self.margin(limit) < 0))
        return broken or (("low_contrast",) if self.sketched else ())

    @cached_property
    def _costs(self) -> dict[str, float]:
        costs = {shortfall.reason: shortfall.of(self.values) for shortfall in SHORTFALLS}
        return costs | {"reflections": REFLECTION_COST * self.values["reflection"]}

    @property
    def iris_chance(self) -> float:
        if self.values["size"] < MIN_DIAMETER or self._broken_limits:  # the size spares the costly measures
            return 0.0
        return 1 / (1 + exp(sum(self._costs.values()) - AMPLE_LOG_ODDS))

    @property
    def iris_reasons(self) -> tuple[str, ...]:
        """What most keeps the iris from matching; empty if it probably would."""
        if self.iris_chance >= USABLE_CHANCE:
            return ()
        if self.values["size"] < MIN_DIAMETER:  # so small an iris tells nothing of texture or focus
            return ("too_small",)
        return self._broken_limits or (max(self._costs, key=self._costs.__getitem__),)

    @property
    def usable(self) -> bool:
        """Whether an enrolled person would probably be named from it."""
        return max(self.iris_chance, self.region_chance) >= USABLE_CHANCE

    @property
    def reasons(self) -> tuple[str, ...]:
        """What to put right; empty if it is usable."""
        if self.usable:
            return ()
        if self.iris_reasons == ("too_small",) and self.values["exposure"] < DIM_IRIS:
            return ("too_dark", "too_small")  # light may serve the region better than leaning in
        return self.iris_reasons

    @property
    def merit(self) -> float:
        """For choosing between pictures of one eye: more iris and more pattern in it, or else a clearer region."""
        if not self.iris_chance:
            return self.region_chance
        return self.values["usable area"] * self.values["texture"] / (2 + self.values["focus"])


def measure_quality(eye: Eye) -> Quality:
    return Quality(Measures(eye), sketched=eye.sketched)
