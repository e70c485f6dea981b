"""What the table calls itself, its players, its characters and their endings."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import checked_name, seat_options
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Option, Pick, Text
from splitdice.engine.state import FIRST_OF_CAST, GM, Seat, State
from splitdice.engine.tools.forms import Values, name_field, one_of, tool, whom
from splitdice.rulebook.aims import ending_names
from splitdice.rulebook.rules import Rules

_tool = partial(tool, group="Names", deed="naming")


def naming_tools(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    characters = state.known_to(GM) if seat == GM else state.played_by(seat)
    if seat == GM:
        yield _tool(
            "rename-table",
            GM,
            "Name the table",
            _rename_table,
            name_field(default=state.title or None),
        )
    if characters:
        yield _tool(
            "rename-character",
            seat,
            "Rename a character",
            _rename_character,
            whom(state, characters),
            _current({one: state.name(one) for one in characters}),
        )
    if players := [one for one in characters if one < FIRST_OF_CAST]:
        who = one_of("who", "Who", {str(one): state.player(one).name for one in players})
        yield _tool(
            "rename-player",
            seat,
            "Rename a player",
            _rename_player,
            who,
            _current({one: state.player(one).name for one in players}),
        )
    if endings := endings_of(game.rules):
        options = (Option(str(GM), "The whole table", words=("table", "all")),) * (seat == GM)
        yield _tool(
            "write-ending",
            seat,
            "Write an ending in your own words",
            _write_ending,
            Pick(
                id="who",
                label="For whom",
                options=options + seat_options(state, characters),
                default=str(seat),
            ),
            one_of("ending", "Ending", {name: name for name in endings}),
            Text(id="text", label="What happens", limit=limits.NOTE_LENGTH),
        )


def endings_of(rules: Rules) -> list[str]:
    return list(dict.fromkeys([*ending_names(rules), *rules.endings]))


def _current(names: dict[Seat, str]) -> Text:
    starts = {str(seat): name for seat, name in names.items()}
    return replace(name_field(), follows=("who",), starts=starts)


def _rename_table(pad: Pad[Any], form: Values) -> None:
    pad.state = replace(pad.state, title=form["name"])
    pad.tell("table-named", "The table is named {title}.", GM, kind="table", title=form["name"])


def _rename_character(pad: Pad[Any], form: Values) -> None:
    seat, state = int(form["who"]), pad.state
    name = checked_name(state, form["name"], seat)
    pad.state = state.with_character(seat, name=name)
    if seat >= FIRST_OF_CAST:
        pad.state = pad.state.with_player(seat, name=name)
    pad.tell(
        "renamed", "{before} is now called {name}.", seat, kind="table", before=state.name(seat)
    )


def _rename_player(pad: Pad[Any], form: Values) -> None:
    """A character that still goes by its player's name follows it."""
    seat, state = int(form["who"]), pad.state
    before, name = state.player(seat).name, checked_name(state, form["name"], seat)
    pad.state = state.with_player(seat, name=name)
    if state.name(seat) == before:
        pad.state = pad.state.with_character(seat, name=name)
    pad.tell(
        "renamed", "{before} is now called {name}.", seat, kind="table", before=before, name=name
    )


def _write_ending(pad: Pad[Any], form: Values) -> None:
    seat, state, (ending, text) = int(form["who"]), pad.state, (form["ending"], form["text"])
    written = dict(state.endings if seat == GM else state.character(seat).endings) | {ending: text}
    endings = tuple(written.items())
    pad.state = (
        replace(state, endings=endings)
        if seat == GM
        else state.with_character(seat, endings=endings)
    )
    wording = "The ending {ending}: {text}" if seat == GM else "{name}'s ending {ending}: {text}"
    pad.tell("ending-written", wording, seat, kind="table", ending=ending, text=text)
