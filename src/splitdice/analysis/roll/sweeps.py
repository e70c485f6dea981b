"""Keeps of two from pools too big to list, counted a face at a time."""

from collections import Counter
from itertools import product
from math import comb, lcm
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.roll.strategy import Strategy, succeeds
from splitdice.dice.die import Die, ordered
from splitdice.dice.leans import Lean
from splitdice.dice.split_only import Colour, Pool, Reading, read_keep
from splitdice.rulebook.rules import Rules

_SWEEP_WORK = 1_000_000_000

_Colours: TypeAlias = tuple[Colour, Colour]
LeanMenu: TypeAlias = frozenset[tuple[Lean | None, bool]]


def simplified(rules: Rules, pool: Pool, strategy: Strategy) -> tuple[Pool, Strategy]:
    """A smaller pool and a shorter strategy that keep the same pairs just as often."""
    left = list(strategy.deciding)
    while left:
        first, two_colours = left[0], pool.red and pool.blue
        rising = {"hits", "success"} if higher_is_safe(rules) else {"hits"}
        if "total" in left and first != "total" and rising >= set(left[: left.index("total")]):
            pass
        elif first == "red" and pool.red >= 2:
            pool = pool._replace(blue=0)
        elif first == "blue" and pool.blue >= 2:
            pool = pool._replace(red=0)
        elif two_colours or first not in ("red", "blue"):
            break
        del left[0]
    return pool, Strategy(tuple(left) or ("random",))


def higher_is_safe(rules: Rules) -> bool:
    """Whether a higher pair never turns a success into anything else."""
    measures = range(3) if rules.dice.hit else range(2, 2 * rules.dice.sides + 1)
    wins = [any(b.success and b.low <= n <= b.high for b in rules.bands) for n in measures]
    return wins == sorted(wins)


def random_pair(rules: Rules, pool: Pool) -> Counter[Reading]:
    weights: Counter[Reading] = Counter()
    for colours, ways in _pairs(pool.counts).items():
        for faces in product(range(1, pool.sides + 1), repeat=2):
            weights[_read(rules, colours, *faces)] += ways
    return weights


def highest_pair(rules: Rules, pool: Pool, strategy: Strategy) -> Counter[Reading]:
    """What a strategy that starts with `total` keeps.

    Only the dice that show the lower kept face, and at most one above them, matter. How they
    share out among the colours does not depend on that face, so it is worked out once.
    """
    scale = lcm(*range(1, pool.size + 1)) ** 2
    weights: Counter[Reading] = Counter()
    for top in (None, *(colour for colour, count in pool.counts.items() if count)):
        rest = {colour: count - (colour == top) for colour, count in pool.counts.items()}
        ranks = {
            colours: strategy.rank(rules, _read(rules, colours, 2 if top else 1, 1))
            for colours in product(rest, rest)
        }
        by_dice_below: dict[_Colours, Counter[int]] = {}
        for showing in product(*(range(count + 1) for count in rest.values())):
            level = dict(zip(rest, showing, strict=True))
            ways = {(top, colour): n for colour, n in level.items() if n} if top else _pairs(level)
            best = max((ranks[colours] for colours in ways), default=None)
            ways = {colours: n for colours, n in ways.items() if ranks[colours] == best}
            rolls = pool.counts[top] if top else 1
            for colour, count in level.items():
                rolls *= comb(rest[colour], count)
            for colours, n in ways.items():
                shares = by_dice_below.setdefault(colours, Counter())
                shares[sum(rest.values()) - sum(showing)] += rolls * n * scale // sum(ways.values())
        for (colours, shares), low in product(by_dice_below.items(), range(1, pool.sides + 1)):
            weight = sum(share * (low - 1) ** below for below, share in shares.items())
            for high in range(low + 1, pool.sides + 1) if top else (low,):
                weights[_read(rules, colours, high, low)] += weight
    return weights


