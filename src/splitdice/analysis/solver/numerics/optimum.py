"""The value of best play at every state of a story, and a policy that earns it.

Here more is always better, so for the shortest story each roll is worth -1. A policy is a wish for
each option at each state: its player decides everything for the greatest wish, on average.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import lcm

import numpy as np

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.aims import Aim
from splitdice.analysis.solver.arithmetic import FRACTIONS, Number, Numbers, plain
from splitdice.analysis.solver.numerics import induction, linear
from splitdice.analysis.solver.numerics.iteration import Iteration
from splitdice.analysis.solver.states.axes import Indices, Mask
from splitdice.analysis.solver.states.choices import Choices
from splitdice.analysis.solver.states.grid import Grid

_PASSES = 4
"""Rounds of policy iteration that a budget allows for."""


@dataclass(frozen=True)
class Optimum:
    choices: Choices
    aim: Aim
    values: Numbers
    """For each state and ending, over `scale`. Where `endless`, it means nothing."""
    endless: Mask
    scale: int | None = None
    policy: Numbers | None = None
    """Kept only where play can stall, since there an option of the best worth may lead nowhere."""

    @property
    def grid(self) -> Grid:
        return self.choices.grid

    def value(self, state: int) -> Number | None:
        """What best play from a state comes to, in the aim's own terms. None is infinite."""
        if self.endless[state]:
            return None
        value = Fraction(self.values[state], self.scale) if self.scale else self.values[state]
        return plain(-value if self.aim.kind == "shortest" else value)

    def worth(self, states: Indices) -> Numbers:
        """Each option, with best play after it, over `scale`."""
        gains = _gains(self.choices, self.aim).astype(self.values.dtype) * (self.scale or 1)
        return np.asarray(self.values[self.grid.targets[:, states]][self.choices.rows] + gains)

    def wishes(self, states: Indices) -> Numbers:
        if self.policy is not None:
            return self.policy[:, states]
        worth = self.worth(states)
        if worth.dtype == float:
            # Ties fall to the later option as exact ones do, rather than as rounding has it.
            worth += abs(worth) * np.linspace(0, 1e-12, len(worth))[:, None]
        return worth


def optimum(choices: Choices, aim: Aim, *, exact: bool = False, beyond: int = 0) -> Optimum:
    """Solve a story for `aim`. Passing the horizon of a boundless track is worth `beyond`."""
    grid, fix = choices.grid, f"{choices.grid.fix}, use fewer dice"
    budgets.check_size(choices.comparisons, budgets.COMPARISONS, "comparisons", fix)
    gains = _gains(choices, aim)
    if _suits_induction(choices, gains, exact):
        prizes, endless = _prizes(grid, aim, beyond), np.zeros(grid.nodes, bool)
        if exact:
            values, scale = induction.in_integers(choices, gains, prizes)
            return Optimum(choices, aim, values, endless, scale)
        return Optimum(choices, aim, induction.in_floats(choices, gains, prizes), endless)
    budgets.check_size(grid.size * len(choices.options), budgets.TRANSITIONS, "transitions", fix)
    budgets.check_size(choices.comparisons * _PASSES * 2, budgets.COMPARISONS, "comparisons", fix)
    linear.check_elimination(grid, _PASSES)
    if exact:
        linear.check_fractions(grid, _denominator(choices), 2, choices.comparisons)
    iteration = Iteration(choices, aim, gains, _prizes(grid, aim, beyond))
    # Fractions are slow, so they start from the policy that floats have found.
    values = linear.precisely(iteration.run, grid, _PASSES)
    if exact:
        values = iteration.run(FRACTIONS)
    return Optimum(choices, aim, values, iteration.endless, policy=iteration.policy)


def _gains(choices: Choices, aim: Aim) -> Numbers:
    """What taking each option adds at once, as a column."""
    each_roll = {"longest": 1, "shortest": -1}.get(aim.kind, 0)
    return (choices.successes.astype(np.int64) + each_roll)[:, None]


def _prizes(grid: Grid, aim: Aim, beyond: int) -> list[int]:
    return [beyond if name is None else int(name == aim.ending) for name in grid.endings]


def _denominator(choices: Choices) -> int:
    """That of the chances of one roll, at the most."""
    most = 1
    for turn in choices.turns:
        whole = 1
        for stage in turn.stages:
            whole *= lcm(*stage.weights.sum(axis=1).tolist())
        most = max(most, whole)
    return most


def _suits_induction(choices: Choices, gains: Numbers, exact: bool) -> bool:
    grid, still = choices.grid, choices.still
    if not (grid.one_way and choices.plain):
        return False
    if still[choices.turns[0].stages[0].menus].any(axis=0).all() and (gains[still] > 0).any():
        return False
    # Waiting takes a few passes over each wavefront, which thin ones do not repay.
    return exact or not still.any() or grid.depth <= max(500, grid.size // 20)
