"""Draw what one move does in many stories at once.

Where a situation's exact odds are cheap, they become a table, and a roll is one number drawn.
Otherwise its dice are rolled one story at a time.
"""

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from splitdice.analysis.progress import watched
from splitdice.analysis.roll.options import Candidate
from splitdice.analysis.roll.outcomes import outcomes
from splitdice.analysis.roll.weights import Weighted
from splitdice.analysis.simulation.choosing import Chooser
from splitdice.analysis.simulation.telling import Telling, sizing_cost
from splitdice.mechanics.resolve import Situation, track_scope
from splitdice.mechanics.tracking import Values

Columns: TypeAlias = list[NDArray[Any]]
Row: TypeAlias = tuple[int, ...]

TABLE_STEPS = 2_400_000
"""The work that may go into the tables of a run, which is a second or so."""
_MOST_SIZING = 100_000
_MOST_TICKETS = 2**15
_TICKETS = 2**12
_MOST_PLACES = 2**21
_UNSEEN, _ROLLED = -2, -1


class Tables:
    """Distributions over rows, each laid out on the same number of tickets.

    A ticket that lies across two rows holds -1, and a second number is drawn to settle it.
    """

    def __init__(self, width: int) -> None:
        self.count, self._tickets = 0, _TICKETS
        self.rows = np.zeros((0, width), np.int64)
        self.bounds = np.zeros(0)
        """Where each row's share stops, counting from its table's number."""
        self._cells: list[NDArray[np.intp]] = []
        self._ready: tuple[NDArray[np.intp], Columns, bool] | None = None

    def add(self, odds: Weighted[Row], *, only: bool) -> int:
        """The new table's number. The `only` one can have tickets that fit it exactly."""
        rows = sorted(odds.weights)
        if only and odds.denominator <= _MOST_TICKETS:
            self._tickets = odds.denominator
        running = np.cumsum([odds.weights[row] for row in rows], dtype=object)
        scaled = running * self._tickets
        stops, beyond = scaled // odds.denominator, scaled % odds.denominator
        cells = np.repeat(
            len(self.rows) + np.arange(len(rows)), np.diff(stops.astype(np.intp), prepend=0)
        )
        cells[stops[beyond > 0].astype(np.intp)] = -1
        self._cells.append(cells)
        self.rows = np.vstack([self.rows, np.array(rows, np.int64)])
        self.bounds = np.append(
            self.bounds, self.count + (running / odds.denominator).astype(float)
        )
        self.count, self._ready = self.count + 1, None
        return self.count - 1

    def draw(self, count: int, tables: NDArray[np.intp] | None, chance: Generator) -> Columns:
        """A row from each of `tables`, or `count` from the first."""
        if self._ready is None:
            self._cells = [np.concatenate(self._cells)]
            kind = np.int16 if abs(self.rows).max() < 2**15 else np.int64
            columns = list(np.ascontiguousarray(self.rows.T, kind))
            if exact := self._cells[0].min() >= 0 and self.count == 1:
                columns = [column.take(self._cells[0]) for column in columns]
            self._ready = self._cells[0], columns, bool(exact)
        cells, columns, by_ticket = self._ready
        places = tickets(self._tickets, count, chance)
        if not by_ticket:
            if tables is not None:
                places += tables * self._tickets
            drawn, places = places, cells.take(places)
            if len(across := (places < 0).nonzero()[0]):
                points = (drawn[across] + chance.random(len(across))) / self._tickets
                ends = self.bounds.searchsorted(drawn[across] // self._tickets + 1)
                places[across] = np.minimum(self.bounds.searchsorted(points, "right"), ends)
        return [column.take(places) for column in columns]


def tickets(kinds: int, count: int, chance: Generator) -> NDArray[np.intp]:
    """Even draws below `kinds`, four from each random word: far quicker than `integers`."""
    words = chance.bit_generator.random_raw(count // 4 + 1).astype("<u8", copy=False)
    if kinds == _TICKETS:
        return np.asarray(words.view("<u2")[:count] & (kinds - 1), np.intp)
    quarters = words.view("<u2")[:count] // ((2**16 - 1) // kinds)
    spare = (quarters >= kinds).nonzero()[0]
    if len(spare):
        quarters[spare] = chance.random(len(spare)) * kinds
    return np.asarray(quarters, np.intp)


class Steps:
    """A row holds the change to each of `changed`, then each later change, then 1 for a success.

    The tracks that a story moves are `moving`, and `draw` is given a column for each.
    """

    def __init__(self, chooser: Chooser, start: Values, moving: Sequence[int], spare: int) -> None:
        self._chooser, self._start, self._spare = chooser, start, spare
        self._tactics = tactics = chooser.tactics
        self._names = names = list(tactics.rules.tracks)
        later = {t for e in tactics.move.effects if e.afterwards for way in e.ways for t, _ in way}
        self.changed = [n for n in moving if names[n] in tactics.move.tracks_changed]
        self.changed_later = [n for n in moving if names[n] in later]
        self._read = [n for n in moving if names[n] in tactics.tracks_read]
        self._telling = Telling(tactics.move, tactics.expressions())
        self._tables = Tables(len(self.changed) + len(self.changed_later) + 1)
        self._by_situation: dict[object, int] = {}
        self._by_values: dict[Values, int] = {}
        self._box = [range(0) for _ in self._read]
        self._places = np.zeros(0, np.intp)
        self.tabling = self.overhead = self._finding = 0.0
        """The work of making tables, of what else is done once, and of finding each story's."""
        self.starts_rolled = self._table_at(tuple(start[n] for n in self._read)) == _ROLLED

    @property
    def drawing(self) -> float:
        return self._finding + self._chooser.work

    @property
    def only_table(self) -> tuple[NDArray[np.int64], NDArray[np.float64]] | None:
        """Its rows and their chances, if every roll is drawn from the same table."""
        if self._read or self.starts_rolled:
            return None
        return self._tables.rows, np.diff(self._tables.bounds, prepend=0)

    def draw(self, count: int, values: dict[int, NDArray[Any]], chance: Generator) -> Columns:
        if not (self._read or self.starts_rolled):
            return self._tables.draw(count, None, chance)
        read = [values[n] for n in self._read]
        tables = self._tables_at(read) if read else np.full(count, _ROLLED)
        self.overhead += 30
        self._finding += count * 0.004 * (1 + len(read))
        if tables.min() > _ROLLED:
            return self._tables.draw(count, tables, chance)
        rows = np.zeros((count, self._tables.rows.shape[1]), np.int64)
        tabled = tables > _ROLLED
        if tabled.any():
            rows[tabled] = np.transpose(self._tables.draw(tabled.sum(), tables[tabled], chance))
        for story in (~tabled).nonzero()[0].tolist():
            pick = self._chooser.roll(self._values(tuple(int(column[story]) for column in read)))
            changes = [pick.changes[n] for n in self.changed]
            rows[story] = *changes, *(pick.afterwards[n] for n in self.changed_later), pick.success
        return list(rows.T)

    def _tables_at(self, read: Columns) -> NDArray[np.intp]:
        """Each story's table, from an array that spans the values which have been met."""
        spans = [(int(column.min()), int(column.max())) for column in read]
        if not all(
            lo in side and hi in side for (lo, hi), side in zip(spans, self._box, strict=True)
        ):
            box = [_widened(side, *span) for side, span in zip(self._box, spans, strict=True)]
            if prod(side.stop - side.start for side in box) > _MOST_PLACES:
                self._finding += len(read[0]) * (1 + len(read) / 4)
                stories = zip(*(column.tolist() for column in read), strict=True)
                return np.array(list(map(self._table_at, stories)), np.intp)
            self._box, self._places = box, np.full(prod(map(len, box)), _UNSEEN, np.intp)
            self.overhead += len(self._places) / 500
        places = read[0].astype(np.intp) - self._box[0].start
        for column, side in zip(read[1:], self._box[1:], strict=True):
            places = places * len(side) + column - side.start
        tables: NDArray[np.intp] = self._places.take(places)
        if tables.min() == _UNSEEN:
            unseen = (tables == _UNSEEN).nonzero()[0]
            for story in unseen[np.unique(places[unseen], return_index=True)[1]].tolist():
                at = tuple(int(column[story]) for column in read)
                self._places[places[story]] = self._table_at(at)
            tables = self._places.take(places)
        return tables

    def _table_at(self, read: Values) -> int:
        if read not in self._by_values:
            if len(self._by_values) > _MOST_PLACES:
                self._by_values.clear()
            now = self._tactics.situation(self._values(read))
            key = self._telling.key(track_scope(now.rules, now.values) | now.known)
            self.overhead += 30 + self._telling.terms + len(self._start)
            if key not in self._by_situation and self._spare > 0:
                self._by_situation[key] = self._new_table(now)
            self._by_values[read] = self._by_situation.get(key, _ROLLED)
        return self._by_values[read]

    def _new_table(self, now: Situation) -> int:
        # Even sizing a job is work, so that a move with endless situations soon stops trying.
        sizing = 2 * sizing_cost(now) * (1 + now.most_rerolls if self._tactics.reroll else 1)
        self._spare -= sizing
        if self._spare < 0 or sizing > _MOST_SIZING:
            return _ROLLED
        reads = ["success", *(f"change.{self._names[n]}" for n in self.changed)]
        job = outcomes(self._tactics, now, self._row, reads)
        if job.cost > self._spare:
            return _ROLLED
        self._spare, self.tabling = self._spare - job.cost, self.tabling + job.cost
        with watched(None):
            return self._tables.add(job.work(), only=not self._read)

    def _values(self, read: Values) -> Values:
        values = list(self._start)
        for place, value in zip(self._read, read, strict=True):
            values[place] = value
        return tuple(values)

    def _row(self, option: Candidate) -> Row:
        reading, changes, _ = option.resolution
        return (
            *(changes.get(self._names[n], 0) for n in self.changed),
            *(reading.afterwards.get(self._names[n], 0) for n in self.changed_later),
            int(reading.success),
        )


def tallied(values: NDArray[Any]) -> Counter[int]:
    low, high = int(values.min()), int(values.max())
    if high - low < len(values):
        seen = np.bincount(values.astype(np.intp) - low).tolist()
        return Counter({value: count for value, count in enumerate(seen, low) if count})
    distinct, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


def _widened(side: range, low: int, high: int) -> range:
    """A range that holds `low` to `high`, with room to grow on a side where it had to."""
    room = max(4, (side.stop - side.start) // 2)
    start = side.start if side and side.start <= low else low - room
    return range(start, side.stop if side and high < side.stop else high + 1 + room)
