"""All that crosses the wire. A table's `View` and its parts are in `splitdice.table.view`."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from splitdice import limits
from splitdice.dice.split_only import Colour
from splitdice.engine.prompts import Value
from splitdice.engine.state import Seat
from splitdice.rulebook.schema import Forces, Setting, SettingValue
from splitdice.table.journal import Line
from splitdice.table.view import View

Role: TypeAlias = Literal["gm", "seat", "invite", "watch", "owner"]
Code: TypeAlias = Literal[
    "unreadable",
    "unauthorized",
    "forbidden",
    "not-found",
    "wrong-method",
    "stale",
    "superseded",
    "too-large",
    "illegal",
    "limit",
    "too-fast",
    "storage",
    "internal",
]
SeatNumber: TypeAlias = Annotated[Seat, Meta(ge=0, le=limits.NUMBER)]
RequestName: TypeAlias = Annotated[str, Meta(min_length=1, max_length=64)]


class Sent(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A client's message. A misspelled field is refused, where ignoring it would mislead."""


class Problem(Struct, frozen=True):
    code: Code
    message: str


class Refusal(Struct, frozen=True, omit_defaults=True):
    """Every error. A stale move also gets the table as it now stands."""

    error: Problem
    view: View | None = None


class Health(Struct, frozen=True):
    status: Literal["ok"]


# Games and set-up


class Players(Struct, frozen=True):
    min: int
    max: int


class GameEntry(Struct, frozen=True):
    """A game as set-up offers it. `forces` is null if its dice have no colours."""

    id: str
    title: str
    premise: str
    players: Players
    has_gm: bool
    settings: dict[str, Setting]
    forces: Forces | None


class HouseRules(Sent, frozen=True, kw_only=True):
    """The text of a rules file."""

    rules: str


class NewTable(Sent, frozen=True, kw_only=True):
    """Give either `game`, a built-in id, or `rules`, the text of a rules file."""

    game: str | None = None
    rules: str | None = None
    settings: dict[str, SettingValue] = {}
    forces: dict[Literal["red", "blue"], str] | None = None
    players: Annotated[tuple[str, ...], Meta(max_length=limits.PLAYERS)] = ()


class SheetWish(Sent, frozen=True, kw_only=True):
    """Give either `game`, a built-in id, or `rules`, the text of a rules file."""

    game: str | None = None
    rules: str | None = None


class Sheet(Struct, frozen=True):
    """`html` is one element, which `/sheet.css` styles."""

    title: str
    html: str


class SeatKey(Struct, frozen=True):
    seat: Seat
    name: str
    key: str


class TableKeys(Struct, frozen=True):
    """`key` is the GM's. A seat stays open to invited players until its key is first used."""

    table: str
    key: str
    seats: tuple[SeatKey, ...] = ()


class TableEntry(Struct, frozen=True):
    id: str
    game: str
    title: str
    players: list[str]
    events: int
    updated: str


# Seats and links


class OpenSeat(Struct, frozen=True):
    seat: Seat
    name: str


class Invitation(Struct, frozen=True):
    title: str
    premise: str
    players: tuple[str, ...]
    unclaimed: tuple[OpenSeat, ...]
    seats_free: int


class Joining(Sent, frozen=True, kw_only=True):
    """Give `name` to take a new seat, or `seat` to claim an unclaimed one.

    Make `request` random and keep it private: whoever repeats it gets the same seat and key.
    """

    request: Annotated[str, Meta(min_length=16, max_length=64)]
    name: str | None = None
    seat: SeatNumber | None = None


class Links(Struct, frozen=True):
    """`qr` is the invite link as SVG. `reachable` tells whether other devices can follow it."""

    invite: str
    watch: str
    qr: str
    reachable: bool


class SeatLink(Struct, frozen=True):
    seat: Seat
    key: str
    link: str
    qr: str


# Play


class AsSeat(Sent, frozen=True, kw_only=True):
    """Only a GM key may name a seat that is not its own."""

    seat: SeatNumber | None = None


