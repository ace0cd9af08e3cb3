"""One steady instruction at a time, and the screen as a lamp."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from iris_desktop.codes import Instruction, Reason
from iris_desktop.messages import INSTRUCTION_FOR
from iris_desktop.pipeline.analysis import Analysis
from iris_desktop.segmentation.quality import MIN_DIAMETER

DEFAULT_DIAMETER = 110.0  # pixels, aimed at until the camera has been checked
TOLERANCE = 1.2  # within this factor of the aim, nobody is asked to move
IDLE_AFTER = 2.0  # seconds with nobody in view
STEADY_SECONDS = 0.3  # that a new instruction must stand before it replaces the last; longer than a blink


class Coach:
    """Turns each frame's reasons into an instruction that does not flicker."""

    def __init__(self) -> None:
        self._shown = self._wanted = Instruction.LOOK
        self._wanted_since = 0.0

    def instruct(self, time: float, wanted: Instruction | None, at_once: bool = False) -> Instruction:
        """With nothing `wanted`, the instruction on show stays."""
        wanted = wanted or self._shown
        if wanted != self._wanted:
            self._wanted, self._wanted_since = wanted, time
        if at_once or time - self._wanted_since >= STEADY_SECONDS:
            self._shown = wanted
        return self._shown


def instruction_for(reasons: Sequence[Reason], diameter: float | None, best: float | None) -> Instruction | None:
    """`diameter` is the iris's in pixels, and `best` the one at which the camera's check found it sharpest."""
    reason = reasons[0] if reasons else Reason.CHECKING
    if diameter is not None and reason in (Reason.BLURRED, Reason.NO_TEXTURE):
        # "Closer" and "back" keep to their own sides of the aim, with a gap between, so they cannot swing.
        aim = max(best or DEFAULT_DIAMETER, TOLERANCE * MIN_DIAMETER)
        if reason == Reason.BLURRED and diameter > aim * TOLERANCE:
            return Instruction.MOVE_BACK
        if diameter < aim / TOLERANCE and (best or reason == Reason.NO_TEXTURE):
            return Instruction.COME_CLOSER
    return INSTRUCTION_FOR.get(reason)


class FillLight:
    """Tries the screen as a lamp once for each face, and keeps it on only if the iris shows more texture."""

    TRIAL = 0.6  # seconds measured with the light off, and again with it on
    SETTLE = 0.5  # seconds for the camera's exposure and the pupil to follow
    GAIN = 1.08  # the least improvement that is more than noise

    def __init__(self) -> None:
        self._tracks: frozenset[int] = frozenset()
        self._since = 0.0
        self._off: list[float] = []
        self._on: list[float] = []
        self.trying = False

    def observe(self, analysis: Analysis) -> bool:
        near = [one.quality.values for one in analysis.view.subject if one.quality.values["size"] >= MIN_DIAMETER]
        if not self._tracks & analysis.tracks or not self._off:
            self._since, self._off, self._on = analysis.frame.time, [], []
        self._tracks, elapsed = analysis.tracks, analysis.frame.time - self._since
        self.trying = bool(near) and elapsed < 2 * self.TRIAL + self.SETTLE
        if elapsed < self.TRIAL:
            self._off += [values["texture"] for values in near]
            return False
        if elapsed < 2 * self.TRIAL + self.SETTLE:
            self._on += [values["texture"] for values in near if elapsed > self.TRIAL + self.SETTLE]
            return True
        return bool(self._on) and median(self._on) > self.GAIN * median(self._off)


@dataclass(frozen=True)
class Guidance:
    instruction: Instruction = Instruction.LOOK
    light: bool = False  # whether the screen should shine
    idle: bool = False  # nobody has been in view for a while


class Guide:
    """Coaches and lights whoever is at the camera, and starts afresh for each newcomer."""

    def __init__(self) -> None:
        self._coach, self._light = Coach(), FillLight()
        self._seen_at: float | None = None
        self.trying_light = False

    def observe(
        self,
        analysis: Analysis,
        reasons: Sequence[Reason],
        *,
        best_diameter: float | None,
        may_light: bool,
        still: bool,
    ) -> Guidance:
        time = analysis.frame.time
        if self._seen_at is None:
            self._seen_at = time
        if analysis.tracks:
            if time - self._seen_at > IDLE_AFTER:
                self._coach = Coach()
            self._seen_at = time
        diameter = max((2 * sighting.eye.limbus.r for sighting in analysis.view.subject), default=None)
        may_light = may_light and not still
        light = may_light and self._light.observe(analysis)
        self.trying_light = may_light and self._light.trying
        return Guidance(
            instruction=self._coach.instruct(time, instruction_for(reasons, diameter, best_diameter), at_once=still),
            light=light,
            idle=time - self._seen_at > IDLE_AFTER,
        )
