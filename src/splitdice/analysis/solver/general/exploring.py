"""The search for a game's positions, a wave at a time."""

from math import prod

import numpy as np

from splitdice.analysis.progress import report
from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.general.board import Codes, Marks
from splitdice.analysis.solver.general.forms import FORM_BITS, FORM_MASK
from splitdice.analysis.solver.general.index import Index
from splitdice.analysis.solver.general.paths import Growing, Ints, Paths, runs

_SLAB = 16_000
"""Nodes expanded at once: enough to repay a call, and few enough to stay in the cache."""
_WAYS_A_WAVE = 2_500
_WIDE_WAVE, _OPEN_BOARD = 800, 100_000
_FIX = "Shorten the tracks, or estimate with simulate."


class UntabledError(Exception):
    """The rules tell too many places on the board apart for a compiled loop to look them up."""


class Frontier:
    """The first `done` nodes have their edges, and the rest are waiting."""

    def __init__(self, paths: Paths, most: int) -> None:
        forms = paths.forms
        if forms.board.size >> (63 - FORM_BITS):
            raise budgets.UnsolvedError(
                "This game has too many tracks, or too long ones, to solve."
            )
        self.paths, self.index, self._board = paths, Index(), forms.board
        self.firsts, self.targets = Growing(np.int32), Growing(np.int32)
        self.tallies = Growing(np.uint8)
        self._most, self._work, self._judged, paths.progress = most, 0, 0, (0, 1)
        marks = self._board.marks(forms.start)
        assert marks is not None
        self.index.number(self.follow(self.paths.numbers([forms.way_at(forms.start)]), marks)[0])
        self.firsts.add([0])

    @property
    def done(self) -> int:
        return self.firsts.size - 1

    @property
    def waiting(self) -> int:
        return self.index.keys.size - 1 - self.done

    @property
    def is_big(self) -> bool:
        """Whether it is, or is spreading over so much of a board that it soon will be."""
        is_spreading = self.waiting > _WIDE_WAVE and self._board.size > _OPEN_BOARD
        return is_spreading or self._work > budgets.COMPILED_WAYS

    def follow(self, ways: Ints, marks: Marks) -> tuple[Codes, Ints]:
        forms, tallies = self.paths.lead(marks, ways)
        return self._board.encode(marks) << FORM_BITS | forms, tallies

    def wave(self) -> None:
        keys = self.index.keys.all[1 + self.done :][:_SLAB]
        counts = self.paths.counts.all.take(forms := keys & FORM_MASK)
        marks = self._board.decode(keys >> FORM_BITS).repeat(counts, axis=1)
        reached, tallies = self.follow(runs(self.paths.starts.all.take(forms), counts), marks)
        self.firsts.add(self.targets.size + counts.cumsum())
        self.targets.add(self.index.number(reached))
        self.tallies.add(tallies)
        self.spend(max(len(reached), _WAYS_A_WAVE), self.waiting)

    def spend(self, ways: int, waiting: int) -> None:
        met = self.index.keys.size - 1
        self.paths.progress = met - waiting, met
        report(*self.paths.progress)
        self._work += ways
        is_tried = max(self._work, self.paths.forms.walk.spent) > budgets.TRIAL
        if is_tried and self._work > 2 * self._judged:
            self._judged = self._work
            if (spread := self._spread()) > self._most:
                raise budgets.UnsolvedError(
                    f"This game spreads over about 10^{len(str(spread)) - 1} positions, which is "
                    "past the budget.",
                    _FIX,
                )
        if self._work > self._most:
            raise budgets.UnsolvedError(
                f"This game has over {met:,} positions, which is past the budget.", _FIX
            )

    def _spread(self) -> int:
        """The combinations of all that has been met between moves: tracks, hands and turns."""
        keys = self.index.keys.all[1:]
        marks = self._board.decode(keys[:: 1 + len(keys) // _SLAB] >> FORM_BITS)
        rows = (n for n, row in enumerate(self._board.rows) if row.seat != self._board.gm)
        held = {(one.at.seats, one.at.turn) for one in self.paths.forms.places if not one.at.move}
        return len(held) * prod(len(np.unique(marks[row])) for row in rows)
