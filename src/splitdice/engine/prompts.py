"""What a game can ask of a seat. Each prompt carries the handler that takes its answer."""

import re
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from splitdice import limits
from splitdice.dice.die import Dice, shown
from splitdice.dice.leans import Lean
from splitdice.dice.pool import Pool
from splitdice.engine.facts import Audience
from splitdice.engine.pad import Pad
from splitdice.engine.state import Seat, State
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.tracking import Values

Urgency: TypeAlias = Literal["due", "open", "side"]
"""`due`: play waits for it. `open`: the seat's main move, whenever the story calls for it.
`side`: an action on offer, which is a button in the browser and a command in the terminal."""

FieldValue: TypeAlias = str | int | list[str]
Value: TypeAlias = str | dict[str, FieldValue]
"""An answer as the log stores it: dice notation, an option's key, or a form's fields."""


class Option(Struct, frozen=True, omit_defaults=True):
    key: str
    """The answer. It is stored in logs, so it can never change."""
    label: str
    detail: str = ""
    words: tuple[str, ...] = ()
    """Other ways to type it."""
    dice: tuple[Dice, ...] = ()
    """Groups of dice to draw: one for a keep, two for a cut."""
    total: int | None = None
    hits: int | None = None
    lean: Lean | None = None
    band: str | None = None
    success: bool = False
    barred: str = ""
    """Why it cannot be chosen now, if it cannot."""


class Cost(Struct, frozen=True):
    """What a field takes from a budget that its form shares, for a screen to keep count."""

    unit: str
    budget: int
    prices: Mapping[str, int]
    """A pick's, by its key. In a typed list, an entry's is that of the first that it ends with."""

    def of(self, value: str, *, typed: bool) -> int:
        if not typed:
            return self.prices.get(value, 0)
        entries = filter(None, (part.strip().lower() for part in re.split("[,;]", value)))
        return sum(next(n for end, n in self.prices.items() if e.endswith(end)) for e in entries)


class Field(Struct, frozen=True, kw_only=True, tag_field="type"):
    id: str
    label: str
    unasked: bool = False
    """Whether a program fills it in, or else it is left at its default. No screen asks for it."""
    follows: tuple[str, ...] = ()
    starts: Mapping[str, int | str] = {}
    """Where a screen starts it, by the values of the fields that it follows, joined by spaces."""
    cost: Cost | None = None
    readers: str = ""
    """Who will be able to read it, if it is secret. Every screen says so beside it."""


class Text(Field, frozen=True, kw_only=True, tag="text"):
    default: str | None = None
    """None makes the field required, as for every kind of field."""
    limit: int = limits.LINE_LENGTH
    usual: tuple[str, ...] = ()
    """Answers that a screen may offer at a tap. The label names them too."""


class Number(Field, frozen=True, kw_only=True, tag="number"):
    default: int | None = None
    min: int = 0
    max: int = limits.NUMBER


class Pick(Field, frozen=True, kw_only=True, tag="pick"):
    options: tuple[Option, ...]
    default: str | None = None


class PickMany(Field, frozen=True, kw_only=True, tag="pick-many"):
    options: tuple[Option, ...]
    min: int
    max: int
    default: tuple[str, ...] | None = None


class File(Field, frozen=True, kw_only=True, tag="file"):
    """The text of a file, or the name of a sample. The log always holds the text."""

    samples: Mapping[str, str] = {}
    default: str | None = None
    limit: int = limits.RULES_BYTES


AnyField: TypeAlias = Text | Number | Pick | PickMany | File


class Earlier(Struct, frozen=True, omit_defaults=True):
    """What an earlier step of a move came to."""

    step: str
    dice: Dice
    result: str = ""

    def __str__(self) -> str:
        return f"{self.step}: {', '.join(filter(None, (shown(self.dice), self.result)))}"


