"""The prompts of a move's steps, each put to whoever makes it."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, TypeVar

from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.facts import Audience, terms_told
from splitdice.engine.housekeeping import seat_options, way_back
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    Foreseen,
    Form,
    Keep,
    Number,
    Pick,
    Prospect,
    Reroll,
    Throw,
    Urgency,
)
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.steps.script import MOVER
from splitdice.engine.steps.underway import Underway
from splitdice.engine.tools.forms import Values
from splitdice.games.inputs import Answers
from splitdice.games.rolling import result_of
from splitdice.games.stepping import offers
from splitdice.games.stepping.doing import Doing, involving
from splitdice.games.stepping.earlier import earlier_steps
from splitdice.games.stepping.running import Inputs, Running
from splitdice.games.stepping.wording import Words
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.tracking import ending_at
from splitdice.rulebook.format2 import AWAITED
from splitdice.rulebook.moves import OTHER
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes

P = TypeVar("P", bound=AnyPrompt)
# The same words all through a secret step, since a question that is asked says something of it.
_IN_SECRET = "to choose in secret"


class Stepping(Running):
    asks_inputs = True

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.secretive |= len(rules.moves) == 1 and not self.has_gm and "sealed" in self.secrecy
        self.foresees_alone = self._reading_says_all

    def prompts(self, state: State[Inputs]) -> Iterable[AnyPrompt]:
        movers, may_begin = [*self.movers(state)], not (self.rules.turns and state.moves)
        doings = [doing for underway in self._own(state) for doing in self.doings(underway)]
        # A move may outlast its mover, and the GM may stand in.
        for seat in dict.fromkeys((*movers, *(doing.slot for doing in doings))):
            for doing in (doing for doing in doings if doing.slot == seat):
                if not self._draws_second(doing):
                    yield from self._asking(state, doing, "due")
            if may_begin and seat in movers and not self.is_rolling(state, seat):
                yield from self.openers(state, seat, "open")

    def _draws_second(self, doing: Doing) -> bool:
        """Whether a side must wait for the mover's cards. A short deck makes the order matter."""
        underway, hands = doing.underway, self.rules.hands
        return (
            doing.side != MOVER
            and MOVER in underway.sides
            and all(side != MOVER for side, _, _ in underway.known)
            and any(group.draw and hands[group.draw].shared for group in doing.step.groups)
        )

    def is_rolling(self, state: State[Inputs], seat: Seat) -> bool:
        return any(one.move == self.name for one in involving(state, seat))

    def openers(self, state: State[Inputs], seat: Seat, urgency: Urgency) -> Iterator[AnyPrompt]:
        """The first question of the move, if it is on offer. Answering it begins the move."""
        candidates = self.candidates(state, seat)
        meant = {other: self.about_to_begin(state, seat, other) for other in candidates}
        hindrances = {other: _hindrance(state, underway) for other, underway in meant.items()}
        if len(meant) > 1:
            yield self._whom(state, seat, urgency, hindrances)
        elif meant:
            barred = hindrances[candidates[0]]
            for prompt in self._first(state, meant[candidates[0]], urgency):
                # Inputs for one roll may be set while the seat is busy, as they commit to nothing.
                is_free = self.move.is_one_roll and not isinstance(prompt, Throw)
                yield replace(prompt, barred=barred) if barred and not is_free else prompt

    def throw(self, state: State[Inputs], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw = super().throw(state, seat, urgency)
        if self.move.is_one_roll and not self.move.inputs:
            return throw
        doing = self.doing(state, seat)
        terms = self.terms(state, doing)
        text = f"{throw.text}, with {terms_told(terms)}" if terms else throw.text
        if not self.move.settable:
            return replace(throw, text=text, terms=terms)
        # What an action sets is in the journal already.
        untold = self.terms(state, doing, self.move.settable)
        return replace(throw, text=text, terms=untold, stake=terms)

    def prospect(
        self, state: State[Inputs], seat: Seat, roll: Roll, reading: Reading, changes: Changes
    ) -> Foreseen:
        if not self._reading_says_all:
            return super().prospect(state, seat, roll, reading, changes)
        after = reading.after(self.rules, self.values(state, seat), changes)
        values = self.reached(state, seat, after)
        ending = ending_at(self.rules, values) if state.is_tracked(seat) else None
        return Prospect(values, ending, bool(ending))

    def hides(self, state: State[Inputs]) -> bool:
        return bool(self.reveals) or super().hides(state)

    def is_sealed(self, state: State[Inputs], seat: Seat) -> bool:
        own = (one for one in self._own(state) if seat in (one.mover, one.other))
        return any(self.script.steps[one.making.place].by == "both" for one in own)

    def confidants(self, state: State[Inputs], seat: Seat) -> Audience:
        """A seat that is asked something secret has the screen to itself."""
        if self.reveals and not self.rolls_in_secret:
            own = self._own(state)
            if not (self.prefix or own) and seat in state.rollers:
                own = [
                    self.about_to_begin(state, seat, o) for o in self.candidates(state, seat)[:1]
                ]
            for doing in (doing for underway in own for doing in self.doings(underway)):
                if doing.maker == seat and (audience := self.audience(state, doing)):
                    return audience
        return super().confidants(state, seat)

    def _whom(
        self, state: State[Inputs], seat: Seat, urgency: Urgency, barred: dict[Seat | None, str]
    ) -> Choose:
        def picked(pad: Pad[Inputs], key: str) -> None:
            wording, other = "{name} picks {other} for {move}.", pad.state.name(int(key))
            pad.tell("picked", wording, seat, other=other, move=self.move.title)
            self.carry_on(pad, self.about_to_begin(pad.state, seat, int(key)))

        options = seat_options(state, [one for one in barred if one])
        return Choose(
            id="other",
            seat=seat,
            text=f"{self.move.title}: with whom?",
            urgency=urgency,
            waiting="to pick someone",
            blind=True,
            at_once=True,
            deed="pick",
            barred=next(iter(barred.values())) if all(barred.values()) else "",
            options=tuple(replace(one, barred=barred[int(one.key)]) for one in options),
            then=picked,
        )

    def _first(
        self, state: State[Inputs], underway: Underway, urgency: Urgency
    ) -> Iterator[AnyPrompt]:
        """The mover's first question, or else a button that begins the move."""
        seat, doing = underway.mover, next(self.doings(underway), None)
        if doing and doing.maker == seat and not self._must_begin_openly(state, doing):
            if self.move.is_one_roll or self._fields(state, doing) or self._throws(state, seat):
                for prompt in self._asking(state, doing, urgency):
                    yield self._begun_by(underway, prompt) if doing.step.by == "both" else prompt
                return
            if question := self._first_question(state, underway):
                yield self._begun_by(underway, replace(question, urgency=urgency))
                return
        yield Form(
            id="begin",
            seat=seat,
            text=self.move.title,
            label=self.move.title,
            urgency=urgency,
            waiting=f"to begin {self.move.title}",
            deed="move",
            at_once=True,
            is_a_formality=True,
            then=lambda pad, _: self.carry_on(pad, underway),
        )

    def _must_begin_openly(self, state: State[Inputs], doing: Doing) -> bool:
        """A shared screen is handed over for a secret move among several only once it has begun."""
        is_unforeseen = self.reveals and self.prefix and not self.secretive
        return bool(is_unforeseen and self.audience(state, doing))

    def _first_question(self, state: State[Inputs], underway: Underway) -> AnyPrompt | None:
        """What the mover would be asked once the move began, if nothing would be told before."""
        begun = Pad(state)
        self.carry_on(begun, underway)
        for going in () if begun.facts else involving(begun.state, underway.mover):
            for prompt in self._asking(begun.state, next(self.doings(going)), "due"):
                return prompt if prompt.seat == underway.mover and _is_a_question(prompt) else None
        return None

    def _begun_by(self, underway: Underway, prompt: P) -> P:
        def then(pad: Pad[Inputs], answer: Any) -> None:
            self.carry_on(pad, underway)
            prompt.then(pad, answer)

        return replace(prompt, then=then)

    def _asking(self, state: State[Inputs], doing: Doing, urgency: Urgency) -> Iterator[AnyPrompt]:
        slot = doing.slot
        if state.rolls[slot]:
            prompts = self.roll_prompts(state, slot)
        else:
            prompts = self._before_the_throw(state, doing, urgency)
        return prompts if self.move.is_one_roll else (self._put(state, doing, p) for p in prompts)

    def _before_the_throw(
        self, state: State[Inputs], doing: Doing, urgency: Urgency
    ) -> Iterator[AnyPrompt]:
        slot, fields = doing.slot, self._fields(state, doing)
        if not fields:
            yield self.throw(state, slot, urgency)
        elif state.flow.given.get(slot) is not None:
            yield self.throw(state, slot, "due")
            if doing.step.by != "both":
                yield way_back(slot, "Change the inputs", partial(self._unset, slot))
        elif all(field.id in self.move.settable for field in fields):
            # A terminal sets these by commands, so the throw comes first.
            yield self.throw(state, slot, urgency)
            yield self._inputs(state, doing, fields, urgency)
        else:
            yield self._inputs(state, doing, fields, urgency)
            if self.move.is_one_roll:
                yield self.throw(state, slot, "side")

    def _fields(self, state: State[Inputs], doing: Doing) -> tuple[AnyField, ...]:
        if not doing.step.inputs:
            return ()
        asked = self.form(state, doing).fields(self.answers(state, doing))
        return tuple(field for field in asked if field.id not in self.fixed(state, doing))

    def _inputs(
        self, state: State[Inputs], doing: Doing, fields: tuple[AnyField, ...], urgency: Urgency
    ) -> AnyPrompt:
        slot, rule, fixed = doing.slot, doing.step, self.fixed(state, doing)
        now, (field, *others) = self.situation(state, slot), fields
        if not (others or self.move.is_one_roll) and (
            choice := self._as_a_choice(state, doing, field)
        ):
            return replace(choice, urgency=urgency)
        with_its_cost = replace(now, move=self.move) if self.move.is_one_roll else now
        given, throws = self.form(state, doing).terms_text(fixed), self._may_throw(doing)
        return Form(
            id="inputs",
            seat=slot,
            text=f"{rule.title}, with {given}" if given else rule.title,
            label=now.pool.verb.title() if throws else "Done",
            urgency=urgency,
            waiting="to roll" if throws else "to decide",
            stake=tuple(fixed.items()),
            deed="inputs",
            decision=Decision("inputs", with_its_cost, fixed=tuple(fixed)),
            fields=fields,
            leads_to_throw=throws,
            then=partial(self._set, doing),
        )

    def _as_a_choice(self, state: State[Inputs], doing: Doing, field: AnyField) -> Choose | None:
        """A step's only input takes one tap, if it is a pick of options or a split of the dice."""
        form, answers = self.form(state, doing), dict[str, int | str]()
        if isinstance(field, Number) and offers.splits_its_dice(doing.step):
            ways = list(
                offers.splits(field, lambda n: form.situation({field.id: n}).pool.counts["blue"])
            )
            options, answers = tuple(one for one, _ in ways), {one.key: red for one, red in ways}
        elif isinstance(field, Pick) and any(one.options for one in doing.step.inputs):
            options = field.options
        else:
            return None

        def chosen(pad: Pad[Inputs], key: str) -> None:
            if answers and (only := self.audience(pad.state, doing)):
                taken = form.situation({field.id: answers[key]}).pool
                pad.tell("split", "{name} takes up {taken}.", doing.maker, only=only, taken=taken)
            self._set(doing, pad, {field.id: answers.get(key, key)})

        return Choose(
            id=field.id,
            seat=doing.slot,
            text=field.label,
            waiting=f"to choose ({field.label})",
            options=options,
            then=chosen,
        )

    def _may_throw(self, doing: Doing) -> bool:
        return self.move.is_one_roll or any(group.count.fixed != 0 for group in doing.step.groups)

    def _set(self, doing: Doing, pad: Pad[Inputs], values: Values) -> None:
        state, slot = pad.state, doing.slot
        form, flow = self.form(state, doing), state.flow
        answers = form.answered(values)
        form.check(answers | self.fixed(state, doing))
        pad.update(given=flow.given.put(slot, tuple(answers.items())))
        if self.move.is_one_roll:
            self.set_inputs(pad, doing, answers)
        elif any(involving(state, slot)):
            self.unasked(pad, slot)
        elif not self._throws(pad.state, slot):
            self.carry_on(pad, doing.underway)

    def set_inputs(self, pad: Pad[Inputs], doing: Doing, answers: Answers) -> None:
        last, form = pad.state.flow.last, self.form(pad.state, doing)
        standing = form.off_their_defaults(dict(last.get(doing.slot) or ()) | dict(answers))
        pad.update(last=last.put(doing.slot, tuple(standing.items())))

    def _throws(self, state: State[Inputs], slot: Seat) -> bool:
        return bool(self.situation(state, slot).fresh.size)

    def _unset(self, slot: Seat, pad: Pad[Inputs], _: object = None) -> None:
        pad.update(given=pad.state.flow.given.drop(slot))

    def _put(self, state: State[Inputs], doing: Doing, prompt: AnyPrompt) -> AnyPrompt:
        """A slot's prompt, as its maker is asked it."""
        underway, rule = doing.underway, doing.step
        is_blind = prompt.blind or rule.by == "both" or self._reads_a_secret
        if isinstance(prompt, Keep) and rule.divides:
            now = self.situation(state, doing.slot)
            prompt = offers.as_halves(prompt, now, partial(self._after_halving, state, prompt))
        elif isinstance(prompt, Choose) and not (state.rolls[doing.slot] or is_blind):
            prompt = offers.with_results(prompt, state)
        id = rule.prompt if rule.prompt and prompt.id in ("effect", "divide") else prompt.id
        is_anothers, mover = doing.maker != doing.slot, underway.mover
        is_secret = self.reveals and self.audience(state, doing) is not None
        is_self_evident = rule.ask or rule.title == self.move.title
        place = f"{rule.title}, step {underway.making.place + 1} of {len(self.move.steps)}"
        return replace(
            prompt,
            id=f"{id}-{mover}" if is_anothers and not self.rules.turns else id,
            seat=doing.maker,
            character=mover if is_anothers and state.is_hidden(mover) else None,
            text=self._question(state, doing, prompt),
            step="" if is_self_evident else place,
            earlier=() if is_self_evident else earlier_steps(self, state, doing, self.secrecy),
            stake=(prompt.stake, underway.making.place, underway.other if is_anothers else None),
            waiting=_IN_SECRET if is_secret else prompt.waiting,
            blind=prompt.blind or is_blind,
            decision=None,
        )

    def _question(self, state: State[Inputs], doing: Doing, prompt: AnyPrompt) -> str:
        """A step's own words are for its inputs, or else for its choice of dice or effects."""
        rule = doing.step
        is_first = not (state.rolls[doing.slot] and rule.inputs) and prompt.urgency != "side"
        if isinstance(prompt, Throw | Reroll) or not is_first or rule is self.move:
            return prompt.text
        words = Words(self, state, doing, self.situation(state, doing.slot).known)
        return str(words(rule.ask)) or rule.text or prompt.text

    def _after_halving(self, state: State[Inputs], keep: Keep, half: Dice) -> str:
        """What the keeps that would next be on offer come to."""
        trial = Pad(state, unheard=True)
        keep.then(trial, half)
        roll = trial.state.rolls[keep.seat]
        if roll is None or self._reads_a_secret:
            return ""
        now = self.situation(trial.state, keep.seat)
        return " or ".join(str(result_of(now.read(roll.dice, pair))) for pair in roll.pairs)

    @cached_property
    def _reading_says_all(self) -> bool:
        """Nothing follows one roll, unless it can make an action fall due."""
        due = (one.step for one in self.move.actions if one.timing in AWAITED)
        changed = {f"track.{name}" for name in self.move.tracks_changed}
        may_follow = any(step.test.names & changed for step in due)
        return self.move.is_one_roll and not (self.move.party or may_follow)

    @cached_property
    def _reads_a_secret(self) -> bool:
        """A preview runs on through the steps that ask nothing, and so could give one away."""
        kinds = ("track", self.rules.tracks), ("hand", self.rules.hands)
        secret = {
            f"{prefix}{kind}.{name}"
            for kind, owned in kinds
            for name, one in owned.items()
            for prefix in ("", OTHER)
            if one.secret and (prefix or one.shared)
        }
        return any(expr.names & secret for expr in self.move.expressions())


def _hindrance(state: State[Any], meant: Underway) -> str:
    """Why a move cannot begin until another has ended."""
    if not state.moves:
        return ""
    if any(involving(state, meant.mover)):
        return "Finish the roll that is under way first."
    busy = [*involving(state, meant.other)] if meant.engages and meant.other is not None else []
    for underway in (*busy, *(one for one in state.moves if one.holds & meant.holds)):
        is_known = not state.is_hidden(underway.mover) and underway.mover != GM
        return f"Wait until {state.name(underway.mover) if is_known else 'the GM'} has moved."
    return ""


def _is_a_question(prompt: AnyPrompt) -> bool:
    """Whether it has several answers, and tells nothing before its handler runs."""
    if isinstance(prompt, Keep):
        return len(prompt.keeps) > 1
    if isinstance(prompt, Choose):
        return len(prompt.options) > 1
    return isinstance(prompt, Form)
