"""Dice notation once it has been read, and what each part of it means."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from math import ceil, floor
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct

from splitdice.dice.notation import budgets
from splitdice.errors import IllegalMoveError, LimitError

if TYPE_CHECKING:
    from splitdice.dice.pool import Group, Pool

Number: TypeAlias = int | Fraction
"""A fraction arises only within `floor`, `ceil` or `round`."""

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "/": Fraction,
    "%": operator.mod,
    "floor": floor,
    "ceil": ceil,
    "round": lambda number: floor(number + Fraction(1, 2)),
    "abs": abs,
    "min": min,
    "max": max,
    **{sign: lambda a, b, holds=holds: int(holds(a, b)) for sign, holds in COMPARISONS.items()},
}


def operate(op: str, *numbers: Number) -> Number:
    try:
        result: Number = _OPERATIONS[op](*numbers)
    except ZeroDivisionError:
        raise IllegalMoveError("That can divide by 0. Divide by what is never 0.") from None
    if not -budgets.TOTAL <= result <= budgets.TOTAL:
        raise LimitError(f"Dice can come to {budgets.TOTAL:,} at most.")
    return result


class Selector(NamedTuple):
    """The numbers that a modifier picks out, as in `>=7`."""

    sign: str
    number: int

    def fits(self, value: Number) -> bool:
        return COMPARISONS[self.sign](value, self.number)


class Trim(NamedTuple):
    keeps: bool
    highest: bool
    dice: int


class Counting(Struct, frozen=True):
    """Which of several values count, and for what."""

    trims: tuple[Trim, ...] = ()
    only: Selector | None = None
    never: Selector | None = None
    """These two keep and drop by value, where `trims` go by rank."""
    success: Selector | None = None
    failure: Selector | None = None

    def ranks(self, size: int) -> range:
        """The places that are kept among so many values, counting from the lowest."""
        ranks = range(size)
        for keeps, highest, dice in self.trims:
            cut = max(0, len(ranks) - dice) if highest else dice
            ranks = ranks[cut:] if keeps == highest else ranks[:cut]
        return ranks

    def admits(self, value: Number) -> bool:
        barred = self.never and self.never.fits(value)
        return not barred and (not self.only or self.only.fits(value))

    def worth(self, value: Number) -> Number:
        """What a value of a kept rank adds to the total."""
        if not self.admits(value):
            return 0
        if not self.success:
            return value
        return 1 if self.success.fits(value) else -bool(self.failure and self.failure.fits(value))


class Term(Struct, frozen=True, kw_only=True):
    """Some like dice. Each is rerolled, explodes and is bounded, and then they are counted."""

    place: int
    """Its number among the formula's terms."""
    text: str
    counts: tuple[tuple[str, int], ...]
    """How many dice of each colour. Those of no colour are under the empty word."""
    die: str
    faces: tuple[int, ...]
    rerolled: frozenset[int] = frozenset()
    rerolls_once: bool = False
    exploding: frozenset[int] = frozenset()
    explodes_once: bool = False
    compounds: bool = False
    """Whether an explosion adds to its die. If not, it is a die of its own."""
    penetrates: bool = False
    least: int | None = None
    most: int | None = None
    counting: Counting = Counting()
    sorting: Literal[-1, 0, 1] = 0

    @property
    def size(self) -> int:
        return sum(count for _, count in self.counts)

    @property
    def is_coloured(self) -> bool:
        return bool(self.counts[0][0])

    @property
    def shows_its_face(self) -> bool:
        """Whether each die is thrown once, and is worth what it shows."""
        return not (self.rerolled or self.exploding) and self.least is self.most is None

    def bounded(self, value: int) -> int:
        value = value if self.least is None else max(value, self.least)
        return value if self.most is None else min(value, self.most)


class Several(Struct, frozen=True):
    """Totals that are kept or counted as dice are: `{1d8, 1d6}kh1`."""

    parts: "tuple[Node, ...]"
    counting: Counting


class Operation(Struct, frozen=True):
    op: str
    parts: "tuple[Node, ...]"


Node: TypeAlias = Number | Term | Several | Operation


def terms_in(node: Node) -> Iterator[Term]:
    if isinstance(node, Term):
        yield node
    elif isinstance(node, Several | Operation):
        for part in node.parts:
            yield from terms_in(part)


class Formula(Struct, frozen=True, kw_only=True, cache_hash=True, dict=True):
    text: str
    """As it was typed, without its comment."""
    root: Node
    repeats: int = 1
    keep: int | None = None
    """How many dice the player chooses, as in `4k2`. With nobody to ask, they are the highest."""
    comment: str = ""
    notes: tuple[str, ...] = ()
    """How it was read, where dice rollers differ."""

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return tuple(terms_in(self.root))

    @cached_property
    def groups(self) -> "dict[int, tuple[Group, ...]]":
        """Each term's dice, by its place. They go by colour, or by size if sizes are mixed."""
        from splitdice.dice.die import LETTERS
        from splitdice.dice.pool import Group

        uncoloured = sum(not term.is_coloured for term in self.terms)
        seen: Counter[str] = Counter()

        def group(term: Term, colour: str, count: int) -> Group:
            name = colour or ("plain" if uncoloured == 1 else term.die)
            seen[name] += 1
            name += chr(ord("a") + seen[name] - 1) if seen[name] > 1 else ""
            return Group(name, count, term.faces, colour=colour, letter=LETTERS.get(name, ""))

        return {t.place: tuple(group(t, *some) for some in t.counts) for t in self.terms}

    @cached_property
    def pool(self) -> "Pool":
        """The dice that are thrown first."""
        from splitdice.dice.pool import Pool

        return Pool(tuple(group for groups in self.groups.values() for group in groups))


def faces_of(die: str) -> tuple[int, ...]:
    """
    >>> faces_of("d4"), faces_of("df"), faces_of("d66")[5:8]
    ((1, 2, 3, 4), (-1, 0, 1), (16, 21, 22))
    """
    if die in ("d66", "d666"):
        tens = faces_of("d6") if die == "d66" else faces_of("d66")
        return tuple(10 * ten + unit for ten in tens for unit in faces_of("d6"))
    return (-1, 0, 1) if die == "df" else tuple(range(1, int(die[1:]) + 1))
