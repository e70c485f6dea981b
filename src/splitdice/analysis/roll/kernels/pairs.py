"""Keeps of two from pools too big to list, counted a face at a time."""

from collections import Counter
from collections.abc import Callable
from itertools import product
from math import comb, lcm, prod
from typing import TypeAlias

from splitdice.analysis.roll.jobs import Method
from splitdice.analysis.roll.kernels.alike import Alike
from splitdice.analysis.roll.options import Rank
from splitdice.analysis.roll.weights import Weighted
from splitdice.dice.die import Dice, Die, ordered

_Colours: TypeAlias = tuple[str, str]
_Counts: TypeAlias = dict[str, int]


def simplified(pool: Alike) -> tuple[_Counts, list[str]]:
    """A smaller pool and fewer wishes that keep the same pairs just as often."""
    counts, left = {pool.other_name: pool.other, "red": pool.red}, list(pool.wishes)
    while left:
        first, before_total = left[0], set(left[: left.index("total") if "total" in left else 0])
        rising = {"hits", "success"} if "success" in left and pool.higher_is_safe else {"hits"}
        if before_total and before_total <= rising:
            pass
        elif first in ("red", "blue") and counts.get(first, 0) >= 2:
            counts = {name: count * (name == first) for name, count in counts.items()}
        elif all(counts.values()) or first not in ("red", "blue"):
            break
        del left[0]
    return counts, left


def kept_pairs(pool: Alike, rank: Callable[[Dice], Rank]) -> Method[Weighted[Dice]] | None:
    """What is kept, if the wishes come down to the highest total or to chance."""
    counts, wishes = simplified(pool)
    pairs = 6 * pool.sides**2
    if not wishes or sum(counts.values()) == 2:
        return Method(pairs, lambda: Weighted.of(_random_pair(counts, pool.sides)))
    if wishes[0] != "total":
        return None
    cost = pairs + 50 * prod(count + 1 for count in counts.values()) + 10 * pool.size * pool.sides
    return Method(cost, lambda: Weighted.of(_highest_pair(counts, pool.sides, rank)))


def _random_pair(counts: _Counts, sides: int) -> Counter[Dice]:
    weights: Counter[Dice] = Counter()
    for colours, ways in _pairs(counts).items():
        for faces in product(range(1, sides + 1), repeat=2):
            weights[_pair(colours, *faces)] += ways
    return weights


def _highest_pair(counts: _Counts, sides: int, rank: Callable[[Dice], Rank]) -> Counter[Dice]:
    """What a strategy that starts with `total` keeps.

    Only the dice that show the lower kept face, and at most one above them, matter. How they
    share out among the colours does not depend on that face, so it is worked out once.
    """
    scale = lcm(*range(1, sum(counts.values()) + 1)) ** 2
    weights: Counter[Dice] = Counter()
    for top in (None, *(colour for colour, count in counts.items() if count)):
        rest = {colour: count - (colour == top) for colour, count in counts.items()}
        ranks = {
            colours: rank(_pair(colours, 2 if top else 1, 1)) for colours in product(rest, rest)
        }
        by_dice_below: dict[_Colours, Counter[int]] = {}
        for showing in product(*(range(count + 1) for count in rest.values())):
            level = dict(zip(rest, showing, strict=True))
            ways = {(top, colour): n for colour, n in level.items() if n} if top else _pairs(level)
            best = max((ranks[colours] for colours in ways), default=None)
            ways = {colours: n for colours, n in ways.items() if ranks[colours] == best}
            rolls = counts[top] if top else 1
            for colour, count in level.items():
                rolls *= comb(rest[colour], count)
            for colours, n in ways.items():
                shares = by_dice_below.setdefault(colours, Counter())
                shares[sum(rest.values()) - sum(showing)] += rolls * n * scale // sum(ways.values())
        for (colours, shares), low in product(by_dice_below.items(), range(1, sides + 1)):
            weight = sum(share * (low - 1) ** below for below, share in shares.items())
            for high in range(low + 1, sides + 1) if top else (low,):
                weights[_pair(colours, high, low)] += weight
    return weights


def _pairs(counts: _Counts) -> dict[_Colours, int]:
    """The physical ways to take two of these dice, by their colours."""
    ways = {
        (one, two): comb(counts[one], 2) if one == two else counts[one] * counts[two]
        for one, two in product(counts, repeat=2)
        if one <= two
    }
    return {colours: n for colours, n in ways.items() if n}


def _pair(colours: _Colours, first: int, second: int) -> Dice:
    return ordered((Die(colours[0], first), Die(colours[1], second)))
