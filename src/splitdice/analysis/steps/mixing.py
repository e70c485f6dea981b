"""A step that two sides make at once and in secret, as a game in sequence form.

Each side sets inputs, sees its own dice and keeps, and learns nothing of the other's. So a way of
playing is a flow through its own small tree, and the best is the answer to one linear program.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.budgets import TooBigError

Floats: TypeAlias = NDArray[np.float64]
Odds: TypeAlias = list[Floats]
"""For each fork of one side's tree, the chance of each of its branches."""

_TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
_NEVER = 1e-11
_COLUMNS_A_CALL = 150
_OUT_OF_REACH = 1e6


class Fork(NamedTuple):
    branches: tuple[int, ...]
    """Places among the tree's nodes."""
    weights: tuple[int, ...]
    """Empty for a decision."""


@dataclass(frozen=True)
class Secret:
    """One side's tree. Its nodes are its ends and then its forks, each after all its branches."""

    nodes: tuple[Any, ...]
    forks: tuple[Fork, ...]

    @property
    def ends(self) -> tuple[Any, ...]:
        return self.nodes[: len(self.nodes) - len(self.forks)]

    @cached_property
    def options(self) -> int:
        return sum(len(fork.branches) for fork in self.forks if not fork.weights)

    def best(self, worths: Floats) -> tuple[Floats, Odds]:
        """What each node comes to for a side that wants the most of these ends, and its play."""
        values, odds = np.concatenate([worths, np.zeros(len(self.forks))]), []
        for place, (fork, chances) in enumerate(zip(self.forks, self._chances, strict=True)):
            ahead = values[list(fork.branches)]
            odds.append(chances if fork.weights else np.eye(len(ahead))[ahead.argmax()])
            values[len(worths) + place] = odds[-1] @ ahead
        return values, odds

    def reach(self, odds: Odds) -> Floats:
        """The chance of coming to each node."""
        mass, ends = np.zeros(len(self.nodes)), len(self.ends)
        mass[-1] = 1
        for place in reversed(range(len(self.forks))):
            mass[list(self.forks[place].branches)] += mass[ends + place] * odds[place]
        return mass

    def spread(self, odds: Odds) -> Floats:
        return self.reach(odds)[: len(self.ends)]

    def odds(self, flows: Floats, otherwise: Odds) -> Odds:
        """From the chance of taking each option. `otherwise` serves at forks that never come."""
        found = list(otherwise)
        for place, columns in self._columns.items():
            shares = flows[columns]
            if shares.sum() > _NEVER:
                shares = np.where(shares > _NEVER * shares.sum(), shares, 0)
                found[place] = shares / shares.sum()
        return found

    @cached_property
    def sequences(self) -> tuple[Floats, Floats]:
        """With a column for the start and one for each option: the equations that flows obey,
        whose first comes to 1 and the rest to 0, and the chance that they give each end."""
        mass, ends = np.zeros((len(self.nodes), 1 + self.options)), len(self.ends)
        mass[-1, 0] = 1
        equations = [mass[-1].copy()]
        for place in reversed(range(len(self.forks))):
            branches = list(self.forks[place].branches)
            if (columns := self._columns.get(place)) is None:
                mass[branches] += np.outer(self._chances[place], mass[ends + place])
            else:
                equations.append(-mass[ends + place])
                equations[-1][columns] += 1
                mass[branches, columns] += 1
        return np.array(equations), mass[:ends]

    @cached_property
    def _chances(self) -> Odds:
        return [np.array([n / sum(fork.weights) for n in fork.weights]) for fork in self.forks]

    @cached_property
    def _columns(self) -> dict[int, list[int]]:
        found, first = {}, 1
        for place, fork in enumerate(self.forks):
            if not fork.weights:
                found[place] = list(range(first, first := first + len(fork.branches)))
        return found


class Mix(NamedTuple):
    high: Odds
    low: Odds


