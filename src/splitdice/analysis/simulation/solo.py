"""Thousands of one-character stories at a time, each a place in a few arrays."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.roll.playing import Playing
from splitdice.analysis.simulation.choosing import Chooser
from splitdice.analysis.simulation.estimates import Tallies
from splitdice.analysis.simulation.steps import Columns, Steps, tallied
from splitdice.analysis.simulation.stories import Stories
from splitdice.errors import LimitError
from splitdice.mechanics import tracking
from splitdice.rulebook.moves import Move
from splitdice.rulebook.naming import vocabulary_of
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Track

_BATCH = 32_768
"""Few enough stories that their arrays stay in the processor's cache."""
_ROLLED_BATCH = 256
_STEPS_BETWEEN_REPORTS = 64
_SHORTEST_LEAP = 64


class SoloStories(Stories):
    usual = 100_000

    def __init__(self, playing: Playing, limit: int, chance: Random, tables: int) -> None:
        """`tables` is the work that may go into exact odds, which are far quicker to draw from."""
        super().__init__(1, limit)
        self._rules, self._start = playing.rules, playing.start
        self._chance = np.random.default_rng(chance.getrandbits(128))
        self._tracks = list(self._rules.tracks.values())
        tactics = {one.move.name: one for one in playing.cycle}
        self._largest = _largest_changes(self._rules, [one.move for one in tactics.values()])
        self._moving = [n for n, largest in enumerate(self._largest) if largest]
        self.choosers = [Chooser(one, chance) for one in tactics.values()]
        self._steps = {
            name: Steps(chooser, self._start, self._moving, tables // len(tactics))
            for name, chooser in zip(tactics, self.choosers, strict=True)
        }
        self._cycle = [self._steps[one.move.name] for one in playing.cycle]
        rolled = any(steps.starts_rolled for steps in self._cycle)
        self._batch = _ROLLED_BATCH if rolled else _BATCH
        # A move that reads the tracks may prove costly only later in a story.
        self.trial = 4 if rolled else 200 if all(s.only_table for s in self._cycle) else 20
        self._staged = [n for n in self._moving if self._tracks[n].stages.at]
        self._bounds = [(n, at) for n in self._moving for at, _ in self._tracks[n].endings]
        self._only = self._cycle[0].only_table if len(tactics) == 1 else None
        self._step_work = self._story_work = 0.0
        """What steps cost however few stories take them, and what each story adds."""

    @property
    def work(self) -> float:
        overhead = sum(steps.overhead for steps in self._steps.values())
        return self._step_work + overhead + self._work_of_stories

    @property
    def tabling(self) -> float:
        return sum(steps.tabling for steps in self._steps.values())

    @property
    def recurring_work(self) -> float:
        return self._work_of_stories + self._step_work * self.trial / self._batch

    @property
    def _work_of_stories(self) -> float:
        return self._story_work + sum(steps.drawing for steps in self._steps.values())

    def play(self, count: int, tallies: Tallies) -> None:
        for done in range(0, count, self._batch):
            self._play_batch(min(self._batch, count - done), tallies)
            self.report(tallies.stories)

    def _play_batch(self, count: int, tallies: Tallies) -> None:
        # A column for each track that moves, then the peak of each with stages, then the successes.
        columns = [
            np.full(count, self._start[n], self._kind(n)) for n in self._moving + self._staged
        ]
        columns.append(np.zeros(count, _holding(self.limit)))
        finished: list[Columns] = []
        rolls, leap_at, began = 0, 0, self.work
        while rolls < self.limit and (playing := len(columns[0])):
            values = dict(zip(self._moving, columns, strict=False))
            steps, leap = self._cycle[rolls % len(self._cycle)], 0
            if rolls >= leap_at and (leap := self._leap(values, rolls)) < _SHORTEST_LEAP:
                leap_at, leap = rolls + _SHORTEST_LEAP, 0
            if leap:
                drawn = self._many_rolls(playing, leap)
            else:
                drawn = steps.draw(playing, values, self._chance)
            self._apply(steps, drawn, values, columns)
            rolls += leap or 1
            self._step_work += 8 * (2 + len(columns))
            self._story_work += playing * 0.003 * (2 + len(columns))
            over = np.zeros(playing, bool)
            for index, bound in self._bounds:
                over |= values[index] == bound
            if len(ended := over.nonzero()[0]):
                tallies.lengths[rolls] += len(ended)
                finished.append([column.take(ended) for column in columns])
                going = (~over).nonzero()[0]
                columns = [column.take(going) for column in columns]
            if self.is_trial and len(columns[0]):
                self.watch(rolls, self.work - began)
            if rolls % _STEPS_BETWEEN_REPORTS == 0 or any(one.work for one in self.choosers):
                self.report(tallies.stories + count - playing * (1 - rolls / self.limit))
        self._count(
            [np.concatenate(parts) for parts in zip(*finished, columns, strict=True)], tallies
        )

    def _apply(
        self, steps: Steps, drawn: Columns, values: dict[int, NDArray[Any]], columns: Columns
    ) -> None:
        changes = iter(drawn)
        for places in filter(None, (steps.changed, steps.changed_later)):
            for n in places:
                move(self._tracks[n], values[n], next(changes))
            for n, peaks in zip(self._staged, columns[len(values) : -1], strict=True):
                np.maximum(peaks, values[n], out=peaks)
        columns[-1] += next(changes)

    def _leap(self, values: dict[int, NDArray[Any]], rolls: int) -> int:
        """How many rolls every story can make with no bound, floor or stage coming into it."""
        if self._only is None or self._cycle[0].changed_later:
            return 0
        rows, _ = self._only
        return min([self.limit - rolls, *self._room(values, rows)])

    def _room(self, values: dict[int, NDArray[Any]], rows: NDArray[np.int64]) -> Iterator[int]:
        for n, changes in zip(self._cycle[0].changed, rows.T, strict=False):
            track, down, up = self._tracks[n], -int(changes.min()), int(changes.max())
            if down > 0 and track.stages.at:
                yield 0
            if up > 0 and track.max is not None:
                yield (track.max - 1 - int(values[n].max())) // up
            if down > 0 and track.min is not None:
                yield (int(values[n].min()) - track.min - 1) // down

    def _many_rolls(self, count: int, rolls: int) -> Columns:
        assert self._only
        rows, chances = self._only
        self._story_work += count * len(rows) * (0.1 + rows.shape[1] * 0.002)
        return list((self._chance.multinomial(rolls, chances / chances.sum(), count) @ rows).T)

    def _count(self, columns: Columns, tallies: Tallies) -> None:
        (tally,), (*others, successes) = tallies.seats, columns
        values = dict(zip(self._moving, others, strict=False))
        peaks = dict(zip(self._staged, others[len(values) :], strict=True))
        tallies.stories += len(successes)
        tally.successes.update(tallied(successes))
        for n, name in enumerate(self._rules.tracks):
            still = {self._start[n]: len(successes)}
            tally.tracks[name].update(tallied(values[n]) if n in values else still)
            for peak, count in (tallied(peaks[n]) if n in peaks else still).items():
                tally.add_peak(self._rules, name, peak, count)
        reached = np.zeros(len(successes), _holding(1 << len(self._bounds)))
        for bit, (n, bound) in enumerate(self._bounds):
            reached |= (values[n] == bound).astype(reached.dtype) << bit
        for code, count in tallied(reached).items():
            story = int((reached == code).argmax())
            at = (int(values[n][story]) if n in values else v for n, v in enumerate(self._start))
            if ending := tracking.ending_at(self._rules, tuple(at)):
                tally.endings[ending] += count

    def _kind(self, place: int) -> type[Any]:
        track, largest = self._tracks[place], self._largest[place]
        edges = abs(self._start[place]) + abs(track.min or 0) + abs(track.max or 0)
        if track.min is not None and track.max is not None:
            return _holding(edges + largest)
        if edges + largest * self.limit < 2**63:
            return _holding(edges + largest * self.limit)
        raise LimitError(
            f"The track {list(self._rules.tracks)[place]} could grow too large to count. "
            "Give it a min and a max, or stop stories sooner with --max-rolls."
        )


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


def _largest_changes(rules: Rules, moves: list[Move]) -> list[int]:
    """For each track, a bound on what one roll can add or take."""
    names = [vocabulary_of(one, rules.values, rules.tracks, "after") for one in moves]
    return [
        max(one.meaning(f"change.{track}").span.high for one in names) for track in rules.tracks
    ]


def _holding(size: int) -> type[Any]:
    return np.int16 if size < 2**15 else np.int32 if size < 2**31 else np.int64
