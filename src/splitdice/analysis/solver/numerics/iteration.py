"""Policy iteration, a layer of states at a time, once those of infinite value are set aside."""

from typing import Any

import numpy as np

from splitdice.analysis.progress import tracked
from splitdice.analysis.solver.aims import Aim
from splitdice.analysis.solver.arithmetic import Arithmetic, Numbers
from splitdice.analysis.solver.numerics import graphs, linear, stalling
from splitdice.analysis.solver.states.axes import Indices, Mask
from splitdice.analysis.solver.states.choices import Choices
from splitdice.analysis.solver.states.turns import BARRED


class Iteration:
    def __init__(self, choices: Choices, aim: Aim, gains: Numbers, prizes: list[int]) -> None:
        self._grid, self._choices, self._gains, self._prizes = choices.grid, choices, gains, prizes
        self._places = np.full(self._grid.nodes, -1)
        self._found: Numbers | None = None
        self.endless: Mask = np.zeros(self._grid.nodes, bool)
        self.policy: Numbers | None = None
        """None where every way of playing ends, so that worth alone says what to do."""
        if stalling.can_stall(choices):
            self.endless, self.policy = stalling.beginning(choices, aim, gains, prizes)
        self._may_idle = self.policy is not None and aim.kind in ("successes", "ending")

    def run(self, arithmetic: Arithmetic) -> Numbers:
        """The value of every state. A second run, in longer numbers, starts from the first."""
        grid, choices = self._grid, self._choices
        values = arithmetic.zeros(grid.nodes)
        values[grid.size :] += np.array(self._prizes, values.dtype)
        if self.policy is not None:
            self.policy = arithmetic.cast(self.policy)
        elif self._found is not None:
            values = arithmetic.cast(self._found)
        last: tuple[Indices, Numbers] | None = None
        for layer in tracked(linear.layers(arithmetic, grid)[::-1]):
            states = layer[~self.endless[layer]]
            if not len(states):
                continue
            targets = choices.targets.take(states, axis=1).astype(np.intp)
            inside = linear.within(targets, states, self._places)
            if self.policy is not None:
                shares = choices.shares(self.policy[:, states], states, arithmetic)
            elif (inside == len(states)).all():
                values[states] = choices.best(values[targets] + self._gains, states, arithmetic)
                continue
            else:
                shares = self._guess(states, targets, values, last, arithmetic)
            last = states, self._settle(states, targets, inside, shares, values, arithmetic)
        self._found = values
        return values

    def _guess(
        self,
        states: Indices,
        targets: Indices,
        values: Numbers,
        last: tuple[Indices, Numbers] | None,
        arithmetic: Arithmetic,
    ) -> Numbers:
        """Play as the like state of the last layer did, which is nearly always right."""
        choices, unknown = self._choices, np.ones(len(states), bool)
        shares = arithmetic.zeros(targets.shape)
        if self._found is None:
            like = self._grid.beyond(states)
            values[states] = values[like]
            if last is not None:
                places = linear.within(like, last[0], self._places)
                unknown = places == len(last[0])
                unknown |= choices.context_at(like) != choices.context_at(states)
                shares = last[1].take(places, axis=1, mode="clip")
        if unknown.any():
            worth = values[targets[:, unknown]] + self._gains
            shares[:, unknown] = choices.shares(worth, states[unknown], arithmetic)
        return shares

    def _settle(
        self,
        states: Indices,
        targets: Indices,
        inside: Indices,
        shares: Numbers,
        values: Numbers,
        arithmetic: Arithmetic,
    ) -> Numbers:
        """Improve `shares` until nothing is better, and leave what they come to in `values`."""
        choices, size = self._choices, len(states)
        barred = None if self.policy is None else self.endless[targets]
        gains = self._gains.astype(values.dtype)
        on_leaving = gains + values[targets] * (inside == size)
        idle = self._idle(inside, shares)
        last: Any = None
        while True:
            looping = np.where(idle, size, inside) if self._may_idle else inside
            equations = linear.equations_of(arithmetic, self._grid, states, looping, shares)
            found = values[states] = equations.values((shares * on_leaving).sum(axis=0) * ~idle)
            slack = abs(found) * arithmetic.tolerance
            if (
                last is not None
                and (found - last).sum() <= 0
                and (found - last <= slack * 1000).all()
            ):
                return shares
            worth = values[targets] + gains
            edge = worth - found
            suspects = (choices.best(edge, states, arithmetic) > slack).nonzero()[0]
            if not len(suspects):
                return shares
            wishes = worth[:, suspects]
            if barred is not None:
                wishes = np.where(barred[:, suspects], BARRED, wishes)
            offered = shares.copy()
            offered[:, suspects] = choices.shares(wishes, states[suspects], arithmetic)
            better = ((offered - shares) * edge).sum(axis=0) > slack
            while self._may_idle and better.any():
                # A true improvement never closes a loop, but one that is only rounding could.
                idle = self._idle(inside, np.where(better, offered, shares))
                if not (idle & better).any():
                    break
                better &= ~idle
            if not better.any():
                return shares
            if self.policy is not None:
                self.policy[:, states[better]] = wishes[:, better[suspects]]
            shares, last = np.where(better, offered, shares), found

    def _idle(self, inside: Indices, shares: Numbers) -> Mask:
        """The states that loop for ever under a policy, gaining nothing."""
        if not self._may_idle:
            return np.zeros(inside.shape[1], bool)
        return graphs.closed(inside, shares > 0)
