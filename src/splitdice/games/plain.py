"""A move with no flow: its player sets its inputs, if it has any, and rolls."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.by_seat import BySeat
from splitdice.engine.housekeeping import way_back
from splitdice.engine.prompts import AnyPrompt, Form, Prospect, Throw, Urgency
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.step import Step
from splitdice.engine.tools.forms import Values, tool, whom
from splitdice.errors import IllegalMoveError
from splitdice.games.contests import Contest, tell_winner
from splitdice.games.inputs import Answers, InputForm
from splitdice.games.rolling import Rolling
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Situation, Wishes
from splitdice.mechanics.tracking import ending_at
from splitdice.rulebook.schema import Changes

Frozen: TypeAlias = tuple[tuple[str, Any], ...]


class Inputs(Struct, frozen=True):
    last: BySeat[Frozen] = BySeat()
    """What each seat set last, which stands until it sets them again."""
    ready: frozenset[Seat] = frozenset()
    """Who has set them for the roll that they are about to make."""
    asked: BySeat[Frozen] = BySeat()
    """Who has been asked to roll, with the inputs that are fixed for them."""
    contests: BySeat[Contest] = BySeat()
    known: BySeat[Frozen] = BySeat()
    """The tracks and inputs as they stood when each seat's dice were thrown."""


