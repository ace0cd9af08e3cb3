"""What the window, `watch` and `verify` start from."""

import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2

from iris_desktop.capture.choose import choose_source
from iris_desktop.capture.demo import Demo, demo_cast, portrait
from iris_desktop.capture.source import Source, SourceError
from iris_desktop.gallery.records import Person
from iris_desktop.live.controls import Controls
from iris_desktop.live.gallery_sync import GallerySync
from iris_desktop.live.state import State
from iris_desktop.live.station import Station
from iris_desktop.pipeline.view import view_still
from iris_desktop.settings import Settings
from iris_desktop.workflows.enrolment import enrol
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.shots import shots_in_photo

# SQLAlchemy is slow to import, and the first frame need not wait for it
lazy from iris_desktop.gallery.store import Gallery


@dataclass(frozen=True)
class Launch:
    """The source and the gallery that were asked for, and the form in which to run."""

    source: str = ""  # as typed; empty for the camera last used
    gallery: str | None = None
    passphrase: str | None = None
    demo: bool = False
    kiosk: bool = False
    headless: bool = False  # needs an existing gallery, and plays a recording once
    liveness: bool = True

    def open_source(self, camera_controls: Mapping[str, Mapping[str, float]], last_camera: str) -> Source:
        """A camera goes on reading `camera_controls` while it runs."""
        source = Demo() if self.demo else choose_source(self.source, camera_controls, last_camera)
        if source.kind == "stills" and (self.kiosk or self.headless):
            raise SourceError(
                "The kiosk, watch and verify take no stills, which can show no sign of life. Give a camera or a video."
            )
        return source

    def open_gallery(self, scratch: Path | None = None) -> Gallery:
        """The one named, or a throwaway one in `scratch`."""
        if scratch:
            return Gallery(scratch, create=True, throwaway=True)
        gallery = Gallery(self.gallery, create=not self.headless, passphrase=self.passphrase)
        if self.kiosk:  # an automatic login leaves the keychain locked
            gallery.remember_key(unattended=True)
        return gallery

    def playing(self, source: str) -> Launch:
        return replace(self, source=source, demo=False)


def enrol_demo_cast(cache: GalleryCache) -> None:
    for name, face in demo_cast():
        if name:
            enrol(cache, Person(name), shots_in_photo(view_still(portrait(face))))


@contextmanager
def running_station(
    launch: Launch, source: Source, controls: Controls, settings: Settings, publish: Callable[[State], None]
) -> Iterator[Station]:
    """A station at work. The demo gets a gallery of its own, which goes when it ends."""
    cv2.setNumThreads(1)  # capture, analysis, search and painting already fill the cores
    # A frame's analysis gives up the interpreter's lock hundreds of times. At the default of 5 ms a turn, one busy
    # thread, such as an import, would stretch it to a second.
    sys.setswitchinterval(2e-4)
    with ExitStack() as stack:
        if launch.demo:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="iris-demo-")))
            sync = GallerySync(settings, partial(launch.open_gallery, folder), enrol_demo_cast)
        else:
            sync = GallerySync(settings, launch.open_gallery)
        stack.enter_context(closing(sync))
        if launch.headless:  # a recording must not start before anyone can be named
            sync.tried.wait()
        station = Station(
            source, sync, controls, settings, publish, liveness=launch.liveness, repeat=not launch.headless
        )
        yield stack.enter_context(closing(station))
