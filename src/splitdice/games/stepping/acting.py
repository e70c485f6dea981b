"""A move's actions: each is one form or one throw, made beside it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from splitdice.engine.by_seat import BySeat
from splitdice.engine.facts import FactKind
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Urgency
from splitdice.engine.state import GM, Seat, State
from splitdice.games.inputs import Answers
from splitdice.games.stepping.actions import Deed, action_prompt
from splitdice.games.stepping.asking import Stepping
from splitdice.games.stepping.doing import Doing
from splitdice.games.stepping.running import Frozen, Inputs
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.format2 import AWAITED
from splitdice.rulebook.moves import Action
from splitdice.rulebook.rules import Rules
from splitdice.text import quoted

LATE = "That is settled before the roll, and the dice are down."


class Acting(Stepping):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._deeds = [Deed(self, action) for action in self.move.actions]
        self._awaited = [deed for deed in self._deeds if deed.action.timing in AWAITED]

    def prompts(self, state: State[Inputs]) -> Iterable[AnyPrompt]:
        yield from super().prompts(state)
        for deed in self._deeds if state.rollers else ():
            for seat, subjects in deed.actors(state):
                reasons = {one: self._why_not(state, deed, one) for one in subjects}
                free = [one for one, reason in reasons.items() if reason == ""]
                if barred := "" if free else next(filter(None, reasons.values()), ""):
                    yield deed.barred(seat, barred)
                elif free:
                    known = partial(self._standing, state, deed.action)
                    yield action_prompt(deed, state, seat, free, known, partial(self._act, deed))

    def openers(self, state: State[Inputs], seat: Seat, urgency: Urgency) -> Iterator[AnyPrompt]:
        if not self.held_up_by(state, seat):
            yield from super().openers(state, seat, urgency)

    def held_up_by(self, state: State[Inputs], seat: Seat) -> Deed | None:
        """The action that must be made before the seat may roll."""
        subjects = state.active if self.move.party else [seat] if seat != GM else []
        first = (deed for deed in self._awaited if deed.action.timing == "first")
        return next((deed for deed in first if any(deed.holds(state, s) for s in subjects)), None)

    def set_inputs(self, pad: Pad[Inputs], doing: Doing, answers: Answers) -> None:
        """The move's own form tells of a change as the action that sets it would."""
        before = self.situation(pad.state, doing.slot).inputs if self.move.settable else {}
        super().set_inputs(pad, doing, answers)
        for deed in (deed for deed in self._deeds if deed.action.by == "self"):
            sets = {name: answers.get(name, before[name]) for name in deed.action.sets}
            if any(value != before[name] for name, value in sets.items()):
                deed.make(pad, [doing.slot], sets)

    def carried(self, flow: Inputs) -> Inputs:
        if not self.move.has_side_play:
            return super().carried(flow)
        last, fixed = (self._only(one, self.move.settable) for one in (flow.last, flow.fixed))
        given = self._only(flow.given, self.move.settable) if self.move.is_one_roll else flow.given
        return replace(flow, given=given, last=last, fixed=fixed, asked=BySeat())

    def moved(self, pad: Pad[Inputs], seat: Seat, reading: Reading | None) -> None:
        if self._deeds:
            self._forget(pad, seat)
            self._settle(pad)

    def arrived(self, pad: Pad[Inputs], seat: Seat) -> None:
        self._forget(pad, seat)
        super().arrived(pad, seat)

    def corrected(self, pad: Pad[Inputs], seat: Seat) -> None:
        self._settle(pad, "table", seat)
        super().corrected(pad, seat)

    def _why_not(self, state: State[Inputs], deed: Deed, seat: Seat) -> str | None:
        """Empty if it may be made for a seat, and None if it is not even worth a mention."""
        action, flow = deed.action, state.flow
        if not deed.holds(state, seat):
            return action.barred or None
        if action.timing in ("before", "once") or action.sets:
            if self.is_rolling(state, seat):
                return LATE
            if first := self.held_up_by(state, seat):
                return f"{quoted(first.step.title)} comes first."
            if (seat, action.step.name) in flow.used:
                return "That can be done only once a roll."
        fixed = dict(flow.fixed.get(seat) or ()) | dict(flow.asked.get(seat) or ())
        is_fixed = action.by == "self" and fixed.keys() & set(action.sets)
        return "The GM has set that for this roll." if is_fixed else ""

    def _standing(self, state: State[Inputs], action: Action, seat: Seat) -> Answers:
        last = state.flow.last.get(seat) or ()
        return {name: answer for name, answer in last if name in action.sets}

    def _act(self, deed: Deed, pad: Pad[Inputs], seats: Sequence[Seat], given: Any) -> None:
        action = deed.action
        for seat in seats:
            flow = pad.state.flow
            sets = {name: given[name] for name in action.sets}
            if action.by == "gm" and sets:
                fixed = dict(flow.fixed.get(seat) or ()) | sets
                pad.update(fixed=flow.fixed.put(seat, tuple(fixed.items())))
            elif sets:
                super().set_inputs(pad, self.doing(pad.state, seat), sets)
            if action.timing == "once":
                pad.update(used=flow.used | {(seat, action.step.name)})
        deed.make(pad, seats, given)
        self._settle(pad)

    def _settle(self, pad: Pad[Inputs], kind: FactKind = "event", *also: Seat) -> None:
        """What falls due, and has only one answer, is made unasked."""
        for deed in self._awaited:
            for seats, answers in deed.foregone(pad.state, *also):
                deed.make(pad, seats, answers, kind)

    def _forget(self, pad: Pad[Inputs], seat: Seat) -> None:
        flow = pad.state.flow
        last = tuple(one for one in flow.last.get(seat) or () if one[0] not in self.move.settable)
        pad.update(
            last=flow.last.put(seat, last) if last else flow.last.drop(seat),
            fixed=flow.fixed.drop(seat),
            used=frozenset(one for one in flow.used if one[0] != seat),
        )

    @staticmethod
    def _only(each: BySeat[Frozen], names: frozenset[str]) -> BySeat[Frozen]:
        kept = ((s, tuple(one for one in given if one[0] in names)) for s, given in each.items)
        return BySeat(tuple(kept) if names else ())
