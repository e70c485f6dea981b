"""How a divider who is not a person makes a step that divides dice into two halves."""

from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

from msgspec.structs import replace

from splitdice.analysis.roll.options import keep_ways
from splitdice.dice.die import Dice, without
from splitdice.dice.leans import LEANS
from splitdice.errors import UnreadableError
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.moves import Move
from splitdice.text import folded, unknown

Divider: TypeAlias = Literal["spiteful", "generous", "red", "blue", "random"]
Cut: TypeAlias = tuple[Dice, Dice, int]
"""Two halves, and the physical cuts that look like them."""
DIVIDERS: tuple[Divider, ...] = get_args(Divider)
DIVIDER_TEXTS: dict[Divider, str] = {
    "spiteful": "leaves the lowest best total",
    "generous": "leaves the highest best total",
    "red": "makes the bluer pair as red as can be",
    "blue": "makes the redder pair as blue as can be",
    "random": "cuts at random",
}


def parse_divider(text: str | None) -> Divider:
    for divider in DIVIDERS:
        if text is None or divider == folded(text):
            return divider
    raise UnreadableError(unknown("divider", str(text), DIVIDERS))


def half_as_kept(step: Move, keeper: Move) -> Move:
    """A dividing step that reads one half as `keeper` will, if that needs only the dice."""
    own = step if keeper.inputs or keeper.slots else keeper
    return replace(
        step,
        lets=own.lets,
        total=own.total,
        hit=own.hit,
        bands=(),
        effects=(),
        require=None,
        divides=False,
    )


def cuts_of(now: Situation, dice: Dice) -> list[Cut]:
    halves = ((keep, without(dice, keep)) for keep in now.keeps(dice))
    return [(keep, left, keep_ways(dice, keep) * (1 + (keep != left))) for keep, left in halves]


def liked_cuts(divider: Divider, read: Callable[[Dice], Reading], cuts: list[Cut]) -> list[Cut]:
    ranks = [_rank(divider, read(keep), read(left)) for keep, left, _ in cuts]
    top = max(ranks)
    return [cut for cut, rank in zip(cuts, ranks, strict=True) if rank == top]


def _rank(divider: Divider, one: Reading, other: Reading) -> int:
    if divider in ("spiteful", "generous"):
        best = max(one.total, other.total)
        return best if divider == "generous" else -best
    blueness = [LEANS.index(half.lean) if half.lean else 0 for half in (one, other)]
    return {"red": -max(blueness), "blue": min(blueness), "random": 0}[divider]
