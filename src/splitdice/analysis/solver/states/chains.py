"""A story in which nothing is left to decide: the chance of each shift at each state."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.roll.options import Option
from splitdice.analysis.roll.outcomes import Job, outcomes
from splitdice.analysis.roll.playing import Tactics
from splitdice.analysis.roll.weights import Weighted
from splitdice.analysis.solver.arithmetic import Arithmetic, Numbers
from splitdice.analysis.solver.states.axes import Indices
from splitdice.analysis.solver.states.contexts import Probes
from splitdice.analysis.solver.states.grid import Grid
from splitdice.analysis.solver.states.shifts import Shift
from splitdice.analysis.solver.states.survey import Surveyor, wishes_of
from splitdice.mechanics.resolve import Situation
from splitdice.mechanics.tracking import Values

_Outcomes: TypeAlias = Weighted[tuple[Shift, bool]]


@dataclass(frozen=True)
class Chain:
    grid: Grid
    chances: Numbers
    """A row for each shift, and a column for each kind of state."""
    successes: Numbers
    """The chance of a success at each kind of state."""
    kinds: Indices | None
    """The kind of each state, or None if there is only one."""

    def cast(self, arithmetic: Arithmetic) -> "Chain":
        chances, successes = arithmetic.cast(self.chances), arithmetic.cast(self.successes)
        return Chain(self.grid, chances, successes, self.kinds)

    def at(self, table: Numbers, states: Indices) -> Numbers:
        """The columns of a table by kind, in a shape that broadcasts over `states`."""
        return table if self.kinds is None else table.take(self.kinds[states], axis=-1)

    @cached_property
    def targets(self) -> NDArray[np.int32]:
        """Those of the grid, but a shift that cannot come leads nowhere."""
        possible, states = self.chances > 0, np.arange(self.grid.size, dtype=np.int32)
        if possible.all():
            return self.grid.targets
        return np.where(self.at(possible, states.astype(np.intp)), self.grid.targets, states)


class Following(Surveyor[_Outcomes]):
    """A player who follows a strategy."""

    def chain(self, horizon: int) -> Chain:
        grid, contexts, context_of = self.survey(horizon)
        rows = {shift: row for row, shift in enumerate(grid.shifts)}
        chances = np.full((len(rows), len(contexts)), Fraction(0), object)
        successes = np.full(len(contexts), Fraction(0), object)
        for column, (roll, (setting,)) in enumerate(contexts):
            for (shift, success), chance in self.weighed[roll, setting].chances().items():
                successes[column] += chance * success
                for gift, share in self.gifts.chances().items():
                    row = rows[shift.then(dict(gift)).only(grid.tracks)]
                    chances[row, column] += chance * share
        return Chain(grid, chances, successes, context_of)

    def probes_of(self, tactics: Tactics) -> Probes:
        questions = [tactics.reroll] if tactics.reroll else []
        for when, liked in tactics.clauses:
            questions += [when, *(one.measure for one in liked)]
        return Probes(self.rules, tactics.move, wishes_of(tactics), questions=questions)

    def situations(self, tactics: Tactics, values: Values) -> Iterable[Situation]:
        return [tactics.situation(values)]

    def weigh(self, tactics: Tactics, now: Situation) -> Job[_Outcomes]:
        def key(option: Option) -> tuple[Shift, bool]:
            return self.shift(option), option.resolution.reading.success

        return outcomes(tactics, now, key, [*self.changes_read, "success"])

    def shifts_in(self, weighed: _Outcomes) -> Iterable[Shift]:
        return (shift for shift, _ in weighed.weights)
