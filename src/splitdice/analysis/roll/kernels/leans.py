"""The leans on offer in a pool too big to list."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import product
from math import comb
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.progress import tracked
from splitdice.analysis.roll.jobs import Method
from splitdice.analysis.roll.kernels.alike import Alike
from splitdice.analysis.roll.weights import Weighted
from splitdice.dice.die import Dice, Die, ordered
from splitdice.dice.leans import lean_of

_Offer: TypeAlias = tuple[str | None, bool]
"""A lean, and whether it succeeds."""
_Entry: TypeAlias = Callable[[Die, Die], _Offer]


class _Seen(NamedTuple):
    """What the faces swept so far leave open. A top face is 0 until seen, and -1 once spent."""

    red: int = 0
    blue: int = 0
    menu: frozenset[_Offer] = frozenset()


def lean_menus(pool: Alike, *, successes: bool) -> Method[Weighted[frozenset[Dice]]] | None:
    """A keep for each lean on offer, which with `successes` succeeds if any of that lean does."""
    if pool.other_name != "blue" or (successes and not pool.higher_is_safe):
        return None
    standing: dict[_Offer, Dice] = {}

    @cache
    def entry(one: Die, other: Die) -> _Offer:
        keep = ordered((one, other))
        found = lean_of(keep), successes and pool.now.read(keep, keep).success
        standing.setdefault(found, keep)
        return found

    def work() -> Weighted[frozenset[Dice]]:
        menus = Weighted.of(_swept_leans(pool, entry))
        return menus.by(lambda menu: frozenset(standing[one] for one in menu))

    sides = pool.sides
    return Method(
        sides**3 * (pool.red + 1) * (pool.other + 1) * pool.size // 10 + 80 * sides**3, work
    )


def _swept_leans(pool: Alike, entry: _Entry) -> Counter[frozenset[_Offer]]:
    """The leans on offer and whether each can succeed, sweeping from the highest face down.

    The first keep of a lean to turn up is its highest. Each state of the sweep carries its
    weights by the number of red and blue dice still to place.
    """
    start = np.zeros((pool.red + 1, pool.other + 1), object)
    start[-1, -1] = 1
    states = {_Seen(): start}
    red_steps, blue_steps = _placings(pool.red), _placings(pool.other)
    for face in tracked(range(pool.sides, 0, -1)):
        following: dict[_Seen, dict[int, dict[int, NDArray[Any]]]] = {}
        for (seen, weights), reds, blues in product(states.items(), red_steps, blue_steps):
            by_blues = following.setdefault(_placed(entry, seen, face, reds, blues), {})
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
    found = Counter[frozenset[_Offer]]()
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


def _placed(entry: _Entry, seen: _Seen, face: int, reds: int, blues: int) -> _Seen:
    here = [Die("red", face)] * reds + [Die("blue", face)] * blues
    above = [die for die in (Die("red", seen.red), Die("blue", seen.blue)) if die.face > 0]
    menu = dict(seen.menu)
    for index, die in enumerate(here):
        for other in above + here[:index]:
            menu.setdefault(*entry(die, other))
    red, blue = seen.red or (face if reds else 0), seen.blue or (face if blues else 0)
    return _Seen(
        -1 if "red-pair" in menu and "red-high" in menu else red,
        -1 if "blue-pair" in menu and "blue-high" in menu else blue,
        frozenset(menu.items()),
    )
