import json

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from iris_desktop.capture.recordings import Video
from iris_desktop.capture.source import frames
from iris_desktop.codes import Layer, Page
from iris_desktop.debugging.inspection import Slide
from tests.people import eye_photo, saved, visit
from tests.scripted import Script


def _opened(desk, picks, path, action="Open…"):
    window = desk.start()
    desk.click("Inspect")
    picks.append(str(path))
    desk.click(action)
    desk.until(lambda: window.inspect.inspection)
    return window.inspect


def _drag(desk, canvas, start, end):
    points = [canvas.mapFromScene(canvas.box.mapViewToScene(QPointF(*point))) for point in np.linspace(start, end, 6)]
    desk.qtbot.mouseMove(canvas.viewport(), points[0])
    desk.qtbot.wait(30)
    desk.qtbot.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=points[0])
    for point in points[1:]:
        desk.qtbot.wait(30)
        desk.qtbot.mouseMove(canvas.viewport(), point)
    desk.qtbot.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton, pos=points[-1])


def _tab(page, title):
    readouts = page.bench.readouts
    readouts.setCurrentIndex([readouts.tabText(at) for at in range(readouts.count())].index(title))
    return readouts


def _figures(page):
    return dict(_tab(page, "Compare").compare.figures.items)


def _shows(desk, page, name):
    desk.until(lambda: page.inspection and page.inspection.slide.title == name)


def test_dragging_an_ellipse_changes_the_scores_and_is_undone_in_one_step(desk, picks, tmp_path):
    page = _opened(desk, picks, saved(tmp_path / "a.png", eye_photo(1)))
    before, limbus = _figures(page), page.inspection.sighting.eye.limbus
    assert before["Hamming distance"] == "0.000"
    assert [min(heights) for heights in _tab(page, "Colour").colour.divergences.heights.values()] == [1]
    desk.click("Ellipses")
    _drag(desk, page.bench.canvas, (limbus.x - 65, limbus.y), (limbus.x - 35, limbus.y))
    assert page.inspection.sighting.eye.limbus.x == pytest.approx(limbus.x + 30, abs=4)
    assert float(_figures(page)["Hamming distance"]) > 0.2
    assert page.bench.pixel.text().startswith("x ")
    desk.click("Undo")
    assert (_figures(page), page.bench.undo.isEnabled()) == (before, False)


def test_a_painted_mask_outlives_the_window_and_serves_as_a_reference(desk, picks, tmp_path):
    page = _opened(desk, picks, saved(tmp_path / "a.png", eye_photo(1)))
    limbus = page.inspection.sighting.eye.limbus
    desk.click("Paint hidden")
    _drag(desk, page.bench.canvas, (limbus.x - 70, limbus.y + 55), (limbus.x + 70, limbus.y + 55))
    desk.click("Done")

    page = _opened(desk, picks, tmp_path / "a.png")
    assert page.inspection.corrected and desk.buttons()["Done"].isChecked()
    picks += [str(tmp_path / "out"), str(tmp_path / "out")]
    desk.click("Export…")
    desk.until((tmp_path / "out/a.json").exists)
    assert json.loads((tmp_path / "out/a.json").read_text())["corrected"]
    desk.click("References…")
    desk.until(lambda: page.bench.scores.text().startswith("IoU 1.000"))
    desk.click("Reset")
    assert 0.7 < page.inspection.scores["iou"] < 0.97
    assert page.bench.canvas.layers[Layer.ONLY_OURS].image.any()


def test_the_window_asks_which_class_of_a_reference_is_iris(desk, picks, tmp_path):
    page = _opened(desk, picks, saved(tmp_path / "a.png", eye_photo(1)))
    classes = page.inspection.annotation.mask * np.uint8(2)
    classes[:40] = 3
    picks.append(str(saved(tmp_path / "masks/a.png", classes).parent))
    desk.click("References…")
    desk.until(page.references.classes.isVisible)
    assert page.inspection.scores is None
    page.references.classes.activated.emit(1)
    desk.until(lambda: page.bench.scores.text().startswith("IoU 1.000"))


