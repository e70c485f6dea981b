"""The value of every node, from the end of the game back. Where nodes lead round to one another,
each side in turn improves its play, and what that comes to is solved as linear equations."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from splitdice.analysis.progress import tracked
from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.general.forms import HIGH, LOW, MIXED, ROLL
from splitdice.analysis.solver.general.graph import Graph
from splitdice.analysis.solver.general.linking import (
    closed,
    factored,
    leading_to,
    linked,
    links,
    loops,
)
from splitdice.analysis.solver.general.paths import Ints
from splitdice.analysis.steps.mixing import Floats, Mix, Standoff, mixes

_HASTE = 1 - 1e-11
"""Play is first found for someone who prefers a thing sooner by this much. Then going round for
ever is worse than an equal gain, and better than an equal loss, as it truly is."""
_GAIN = 1e-13
"""The share of a value by which an option must be better, so that rounding is never a reason."""
_VAST = 1e30
_FIRST_SWEEPS, _FIRST_LEAPS = 12, 8
_MIXING_ROUNDS = 4
_HASTES, _LEAPS, _CLOSE = [1 - 10.0**-digits for digits in (2, 4, 6, 8, 10, 12)], 20, 1e-10
_ROUNDING = 2e-16


@dataclass
class Play:
    """What each node is worth, and what is done there."""

    values: Floats
    picks: Ints
    """The way that is taken, counted from the node's first."""
    mixes: dict[int, Mix] = field(default_factory=dict)
    error: float = 0
    """The most by which a value may be wrong."""

    def weights(self, graph: Graph, nodes: Ints, counts: Ints) -> Floats:
        """The chance of each of the nodes' edges."""
        weights, starts, kinds = (
            graph.paths.chances.all[graph.ways(nodes, counts)],
            counts.cumsum() - counts,
            graph.kinds[nodes],
        )
        weights[(starts + self.picks[nodes])[(kinds == HIGH) | (kinds == LOW)]] = 1
        for place in (kinds == MIXED).nonzero()[0].tolist():
            mix = self.mixes[int(nodes[place])]
            weights[starts[place] :][: counts[place]] = standoff_at(graph, nodes[place]).chances(
                mix
            )
        return weights


def standoff_at(graph: Graph, node: int) -> Standoff:
    standoff = graph.form(node).standoff
    assert standoff
    return standoff


def solve(graph: Graph, prizes: Floats, gains: Floats) -> Play:
    """`gains` are by an edge's tally. A game that never ends is worth only what it gains."""
    budgets.check_size(int((graph.kinds == MIXED).sum()), budgets.SECRET_STEPS, "secret steps")
    budgets.check_size(len(graph.targets), budgets.FACTORED_WAYS * 5, "transitions")
    play = Play(prizes.copy(), np.zeros(graph.size, np.int32))
    places, floor = np.full(graph.size, -1), float(-min(prizes.min(), 0))
    for nodes in tracked(list(_levels(graph))[1:]):
        _Level(graph, play, nodes, gains, places, floor).solve()
    return play


def _levels(graph: Graph) -> Iterator[Ints]:
    """Nodes that lead only to earlier levels and round to themselves. The first is the ends."""
    owners = np.arange(graph.size).repeat(np.diff(graph.firsts))
    labels = loops(owners, graph.targets, graph.size)
    count = labels.max() + 1
    tails, heads = labels[owners], labels[graph.targets]
    before = links(heads[tails != heads], tails[tails != heads], count)
    members = links(labels, np.arange(graph.size), graph.size)
    waiting = np.bincount(before.indices, minlength=count)
    is_end = np.zeros(count, bool)
    is_end[labels[graph.firsts[1:] == graph.firsts[:-1]]] = True
    ready, traps = is_end.nonzero()[0], ((waiting == 0) & ~is_end).nonzero()[0]
    while len(ready) or len(traps):
        yield np.sort(linked(members, ready))
        freed, times = np.unique(linked(before, ready), return_counts=True)
        waiting[freed] -= times
        ready, traps = np.concatenate([freed[waiting[freed] == 0], traps]), traps[:0]


