"""Spreads a command's long work over processes, which unlike threads do not share the interpreter's lock."""

import copyreg
import gc
import io
import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from threading import Thread
from typing import Any

import cv2

from iris_desktop.errors import IrisError
from iris_desktop.parallel import in_order, worker_count

MIN_FILES = 50  # for each process; fewer are read on threads in the time that it takes to start
AHEAD = 32  # jobs for each process, which keep it busy while their reader writes to a gallery
NICENESS = 5  # so that a busy reader, whose work cannot be shared out, gets a whole core

_pool = ContextVar[ProcessPoolExecutor | None]("pool", default=None)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """An error is normally remade by passing its message to its class, but many of ours take other arguments."""
        if isinstance(value, IrisError):
            return copyreg.__newobj__, (type(value), *value.args), vars(value)  # type: ignore[attr-defined]
        return NotImplemented


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the parent alone acts on it
    cv2.setNumThreads(1)
    if hasattr(os, "nice"):  # not Windows
        os.nice(NICENESS)
    Thread(target=_end_with_parent, daemon=True).start()


@lru_cache(maxsize=1)
def _unpickled(work: bytes) -> Callable[[Any], Any]:
    loaded = pickle.loads(work)
    gc.freeze()  # the libraries that it has brought in are here to stay
    return loaded


def _run(work: bytes, item: object) -> bytes:
    """In a worker. Gives the result and the error, pickled."""
    outcome: tuple[object, IrisError | None]
    try:
        outcome = _unpickled(work)(item), None
    except IrisError as error:
        outcome = None, error
    _Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(outcome)
    return file.getvalue()


class _Pool(ProcessPoolExecutor):
    def submit[Result](self, work: Callable[..., Result], /, *arguments: Any, **options: Any) -> Future[Result]:
        """This may start a worker, which inherits the blocked signal, and so cannot be interrupted while it loads."""
        if not hasattr(signal, "pthread_sigmask"):  # Windows
            return super().submit(work, *arguments, **options)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(work, *arguments, **options)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def processes_for(files: int) -> Iterator[None]:
    """Within this, `in_workers` uses processes, if there are cores and files enough.

    It is for commands only. A worker imports the main script again, which someone else's program may not expect.
    """
    count = worker_count(files // MIN_FILES)
    if count < 2:
        yield
        return
    pool = _Pool(count, multiprocessing.get_context("spawn"), _start_worker)
    token = _pool.set(pool)
    try:
        yield
    except BrokenProcessPool as error:
        raise IrisError("A worker process was ended, perhaps for want of memory.") from error
    finally:
        _pool.reset(token)
        pool.shutdown(cancel_futures=True)


def in_workers[Item, Result](work: Callable[[Item], Result], items: Sequence[Item]) -> Generator[Result]:
    """`in_order`, for work, items and results that can be pickled. The work must change nothing but files."""
    pool = _pool.get()
    if pool is None:
        yield from in_order(work, items)
        return
    run = partial(_run, pickle.dumps(work, pickle.HIGHEST_PROTOCOL))
    for outcome in pool.map(run, items, buffersize=AHEAD * worker_count(len(items))):
        result, error = pickle.loads(outcome)
        if error:
            raise error
        yield result
