"""The desk: the live picture, the score panels, and who was here last."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QSizePolicy, QWidget

from iris_desktop.live.controls import Reference
from iris_desktop.live.state import State
from iris_desktop.methods.catalogue import IRIS_CODE, METHODS
from iris_desktop.reporting.score_words import ranking_rows
from iris_desktop.ui.dialogs.person_picker import pick_person
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import STRETCH, button, choice, column, holding, label, literal, row
from iris_desktop.ui.widgets.eye_pair import EyePair
from iris_desktop.ui.widgets.live_view import LiveView
from iris_desktop.ui.widgets.renew_button import RenewButton
from iris_desktop.ui.widgets.scoreboard_card import ScoreboardCard
from iris_desktop.ui.widgets.table import Table
from iris_desktop.ui.widgets.throttle import READOUTS_MS, Throttle

TALL_LINES = 40  # of text


class IdentifyPage(QWidget):
    def __init__(
        self,
        client: StationClient,
        enrol: Callable[[], None],
        open_file: Callable[[], None],
        compact: Callable[[], None],
    ) -> None:
        super().__init__()
        self._client = client
        self.view, self.eyes, self.panels = LiveView(client), EyePair(), ScoreboardCard(client)
        self.rankings: Table[tuple[str, ...]] = Table("Rankings", ["Method", "Says", "Nearest person"], tuple)
        self.rankings.fit_columns("Wavelet scan 00", "Nothing to compare 00")
        self.rankings.setFixedHeight(round((1.3 * len(METHODS) + 2.3) * self.fontMetrics().height()))
        self.last, self.renew = label("Last identified: nobody", "heading"), RenewButton(client)
        self.last.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hold = button("Hold as reference", self._hold, checkable=True)
        self.hold.setToolTip("Compare the live eye's colours with those that it has now")
        self.verify = button("Verify…", self._verify, checkable=True)
        self.method = choice(
            "Method in front",
            {name: method.title for name, method in METHODS.items()},
            IRIS_CODE.name,
            lambda method: client.change_controls(method=method),
        )
        self.method.setToolTip("The method whose nearest people the colour panels follow")
        follows = label("Colours follow", "muted")
        mask, scores = QCheckBox("Mask"), QCheckBox("Panels")
        mask.toggled.connect(self._show_mask)
        scores.setChecked(True)
        scores.toggled.connect(self._show_panels)
        demo = button("Try the demo", lambda: client.switch(replace(client.launch, demo=True)), primary=True)
        self.offer = holding(row(STRETCH, demo, button("Open a file…", open_file), STRETCH))
        self.offer.hide()
        shrink = button("Compact", compact)
        self.controls = holding(
            column(
                row((self.last, 1), self.renew),
                row(button("Enrol…", enrol, primary=True), self.hold, self.verify, shrink, STRETCH),
                row(follows, self.method, STRETCH, mask, scores),
                self.rankings,
            )
        )
        self._pictures = column((self.view, 3), (self.eyes, 1))
        self.setLayout(row((column((self._pictures, 1), self.offer, self.controls), 1), (self.panels, 1)))
        if client.launch.kiosk:
            for widget in (shrink, follows, self.method, self.verify):
                widget.hide()
        self._panels_wanted, self._public = True, False
        self._last_named: tuple[str, str] | None = None  # the person's id, and the time
        self._rank = Throttle(self, READOUTS_MS, self._show_rankings)
        client.changed.connect(self._show_state)
        client.gallery_changed.connect(self._show_last)
        client.controls_changed.connect(self._show_controls)
        client.gallery_changed.connect(self._show_controls)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low window, the magnified eyes go beside the picture."""
        low = self.height() < TALL_LINES * self.fontMetrics().height()
        self._pictures.setDirection(QBoxLayout.Direction.LeftToRight if low else QBoxLayout.Direction.TopToBottom)

    def set_public(self, public: bool) -> None:
        """In public there is only the picture."""
        self._public = public
        self.controls.setVisible(not public)
        self._show_panels(self._panels_wanted)

    def _show_mask(self, shown: bool) -> None:
        self.view.show_mask = shown
        self.view.update()

    def _show_panels(self, wanted: bool) -> None:
        self._panels_wanted = wanted
        for panel in (self.panels, self.rankings):
            panel.setVisible(wanted and not self._public)
        self._show_state(self._client.state)

    def _show_state(self, state: State) -> None:
        decision, no_picture = state.decision, state.source.error is not None
        self.offer.setVisible(no_picture and not self._public)
        self.eyes.setVisible(not no_picture and not self._public)
        self.eyes.show_state(State() if self._public else state)
        self.hold.setEnabled(self.hold.isChecked() or bool(state.analysis and state.analysis.view.subject))
        if decision.person and (named := (decision.person.id, f"{datetime.now():%H:%M}")) != self._last_named:
            self._last_named = named
            self._show_last()
        if decision.person or decision.outcome == "no_match":  # the offer stands after they step back from the camera
            self.renew.offer(decision.lapsed)
        if not (state.analysis and state.analysis.blinking):
            self._rank.request()

    def _show_rankings(self) -> None:
        state = self._client.state
        blinking = state.analysis is not None and state.analysis.blinking
        if not blinking and (rows := ranking_rows(state)) != self.rankings.items:
            self.rankings.set_items(rows)

    def _show_last(self) -> None:
        """By the name that they have now. Someone who is deleted is not left on the screen."""
        cache = self._client.cache
        person_id, time = self._last_named or ("", "")
        person = cache.people.get(person_id) if cache else None
        self.last.setText(f"Last identified: {person.name}, at {time}" if person else "Last identified: nobody")

    def _show_controls(self) -> None:
        """The buttons show the controls in force, and remember nothing of their own."""
        controls, cache = self._client.controls, self._client.cache
        self.hold.setChecked(controls.reference is not None)
        self.verify.setChecked(controls.claim is not None)
        if controls.claim is None:
            self.verify.setText("Verify…")
        elif claimed := cache and cache.people.get(controls.claim):
            self.verify.setText(f"Only {literal(claimed.name[:14])}")
        else:
            self.verify.setText("Only (not in gallery)")

    def _hold(self) -> None:
        analysis = self._client.state.analysis
        eyes = analysis.view.subject if analysis and self.hold.isChecked() else ()
        self._client.change_controls(reference=Reference.of(eyes) if eyes else None)
        self._show_controls()

    def _verify(self) -> None:
        client = self._client
        if client.controls.claim:
            client.change_controls(claim=None)
        elif client.cache:
            enrolled = [person for person in list(client.cache.people.values()) if not person.expected]
            pick_person(
                self,
                "Who do they claim to be?",
                "Verify this person",
                enrolled,
                lambda person: client.change_controls(claim=person.id),
            )
        self._show_controls()
