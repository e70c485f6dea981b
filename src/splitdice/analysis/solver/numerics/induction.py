"""Backward induction where tracks are one-way and every state has the same throw, a wavefront of
states at a time.

Exact values are whole numbers over one scale, which spares every gcd. Those long numbers are only
sorted, and the menus are then settled on their ranks.

An option that moves nothing is worth the very value being sought. So a state's player at first
waits only when there is no choice, and then wherever waiting beats the value found so far.
"""

from collections.abc import Iterator
from math import lcm

import numpy as np

from splitdice.analysis.progress import tracked
from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.arithmetic import FLOATS, Numbers
from splitdice.analysis.solver.states.axes import Indices
from splitdice.analysis.solver.states.choices import Choices
from splitdice.analysis.solver.states.turns import BARRED, ranked

_SLAB = 500_000
_ROUNDING = 1e-13


def in_floats(choices: Choices, gains: Numbers, prizes: list[int]) -> Numbers:
    """The value of each state and ending, where an option adds its gain and an ending its prize."""
    (stage,) = choices.turns[0].stages
    values = np.concatenate([np.zeros(choices.grid.size), prizes])
    gains, columns, (chances,) = gains.astype(float), stage.menus, stage.chances(FLOATS)
    waiting = np.where(choices.still[:, None], gains, -np.inf)[columns].max(axis=0)
    gains[choices.still], can_wait = -np.inf, choices.still.any()
    for states, worth in _wavefronts(choices, values, gains):
        best = stage.best(worth)
        values[states] = _waiting_floats(best, waiting, chances) if can_wait else chances @ best
    return values


def in_integers(choices: Choices, gains: Numbers, prizes: list[int]) -> tuple[Numbers, int]:
    """The same values exactly, and the scale that they are over."""
    grid, (stage,) = choices.grid, choices.turns[0].stages
    base = int(stage.weights[0, ~choices.still[stage.menus].all(axis=0)].sum())
    while True:
        bits = grid.most_rolls * base.bit_length()
        steps = grid.size * (len(choices.options) * 3 + 6) * (bits // 30 + 50)
        budgets.check_exact(bits, grid.size, steps * (3 if choices.still.any() else 1))
        scale = base**grid.most_rolls
        values = np.array([0] * grid.size + [prize * scale for prize in prizes], object)
        scaled = gains.astype(object) * scale
        for states, worth in _wavefronts(choices, values, scaled):
            totals, divisors = _settled_integers(choices, worth)
            values[states] = totals // divisors
            # Waiting on other rolls than before brings in a new divisor, and so a new scale.
            if (needed := lcm(base, *set(divisors.tolist()))) != base:
                base = needed
                break
        else:
            return values, scale


def _wavefronts(
    choices: Choices, values: Numbers, gains: Numbers
) -> Iterator[tuple[Indices, Numbers]]:
    """States whose moves all lead to values already found, with each option's worth there."""
    grid, width = choices.grid, 1 + _SLAB // choices.turns[0].size
    for layer in tracked(grid.layers()[::-1]):
        for first in range(0, len(layer), width):
            states = layer[first : first + width]
            worth = values.take(grid.targets.take(states, axis=1)).take(choices.rows, axis=0)
            worth += gains
            yield states, worth


def _waiting_floats(moving_on: Numbers, waiting: Numbers, chances: Numbers) -> Numbers:
    """Each state's value, given each menu's best move and its best gain for staying put."""
    waits = np.isinf(moving_on)
    found = np.full(moving_on.shape[1], -np.inf)
    while True:
        last, found = found, chances @ np.where(waits, waiting, moving_on) / (chances @ ~waits)
        slack = abs(found) * _ROUNDING
        if (found <= last + slack).all():
            return np.asarray(found)
        waits = found - slack + waiting > moving_on


def _settled_integers(choices: Choices, worth: Numbers) -> tuple[Numbers, Numbers]:
    """Each state's value as a sum, over the weight of the rolls on which its player moves on."""
    still, (stage,) = choices.still, choices.turns[0].stages
    shares = stage.taken(ranked(np.where(still[:, None], BARRED, worth)), stage.weights.T)
    while True:
        total, moving = (shares * worth).sum(axis=0), shares[~still].sum(axis=0)
        if not still.any():
            return total, moving
        trial = worth * moving
        trial[still] += total
        better = stage.taken(ranked(trial), stage.weights.T)
        if (better == shares).all():
            return total, moving
        shares = better
