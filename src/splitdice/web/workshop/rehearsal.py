"""A move made a step at a time away from any table, by a designer who plays every part."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from splitdice.dice.die import Dice
from splitdice.engine.steps.holdings import Holding, sharing
from splitdice.engine.steps.script import COUNTERPART, Made, Making, Pair, Script, Side
from splitdice.errors import IllegalMoveError
from splitdice.mechanics import tracking
from splitdice.mechanics.resolve import Resolution, Situation, Wishes
from splitdice.rulebook.expressions.pools import Faces
from splitdice.rulebook.moves import OTHER, Hand, Move
from splitdice.rulebook.rules import Rules
from splitdice.web.workshop.messages.trials import Try

_PREFIXES = ("", OTHER)


class Owned(NamedTuple):
    """A track or a hand of one player's, or of the table's."""

    name: str
    key: str
    whose: str


class Rehearsal(NamedTuple):
    script: Script
    seat: int
    making: Making
    pair: Pair
    sealed: Mapping[Side, Made] = {}
    """What one side has made of a step by both."""
    has_begun: bool = False
    is_action: bool = False

    @classmethod
    def begun(cls, rules: Rules, move: Move, wish: Try) -> "Rehearsal":
        first, second = (_holding(rules, wish, prefix) for prefix in _PREFIXES)
        seats, seat = (first, sharing(rules, second, first)), wish.seat if rules.turns else 0
        script, pair = Script(rules, move), Pair(seats[seat], seats[1 - seat])
        return cls(
            script, seat, script.begin(pair), pair, is_action=move is not rules.moves.get(move.name)
        )

    @property
    def has_ended(self) -> bool:
        return self.script.has_ended(self.making)

    @property
    def players(self) -> tuple[Holding, ...]:
        """In their seats. There is a second only if the rules need one."""
        rules = self.script.rules
        is_for_two = rules.turns or any(move.other for move in rules.moves.values())
        both = self.pair.mover, self.pair.counterpart
        return (both[self.seat], both[1 - self.seat])[: 1 + is_for_two]

    @property
    def title(self) -> str:
        """Who is making which step, as far as either could be in doubt."""
        who = f"Player {1 + self.seat}" if len(self.players) > 1 else ""
        if self.has_ended:
            return who
        steps, place = self.script.steps, self.making.place
        if steps[place].by == "gm":
            who = "The GM"
        elif self._side == COUNTERPART:
            who = f"Player {2 - self.seat}"
        step = f"{steps[place].title} ({place + 1} of {len(steps)})" if steps[1:] else ""
        step = steps[place].title if self.is_action else step
        return ": ".join(filter(None, (who, step)))

    @property
    def next_seat(self) -> int:
        passes = self.has_ended and self.script.rules.turns and not self.is_action
        return self.seat ^ (passes and not self.script.goes_again(self.making, self.pair))

    def situation(self, inputs: Wishes, rerolls: int = 0) -> Situation:
        if self.has_ended:
            raise IllegalMoveError("This move has no further step. Start again.")
        step = self.script.steps[self.making.place]
        wishes = {one.name: inputs[one.name] for one in step.inputs if one.name in inputs}
        return self.script.situation(self.making, self.pair, self._side, wishes, rerolls)

    def after(self, now: Situation, dice: Dice, option: Resolution) -> "Rehearsal":
        script, side = self.script, self._side
        made = {**self.sealed, side: script.made(self.making, now, now.scope(dice, option), option)}
        is_last = side == script.sides(self.making, self.pair)[-1]
        pair = script.thrown(self.pair, side, now, dice)
        if not is_last and COUNTERPART in script.sides(self.making, pair):
            return self._replace(pair=pair, sealed=made, has_begun=True)
        making, pair = script.after(self.making, pair, made)
        return self._replace(making=making, pair=pair, sealed={}, has_begun=True)

    def tracks(self) -> Iterator[tuple[Owned, int]]:
        for seat, holding in enumerate(self.players):
            each = zip(self.script.rules.tracks.items(), holding.values, strict=True)
            for (name, track), value in each:
                yield from ((one, value) for one in self._owned(seat, name, shared=track.shared))

    def hands(self) -> Iterator[tuple[Owned, Faces]]:
        for seat, holding in enumerate(self.players):
            for hand, faces in zip(self.script.rules.hands.values(), holding.hands, strict=True):
                yield from (
                    (one, faces) for one in self._owned(seat, hand.name, shared=hand.shared)
                )

    @property
    def _side(self) -> Side:
        return self.script.sides(self.making, self.pair)[-1 if self.sealed else 0]

    def _owned(self, seat: int, name: str, *, shared: bool) -> Iterator[Owned]:
        whose = "" if shared or len(self.players) == 1 else f"Player {seat + 1}’s "
        if not (shared and seat):
            yield Owned(name, _PREFIXES[seat] + name, whose)


def _holding(rules: Rules, wish: Try, prefix: str) -> Holding:
    values = (
        tracking.moved(
            track, track.start, wish.tracks.get(prefix + name, track.start) - track.start
        )
        for name, track in rules.tracks.items()
    )
    hands = (_held(hand, wish.hands.get(prefix + name)) for name, hand in rules.hands.items())
    return Holding(tuple(values), tuple(hands))


def _held(hand: Hand, faces: Faces | None) -> Faces:
    """A hand that an edit has left unable to hold its faces starts again."""
    low, high, _, most = hand.faces
    if faces is None or len(faces) > most or not all(low <= int(face) <= high for face in faces):
        return hand.start
    return tuple(sorted(faces))
