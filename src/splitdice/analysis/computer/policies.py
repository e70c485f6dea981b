"""The games that this process has solved. Each is solved on a thread, so that play goes on."""

import atexit
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, partial
from threading import Lock, Thread
from time import monotonic, thread_time
from typing import Any, NamedTuple, TypeVar

from splitdice.analysis.duels.sides import Footing
from splitdice.analysis.duels.solving import BestDuel
from splitdice.analysis.progress import watched
from splitdice.analysis.solver.general.match import parse_match
from splitdice.analysis.solver.general.solution import Solution, Weighed, solve
from splitdice.engine.game import Game
from splitdice.engine.steps.nodes import Choice, Position
from splitdice.errors import LimitError, SplitdiceError

T = TypeVar("T")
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


def _policy(contest: Contest, start: Position | None) -> Policy:
    match = parse_match(contest.game.rules, aim=contest.aim, players=contest.players)
    return Policy(solve(match, start, WAYS))


def _options(solution: Solution, at: Position) -> list[Weighed]:
    """The best first, for whoever chooses. There are none where nobody does."""
    if not isinstance(choice := solution.forms.game.node(at), Choice):
        return []
    sign = solution.match.leaning(choice.seat) or 1
    return sorted(solution.weigh(at, choice), key=lambda one: -sign * one.worth)


class Policies:
    def __init__(self) -> None:
        self._found: dict[tuple[Hashable, Any], Any] = {}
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
            if policy := self._solved((contest, start), partial(_policy, contest, start), until):
                yield policy
            elif start is None:
                return

    def duel(
        self,
        kind: Hashable,
        at: Sequence[Footing],
        solve: Callable[[], BestDuel],
        until: float | None,
    ) -> BestDuel | None:
        """One of that kind that has come to these footings, or else one from there."""
        with self._lock:
            known = [
                key for key, one in self._found.items() if key[0] == kind and one and one.knows(*at)
            ]
        return self._solved(known[0] if known else (kind, (at[0].key, at[1].key)), solve, until)

    def forget(self, policy: Policy) -> None:
        with self._lock:
            self._found = {key: one for key, one in self._found.items() if one is not policy}

    def close(self) -> None:
        """Native code must not be left running while the interpreter ends."""
        self._is_closing = True
        if self._thread:
            self._thread.join()

    def _solved(
        self, key: tuple[Hashable, Any], solve: Callable[[], T], until: float | None
    ) -> T | None:
        while True:
            with self._lock:
                if key in self._found:
                    found: T | None = self._found.pop(key)
                    self._found[key] = found
                    return found
                if not (self._thread and self._thread.is_alive()):
                    self._thread = Thread(target=self._solve, args=(key, solve), daemon=True)
                    self._thread.start()
                thread = self._thread
            thread.join(until and max(0, until - monotonic()))
            if thread.is_alive():
                raise StillSolvingError

    def _solve(self, key: tuple[Hashable, Any], solve: Callable[[], object]) -> None:
        found, deadline = None, thread_time() + _SECONDS

        def give_up(_done: float, _total: int) -> None:
            if self._is_closing or thread_time() > deadline:
                raise LimitError("That takes too long for a table.")

        try:
            with watched(give_up):
                found = solve()
        except (SplitdiceError, MemoryError):
            pass
        finally:
            with self._lock:
                kept = self._found
                kept[key] = found
                while len(kept) > _MOST_KEPT or sum(p.ways for p in kept.values() if p) > WAYS_KEPT:
                    del kept[next(iter(kept))]


POLICIES = Policies()
atexit.register(POLICIES.close)
