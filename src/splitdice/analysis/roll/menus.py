"""Rolls collapsed into weighted menus, and what a strategy keeps from them. All of it is exact."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from typing import Generic, TypeVar

import numpy as np
from msgspec.structs import replace

from splitdice.analysis import budgets
from splitdice.analysis.roll import sweeps
from splitdice.analysis.roll.rolls import Rolls, all_rolls, listable
from splitdice.analysis.roll.strategy import Strategy, succeeds
from splitdice.dice.leans import Lean
from splitdice.dice.split_only import Pool, Reading
from splitdice.errors import LimitError
from splitdice.rulebook.rules import Rules

T = TypeVar("T", bound=Hashable)
K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class Weighted(Generic[T]):
    """A distribution in whole numbers: each outcome's chance is its weight over `denominator`."""

    weights: dict[T, int]
    denominator: int

    @classmethod
    def of(cls, weights: Mapping[T, int]) -> "Weighted[T]":
        """The distribution in lowest terms, without outcomes that never happen."""
        common = gcd(*weights.values())
        lowest = {outcome: weight // common for outcome, weight in weights.items() if weight}
        return cls(lowest, sum(lowest.values()))

    def by(self, key: Callable[[T], K]) -> "Weighted[K]":
        """The distribution of `key(outcome)`."""
        grouped: Counter[K] = Counter()
        for outcome, weight in self.weights.items():
            grouped[key(outcome)] += weight
        return Weighted.of(grouped)

    def chances(self) -> dict[T, Fraction]:
        return {outcome: Fraction(n, self.denominator) for outcome, n in self.weights.items()}


def kept_readings(rules: Rules, strategy: Strategy, pool: Pool | None = None) -> Weighted[Reading]:
    """What one roll of the rules' pool, or of `pool`, comes to under `strategy`."""
    pool, keep = pool or rules.dice.pool, rules.dice.keep
    if keep == 2 and pool.size > 4:
        pool, strategy = sweeps.simplified(rules, pool, strategy)
        if strategy.deciding[:1] == ("total",) and pool.size > 2:
            return Weighted.of(sweeps.highest_pair(rules, pool, strategy))
        if not strategy.deciding:
            return Weighted.of(sweeps.random_pair(rules, pool))
    if not listable(pool, keep):
        fix = "Start the strategy with total" if keep == 2 else "Use fewer dice"
        raise LimitError(
            f"The strategy {strategy} weighs every way to keep {keep} of {pool} with "
            f"{pool.sides} sides, and there are too many. {fix}, or estimate with simulate."
        )
    return Weighted.of(_chosen(all_rolls(pool, keep, rules.dice.hit), rules, strategy))


def menus(
    rules: Rules, key: Callable[[Reading], K], pool: Pool | None = None
) -> Weighted[frozenset[K]]:
    """The sets of keeps that rolls offer, where keeps with one `key` count as the same.

    `all_rolls` has the same menus uncollapsed, with a column for every physical keep.
    """
    rolls = all_rolls(pool or rules.dice.pool, rules.dice.keep, rules.dice.hit)
    numbers: dict[K, int] = {}
    numbered = [numbers.setdefault(key(reading), len(numbers)) for reading in rolls.readings]
    keys, rows = list(numbers), np.array(numbered, np.int32)[rolls.offers]
    # With repeats blanked and sorted away, equal sets are equal rows.
    rows.sort(axis=1)
    rows[:, 1:][rows[:, 1:] == rows[:, :-1]] = len(keys)
    rows.sort(axis=1)
    rows = np.ascontiguousarray(rows[:, : len(keys)])
    whole_rows = rows.view(f"V{rows.strides[0]}").ravel().tolist()
    found: Counter[bytes] = Counter()
    for row, weight in zip(whole_rows, rolls.weights.tolist(), strict=True):
        found[row] += weight
    budgets.check_size(len(found), budgets.MENUS, "menus", "Use fewer or smaller dice")
    return Weighted.of(
        {
            frozenset(keys[n] for n in memoryview(row).cast("i") if n < len(keys)): weight
            for row, weight in found.items()
        }
    )


def lean_menus(
    rules: Rules, pool: Pool | None = None, *, successes: bool = True
) -> Weighted[frozenset[tuple[Lean | None, bool]]]:
    """The leans that rolls offer, each with whether some keep of that lean succeeds.

    Without `successes` none does, which makes for fewer menus.
    """
    pool = pool or rules.dice.pool
    rules = rules if successes else replace(rules, bands=())
    if not listable(pool, rules.dice.keep) and sweeps.can_sweep_leans(rules, pool):
        return Weighted.of(sweeps.lean_menus(rules, pool))
    offered = menus(rules, lambda reading: (reading.lean, succeeds(rules, reading)), pool)
    return offered.by(lambda menu: frozenset((lean, (lean, True) in menu) for lean, _ in menu))


def _chosen(rolls: Rolls, rules: Rules, strategy: Strategy) -> dict[Reading, int]:
    ranks = [strategy.rank(rules, reading) for reading in rolls.readings]
    places = {rank: place for place, rank in enumerate(sorted(set(ranks)))}
    offered = np.array([places[rank] for rank in ranks], np.int32)[rolls.offers]
    best = offered == offered.max(axis=1, keepdims=True)
    ties = best.sum(axis=1)
    sizes = sorted(set(ties.tolist()))
    scale = lcm(*sizes)
    weights = np.zeros(len(ranks), object)
    fits = int(rolls.weights.sum()) * max(sizes) < 2**63
    for size in sizes:
        rows = ties == size
        picked = rolls.offers[rows][best[rows]]
        part = np.zeros(len(ranks), np.int64 if fits else object)
        np.add.at(part, picked, rolls.weights[rows].astype(part.dtype).repeat(size))
        weights += part.astype(object) * (scale // size)
    return dict(zip(rolls.readings, weights.tolist(), strict=True))
