"""The demo's throwaway gallery, enrolled through the real pipeline."""

from pathlib import Path

from iris_desktop.capture.demo import demo_cast, portrait
from iris_desktop.gallery.database import FILE_NAME
from iris_desktop.gallery.records import Person
from iris_desktop.gallery.store import Gallery
from iris_desktop.settings import Settings
from iris_desktop.workflows.enrolment import enrol, shots_in_photo
from iris_desktop.workflows.keeper import Keeper
from iris_desktop.workflows.roster import Roster
from iris_desktop.workflows.sighting import view_still


def _enrol_cast(roster: Roster) -> None:
    for name, face in demo_cast():
        if name:
            enrol(roster, Person(name), shots_in_photo(view_still(portrait(face))))


def demo_keeper(settings: Settings, folder: Path) -> Keeper:
    return Keeper(settings, lambda: Gallery(folder / FILE_NAME, create=True, throwaway=True), _enrol_cast)
