"""Error rates from distances, after ISO/IEC 19795-1. A failed picture has infinite distance, so it is a rejection."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from iris_desktop.arrays import Array

FIXED_FMRS = (0.01, 0.001, 0.0001)
RESAMPLES = 200
RESAMPLED_PAIRS = 60_000  # of each kind in a resample; the figures themselves use all
# By the rule of three, a rate needs enough pairs for three errors. Each pair is compared both ways round.
MIN_FALSE_MATCHES = 2 * 3


@dataclass(frozen=True)
class Pairs:
    """Comparisons in order of distance, with the eye behind each side."""

    distances: Array
    probe_eyes: Array
    gallery_eyes: Array

    @classmethod
    def sorted(cls, distances: Array, probe_eyes: Array, gallery_eyes: Array) -> Pairs:
        distances = np.nan_to_num(distances, nan=np.inf, posinf=np.inf)
        order = np.argsort(distances)
        return cls(distances[order], probe_eyes[order], gallery_eyes[order])

    def thinned(self, most: int) -> Pairs:
        step = -(-len(self.distances) // most)
        return Pairs(*(values[step // 2 :: step] for values in (self.distances, self.probe_eyes, self.gallery_eyes)))


def error_curve(genuine: Pairs, impostor: Pairs, eye_weights: Array | None = None) -> tuple[Array, Array]:
    """FMR and FNMR as the threshold rises through the genuine distances, from accepting nothing."""
    genuine_weights, impostor_weights = np.ones(len(genuine.distances)), np.ones(len(impostor.distances))
    if eye_weights is not None:
        genuine_weights = eye_weights[genuine.probe_eyes]
        impostor_weights = eye_weights[impostor.probe_eyes] * eye_weights[impostor.gallery_eyes]
    thresholds = np.append(-np.inf, genuine.distances[np.isfinite(genuine.distances)])

    def accepted(pairs: Pairs, weights: Array) -> Array:
        total = np.append(0, np.cumsum(weights))
        return np.asarray(total[np.searchsorted(pairs.distances, thresholds, "right")] / max(total[-1], 1))

    return accepted(impostor, impostor_weights), 1 - accepted(genuine, genuine_weights)


def rate_name(fmr: float) -> str:
    return f"fnmr_at_fmr_{fmr:g}"


def pairs_needed(fmr: float) -> int:
    return round(MIN_FALSE_MATCHES / fmr)


def rates(fmr: Array, fnmr: Array) -> dict[str, float]:
    at_fmr = {rate_name(limit): float(fnmr[fmr <= limit].min()) for limit in FIXED_FMRS}
    return {"eer": float(np.maximum(fmr, fnmr).min()), **at_fmr}


def decidability(genuine: Array, impostor: Array) -> float | None:
    """Daugman's d', over the pairs that could be compared."""
    genuine, impostor = (distances[np.isfinite(distances)].astype(np.float64) for distances in (genuine, impostor))
    spread = np.sqrt((genuine.var() + impostor.var()) / 2) if len(genuine) and len(impostor) else 0
    return float((impostor.mean() - genuine.mean()) / spread) if spread else None


def resampled_eyes(eyes: int) -> Array:
    """How often each eye is drawn in each resample. Pairs share eyes, so eyes are the independent unit."""
    return np.random.default_rng(0).multinomial(eyes, np.full(eyes, 1 / eyes), RESAMPLES).astype(np.float64)


def with_interval(value: float, resampled: Array | list[float]) -> dict[str, float]:
    low, high = np.quantile(resampled, (0.025, 0.975)).tolist()
    return {"value": value, "low": min(low, value), "high": max(high, value)}


def share(hits: Array, eyes: Array, draws: Array) -> dict[str, float] | None:
    """The share of trials that are hits, with its interval; None if there were none."""
    if not len(hits):
        return None
    won, tried = (draws @ np.bincount(eyes, weights, draws.shape[1]) for weights in (hits, None))
    return with_interval(float(hits.mean()), won[tried > 0] / tried[tried > 0])


def verification(genuine: Pairs, impostor: Pairs, draws: Array) -> dict[str, Any] | None:
    """A rate that has too few pairs behind it is None."""
    if not len(genuine.distances) or not len(impostor.distances):
        return None
    own, others = genuine.thinned(RESAMPLED_PAIRS), impostor.thinned(RESAMPLED_PAIRS)
    resampled = [rates(*error_curve(own, others, weights)) for weights in draws if weights[own.probe_eyes].any()]
    figures = rates(*error_curve(genuine, impostor))
    too_few = [rate_name(fmr) for fmr in FIXED_FMRS if len(impostor.distances) < pairs_needed(fmr)]
    return {
        "genuine_pairs": len(genuine.distances),
        "impostor_pairs": len(impostor.distances),
        "d_prime": decidability(genuine.distances, impostor.distances),
        **{name: with_interval(value, [one[name] for one in resampled]) for name, value in figures.items()},
        **dict.fromkeys(too_few),
    }


def ranks(distances: Array, truth: Array) -> Array:
    """Per probe (row), the place of its own eye (column `truth`). Ties go against it; a failure has no place."""
    own = distances[np.arange(len(truth)), truth]
    return np.where(np.isfinite(own), (distances <= own[:, None]).sum(1), np.inf)
