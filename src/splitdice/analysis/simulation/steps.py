"""Draw what many rolls do to a character: a change for each track, and then 1 for a success."""

from collections import Counter
from math import lcm
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from splitdice.analysis.roll.dividers import Divider, kept_after_cut
from splitdice.analysis.roll.menus import Weighted, kept_readings
from splitdice.analysis.roll.strategy import Strategy, succeeds
from splitdice.analysis.simulation.choosing import Chooser
from splitdice.dice.split_only import Reading, Share, reading_of
from splitdice.errors import LimitError
from splitdice.mechanics import split_only
from splitdice.rulebook.rules import Rules

Columns: TypeAlias = list[NDArray[Any]]

_MOST_TICKETS = 2**15
_READINGS_REMEMBERED = 200_000


class Steps(Protocol):
    cost: int
    """The work of one roll, where drawing it from a table is 1."""
    largest: int
    """A bound on the size of any change."""

    def draw(self, count: int, chance: Generator) -> Columns: ...


def steps_for(rules: Rules, strategy: Strategy, divider: Divider | None) -> Steps:
    if divider:
        return TabledSteps(rules, kept_after_cut(rules, strategy, divider))
    try:
        return TabledSteps(rules, kept_readings(rules, strategy))
    except LimitError:
        return RolledSteps(rules, strategy)


def _alternatives(rules: Rules, reading: Reading) -> list[tuple[int, ...]]:
    success = int(succeeds(rules, reading))
    return [
        (*(effect.get(name, 0) for name in rules.tracks), success)
        for effect in split_only.effects(rules, reading)
    ]


class TabledSteps:
    """One number drawn for each roll, since the exact odds of every step are known."""

    def __init__(self, rules: Rules, readings: Weighted[Reading]) -> None:
        options = {reading: _alternatives(rules, reading) for reading in readings.weights}
        scale, weights = lcm(*map(len, options.values())), Counter[tuple[int, ...]]()
        for reading, steps in options.items():
            for step in steps:
                weights[step] += readings.weights[reading] * scale // len(steps)
        odds = Weighted.of(dict(sorted(weights.items())))
        table = np.array(list(odds.weights), np.int64)
        self.largest = int(abs(table).max())
        self._bounds = None
        if odds.denominator <= _MOST_TICKETS:
            table = table.repeat(list(odds.weights.values()), axis=0)
        else:
            self._bounds = np.cumsum([n / odds.denominator for n in odds.weights.values()])[:-1]
        self.cost = 1 if self._bounds is None else 3
        kind = np.int16 if self.largest < 2**15 else np.int64
        self._columns = list(np.ascontiguousarray(table.T, kind))

    def draw(self, count: int, chance: Generator) -> Columns:
        if self._bounds is None:
            rows = _tickets(len(self._columns[0]), count, chance)
        else:
            rows = self._bounds.searchsorted(chance.random(count), "right")
        return [column.take(rows) for column in self._columns]


def _tickets(kinds: int, count: int, chance: Generator) -> NDArray[np.intp]:
    """Even draws below `kinds`, four from each random word: far quicker than `integers`."""
    words = chance.bit_generator.random_raw(count // 4 + 1).astype("<u8", copy=False)
    quarters = words.view("<u2")[:count] // ((2**16 - 1) // kinds)
    spare = (quarters >= kinds).nonzero()[0]
    if len(spare):
        quarters[spare] = chance.random(len(spare)) * kinds
    return np.asarray(quarters, np.intp)


class RolledSteps:
    """Every die rolled and a keep chosen, for a pool whose exact odds are past the budget."""

    largest = 2**40

    def __init__(self, rules: Rules, strategy: Strategy) -> None:
        self._rules, self._chooser = rules, Chooser(rules, strategy)
        self._known: dict[tuple[int, ...], list[tuple[int, ...]]] = {}
        self.cost = 150 + 4 * self._chooser.cost // (1 if rules.dice.keep == 2 else 2)

    def draw(self, count: int, chance: Generator) -> Columns:
        rule = self._rules.dice
        faces = chance.integers(1, rule.sides + 1, (count, rule.pool.size))
        kept = faces * self._chooser.kept(faces, chance)
        shares = [
            part.sum(axis=1)
            for side in np.hsplit(kept, [rule.pool.size - rule.red])
            for part in (side > 0, side, side >= (rule.hit or rule.sides + 1))
        ]
        options = map(self._steps, zip(*(part.tolist() for part in shares), strict=True))
        draws = chance.random(count).tolist()
        steps = [some[int(draw * len(some))] for some, draw in zip(options, draws, strict=True)]
        return list(np.array(steps, np.int64).T)

    def _steps(self, shares: tuple[int, ...]) -> list[tuple[int, ...]]:
        if shares not in self._known:
            if len(self._known) >= _READINGS_REMEMBERED:
                self._known.clear()
            other, red = Share(*shares[:3]), Share(*shares[3:])
            reading = reading_of(red, other, plain=bool(self._rules.dice.plain))
            self._known[shares] = _alternatives(self._rules, reading)
        return self._known[shares]
