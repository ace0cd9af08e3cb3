import csv
from pathlib import Path

import cv2
import numpy as np
import pytest
from scipy.stats import spearmanr

from iris_desktop.capture.pictures import files_under, is_video, read_picture
from iris_desktop.debugging.mask_scores import overlap
from iris_desktop.debugging.survey import doubt
from iris_desktop.parallel import in_order
from iris_desktop.pipeline.analysis import analyses
from iris_desktop.pipeline.view import view_still
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.synthetic.lens import Damage, photograph
from iris_desktop.training.portraits import is_held_out, marked_eyes, read_landmarks
from tests.people import analysed
from tests.real.data import folder, portraits, readings, shrunk


def _eyes(file):
    return [sighting.eye for sighting in view_still(read_picture(file)).eyes]


def test_ubiris_v2_boxes():
    lines = [
        line.split() for file in folder("ubiris-v2").glob("*.txt") for line in file.read_text().splitlines() if line
    ]
    boxes = {name: np.array(box, float) * (400, 300, 400, 300) / 256 for name, *box in lines}

    def iou(file):
        if not (eyes := _eyes(file)):
            return 0
        ours, theirs = np.array(eyes[0].visible_box), boxes[Path(file).stem]
        shared = np.prod(np.maximum(np.minimum(ours[2:], theirs[2:]) - np.maximum(ours[:2], theirs[:2]), 0))
        return shared / (np.prod(ours[2:] - ours[:2]) + np.prod(theirs[2:] - theirs[:2]) - shared)

    share = np.mean(np.array(list(in_order(iou, files_under(folder("ubiris-v2"))))) > 0.7)
    print(f"ubiris-v2: box IoU over 0.7 on {share:.1%}")
    assert share >= 0.99


def test_casia_interval_circles_and_masks():
    rows = list(csv.reader((folder("casia-interval") / "iris_annotation.csv").read_text().splitlines()))[1:]

    def measure(row):
        pupil, limbus, *lids = (Circle(*circle) for circle in np.array(row[1:], float).reshape(4, 3).tolist())
        if not (eyes := _eyes(folder("casia-interval") / row[0])):
            return False, 0, 0, 100
        eye, (ys, xs) = eyes[0], np.ogrid[:280, :320]
        in_pupil, *inside = (np.hypot(xs - circle.x, ys - circle.y) < circle.r for circle in (pupil, limbus, *lids))
        ours = eye.in_picture(eye.ring & ~eye.occlusion.lids, in_pupil.shape)
        right = max(eye.pupil.error(pupil), eye.limbus.error(limbus)) < 0.15 * limbus.r
        reference = np.all(inside, 0) & ~in_pupil
        return right, overlap(ours, reference), overlap(eye.in_picture(eye.mask, ours.shape), reference), doubt(eye)

    present = [row for row in rows if row and (folder("casia-interval") / row[0]).exists()]
    measured = np.array(list(in_order(measure, present)))
    right, iou = measured[:, :2].mean(0)
    correlation = spearmanr(measured[:, 2], measured[:, 3]).statistic
    print(f"casia-interval, {len(present)} labelled: circles right on {right:.1%}, mean mask IoU {iou:.3f}")
    print(f"  rank correlation of doubt with the finished mask's IoU {correlation:.2f}")
    assert right >= 0.95
    assert correlation < -0.6
    assert iou >= 0.9


def test_every_upol_iris_is_found_whole():
    sizes = np.array([reading.size for _, reading in readings("upol")])
    print(f"upol: {np.isfinite(sizes).sum()} found, {sizes.min():.0f} to {sizes.max():.0f} px")
    assert ((sizes > 450) & (sizes < 620)).all()


@pytest.mark.parametrize("in_1080p", [False, True])
def test_held_out_portraits(in_1080p):
    right = []
    for path in filter(is_held_out, portraits()):
        picture, landmarks = read_picture(path), read_landmarks(path)
        if in_1080p:
            zoom = 1080 / len(picture)
            picture = shrunk(picture, zoom)
            left = (1920 - picture.shape[1]) // 2
            picture = cv2.copyMakeBorder(picture, 0, 0, left, 1920 - left - picture.shape[1], cv2.BORDER_CONSTANT)
            landmarks = landmarks * zoom + (left, 0)
        found = [sighting.eye.limbus for sighting in view_still(picture).eyes]
        truths = [Circle(*centre, eye.radius) for centre, eye in zip(landmarks, marked_eyes(landmarks), strict=False)]
        right.append(len(found) == 2 and all(min(map(truth.distance, found)) < 0.25 * truth.r for truth in truths))
    print(f"portraits{' in 1080p' * in_1080p}: both irises and no third on {sum(right)} of {len(right)}")
    assert np.mean(right) >= 0.98


def test_no_eye_in_pictures_without_one_and_none_usable_in_such_clips():
    files = files_under(folder("no-eye"))
    assert {is_video(file) for file in files} == {False, True}
    for file in files:
        seen = [[sighting.quality.usable for sighting in analysis.view.eyes] for analysis in analyses(file)]
        print(
            f"{Path(file).name}: an eye in {sum(map(bool, seen))} of {len(seen)} frames, usable in {sum(map(any, seen))}"
        )
        assert not any(map(any if is_video(file) else bool, seen))


@pytest.mark.parametrize(("name", "zoom"), [("ubiris-v1", 0.35), ("upol", 0.25), ("casia-v2-device1", 0.8)])
def test_circles_follow_known_slow_motion_under_noise(name, zoom):
    errors, rng = [], np.random.default_rng(0)
    path = np.stack([12 * np.sin(np.arange(40) / 12), 0.23 * np.arange(40)], 1)
    for entry, _ in readings(name)[1 :: len(readings(name)) // 10]:
        still = cv2.copyMakeBorder(shrunk(read_picture(entry.file), zoom), 20, 20, 20, 20, cv2.BORDER_REPLICATE)
        moved = (
            cv2.warpAffine(still, np.array([[1, 0, x], [0, 1, y]]), still.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
            for x, y in path
        )
        eyes = [
            analysis.view.eyes[0].eye for analysis in analysed(photograph(one, Damage(noise=3), rng) for one in moved)
        ]
        circles = np.array([(eye.pupil.xyr, eye.limbus.xyr) for eye in eyes]) - np.pad(path, ((0, 0), (0, 1)))[:, None]
        errors.append(np.sqrt(circles.var(0).sum(1)) / eyes[0].limbus.r)
    pupil, limbus = np.sqrt(np.mean(np.square(errors), axis=0))
    print(f"{name}: RMS error of centre and radius, pupil {pupil:.2%}, limbus {limbus:.2%} of the limbus radius")
    assert max(pupil, limbus) < 0.01