class Prompt(Struct, frozen=True, kw_only=True):
    id: str
    """Unique among a seat's prompts. It is stored in logs, and is a side action's command."""
    seat: Seat
    text: str
    stake: object = None
    """What the question turns on, beyond its dice and options. An answer is stale if it changes."""
    character: Seat | None = None
    """Which of the cast it is for, when `seat` is that character's keeper."""
    deed: str = ""
    """What Undo calls an answer to it, such as "sheet edit"."""
    place: Literal["", "menu", "ending", "direct"] = ""
    """Where a screen keeps it, if not with play. A `direct` one opens from what it works on."""
    at_once: bool = False
    """Whether it commits so little that a screen need not ask twice."""
    group: str = ""
    """The heading that a tool goes under."""
    screen: str = ""
    """A screen of its own, such as `ladder`. One that has none draws it as any other."""
    move: str = ""
    """The move that it belongs to, at a table that has several."""
    step: str = ""
    """Where that move has got to, if it has several steps."""
    earlier: tuple[Earlier, ...] = ()
    decision: Decision | None = None
    """What advice would weigh."""
    urgency: Urgency = "due"
    label: str = ""
    """A word or two for a button."""
    waiting: str = ""
    """What others are told the seat must do, such as "to keep two dice". Never secret."""
    barred: str = ""
    """Why it cannot be answered now. Screens leave it out, and an answer gets this reason."""
    blind: bool = False
    """Whether previews are withheld: an option would reveal a secret, or none moves a track."""
    follows_keep: bool = False
    """Whether it settles what a keep does, and so goes by the keep's name."""
    is_tactic: bool = False
    """Whether it is a side action that one may make to get ahead, so the computer weighs it."""
    for_party: bool = False
    """Whether every player is asked it, and the first answer stands for them all."""

    @property
    def actor(self) -> Seat:
        """Whose dice and tracks it is about."""
        return self.character or self.seat


class Throw(Prompt, frozen=True, kw_only=True):
    """Dice to roll. The machine tells the story of the roll itself."""

    pool: Pool
    then: Callable[[Pad[Any], Dice], None]
    only: Audience = None
    terms: tuple[tuple[str, int | str], ...] = ()
    """The inputs that it is made with, by their labels."""


class Prospect(Struct, frozen=True):
    """Where an option would leave its character."""

    values: Values
    ending: str | None = None
    retired: bool = False
    others: "tuple[tuple[Seat, Prospect], ...]" = ()
    """Any counterpart whose tracks it moves too."""


Foreseen: TypeAlias = State[Any] | Prospect
"""The state that an option leads to, or just its character's part where that costs less."""
Foresight: TypeAlias = Callable[[Option], Iterable[Foreseen]]
"""All that an option can lead to, once the rest of its move is settled."""


class Choose(Prompt, frozen=True, kw_only=True):
    options: tuple[Option, ...]
    then: Callable[[Pad[Any], str], None]
    foresee: Foresight | None = None
    """Without it, an option leads only to where `then` takes it."""
    elaborate: Callable[[Option], Option] = lambda option: option
    """An option as a screen shows it, where that costs too much to work out for every position."""


class Arrange(Choose, frozen=True, kw_only=True):
    """A choice made with the dice on the table, which may have more answers than it lists."""

    pool: Pool
    dice: Dice
    read: Callable[[str], Option]
    """The option that an answer stands for, or a refusal."""


class Reroll(Arrange, frozen=True, kw_only=True):
    """Answered `stand` or `reroll`, and if the player `picks`, `reroll` with some of `free`."""

    free: Dice
    picks: bool
    most: int = 0
    """How many may be picked, if not all."""


class Place(Arrange, frozen=True, kw_only=True):
    """Answered with a face for each slot: `goal 5, guard 3`."""

    slots: tuple[str, ...]


class Keep(Prompt, frozen=True, kw_only=True):
    """Some of the dice on the table. Any `count` of them will do unless `listed_only`."""

    pool: Pool
    dice: Dice
    count: int
    keeps: tuple[Dice, ...]
    describe: Callable[[Dice], Option]
    then: Callable[[Pad[Any], Dice], None]
    foresee: Foresight
    listed_only: bool = False

    @property
    def options(self) -> tuple[Option, ...]:
        return tuple(map(self.describe, self.keeps))


class Form(Prompt, frozen=True, kw_only=True):
    """Fields to fill in. With none, it is a plain button."""

    fields: tuple[AnyField, ...] = ()
    then: Callable[[Pad[Any], dict[str, Any]], None]
    leads_to_throw: bool = False
    """Whether the seat's throw comes next, so that a screen may make both one action."""
    complete: Callable[[dict[str, Any], Random], dict[str, Any]] | None = None
    """Adds to a new answer what a replay could not work out again, such as the faces of dice."""
    previewed: bool = False
    """Whether a screen shows what it would do before doing it."""
    is_a_formality: bool = False
    """Whether it only begins a move. Once play waits for that, nobody is asked."""


AnyPrompt: TypeAlias = Throw | Choose | Keep | Form