class Plain(Rolling[Inputs]):
    solo_arc = True
    asks_inputs = True

    def opening(self) -> Inputs:
        return Inputs()

    def carried(self, flow: Inputs) -> Inputs:
        return Inputs()

    def prompts(self, state: State[Inputs]) -> Iterable[AnyPrompt]:
        for seat in state.rollers:
            if state.rolls[seat]:
                yield from self.roll_prompts(state, seat)
            elif state.flow.asked.get(seat) is None:
                yield from self._before_the_roll(state, seat, "open")
            else:
                yield from self._before_the_roll(state, seat, "due")
                yield self.declining(seat)

    def tools(self, state: State[Inputs], seat: Seat) -> Iterator[Form]:
        free = [s for s in state.rollers if not state.rolls[s] and state.flow.asked.get(s) is None]
        players = [one for one in free if state.keeper(one) != GM]
        if seat == GM and players:
            fields = (whom(state, players), *InputForm(self, state, players[0]).fields_to_fix())
            yield tool("ask-move", GM, f"Ask for {self._title}", self._ask, *fields, group="Dice")
        seen = [one for one in state.rollers if not state.is_hidden(one)]
        own = [one for one in seen if seat in (GM, state.keeper(one))]
        if own and len(seen) > 1:
            sides = whom(state, own), whom(state, seen, "against", "Against")
            yield tool(
                "oppose-move",
                seat,
                f"Oppose someone at {self._title}",
                self._oppose,
                *sides,
                group="Dice",
            )

    def wishes(self, state: State[Inputs], seat: Seat) -> Wishes:
        return (
            InputForm(self, state, seat).wishes(self._answers(state, seat))
            if self.move.inputs
            else {}
        )

    def situation(self, state: State[Inputs], seat: Seat) -> Situation:
        now, known = super().situation(state, seat), state.flow.known.get(seat)
        if known and state.rolls[seat]:
            return replace(now, known=dict(known, rerolls=now.rerolls))
        return now

    def throw(self, state: State[Inputs], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw = super().throw(state, seat, urgency)
        if contest := state.flow.contests.get(seat):
            throw = replace(
                throw, text=f"{throw.text} against {state.name(contest.opponent)}", stake=contest
            )
        if not self.move.inputs:
            return throw
        terms = InputForm(self, state, seat).terms(self._answers(state, seat))
        shown = ", ".join(f"{label} {value}" for label, value in terms)
        return replace(
            throw, text=f"{throw.text}, with {shown}" if terms else throw.text, terms=terms
        )

    def thrown(self, seat: Seat, step: Step[Inputs], dice: Dice) -> None:
        if self.move.inputs or self.move.tracks_read:
            known = tuple(self.situation(step.state, seat).known.items())
            step.update(known=step.state.flow.known.put(seat, known))
        self._unready(seat, step)
        super().thrown(seat, step, dice)

    def scored(self, step: Step[Inputs], seat: Seat, roll: Roll, reading: Reading) -> None:
        flow = step.state.flow
        if flow.asked.items:
            step.update(asked=flow.asked.drop(seat), contests=flow.contests.drop(seat))
        if contest := flow.contests.get(seat):
            measure = reading.total if reading.hits is None else reading.hits
            if contest.to_beat is None:
                step.update(
                    contests=step.state.flow.contests.put(contest.opponent, Contest(seat, measure))
                )
            else:
                tell_winner(step, (measure, seat), (contest.to_beat, contest.opponent))
        super().scored(step, seat, roll, reading)

    def prospect(
        self, state: State[Inputs], seat: Seat, roll: Roll, reading: Reading, changes: Changes
    ) -> Prospect:
        """No flow adds to the score, so the reading says it all."""
        values = reading.after(self.rules, self.values(state, seat), changes)
        ending = ending_at(self.rules, values)
        return Prospect(values, ending, bool(ending))

    def arrived(self, step: Step[Inputs], seat: Seat) -> None:
        step.update(last=step.state.flow.last.drop(seat))

    def left(self, step: Step[Inputs], seat: Seat) -> None:
        flow = step.state.flow
        contest = flow.contests.get(seat)
        both = (seat, contest.opponent) if contest and contest.to_beat is None else (seat,)
        # An opponent whose dice are down plays them out, with the inputs that they were given.
        unrolled = [one for one in both if one == seat or not step.state.rolls[one]]
        step.update(
            asked=flow.asked.drop(*unrolled),
            contests=flow.contests.drop(*both),
            ready=flow.ready - {*unrolled},
        )

    def retired(self, step: Step[Inputs], seat: Seat) -> None:
        self.left(step, seat)

    @property
    def _title(self) -> str:
        return "a roll" if self.move.title == "Roll" else self.move.title

    def _answers(self, state: State[Inputs], seat: Seat) -> Answers:
        return dict(state.flow.last.get(seat) or ()) | dict(state.flow.asked.get(seat) or ())

    def _before_the_roll(
        self, state: State[Inputs], seat: Seat, urgency: Urgency
    ) -> Iterator[AnyPrompt]:
        if not self.move.inputs:
            yield self.throw(state, seat, urgency)
            return
        fixed = dict(state.flow.asked.get(seat) or ())
        asked = InputForm(self, state, seat).fields(self._answers(state, seat))
        fields = tuple(field for field in asked if field.id not in fixed)
        if not fields:
            yield self.throw(state, seat, urgency)
        elif seat in state.flow.ready:
            yield self.throw(state, seat, "due")
            yield way_back(seat, "Change the inputs", partial(self._unready, seat))
        else:
            given = InputForm(self, state, seat).terms_text(fixed)
            yield Form(
                id="inputs",
                seat=seat,
                text=f"{self.move.title}, with {given}" if given else self.move.title,
                label="Roll",
                urgency=urgency,
                waiting="to roll",
                stake=tuple(fixed.items()),
                deed="inputs",
                decision=Decision("inputs", self.situation(state, seat), fixed=tuple(fixed)),
                fields=fields,
                leads_to_throw=True,
                then=partial(self._set, seat),
            )
            yield self.throw(state, seat, "side")

    def _set(self, seat: Seat, step: Step[Inputs], form: Values) -> None:
        flow = step.state.flow
        answers = {
            name: tuple(value) if isinstance(value, list) else value for name, value in form.items()
        }
        inputs = InputForm(self, step.state, seat)
        inputs.check(answers | dict(flow.asked.get(seat) or ()))
        last = inputs.off_their_defaults(dict(flow.last.get(seat) or ()) | answers)
        step.update(last=flow.last.put(seat, tuple(last.items())), ready=flow.ready | {seat})

    def _unready(self, seat: Seat, step: Step[Inputs], _: object = None) -> None:
        if seat in step.state.flow.ready:
            step.update(ready=step.state.flow.ready - {seat})

    def _ask(self, step: Step[Inputs], form: Values) -> None:
        seat, flow = int(form["who"]), step.state.flow
        inputs = InputForm(self, step.state, seat)
        fixed = inputs.fixed_by(form)
        step.update(asked=flow.asked.put(seat, tuple(fixed.items())), ready=flow.ready - {seat})
        wording = "The GM asks {name} for {move}" + (", with {terms}." if fixed else ".")
        only = (
            self.confidants(step.state, seat)
            if any(isinstance(v, str) for v in fixed.values())
            else None
        )
        step.tell(
            "asked", wording, seat, only=only, move=self._title, terms=inputs.terms_text(fixed)
        )

    def _oppose(self, step: Step[Inputs], form: Values) -> None:
        state, flow = step.state, step.state.flow
        seat, rival = int(form["who"]), int(form["against"])
        if seat == rival:
            raise IllegalMoveError("Nobody can oppose themselves. Pick another character.")
        for one in (seat, rival):
            if state.rolls[one] or flow.contests.get(one):
                raise IllegalMoveError(f"{state.name(one)} must finish a roll first.")
        step.update(
            asked=flow.asked.put(seat, flow.asked.get(seat) or ()).put(
                rival, flow.asked.get(rival) or ()
            ),
            contests=flow.contests.put(seat, Contest(rival)).put(rival, Contest(seat)),
        )
        step.tell("opposed", "{name} opposes {rival}.", seat, rival=state.name(rival))
