"""Format 2: any number of moves over one set of tracks."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

from splitdice import limits
from splitdice.dice.leans import Lean
from splitdice.rulebook.schema import Force, GameFile, Line, Name, about

Formula: TypeAlias = int | Annotated[str, Meta(max_length=limits.EXPRESSION_LENGTH)]
"""A number, or an expression in quotes."""
Amounts: TypeAlias = dict[Name, Formula]
FaceRule: TypeAlias = dict[Name, int | Line]
"""A face with a `value`, a `label`, and how many it shows of any symbol."""
Maker: TypeAlias = Literal["self", "other", "gm", "both"]
Counterpart: TypeAlias = Literal["picked", "next", "previous", "neighbour"]
Timing: TypeAlias = Literal["any", "before", "once", "due", "first"]
AWAITED: tuple[Timing, ...] = ("due", "first")
"""The timings of actions that play waits for."""
Actor: TypeAlias = Literal["self", "gm", "party"]
Seats: TypeAlias = Annotated[int, Meta(ge=1, le=limits.PLAYERS)]
Ends: TypeAlias = Literal["last", "first"]


class HandRule(Struct, frozen=True):
    """Dice or cards that are held between moves."""

    label: Annotated[Line, about("Its name on screen; else its key.")] = ""
    start: Annotated[tuple[int | FaceRule, ...], about("The faces that it begins with.")] = ()
    max: Annotated[int | None, about("The most that it holds; else as many as `start`.")] = None
    shared: Annotated[bool, about("Whether the whole table has one, not each character.")] = False
    secret: Annotated[bool, about("Whether only its player and the GM see what is in it.")] = False
    hidden: Annotated[bool, about("Whether it is only bookkeeping, which nobody is shown.")] = False
    colour: Annotated[Force | None, about("The colour of its dice.")] = None


class Players(Struct, frozen=True):
    """Who sits at the table."""

    min: Annotated[Seats, about("The fewest players.")] = 1
    max: Annotated[Seats, about("The most.")] = limits.PLAYERS
    gm: Annotated[bool, about("Whether there is a GM, or only a host who sees no secret.")] = True


class OutcomeRule(Struct, frozen=True):
    """How a game that the first ending settles is said to have come out."""

    win: Annotated[
        Line,
        about("Said of the one who reaches the `aim`, or else is left. `{name}` is theirs."),
    ] = ""
    draw: Annotated[Line, about("Said if nobody wins.")] = ""


class WordRule(Struct, frozen=True):
    """One of an input's options."""

    name: Annotated[Name | None, about("The word that expressions compare it with.")] = None
    label: Annotated[Line, about("Its name on screen; else its word.")] = ""
    text: Annotated[Line, about("What it means.")] = ""
    test: Annotated[Formula, about("It is offered only while this holds.")] = field(
        name="if", default=1
    )


class InputRule(Struct, frozen=True):
    """A number or a pick that is made before the roll."""

    label: Annotated[Line, about("Its name on screen; else its key.")] = ""
    min: Annotated[Formula | None, about("Its least value; else 0.")] = None
    max: Annotated[Formula | None, about("Its greatest value.")] = None
    default: Annotated[Formula | None, about("Where it starts; else `min`.")] = None
    tracks: Annotated[
        tuple[Name, ...], about("The player picks one of these, and the input is its value.")
    ] = ()
    list: Annotated[
        Name | None, about("A list on the sheet. Each entry picked adds its rank, or else 1.")
    ] = None
    options: Annotated[
        tuple[Name | WordRule, ...] | dict[Name, WordRule],
        about("Words that the player picks from. Best play picks too."),
    ] = ()
    names: Annotated[
        dict[Name, int], about("Its values by name. With a `max`, an action takes others too.")
    ] = {}
    characters: Annotated[
        bool, about("Whether an action picks characters. It is 1 for each of those, and else 0.")
    ] = False
    pick: Annotated[Formula | None, about("How many options or characters; else 1.")] = None
    hidden: Annotated[bool, about("Whether only an action that `sets` it asks for it.")] = False
    chosen: Annotated[bool, about("Whether it is a decision that best play makes too.")] = False


