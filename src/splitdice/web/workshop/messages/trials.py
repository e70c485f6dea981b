"""A move tried on the spot."""

from typing import Annotated

from msgspec import Meta, Struct

from splitdice import limits
from splitdice.dice.die import Dice
from splitdice.dice.pool import Group
from splitdice.engine.panels import Meter
from splitdice.web.workshop.messages.common import Choice, Job


class Try(Job, frozen=True, kw_only=True):
    """With `staying`, all the other dice are rolled. Without it, none is."""

    rules: str
    move: str | None = None
    tracks: dict[str, int] = {}
    inputs: dict[str, int | str] = {}
    staying: Dice | None = None
    rerolls: Annotated[int, Meta(ge=0, le=limits.REROLLS)] = 0


class TriedInput(Struct, frozen=True):
    name: str
    label: str
    value: int
    min: int
    max: int
    tracks: tuple[Choice, ...]


class TriedReroll(Struct, frozen=True):
    held: Dice
    free: Dice
    pick: bool


class TriedOption(Struct, frozen=True):
    keep: Dice
    slots: str
    reading: str
    success: bool
    text: str
    changes: str
    after: dict[str, int]
    ending: str


class Trial(Struct, frozen=True):
    """`has_flow` says that a table would do more with this move than roll it."""

    meters: tuple[Meter, ...]
    ending: str
    inputs: tuple[TriedInput, ...]
    pool: str
    groups: tuple[Group, ...]
    dice: Dice | None
    reroll: TriedReroll | None
    options: tuple[TriedOption, ...]
    more_options: bool
    has_flow: bool
