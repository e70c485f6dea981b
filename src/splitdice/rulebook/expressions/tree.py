"""A checked expression, and how it is worked out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from typing import Any, Generic, TypeAlias, TypeVar

from msgspec import Struct

from splitdice.rulebook.expressions.functions import FUNCTIONS, Type

T = TypeVar("T")
Scope: TypeAlias = Mapping[str, Any]
"""Each name's value, under its full key: `track.hp`, `input.bonus`, `slot.goal`, `let.score`,
`change.hp`, `rerolls`, `total`, `hits`, `lean`, `band` and `success`. `kept` and `left` are dice.
`hand.deck` is faces, and so are `step.roll.kept.red` and `step.roll.left.red`. An earlier step's
other keys follow `step.NAME.` too, and the counterpart's keys follow `other.`.
A lean or a band that there is none of is the empty word."""
_NO_NAMES: frozenset[str] = frozenset()


class _Cached(Generic[T]):
    """`cached_property` without the lock that it takes in Python 3.11, which outweighs the work."""

    def __init__(self, work: Callable[[Any], T]) -> None:
        self._work = work

    def __get__(self, expr: object, _: type) -> T:
        found = expr.__dict__[self._work.__name__] = self._work(expr)
        return found


class Expr(Struct, frozen=True, cache_hash=True, dict=True):
    """
    >>> twice = call("*", constant(2), name("track.wits"))
    >>> twice.run({"track.wits": 4}), set(twice.names)
    (8, {'track.wits'})
    """

    op: str
    """`constant`, `name`, `kept` or `left`, which have a value, or else a key of `FUNCTIONS`."""
    args: "tuple[Expr, ...]" = ()
    value: Any = None
    """A constant's number or word, a name's key in the scope, or the sorted groups of dice."""
    type: Type = "number"

    @_Cached
    def run(self) -> Callable[[Scope], Any]:
        value = self.value
        if self.op == "constant":
            return lambda _: value
        if self.op == "name":
            return itemgetter(value)
        if self.op in ("kept", "left"):
            side = self.op
            return lambda scope: tuple([face for group, face in scope[side] if group in value])
        function, runs = FUNCTIONS[self.op].run, [arg.run for arg in self.args]
        # Most operations have one argument or two, which are twice as quick without a list.
        first, last = runs[0], runs[-1]
        if len(runs) == 1:
            return lambda scope: function(first(scope))
        if all(arg.op == "constant" for arg in self.args[1:]):
            rest = [arg.value for arg in self.args[1:]]
            return lambda scope: function(first(scope), *rest)
        if len(runs) == 2:
            return lambda scope: function(first(scope), last(scope))
        return lambda scope: function(*[run(scope) for run in runs])

    def over(self, columns: Mapping[str, Sequence[Any]]) -> Iterable[Any]:
        """Its value in many scopes, which is quicker than in each by itself. A name has a column
        of values, and a constant's has no end."""
        value = self.value
        if self.op in ("kept", "left"):
            return [tuple([f for group, f in dice if group in value]) for dice in columns[self.op]]
        if self.args:
            return map(FUNCTIONS[self.op].run, *[arg.over(columns) for arg in self.args])
        return columns[value] if self.op == "name" else repeat(value)

    @_Cached
    def names(self) -> frozenset[str]:
        """The keys of the scope that it reads."""
        if self.op in ("name", "kept", "left"):
            return frozenset([self.value if self.op == "name" else self.op])
        return _NO_NAMES.union(*[arg.names for arg in self.args])

    @_Cached
    def terms(self) -> int:
        return 1 + sum([arg.terms for arg in self.args])

    @property
    def fixed(self) -> int | None:
        """Its number, if that is known before play."""
        return self.value if self.op == "constant" and self.type == "number" else None

    def parts(self) -> "Iterator[Expr]":
        """Itself and all that lies within it."""
        yield self
        for arg in self.args:
            yield from arg.parts()

    def rewritten(self, change: "Callable[[Expr], Expr]") -> "Expr":
        """The expression with `change` made to each name, constant and mention of dice."""
        if not self.args:
            return change(self)
        return call(self.op, *(arg.rewritten(change) for arg in self.args))


# Leaves are shared, and with them all that each has cached.
@lru_cache(maxsize=1024, typed=True)
def constant(value: int | str | tuple[int, ...]) -> Expr:
    if isinstance(value, int):
        return Expr("constant", (), value)
    return Expr("constant", (), value, "word" if isinstance(value, str) else "dice")


@lru_cache(maxsize=1024)
def name(key: str, type: Type = "number") -> Expr:
    return Expr("name", (), key, type)


def kept(*groups: str) -> Expr:
    return Expr("kept", (), tuple(sorted(set(groups))), "dice")


def call(op: str, *operands: Expr | int | str) -> Expr:
    """An operation, which is worked out at once if it is on constants."""
    args = tuple(arg if isinstance(arg, Expr) else constant(arg) for arg in operands)
    if all(arg.op == "constant" for arg in args):
        return constant(FUNCTIONS[op].run(*(arg.value for arg in args)))
    if op == "if" and args[0].op == "constant":
        return args[1] if args[0].value else args[2]
    if op == "together" and args[0].op == args[1].op and args[0].op in ("kept", "left"):
        return Expr(args[0].op, (), tuple(sorted({*args[0].value, *args[1].value})), "dice")
    if op in ("+", "-") and args[1].fixed == 0:
        return args[0]
    return Expr(op, args, None, args[1].type if op == "if" else FUNCTIONS[op].gives)


ZERO, ONE, NO_DICE = constant(0), constant(1), constant(())
