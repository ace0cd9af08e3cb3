"""The guided set-up that greets a new user."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from iris_desktop.codes import Evidence
from iris_desktop.live.state import State
from iris_desktop.reporting.framing import Framing, framing_of
from iris_desktop.reporting.headline import draft_message
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import STRETCH, button, column, entry, holding, label, row, show_text
from iris_desktop.ui.widgets.distance_gauge import DistanceGauge
from iris_desktop.ui.widgets.live_view import LiveView
from iris_desktop.ui.widgets.source_button import SourceButton
from iris_desktop.workflows.set_up import SetUp, Step

# Each step's title, its explanation, and the button that leads on.
STEPS = {
    Step.CAMERA: ("Welcome", "Iris Desktop knows people by their eyes. Setting up takes under a minute.", "Next"),
    Step.ENROL: (
        "Enrol yourself",
        "Type your name, agree, and then do as the large words say. You can delete yourself later, in People.",
        "Enrol me",
    ),
    Step.NAME: (
        "See your name",
        "You are enrolled. Look into the camera and blink, and your name appears.\n\n"
        "Next is the challenge. The screen clears to a dot that jumps about for three seconds. "
        "Follow it with your eyes, which a recording of you cannot do.",
        "Try the challenge",
    ),
    Step.CHALLENGE: ("Follow the dot", "It appears when the camera knows you. You have three tries.", "Leave this out"),
    Step.DONE: ("All set", "", "Finish"),
}
NO_CAMERA = "No camera is connected. Plug one in and it appears here, or watch rendered people use the program."
REGION_ONLY = "This camera knows you by the region around your eyes. For a door, that needs the dot as well."
WITH_IRIS = "This camera knows you by your iris, from as close as you were."
NOT_FOLLOWED = "Following the dot is not confirmed yet. Sit closer in good light, and try Verify… in Identify."


class SetUpPage(QWidget):
    """Passes each action to the set-up, and then shows its step."""

    noticed = Signal(object)  # as on the Enrol page
    enrolling = Signal(bool)

    def __init__(self, client: StationClient, finished: Callable[[], None]) -> None:
        super().__init__()
        self._client, self._finished = client, finished
        self.set_up = SetUp(client.jobs, client.need_cache)
        self._lead: QWidget | None = None
        self.view, self.gauge, self.source = LiveView(client), DistanceGauge(), SourceButton(client, "Choose a camera")
        self.number, self.title, self.text = label(role="muted"), label(role="title"), label(wrap=True)
        self.finding, self.status = label(role="heading", wrap=True), label(wrap=True)
        self.name, self.consent_text = entry("Your name", "Your name"), label(role="muted", wrap=True)
        self.consent = QCheckBox("I a&gree to this")
        self._details = holding(column(self.name, self.consent_text, self.consent))
        self.next, self.skip = button("Next", self._go_on, primary=True), button("Skip set-up", finished)
        self.demo = button("Try the demo", self._try_demo, primary=True)
        self.demo.setMinimumHeight(3 * self.fontMetrics().height())
        parts = self.number, self.title, self.text, self.demo, self.source, self._details, self.finding, self.status
        steps = holding(column(*parts, STRETCH, row(self.skip, STRETCH, self.next)), "card", 16)
        self.setLayout(row((column((self.view, 1), self.gauge), 3), (steps, 2)))
        self.name.textChanged.connect(self._describe)
        self.name.returnPressed.connect(self.next.click)
        self.consent.toggled.connect(self._describe)
        client.changed.connect(self._follow)
        client.jobs.finished.connect(self._collect)

    @property
    def untouched(self) -> bool:
        return self.set_up.step == Step.CAMERA

    def showEvent(self, event: QShowEvent) -> None:
        self._lead = None
        self._show_step()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.set_up = SetUp(self._client.jobs, self._client.need_cache)
            self.name.clear()
            self.consent.setChecked(False)
            self._client.change_controls(capture=None, linger=False, challenge=False)

    def _try_demo(self) -> None:
        self._client.switch(replace(self._client.launch, demo=True))
        self._finished()

    def _describe(self) -> None:
        draft = self.set_up.draft
        draft.describe(replace(draft.person, name=self.name.text().strip()))
        draft.agree(self.consent_text.text() if self.consent.isChecked() else None)
        self._show_step()

    def _go_on(self) -> None:
        if self.set_up.step == Step.DONE:
            self._finished()
            return
        self.set_up.go_on()
        self._show_step()
        if self.set_up.step == Step.ENROL:
            self.name.setFocus()

    def _collect(self) -> None:
        self.set_up.collect()
        self._show_step()

    def _follow(self, state: State) -> None:
        if not self.isVisible():
            return
        if state.capture:
            self.set_up.draft.follow_capture(state.controls.capture, state.capture, still=state.source.kind == "stills")
        self.set_up.observe(state.decision)
        if not (state.analysis and state.analysis.blinking):
            framing = framing_of(state.analysis.view) if state.analysis else Framing()
            self.gauge.show_diameter(framing.diameter)
            self.finding.setText(framing.words if state.analysis else "")
        self._show_step()

    def _summary(self) -> str:
        camera = REGION_ONLY if self.set_up.evidence == Evidence.EYE_REGION else WITH_IRIS
        return f"{camera}\n\n{'You followed the dot.' if self.set_up.followed else NOT_FOLLOWED}"

    def _focus_lead(self) -> None:
        """On what leads on. Left to Qt, the focus would fall on a button that ends the set-up."""
        ways_on = (self.demo, self.name, self.next)
        lead = next((widget for widget in ways_on if widget.isVisible() and widget.isEnabled()), self)
        if lead is not self._lead:
            self._lead = lead
            lead.setFocus()

    def _show_step(self) -> None:
        if not self.isVisible():
            return
        step, draft, state = self.set_up.step, self.set_up.draft, self._client.state
        title, text, action = STEPS[step]
        first, no_picture = step == Step.CAMERA, state.source.error is not None
        if first and getattr(state.source.error, "fault", "") == "no_camera":
            text = NO_CAMERA
        self.number.setText(f"Step {step.value} of {len(Step)}")
        self.title.setText(title)
        self.text.setText(self._summary() if step == Step.DONE else text)
        self.next.setText(action)
        self.next.setEnabled(self.set_up.can_go_on)
        self.consent_text.setText(draft.consent or self._client.settings.consent)
        show_text(self.status, draft.mistake or draft.status, "problem" if draft.failed or draft.mistake else "muted")
        enrolling = self.view.show_outline = step in (Step.CAMERA, Step.ENROL)
        for widget, shown in (
            (self.demo, first and no_picture),
            (self.next, not (first and no_picture)),
            (self.gauge, not no_picture),
            (self.source, first),
            (self.finding, first),
            (self._details, step == Step.ENROL),
            (self.skip, step != Step.DONE),
        ):
            widget.setVisible(shown)
        self._focus_lead()
        self.enrolling.emit(enrolling)
        self.noticed.emit(draft_message(draft))
        challenge = step == Step.CHALLENGE or self.set_up.followed
        self._client.change_controls(capture=draft.capture, paused=enrolling, challenge=challenge, linger=True)
