"""The state of a game: frozen, hashable, and only what affects future play."""

from collections.abc import Iterator
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.mechanics.keeps import Placed
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.schema import Forces

Seat: TypeAlias = int
"""Players sit in seats 1, 2, 3 and so on, in the order they joined."""

GM: Seat = 0
"""The GM's seat, which is the host's in a game that has no GM."""

ONLOOKER: Seat = -1
"""Someone who only watches, and sees no secret."""

Flow = TypeVar("Flow")
T = TypeVar("T")


class TrackNames(Struct, frozen=True):
    """What one player calls a personal track and its stages."""

    track: str
    label: str
    stages: tuple[str, ...]


class Character(Struct, frozen=True):
    name: str
    seat: Seat
    tracks: Values
    peaks: Values
    """The highest that each track has been, which is what keeps a stage marked."""
    ending: str | None = None
    retired: bool = False
    names: tuple[TrackNames, ...] = ()


class Player(Struct, frozen=True):
    name: str
    character: Character
    present: bool = True


class Roll(Struct, frozen=True):
    """Dice on the table, between the throw and the score."""

    dice: Dice
    pairs: tuple[Dice, ...] = ()
    """The only keeps allowed, once another player has cut the dice."""
    keep: Dice | None = None
    placed: Placed | None = None
    """The keep and the face on each slot, while there is more for its player to settle."""
    rerolls: int = 0
    rerolling: bool = False
    """Whether `dice` are only those that stay, and the rest are about to be thrown."""
    stood: bool = False


class State(Struct, Generic[Flow], frozen=True):
    forces: Forces
    shared: Values
    """The table's own tracks. The places of characters' tracks are unused."""
    flow: Flow
    """Whatever else the game's order of play needs to remember."""
    players: tuple[Player, ...] = ()
    rolls: tuple[Roll | None, ...] = (None,)
    """By seat, so the GM's comes first."""
    past: tuple[Character, ...] = ()
    """Characters whose players have brought in another."""

    def player(self, seat: Seat) -> Player:
        return self.players[seat - 1]

    def character(self, seat: Seat) -> Character:
        return self.players[seat - 1].character

    def name(self, seat: Seat) -> str:
        """The name that the story uses for a seat."""
        return "The GM" if seat == GM else self.character(seat).name

    @property
    def seats(self) -> list[Seat]:
        """The seats of the players who are at the table."""
        return [seat for seat, player in enumerate(self.players, 1) if player.present]

    @property
    def active(self) -> list[Seat]:
        """The seats whose characters still roll."""
        return [seat for seat in self.seats if not self.character(seat).retired]

    def clockwise(self, after: Seat) -> Iterator[Seat]:
        """Every player's seat from the one after `after`, and round to `after` itself."""
        count = len(self.players)
        return ((after + step) % count + 1 for step in range(count))

    def with_player(self, seat: Seat, **changes: object) -> "State[Flow]":
        player = replace(self.player(seat), **changes)
        return replace(self, players=swapped(self.players, seat - 1, player))

    def with_character(self, seat: Seat, **changes: object) -> "State[Flow]":
        return self.with_player(seat, character=replace(self.character(seat), **changes))

    def with_roll(self, seat: Seat, roll: Roll | None) -> "State[Flow]":
        return replace(self, rolls=swapped(self.rolls, seat, roll))


def swapped(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
