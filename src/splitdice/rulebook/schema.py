"""What every format of rules file has. A field's description is also its entry in the manual."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from splitdice import limits

FORMAT = 2

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.NAME_LENGTH)]
Line: TypeAlias = Annotated[str, Meta(max_length=limits.LINE_LENGTH)]
Positive: TypeAlias = Annotated[int, Meta(ge=1)]
Force: TypeAlias = Literal["red", "blue"]
Procedure: TypeAlias = Literal["plain", "lesson", "cut"]
Changes: TypeAlias = dict[Name, int]
SettingValue: TypeAlias = int | str


def about(description: str) -> Meta:
    return Meta(description=description)


class OtherDefault(Struct, frozen=True):
    """A setting's default while other settings have certain values."""

    given: Annotated[dict[Name, int | Name], about("Those settings, with their values.")]
    default: Annotated[int | Name, about("The default then.")]


class Setting(Struct, frozen=True):
    """A value that a table may change: a number in a range, or one of a list."""

    default: Annotated[int | Name | None, about("Its value if unset; else the first choice.")] = (
        None
    )
    choices: Annotated[tuple[int | Name, ...], about("The values it may take.")] = ()
    min: Annotated[int, about("The least number it may be.")] = 0
    max: Annotated[int, about("The greatest number it may be.")] = limits.NUMBER
    instead: Annotated[
        tuple[OtherDefault, ...],
        about("Defaults that depend on other settings. The first that fits."),
    ] = ()
    help: Annotated[Line, about("What it does, for set-up and the manual.")] = ""

    def default_with(self, values: Mapping[str, SettingValue]) -> SettingValue | None:
        """Its default while the other settings have these values."""
        fitting = (one.default for one in self.instead if one.given.items() <= values.items())
        return next(fitting, self.default)


class Forces(Struct, frozen=True):
    """What the two colours stand for, until the table renames them."""

    red: Annotated[Name, about("The red force.")] = "Red"
    blue: Annotated[Name, about("The blue force.")] = "Blue"


class Stages(Struct, frozen=True):
    """Points that stay marked once reached. Give `at`, `past`, or `every` and `count`."""

    at: Annotated[tuple[int, ...], about("The values that reach each stage.")] = ()
    past: Annotated[tuple[int, ...], about("The values that must be exceeded.")] = ()
    every: Annotated[Positive | None, about("The distance between stages.")] = None
    count: Annotated[
        Annotated[int, Meta(ge=1, le=limits.STAGES)] | None, about("How many there are.")
    ] = None
    names: Annotated[tuple[Name, ...], about("Their names, lowest first.")] = ()
    floor: Annotated[bool, about("Whether the track never falls below a stage reached.")] = False


class Track(Struct, frozen=True):
    """A number that keeps move."""

    label: Annotated[Line, about("Its name on screen; else its named force, or its key.")] = ""
    one: Annotated[Line, about("Its name after a 1, if that differs: guard, for Guards.")] = ""
    colour: Annotated[Force | None, about("The force that its high end stands for.")] = None
    start: Annotated[int, about("Where a new character begins.")] = 0
    min: Annotated[int | None, about('Its least value, or "none".')] = 0
    max: Annotated[int | None, about("Its greatest value; else it has no top.")] = None
    top: Annotated[Name | None, about("A track that is shown only as the end of its meter.")] = None
    at_min: Annotated[Name | None, about("The ending that `min` brings.")] = None
    at_max: Annotated[Name | None, about("The ending at `max`, or else at the last stage.")] = None
    stages: Annotated[Stages, about("Its marked stages.")] = Stages()
    event_every: Annotated[Positive | None, about("An event falls due this often.")] = None
    secret: Annotated[bool, about("Whether only its player and the GM see it.")] = False
    shared: Annotated[bool, about("Whether the whole table has one, not each character.")] = False
    hidden: Annotated[bool, about("Whether it is only bookkeeping, which nobody is shown.")] = False
    personal: Annotated[bool, about("Whether each player may rename it and its stages.")] = False

    @property
    def endings(self) -> list[tuple[int, str]]:
        """Each bound that brings an ending, with that ending."""
        ends = (self.min, self.at_min), (self.max, self.at_max)
        return [(bound, ending) for bound, ending in ends if ending and bound is not None]


class SheetField(Struct, frozen=True):
    """Something that every character has, and that its player writes."""

    label: Annotated[Line, about("Its name on screen; else its key.")] = ""
    type: Annotated[Literal["text", "number", "list"], about("What it holds.")] = "text"
    help: Annotated[Line, about("What to write in it.")] = ""
    default: Annotated[int | Line | None, about("A new character's text or number.")] = None
    min: Annotated[int | None, about("The least that its number, or a rank, may be.")] = None
    max: Annotated[int | None, about("The most that its number, or a rank, may be.")] = None
    ranked: Annotated[bool, about("Whether each entry of a list has a rank.")] = False
    ranks: Annotated[dict[Name, int], about("The only ranks that there are, by name.")] = {}
    tick: Annotated[Line, about("What a tick beside an entry means, if it may have one.")] = ""
    secret: Annotated[bool, about("Whether only its player and the GM see it.")] = False


class Entry(Struct, frozen=True, omit_defaults=True):
    """One line of a list on a sheet."""

    name: Annotated[Name, about("Its name.")]
    rank: Annotated[int | None, about("Its rank, if the list has ranks.")] = None
    ticked: Annotated[bool, about("Whether it is ticked.")] = False


SheetValue: TypeAlias = int | str | tuple[Entry, ...]


class Manual(Struct, frozen=True):
    """Plain text for the game's page. The scoring, bands and settings are listed for you."""

    play: Annotated[tuple[str, ...], about("How to play, a step or rule to an entry.")] = ()
    example: Annotated[str, about("An example of play.")] = ""
    rulings: Annotated[tuple[str, ...], about("Gaps in the published rules, as filled.")] = ()
    credit: Annotated[str, about("Whose game it is.")] = ""


class GameFile(Struct, frozen=True, kw_only=True):
    format: Annotated[int, about("The version of this file format.")]
    title: Annotated[Name, about("The game's name.")]
    premise: Annotated[str, about("What the game is about, in a sentence or two.")] = ""
    aim: Annotated[
        Line,
        about(
            "What players want: `ending:NAME`, `end:EXPR`, `successes`, `longest` or `shortest`."
        ),
    ] = ""
    flow: Annotated[Name, about("The order of play.")] = "split"
    procedure: Annotated[Procedure, about("How a roll of two red and two blue is shared.")] = (
        "plain"
    )
    settings: Annotated[dict[Name, Setting], about("What a table may change.")] = {}
    forces: Annotated[Forces, about("The names of the forces.")] = Forces()
    tracks: Annotated[dict[Name, Track], about("The tracks, by key.")] = {}
    endings: Annotated[dict[Name, str], about("The text of each ending.")] = {}
    sheet: Annotated[dict[Name, SheetField], about("The fields of a character's sheet.")] = {}
    ready: Annotated[
        dict[Name, dict[Name, SheetValue]], about("Ready-made characters: by name, their fields.")
    ] = {}
    random: Annotated[
        dict[Name, tuple[Line, ...] | Annotated[str, Meta(max_length=limits.RULES_BYTES)]],
        about("Random tables, by name: each a list of results, or text with a row to a line."),
    ] = {}
    manual: Annotated[Manual, about("The game's page.")] = Manual()