class Seen(Struct, frozen=True):
    role: Role
    view: View


class _Move(AsSeat, frozen=True, kw_only=True, tag_field="type"):
    request: RequestName


class AnswerMove(_Move, frozen=True, kw_only=True, tag="answer"):
    """Answer a prompt of the view, with its stamp. For a throw, an empty value rolls the dice."""

    prompt: str
    value: Value = ""
    stamp: str | None = None


class NoteMove(_Move, frozen=True, kw_only=True, tag="note"):
    """Add narration to the journal, always in the name of the key's own seat."""

    text: str


class UndoMove(_Move, frozen=True, kw_only=True, tag="undo"):
    """Take back the move that the view's `undo` names."""

    stamp: str | None = None


class AdviceMove(_Move, frozen=True, kw_only=True, tag="advice"):
    """The GM allows or forbids advice."""

    allowed: bool


Move: TypeAlias = AnswerMove | NoteMove | UndoMove | AdviceMove


class Moved(Struct, frozen=True):
    view: View


class Trial(AsSeat, frozen=True, kw_only=True):
    """A keep in dice notation, or the key of an option."""

    prompt: str
    value: str


class JournalRange(AsSeat, frozen=True, kw_only=True):
    before: Annotated[int, Meta(ge=0)] | None = None
    limit: Annotated[int, Meta(ge=1, le=500)] = 100


class JournalPage(Struct, frozen=True):
    """Lines in the order they happened. There are earlier ones unless the first is number 0."""

    lines: list[Line]


class Faces(Struct, frozen=True):
    """How often the table's own dice showed each face, from 1 up, by colour."""

    sides: int
    counts: dict[str, list[int]]


class Asking(AsSeat, frozen=True, kw_only=True):
    """`aim` is as in `splitdice advise`. Without `prompt`, it is about the seat's first keep."""

    prompt: str | None = None
    aim: Annotated[str, Meta(max_length=limits.LINE_LENGTH)] | None = None


class KeepWorth(Struct, frozen=True):
    """`worth` is what this keep and best play after it come to, or null if that is unlimited."""

    keep: str
    effect: dict[str, int]
    ending: str | None
    worth: float | None
    text: str
    best: bool


class Counsel(Struct, frozen=True):
    """`options` has the best first. `measure` is what worth counts: rolls, successes or chance."""

    aim: str
    aims: tuple[str, ...]
    measure: str
    text: str
    options: tuple[KeepWorth, ...]


# The socket

_Face: TypeAlias = Annotated[int, Meta(ge=1, le=limits.SIDES)]
Hovered: TypeAlias = Annotated[tuple[tuple[Colour, _Face], ...], Meta(max_length=limits.DICE)]


class Hello(Sent, frozen=True, kw_only=True):
    """The first message on a socket."""

    key: str


class Ping(Sent, frozen=True, kw_only=True, tag="ping"):
    """Asks for a pong."""


class Hover(Sent, frozen=True, kw_only=True, tag="hover"):
    """The dice that the player has picked up but not yet kept."""

    dice: Hovered


class ViewPush(Struct, frozen=True, tag="view"):
    """After the first, its journal is only a short tail, to be merged by line number."""

    view: View


class HoverPush(Struct, frozen=True, tag="hover"):
    seat: Seat
    dice: Hovered


class Pong(Struct, frozen=True, tag="pong"):
    """Answers a ping."""


class Done(Struct, frozen=True, tag="done"):
    """A move sent on the socket is on disk."""

    request: str


class Refused(Struct, frozen=True, tag="refused"):
    """A message on the socket was refused. `request` is empty unless it was a move."""

    request: str
    error: Problem


class Closed(Struct, frozen=True, tag="closed"):
    """The last message. Connecting again with the same key will not help."""

    message: str


FromClient: TypeAlias = Ping | Hover | Move
FromServer: TypeAlias = ViewPush | HoverPush | Pong | Done | Refused | Closed
