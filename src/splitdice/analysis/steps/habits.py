"""How seats that follow strategies answer the interpreter's choices."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TypeVar

from msgspec.structs import replace

from splitdice.analysis import budgets
from splitdice.analysis.roll.cutting import cuts_of, liked_cuts
from splitdice.analysis.roll.options import Candidate, Judge
from splitdice.analysis.roll.playing import Playing, Tactics
from splitdice.dice.die import Dice, without
from splitdice.engine.steps.holdings import Holding, start_hands
from splitdice.engine.steps.interpreter import Interpreter
from splitdice.engine.steps.nodes import Again, Choice, Position
from splitdice.engine.steps.script import MOVER, Making
from splitdice.mechanics.resolve import Resolution, Situation, Wishes
from splitdice.rulebook.expressions.tree import Expr
from splitdice.rulebook.moves import Move

T = TypeVar("T")


class Habits:
    """A playing for each seat, and the first for the GM. `asked` is read when a move ends."""

    def __init__(
        self,
        playings: Sequence[Playing],
        players: int,
        asked: Iterable[Expr] = (),
        interpreter: type[Interpreter] = Interpreter,
    ) -> None:
        first = self.first = playings[0]
        self._playings = playings
        self._tactics = [{one.move.name: one for one in seat.cycle} for seat in playings]
        read = {
            name: [expr for seat in self._tactics for expr in seat[name].expressions()]
            for name in self._tactics[0]
        }
        self.game = interpreter(first.rules, players, read, list(asked))
        hands = start_hands(first.rules)
        self._seats = [Holding(first.start, hands), Holding(first.counterpart, hands)]

    @property
    def start(self) -> Position:
        """Any further seats begin as the second does."""
        first, second = self._seats
        return self.game.start([first, *[second] * (self.game.players - 1)])

    def tactics(self, at: Position, seat: int) -> Tactics:
        """For the step under way, with all that depends on the position worked out."""
        making, side = self.game.place(at)
        own = self._own(self._tactics, seat)[at.move].every_step[making.place]
        return own.at(self.game.scripts[at.move].scope(making, self.game.pair(at), side))

    def move(self, at: Position, choice: Choice[str], made: int = 0) -> tuple[str, int]:
        """The move that a seat makes, and how far round its cycle that brings it."""
        playing, offered = self._own(self._playings, choice.seat), list(choice.options())
        if playing.calls:
            pair = self.game.pair_for(at, choice.seat)
            scope = self.game.scripts[offered[0]].scope(Making(), pair, MOVER)
            for when, move in playing.calls:
                if move in offered and when.run(scope):
                    return move, made
        names = [one.move.name for one in playing.cycle]
        places = range(len(names)) if playing.picks else range(made, made + len(names))
        place = next(n for n in places if names[n % len(names)] in offered)
        return names[place % len(names)], 0 if playing.picks else (place + 1) % len(names)

    def inputs(self, at: Position, choice: Choice[Wishes]) -> Wishes:
        """As they were given, or at their defaults, or else the first that `require` allows."""
        wishes = self.tactics(at, choice.seat).wishes(())
        assert choice.situation
        if choice.situation.move.require is None or choice.allows(wishes):
            return wishes
        allowed = ({**one, **wishes} for one in choice.options())
        return next(filter(choice.allows, allowed), None) or {**wishes, **next(choice.options())}

    def open_inputs(self, at: Position, choice: Choice[Wishes]) -> list[Wishes]:
        """The settings that are left to best play, beside the inputs that were given."""
        given = self.tactics(at, choice.seat).wishes(())
        every = list(islice(choice.options(), budgets.CHOSEN_INPUTS + 1))
        fix = "Narrow their ranges"
        budgets.check_size(len(every), budgets.CHOSEN_INPUTS, "settings of inputs, or more", fix)
        merged = ({**one, **given} for one in every)
        allowed = {tuple(one.items()): one for one in merged if not given or choice.allows(one)}
        return [*allowed.values()] or [self.inputs(at, choice)]

    def options(self, at: Position, choice: Choice[Resolution | Again]) -> Mapping[Position, int]:
        """Where the options that the strategy likes best lead, each with its weight."""
        now, tactics, dice = choice.situation, self.tactics(at, choice.seat), choice.dice
        assert now
        if tactics.half:
            found = Counter[Position]()
            for cut, ways in self.cuts(tactics.half, now, dice):
                found[choice.then(cut)] += ways
            return found

        def leads_to(option: Candidate) -> Position:
            rerolls = tactics.reroll and tactics.reroll.run(option.scope)
            return choice.then((rerolls and reroll_of(now, dice)) or option.resolution)

        return Judge(now, tactics.preferences(now.values), leads_to).taken(dice)

    def cuts(self, half: Move, now: Situation, dice: Dice) -> list[tuple[Resolution, int]]:
        assert self.first.divider
        read = partial(replace(now, move=half).read, dice)
        return [
            (next(now.resolutions(now.read(dice, keep))), ways)
            for keep, _, ways in liked_cuts(self.first.divider, read, cuts_of(now, dice))
        ]

    @staticmethod
    def _own(each: Sequence[T], seat: int) -> T:
        return each[seat if seat < len(each) else 0]


def reroll_of(now: Situation, dice: Dice) -> Again | None:
    """All that may be rolled again, or if only so many may be, the lowest."""
    offer = now.reroll_offer(dice)
    return Again(without(dice, offer.lowest)) if offer else None
