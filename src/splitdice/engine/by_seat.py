"""What a flow remembers about some of the seats, in a form that a frozen state can hold."""

from typing import Generic, TypeVar

from msgspec import Struct

from splitdice.engine.state import Seat

T = TypeVar("T")


class BySeat(Struct, Generic[T], frozen=True):
    """At most one value for each seat, the oldest first.

    >>> BySeat().put(2, "bow").put(1, "haggle").drop(2).items
    ((1, 'haggle'),)
    """

    items: tuple[tuple[Seat, T], ...] = ()

    def get(self, seat: Seat) -> T | None:
        for holder, value in self.items:
            if holder == seat:
                return value
        return None

    def put(self, seat: Seat, value: T) -> "BySeat[T]":
        return BySeat((*self.drop(seat).items, (seat, value)))

    def drop(self, *seats: Seat) -> "BySeat[T]":
        return BySeat(tuple(item for item in self.items if item[0] not in seats))
