"""Weighs the iris against the eye region. Nothing else decides who a face is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from iris_desktop.codes import Evidence
from iris_desktop.matching import iris_rules, region_rules
from iris_desktop.matching.iris_rules import IrisCandidates
from iris_desktop.matching.matchers import Codes
from iris_desktop.matching.region_rules import LIKE_REGION, SAME_REGION, UNLIKE_REGION, RegionCandidates
from iris_desktop.matching.threshold import (
    IRIS_TAIL,
    MIN_GALLERY,
    MIN_PEOPLE,
    REGION_TAIL,
    USUAL_REGION_TAIL,
    joint_surprise,
    region_threshold,
    threshold,
)
from iris_desktop.methods import eye_region
from iris_desktop.segmentation.quality import USABLE_CHANCE
from iris_desktop.settings import Strictness

NEAR_MISS = 0.04  # a score that only this share of strangers reach with anyone in the gallery is no sure "no"

type Face = Sequence[Codes]  # one or two eyes


@dataclass(frozen=True)
class Support:
    """How a face bears out one person, whose samples are all that it was compared with."""

    iris: bool  # an iris is theirs
    region: float | None  # its score; None if there was nothing to compare
    iris_objects: bool  # a readable iris is not the one that they enrolled on that side
    region_objects: bool  # the iris is dark, and a clear eye region is not theirs

    @property
    def by_iris(self) -> bool:
        return self.iris and not self.region_objects

    @property
    def forbidden(self) -> bool:
        """Whether the iris forbids the region to name them."""
        return self.iris_objects and not self.iris

    def by_region(self, level: float = SAME_REGION) -> bool:
        return self.region is not None and self.region >= level and not self.forbidden

    def __bool__(self) -> bool:
        return self.by_iris or self.by_region()


@dataclass(frozen=True)
class Verdict:
    person_id: str | None = None
    evidence: Evidence | None = None  # for that person
    by_iris: bool = False  # the iris would have named them by itself
    by_region: bool = False  # the region would have, with or without some help from the iris
    matched: tuple[str, ...] = ()  # everyone whom the face matches; a name needs exactly one
    overruled: tuple[str, ...] = ()  # those whom the region would have named, but for a readable iris
    # With no name:
    ambiguous: bool = False  # it matches someone, but another comes too near
    conclusive: bool = False  # anyone enrolled would have been named
    needs_iris: bool = False  # the strictness, or someone enrolled with no region, calls for an iris
    mirrored: bool = False  # its mirror image matches someone
    iris_ranking: dict[str, float] = field(default_factory=dict)  # agreement by person, best first
    region_ranking: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Policy:
    """What may give a name. A matcher that may not can still forbid one."""

    strictness: Strictness = "standard"
    only: Evidence | None = None

    @property
    def iris_names(self) -> bool:
        return self.only != Evidence.EYE_REGION

    @property
    def region_names(self) -> bool:
        return self.only != Evidence.IRIS and self.strictness == "standard"


@dataclass(frozen=True)
class Extent:
    """How much a gallery holds."""

    people: int
    iris_templates: int
    with_iris: int  # people
    with_region: int


def readable(eye: Codes) -> bool:
    """Whether this iris would match its owner's."""
    return eye.iris is not None and eye.iris.chance >= USABLE_CHANCE


def region_chance(face: Face) -> float:
    """The chance that this face's region would name its owner."""
    strengths = [eye.region.strength for eye in face if eye.region]
    return eye_region.chance(region_rules.face_score(strengths)) if strengths else 0.0


def _both_clear(face: Face, known: Sequence[Codes]) -> bool:
    clearest = max((region_chance([one] * len(face)) for one in known), default=0)
    return min(region_chance(face), clearest) >= USABLE_CHANCE


def _iris_objects(eye: Codes, known: Sequence[Codes]) -> bool:
    if not (eye.iris and eye.region and readable(eye)):
        return False
    if not any(one.region and one.region.left == eye.region.left and readable(one) for one in known):
        return False
    return iris_rules.unlike(eye.iris, [one.iris for one in known if one.iris])


def support(face: Face, known: Sequence[Codes]) -> Support:
    irises, regions = [one.iris for one in known if one.iris], [one.region for one in known if one.region]
    region = region_rules.likeness([eye.region for eye in face if eye.region], regions)
    probes = [eye.iris for eye in face if eye.iris]
    dark = bool(probes) and all(map(iris_rules.is_dark, probes))
    return Support(
        iris=bool(irises) and any(iris_rules.same_iris(probe, irises).any() for probe in probes),
        region=region,
        iris_objects=any(_iris_objects(eye, known) for eye in face),
        region_objects=dark and region is not None and region < UNLIKE_REGION and _both_clear(face, known),
    )


