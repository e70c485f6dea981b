"""Whole games of steps, many at a time, by sampling the solver's forms."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from splitdice.analysis.roll.playing import Playing
from splitdice.analysis.simulation.estimates import Tallies
from splitdice.analysis.simulation.steps import tallied
from splitdice.analysis.simulation.stories import Stories, UncompiledError
from splitdice.analysis.solver.general import forms as tally
from splitdice.analysis.solver.general.board import Marks
from splitdice.analysis.solver.general.compiler import Compiler
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.general.paths import Ints, Paths
from splitdice.errors import LimitError

_BATCH = 20_000
_HORIZON = 500_000_000
_STEPS_A_WAVE, _STEPS_A_WAY = 400, 0.2


class FormStories(Stories):
    """Everyone's moves count as rolls. Compiling may take `effort` steps."""

    trial = 200
    usual = 100_000

    def __init__(
        self, playings: Sequence[Playing], limit: int, chance: Random, effort: int
    ) -> None:
        super().__init__(len(playings), limit)
        first, *rest = playings
        match = Match(first, None, len(playings), first, detail="all", each=(*rest, first))
        self._forms = Compiler(match, None, _HORIZON, effort)
        self._paths, self._rules = Paths(self._forms), first.rules
        self._chance = np.random.default_rng(chance.getrandbits(64))
        self._work, self._ways, self._sums = 0.0, 0, np.zeros(0)
        self._each = min(self.seats, first.rollers)

    @property
    def work(self) -> float:
        return self._work

    @property
    def recurring_work(self) -> float:
        return self._ways * _STEPS_A_WAY

    def play(self, count: int, tallies: Tallies) -> None:
        for first in range(0, count, _BATCH):
            self._play(min(_BATCH, count - first), tallies)
            self.report(tallies.stories)

    def _play(self, count: int, tallies: Tallies) -> None:
        start = self._forms.board.marks(self._forms.start)
        assert start is not None
        marks, began = start.repeat(count, axis=1), self._work
        way = self._paths.numbers([self._forms.way_at(self._forms.start)])
        forms = self._led(marks, way.repeat(count))[0]
        rolls, successes = np.zeros(count, np.int64), np.zeros((self.seats, count), np.int64)
        peaks, going = marks.copy(), np.arange(count)
        while len(going := going[self._paths.kinds.all[forms[going]] != tally.OVER]):
            here = marks.take(going, axis=1)
            forms[going], counts = self._led(here, self._drawn(forms[going]))
            marks[:, going] = here
            moved, counts = going[counts > 0], counts[counts > 0]
            seats = counts >> tally.SEAT_BITS
            rolls[moved] += self._each
            successes[seats, moved] += counts & (tally.SUCCEEDED | tally.OTHERS_SUCCEEDED) > 0
            peaks[:, moved] = np.maximum(peaks[:, moved], marks[:, moved])
            self._work += _STEPS_A_WAVE + _STEPS_A_WAY * len(going)
            self._ways += len(going)
            if self.is_trial:
                self.watch(int(rolls.max()), self._work - began)
            going = going[~self._is_stopped(forms[going], rolls[going])]
        self._count(forms, marks, peaks, rolls, successes, tallies)

    def _led(self, marks: Marks, ways: Ints) -> tuple[Ints, Ints]:
        try:
            forms, counts = self._paths.lead(marks, ways)
        except LimitError as refusal:
            raise UncompiledError(str(refusal)) from refusal
        if self._forms.beyond in forms:
            raise UncompiledError("A track has run on too far.")
        return forms, counts

    def _drawn(self, forms: Ints) -> Ints:
        """A way from each form. One running sum of all their chances serves for every form."""
        first, chances = self._paths.starts.all.take(forms), self._paths.chances.all
        if len(self._sums) <= len(chances):
            self._sums = np.append(0, chances.cumsum())
        last = first + self._paths.counts.all.take(forms) - 1
        drawn = self._sums.searchsorted(self._sums.take(first) + self._chance.random(len(forms)))
        return np.asarray((drawn - 1).clip(first, last))

    def _is_stopped(self, forms: Ints, rolls: Ints) -> Ints:
        """Where a move is due, and all the rolls allowed have been made."""
        stopped = np.zeros(len(forms), bool)
        if rolls.max() >= self.limit:
            for form in np.unique(forms).tolist():
                if (topic := self._forms.forms[form].topic) and topic.about == "move":
                    stopped |= (forms == form) & (rolls >= self.limit)
        return stopped

    def _count(
        self,
        forms: Ints,
        marks: Marks,
        peaks: Marks,
        rolls: Ints,
        successes: Ints,
        tallies: Tallies,
    ) -> None:
        rules, board = self._rules, self._forms.board
        for form, count in tallied(forms).items():
            stop = self._forms.forms[form].outcome or self._forms.forms[form].topic
            assert stop
            endings = stop.endings
            is_over = any(endings) if rules.ends == "first" else all(endings)
            tallies.add_story(endings, count)
            tallies.lengths += tallied(rolls[forms == form]) if is_over else Counter()
        for seat, own in enumerate(tallies.seats):
            own.successes += tallied(successes[seat])
            for name, track in rules.tracks.items():
                values = tallied(board.track(seat, name, marks))
                if not track.shared:
                    own.tracks[name] += values
                    for peak, count in tallied(board.track(seat, name, peaks)).items():
                        own.add_peak(rules, name, peak, count)
                elif not seat:
                    tallies.shared[name] += values
