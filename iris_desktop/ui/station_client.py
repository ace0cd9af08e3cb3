"""The window's one connection to the station: it sends controls and settings, and receives states."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from iris_desktop.capture.source import Source
from iris_desktop.codes import EventKind
from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import Event
from iris_desktop.live.controls import Controls
from iris_desktop.live.launch import Launch, running_station
from iris_desktop.live.state import State
from iris_desktop.settings import Change, Settings, SettingsError, change_settings
from iris_desktop.ui.jobs import Jobs
from iris_desktop.ui.theme import apply_theme
from iris_desktop.workflows.gallery_cache import GalleryCache

POLL = 200  # ms between looks at a station that has published nothing


class StationClient(QObject):
    """Owns the controls and the settings, so they outlast any one station. It lives on the window's thread."""

    changed = Signal(State)
    controls_changed = Signal()
    settings_changed = Signal()
    restyled = Signal()  # the theme has changed
    gallery_changed = Signal()
    failed = Signal(str)
    closing = Signal()  # the last moment at which a job can be asked for
    _published = Signal()

    def __init__(
        self,
        launch: Launch,
        settings: Settings,
        report: Callable[[State], None] | None = None,
        controls: Controls | None = None,
    ) -> None:
        """`report` hears every state, on the analysis thread. The window may skip some."""
        super().__init__()
        self.launch, self.settings, self.state = launch, settings, State()
        self.controls = controls or Controls(kiosk=launch.kiosk)
        self.jobs = Jobs()
        self._report, self._closed = report, False
        self._camera_controls = dict(settings.camera_controls)  # the open camera reads this at each frame
        self._gallery_seen: tuple[GalleryCache, int] | None = None
        self._running = ExitStack()
        self._published.connect(self._show_newest, Qt.ConnectionType.QueuedConnection)
        self.jobs.finished.connect(self._watch_gallery)
        self.jobs.failed.connect(self.failed)
        self._start(self._open_source(launch))
        self._timer = QTimer(self, interval=POLL)
        self._timer.timeout.connect(self._show_newest)
        self._timer.timeout.connect(self._watch_gallery)
        self._timer.start()

    @property
    def cache(self) -> GalleryCache | None:
        return self.state.gallery.cache

    def need_cache(self) -> GalleryCache:
        """Jobs may call this."""
        gallery = self.state.gallery
        if gallery.cache is None:
            raise gallery.error or IrisError("The gallery is still opening. Try again in a moment.")
        return gallery.cache

    def edit_gallery[T](
        self, change: Callable[[GalleryCache], T], done: Callable[[T], object] = lambda _: None
    ) -> None:
        """Run a change as a job. The cache holds it by the time that `done` hears of it."""

        def work() -> T:
            cache = self.need_cache()
            result = change(cache)
            cache.refresh()
            return result

        self.jobs.run(work, done)

    def log(self, kind: EventKind, **details: object) -> None:
        """Put something that the operator did in the gallery's log."""
        self._station.log(Event(kind, details=details))

    def change_controls(self, **changes: Any) -> None:
        self.send_controls(replace(self.controls, **changes))

    def send_controls(self, controls: Controls) -> None:
        if controls != self.controls:
            self.controls = controls
            self._station.send(controls, self.settings)
            self.controls_changed.emit()

    def save_settings(self, change: Change) -> None:
        """Raises, and changes nothing, if the change cannot be saved."""
        self._adopt(change_settings(change))

    def change_settings(self, change: Change) -> None:
        """A change that cannot be saved is reported, and holds for this run only."""
        try:
            self.save_settings(change)
        except SettingsError as error:
            self._adopt(change(self.settings))
            self.failed.emit(str(error))

    def switch(self, launch: Launch) -> None:
        """Change the source. Going to or from the demo also changes the gallery."""
        try:
            source = self._open_source(launch)
        except IrisError as error:
            self.failed.emit(str(error))
            return
        same_gallery = (launch.demo, launch.passphrase) == (self.launch.demo, self.launch.passphrase)
        self.launch = launch
        if same_gallery:
            self._station.play(source)
        else:
            self._running.close()
            self._start(source)
            self._show_newest()

    def close(self) -> None:
        self.closing.emit()
        self._closed = True
        self._timer.stop()
        self.jobs.close()
        self._running.close()
        if self._report:
            self._report(State())

    def _open_source(self, launch: Launch) -> Source:
        return launch.open_source(self._camera_controls, self.settings.camera)

    def _start(self, source: Source) -> None:
        station = running_station(self.launch, source, self.controls, self.settings, self._publish)
        self._station = self._running.enter_context(station)

    def _adopt(self, settings: Settings) -> None:
        before, self.settings = self.settings, settings
        self._camera_controls.update(settings.camera_controls)
        self._station.send(self.controls, settings)
        if settings.theme != before.theme:
            apply_theme(settings.theme)
            self.restyled.emit()
        self.settings_changed.emit()

    def _publish(self, state: State) -> None:
        """Runs on the analysis thread. The window hears first, in case the report fails."""
        self._published.emit()
        if self._report:
            self._report(state)

    def _show_newest(self) -> None:
        state = self._station.state
        if state is not self.state and not self._closed:
            self.state = state
            self.changed.emit(state)

    def _watch_gallery(self) -> None:
        seen = (self.cache, self.cache.edition) if self.cache else None
        if seen != self._gallery_seen:
            self._gallery_seen = seen
            self.gallery_changed.emit()
