"""Renewing people whose enrolment has ended, and deleting those who never came back."""

from collections.abc import Collection, Iterable
from datetime import date, timedelta

from iris_desktop.gallery.records import GalleryError, Person, Receipt, is_stand_in
from iris_desktop.progress import Progress, silently
lazy from iris_desktop.gallery.store import Gallery


def renewal_day(days: int) -> str:
    """The last day of a period that starts today."""
    return (date.today() + timedelta(days - 1)).isoformat()


def set_expiry(gallery: Gallery, any_id: str, last_day: str | None) -> Person:
    with gallery.edit() as edit:
        person = edit.find(any_id)
        if is_stand_in(person):
            raise GalleryError("This person's record is damaged. Restore it from a backup, or enrol them again.")
        edit.change_person(person.id, expires=last_day)
        return edit.person(person.id)


def renew(gallery: Gallery, any_id: str, days: int) -> Person:
    """Make someone valid for this many days from today. Nobody's time is cut short by it."""
    person, last_day = gallery.find(any_id), renewal_day(days)
    return set_expiry(gallery, person.id, last_day) if person.expires and person.expires < last_day else person


def long_expired(people: Iterable[Person], days: int) -> list[Person]:
    """Those whose last valid day was at least this many days ago. A damaged record only looks expired."""
    if days < 1:
        raise GalleryError("Someone has been expired for 1 day or more.")
    today = date.today()
    return [
        person
        for person in people
        if person.expires and (today - date.fromisoformat(person.expires)).days >= days and not is_stand_in(person)
    ]


def delete_long_expired(
    gallery: Gallery, days: int, among: Collection[str] | None = None, progress: Progress = silently
) -> list[Receipt]:
    """They are chosen within the edit, so that anyone who has just been renewed elsewhere stays."""
    with gallery.edit() as edit:
        chosen = [person for person in long_expired(edit.everyone(), days) if among is None or person.id in among]
        return edit.delete_found(progress(chosen, len(chosen), "Deleting"))
