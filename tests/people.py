"""Rendered people, as photos and clips."""

from functools import cache

import cv2

from iris_desktop.benchmarks.inputs import write_video
from iris_desktop.capture.source import Frame
from iris_desktop.gallery.records import Person
from iris_desktop.pipeline.analysis import Analyser, Pace
from iris_desktop.pipeline.view import view_still
from iris_desktop.synthetic.acting import close_up, cooperating
from iris_desktop.synthetic.face import film, random_face
from iris_desktop.workflows.enrolment import enrol
from iris_desktop.workflows.shots import shots_in_photo

SIZE, RADIUS, RATE = (960, 400), 50, 20
DESK_RADIUS = 10


@cache
def face(number):
    return random_face(number, 0.3 + 0.6 * (number * 0.37 % 1))


def photo(number, take=0, radius=RADIUS):
    """Both eyes."""
    return film(face(number), cooperating(0, SIZE, radius, take), SIZE, take)


def eye_photo(number, take=0, side=0):
    return close_up(face(number), take, side)


def sighting(number, take=0, side=0):
    return view_still(eye_photo(number, take, side)).eyes[0]


def saved(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())
    return path


def visit(who, seconds, start=0.0, seed=1, radius=RADIUS):
    """Someone cooperating, who first blinks 0.9 s into their act; None is an empty room."""
    who = face(who) if isinstance(who, int) else who
    for at in range(round(seconds * RATE)):
        yield film(who, cooperating(start + at / RATE, SIZE, radius, seed), SIZE, at)


def saved_video(path, pictures):
    return write_video(path, pictures, RATE)


def enrolled(gallery_cache, number, **details):
    person = Person(f"Person {number}", **details)
    enrol(gallery_cache, person, shots_in_photo(view_still(photo(number, take=50))))
    return person


def analysed(pictures, pace=Pace.EVERY_FRAME):
    analyser = Analyser()
    return (analyser.analyse(Frame(picture, at / RATE, at), pace) for at, picture in enumerate(pictures))
