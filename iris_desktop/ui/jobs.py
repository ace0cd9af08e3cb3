"""The window's way of running slow work."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from iris_desktop.logs import presentable

UNCOUNTED_STEP = 1000  # items between reports, where their number is not known


class Jobs(QObject, Executor):
    """Work runs off the window's thread, and its end is heard on it.

    A result that could be out of date by then goes through a `Latest` over this executor, and is taken on `finished`.
    """

    finished = Signal()
    failed = Signal(str)
    working = Signal(str, int, int)  # what, done and total; an empty text when finished
    _ended = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._pool, self._closing = ThreadPoolExecutor(2, "job"), False
        self._waiting: dict[Future[Any], Callable[[Any], object]] = {}
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit[T](self, work: Callable[..., T], /, *arguments: Any, **options: Any) -> Future[T]:
        if self._closing:  # a page that is being hidden may still ask, and is never answered
            return Future()
        future = self._pool.submit(work, *arguments, **options)
        future.add_done_callback(self._ended.emit)
        return future

    def run[T](self, work: Callable[[], T], done: Callable[[T], object] = lambda result: None) -> None:
        """For work whose result holds whenever it comes. An error goes to `failed`."""
        self._waiting[self.submit(work)] = done

    def progress[T](self, items: Iterable[T], total: int | None, label: str) -> Iterable[T]:
        """For the work to call. It also ends the work when the window closes."""
        step = UNCOUNTED_STEP if total is None else max(1, total // 200)
        try:
            for count, item in enumerate(items):
                if self._closing:
                    raise CancelledError
                if count % step == 0:
                    self.working.emit(label, count, total or 0)
                yield item
        finally:
            self.working.emit("", 0, 0)

    def close(self) -> None:
        self._closing = True
        self._pool.shutdown()

    def _deliver(self, future: Future[Any]) -> None:
        if self._closing:
            return
        self.finished.emit()
        if done := self._waiting.pop(future, None):
            if error := future.exception():
                self.failed.emit(str(presentable(error)))
            else:
                done(future.result())
