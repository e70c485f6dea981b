"""A seat that plays for an aim: by the solved game if there is one, or by looking ahead."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any

from splitdice.analysis.progress import watched
from splitdice.analysis.simulation.looking import Looker
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.general.solution import Solution, UnreachedError, solve
from splitdice.engine.steps.nodes import Choice, Position
from splitdice.errors import LimitError

WAYS = 10_000_000
_STEPS_A_WEIGHING, _STEPS_A_NODE = 700, 60


class BestPlayer:
    """The aim is that of `seat`, and it also answers for those who oppose or help that seat.

    A game of over `most` transitions is not solved. A solution that is `known` may serve.
    """

    def __init__(
        self,
        match: Match,
        start: Position,
        seat: int,
        chance: Random,
        known: Iterable[Solution] = (),
        most: int = WAYS,
    ) -> None:
        rules = match.rules
        is_apart = not (rules.shares or rules.has_rivals)
        # Where seats cannot affect each other, each has a game of its own.
        self._seats = [seat] if is_apart else [*range(seat, match.players), *range(seat)]
        self.match = replace(match, players=len(self._seats))
        self._chance, self._looker = chance, Looker(self.match, chance)
        self._weighings = 0
        self._odds = lru_cache(100_000)(self._weighed)
        self.solution: Solution | None = None
        with suppress(LimitError), watched(None):
            turned = self._turned(start)
            fits = (one for one in known if one.match == self.match and one.covers(turned))
            self.solution = next(fits, None) or solve(self.match, turned, most)

    @property
    def work(self) -> int:
        return self._weighings * _STEPS_A_WEIGHING + self._looker.nodes * _STEPS_A_NODE

    def knows(self, seat: int) -> bool:
        """Whether a seat has any part in this player's game."""
        return seat in self._seats

    def answer(self, at: Position, choice: Choice[Any]) -> Any:
        """One of the choice's options."""
        turned = self._turned(at)
        found = self._odds(turned) if self.solution else None
        if found:
            (option,) = self._chance.choices(*found)
        else:
            option = self._looker.answer(turned, self._asked(turned))
        return self._seats[option] if choice.about == "other" else option

    def _weighed(self, at: Position) -> tuple[list[Any], list[float]] | None:
        assert self.solution
        self._weighings += 1
        try:
            taken = [one for one in self.solution.weigh(at, self._asked(at)) if one.odds]
        except UnreachedError:
            return None
        return [one.option for one in taken], [one.odds for one in taken]

    def _asked(self, at: Position) -> Choice[Any]:
        choice = self._looker.game.node(at)
        assert isinstance(choice, Choice)
        return choice

    def _turned(self, at: Position) -> Position:
        """As it is seen from the player's seat, which becomes the first."""
        # Outside its game, the seat whose turn it is counts as the first, and any other as the GM.
        places = {at.turn: 0} | {seat: place for place, seat in enumerate(self._seats)}
        return at._replace(
            seats=(*(at.seats[seat] for seat in self._seats), at.seats[-1]),
            endings=tuple(at.endings[seat] for seat in self._seats),
            turn=places[at.turn],
            other=None if at.other is None else places.get(at.other, len(self._seats)),
        )