@dataclass(frozen=True)
class Standoff:
    """`high` wants the most and `low` the least. Each method takes the worth of every outcome."""

    high: Secret
    low: Secret
    table: tuple[tuple[int, ...], ...]
    """The outcome of each pair of ends."""

    @cached_property
    def _table(self) -> NDArray[np.intp]:
        return np.array(self.table)

    def chances(self, mix: Mix) -> Floats:
        """That of each outcome."""
        joint = np.outer(self.high.spread(mix.high), self.low.spread(mix.low))
        return np.asarray(np.bincount(self._table.ravel(), joint.ravel()), float)

    def high_reply(self, worths: Floats, low: Odds) -> tuple[Floats, Odds]:
        return self.high.best(_finite(worths)[self._table] @ self.low.spread(low))

    def low_reply(self, worths: Floats, high: Odds) -> tuple[Floats, Odds]:
        values, odds = self.low.best(-self.high.spread(high) @ _finite(worths)[self._table])
        return -values, odds

    def solve(self, worths: Floats) -> Mix:
        """The play by which each side makes sure of the most that it can."""
        return next(mixes([(self, worths)]))

    def programme(self, worths: Floats) -> "_Programme":
        payoffs = _finite(worths)[self._table]
        payoffs = (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1)
        (own, own_ends), (theirs, their_ends) = self.high.sequences, self.low.sequences
        limits = np.hstack([-their_ends.T @ payoffs.T @ own_ends, theirs.T])
        return _Programme(
            self, payoffs, limits, np.hstack([own, np.zeros((len(own), len(theirs)))])
        )

    def gap(self, worths: Floats, mix: Mix) -> float:
        """How much the two could gain between them by playing otherwise."""
        most, least = self.high_reply(worths, mix.low)[0], self.low_reply(worths, mix.high)[0]
        return float(most[-1] - least[-1])


class _Programme(NamedTuple):
    """Its columns are the high side's flows, and then prices: what the low side could get from
    each of its decisions on."""

    game: Standoff
    payoffs: Floats
    limits: Floats
    equations: Floats

    def mix(self, columns: Floats, low: Floats) -> Mix:
        game, payoffs = self.game, self.payoffs
        own_ends, their_ends = game.high.sequences[1], game.low.sequences[1]
        high = columns[: own_ends.shape[1]]
        return Mix(
            game.high.odds(high, game.high.best(payoffs @ their_ends @ low)[1]),
            game.low.odds(low, game.low.best(-(own_ends @ high) @ payoffs)[1]),
        )


def mixes(games: Iterable[tuple[Standoff, Floats]]) -> Iterator[Mix]:
    """Each game solved at its own worths. Small ones share a call, which is most of their cost."""
    batch: list[_Programme] = []
    for game, worths in games:
        batch.append(game.programme(worths))
        if sum(one.limits.shape[1] for one in batch) > _COLUMNS_A_CALL:
            yield from _solved(batch)
            batch = []
    yield from _solved(batch) if batch else ()


def _solved(batch: list[_Programme]) -> Iterator[Mix]:
    from scipy.linalg import block_diag
    from scipy.optimize import linprog

    places = np.concatenate(
        [np.arange(one.limits.shape[1]) - 1 - one.game.high.options for one in batch]
    )
    limits = block_diag(*(one.limits for one in batch))
    found = linprog(
        -1.0 * (places == 0),
        limits,
        np.zeros(len(limits)),
        block_diag(*(one.equations for one in batch)),
        np.concatenate([np.eye(1, len(one.equations))[0] for one in batch]),
        [(0 if place < 0 else None, None) for place in places.tolist()],
        method="highs-ds",
        options=_TOLERANCES,  # type: ignore[call-overload]
    )
    if not found.success:
        raise TooBigError("The mixed strategy could not be solved. Estimate with simulate.")
    rows, columns = np.cumsum([one.limits.shape for one in batch], axis=0).T
    parts = np.split(found.x, columns), np.split(-found.ineqlin.marginals, rows)
    return map(_Programme.mix, batch, *parts)


def _finite(worths: Floats) -> Floats:
    endless = np.isinf(worths)
    if not endless.any():
        return worths
    return np.where(endless, _OUT_OF_REACH * (1 + worths[~endless].max(initial=0)), worths)
