"""A move's inputs as the fields of a form, for one character."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from splitdice import limits
from splitdice.engine import sheets
from splitdice.engine.game import Game
from splitdice.engine.prompts import AnyField, Number, Option, Pick, PickMany, Text
from splitdice.engine.state import Seat, State
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.mechanics.resolve import Situation, Wishes, input_range, situation
from splitdice.rulebook.moves import Input
from splitdice.rulebook.naming import vocabulary_of
from splitdice.rulebook.schema import Entry
from splitdice.text import quoted, whole_number

Answers: TypeAlias = Mapping[str, int | str | tuple[str, ...]]
"""For some inputs: a number, the name of a track, or the names of entries of a list."""

_FIXED = "set-"
_FREE = "free"


class InputForm:
    def __init__(self, game: Game[Any], state: State[Any], seat: Seat) -> None:
        self._game, self._state, self._seat, self._inputs = game, state, seat, game.move.inputs

    def wishes(self, answers: Answers) -> Wishes:
        given = ((one, answers[one.name]) for one in self._inputs if one.name in answers)
        return {
            one.name: sum(map(_worth, self._picked(one, answer)))
            if isinstance(answer, tuple)
            else answer
            for one, answer in given
        }

    def fields(self, answers: Answers) -> tuple[AnyField, ...]:
        """Each starts at its answer. An input with only one possible value has none."""
        now = self._situation(answers)
        return tuple(
            filter(None, (self._field(one, now, answers.get(one.name)) for one in self._inputs))
        )

    def check(self, answers: Answers) -> None:
        """Refuse a number that its range would have to clamp."""
        wishes, now = self.wishes(answers), self._situation(answers)
        for one in self._inputs:
            if not one.tracks and wishes.get(one.name, value := now.inputs[one.name]) != value:
                low, high = input_range(one, now.known)
                allowed = f"{quoted(one.label)} can be {low:,} to {high:,} here"
                raise IllegalMoveError(f"{allowed}, not {wishes[one.name]:,}.")

    def off_their_defaults(self, answers: Answers) -> Answers:
        """A number that was left at its default goes on following it, as the tracks move."""
        known = self._situation(answers).known
        usual = {one.name: one.default.run(known) for one in self._inputs}
        return {name: answer for name, answer in answers.items() if answer != usual[name]}

    def terms(self, answers: Answers) -> tuple[tuple[str, int | str], ...]:
        """Every input with its value, under the name that the story knows it by."""
        now = self._situation(answers)
        return tuple(term for one in self._inputs for term in self._terms(one, now, answers))

    def terms_text(self, answers: Answers) -> str:
        """Only the inputs that have an answer, in words."""
        now = self._situation(answers)
        terms = (
            term
            for one in self._inputs
            if one.name in answers
            for term in self._terms(one, now, answers)
        )
        return ", ".join(f"{label} {value}" for label, value in terms)

    def fields_to_fix(self) -> Iterator[AnyField]:
        """For the GM, who may leave any input to the player."""
        for one in self._inputs:
            if one.tracks:
                options = (
                    Option(_FREE, "Their choice"),
                    *(Option(f"track.{t}", self._label(t), words=(t,)) for t in one.tracks),
                )
                yield Pick(id=_FIXED + one.name, label=one.label, options=options, default=_FREE)
            elif not one.list:
                label = f"{one.label} (blank leaves it to them)"
                yield Text(id=_FIXED + one.name, label=label, default="", limit=limits.NAME_LENGTH)

    def fixed_by(self, form: Mapping[str, str]) -> Answers:
        fixed: dict[str, int | str] = {}
        for one in self._inputs:
            if (typed := form.get(_FIXED + one.name, "")) in ("", _FREE):
                continue
            if one.tracks:
                fixed[one.name] = typed.removeprefix("track.")
            elif (number := whole_number(typed)) is not None:
                fixed[one.name] = number
            else:
                raise UnreadableError(
                    f"{quoted(one.label)} takes a whole number, not {quoted(typed)}."
                )
        self.check(fixed)
        return fixed

    def _situation(self, answers: Answers) -> Situation:
        game = self._game
        return situation(
            game.rules, game.move, game.values(self._state, self._seat), self.wishes(answers)
        )

    def _field(self, one: Input, now: Situation, answer: object) -> AnyField | None:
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
                id=one.name, label=one.label, options=options, default=str(answer or one.tracks[0])
            )
            return pick if len(options) > 1 else None
        low, high = input_range(one, now.known)
        if any(name.startswith("input.") for name in one.low.names | one.high.names):
            # Its range hangs on another field, so `check` has the last word.
            names = vocabulary_of(now.move, now.rules.values, now.rules.tracks, "after")
            low, high = names.span(one.low).low, names.span(one.high).high
        number = Number(
            id=one.name, label=one.label, default=now.inputs[one.name], min=low, max=high
        )
        return number if low < high else None

    def _terms(self, one: Input, now: Situation, answers: Answers) -> list[tuple[str, int | str]]:
        value = now.inputs[one.name]
        if one.tracks:
            return [(self._label(str(answers.get(one.name, one.tracks[0]))), value)]
        is_open = one.list and not self._game.rules.sheet[one.list].secret
        if is_open and (picked := self._picked(one, answers.get(one.name))):
            return [(entry.name, f"{_worth(entry):+}") for entry in picked]
        return [(one.label, value)] if value or not (one.list or one.chosen) else []

    def _entries(self, one: Input) -> tuple[Entry, ...]:
        return sheets.entries_of(self._game.rules, self._state.character(self._seat), one.list)

    def _picked(self, one: Input, answer: object) -> list[Entry]:
        return [e for e in self._entries(one) if isinstance(answer, tuple) and e.name in answer]

    def _label(self, track: str) -> str:
        return self._game.track_names(self._state, self._seat, track)[0]


def _worth(entry: Entry) -> int:
    return 1 if entry.rank is None else entry.rank
