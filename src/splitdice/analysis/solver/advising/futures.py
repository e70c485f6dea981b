"""What an option in hand is worth, once best play has taken the story on from it."""

from collections import OrderedDict
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cache, cached_property
from math import inf, isinf
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from msgspec import json
from msgspec.structs import replace

from splitdice.analysis.budgets import check_roll
from splitdice.analysis.roll import general, outcomes
from splitdice.analysis.roll.general import Again
from splitdice.analysis.roll.options import Candidate
from splitdice.analysis.roll.playing import Playing
from splitdice.analysis.roll.throws import Throws
from splitdice.analysis.solver import earning
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.grids import Optimised, on_a_grid
from splitdice.analysis.solver.numerics.optimum import Optimum
from splitdice.analysis.solver.states.shifts import Displacement, shift_of
from splitdice.analysis.solver.states.turns import BARRED
from splitdice.dice.die import Dice
from splitdice.mechanics import tracking
from splitdice.mechanics.resolve import Resolution, Situation
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.aims import Aim, ending_names

_SOLUTIONS_KEPT = 32
_STATES_KEPT = 2_000_000


class Merit(NamedTuple):
    worth: Any
    """More is better, so for the shortest story it is negative. It may be infinite."""
    wish: Any
    """Where play can stall, only the policy tells an option that gets on from one that waits."""
    success: Any
    """The chance that this roll succeeds, which decides where the aim cannot."""


def highest(merits: Iterable[Merit]) -> Merit:
    listed = list(merits)
    top = max(merit.worth for merit in listed)
    return Merit(top, *max((one.wish, one.success) for one in listed if alike(one.worth, top)))


def alike(first: Any, second: Any) -> bool:
    """Whether two worths are equal, but for rounding."""
    if isinstance(first, float) and isinstance(second, float) and not isinf(second):
        return abs(first - second) <= 1e-12 * abs(second)
    return bool(first == second)


def mean(merits: Iterable[tuple[Merit, Fraction]]) -> Merit:
    shares = ([part * chance for part in merit] for merit, chance in merits)
    return Merit(*map(sum, zip(*shares, strict=True)))


