"""Opens a gallery in the background, keeps its cache fresh, and writes its log."""

import gc
import time
from collections import deque
from collections.abc import Callable, Iterable
from threading import Event as Signal
from threading import Thread

from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import Event, GalleryError, ReplacedGalleryError
from iris_desktop.live.state import GalleryStatus
from iris_desktop.logs import presentable
from iris_desktop.settings import Settings
from iris_desktop.workflows.gallery_cache import GalleryCache
lazy from iris_desktop.gallery.database import BRIEF_WAIT
lazy from iris_desktop.gallery.retention import prune_log

# SQLAlchemy is slow to import, and the first frame need not wait for it
lazy from iris_desktop.gallery.store import Gallery

POLL = 0.5  # seconds
STALE = 2.0  # seconds without an answer, after which nobody is named
PRUNE_EVERY = 3600.0
MAX_UNWRITTEN = 1000  # events
LAST_WAIT = 2.0  # seconds for which the last lines of the log wait for a busy gallery


_SILENT = GalleryError("The gallery is not answering.")


class GallerySync:
    """Works on its own thread. If that fails, hangs or dies, `status` has an error within `STALE` seconds."""

    def __init__(
        self, settings: Settings, opener: Callable[[], Gallery], prepare: Callable[[GalleryCache], None] | None = None
    ) -> None:
        """`opener` is tried until it works. `prepare` runs once, before anyone is identified."""
        self._settings, self._opener, self._prepare = settings, opener, prepare
        self._cache: GalleryCache | None = None
        self._error: IrisError | None = None
        self._activity = self._log_error = ""
        self._fresh_at, self._pruned_at = time.monotonic(), float("-inf")
        self._arriving: deque[Event] = deque(maxlen=MAX_UNWRITTEN)  # from any thread
        self._waiting: deque[Event] = deque(maxlen=MAX_UNWRITTEN)  # only the gallery's thread touches these
        self._rebuilding: Thread | None = None
        self.tried, self._stopped = Signal(), Signal()  # `tried` is set once the gallery is open or has failed to open
        self._thread = Thread(target=self._run, name="gallery", daemon=True)
        self._thread.start()

    @property
    def status(self) -> GalleryStatus:
        cache = self._cache
        silent = cache is not None and time.monotonic() - self._fresh_at > STALE
        error = self._error or (_SILENT if silent else None)
        return GalleryStatus(cache=cache, error=error, activity=self._activity, log_error=self._log_error)

    def send(self, settings: Settings) -> None:
        self._settings = settings

    def log(self, event: Event) -> None:
        self._arriving.append(event)

    def close(self) -> None:
        self._stopped.set()
        self._thread.join(10)
        if self._rebuilding:
            self._rebuilding.join(10)
        if self._cache:
            self._cache.gallery.close()

    def _run(self) -> None:
        while True:
            last = self._stopped.is_set()
            try:
                if self._cache or not last:
                    self._keep(self._cache or self._open())
            except Exception as error:
                self._error = presentable(error)
            self.tried.set()
            if last:
                return
            # Each try at a locked keychain may put a dialog in front of the user.
            opening = self._cache is None or isinstance(self._error, ReplacedGalleryError)
            self._stopped.wait(4 * POLL if opening else POLL)

    def _open(self) -> GalleryCache:
        gallery = self._opener()
        try:
            cache = GalleryCache(gallery, self._settings.strictness)
            if self._prepare:
                self._prepare(cache)
        except BaseException:
            gallery.close()
            raise
        cache.warm_up()
        gc.freeze()  # a full collection over every imported library and every person would stall the window
        self._fresh_at, self._cache = time.monotonic(), cache
        return cache

    def _keep(self, cache: GalleryCache) -> None:
        cache.set_strictness(self._settings.strictness)
        cache.refresh()
        self._fresh_at, self._error = time.monotonic(), None
        self._keep_log(cache.gallery)
        if cache.outdated and not self._stopped.is_set() and not (self._rebuilding and self._rebuilding.is_alive()):
            self._rebuilding = Thread(target=self._rebuild, args=(cache,), name="rebuild", daemon=True)
            self._rebuilding.start()

    def _keep_log(self, gallery: Gallery) -> None:
        """A busy, full or read-only gallery can still name people. The newest lines wait here until it takes them."""
        while self._arriving:
            self._waiting.append(self._arriving.popleft())
        try:
            if self._waiting:
                with gallery.edit(wait=LAST_WAIT if self._stopped.is_set() else BRIEF_WAIT) as edit:
                    for event in self._waiting:
                        edit.log(event)
        except GalleryError as error:
            self._log_error = f"The log cannot be written for now. {error}"
            return
        self._waiting.clear()
        self._log_error = ""
        if time.monotonic() - self._pruned_at > PRUNE_EVERY:
            prune_log(gallery)
            self._pruned_at = time.monotonic()

    def _counted[T](self, items: Iterable[T], total: int | None, label: str) -> Iterable[T]:
        for done, item in enumerate(items):
            if self._stopped.is_set():
                return
            self._activity = f"{label}: {done} of {total}"
            yield item

    def _rebuild(self, cache: GalleryCache) -> None:
        try:
            cache.rebuild(self._counted)
        except Exception as error:
            self._activity = f"Templates could not be rebuilt. {presentable(error)}"
        else:
            self._activity = ""
