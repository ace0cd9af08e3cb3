from dataclasses import replace
from itertools import chain

import cv2
import numpy as np
import pytest

from iris_desktop.gallery.records import Person
from iris_desktop.matching.iris_rules import same_iris
from iris_desktop.methods.iris_code import VERSION
from iris_desktop.pipeline.view import view_still
from iris_desktop.synthetic.anatomy import Pose
from iris_desktop.synthetic.face import Stance, film
from iris_desktop.workflows.enrolment import add_samples, enrol
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.guided_capture import PATIENCE
from iris_desktop.workflows.latest import Ticket
from iris_desktop.workflows.shots import RefusedError, shots_in_photo
from tests.people import DESK_RADIUS, SIZE, enrolled, eye_photo, face, photo, sighting, visit
from tests.scripted import Script


def _shots(*pictures):
    return [shot for picture in pictures for shot in shots_in_photo(view_still(picture))]


def _capture(pictures, then_wait=0):
    script = Script(capture=Ticket())
    for picture in pictures:
        script.show(picture)
    return script.wait(then_wait).capture


def test_capture_keeps_three_samples_of_each_eye():
    capture = _capture(visit(1, 2.5))
    assert sorted(shot.sample.details["side"] for shot in capture.shots) == ["left"] * 3 + ["right"] * 3


def test_a_new_ticket_starts_a_new_capture_and_none_ends_it():
    script = Script(kind="stills", capture=Ticket())
    assert _owners(script.show(photo(1)).capture.shots) == _owners(script.show(photo(2)).capture.shots) == {1}
    script.change(capture=Ticket())
    assert _owners(script.wait(0).capture.shots) == {2}
    script.change(capture=None)
    assert script.wait(0).capture is None


def test_one_usable_eye_is_enough():
    assert len(_capture(picture[:, :480] for picture in visit(1, 2.5)).shots) == 3


def test_a_picture_held_up_ends_in_advice_and_no_samples():
    script = Script(capture=Ticket())
    while (capture := script.show(photo(1)).capture).stage == "capturing":
        script.wait(0.3)
        assert script.time < PATIENCE + 1
    assert (capture.stage, capture.reasons, capture.shots) == ("failed", ("needs_sign_of_life",), ())


def test_a_face_at_sitting_distance_is_asked_to_turn_and_enrols_by_its_region():
    script = Script(capture=Ticket())
    captures = [state.capture for state in script.play(visit(1, 5.5, radius=DESK_RADIUS))]
    assert ("needs_head_turn",) in [capture.reasons for capture in captures]
    assert captures[-1].stage == "done"
    assert {(bool(shot.codes.iris), bool(shot.codes.region)) for shot in captures[-1].shots} == {(False, True)}


def test_a_strict_station_waits_for_the_iris():
    script = Script(capture=Ticket())
    script.settings = replace(script.settings, strictness="strict")
    script.play([film(face(1), Stance(480, 200, 18), SIZE)] * 10)
    assert script.wait(PATIENCE).capture.reasons == ("too_small",)


def test_walking_away_gives_no_samples():
    assert _capture(chain(visit(1, 0.8), visit(None, 3))).reasons == ("walked_away",)


@pytest.mark.parametrize(("after_the_gap", "stage"), [(1, "done"), (2, "failed")])
def test_a_gap_in_the_frames_does_not_end_the_same_persons_capture(after_the_gap, stage):
    script = Script(capture=Ticket())
    assert script.play(visit(1, 1.7, radius=DESK_RADIUS))[-1].capture.reasons == ("needs_head_turn",)
    script.wait(0.6)
    assert script.play(visit(after_the_gap, 3, start=2.3, radius=DESK_RADIUS))[-1].capture.stage == stage


def test_a_half_shut_eye_gives_no_sample():
    def held(openness, frames):
        return [film(face(1), Stance(480, 200, 16, Pose(openness=openness)), SIZE)] * frames

    progress = [state.capture.progress for state in Script(capture=Ticket()).play(held(1, 2) + held(0.5, 16))]
    assert progress[-1] == progress[0]


