"""The rules file. Each field's description is also its entry in the JSON Schema and the manual."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

from splitdice import limits
from splitdice.dice.die import Pool
from splitdice.dice.keeps import Lean

FORMAT = 1

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.NAME_LENGTH)]
Line: TypeAlias = Annotated[str, Meta(max_length=limits.LINE_LENGTH)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=limits.DICE)]
Positive: TypeAlias = Annotated[int, Meta(ge=1)]
Force: TypeAlias = Literal["red", "blue"]
Procedure: TypeAlias = Literal["plain", "lesson", "cut"]
Effect: TypeAlias = dict[Name, int]
SettingValue: TypeAlias = int | str


def _about(description: str) -> Meta:
    return Meta(description=description)


class Setting(Struct, frozen=True):
    """A value that a table may change: a number in a range, or one of a list."""

    default: Annotated[int | Name | None, _about("Its value if unset; else the first choice.")] = (
        None
    )
    choices: Annotated[tuple[int | Name, ...], _about("The values it may take.")] = ()
    min: Annotated[int, _about("The least number it may be.")] = 0
    max: Annotated[int, _about("The greatest number it may be.")] = limits.NUMBER
    help: Annotated[Line, _about("What it does, for set-up and the manual.")] = ""


class DiceRule(Struct, frozen=True):
    """What is rolled and how much is kept."""

    red: Annotated[Count, _about("Red dice in a roll.")] = 2
    blue: Annotated[Count, _about("Blue dice in a roll.")] = 2
    plain: Annotated[Count, _about("Dice of no colour, rolled instead of red and blue.")] = 0
    sides: Annotated[int, Meta(ge=2, le=limits.SIDES), _about("Faces on each die.")] = 6
    keep: Annotated[Positive, _about("Dice kept. Only a keep of two has a lean.")] = 2
    hit: Annotated[
        Positive | None, _about("A kept face this high is a hit, and bands then read hits.")
    ] = None

    @property
    def pool(self) -> Pool:
        return Pool(self.blue, self.red, self.plain, self.sides)


class Forces(Struct, frozen=True):
    """What the two colours stand for, until the table renames them."""

    red: Annotated[Name, _about("The red force.")] = "Red"
    blue: Annotated[Name, _about("The blue force.")] = "Blue"


class Stages(Struct, frozen=True):
    """Points that stay marked once reached. Give `at`, `past`, or `every` and `count`."""

    at: Annotated[tuple[int, ...], _about("The values that reach each stage.")] = ()
    past: Annotated[tuple[int, ...], _about("The values that must be exceeded.")] = ()
    every: Annotated[Positive | None, _about("The distance between stages.")] = None
    count: Annotated[
        Annotated[int, Meta(ge=1, le=limits.STAGES)] | None, _about("How many there are.")
    ] = None
    names: Annotated[tuple[Name, ...], _about("Their names, lowest first.")] = ()
    floor: Annotated[bool, _about("Whether the track never falls below a stage reached.")] = False


class Track(Struct, frozen=True):
    """A number that keeps move."""

    label: Annotated[Line, _about("Its name on screen; else its force's name, or its key.")] = ""
    colour: Annotated[Force | None, _about("The force that its high end stands for.")] = None
    start: Annotated[int, _about("Where a new character begins.")] = 0
    min: Annotated[int | None, _about('Its least value, or "none".')] = 0
    max: Annotated[int | None, _about("Its greatest value; else it has no top.")] = None
    at_min: Annotated[Name | None, _about("The ending that `min` brings.")] = None
    at_max: Annotated[Name | None, _about("The ending at `max`, or else at the last stage.")] = None
    stages: Annotated[Stages, _about("Its marked stages.")] = Stages()
    event_every: Annotated[Positive | None, _about("An event falls due this often.")] = None
    secret: Annotated[bool, _about("Whether only its player and the GM see it.")] = False
    shared: Annotated[bool, _about("Whether the whole table has one, not each character.")] = False
    personal: Annotated[bool, _about("Whether each player may rename it and its stages.")] = False

    @property
    def endings(self) -> list[tuple[int, str]]:
        """Each bound that brings an ending, with that ending."""
        ends = (self.min, self.at_min), (self.max, self.at_max)
        return [(bound, ending) for bound, ending in ends if ending and bound is not None]


class Band(Struct, frozen=True):
    """What a range of totals means."""

    name: Annotated[Name, _about("Its name.")]
    low: Annotated[int, _about("Its lowest total; else just above the band before.")] = field(
        name="from", default=-limits.NUMBER
    )
    high: Annotated[int, _about("Its highest total; else just below the next band.")] = field(
        name="to", default=limits.NUMBER
    )
    success: Annotated[bool, _about("Whether it counts as a success.")] = False
    text: Annotated[Line, _about("What it means in the story.")] = ""


class Manual(Struct, frozen=True):
    """Plain text for the game's page. The scoring, bands and settings are listed for you."""

    play: Annotated[tuple[str, ...], _about("How to play, a step or rule to an entry.")] = ()
    example: Annotated[str, _about("An example of play.")] = ""
    rulings: Annotated[tuple[str, ...], _about("Gaps in the published rules, as filled.")] = ()
    credit: Annotated[str, _about("Whose game it is.")] = ""


