"""The one way in which slow work's results come back, and stale ones are dropped."""

from collections.abc import Callable
from concurrent.futures import Executor, Future


class Ticket:
    """A question that equals no other, for a request that is the same each time but must be answered afresh."""


class Latest[Answer]:
    """Holds one job, with the question that it answers. The answer is given only to someone still asking that.

    The work runs on the executor and changes nothing of its owner's. Every method is for the owner's thread.
    """

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._question: object = None
        self._job: Future[Answer] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def ask(self, question: object, work: Callable[[], Answer]) -> None:
        """Start the work, and forget any earlier job. A question is any value that compares with `==`."""
        self._question, self._job = question, self._executor.submit(work)

    def take(self, question: object) -> Answer | None:
        """The answer, once, if it has come and is to this question. If the work failed, its error is raised."""
        job, asked = self._job, self._question
        if job is None or not job.done():
            return None
        self._question = self._job = None
        return job.result() if asked == question else None