def test_two_people_in_turn_are_never_mixed():
    shots = _capture(chain(visit(1, 0.6), visit(2, 4, start=0.6))).shots
    assert len(shots) == 6
    assert _owners(shots) == {2}


def _blurred(pictures, half):
    """One eye stays in view, but cannot be read."""
    for picture in pictures:
        picture[:, half] = cv2.GaussianBlur(picture[:, half], (0, 0), 4)
        yield picture


def _owners(shots):
    irises = {number: [sighting(number, side=side).code for side in (0, 1)] for number in (1, 2)}
    return {
        number
        for number in irises
        for shot in shots
        if shot.codes.iris and same_iris(shot.codes.iris, irises[number]).any()
    }


@pytest.mark.parametrize("finished_eye_readable", [True, False])
def test_a_finished_eye_is_never_joined_by_the_next_persons(finished_eye_readable):
    first = _blurred(visit(1, 1.8), np.s_[480:])
    second = visit(2, 4, start=0.4)
    capture = _capture(chain(first, second if finished_eye_readable else _blurred(second, np.s_[:480])))
    assert (capture.stage, _owners(capture.shots)) == ("done", {2})


def test_an_iris_is_not_enrolled_twice_but_a_name_may_be(gallery_cache):
    owner = enrolled(gallery_cache, 1)
    with pytest.raises(RefusedError) as refusal:
        enrol(gallery_cache, Person("Another"), _shots(eye_photo(1, side=1)))
    enrol(gallery_cache, Person(owner.name), _shots(photo(2)))
    assert refusal.value.owner == owner
    assert [person.name for person in gallery_cache.gallery.people()] == [owner.name] * 2


def test_several_faces_and_three_irises_are_refused(gallery_cache):
    with pytest.raises(RefusedError, match="more than one face"):
        _shots(np.vstack([photo(1), photo(2)]))
    with pytest.raises(RefusedError, match="more than two"):
        enrol(gallery_cache, Person("A"), _shots(photo(1), eye_photo(2)))
    with pytest.raises(RefusedError, match="more than two"):
        add_samples(gallery_cache, enrolled(gallery_cache, 1).id, _shots(eye_photo(2)))


def test_samples_are_added_once_or_replaced(gallery_cache):
    person = enrolled(gallery_cache, 1)
    assert [add_samples(gallery_cache, person.id, _shots(eye_photo(1))) for _ in range(2)] == [1, 0]
    add_samples(gallery_cache, person.id, _shots(eye_photo(1, 2)), replacing=True)
    assert gallery_cache.extent.iris_templates == len(gallery_cache.gallery.samples(person.id)) == 1


def test_templates_of_another_version_are_rebuilt_from_crops_and_never_compared(gallery_cache):
    people = [Person(name) for name in ("A", "B", "Damaged")]
    with gallery_cache.gallery.edit() as edit:
        for number, person in enumerate(people, 1):
            sample = _shots(eye_photo(number))[0].sample
            crop = b"no picture" if person.name == "Damaged" else sample.crop
            edit.add_person(person)
            edit.add_samples(
                person.id, [replace(sample, crop=crop, templates={"iris-code/0": sample.templates[VERSION]})]
            )
    gallery_cache.refresh()
    assert gallery_cache.extent.iris_templates == 0
    gallery_cache.rebuild(lambda items, total, label: items[:1])  # interrupted
    (reopened := GalleryCache(gallery_cache.gallery)).rebuild()
    assert [reopened.search([sighting(number, 3).codes]).person_id for number in (1, 2, 3)] == [
        people[0].id,
        people[1].id,
        None,
    ]
    assert list(reopened.unreadable.values()) == [people[2].id]
    assert gallery_cache.gallery.samples(people[2].id)[0].crop == b"no picture"
