"""Enrolment: details and consent, one click to capture, a look at the samples, and save."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from iris_desktop.gallery.records import Person
from iris_desktop.live.state import State
from iris_desktop.reporting.headline import draft_message
from iris_desktop.ui.dialogs import pickers
from iris_desktop.ui.dialogs.both_eyes import ask_both_eyes
from iris_desktop.ui.dialogs.person_picker import pick_person
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import button, card, column, label, row, show_text
from iris_desktop.ui.widgets.details_form import DetailsForm
from iris_desktop.ui.widgets.live_view import LiveView
from iris_desktop.ui.widgets.renew_button import RenewButton
from iris_desktop.ui.widgets.samples_strip import SamplesStrip
from iris_desktop.workflows.enrolment_draft import EnrolmentDesk, EnrolmentDraft, Stage


class EnrolPage(QWidget):
    """Passes each action to the open draft, and then shows the draft."""

    noticed = Signal(object)  # what the large line should say of the draft, or None

    def __init__(self, client: StationClient, finished: Callable[[], None]) -> None:
        super().__init__()
        self._client, self._finished = client, finished
        self._desk = EnrolmentDesk(client.jobs, client.need_cache)
        self._leave_when_saved = False
        self.form, self.strip = DetailsForm(), SamplesStrip()
        self.purpose = label(role="muted", wrap=True)
        self.consent_text = label(wrap=True)
        self.consent = QCheckBox("The person a&grees to this")
        self.status = label(role="heading", wrap=True)
        self.failures = label(role="problem", wrap=True)
        self.start = button("Start capture", self._start, primary=True)
        self.photos = button("From photos…", self._choose_files)
        self.save = button("Save", lambda: self._save(leave=True), primary=True)
        self.save_next = button("Save and next", lambda: self._save(leave=False))
        self.retake, self.cancel = button("Retake", self._start), button("Cancel", self.begin)
        self.expected, self.renew = button("Expected…", self._pick_expected), RenewButton(client)
        details = card(
            "Enrol a person",
            self.expected,
            self.failures,
            self.purpose,
            self.form,
            self.consent_text,
            self.consent,
            (self.strip, 1),
            self.status,
            self.renew,
            row(self.start, self.photos, self.save, self.save_next, self.retake, self.cancel),
        )
        self.setLayout(row((column(LiveView(client)), 3), (details, 2)))
        self.form.edited.connect(self._describe)
        self.form.submitted.connect(self.start.click)
        self.consent.toggled.connect(self._agree)
        client.changed.connect(self._follow_capture)
        client.gallery_changed.connect(self._count_expected)
        client.jobs.finished.connect(self._collect)
        self.begin()

    @property
    def draft(self) -> EnrolmentDraft:
        return self._desk.draft

    def showEvent(self, event: QShowEvent) -> None:
        self._count_expected()
        self._show_draft()
        self.form.name.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.draft.stop_capture()
            self._show_draft()

    def begin(self, existing: Person | None = None, replacing: bool = False) -> None:
        """Drop everything unsaved. With an `existing` person, the next capture adds to or replaces their samples."""
        self._desk.begin(existing, replacing)
        self._show_new_draft()

    def take_files(self, files: Sequence[str]) -> None:
        self.draft.read_files(files, self._client.jobs.progress)
        self._show_draft()

    def _expected_people(self) -> list[Person]:
        cache = self._client.cache
        return [person for person in list(cache.people.values()) if person.expected] if cache else []

    def _count_expected(self) -> None:
        self.expected.setVisible(bool(self._expected_people()))

    def _pick_expected(self) -> None:
        pick_person(self, "Who has arrived?", "Enrol this person", self._expected_people(), self.begin)

    def _choose_files(self) -> None:
        self.take_files(pickers.existing_files(self, "Photos of one person", pickers.RECORDINGS))

    def _describe(self) -> None:
        self.draft.describe(self.form.applied_to(self.draft.person))
        self._show_draft()

    def _agree(self, agreed: bool) -> None:
        self.draft.agree(self.consent_text.text() if agreed else None)
        self._show_draft()

    def _start(self) -> None:
        self.draft.start_capture()
        self.strip.setFocus()  # or it would pass to Cancel, and a second press would drop everything
        self._show_draft()

    def _save(self, leave: bool) -> None:
        draft = self.draft

        def save(both_eyes: bool) -> None:
            self._leave_when_saved = leave
            draft.save(both_eyes)
            self._show_draft()

        if draft.untied:
            ask_both_eyes(self, draft.person.name, [shot.sample for shot in draft.untied], lambda: save(True))
        else:
            save(False)

    def _follow_capture(self, state: State) -> None:
        if state.capture:
            self.draft.follow_capture(state.controls.capture, state.capture, still=state.source.kind == "stills")
            self._show_draft()

    def _collect(self) -> None:
        before = self.draft.stage
        if self._desk.collect():
            self._show_new_draft()
            if self._leave_when_saved and self.isVisible():
                self._finished()
            return
        self._show_draft()
        if self.draft.stage == Stage.REVIEW and before != Stage.REVIEW:
            self.save.setFocus()

    def _show_new_draft(self) -> None:
        draft = self.draft
        with QSignalBlocker(self.form), QSignalBlocker(self.consent):
            self.form.show_person(draft.person)
            self.consent.setChecked(False)
        self.purpose.setText(f"The new samples {'replace' if draft.replacing else 'are added to'} this person's.")
        self.purpose.setVisible(draft.existing is not None)
        self._show_draft()
        self.form.name.setFocus()

    def _show_status(self) -> None:
        draft = self.draft
        if draft.mistake or draft.failed:
            show_text(self.status, f"✕ {draft.mistake or draft.status}", "problem")
        elif draft.stage == Stage.DETAILS and draft.person.name and draft.hint:
            show_text(self.status, draft.hint, "muted")
        elif draft.status:
            show_text(self.status, draft.status, "heading")
        else:
            show_text(self.status, draft.hint, "muted")

    def _show_draft(self) -> None:
        draft = self.draft
        self.form.setEnabled(draft.editable and draft.existing is None)
        self.consent_text.setText(draft.consent or self._client.settings.consent)
        self.consent.setEnabled(draft.editable)
        self._show_status()
        self.renew.offer(draft.known_as)
        self.noticed.emit(draft_message(draft))
        self.failures.setText("\n".join(self._desk.failures))
        self.failures.setVisible(bool(self._desk.failures))
        samples = [shot.sample for shot in draft.shots]
        if samples != self.strip.samples:
            self.strip.show_samples(samples)
        for action in (self.start, self.photos):
            action.setVisible(not samples)
            action.setEnabled(draft.can_capture and not samples)  # Enter in the name clicks even a hidden button
        for action in (self.save, self.save_next, self.retake):
            action.setVisible(bool(samples))
        self.retake.setEnabled(draft.can_capture)
        for action in (self.save, self.save_next):
            action.setEnabled(draft.can_save)
        self.expected.setEnabled(draft.editable and not samples)
        self.cancel.setEnabled(draft.editable)
        self._client.change_controls(capture=draft.capture, linger=self.isVisible() and draft.begun and not samples)
