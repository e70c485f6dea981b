"""A strategy's keeps from many rolls at once. Physical keeps that tie are equally likely.

A batch of rolls is an array of faces with a row for each roll and the red dice last.
"""

from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from splitdice.analysis.roll.hit_pools import HitPool
from splitdice.analysis.roll.strategy import Preference, Strategy
from splitdice.errors import LimitError
from splitdice.rulebook.rules import Rules

Faces: TypeAlias = NDArray[np.int64]

_SUMS_COUNTED = 2_000_000
_CELLS_AT_ONCE = 1_000_000
_NEVER = np.int64(-(2**62))


class Chooser:
    def __init__(self, rules: Rules, strategy: Strategy) -> None:
        self._rules, self._rule, self._wishes = rules, rules.dice, strategy.deciding
        rule, size = rules.dice, rules.dice.pool.size
        self._red = np.arange(size) >= size - rule.red
        colour = next((wish for wish in self._wishes if wish in ("red", "blue")), None)
        self._colour = colour if rule.red and rule.blue else None
        self._favoured = self._red if self._colour == "red" else ~self._red
        self._hit_ways: dict[tuple[int, int], tuple[list[int], NDArray[Any]]] = {}
        self.cost = size
        """Roughly how many numbers are handled for one roll."""
        if rule.hit:
            self._choose = self._by_hits
        elif rule.keep == 2:
            self._choose, self.cost = self._by_pairs, comb(size, 2)
        elif "success" not in self._wishes[: (*self._wishes, "total").index("total")]:
            self._choose = self._by_order
        else:
            self._choose, self.cost = self._by_sums, size * (rule.keep**2 * rule.sides + 2_000)
            if self.cost > _SUMS_COUNTED:
                raise LimitError(
                    f"Keeping {rule.keep} of {rule.pool} for any success weighs too many totals. "
                    "Use fewer or smaller dice, or a strategy that starts with total."
                )

    def kept(self, faces: Faces, chance: Generator) -> NDArray[np.bool_]:
        """Which dice of each roll are kept."""
        rows = max(1, _CELLS_AT_ONCE // self.cost)
        parts = [self._choose(faces[at : at + rows], chance) for at in range(0, len(faces), rows)]
        return np.concatenate(parts)

    @cached_property
    def _successes(self) -> NDArray[np.bool_]:
        totals = np.arange(self._rule.keep * self._rule.sides + 1)
        wins = np.zeros(len(totals), bool)
        for band in self._rules.bands:
            wins |= band.success & (band.low <= totals) & (totals <= band.high)
        return wins

    def _liked(self, total: Faces, blueness: Faces, possible: Any) -> NDArray[np.bool_]:
        """Which of each row's possible keeps the strategy likes best."""
        likings: dict[Preference, Any] = {"total": total, "blue": blueness, "red": -blueness}
        for wish in self._wishes:
            liking = self._successes[total] if wish == "success" else likings[wish]
            liking = np.where(possible, liking, _NEVER)
            possible = liking == liking.max(axis=-1, keepdims=True)
        return np.broadcast_to(possible, total.shape)

    @cached_property
    def _pairs(self) -> NDArray[np.intp]:
        return np.array(list(combinations(range(len(self._red)), 2))).T

    def _by_pairs(self, faces: Faces, chance: Generator) -> NDArray[np.bool_]:
        one, two = self._pairs
        reds = self._red[one].astype(np.int64) + self._red[two]
        first, second = faces[:, one], faces[:, two]
        blueness = np.where(reds == 1, np.sign(first - second), 2 - 2 * reds)
        liked = self._liked(first + second, blueness, True)
        picked = np.where(liked, chance.random(liked.shape), -1).argmax(axis=1)
        kept, rows = np.zeros(faces.shape, bool), np.arange(len(faces))
        kept[rows, one[picked]] = kept[rows, two[picked]] = True
        return kept

    def _order(self, faces: Faces, chance: Generator) -> NDArray[np.float64]:
        """A key that is higher for each die that the strategy would sooner keep."""
        key = np.zeros(faces.shape, np.int64)
        for wish in self._wishes:
            if wish == "total":
                key = key * (self._rule.sides + 1) + faces
            elif wish == self._colour:
                key = key * 2 + self._favoured
        return key + chance.random(faces.shape)

    def _by_order(self, faces: Faces, chance: Generator) -> NDArray[np.bool_]:
        return _highest(self._order(faces, chance), np.full(len(faces), self._rule.keep))

    def _by_hits(self, faces: Faces, chance: Generator) -> NDArray[np.bool_]:
        hit = faces >= (self._rule.hit or 0)
        ours, theirs = (hit & self._favoured).sum(axis=1), (hit & ~self._favoured).sum(axis=1)
        draws = chance.random(len(faces)).tolist()
        hits = np.array(list(map(self._kept_hits, ours.tolist(), theirs.tolist(), draws)))
        order = self._order(faces, chance)
        of_hits = _highest(np.where(hit, order, -1), hits)
        return of_hits | _highest(np.where(hit, -1, order), self._rule.keep - hits)

    @cached_property
    def _hit_pool(self) -> HitPool:
        return HitPool(self._rules, Strategy(self._wishes))

    def _kept_hits(self, ours: int, theirs: int, draw: float) -> int:
        if (ours, theirs) not in self._hit_ways:
            ways = self._hit_pool.ways(ours, theirs)
            shares = np.cumsum([float(n) for n in ways.values()])
            self._hit_ways[ours, theirs] = list(ways), shares / shares[-1]
        counts, shares = self._hit_ways[ours, theirs]
        return counts[shares.searchsorted(draw, "right")] if len(counts) > 1 else counts[0]

    def _by_sums(self, faces: Faces, chance: Generator) -> NDArray[np.bool_]:
        """Count the keeps by red dice and total, draw one such kind, and then a keep of it."""
        keep, kept = self._rule.keep, np.zeros(faces.shape, bool)
        width = keep * self._rule.sides + 1
        reds, total = np.divmod(np.arange((keep + 1) * width), width)
        for row, roll in zip(kept, faces, strict=True):
            red, other = (_sums(roll[side], keep, width) for side in (self._red, ~self._red))
            ways = np.concatenate(
                [np.convolve(red[-1, n], other[-1, keep - n])[:width] for n in range(keep + 1)]
            )
            cell = _drawn(ways * self._liked(total, -reds, ways > 0), chance)
            count, pips = int(reds[cell]), int(total[cell])
            red_pips = _drawn(
                red[-1, count, : pips + 1] * other[-1, keep - count, pips::-1], chance
            )
            row[self._red] = _subset(roll[self._red], red, count, red_pips, chance)
            row[~self._red] = _subset(
                roll[~self._red], other, keep - count, pips - red_pips, chance
            )
        return kept


def _highest(keys: NDArray[np.float64], counts: NDArray[Any]) -> NDArray[np.bool_]:
    places = (-keys).argsort(axis=1).argsort(axis=1)
    return places < counts[:, None]


def _drawn(weights: NDArray[np.float64], chance: Generator) -> int:
    running = weights.cumsum()
    return int((running / running[-1]).searchsorted(chance.random(), "right"))


def _sums(faces: Faces, keep: int, width: int) -> NDArray[np.float64]:
    """By dice looked at, dice taken and pips: the ways to take them."""
    ways = np.zeros((len(faces) + 1, keep + 1, width))
    ways[0, 0, 0] = 1
    for index, face in enumerate(faces.tolist()):
        ways[index + 1] = ways[index]
        ways[index + 1, 1:, face:] += ways[index, :-1, :-face]
    return ways


def _subset(
    faces: Faces, ways: NDArray[np.float64], count: int, pips: int, chance: Generator
) -> list[bool]:
    taken = [False] * len(faces)
    for index in reversed(range(len(faces))):
        if chance.random() >= ways[index, count, pips] / ways[index + 1, count, pips]:
            taken[index], count, pips = True, count - 1, pips - int(faces[index])
    return taken
