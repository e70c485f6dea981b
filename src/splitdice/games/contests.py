"""What opposed rolls share: the first to keep sets a mark, and the second must beat it."""

from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from splitdice.engine.state import Seat
from splitdice.engine.step import Step
from splitdice.rulebook.expressions.tree import constant
from splitdice.rulebook.moves import Band, Move


class Contest(Struct, frozen=True):
    """One side of an opposed roll."""

    opponent: Seat
    to_beat: int | None = None
    """The opponent's total or hits, once they have kept. They are then free to do other things."""


@lru_cache(maxsize=256)
def as_opposed(move: Move, to_beat: int | None, win: str, loss: str) -> Move:
    """Whoever keeps first has nothing to beat yet, and so no band."""
    if to_beat is None:
        return replace(move, bands=())
    beaten = Band(win, constant(to_beat + 1), success=True)
    return replace(move, bands=(beaten, Band("draw", constant(to_beat)), Band(loss)))


def tell_winner(step: Step[Any], *sides: tuple[int, Seat]) -> None:
    """Each side is a result, and the seat that got it."""
    (less, loser), (more, winner) = sorted(sides)
    wording = (
        "{name} beats {rival} by {more} to {less}."
        if more > less
        else "{name} draws with {rival}, at {more} each."
    )
    step.tell("contest", wording, winner, rival=step.state.name(loser), more=more, less=less)
