"""One move with all its decisions open, weighed at many states at once.

A throw is a weighted set of menus. An entry of a menu is an option, or else another throw, which
is what a reroll is. Setting the chosen inputs is picking which throw to start with.

Every method takes and gives tables with a column for each state. Their rows are the story's
options, followed by this turn's throws where it says so.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.roll.weights import Weighted
from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.arithmetic import FLOATS, Arithmetic, Numbers
from splitdice.analysis.solver.states.axes import Indices, Mask

Throw: TypeAlias = Weighted[frozenset[int]]
"""An entry from the number of options up is a throw, which comes earlier in their list."""
Ranks: TypeAlias = NDArray[np.int32]
"""Each entry's place (a row) in the order of preference at each state (a column)."""

BARRED = -np.inf
"""The wish for an option that must not be risked."""

_FEW_OPTIONS = 24


class Stage:
    """Throws that lead only to options and to the throws of earlier stages."""

    def __init__(self, throws: dict[int, Throw], options: int) -> None:
        self.rows: Indices = np.array(list(throws))
        menus = list(dict.fromkeys(menu for throw in throws.values() for menu in throw.weights))
        menus.sort(key=len, reverse=True)
        # Ties go to the later entry, so a reroll that gains nothing is not made.
        entries = sorted(
            {entry for menu in menus for entry in menu}, key=lambda n: (n < options, n)
        )
        size = len(menus) * max(len(throws), len(entries))
        budgets.check_size(size, budgets.MENU_TABLE, "menu entries", "Use fewer or smaller dice")
        self.entries: Indices = np.array(entries)
        places, longest = {entry: n for n, entry in enumerate(entries)}, max(map(len, menus))
        listed = [[places[entry] for entry in menu] for menu in menus]
        # A short menu repeats its first entry, which changes no choice.
        padded = np.array([menu + menu[:1] * (longest - len(menu)) for menu in listed])
        self.menus: Indices = padded.T.copy()
        """A column for each menu, of places in `entries`."""
        lengths = np.array(list(map(len, menus)))
        self._nth_entries = [self.entries[row[lengths > n]] for n, row in enumerate(self.menus)]
        small = all(throw.denominator < 2**53 for throw in throws.values())
        self.weights: Numbers = np.zeros((len(throws), len(menus)), np.int64 if small else object)
        columns = {menu: column for column, menu in enumerate(menus)}
        for row, throw in zip(self.weights, throws.values(), strict=True):
            row[[columns[menu] for menu in throw.weights]] = list(throw.weights.values())
        self._floats = FLOATS.chances(self.weights, self.weights.sum(axis=1, keepdims=True))

    def chances(self, arithmetic: Arithmetic) -> Numbers:
        if arithmetic.kind is float:
            return self._floats
        return arithmetic.chances(self.weights, self.weights.sum(axis=1, keepdims=True))

    def best(self, table: Numbers) -> Numbers:
        """The highest entry of each menu."""
        found: Numbers = table.take(self._nth_entries[0], axis=0)
        for entries in self._nth_entries[1:]:
            longer = found[: len(entries)]
            np.maximum(longer, table.take(entries, axis=0), out=longer)
        return found

    def ever(self, menus: Mask) -> Mask:
        """Whether each throw can bring any of these menus."""
        return np.asarray(self._offered @ menus > 0)

    def entries_after(self, throws: Mask) -> Mask:
        """The entries that these throws can offer."""
        return np.asarray(self._leads_to @ throws > 0)

    def taken(self, ranks: Ranks, menus: Numbers) -> Numbers:
        """How much of what falls on each of the `menus` goes to each entry."""
        states = ranks.shape[1]
        columns = np.arange(states)
        first = (ranks[self.menus].min(axis=0) * np.intp(states) + columns).ravel()
        amounts = np.broadcast_to(menus, (len(menus), states)).ravel()
        by_rank = np.zeros(ranks.size, menus.dtype)
        np.add.at(by_rank, first, amounts)
        return np.asarray(by_rank[ranks * states + columns])

    @cached_property
    def _offered(self) -> NDArray[np.float32]:
        return np.asarray(self.weights > 0, np.float32)

    @cached_property
    def _leads_to(self) -> NDArray[np.float32]:
        holds = np.zeros((len(self.entries), self.menus.shape[1]), np.float32)
        np.put_along_axis(holds, self.menus, 1, axis=0)
        return holds @ self._offered.T


class Play(NamedTuple):
    """A turn played for some wishes. Both tables have rows for the throws."""

    wishes: Numbers
    mass: Numbers
    """The chance of taking each option, and of making each throw."""
    opening: Indices
    """The place in `openings` of the throw that it starts with."""


