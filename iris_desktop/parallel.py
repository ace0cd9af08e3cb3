"""Spreads work on many files over the cores."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

import cv2

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 8  # past this the interpreter's lock leaves more threads idle, and processes only take memory


class Inline(Executor):
    """Runs each job at once, for work whose outcome must not depend on timing."""

    def submit(self, work: Callable[..., Result], /, *arguments: Any, **options: Any) -> Future[Result]:
        future = Future[Result]()
        try:
            future.set_result(work(*arguments, **options))
        except Exception as error:
            future.set_exception(error)
        return future


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else multiprocessing.cpu_count()


def worker_count(jobs: int) -> int:
    return min(cores(), MAX_WORKERS, jobs)


def ahead_of_reader(submit: Callable[[Item], Future[Result]], items: Iterable[Item], ahead: int) -> Iterator[Result]:
    """Each item's result in turn. Only so many jobs are started before they are wanted, so memory stays flat."""
    running = deque[Future[Result]]()
    for item in items:
        running.append(submit(item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def in_order(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map`, with a thread on every core."""
    workers = worker_count(len(items))
    if workers < 2:
        yield from map(work, items)
        return
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    pool = ThreadPoolExecutor(workers, "files")
    try:
        yield from ahead_of_reader(lambda item: pool.submit(work, item), items, 6 * workers)
    finally:
        pool.shutdown(cancel_futures=True)
        cv2.setNumThreads(threads)
