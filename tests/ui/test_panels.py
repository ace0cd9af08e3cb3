import subprocess
import sys

import numpy as np
from PySide6.QtCore import QRectF

from iris_desktop.live.state import GalleryStatus, State
from iris_desktop.methods.colour_pdf import BINS, pdfs
from iris_desktop.reporting.score_words import score_summary
from iris_desktop.ui.widgets.chart import polygon
from iris_desktop.ui.widgets.colour_plots import likeness, smoothed
from iris_desktop.ui.widgets.eye_pair import EyePair, view_to_magnify
from iris_desktop.ui.widgets.person_colours import PersonColours
from iris_desktop.ui.widgets.score_bars import bar_length
from iris_desktop.workflows.people import delete_people
from tests.people import analysed, enrolled, photo, saved, visit


def test_people_keep_their_colours_as_ranks_change_and_when_they_return():
    people = PersonColours()
    people.show("abc")
    first = {key: people.of(key) for key in "abc"}
    people.show("dca")
    assert [people.of(key) for key in "dca"] == [first["b"], first["c"], first["a"]]
    people.show("b")
    assert people.of("b") == first["b"] and len(set(first.values())) == 3


def test_the_most_alike_is_drawn_tallest_and_the_threshold_halves_the_bar():
    heights = likeness(np.array([0.0, 0.02, 0.5, 3.0]))
    assert heights[0] == 1 and np.all(np.diff(heights) < 0)
    assert [bar_length(score, 10) for score in (-3, 5, 10, 1000)] == [0, 0.25, 0.5, 0.995]


def test_the_histogram_of_a_small_iris_is_one_hill():
    counts = np.bincount(np.random.default_rng(0).normal(100, 8, 120).astype(int), minlength=BINS)
    drawn = smoothed(pdfs(counts.astype(np.float32)))
    peaks = (np.diff(np.sign(np.diff(drawn))) < 0) & (drawn[1:-1] > drawn.max() / 10)
    assert peaks.sum() <= 2 and abs(drawn.argmax() - 100) < 6


def test_a_curve_is_laid_over_its_area_from_the_bottom_left():
    points = polygon(QRectF(10, 20, 100, 50), np.array([0, 0.5, 1]), np.array([0, 1, 0.2]))
    assert [point.toTuple() for point in points] == [(10, 70), (60, 20), (110, 60)]


def test_scores_are_worked_out_only_while_the_panels_are_on_show(desk, videos):
    desk.start(videos[1])
    for hide, show in (("Panels", "Panels"), ("People", "Identify"), ("Compact", "Full view")):
        desk.until(lambda: desk.client.state.scores.pdfs is not None)
        desk.click(hide)
        assert not desk.client.controls.scores
        desk.click(show)
        assert desk.client.controls.scores


def test_the_panels_do_not_say_that_nobody_matches_before_anyone_is_compared(gallery_cache):
    enrolled(gallery_cache, 1)
    assert score_summary(State(gallery=GalleryStatus(gallery_cache)), {}).headline == "Comparing…"


def test_the_last_person_identified_is_renamed_and_deleted_with_their_record(desk, known, tmp_path):
    page = desk.start(saved(tmp_path / "a.png", photo(1))).identify
    desk.sees("✓ Person 1")
    desk.click("Enrol")  # where nobody is identified
    with desk.client.cache.gallery.edit() as edit:
        edit.change_person(known[0].id, name="Renamed")
    desk.until(lambda: "Renamed" in page.last.text())
    delete_people(desk.client.cache, [known[0].id])
    desk.until(lambda: page.last.text() == "Last identified: nobody")


def test_the_window_starts_without_pyqtgraph():
    script = "import sys, iris_desktop.ui.app; sys.exit('pyqtgraph' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_magnified_eyes_stay_through_a_blink_and_go_with_the_face():
    shown, during_blinks = None, []
    for analysis in analysed([*visit(1, 1.5), *visit(None, 1.5)]):
        shown = view_to_magnify(State(analysis=analysis), shown)
        if analysis.blinking and not analysis.view.subject:
            during_blinks.append(shown)
    assert during_blinks and all(during_blinks) and shown is None


def test_the_magnified_eyes_can_be_painted_with_no_room(qtbot):
    """As they are for a moment, on leaving the compact view."""
    qtbot.addWidget(pair := EyePair())
    pair.show_state(State(analysis=next(analysed([photo(1)]))))
    pair.resize(100, 5)
    with qtbot.captureExceptions() as errors:
        pair.grab()
    assert (len(pair.eyes), errors) == (2, [])
