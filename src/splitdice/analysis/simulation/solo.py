"""Thousands of one-character stories at a time, each a place in a few arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from splitdice.analysis.roll.dividers import Divider
from splitdice.analysis.roll.strategy import Strategy
from splitdice.analysis.simulation.estimates import Tallies
from splitdice.analysis.simulation.steps import Columns, steps_for
from splitdice.mechanics import tracking
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Track

_BATCH = 32_768
"""Few enough stories that their arrays stay in the processor's cache."""
_WORK_OF_A_STEP = 1_500
"""What a step costs however few stories take it, in rolls."""
_STEPS_BETWEEN_REPORTS = 64


class SoloStories:
    seats = 1
    usual = 100_000
    usual_work = 150_000_000
    budget = 20_000_000_000

    def __init__(
        self,
        rules: Rules,
        strategy: Strategy,
        divider: Divider | None,
        start: tracking.Values,
        limit: int,
        chance: Generator,
    ) -> None:
        self._rules, self._start, self.limit, self._chance = rules, start, limit, chance
        self._tracks = list(rules.tracks.values())
        self._steps = steps_for(rules, strategy, divider)
        self._cost = self._steps.cost + len(self._tracks) // 3
        self.trial = max(10, min(200, 1_000_000 // self._cost))
        self._batch = max(self.trial, _BATCH // self._steps.cost)
        self._kinds = list(map(self._kind, self._tracks, start))
        self._staged = [index for index, track in enumerate(self._tracks) if track.stages.at]
        self._bounds = [
            (index, bound) for index, track in enumerate(self._tracks) for bound, _ in track.endings
        ]

    @property
    def longest(self) -> int:
        """The most rolls that the trial stories could run to within the budget."""
        return self.budget // (self.trial * self._cost + _WORK_OF_A_STEP)

    def play(self, count: int, tallies: Tallies, report: Callable[[float], None]) -> None:
        """Add `count` stories to `tallies`, and report now and then how many are done."""
        for done in range(0, count, self._batch):
            self._play_batch(min(self._batch, count - done), tallies, report)
            report(tallies.stories)

    def _play_batch(self, count: int, tallies: Tallies, report: Callable[[float], None]) -> None:
        # A column for each track, then the peak of each that has stages, and then the successes.
        places = [*range(len(self._tracks)), *self._staged]
        columns = [np.full(count, self._start[n], self._kinds[n]) for n in places]
        columns.append(np.zeros(count, _holding(self.limit)))
        finished: list[Columns] = []
        for rolls in range(1, self.limit + 1):
            playing = len(columns[0])
            tallies.work += playing * self._cost
            *changes, successes = self._steps.draw(playing, self._chance)
            for track, values, change in zip(self._tracks, columns, changes, strict=False):
                move(track, values, change)
            for index, peaks in zip(self._staged, columns[len(changes) : -1], strict=True):
                np.maximum(peaks, columns[index], out=peaks)
            columns[-1] += successes
            over = np.zeros(playing, bool)
            for index, bound in self._bounds:
                over |= columns[index] == bound
            ended = over.nonzero()[0]
            if len(ended):
                tallies.lengths[rolls] += len(ended)
                finished.append([column.take(ended) for column in columns])
                going = (~over).nonzero()[0]
                columns = [column.take(going) for column in columns]
                if not len(going):
                    break
            if rolls % _STEPS_BETWEEN_REPORTS == 0:
                report(tallies.stories + count - playing * (1 - rolls / self.limit))
        self._count(
            [np.concatenate(parts) for parts in zip(*finished, columns, strict=True)], tallies
        )

    def _count(self, columns: Columns, tallies: Tallies) -> None:
        (tally,), names = tallies.seats, list(self._rules.tracks)
        tracks, (*peaks, successes) = columns[: len(names)], columns[len(names) :]
        tallies.stories += len(successes)
        tally.successes.update(_counted(successes))
        for name, values in zip(names, tracks, strict=True):
            tally.tracks[name].update(_counted(values))
        for index, values in zip(self._staged, peaks, strict=True):
            for peak, count in _counted(values).items():
                tally.add_peak(self._rules, names[index], peak, count)
        reached = np.zeros(len(successes), _holding(1 << len(self._bounds)))
        for bit, (index, bound) in enumerate(self._bounds):
            reached |= (tracks[index] == bound).astype(reached.dtype) << bit
        for code, count in _counted(reached).items():
            sample = int((reached == code).argmax())
            if ending := tracking.ending_at(self._rules, tuple(int(t[sample]) for t in tracks)):
                tally.endings[ending] += count

    def _kind(self, track: Track, start: int) -> type[Any]:
        if track.min is None or track.max is None:
            edges = abs(start) + abs(track.min or 0) + abs(track.max or 0)
            return _holding(edges + self._steps.largest * self.limit)
        return _holding(max(abs(track.min), abs(track.max)) + self._steps.largest)


def move(track: Track, values: NDArray[Any], changes: NDArray[Any]) -> None:
    """`tracking.moved` for a whole array, in place."""
    low: Any = track.min
    if track.stages.floor and track.stages.at:
        bottom = np.iinfo(values.dtype).min if track.min is None else track.min
        floors = np.array([bottom, *track.stages.at])
        low = floors[floors[1:].searchsorted(values, "right")].astype(values.dtype)
    values += changes
    # Looking is several times quicker than clamping, which most steps do not need.
    if low is not None and (values < low).any():
        np.maximum(values, low, out=values)
    if track.max is not None and values.max() > track.max:
        np.minimum(values, np.full_like(values, track.max), out=values)


def _holding(size: int) -> type[Any]:
    return np.int16 if size < 2**15 else np.int32 if size < 2**31 else np.int64


def _counted(values: NDArray[Any]) -> dict[int, int]:
    low, high = int(values.min()), int(values.max())
    if high - low < len(values):
        seen = np.bincount(values.astype(np.intp) - low).tolist()
        return {value: count for value, count in enumerate(seen, low) if count}
    distinct, counts = np.unique(values, return_counts=True)
    return dict(zip(distinct.tolist(), counts.tolist(), strict=True))
