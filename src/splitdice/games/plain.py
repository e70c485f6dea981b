"""A move with no flow. The GM may ask for it, and two characters may roll it against each other."""

from collections.abc import Iterator

from msgspec.structs import replace

from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Form, Throw, Urgency
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.tools.forms import Values, tool, whom
from splitdice.errors import IllegalMoveError
from splitdice.games.contests import Contest, tell_contest
from splitdice.games.inputs import InputForm
from splitdice.games.stepping.acting import Acting
from splitdice.games.stepping.running import Inputs
from splitdice.mechanics.margins import Threshold, target_of
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.rules import Rules
from splitdice.text import counted


class Plain(Acting):
    solo_arc = True

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.solo_arc &= not (rules.has_steps or self.move.party)

    def openers(self, state: State[Inputs], seat: Seat, urgency: Urgency) -> Iterator[AnyPrompt]:
        is_asked = state.flow.asked.get(seat) is not None
        yield from super().openers(state, seat, "due" if is_asked else urgency)
        if is_asked:
            yield self.declining(seat)

    def tools(self, state: State[Inputs], seat: Seat) -> Iterator[Form]:
        if self.rules.turns or self.move.party or not self.has_gm:
            return
        free = [s for s in state.rollers if self._is_free(state, s)]
        players = [s for s in free if state.keeper(s) != GM and self.candidates(state, s)]
        if seat == GM and players:
            fields = (whom(state, players), *self._fixable(state, players[0]).fields_to_fix())
            yield tool("ask-move", GM, f"Ask for {self._title}", self._ask, *fields, group="Dice")
        seen = [s for s in state.rollers if not state.is_hidden(s) and self.candidates(state, s)]
        own = [one for one in seen if seat in (GM, state.keeper(one))]
        if own and len(seen) > 1 and self._ends_with_its_own_dice and not self.move.opposed:
            sides = whom(state, own), whom(state, seen, "against", "Against")
            label = f"Oppose someone at {self._title}"
            yield tool("oppose-move", seat, label, self._oppose, *sides, group="Dice")

    def throw(self, state: State[Inputs], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw = super().throw(state, seat, urgency)
        if contest := state.flow.contests.get(seat):
            dice, comma, terms = throw.text.partition(", with ")
            text = f"{dice} against {state.name(contest.opponent)}{comma}{terms}"
            return replace(throw, text=text, stake=contest)
        if self.move.hit and self.move.is_one_roll:
            now = self.situation(state, seat)
            kept, known = now.keep_count(throw.pool.size), now.known
            lows = [band.low for band in self.move.bands if band.success]
            if lows and all(
                low and low.names <= known.keys() and low.run(known) > kept for low in lows
            ):
                dice = counted(kept, "die", "dice")
                return replace(throw, text=f"{throw.text}. With {dice} kept, that cannot succeed")
        return throw

    def moved(self, pad: Pad[Inputs], seat: Seat, reading: Reading | None) -> None:
        flow = pad.state.flow
        if flow.asked.items or flow.contests.items:
            pad.update(asked=flow.asked.drop(seat), contests=flow.contests.drop(seat))
        if reading and (contest := flow.contests.get(seat)):
            measure = reading.total if reading.hits is None else reading.hits
            answer = Contest(seat, measure, self.target(reading))
            if contest.to_beat is None:
                pad.update(contests=pad.state.flow.contests.put(contest.opponent, answer))
            else:
                self.tell_contest(pad, answer, contest)
        super().moved(pad, seat, reading)

    def tell_contest(self, pad: Pad[Inputs], own: Contest, theirs: Contest) -> None:
        tell_contest(pad, own, theirs)

    def target(self, reading: Reading) -> Threshold:
        return target_of(self.move.every_step[-1], reading.scope)

    def arrived(self, pad: Pad[Inputs], seat: Seat) -> None:
        pad.update(last=pad.state.flow.last.drop(seat))
        super().arrived(pad, seat)

    def left(self, pad: Pad[Inputs], seat: Seat) -> None:
        flow = pad.state.flow
        contest = flow.contests.get(seat)
        both = (seat, contest.opponent) if contest and contest.to_beat is None else (seat,)
        # An opponent whose dice are down plays them out, with the inputs that they were given.
        unrolled = [one for one in both if one == seat or not pad.state.rolls[one]]
        pad.update(
            asked=flow.asked.drop(*unrolled),
            contests=flow.contests.drop(*both),
            given=flow.given.drop(*unrolled),
        )
        super().left(pad, seat)

    def declined(self, pad: Pad[Inputs], seat: Seat) -> None:
        """Only its own move is called off, and not any in which it is the counterpart."""
        moves, pad.state = pad.state.moves, replace(pad.state, moves=())
        self.left(pad, seat)
        pad.state = replace(pad.state, moves=moves)

    @property
    def _title(self) -> str:
        return "a roll" if self.move.title == "Roll" else self.move.title

    @property
    def _ends_with_its_own_dice(self) -> bool:
        last = self.move.every_step[-1]
        is_sure = last is self.move or last.test.fixed
        return bool(last.groups and is_sure) and all(s.by != "both" for s in self.move.every_step)

    def _is_free(self, state: State[Inputs], seat: Seat) -> bool:
        return not self.is_rolling(state, seat) and state.flow.asked.get(seat) is None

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

    def _oppose(self, pad: Pad[Inputs], form: Values) -> None:
        state, flow = pad.state, pad.state.flow
        seat, rival = int(form["who"]), int(form["against"])
        if seat == rival:
            raise IllegalMoveError("Nobody can oppose themselves. Pick another character.")
        for one in (seat, rival):
            if state.rolls[one] or flow.contests.get(one) or self.is_rolling(state, one):
                raise IllegalMoveError(f"{state.name(one)} must finish a roll first.")
        pad.update(
            asked=flow.asked.put(seat, flow.asked.get(seat) or ()).put(
                rival, flow.asked.get(rival) or ()
            ),
            contests=flow.contests.put(seat, Contest(rival)).put(rival, Contest(seat)),
        )
        pad.tell("opposed", "{name} opposes {rival}.", seat, rival=state.name(rival))
