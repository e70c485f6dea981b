"""The tracks of many positions at once: a row for each track that bears on the game."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.engine.steps.holdings import Holding
from splitdice.engine.steps.nodes import Position
from splitdice.rulebook.expressions.tree import Expr
from splitdice.rulebook.moves import OTHER
from splitdice.rulebook.rules import Rules

Marks: TypeAlias = NDArray[np.int32]
"""Where each row's track stands, with a column for each position."""
Codes: TypeAlias = NDArray[np.int64]
Shift: TypeAlias = tuple[int, ...]
"""What is added to each row, before any clamping."""

_FAR = 2**30


class Row(NamedTuple):
    seat: int
    """A shared track goes by the first."""
    track: str
    low: int
    high: int
    """Where the track has no bound, these are a horizon."""


class Probe(NamedTuple):
    """A number that depends only on the tracks, as one seat reads it beside a counterpart."""

    expr: Expr
    seat: int
    other: int


class Board:
    """A track has no row if it never moves, or if nothing reads it and it brings no ending."""

    def __init__(
        self, rules: Rules, start: Position, moved: set[str], read: set[str], horizon: int
    ) -> None:
        self.rules, self._start, self._read = rules, start, read
        self.gm = len(start.endings)
        has_stand_in = any(move.other for move in rules.moves.values()) and (
            self.gm == 1 or rules.ends == "last"
        )
        self.rows: list[Row] = []
        self._row_of: dict[tuple[int, str], int] = {}
        for seat, holding in enumerate(start.seats):
            for (name, track), value in zip(rules.tracks.items(), holding.values, strict=True):
                bears = name in read or (track.endings and seat < self.gm)
                if seat and track.shared:
                    if (0, name) in self._row_of:
                        self._row_of[seat, name] = self._row_of[0, name]
                elif name in moved and bears and (seat < self.gm or has_stand_in):
                    self._row_of[seat, name] = len(self.rows)
                    low = value - horizon if track.min is None else track.min
                    high = value + horizon if track.max is None else track.max
                    self.rows.append(Row(seat, name, low, high))
        self.has_stand_in = any(row.seat == self.gm for row in self.rows)
        tracks = {row.track: rules.tracks[row.track] for row in self.rows}
        self.boundless = [name for name, one in tracks.items() if None in (one.min, one.max)]
        """The tracks that have a horizon."""
        self.sizes = [row.high - row.low + 1 for row in self.rows]
        self.size = prod(self.sizes)
        self._places = {name: place for place, name in enumerate(rules.tracks)}
        self._fixed = [value for holding in start.seats for value in holding.values]
        self._sources = [
            [
                self._row_of.get((seat, name), len(self.rows) + seat * len(self._places) + place)
                for name, place in self._places.items()
            ]
            for seat in range(len(start.seats))
        ]
        """Where each seat's values are, among a column and then those that never move."""
        self.still: Shift = (0,) * len(self.rows)

    def marks(self, at: Position) -> Marks | None:
        """None if the position is off the board, or differs in a track that never moves."""
        for seat, (holding, first) in enumerate(zip(at.seats, self._start.seats, strict=True)):
            for name, value, start in zip(self._places, holding.values, first.values, strict=True):
                if value != start and name in self._read and (seat, name) not in self._row_of:
                    return None
        found = [at.seats[row.seat].values[self._places[row.track]] for row in self.rows]
        fits = all(row.low <= n <= row.high for row, n in zip(self.rows, found, strict=True))
        return np.array(found, np.int32).reshape(-1, 1) if fits else None

    def placed(self, at: Position, column: Sequence[int]) -> Position:
        """The position with its tracks where one column has them."""
        known = [*column, *self._fixed]
        seats = [
            Holding(tuple([known[n] for n in sources]), holding.hands)
            for sources, holding in zip(self._sources, at.seats, strict=True)
        ]
        return Position(tuple(seats), *at[1:])

    def shift(self, changes: Iterable[tuple[int, Mapping[str, int]]]) -> Shift:
        """From the changes to each of some seats' tracks."""
        found = list(self.still)
        for seat, own in changes:
            for track, change in own.items():
                if (row := self._row_of.get((seat, track))) is not None:
                    found[row] = max(-_FAR, min(found[row] + change, _FAR))
        return tuple(found)

    def move(self, marks: Marks, shifts: Marks) -> NDArray[np.intp]:
        """Apply a shift to each column. Gives the columns that then lie on a horizon."""
        beyond = []
        for row, values, changes in zip(self.rows, marks, shifts, strict=True):
            track = self.rules.tracks[row.track]
            low = self.floors(row, values)
            values += changes
            values.clip(low, row.high, out=values)
            edges = ((track.min, row.low), (track.max, row.high))
            beyond += [(values == edge).nonzero()[0] for bound, edge in edges if bound is None]
        return np.concatenate(beyond) if beyond else np.zeros(0, np.intp)

    def floors(self, row: Row, values: NDArray[Any]) -> Any:
        """The least that each of a row's values can fall to."""
        if not (stages := self.rules.tracks[row.track].stages).floor:
            return row.low
        floors = np.array([row.low, *sorted(stages.at)], np.int32)
        return floors[floors[1:].searchsorted(values, "right")]

    def dismiss_stand_in(self, marks: Marks) -> None:
        """Between moves the GM's stand-in goes back to its starting values."""
        for row, values in zip(self.rows, marks, strict=True):
            if row.seat == self.gm:
                values[:] = self.rules.tracks[row.track].start

    def encode(self, marks: Marks) -> Codes:
        codes = np.zeros(marks.shape[1], np.int64)
        for row, size, values in zip(self.rows, self.sizes, marks, strict=True):
            codes *= size
            codes += values - row.low if row.low else values
        return codes

    def decode(self, codes: Codes) -> Marks:
        marks = np.empty((len(self.rows), len(codes)), np.int32)
        for place in reversed(range(len(self.rows))):
            codes, digits = np.divmod(codes, self.sizes[place])
            marks[place] = digits + self.rows[place].low
        return marks

    def track(self, seat: int, name: str, marks: Marks) -> NDArray[np.int64]:
        """One of a seat's tracks in each column."""
        if (row := self._row_of.get((seat, name))) is None:
            return np.full(marks.shape[1], self._start.seats[seat].values[self._places[name]])
        return np.asarray(marks[row], np.int64)

    def probes(self, expressions: Iterable[Expr], seat: int, other: int) -> Iterator[Probe]:
        """The largest parts of some expressions that read only tracks, of which some move."""
        for expr in expressions:
            keys = [key for key in expr.names if track_in(key)]
            if all(self._key(key, seat, other) not in self._row_of for key in keys):
                continue
            if len(keys) == len(expr.names) and all(map(_is_plain, expr.parts())):
                yield Probe(expr, seat, other)
            else:
                yield from self.probes(expr.args, seat, other)

    def rows_read(self, probe: Probe) -> set[int]:
        keys = (self._key(key, probe.seat, probe.other) for key in probe.expr.names)
        return {self._row_of[key] for key in keys if key in self._row_of}

    def read(self, probe: Probe, marks: Marks | Mapping[int, NDArray[Any]]) -> NDArray[np.int64]:
        """`marks` need have only the rows that the probe reads."""

        def run(expr: Expr) -> Any:
            if expr.op == "name":
                seat, name = self._key(expr.value, probe.seat, probe.other)
                if (row := self._row_of.get((seat, name))) is None:
                    return self._start.seats[seat].values[self._places[name]]
                return np.asarray(marks[row], np.int64)
            if not expr.args:
                return expr.value
            return np.asarray(_IN_BULK[expr.op](*map(run, expr.args)), np.int64)

        return np.asarray(run(probe.expr))

    @staticmethod
    def _key(key: str, seat: int, other: int) -> tuple[int, str]:
        return other if key.startswith(OTHER) else seat, track_in(key)


def track_in(key: str) -> str:
    """The track, either side's, that a key of the scope is. Empty for any other key."""
    kind, _, name = key.removeprefix(OTHER).partition(".")
    return name if kind == "track" else ""


def _is_plain(part: Expr) -> bool:
    return part.type == "number" and (not part.args or part.op in _IN_BULK)


def _folded(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *values: reduce(function, values)


_IN_BULK: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "//": np.floor_divide,
    "%": np.mod,
    "negative": np.negative,
    "abs": np.abs,
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "not": np.logical_not,
    "and": _folded(np.logical_and),
    "or": _folded(np.logical_or),
    "max": _folded(np.maximum),
    "min": _folded(np.minimum),
    "if": np.where,
}
"""Any other function is left to the interpreter, which then sees each value of its arguments."""
