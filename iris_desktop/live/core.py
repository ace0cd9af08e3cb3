"""The way from a frame to a name. It starts no thread and reads no timer, so a test can script every step."""

from collections.abc import Callable
from concurrent.futures import Executor

from iris_desktop.capture.source import Kind
from iris_desktop.codes import Reason
from iris_desktop.gallery.records import Event
from iris_desktop.live.camera_check import CameraCheck
from iris_desktop.live.coaching import Guidance, Guide
from iris_desktop.live.controls import Controls
from iris_desktop.live.replay import KeptFrame, Replay
from iris_desktop.live.scoreboard import NO_SCORES, Scoreboard, Scores
from iris_desktop.live.state import CheckStatus, State, Tick
from iris_desktop.parallel import Inline
from iris_desktop.pipeline.analysis import Analyser, Analysis, Pace, analyse_still
from iris_desktop.settings import Settings
from iris_desktop.workflows.challenge import Challenge
from iris_desktop.workflows.guided_capture import Capture, GuidedCapture
from iris_desktop.workflows.identification import HOLD, Identification
from iris_desktop.workflows.outcome import NOBODY, Decision, identify_still


class LiveCore:
    """Owns all live state for one source and one gallery. It is told everything anew at each step, by one thread."""

    def __init__(
        self, kind: Kind, *, searcher: Executor, trainer: Executor, log: Callable[[Event], None], liveness: bool = True
    ) -> None:
        self._still, self._liveness = kind == "stills", liveness
        self._searcher, self._log = searcher, log
        self._analyser, self._guide, self._replay = Analyser(), Guide(), Replay()
        # A still is shown only once, so its ranking cannot be left for a later frame to pick up.
        self._scoreboard = Scoreboard(Inline() if self._still else searcher, trainer)
        self._identification: Identification | None = None
        self._challenge, self._challenging = Challenge(), False
        self._capture: GuidedCapture | None = None
        self._check: CameraCheck | None = None
        self._last = State()
        self._edition: int | None = None  # of the gallery, at the last frame

    def step(self, tick: Tick, controls: Controls, settings: Settings) -> State:
        self._drop_what_was_withdrawn(controls, settings)
        analysis = self._analyse(tick, controls)
        decision = self._decide(tick, analysis, controls)
        capture = self._guide_capture(tick, analysis, controls, settings)
        self._last = State(
            controls=controls,
            source=tick.source,
            gallery=tick.gallery,
            analysis=analysis,
            decision=decision,
            challenge=self._challenge.showing,
            capture=capture,
            guidance=self._coach(tick, analysis, _obstacles(decision, capture), settings),
            check=self._check_camera(tick, analysis, controls),
            scores=self._score(tick, analysis, controls),
            replay=self._keep_for_replay(tick, analysis, controls),
        )
        return self._last

    def end_visit(self) -> None:
        """Forget whoever is there, and log their visit if it ended with no name."""
        if self._identification:
            self._identification.end_visit()
        self._identification = None

    def _drop_what_was_withdrawn(self, controls: Controls, settings: Settings) -> None:
        before, challenging = self._last.controls, controls.need_challenge(settings)
        if (controls.claim, challenging) != (before.claim, self._challenging):
            self.end_visit()
        self._challenging = challenging
        if challenging:
            self._challenge.prepare()
        if controls.capture != before.capture:
            self._capture = None
        if controls.check != before.check:
            self._check = None

    def _analyse(self, tick: Tick, controls: Controls) -> Analysis | None:
        """The new frame's analysis or, between frames, the last one's. None while the source has failed."""
        if tick.frame is None:
            return None if tick.source.error else self._last.analysis
        if self._still:
            return analyse_still(tick.frame)
        edition = tick.gallery.fresh.edition if tick.gallery.fresh else None
        news, self._edition = edition != self._edition or controls != self._last.controls, edition
        return self._analyser.analyse(tick.frame, Pace.EVERY_FRAME if news else self._pace(controls))

    def _pace(self, controls: Controls) -> Pace:
        if controls.capture or controls.check or self._guide.trying_light:
            return Pace.EVERY_FRAME
        return self._identification.pace if self._identification else Pace.SETTLED

    def _decide(self, tick: Tick, analysis: Analysis | None, controls: Controls) -> Decision:
        cache = tick.gallery.fresh
        if analysis is None or cache is None or controls.paused or controls.capture:
            self.end_visit()
            return self._without_identifying(tick, analysis, controls)
        if self._still:
            return identify_still(analysis.view, cache, controls.claim)
        self._identification = self._identification or Identification(
            cache,
            liveness=self._liveness,
            claimed=controls.claim,
            challenge=self._challenge if self._challenging else None,
            searcher=self._searcher,
            log=self._log,
        )
        return self._identification.observe(analysis) if tick.frame else self._identification.tick(tick.time)

    def _without_identifying(self, tick: Tick, analysis: Analysis | None, controls: Controls) -> Decision:
        if analysis is None:
            return NOBODY
        if tick.gallery.error and not controls.paused:
            return Decision("unusable", reasons=(Reason.GALLERY_OFFLINE,))
        if not self._still and tick.time - analysis.frame.time > HOLD:
            return NOBODY
        return Decision("unusable", reasons=analysis.view.reasons or (Reason.CHECKING,))

    def _guide_capture(
        self, tick: Tick, analysis: Analysis | None, controls: Controls, settings: Settings
    ) -> Capture | None:
        if controls.capture is None:
            return None
        if self._capture is None:
            templates = tick.gallery.cache.extent.iris_templates if tick.gallery.cache else 0
            self._capture = GuidedCapture(templates, settings.strictness, camera=tick.source.name)
        if analysis and self._still:
            return self._capture.observe_still(analysis.view)
        return self._capture.observe(analysis) if analysis and tick.frame else self._capture.tick(tick.time)

    def _coach(
        self, tick: Tick, analysis: Analysis | None, obstacles: tuple[Reason, ...], settings: Settings
    ) -> Guidance:
        if not (analysis and tick.frame):
            return self._last.guidance
        best_diameter = settings.best_diameters.get(tick.source.camera_key)
        return self._guide.observe(
            analysis, obstacles, best_diameter=best_diameter, may_light=settings.fill_light, still=self._still
        )

    def _check_camera(self, tick: Tick, analysis: Analysis | None, controls: Controls) -> CheckStatus | None:
        if controls.check is None:
            return None
        self._check = self._check or CameraCheck()
        if analysis and tick.frame:
            self._check.observe(analysis, tick.grabbed)
        return CheckStatus(self._check.progress, self._check.report)

    def _score(self, tick: Tick, analysis: Analysis | None, controls: Controls) -> Scores:
        if not (analysis and controls.scores):
            return NO_SCORES
        if tick.frame is None or analysis.view.carried:
            return self._last.scores
        return self._scoreboard.score(analysis, tick.gallery.fresh, controls)

    def _keep_for_replay(self, tick: Tick, analysis: Analysis | None, controls: Controls) -> tuple[KeptFrame, ...]:
        if not (analysis and controls.replay):
            self._replay = Replay()
        elif tick.frame and not analysis.view.carried:
            self._replay.keep(analysis)
        return self._replay.frames()


def _obstacles(decision: Decision, capture: Capture | None) -> tuple[Reason, ...]:
    """What the person at the camera could put right."""
    if capture:
        return capture.reasons
    return decision.reasons if decision.outcome == "unusable" else ()
