"""One action: whom it is for, what it asks, and what it does."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, TypeAlias

from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.facts import FactKind
from splitdice.engine.game import Game
from splitdice.engine.hands import holding_of, set_hands
from splitdice.engine.housekeeping import seat_options, side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    Form,
    Number,
    Option,
    Pick,
    PickMany,
    Throw,
)
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.steps.script import MOVER, Making, Pair, Script
from splitdice.engine.steps.underway import Underway
from splitdice.engine.tools.forms import whom
from splitdice.games.inputs import Answers, InputForm
from splitdice.games.stepping import telling
from splitdice.games.stepping.doing import Doing
from splitdice.games.stepping.wording import Words
from splitdice.mechanics.inputs import Inputs
from splitdice.mechanics.resolve import Situation, resolve
from splitdice.rulebook.format2 import AWAITED
from splitdice.rulebook.moves import Action

Act: TypeAlias = Callable[[Pad[Any], Sequence[Seat], Answers | Dice], None]
_EVERYONE = Option("everyone", "Everyone", words=("all", "party"))
_SAID_OTHERWISE = {"accept": ("yes",), "refuse": ("no",)}


class Deed:
    """An action at a table. Its subjects are the characters whose tracks it reads and changes."""

    def __init__(self, game: Game[Any], action: Action) -> None:
        self.game, self.action, self.step = game, action, action.step
        self.crowd = next((one for one in self.step.inputs if one.of_characters), None)
        rules, step = game.rules, self.step
        self._script = Script(rules, step, watched=list(step.worded_expressions()))
        self._holds_for = lru_cache(maxsize=64)(self._is_offered)
        tracks = [rules.tracks[name].shared for name in (*step.tracks_read, *step.tracks_changed)]
        hands = [rules.hands[name].shared for name in step.hands_changed]
        self.is_personal = bool(action.sets) or not all((*tracks, *hands))

    def actors(self, state: State[Any]) -> Iterator[tuple[Seat, Sequence[Seat]]]:
        """Each seat that may be asked it, with its subjects."""
        if self.action.by == "gm":
            yield GM, state.active if self.is_personal or self.crowd else [GM]
        for seat in {"self": state.rollers, "party": state.active, "gm": ()}[self.action.by]:
            yield seat, state.active if self.crowd else [seat]

    def holds(self, state: State[Any], seat: Seat) -> bool:
        if self.step.test.fixed is not None and not self.step.require:
            return bool(self.step.test.fixed)
        return self._holds_for(self._pair(state, seat))

    def _is_offered(self, pair: Pair) -> bool:
        if not self._script.is_offered(pair):
            return False
        setting = partial(self._script.situation, Making(), pair, MOVER)
        is_limited = self.step.require and self.step.inputs
        return not is_limited or bool(Inputs(setting, self.step.inputs).tested()[0])

    def form(self, state: State[Any], seat: Seat) -> InputForm:
        setting = partial(self._script.situation, Making(), self._pair(state, seat), MOVER)
        return InputForm(self.game, state, seat, setting, self.step)

    def barred(self, seat: Seat, reason: str) -> Form:
        return side_action(self.step.prompt, seat, self.step.title, None, barred=reason)

    def question(self, state: State[Any], seat: Seat) -> str:
        if not self.step.ask:
            return self.step.title
        return str(
            Words(self.game, state, self._doing(seat), self._scope(state, seat))(self.step.ask)
        )

    def crowd_size(self, state: State[Any], seats: Sequence[Seat]) -> int:
        assert self.crowd
        return max(0, min(self.crowd.pick.run(self._scope(state, seats[0])), len(seats)))

    def foregone(self, state: State[Any], *also: Seat) -> Iterator[tuple[Sequence[Seat], Answers]]:
        """Each making of it that is on offer, or would be to `also`, and asks nothing."""
        if self.step.groups or len(self.step.inputs) > bool(self.crowd):
            return
        every = dict.fromkeys((*state.rollers, *filter(None, also)))
        seats = [seat for seat in every if self.holds(state, seat)]
        if not (self.crowd or self.is_personal):
            seats = seats[:1]
        if not self.crowd:
            yield from (([seat], {}) for seat in seats)
            return
        seats = [seat for seat in seats if seat in state.active]
        if seats and (size := self.crowd_size(state, seats)) in (0, len(seats)):
            yield seats, {self.crowd.name: tuple(map(str, seats[:size]))}

    def make(
        self,
        pad: Pad[Any],
        seats: Sequence[Seat],
        given: Answers | Dice,
        kind: FactKind = "event",
    ) -> None:
        dice, answers = (given, {}) if isinstance(given, tuple) else ((), dict(given))
        picks = answers.get(self.crowd.name) if self.crowd else ()
        picked = [int(key) for key in picks] if isinstance(picks, tuple) else []
        for seat in seats:
            answers |= {self.crowd.name: int(seat in picked)} if self.crowd else {}
            form = self.form(pad.state, seat)
            form.check(answers)
            names = [pad.state.name(one) for one in picked]
            self._make(pad, seat, form.situation(answers), dice, names, kind)

    def _make(
        self,
        pad: Pad[Any],
        seat: Seat,
        now: Situation,
        dice: Dice,
        picked: list[str],
        kind: FactKind,
    ) -> None:
        game, script, state = self.game, self._script, pad.state
        option = next(resolve(now, dice))
        scope = now.scope(dice, option)
        told = telling.Told(
            self._doing(seat), dice, True, option.reading, option.changes, (), scope
        )
        has_own_lines = any(effect.tell for effect in self.step.effects)
        if has_own_lines and not pad.unheard:
            telling.tell_own_lines(game, pad, told, "open", picked, kind)
        elif not pad.unheard:
            telling.tell_action(game, pad, told, self.form(state, seat).terms(now.inputs))
        made = {MOVER: script.made(Making(), now, scope, option)}
        values, hands = script.after(Making(), self._pair(state, seat), made)[1].mover
        game.set_values(pad, seat, values)
        set_hands(game, pad, seat, hands)
        game.check_endings(pad, seat)

    def _doing(self, seat: Seat) -> Doing:
        return Doing(Underway(self.step.name, seat, None), self.step, MOVER)

    def _pair(self, state: State[Any], seat: Seat) -> Pair:
        holding = holding_of(self.game, state, seat)
        return Pair(holding, holding, playing=False)

    def _scope(self, state: State[Any], seat: Seat) -> dict[str, Any]:
        return self._script.scope(Making(), self._pair(state, seat), MOVER)


def action_prompt(
    deed: Deed,
    state: State[Any],
    seat: Seat,
    subjects: Sequence[Seat],
    standing: Callable[[Seat], Answers],
    act: Act,
) -> AnyPrompt:
    """What `seat` is asked. The GM picks among its `subjects`, unless it is for them all."""
    step, first = deed.step, subjects[0]
    is_due = deed.action.timing in AWAITED
    sets = (one for one in deed.game.move.inputs if one.name in deed.action.sets)
    common: dict[str, Any] = {
        "id": step.prompt,
        "seat": seat,
        "text": deed.question(state, first),
        "urgency": "due" if is_due else "side",
        "waiting": f"to {step.title[0].lower()}{step.title[1:]}",
        "place": "direct" if deed.action.sets and seat != GM and _is_in_the_form(deed) else "",
        "is_tactic": seat != GM and all(one.chosen and one.hidden for one in sets),
        "for_party": deed.action.by == "party" and bool(deed.crowd or not deed.is_personal),
    }
    if step.groups:
        pool, only = deed.form(state, seat).situation({}).pool, deed.game.confidants(state, seat)
        then = partial(_thrown, act, seat)
        return Throw(**common, label="Roll", pool=pool, only=only, then=then)
    forms = [deed.form(state, one) for one in (subjects if step.tracks_read else subjects[:1])]
    fields = _widest([form.every_field(standing(first)) for form in forms]) if step.inputs else ()
    whose = _whose(deed, state, seat, subjects)

    def answered(pad: Pad[Any], form: dict[str, Any]) -> None:
        is_one = isinstance(whose, Pick) and form["who"] != _EVERYONE.key
        act(pad, [int(form["who"])] if is_one else subjects, forms[0].answered(form))

    if is_due and not whose and len(fields) == 1 and isinstance(pick := fields[0], Pick):
        options = tuple(replace(o, words=_SAID_OTHERWISE.get(o.key, o.words)) for o in pick.options)
        return Choose(**common, options=options, then=lambda s, key: answered(s, {pick.id: key}))
    fields = (whose, *fields) if whose else fields
    return Form(**common, label=step.title, fields=fields, then=answered)


def _thrown(act: Act, seat: Seat, pad: Pad[Any], dice: Dice) -> None:
    act(pad, [seat], dice)


def _is_in_the_form(deed: Deed) -> bool:
    return not any(one.hidden for one in deed.game.move.inputs if one.name in deed.action.sets)


def _whose(
    deed: Deed, state: State[Any], seat: Seat, subjects: Sequence[Seat]
) -> Pick | PickMany | None:
    if crowd := deed.crowd:
        size, options = deed.crowd_size(state, subjects), seat_options(state, [*subjects])
        return PickMany(id=crowd.name, label=crowd.label, options=options, min=size, max=size)
    if seat != GM or not deed.is_personal:
        return None
    pick = whom(state, [*subjects], label="For whom")
    return replace(pick, options=(*pick.options, _EVERYONE)) if subjects[1:] else pick


def _widest(each: list[tuple[AnyField, ...]]) -> tuple[AnyField, ...]:
    """One form serves several characters, and each answer is then checked against its own."""

    def widened(field: AnyField) -> AnyField:
        same = [f for fields in each for f in fields if f.id == field.id]
        if isinstance(field, Pick):
            options = {o.key: o for f in same if isinstance(f, Pick) for o in f.options}
            return replace(field, options=tuple(options.values()))
        if isinstance(field, Number):
            ends = [end for f in same if isinstance(f, Number) for end in (f.min, f.max)]
            return replace(field, min=min(ends), max=max(ends))
        return field

    return tuple(map(widened, each[0]))
