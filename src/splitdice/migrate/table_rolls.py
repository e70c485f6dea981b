"""Rolls on random tables in the first edition, when each entry of a list had one face."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from splitdice.dice.pool import split_pool
from splitdice.dice.typed import read_roll
from splitdice.engine.game import Game
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form
from splitdice.engine.state import GM, Seat
from splitdice.rulebook.moves import title_of


def first_table_roll(form: Form, game: Game[Any]) -> Form:
    return replace(form, then=partial(_tell, game, form.seat))


def _tell(game: Game[Any], seat: Seat, pad: Pad[Any], form: dict[str, Any]) -> None:
    entries = game.rules.random.get(form["table"], ())
    dice = read_roll(form["faces"], split_pool(plain=1, sides=len(entries)))
    audience = (seat, GM) if game.has_gm else (seat,)
    pad.tell(
        "free-roll",
        "{name} rolls {dice} on {table}: {entry}",
        seat,
        kind="roll",
        dice=dice,
        only=audience if form["secret"] == "yes" else None,
        table=title_of(form["table"]),
        entry=entries[dice[0].face - 1],
    )
