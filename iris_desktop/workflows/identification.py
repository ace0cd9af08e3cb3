"""Live identification. A visit lasts while one face keeps offering a legible eye."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial

from iris_desktop.codes import EventKind, Evidence, Reason, Sign
from iris_desktop.gallery.records import Event, Person
from iris_desktop.matching.fusion import Face, Verdict, differ, support
from iris_desktop.matching.matchers import Codes
from iris_desktop.parallel import Inline
from iris_desktop.pipeline.analysis import Analysis, Pace
from iris_desktop.workflows.attempts import Attempts
from iris_desktop.workflows.challenge import Challenge
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.latest import Latest
from iris_desktop.workflows.outcome import NOBODY, Decision, decision_from, refusal_kind

HOLD = 0.4  # seconds that a decision outlives the last frame which bore it out
RETURN = 1.2  # seconds within which the same eye on the same track gets its name back without a new sign of life
VISIT_PAUSE = 3.0  # seconds without a legible eye that end a visit
ATTEMPTS_BEFORE_REFUSAL = 5


@dataclass(frozen=True)
class _Found:
    """A search's result."""

    verdict: Verdict
    decision: Decision  # drawn from the verdict anew at each frame
    samples: Sequence[Codes]  # the matched person's
    edition: int  # of the gallery that was searched


@dataclass
class _Bearing:
    """How the frames bear out the person found, by one matcher."""

    confirmed_at: float = float("-inf")
    agreeing: bool = False  # whether the last legible frame did, without which a blink keeps no name on show
    signs: dict[int, Sign] = field(default_factory=dict)  # by track, the sign of life that vouches for it

    def holds(self, time: float) -> bool:
        return time - self.confirmed_at <= HOLD

    def sign(self, tracks: frozenset[int]) -> Sign | None:
        return next((sign for track, sign in self.signs.items() if track in tracks), None)

    def observe(self, analysis: Analysis, agrees: bool, samples: Sequence[Codes], by_iris: bool) -> None:
        time = analysis.frame.time
        if time - self.confirmed_at > RETURN:
            self.signs.clear()
        self.agreeing = agrees if analysis.view.legible and not analysis.blinking else self.agreeing
        if agrees or (analysis.blinking and self.agreeing and self.holds(time)):
            self.confirmed_at = time
        if agrees and not self.sign(analysis.tracks):
            proofs = {track: analysis.life[track].proof_for(samples, by_iris) for track in analysis.tracks}
            self.signs = {track: proof.sign for track, proof in proofs.items() if proof}


@dataclass(eq=False)
class _Visit:
    tracks: frozenset[int]
    face: Face  # as last seen
    seen_at: float
    attempts: Attempts
    misses: int = 0  # searches since a name was last found
    refused_at: float = float("-inf")  # when a search last showed that they are not enrolled
    found: _Found | None = None
    iris: _Bearing = field(default_factory=_Bearing)
    region: _Bearing = field(default_factory=_Bearing)
    overruled_at: dict[str, float] = field(default_factory=dict)  # by person: when the iris last denied the region
    logged: set[str] = field(default_factory=set)  # the outcomes with a name
    withheld_for: Reason = Reason.NEEDS_SIGN_OF_LIFE  # why the name that was found was last kept back

    @property
    def confirmed_at(self) -> float:
        return max(self.iris.confirmed_at, self.region.confirmed_at)

    def forget(self) -> None:
        self.found, self.iris, self.region = None, _Bearing(), _Bearing()


