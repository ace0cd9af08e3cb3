from dataclasses import replace
from unittest.mock import Mock

import pytest

from iris_desktop.gallery.records import Person
from iris_desktop.methods import wavelet_scan
from iris_desktop.methods.catalogue import IRIS_CODE, METHODS, PCA
from iris_desktop.pipeline.view import view_still
from iris_desktop.workflows.enrolment import add_samples
from iris_desktop.workflows.gallery_cache import open_cache
from iris_desktop.workflows.outcome import identify_still
from iris_desktop.workflows.ranking import Ranker
from iris_desktop.workflows.shots import shots_in_photo
from tests.people import DESK_RADIUS, enrolled, eye_photo, photo, sighting


@pytest.mark.parametrize("method", [name for name in METHODS if name != IRIS_CODE.name])
def test_a_new_version_of_any_method_is_rebuilt_and_ranks(gallery_cache, monkeypatch, method):
    people = [enrolled(gallery_cache, number) for number in (1, 2)]
    monkeypatch.setitem(METHODS, method, replace(METHODS[method], version=f"{method}/next"))
    upgraded = open_cache(gallery_cache.gallery, "standard")
    ranking = Ranker(upgraded).rank(view_still(photo(2)).subject, [method])[method]
    assert [person for person, _ in ranking] == people[::-1]
    assert not upgraded.outdated


def test_the_wavelet_scan_ranks_with_no_network_unless_one_is_wanted(gallery_cache, monkeypatch):
    people, trained = [enrolled(gallery_cache, number) for number in (1, 2)], Mock(wraps=wavelet_scan.Network)
    monkeypatch.setattr(wavelet_scan, "Network", trained)
    ranker, eyes = Ranker(gallery_cache), view_still(photo(2)).subject
    for by_network in (False, True):
        ranking = ranker.rank(eyes, by_network=by_network)["wavelet-scan"]
        assert ([person for person, _ in ranking], trained.called) == (people[::-1], by_network)


def test_a_rebuild_that_fails_for_one_method_leaves_the_others_templates(gallery_cache):
    sample, person = shots_in_photo(view_still(eye_photo(1)))[0].sample, Person("A")
    kept = {version: template for version, template in sample.templates.items() if version != PCA.version}
    with gallery_cache.gallery.edit() as edit:
        edit.add_person(person)
        edit.add_samples(person.id, [replace(sample, crop=b"no picture", templates=kept)])
    gallery_cache.refresh()
    assert gallery_cache.outdated == {person.id}
    gallery_cache.rebuild()
    assert gallery_cache.gallery.samples(person.id)[0].templates == {**kept, PCA.version: None}
    assert (gallery_cache.search([sighting(1, 3).codes]).person_id, gallery_cache.outdated) == (person.id, set())


def test_a_region_is_rebuilt_from_the_wide_crop_and_a_sample_with_none_stays_iris_only(gallery_cache):
    shots = {number: shots_in_photo(view_still(photo(number, 9))) for number in (1, 2)}
    people = {number: Person(str(number)) for number in shots}
    with gallery_cache.gallery.edit() as edit:
        for number, person in people.items():
            samples = [replace(shot.sample, templates={}) for shot in shots[number]]
            if number == 2:  # as format 1 kept them
                samples = [replace(one, details={**one.details, "wide": None}) for one in samples]
            edit.add_person(person)
            edit.add_samples(person.id, samples)
    gallery_cache.refresh()
    gallery_cache.rebuild()
    assert [gallery_cache.evidence_for(person.id) for person in people.values()] == ["both", "iris"]
    far = [identify_still(view_still(photo(number, radius=DESK_RADIUS)), gallery_cache) for number in people]
    assert [(one.outcome, one.reasons) for one in far] == [("recognised", ()), ("unusable", ("too_small",))]
    add_samples(gallery_cache, people[2].id, shots_in_photo(view_still(photo(2, 4))))
    assert gallery_cache.evidence_for(people[2].id) == "both"