class GroupRule(Struct, frozen=True):
    """Some dice that are all alike. Groups named red and blue are the two forces."""

    count: Annotated[
        Formula | None, about("How many are rolled; else 1, or 0 with `take`. Below 0 is 0.")
    ] = None
    take: Annotated[Line | None, about("Dice that join the group as they lie.")] = None
    draw: Annotated[Name | None, about("A hand that they are drawn from, and not rolled.")] = None
    sides: Annotated[Formula | None, about("Faces on each, numbered from 1; else 6.")] = None
    faces: Annotated[
        tuple[Formula | FaceRule, ...],
        about("Its own faces, in place of `sides`: numbers, or a `value`, `label` and symbols."),
    ] = ()
    explode: Annotated[
        Formula, about("A top face is rolled again and added, at most this many times.")
    ] = 0
    colour: Annotated[Name | None, about("The colour that it is drawn in.")] = None
    letter: Annotated[
        Name | None, about("The letter that marks it; else its first, if no other has that.")
    ] = None


class RerollRule(Struct, frozen=True):
    """A chance to roll again, before anything is kept. Only the last roll is read."""

    times: Annotated[Formula, about("How often it may be taken.")] = 1
    test: Annotated[Formula, about("It is offered while this holds of the dice on the table.")] = (
        field(name="if", default=1)
    )
    hold: Annotated[dict[Name, tuple[Formula, ...]], about("By group, the faces that stay.")] = {}
    pick: Annotated[bool, about("Whether the player picks which of the rest to roll.")] = False
    most: Annotated[Formula | None, about("The most dice that may be picked.")] = None


class BandRule(Struct, frozen=True):
    """What a roll comes to. The first band that fits is the band."""

    name: Annotated[Name, about("Its name.")]
    test: Annotated[Formula | None, about("It fits only if this holds.")] = field(
        name="if", default=None
    )
    low: Annotated[Formula | None, about("Its lowest total.")] = field(name="from", default=None)
    high: Annotated[Formula | None, about("Its highest total.")] = field(name="to", default=None)
    success: Annotated[bool, about("Whether it counts as a success.")] = False
    text: Annotated[Line, about("What it means in the story.")] = ""


class EffectRule(Struct, frozen=True):
    """A consequence. Every one whose `if` holds applies."""

    test: Annotated[Formula, about("When it applies; else always.")] = field(name="if", default=1)
    change: Annotated[Amounts, about("What it adds to each track.")] = {}
    choose: Annotated[tuple[Amounts, ...], about("Changes of which the player picks one.")] = ()
    put: Annotated[dict[Name, Formula], about("The dice that each hand becomes.")] = {}
    text: Annotated[Line, about("What it adds to the story.")] = ""
    meaning: Annotated[Line, about("What it adds to the option's own `meaning`.")] = ""
    tell: Annotated[Line, about("A line of its own in the journal, with `{blanks}`.")] = ""


class RollRule(Struct, frozen=True, kw_only=True):
    """What a move and a step both have. It runs in the order of these keys."""

    label: Annotated[Line, about("Its name on screen; else its key.")] = ""
    text: Annotated[str, about("What it is, and when to make it.")] = ""
    test: Annotated[
        Formula | None, about("A move is offered, and a step is made, only if this holds.")
    ] = field(name="if", default=None)
    by: Annotated[Maker, about("Who makes it. `both` make it at once, and in secret.")] = "self"
    inputs: Annotated[dict[Name, InputRule], about("Numbers that are set before the roll.")] = {}
    cost: Annotated[Amounts, about("What is taken from each track as the dice are thrown.")] = {}
    dice: Annotated[dict[Name, GroupRule], about("The groups of dice.")] = {}
    reroll: Annotated[RerollRule | None, about("A chance to roll again.")] = None
    keep: Annotated[Formula | None, about("How many dice the player keeps; else all.")] = None
    slots: Annotated[tuple[Name, ...], about("Names, each given a different kept die.")] = ()
    let: Annotated[dict[Name, Formula], about("Named expressions, worked out in order.")] = {}
    total: Annotated[Formula, about("The total.")] = "sum(all)"
    hit: Annotated[
        Formula | None, about("A kept face this high counts among `hits`, which bands then read.")
    ] = None
    bands: Annotated[tuple[BandRule, ...], about("What totals mean.")] = ()
    score: Annotated[
        dict[Lean, Amounts | tuple[Amounts, ...]],
        about("Each lean's changes to tracks. A list is the player's choice."),
    ] = {}
    meaning: Annotated[Line, about("What an option comes to, with `{blanks}`.")] = ""
    leans: Annotated[dict[Lean, Line], about("What each lean means in the story.")] = {}
    lookup: Annotated[dict[Name, dict[int, Line]], about("Named tables read by total.")] = {}
    effects: Annotated[tuple[EffectRule, ...], about("Its consequences.")] = ()
    require: Annotated[
        Formula | None, about("Only options for which this holds are offered, if there are any.")
    ] = None


