"""A form as a modal. That holds five fields, so a wide form's rest share the last, a line each."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import discord
from discord import ui

from splitdice import limits
from splitdice.discord.controls import Order, choice, mark
from splitdice.discord.fitting import MENU, MODAL, TEXT_INPUT, clipped, width
from splitdice.engine.prompts import (
    AnyField,
    FieldValue,
    File,
    Number,
    Option,
    Pick,
    PickMany,
    Text,
)
from splitdice.errors import LimitError, UnreadableError
from splitdice.rulebook.files import decoded
from splitdice.table.typed import default_text, typed_field
from splitdice.text import as_seen, quoted, unknown

Entered: TypeAlias = dict[str, str | list[str]]
"""What was typed or picked, by the `custom_id` of each part of a modal."""

_REST = "rest"
_TITLE = 45
_HINT = 100


def modal(order: Order, title: str, fields: Sequence[AnyField]) -> ui.Modal:
    shown = ui.Modal(title=clipped(title, _TITLE), custom_id=order.custom_id("modal"))
    own, rest = _laid_out(fields)
    for field in own:
        for part in _parts(field):
            shown.add_item(part)
    if rest:
        box: ui.TextInput[Any] = ui.TextInput(
            custom_id=_REST,
            style=discord.TextStyle.paragraph,
            default=_rest_text(rest),
            required=False,
        )
        shown.add_item(_labelled("The rest", "One to a line, each after its name.", box))
    # Stopped, so that discord.py keeps nothing of it: it is routed by its `custom_id`.
    shown.stop()
    return shown


def entered(components: Sequence[Mapping[str, Any]]) -> Entered:
    found: Entered = {}
    for component in components:
        found |= entered(
            [*component.get("components", ()), *filter(None, [component.get("component")])]
        )
        if "custom_id" in component:
            found[component["custom_id"]] = component.get("values", component.get("value")) or ""
    return found


async def answer(
    fields: Sequence[AnyField], given: Entered, upload: Callable[[str, int], Awaitable[bytes]]
) -> dict[str, FieldValue]:
    """The form's values. `upload` fetches a file by the id that Discord gave it."""
    own, rest = _laid_out(fields)
    values = dict(_rest_values(rest, str(given.get(_REST, ""))))
    for field in own:
        value = given.get(mark(field.id), "")
        if isinstance(field, File) and (files := given.get(mark(field.id, "file"))):
            values[field.id] = decoded(await upload(files[0], field.limit), "The file", field.limit)
        elif options := _menu_of(field):
            keys = [option.key for option in options if mark(option.key) in value]
            values[field.id] = keys if isinstance(field, PickMany) else "".join(keys)
        else:
            values[field.id] = typed_field(field, str(value))
    return values


def checked_size(size: int, limit: int = limits.RULES_BYTES) -> None:
    if size > limit:
        raise LimitError(f"A file can be {limit // 1024:,} KB at most.")


def _laid_out(fields: Sequence[AnyField]) -> tuple[list[AnyField], list[AnyField]]:
    """The fields that get parts of their own, and the rest. Files and long texts need theirs."""
    asked = [field for field in fields if not field.unasked]
    if sum(map(_size, asked)) <= MODAL:
        return asked, []
    own: list[AnyField] = []
    for field in sorted(asked, key=lambda field: not (isinstance(field, File) or _is_long(field))):
        if sum(map(_size, [*own, field])) < MODAL:
            own.append(field)
    return [f for f in asked if f in own], [f for f in asked if f not in own]


def _size(field: AnyField) -> int:
    return 1 + (isinstance(field, File) and bool(field.samples))


def _is_long(field: AnyField) -> bool:
    return isinstance(field, Text) and field.limit > limits.LINE_LENGTH


def _menu_of(field: AnyField) -> list[Option]:
    """Its choices, if one menu can hold them. Otherwise it is typed."""
    if isinstance(field, File):
        return [Option(name, name) for name in field.samples][:MENU]
    options = (
        [o for o in field.options if not o.barred] if isinstance(field, Pick | PickMany) else []
    )
    return options if len(options) <= MENU else []


def _parts(field: AnyField) -> Iterator[ui.Label[Any]]:
    needed = field.default is None and not isinstance(field, File)
    if options := _menu_of(field):
        picked = field.default if isinstance(field.default, tuple) else (field.default,)
        fewest, most = (field.min, field.max) if isinstance(field, PickMany) else (int(needed), 1)
        select: ui.Select[Any] = ui.Select(
            custom_id=mark(field.id),
            options=[
                choice(mark(o.key), o.label, o.detail, default=o.key in picked) for o in options
            ],
            min_values=min(fewest, len(options)),
            max_values=max(1, min(most, len(options))),
            required=fewest > 0,
        )
        yield _labelled(field.label, field.readers, select)
    elif not isinstance(field, File):
        box: ui.TextInput[Any] = ui.TextInput(
            custom_id=mark(field.id),
            style=discord.TextStyle.paragraph if _is_long(field) else discord.TextStyle.short,
            default=str(field.starts.get("", default_text(field))) or None,
            required=needed,
            max_length=field.limit if isinstance(field, Text) else TEXT_INPUT,
        )
        yield _labelled(field.label, field.readers or _hint(field), box)
    if isinstance(field, File):
        label = "Or a file of your own" if field.samples else field.label
        yield _labelled(
            label,
            "",
            ui.FileUpload(
                custom_id=mark(field.id, "file"),
                required=not field.samples and field.default is None,
            ),
        )


def _labelled(label: str, hint: str, part: ui.Item[Any]) -> ui.Label[Any]:
    about = hint or (label if width(label) > _TITLE else "")
    return ui.Label(
        text=clipped(label, _TITLE), description=clipped(about, _HINT) or None, component=part
    )


def _hint(field: AnyField) -> str:
    if isinstance(field, Number):
        return f"{field.min:,} to {field.max:,}"
    if isinstance(field, Pick | PickMany):
        return "By name: " + ", ".join(
            option.label for option in field.options if not option.barred
        )
    return ""


def _line_names(fields: Sequence[AnyField]) -> dict[str, AnyField]:
    """Each field by its label, or by its id where labels would not tell them apart."""
    labels = [clipped(field.label.replace(":", ","), _TITLE) for field in fields]
    distinct = len(set(map(as_seen, labels))) == len(labels)
    return dict(zip(labels if distinct else (field.id for field in fields), fields, strict=True))


def _rest_text(fields: Sequence[AnyField]) -> str:
    """A field whose line finds no room keeps its default, and may still be typed in."""
    text = ""
    for name, field in _line_names(fields).items():
        line = f"{name}: {default_text(field)}\n"
        text += line if width(text + line) <= TEXT_INPUT else ""
    return text


def _rest_values(fields: Sequence[AnyField], text: str) -> Iterator[tuple[str, FieldValue]]:
    names = _line_names(fields)
    known = {as_seen(name): field for name, field in names.items()}
    for line in filter(str.strip, text.splitlines()):
        name, colon, value = line.partition(":")
        if not colon:
            raise UnreadableError(f"Start the line {quoted(line)} with a field's name and a colon.")
        if as_seen(name) not in known:
            raise UnreadableError(unknown("field", name, names))
        field = known[as_seen(name)]
        emptied = isinstance(field, PickMany) and not value.strip()
        yield field.id, [] if emptied else typed_field(field, value)
