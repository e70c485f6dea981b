"""Whole games of steps, played by sampling the interpreter's nodes."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any

from splitdice.analysis.roll.playing import Tactics
from splitdice.analysis.simulation.choosing import Chooser
from splitdice.analysis.simulation.estimates import Tallies
from splitdice.analysis.simulation.stories import StoriesInTurn
from splitdice.analysis.solver.general.stepping import worth_at
from splitdice.analysis.steps.habits import Habits, reroll_of
from splitdice.engine.steps.nodes import Chance, Choice, Moved, Position, Together
from splitdice.engine.steps.seating import following
from splitdice.mechanics.resolve import Resolution

if TYPE_CHECKING:
    from splitdice.analysis.simulation.best_players import BestPlayer

_STEPS_A_NODE = 45
_THOUGHT = 20
"""How many times the usual work a story may take, if its players think, before it is cut short."""


class InterpretedStories(StoriesInTurn):
    """Everyone's moves count as rolls."""

    trial = 20
    usual = 20_000
    usual_work = 3 * StoriesInTurn.usual_work

    def __init__(
        self, habits: Habits, limit: int, chance: Random, aiming: "Mapping[int, BestPlayer]"
    ) -> None:
        """The seats in `aiming` play for an aim, and the rest by their habits."""
        super().__init__(habits.game.players, limit)
        self._aiming = aiming
        if aiming:
            self.usual_work, self.fewest = 3 * self.usual_work, 20
        self._habits, self._game, self._chance = habits, habits.game, chance
        self._choosers: dict[object, Chooser] = {}
        self._work = 0

    @property
    def work(self) -> float:
        aiming = sum(player.work for player in set(self._aiming.values()))
        return self._work + aiming + sum(chooser.work for chooser in self.choosers)

    def play_one(self, tallies: Tallies) -> None:
        at, began = self._habits.start, self.work
        moves, successes, cycles = Counter[int](), Counter[int](), Counter[int]()
        each = min(self.seats, self._habits.first.rollers)
        peaks = [holding.values for holding in at.seats]
        while isinstance(choice := self._game.node(at), Choice):
            work = (self.work - began) / (_THOUGHT if self._aiming else 1)
            if self.must_stop(moves.total() * each, work, tallies):
                break
            move, cycles[choice.seat] = self._habits.move(at, choice, cycles[choice.seat])
            if choice.seat in self._aiming and self._habits.first.picks:
                move = self._answer(at._replace(turn=choice.seat), choice)
            moved = self._game.node(self._played(choice.then(move)))
            assert isinstance(moved, Moved)
            moves[moved.seat] += 1
            successes[moved.seat] += moved.result["success"]
            at = moved.then
            peaks = [
                (*map(max, peak, one.values),) for peak, one in zip(peaks, at.seats, strict=True)
            ]
        if self._game.has_ended(at):
            tallies.lengths[moves.total() * each] += 1
        if (first := self._aiming.get(0)) and (aim := first.match.aim):
            counted = {"rolls": moves[0], "successes": successes[0]}
            prize = at.endings[0] == aim.ending or worth_at(self._game, at, aim.worth)
            tallies.worths[counted.get(aim.measure, int(prize))] += 1
        held = enumerate(zip(at.endings, at.seats, peaks, strict=False))
        ends = [(end, one.values, peak, successes[seat]) for seat, (end, one, peak) in held]
        tallies.add_characters(self._game.rules, ends)

    def _played(self, at: Position) -> Position:
        """On to where the move ends, or one side of a step is sealed."""
        while True:
            self._work += _STEPS_A_NODE
            match node := self._game.node(at):
                case Chance():
                    self._work += 5 * node.pool.size
                    at = node.then(node.pool.roll(self._chance))
                case Choice():
                    at = node.then(self._answer(at, node))
                case Together():
                    one = self._played(node.one)
                    at = node.then(one, self._played(node.other(one)))
                case _:
                    return at

    def _answer(self, at: Position, choice: Choice[Any]) -> Any:
        # The GM plays against a mover who has an aim, or as that mover's match says.
        player = self._aiming.get(at.turn if choice.seat == self.seats else choice.seat)
        is_given = choice.about == "option" and self._habits.tactics(at, choice.seat).is_answered
        if player and not is_given and len(list(islice(choice.options(), 2))) > 1:
            return player.answer(at, choice)
        if choice.about == "move":
            return next(choice.options())
        if choice.about == "other":
            return following(choice.seat, list(choice.options()))
        if choice.about == "inputs":
            return self._habits.inputs(at, choice)
        now, dice = choice.situation, choice.dice
        assert now
        if not (now.move.has_options or now.move.reroll):
            return next(choice.options())
        tactics = self._habits.tactics(at, choice.seat)
        if tactics.half:
            cuts, ways = zip(*self._habits.cuts(tactics.half, now, dice), strict=True)
            return self._chance.choices(cuts, ways)[0]
        pick = self._chooser(tactics).take(now, dice)
        if pick.again and (again := reroll_of(now, dice)):
            return again
        reading, changes = now.read(dice, pick.keep, pick.placed), dict(pick.alternative)
        return Resolution(reading, changes, reading.after(now.rules, now.values, changes))

    def _chooser(self, tactics: Tactics) -> Chooser:
        key = tactics.move, tactics.clauses, tactics.reroll
        if key not in self._choosers:
            self._choosers[key] = Chooser(tactics, self._chance)
            self.choosers.append(self._choosers[key])
        return self._choosers[key]