def differ(face: Face, other: Sequence[Codes], level: float = LIKE_REGION) -> bool:
    """Whether a face is plainly not the person in some other samples. Doubt gives False."""
    theirs = support(face, other)
    if theirs.iris:
        return False
    if theirs.region is not None and _both_clear(face, other):
        return theirs.iris_objects or theirs.region < level
    # With no region to tell the side, one unlike iris may be the same person's other eye.
    return theirs.iris_objects or (len(other) == 2 and all(map(readable, other)) and any(map(readable, face)))


def _by_region(regions: dict[str, float], irises: Sequence[IrisCandidates], people: int) -> dict[str, Evidence]:
    """Everyone whom the region names, alone or with the help of an iris that is not enough by itself."""
    level, named = region_threshold(people), {}
    helping = iris_rules.helping(irises)
    for person, score in regions.items():
        if score >= level:
            named[person] = Evidence.BOTH if person in helping else Evidence.EYE_REGION
        elif score >= SAME_REGION and person in helping:
            joint = joint_surprise(REGION_TAIL.surprise(score), *helping[person])
            if joint >= REGION_TAIL.surprise(level):
                named[person] = Evidence.BOTH
    return named


def _stands_out(person: str, regions: dict[str, float], people: int) -> bool:
    """Whatever lifts another person above chance is common to the gallery, and has lifted this one too."""
    runner_up = next((score for other, score in regions.items() if other != person), 0.0)
    common = runner_up - REGION_TAIL.score_at(0.05 / max(people, MIN_PEOPLE))
    return common <= 0 or regions[person] - common >= region_threshold(people)


def _conclusive(
    face: Face, irises: dict[str, float], regions: dict[str, float], extent: Extent, policy: Policy
) -> bool:
    """Whether everyone enrolled was compared by a matcher that could have named them, and nobody came near."""
    iris_near = max(irises.values(), default=0) >= IRIS_TAIL.score_at(
        NEAR_MISS / max(extent.iris_templates, MIN_GALLERY)
    )
    region_near = max(regions.values(), default=0) >= USUAL_REGION_TAIL.score_at(NEAR_MISS / max(extent.people, 1))
    by_iris = policy.iris_names and any(map(readable, face)) and not iris_near
    by_region = policy.region_names and region_chance(face) >= USABLE_CHANCE and not region_near
    if by_iris and (by_region or extent.with_iris == extent.people):
        return True
    return by_region and extent.with_region == extent.people and not iris_near


def fuse(
    face: Face,
    irises: Sequence[IrisCandidates],
    regions: Sequence[RegionCandidates],
    samples_of: Callable[[str], Sequence[Codes]],
    extent: Extent,
    policy: Policy,
) -> Verdict:
    """Who, if anyone, this face is, given each matcher's candidates for each of its eyes."""
    iris_ranking, region_ranking = iris_rules.rank(irises), region_rules.rank(regions)
    vouching = region_rules.vouching_level([eye.probe for eye in regions])
    vouched = {person for person, score in region_ranking.items() if score >= vouching}
    level = threshold(extent.iris_templates, policy.strictness)
    iris_names = iris_rules.matches(irises, level, vouched, region_ranking.keys() - vouched)
    region_names = _by_region(region_ranking, irises, extent.people)

    supports = {person: support(face, samples_of(person)) for person in iris_names.keys() | region_names.keys()}
    iris_names = {person: score for person, score in iris_names.items() if not supports[person].region_objects}
    overruled = tuple(person for person in region_names if supports[person].forbidden)
    region_names = {person: kind for person, kind in region_names.items() if person not in overruled}
    matched = tuple(iris_names | region_names)

    by_iris = by_region = False
    if len(iris_names) == 1 == len(matched) and policy.iris_names:
        by_iris = iris_rules.stands_out(matched[0], iris_names[matched[0]], irises, extent.iris_templates, level)
    if len(region_names) == 1 == len(matched) and policy.region_names:
        by_region = _stands_out(matched[0], region_ranking, extent.people)
    evidence = None
    if by_iris:
        evidence = Evidence.BOTH if region_names else Evidence.IRIS
    elif by_region:
        evidence = region_names[matched[0]]
    return Verdict(
        person_id=matched[0] if evidence else None,
        evidence=evidence,
        by_iris=by_iris,
        by_region=by_region,
        matched=matched,
        overruled=overruled,
        ambiguous=not evidence and (len(matched) > 1 or (bool(iris_names) and policy.iris_names)),
        conclusive=_conclusive(face, iris_ranking, region_ranking, extent, policy),
        needs_iris=not policy.region_names or extent.with_region < extent.people,
        iris_ranking=iris_ranking,
        region_ranking=region_ranking,
    )
