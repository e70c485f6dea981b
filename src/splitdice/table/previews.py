"""What an option would do, found by applying it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from splitdice.engine import machine
from splitdice.engine.machine import Position
from splitdice.engine.prompts import Choose, Keep, Option
from splitdice.engine.state import GM, Seat, State
from splitdice.errors import SplitdiceError
from splitdice.mechanics import tracking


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


def previews(position: Position, prompt: Choose | Keep, option: Option) -> Iterator[Preview]:
    """One preview, or one for each different way that the player could then settle the move."""
    if prompt.blind or option.barred:
        return
    seen = set()
    with suppress(SplitdiceError):
        for after in machine.foresee(position, prompt, option):
            if (preview := _preview(position, after, prompt.actor)) not in seen:
                seen.add(preview)
                yield preview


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
