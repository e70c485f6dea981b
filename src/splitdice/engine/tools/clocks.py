"""Clocks: named counts that the GM fills, in the open or in secret."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.game import Game
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Number
from splitdice.engine.state import GM, Clock, Seat, State
from splitdice.engine.tools.forms import HIDDEN, Values, name_field, one_of, tool
from splitdice.errors import IllegalMoveError, LimitError
from splitdice.text import as_seen, quoted

_tool = partial(tool, group="Clocks", deed="change to a clock")


def clock_tools(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    if seat != GM:
        return
    size = Number(id="size", label="Segments", default=6, min=1, max=limits.CLOCK_SIZE)
    yield _tool("add-clock", GM, "Add a clock", _add, name_field(), size, HIDDEN)
    if state.clocks:
        which = one_of("clock", "Clock", {clock.name: clock.name for clock in state.clocks})
        filled = Number(id="filled", label="Segments filled", max=limits.CLOCK_SIZE)
        yield _tool("set-clock", GM, "Set a clock", _set, which, filled)
        yield _tool("remove-clock", GM, "Remove a clock", _remove, which)
    if unseen := {clock.name: clock.name for clock in state.clocks if clock.hidden}:
        yield _tool("reveal-clock", GM, "Reveal a clock", _reveal, one_of("clock", "Clock", unseen))


def _add(pad: Pad[Any], form: Values) -> None:
    clocks, clock = pad.state.clocks, Clock(form["name"], form["size"], 0, form["hidden"] == "yes")
    if len(clocks) >= limits.CLOCKS:
        raise LimitError(f"A table can have {limits.CLOCKS} clocks. Remove one first.")
    if as_seen(clock.name) in ("", *(as_seen(other.name) for other in clocks)):
        raise IllegalMoveError(
            f"{quoted(clock.name)} cannot be told from another clock. Rename it."
        )
    pad.state = replace(pad.state, clocks=(*clocks, clock))
    _tell(pad, "clock-started", "A clock starts: {clock}, {filled} of {size}.", clock)


def _set(pad: Pad[Any], form: Values) -> None:
    old = _named(pad, form)
    if form["filled"] > old.size:
        raise IllegalMoveError(f"{quoted(old.name)} can be 0 to {old.size}, not {form['filled']}.")
    clock = replace(old, filled=form["filled"])
    pad.state = replace(
        pad.state, clocks=tuple(clock if one is old else one for one in pad.state.clocks)
    )
    wording = (
        "The clock {clock} is full."
        if clock.filled == clock.size
        else "The clock {clock} is at {filled} of {size}."
    )
    _tell(pad, "clock-set", wording, clock)


def _remove(pad: Pad[Any], form: Values) -> None:
    _tell(pad, "clock-removed", "The clock {clock} is put away.", _taken(pad, form))


def _reveal(pad: Pad[Any], form: Values) -> None:
    clock = replace(_taken(pad, form), hidden=False)
    pad.state = replace(pad.state, clocks=(*pad.state.clocks, clock))
    _tell(pad, "clock-revealed", "A clock is revealed: {clock}, {filled} of {size}.", clock)


def _named(pad: Pad[Any], form: Values) -> Clock:
    return next(clock for clock in pad.state.clocks if clock.name == form["clock"])


def _taken(pad: Pad[Any], form: Values) -> Clock:
    clock = _named(pad, form)
    pad.state = replace(
        pad.state, clocks=tuple(one for one in pad.state.clocks if one is not clock)
    )
    return clock


def _tell(pad: Pad[Any], what: str, wording: str, clock: Clock) -> None:
    only = (GM,) if clock.hidden else None
    pad.tell(what, wording, GM, only=only, clock=clock.name, filled=clock.filled, size=clock.size)