class Identification:
    """Decides who is there, frame by frame. A name is given only while the frames and the gallery both bear it out."""

    def __init__(
        self,
        cache: GalleryCache,
        *,
        liveness: bool = True,
        claimed: str | None = None,
        challenge: Challenge | None = None,
        searcher: Executor | None = None,
        log: Callable[[Event], None] = lambda event: None,
    ) -> None:
        """With no `searcher`, searches run in line, so the outcome depends on the frames alone.

        With a `challenge`, that is the only sign of life which counts, and every name is a match.
        """
        self._cache, self._liveness, self._claimed, self._challenge = cache, liveness, claimed, challenge
        self._search, self._log = Latest[_Found](searcher or Inline()), log
        self._visit: _Visit | None = None
        self._unnamed: _Visit | None = None  # the last visit, if it ended with no name
        self._decision, self._decided_at = NOBODY, 0.0

    @property
    def pace(self) -> Pace:
        """How often unchanged eyes must be read. A search, a doubt or a challenge needs every frame."""
        visit = self._visit
        if self._search.busy or (self._challenge and self._challenge.showing):
            return Pace.EVERY_FRAME
        if visit is None or visit.seen_at < self._decided_at:
            return Pace.SETTLED
        found = visit.found
        if found and found.edition != self._cache.edition:
            return Pace.EVERY_FRAME
        if found and found.decision.person:
            return self._pace_once_found(visit, found.verdict)
        refused = found is not None and visit.misses >= ATTEMPTS_BEFORE_REFUSAL
        return Pace.SETTLED if refused or not visit.attempts.allowed(visit.face) else Pace.EVERY_FRAME

    def _pace_once_found(self, visit: _Visit, verdict: Verdict) -> Pace:
        shown = self._decision
        if shown.person is None:
            awaits_sign = shown.reasons == (Reason.NEEDS_SIGN_OF_LIFE,) and visit.confirmed_at == self._decided_at
            return Pace.WATCHING if awaits_sign else Pace.EVERY_FRAME
        if shown.person.expired or self._borne_out_at(visit) != self._decided_at:
            return Pace.EVERY_FRAME
        iris_awaits_sign = verdict.by_iris and visit.iris.agreeing and shown.outcome != "match"
        return Pace.WATCHING if iris_awaits_sign else Pace.SETTLED

    def _borne_out_at(self, visit: _Visit) -> float:
        """When a frame last agreed with the name on show, by the matcher that gave it."""
        by_iris = self._decision.outcome == "match" and self._decision.evidence != Evidence.EYE_REGION
        return visit.iris.confirmed_at if by_iris else visit.region.confirmed_at

    def observe(self, analysis: Analysis) -> Decision:
        if analysis.view.carried:
            return self.tick(analysis.frame.time)
        time, visit, face = analysis.frame.time, self._visit, analysis.view.face
        if visit and (not visit.tracks & analysis.tracks or time - visit.seen_at > VISIT_PAUSE):
            self.end_visit()
        if self._challenge:
            self._challenge.observe(analysis)
        if face:
            self._visit = self._visit or _Visit(analysis.tracks, face, time, self._attempts_left_to(face, time))
            self._visit.tracks, self._visit.face, self._visit.seen_at = analysis.tracks, face, time
        decision = self._step(self._visit, analysis) if self._visit else None
        decision = decision or Decision("unusable", reasons=analysis.view.reasons or (Reason.CHECKING,))
        self._decision, self._decided_at = replace(decision, liveness_checked=self._liveness), time
        return self._decision

    def tick(self, time: float) -> Decision:
        """The decision at this time, given that no newer frame has come."""
        visit = self._visit
        borne_out_at = self._borne_out_at(visit) if visit and self._decision.person else self._decided_at
        if time - borne_out_at > HOLD:
            self._decision = NOBODY
        if visit and time - visit.seen_at > VISIT_PAUSE:
            self.end_visit()
        if self._challenge:
            self._challenge.tick(time)
        return self._decision

    def end_visit(self) -> None:
        if (visit := self._visit) and not visit.logged and visit.found:
            decision = visit.found.decision
            if decision.person:
                failed = decision.person if visit.withheld_for == Reason.CHALLENGE_FAILED else None
                self._log_refusal(Decision("unusable", reasons=(visit.withheld_for,)), failed)
            elif visit.misses >= ATTEMPTS_BEFORE_REFUSAL:
                self._log_refusal(decision, decision.lapsed)
        if self._challenge:
            self._challenge.withdraw()
        if visit:
            self._unnamed = None if visit.logged else visit
        self._visit, self._decision = None, NOBODY

    def _log_refusal(self, decision: Decision, about: Person | None) -> None:
        kind = refusal_kind(decision.outcome, decision.reasons)
        self._log(Event(kind, about.id if about else None, {"reasons": decision.reasons}))

    def _attempts_left_to(self, face: Face, time: float) -> Attempts:
        """A moment out of view buys no new attempts. Only a face that is plainly another's starts afresh."""
        last, self._unnamed = self._unnamed, None
        returned = last and time - last.seen_at <= VISIT_PAUSE and not differ(face, last.face)
        return last.attempts if last and returned else Attempts()

    def _step(self, visit: _Visit, analysis: Analysis) -> Decision | None:
        if visit.found and visit.found.edition != self._cache.edition:
            # The gallery has changed. The old answer stands while a new one is sought, unless its person is gone.
            # So does that for someone expired, who may have used up their attempts while waiting to be renewed.
            named, lapsed = visit.found.decision.person, visit.found.decision.lapsed
            stands = self._cache.people.get(named.id) == named if named else lapsed and lapsed.id in self._cache.people
            if not stands:
                visit.forget()
        self._seek(visit, analysis)
        if visit.found:
            # An enrolment can expire with no change to the gallery, so no earlier decision is ever shown again.
            decision = decision_from(visit.found.verdict, analysis.view, self._cache, self._claimed)
            visit.found = replace(visit.found, decision=decision)
            if decision.person and (held := self._hold_name(visit, visit.found, analysis)):
                return held
        return self._refusal(visit, analysis)

    def _refusal(self, visit: _Visit, analysis: Analysis) -> Decision | None:
        if analysis.frame.time - visit.seen_at > HOLD:
            return None
        spent = () if visit.attempts.allowed(visit.face) else (Reason.OUT_OF_ATTEMPTS,)
        refused = visit.found.decision if visit.found and not visit.found.decision.person else None
        if refused and (spent or visit.misses >= ATTEMPTS_BEFORE_REFUSAL):
            return replace(refused, reasons=(*refused.reasons, *spent))
        return Decision("unusable", reasons=spent) if spent else None

    def _seek(self, visit: _Visit, analysis: Analysis) -> None:
        time, found, edition = analysis.frame.time, visit.found, self._cache.edition
        held = found if found and found.decision.person and time - visit.confirmed_at <= HOLD else None
        # A name on show is searched again when the gallery changes, which is no new try for a stranger, and when the
        # matcher that had no part in it begins to agree.
        free = held is not None and held.edition != edition
        wanted = held is None or free or self._could_add(held.verdict, visit, time)
        if wanted and analysis.view.legible and not self._search.busy:
            face = analysis.averaged_face if free else visit.attempts.allowed(analysis.averaged_face)
            if face and visit.attempts.due(face, time):
                visit.attempts.last_at = time
                visit.attempts.spend(() if free else face)
                self._search.ask((visit, edition), partial(self._find, face, analysis, edition))
        if answer := self._search.take((visit, self._cache.edition)):
            self._accept(visit, answer, time)

    @staticmethod
    def _could_add(verdict: Verdict, visit: _Visit, time: float) -> bool:
        if verdict.by_iris:
            return not verdict.by_region and not visit.iris.holds(time)
        return visit.iris.agreeing

    def _find(self, face: Face, analysis: Analysis, edition: int) -> _Found:
        """Runs on the searcher."""
        verdict = self._cache.identify(face)
        return _Found(
            verdict=verdict,
            decision=decision_from(verdict, analysis.view, self._cache, self._claimed),
            samples=self._cache.samples_of(verdict.person_id) if verdict.person_id else (),
            edition=edition,
        )

    def _accept(self, visit: _Visit, found: _Found, time: float) -> None:
        visit.overruled_at |= dict.fromkeys(found.verdict.overruled, time)
        denied_at = visit.overruled_at.get(found.verdict.person_id or "", float("-inf"))
        if not found.verdict.by_iris and time - denied_at <= VISIT_PAUSE:
            return  # a blink hides the iris, but does not unsay it
        before = visit.found.decision.person if visit.found else None
        missed = not found.verdict.matched and time - visit.confirmed_at <= RETURN
        if before and missed and visit.found and visit.found.edition == found.edition:
            return  # one poor frame of the same person, most likely
        if found.verdict.conclusive and not found.verdict.matched:
            visit.refused_at = time
        elif not (found.verdict.matched or found.verdict.mirrored) and self._refusal_stands(visit, found, time):
            found = replace(found, verdict=replace(found.verdict, conclusive=True))
        if found.decision.person != before:
            visit.forget()
            if before and visit.logged:  # someone else has taken their place, which is a new visit
                visit.logged, visit.attempts = set(), Attempts(1, 1, visit.attempts.last_at)
        visit.found, visit.misses = found, 0 if found.decision.person else visit.misses + 1

    @staticmethod
    def _refusal_stands(visit: _Visit, found: _Found, time: float) -> bool:
        """One poor frame does not take back "not enrolled", or a stranger's line would flicker."""
        return bool(visit.found and visit.found.edition == found.edition and time - visit.refused_at <= VISIT_PAUSE)

    def _hold_name(self, visit: _Visit, found: _Found, analysis: Analysis) -> Decision | None:
        """A search only proposes a name. It shows while the frames in hand still match that person."""
        now = support(analysis.view.face, found.samples)
        by_iris, by_region = now.by_iris, now.by_region()
        if not now or (not by_iris and any(eye.iris for eye in analysis.view.face)):
            lately = support(analysis.averaged_face, found.samples)
            by_iris, by_region = by_iris or lately.by_iris, by_region or lately.by_region()
        visit.iris.observe(analysis, by_iris, found.samples, by_iris=True)
        visit.region.observe(analysis, by_region, found.samples, by_iris=False)
        verdict, time, offers = found.verdict, analysis.frame.time, []
        if verdict.by_iris and visit.iris.holds(time):
            offers.append((visit.iris, found.decision))
        if verdict.by_region and visit.region.holds(time):
            evidence = Evidence.BOTH if visit.iris.holds(time) else Evidence.EYE_REGION
            offers.append((visit.region, replace(found.decision, outcome="recognised", evidence=evidence)))
        if not offers:
            return None
        if self._challenge and found.decision.person:
            obstacle = self._challenge.obstacle(found.decision.person.id, found.samples, analysis)
            if obstacle is None:
                return self._logged(visit, replace(offers[0][1], outcome="match", sign_of_life=Sign.CHALLENGE))
            visit.withheld_for = obstacle
        else:
            for bearing, decision in offers:
                sign = bearing.sign(analysis.tracks)
                if sign or not self._liveness:
                    return self._logged(visit, replace(decision, sign_of_life=sign if self._liveness else None))
        return Decision("unusable", reasons=(visit.withheld_for,))

    def _logged(self, visit: _Visit, decision: Decision) -> Decision:
        """A visit gets one line for its name, and a second if the iris confirms what the region found."""
        if decision.person and not visit.logged & {decision.outcome, "match"}:
            visit.logged.add(decision.outcome)
            details = {"evidence": decision.evidence, "sign_of_life": decision.sign_of_life}
            self._log(Event(EventKind(decision.outcome), decision.person.id, details))
        return decision
