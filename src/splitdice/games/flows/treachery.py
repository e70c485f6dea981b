"""The Village's treachery: loved ones, undermining, and the captors' favours."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.by_seat import BySeat
from splitdice.engine.housekeeping import seat_picker, side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Text
from splitdice.engine.state import GM, Seat, State
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.expressions.tree import call
from splitdice.rulebook.moves import Move
from splitdice.text import counted

LOWER = 2
_UNNAMED = "someone whose name is never spoken"
_TREATMENT = (
    "The captors have no further use for them.",
    "The captors are civil, and leave them their cottage.",
    "The captors are warm, and there is a sea view.",
    "The captors keep a chair for them at the high table.",
)


class Plots(Struct, frozen=True):
    """The part of the Village's state that treachery keeps."""

    loved: BySeat[str] = BySeat()
    laid: tuple[tuple[Seat, Seat], ...] = ()
    """Each traitor with the victim whose next keep they have undermined."""
    sprung: tuple[tuple[Seat, Seat], ...] = ()
    """The same, once the victim has kept. Until then nothing that the victim sees may change."""
    spent: frozenset[Seat] = frozenset()
    """Who has undermined someone since their own last roll."""
    favours: BySeat[int] = BySeat()


def prompts(state: State[Any], seat: Seat) -> Iterator[Form]:
    if state.flow.loved.get(seat) is None:
        yield Form(
            id="beloved",
            seat=seat,
            text="Name someone you love, far from here",
            label="Name them",
            waiting="to name someone they love",
            fields=(Text(id="name", label="Who", default="", limit=limits.NAME_LENGTH),),
            then=partial(_named, seat),
        )
    others = [other for other in state.active if other != seat]
    if state.character(seat).ending and others:
        barred = "Make a roll of your own first." if seat in state.flow.spent else ""
        label, who = "Undermine a prisoner, in secret", seat_picker(state, "Whom", others)
        plot = side_action("undermine", seat, label, partial(_undermined, seat), who, barred=barred)
        yield replace(plot, is_tactic=True)


def is_undermined(state: State[Any], seat: Seat) -> bool:
    return any(victim == seat for _, victim in state.flow.sprung)


def spring(pad: Pad[Any], seat: Seat) -> None:
    """The victim has kept. Several plots against one roll lower it only once."""
    flow = pad.state.flow
    if against := [plot for plot in flow.laid if plot[1] == seat]:
        laid = tuple(plot for plot in flow.laid if plot not in against)
        pad.update(laid=laid, sprung=(*flow.sprung, *dict.fromkeys(against)))
        wording = "Someone has undermined {name}: this roll counts {lower} lower."
        pad.tell("undermined", wording, seat, only=(GM, seat), lower=LOWER)


def settle(pad: Pad[Any], seat: Seat, reading: Reading) -> None:
    flow = pad.state.flow
    if not (flow.sprung or flow.spent):
        return
    pad.update(spent=flow.spent - {seat}, sprung=tuple(p for p in flow.sprung if p[1] != seat))
    failed = reading.band and not reading.success and reading.band.name != "edge"
    for traitor in (traitor for traitor, victim in flow.sprung if victim == seat and failed):
        if not pad.state.character(traitor).ending or traitor not in pad.state.active:
            continue
        favours = pad.state.flow.favours
        pad.update(favours=favours.put(traitor, (favours.get(traitor) or 0) + 1))
        pad.tell("favour", "{name} gains a favour.", traitor, only=(GM, traitor))


def threaten(pad: Pad[Any], seat: Seat) -> None:
    if loved := pad.state.flow.loved.get(seat):
        wording = "The captors show {name} what they could do to {loved}."
        pad.tell("threatened", wording, seat, only=(GM, seat), loved=loved)


def tell_favours(pad: Pad[Any], seat: Seat) -> None:
    favours = pad.state.flow.favours.get(seat) or 0
    wording = "{name} had earned {favours}. " + _TREATMENT[min(favours, len(_TREATMENT) - 1)]
    pad.tell("favours", wording, seat, favours=counted(favours, "favour"))


def forget(pad: Pad[Any], seat: Seat) -> None:
    """A traitor who is gone takes their plots with them, but for one that has been sprung."""
    flow = pad.state.flow
    pad.update(
        loved=flow.loved.drop(seat),
        laid=tuple(plot for plot in flow.laid if seat not in plot),
        sprung=tuple(plot for plot in flow.sprung if plot[1] != seat),
        spent=flow.spent - {seat},
        favours=flow.favours.drop(seat),
    )


def _named(seat: Seat, pad: Pad[Any], form: dict[str, str]) -> None:
    loved = form["name"] or _UNNAMED
    pad.update(loved=pad.state.flow.loved.put(seat, loved))
    pad.tell("beloved", "{name} loves {loved}.", seat, loved=loved)


def _undermined(seat: Seat, pad: Pad[Any], form: dict[str, str]) -> None:
    flow, victim = pad.state.flow, int(form["who"])
    pad.update(laid=(*flow.laid, (seat, victim)), spent=flow.spent | {seat})
    wording = "{name} undermines {victim}."
    pad.tell("plot", wording, seat, only=(GM, seat), victim=pad.state.name(victim))


def lowered(move: Move, lowest: int) -> Move:
    """It stops at the lowest total of an honest roll, since all would see a lower one."""
    return replace(move, total=call("max", call("-", move.total, LOWER), lowest))
