"""What an option would do, found by applying it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import asdict, replace

from splitdice.engine import machine
from splitdice.engine.labels import Labels, ending_name
from splitdice.engine.machine import Position
from splitdice.engine.prompts import Choose, Form, Keep, Number, Option, Prospect
from splitdice.engine.state import GM, Seat
from splitdice.errors import LimitError, SplitdiceError
from splitdice.mechanics.tracking import ending_at
from splitdice.rulebook.aims import own_aim

_MOST = 12
_MOST_TRIED = 100


class Shift(Struct, frozen=True, omit_defaults=True, gc=False):
    """One meter's movement."""

    track: str
    label: str
    before: int
    after: int
    text: str
    """The change in the journal's words, such as `+1 guard` or `2 toward Revolt`."""
    seat: Seat | None = None
    """Whose meter it is, if it is the counterpart's."""


class Preview(Struct, frozen=True, omit_defaults=True, gc=False):
    shifts: tuple[Shift, ...]
    ending: str | None = None
    warning: str = ""
    """What it says of an ending that the game does not aim for."""
    cheer: str = ""
    """What it says of the ending that the game aims for."""

    @property
    def text(self) -> str:
        shifts = (f"{one.label} {one.before} → {one.after}" for one in self.shifts)
        return ", ".join(shifts) or "no change"


def previews(
    position: Position, prompt: Choose | Keep, option: Option
) -> tuple[tuple[Preview, ...], bool]:
    """One for each different way to settle the move, and whether there are more."""
    found: dict[Preview, None] = {}
    try:
        for prospect in (
            () if prompt.blind or option.barred else machine.foresee(position, prompt, option)
        ):
            found[_for_all(position, prospect, prompt.actor)] = None
            if len(found) > _MOST:
                return tuple(found)[:_MOST], True
    except SplitdiceError as error:
        return tuple(found), isinstance(error, LimitError)
    return tuple(found), False


def outcomes(position: Position, form: Form) -> Iterator[tuple[Option, tuple[Preview, ...]]]:
    """What each value of a step's one input would do, unless dice or a secret decide that."""
    is_foreseeable = form.deed == "inputs" and not (form.leads_to_throw or form.blind)
    if not (
        is_foreseeable and len(form.fields) == 1 and isinstance(field := form.fields[0], Number)
    ):
        return
    for value in range(field.min, field.max + 1)[:_MOST_TRIED]:
        with suppress(SplitdiceError):
            prospect, result = machine.tried(position, form, {field.id: value})
            option = Option(str(value), str(value), **asdict(result) if result else {})
            yield option, (_for_all(position, prospect, form.actor),)


def _for_all(position: Position, prospect: Prospect, actor: Seat) -> Preview:
    own, tracks = _preview(position, prospect, actor), position.game.rules.tracks
    for seat, standing in prospect.others:
        theirs, name = _preview(position, standing, seat), position.state.name(seat)
        shifts = (
            replace(one, label=f"{name}'s {one.label}", text=f"{one.text} for {name}", seat=seat)
            for one in theirs.shifts
            if not tracks[one.track].shared
        )
        warning = "" if own.cheer else own.warning or theirs.warning or theirs.cheer
        own = replace(own, shifts=(*own.shifts, *shifts), warning=warning)
    return own


def _preview(position: Position, prospect: Prospect, seat: Seat) -> Preview:
    game, state, _ = position
    values = game.reached(state, seat, prospect.values)
    labels, shown = game.labels(state, seat), game.rules.shown_tracks
    every = zip(labels.tracks, game.values(state, seat), values, strict=True)
    shifts = tuple(
        [_shift(labels, t, was, now) for t, was, now in every if was != now and t in shown]
    )
    if seat == GM or not state.is_tracked(seat):
        return Preview(shifts)
    character = state.character(seat)
    if prospect.ending != character.ending:
        ending, verb = prospect.ending, "Retires" if prospect.retired else "Changes the story of"
    elif shifts and not character.ending and (ending := ending_at(game.rules, prospect.values)):
        verb = "May retire"
    else:
        return Preview(shifts)
    name = ending and ending_name(ending, state.forces)
    if ending and ending == own_aim(game.rules).ending:
        return Preview(shifts, ending, cheer=f"{character.name} gets there: {name}")
    return Preview(shifts, ending, f"{verb} {character.name}: {name}")


@lru_cache(maxsize=4096)
def _shift(labels: Labels, name: str, was: int, now: int) -> Shift:
    """Cached because options often move a track alike."""
    return Shift(name, labels.names[name][0], was, now, str(labels.shift(name, was, now - was)))
