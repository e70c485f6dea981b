"""The value of best play at every state of a grid, and a policy that earns it.

Inside this module more is always better, so for the shortest story each roll is worth -1.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from splitdice.analysis import budgets
from splitdice.analysis.solver import graphs, induction, linear
from splitdice.analysis.solver.aims import Aim
from splitdice.analysis.solver.choices import Choices, Ranks, ranked
from splitdice.analysis.solver.grid import Grid, Indices, Mask
from splitdice.analysis.solver.linear import Arithmetic, Number, Numbers

_PASSES = 4
"""Rounds of policy iteration that a budget allows for."""


@dataclass(frozen=True)
class Optimum:
    grid: Grid
    choices: Choices
    aim: Aim
    values: Numbers
    """For each state and ending, over `scale`. Where `endless`, it means nothing."""
    endless: Mask
    scale: int | None = None
    policy: Ranks | None = None
    """Kept only where play can loop, since there a move as good as the best may lead nowhere."""

    def value(self, state: int) -> Number | None:
        """What best play from a state comes to, in the aim's own terms. None is infinite."""
        if self.endless[state]:
            return None
        value = Fraction(self.values[state], self.scale) if self.scale else self.values[state]
        return linear.plain(-value if self.aim.kind == "shortest" else value)

    def ranks(self, states: Indices) -> Ranks:
        if self.policy is not None:
            return self.policy[:, states]
        gains = _gains(self.choices, self.aim).astype(self.values.dtype) * (self.scale or 1)
        worth = self.values[self.grid.targets[:, states]][self.choices.move_rows] + gains
        if self.scale is None:
            # Ties fall to the later option as exact ones do, rather than as rounding has it.
            worth += abs(worth) * np.linspace(0, 1e-12, len(worth))[:, None]
        return ranked(worth)


def optimum(
    grid: Grid, choices: Choices, aim: Aim, *, exact: bool = False, beyond: int = 0
) -> Optimum:
    """Solve `grid` for `aim`. Passing the horizon of a boundless track is worth `beyond`."""
    budgets.check_size(grid.size * choices.menus.size, budgets.COMPARISONS, "comparisons")
    prizes = [beyond if name is None else int(name == aim.ending) for name in grid.endings]
    gains = _gains(choices, aim)
    if _suits_induction(grid, choices, gains, exact):
        endless = np.zeros(grid.size + len(prizes), bool)
        if exact:
            values, scale = induction.in_integers(grid, choices, gains, prizes)
            return Optimum(grid, choices, aim, values, endless, scale)
        values = induction.in_floats(grid, choices, gains, prizes)
        return Optimum(grid, choices, aim, values, endless)
    budgets.check_size(grid.size * len(choices.options), budgets.TRANSITIONS, "transitions")
    work = grid.size * choices.menus.size * _PASSES * 2
    budgets.check_size(work, budgets.COMPARISONS, "comparisons")
    linear.check_elimination(grid, _PASSES)
    if exact:
        linear.check_fractions(grid, choices.denominator, 2)
    iteration = _Iteration(grid, choices, aim, prizes)
    # Fractions are slow, so they start from the policy that floats have found.
    values = linear.precisely(iteration.run, grid, _PASSES)
    if exact:
        values = iteration.run(linear.FRACTIONS)
    return Optimum(grid, choices, aim, values, iteration.endless, policy=iteration.policy)


def _gains(choices: Choices, aim: Aim) -> Numbers:
    """What taking each option adds at once, as a column."""
    each_roll = {"longest": 1, "shortest": -1}.get(aim.kind, 0)
    return (choices.successes.astype(np.int64) + each_roll)[:, None]


