"""A move as the loader leaves it: checked, with its settings applied. It is all plain data."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

from msgspec import Struct

from splitdice.dice.leans import Lean
from splitdice.dice.notation.tree import Formula
from splitdice.rulebook.expressions.functions import Span
from splitdice.rulebook.expressions.tree import ONE, ZERO, Expr, constant
from splitdice.rulebook.format2 import Actor, Counterpart, Maker, Timing

Amounts: TypeAlias = tuple[tuple[str, Expr], ...]
"""What to add to some tracks. The counterpart's go by `other.` and their key."""
OTHER = "other."
_BLANKS = {"number": 0, "word": "", "dice": ()}


class Blank(Struct, frozen=True):
    what: Expr | str
    """An expression, or something that only a table knows, such as `name`."""
    noun: str = ""
    """What a number counts, or what is said in place of nothing."""


Wording: TypeAlias = tuple[str | Blank, ...]


class Hand(Struct, frozen=True):
    name: str
    label: str
    start: tuple[int, ...]
    faces: Span
    """Bounds on all that it can come to hold."""
    shared: bool = False
    secret: bool = False
    hidden: bool = False
    colour: str = ""

    @property
    def max(self) -> int:
        return self.faces.most


class Word(Struct, frozen=True):
    name: str
    label: str
    text: str = ""
    test: Expr = ONE


class Input(Struct, frozen=True):
    name: str
    label: str
    low: Expr
    high: Expr
    default: Expr
    tracks: tuple[str, ...] = ()
    """If there are any, the player picks one and the input is its value."""
    chosen: bool = False
    list: str = ""
    """The list on the sheet whose entries add up to it at a table."""
    options: tuple[Word, ...] = ()
    """If there are any, the input is those that are picked, joined by a plus."""
    pick: Expr = ONE
    names: tuple[tuple[str, int], ...] = ()
    is_only_named: bool = False
    of_characters: bool = False
    hidden: bool = False

    def said(self, value: int) -> str:
        """
        >>> forte = Input("forte", "Forte", constant(-2), ONE, ZERO, names=(("good", 1),))
        >>> forte.said(1), forte.said(-2)
        ('Good (+1)', '-2')
        """
        is_signed = (self.low.fixed or 0) < 0
        number = f"{value:+}" if is_signed else str(value)
        for name in (title_of(name) for name, named in self.names if named == value):
            return name if is_signed and not value else f"{name} ({number})"
        return number


class DiceGroup(Struct, frozen=True):
    name: str
    count: Expr
    sides: Expr = constant(6)
    faces: tuple[Expr, ...] = ()
    """If there are any, they take the place of `sides`."""
    explode: Expr = ZERO
    colour: str = ""
    letter: str = ""
    ways: tuple[int, ...] = ()
    """How often each of `faces` comes up. Only dice notation makes such uneven dice."""
    take: Expr | None = None
    draw: str = ""


class Reroll(Struct, frozen=True):
    times: Expr
    test: Expr
    """Here a group's name means all of its dice on the table."""
    hold: tuple[tuple[str, tuple[Expr, ...]], ...]
    pick: bool
    most: Expr | None = None


class Band(Struct, frozen=True):
    name: str
    low: Expr | None = None
    high: Expr | None = None
    test: Expr | None = None
    success: bool = False
    text: str = ""


class Effect(Struct, frozen=True):
    ways: tuple[Amounts, ...]
    """The player picks one of these. There is at least one."""
    test: Expr = ONE
    lean: Lean | None = None
    """The lean that it scores, if it comes from `score`."""
    text: str = ""
    afterwards: bool = False
    """Whether it applies once the others have been clamped, as an assault does. It has one way."""
    puts: Amounts = ()
    """What some hands become."""
    tell: Wording = ()
    meaning: Wording = ()
    is_cost: bool = False


def alternative_count(effects: Iterable[Effect]) -> int:
    """The most ways that one keep's choices among these effects can combine."""
    by_lean: dict[Lean | None, int] = {}
    for effect in effects:
        by_lean[effect.lean] = by_lean.get(effect.lean, 1) * len(effect.ways)
    return by_lean.pop(None, 1) * max(by_lean.values(), default=1)


