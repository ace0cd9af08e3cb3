"""Live enrolment: gathers agreeing samples of each eye, a sign of life, a fresh check and a few turns of the head."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from iris_desktop.codes import Reason
from iris_desktop.matching.fusion import readable, support
from iris_desktop.matching.iris_rules import same_iris
from iris_desktop.matching.matchers import Codes
from iris_desktop.matching.region_rules import LIKE_REGION, TYING_REGION, adds_a_view
from iris_desktop.matching.threshold import threshold
from iris_desktop.pipeline.analysis import Analysis
from iris_desktop.pipeline.gaze import look_of
from iris_desktop.pipeline.view import Sighting, View
from iris_desktop.settings import Strictness
from iris_desktop.workflows.shots import RefusedError, Shot, one_face, shoot, shots_in_photo

SAMPLES = 3  # of each eye
TURNS = 2  # more, of an eye whose iris cannot be read
TURN_SECONDS = 3.0  # that those are waited for; someone who cannot turn their head is enrolled without them
SPACING = 0.35  # seconds between samples, so that they differ
BLINKING = 0.6  # share of its widest opening under which an eye gives no sample
CHECK_DELAY = 0.5  # seconds after the last sample before a frame counts as a fresh capture
MISSES = 10  # frames in a row that disagree with the samples, after which the eye starts again
OTHER_EYE_WAIT = 3.0  # seconds that a finished eye waits for its partner
AWAY_SECONDS = 2.0
PATIENCE = 25.0  # seconds without finishing, after which the person gets advice


@dataclass(frozen=True)
class Capture:
    """How far a guided capture has come. Its shots are of one face."""

    stage: Literal["capturing", "done", "failed"]
    progress: float = 0.0  # 0 to 1
    reasons: tuple[Reason, ...] = ()  # what holds it up, or why it failed
    shots: tuple[Shot, ...] = ()


@dataclass(eq=False)
class _Eye:
    shots: list[Shot] = field(default_factory=list)
    shot_at: float = float("-inf")
    agreed_at: float = float("-inf")  # when a frame last showed this eye
    sound_at: float = float("inf")  # when it had its samples, its sign of life and its check
    partner: _Eye | None = None  # the other eye, once a single frame has shown both on one face
    last: Codes | None = None  # of the last frame that showed this eye
    widest: float = 0.0  # its opening so far, as in `Look`
    turns: int = 0  # shots that were kept for their angle
    misses: int = 0
    live: bool = False
    checked: bool = False

    @property
    def codes(self) -> list[Codes]:
        return [shot.codes for shot in self.shots]

    @property
    def irises(self) -> int:
        return sum(shot.codes.iris is not None for shot in self.shots)

    @property
    def needs_turns(self) -> bool:
        """Whether it will be known by its region, which changes with the angle as an iris does not."""
        return any(one.region for one in self.codes) and not any(map(readable, self.codes))

    @property
    def sound(self) -> bool:
        """Enough to enrol, though more angles would help."""
        return len(self.shots) >= SAMPLES and self.live and self.checked

    @property
    def finished(self) -> bool:
        varied = self.turns >= TURNS if self.needs_turns else self.irises >= SAMPLES
        return self.sound and (varied or self.agreed_at - self.sound_at >= TURN_SECONDS)

    @property
    def progress(self) -> float:
        return (min(len(self.shots), SAMPLES) + self.live + self.checked + self.finished) / (SAMPLES + 3)

    def lacks(self, codes: Codes) -> bool:
        return len(self.shots) < SAMPLES or (codes.iris is not None and self.irises < SAMPLES)

    def is_a_turn(self, codes: Codes) -> bool:
        regions = [one.region for one in self.codes if one.region]
        return self.needs_turns and self.turns < TURNS and adds_a_view(codes.region, regions)


class GuidedCapture:
    """Saves nothing: it only hands back shots."""

    def __init__(
        self,
        iris_templates: int,
        strictness: Strictness,
        *,
        liveness: bool = True,
        camera: str | None = None,
        patience: float = PATIENCE,
    ) -> None:
        """Irises must agree with each other as well as a gallery of this size and strictness will ask of them."""
        self._level, self._needs_iris = threshold(iris_templates, strictness), strictness != "standard"
        self._liveness, self._camera, self._patience = liveness, camera, patience
        self._eyes: dict[int, _Eye] = {}
        self._obstacles: Counter[Reason] = Counter()
        self._started: float | None = None
        self._first_done: float | None = None
        self._present_at = 0.0
        self.state = Capture("capturing")

    def observe(self, analysis: Analysis) -> Capture:
        if self.state.stage != "capturing":
            return self.state
        time = analysis.frame.time
        if not self._eyes.keys() & analysis.tracks:
            self._eyes = self._found_again(analysis.view) or self._eyes
        if self._eyes.keys() & analysis.tracks or not self._eyes:
            self._present_at = time
            self._eyes = {track: eye for track, eye in self._eyes.items() if track in analysis.tracks}
            self._gather_face(analysis)
        elif self._fit(analysis.view) and not self._sound_eyes():
            self._eyes = {}
        reasons = self._obstacle(analysis.view)
        self._obstacles.update(reasons[:1])
        self.state = Capture("capturing", max((eye.progress for eye in self._eyes.values()), default=0), reasons)
        return self.tick(time, len(analysis.tracks))

    def observe_still(self, view: View) -> Capture:
        """A still gives its shots at once, with no sign of life."""
        if self.state.stage == "capturing":
            try:
                self.state = Capture("done", progress=1.0, shots=tuple(shots_in_photo(view)))
            except RefusedError as refusal:
                self.state = Capture("failed", reasons=refusal.reasons)
        return self.state

    def tick(self, time: float, eyes_in_view: int = 2) -> Capture:
        self._started = time if self._started is None else self._started
        if self.state.stage != "capturing":
            return self.state
        done = [eye for eye in self._sound_eyes() if eye.finished]
        if not done:
            self._first_done = None
        elif self._first_done is None:
            self._first_done = time
        waited = self._first_done is not None and time - self._first_done > OTHER_EYE_WAIT
        out_of_patience = not done and time - self._started > self._patience
        if self._eyes and time - self._present_at > AWAY_SECONDS:
            self.state = Capture("failed", reasons=(Reason.WALKED_AWAY,))
        elif len(done) >= max(1, eyes_in_view) or waited or out_of_patience:
            self.finish()
        return self.state

    def finish(self) -> Capture:
        """End with the eyes that are ready, or with what most held the others up."""
        shots = one_face([shot for eye in self._sound_eyes() for shot in eye.shots])
        if shots:
            self.state = Capture("done", progress=1.0, shots=tuple(shots))
        elif self.state.stage == "capturing":
            worst = max(self._obstacles, key=self._obstacles.__getitem__, default=Reason.NO_EYE)
            self.state = Capture("failed", reasons=(Reason.UNSTEADY if worst == Reason.CHECKING else worst,))
        return self.state

    def _fit(self, view: View) -> list[Sighting]:
        return [sighting for sighting in view.legible if sighting.codes.iris or not self._needs_iris]

    def _obstacle(self, view: View) -> tuple[Reason, ...]:
        if not self._fit(view):
            return view.reasons or view.iris_reasons
        if any(len(eye.shots) >= SAMPLES and not eye.live for eye in self._eyes.values()):
            return (Reason.NEEDS_SIGN_OF_LIFE,)
        if any(eye.sound and not eye.finished and eye.needs_turns for eye in self._eyes.values()):
            return (Reason.NEEDS_HEAD_TURN,)
        return view.reasons or (Reason.CHECKING,)

    def _sound_eyes(self) -> list[_Eye]:
        """The sound eye seen last, with its partner. A track can pass to another person; a partnership cannot."""
        sound = [eye for eye in self._eyes.values() if eye.sound]
        latest = max(sound, key=lambda eye: eye.agreed_at, default=None)
        return [eye for eye in sound if latest in (eye, eye.partner)]

    def _found_again(self, view: View) -> dict[int, _Eye]:
        """The sound eyes by their new tracks. A gap in the frames ends a track although nobody has left."""
        tracks = {
            eye: sighting.track
            for sighting in self._fit(view)
            for eye in self._sound_eyes()
            if support([sighting.codes], eye.codes)
        }
        return {track: eye for eye, track in tracks.items()}

    def _gather_face(self, analysis: Analysis) -> None:
        agreeing = []
        for sighting in self._fit(analysis.view):
            eye = self._eyes.setdefault(sighting.track, _Eye())
            if self._agrees(eye, sighting.codes):
                self._gather(eye, sighting, analysis)
                agreeing.append(eye)
            else:
                eye.misses += 1
                if eye.misses == MISSES:
                    self._eyes[sighting.track] = _Eye()
        if len(agreeing) == 2:
            first, second = agreeing
            first.partner, second.partner = second, first

    def _agrees(self, eye: _Eye, codes: Codes) -> bool:
        if not eye.shots:
            return True
        irises = [one.iris for one in eye.codes if one.iris and (readable(one) or not one.region)]
        # A finished eye takes no more samples, so a poor frame of the same iris does it no harm.
        if codes.iris and irises and not eye.finished and (readable(codes) or not codes.region):
            return bool(same_iris(codes.iris, irises, self._level).all())
        with_shots = support([codes], eye.codes)
        if with_shots or eye.last is None:
            return bool(with_shots)
        # A turn of the head, or a glance of an eye seen alone, leaves each frame like the one before. A cut does not.
        near_enough = with_shots.by_region(LIKE_REGION) if eye.partner else not with_shots.forbidden
        return near_enough and support([codes], [eye.last]).by_region(TYING_REGION)

    def _gather(self, eye: _Eye, sighting: Sighting, analysis: Analysis) -> None:
        time = analysis.frame.time
        eye.last, eye.misses, eye.agreed_at = sighting.codes, 0, time
        look = look_of(sighting, analysis.view.pyramid, time)
        eye.widest = max(eye.widest, look.opening if look else 0)
        due = not eye.finished and time - eye.shot_at >= SPACING and not (look and look.opening < BLINKING * eye.widest)
        if due and (eye.lacks(sighting.codes) or eye.is_a_turn(sighting.codes)):
            eye.turns += not eye.lacks(sighting.codes)
            eye.shots.append(shoot(sighting, analysis.view, self._camera))
            eye.shot_at = time
            eye.checked |= len(eye.shots) > SAMPLES  # it agreed with the others, and came later
        elif len(eye.shots) >= SAMPLES and time - eye.shot_at >= CHECK_DELAY:
            eye.checked = True
        eye.live = eye.live or not self._liveness or analysis.life[sighting.track].proof_for(eye.codes) is not None
        if eye.sound:
            eye.sound_at = min(eye.sound_at, time)
