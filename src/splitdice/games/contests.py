"""What opposed rolls share: the first to keep sets a mark, and the second must beat it."""

from functools import lru_cache
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from splitdice.engine.pad import Pad
from splitdice.engine.state import GM, Seat, State
from splitdice.mechanics.margins import Threshold
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.expressions.tree import constant
from splitdice.rulebook.moves import Band, Move
from splitdice.text import counted


class Score(Struct, frozen=True):
    """One side's total or hits, with what it needed."""

    seat: Seat
    measure: int
    target: Threshold = Threshold()
    is_hits: bool = False

    @classmethod
    def of(cls, seat: Seat, reading: Reading, target: Threshold) -> Self:
        hits = reading.hits
        return cls(seat, reading.total if hits is None else hits, target, hits is not None)

    @property
    def margin(self) -> int:
        return self.target.margin(self.measure)

    def is_level_with(self, target: Threshold) -> bool:
        """Whether a side with that target wins just by rolling higher."""
        return target == self.target and not target.is_under

    def __str__(self) -> str:
        return counted(self.measure, "hit") if self.is_hits else str(self.measure)


class Contest(Struct, frozen=True):
    """One side of an opposed roll."""

    opponent: Seat
    to_beat: Score | None = None
    """The opponent's, once they have kept. They are then free to do other things."""


def called(state: State[Any], seat: Seat) -> str:
    return "the GM" if seat == GM else state.name(seat)


@lru_cache(maxsize=256)
def as_opposed(move: Move, level: Threshold | None, win: str, loss: str) -> Move:
    """Meeting `level` draws. Whoever keeps first has nothing to beat yet, and so no band."""
    if level is None:
        return replace(move, bands=())
    end = "high" if level.is_under else "low"
    won = replace(Band(win, success=True), **{end: constant(level.moved_by(1).at)})
    drawn = replace(Band("draw"), **{end: constant(level.at)})
    return replace(move, bands=(won, drawn, Band(loss)))


def tell_winner(pad: Pad[Any], *scores: Score, by_result: bool = False) -> None:
    """Totals are told wherever they alone decide. With `by_result`, so is a draw by its `what`."""
    loser, winner = sorted(scores, key=lambda one: (one.margin, one.seat))
    is_won, seat = winner.margin > loser.margin, winner.seat
    fields: dict[str, Any] = {"name": pad.state.name(seat), "rival": called(pad.state, loser.seat)}
    if winner.is_level_with(loser.target):
        fields |= {"more": winner if by_result else winner.measure, "less": loser.measure}
        won, drawn = " by {more} to {less}.", ", at {more} each."
    else:
        fields |= {"more": winner.margin, "less": loser.margin}
        won, drawn = ", with a margin of {more:+} to {less:+}.", ", with a margin of {more:+} each."
    wording = "{name} beats {rival}" + won if is_won else "{name} draws with {rival}" + drawn
    what = ("contest-won" if is_won else "contest-drawn") if by_result else "contest"
    pad.tell(what, wording, None if what == "contest-drawn" else seat, **fields)