class _Level:
    def __init__(
        self, graph: Graph, play: Play, nodes: Ints, gains: Floats, places: Ints, floor: float
    ) -> None:
        self._graph, self._play, self._nodes, self._floor = graph, play, nodes, floor
        edges, self._counts = graph.edges(nodes)
        self._targets, self._gains = graph.targets[edges], gains[graph.tallies[edges]]
        self._starts, self._kinds = self._counts.cumsum() - self._counts, graph.kinds[nodes]
        self._owners = np.arange(len(nodes)).repeat(self._counts)
        places[nodes] = np.arange(len(nodes))
        self._heads = places[self._targets]
        places[nodes] = -1
        self._mixed = [
            (node, standoff_at(graph, node), slice(start, start + count))
            for node, start, count in zip(
                *(
                    one[self._kinds == MIXED].tolist()
                    for one in (nodes, self._starts, self._counts)
                ),
                strict=True,
            )
        ]
        self._stay = 1.0

    def solve(self) -> None:
        play = self._play
        play.mixes.update(self._mixes(self._worths(1)))
        if self._heads.max() < 0:
            self._sweep()
            worths = self._worths(1)
            gaps = (one.gap(worths[ways], play.mixes[node]) for node, one, ways in self._mixed)
            play.error += max(gaps, default=0)
            return
        if (self._kinds != ROLL).any():
            if self._mixed:
                self._leap(_HASTE, _FIRST_LEAPS)
            else:
                for _ in range(_FIRST_SWEEPS):
                    self._sweep()
            self._improve(_HASTE)
        self._improve(1)
        play.error += self._stay * _ROUNDING * self._scale()
        if self._mixed:
            self._certify()

    def _worths(self, haste: float) -> Floats:
        worths = self._play.values[self._targets]
        if haste < 1:
            worths = worths.clip(max=_VAST) * np.where(self._heads < 0, 1, haste)
        return np.asarray(worths + self._gains)

    def _mixes(self, worths: Floats) -> dict[int, Mix]:
        found = mixes((standoff, worths[ways]) for _, standoff, ways in self._mixed)
        return dict(zip((node for node, _, _ in self._mixed), found, strict=True))

    def _sweep(self) -> None:
        worths = self._worths(1)
        for kind in (HIGH, LOW):
            self._switch(kind, worths)
        self._play.values[self._nodes] = self._means(self._weights(), worths)

    def _weights(self) -> Floats:
        return self._play.weights(self._graph, self._nodes, self._counts)

    def _means(self, weights: Floats, worths: Floats) -> Floats:
        return np.add.reduceat(weights * np.where(weights > 0, worths, 0), self._starts)

    def _slack(self, values: Any) -> Any:
        return _GAIN * (np.minimum(abs(values), _VAST) + self._floor)

    def _switch(self, kind: int, worths: Floats) -> bool:
        """Take up the best option wherever it beats the one that is taken."""
        if not (is_theirs := self._kinds == kind).any():
            return False
        wanted = worths if kind == HIGH else -worths
        best = np.maximum.reduceat(wanted, self._starts)
        taken = wanted[self._starts + self._play.picks[self._nodes]]
        better = is_theirs & (best > taken + self._slack(taken))
        tops = np.where(wanted == best[self._owners], np.arange(len(wanted)), len(wanted))
        firsts = np.minimum.reduceat(tops, self._starts) - self._starts
        self._play.picks[self._nodes[better]] = firsts[better]
        return bool(better.any())

    def _reply(self, kind: int, worths: Floats) -> bool:
        """The same for all of one side's decisions, against the other's mixed strategies."""
        changed, play = self._switch(kind, worths), self._play
        for node, standoff, ways in self._mixed:
            high, low = play.mixes[node]
            if kind == HIGH:
                values, high = standoff.high_reply(worths[ways], low)
            else:
                values, low = standoff.low_reply(worths[ways], high)
            gain = (values[-1] - play.values[node]) * (1 if kind == HIGH else -1)
            if gain > self._slack(values[-1]) and np.isfinite(gain):
                play.mixes[node], changed = Mix(high, low), True
        return changed

    def _remix(self, worths: Floats) -> bool:
        changed, play = False, self._play
        found = self._mixes(worths)
        for node, standoff, ways in self._mixed:
            mix = found[node]
            sure = standoff.low_reply(worths[ways], mix.high)[0][-1]
            if sure > play.values[node] + 10 * self._slack(sure):
                play.mixes[node], changed = mix, True
        return changed

    def _answer(self, kind: int, haste: float) -> Floats:
        """One side's best reply to the other's play. Gives what each edge is then worth."""
        met: set[bytes] = set()
        while True:
            weights = self._weights()
            self._evaluate(weights, haste)
            worths = self._worths(haste)
            if (tried := weights.tobytes()) in met or not self._reply(kind, worths):
                return worths
            met.add(tried)

    def _improve(self, haste: float) -> None:
        """Hoffman and Karp's method. Only rounding could bring the same play round twice."""
        met: set[bytes] = set()
        for rounds in range(len(self._targets) + _MIXING_ROUNDS):
            worths = self._answer(LOW, haste)
            remixed = rounds < _MIXING_ROUNDS and self._remix(worths)
            if (tried := self._play.picks[self._nodes].tobytes()) in met and not remixed:
                return
            if not (self._switch(HIGH, worths) or remixed):
                return
            met.add(tried)

    def _certify(self) -> None:
        """The values are what the high side makes sure of. See what the low side holds it to, and
        while there is a gap, look for better play for each."""
        play, least = self._play, self._plan()
        play.mixes.update(self._mixes(self._worths(1)))
        most = self._against_best(HIGH)
        for haste in _HASTES:
            if _gap(least, most) <= _CLOSE * self._scale():
                break
            self._leap(haste, _LEAPS)
            least = max(least, self._against_best(LOW), key=_height)
            most = min(most, self._against_best(HIGH), key=_height)
        play.error += _gap(least, most)
        mixed = {node: Mix(mix.high, most.mixes[node].low) for node, mix in least.mixes.items()}
        self._adopt(
            Play(least.values, np.where(self._kinds == LOW, most.picks, least.picks), mixed)
        )

    def _leap(self, haste: float, times: int) -> None:
        """Both sides change at once, which is Newton's method. Where each can wait for the other
        to slip, improving in turn only creeps, and this gets there."""
        values, nodes, last = self._play.values, self._nodes, np.inf
        for _ in range(times):
            before, worths = values[nodes].clip(max=_VAST), self._worths(haste)
            for kind in (HIGH, LOW):
                self._switch(kind, worths)
            self._play.mixes.update(self._mixes(worths))
            self._evaluate(self._weights(), haste)
            leap = values[nodes] - before
            if (size := abs(leap).max()) < ((1 - haste) / 10 + _GAIN) * self._scale():
                return
            if size > last:
                # It has overshot, and would go round.
                values[nodes], size = before + leap * last / size / 2, last / 2
            last = size

    def _against_best(self, kind: int) -> Play:
        """What the play comes to if one side makes its best reply. Nothing is changed."""
        before = self._plan()
        self._answer(kind, _HASTE)
        self._answer(kind, 1)
        found = self._plan()
        self._adopt(before)
        return found

    def _plan(self) -> Play:
        """This level's part of the play."""
        play, nodes = self._play, self._nodes
        mixed = {node: play.mixes[node] for node, _, _ in self._mixed}
        return Play(play.values[nodes], play.picks[nodes], mixed)

    def _adopt(self, plan: Play) -> None:
        self._play.values[self._nodes], self._play.picks[self._nodes] = plan.values, plan.picks
        self._play.mixes.update(plan.mixes)

    def _scale(self) -> float:
        values = self._play.values[self._nodes]
        return float(abs(values[np.isfinite(values)]).max(initial=0))

    def _evaluate(self, weights: Floats, haste: float) -> None:
        values, size = self._play.values, len(self._nodes)
        values[self._nodes] = 0
        earned = self._means(weights, self._worths(haste))
        taken = weights > 0
        tails, heads, chances = self._owners[taken], self._heads[taken], weights[taken]
        inside, found = heads >= 0, np.zeros(size)
        leaving = np.bincount(tails, chances * np.where(heads == tails, 1 - haste, 1), size)
        if haste == 1:
            onward = np.where(inside, heads, size)
            labels = loops(tails, onward, size + 1)
            is_settled, labels = closed(tails, onward, labels)[:size], labels[:size]
            endless = np.isinf(earned) | np.isin(labels, labels[is_settled & (earned > 0)])
            if endless.any():
                endless = leading_to(tails[inside], heads[inside], endless)
            is_settled |= endless
            found[endless], earned[is_settled], leaving[is_settled] = np.inf, 0, 1
            inside &= ~is_settled[tails]
        factors = factored(tails[inside], heads[inside], chances[inside] * haste, leaving)
        values[self._nodes] = found + factors.solve(earned)
        if haste == 1:
            self._stay = float(abs(factors.solve(np.ones(size))).max())


def _height(plan: Play) -> float:
    return float(plan.values.clip(max=_VAST).sum())


def _gap(least: Play, most: Play) -> float:
    is_finite = np.isfinite(least.values)
    return float(abs(most.values[is_finite] - least.values[is_finite]).max(initial=0))
