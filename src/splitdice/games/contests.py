"""What opposed rolls share: the first to keep sets a mark, and the second must beat it."""

from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from splitdice.engine.pad import Pad
from splitdice.engine.state import Seat
from splitdice.mechanics.margins import Threshold
from splitdice.rulebook.expressions.tree import constant
from splitdice.rulebook.moves import Band, Move


class Contest(Struct, frozen=True):
    """One side of an opposed roll."""

    opponent: Seat
    to_beat: int | None = None
    """The opponent's total or hits, once they have kept. They are then free to do other things."""
    target: Threshold = Threshold()
    """What the opponent needed."""


@lru_cache(maxsize=256)
def as_opposed(move: Move, to_beat: int | None, win: str, loss: str) -> Move:
    """Whoever keeps first has nothing to beat yet, and so no band."""
    if to_beat is None:
        return replace(move, bands=())
    beaten = Band(win, constant(to_beat + 1), success=True)
    return replace(move, bands=(beaten, Band("draw", constant(to_beat)), Band(loss)))


def tell_winner(pad: Pad[Any], *sides: tuple[int, Seat]) -> None:
    """Each side is a result, and the seat that got it."""
    (less, loser), (more, winner) = sorted(sides)
    wording = (
        "{name} beats {rival} by {more} to {less}."
        if more > less
        else "{name} draws with {rival}, at {more} each."
    )
    pad.tell("contest", wording, winner, rival=pad.state.name(loser), more=more, less=less)


def tell_contest(pad: Pad[Any], own: Contest, theirs: Contest) -> None:
    """Each is a side as its opponent meets it. Totals are told wherever they alone decide."""
    sides = [(one.to_beat or 0, one.target, one.opponent) for one in (own, theirs)]
    if own.target == theirs.target and not own.target.is_under:
        return tell_winner(pad, *((measure, who) for measure, _, who in sides))
    (less, loser), (more, winner) = sorted((to.margin(n), who) for n, to, who in sides)
    wording = (
        "{name} beats {rival}, with a margin of {more:+} to {less:+}."
        if more > less
        else "{name} draws with {rival}, with a margin of {more:+} each."
    )
    pad.tell("contest", wording, winner, rival=pad.state.name(loser), more=more, less=less)
