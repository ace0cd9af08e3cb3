from pathlib import Path

import cv2
import numpy as np
import pytest

from iris_desktop.evaluation import metrics
from iris_desktop.matching import threshold as model
from iris_desktop.methods import hamming
from iris_desktop.methods.catalogue import IRIS_CODE
from iris_desktop.parallel import in_order
from iris_desktop.synthetic.lens import Damage, photograph
from iris_desktop.workflows.from_files import all_pairs
from tests.real.data import IRIS_SETS, Trial, face_in, is_second, readings, shrunk, upol

MID_BLINK = ("Img_4_1_1", "Img_11_1_4")


def _rates(rows, across_sessions=False):
    distances = all_pairs([reading.templates.get("iris-code") for _, reading in rows], IRIS_CODE)
    eyes, sessions = (np.array([getattr(entry, name) for entry, _ in rows]) for name in ("eye", "session"))
    used = np.tri(len(rows), k=-1, dtype=bool) & ((sessions[:, None] != sessions) | (not across_sessions))
    chosen = (distances[used & kind] for kind in (eyes[:, None] == eyes, eyes[:, None] != eyes))
    return metrics.rates(*metrics.error_curve(*(metrics.Pairs.sorted(one, one, one) for one in chosen)))


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("upol", 0.01),
        ("ubiris-v1", 0.014),
        ("casia-v2-device1", 0.05),
        ("casia-v2-device2", 0.05),
        ("casia-interval", 0.05),
    ],
)
def test_false_non_matches_at_one_false_match_in_a_thousand(name, target):
    rate = _rates([row for row in readings(name) if Path(row[0].file).stem not in MID_BLINK])["fnmr_at_fmr_0.001"]
    print(f"{name}: FNMR {rate:.2%} at FMR 0.1%")
    assert rate <= target


@pytest.mark.xfail(reason="most of these pictures show too little texture; see docs/accuracy.md", strict=True)
def test_ubiris_v2_equal_error_rate_across_days():
    rate = _rates(readings("ubiris-v2"), across_sessions=True)["eer"]
    print(f"ubiris-v2: EER {rate:.1%} across days")
    assert rate <= 0.28


@pytest.mark.parametrize(
    ("name", "person_of", "enrolled", "target"), [("upol", lambda eye: eye[:3], 48, 0.98), ("ubiris-v1", str, 10, 0.9)]
)
def test_naming_from_the_second_picture(name, person_of, enrolled, target):
    rows = [(person_of(entry.eye), is_second(entry), reading.face) for entry, reading in readings(name)]
    known = {person for person, _, _ in rows if int(person) <= enrolled}
    trial = Trial((person, face) for person, second, face in rows if second and person in known)
    named, wrong = trial.score(
        [(person, face) for person, second, face in rows if not (second and person in known)], known
    )
    print(f"{name}, {enrolled} enrolled: {named:.1%} named, {wrong} wrong")
    assert (named >= target, wrong) == (True, 0)


def _everything():
    rows = {
        name: [(f"{name}/{entry.eye}", is_second(entry), one.face) for entry, one in readings(name)]
        for name in IRIS_SETS
    }
    return rows, {eye for own in rows.values() for eye in sorted({eye for eye, _, _ in own})[::2]}


