"""The Lesson: players go in turn, and the two dice that one leaves pass to the next."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice, ordered, spelled, without
from splitdice.dice.pool import Pool
from splitdice.engine.facts import hears
from splitdice.engine.panels import Notebook, Panel
from splitdice.engine.prompts import AnyPrompt, Choose, Option
from splitdice.engine.state import Roll, Seat, State
from splitdice.engine.step import Step
from splitdice.games.effects import effect_menu
from splitdice.games.rolling import Rolling
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.tracking import after
from splitdice.rulebook.schema import Changes


class Turn(Struct, frozen=True):
    last: Seat = 0
    """Who kept last. The next active seat after theirs has the turn."""
    holder: Seat | None = None
    """Who has begun this turn, once someone has."""
    lesson: Dice = ()
    giver: Seat | None = None
    answer: Literal["accept", "refuse"] | None = None
    extra: Seat | None = None
    """Who is choosing an extra point, which holds up the check for endings."""


class Lesson(Rolling[Turn]):
    min_players = 2
    cannot_be_a_move = "the Lesson gives every roll of the evening its turn"

    def opening(self) -> Turn:
        return Turn()

    def prompts(self, state: State[Turn]) -> Iterable[AnyPrompt]:
        turn, seat = state.flow, self._whose_turn(state)
        if turn.extra is not None:
            yield self._extra_point(state, turn.extra)
        elif seat is not None:
            if self._lesson(state) and turn.holder != seat:
                yield self._offer(state, seat)
            else:
                yield from self.roll_prompts(state, seat, "due")

    def pool(self, state: State[Turn], seat: Seat) -> Pool:
        whole = super().pool(state, seat)
        return whole if state.rolls[seat] else whole.less(self._lesson(state))

    def thrown(self, seat: Seat, step: Step[Turn], dice: Dice) -> None:
        lesson = self._lesson(step.state)
        step.update(holder=seat, answer="refuse" if lesson else None)
        super().thrown(seat, step, ordered(lesson + dice))

    def scored(self, step: Step[Turn], seat: Seat, roll: Roll, reading: Reading) -> None:
        turn = step.state.flow
        extra = {"accept": seat, "refuse": turn.giver, None: None}[turn.answer]
        passed = Turn(seat, None, without(roll.dice, reading.keep), seat, None, extra)
        step.state = replace(step.state, flow=passed)
        if extra is None:
            self._finish(step)

    def arrived(self, step: Step[Turn], seat: Seat) -> None:
        turn = step.state.flow
        if turn.giver == seat:
            step.update(giver=None)
        if turn.holder == seat:
            step.update(holder=None, answer=None)

    def panels(self, state: State[Turn], viewer: Seat) -> Iterator[Panel]:
        lesson, seat = self._lesson(state), self._whose_turn(state)
        if (
            lesson
            and seat
            and not state.rolls[seat]
            and hears(self.confidants(state, seat), viewer)
        ):
            yield Notebook("The Lesson", ((f"For {state.name(seat)}", spelled(lesson)),))

    def _whose_turn(self, state: State[Turn]) -> Seat | None:
        turn, active = state.flow, state.active
        if turn.holder in active:
            return turn.holder
        return next((seat for seat in state.clockwise(turn.last) if seat in active), None)

    def _lesson(self, state: State[Turn]) -> Dice:
        """The dice passed on. A lone remaining player drops them."""
        return state.flow.lesson if len(state.active) > 1 else ()

    def _offer(self, state: State[Turn], seat: Seat) -> Choose:
        lesson = state.flow.lesson
        now = self.situation(state, seat)
        reading = now.read(lesson, lesson)
        accepted = replace(state, flow=replace(state.flow, holder=seat, answer="accept"))
        accept = replace(self.describe(state, seat, reading), key="accept", label="Accept")
        refuse = Option("refuse", "Refuse", "two fresh dice join it, and you keep any two")
        return Choose(
            id="lesson",
            seat=seat,
            text=f"The Lesson is {spelled(lesson)}",
            waiting="to answer the Lesson",
            stake=lesson,
            decision=Decision("lesson", now, lesson),
            options=(accept, refuse),
            foresee=lambda option: (
                self.foreseen(accepted, seat, Roll(lesson), [reading])
                if option is accept
                else [state]
            ),
            then=partial(self._answered, seat),
        )

    def _answered(self, seat: Seat, step: Step[Turn], answer: str) -> None:
        step.update(holder=seat, answer=answer)
        if answer == "accept":
            step.tell("lesson-accepted", "{name} accepts the Lesson.", seat)
            self.kept(seat, step, step.state.flow.lesson)
        else:
            step.tell("lesson-refused", "{name} refuses the Lesson.", seat)

    def _extra_point(self, state: State[Turn], seat: Seat) -> Choose:
        tracks = self.rules.tracks if seat in state.active else {}
        points: list[Changes] = [{name: change} for name in tracks for change in (1, -1)]
        values = self.values(state, seat)
        stuck = [
            point
            for point in points
            if -1 in point.values() and after(self.rules, values, point) == values
        ]
        free = [{}, *(point for point in points if point not in stuck)]
        options, by_key = effect_menu(self, state, seat, free)
        barred = []
        for (name,) in stuck:
            label, _ = self.track_names(state, seat, name)
            barred.append(Option(f"-{name}", f"-1 {label}", barred=f"{label} cannot go lower."))
        return Choose(
            id="extra",
            seat=seat,
            text="Add or remove one point, or pass",
            waiting="to use the extra point",
            options=(*options[1:], options[0], *barred),
            then=lambda step, key: self._use_extra(seat, step, by_key[key]),
        )

    def _use_extra(self, seat: Seat, step: Step[Turn], point: Changes) -> None:
        state = step.state
        if seat in state.active:
            wording = "{name}'s extra point: " + ("{changes}." if point else "passes.")
            changes, only = self.shifts(state, seat, point), self.confidants(state, seat)
            step.tell("extra-point", wording, seat, only=only, changes=changes)
            self.change(step, seat, point)
        self._finish(step)

    def _finish(self, step: Step[Turn]) -> None:
        turn = step.state.flow
        for seat in (turn.last, turn.extra):
            if seat is not None:
                self.check_endings(step, seat)
        step.update(extra=None, lesson=self._lesson(step.state))
