"""Every position that a game can reach. A node is a form with its tracks."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from splitdice.analysis.solver.general.board import Codes, Marks
from splitdice.analysis.solver.general.compiler import Compiler
from splitdice.analysis.solver.general.exploring import Frontier, UntabledError
from splitdice.analysis.solver.general.forms import FORM_BITS, FORM_MASK, Form, Way
from splitdice.analysis.solver.general.paths import Ints, Paths, runs


class Graph:
    """Node `n` has the edges from `firsts[n]` up to `firsts[n + 1]`, one for each of its ways.
    The start is node 0."""

    def __init__(self, found: Frontier) -> None:
        self._found, self.paths = found, found.paths
        self.forms, self.board = self.paths.forms, self.paths.board
        self.size, self.firsts = found.done, found.firsts.all
        self.targets, self.tallies = found.targets.all, found.tallies.all
        self.keys = found.index.keys.all[1:]

    @cached_property
    def form_of(self) -> Ints:
        return np.asarray(np.bitwise_and(self.keys, FORM_MASK, dtype=np.int32, casting="unsafe"))

    @cached_property
    def kinds(self) -> Ints:
        return self.paths.kinds.all.take(self.form_of)

    @property
    def passes_horizon(self) -> bool:
        return bool(self.board.boundless) and self.forms.beyond in self.form_of

    def follow(self, ways: list[Way], marks: Marks) -> tuple[Codes, Ints]:
        """The key of the node that each way leads to, and its tally. All may share one column."""
        marks = marks.repeat(len(ways) // marks.shape[1], axis=1)
        return self._found.follow(self.paths.numbers(ways), marks)

    def find(self, keys: Codes) -> Ints:
        """-1 for a key that is no node. In a big game, so it may be for one of a roll."""
        return self._found.index.find(keys)

    def form(self, node: int) -> Form:
        return self.forms.forms[int(self.keys[node]) & FORM_MASK]

    def marks(self, nodes: Ints) -> Marks:
        return self.board.decode(self.keys[nodes] >> FORM_BITS)

    def edges(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Those of some nodes, and how many each has."""
        counts = self.firsts[nodes + 1] - self.firsts[nodes]
        return runs(self.firsts[nodes], counts), counts

    def ways(self, nodes: Ints, counts: Ints) -> Ints:
        """The number of the way that each of the nodes' edges takes."""
        return runs(self.paths.starts.all[self.form_of[nodes]], counts)


def explore(forms: Compiler, most: int) -> Graph:
    """Follow all that the start leads to, unless that takes over `most` edges."""
    found = Frontier(paths := Paths(forms), most)
    while found.waiting and not found.is_big:
        found.wave()
    if found.waiting:
        from splitdice.analysis.solver.general.sprinting import Sprint

        with suppress(UntabledError):
            Sprint(afresh := Frontier(paths, most)).run()
            found = afresh
    while found.waiting:
        found.wave()
    paths.progress = None
    return Graph(found)
