"""Policy iteration, a layer of states at a time, once those of infinite value are set aside."""

from itertools import count
from typing import Any

import numpy as np

from splitdice.analysis.progress import tracked
from splitdice.analysis.solver.aims import Aim
from splitdice.analysis.solver.arithmetic import Arithmetic, Numbers
from splitdice.analysis.solver.numerics import graphs, linear, stalling
from splitdice.analysis.solver.states.axes import Indices, Mask
from splitdice.analysis.solver.states.choices import Choices
from splitdice.analysis.solver.states.turns import BARRED

_ROUNDS_FOR_JOINED_LEVELS = 10
"""A change of policy can take a round to cross each level, and then they are quicker apart."""


class Iteration:
    def __init__(self, choices: Choices, aim: Aim, gains: Numbers, prizes: list[int]) -> None:
        self._grid, self._choices, self._gains, self._prizes = choices.grid, choices, gains, prizes
        self._places = linear.nowhere(self._grid)
        self._earlier_run: Numbers | None = None
        self._last_layer: tuple[Indices, Numbers] | None = None
        self.endless: Mask = np.zeros(self._grid.nodes, bool)
        self.policy: Numbers | None = None
        """None where every way of playing ends, so that worth alone says what to do."""
        if stalling.can_stall(choices):
            self.endless, self.policy = stalling.beginning(choices, aim, gains, prizes)
        self._may_idle = self.policy is not None and aim.kind in ("successes", "ending")

    def run(self, arithmetic: Arithmetic) -> Numbers:
        """The value of every state. A second run, in longer numbers, starts from the first."""
        grid, self._last_layer = self._grid, None
        values = arithmetic.zeros(grid.nodes)
        values[grid.size :] += np.array(self._prizes, values.dtype)
        if self.policy is not None:
            self.policy = arithmetic.cast(self.policy)
        elif self._earlier_run is not None:
            values = arithmetic.cast(self._earlier_run)
        for layer in tracked(linear.layers(arithmetic, grid)[::-1]):
            states = layer if self.policy is None else layer[~self.endless[layer]]
            if len(states) and not self._solve(states, values, arithmetic):
                for level in np.split(states, np.diff(grid.levels[states]).nonzero()[0] + 1)[::-1]:
                    self._solve(level, values, arithmetic)
        self._earlier_run = values
        return values

    def _solve(self, states: Indices, values: Numbers, arithmetic: Arithmetic) -> bool:
        """Put the states' values in `values`, unless their levels are better solved apart."""
        choices = self._choices
        targets = choices.targets.take(states, axis=1).astype(np.intp)
        inside = linear.within(targets, states, self._places)
        if self.policy is not None:
            shares = choices.shares(self.policy[:, states], states, arithmetic)
        elif inside.min() == len(states):
            values[states] = choices.best(values.take(targets) + self._gains, states, arithmetic)
            return True
        else:
            shares = self._guess(states, targets, values, arithmetic)
        self._last_layer = states, shares
        return self._improve(states, targets, inside, shares, values, arithmetic)

    def _guess(
        self, states: Indices, targets: Indices, values: Numbers, arithmetic: Arithmetic
    ) -> Numbers:
        """Play as the like state of the last layer did, which is nearly always right."""
        choices, like = self._choices, self._grid.beyond[states]
        if self._earlier_run is None:
            values[states] = values[like]
        if self._earlier_run is not None or self._last_layer is None:
            return choices.shares(values.take(targets) + self._gains, states, arithmetic)
        solved, played = self._last_layer
        places = linear.within(like, solved, self._places)
        shares = played.take(places, axis=1, mode="clip")
        unknown = (places == len(solved)) | (choices.context_at(like) != choices.context_at(states))
        if unknown.any():
            worth = values.take(targets[:, unknown]) + self._gains
            shares[:, unknown] = choices.shares(worth, states[unknown], arithmetic)
        return shares

    def _improve(
        self,
        states: Indices,
        targets: Indices,
        inside: Indices,
        shares: Numbers,
        values: Numbers,
        arithmetic: Arithmetic,
    ) -> bool:
        """Change `shares`, the chance of taking each option, until nothing is better."""
        choices, grid, size = self._choices, self._grid, len(states)
        joined = grid.levels[states[0]] != grid.levels[states[-1]]
        gains = self._gains.astype(values.dtype)
        values[states] = 0
        on_leaving = values.take(targets) + gains
        idle = graphs.closed(inside, shares > 0) if self._may_idle else None
        last: Any = None
        for _ in range(_ROUNDS_FOR_JOINED_LEVELS) if joined else count():
            earned, looping = (shares * on_leaving).sum(axis=0), inside
            if idle is not None:
                earned, looping = earned * ~idle, np.where(idle, size, inside)
            if idle is not None or last is None:
                equations = linear.equations_of(arithmetic, grid, states, looping)
            found = values[states] = equations(shares).values(earned)
            slack = abs(found) * arithmetic.tolerance
            if (
                last is not None
                and (found - last).sum() <= 0
                and (found - last <= slack * 1000).all()
            ):
                return True
            worth = values.take(targets) + gains
            edge = worth - found
            suspects = (choices.best(edge, states, arithmetic) > slack).nonzero()[0]
            if not len(suspects):
                return True
            wishes = worth[:, suspects]
            if self.policy is not None:
                wishes = np.where(self.endless[targets[:, suspects]], BARRED, wishes)
            offered = choices.shares(wishes, states[suspects], arithmetic)
            better = ((offered - shares[:, suspects]) * edge[:, suspects]).sum(axis=0) > slack[
                suspects
            ]
            while idle is not None and better.any():
                # A true improvement never closes a loop, but one that is only rounding could.
                taken = shares > 0
                taken[:, suspects[better]] = offered[:, better] > 0
                idle = graphs.closed(inside, taken)
                if not (idle[suspects] & better).any():
                    break
                better &= ~idle[suspects]
            if not better.any():
                return True
            if self.policy is not None:
                self.policy[:, states[suspects[better]]] = wishes[:, better]
            shares[:, suspects[better]], last = offered[:, better], found
        return False
