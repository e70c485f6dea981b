"""The states of one character's story: a grid over the tracks that can end it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import gcd, prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis import budgets
from splitdice.mechanics.tracking import Values, ending_at, start_values
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes, Track

Move: TypeAlias = tuple[int, ...]
"""An effect's change to each track that can end the story, in the file's order."""
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]


def live_tracks(rules: Rules, effects: Iterable[Changes]) -> tuple[str, ...]:
    """The tracks that `effects` move toward an ending. No track moves another, so only these
    bear on how a story goes."""
    live = {
        name
        for effect in effects
        for name, change in effect.items()
        if (rules.tracks[name].at_max if change > 0 else rules.tracks[name].at_min)
    }
    return tuple(name for name in rules.tracks if name in live)


def move_of(effect: Changes, tracks: Sequence[str]) -> Move:
    return tuple(effect.get(name, 0) for name in tracks)


@dataclass(frozen=True)
class Axis:
    """The values of one track at which the story goes on."""

    name: str
    track: Track
    changes: tuple[int, ...]
    values: NDArray[np.int64]
    cut_short: bool
    """Whether the track has no bound on one side, so that `values` stop at a horizon."""
    floored: bool
    """Whether a stage already reached stops it short of its `min`."""

    @property
    def direction(self) -> int:
        """1 if it only rises, -1 if it only falls, and 0 if it can come back to a value."""
        if self.floored:
            return 0
        return (max(self.changes) > 0) - (min(self.changes) < 0)

    @cached_property
    def steps(self) -> tuple[Indices, NDArray[np.int8]]:
        """For each change and value: the index it leads to, or else the way it leaves the axis,
        which is 1 by `min`, 2 by `max` and 3 over the horizon. This is `scoring.moved` in bulk."""
        track = self.track
        moved = self.values + np.array(self.changes)[:, None]
        if track.stages.floor and track.stages.at:
            stages = np.array(track.stages.at)
            reached = np.searchsorted(stages, self.values, "right")
            moved = np.where(reached > 0, np.maximum(moved, stages[reached - 1]), moved)
        moved = moved.clip(track.min, track.max)
        exits = ((moved < self.values[0]) | (moved > self.values[-1])) * np.int8(3)
        if track.at_min:
            exits[moved == track.min] = 1
        if track.at_max:
            exits[moved == track.max] = 2
        return np.searchsorted(self.values, moved).clip(max=len(self.values) - 1), exits

    @property
    def stride(self) -> int:
        """The most places that one change moves along the axis."""
        index, exits = self.steps
        return int((np.abs(index - np.arange(len(self.values))) * (exits == 0)).max())


def _axis(name: str, track: Track, changes: tuple[int, ...], start: int, horizon: int) -> Axis:
    falls, rises = min(changes) < 0, max(changes) > 0
    reach = horizon * max(map(abs, changes))
    low = start - reach if track.min is None else track.min + bool(track.at_min)
    high = start + reach if track.max is None else track.max - bool(track.at_max)
    floors = track.stages.at if track.stages.floor else ()
    floor = max((at for at in floors if at <= start), default=None)
    if floor is not None:
        low = floor if track.min is None else max(low, floor)
    low, high = low if falls else start, high if rises else start
    # Changes that share a factor skip values, but a bound or a floor can start a new run.
    step = gcd(*changes)
    stops = [*floors, None if track.at_min else track.min] if falls else []
    stops += [track.max] if rises and not track.at_max else []
    runs = [
        range(low + (residue - low) % step, high + 1, step)
        for residue in {stop % step for stop in (start, *stops) if stop is not None}
    ]
    budgets.check_size(sum(map(len, runs)) * len(changes), budgets.TRANSITIONS, "transitions")
    values = np.sort(np.concatenate([np.arange(run.start, run.stop, step) for run in runs]))
    cut_short = (falls and track.min is None and floor is None) or (rises and track.max is None)
    floored = falls and floor is not None and floor != track.min
    return Axis(name, track, changes, values, cut_short, floored)


class Grid:
    """States are numbered from 0. The numbers from `size` up stand for `endings`.

    A track with no bound on one side is followed for `horizon` of its largest changes. Passing
    that is the ending None.
    """

    def __init__(
        self,
        rules: Rules,
        tracks: Sequence[str],
        moves: Sequence[Move],
        start: Values,
        horizon: int = 0,
    ) -> None:
        self.rules, self.tracks, self.moves, self.origin = rules, tuple(tracks), tuple(moves), start
        at = dict(zip(rules.tracks, start, strict=True))
        axes = [
            _axis(name, rules.tracks[name], changes, at[name], horizon)
            for name, changes in zip(tracks, zip(*moves, strict=True), strict=True)
        ]
        # With the longest two-way track outermost among them, a layer's band is narrowest.
        self.axes = sorted(axes, key=lambda axis: (not axis.direction, -len(axis.values)))
        self.shape = tuple(len(axis.values) for axis in self.axes)
        self.size = prod(self.shape)
        budgets.check_size(self.size, budgets.STATES, "states")
        budgets.check_size(self.size * len(moves), budgets.TRANSITIONS, "transitions")
        self.cut_short = any(axis.cut_short for axis in axes)
        self.one_way = all(axis.direction for axis in axes)
        self.start = self.state_at(start) or 0

    def state_at(self, values: Values) -> int | None:
        """The state with these values of all the rules' tracks, if the grid has it."""
        at, state = dict(zip(self.rules.tracks, values, strict=True)), 0
        for axis in self.axes:
            index = int(np.searchsorted(axis.values, at[axis.name]))
            if index == len(axis.values) or axis.values[index] != at[axis.name]:
                return None
            state = state * len(axis.values) + index
        return state

    def values_at(self, state: int) -> dict[str, int]:
        places = zip(
            self.axes, np.unravel_index(state, self.shape) if self.axes else (), strict=True
        )
        found = {axis.name: int(axis.values[index]) for axis, index in places}
        return {name: found[name] for name in self.tracks}

    @property
    def targets(self) -> NDArray[np.int32]:
        """Where each move (a row) leads from each state (a column)."""
        return self._table[0]

    @property
    def endings(self) -> list[str | None]:
        return self._table[1]

    @cached_property
    def _table(self) -> tuple[NDArray[np.int32], list[str | None]]:
        targets = np.empty((len(self.moves), self.size), np.int32)
        slots: dict[str | None, int] = {}
        for move, row in enumerate(targets):
            index, code = np.zeros(1, np.int32), np.zeros(1, np.int64)
            for axis in self.axes:
                places, exits = axis.steps
                index = np.add.outer(index * len(axis.values), places[move].astype(np.int32))
                code = np.add.outer(code * 4, exits[move])
            row[:] = index.ravel()
            ended = code.ravel().nonzero()[0]
            codes = code.ravel()[ended]
            for one in sorted(set(codes.tolist())):
                slot = slots.setdefault(self._ending(one), len(slots))
                row[ended[codes == one]] = self.size + slot
        return targets, list(slots)

    def _ending(self, code: int) -> str | None:
        at = dict(zip(self.rules.tracks, start_values(self.rules), strict=True))
        for axis in reversed(self.axes):
            code, way = divmod(code, 4)
            bound = {1: axis.track.min, 2: axis.track.max}.get(way)
            if bound is not None:
                at[axis.name] = bound
        return ending_at(self.rules, tuple(at.values()))

    @cached_property
    def levels(self) -> NDArray[np.int32]:
        """How far each state is along the one-way tracks. No move lowers it."""
        levels = np.zeros(1, np.int32)
        for axis in self.axes:
            along = np.arange(len(axis.values), dtype=np.int32)[:: axis.direction or 1]
            levels = np.add.outer(levels, along * abs(axis.direction))
        return levels.ravel()

    def layers(self, least: int = 1) -> list[Indices]:
        """The states by rising level, with levels joined until a layer has `least` states."""
        order = np.argsort(self.levels, kind="stable")
        cuts = [0]
        for end in np.bincount(self.levels).cumsum().tolist():
            if end - cuts[-1] >= least or end == self.size:
                cuts.append(end)
        return [order[first:last] for first, last in pairwise(cuts)]

    @property
    def most_rolls(self) -> int:
        """No story has more rolls that move a track, if every track is one-way."""
        climbs = (
            sum(abs(axis.changes[move]) // gcd(*axis.changes) for axis in self.axes)
            for move in range(len(self.moves))
        )
        return (sum(self.shape) - len(self.shape)) // min(filter(None, climbs), default=1) + 1

    @property
    def block(self) -> int:
        """The most states that can lead round to one another."""
        return prod(len(axis.values) for axis in self.axes if not axis.direction)

    @property
    def bandwidth(self) -> int:
        """How far apart the numbers of two such states can be when one leads to the other."""
        band, span = 0, 1
        for axis in reversed(self.axes):
            if not axis.direction:
                band += axis.stride * span
                span *= len(axis.values)
        return min(band, span)
