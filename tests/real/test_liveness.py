from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from iris_desktop.capture.pictures import files_under, is_video, read_picture
from iris_desktop.capture.recordings import Video
from iris_desktop.capture.source import frames
from iris_desktop.gallery.records import Person
from iris_desktop.pipeline.analysis import Analyser, Pace, analyses
from iris_desktop.synthetic.face import random_face
from iris_desktop.workflows.enrolment import enrol
from iris_desktop.workflows.guided_capture import GuidedCapture
from iris_desktop.workflows.identification import Identification
from tests.attacks import ATTACKS
from tests.people import RATE, analysed, visit
from tests.real.data import folder, portraits, shrunk, upol
from tests.real.desk import at_a_desk, held_out
from tests.scripted import Script


def _proved(analysis):
    return any(life.proofs for life in analysis.life.values())


def _shows_life(pictures):
    return any(_proved(one) for pace in (Pace.EVERY_FRAME, Pace.WATCHING) for one in analysed(pictures, pace))


def _attacks_that_show_life(pictures):
    return [
        (number, attack.__name__)
        for number, picture in enumerate(pictures)
        for attack in ATTACKS
        if _shows_life(list(attack(picture, np.random.default_rng(number))))
    ]


def test_circles_hold_through_both_eye_clips_and_their_blinks_are_seen():
    clips = [file for file in files_under(folder("eye-clips")) if is_video(file)]
    assert len(clips) == 2
    closed_frames = 0
    for file in clips:
        states = [(len(analysis.view.eyes), analysis.blinking, _proved(analysis)) for analysis in analyses(file)]
        eyes, closed, proved = np.array(states).T
        print(
            f"eye clip: one eye in {(eyes == 1).sum()} of {len(eyes)} frames, closed in {closed.sum()}, a proof of life in {proved.sum()}"
        )
        closed_frames += closed.sum()
        assert np.mean((eyes == 1) | (closed == 1)) > 0.93 and proved.any()
    assert closed_frames > 10


def _signs(file, zoom, pace, count=None):
    """The signs of life in a clip, by the time of each."""
    analyser, proofs = Analyser(), set()
    for frame in islice(frames(Video(file)), count):
        analysis = analyser.analyse(replace(frame, picture=shrunk(frame.picture, zoom)), pace)
        proofs |= {proof for life in analysis.life.values() for proof in life.proofs}
    return {round(proof.time, 1): proof.sign for proof in proofs}


@pytest.mark.parametrize("iris", [8, 10, 13])
@pytest.mark.parametrize("pace", Pace)
def test_a_real_blink_counts_in_a_small_face(iris, pace):
    assert "blink" in _signs(folder("face-clips") / "single_face.mp4", iris / 13, pace, 40).values()


@pytest.mark.parametrize("iris", [22, 28, 42])
@pytest.mark.parametrize("pace", [Pace.EVERY_FRAME, Pace.WATCHING])
def test_real_blinks_and_glances_count_in_a_small_eye_with_no_face_around_it(iris, pace):
    signs = list(_signs(folder("eye-clips") / "eye.mp4", iris / 230, pace).values())
    assert signs.count("blink") == 2 and "glance" in signs


def test_none_of_100_clips_of_a_real_picture_shows_life():
    sets = [
        (files_under(folder(name))[1::step][:5], zoom)
        for name, step, zoom in (("ubiris-v1", 13, 0.5), ("ubiris-v2", 61, 1), ("upol", 70, 0.3))
    ]
    sets.append((portraits()[:10:2], 0.5))
    pictures = [shrunk(read_picture(file), zoom) for files, zoom in sets for file in files]
    fooled = _attacks_that_show_life(pictures)
    print(f"live in {len(fooled)} of {len(pictures) * len(ATTACKS)} clips", fooled)
    assert (len(pictures) * len(ATTACKS), fooled) == (100, [])


@pytest.mark.parametrize("iris", [10, 16, 24])
def test_no_photo_of_a_face_shows_life_at_sitting_distance(iris):
    pictures = [at_a_desk(path, iris, (640, 480)) for path in list(held_out("neutral_front").values())[:8]]
    fooled = _attacks_that_show_life(pictures)
    print(f"iris {iris} px: live in {len(fooled)} of {len(pictures) * len(ATTACKS)} clips", fooled)
    assert not fooled


def _captured(pictures):
    session = GuidedCapture(0, "standard")
    for analysis in analysed(pictures):
        if session.observe(analysis).stage != "capturing":
            break
    return session.state.shots, analysis.frame.time


def test_real_texture_under_moving_lids_goes_from_enrolment_to_a_name(gallery_cache):
    def person(number, take):
        host = random_face(number)
        irises = [upol()[48 * number + 3 * side + take][2].unwrapped.pixels / np.float32(255) for side in (0, 1)]
        return replace(host, eyes=tuple(replace(eye, iris=iris) for eye, iris in zip(host.eyes, irises, strict=True)))

    for number in range(6):
        enrol(gallery_cache, Person(str(number)), _captured(visit(person(number, 1), 6))[0])
    assert [set(Script(gallery_cache).names(visit(person(number, 2), 2, seed=4))) - {None} for number in range(8)] == [
        *({name} for name in "012345"),
        set(),
        set(),
    ]


def test_sixty_rendered_people_enrol_in_a_row_and_are_all_named(gallery_cache):
    faces = [random_face(500 + number, 0 if number % 3 == 0 else None, glasses=number % 4 == 0) for number in range(60)]
    seconds, delays = [], []
    for number, face in enumerate(faces):
        shots, taken = _captured(visit(face, 10, start=number * 0.37, seed=number))
        assert enrol(gallery_cache, Person(str(number)), shots) >= 3
        seconds.append(taken)
    for number, face in enumerate(faces):
        identification, live_at = Identification(gallery_cache), None
        for analysis in analysed(visit(face, 4, seed=number + 1)):
            live_at = live_at or (analysis.view.legible and _proved(analysis) and analysis.frame.time)
            if person := identification.observe(analysis).person:
                break
        assert person and person.name == str(number)
        delays.append(analysis.frame.time - live_at)
    print(
        f"capture took {np.median(seconds):.1f} s, at most {max(seconds):.1f}; names came at most {max(delays):.2f} s after the sign of life, at {RATE} frames a second"
    )
    assert max(seconds) < 10 and max(delays) < 1
