"""Answers as people type them: by number, by words, or by dice."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from splitdice.dice.die import ordered
from splitdice.dice.typed import dice_as_typed, read_dice
from splitdice.engine.answers import checked_field, chosen
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Arrange,
    Choose,
    FieldValue,
    Form,
    Keep,
    Option,
    Pick,
    PickMany,
)
from splitdice.engine.state import GM, ONLOOKER, Seat, State
from splitdice.errors import IllegalMoveError, NotFoundError, SplitdiceError, UnreadableError
from splitdice.text import as_seen, folded, listed, nearest, quoted, unknown, whole_number


def typed_choice(prompt: Choose | Keep, line: str) -> str:
    """The answer that `line` gives to a choice."""
    if not line.strip() or _list_number(line) is not None:
        return typed_option(prompt.options, line).key
    if isinstance(prompt, Arrange) and not _named(prompt.options, _squeezed(line), by_key=True):
        return prompt.read(line).key
    if isinstance(prompt, Keep):
        return line
    return typed_option([*map(prompt.elaborate, prompt.options)], line).key


def typed_field(field: AnyField, line: str) -> FieldValue:
    if not line.strip():
        return checked_field(field, None)
    if isinstance(field, Pick):
        return typed_option(field.options, line).key
    if isinstance(field, PickMany):
        return checked_field(field, [option.key for option in _typed_options(field.options, line)])
    return checked_field(field, line)


def default_text(field: AnyField) -> str:
    """What a field holds if it is left, as it could be typed."""
    if isinstance(field, Pick | PickMany):
        keys = field.default if isinstance(field.default, tuple) else (field.default,)
        return ", ".join(option.label for option in field.options if option.key in keys)
    return "" if field.default is None else str(field.default)


def typed_fields(prompt: AnyPrompt, lines: Mapping[str, str]) -> dict[str, FieldValue]:
    """A form's values. What is no field of it is left as it is, for the table to refuse."""
    fields = {field.id: field for field in prompt.fields} if isinstance(prompt, Form) else {}
    return {
        name: typed_field(fields[name], line) if name in fields else line
        for name, line in lines.items()
    }


def typed_option(options: Sequence[Option], line: str) -> Option:
    """The option that `line` names. Numbers count the options that are not barred."""
    offered = [option for option in options if not option.barred]
    if (number := _list_number(line)) is not None and 1 <= number <= len(offered):
        return offered[number - 1]
    word = _squeezed(line)
    found = _named(options, word, by_key=number is None) or _with_dice(offered, line)
    if len(found) == 1:
        return chosen(options, found[0].key)
    if found:
        raise UnreadableError(
            f"{quoted(line)} could mean {listed((o.label for o in found), 'or')}. Give its number."
        )
    close = nearest(line, (option.label for option in offered), cutoff=0.75)
    hint = f"Did you mean {quoted(close)}?" if close else f"Answer 1 to {len(offered)}, or by name."
    problem = f"{quoted(line.strip())} is not a choice here." if word else "This needs an answer."
    raise (IllegalMoveError if word else UnreadableError)(f"{problem} {hint}")


def _typed_options(options: Sequence[Option], line: str) -> list[Option]:
    if folded(line) in ("none", "nobody"):
        return []
    try:
        return [typed_option(options, line)]
    except SplitdiceError:
        parts = re.split(r",|\band\b" if re.search(r",|\band\b", line) else r"\s", line)
        return [typed_option(options, part) for part in parts if part.strip()]


def _list_number(line: str) -> int | None:
    digits = folded(line).rstrip(".)")
    return whole_number(digits) if digits.isdecimal() else None


def _squeezed(text: str) -> str:
    return re.sub(r"[\s,]", "", as_seen(text)).rstrip(".")


def _named(options: Sequence[Option], word: str, by_key: bool) -> list[Option]:
    """The options that go by `word`: a key outranks a label, which outranks other words."""
    for names in (
        lambda option: [option.key] if by_key else [],
        lambda option: [option.label],
        lambda option: option.words,
    ):
        if found := [o for o in options if word and word in map(_squeezed, names(o))]:
            return found
    return []


def _with_dice(options: Sequence[Option], line: str) -> list[Option]:
    """The options that have these dice as a group. For a cut, `line` may give both pairs."""
    try:
        dice = read_dice(line)
        first = ordered(dice_as_typed(line)[:2])
    except SplitdiceError:
        return []
    return [
        option
        for option in options
        if dice in option.dice or (first in option.dice and dice == ordered(sum(option.dice, ())))
    ]


def typed_seat(state: State[Any], name: str) -> Seat:
    """The seat of the player or character called `name`, or the GM's."""
    seats = {"GM": GM, "host": GM}
    for seat in [*range(1, len(state.players) + 1), *state.known_to(ONLOOKER)]:
        seats |= dict.fromkeys([state.player(seat).name, state.name(seat)], state.keeper(seat))
    return _seat_called(seats, name, "player")


def typed_character(state: State[Any], name: str, viewer: Seat) -> Seat:
    """The character called `name`, or the first of the player who is, as `viewer` knows them."""
    known = state.known_to(viewer)
    seats = {state.player(seat).name: seat for seat in known} | {state.name(s): s for s in known}
    return _seat_called(seats, name, "character")


def _seat_called(seats: Mapping[str, Seat], name: str, kind: str) -> Seat:
    for spelling in (folded, as_seen):
        for known, seat in seats.items():
            if spelling(known) == spelling(name):
                return seat
    raise NotFoundError(unknown(kind, name, (known for known in seats if known != "host")))
