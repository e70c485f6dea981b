"""A solved policy, in forms that a person or a chart can read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from splitdice.analysis.solver import solo
from splitdice.analysis.solver.choices import Option
from splitdice.analysis.solver.grid import Axis, Indices, Mask, Move
from splitdice.analysis.solver.linear import Number
from splitdice.analysis.solver.optimum import Optimum
from splitdice.errors import NotFoundError
from splitdice.mechanics.tracking import effect_text, track_label
from splitdice.text import listed

_SLAB = 20_000
_LONGEST_SUMMARY = 12
_LONGEST_ORDER = 6


class Preference(NamedTuple):
    """One kind of keep, and what the rest of the story comes to if it is taken now."""

    text: str
    effect: dict[str, int]
    """Its changes to the tracks that can end the story."""
    leans: tuple[str, ...]
    success: bool | None
    """None unless the aim is successes."""
    worth: Number | None
    """It counts this roll, and is None if infinite."""


class MapAxis(NamedTuple):
    track: str
    label: str
    values: tuple[int, ...]


@dataclass(frozen=True)
class PolicyMap:
    """Best play over one or two tracks. Each table is indexed `[down][across]`."""

    across: MapAxis
    down: MapAxis | None
    """None where only one track matters, and the tables have one row."""
    fixed: dict[str, int]
    """Any further tracks that matter, which are held at their start."""
    legend: tuple[str, ...]
    first: tuple[tuple[int, ...], ...]
    """The move to hope for, as an index into `legend`."""
    indifferent: tuple[tuple[bool, ...], ...]
    """Whether every move leads to the same worth there."""
    sacrifice: tuple[tuple[bool, ...], ...]
    """Whether it is right there, on some rolls, to pass over a success."""
    values: tuple[tuple[float | None, ...], ...]
    """What best play comes to from there, or None if that is infinite."""


class Policy:
    """An order of preference at each position: take the first keep in it that the roll offers."""

    def __init__(self, solved: Optimum) -> None:
        self._solved = solved
        self._grid, self._choices, self._rules = solved.grid, solved.choices, solved.grid.rules
        self._counts_successes = solved.aim.kind == "successes"
        self._names = {move: self._move_text(move) for move in self._choices.moves}

    @property
    def tracks(self) -> tuple[str, ...]:
        """The tracks that can end the story. No other bears on the policy."""
        return self._grid.tracks

    def order(self, at: Mapping[str, int] | None = None) -> list[Preference]:
        """The order at the start, or with some tracks at other values."""
        start = dict(zip(self._rules.tracks, self._grid.origin, strict=True))
        state = self._grid.state_at(solo.starting(self._rules, {**start, **(at or {})}))
        if state is None:
            raise NotFoundError("No story gets there from this start. Solve from there instead.")
        ranks = self._solved.ranks(np.array([state]))[:, 0]
        return [self._preference(state, option) for option in ranks.argsort().tolist()]

    def positions(self) -> Iterator[tuple[dict[str, int], Number | None, list[str]]]:
        """Every position, with its value and its order of preference in words."""
        texts = [self._option_text(option) for option in self._choices.options]
        for first in range(0, self._grid.size, _SLAB):
            states = np.arange(first, min(first + _SLAB, self._grid.size))
            orders = self._solved.ranks(states).argsort(axis=0).T.tolist()
            for state, order in zip(states.tolist(), orders, strict=True):
                value = self._solved.value(state)
                yield self._grid.values_at(state), value, [texts[option] for option in order]

    def map(self, limit: int = 60) -> PolicyMap | None:
        """The policy over the first two tracks that matter, thinned to `limit` values each."""
        grid, choices = self._grid, self._choices
        if not grid.tracks:
            return None
        axes = {axis.name: axis for axis in grid.axes}
        shown = {name: self._sample(axes[name], limit) for name in grid.tracks[:2]}
        start = dict(zip(axes, np.unravel_index(grid.start, grid.shape), strict=True))
        places = start | dict(zip(shown, np.meshgrid(*shown.values()), strict=True))
        cells = np.atleast_2d(np.ravel_multi_index([places[name] for name in axes], grid.shape))
        ranks = self._solved.ranks(cells.ravel())
        taken = choices.shares(ranks)[choices.successes].sum(axis=0)
        possible = choices.weights[choices.successes[choices.menus].any(axis=1)].sum()
        across, *down = (
            MapAxis(name, track_label(self._rules, name), tuple(axes[name].values[at].tolist()))
            for name, at in shown.items()
        )
        values = [[self._solved.value(state) for state in row] for row in cells.tolist()]
        first, indifferent, sacrifice = (
            tuple(map(tuple, np.reshape(table, cells.shape).tolist()))
            for table in (
                choices.move_rows[ranks.argmin(axis=0)],
                self._indifferent(cells.ravel(), successes=False),
                taken < possible,
            )
        )
        return PolicyMap(
            across=across,
            down=down[0] if down else None,
            fixed={k: v for k, v in grid.values_at(grid.start).items() if k not in shown},
            legend=tuple(self._names.values()),
            first=first,
            indifferent=indifferent,
            sacrifice=sacrifice,
            values=tuple(tuple(v if v is None else float(v) for v in row) for row in values),
        )

    def summary(self) -> list[str]:
        """The whole policy in a few sentences, or none if it is too intricate for that."""
        grid = self._grid
        if grid.size * len(self._choices.options) > 1_000_000:
            return []
        states = np.arange(grid.size)
        ranks = self._solved.ranks(states)
        shares = self._choices.shares(ranks)
        # Options that are never taken are left out, which makes more positions alike.
        orders = np.where(shares > 0, ranks, len(ranks)).argsort(axis=0, kind="stable").T.tolist()
        used = (shares > 0).sum(axis=0) * ~self._indifferent(states, successes=True)
        runs = [
            (order, [state for state, _ in run])
            for order, run in groupby(
                enumerate(order[:count] for order, count in zip(orders, used, strict=True)),
                key=lambda entry: entry[1],
            )
        ]
        if max(used) > _LONGEST_ORDER:
            return []
        if len(runs) == 1:
            return [f"Everywhere: {self._order_text(runs[0][0])}."]
        if len(grid.axes) > 1 or len(runs) > _LONGEST_SUMMARY:
            return []
        label, values = track_label(self._rules, grid.tracks[0]), grid.axes[0].values
        return [
            f"{label} {values[run[0]]}{f' to {values[run[-1]]}' if len(run) > 1 else ''}: "
            f"{self._order_text(order)}."
            for order, run in runs
        ]

    def _order_text(self, order: list[int]) -> str:
        texts = [self._option_text(self._choices.options[option]) for option in order]
        return f"keep {'; else '.join(texts)}" if texts else "any keep is as good as another"

    def _sample(self, axis: Axis, limit: int) -> Indices:
        places = np.arange(len(axis.values))
        if axis.cut_short:
            # Near the horizon the values are those of a game that stops there.
            start = self._grid.values_at(self._grid.start)[axis.name]
            places = places[abs(axis.values - start) <= abs(axis.values - start).max() // 4]
        spread = np.linspace(0, len(places) - 1, min(limit, len(places)))
        return np.asarray(places[spread.round().astype(int)])

    def _indifferent(self, states: Indices, *, successes: bool) -> Mask:
        """Whether every keep is worth the same, with or without its own success counted."""
        solved, choices = self._solved, self._choices
        targets = self._grid.targets[:, states][choices.move_rows]
        gains = choices.successes[:, None].astype(solved.values.dtype) * (solved.scale or 1)
        worth = solved.values[targets] + gains * successes
        level = (worth.max(axis=0) - worth.min(axis=0)) * 10**12 <= abs(worth).max(axis=0)
        # Where play can loop, keeps of equal worth still differ in whether they get anywhere.
        if (solved.policy is not None or choices.still.any()) and len(choices.options) > 1:
            level &= (worth.max(axis=0) == 0) & ~solved.endless[targets].any(axis=0)
        return np.asarray(level, bool)

    def _preference(self, state: int, number: int) -> Preference:
        option = self._choices.options[number]
        target = int(self._grid.targets[self._choices.move_rows[number], state])
        worth = self._solved.value(target)
        gain = option.success + (self._solved.aim.measure == "rolls")
        return Preference(
            text=self._option_text(option),
            effect=self._choices.effect(option.move),
            leans=self._choices.leans(option.move),
            success=option.success if self._counts_successes else None,
            worth=None if worth is None else worth + gain,
        )

    def _move_text(self, move: Move) -> str:
        leans, effect = self._choices.leans(move), self._choices.effect(move)
        text = effect_text(self._rules, effect)
        if not effect and len(self.tracks) < len(self._rules.tracks):
            labels = [track_label(self._rules, name) for name in self.tracks]
            text = f"no change to {listed(labels, 'or')}" if labels else "no ending comes nearer"
        return f"{listed(leans, 'or')} ({text})" if leans else text

    def _option_text(self, option: Option) -> str:
        return self._names[option.move] + (" that succeeds" if option.success else "")
