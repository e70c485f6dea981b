"""What a player who follows a solved policy does, and how their stories go."""

from functools import cached_property

import numpy as np

from splitdice.analysis.progress import tracked
from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.arithmetic import FLOATS, FRACTIONS, Arithmetic, Numbers
from splitdice.analysis.solver.numerics.flows import Flow, flow_of
from splitdice.analysis.solver.numerics.optimum import Optimum
from splitdice.analysis.solver.states.axes import Indices, Mask
from splitdice.analysis.solver.states.chains import Chain
from splitdice.analysis.solver.states.choices import Choices, Choosing
from splitdice.analysis.solver.states.turns import ranked

_SLAB = 4_000


class Conduct:
    """Where successes make no difference to the aim, its player takes them."""

    def __init__(self, solved: Optimum, *, exact: bool) -> None:
        self.solved, self.grid = solved, solved.grid
        self._exact = exact and self.grid.size <= budgets.EXACT_POLICY_STATES

    @cached_property
    def choices(self) -> Choices:
        """The choices that were solved, with their successes told apart."""
        solved = self.solved.choices.choosing
        if solved.counts_successes or not solved.rules.can_succeed:
            return self.solved.choices
        choosing = Choosing(solved.playing, solved.earnings, successes=True)
        return Choices(choosing, choosing.over(self.grid))

    @property
    def within_budget(self) -> bool:
        try:
            return bool(self.flow)
        except budgets.TooBigError:
            return False

    @cached_property
    def flow(self) -> Flow:
        grid, choices, arithmetic = self.grid, self.choices, FRACTIONS if self._exact else FLOATS
        size = grid.size * len(choices.options)
        budgets.check_size(size, budgets.TRANSITIONS // 2, "transitions", grid.fix)
        budgets.check_size(choices.comparisons * 4, budgets.COMPARISONS, "comparisons", grid.fix)
        chances, successes = arithmetic.zeros(grid.targets.shape), arithmetic.zeros(grid.size)
        for first in tracked(range(0, grid.size, _SLAB)):
            slab = slice(first, first + _SLAB)
            states = choices.states[slab]
            shares = choices.shares(self.wishes(choices, states, arithmetic), states, arithmetic)
            successes[slab] += shares[choices.successes].sum(axis=0)
            for row, share in zip(choices.rows, shares, strict=True):
                chances[row, slab] += share
        return flow_of(Chain(grid, chances, successes, choices.states), exact=self._exact)

    @property
    def has_choice(self) -> bool:
        cycle = self.solved.choices.choosing.playing.cycle
        return any(one.move.has_options or one.move.reroll or one.open_inputs for one in cycle)

    def worths(self, states: Indices, *, successes: bool) -> Numbers:
        """What each option leads to, with or without its own success. One that is not on offer is
        given the worth of one that is."""
        solved, choices = self.solved, self.solved.choices
        targets, offered = self.grid.targets[:, states][choices.rows], choices.offered(states)
        gains = choices.successes[:, None].astype(solved.values.dtype) * (solved.scale or 1)
        worth = solved.values[targets] + gains * successes
        stand_in = worth[offered.argmax(axis=0), np.arange(len(states))]
        return np.asarray(np.where(offered, worth, stand_in))

    def is_level(self, states: Indices, *, successes: bool = True) -> Mask:
        """Whether every option is worth the same. Waiting for ever is still worth nothing."""
        solved, worth = self.solved, self.worths(states, successes=successes)
        level = (worth.max(axis=0) - worth.min(axis=0)) * 10**12 <= abs(worth).max(axis=0)
        targets = self.grid.targets[:, states][solved.choices.rows]
        is_endless = (solved.endless[targets] & solved.choices.offered(states)).any(axis=0)
        return np.asarray(level & ~is_endless, bool)

    def wishes(self, choices: Choices, states: Indices, arithmetic: Arithmetic = FLOATS) -> Numbers:
        """The policy, for the options of the choices that were solved or for those of `choices`."""
        solved = self.solved.choices
        single = all(turn.single for turn in solved.turns)
        wishes = self.solved.wishes(states, exact=single or arithmetic is FRACTIONS)
        if wishes.dtype == object and single:
            # One throw goes by order alone, and no float could hold these numbers apart.
            wishes = -ranked(wishes)
        if choices is not solved:
            places = {row: place for place, row in enumerate(solved.rows.tolist())}
            wishes = wishes[[places[row] for row in choices.rows.tolist()]]
        return arithmetic.cast(wishes)
