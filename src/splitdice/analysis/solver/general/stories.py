"""How stories go once every decision is settled: where they end, and how long they take."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.arithmetic import Number
from splitdice.analysis.solver.general.forms import MIXED, MOVED, OVER, ROLL, SUCCEEDED, Stop
from splitdice.analysis.solver.general.graph import Graph
from splitdice.analysis.solver.general.levels import Play
from splitdice.analysis.solver.general.linking import closed, factored, loops
from splitdice.analysis.solver.general.paths import Ints
from splitdice.analysis.solver.lengths import Lengths, Span
from splitdice.analysis.steps.mixing import Floats
from splitdice.errors import LimitError

if TYPE_CHECKING:
    from splitdice.analysis.solver.general.visiting import Passage

_EXACT_STEPS = 2_000_000
_LENGTH_STEPS = 30_000_000
_STEPS_A_ROLL = 1_500
_COMPILED_STEPS = 10
_UNLISTED = 1e-12


class Stories:
    """The nodes that play comes to from `root`. The figures are Fractions if `exact`."""

    def __init__(self, graph: Graph, play: Play, root: int = 0, *, exact: bool = False) -> None:
        self._graph, self._exact = graph, exact
        self._is_big = len(graph.targets) > budgets.COMPILED_WAYS and not exact
        if self._is_big and not play.mixes:
            from splitdice.analysis.solver.general.visiting import reached

            (self.nodes,) = reached(graph.firsts, graph.targets, graph.kinds, play.picks).nonzero()
        else:
            self.nodes = _reached(graph, play, root)
        places, size = np.empty(graph.size, np.int32), len(self.nodes)
        places[self.nodes] = own = np.arange(size, dtype=np.int32)
        edges, counts = graph.edges(self.nodes)
        (taken,) = (chances := play.weights(graph, self.nodes, counts)).nonzero()
        tails, edges, chances = own.repeat(counts)[taken], edges[taken], chances[taken]
        heads, tallies = places[graph.targets[edges]], graph.tallies[edges]
        self._tails, self._heads, self._chances = tails, heads, chances
        self._is_over = graph.kinds[self.nodes] == OVER
        labels = self._passage.loops if self._is_big else loops(tails, heads, size)
        self._is_trap = closed(tails, heads, labels) & ~self._is_over
        self._for_ever = int(np.bitwise_or.reduce(tallies[self._is_trap[tails]], initial=0))
        live = ~self._is_trap[tails] if self._is_trap.any() else slice(None)
        self._tails, self._heads, self._tallies = tails[live], heads[live], tallies[live]
        self._chances, self._edges = chances[live], edges[live]
        if self._is_big and self._is_trap.any():
            del self._passage

    @cached_property
    def visits(self) -> Any:
        """The mean for each of `nodes`. A loop that is never left counts only arrivals."""
        if self._exact:
            return self._exact_visits()
        if self._is_big and (found := self._passage.visits()) is not None:
            return found
        start = np.eye(1, len(self.nodes))[0]
        return self._factors(np.ones(len(self._tails), bool)).solve(start, "T")

    @cached_property
    def outcomes(self) -> dict[Stop | None, Number]:
        """The chance of each way for a game to stop. None is going on for ever."""
        found: defaultdict[Stop | None, Any] = defaultdict(int)
        forms = self._graph.form_of[self.nodes]
        for form in np.unique(forms[self._is_over]).tolist():
            found[self._graph.forms.forms[form].outcome] += self.visits[forms == form].sum()
        if self._is_trap.any():
            found[None] = self.visits[self._is_trap].sum()
        whole = sum(found.values())
        return {outcome: self._plain(chance / whole) for outcome, chance in found.items()}

    @property
    def rolls(self) -> Number | None:
        return self._mean(MOVED)

    @property
    def successes(self) -> Number | None:
        return self._mean(SUCCEEDED)

    def lengths(self, until: float = 1) -> Lengths:
        """A move of the first seat's at a time, for as long as the budget lasts, or `until` that
        share of the stories has ended."""
        ended, done, left = list[float](), 0.0, 1.0
        moves = _LENGTH_STEPS // (len(self.nodes) + _STEPS_A_ROLL)
        for share, left in islice(
            self._moves(), moves * _COMPILED_STEPS if self._is_big else moves
        ):
            ended.append(share)
            done += share
            if left < _UNLISTED or done > until:
                break
        sums = list(accumulate(ended))
        low, median, high = (
            next((rolls for rolls, done in enumerate(sums) if done >= share - _UNLISTED), None)
            for share in (0.1, 0.5, 0.9)
        )
        first = next((rolls for rolls, chance in enumerate(ended) if chance), len(ended))
        spans = tuple(Span(rolls, rolls, ended[rolls]) for rolls in range(first, len(ended)))
        later = 1 - float(self.outcomes.get(None, 0)) - done
        return Lengths(low, median, high, spans, max(0, min(left, later)))

    def quantiles(self) -> tuple[int, ...]:
        """Those of `lengths`, without its long tail. Nothing, if one of them is not known."""
        found = self.lengths(until=0.9)
        return () if found.high is None else (found.low or 0, found.median or 0, found.high)

    def _moves(self) -> Iterator[tuple[float, float]]:
        """For each in turn, the share of stories that ends before it does, and that goes on."""
        counted, (ends,) = self._tallies & MOVED > 0, self._is_over.nonzero()
        if self._is_big:
            yield from self._passage.stages(counted, ends)
            return
        tails, heads, chances = self._tails[counted], self._heads[counted], self._chances[counted]
        between, mass = self._factors(~counted), np.eye(1, len(self.nodes))[0]
        while True:
            passed = between.solve(mass, "T")
            mass = np.bincount(heads, passed[tails] * chances, len(mass)).astype(float)
            yield float(passed[ends].sum()), float(mass.sum())

    @cached_property
    def _passage(self) -> "Passage":
        from splitdice.analysis.solver.general.visiting import Passage

        return Passage(self._tails, self._heads, self._chances, len(self.nodes))

    def _mean(self, bit: int) -> Number | None:
        if self._for_ever & bit:
            return None
        counted = self._tallies & bit > 0
        chances = self._fractions if self._exact else self._chances
        return self._plain((self.visits[self._tails[counted]] * chances[counted]).sum())

    def _plain(self, number: Any) -> Number:
        return Fraction(number) if self._exact else float(number)

    def _factors(self, used: Any) -> Any:
        tails, heads, chances = self._tails, self._heads, self._chances
        leaving = np.bincount(tails, chances * ~(used & (tails == heads)), len(self.nodes))
        leaving = np.where(self._is_over | self._is_trap, 1.0, leaving)
        return factored(tails[used], heads[used], chances[used], leaving)

    @cached_property
    def _fractions(self) -> Ints:
        graph, found = self._graph, []
        for node, edge in zip(self.nodes[self._tails].tolist(), self._edges.tolist(), strict=True):
            form = graph.form(node)
            if form.kind == MIXED:
                raise LimitError("A mixed strategy is solved in floats. Leave out --exact.")
            weights = form.weights[edge - graph.firsts[node] :][:1] if form.kind == ROLL else (1,)
            found.append(Fraction(weights[0], sum(form.weights) or 1))
        return np.array(found, object)

    def _exact_visits(self) -> Floats:
        """Take out a node at a time, from the last, and pass its arrivals to those before it."""
        size, steps = len(self.nodes), 0
        into: list[dict[int, Fraction]] = [defaultdict(Fraction) for _ in range(size)]
        onward: list[set[int]] = [set() for _ in range(size)]
        links = zip(self._tails.tolist(), self._heads.tolist(), self._fractions, strict=True)
        for tail, head, chance in links:
            into[head][tail] += chance
            onward[tail].add(head)
        into[0][-1] = Fraction(1)
        is_left, order = [True] * size, self._removal_order()
        for node in order:
            stay, is_left[node] = 1 / (1 - into[node].pop(node, Fraction(0))), False
            sources = into[node] = {tail: chance * stay for tail, chance in into[node].items()}
            for head in (head for head in onward[node] if is_left[head]):
                passed = into[head].pop(node)
                for tail, chance in sources.items():
                    into[head][tail] += chance * passed
                    if tail >= 0:
                        onward[tail].add(head)
                steps += len(sources) * (1 + passed.denominator.bit_length() // 500) ** 2
                if steps > _EXACT_STEPS:
                    raise budgets.TooBigError(
                        "An exact answer is past the budget for a game of this size. Leave out "
                        "--exact, or shorten the tracks."
                    )
        found = {-1: Fraction(1)}
        for node in reversed(order):
            found[node] = sum((found[tail] * p for tail, p in into[node].items()), Fraction(0))
        return np.array([found[node] for node in range(size)], object)

    def _removal_order(self) -> list[int]:
        """Earlier loops first, so that a node outside any loop has only the start before it."""
        labels = loops(self._tails, self._heads, len(self.nodes))
        return list(np.argsort(-labels, kind="stable").tolist())


def _reached(graph: Graph, play: Play, root: int) -> Ints:
    is_met, fronts = np.zeros(graph.size, bool), [np.array([root])]
    while len(front := fronts[-1]):
        is_met[front] = True
        edges, counts = graph.edges(front)
        met = graph.targets[edges[play.weights(graph, front, counts) > 0]]
        fronts.append(np.unique(met[~is_met[met]]))
    return np.concatenate(fronts)
