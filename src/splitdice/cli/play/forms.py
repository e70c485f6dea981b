"""Fill in a form from the words after a command, and ask for the rest."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from splitdice.dice.pool import Pool
from splitdice.dice.typed import read_dice
from splitdice.engine.prompts import AnyField, FieldValue, File, Form, Number, Pick
from splitdice.errors import SplitdiceError, UnreadableError
from splitdice.rulebook.files import read_file
from splitdice.table.typed import typed_field
from splitdice.text import folded, quoted

Values: TypeAlias = dict[str, FieldValue]
Ask: TypeAlias = Callable[[AnyField, Values], FieldValue | Values]
"""Gets a field's value, given those so far. If it gets several by name, no more are asked."""

_WORD = re.compile(r'["“]([^"”]*)["”]|(\S+)')


def filled(form: Form, words: str, ask: Ask) -> Values:
    """The form's values. Once any are given in `words`, those with defaults are not asked."""
    values = named_values(form, words)
    rest, brief = "" if values else words.strip(), bool(words.strip())
    for field in form.fields:
        only = _only_choice(field)
        if rest:
            try:
                values[field.id], rest = _take(field, rest, last=field is form.fields[-1])
            except SplitdiceError:
                if only is None:
                    raise
        while field.id not in values and not (brief and field.default is not None):
            answer = ask(field, values) if only is None else only
            brief = brief or isinstance(answer, dict)
            values |= answer if isinstance(answer, dict) else {field.id: answer}
    if rest:
        raise UnreadableError(f"/{form.id} has no use for {quoted(rest)}.")
    return values


def named_values(form: Form, line: str) -> Values:
    """The fields that a line such as `bonus=2, target=9` sets. Any other line sets none."""
    fields = {name: field for field in form.fields for name in (field.label, field.id)}
    names = "|".join(map(re.escape, sorted(fields, key=len, reverse=True)))
    before, *parts = re.split(rf"(?:^|[\s,]+)({names})\s*=", line.strip(), flags=re.IGNORECASE)
    if before or not fields:
        return {}
    by_name = {folded(name): field for name, field in fields.items()}
    named = ((by_name[folded(n)], text) for n, text in zip(parts[::2], parts[1::2], strict=True))
    return {field.id: field_value(field, text.strip()) for field, text in named}


def field_value(field: AnyField, line: str) -> FieldValue:
    if isinstance(field, File) and line.strip():
        name = line.strip().strip("\"'")
        return folded(name) if folded(name) in field.samples else read_file(Path(name).expanduser())
    return typed_field(field, line)


def is_dice(line: str, pool: Pool, *, bare: bool) -> bool:
    """Whether `line` can only be meant as dice. Unless `bare`, they must name their groups."""
    try:
        dice = read_dice(line, pool)
    except SplitdiceError:
        return False
    named = any(map(str.isalpha, line)) and len(dice) >= min(2, pool.size)
    return (bare or named) and all(die.colour in pool.counts for die in dice)


def _only_choice(field: AnyField) -> FieldValue | None:
    if isinstance(field, Number) and field.min == field.max:
        return field.min
    keys = [o.key for o in field.options if not o.barred] if isinstance(field, Pick) else []
    return keys[0] if len(keys) == 1 else None


def _take(field: AnyField, text: str, *, last: bool) -> tuple[FieldValue, str]:
    """The field's value from the start of `text`, and what is left."""
    words = list(_WORD.finditer(text))
    if last and len(words) > 1:
        return field_value(field, text), ""
    if isinstance(field, Pick):
        # A name may have spaces in it, so the longest run of words that is a choice wins.
        for word in reversed(words[1:]):
            try:
                return field_value(field, text[: word.end()]), text[word.end() :].strip()
            except SplitdiceError:
                continue
    first = words[0]
    return field_value(field, first[2] or first[1]), text[first.end() :].strip()
