"""How long work tells whoever is watching how far it has come."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Watcher: TypeAlias = Callable[[float, int], None]
"""Told the work done, and the work in all."""

_REPORTS = 200
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(watcher: Watcher | None) -> Iterator[None]:
    """Have `watcher` told of the work done within. None hides it from any outer one."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(done: float, total: int) -> None:
    if watcher := _watcher.get():
        watcher(done, total)


def tracked(items: Collection[T]) -> Iterator[T]:
    """The items, with a report every so often."""
    every = 1 + len(items) // _REPORTS
    for done, item in enumerate(items):
        if not done % every:
            report(done, len(items))
        yield item
