"""What an option would do, found by applying it."""

from typing import Any

from msgspec import Struct

from splitdice.engine import machine
from splitdice.engine.machine import Position
from splitdice.engine.prompts import Choose, Keep, Option
from splitdice.engine.state import GM, Seat, State
from splitdice.errors import LimitError, SplitdiceError
from splitdice.mechanics import tracking

_MOST = 12


class Shift(Struct, frozen=True):
    """One meter's movement."""

    track: str
    label: str
    before: int
    after: int
    text: str
    """The change in the journal's words, such as `+1 guard` or `2 toward Revolt`."""


class Preview(Struct, frozen=True, omit_defaults=True):
    shifts: tuple[Shift, ...]
    ending: str | None = None
    warning: str = ""


def previews(
    position: Position, prompt: Choose | Keep, option: Option
) -> tuple[tuple[Preview, ...], bool]:
    """One for each different way to settle the move, and whether there are more."""
    found: dict[Preview, None] = {}
    try:
        for after in (
            () if prompt.blind or option.barred else machine.foresee(position, prompt, option)
        ):
            found[_preview(position, after, prompt.actor)] = None
            if len(found) > _MOST:
                return tuple(found)[:_MOST], True
    except SplitdiceError as error:
        return tuple(found), isinstance(error, LimitError)
    return tuple(found), False


def _preview(position: Position, after: State[Any], seat: Seat) -> Preview:
    game, before = position.game, position.state
    old, new = game.values(before, seat), game.values(after, seat)
    shifts = tuple(
        Shift(
            name,
            game.track_names(before, seat, name)[0],
            old[index],
            new[index],
            str(game.happening(before, seat, {name: new[index] - old[index]})),
        )
        for index, name in enumerate(game.rules.tracks)
        if old[index] != new[index]
    )
    if seat == GM:
        return Preview(shifts)
    was, character = before.character(seat), after.character(seat)
    if character.ending != was.ending:
        verb = "Retires" if character.retired else "Changes the story of"
        return Preview(shifts, character.ending, f"{verb} {character.name}: {character.ending}")
    if shifts and not was.ending and (ending := tracking.ending_at(game.rules, new)):
        return Preview(shifts, ending, f"May retire {character.name}: {ending}")
    return Preview(shifts)
