"""The colour panels with their key, as both Identify and Inspect show them."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from iris_desktop.arrays import Array
from iris_desktop.methods.colour_pdf import CHANNELS
from iris_desktop.ui.widgets.basic import choice, column, row
from iris_desktop.ui.widgets.colour_plots import CHANNEL_NAMES, Divergences, Histograms
from iris_desktop.ui.widgets.person_colours import PersonColours
from iris_desktop.workflows.ranking import ColourScore

NAME_LENGTH = 20  # characters shown
EXPLANATION = (
    "The Kullback-Leibler divergence (KLD) says how much two histograms differ, so lower is more alike. "
    "Its mean leaves out Intensity, which repeats Brightness. Colour only ranks people, and never names anyone."
)


class ColourPanels(QWidget):
    def __init__(self, hint: str) -> None:
        """`hint` stands in for the key while there is nothing to compare with."""
        super().__init__()
        self.people = PersonColours()
        self.histograms, self.divergences = Histograms(), Divergences(self.people)
        self.divergences.setToolTip(f"<p>{EXPLANATION}</p>")
        self.key, self._hint = QLabel(), hint
        self.key.setTextFormat(Qt.TextFormat.RichText)
        self.key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.key.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.key.setWordWrap(True)
        followed = dict(enumerate(["Mean", *(CHANNEL_NAMES[name] for name in CHANNELS)], -1))
        selector = choice("Channel followed over time", followed, -1, self._follow)
        selector.setToolTip("The channel that is followed over time")
        layout = column((self.histograms, 1), row((self.key, 1), selector), (self.divergences, 1))
        layout.setSpacing(2)
        self.setLayout(layout)

    def _follow(self, channel: int) -> None:
        self.divergences.channel = channel
        self.divergences.update()

    def show_colours(self, time: float, pdfs: Array | None, scores: Sequence[ColourScore]) -> None:
        """`pdfs` are this eye's. The first of the scores is drawn behind them."""
        self.people.show(score.key for score in scores)
        other, key = (scores[0].pdfs, scores[0].key) if scores else (None, "")
        self.histograms.show_pdfs(pdfs, other, self.people.of(key))
        self.divergences.show_scores(time, scores)
        parts = [
            f'<nobr style="color:{self.people.of(score.key)}">■ {escape(score.label[:NAME_LENGTH])}</nobr>'
            for score in sorted(scores, key=lambda score: self.people.place(score.key))
        ]
        self.key.setText(" &nbsp;".join(["— This eye", *parts]) if scores else escape(self._hint))
