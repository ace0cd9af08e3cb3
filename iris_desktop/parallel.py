"""Spreads work on many files over the cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

import cv2

MAX_WORKERS = 8  # past this the interpreter's lock leaves more threads idle, and processes only take memory
AHEAD = 6  # jobs for each thread that are started before they are wanted, so that memory stays flat


class Inline(Executor):
    """Runs each job at once, for work whose outcome must not depend on timing."""

    def submit[Result](self, work: Callable[..., Result], /, *arguments: Any, **options: Any) -> Future[Result]:
        future = Future[Result]()
        try:
            future.set_result(work(*arguments, **options))
        except Exception as error:
            future.set_exception(error)
        return future


def cores() -> int:
    return os.process_cpu_count() or 1


def worker_count(jobs: int) -> int:
    return min(cores(), MAX_WORKERS, jobs)


def in_order[Item, Result](work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map`, with a thread on every core."""
    workers = worker_count(len(items))
    if workers < 2:
        yield from map(work, items)
        return
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    pool = ThreadPoolExecutor(workers, "files")
    try:
        yield from pool.map(work, items, buffersize=AHEAD * workers)
    finally:
        pool.shutdown(cancel_futures=True)
        cv2.setNumThreads(threads)