def test_the_overview_sorts_filters_marks_and_sets_the_order_of_work(desk, picks, tmp_path):
    for name, picture in (("a", eye_photo(1)), ("b", eye_photo(2)), ("soft", cv2.blur(eye_photo(1), (15, 15)))):
        saved(tmp_path / "set" / f"{name}.png", picture)
    (tmp_path / "set/unreadable.png").write_text("text")
    page = _opened(desk, picks, tmp_path / "set", "Open folder…")
    _tab(page, "Compare")
    desk.click("Pin this eye")
    desk.click("Next")
    _shows(desk, page, "b.png")
    assert [name.text() for name in page.bench.readouts.compare.pair.names] == ["b.png", "a.png"]
    assert float(_figures(page)["Hamming distance"]) > 0.38
    desk.click("Overview")
    desk.until(lambda: len(page.slideshow.summaries) == 4)
    desk.click("Mark done")
    desk.until(lambda: "1 done" in page.overview.tally.text())
    page.overview.key.setCurrentText("Focus")
    page.overview.subset.setCurrentText("Not done")
    assert [slide.title for slide in page.slideshow.listed] == ["unreadable.png", "soft.png", "a.png"]
    page.overview.grid.activated.emit(page.overview.grid.model().index(0))
    desk.until(lambda: "not a PNG" in page.bench.scores.text())
    desk.click("Next")
    _shows(desk, page, "soft.png")
    desk.click("Operator alone")
    desk.until(lambda: "operator" in page.inspection.view.timings)


def test_with_no_eye_the_search_is_shown_and_an_eye_can_be_placed(desk, picks, tmp_path):
    page = _opened(desk, picks, saved(tmp_path / "a.png", np.full((240, 320, 3), 8, np.uint8)))
    canvas = page.bench.canvas
    desk.until(lambda: page.bench.readouts.rejections.items)
    assert page.bench.readouts.explaining and canvas.layers[Layer.FINDER].image is not None
    page.bench.toolbox.brightness.setValue(30)
    assert (canvas.picture.image.max(), page.inspection.view.picture.max()) == (64, 8)
    desk.click("Place eye")
    _drag(desk, canvas, (150, 120), (200, 120))
    assert page.inspection.sighting.eye.limbus.xyr == pytest.approx((150, 120, 50), abs=2)


def test_corrections_to_pictures_in_no_file_last_and_are_not_dropped_unasked(desk):
    page = desk.start().inspect
    desk.click("Inspect")
    page.show_slides([Slide(name, name, lambda: eye_photo(1)) for name in "ab"])
    desk.click("Remove eye")
    for step, name in (("Next", "b"), ("Previous", "a")):
        desk.click(step)
        _shows(desk, page, name)
    assert not page.inspection.view.eyes and "not saved" in page.bench.note.text()
    page.show_slides([Slide("c", "c", lambda: eye_photo(2))])
    desk.click("Discard", desk.dialog())
    _shows(desk, page, "c")
    assert desk.window.minimumSizeHint().width() <= 1280 and desk.window.minimumSizeHint().height() <= 720


def test_frozen_seconds_scrub_and_save_as_they_were(desk, picks, tmp_path):
    states = Script(replay=True).play(picture[100:300, 100:500].copy() for picture in visit(1, 1.2))
    read = [state.analysis.frame for state in states if not state.analysis.view.carried]
    state, pictures = states[-1], [frame.picture for frame in read]
    page = desk.start().inspect
    desk.click("Inspect")
    desk.client.state = state
    desk.buttons()["Freeze live"].click()
    page.position.setValue(2)
    desk.until(lambda: page.inspection and page.inspection.slide is page.slideshow.slides[2])
    picks.append(tmp_path / "clip.mkv")
    desk.click("Save clip…")
    desk.until(lambda: page.bench.note.text().startswith("Saved"))
    replayed = list(frames(Video(tmp_path / "clip.mkv")))
    assert np.array_equal([frame.picture for frame in replayed], pictures)
    assert [frame.time for frame in replayed] == pytest.approx([frame.time for frame in read])
    assert np.array_equal(page.inspection.view.picture, pictures[2])


def test_a_gallery_sample_opens_here(desk, known):
    window = desk.start()
    desk.click("People")
    window.people.list.table.selectRow(0)
    desk.until(window.people.strip.count)
    window.people.strip.setCurrentRow(0)
    desk.click("Inspect", window.people)
    desk.until(
        lambda: window.workspace == Page.INSPECT and window.inspect.inspection and window.inspect.inspection.sighting
    )
