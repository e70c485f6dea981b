"""The ways that light and dark dice come into a supply."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from splitdice.engine.by_seat import BySeat
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Choose, Form, Option
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.tools.forms import whom
from splitdice.games.stepping.acting import LATE
from splitdice.text import listed


class Award(NamedTuple):
    track: str
    label: str
    wording: str


_AWARDS = {
    "foible": Award("light_dice", "Give a light die for a Foible", "a light die for their Foible"),
    "heroics": Award("light_dice", "Give a light die for heroics", "a light die for heroics"),
    "misfortune": Award(
        "light_dice", "Give a light die for misfortune", "a light die for an interesting misfortune"
    ),
    "villainy": Award("dark_dice", "Give a dark die for villainy", "a dark die for villainy"),
    "impulse": Award("dark_dice", "Give a dark die for a rash act", "a dark die for a rash act"),
}
_DARK_WAYS = {
    "offer": "as the GM's offer",
    "villainy": "from villainy",
    "impulse": "from rash or aggressive acts",
    "asking": "for the asking",
}


class Temptations(Struct, frozen=True):
    """The part of a flow's state that `Earning` keeps."""

    offered: BySeat[int] = BySeat()
    """How many dark dice are held out to each character."""
    asked: frozenset[Seat] = frozenset()
    """Who has asked for one since they last rolled."""


class Earning:
    def __init__(self, game: Game[Any]) -> None:
        self._game = game

    def mistakes(self) -> Iterator[tuple[str, str]]:
        rules = self._game.rules
        if rules.values.get("dark_dice") not in _DARK_WAYS:
            ways = listed(_DARK_WAYS, "or")
            yield "settings.dark_dice", f"The {rules.flow} flow needs this setting to be {ways}."

    def player_prompts(self, state: State[Any], seat: Seat) -> Iterator[AnyPrompt]:
        if held_out := state.flow.offered.get(seat):
            yield Choose(
                id="temptation",
                seat=seat,
                text="The GM holds out a dark die"
                + (f", and {held_out - 1} more" if held_out > 1 else ""),
                waiting="to answer an offer",
                options=(
                    Option("accept", "Accept", "it is yours to spend, now or later", ("yes",)),
                    Option("refuse", "Refuse", words=("no",)),
                ),
                then=partial(self._answered, seat),
            )
        again = "Asking gives only one dark die a roll." if seat in state.flow.asked else ""
        barred = self._not_the_way("asking") or (LATE if state.rolls[seat] else "") or again
        asking = side_action("ask", seat, "Ask for a dark die", partial(self._ask, seat))
        yield replace(asking, barred=barred, is_tactic=True)

    def gm_prompts(self, state: State[Any]) -> Iterator[Form]:
        who, barred = whom(state, state.active, label="To whom"), self._not_the_way("offer")
        yield side_action("offer", GM, "Offer a dark die", hold_out, who, barred=barred)
        for key, award in _AWARDS.items():
            way = self._not_the_way(key) if key in _DARK_WAYS else ""
            yield side_action(key, GM, award.label, partial(self._award, award), who, barred=way)

    def rolled(self, pad: Pad[Any], seat: Seat) -> None:
        pad.update(asked=pad.state.flow.asked - {seat})

    def forget(self, pad: Pad[Any], seat: Seat) -> None:
        self.rolled(pad, seat)
        pad.update(offered=pad.state.flow.offered.drop(seat))

    def _not_the_way(self, way: str) -> str:
        chosen = str(self._game.rules.values["dark_dice"])
        return "" if way == chosen else f"At this table, dark dice come {_DARK_WAYS[chosen]}."

    def _gain(self, pad: Pad[Any], seat: Seat, track: str, wording: str) -> None:
        pad.tell("die-gained", wording, seat, supply=track)
        self._game.change(pad, seat, {track: 1})
        self._game.check_endings(pad, seat)

    def _award(self, award: Award, pad: Pad[Any], form: dict[str, str]) -> None:
        self._gain(pad, int(form["who"]), award.track, f"{{name}} earns {award.wording}.")

    def _ask(self, seat: Seat, pad: Pad[Any], _: object) -> None:
        pad.update(asked=pad.state.flow.asked | {seat})
        self._gain(pad, seat, "dark_dice", "{name} asks for a dark die, and it is given.")

    def _answered(self, seat: Seat, pad: Pad[Any], answer: str) -> None:
        offered = pad.state.flow.offered
        left = offered.get(seat) - 1
        pad.update(offered=offered.put(seat, left) if left else offered.drop(seat))
        if answer == "accept":
            self._gain(pad, seat, "dark_dice", "{name} accepts the dark die.")
        else:
            pad.tell("offer-refused", "{name} refuses the dark die.", seat)


def hold_out(pad: Pad[Any], form: dict[str, str]) -> None:
    seat, offered = int(form["who"]), pad.state.flow.offered
    pad.update(offered=offered.put(seat, (offered.get(seat) or 0) + 1))
    pad.tell("die-offered", "The GM offers {whom} a dark die.", GM, whom=pad.state.name(seat))
