"""Two who make a move against each other. Whoever beats their own target by more wins."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from msgspec.structs import replace

from splitdice.engine.facts import terms_told
from splitdice.engine.housekeeping import seat_options, side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Form, Option, Pick, Throw, Urgency
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.tools.forms import Values, tool, whom
from splitdice.errors import IllegalMoveError
from splitdice.games.contests import Contest, Score, as_opposed, called, tell_winner
from splitdice.games.stepping.acting import Acting
from splitdice.games.stepping.actions import Deed
from splitdice.games.stepping.doing import Doing, put_underway
from splitdice.games.stepping.running import Inputs
from splitdice.mechanics.margins import Threshold, target_of
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.expressions.tree import Scope
from splitdice.rulebook.moves import Move
from splitdice.rulebook.schema import Changes


class Opposing(Acting):
    """A move that is `opposed` has a button for it, may be rolled against the GM, and is read
    against the opponent in place of its bands. Any other has a tool, and is read as usual."""

    def movers(self, state: State[Inputs]) -> Iterable[Seat]:
        return (GM, *state.rollers) if state.flow.contests.get(GM) else state.rollers

    def is_called_on(self, state: State[Inputs], seat: Seat) -> bool:
        """Whether the seat has been asked to roll, or is opposed."""
        return state.flow.asked.get(seat) is not None or bool(state.flow.contests.get(seat))

    def openers(self, state: State[Inputs], seat: Seat, urgency: Urgency) -> Iterator[AnyPrompt]:
        is_called_on = self.is_called_on(state, seat)
        yield from super().openers(state, seat, "due" if is_called_on else urgency)
        if is_called_on:
            yield self.declining(seat)
        if self.move.opposed and self._is_idle(state, seat):
            yield self._button(state, seat)

    def opposing_tool(self, state: State[Inputs], seat: Seat, title: str) -> Iterator[Form]:
        seen = [s for s in state.rollers if not state.is_hidden(s) and self.candidates(state, s)]
        own = [one for one in seen if seat in (GM, state.keeper(one))]

        def oppose(pad: Pad[Inputs], form: Values) -> None:
            self._oppose(pad, int(form["who"]), int(form["against"]))

        if own and len(seen) > 1 and self._ends_with_its_own_dice and not self.move.opposed:
            sides = whom(state, own), whom(state, seen, "against", "Against")
            label = f"Oppose someone at {title}"
            yield tool("oppose-move", seat, label, oppose, *sides, group="Dice")

    def throw(self, state: State[Inputs], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw, contest = super().throw(state, seat, urgency), state.flow.contests.get(seat)
        if not contest:
            return throw
        text = f"{throw.label} {throw.pool} against {called(state, contest.opponent)}"
        if terms := self.terms(state, self.doing(state, seat), self._set_aside):
            text += f", with {terms_told(terms)}"
        if self.move.opposed and (score := contest.to_beat):
            is_level = score.is_level_with(self.target(self.situation(state, seat).known))
            text += f". To beat: {score if is_level else f'a margin of {score.margin:+}'}"
        return replace(throw, text=text, stake=(throw.stake, contest.opponent))

    def step_for(self, state: State[Inputs], doing: Doing, known: Scope) -> Move:
        contest = state.flow.contests.get(doing.reader)
        if not (contest and self.move.opposed):
            return doing.step
        step = replace(doing.step, effects=()) if doing.reader == GM else doing.step
        level = contest.to_beat and self.target(known).moved_by(contest.to_beat.margin)
        return as_opposed(step, level, "win", "loss")

    def target(self, known: Scope) -> Threshold:
        aside = (one for one in self.move.inputs if one.name in self._set_aside)
        usual = {f"input.{one.name}": one.default.run(known) for one in aside}
        return target_of(self.move.every_step[-1], {**known, **usual})

    def score(
        self, pad: Pad[Inputs], seat: Seat, roll: Roll, reading: Reading, changes: Changes
    ) -> None:
        """A reading against an opponent lacks what the move's own bands read."""
        if pad.state.flow.contests.get(seat):
            known = self.situation(pad.state, seat).known
            reading = replace(reading, scope={**known, **reading.scope})
        super().score(pad, seat, roll, reading, changes)

    def moved(self, pad: Pad[Inputs], seat: Seat, reading: Reading | None) -> None:
        flow = pad.state.flow
        if flow.asked.items or flow.contests.items:
            pad.update(asked=flow.asked.drop(seat), contests=flow.contests.drop(seat))
        if reading and (contest := flow.contests.get(seat)):
            score = Score.of(seat, reading, self.target(reading.scope))
            if contest.to_beat:
                tell_winner(pad, score, contest.to_beat, by_result=self.move.opposed)
            else:
                contests = pad.state.flow.contests.put(contest.opponent, Contest(seat, score))
                pad.update(contests=contests)
        super().moved(pad, seat, reading)

    def left(self, pad: Pad[Inputs], seat: Seat) -> None:
        flow = pad.state.flow
        contest = flow.contests.get(seat)
        both = (seat, contest.opponent) if contest and not contest.to_beat else (seat,)
        # An opponent whose dice are down plays them out, with the inputs that they were given.
        unrolled = [one for one in both if one == seat or not pad.state.rolls[one]]
        pad.update(
            asked=flow.asked.drop(*unrolled),
            contests=flow.contests.drop(*both),
            given=flow.given.drop(*unrolled),
        )
        super().left(pad, seat)
        # But dice that were to be read against this seat's now mean nothing.
        for opponent in both[1:] if self.move.opposed else ():
            if self.is_rolling(pad.state, opponent):
                put_underway(pad, opponent, None)
            pad.state = pad.state.with_roll(opponent, None)
            pad.tell("contest-off", "The opposed roll is called off.", opponent)

    def declined(self, pad: Pad[Inputs], seat: Seat) -> None:
        if self.move.opposed and pad.state.flow.asked.get(seat) is None:
            pad.tell("declined", "{name} declines the opposed roll.", seat)
            self.left(pad, seat)
            return
        # Only its own move is called off, and not any in which it is the counterpart.
        moves, pad.state = pad.state.moves, replace(pad.state, moves=())
        super().declined(pad, seat)
        pad.state = replace(pad.state, moves=moves)

    def _why_not(self, state: State[Inputs], deed: Deed, seat: Seat) -> str | None:
        if state.flow.contests.get(seat) and set() < set(deed.action.sets) <= self._set_aside:
            return "That has no bearing on an opposed roll."
        return super()._why_not(state, deed, seat)

    @cached_property
    def _set_aside(self) -> set[str]:
        """A hidden input that only the bands read is the target of a lone roll."""
        read = {name for one in replace(self.move, bands=()).expressions() for name in one.names}
        return {i.name for i in self.move.inputs if i.hidden and f"input.{i.name}" not in read}

    @property
    def _ends_with_its_own_dice(self) -> bool:
        last = self.move.every_step[-1]
        is_sure = last is self.move or last.test.fixed
        return bool(last.groups and is_sure) and all(s.by != "both" for s in self.move.every_step)

    def _is_idle(self, state: State[Inputs], seat: Seat) -> bool:
        is_busy = state.rolls[seat] or state.flow.contests.get(seat) or self.is_rolling(state, seat)
        return not (is_busy or self.held_up_by(state, seat))

    def _button(self, state: State[Inputs], seat: Seat) -> Form:
        others = [one for one in state.rollers if one != seat and not state.is_hidden(one)]
        rivals = tuple(
            option
            if self._is_idle(state, int(option.key))
            else replace(option, barred=f"{option.label} must finish a roll first.")
            for option in (*seat_options(state, others), Option(str(GM), "The GM", words=("gm",)))
        )
        is_busy = all(one.barred for one in rivals)
        barred = "Every opponent is in the middle of a roll." if is_busy else ""
        return side_action(
            "oppose",
            seat,
            "Make an opposed roll",
            partial(self._picked, seat),
            Pick(id="who", label="Against whom", options=rivals),
            barred="Reveal this character first." if state.is_hidden(seat) else barred,
        )

    def _picked(self, seat: Seat, pad: Pad[Inputs], form: Values) -> None:
        self._oppose(pad, seat, int(form["who"]))

    def _oppose(self, pad: Pad[Inputs], seat: Seat, rival: Seat) -> None:
        state, contests = pad.state, pad.state.flow.contests
        if seat == rival:
            raise IllegalMoveError("Nobody can oppose themselves. Pick another character.")
        for one in (seat, rival):
            if not self._is_idle(state, one):
                raise IllegalMoveError(f"{state.name(one)} must finish a roll first.")
        pad.update(contests=contests.put(seat, Contest(rival)).put(rival, Contest(seat)))
        if self.move.opposed:
            wording = "{name} makes an opposed roll against {opponent}."
            pad.tell("contest", wording, seat, opponent=called(state, rival))
        else:
            pad.tell("opposed", "{name} opposes {rival}.", seat, rival=state.name(rival))
