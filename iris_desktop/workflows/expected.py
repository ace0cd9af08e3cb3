"""People who are listed before they are enrolled."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from iris_desktop.codes import EventKind
from iris_desktop.gallery.records import Event, GalleryError, Person, References, searchable
from iris_desktop.progress import Progress, silently
from iris_desktop.workflows.guest_list import Guest
lazy from iris_desktop.gallery.store import Gallery


@dataclass
class Imported:
    added: int = 0
    updated: int = 0  # were expected already, and have the file's expiry now
    unchanged: int = 0  # were there already

    def __str__(self) -> str:
        return (
            f"Added as expected: {self.added:,}. Expiry updated: {self.updated:,}. Already there: {self.unchanged:,}."
        )


def import_guests(gallery: Gallery, guests: Sequence[Guest], progress: Progress = silently) -> Imported:
    """All of them, or none. Nobody who is enrolled is changed, and the same list again adds nobody."""
    imported, new = Imported(), []
    with gallery.edit() as edit:
        everyone = edit.everyone()
        references = References(everyone)
        namesakes = Counter(searchable(person.name) for person in everyone if not person.reference)
        for guest in guests:
            listed, name = guest.person, searchable(guest.person.name)
            known = references.holder(listed.reference)
            if known and searchable(known.name) != name:
                raise GalleryError(f"Line {guest.line}: the ID {listed.reference} already belongs to {known.name}.")
            if known and known.expected and listed.expires not in (None, known.expires):
                edit.change_person(known.id, expires=listed.expires)
                imported.updated += 1
            elif known:
                imported.unchanged += 1
            elif not listed.reference and namesakes[name]:
                namesakes[name] -= 1
                imported.unchanged += 1
            else:
                new.append(listed)
        edit.add_people(progress(new, len(new), "Importing"))
        imported.added = len(new)
        if imported.added:
            edit.log(Event(EventKind.IMPORTED, details={"people": imported.added}))
    return imported


class Roll:
    """Finds whom a folder is named after: anyone by their ID, or an expected person by their name."""

    def __init__(self, people: Collection[Person]) -> None:
        self._references = References(people)
        self._by_name: dict[str, list[Person]] = {}
        for person in people:
            self._by_name.setdefault(searchable(person.name), []).append(person)

    def called(self, label: str) -> Person | None:
        if holder := self._references.holder(label):
            return holder
        namesakes = self._by_name.get(searchable(label), [])
        if not any(person.expected for person in namesakes):
            return None
        if len(namesakes) > 1:
            raise GalleryError(f"{len(namesakes)} people are called {label}. Name the folder after the person's ID.")
        return namesakes[0]

    def has_name(self, label: str) -> bool:
        return searchable(label) in self._by_name
