"""Whole games with several players, one move at a time through the engine that real tables use."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from splitdice.analysis.simulation.actions import Routine
from splitdice.analysis.simulation.estimates import Tallies
from splitdice.analysis.simulation.players import Players
from splitdice.engine import machine
from splitdice.engine.facts import Result
from splitdice.engine.game import Game
from splitdice.engine.machine import Position
from splitdice.engine.prompts import AnyPrompt, Throw
from splitdice.engine.state import GM, Seat
from splitdice.engine.step import Step
from splitdice.mechanics.tracking import Values

_MOVES_FOR_EACH_ROLL = 20
"""A flow that asks more than this between rolls is going round in circles."""
_DETAILS = re.compile(r"(?<=\.) \w+: .*")
"""The score that may follow an outcome, as in `Law takes the multiverse. Worlds: ...`."""


class TableStories:
    trial = 10
    usual = 2_000
    usual_work = 60_000
    budget = 5_000_000

    def __init__(
        self,
        game: Game[Any],
        players: Players,
        routine: Routine,
        seats: int,
        start: Values,
        limit: int,
    ) -> None:
        self._game, self._players, self.limit, self.seats = game, players, limit, seats
        self._routine = routine
        self._cost = 1 + (game.rules.dice.pool.size + seats) // 10
        position = machine.start(game)
        for seat in range(1, seats + 1):
            position = machine.join(position, f"Seat {seat}").position
        step = Step(position.state)
        for seat in position.state.seats:
            game.set_values(step, seat, start)
        self._start = machine.position_at(game, step.state)

    @property
    def longest(self) -> int:
        """About the most rolls that the trial stories could run to within the budget."""
        return self.budget // ((3 + len(self._routine.actions)) * self.trial * self._cost)

    def check(self) -> None:
        """Refuse a fixed answer or an action that the stories so far had no use for."""
        self._players.check_answers()
        self._routine.check()

    def play(self, count: int, tallies: Tallies, report: Callable[[float], None]) -> None:
        """Add `count` games to `tallies`, and report after each how many are done."""
        for _ in range(count):
            self._play_one(tallies)
            report(tallies.stories)

    def _play_one(self, tallies: Tallies) -> None:
        position, opener, rolls = self._start, GM, 0
        successes: Counter[Seat] = Counter()
        unscored: set[Seat] = set()
        actions = list(self._routine.actions)
        for _ in range((_MOVES_FOR_EACH_ROLL + 2 * len(actions)) * (self.limit + self.seats)):
            prompt = None if position.outcome else _next_prompt(position, opener)
            if prompt is None or (rolls >= self.limit and _begins_a_roll(prompt)):
                break
            tallies.work += self._cost
            if prompt.urgency == "open" and actions:
                position = self._routine.take(actions.pop(0), position, prompt.seat)
                continue
            if prompt.urgency == "open":
                opener, actions = prompt.seat, list(self._routine.actions)
            answer = self._players.answer(prompt)
            rolls += isinstance(prompt, Throw)
            position, facts = machine.apply(position, prompt, answer)
            # A secret keep is told again when it is revealed, and must count only once.
            unscored.add(prompt.seat)
            for fact in facts:
                if fact.kind == "keep" and fact.dice and fact.seat and fact.seat in unscored:
                    unscored.remove(fact.seat)
                    result = fact.fields.get("result")
                    successes[fact.seat] += isinstance(result, Result) and result.success
        self._count(position, rolls, successes, tallies)

    def _count(
        self, position: Position, rolls: int, successes: Counter[Seat], tallies: Tallies
    ) -> None:
        game, state, tracks = self._game, position.state, self._game.rules.tracks
        tallies.stories += 1
        if position.outcome:
            tallies.lengths[rolls] += 1
            tallies.outcomes[_DETAILS.sub("", position.outcome).rstrip(".")] += 1
        for (name, track), value in zip(tracks.items(), state.shared, strict=True):
            if track.shared:
                tallies.shared[name][value] += 1
        for seat, tally in enumerate(tallies.seats, 1):
            character = state.character(seat)
            if character.ending:
                tally.endings[character.ending] += 1
            tally.successes[successes[seat]] += 1
            for name, value, peak in zip(tracks, character.tracks, character.peaks, strict=True):
                if not tracks[name].shared:
                    tally.tracks[name][value] += 1
                    tally.add_peak(game.rules, name, peak)


def _next_prompt(position: Position, opener: Seat) -> AnyPrompt | None:
    """What play waits for, or else the main move of the next seat round. Never a side action."""
    if due := position.due:
        return due[0]
    free = [p for p in position.prompts if p.urgency == "open" and not p.barred]
    order = (*position.state.clockwise(opener), GM)
    return min(free, key=lambda prompt: order.index(prompt.seat), default=None)


def _begins_a_roll(prompt: AnyPrompt) -> bool:
    return isinstance(prompt, Throw) or prompt.urgency == "open"