def _suits_induction(grid: Grid, choices: Choices, gains: Numbers, exact: bool) -> bool:
    if not (grid.one_way and grid.tracks):
        return False
    still = choices.still
    if still[choices.menus].any(axis=1).all() and (gains[still] > 0).any():
        return False
    # Waiting takes a few passes over each wavefront, which thin ones do not repay.
    return exact or not still.any() or sum(grid.shape) <= max(500, grid.size // 20)


class _Iteration:
    """Policy iteration, a layer at a time, once the states of infinite value are set aside."""

    def __init__(self, grid: Grid, choices: Choices, aim: Aim, prizes: list[int]) -> None:
        self._grid, self._choices, self._prizes = grid, choices, prizes
        self._gains = _gains(choices, aim)
        self._may_idle = aim.kind in ("successes", "ending")
        nodes = grid.size + len(prizes)
        self._places = np.full(nodes, -1)
        targets, rows = grid.targets, choices.move_rows
        over = np.arange(nodes) >= grid.size
        if aim.kind == "shortest":
            away = graphs.sure_distances(targets, choices.offers, over)
            self.endless: Mask = np.isinf(away)
            if self.endless.any():
                away[self.endless] = nodes + graphs.distances(targets, over)[self.endless]
            self.policy = ranked(-away[targets][rows])
        elif aim.kind == "ending":
            over[grid.size :] = prizes
            self.endless = np.zeros(nodes, bool)
            self.policy = ranked(-graphs.distances(targets, over)[targets][rows])
        else:
            self._prolong(aim, over)

    def _prolong(self, aim: Aim, over: Mask) -> None:
        """Find where play can gain for ever, and head there. Elsewhere start by ending soon."""
        targets, choices, size = self._grid.targets, self._choices, self._grid.size
        harmless = np.array([choices.harmless(option.move) for option in choices.options])
        gainful = harmless & (self._gains[:, 0] > 0)
        if gainful.any() and harmless[choices.menus].any(axis=1).all():
            # One order then serves everywhere, and it is the easiest to read.
            order = ranked((gainful * 4 + harmless * 2 + choices.still)[:, None])
            self.endless, self.policy = ~over, order.repeat(size, axis=1)
            return
        if aim.kind == "longest":
            haven = graphs.keepable(targets, choices.offers, ~over)
            staying = paying = (haven[targets] & haven[:size])[choices.move_rows]
        else:
            staying = graphs.endless_moves(targets, choices.offers, len(over))[choices.move_rows]
            paying = staying & choices.successes[:, None]
        goal = np.zeros(len(over), bool)
        goal[:size] = paying.any(axis=0)
        by_staying = np.zeros(targets.shape, bool)
        by_staying[choices.move_rows] = staying
        inside = np.isfinite(graphs.distances(targets, goal, by_staying))
        away = graphs.distances(targets, inside)
        self.endless = np.isfinite(away)
        away[inside] = graphs.distances(targets, goal, by_staying)[inside] - len(over)
        to_end = graphs.distances(targets, over)[targets][choices.move_rows]
        # Of equally good ways to last, the plainest is to stand still or to back away.
        nudge = choices.still[:, None] / 2 + 0.25 / (1 + 1 / (1 + to_end))
        lasting = paying * len(over) - away[targets][choices.move_rows] + nudge
        self.policy = ranked(
            np.where(self.endless[:size], lasting, -to_end), inside[:size] & ~staying
        )

    def run(self, arithmetic: Arithmetic) -> Numbers:
        values = arithmetic.zeros(len(self.endless))
        values[self._grid.size :] += np.array(self._prizes, values.dtype)
        for layer in reversed(arithmetic.layers(self._grid)):
            states = layer[~self.endless[layer]]
            if len(states):
                self._settle(states, values, arithmetic)
        return values

    def _settle(self, states: Indices, values: Numbers, arithmetic: Arithmetic) -> None:
        choices, size = self._choices, len(states)
        targets = self._grid.targets[:, states][choices.move_rows]
        inside, barred = linear.within(targets, states, self._places), self.endless[targets]
        gains = self._gains.astype(values.dtype)
        on_leaving = gains + values[targets] * (inside == size)
        shares = choices.shares(self.policy[:, states])
        idle = self._idle(inside, shares)
        last: Any = None
        while True:
            chances = arithmetic.chances(shares, choices.denominator)
            equations = arithmetic.equations(np.where(idle, size, inside), chances)
            found = equations.values((chances * on_leaving).sum(axis=0) * ~idle)
            values[states] = found
            slack = abs(found) * arithmetic.tolerance
            if (
                last is not None
                and (found - last).sum() <= 0
                and (found - last <= slack * 1000).all()
            ):
                return
            worth = values[targets] + gains
            ranks = ranked(worth, barred)
            offered = choices.shares(ranks)
            change = arithmetic.chances(offered - shares, choices.denominator)
            better = (change * (worth - found)).sum(axis=0) > slack
            while better.any():
                # A true improvement never closes a loop, but one that is only rounding could.
                idle = self._idle(inside, np.where(better, offered, shares))
                if not (idle & better).any():
                    break
                better &= ~idle
            if not better.any():
                return
            self.policy[:, states[better]] = ranks[:, better]
            shares, last = np.where(better, offered, shares), found

    def _idle(self, inside: Indices, shares: Numbers) -> Mask:
        """The states that loop for ever under a policy, gaining nothing."""
        if not self._may_idle:
            return np.zeros(inside.shape[1], bool)
        return graphs.closed(inside, shares > 0)
