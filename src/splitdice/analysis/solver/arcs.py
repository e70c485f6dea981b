"""How a story goes under a fixed strategy: its endings, its length and its successes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from math import nan
from typing import TYPE_CHECKING, Any

from splitdice.analysis.roll.playing import Playing
from splitdice.analysis.solver import solo
from splitdice.analysis.solver.arithmetic import Number
from splitdice.analysis.solver.earning import Earnings
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.grids import NEGLIGIBLE, Followed, Totals
from splitdice.analysis.solver.lengths import Lengths, quantiles_at_a_glance, story_lengths
from splitdice.analysis.solver.numerics.flows import Flow
from splitdice.analysis.solver.solving import solved
from splitdice.errors import LimitError
from splitdice.results import Headline, Result
from splitdice.rulebook.rules import Rules

if TYPE_CHECKING:
    from splitdice.analysis.solver.general.solution import Solution


@dataclass(frozen=True)
class Arc(Result):
    """The first seat's story. Chances and means are Fractions if exact, and otherwise floats."""

    strategy: str
    start: dict[str, int]
    endings: dict[str, Number]
    """The chance of each ending that can happen, likeliest first."""
    never: Number
    """The chance that this character reaches no ending."""
    rolls: Number | None
    """The mean number of rolls, or None if that is infinite."""
    successes: Number | None
    """The mean number of successes. None is infinite, and NaN is past the budget."""
    states: int
    note: str
    """What it takes for granted, if anything."""
    _rules: Rules = field(repr=False, compare=False)
    _find_lengths: Callable[[], Lengths] = field(repr=False, compare=False)
    method: str = "solved"
    by_others: Number = 0
    """The part of `never` in which the game is over, since another seat has reached an ending."""
    _glance: Callable[[], tuple[int, ...]] = field(default=tuple, repr=False, compare=False)
    """The quantiles of `lengths` for much less work, or nothing."""

    @cached_property
    def lengths(self) -> Lengths:
        """The distribution of the number of rolls. It costs more than all the rest, so it waits."""
        return self._find_lengths()

    @cached_property
    def _quantiles(self) -> tuple[int | None, ...]:
        if "lengths" not in vars(self) and (found := self._glance()):
            return found
        return self.lengths.low, self.lengths.median, self.lengths.high

    def _figures(self) -> dict[str, Any]:
        """The keys that best play and tuning give too."""
        low, median, high = self._quantiles
        return {
            "game": self._rules.id,
            "method": self.method,
            "strategy": self.strategy,
            "from": self.start,
            "endings": self.endings,
            "never": self.never,
            **({"by_others": self.by_others} if self.by_others else {}),
            "rolls": self.rolls,
            "successes": self.successes,
            "median": median,
            "range": [low, high],
        }

    def _document(self) -> dict[str, Any]:
        spans = [{"from": first, "to": last, "p": p} for first, last, p in self.lengths.spans]
        return self._figures() | {"lengths": spans, "later": self.lengths.later, "note": self.note}

    def _headlines(self) -> list[Headline]:
        return [
            *(
                Headline(name, chance, is_chance=True)
                for name, chance in sorted(self.endings.items())
            ),
            Headline("never", self.never, is_chance=True),
            Headline("rolls", self.rolls),
            *[Headline("successes", self.successes)] * self._rules.can_succeed,
        ]


def arc_in(match: Match, *, exact: bool = False, most_states: int | None = None) -> Arc:
    """Follow the first seat to an ending. A story past `most_states` is refused."""
    story = solved(match, Followed, exact=exact, most_states=most_states)
    if not isinstance(story, Followed):
        return told_of(story, exact=exact)
    arc = told(story.found, story.surveyor.playing, match.earnings, str(match.playing.strategy))
    if story.surveyor.weighs_successes:
        return arc
    note = f"{arc.note} Successes are not counted, since the roll has too many dice for that."
    return replace(arc, successes=nan, note=note.strip())


def told_of(solution: "Solution", *, exact: bool = False) -> Arc:
    from splitdice.analysis.solver.general.stories import Stories

    match = solution.match
    stories = Stories(solution.graph, solution.play, exact=True) if exact else solution.stories
    endings: dict[str, Any] = {}
    never: Any = Fraction(0) if exact else 0.0
    escaping: Any = 0
    by_others: Any = 0
    for outcome, chance in stories.outcomes.items():
        if outcome and not outcome.endings:
            escaping = chance
        elif ending := outcome and outcome.endings[0]:
            endings[ending] = endings.get(ending, 0) + chance
        else:
            never += chance
            if outcome and match.rules.ends == "first" and any(outcome.endings):
                by_others += chance
    if exact and escaping:
        raise LimitError(
            "An exact answer needs both a min and a max on each track. Give them, or leave out "
            "--exact."
        )
    escapes = escaping > NEGLIGIBLE
    return Arc(
        strategy=f"best:{match.aim}" if match.aim else str(match.playing.strategy),
        start=match.start,
        endings=_likeliest_first(endings),
        never=never + escaping if escapes else never,
        rolls=None if escapes else stories.rolls,
        successes=None if escapes and stories.successes else stories.successes,
        states=solution.states,
        note=solo.noted(solution),
        _rules=match.rules,
        by_others=by_others,
        _find_lengths=stories.lengths,
        _glance=stories.quantiles,
    )


def told(flow: Flow, playing: Playing, earnings: Earnings, strategy: str) -> Arc:
    endings, never, rolls, successes = Totals.of(flow)
    return Arc(
        strategy=strategy,
        start=playing.shown_start,
        endings=_likeliest_first(endings),
        never=never,
        rolls=rolls,
        successes=successes,
        states=flow.chain.grid.size,
        note=solo.assumed(playing, earnings),
        _rules=playing.rules,
        _find_lengths=partial(
            story_lengths, flow.chain, flow.passing, float(sum(endings.values()))
        ),
        _glance=partial(quantiles_at_a_glance, flow.chain, flow.passing),
    )


def _likeliest_first(endings: dict[str, Number]) -> dict[str, Number]:
    return dict(sorted(endings.items(), key=lambda item: (-round(float(item[1]), 12), item[0])))
