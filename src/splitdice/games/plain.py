"""A move with no flow, which the GM may ask for."""

from collections.abc import Iterator

from msgspec.structs import replace

from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Throw, Urgency
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.tools.forms import Values, tool, whom
from splitdice.games.inputs import InputForm
from splitdice.games.opposed import Opposing
from splitdice.games.stepping.running import Inputs
from splitdice.rulebook.rules import Rules
from splitdice.text import counted


class Plain(Opposing):
    solo_arc = True

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.solo_arc &= not (rules.has_steps or self.move.party)

    def tools(self, state: State[Inputs], seat: Seat) -> Iterator[Form]:
        if self.rules.turns or self.move.party or not self.has_gm:
            return
        free = [s for s in state.rollers if self._is_free(state, s)]
        players = [s for s in free if state.keeper(s) != GM and self.candidates(state, s)]
        if seat == GM and players:
            fields = (whom(state, players), *self._fixable(state, players[0]).fields_to_fix())
            yield tool("ask-move", GM, f"Ask for {self._title}", self._ask, *fields, group="Dice")
        yield from self.opposing_tool(state, seat, self._title)

    def throw(self, state: State[Inputs], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw = super().throw(state, seat, urgency)
        if self.move.hit and self.move.is_one_roll and not state.flow.contests.get(seat):
            now = self.situation(state, seat)
            kept, known = now.keep_count(throw.pool.size), now.known
            lows = [band.low for band in self.move.bands if band.success]
            if lows and all(
                low and low.names <= known.keys() and low.run(known) > kept for low in lows
            ):
                dice = counted(kept, "die", "dice")
                return replace(throw, text=f"{throw.text}. With {dice} kept, that cannot succeed")
        return throw

    def arrived(self, pad: Pad[Inputs], seat: Seat) -> None:
        pad.update(last=pad.state.flow.last.drop(seat))
        super().arrived(pad, seat)

    @property
    def _title(self) -> str:
        return "a roll" if self.move.title == "Roll" else self.move.title

    def _is_free(self, state: State[Inputs], seat: Seat) -> bool:
        return not (self.is_called_on(state, seat) or self.is_rolling(state, seat))

    def _fixable(self, state: State[Inputs], seat: Seat) -> InputForm:
        """The GM may fix the inputs of a first step that the seat is sure to make."""
        first = self.move.every_step[0]
        if first.by == "self" and (first is self.move or first.test.fixed):
            return self.form(state, self.doing(state, seat))
        return InputForm(self, state, seat, step=replace(first, inputs=()))

    def _ask(self, pad: Pad[Inputs], form: Values) -> None:
        seat, flow = int(form["who"]), pad.state.flow
        inputs = self._fixable(pad.state, seat)
        fixed = inputs.fixed_by(form)
        pad.update(asked=flow.asked.put(seat, tuple(fixed.items())), given=flow.given.drop(seat))
        wording = "The GM asks {name} for {move}" + (", with {terms}." if fixed else ".")
        names_a_track = any(isinstance(answer, str) for answer in fixed.values())
        only = self.confidants(pad.state, seat) if names_a_track else None
        terms = inputs.terms_text(fixed) if fixed else ""
        pad.tell("asked", wording, seat, only=only, move=self._title, terms=terms)
