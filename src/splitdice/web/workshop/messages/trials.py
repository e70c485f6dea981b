"""A move tried on the spot."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from splitdice import limits
from splitdice.dice.die import Dice
from splitdice.dice.faces import Face
from splitdice.dice.pool import Group
from splitdice.engine.panels import Meter
from splitdice.service.requests import Sent
from splitdice.web.workshop.messages.common import Choice, Commission

Hands: TypeAlias = dict[str, tuple[int | Face, ...]]
Rerolls: TypeAlias = Annotated[int, Meta(ge=0, le=limits.REROLLS)]


class Done(Sent, frozen=True, kw_only=True):
    """One side's part in a step. `option` is a place among those that were listed."""

    inputs: dict[str, int | str] = {}
    rerolls: Rerolls = 0
    dice: Dice = ()
    option: Annotated[int, Meta(ge=0)] = 0


class Try(Commission, frozen=True, kw_only=True):
    """With `staying`, all the other dice are rolled. Without it, none is.

    `tracks` and `hands` are as the move began, and the second player's keys follow `other.`.
    `seat` is the mover, from 0, and `done` the steps made so far. With `action`, that action of
    the move is made in its place.
    """

    rules: str
    move: str | None = None
    action: str = ""
    tracks: dict[str, int] = {}
    hands: Hands = {}
    seat: Literal[0, 1] = 0
    done: Annotated[tuple[Done, ...], Meta(max_length=2 * limits.STEPS)] = ()
    inputs: dict[str, int | str] = {}
    staying: Dice | None = None
    rerolls: Rerolls = 0


class TriedInput(Struct, frozen=True):
    name: str
    label: str
    value: int | str
    min: int
    max: int
    tracks: tuple[Choice, ...]
    options: tuple[Choice, ...]
    pick: int


class TriedReroll(Struct, frozen=True):
    held: Dice
    free: Dice
    pick: bool
    most: int | None


class TriedHand(Struct, frozen=True):
    label: str
    faces: str


class TriedOption(Struct, frozen=True):
    """If it `ends` the move, the next begins with `after`, `hands`, `seat` and `inputs`."""

    keep: Dice
    slots: str
    reading: str
    success: bool
    text: str
    changes: str
    ends: bool
    after: dict[str, int]
    hands: Hands
    seat: int
    inputs: dict[str, int | str]
    ending: str


class TriedMove(Struct, frozen=True):
    """`has_flow` says that a table would do more with this move than roll it.

    `step` says who is making what, and `barred` why they cannot go on. `actions` are on offer
    beside the move.
    """

    meters: tuple[Meter, ...]
    hands: tuple[TriedHand, ...]
    ending: str
    step: str
    barred: str
    has_flow: bool
    actions: tuple[Choice, ...] = ()
    inputs: tuple[TriedInput, ...] = ()
    pool: str = ""
    verb: str = ""
    groups: tuple[Group, ...] = ()
    dice: Dice | None = None
    reroll: TriedReroll | None = None
    options: tuple[TriedOption, ...] = ()
    more_options: bool = False
