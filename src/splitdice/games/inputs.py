"""A move's inputs as the fields of a form, for one character."""

from collections.abc import Container, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from typing import Any, TypeAlias

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine import sheets
from splitdice.engine.facts import terms_told
from splitdice.engine.game import Game
from splitdice.engine.prompts import AnyField, Number, Option, Pick, PickMany, Text
from splitdice.engine.state import Seat, State
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.mechanics.inputs import Inputs, Setting
from splitdice.mechanics.resolve import Situation, Wishes, input_range, situation, words_on_offer
from splitdice.rulebook.expressions.tree import Expr
from splitdice.rulebook.expressions.vocabulary import Vocabulary
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.moves import Input, Move, title_of
from splitdice.rulebook.schema import Entry
from splitdice.rulebook.step_names import MoveNames
from splitdice.text import listed, quoted, whole_number

Answers: TypeAlias = Mapping[str, int | str | tuple[str, ...]]
"""For some inputs: a number, the name of a track, or some options or entries of a list."""

_FIXED = "set-"
_FREE = "free"


class InputForm:
    def __init__(
        self,
        game: Game[Any],
        state: State[Any],
        seat: Seat,
        setting: Setting | None = None,
        step: Move | None = None,
    ) -> None:
        """Without a `step` and its `setting`, they are those of the game's one roll."""
        self._game, self._state, self._seat, self._step = game, state, seat, step or game.move
        self._inputs = self._step.inputs
        self._setting = setting or partial(
            situation, game.rules, game.move, game.values(state, seat)
        )

    def wishes(self, answers: Answers) -> Wishes:
        given = ((one, answers[one.name]) for one in self._inputs if one.name in answers)
        return {one.name: self._wish(one, answer) for one, answer in given}

    def situation(self, answers: Answers) -> Situation:
        """Where `require` rules out the defaults, the first setting that it allows stands in."""
        wishes = self.wishes(answers)
        if self._allowed and not self._required.allows(wishes):
            wishes = {**self._allowed[0], **wishes}
        return self._setting(wishes)

    def fields(self, answers: Answers) -> tuple[AnyField, ...]:
        """Each starts at its answer. An input with only one possible value has none."""
        now = self.situation(answers)
        fields = (self._field(one, now, answers.get(one.name)) for one in self._inputs)
        narrowed = map(self._narrowed, filter(None, fields))
        return tuple(field for field in narrowed if not self._is_foregone(field))

    def every_field(self, answers: Answers) -> tuple[AnyField, ...]:
        """As a command takes them: all of them, and a named number as any other."""
        now = self.situation(answers)
        fields = (self._field(one, now, None, is_needed=True) for one in self._inputs)
        return tuple(self._narrowed(field) for field in fields if field)

    def answered(self, form: Mapping[str, Any]) -> dict[str, Any]:
        """A form's values as answers, with names read as their numbers."""
        return {
            one.name: _named_number(one, given) if one.names else value
            for one in self._inputs
            if (given := form.get(one.name)) is not None
            for value in [tuple(given) if isinstance(given, list) else given]
        }

    def check(self, answers: Answers) -> None:
        """Refuse what the step would have to clamp, or does not allow."""
        wishes, now = self.wishes(answers), self.situation(answers)
        for one in self._inputs:
            if one.tracks or wishes.get(one.name, value := now.inputs[one.name]) == value:
                continue
            if one.options:
                words, count = words_on_offer(one, now.known)
                offered = listed(word.label for word in words) or "its options"
                raise IllegalMoveError(f"{quoted(one.label)} takes {count} of {offered} here.")
            low, high = input_range(one, now.known)
            allowed = f"{quoted(one.label)} can be {low:,} to {high:,} here"
            raise IllegalMoveError(f"{allowed}, not {wishes[one.name]:,}.")
        if self._allowed and not self._required.allows({**self._allowed[0], **wishes}):
            example = self.terms_text(self._allowed[-1]) or "the defaults"
            raise IllegalMoveError(f"The rules do not allow that here. They do allow {example}.")

    def off_their_defaults(self, answers: Answers) -> Answers:
        """A number that was left at its default goes on following it, as the tracks move."""
        known = self.situation(answers).known
        usual = {one.name: one.default.run(known) for one in self._inputs}
        return {name: answer for name, answer in answers.items() if answer != usual[name]}

    def terms(
        self, answers: Answers, without: Container[str] = ()
    ) -> tuple[tuple[str, int | str], ...]:
        """Every input with its value, under the name that the story knows it by."""
        now, told = self.situation(answers), (i for i in self._inputs if i.name not in without)
        return tuple(term for one in told for term in self._terms(one, now, answers))

    def terms_text(self, answers: Answers) -> str:
        """Only the inputs that have an answer, in words."""
        now = self.situation(answers)
        given = (one for one in self._inputs if one.name in answers)
        return str(terms_told(term for one in given for term in self._terms(one, now, answers)))

    def fields_to_fix(self) -> Iterator[AnyField]:
        """For the GM, who may leave any input to the player."""
        for one in self._inputs:
            if one.tracks:
                options = (
                    Option(_FREE, "Their choice"),
                    *(Option(f"track.{t}", self._label(t), words=(t,)) for t in one.tracks),
                )
                yield Pick(id=_FIXED + one.name, label=one.label, options=options, default=_FREE)
            elif not (one.list or one.options):
                label = f"{one.label} (blank leaves it to them)"
                yield Text(id=_FIXED + one.name, label=label, default="", limit=limits.NAME_LENGTH)

    def fixed_by(self, form: Mapping[str, str]) -> Answers:
        fixed: dict[str, int | str] = {}
        for one in self._inputs:
            if (typed := form.get(_FIXED + one.name, "")) in ("", _FREE):
                continue
            if one.tracks:
                fixed[one.name] = typed.removeprefix("track.")
            elif one.names:
                fixed[one.name] = _named_number(one, typed)
            elif (number := whole_number(typed)) is not None:
                fixed[one.name] = number
            else:
                raise UnreadableError(
                    f"{quoted(one.label)} takes a whole number, not {quoted(typed)}."
                )
        self.check(fixed)
        return fixed

    @cached_property
    def _required(self) -> Inputs:
        return Inputs(self._setting, self._inputs)

    @cached_property
    def _tested(self) -> tuple[list[Wishes], bool]:
        if not (self._step.require and self._inputs):
            return [], False
        return self._required.tested()

    @property
    def _allowed(self) -> list[Wishes]:
        """The settings that `require` leaves, or nothing if it has no bearing on them."""
        return self._tested[0]

    def _wish(self, one: Input, answer: int | str | tuple[str, ...]) -> int | str:
        if not isinstance(answer, tuple):
            return answer
        return "+".join(answer) if one.options else sum(map(_worth, self._picked(one, answer)))

    def _is_foregone(self, field: AnyField) -> bool:
        return all(self._tested) and len({wishes[field.id] for wishes in self._allowed}) == 1

    def _narrowed(self, field: AnyField) -> AnyField:
        """Without the answers that no allowed setting has."""
        if not all(self._tested):
            return field
        answers = {wishes[field.id] for wishes in self._allowed}
        if isinstance(field, Number):
            return replace(field, min=min(answers), max=max(answers))
        if isinstance(field, Pick):
            return replace(field, options=tuple(o for o in field.options if o.key in answers))
        return field

    def _words(self, one: Input, now: Situation) -> AnyField | None:
        (words, most), picked = words_on_offer(one, now.known), now.inputs[one.name]
        least = most
        if any(map(_reads_an_input, (one.pick, *(word.test for word in one.options)))):
            # What is on offer hangs on another field, so `check` has the last word.
            words = [w for w in one.options if w in words or _reads_an_input(w.test)]
            least, most = 0, min(len(words), self._names.span(one.pick).high)
        options = tuple(Option(word.name, word.label, word.text) for word in words)
        if least == most == 1 < len(words):
            return Pick(id=one.name, label=one.label, options=options, default=picked)
        if not most or least == len(words):
            return None
        default = tuple(filter(None, picked.split("+")))
        return PickMany(
            id=one.name, label=one.label, options=options, min=least, max=most, default=default
        )

    @property
    def _names(self) -> Vocabulary:
        return _names_within(self._game, self._step)

    def _field(
        self, one: Input, now: Situation, answer: object, *, is_needed: bool = False
    ) -> AnyField | None:
        if one.hidden or one.of_characters:
            return None
        if one.options:
            return self._words(one, now)
        if one.names:
            return _named_field(one, now.inputs[one.name], takes_any=is_needed)
        if one.list:
            options = tuple(Option(e.name, e.name, f"{_worth(e):+}") for e in self._entries(one))
            picked = tuple(entry.name for entry in self._picked(one, answer))
            many = PickMany(
                id=one.name,
                label=one.label,
                options=options,
                min=0,
                max=len(options),
                default=picked,
            )
            return many if options else None
        if one.tracks:
            options = tuple(
                Option(t, self._label(t), str(now.known[f"track.{t}"])) for t in one.tracks
            )
            pick = Pick(
                id=one.name, label=one.label, options=options, default=_track_of(one, now, answer)
            )
            return pick if len(options) > 1 or is_needed else None
        low, high = input_range(one, now.known)
        if _reads_an_input(one.low) or _reads_an_input(one.high):
            # Its range hangs on another field, so `check` has the last word.
            low, high = self._names.span(one.low).low, self._names.span(one.high).high
        is_a_supply = any(key.startswith("track.") for key in one.high.names)
        label = f"{one.label} (up to {high:,})" if is_a_supply and is_needed else one.label
        number = Number(id=one.name, label=label, default=now.inputs[one.name], min=low, max=high)
        return number if low < high or is_needed else None

    def _terms(self, one: Input, now: Situation, answers: Answers) -> list[tuple[str, int | str]]:
        value = now.inputs[one.name]
        if one.options:
            labels = [word.label for word in one.options if word.name in value.split("+")]
            return [(listed(labels), "")] if labels else []
        if one.tracks:
            return [(self._label(_track_of(one, now, answers.get(one.name))), value)]
        if one.names:
            return [(one.label, one.said(value))]
        is_open = one.list and not self._game.rules.sheet[one.list].secret
        if is_open and (picked := self._picked(one, answers.get(one.name))):
            return [(entry.name, f"{_worth(entry):+}") for entry in picked]
        return [(one.label, value)] if value or not (one.list or one.chosen or one.hidden) else []

    def _entries(self, one: Input) -> tuple[Entry, ...]:
        return sheets.entries_of(self._game.rules, self._state.character(self._seat), one.list)

    def _picked(self, one: Input, answer: object) -> list[Entry]:
        return [e for e in self._entries(one) if isinstance(answer, tuple) and e.name in answer]

    def _label(self, track: str) -> str:
        return self._game.track_names(self._state, self._seat, track)[0]


