"""Adding random tables, and rolling on them. The log holds each table and each draw as data."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.tables.describing import odds_lines, working
from splitdice.dice.tables.drawing import Draw, draw
from splitdice.dice.tables.reading import UNNAMED, Found, read_tables
from splitdice.dice.tables.shelf import Shelf
from splitdice.dice.tables.table import MOST_BYTES, NAME_LENGTH, RandomTable, name_key
from splitdice.engine.machine import Position
from splitdice.engine.prompts import File, Form, Pick, Text
from splitdice.engine.state import GM, Seat
from splitdice.engine.tools.forms import Values, name_field, one_of, yes_or_no
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.rulebook.rules import Rules
from splitdice.table.library import Library, answer_for
from splitdice.table.tools.aside import Aside, aside
from splitdice.table.tools.chance import FACES, audience_of, secret_field
from splitdice.table.tools.rule_changes import ACCEPT
from splitdice.text import counted, listed, quoted

T = TypeVar("T")

_MOST_PICKED = 25
_MOST_NOTES = 10
_TITLE_LENGTH = 20 * NAME_LENGTH
_CHANGES = {
    "refill": "Put its drawn rows back",
    "share": "Let the players roll on it",
    "hide": "Keep it to the GM",
    "remove": "Remove it",
}
_CHANGED = {"refill": "Refilled", "share": "Shared", "hide": "Hidden", "remove": "Removed"}
_tool = partial(aside, group="Dice", screen="random")


def _recorded(id: str) -> File:
    return File(id=id, label="As it was worked out", default="", unasked=True, limit=4 * MOST_BYTES)


def random_table_tools(position: Position, library: Library, seat: Seat) -> Iterator[Form]:
    game, rules = position.game, position.game.rules
    if tables := library.shelf(rules, seat).tables:
        secret = secret_field(game, seat)
        yield _tool(
            "random-table",
            seat,
            "Roll on a random table",
            partial(_tell_draw, library, seat),
            _which(tables, library),
            replace(secret, default="yes") if seat == GM and game.has_gm else secret,
            FACES,
            _recorded("draw"),
            complete=partial(_with_a_draw, rules, library, seat),
        )
    if seat != GM:
        return
    shared = yes_or_no("shared", "Players may roll on them", "If not, only you know of them.")
    yield _tool(
        "add-tables",
        GM,
        "Add random tables",
        partial(_add, library),
        File(id="file", label="A file of tables", default="", limit=MOST_BYTES),
        Text(id="paste", label="Or paste one", default="", limit=limits.NOTE_LENGTH),
        name_field("Name, if it has no title", ""),
        shared if game.has_gm else replace(shared, default="yes"),
        ACCEPT,
        Text(id="file-name", label="The file's name", default="", unasked=True),
        _recorded("tables"),
        complete=partial(_with_tables, rules, library),
        previewed=True,
        details=_preview,
    )
    if library.added or library.drawn:
        yield _tool(
            "change-tables",
            GM,
            "Share, refill or remove random tables",
            partial(_change, library),
            Text(id="table", label="A table, or a whole package", limit=_TITLE_LENGTH),
            one_of("change", "What to do", _CHANGES),
            ACCEPT,
            complete=partial(_with_its_title, rules, library),
            previewed=True,
        )


def _which(tables: tuple[RandomTable, ...], library: Library) -> Pick | Text:
    """Many are searched, so that the form does not grow with them."""
    if len(tables) > _MOST_PICKED:
        return Text(id="table", label="Table, or words of its name", limit=_TITLE_LENGTH)
    return one_of("table", "Table", {answer_for(one, library): one.title for one in tables})


def _with_a_draw(rules: Rules, library: Library, seat: Seat, form: Values, dice: Random) -> Values:
    table = library.shelf(rules, seat).find(form["table"])
    drawn = draw(library.shelf(rules), table, dice, form["faces"], library.drawn)
    return form | {"draw": msgspec.json.encode(drawn).decode()}


def _tell_draw(library: Library, seat: Seat, pad: Aside, form: Values) -> None:
    drawn = _decoded(form["draw"], Draw)
    pad.tell(
        "free-roll",
        "{name} rolls {dice} on {table}: {entry}{working}",
        seat,
        kind="roll",
        dice=drawn.dice,
        only=audience_of(pad.game, seat) if form["secret"] == "yes" else None,
        table=drawn.table,
        entry=drawn.text,
        working=working(drawn),
    )
    if drawn.drawn:
        pad.afterwards = partial(library.drawn.update, drawn.drawn)


def tables_in(form: Values) -> Found:
    """What an answer to `add-tables` brings."""
    if form["file"] and form["paste"]:
        raise UnreadableError("Give a file or a pasted table, and not both at once.")
    return read_tables(form["file"] or form["paste"], form["file-name"], form["name"])


def _with_tables(rules: Rules, library: Library, form: Values, _: Random) -> Values:
    tables, own = tables_in(form).tables, {one.key for one in Library().shelf(rules).tables}
    for table in tables:
        if table.title == UNNAMED:
            raise UnreadableError("That table has no title. Give it a name.")
        if table.key in own:
            raise IllegalMoveError(f"The rules have a table {quoted(table.title)}. Rename yours.")
    keys = {table.key for table in tables}
    others = (one for one in library.shelf(rules).tables if one.key not in keys)
    Shelf((*others, *tables)).check(tables)
    return form | {"file": "", "paste": "", "tables": msgspec.json.encode(tables).decode()}


def _preview(form: Values) -> Iterator[str]:
    tables, notes = tables_in(form)
    yield from odds_lines(tables)
    yield from notes[:_MOST_NOTES]
    if len(notes) > _MOST_NOTES:
        yield f"So are {counted(len(notes) - _MOST_NOTES, 'more line')}."


def _add(library: Library, pad: Aside, form: Values) -> None:
    tables = {one.key: one for one in _decoded(form["tables"], tuple[RandomTable, ...])}
    if not all(table.rows for table in tables.values()):
        raise UnreadableError("A random table has no rows.")
    is_hidden = form["shared"] != "yes"
    old = library.added
    _lose(pad, form, [old[key] for key in tables if key in old and old[key] != tables[key]])
    credit = "; ".join(dict.fromkeys(one.credit for one in tables.values() if one.credit))
    pad.tell(
        "tables-added",
        "Added for {whom} to roll on: {tables}." + (" From {credit}" if credit else ""),
        GM,
        kind="table",
        only=(GM,) if is_hidden else None,
        whom="the GM" if is_hidden else "anyone",
        tables=_in_brief([*tables.values()]),
        credit=credit,
    )

    def shelve() -> None:
        library.added |= tables
        library.hidden = library.hidden.union(tables) if is_hidden else library.hidden - {*tables}
        library.drawn = {key: rows for key, rows in library.drawn.items() if key not in tables}

    pad.afterwards = shelve


def _with_its_title(rules: Rules, library: Library, form: Values, _: Random) -> Values:
    shelf = library.shelf(rules)
    packages = (one.group[0] for one in shelf.tables if one.group)
    package = next((name for name in packages if name_key(name) == name_key(form["table"])), "")
    return form | {"table": package or shelf.find(form["table"]).title}


def _change(library: Library, pad: Aside, form: Values) -> None:
    change, shelf = form["change"], library.shelf(pad.game.rules)
    named = [one for one in shelf.tables if form["table"] in (one.title, *one.group[:1])]
    keys = {one.key for one in named}
    if change != "refill" and not keys <= library.added.keys():
        raise IllegalMoveError("That table is part of the rules. Change it there.")
    if change == "remove":
        _lose(pad, form, named)
    pad.tell(
        "tables-changed",
        _CHANGED[change] + ": {tables}.",
        GM,
        kind="table",
        only=(GM,) if keys & library.hidden and change != "share" else None,
        tables=_in_brief(named),
    )

    def carry_out() -> None:
        library.hidden |= keys if change == "hide" else set()
        library.hidden -= keys if change in ("share", "remove") else set()
        for key in keys if change in ("refill", "remove") else ():
            library.drawn.pop(key, None)
        for key in keys if change == "remove" else ():
            del library.added[key]

    pad.afterwards = carry_out


def _lose(pad: Aside, form: Values, tables: list[RandomTable]) -> None:
    """No undo brings a table back, so it takes a yes."""
    if tables and form[ACCEPT.id] != "yes":
        raise IllegalMoveError(f"This would lose {_in_brief(tables)}. Say yes to go ahead anyway.")
    if tables:
        wording = "No longer kept as it was: {tables}."
        pad.tell("lost", wording, GM, kind="table", only=(GM,), tables=_in_brief(tables))


def _in_brief(tables: list[RandomTable]) -> str:
    if len(tables) <= 3:
        return listed(table.title for table in tables)
    packages = {table.group[:1] for table in tables}
    of = f" of {tables[0].group[0]}" if len(packages) == 1 and tables[0].group else ""
    return f"{len(tables):,} tables{of}"


def _decoded(record: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(record, type=kind)
    except msgspec.DecodeError as error:
        raise UnreadableError(f"The record of a random table is damaged: {error}.") from None
