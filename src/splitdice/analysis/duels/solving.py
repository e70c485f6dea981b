"""Best play for a whole duel, from its last rounds back to its first."""

from collections.abc import Hashable, Iterable
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import product

import numpy as np

from splitdice.analysis import progress
from splitdice.analysis.duels.rounds import Floats, Menu, Mix, Places, Plan, solve_round
from splitdice.analysis.duels.sides import Footing, Side

POSITIONS = 2_500
"""The most pairs of footings that are solved."""


class BestDuel:
    """Each side plays for its wins less its losses. A duel that is past the budget, or whose dice
    move tracks that bear on it, is played a round at a time for a lead in ranks."""

    def __init__(self, first: Footing, second: Footing, *, most: int = POSITIONS) -> None:
        self.work = 0
        """In steps of about a microsecond, for the rounds that were not solved beforehand."""
        self._menu = cache(Menu)
        self._rounds: dict[tuple[Hashable, Hashable], tuple[float, tuple[Mix, Mix]]] = {}
        ours = self._in_order(first, most // max(1, second.ranks))
        theirs = ours and self._in_order(second, most // len(ours))
        self.is_solved = bool(theirs)
        if theirs:
            worths, places = _decided(ours, theirs), (_places(ours), _places(theirs))
            plans: dict[Footing, list[Plan]] = {}
            for pair in progress.tracked([*product(ours, theirs)]):
                self._solve(pair, worths, places, plans)
            self.work = 0

    @property
    def ways(self) -> int:
        """Its size, beside that of other solved games."""
        return 500 * len(self._rounds)

    def knows(self, first: Footing, second: Footing) -> bool:
        return (first.key, second.key) in self._rounds

    def round(self, first: Footing, second: Footing) -> tuple[float, tuple[Mix, Mix]]:
        """The first side's wins less its losses, and each side's play."""
        if not self.knows(first, second):
            ours, theirs = ([*{one, *self._next(one)}] for one in (first, second))
            own, other = (np.array([one.ranks for one in side]) for side in (ours, theirs))
            worths = _decided(ours, theirs)
            worths[:-1, :-1] = np.subtract.outer(own, other) / np.add.outer(own, other)
            self._solve((first, second), worths, (_places(ours), _places(theirs)), {})
        return self._rounds[first.key, second.key]

    def _solve(
        self,
        pair: tuple[Footing, Footing],
        worths: Floats,
        places: tuple[dict[Footing | None, int], ...],
        plans: dict[Footing, list[Plan]],
    ) -> None:
        """`worths` has a row and a column for each footing, at its place."""
        menus = own, other = self._menu(pair[0]), self._menu(pair[1])
        row, column = (at[one] for at, one in zip(places, pair, strict=True))

        def ahead(side: int) -> Places:
            return np.array([[places[side][one] for one in each] for each in menus[side].ahead])

        width = worths.shape[1]
        reached = (
            own.reached(ahead(0) * width, other.attack) + other.reached(ahead(1), own.attack).T
        )
        guess, worths[row, column] = worths[row, max(0, column - 1)], 0
        stays = (reached == row * width + column).astype(float)
        known = [plans.get(one, []) for one in pair]
        found = solve_round(menus, worths.take(reached), stays, float(guess), known)
        worths[row, column], self._rounds[pair[0].key, pair[1].key] = found[0], found
        plans |= {one: mix.plans for one, mix in zip(pair, found[1], strict=True)}
        self.work += 3_000 + reached.size // 50 + 100 * (pair[0].ranks + pair[1].ranks)

    def _next(self, footing: Footing) -> set[Footing]:
        return {one for each in self._menu(footing).ahead for one in each if one} - {footing}

    def _in_order(self, start: Footing, most: int) -> list[Footing]:
        """All that it may come to, each after those that it leads to, or none if it can't be."""
        if start.ranks > most or not _is_left_to_choice(start.side):
            return []
        leads, waiting = dict[Footing, list[Footing]](), [start]
        while waiting:
            if (one := waiting.pop()) not in leads:
                leads[one] = sorted(self._next(one), key=lambda one: (one.ranks, one.values))
                waiting += leads[one]
                if len(leads) > most or not self._menu(one).is_whole:
                    return []
        try:
            return list(TopologicalSorter(leads).static_order())
        except CycleError:
            return []


def _is_left_to_choice(side: Side) -> bool:
    """Whether the tracks that bear on the duel are its own, end nothing, and go by no die."""
    move, tracks = side.game.move, side.game.rules.tracks
    if move.require or any(tracks[key].shared or tracks[key].endings for key in side.bearing):
        return False
    for effect in move.effects:
        amounts = [amount for key, amount in effect.ways[0] if key in side.bearing]
        names = (name for one in (effect.test, *amounts) for name in one.names)
        if amounts and (effect.lean or not all(n.startswith(("input.", "track.")) for n in names)):
            return False
    return True


def _places(footings: Iterable[Footing]) -> dict[Footing | None, int]:
    """To be out comes last."""
    return {one: place for place, one in enumerate((*footings, None))}


def _decided(ours: list[Footing], theirs: list[Footing]) -> Floats:
    worths = np.zeros((len(ours) + 1, len(theirs) + 1))
    worths[:-1, -1], worths[-1, :-1] = 1, -1
    return worths
