"""A move with no flow: its player sets its inputs, if it has any, and rolls."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.by_seat import BySeat
from splitdice.engine.housekeeping import side_action
from splitdice.engine.prompts import AnyField, AnyPrompt, Form, Number, Option, Pick, Throw, Urgency
from splitdice.engine.state import Seat, State
from splitdice.engine.step import Step
from splitdice.errors import IllegalMoveError
from splitdice.games.rolling import Rolling
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.resolve import Situation, Wishes, input_range, situation
from splitdice.rulebook.moves import Input
from splitdice.rulebook.naming import vocabulary_of
from splitdice.text import quoted


class Inputs(Struct, frozen=True):
    last: BySeat[tuple[tuple[str, int | str], ...]] = BySeat()
    """What each seat set last, which stands until it sets them again."""
    ready: frozenset[Seat] = frozenset()
    """Who has set them for the roll that they are about to make."""


class Plain(Rolling[Inputs]):
    solo_arc = True
    asks_inputs = True

    def opening(self) -> Inputs:
        return Inputs()

    def prompts(self, state: State[Inputs]) -> Iterable[AnyPrompt]:
        for seat in state.active:
            if state.rolls[seat] or not self.move.inputs:
                yield from self.roll_prompts(state, seat)
            else:
                yield from self._before_the_roll(state, seat)

    def wishes(self, state: State[Inputs], seat: Seat) -> Wishes:
        return dict(state.flow.last.get(seat) or ())

    def throw(self, state: State[Inputs], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw = super().throw(state, seat, urgency)
        if not self.move.inputs:
            return throw
        now, wishes = self.situation(state, seat), self.wishes(state, seat)
        terms = tuple(
            (self._input_label(state, seat, one, wishes), now.inputs[one.name])
            for one in self.move.inputs
        )
        shown = ", ".join(f"{label} {value}" for label, value in terms)
        return replace(throw, text=f"{throw.text}, with {shown}", terms=terms)

    def thrown(self, seat: Seat, step: Step[Inputs], dice: Dice) -> None:
        self._unready(seat, step)
        super().thrown(seat, step, dice)

    def arrived(self, step: Step[Inputs], seat: Seat) -> None:
        step.update(last=step.state.flow.last.drop(seat))
        self._unready(seat, step)

    def _before_the_roll(self, state: State[Inputs], seat: Seat) -> Iterator[AnyPrompt]:
        now = self.situation(state, seat)
        fields = tuple(
            filter(None, (self._field(state, seat, now, one) for one in self.move.inputs))
        )
        if not fields:
            yield self.throw(state, seat)
        elif seat in state.flow.ready:
            yield self.throw(state, seat, "due")
            yield side_action("back", seat, "Change the inputs", partial(self._unready, seat))
        else:
            yield Form(
                id="inputs",
                seat=seat,
                text=self.move.title,
                label="Roll",
                urgency="open",
                waiting="to roll",
                decision=Decision("inputs", now),
                fields=fields,
                leads_to_throw=True,
                then=partial(self._set, seat),
            )
            yield self.throw(state, seat, "side")

    def _field(
        self, state: State[Inputs], seat: Seat, now: Situation, one: Input
    ) -> AnyField | None:
        """Nothing, for an input that has only one possible value."""
        if one.tracks:
            options = tuple(
                Option(
                    name, self.track_names(state, seat, name)[0], str(self.value(state, seat, name))
                )
                for name in one.tracks
            )
            last = str(self.wishes(state, seat).get(one.name, one.tracks[0]))
            pick = Pick(id=one.name, label=one.label, options=options, default=last)
            return pick if len(options) > 1 else None
        low, high = input_range(one, now.known)
        if any(name.startswith("input.") for name in one.low.names | one.high.names):
            # Its range hangs on another field, so it is checked once all are in.
            names = vocabulary_of(self.move, self.rules.values, self.rules.tracks, "after")
            low, high = names.span(one.low).low, names.span(one.high).high
        number = Number(
            id=one.name, label=one.label, default=now.inputs[one.name], min=low, max=high
        )
        return number if low < high else None

    def _set(self, seat: Seat, step: Step[Inputs], form: dict[str, Any]) -> None:
        flow, now = (
            step.state.flow,
            situation(self.rules, self.move, self.values(step.state, seat), form),
        )
        for one in self.move.inputs:
            if not one.tracks and form.get(one.name, value := now.inputs[one.name]) != value:
                low, high = input_range(one, now.known)
                raise IllegalMoveError(
                    f"{quoted(one.label)} can be {low:,} to {high:,} here, not {form[one.name]:,}."
                )
        step.update(last=flow.last.put(seat, tuple(form.items())), ready=flow.ready | {seat})

    def _unready(self, seat: Seat, step: Step[Inputs], _: object = None) -> None:
        step.update(ready=step.state.flow.ready - {seat})

    def _input_label(self, state: State[Inputs], seat: Seat, one: Input, wishes: Wishes) -> str:
        if not one.tracks:
            return one.label
        return self.track_names(state, seat, str(wishes.get(one.name, one.tracks[0])))[0]
