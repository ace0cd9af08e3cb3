from dataclasses import replace
from datetime import date, timedelta
from itertools import chain, groupby

import numpy as np
import pytest

from iris_desktop.capture.source import SourceError
from iris_desktop.gallery.records import GalleryError
from iris_desktop.matching.threshold import MAX_ATTEMPTS
from iris_desktop.pipeline.analysis import Pace
from iris_desktop.pipeline.view import view_still
from iris_desktop.synthetic.acting import cooperating
from iris_desktop.synthetic.anatomy import Pose
from iris_desktop.synthetic.face import Stance, film
from iris_desktop.workflows import attempts
from iris_desktop.workflows.expiry import renew
from iris_desktop.workflows.identification import Identification
from iris_desktop.workflows.outcome import Decision, identify_still
from iris_desktop.workflows.people import delete_people
from tests.attacks import ATTACKS
from tests.executors import Delayed
from tests.people import DESK_RADIUS, RADIUS, RATE, SIZE, enrolled, eye_photo, face, photo, visit
from tests.scripted import Script


def test_a_name_waits_for_a_blink_and_comes_within_a_second_of_it(gallery_cache):
    enrolled(gallery_cache, 1)
    decisions = [state.decision for state in Script(gallery_cache).play(visit(1, 4))]
    assert decisions[15].reasons == ("needs_sign_of_life",)
    assert not any(decision.person for decision in decisions[:RATE])
    assert all(decision.person for decision in decisions[round(1.6 * RATE) :])


def test_a_glance_is_a_sign_of_life_too(gallery_cache):
    enrolled(gallery_cache, 1)
    assert Script(gallery_cache).names(visit(1, 1.4, start=1.3))[-1] == "Person 1"


def test_a_stranger_is_refused_and_attempts_are_capped(gallery_cache, monkeypatch):
    enrolled(gallery_cache, 1)
    monkeypatch.setattr(attempts, "SLOW_PACE", 0.05)
    monkeypatch.setattr(Identification, "pace", Pace.EVERY_FRAME)
    searches, search = [], gallery_cache.search
    monkeypatch.setattr(gallery_cache, "search", lambda probes: searches.append(probes) or search(probes))
    last = Script(gallery_cache).play(visit(2, 5))[-1].decision
    assert (last.outcome, last.reasons) == ("no_match", ("out_of_attempts",))
    assert sum(any(eye.iris for eye in face) for face in searches) == MAX_ATTEMPTS
    assert sum(any(eye.region for eye in face) for face in searches) == MAX_ATTEMPTS


@pytest.mark.parametrize(("next_visitor", "pause", "afresh"), [(2, 0.6, False), (2, 3.2, True), (3, 0.6, True)])
def test_a_moment_out_of_view_buys_no_new_attempts(gallery_cache, monkeypatch, next_visitor, pause, afresh):
    enrolled(gallery_cache, 1)
    monkeypatch.setattr(attempts, "MAX_ATTEMPTS", 6)
    script = Script(gallery_cache)
    assert "out_of_attempts" in script.play(visit(2, 1.5))[-1].decision.reasons
    script.wait(pause)
    last = script.play(visit(next_visitor, 0.5))[-1].decision
    assert ("out_of_attempts" not in last.reasons) == afresh


def _outcomes(states):
    return [key for key, _ in groupby((state.decision.outcome, state.decision.evidence) for state in states)]


def test_someone_is_recognised_where_they_sit_and_matched_when_they_lean_in(gallery_cache):
    person, script = enrolled(gallery_cache, 1), Script(gallery_cache)
    radii = np.interp(
        np.arange(round(5.5 * RATE)) / RATE, (1.5, 2.2, 4, 4.6), (DESK_RADIUS, RADIUS, RADIUS, DESK_RADIUS)
    )
    states = script.play(
        film(face(1), cooperating(at / RATE, SIZE, r), SIZE, at) for at, r in enumerate(radii.tolist())
    )
    assert [outcome for outcome, _ in groupby(state.decision.outcome for state in states)] == [
        "unusable",
        "recognised",
        "match",
        "recognised",
    ]
    assert [(event.kind, event.person_id, event.details["evidence"]) for event in script.events] == [
        ("recognised", person.id, "eye_region"),
        ("match", person.id, "both"),
    ]


