"""A solved policy, in forms that a person or a chart can read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from splitdice.analysis.solver.arithmetic import FLOATS, Number, Numbers
from splitdice.analysis.solver.policies import habits
from splitdice.analysis.solver.policies.conduct import Conduct
from splitdice.analysis.solver.policies.regions import NO_CHOICE, NO_DIFFERENCE
from splitdice.analysis.solver.states.axes import Axis, Indices
from splitdice.analysis.solver.states.choices import Pick
from splitdice.analysis.solver.states.shifts import Displacement
from splitdice.analysis.solver.states.turns import ranked
from splitdice.errors import NotFoundError
from splitdice.mechanics.tracking import effect_text, starting, track_label
from splitdice.text import listed

_SLAB = 20_000
_GLANCE = 300
_LONGEST_SUMMARY = 12
_LONGEST_ORDER = 6
_SUBJECTS = {
    "keep": "option to hope for",
    "inputs": "inputs to set",
    "move": "move to make",
    "likeliest": "move to make, with all else at its likeliest",
}


class Preference(NamedTuple):
    """One kind of option, and what the rest of the story comes to if it is taken now."""

    text: str
    effect: dict[str, int]
    """Its changes to the tracks that bear on the story."""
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
    """Any further tracks that matter, with the values at which they are held."""
    legend: tuple[str, ...]
    first: tuple[tuple[int, ...], ...]
    """The option to hope for, or the inputs to set, as an index into `legend`."""
    indifferent: tuple[tuple[bool, ...], ...]
    """Whether every choice leads to the same worth there."""
    sacrifice: tuple[tuple[bool, ...], ...]
    """Whether it is right there, on some rolls, to pass over a success."""
    values: tuple[tuple[float | None, ...], ...]
    """What best play comes to from there, or None if that is infinite."""
    leans: tuple[tuple[str, ...], ...] = ()
    """The leans that make each entry of the legend."""
    about: str = "keep"
    """What the legend is of: `keep`, `inputs`, `move`, or the move in the `likeliest` position."""

    @property
    def subject(self) -> str:
        return _SUBJECTS[self.about]


class Policy:
    """An order of preference at each position: take the first option in it that the roll offers.
    A position is before the first move of a cycle."""

    def __init__(self, conduct: Conduct) -> None:
        self._conduct, self._solved, self._grid = conduct, conduct.solved, conduct.grid
        self._choices, self._rules = conduct.solved.choices, conduct.grid.rules

    @property
    def tracks(self) -> tuple[str, ...]:
        """The tracks that bear on the story. No other bears on the policy."""
        return self._grid.tracks

    def order(self, at: Mapping[str, int] | None = None) -> list[Preference]:
        """The order at the start, or with some tracks at other values. Empty with no choice."""
        state = self._state(at)
        (order,) = self._orders(np.array([state]))
        return [self._preference(state, option) for option in order if self._conduct.has_choice]

    def inputs(self, at: Mapping[str, int] | None = None) -> dict[str, int]:
        """What to set the chosen inputs to, at the start or with some tracks at other values."""
        return self._inputs(np.array([self._state(at)]))[0]

    def positions(self) -> Iterator[tuple[dict[str, int], Number | None, list[str]]]:
        """Every position, with its value, and in words its inputs and order of preference."""
        texts = [self._option_text(option) for option in self._choices.options]
        every = self._choices.states[:: self._grid.phases]
        for first in range(0, len(every), _SLAB):
            states = every[first : first + _SLAB]
            rows = zip(states.tolist(), self._inputs(states), self._orders(states), strict=True)
            for state, inputs, order in rows:
                words = [*filter(None, [self._inputs_text(inputs)]), *(texts[n] for n in order)]
                yield self._grid.values_at(state), self._solved.value(state), words

    def map(self, limit: int = 60) -> PolicyMap | None:
        """The policy over the first two tracks that matter, thinned to `limit` values each."""
        grid, choices = self._grid, self._choices
        if not (grid.tracks and self._conduct.has_choice):
            return None
        axes = {axis.name: axis for axis in grid.axes}
        shown = {name: self._sample(axes[name], limit) for name in grid.tracks[:2]}
        start = dict(zip(axes, np.unravel_index(grid.start, grid.shape), strict=False))
        places = start | dict(zip(shown, np.meshgrid(*shown.values()), strict=True))
        cells = np.atleast_2d(np.ravel_multi_index([*map(places.__getitem__, axes), 0], grid.shape))
        states, (legend, firsts, about) = cells.ravel(), self._firsts(cells.ravel())
        successes = choices.successes[:, None] * np.ones(len(states))
        taken = (self._shares(states) * successes).sum(axis=0)
        sacrifices = (taken < choices.best(successes, states) - 1e-12) & (about == "keep")
        across, *down = (
            MapAxis(name, track_label(self._rules, name), tuple(axes[name].values[at].tolist()))
            for name, at in shown.items()
        )
        first, indifferent, sacrifice = (
            tuple(map(tuple, np.reshape(table, cells.shape).tolist()))
            for table in (firsts, self._conduct.is_level(states, successes=False), sacrifices)
        )
        return PolicyMap(
            across=across,
            down=down[0] if down else None,
            fixed={k: v for k, v in grid.values_at(grid.start).items() if k not in shown},
            legend=tuple(legend),
            first=first,
            indifferent=indifferent,
            sacrifice=sacrifice,
            values=tuple(tuple(map(self._solved.rounded, row)) for row in cells.tolist()),
            leans=tuple(map(choices.leans, grid.shifts))
            if about == "keep"
            else ((),) * len(legend),
            about=about,
        )

    def summary(self) -> list[str]:
        """The policy in a few sentences: the whole of it where so few will do, and otherwise what
        its player does on most rolls. There are none for a story past the budget."""
        if self._whole or not self._conduct.within_budget:
            return list(self._whole)
        return habits.sentences(self._conduct)

    @cached_property
    def _whole(self) -> list[str]:
        grid, choices = self._grid, self._choices
        if not self._conduct.has_choice:
            return [NO_CHOICE]
        if not choices.plain or grid.phases > 1 or grid.size * len(choices.options) > 1_000_000:
            return []
        # A policy that is not simple nearly always shows that in a few of its states.
        few = choices.states[:: 1 + grid.size // _GLANCE]
        return self._told_at(few) and self._told_at(choices.states)

    def _told_at(self, states: Indices) -> list[str]:
        grid, choices = self._grid, self._choices
        ranks, shares = ranked(self._conduct.wishes(choices, states)), self._shares(states)
        # Options that are never taken are left out, which makes more positions alike.
        level = self._conduct.is_level(states)
        if level.all():
            return [NO_DIFFERENCE]
        # Where play can stall, options of equal worth still differ in whether they get anywhere.
        can_stall = self._solved.stalls is not None or choices.still.any()
        level &= (self._solved.values[states] == 0) | (not can_stall)
        used = (shares > 0).sum(axis=0) * ~level
        orders = np.where(shares > 0, ranks, len(ranks)).argsort(axis=0, kind="stable")
        orders[np.arange(len(orders))[:, None] >= used] = -1
        changes = np.count_nonzero((orders[:, 1:] != orders[:, :-1]).any(axis=0))
        if used.max() > _LONGEST_ORDER or changes >= (
            _LONGEST_SUMMARY if len(grid.axes) == 1 else 1
        ):
            return []
        if not changes:
            return [f"Everywhere: {self._order_text(orders[:, 0].tolist())}."]
        label, lines = track_label(self._rules, grid.tracks[0]), []
        places = zip(grid.axes[0].values[states].tolist(), orders.T.tolist(), strict=True)
        for order, run in groupby(places, key=lambda place: place[1]):
            first, *rest = (value for value, _ in run)
            lines.append(
                f"{label} {first}{f' to {rest[-1]}' if rest else ''}: {self._order_text(order)}."
            )
        return lines

    def _state(self, at: Mapping[str, int] | None) -> int:
        start = dict(zip(self._rules.tracks, self._grid.origin, strict=True))
        state = self._choices.state_at(starting(self._rules, {**start, **(at or {})}))
        if state is None:
            raise NotFoundError("No story gets there from this start. Solve from there instead.")
        return state

    def _shares(self, states: Indices) -> Numbers:
        return self._choices.shares(self._conduct.wishes(self._choices, states), states)

    def _orders(self, states: Indices) -> list[list[int]]:
        """The options that can come with the best inputs, best first."""
        wishes = self._conduct.wishes(self._choices, states)
        offered = np.empty(wishes.shape, bool)
        for turn, columns, allowed in self._choices.parts(states):
            opening = turn.play(wishes[:, columns], allowed, FLOATS).opening
            opened = np.arange(len(turn.openings))[:, None] == opening
            offered[:, columns] = turn.usable(np.ones((len(wishes), len(opening)), bool), opened)
        orders = np.where(offered, ranked(wishes), len(wishes)).argsort(axis=0).T.tolist()
        return [order[:count] for order, count in zip(orders, offered.sum(axis=0), strict=True)]

    def _inputs(self, states: Indices) -> list[dict[str, int]]:
        choices, found = self._choices, [dict[str, int]() for _ in states]
        tactics = choices.choosing.playing.cycle[0]
        if not tactics.open_inputs:
            return found
        inputs = choices.choosing.probes[tactics.move.name].open
        wishes = self._conduct.wishes(choices, states)
        for turn, columns, allowed in choices.parts(states):
            settings = choices.settings[choices.turns.index(turn)]
            openings = turn.play(wishes[:, columns], allowed, FLOATS).opening
            for place, opening in zip(np.arange(len(states))[columns], openings, strict=True):
                pairs = zip(inputs, settings[opening], strict=True)
                found[place] = {one.name: n for one, n in pairs if one in tactics.open_inputs}
        return found

    def _inputs_text(self, inputs: Mapping[str, int]) -> str:
        move = self._choices.choosing.playing.cycle[0].move
        return ", ".join(
            f"{one.label} {inputs[one.name]}" for one in move.inputs if one.name in inputs
        )

    def _firsts(self, states: Indices) -> tuple[list[str], list[int], str]:
        """What a map shows: its legend, the entry for each state, and what they are about."""
        if self._choices.choosing.playing.cycle[0].open_inputs:
            texts = [self._inputs_text(inputs) for inputs in self._inputs(states)]
            legend = sorted(set(texts))
            return legend, [legend.index(text) for text in texts], "inputs"
        firsts = self._choices.rows[self._hopes(states)].tolist()
        return [self._shift_text(shift) for shift in self._grid.shifts], firsts, "keep"

    def _order_text(self, order: list[int]) -> str:
        texts = [
            self._option_text(self._choices.options[option]) for option in order if option >= 0
        ]
        return f"keep {'; else '.join(texts)}" if texts else "any keep is as good as another"

    def _sample(self, axis: Axis, limit: int) -> Indices:
        places = np.arange(len(axis.values))
        if axis.cut_short:
            # Near the horizon the values are those of a game that stops there.
            start = self._grid.values_at(self._grid.start)[axis.name]
            places = places[abs(axis.values - start) <= abs(axis.values - start).max() // 4]
        spread = np.linspace(0, len(places) - 1, min(limit, len(places)))
        return np.asarray(places[spread.round().astype(int)])

    def _hopes(self, states: Indices) -> list[int]:
        """Of the options that tie for best, the one that brings the aim's own ending nearest."""
        if not self._solved.aim.ending:
            return [order[0] for order in self._orders(states)]
        wanted, worths = (
            self._solved.aim.ending.split("+"),
            self._conduct.worths(states, successes=True),
        )
        pulls = {
            name: sum(
                (1 if at == track.max else -1) * (1 if end in wanted else -1)
                for at, end in track.endings
            )
            for name, track in self._rules.tracks.items()
        }
        options, found = self._choices.options, []
        nearer = [sum(pulls[t] * n for t, n in one.shift.effect.items()) for one in options]
        for order, worth in zip(self._orders(states), worths.T, strict=True):
            top = worth[order[0]]
            tied = [n for n in order if abs(worth[n] - top) * 10**12 <= abs(top)]
            found.append(max(tied, key=nearer.__getitem__))
        return found

    def _preference(self, state: int, number: int) -> Preference:
        option = self._choices.options[number]
        worth = self._solved.value(int(self._grid.targets[self._choices.rows[number], state]))
        gain = option.success + (self._solved.aim.measure == "rolls")
        return Preference(
            text=self._option_text(option),
            effect={t: n for t in self.tracks if (n := option.shift.effect.get(t))},
            leans=self._choices.leans(option.shift),
            success=option.success if self._solved.aim.kind == "successes" else None,
            worth=None if worth is None else worth + gain,
        )

    def _shift_text(self, shift: Displacement) -> str:
        leans = self._choices.leans(shift)
        text = effect_text(
            self._rules, {track: shift.effect.get(track, 0) for track in self.tracks}
        )
        if not shift.effect and len(self.tracks) < len(self._rules.tracks):
            labels = [track_label(self._rules, name) for name in self.tracks]
            text = f"no change to {listed(labels, 'or')}" if labels else "any option"
        return f"{listed(leans, 'or')} ({text})" if leans else text

    def _option_text(self, option: Pick) -> str:
        return self._shift_text(option.shift) + (" that succeeds" if option.success else "")
