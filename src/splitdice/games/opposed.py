"""A move that any character may roll against another, or against the GM, who has no tracks."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from msgspec.structs import replace

from splitdice.engine.housekeeping import seat_options, side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Form, Option, Pick, Throw, Urgency
from splitdice.engine.state import GM, Seat, State
from splitdice.games.contests import Contest, as_opposed
from splitdice.games.plain import Plain
from splitdice.games.stepping.actions import Deed
from splitdice.games.stepping.doing import Doing, put_underway
from splitdice.games.stepping.running import Inputs
from splitdice.rulebook.moves import Move
from splitdice.text import counted


class Opposed(Plain):
    def movers(self, state: State[Inputs]) -> Iterable[Seat]:
        return (GM, *state.rollers) if state.flow.contests.get(GM) else state.rollers

    def openers(self, state: State[Inputs], seat: Seat, urgency: Urgency) -> Iterator[AnyPrompt]:
        is_opposed = state.flow.contests.get(seat) is not None
        yield from super().openers(state, seat, "due" if is_opposed else urgency)
        if is_opposed and state.flow.asked.get(seat) is None:
            yield side_action("decline", seat, "Decline the opposed roll", partial(self._out, seat))
        elif self._is_idle(state, seat):
            yield self._opposing(state, seat)

    def throw(self, state: State[Inputs], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw, contest = super().throw(state, seat, urgency), state.flow.contests.get(seat)
        if not contest:
            return throw
        text = f"{throw.label} {throw.pool} against {_called(state, contest.opponent)}"
        mark = "" if contest.to_beat is None else f", who has {self._measure(contest.to_beat)}"
        return replace(throw, text=text + mark)

    def step_for(self, state: State[Inputs], doing: Doing) -> Move:
        step = replace(doing.step, effects=()) if doing.reader == GM else doing.step
        contest = state.flow.contests.get(doing.reader)
        return as_opposed(step, contest.to_beat, "win", "loss") if contest else step

    def tell_contest(self, pad: Pad[Inputs], own: Contest, theirs: Contest) -> None:
        (less, loser), (more, winner) = sorted((c.to_beat or 0, c.opponent) for c in (own, theirs))
        other, hits = _called(pad.state, loser), self._measure(more)
        if more == less:
            wording = "{name} draws with {other}, at {hits} each."
            pad.tell("contest-drawn", wording, name=pad.state.name(winner), other=other, hits=hits)
        else:
            wording = "{name} beats {other} by {hits} to {fewer}."
            pad.tell("contest-won", wording, winner, other=other, hits=hits, fewer=less)

    def left(self, pad: Pad[Inputs], seat: Seat) -> None:
        contest = pad.state.flow.contests.get(seat)
        super().left(pad, seat)
        if contest and contest.to_beat is None:
            if self.is_rolling(pad.state, contest.opponent):
                put_underway(pad, contest.opponent, None)
            pad.state = pad.state.with_roll(contest.opponent, None)
            pad.tell("contest-off", "The opposed roll is called off.", contest.opponent)

    def _why_not(self, state: State[Inputs], deed: Deed, seat: Seat) -> str | None:
        sets = {f"input.{name}" for name in deed.action.sets}
        if sets and state.flow.contests.get(seat) and sets.isdisjoint(self._read_in_a_contest):
            return "That has no bearing on an opposed roll."
        return super()._why_not(state, deed, seat)

    @cached_property
    def _read_in_a_contest(self) -> set[str]:
        opposed = as_opposed(self.move, None, "", "")
        return {name for expr in opposed.expressions() for name in expr.names}

    def _measure(self, result: int) -> str:
        return counted(result, "hit") if self.move.hit else str(result)

    def _is_idle(self, state: State[Inputs], seat: Seat) -> bool:
        is_busy = self.is_rolling(state, seat) or state.flow.contests.get(seat)
        return not (is_busy or self.is_held_up(state, seat))

    def _out(self, seat: Seat, pad: Pad[Inputs], _: object) -> None:
        pad.tell("declined", "{name} declines the opposed roll.", seat)
        self.left(pad, seat)

    def _opposing(self, state: State[Inputs], seat: Seat) -> Form:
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
            partial(_opposed, seat),
            Pick(id="who", label="Against whom", options=rivals),
            barred="Reveal this character first." if state.is_hidden(seat) else barred,
        )


def _called(state: State[Inputs], seat: Seat) -> str:
    return "the GM" if seat == GM else state.name(seat)


def _opposed(seat: Seat, pad: Pad[Inputs], form: dict[str, str]) -> None:
    state, opponent = pad.state, int(form["who"])
    contests = state.flow.contests.put(seat, Contest(opponent)).put(opponent, Contest(seat))
    pad.update(contests=contests)
    wording = "{name} makes an opposed roll against {opponent}."
    pad.tell("contest", wording, seat, opponent=_called(state, opponent))
