"""The cut: how a divider who is not a person splits four dice into two pairs."""

from collections.abc import Iterable
from itertools import combinations
from typing import Literal, TypeAlias, get_args

from splitdice.dice.die import Dice
from splitdice.dice.leans import LEANS
from splitdice.errors import UnreadableError
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Situation
from splitdice.text import folded, unknown

Divider: TypeAlias = Literal["spiteful", "generous", "red", "blue", "random"]
DIVIDERS: tuple[Divider, ...] = get_args(Divider)
DIVIDER_TEXTS: dict[Divider, str] = {
    "spiteful": "leaves the lowest best total",
    "generous": "leaves the highest best total",
    "red": "makes the bluer pair as red as can be",
    "blue": "makes the redder pair as blue as can be",
    "random": "cuts at random",
}
DIVIDER_READS = ("total", "lean")


def parse_divider(text: str | None) -> Divider:
    for divider in DIVIDERS:
        if text is None or divider == folded(text):
            return divider
    raise UnreadableError(unknown("divider", str(text), DIVIDERS))


def dislike(divider: Divider, reading: Reading) -> int:
    """A divider picks a cut whose most disliked pair is the least so. Generous turns that round."""
    if divider in ("spiteful", "generous"):
        return reading.total
    blueness = LEANS.index(reading.lean) if reading.lean else 0
    return {"red": blueness, "blue": -blueness, "random": 0}[divider]


def cut_rank(divider: Divider, pairs: Iterable[Reading]) -> int:
    """A key that is greatest for the cuts that the divider likes best."""
    worst = max(dislike(divider, pair) for pair in pairs)
    return worst if divider == "generous" else -worst


def liked_cuts(divider: Divider, now: Situation, dice: Dice) -> list[tuple[Dice, Dice]]:
    """The physical cuts of four ordered dice that the divider likes best. All are as likely."""
    pairs = list(combinations(dice, 2))
    cuts = [(pairs[place], pairs[-1 - place]) for place in range(3)]
    ranks = [cut_rank(divider, (now.read(dice, pair) for pair in cut)) for cut in cuts]
    return [cut for cut, rank in zip(cuts, ranks, strict=True) if rank == max(ranks)]
