"""Whole games with several players, an answer at a time, through the engine of real tables."""

from collections import Counter
from typing import Any

from splitdice.analysis.simulation.actions import Routine
from splitdice.analysis.simulation.estimates import Tallies
from splitdice.analysis.simulation.players import Players
from splitdice.analysis.simulation.stories import StoriesInTurn
from splitdice.analysis.simulation.swaps import reading_cost
from splitdice.engine import machine
from splitdice.engine.facts import Fact, Result
from splitdice.engine.game import Game
from splitdice.engine.machine import Position
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Choose, Throw, Value
from splitdice.engine.state import GM, Seat, State
from splitdice.games.campaign import Campaign
from splitdice.mechanics.resolve import situation
from splitdice.mechanics.tracking import Values

_ANSWERS_FOR_EACH_ROLL = 60
"""A flow that asks more than this between rolls is going round in circles."""
_ORDINARY_ANSWER = 500


class TableStories(StoriesInTurn):
    trial = 10
    usual = 2_000

    def __init__(
        self,
        game: Game[Any],
        players: Players,
        routine: Routine,
        seats: int,
        start: Values,
        limit: int,
    ) -> None:
        super().__init__(seats, limit)
        self._game, self._players, self._routine = game, players, routine
        self.choosers = players.choosers
        pad = Pad(seated(game, seats).state)
        for seat in pad.state.seats:
            game.set_values(pad, seat, start)
        self._start = machine.position_at(game, pad.state)
        rules = game.rules
        made = [situation(rules, rules.moves[name], start) for name in set(players.cycle)]
        dearest = max(reading_cost(now) + 4 * now.pool.size for now in made)
        self._answer_cost = dearest + seats * len(rules.moves) * (15 + len(rules.tracks))
        self._work = 0
        # An ordinary table plays a hundred games a second, too few to stop at one second.
        if self._answer_cost < _ORDINARY_ANSWER:
            self.usual_work *= 5

    @property
    def work(self) -> float:
        return self._work + sum(chooser.work for chooser in self.choosers)

    def check(self) -> None:
        self._players.check()
        self._routine.check()

    def play_one(self, tallies: Tallies) -> None:
        position, opener, rolls, began = self._start, GM, 0, self.work
        successes: Counter[Seat] = Counter()
        calls: Counter[Seat] = Counter()
        unscored: set[Seat] = set()
        actions, since_a_roll = list(self._routine.actions), 0
        while since_a_roll < _ANSWERS_FOR_EACH_ROLL:
            prompt = None if position.outcome else _next_prompt(position, opener)
            if prompt is None:
                break
            is_a_roll = _is_a_fresh_throw(position, prompt)
            is_between_rolls = is_a_roll or prompt.urgency == "open"
            if is_between_rolls and self.must_stop(rolls, self.work - began, tallies):
                break
            self._work += self._answer_cost + 8 * len(position.prompts)
            if prompt.urgency == "open" and actions:
                position = self._routine.take(actions.pop(0), position, prompt.seat)
                continue
            rolls, since_a_roll = rolls + is_a_roll, 0 if is_a_roll else since_a_roll + 1
            if prompt.urgency == "open":
                opener, actions = prompt.seat, list(self._routine.actions)
            if prompt.urgency == "open" and isinstance(self._game, Campaign):
                answer = self._called(prompt, calls)
                if answer is None:
                    break
            else:
                answer = self._players.answer(prompt, position)
            position, facts = machine.apply(position, prompt, answer)
            unscored.add(prompt.seat)
            _count_successes(facts, unscored, successes)
        if position.outcome:
            tallies.lengths[rolls] += 1
            tallies.outcomes[str(self._game.verdict(position.state)).removesuffix(".")] += 1
        count_characters(self._game, position.state, successes, tallies)

    def _called(self, prompt: AnyPrompt, calls: Counter[Seat]) -> Value | None:
        """The seat's next move in the cycle that can begin now."""
        cycle = self._players.cycle
        allowed = (
            {o.key for o in prompt.options if not o.barred} if isinstance(prompt, Choose) else ()
        )
        for _ in cycle:
            self._players.move = cycle[calls[prompt.seat] % len(cycle)]
            calls[prompt.seat] += 1
            if self._players.move in allowed:
                return self._players.move
        return None


def seated(game: Game[Any], seats: int) -> Position:
    position = machine.start(game)
    for seat in range(1, seats + 1):
        position = machine.join(position, f"Seat {seat}").position
    return position


def count_characters(
    game: Game[Any], state: State[Any], successes: Counter[Seat], tallies: Tallies
) -> None:
    """Add a story that has stopped at `state`."""
    cast = (state.character(seat + 1) for seat in range(len(tallies.seats)))
    ends = [(c.ending, game.values(state, c.seat), c.peaks, successes[c.seat]) for c in cast]
    tallies.add_characters(game.rules, ends)


def _count_successes(facts: tuple[Fact, ...], unscored: set[Seat], counts: Counter[Seat]) -> None:
    # A secret keep is told again when it is revealed, and must count only once.
    for fact in facts:
        if fact.kind == "keep" and fact.dice and fact.seat and fact.seat in unscored:
            unscored.remove(fact.seat)
            result = fact.fields.get("result")
            counts[fact.seat] += isinstance(result, Result) and result.success


def _next_prompt(position: Position, opener: Seat) -> AnyPrompt | None:
    """What play waits for, or else the main move of the next seat round. Never a side action."""
    if due := position.due:
        return due[0]
    free = [p for p in position.prompts if p.urgency == "open" and not p.barred]
    order = (*position.state.clockwise(opener), GM)
    # Where the dice can be thrown at once, the form that sets their inputs still comes first.
    return min(free, key=lambda p: (order.index(p.seat), isinstance(p, Throw)), default=None)


def _is_a_fresh_throw(position: Position, prompt: AnyPrompt) -> bool:
    roll = position.state.rolls[prompt.seat]
    return isinstance(prompt, Throw) and not (roll and roll.rerolling)
