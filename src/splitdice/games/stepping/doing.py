"""Who is doing what in a move that is under way."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from splitdice.engine.pad import Pad
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.steps.script import COUNTERPART, MOVER, Side
from splitdice.engine.steps.underway import Underway
from splitdice.rulebook.moves import Move


class Doing(NamedTuple):
    """One side's part in the step that a move has reached."""

    underway: Underway
    step: Move
    side: Side

    @property
    def reader(self) -> Seat:
        """Whose tracks and hands a bare name means."""
        return self.underway.mover if self.side == MOVER else self.underway.other or GM

    @property
    def maker(self) -> Seat:
        """Who is asked."""
        return GM if self.step.by == "gm" else self.reader

    @property
    def slot(self) -> Seat:
        """Whose place on the table its dice take, so that a seat may answer in several moves."""
        return self.reader if self.step.by == "both" else self.underway.mover

    @property
    def opposite(self) -> Seat:
        return self.underway.mover if self.side == COUNTERPART else self.underway.other or GM


def involving(state: State[Any], seat: Seat) -> Iterator[Underway]:
    """The moves that a seat is making, or has dice of its own in."""
    return (one for one in state.moves if one.mover == seat or (one.engages and one.other == seat))


def put_underway(pad: Pad[Any], mover: Seat, underway: Underway | None) -> None:
    others = [one for one in pad.state.moves if one.mover != mover]
    moves = sorted([*others, underway], key=lambda one: one.mover) if underway else others
    pad.state = replace(pad.state, moves=tuple(moves))
