"""Seating the computer, handing it a character, and taking one back."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

from splitdice.engine.housekeeping import seat_options
from splitdice.engine.machine import Position
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Option, Pick
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.tools.forms import Values, name_field
from splitdice.errors import IllegalMoveError
from splitdice.table.log import Level
from splitdice.table.tools.aside import Aside, aside
from splitdice.text import folded

ADD_COMPUTER = "add-computer"
"""The table logs an answer to it as a join."""
_aside = partial(aside, group="Characters")
_LEVELS = Option("best", "Its best"), Option("easy", "Easy")


def computer_tools(position: Position, levels: dict[Seat, Level], seat: Seat) -> Iterator[Form]:
    game, state, _ = position
    if seat == GM and len(state.seats) < game.max_players:
        level = Pick(id="level", label="How well it plays", options=_LEVELS, default="best")
        name = name_field(default=_free_name(state))
        yield _aside(ADD_COMPUTER, GM, "Add a computer player", _never_logged, name, level)
    villains = [one for one in state.extras if state.keeper(one) == GM]
    options = seat_options(state, [*state.seats, *villains] if seat == GM else [seat])
    if seat == GM and game.has_gm:
        options += (Option(str(GM), "GM"),)
    if options:
        only = options[0].key if len(options) == 1 else None
        choices = (*_LEVELS, Option("off", "Not at all: a person plays"))
        yield _aside(
            "computer",
            seat,
            "Let the computer play, or take over from it",
            partial(_handed, levels),
            Pick(id="who", label="For whom", options=options, default=only),
            Pick(id="level", label="How well it plays", options=choices, default="best"),
        )


def tell_level(pad: Pad[Any], seat: Seat, level: Level | None) -> None:
    who = "the GM" if seat == GM else pad.state.name(seat)
    if folded(who).startswith("computer"):
        best, easy, off = "{who} plays its best.", "{who} goes easy.", "A person now plays {who}."
    else:
        best, easy = "The computer plays {who}.", "The computer plays {who}, and goes easy."
        off = "The computer no longer plays {who}."
    wording = {"best": best, "easy": easy, None: off}[level]
    only = (GM,) if pad.state.is_hidden(seat) else None
    pad.tell("computer", wording, seat, kind="table", only=only, who=who, level=level or "off")


def _handed(levels: dict[Seat, Level], pad: Aside, form: Values) -> None:
    seat, level = int(form["who"]), None if form["level"] == "off" else form["level"]
    if levels.get(seat) == level:
        does = "plays {} so already" if level else "does not play {}"
        raise IllegalMoveError(f"The computer {does.format(pad.state.name(seat))}.")
    tell_level(pad, seat, level)
    pad.afterwards = (
        partial(levels.update, {seat: level}) if level else partial(_drop, levels, seat)
    )


def _drop(levels: dict[Seat, Level], seat: Seat) -> None:
    del levels[seat]


def _never_logged(_step: Aside, _form: Values) -> None:
    raise IllegalMoveError("A log seats the computer with a join.")


def _free_name(state: State[Any]) -> str:
    taken = {folded(n) for one in state.players for n in (one.name, one.character.name)}
    names = ("Computer" if n == 1 else f"Computer {n}" for n in count(1))
    return next(name for name in names if folded(name) not in taken)
