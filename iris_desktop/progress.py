"""How long work reports its progress, whoever shows it."""

from collections.abc import Iterable
from typing import Protocol


class Progress(Protocol):
    def __call__[T](self, items: Iterable[T], total: int | None, label: str) -> Iterable[T]:
        """Pass the items through, noting how many have gone by."""


def silently[T](items: Iterable[T], total: int | None, label: str) -> Iterable[T]:
    return items
