"""A game solved: what any position is worth, and how to answer any choice."""

from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from math import isclose
from typing import Any, NamedTuple

import numpy as np

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.general.board import Marks
from splitdice.analysis.solver.general.compiler import Compiler
from splitdice.analysis.solver.general.forms import (
    FORM_BITS,
    FORM_MASK,
    HIGH,
    ROLL,
    Way,
)
from splitdice.analysis.solver.general.graph import Graph, explore
from splitdice.analysis.solver.general.idling import check_can_end
from splitdice.analysis.solver.general.levels import Play
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.general.stories import Stories
from splitdice.analysis.solver.general.valuing import best_play, gains_of
from splitdice.analysis.steps.mixing import Floats, Mix, Standoff
from splitdice.engine.steps.nodes import Choice, Part, Position
from splitdice.engine.steps.script import COUNTERPART, MOVER
from splitdice.errors import LimitError, NotFoundError

_HORIZONS = (32, 64, 128, 256, 512, 1_024, 2_048, 4_096)


class UnreachedError(NotFoundError):
    """A position that the game which was solved never comes to. Solve it from there."""

    def __init__(self) -> None:
        super().__init__("No story gets there from this start. Solve from there instead.")


class Weighed(NamedTuple):
    option: Any
    """As the `Choice` gave it."""
    worth: float
    """The aim's value once it is taken, which may be infinite."""
    odds: float
    """The chance that best play takes it."""