@pytest.mark.parametrize("strangers", [0, 1000, 10_000, 100_000])
def test_half_of_every_set_in_one_gallery(strangers):
    """The added templates are random, so they raise the threshold without standing for real impostors."""
    from iris_desktop.benchmarks.inputs import strangers as random_records

    rows, known = _everything()
    trial = Trial((eye, face) for own in rows.values() for eye, second, face in own if second and eye in known)
    names = [f"random {number}" for number in range(strangers)]
    templates = [{IRIS_CODE.version: record.tobytes()} for record in random_records(strangers)]
    trial.register.add(list(zip(names, names, templates, strict=True)))
    trial.register.warm_up()
    scores = {
        name: trial.score([(eye, face) for eye, second, face in own if not (second and eye in known)], known)
        for name, own in rows.items()
    }
    print(
        f"{len(trial.register.irises)} templates:",
        ", ".join(f"{name} {named:.1%}" for name, (named, _) in scores.items()),
    )
    assert [wrong for _, wrong in scores.values()] == [0] * len(rows)
    for _, _, face in [row for own in rows.values() for row in own if row[2]][:: 1 + strangers // 1000]:
        for iris in (eye.iris for eye in face if eye.iris):
            short, whole = (trial.register.irises.search(iris, length).scores.overall.max() for length in (None, 10**6))
            assert short == whole or whole < model.threshold(strangers)


def test_the_tail_fitted_on_half_the_eyes_holds_on_the_other_half():
    rows, fitted = _everything()
    halves = [[], []]
    for name, own in rows.items():
        for half, scores in enumerate(halves):
            legible = [(eye, face[0].iris) for eye, _, face in own if face and face[0].iris and (eye in fitted) != half]
            eyes, codes = zip(*legible, strict=True)
            records, eyes = hamming.as_records(codes), np.array(eyes)
            pairs = [
                hamming.agreement(code, records[:at]).overall[eyes[:at] != eyes[at]] for at, code in enumerate(codes)
            ]
            scores.append(np.concatenate(pairs))
        start = np.quantile(halves[0][-1], 0.99)
        print(
            f"{name}: start {start:.2f}, scale {np.mean(halves[0][-1][halves[0][-1] > start] - start):.3f}, highest {max(half[-1].max() for half in halves):.2f}"
        )
    checked = np.concatenate(halves[1])
    for chance in (1e-2, 1e-3, 1e-4, 1e-5, 1e-6):
        seen = int((checked > model.IRIS_TAIL.score_at(chance)).sum())
        print(
            f"over {model.IRIS_TAIL.score_at(chance):.2f}: {seen} of {len(checked)} pairs; the model allows {chance * len(checked):.1f}"
        )
        assert seen <= chance * len(checked)


def test_upol_after_webcam_damage():
    def damaged(number):
        _, picture, eye = upol()[number]
        rng, small = np.random.default_rng(number), shrunk(picture, 60 / eye.limbus.r)
        turn = cv2.getRotationMatrix2D((small.shape[1] / 2, small.shape[0] / 2), rng.choice([-10.0, 10.0]), 1)
        gain = rng.choice([0.75, 1.25]) * (1 + rng.choice([-0.1, 0.1]) * np.array([1, 0, -1]))
        return face_in(
            photograph(
                cv2.warpAffine(small, turn, small.shape[1::-1]), Damage(gain=gain, noise=4, jpeg_quality=75), rng
            )
        )

    trial = Trial((entry.eye, reading.face) for entry, reading in readings("upol") if is_second(entry))
    probes = [number for number, (entry, _, _) in enumerate(upol()) if not is_second(entry)]
    named, wrong = trial.score(
        zip((upol()[number][0].eye for number in probes), in_order(damaged, probes), strict=True)
    )
    print(f"upol after webcam damage: {named:.1%} named, {wrong} wrong")
    assert (named >= 0.95, wrong) == (True, 0)


@pytest.mark.parametrize("name", ["erased", "pasted"])
def test_an_erased_iris_or_another_persons_does_not_name_the_owner_of_the_picture(name):
    rows, names = [row for row in upol() if is_second(row[0])], []
    trial = Trial((entry.eye, face_in(picture)) for entry, picture, _ in rows[::2])
    for (_, picture, eye), (_, donor, other) in zip(rows[::2], rows[1::2], strict=True):
        zoom = eye.limbus.r / other.limbus.r
        onto = np.array(
            [[zoom, 0, eye.limbus.x - zoom * other.limbus.x], [0, zoom, eye.limbus.y - zoom * other.limbus.y]]
        )
        ring = eye.in_picture(eye.ring, picture.shape)
        filling, area = (
            (cv2.warpAffine(donor, onto, picture.shape[1::-1]), eye.limbus.filled(picture.shape))
            if name == "pasted"
            else (np.uint8(picture[ring].mean(0)), ring)
        )
        face = face_in(np.where(area[..., None], filling, picture))
        names.append(trial.register.search(face).person_id)
    assert names == [None] * 64
