"""A roll other than the game's own: `2B1R`, `3B3Rd8`, `4d6`."""

import re

from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.split_only import Pool
from splitdice.errors import LimitError, UnreadableError
from splitdice.rulebook.rules import Rules
from splitdice.text import folded, quoted

_COUNT = r"([0-9]{1,9})(blue|red|b|r)"
_POOL = re.compile(rf"(?:(?P<plain>[0-9]{{1,9}})|(?:{_COUNT})+)(?:d(?P<sides>[0-9]{{1,9}}))?")


def read_pool(text: str, sides: int = 6) -> Pool:
    """The pool that `text` names, with `sides` unless it gives its own.

    >>> read_pool("2B1R") == read_pool("1 red, 2 blue") == Pool(blue=2, red=1)
    True
    >>> read_pool("3d8")
    Pool(blue=0, red=0, plain=3, sides=8)
    """
    packed = re.sub(r"(?<![0-9]) | (?![0-9])|[,+]|and|dice|die", "", folded(text))
    found = _POOL.fullmatch(packed)
    if not found:
        raise UnreadableError(
            f"{quoted(text)} is not a pool. Put a count before each colour, as in 2B1R. "
            "3B3Rd8 changes the sides, and 3d6 is plain dice."
        )
    counts = {"b": 0, "r": 0}
    for count, colour in re.findall(_COUNT, packed):
        counts[colour[0]] += int(count)
    pool = Pool(counts["b"], counts["r"], int(found["plain"] or 0), int(found["sides"] or sides))
    if pool.size > limits.DICE:
        raise LimitError(f"That is {pool.size:,} dice, and a roll has at most {limits.DICE}.")
    if not 2 <= pool.sides <= limits.SIDES:
        raise LimitError(f"Dice have 2 to {limits.SIDES} sides, not {pool.sides:,}.")
    return pool


def pool_notation(pool: Pool) -> str:
    """
    >>> pool_notation(Pool(2, 1)), pool_notation(Pool(red=3, sides=8)), pool_notation(Pool(plain=2))
    ('2B1R', '3Rd8', '2d6')
    """
    colours = "".join(f"{n}{letter}" for n, letter in ((pool.blue, "B"), (pool.red, "R")) if n)
    return colours if colours and pool.sides == 6 else f"{colours or pool.plain}d{pool.sides}"


def with_pool(rules: Rules, pool: str | None = None, keep: int | None = None) -> Rules:
    """The rules with another roll. A hit pool that keeps half of its dice still does."""
    own = rules.dice
    dice = own.pool if pool is None else read_pool(pool, own.sides)
    if keep is None:
        keeps_half = own.hit and own.keep == (own.pool.size + 1) // 2
        keep = (dice.size + 1) // 2 if keeps_half else own.keep
    if not 1 <= keep <= dice.size:
        raise UnreadableError(
            f"{keep:,} cannot be kept from {dice}. Keep at least one, and no more than you roll."
        )
    if rules.procedure == "cut" and (dice.counts, keep) != (own.pool.counts, own.keep):
        raise UnreadableError(
            "The cut divides two red and two blue dice into pairs. "
            "For another pool, use a game whose procedure is plain."
        )
    return replace(rules, dice=replace(own, **dice._asdict(), keep=keep))
