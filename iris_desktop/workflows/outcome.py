"""What identification says about a picture or a moment."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from iris_desktop.codes import EventKind, Evidence, Reason, Sign
from iris_desktop.gallery.records import Person
from iris_desktop.matching.fusion import Verdict
from iris_desktop.methods.hamming import distance
from iris_desktop.pipeline.view import View
from iris_desktop.workflows.gallery_cache import GalleryCache


@dataclass(frozen=True)
class Decision:
    """Who is there, or why nobody is named. Only a match may open a door."""

    outcome: Literal["match", "recognised", "no_match", "unusable"]
    person: Person | None = None  # for the first two
    reasons: tuple[Reason, ...] = ()
    distance: float | None = None  # of the best candidate's iris code
    liveness_checked: bool = False
    evidence: Evidence | None = None  # with a person
    sign_of_life: Sign | None = None  # that the name had
    lapsed: Person | None = None  # who would have been named, had their enrolment not expired

    def same_as(self, other: Decision) -> bool:
        return (self.outcome, self.person) == (other.outcome, other.person)


NOBODY = Decision("unusable", reasons=(Reason.NO_EYE,))


def refusal_kind(outcome: str, reasons: Collection[str]) -> EventKind:
    """What a decision with no name is called, in the log and on screen."""
    if Reason.EXPIRED in reasons:
        return EventKind.EXPIRED
    if {Reason.NOT_CLAIMED, Reason.AMBIGUOUS, Reason.CHALLENGE_FAILED}.intersection(reasons):
        return EventKind.NOT_VERIFIED
    return EventKind(outcome)


def decision_from(verdict: Verdict, view: View, cache: GalleryCache, claimed: str | None = None) -> Decision:
    """`view` is the source of advice, and `claimed` the id of the one person who may be named."""
    best = next((float(distance(agreement)) for agreement in verdict.iris_ranking.values()), None)
    person = cache.people.get(verdict.person_id or "")
    if verdict.mirrored:
        return Decision("unusable", reasons=(Reason.MIRRORED,), distance=best)
    if person is None and verdict.ambiguous:
        return Decision("no_match", reasons=(Reason.AMBIGUOUS,), distance=best)
    if person is None and verdict.conclusive:
        return Decision("no_match", distance=best)
    if person is None:
        unmet = view.iris_reasons if verdict.needs_iris else ()
        return Decision("unusable", reasons=view.reasons or unmet or (Reason.UNSURE,), distance=best)
    if claimed not in (None, person.id):
        return Decision("no_match", reasons=(Reason.NOT_CLAIMED,), distance=best)
    if person.expired:
        return Decision("no_match", reasons=(Reason.EXPIRED,), distance=best, lapsed=person)
    outcome: Literal["match", "recognised"] = "match" if verdict.by_iris else "recognised"
    return Decision(outcome, person=person, distance=best, evidence=verdict.evidence)


def identify_still(view: View, cache: GalleryCache, claimed: str | None = None) -> Decision:
    if not view.legible:
        return Decision("unusable", reasons=view.reasons)
    return decision_from(cache.identify(view.face), view, cache, claimed)
