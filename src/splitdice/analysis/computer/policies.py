"""The games that this process has solved. Each is solved on a thread, so that play goes on."""

import atexit
from collections.abc import Iterator
from functools import lru_cache, partial
from threading import Lock, Thread
from time import monotonic
from typing import Any, NamedTuple

from splitdice.analysis.progress import watched
from splitdice.analysis.solver.general.match import parse_match
from splitdice.analysis.solver.general.solution import Solution, Weighed, solve
from splitdice.engine.game import Game
from splitdice.engine.steps.nodes import Choice, Position
from splitdice.errors import LimitError, SplitdiceError

WAYS = 20_000_000
"""The largest game that is solved at a table, in ways on from all its positions."""
WAYS_KEPT, _MOST_KEPT = 25_000_000, 32
_SECONDS, _WEIGHINGS_KEPT = 120, 256


class Contest(NamedTuple):
    game: Game[Any]
    aim: str
    players: int


class StillSolvingError(Exception):
    """It may be known by the next time that it is asked for."""


class Policy:
    def __init__(self, solution: Solution) -> None:
        self.ways = len(solution.graph.targets)
        self.options = lru_cache(_WEIGHINGS_KEPT)(partial(_options, solution))


def _options(solution: Solution, at: Position) -> list[Weighed]:
    """The best first, for whoever chooses. There are none where nobody does."""
    if not isinstance(choice := solution.forms.game.node(at), Choice):
        return []
    sign = solution.match.leaning(choice.seat) or 1
    return sorted(solution.weigh(at, choice), key=lambda one: -sign * one.worth)


class Policies:
    def __init__(self) -> None:
        self._found: dict[tuple[Contest, Position | None], Policy | None] = {}
        """By where each starts, the last used last. None for a game that is too big."""
        self._lock, self._is_closing = Lock(), False
        self._thread: Thread | None = None

    def near(self, contest: Contest, at: Position, until: float | None) -> Iterator[Policy]:
        """Those that may cover a position: any known, then from the rules' start, then from there.

        It waits for the solving `until` that time, or else for as long as it takes.
        """
        with self._lock:
            known = [start for (one, start) in reversed(self._found) if one == contest]
        for start in dict.fromkeys([*known, None, Position(at.seats, at.endings, at.turn)]):
            if policy := self._policy(contest, start, until):
                yield policy
            elif start is None:
                return

    def forget(self, policy: Policy) -> None:
        with self._lock:
            self._found = {key: one for key, one in self._found.items() if one is not policy}

    def close(self) -> None:
        """Native code must not be left running while the interpreter ends."""
        self._is_closing = True
        if self._thread:
            self._thread.join()

    def _policy(
        self, contest: Contest, start: Position | None, until: float | None
    ) -> Policy | None:
        key = contest, start
        while True:
            with self._lock:
                if key in self._found:
                    found = self._found[key] = self._found.pop(key)
                    return found
                if not (self._thread and self._thread.is_alive()):
                    self._thread = Thread(target=self._solve, args=key, daemon=True)
                    self._thread.start()
                thread = self._thread
            thread.join(until and max(0, until - monotonic()))
            if thread.is_alive():
                raise StillSolvingError

    def _solve(self, contest: Contest, start: Position | None) -> None:
        found, deadline = None, monotonic() + _SECONDS

        def give_up(_done: float, _total: int) -> None:
            if self._is_closing or monotonic() > deadline:
                raise LimitError("That takes too long for a table.")

        try:
            with watched(give_up):
                match = parse_match(contest.game.rules, aim=contest.aim, players=contest.players)
                found = Policy(solve(match, start, WAYS))
        except (SplitdiceError, MemoryError):
            pass
        finally:
            with self._lock:
                kept = self._found
                kept[contest, start] = found
                while len(kept) > _MOST_KEPT or sum(p.ways for p in kept.values() if p) > WAYS_KEPT:
                    del kept[next(iter(kept))]


POLICIES = Policies()
atexit.register(POLICIES.close)
