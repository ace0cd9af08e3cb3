"""Turns agreement into a name, or into none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.matching.index import Candidates
from iris_desktop.matching.threshold import MIN_GALLERY, agreement_at, joint_agreement, threshold
from iris_desktop.methods import hamming
from iris_desktop.methods.iris_code import IrisCode
from iris_desktop.settings import Strictness

# A shared lid, reflection or sensor pattern agrees in one place or at one scale; an iris agrees all over and in both
# bands. These floors, as shares of the threshold, stop simulated reflections and cost the development sets little.
SPREAD_FLOOR = 0.5
BAND_FLOOR = 0.48
# A room mirrored in a dark iris agrees all over too. Under simulated ones, strangers' highest agreement rose by this
# much with the share of the pattern that is reflection, so the threshold follows it.
REFLECTION_FREE, REFLECTION_COST = 0.2, 11.0
# Where a grey picture hides that share, this one is assumed, and the fine band must keep up: a reflection is smoother.
ASSUMED_REFLECTION, FINE_SHARE = 0.6, 0.6

SAME_IRIS = agreement_at(1e-5)  # for one comparison where the answer is all but known, such as two frames in a row
OWN_SHARE = agreement_at(1e-4)  # what each eye must bring to a joint match


@dataclass(frozen=True)
class Verdict:
    person_id: str | None
    matched: tuple[str, ...]  # everyone whom the probe matches; a name needs exactly one
    ranking: dict[str, float]  # agreement by person, best first
    threshold: float


def _beyond_reflection(agreement: hamming.Agreement, reflection: Array) -> Array:
    """`reflection` is the lesser share of each pair, as only what both pictures hold can agree."""
    return agreement.overall - REFLECTION_COST * np.maximum(
        np.nan_to_num(reflection, nan=ASSUMED_REFLECTION) - REFLECTION_FREE, 0
    )


def _credible(agreement: hamming.Agreement, reflection: Array, level: float) -> Array:
    keeps_up = np.isfinite(reflection) | (agreement.fine >= FINE_SHARE * agreement.coarse)
    in_both_bands = np.minimum(agreement.coarse, agreement.fine) >= BAND_FLOOR * level
    everywhere = agreement.spread >= SPREAD_FLOOR * level
    return (_beyond_reflection(agreement, reflection) >= level) & everywhere & in_both_bands & keeps_up


def _passing(candidates: Candidates, level: float) -> dict[str, tuple[float, str]]:
    """Each person's best credible agreement at this level, and the sample that gave it."""
    reflection = np.fmin(candidates.reflection, candidates.probe.reflection)
    overall = _beyond_reflection(candidates.agreement, reflection)
    rows = np.flatnonzero(_credible(candidates.agreement, reflection, level))
    rising = rows[np.argsort(overall[rows])]
    return {candidates.people[row]: (float(overall[row]), candidates.samples[row]) for row in rising}


def rank(eyes: Sequence[Candidates]) -> dict[str, float]:
    scored = [pair for eye in eyes for pair in zip(eye.agreement.overall.tolist(), eye.people, strict=True)]
    ranking: dict[str, float] = {}
    for overall, person in sorted(scored, reverse=True):
        ranking.setdefault(person, overall)
    return ranking


def decide(eyes: Sequence[Candidates], templates: int, strictness: Strictness) -> Verdict:
    """Who, if anyone, owns these one or two eyes of one face, among this many templates."""
    level, ranking = threshold(templates, strictness), rank(eyes)
    evidence: dict[str, float] = {}
    for eye in eyes:
        for person, (overall, _) in _passing(eye, level).items():
            evidence[person] = max(overall, evidence.get(person, 0))
    if len(eyes) == 2:
        first, second = (_passing(eye, OWN_SHARE) for eye in eyes)
        for person in first.keys() & second.keys():
            joint = joint_agreement(first[person][0], second[person][0], eyes[1].people.count(person))
            if joint >= level and first[person][1] != second[person][1]:
                evidence[person] = max(joint, evidence.get(person, 0))
    matched = tuple(sorted(evidence, key=lambda person: -evidence[person]))
    if len(matched) != 1:
        return Verdict(None, matched, ranking, level)
    # Whatever lifts another person above chance is common to the gallery, and has lifted this one too.
    runner_up = next((overall for person, overall in ranking.items() if person != matched[0]), 0.0)
    if len(eyes) == 2 and all(eye.probe.reflection != 0 for eye in eyes):
        # One person's two dark irises are as unlike as strangers', but mirror the same room.
        runner_up = max(
            runner_up, float(hamming.agreement(eyes[0].probe, hamming.as_records([eyes[1].probe])).overall[0])
        )
    common = max(0.0, runner_up - agreement_at(0.05 / (len(eyes) * max(templates, MIN_GALLERY))))
    return Verdict(matched[0] if evidence[matched[0]] - common >= level else None, matched, ranking, level)


def same_iris(probe: IrisCode, known: Sequence[IrisCode], level: float = SAME_IRIS) -> Array:
    """For each known code, whether the probe shows the same iris."""
    records = hamming.as_records(known)
    return _credible(hamming.agreement(probe, records), np.fmin(records["reflection"], probe.reflection), level)


def group_irises(codes: Sequence[IrisCode]) -> list[list[int]]:
    """Indices of the codes, grouped so that a chain of likenesses joins each group."""
    records = hamming.as_records(codes)
    groups: list[list[int]] = []
    for index, code in enumerate(codes):
        alike = hamming.agreement(code, records[:index]).overall >= SAME_IRIS
        joined = [member for group in groups if alike[group].any() for member in group]
        groups = [*(group for group in groups if not alike[group].any()), [*joined, index]]
    return groups
