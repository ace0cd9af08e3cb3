"""Finds people who are in the gallery twice, and so get no name, and makes one person of them."""

from collections.abc import Collection
from itertools import zip_longest

from iris_desktop.gallery.records import GalleryError, Person
from iris_desktop.matching.fusion import Face
from iris_desktop.matching.matchers import IRIS
from iris_desktop.progress import Progress, silently
from iris_desktop.workflows.gallery_cache import GalleryCache

type Pair = tuple[Person, Person]

# Every sample is searched for, so each gets a shorter list of irises: the share that a live search has among 100,000.
SHORT_LIST_SHARE, MIN_SHORT_LIST = 0.005, 64


def _faces(cache: GalleryCache, person_id: str) -> list[Face]:
    """Each of this person's samples, with one of their other eye if the regions tell the sides."""
    samples = cache.samples_of(person_id)
    sides = ([one for one in samples if bool(one.region and one.region.left) == left] for left in (False, True))
    return [[eye for eye in pair if eye] for pair in zip_longest(*sides)]


def _matched_by(cache: GalleryCache, person_id: str) -> set[str]:
    """Everyone else whom one of this person's samples matches."""
    short_list = max(MIN_SHORT_LIST, round(SHORT_LIST_SHARE * cache.extent.iris_templates))
    verdicts = (cache.search(face, min(short_list, IRIS.short_list)) for face in _faces(cache, person_id))
    return {other for verdict in verdicts for other in verdict.matched} - {person_id}


def find_pairs(cache: GalleryCache, among: Collection[str] | None = None, progress: Progress = silently) -> list[Pair]:
    """Each pair once, the earlier enrolment first. With `among`, only pairs that include one of those people."""
    cache.refresh()
    people = dict(cache.people)
    searched = sorted(people if among is None else people.keys() & set(among))
    cache.warm_up(searches=len(searched) * cache.extent.iris_templates // max(1, len(people)))
    pairs: dict[Pair, None] = {}
    for person_id in progress(searched, len(searched), "Looking for people enrolled twice"):
        for other in sorted(_matched_by(cache, person_id) & people.keys()):
            first, second = sorted((people[person_id], people[other]), key=lambda one: (one.enrolled, one.id))
            pairs[first, second] = None
    return list(pairs)


def describe_pair(pair: Pair) -> str:
    first, second = pair
    return (
        f"{first.name} and {second.name} have the same eyes, so neither is named. "
        f"Merge them in People, or with 'iris-desktop people merge {first.id} {second.id}'."
    )


def merge_people(cache: GalleryCache, kept_id: str, other_id: str) -> Person:
    """The kept person gains the other's samples and events, and their own details stand. The two must match."""
    if kept_id == other_id:
        raise GalleryError("Merging takes two different people.")
    with cache.checked_edit() as edit:
        kept, other = edit.person(kept_id), edit.person(other_id)
        if other_id not in _matched_by(cache, kept_id) and kept_id not in _matched_by(cache, other_id):
            raise GalleryError(f"{kept.name} and {other.name} have no eye in common, so they were not merged.")
        edit.merge_person(other_id, into=kept_id)
    return kept