class Solution:
    """Values are in the aim's own terms, from here on: rolls and successes already made are not
    counted. Positions may come from any interpreter of the same rules and seats."""

    def __init__(self, graph: Graph, play: Play) -> None:
        self.graph, self.play, self.gains = graph, play, gains_of(graph.forms.match)
        self.forms, self.board, self.match = graph.forms, graph.board, graph.forms.match
        self._cycles = (0,) * self.match.players

    @cached_property
    def stories(self) -> Stories:
        return Stories(self.graph, self.play)

    @property
    def error(self) -> float:
        return self.play.error

    @property
    def states(self) -> int:
        """The positions between moves."""
        topics = (form.topic for form in self.forms.forms)
        is_between = np.array([bool(topic and topic.about == "move") for topic in topics])
        return int(is_between[self.graph.form_of].sum())

    def value(self, at: Position | None = None) -> float:
        """What the first seat can make sure of, from the start or from anywhere that it leads."""
        at = at or self.forms.start
        if at.part and at.part.is_secret:
            return self._secret_worths(at, [at])[0]
        return self._worths([self.forms.way_at(at)], self._marks(at))[0]

    def covers(self, at: Position) -> bool:
        with suppress(UnreachedError):
            return self.value(at) is not None
        return False

    def weigh(self, at: Position, choice: Choice[Any]) -> list[Weighed]:
        """Every option of the choice at a position, in its own order. Outside a step by both, one
        has all the odds. Within one, nothing of the other side's part is looked at."""
        options = list(choice.options())
        if choice.about == "inputs":
            options = self.forms.habits.open_inputs(at, choice)
        thens = [choice.then(option) for option in options]
        if at.part and at.part.is_secret:
            worths, odds = self._secret_worths(at, thens), self._secret_odds(at, thens)
        else:
            ways = [self.forms.way_at(then) for then in thens]
            marks = np.hstack([self._marks(then) for then in thens])
            worths, odds = self._worths(ways, marks), self._taken(at, ways, marks)
        if not any(odds):
            sign = self.match.leaning(choice.seat) or 1
            best = max(range(len(options)), key=lambda place: sign * worths[place])
            odds = [float(place == best) for place in range(len(options))]
        return [Weighed(*one) for one in zip(options, worths, odds, strict=True)]

    def exactly(self, at: Position) -> Fraction:
        """The same value, where it is finite: that of the play which was found in floats."""
        keys, (tally,) = self.graph.follow([self.forms.way_at(at)], self._marks(at))
        if (node := int(self.graph.find(keys)[0])) < 0 or (at.part and at.part.is_secret):
            raise LimitError("This can be solved only in floats. Leave out --exact.")
        assert self.match.aim
        stories = Stories(self.graph, self.play, node, exact=True)
        prizes = (chance * one.prize for one, chance in stories.outcomes.items() if one)
        counted = {"rolls": stories.rolls, "successes": stories.successes}
        return Fraction(counted.get(self.match.aim.measure) or sum(prizes)) + int(self.gains[tally])

    def edge_worths(self, node: int) -> Floats:
        edges = slice(self.graph.firsts[node], self.graph.firsts[node + 1])
        worths = self.play.values[self.graph.targets[edges]] + self.gains[self.graph.tallies[edges]]
        return np.asarray(worths)

    def _marks(self, at: Position) -> Marks:
        if (marks := self.board.marks(at)) is None:
            raise UnreachedError
        return marks

    def _worths(self, ways: list[Way], marks: Marks) -> list[float]:
        keys, tallies = self.graph.follow(ways, marks)
        found = zip(keys.tolist(), self.graph.find(keys).tolist(), strict=True)
        values = [self._unmet(key) if node < 0 else self.play.values[node] for key, node in found]
        return list((values + self.gains[tallies]).tolist())

    def _unmet(self, key: int) -> float:
        """A node within a move that the graph does not have, such as one with an input that the
        GM has set, is worked out from those that it leads to."""
        form = self.forms.forms[key & FORM_MASK]
        if form.outcome:
            return form.outcome.prize
        if form.topic and form.topic.about == "move":
            raise UnreachedError
        marks = self.board.decode(np.array([key >> FORM_BITS]))
        worths = np.array(self._worths(list(form.ways), marks))
        if form.standoff:
            return _mean(form.standoff.chances(form.standoff.solve(worths)), worths)
        if form.kind == ROLL:
            return _mean(np.array(form.chances), worths)
        return float(worths.max() if form.kind == HIGH else worths.min())

    def _taken(self, at: Position, ways: list[Way], marks: Marks) -> list[float]:
        """Among options of equal worth, only the one that was solved is sure to get anywhere."""
        (node,) = self.graph.find(
            self.graph.follow([self.forms.way_at(at)], self._marks(at))[0]
        ).tolist()
        odds = [0.0] * len(ways)
        if node >= 0 and self.graph.form(node).topic:
            edge = self.graph.firsts[node] + self.play.picks[node]
            keys, tallies = self.graph.follow(ways, marks)
            is_taken = keys == self.graph.keys[self.graph.targets[edge]]
            for place in (is_taken & (tallies == self.graph.tallies[edge])).nonzero()[0][:1]:
                odds[place] = 1
        return odds

    def _standoff(self, at: Position) -> tuple[Standoff, Mix, Floats, bool]:
        """The step by both that is under way, and whether the side at work wants the most."""
        assert at.part
        begun, marks = at._replace(part=None), self._marks(at)
        side, seats = at.part.side, (at.turn, self.forms.game.gm if at.other is None else at.other)
        (key,) = self.graph.follow([self.forms.way_at(begun)], marks)[0].tolist()
        form, (node,) = (
            self.forms.forms[key & FORM_MASK],
            self.graph.find(np.array([key])),
        )
        is_high = self.match.leaning(seats[side]) >= 0
        if form.standoff and node >= 0:
            return form.standoff, self.play.mixes[node], self.edge_worths(node), is_high
        roots = (begun._replace(part=Part(one, is_secret=True)) for one in (MOVER, COUNTERPART))
        mover, other = (self.forms.secret(self.forms.secretly(root).target) for root in roots)
        ways = [
            self.forms.revealed(begun, one, two, self._cycles)
            for one in mover.ends
            for two in other.ends
        ]
        table = np.arange(len(ways)).reshape(len(mover.ends), -1)
        is_turned = is_high == (side == COUNTERPART)
        high, low, table = (other, mover, table.T) if is_turned else (mover, other, table)
        standoff = Standoff(high, low, tuple(map(tuple, table.tolist())))
        worths = np.array(self._worths(ways, marks))
        return standoff, standoff.solve(worths), worths, is_high

    def _secret_worths(self, at: Position, thens: list[Position]) -> list[float]:
        """Against the other side's own mixed strategy."""
        standoff, mix, worths, is_high = self._standoff(at)
        if is_high:
            own, values = standoff.high, standoff.high_reply(worths, mix.low)[0]
        else:
            own, values = standoff.low, standoff.low_reply(worths, mix.high)[0]
        known = dict(zip(own.nodes, values.tolist(), strict=True))

        def worth(number: int) -> float:
            form = self.forms.forms[number]
            if number in known:
                return float(known[number])
            if not form.ways:
                raise UnreachedError
            ahead = np.array([worth(way.target) for way in form.ways])
            if form.kind == ROLL:
                return _mean(np.array(form.chances), ahead)
            return float(ahead.max() if is_high else ahead.min())

        return [worth(self.forms.secretly(then).target) for then in thens]

    def _secret_odds(self, at: Position, thens: list[Position]) -> list[float]:
        standoff, mix, _, is_high = self._standoff(at)
        own, every = (standoff.high, mix.high) if is_high else (standoff.low, mix.low)
        number = self.forms.secretly(at).target
        if number not in own.nodes or self.forms.forms[number].topic is None:
            return [0] * len(thens)
        shares = every[own.nodes.index(number) - len(own.ends)].tolist()
        left = dict(zip(self.forms.forms[number].ways, shares, strict=True))
        return [left.pop(self.forms.secretly(then), 0) for then in thens]


def solve(match: Match, start: Position | None = None, most: int | None = None) -> Solution:
    """Solve a game from its own start, or from `start`. One with over `most` transitions is
    refused. A track with no bound is followed ever further, until that changes nothing."""
    last, most = list[float](), most or budgets.WAYS
    for horizon in _HORIZONS:
        forms = Compiler(match, start, horizon, most)
        graph = explore(forms, most)
        found = Solution(graph, best_play(graph))
        if not graph.passes_horizon:
            return found
        check_can_end(match)
        figures = [found.value()] if match.aim else _figures(found.stories)
        if last and len(last) == len(figures) and all(map(_agree, last, figures)):
            return found
        last = figures
        if len(graph.targets) > budgets.FACTORED_WAYS:
            break
    raise budgets.boundless(graph.board.boundless)


def _figures(stories: Stories) -> list[float]:
    ends = sorted(
        (str(one), float(p)) for one, p in stories.outcomes.items() if one and one.endings
    )
    return [float(stories.rolls or 0), *(chance for _, chance in ends)]


def _agree(one: float, other: float) -> bool:
    return isclose(one, other, rel_tol=1e-11, abs_tol=1e-14)


def _mean(chances: Floats, worths: Floats) -> float:
    return float(chances[chances > 0] @ worths[chances > 0])