class StepRule(RollRule, frozen=True, kw_only=True):
    """One part of a move."""

    name: Annotated[Name | None, about("What later steps call it, as in `NAME.total`.")] = None
    ask: Annotated[Line, about("Its question, with `{blanks}`; else its `text`.")] = ""
    prompt: Annotated[Name | None, about("What programs call its choice of effects or halves.")] = (
        None
    )
    divide: Annotated[
        bool, about("Whether its keep and the rest are two halves, with neither put first.")
    ] = False
    carry: Annotated[
        bool, about("Whether what a bound cuts off from its changes joins the next step's.")
    ] = False


class ActionRule(Struct, frozen=True):
    """Something that is done beside a move, with one form or one throw. Odds leave it out."""

    label: Annotated[Line, about("Its name on screen; else its key.")] = ""
    ask: Annotated[Line, about("Its question, with `{blanks}`; else its name.")] = ""
    prompt: Annotated[Name | None, about("Its command, if not its key.")] = None
    by: Annotated[Actor, about("Who makes it. The GM picks the character that it is for.")] = "self"
    timing: Annotated[
        Timing,
        about(
            "At `any` time, `before` the dice are down, or so and `once` a roll. "
            "Play waits for one that is `due`, and the move too for one that is `first`."
        ),
    ] = "any"
    test: Annotated[Formula, about("It is offered while this holds.")] = field(name="if", default=1)
    barred: Annotated[Line, about("What someone who tries it otherwise is told.")] = ""
    sets: Annotated[tuple[Name, ...], about("Inputs of the move, for its next roll alone.")] = ()
    inputs: Annotated[dict[Name, InputRule], about("What else it asks.")] = {}
    dice: Annotated[
        dict[Name, GroupRule], about("The dice that it throws, if it asks nothing.")
    ] = {}
    hit: Annotated[Formula | None, about("A face this high counts among `hits`.")] = None
    let: Annotated[dict[Name, Formula], about("Named expressions, worked out in order.")] = {}
    effects: Annotated[tuple[EffectRule, ...], about("Its consequences, with no `choose`.")] = ()
    require: Annotated[Formula | None, about("What must hold of its inputs.")] = None


class MoveRule(RollRule, frozen=True, kw_only=True):
    """Something that a player may do: one roll, or several `steps`."""

    steps: Annotated[tuple[StepRule, ...], about("Its steps, in place of one roll.")] = ()
    other: Annotated[Counterpart | None, about("Who `other` is; else `picked`.")] = None
    again: Annotated[
        Formula | None, about("With turns, the player goes again if this holds at its end.")
    ] = None
    actions: Annotated[dict[Name, ActionRule], about("What may be done beside it, by key.")] = {}
    party: Annotated[bool, about("Whether the GM rolls it, and any player keeps for all.")] = False
    opposed: Annotated[
        bool, about("Whether it may be rolled against anyone, to win, draw or lose.")
    ] = False
    flow: Annotated[Name | None, about("An order of play for this move alone.")] = None
    use: Annotated[Name | None, about("A built-in game to play as this move instead.")] = None
    settings: Annotated[dict[Name, int | Name], about("The settings of that game.")] = {}


class Format2(GameFile, frozen=True, kw_only=True):
    """A game. Any number in a move may be an expression in quotes."""

    turns: Annotated[bool, about("Whether the seats move in order.")] = False
    ends: Annotated[Ends, about("Which character's ending is the end of the game.")] = "last"
    outcome: Annotated[OutcomeRule, about("What is said when the first ending ends it.")] = (
        OutcomeRule()
    )
    players: Annotated[Players, about("Who sits at the table.")] = Players()
    hands: Annotated[dict[Name, HandRule], about("Dice or cards that are held, by key.")] = {}
    moves: Annotated[dict[Name, MoveRule], about("The moves, by name.")]
