"""Keeps a page that shows part of the event log in step with the gallery, while it is on show."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from functools import partial
from time import monotonic

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from iris_desktop.codes import EventKind
from iris_desktop.errors import IrisError
from iris_desktop.progress import Progress
from iris_desktop.reporting.sheets import Sheet
from iris_desktop.ui.dialogs import pickers
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import tell
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.latest import Latest

INTERVAL = 500  # ms
REST = 9  # times as long as a reading took, before a change to the gallery starts the next: a tenth of a core at most

type Read[Answer] = Callable[[GalleryCache, Progress], Answer]


class LogReader[Answer](QObject):
    def __init__(self, page: QWidget, client: StationClient, show: Callable[[Answer], None]) -> None:
        super().__init__(page)
        self._page, self._client, self._show = page, client, show
        self._loading = Latest[Answer](client.jobs)
        self._read: Read[Answer] | None = None
        self._asked: object = None  # the gallery and its revision, when they were last read
        self._asked_at = self._rested_at = 0.0
        self._timer = QTimer(self, interval=INTERVAL)
        self._timer.timeout.connect(self._reload)
        client.jobs.finished.connect(self._collect)
        client.closing.connect(self._stop)
        page.installEventFilter(self)

    def follow(self, read: Read[Answer] | None) -> None:
        """`read` runs as a job, now and after changes to the gallery. Any earlier one is stopped, and not shown."""
        self._read, self._asked, self._rested_at = read, None, 0.0
        self._reload()

    def _stop(self) -> None:
        self.follow(None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._rested_at = 0.0
            self._timer.start()
            self._reload()
        elif event.type() == QEvent.Type.Hide:
            self._timer.stop()
        return False

    def _reload(self) -> None:
        cache, read = self._client.cache, self._read
        if not (cache and read and self._page.isVisible()) or self._loading.busy or monotonic() < self._rested_at:
            return
        if self._asked != (cache, cache.revision):
            self._asked, self._asked_at = (cache, cache.revision), monotonic()
            self._loading.ask((cache, read), partial(read, cache, partial(self._while_wanted, read)))

    def _while_wanted[T](self, read: Read[Answer], items: Iterable[T], total: int | None, label: str) -> Iterable[T]:
        """Runs in the job."""
        for item in items:
            if read is not self._read:
                raise CancelledError
            yield item

    def _collect(self) -> None:
        try:
            answer = self._loading.take((self._client.cache, self._read))
        except IrisError as error:
            self._client.failed.emit(str(error))
            return
        if answer is None:
            self._reload()
        else:
            self._rested_at = monotonic() + REST * (monotonic() - self._asked_at)
            self._show(answer)

    def export(self, sheet: Sheet, rows: Callable[[GalleryCache], Iterable[Sequence[str]]], suggestion: str) -> None:
        """`rows` runs as a job."""
        client, path = self._client, pickers.new_file(self._page, "Export as CSV", suggestion)
        if path is None:
            return

        def write() -> int:
            return sheet.write(path, client.jobs.progress(rows(client.need_cache()), None, "Exporting"))

        def written(count: int) -> None:
            client.log(EventKind.EXPORTED, exported=sheet.title)
            if self._page.isVisible():  # not on a kiosk that has locked meanwhile
                tell(self._page, f"Saved {path}. Rows: {count:,}.")

        client.jobs.run(write, written)
