"""Fill in a form from the words after a command, and ask for the rest."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from splitdice.dice.pool import Pool
from splitdice.dice.typed import read_dice
from splitdice.engine.prompts import AnyField, FieldValue, File, Form, Number, Pick, Text
from splitdice.errors import NotFoundError, SplitdiceError, UnreadableError
from splitdice.rulebook.files import read_file
from splitdice.table.tools.chance import FACES
from splitdice.table.typed import typed_field
from splitdice.text import folded, quoted, unknown

Values: TypeAlias = dict[str, FieldValue]
Ask: TypeAlias = Callable[[AnyField, Values], FieldValue | Values]
"""Gets a field's value, given those so far. If it gets several by name, no more are asked."""

_WORD = re.compile(r'["“]([^"”]*)["”]|(\S+)')


def filled(form: Form, words: str, ask: Ask, given: Values | None = None) -> Values:
    """The form's values. Once any are in `words`, those with defaults are not asked."""
    rest, values = _split_named(form, words)
    values, brief = (given or {}) | values, bool(words.strip())
    fields = [field for field in _in_turn(form) if field.id not in values]
    for field in fields:
        only = _only_choice(field)
        # With no list to pick from, a lone number is for what comes next, as in `/damage 1`.
        is_skipped = only and isinstance(field, Pick) and rest.isdecimal() and field != fields[-1]
        if rest and not is_skipped:
            try:
                values[field.id], rest = _take(field, rest, last=field is fields[-1])
            except SplitdiceError:
                if only is None:
                    raise
        while field.id not in values and not (brief and _may_be_left(field)):
            answer = ask(field, values) if only is None else only
            brief = brief or isinstance(answer, dict)
            values |= answer if isinstance(answer, dict) else {field.id: answer}
    if rest:
        raise UnreadableError(f"{quoted(form.label or form.text)} has no use for {quoted(rest)}.")
    return values


def _in_turn(form: Form) -> list[AnyField]:
    """The fields that are asked for. Real dice are given only by name, as in `faces=3 4`."""
    return [field for field in form.fields if not field.unasked and field != FACES]


def _may_be_left(field: AnyField) -> bool:
    """A field that starts from what the table holds is the point of its form."""
    return field.default is not None and not field.follows


def start_of(field: AnyField, so_far: Values) -> str:
    """What a field holds at the table now, if that hangs on the fields before it."""
    return str(field.starts.get(" ".join(str(so_far.get(name)) for name in field.follows), ""))


def spent_so_far(form: Form, so_far: Values) -> str:
    """A running count, once the fields that are filled in have cost something."""
    costs = [(f.cost, f) for f in form.fields if f.cost and f.id in so_far]
    spent = sum(cost.of(str(so_far[f.id]), typed=isinstance(f, Text)) for cost, f in costs)
    return f"{spent} of {costs[0][0].budget} {costs[0][0].unit} so far" if spent else ""


def named_values(form: Form, line: str) -> Values:
    """The fields that a line such as `bonus=2, target=9` sets. Any other line sets none."""
    before, values = _split_named(form, line)
    return {} if before else values


def _split_named(form: Form, line: str) -> tuple[str, Values]:
    """The words before any `NAME=VALUE`, and the fields that those set."""
    if not form.fields:
        return line.strip(), {}
    fields = {name: field for field in form.fields for name in _names(field)}
    names = sorted(fields, key=len, reverse=True)
    pattern = "|".join(f"({re.escape(name)})" for name in names)
    marks = list(re.finditer(rf"(?:^|[\s,]+)(?:{pattern})\s*=", line, re.IGNORECASE))
    values = {}
    for mark, stop in zip(marks, [*(mark.start() for mark in marks[1:]), None], strict=False):
        field = fields[names[(mark.lastindex or 1) - 1]]
        values[field.id] = field_value(field, line[mark.end() : stop].strip())
    return line[: marks[0].start() if marks else None].strip(), values


def _names(field: AnyField) -> tuple[str, ...]:
    """An input that the GM fixes goes by the input's own name too."""
    return field.label, field.id.removeprefix("set-"), field.id


def peeled(form: Form, words: str) -> tuple[str, Values]:
    """A tool's words without those at their end that can only be for its last fields.

    So a name or a question needs no quotes: `The long night 8 hidden`, `Is it locked? likely`.
    """
    before, named = _split_named(form, words)
    words, setting = before, words.strip().removeprefix(before)
    values: Values = {}
    asked = [field for field in _in_turn(form) if field.id not in named]
    for field in reversed(asked[1:]):
        before, _, last = words.strip().rpartition(" ")
        keys = [option.key for option in field.options] if isinstance(field, Pick) else []
        if field.default is None or isinstance(field, Text):
            break
        if sorted(keys) == ["no", "yes"]:
            flagged = bool(before) and folded(last) == field.id
            values[field.id], words = ("yes", before) if flagged else (str(field.default), words)
        elif before and (folded(last) in keys or (isinstance(field, Number) and last.isdecimal())):
            values[field.id], words = field_value(field, last), before
        elif isinstance(asked[0], Text):
            values[field.id] = list(d) if isinstance(d := field.default, tuple) else d
    return words + setting, values if words.strip() else {}


def field_value(field: AnyField, line: str) -> FieldValue:
    if isinstance(field, File) and line.strip():
        name = line.strip().strip("\"'")
        if folded(name) in field.samples:
            return folded(name)
        if field.samples and not re.search(r"[./\\]", name) and not Path(name[:200]).is_file():
            raise NotFoundError(unknown("file or sample", name, field.samples))
        return read_file(typed_path(name), field.limit)
    return typed_field(field, line)


def typed_path(name: str) -> Path:
    """No shell has seen it, so its quotes and its `~` are still in it."""
    path = Path(name.strip().strip("\"'"))
    with suppress(RuntimeError):
        return path.expanduser()
    return path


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
    if isinstance(field, Pick | File):
        # A name may have spaces in it, so the longest run of words that is a choice wins.
        for word in reversed(words[1:]):
            try:
                return field_value(field, text[: word.end()]), text[word.end() :].strip()
            except SplitdiceError:
                continue
    first = words[0]
    return field_value(field, first[2] or first[1]), text[first.end() :].strip()