def test_a_stranger_at_sitting_distance_is_refused(gallery_cache):
    enrolled(gallery_cache, 1)
    assert _outcomes(Script(gallery_cache).play(visit(2, 2, radius=DESK_RADIUS))) == [
        ("unusable", None),
        ("no_match", None),
    ]


@pytest.mark.parametrize("attack", ATTACKS)
def test_a_picture_at_sitting_distance_is_not_recognised(gallery_cache, attack):
    enrolled(gallery_cache, 1)
    states = Script(gallery_cache).play(attack(photo(1, radius=DESK_RADIUS), np.random.default_rng(1)))
    assert not any(state.decision.person for state in states)
    assert any("needs_sign_of_life" in state.decision.reasons for state in states)


@pytest.fixture
def named(gallery_cache):
    """A script in which Person 1, enrolled until today, has just been named."""
    enrolled(gallery_cache, 1, expires=date.today().isoformat())
    script = Script(gallery_cache)
    assert script.names(visit(1, 1.7))[-1] == "Person 1"
    return script


@pytest.mark.parametrize("next_visitor", [None, 2])
def test_a_name_goes_within_half_a_second_of_the_person(named, next_visitor):
    assert not any(named.names(visit(next_visitor, 1.8, start=1.7))[RATE // 2 - 1 :])


def test_a_name_goes_within_half_a_second_of_the_last_frame(named):
    assert [bool(named.wait(seconds).decision.person) for seconds in (0.2, 0.25)] == [True, False]


def test_a_name_goes_at_once_when_the_camera_fails(named):
    state = named.wait(0, SourceError("Lost"))
    assert (state.decision.person, state.analysis, str(state.fault)) == (None, None, "Lost")


def test_a_name_goes_at_once_when_the_gallery_stops_answering(named):
    named.gallery = replace(named.gallery, error=GalleryError("Silent"))
    assert named.wait(0).decision == Decision("unusable", reasons=("gallery_offline",))


def test_a_name_goes_when_its_person_is_deleted(named, gallery_cache):
    delete_people(gallery_cache, list(gallery_cache.people))
    assert not any(named.names(visit(1, 0.3, start=1.7)))


def test_a_name_on_show_goes_when_its_person_expires(named, monkeypatch):
    class Tomorrow(date):
        @classmethod
        def today(cls):
            return date.today() + timedelta(days=1)

    monkeypatch.setattr("iris_desktop.gallery.records.date", Tomorrow)
    states = named.play(visit(1, 1.2, start=1.7))
    assert not any(state.decision.person for state in states)
    assert states[-1].decision.reasons == ("expired",)


def test_the_log_tells_the_expired_and_the_unverified_from_strangers(gallery_cache):
    lapsed, other = enrolled(gallery_cache, 1, expires="2020-01-01"), enrolled(gallery_cache, 2)
    script = Script(gallery_cache)
    for claim in (None, other.id):
        script.change(claim=claim)
        script.play(visit(1, 0.9))
    script.wait(4)
    assert [(event.kind, event.person_id) for event in script.events] == [
        ("expired", lapsed.id),
        ("not_verified", None),
    ]


def test_someone_renewed_while_they_wait_is_named_though_their_attempts_are_spent(gallery_cache, monkeypatch):
    monkeypatch.setattr(attempts, "MAX_ATTEMPTS", 2)
    person, script = enrolled(gallery_cache, 1, expires="2020-01-01"), Script(gallery_cache, liveness=False)
    assert script.play(visit(1, 0.5))[-1].decision.reasons == ("expired", "out_of_attempts")
    renew(gallery_cache.gallery, person.id, 1)
    gallery_cache.refresh()
    assert script.names(visit(1, 0.2, start=0.5))[-1] == "Person 1"


def test_a_name_goes_at_once_when_someone_else_is_claimed(named, gallery_cache):
    named.change(claim=enrolled(gallery_cache, 2).id)
    assert named.wait(0).decision.person is None
    assert named.play(visit(1, 1.2, start=1.7))[-1].decision.reasons == ("not_claimed",)


def test_a_delayed_search_names_the_person_if_they_are_still_there(gallery_cache):
    enrolled(gallery_cache, 1)
    script = Script(gallery_cache, searcher=(searcher := Delayed()))
    assert not any(script.names(visit(1, 1.7)))
    searcher.deliver()
    assert script.names(visit(1, 0.1, start=1.7)) == ["Person 1"] * 2


@pytest.mark.parametrize("gap", [0, 0.6], ids=["on the same track", "in a new visit"])
def test_a_delayed_search_does_not_name_the_next_visitor(gallery_cache, gap):
    enrolled(gallery_cache, 1)
    script = Script(gallery_cache, searcher=(searcher := Delayed()), liveness=False)
    script.play(chain(visit(1, 0.3), visit(None, gap), visit(2, 0.3)))
    assert len(searcher.waiting) == 1
    searcher.deliver()
    assert not any(script.names(visit(2, 0.5, start=0.3)))


def test_a_delayed_search_is_dropped_if_the_gallery_has_changed(gallery_cache):
    enrolled(gallery_cache, 1)
    script = Script(gallery_cache, searcher=(searcher := Delayed()), liveness=False)
    script.play(visit(1, 0.3))
    gallery_cache.set_strictness("strict")
    searcher.deliver()
    assert not any(script.names(visit(1, 0.2, start=0.3)))
    searcher.deliver()
    assert script.names(visit(1, 0.1, start=0.5)) == ["Person 1"] * 2


def test_each_visit_is_one_line_in_the_log(gallery_cache):
    person, script = enrolled(gallery_cache, 1), Script(gallery_cache)
    script.names(chain(visit(1, 4), visit(None, 0.8), visit(2, 2), visit(None, 0.8)))
    assert [(event.kind, event.person_id) for event in script.events] == [("match", person.id), ("no_match", None)]


def test_only_the_claimed_and_unexpired_are_named(gallery_cache):
    first, second = enrolled(gallery_cache, 1), enrolled(gallery_cache, 2, expires="2020-01-01")
    view = view_still(photo(1))
    assert identify_still(view, gallery_cache, first.id).person == first
    assert identify_still(view, gallery_cache, second.id).reasons == ("not_claimed",)
    assert identify_still(view_still(photo(2)), gallery_cache).reasons == ("expired",)


def test_the_name_comes_from_the_iris_and_not_from_the_face_around_it(gallery_cache):
    enrolled(gallery_cache, 1)
    eyes = tuple(replace(own, iris=other.iris) for own, other in zip(face(1).eyes, face(2).eyes, strict=True))
    assert not any(Script(gallery_cache, liveness=False).names(visit(replace(face(1), eyes=eyes), 2)))


@pytest.mark.parametrize("attack", ATTACKS)
def test_a_picture_is_never_live_or_named(gallery_cache, attack):
    enrolled(gallery_cache, 1)
    states = Script(gallery_cache).play(attack(eye_photo(1), np.random.default_rng(1)))
    assert not any(state.decision.person for state in states)
    assert not any(life.proofs for state in states for life in state.analysis.life.values())
    assert any("needs_sign_of_life" in state.decision.reasons for state in states)


@pytest.mark.parametrize("picture_first", [False, True])
def test_a_picture_swapped_in_during_a_blink_is_not_named(gallery_cache, picture_first):
    enrolled(gallery_cache, 1)
    held = [photo(1, take=1)] * 30
    clip = [*(held if picture_first else []), *visit(2, 0.75, start=0.3), *held]
    assert not any(Script(gallery_cache).names(clip))


def test_a_picture_beside_a_live_eye_is_not_named(gallery_cache):
    enrolled(gallery_cache, 1)
    held = film(face(1), Stance(SIZE[0] / 2, SIZE[1] / 2, RADIUS, Pose()), SIZE)[:, :480]
    clip = [np.hstack([held, live[:, 480:]]) for live in visit(2, 4)]
    assert "Person 1" in Script(gallery_cache, liveness=False).names(clip)
    assert not any(Script(gallery_cache).names(clip))
