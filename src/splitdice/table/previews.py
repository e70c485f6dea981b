"""What an option would do, found by applying it."""

from msgspec import Struct

from splitdice.engine import machine
from splitdice.engine.machine import Position
from splitdice.engine.prompts import Choose, Keep
from splitdice.engine.state import GM, Seat
from splitdice.errors import SplitdiceError
from splitdice.mechanics import scoring


class Shift(Struct, frozen=True):
    """One meter's movement."""

    track: str
    label: str
    before: int
    after: int


class Preview(Struct, frozen=True, omit_defaults=True):
    shifts: tuple[Shift, ...]
    ending: str | None = None
    warning: str = ""


def previews(position: Position, prompt: Choose | Keep, key: str) -> tuple[Preview, ...]:
    """One preview, or one for each effect that the player would then choose among."""
    if prompt.blind:
        return ()
    try:
        after = machine.foresee(position, prompt, key)
    except SplitdiceError:
        return ()
    ends = [after]
    for effect in after.due:
        if effect.follows_keep and effect.seat == prompt.seat and isinstance(effect, Choose):
            ends = [machine.foresee(after, effect, o.key) for o in effect.options if not o.barred]
    return tuple(dict.fromkeys(_preview(position, end, prompt.seat) for end in ends))


def _preview(position: Position, end: Position, seat: Seat) -> Preview:
    game, before, after = position.game, position.state, end.state
    old, new = game.values(before, seat), game.values(after, seat)
    shifts = tuple(
        Shift(name, game.track_names(before, seat, name)[0], old[index], new[index])
        for index, name in enumerate(game.rules.tracks)
        if old[index] != new[index]
    )
    if seat == GM:
        return Preview(shifts)
    was, character = before.character(seat), after.character(seat)
    if character.ending != was.ending:
        verb = "Retires" if character.retired else "Changes the story of"
        return Preview(shifts, character.ending, f"{verb} {character.name}: {character.ending}")
    if shifts and not was.ending and (ending := scoring.ending_at(game.rules, new)):
        return Preview(shifts, ending, f"May retire {character.name}: {ending}")
    return Preview(shifts)