class Future:
    """The story after the move in hand, which is the first of the cycle of `playing`."""

    def __init__(self, playing: Playing, aim: Aim, earnings: earning.Earnings, exact: bool) -> None:
        self._playing, self._aim, self._earnings, self._exact = playing, aim, earnings, exact
        self._number = Fraction if exact else float
        self._rules = playing.rules
        self._gifts = earning.gifts(earnings).chances()
        self._merits: dict[tuple[Values, Displacement | None, bool], Merit] = {}
        self._endless = aim.kind == "successes" and not ending_names(playing.rules)

    def of_option(self, now: Situation, resolution: Resolution) -> Merit:
        usual = now.move == self._playing.cycle[0].move
        shift = shift_of(resolution, self._rules.tracks) if usual else None
        return self.of_result(resolution.after, resolution.reading.success, shift)

    def of_result(self, values: Values, success: bool, shift: Displacement | None = None) -> Merit:
        """A roll that leaves the tracks at `values`. `shift` finds it in the policy."""
        at_once = self._number(success)
        success = success and self._aim.kind == "successes"
        if self._endless:
            return Merit(inf, 0, at_once)
        if self._aim.ending and tracking.ending_at(self._rules, values) == self._aim.ending:
            return Merit(self._worth(values), inf, at_once)
        if (values, shift, success) not in self._merits:
            gain = success + self._aim.each_roll
            self._merits[values, shift, success] = mean(
                (
                    Merit(
                        gain + self._worth(tracking.after(self._rules, values, dict(gift))),
                        0 if shift is None else self._wish(shift.then(dict(gift)), success),
                        0,
                    ),
                    chance,
                )
                for gift, chance in self._gifts.items()
            )
        return self._merits[values, shift, success]._replace(success=at_once)

    def of_roll(self, now: Situation) -> outcomes.Method[Merit]:
        """A move whose dice are not yet thrown."""
        job = outcomes.choices(now, lambda one: self._of(now, one), self._reads)

        def work() -> Merit:
            merits: dict[int, Merit] = {}
            for place, throw in reversed(list(enumerate(job.work()))):
                merits[place] = mean(
                    (highest(merits[e.place] if isinstance(e, Again) else e for e in menu), chance)
                    for menu, chance in throw.chances().items()
                )
            return merits[0]

        return outcomes.Method(job.cost, work)

    def of_throws(self, now: Situation, stayings: Iterable[Dice]) -> list[Merit]:
        """For each set of dice that stay, throwing the rest of the pool to join them."""
        throws = Throws(now, self._reads)
        check_roll(general.cost(throws, picking=True))
        offers = general.Offers(throws, lambda one: self._of(now, one))

        @cache
        def thrown(stage: int, staying: Dice) -> Merit:
            rolls = throws.rolls(stage, staying).by(lambda dice: landed(stage, dice))
            return mean(rolls.chances().items())

        @cache
        def landed(stage: int, dice: Dice) -> Merit:
            again = (thrown(stage + 1, staying) for staying in throws.stayings(stage, dice))
            return highest([*offers.menu(stage, dice), *again])

        return [thrown(0, throws.merged(staying)) for staying in stayings]

    def _of(self, now: Situation, option: Candidate) -> Merit:
        return self.of_option(now, option.resolution)

    @property
    def _reads(self) -> list[str]:
        changes = [] if self._endless else [f"change.{track}" for track in self._rules.tracks]
        return [*changes, "success"]

    @cached_property
    def _here(self) -> tuple[Optimum, int]:
        return _solution(self._playing, self._aim, self._earnings, self._exact)

    def _worth(self, values: Values) -> Any:
        if ending := tracking.ending_at(self._rules, values):
            return self._number(ending == self._aim.ending)
        solved, cycle = self._here[0], self._playing.cycle
        state = solved.choices.state_at(values, 1 % len(cycle))
        if state is None:
            onward = replace(self._playing, start=values, cycle=cycle[1:] + cycle[:1])
            solved, state = _solution(onward, self._aim, self._earnings, self._exact)
        value = solved.value(state)
        return self._aim.sign * (inf if value is None else value)

    def _wish(self, shift: Displacement, success: bool) -> Any:
        solved, state = self._here
        shift, options = shift.only(solved.grid.tracks), solved.choices.options
        if solved.tie_breaks is None:
            return int(solved.grid.one_way and solved.choices.plain and not shift.still)
        places = [
            n for n, one in enumerate(options) if one.shift == shift and one.success <= success
        ]
        least = BARRED if solved.endless[state] else 0
        return float(np.max(solved.tie_breaks[places, state], initial=least))


_solutions: OrderedDict[tuple[Hashable, Values], Optimum] = OrderedDict()
_solutions_lock = Lock()


def _solution(
    playing: Playing, aim: Aim, earnings: earning.Earnings, exact: bool
) -> tuple[Optimum, int]:
    """A solution that covers the start of `playing`, and its state there."""
    tracks = json.encode(playing.rules.tracks)
    cycle = tuple((tactics.move, tactics.inputs) for tactics in playing.cycle)
    question, values = (tracks, cycle, tuple(earnings.items()), aim, exact), playing.start
    with _solutions_lock:
        for key, solved in _solutions.items():
            # A boundless track was followed far enough only for the start it was solved from.
            boundless = solved.grid.cut_short or earning.hoards(playing, earnings)
            fits = key[0] == question and (key[1] == values or not boundless)
            if fits and (state := solved.choices.state_at(values)) is not None:
                _solutions.move_to_end(key)
                return solved, state
    solved = on_a_grid(Match(playing, aim, earnings=earnings), Optimised, exact=exact).found
    with _solutions_lock:
        _solutions[question, values] = solved
        while len(_solutions) > 1 and (
            len(_solutions) > _SOLUTIONS_KEPT
            or sum(kept.grid.size for kept in _solutions.values()) > _STATES_KEPT
        ):
            _solutions.popitem(last=False)
    return solved, solved.grid.start
