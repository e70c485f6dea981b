"""Writing on a sheet, a field or an entry at a time, so that two people's edits merge."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NoReturn

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine import sheets
from splitdice.engine.game import Game
from splitdice.engine.merging import merged
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Option, Pick, Text
from splitdice.engine.state import Seat, State, swapped
from splitdice.engine.tools.forms import Values, name_field, one_of, tool, whom, yes_or_no
from splitdice.errors import ClashError, IllegalMoveError
from splitdice.rulebook.moves import title_of
from splitdice.rulebook.schema import Entry
from splitdice.rulebook.sheets import entry_text, fields_of, read_rank
from splitdice.text import as_seen, listed, quoted, unknown

_SEEN = Text(id="seen", label="The version that was edited", default="", unasked=True)
_WAS = Text(
    id="was", label="Its text until now", default="", limit=limits.NOTE_LENGTH, unasked=True
)
_BOTH = replace(yes_or_no("both", "Where both changed a line, keep both"), unasked=True)
_TICKS = (Option("same", "As it is"), Option("yes", "Ticked"), Option("no", "Not ticked"))

_tool = partial(tool, group="Characters", deed="sheet edit", place="direct")


def sheet_tools(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    editable = [one for one in state.known_to(seat) if seat in sheets.editors(game, state, one)]
    if not editable:
        return
    who, fields = whom(state, editable, label="Whose"), fields_of(game.rules)
    labels = {key: rule.label or title_of(key) for key, rule in fields.items()}
    lists = {key: label for key, label in labels.items() if fields[key].type == "list"}
    if plain := {key: label for key, label in labels.items() if key not in lists}:
        yield _tool(
            "edit-sheet",
            seat,
            "Write on a sheet",
            partial(_edit, game),
            who,
            _field_picker(game, "Field", plain),
            Text(id="value", label="What it says", default="", limit=limits.NOTE_LENGTH),
            _SEEN,
            _WAS,
            _BOTH,
            complete=lambda form, _: _merged(game, state, form),
        )
    if lists:
        field = _field_picker(game, "List", lists)
        ranks = any(fields[key].ranked or fields[key].ranks for key in lists)
        ticks = any(fields[key].tick for key in lists)
        yield _tool(
            "edit-entry",
            seat,
            "Add or change an entry of a list",
            partial(_edit_entry, game),
            who,
            field,
            name_field(),
            Text(id="rank", label="Rank", default="", limit=limits.NAME_LENGTH, unasked=not ranks),
            Pick(id="ticked", label="Tick", options=_TICKS, default="same", unasked=not ticks),
            Text(id="was", label="Its name until now", default="", unasked=True),
            _SEEN,
        )
        yield _tool(
            "remove-entry",
            seat,
            "Remove an entry of a list",
            partial(_remove_entry, game),
            who,
            field,
            name_field(),
        )


def _field_picker(game: Game[Any], label: str, labels: dict[str, str]) -> Pick:
    fields, picker = fields_of(game.rules), one_of("field", label, labels)
    if not (secret := [key for key in labels if fields[key].secret]):
        return picker
    readers = sheets.readers(game, fields[secret[0]])
    return replace(picker, readers=f"{listed(labels[key] for key in secret)}: {readers}")


def _merged(game: Game[Any], state: State[Any], form: Values) -> Values:
    """The edit as if it began from the present text, so that a replay needs no merging."""
    was, both = form["was"], form["both"] == "yes"
    plain = {key: value for key, value in form.items() if key not in ("was", "both")}
    if fields_of(game.rules)[form["field"]].type != "text" or not (was or both):
        return plain
    theirs = str(sheets.field_of(game.rules, state.character(int(form["who"])), form["field"]))
    if (text := merged(was, theirs, form["value"], both=both)) is None:
        _clash(theirs)
    if len(text) > limits.NOTE_LENGTH:
        raise ClashError(
            f"With what it now holds, that comes to {len(text):,} characters, and the limit is "
            f"{limits.NOTE_LENGTH:,}. Yours was not saved.",
            theirs,
        )
    return plain | {"value": text, "seen": sheets.version(theirs)}


def _edit(game: Game[Any], pad: Pad[Any], form: Values) -> None:
    seat, key = int(form["who"]), form["field"]
    before = sheets.field_of(game.rules, pad.state.character(seat), key)
    pad.state = sheets.with_field(game.rules, pad.state, seat, key, form["value"])
    after = sheets.field_of(game.rules, pad.state.character(seat), key)
    if form["seen"] not in ("", sheets.version(before)) and before != after:
        _clash(str(before))
    if isinstance(after, int):
        _tell(
            game,
            pad,
            form,
            "{name}'s {field} goes from {before} to {after}.",
            before=before,
            after=after,
        )
    else:
        _tell(game, pad, form, "{name}'s sheet changes: {field}.")


def _edit_entry(game: Game[Any], pad: Pad[Any], form: Values) -> None:
    """`seen` is the version of this one entry, so that edits of the others merge."""
    seat, key = int(form["who"]), form["field"]
    rule, entries = (
        game.rules.sheet[key],
        sheets.entries_of(game.rules, pad.state.character(seat), key),
    )
    place = _place_of(entries, form["was"] or form["name"])
    old = Entry(form["name"]) if place is None else entries[place]
    if form["was"] and place is None:
        raise ClashError(
            f"{quoted(form['was'])} has been renamed or removed meanwhile. Yours was not saved."
        )
    label = quoted(rule.label or title_of(key))
    rank = read_rank(label, rule, form["rank"]) if form["rank"] else old.rank
    new = Entry(form["name"], rank, {"yes": True, "no": False}.get(form["ticked"], old.ticked))
    if place is not None and form["seen"] not in ("", sheets.version(old)) and new != old:
        if form["seen"] == sheets.version(None):
            raise IllegalMoveError(
                f"{quoted(old.name)} is in {label} already. Change that one, or pick another name."
            )
        _clash(entry_text(rule, old))
    edited = (*entries, new) if place is None else swapped(entries, place, new)
    pad.state = sheets.with_field(game.rules, pad.state, seat, key, edited)
    written = sheets.entries_of(game.rules, pad.state.character(seat), key)[
        -1 if place is None else place
    ]
    _tell(game, pad, form, "{name}'s {field}: {entry}.", entry=entry_text(rule, written))


def _remove_entry(game: Game[Any], pad: Pad[Any], form: Values) -> None:
    seat, key = int(form["who"]), form["field"]
    entries = sheets.entries_of(game.rules, pad.state.character(seat), key)
    if (place := _place_of(entries, form["name"])) is None:
        raise IllegalMoveError(unknown("entry", form["name"], (entry.name for entry in entries)))
    pad.state = sheets.with_field(
        game.rules, pad.state, seat, key, entries[:place] + entries[place + 1 :]
    )
    _tell(game, pad, form, "{name}'s {field} loses {entry}.", entry=entries[place].name)


def _place_of(entries: tuple[Entry, ...], name: str) -> int | None:
    return next(
        (n for n, entry in enumerate(entries) if as_seen(entry.name) == as_seen(name)), None
    )


def _clash(theirs: str) -> NoReturn:
    raise ClashError(
        f"Someone else changed this meanwhile, and it now holds {quoted(theirs)}. "
        "Yours was not saved.",
        theirs,
    )


def _tell(game: Game[Any], pad: Pad[Any], form: Values, wording: str, **fields: Any) -> None:
    seat, rule = int(form["who"]), fields_of(game.rules)[form["field"]]
    only = sheets.editors(game, pad.state, seat) if rule.secret else None
    label = rule.label or title_of(form["field"])
    pad.tell("sheet-edited", wording, seat, kind="table", only=only, field=label, **fields)
