"""What stands beside the picture: each stage's result, the quality measures, scores, and the search."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isfinite
from time import monotonic

import cv2
import numpy as np
from PySide6.QtWidgets import QHeaderView, QTabWidget

from iris_desktop.arrays import Array
from iris_desktop.codes import Reason
from iris_desktop.debugging.drawing import code_picture, display_levels
from iris_desktop.debugging.inspection import Inspection
from iris_desktop.messages import OBJECTIONS, explain
from iris_desktop.pipeline.view import Sighting
from iris_desktop.segmentation.locate import Rejection
from iris_desktop.segmentation.quality import LIMITS, Limit, Quality
from iris_desktop.segmentation.refine import OFFSETS
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import Part, PictureBox, button, column, holding, label
from iris_desktop.ui.widgets.pair_panels import ComparePanel, Named, RegionPanel
from iris_desktop.ui.widgets.plots import NOTHING, STYLES, Plots, fit_height
from iris_desktop.ui.widgets.score_panels import ColourPanels
from iris_desktop.ui.widgets.table import Table
from iris_desktop.workflows.ranking import colour_score

type Cells = Sequence[str]

DIVERGENCE_DIGITS = 4  # anything smaller is rounding, which the plot would stretch to its full height
FINDER_NOTE = (
    "The picture glows where the finder suspects an iris, and rings the places that were turned down. "
    "To add an eye, choose Place eye and drag from its centre to the edge of its iris."
)


def _quality_cells(quality: Quality, limit: Limit) -> Cells:
    bounds = [f"{sign} {bound:g}" for sign, bound in (("≥", limit.low), ("≤", limit.high)) if isfinite(bound)]
    return [
        limit.measure.capitalize(),
        f"{quality.values[limit.measure]:.1f} {limit.unit}",
        ", ".join(bounds),
        "✓" if quality.margin(limit) >= 0 else "✕ fails",
    ]


def _rejection_cells(number: int, rejection: Rejection) -> Cells:
    belief = "–" if rejection.belief is None else f"{rejection.belief:.0%}"
    return [str(number), f"{2 * rejection.circle.r:.0f} px", belief, OBJECTIONS[rejection.objection]]


class Readouts(QTabWidget):
    """Only the tab on show is worked out."""

    def __init__(self, client: StationClient) -> None:
        super().__init__()
        self.setAccessibleName("Readouts")
        self._client = client
        self._inspection: Inspection | None = None
        self._fillers: list[Callable[[], None]] = []
        self._levels = display_levels()
        self._diverted = False  # to the search, for want of an eye
        self.pinned: Named | None = None
        self.response = Plots("Operator response")
        self._plot = self.response.plot(
            "Operator against radius: limbus ━ pupil ╍", (float(OFFSETS[0]), float(OFFSETS[-1]))
        )
        self._curves = [self.response.curve(self._plot, "accent"), self.response.curve(self._plot, 0, STYLES[1])]
        self.response.restyle()
        self.unwrapped, self.polar_mask = PictureBox("Unwrapped iris"), PictureBox("Unwrapped mask")
        self.code = PictureBox("Iris code")
        self.quality: Table[Cells] = Table("Quality", ["Measure", "Value", "Limit", "Result"], tuple)
        self.timings: Table[Cells] = Table("Times", ["Stage", "Time"], tuple)
        self.rejections: Table[Cells] = Table("Rejected places", ["Place", "Size", "Open eye", "Why not"], tuple)
        self.rejections.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.rejections.horizontalHeader().setStretchLastSection(True)
        self.verdict, self.found = label(wrap=True), label(role="heading")
        self.pin = button("Pin this eye", self._pin, checkable=True)
        self.colour, self.compare, self.region = ColourPanels(""), ComparePanel(self.pin), RegionPanel()
        self._tab(
            "Stages",
            self._show_stages,
            (self.response, 5),
            label("Unwrapped iris and its mask", "muted"),
            (self.unwrapped, 1),
            (self.polar_mask, 1),
            label("Iris code (grey: masked)", "muted"),
            (self.code, 2),
        )
        self._tab("Quality", self._show_quality, self.verdict, (self.quality, 5), (self.timings, 2))
        self._tab("Colour", self._show_colour, self.colour)
        self._tab(
            "Compare",
            lambda: self.compare.show_eyes(*self._pair(), client.settings.strictness, self._levels),
            self.compare,
        )
        self._tab("Region", lambda: self.region.show_eyes(*self._pair()), self.region)
        self._finder = self._tab(
            "Finder", self._show_search, self.found, label(FINDER_NOTE, "muted", wrap=True), (self.rejections, 1)
        )
        self.currentChanged.connect(self.refresh)
        client.restyled.connect(self.response.restyle)
        client.restyled.connect(self.refresh)

    def _tab(self, title: str, fill: Callable[[], None], *parts: Part) -> int:
        self._fillers.append(fill)
        return self.addTab(holding(column(*parts), "card", 8), title)

    @property
    def explaining(self) -> bool:
        """Whether the search is on show."""
        return self.currentIndex() == self._finder

    @property
    def _sighting(self) -> Sighting | None:
        return self._inspection.sighting if self._inspection else None

    def _pair(self) -> tuple[Named | None, Named | None]:
        """This eye; and the pinned one, or else this one as the segmenter left it."""
        inspection = self._inspection
        if inspection is None or inspection.sighting is None:
            return None, self.pinned
        title, unedited = inspection.slide.title, inspection.unedited
        before = Named(f"{title}, uncorrected", unedited) if unedited else None
        return Named(title, inspection.sighting), self.pinned or before

    def _pin(self) -> None:
        self.pinned = self._pair()[0] if self.pin.isChecked() else None
        self.pin.setChecked(self.pinned is not None)
        self.refresh()

    def clear(self) -> None:
        """Let go of every eye, in the hidden tabs too."""
        self._inspection = None
        self.pin.setChecked(False)
        self._pin()
        for fill in self._fillers:
            fill()

    def show_inspection(self, inspection: Inspection | None) -> None:
        """With no eye, the search takes the place of stages that would be empty, until there is an eye again."""
        self._inspection = inspection
        eyeless = inspection is not None and inspection.sighting is None
        if eyeless and self.currentIndex() == 0 and not self._diverted:
            self._diverted = True
            self.setCurrentIndex(self._finder)
        elif self._diverted and not eyeless:
            self._diverted = False
            if self.explaining:
                self.setCurrentIndex(0)
        self.refresh()

    def set_levels(self, levels: Array) -> None:
        self._levels = levels
        self.refresh()

    def refresh(self) -> None:
        self._fillers[self.currentIndex()]()

    def _show_stages(self) -> None:
        sighting = self._sighting
        trace = sighting.eye.trace if sighting else None
        responses = [edge.response() for edge in (trace.limbus, trace.pupil)] if trace else [(NOTHING, NOTHING)] * 2
        for curve, response in zip(self._curves, responses, strict=True):
            curve.setData(*response)
        fit_height(self._plot, max(float(values.max(initial=0)) for _, values in responses))
        self.unwrapped.show_pixels(cv2.LUT(sighting.eye.unwrapped.pixels, self._levels) if sighting else None)
        self.polar_mask.show_pixels(sighting.eye.unwrapped.mask if sighting else None)
        self.code.show_pixels(np.repeat(code_picture(sighting.code), 2, axis=1) if sighting else None)

    def _show_quality(self) -> None:
        sighting, timings = self._sighting, self._inspection.view.timings if self._inspection else {}
        self.verdict.setText((explain(sighting.quality.reasons) or "Usable.") if sighting else explain([Reason.NO_EYE]))
        self.quality.set_items([_quality_cells(sighting.quality, limit) for limit in LIMITS] if sighting else [])
        self.timings.set_items([(stage.capitalize(), f"{ms:.1f} ms") for stage, ms in timings.items()])

    def _show_colour(self) -> None:
        (this, other), scores = self._pair(), []
        if this and other:
            score = colour_score(other.name, other.name, [this.sighting], other.sighting.pdfs[None])
            scores.append(replace(score, divergences=score.divergences.round(DIVERGENCE_DIGITS)))
        self.colour.show_colours(monotonic(), this.sighting.pdfs if this else None, scores)

    def _show_search(self) -> None:
        inspection = self._inspection
        rejections = inspection.search.rejections if inspection and inspection.search else []
        self.rejections.set_items([_rejection_cells(at, one) for at, one in enumerate(rejections, 1)])
        if inspection and inspection.search:
            self.found.setText(f"Eyes found: {len(inspection.original.view.eyes)}. Places rejected: {len(rejections)}.")
        else:
            self.found.setText("Searching…" if inspection else "")
