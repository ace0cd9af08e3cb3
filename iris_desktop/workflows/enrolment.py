"""Checks a set of samples and saves it, whole or not at all."""

from collections.abc import Sequence

from iris_desktop.codes import EventKind, Reason
from iris_desktop.gallery.records import Event, GalleryError, Person, Sample, now
from iris_desktop.workflows.belonging import by_eye, of_one_person, probes
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.shots import RefusedError, Shot, one_face
lazy from iris_desktop.gallery.edits import Edit

MAX_SAMPLES = 5  # of each eye from one enrolment; more add little and raise everyone's threshold


def kept_shots(cache: GalleryCache, person_id: str) -> list[Shot]:
    return one_face([shot for sample in cache.gallery.samples(person_id) if (shot := Shot(sample)).codes])


def check_unknown(cache: GalleryCache, shots: Sequence[Shot], except_for: str | None = None) -> None:
    cache.refresh()
    for face in probes(shots):
        matched = cache.search(face).matched
        for person_id in matched or cache.mirror_images(face):
            if person_id != except_for:
                reasons = [Reason.ALREADY_ENROLLED] if matched else [Reason.ALREADY_ENROLLED, Reason.MIRRORED]
                raise RefusedError(*reasons, owner=cache.people.get(person_id))


def choose(shots: Sequence[Shot], kept: Sequence[Shot], both_eyes: bool) -> list[Sample]:
    """The best new samples of each eye. Raises `RefusedError` unless they and those `kept` are one person's."""
    seen = {tuple(shot.codes.templates().values()) for shot in kept}
    fresh = {key: shot for shot in shots if (key := tuple(shot.codes.templates().values())) not in seen}
    if not fresh:
        return []
    eyes = by_eye(of_one_person(list(fresh.values()), kept, both_eyes))
    ranked = (sorted(eye, key=lambda shot: (shot.codes.iris is None, -shot.merit)) for eye in eyes)
    return [shot.sample for eye in ranked for shot in eye[:MAX_SAMPLES]]


def _admit(edit: Edit, person: Person) -> None:
    if not person.expected:
        edit.add_person(person)
        return
    if not edit.person(person.id).expected:
        raise GalleryError(f"{person.name} has been enrolled meanwhile.")
    details = {"name": person.name, "reference": person.reference, "expires": person.expires}
    edit.change_person(person.id, **details, consent=person.consent, enrolled=now(), expected=False)


def enrol(cache: GalleryCache, person: Person, shots: Sequence[Shot], both_eyes: bool = False) -> int:
    """Enrol a new person or an expected one, and say how many samples were kept."""
    samples = choose(shots, (), both_eyes)
    with cache.checked_edit() as edit:
        check_unknown(cache, shots)
        _admit(edit, person)
        edit.add_samples(person.id, samples)
        edit.log(Event(EventKind.ENROLLED, person.id))
    return len(samples)


def add_samples(
    cache: GalleryCache, person_id: str, shots: Sequence[Shot], replacing: bool = False, both_eyes: bool = False
) -> int:
    """Add to a person's samples, or put these in their place. Either kind of ID will do."""
    person = cache.gallery.find(person_id)
    if person.expected:
        return enrol(cache, person, shots, both_eyes)
    with cache.checked_edit() as edit:
        person = edit.person(person.id)
        check_unknown(cache, shots, except_for=person.id)
        samples = choose(shots, () if replacing else kept_shots(cache, person.id), both_eyes)
        if replacing:
            edit.remove_samples(edit.sample_ids(person.id))
        edit.add_samples(person.id, samples)
        if samples:
            kind = EventKind.SAMPLES_REPLACED if replacing else EventKind.SAMPLES_ADDED
            edit.log(Event(kind, person.id, {"samples": len(samples)}))
    return len(samples)