@lru_cache(maxsize=256)
def _named_field(one: Input, value: int, *, takes_any: bool) -> Pick | Text:
    if takes_any and not one.is_only_named:
        label = f"{one.label}: {', '.join(one.said(n) for _, n in one.names)} or a number"
        usual = tuple(title_of(name) for name, _ in one.names)
        return Text(id=one.name, label=label, limit=limits.NAME_LENGTH, usual=usual)
    named = dict(one.names)
    named |= {} if value in named.values() else {str(value): value}
    options = tuple(Option(k, one.said(n), words=(k, str(n), f"{n:+}")) for k, n in named.items())
    default = next(key for key, n in named.items() if n == value)
    return Pick(id=one.name, label=one.label, options=options, default=default)


def _named_number(one: Input, typed: str) -> int:
    named = {schema_key(name): value for name, value in one.names}
    if (number := named.get(schema_key(typed), whole_number(typed))) is None:
        names = listed([*(title_of(name) for name, _ in one.names), "a number"], "or")
        raise UnreadableError(f"{quoted(typed)} is no {one.label.lower()}. Give {names}.")
    return number


def _track_of(one: Input, now: Situation, answer: object) -> str:
    return str(answer or now.known.get(f"picked.{one.name}", one.tracks[0]))


def _reads_an_input(expr: Expr) -> bool:
    return any(name.startswith("input.") for name in expr.names)


@lru_cache(maxsize=64)
def _names_within(game: Game[Any], step: Move) -> Vocabulary:
    place = game.move.steps.index(step) if step in game.move.steps else 0
    return MoveNames.of(game.rules, game.move, place).within(step)


def _worth(entry: Entry) -> int:
    return 1 if entry.rank is None else entry.rank