class Turn:
    """`allowed` marks the openings (rows) that each state may use, or is None for all of them."""

    def __init__(self, throws: Sequence[Throw], openings: Sequence[int], options: int) -> None:
        self.openings: Indices = np.array(openings)
        self._options, self._rows = options, options + len(throws)
        heights: dict[int, int] = {}
        stages: dict[int, dict[int, Throw]] = {}
        for row, throw in enumerate(throws, options):
            heights[row] = 1 + max(
                heights.get(n, 0) for n in frozenset[int]().union(*throw.weights)
            )
            stages.setdefault(heights[row], {})[row] = throw
        self.stages = [Stage(stages[height], options) for height in sorted(stages)]
        self.size = sum(stage.menus.size + stage.weights.size // 8 for stage in self.stages)
        """The comparisons that it takes at one state."""
        self.single = len(throws) == 1

    def best(self, worth: Numbers, allowed: Mask | None, arithmetic: Arithmetic) -> Numbers:
        """What the best decisions come to."""
        return np.asarray(self._open(self._valued(worth, arithmetic), allowed).max(axis=0))

    def play(self, wishes: Numbers, allowed: Mask | None, arithmetic: Arithmetic) -> Play:
        """Decide for the most of `wishes`, on average."""
        states = wishes.shape[1]
        table, opening = wishes, np.zeros(states, np.intp)
        if not self.single:
            table = self._valued(wishes, arithmetic, barring=bool((wishes == BARRED).any()))
            values = self._open(table, allowed)
            opening = values.argmax(axis=0)
            if allowed is not None:
                opening = np.where(values.max(axis=0) == BARRED, allowed.argmax(axis=0), opening)
        mass = arithmetic.zeros((self._rows, states))
        mass[self.openings[opening], np.arange(states)] += 1
        for stage in reversed(self.stages):
            chances = stage.chances(arithmetic).T
            own = table[stage.entries]
            if self.single:
                firsts = _changes_of_order(own)
                taken = stage.taken(ranked(own[:, firsts]), chances)
                mass[stage.entries] = taken.repeat(np.diff(firsts, append=states), axis=1)
            else:
                mass[stage.entries] += stage.taken(ranked(own), chances @ mass[stage.rows])
        return Play(table, mass, opening)

    def safe(self, fine: Mask, allowed: Mask | None) -> Mask:
        """Whether a player can be sure to take an option that is `fine`."""
        return np.asarray(self._safe_openings(self._safe(fine), allowed).any(axis=0))

    def usable(self, fine: Mask, allowed: Mask | None) -> Mask:
        """The options that such a player has some chance to take."""
        safe = self._safe(fine)
        reached = np.zeros(safe.shape, bool)
        for row, states in zip(self.openings, self._safe_openings(safe, allowed), strict=True):
            reached[row] |= states
        for stage in reversed(self.stages):
            reached[stage.entries] |= stage.entries_after(reached[stage.rows]) & safe[stage.entries]
        return reached[: self._options]

    def _valued(self, worth: Numbers, arithmetic: Arithmetic, *, barring: bool = False) -> Numbers:
        table = self._widened(worth)
        for stage in self.stages:
            best = stage.best(table)
            if not barring:
                table[stage.rows] = stage.chances(arithmetic) @ best
                continue
            barred = best == BARRED
            best[barred] = 0
            table[stage.rows] = np.where(
                stage.ever(barred), BARRED, stage.chances(arithmetic) @ best
            )
        return table

    def _safe(self, fine: Mask) -> Mask:
        table = self._widened(fine)
        for stage in self.stages:
            table[stage.rows] = ~stage.ever(~stage.best(table))
        return table

    def _widened(self, table: NDArray[Any]) -> NDArray[Any]:
        wider = np.empty((self._rows, table.shape[1]), table.dtype)
        wider[: self._options] = table
        return wider

    def _open(self, table: Numbers, allowed: Mask | None) -> Numbers:
        values = table[self.openings]
        return values if allowed is None else np.where(allowed, values, BARRED)

    def _safe_openings(self, safe: Mask, allowed: Mask | None) -> Mask:
        return safe[self.openings] if allowed is None else safe[self.openings] & allowed


def _changes_of_order(wishes: Numbers) -> Indices:
    """The first state of each run that ranks a few options alike, which is quicker than sorting."""
    if len(wishes) > _FEW_OPTIONS or wishes.dtype == object:
        return np.arange(wishes.shape[1])
    changed = np.arange(wishes.shape[1]) == 0
    for row in range(1, len(wishes)):
        ahead = wishes[:row] > wishes[row]
        changed[1:] |= (ahead[:, 1:] != ahead[:, :-1]).any(axis=0)
    return np.flatnonzero(changed)


def ranked(wishes: NDArray[Any]) -> Ranks:
    """The order that has the greatest wishes first. Ties go to the later row."""
    order = np.argsort(wishes, axis=0, kind="stable")[::-1]
    ranks = np.empty(wishes.shape, np.int32)
    ranks[order, np.arange(wishes.shape[1])] = np.arange(len(wishes), dtype=np.int32)[:, None]
    return ranks
