import numpy as np

from iris_desktop.codes import Reason
from iris_desktop.debugging.listing import slides_of_replay
from iris_desktop.live.controls import Reference
from iris_desktop.live.scoreboard import NO_SCORES
from iris_desktop.workflows.identification import Identification
from iris_desktop.workflows.latest import Ticket
from iris_desktop.workflows.people import delete_people
from tests.executors import Delayed
from tests.people import DESK_RADIUS, RATE, analysed, enrolled, photo, visit
from tests.scripted import Script


def test_going_public_drops_the_replay_the_scores_and_the_capture_but_not_the_claim(gallery_cache):
    person = enrolled(gallery_cache, 1)
    script = Script(gallery_cache, claim=person.id, scores=True, replay=True, capture=Ticket())
    script.change(reference=Reference.of(script.show(photo(1)).analysis.view.subject))
    before = script.play(visit(1, 0.5))[-1]
    assert len(before.replay) == 11 and len(before.scores.colours) == 2 and before.capture
    script.controls = script.controls.in_public()
    for state in (script.wait(0), script.show(photo(1))):
        assert (state.replay, state.scores, state.capture) == ((), NO_SCORES, None)
    assert (script.controls.claim, script.controls.reference) == (person.id, None)
    script.change(replay=True)
    assert len(script.show(photo(1)).replay) == 1


def test_a_tick_with_no_news_gives_an_equal_state(gallery_cache):
    script = Script(gallery_cache, scores=True, replay=True)
    assert script.show(photo(1)) == script.wait(0.05)


def test_nobody_is_named_while_paused_and_a_still_follows_the_gallery(gallery_cache):
    person, script = enrolled(gallery_cache, 1), Script(gallery_cache, kind="stills", paused=True)
    assert script.show(photo(1)).decision.person is None
    script.change(paused=False)
    assert script.wait(1).decision.person == person
    delete_people(gallery_cache, [person.id])
    assert script.wait(0).decision.outcome == "no_match"


def test_a_delayed_ranking_never_shows_someone_deleted_meanwhile(gallery_cache):
    gone, kept = enrolled(gallery_cache, 1), enrolled(gallery_cache, 2)
    script = Script(gallery_cache, searcher=(searcher := Delayed()), scores=True, paused=True)
    script.show(photo(1))
    delete_people(gallery_cache, [gone.id])
    searcher.deliver()
    assert not any(state.scores.rankings for state in script.play(visit(1, 0.5)))
    searcher.deliver()
    assert [person for person, _ in script.play([photo(1)] * 4)[-1].scores.rankings["iris-code"]] == [kept]


def test_at_a_desk_the_panels_follow_the_eye_region_and_search_no_iris(gallery_cache):
    person, script = enrolled(gallery_cache, 1), Script(gallery_cache, scores=True, paused=True)
    enrolled(gallery_cache, 2)
    scores = script.play([photo(1, radius=DESK_RADIUS)] * 6)[-1].scores
    assert scores.rankings["iris-code"] == []
    assert scores.rankings["eye-region"][0][0] == person and scores.colours[0].key == person.id


def _carried(states):
    return [state.analysis.view.carried for state in states]


def test_someone_named_is_mostly_followed_and_not_read_but_keeps_their_name(gallery_cache):
    person, script = enrolled(gallery_cache, 1), Script(gallery_cache)
    script.play(visit(1, 1.7, radius=DESK_RADIUS))
    first = photo(1, radius=DESK_RADIUS)
    script.show(first)
    states = script.play(np.roll(first, at, axis=1) for at in range(20))
    assert sum(_carried(states)) == 15
    assert all(state.decision.person == person for state in states)
    places = [state.analysis.view.subject[0].eye.limbus.x for state in states]
    np.testing.assert_allclose(np.diff(places), 1, atol=0.7)


def test_a_photo_is_watched_on_every_other_frame_and_never_named(gallery_cache):
    enrolled(gallery_cache, 1)
    states = Script(gallery_cache).play([photo(1, radius=DESK_RADIUS)] * 3 * RATE)
    assert _carried(states[-6:]).count(True) == 3
    assert states[-1].decision.reasons == (Reason.NEEDS_SIGN_OF_LIFE,)
    assert not any(state.decision.person for state in states)


def test_a_blink_after_a_long_wait_names_as_soon_as_if_every_frame_were_read(gallery_cache):
    enrolled(gallery_cache, 1)
    pictures = list(visit(1, 1.7, radius=DESK_RADIUS))
    pictures = [pictures[0]] * 2 * RATE + pictures
    identification = Identification(gallery_cache)
    unhurried = [bool(identification.observe(analysis).person) for analysis in analysed(pictures)]
    assert Script(gallery_cache).names(pictures).index("Person 1") == unhurried.index(True)


def test_another_face_in_the_same_place_loses_the_name_within_half_a_second(gallery_cache):
    enrolled(gallery_cache, 1)
    script = Script(gallery_cache)
    assert script.names(visit(1, 1.7, radius=DESK_RADIUS))[-1] == "Person 1"
    assert not any(script.names(visit(2, 1, start=1.7, radius=DESK_RADIUS))[RATE // 2 - 1 :])


def test_freezing_a_carried_frame_offers_it_unmeasured_after_the_readings():
    state = Script(replay=True).play([photo(1)] * 6)[-1]
    slides = slides_of_replay(state.replay, state.analysis.view)
    assert [slide.measured for slide in slides] == [None] * 3
    assert slides[-1].load() is state.analysis.frame.picture


def test_a_capture_reads_every_frame(gallery_cache):
    assert not any(_carried(Script(gallery_cache, capture=Ticket()).play([photo(1)] * 6)))
    assert any(_carried(Script(gallery_cache, paused=True).play([photo(1)] * 6)))
