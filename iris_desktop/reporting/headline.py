"""A live state as the one large line that the person at the camera reads."""

from dataclasses import dataclass
from typing import Literal

from iris_desktop.codes import EventKind, Instruction, Reason
from iris_desktop.errors import IrisError
from iris_desktop.live.state import State
from iris_desktop.messages import EVIDENCE, INSTRUCTIONS, SIGNS, explain
from iris_desktop.settings import Settings
from iris_desktop.workflows.enrolment_draft import EnrolmentDraft, Stage
from iris_desktop.workflows.guided_capture import Capture
from iris_desktop.workflows.outcome import Decision, refusal_kind

CAMERA_FAULTS = {
    "no_camera": "No camera",
    "asking": "Allow the camera",
    "denied": "Camera blocked",
    "busy": "Camera busy",
    "black": "Camera covered",
    "lost": "Camera lost",
}
REFUSALS = {EventKind.EXPIRED: "Enrolment expired", EventKind.NOT_VERIFIED: "Not verified"}
PROGRESS = {Reason.CHECKING: 0.35, Reason.NEEDS_SIGN_OF_LIFE: 0.7}  # of the ring, on the way to a name


@dataclass(frozen=True)
class Message:
    headline: str
    detail: str = ""
    tone: Literal["text", "good", "bad"] = "text"  # a colour's name in the theme
    progress: float = 0.0


def message_for(state: State, settings: Settings, public: bool, enrolling: bool) -> Message:
    """`public` leaves out what only the operator should read."""
    decision = state.decision
    if state.station_error:
        return _error("Not working", state.station_error, public)
    if getattr(state.source.error, "fault", "") == "no_camera" and not public:
        return Message(CAMERA_FAULTS["no_camera"], "Plug one in, or try the demo.")
    if error := state.source.error:
        return _error(CAMERA_FAULTS.get(getattr(error, "fault", ""), "No picture"), error, public)
    if state.check and not state.check.report:
        detail = "Look into the camera, and end a hand's width from it."
        return Message("Lean in slowly", detail, progress=state.check.progress)
    if state.capture:
        return _capturing(state.capture, state.guidance.instruction)
    if state.gallery.error:
        return _error("Gallery unavailable", state.gallery.error, public)
    if state.challenge:
        return Message(INSTRUCTIONS[Instruction.FOLLOW], progress=PROGRESS[Reason.NEEDS_SIGN_OF_LIFE])
    if Reason.NEEDS_CHALLENGE in decision.reasons:
        return Message("Once more", "Follow the dot with your eyes, to every place that it jumps.")
    if decision.person and not enrolling:
        return _named(decision.person.name, decision)
    if (decision.outcome == "no_match" or Reason.CHALLENGE_FAILED in decision.reasons) and not enrolling:
        return _next_step(decision, settings) if public else _refusal(decision)
    if public and Reason.OUT_OF_ATTEMPTS in decision.reasons:
        return _next_step(decision, settings)
    iris_readable = state.analysis is not None and not state.analysis.view.iris_reasons
    if Reason.OUT_OF_ATTEMPTS in decision.reasons and iris_readable and not enrolling:  # no advice can help any more
        return Message("Not confirmed", "Nobody could be named for sure. Step away and try again.")
    progress = max((PROGRESS.get(reason, 0.0) for reason in decision.reasons), default=0.0)
    if enrolling and progress:
        return Message("Ready to capture")
    seen = state.analysis is not None and decision.reasons != (Reason.NO_EYE,)
    if public and (state.guidance.idle or not state.analysis) and not seen:
        return _greeting(settings)
    return Message(INSTRUCTIONS[state.guidance.instruction if seen else Instruction.LOOK], progress=progress)


def draft_message(draft: EnrolmentDraft) -> Message | None:
    """What takes the place of the station's line on the Enrol page: a capture is no success until it is checked."""
    if draft.known_as:
        return Message("✕ Already enrolled", "Nothing was saved.", tone="bad")
    if draft.stage == Stage.CHECKING:
        return Message("Checking", "You can sit back.", progress=0.9)
    return None


def _greeting(settings: Settings) -> Message:
    then = ", then follow the dot" if settings.challenge else ""
    return Message(f"Welcome to {settings.site}" if settings.site else "Welcome", f"Look into the camera{then}.")


def _error(headline: str, error: IrisError, public: bool) -> Message:
    return Message(headline, "Please ask the operator." if public else str(error), tone="bad")


def _named(name: str, decision: Decision) -> Message:
    """Only a match gets the tick, which people take for leave to go in."""
    details = [EVIDENCE[decision.evidence]] if decision.evidence else []
    details.append(SIGNS[decision.sign_of_life] if decision.sign_of_life else "No sign of life was checked.")
    if decision.outcome == "match":
        return Message(f"✓ {name}", " ".join(details), tone="good", progress=1.0)
    return Message(name, " ".join(["Recognised.", *details]), tone="good", progress=1.0)


def _capturing(capture: Capture, instruction: Instruction) -> Message:
    if capture.stage == "done":
        return Message("✓ Captured", "You can sit back.", tone="good", progress=1.0)
    if capture.stage == "failed":
        return Message("✕ Not captured", explain(capture.reasons), tone="bad")
    return Message(INSTRUCTIONS[instruction], progress=capture.progress)


def _refusal(decision: Decision) -> Message:
    kind = refusal_kind(decision.outcome, decision.reasons)
    headline = REFUSALS.get(kind, "Not enrolled")
    lapsed = decision.lapsed
    why = f"{lapsed.name} was valid until {lapsed.expires}." if lapsed else explain(decision.reasons)
    again = "Step away and try again." if Reason.OUT_OF_ATTEMPTS in decision.reasons else ""
    operator = "Please ask the operator." if Reason.CHALLENGE_FAILED in decision.reasons else ""
    return Message(f"✕ {headline}", f"{why} {operator or again}".strip(), tone="bad")


def _next_step(decision: Decision, settings: Settings) -> Message:
    """A visitor has done nothing wrong, so the kiosk shows no cross and no red."""
    why = {
        EventKind.EXPIRED: "Your enrolment has expired.",
        EventKind.NO_MATCH: "You are not enrolled here yet.",
    }.get(refusal_kind(decision.outcome, decision.reasons), "We could not confirm who you are.")
    return Message(settings.next_step, why)
