"""Best play: the most that a clever player can get from the rules, and how."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import isinf
from typing import TYPE_CHECKING, Any

from splitdice.analysis.solver import solo
from splitdice.analysis.solver.arcs import Arc, told, told_of
from splitdice.analysis.solver.arithmetic import Number
from splitdice.analysis.solver.budgets import TooBigError
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.grids import Optimised
from splitdice.analysis.solver.policies.conduct import Conduct
from splitdice.analysis.solver.policies.policy import Policy
from splitdice.analysis.solver.solving import solved
from splitdice.results import Headline, Result
from splitdice.rulebook.rules import Rules

if TYPE_CHECKING:
    from splitdice.analysis.solver.general.solution import Solution
    from splitdice.analysis.solver.general.telling import Guide


@dataclass(frozen=True)
class Best(Result):
    """What best play for an aim comes to."""

    aim: str
    start: dict[str, int]
    value: Number | None
    """What the first seat can make sure of: a mean or a chance. None if it is infinite."""
    policy: "Policy | Guide"
    states: int
    note: str
    """What it takes for granted, if anything."""
    _rules: Rules = field(repr=False, compare=False)
    _find_arc: Callable[[], Arc] = field(repr=False, compare=False)
    method: str = "solved"

    @cached_property
    def arc(self) -> Arc:
        """How stories go under the policy. It is worked out when first read."""
        return self._find_arc()

    def _document(self) -> dict[str, Any]:
        story = {}
        with suppress(TooBigError):
            story = self.arc._figures()
        return story | {
            "game": self._rules.id,
            "method": self.method,
            "aim": self.aim,
            "strategy": f"best:{self.aim}",
            "from": self.start,
            "value": self.value,
            "inputs": self.policy.inputs(),
            "order": self.policy.order(),
            "summary": self.policy.summary(),
            "note": self.note,
            "map": self.policy.map(),
        }

    def _headlines(self) -> list[Headline]:
        return [Headline("value", self.value, is_chance=self.aim.startswith("ending:"))]


def best_in(match: Match, *, exact: bool = False, most_states: int | None = None) -> Best:
    found = solved(match, Optimised, exact=exact, most_states=most_states)
    if isinstance(found, Optimised):
        return _of_a_grid(match, found, exact)
    return _of_a_graph(match, found, exact)


def _of_a_graph(match: Match, solution: "Solution", exact: bool) -> Best:
    from splitdice.analysis.solver.general.telling import Guide

    value: Number | None = None if isinf(found := solution.value()) else found
    if exact and value is not None:
        value = solution.exactly(solution.forms.start)
    return Best(
        aim=str(match.aim),
        start=match.start,
        value=value,
        policy=Guide(solution),
        states=solution.states,
        note=solo.noted(solution),
        _rules=match.rules,
        _find_arc=partial(told_of, solution, exact=exact),
    )


def _of_a_grid(match: Match, story: Optimised, exact: bool) -> Best:
    conduct, playing = Conduct(story.found, exact=exact), story.surveyor.playing
    return Best(
        aim=str(match.aim),
        start=match.start,
        value=story.found.value(story.grid.start),
        policy=Policy(conduct),
        states=story.grid.size,
        note=solo.assumed(match.playing, match.earnings),
        _rules=match.rules,
        _find_arc=lambda: told(conduct.flow, playing, match.earnings, f"best:{match.aim}"),
    )
