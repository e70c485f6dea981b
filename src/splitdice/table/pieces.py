"""Work that may be long, cut into short pieces, so that a server can do other work between them."""

from collections.abc import Callable, Generator, Iterable
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Pieces: TypeAlias = Generator[None, None, T]
"""It yields between two pieces, and returns its result."""


def whole(pieces: Pieces[T]) -> T:
    """The result, with no pause."""
    try:
        while True:
            next(pieces)
    except StopIteration as end:
        result: T = end.value
        return result


def one_piece(work: Callable[[], T]) -> Pieces[T]:
    yield from ()
    return work()


def one_by_one(items: Iterable[T]) -> Pieces[tuple[T, ...]]:
    """All of them, where each takes work to find."""
    found = []
    for item in items:
        found.append(item)
        yield
    return tuple(found)
