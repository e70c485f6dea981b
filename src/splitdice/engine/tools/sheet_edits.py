"""Writing on a sheet, a field or an entry at a time, so that two people's edits merge."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from splitdice import limits
from splitdice.engine import sheets
from splitdice.engine.game import Game
from splitdice.engine.prompts import Form, Option, Pick, Text
from splitdice.engine.state import Seat, State, swapped
from splitdice.engine.step import Step
from splitdice.engine.tools.forms import Values, name_field, one_of, tool, whom
from splitdice.errors import IllegalMoveError, StaleMoveError
from splitdice.rulebook.moves import title_of
from splitdice.rulebook.schema import Entry
from splitdice.rulebook.sheets import entry_text, fields_of, read_rank
from splitdice.text import as_seen, quoted, unknown

_SEEN = Text(id="seen", label="The version that was edited", default="", unasked=True)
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
        value = Text(id="value", label="What it says", default="", limit=limits.NOTE_LENGTH)
        field = one_of("field", "Field", plain)
        yield _tool(
            "edit-sheet", seat, "Write on a sheet", partial(_edit, game), who, field, value, _SEEN
        )
    if lists:
        field = one_of("field", "List", lists)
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


def _edit(game: Game[Any], step: Step[Any], form: Values) -> None:
    seat, key = int(form["who"]), form["field"]
    before = sheets.field_of(game.rules, step.state.character(seat), key)
    step.state = sheets.with_field(game.rules, step.state, seat, key, form["value"])
    after = sheets.field_of(game.rules, step.state.character(seat), key)
    if form["seen"] not in ("", sheets.version(before)) and before != after:
        _clash(quoted(before))
    if isinstance(after, int):
        _tell(
            game,
            step,
            form,
            "{name}'s {field} goes from {before} to {after}.",
            before=before,
            after=after,
        )
    else:
        _tell(game, step, form, "{name}'s sheet changes: {field}.")


def _edit_entry(game: Game[Any], step: Step[Any], form: Values) -> None:
    """`seen` is the version of this one entry, so that edits of the others merge."""
    seat, key = int(form["who"]), form["field"]
    rule, entries = (
        game.rules.sheet[key],
        sheets.entries_of(game.rules, step.state.character(seat), key),
    )
    place = _place_of(entries, form["was"] or form["name"])
    old = Entry(form["name"]) if place is None else entries[place]
    if form["was"] and place is None:
        _clash(f"no {quoted(form['was'])}")
    rank = (
        read_rank(quoted(rule.label or title_of(key)), rule, form["rank"])
        if form["rank"]
        else old.rank
    )
    new = Entry(form["name"], rank, {"yes": True, "no": False}.get(form["ticked"], old.ticked))
    if place is not None and form["seen"] not in ("", sheets.version(old)) and new != old:
        _clash(quoted(entry_text(rule, old)))
    edited = (*entries, new) if place is None else swapped(entries, place, new)
    step.state = sheets.with_field(game.rules, step.state, seat, key, edited)
    written = sheets.entries_of(game.rules, step.state.character(seat), key)[
        -1 if place is None else place
    ]
    _tell(game, step, form, "{name}'s {field}: {entry}.", entry=entry_text(rule, written))


def _remove_entry(game: Game[Any], step: Step[Any], form: Values) -> None:
    seat, key = int(form["who"]), form["field"]
    entries = sheets.entries_of(game.rules, step.state.character(seat), key)
    if (place := _place_of(entries, form["name"])) is None:
        raise IllegalMoveError(unknown("entry", form["name"], (entry.name for entry in entries)))
    step.state = sheets.with_field(
        game.rules, step.state, seat, key, entries[:place] + entries[place + 1 :]
    )
    _tell(game, step, form, "{name}'s {field} loses {entry}.", entry=entries[place].name)


def _place_of(entries: tuple[Entry, ...], name: str) -> int | None:
    return next(
        (n for n, entry in enumerate(entries) if as_seen(entry.name) == as_seen(name)), None
    )


def _clash(now: str) -> None:
    raise StaleMoveError(
        f"Someone else changed this meanwhile, and it now holds {now}. Yours was not saved."
    )


def _tell(game: Game[Any], step: Step[Any], form: Values, wording: str, **fields: Any) -> None:
    seat, rule = int(form["who"]), fields_of(game.rules)[form["field"]]
    only = sheets.editors(game, step.state, seat) if rule.secret else None
    label = rule.label or title_of(form["field"])
    step.tell("sheet-edited", wording, seat, kind="table", only=only, field=label, **fields)