class RulesFile(Struct, frozen=True, kw_only=True):
    """A game. Wherever a number is due, "$name" or "-$name" stands for a setting."""

    format: Annotated[int, _about("The version of this file format: 1.")]
    title: Annotated[Name, _about("The game's name.")]
    premise: Annotated[str, _about("What the game is about, in a sentence or two.")] = ""
    flow: Annotated[Name, _about("The order of play.")] = "split"
    procedure: Annotated[Procedure, _about("How a roll of two red and two blue is shared.")] = (
        "plain"
    )
    settings: Annotated[dict[Name, Setting], _about("What a table may change.")] = {}
    dice: Annotated[DiceRule, _about("The roll.")] = DiceRule()
    forces: Annotated[Forces, _about("The names of the forces.")] = Forces()
    tracks: Annotated[dict[Name, Track], _about("The tracks, by key.")] = {}
    score: Annotated[
        dict[Lean, Effect | tuple[Effect, ...]],
        _about("Each lean's changes to tracks. A list is the player's choice."),
    ] = {}
    per_die: Annotated[dict[Force, Effect], _about("Changes for each kept die of a colour.")] = {}
    per_pip: Annotated[dict[Force, Effect], _about("Changes for each kept pip of a colour.")] = {}
    per_hit: Annotated[dict[Force, Effect], _about("Changes for each kept hit of a colour.")] = {}
    bands: Annotated[tuple[Band, ...], _about("What totals mean.")] = ()
    leans: Annotated[dict[Lean, Line], _about("What each lean means in the story.")] = {}
    lookup: Annotated[dict[Name, dict[int, Line]], _about("Named tables read by total.")] = {}
    endings: Annotated[dict[Name, str], _about("The text of each ending.")] = {}
    manual: Annotated[Manual, _about("The game's page.")] = Manual()

    def lean_effects(self, lean: Lean | None) -> tuple[Effect, ...]:
        """The effects that a lean offers, of which a player picks one."""
        choice = self.score.get(lean, {}) if lean else {}
        return choice if isinstance(choice, tuple) else (choice,)


class Rules(RulesFile, frozen=True, kw_only=True):
    """A rules file with its settings applied, its stages spelled out and its bands closed."""

    id: str
    source: str
    values: dict[str, SettingValue]

    @property
    def can_succeed(self) -> bool:
        return any(band.success for band in self.bands)

    @property
    def ending_distances(self) -> list[int]:
        """How far each ending lies from its track's start. Empty if no track has one."""
        return [abs(at - track.start) for track in self.tracks.values() for at, _ in track.endings]

    @property
    def changed_settings(self) -> dict[str, SettingValue]:
        """The settings that are off their defaults."""
        return {n: value for n, value in self.values.items() if value != self.settings[n].default}

    def number(self, setting: str) -> int:
        """The value of a setting that is a number."""
        return int(self.values[setting])