class _Seen(NamedTuple):
    """What the faces swept so far leave open. A top face is 0 until seen, and -1 once spent."""

    red: int = 0
    blue: int = 0
    menu: LeanMenu = frozenset()


def can_sweep_leans(rules: Rules, pool: Pool) -> bool:
    work = pool.sides**3 * (pool.red + 1) * (pool.blue + 1) * pool.size
    return (
        rules.dice.keep == 2
        and not pool.plain
        and higher_is_safe(rules)
        and work <= _SWEEP_WORK // 10
    )


def lean_menus(rules: Rules, pool: Pool) -> Counter[LeanMenu]:
    """The leans on offer and whether each can succeed, sweeping from the highest face down.

    The first keep of a lean to turn up is its highest. Each state of the sweep carries its
    weights by the number of red and blue dice still to place.
    """
    start = np.zeros((pool.red + 1, pool.blue + 1), object)
    start[-1, -1] = 1
    states = {_Seen(): start}
    red_steps, blue_steps = _placings(pool.red), _placings(pool.blue)
    for face in range(pool.sides, 0, -1):
        following: dict[_Seen, dict[int, dict[int, NDArray[Any]]]] = {}
        for (seen, weights), reds, blues in product(states.items(), red_steps, blue_steps):
            by_blues = following.setdefault(_placed(rules, seen, face, reds, blues), {})
            sums = by_blues.setdefault(reds, {})
            sums[blues] = sums[blues] + weights if blues in sums else weights
        states = {}
        for seen, by_reds in following.items():
            weights = np.zeros_like(start)
            for reds, sums in by_reds.items():
                placed = sum(_place(part.T, blue_steps[blues]).T for blues, part in sums.items())
                weights += _place(np.asarray(placed), red_steps[reds])
            if np.any(weights):
                states[seen] = weights
    found: Counter[LeanMenu] = Counter()
    for seen, weights in states.items():
        found[seen.menu] += weights[0, 0]
    return found


def _placings(count: int) -> dict[int, NDArray[Any]]:
    """For none, one and more dice on a face: the ways to go from each number left to each."""
    steps = {shown: np.zeros((count + 1, count + 1), object) for shown in range(min(count, 2) + 1)}
    for before in range(count + 1):
        for shown in range(before + 1):
            steps[min(shown, 2)][before - shown, before] = comb(before, shown)
    return steps


def _place(weights: NDArray[Any], step: NDArray[Any]) -> NDArray[Any]:
    if step[0, 0]:
        return weights
    return np.asarray(step @ weights)


def _placed(rules: Rules, seen: _Seen, face: int, reds: int, blues: int) -> _Seen:
    here = [Die("red", face)] * reds + [Die("blue", face)] * blues
    above = [die for die in (Die("red", seen.red), Die("blue", seen.blue)) if die.face > 0]
    menu = dict(seen.menu)
    for index, die in enumerate(here):
        for other in above + here[:index]:
            reading = read_keep(ordered((die, other)), rules.dice.hit)
            if reading.lean not in menu:
                menu[reading.lean] = succeeds(rules, reading)
    red, blue = seen.red or (face if reds else 0), seen.blue or (face if blues else 0)
    return _Seen(
        -1 if "red-pair" in menu and "red-high" in menu else red,
        -1 if "blue-pair" in menu and "blue-high" in menu else blue,
        frozenset(menu.items()),
    )


def _pairs(counts: dict[Colour, int]) -> dict[_Colours, int]:
    """The physical ways to take two of these dice, by their colours."""
    ways = {
        (one, two): comb(counts[one], 2) if one == two else counts[one] * counts[two]
        for one, two in product(counts, repeat=2)
        if one <= two
    }
    return {colours: n for colours, n in ways.items() if n}


def _read(rules: Rules, colours: _Colours, first: int, second: int) -> Reading:
    return read_keep(ordered((Die(colours[0], first), Die(colours[1], second))), rules.dice.hit)