class Action(Struct, frozen=True):
    step: "Move"
    by: Actor
    timing: Timing
    barred: str
    sets: tuple[str, ...]
    """Those of its inputs that are the move's."""


class Move(Struct, frozen=True, kw_only=True, cache_hash=True, dict=True):
    """A move, or a step of one. A move with no `steps` is its own only step."""

    name: str
    label: str = ""
    text: str = ""
    flow: str = "split"
    inputs: tuple[Input, ...] = ()
    groups: tuple[DiceGroup, ...]
    reroll: Reroll | None = None
    keep: Expr | None = None
    slots: tuple[str, ...] = ()
    lets: tuple[tuple[str, Expr], ...] = ()
    total: Expr
    hit: Expr | None = None
    """The lowest face that is a hit. With it, the ends of a band are compared with `hits`."""
    bands: tuple[Band, ...] = ()
    effects: tuple[Effect, ...] = ()
    leans: tuple[tuple[Lean, str], ...] = ()
    lookup: tuple[tuple[str, tuple[tuple[int, str], ...]], ...] = ()
    formula: Formula | None = None
    """The notation that its dice were typed in, if they were."""
    lists_highest: bool = False
    """Whether a keep of three or more is offered as its highest dice only, however few the rest."""
    test: Expr = ONE
    by: Maker = "self"
    require: Expr | None = None
    divides: bool = False
    carries: bool = False
    prompt: str = ""
    ask: Wording = ()
    meaning: Wording = ()
    steps: "tuple[Move, ...]" = ()
    other: Counterpart | None = None
    """None if nobody else has a part in it."""
    again: Expr = ZERO
    actions: tuple[Action, ...] = ()
    party: bool = False
    opposed: bool = False
    is_one_roll: bool = True
    """Whether it is only its maker's dice, of plain numbers, and its maker's tracks."""

    @property
    def every_step(self) -> "tuple[Move, ...]":
        return self.steps or (self,)

    @property
    def title(self) -> str:
        return self.label or title_of(self.name)

    @property
    def has_flow(self) -> bool:
        """Whether a table does more with it than its keys say."""
        return self.flow != "split"

    @property
    def has_side_play(self) -> bool:
        """Whether a table does more with it than make it over and over."""
        return bool(self.has_flow or self.actions or self.party or self.opposed)

    @cached_property
    def settable(self) -> frozenset[str]:
        """The inputs that stand for one roll only."""
        return frozenset(name for action in self.actions for name in action.sets)

    @property
    def can_succeed(self) -> bool:
        return any(band.success for step in self.every_step for band in step.bands)

    @property
    def is_split_roll(self) -> bool:
        """Whether it is just a keep of two from two red and two blue dice of one kind."""
        counts = {group.name: group.count.fixed for group in self.groups}
        kinds = {(group.sides, group.faces, group.explode) for group in self.groups}
        plain = self.is_one_roll and not (
            self.inputs or self.reroll or self.slots or self.pool_reads
        )
        return plain and (counts, len(kinds), self.keep) == ({"red": 2, "blue": 2}, 1, constant(2))

    @cached_property
    def most_alternatives(self) -> int:
        return alternative_count(self.effects)

    @cached_property
    def pool_reads(self) -> tuple[str, ...]:
        """The keys of the scope that say which dice are rolled."""
        decks = (f"hand.{group.draw}" for group in self.groups if group.draw)
        return (*_names(self.pool_expressions()), *decks)

    @cached_property
    def reading_reads(self) -> tuple[str, ...]:
        """The keys of the scope that say what a keep comes to."""
        keys = _names(self.reading_expressions())
        return (*keys, "left") if self.divides else keys

    @cached_property
    def tracks_read(self) -> tuple[str, ...]:
        """The tracks that any part of it depends on."""
        names = _names(self.expressions())
        read = [name.removeprefix("track.") for name in names if name.startswith("track.")]
        picked = (t for step in self.every_step for one in step.inputs for t in one.tracks)
        return tuple(dict.fromkeys([*read, *picked]))

    @cached_property
    def tracks_changed(self) -> tuple[str, ...]:
        """Its maker's or the counterpart's."""
        ways = (way for step in self.every_step for effect in step.effects for way in effect.ways)
        return tuple(dict.fromkeys(track.removeprefix(OTHER) for way in ways for track, _ in way))

    @property
    def has_options(self) -> bool:
        """Whether a roll can offer more than one keep, placing or effect."""
        return bool(self.keep or self.slots or self.most_alternatives > 1)

    @cached_property
    def draws(self) -> bool:
        return any(group.draw for group in self.groups)

    @cached_property
    def hands_changed(self) -> tuple[str, ...]:
        steps = self.every_step
        put = (hand for step in steps for effect in step.effects for hand, _ in effect.puts)
        drawn = (group.draw for step in steps for group in step.groups if group.draw)
        return tuple(dict.fromkeys(hand.removeprefix(OTHER) for hand in (*drawn, *put)))

    @cached_property
    def reaches_other(self) -> bool:
        """Whether it reads or changes what its counterpart holds."""
        names = [name for one in self.expressions() for name in one.names]
        if self.by in ("other", "both"):
            holds = any(name.startswith(("track.", "hand.")) for name in names)
            if holds or self.tracks_read or self.tracks_changed or self.hands_changed:
                return True
        names += [key for one in self.effects for way in (*one.ways, one.puts) for key, _ in way]
        is_named = any(name.startswith(OTHER) for name in names)
        return is_named or any(step.reaches_other for step in self.steps)

    def expressions(self) -> Iterator[Expr]:
        for step in self.steps:
            yield from step.expressions()
        yield from (one for one in (self.test, self.again) if one.fixed is None)
        for one in self.inputs:
            yield from (one.low, one.high, one.default)
            if one.options:
                yield from (one.pick, *(word.test for word in one.options))
        yield from self.pool_expressions()
        if self.reroll:
            yield from filter(None, (self.reroll.times, self.reroll.test, self.reroll.most))
            yield from (face for _, faces in self.reroll.hold for face in faces)
        if self.keep:
            yield self.keep
        yield from self.reading_expressions()

    def worded_expressions(self) -> Iterator[Expr]:
        """Those that only a table reads, to put things into words."""
        for step in self.every_step:
            of_effects = (effect.tell + effect.meaning for effect in step.effects)
            for part in chain(step.ask, step.meaning, *of_effects):
                if isinstance(part, Blank) and isinstance(part.what, Expr):
                    yield part.what

    def pool_expressions(self) -> Iterator[Expr]:
        for group in self.groups:
            yield from (group.count, group.sides, group.explode, *group.faces)
            yield from filter(None, [group.take])

    def reading_expressions(self) -> Iterator[Expr]:
        yield from (expr for _, expr in self.lets)
        yield from filter(None, (self.total, self.hit, self.require))
        for band in self.bands:
            yield from filter(None, (band.low, band.high, band.test))
        for effect in self.effects:
            yield effect.test
            yield from (amount for way in effect.ways for _, amount in way)
            yield from (dice for _, dice in effect.puts)


def blanks_of(expressions: Iterable[Expr]) -> dict[str, Any]:
    """What each name of a step reads as if that step is skipped."""
    leaves = (part for expr in expressions for part in expr.parts() if part.op == "name")
    return {
        leaf.value: _BLANKS[leaf.type]
        for leaf in leaves
        if leaf.value.removeprefix(OTHER).startswith("step.")
    }


def title_of(key: str) -> str:
    """
    >>> title_of("face-danger")
    'Face danger'
    """
    words = key.replace("-", " ").replace("_", " ").strip() or key
    return words[0].upper() + words[1:]


def _names(expressions: Iterator[Expr]) -> tuple[str, ...]:
    return tuple(sorted({name for expr in expressions for name in expr.names}))
