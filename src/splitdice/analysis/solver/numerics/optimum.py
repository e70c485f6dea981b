"""The value of best play at every state of a story, and a policy that earns it.

Here more is always better, so for the shortest story each roll is worth -1. A policy is a wish for
each option at each state: its player decides everything for the greatest wish, on average.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.arithmetic import FLOATS, FRACTIONS, Number, Numbers, plain
from splitdice.analysis.solver.numerics import graphs, induction, linear
from splitdice.analysis.solver.numerics.iteration import Iteration, Stalls
from splitdice.analysis.solver.states.axes import Indices, Mask
from splitdice.analysis.solver.states.choices import Choices
from splitdice.analysis.solver.states.grid import Lattice
from splitdice.analysis.solver.states.turns import BARRED
from splitdice.rulebook.aims import Aim

_ROUNDING, _TIE, _EXACT_TIE = 1e-12, 1e-10, 1e-35
"""Shares of a value: more than its error, and then enough more to settle a tie."""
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
    stalls: Stalls | None = None

    @property
    def grid(self) -> Lattice:
        return self.choices.grid

    def value(self, state: int) -> Number | None:
        """What best play from a state comes to, in the aim's own terms. None is infinite."""
        if self.endless[state]:
            return None
        value = Fraction(self.values[state], self.scale) if self.scale else self.values[state]
        return plain(self.aim.sign * value)

    def rounded(self, state: int) -> float | None:
        """The same as a float, which spares an exact value its long gcd."""
        if self.endless[state]:
            return None
        return float(plain(self.aim.sign * self.values[state] / (self.scale or 1)))

    @cached_property
    def tie_breaks(self) -> Numbers | None:
        """Where play can stall, an option of the best worth may lead nowhere. These wishes settle
        such ties, and are the whole policy where the value is infinite."""
        if self.stalls is None:
            return None
        size, targets = self.grid.size, self.choices.targets
        nearer = np.zeros(targets.shape)
        if self.aim.measure != "rolls":
            done = (np.arange(self.grid.nodes) >= size) | (self.values == 0)
            away = graphs.distances(targets, done, self.stalls.taken)
            nearer += away[targets] < away[:size]
        return np.where(self.endless[:size], self.stalls.lasting, nearer)

    def wishes(self, states: Indices, *, exact: bool = False) -> Numbers:
        """The policy. Unless it is `exact`, it is still right once rounded to floats."""
        targets, rows = self.grid.targets.take(states, axis=1), self.choices.rows
        worth = self.values.take(targets).take(rows, axis=0)
        gains = _gains(self.choices, self.aim).astype(self.values.dtype)
        if self.scale:
            gaining = gains[:, 0] != 0
            worth[gaining] += gains[gaining] * self.scale
            return np.asarray(worth)
        numbers = FLOATS if self.values.dtype == float else FRACTIONS
        own = numbers.cast(self.values[states])
        wishes: Numbers = numbers.cast(worth)
        wishes += gains
        wishes -= own
        if numbers is FLOATS:
            # Ties fall to the later option as exact ones do, rather than as rounding has it.
            wishes += abs(own) * np.linspace(0, _ROUNDING, len(wishes))[:, None]
        if self.tie_breaks is None:
            return wishes
        ties = self.tie_breaks[:, states]
        margin = _EXACT_TIE if exact and numbers is FRACTIONS else _TIE
        wishes += abs(own) * numbers.cast((ties > 0) * margin)
        wishes[self.endless[targets[rows]]] = BARRED
        return np.where(self.endless[states], numbers.cast(ties), wishes)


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
    return Optimum(choices, aim, values, iteration.endless, stalls=iteration.stalls)


def _gains(choices: Choices, aim: Aim) -> Numbers:
    """What taking each option adds at once, as a column."""
    return (choices.successes.astype(np.int64) + aim.each_roll)[:, None]


def _prizes(grid: Lattice, aim: Aim, beyond: int) -> list[int]:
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
