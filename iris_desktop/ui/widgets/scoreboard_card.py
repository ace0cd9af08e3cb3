"""Everything that Identify shows beside the picture: the deciding scores, and then the papers' methods."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from iris_desktop.live.scoreboard import NO_SCORES
from iris_desktop.live.state import State
from iris_desktop.reporting.score_words import score_summary
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import column, holding, label, show_text
from iris_desktop.ui.widgets.score_bars import ScoreBars
from iris_desktop.ui.widgets.score_panels import ColourPanels
from iris_desktop.ui.widgets.throttle import READOUTS_MS, Throttle
from iris_desktop.ui.widgets.wavelet_plot import Coefficients

_ROLES = {"text": "heading", "good": "success", "bad": "problem"}


class ScoreboardCard(QStackedWidget):
    """The station works out scores only while this is on show."""

    def __init__(self, client: StationClient) -> None:
        super().__init__()
        self._client, self._scores, self._decision = client, NO_SCORES, client.state.decision
        self.colour = ColourPanels("No colours to compare with yet.")
        self.bars, self.wavelet, self.summary = ScoreBars(self.colour.people), Coefficients(), label()
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        waiting = label("Scores and colours appear here\nwhen someone looks into the camera.", "muted")
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        colour_title = label("Iris colour and pattern (these never name anyone)", "heading")
        layout = column(self.summary, (self.bars, 3), colour_title, (self.colour, 10), (self.wavelet, 2))
        layout.setSpacing(3)
        self.addWidget(holding(column(waiting), "card", 8))
        self.addWidget(holding(layout, "card", 8))
        self._redraw = Throttle(self, READOUTS_MS, self._show_scores)
        client.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._client.change_controls(scores=True)
        self._redraw.run()

    def hideEvent(self, event: QHideEvent) -> None:
        self._client.change_controls(scores=False)

    def _follow(self, state: State) -> None:
        """A name comes and goes at once, as on the large line. The figures can wait their turn."""
        if state.challenge or not self.isVisible():
            return
        if not state.decision.same_as(self._decision):
            self._redraw.run()
        elif state.scores is not self._scores or (state.scores is NO_SCORES and self.currentIndex()):
            self._redraw.request()

    def _show_scores(self) -> None:
        state = self._client.state
        scores, analysis, person = state.scores, state.analysis, state.decision.person
        self._scores, self._decision = scores, state.decision
        standings = self.bars.standings  # a blink leaves the last scores on show
        if analysis and scores.pdfs is not None:
            self.setCurrentIndex(1)
            self.colour.show_colours(analysis.frame.time, scores.pdfs, scores.colours)
            self.wavelet.show_coefficients(scores.coefficients)
            standings = scores.standings
        elif not (analysis and analysis.tracks):
            self.setCurrentIndex(0)
            self.colour.divergences.forget()
        self.bars.show_standings(standings, person.id if person else "")
        summary = score_summary(state, standings)
        show_text(self.summary, summary.headline, _ROLES[summary.tone])
