"""Fill in a form from the words after a command, and ask for the rest."""

import re
from collections.abc import Callable
from pathlib import Path

from splitdice.engine.prompts import AnyField, FieldValue, File, Form, Number, Pick
from splitdice.errors import SplitdiceError, UnreadableError
from splitdice.rulebook.files import read_file
from splitdice.table.typed import typed_field
from splitdice.text import folded, quoted

_WORD = re.compile(r'["“]([^"”]*)["”]|(\S+)')


def filled(form: Form, words: str, ask: Callable[[AnyField], FieldValue]) -> dict[str, FieldValue]:
    """The form's values. Once any are given in `words`, those with defaults are not asked."""
    values: dict[str, FieldValue] = {}
    rest = words.strip()
    for field in form.fields:
        only = _only_choice(field)
        if rest:
            try:
                values[field.id], rest = _take(field, rest, last=field is form.fields[-1])
                continue
            except SplitdiceError:
                if only is None:
                    raise
        if only is not None:
            values[field.id] = only
        elif not (words.strip() and field.default is not None):
            values[field.id] = ask(field)
    if rest:
        raise UnreadableError(f"/{form.id} has no use for {quoted(rest)}.")
    return values


def field_value(field: AnyField, line: str) -> FieldValue:
    if isinstance(field, File) and line.strip():
        name = line.strip().strip("\"'")
        return folded(name) if folded(name) in field.samples else read_file(Path(name).expanduser())
    return typed_field(field, line)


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
