"""Every operator and function: what it takes, what it gives, and how large that can be."""

import operator
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

from splitdice import limits
from splitdice.rulebook.expressions import pools
from splitdice.rulebook.expressions.pools import Faces

Type: TypeAlias = Literal["number", "dice", "word"]


class Span(NamedTuple):
    """The least and the greatest that a number can be. For dice, those of any one face."""

    low: int
    high: int
    fewest: int = 0
    most: int = 0
    """How many dice there can be."""


class Function(NamedTuple):
    takes: str
    """What its arguments may be: N is a number, D dice, W a word, and NN+ two numbers or more."""
    run: Callable[..., Any]
    """Its value, from numbers, words, and dice as tuples of faces."""
    span: Callable[..., Span]
    """Bounds on its value, from those of its arguments. They may be loose, but never too tight."""
    usage: str = ""
    """How it is called. An operator has none."""
    about: str = ""
    gives: Type = "number"

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    def accepts(self, types: str) -> bool:
        return ("NN+" if len(types) > 1 and not types.strip("N") else types) in self.takes.split(
            "|"
        )


def either(*spans: Span) -> Span:
    lows, highs, fewests, mosts = zip(*spans, strict=True)
    return Span(min(lows), max(highs), min(fewests), max(mosts))


def _truth(*_: Span) -> Span:
    return Span(0, 1)


def _corners(operate: Callable[[int, int], int]) -> Callable[[Span, Span], Span]:
    def span(left: Span, right: Span) -> Span:
        values = [operate(one, other) for one in left[:2] for other in right[:2]]
        return Span(min(values), max(values))

    return span


def _sum_span(dice: Span) -> Span:
    return _corners(operator.mul)(dice, Span(dice.fewest, dice.most))


def _face_span(dice: Span) -> Span:
    return Span(*dice[:2]) if dice.fewest else Span(min(dice.low, 0), max(dice.high, 0))


def _some_span(dice: Span, count: Span) -> Span:
    fewest, most = min(dice.fewest, max(count.low, 0)), min(dice.most, max(count.high, 0))
    return Span(dice.low, dice.high, fewest, most)


def _fewer_span(dice: Span, *_: Span) -> Span:
    return dice._replace(fewest=0)


def _joined_span(left: Span, right: Span) -> Span:
    return Span(*either(left, right)[:2], left.fewest + right.fewest, left.most + right.most)


def _each_end(extreme: Callable[..., int]) -> Callable[..., Span]:
    return lambda *spans: Span(extreme(s.low for s in spans), extreme(s.high for s in spans))


def _count(faces: Faces, low: int | None = None, high: int | None = None) -> int:
    if low is None:
        return len(faces)
    found, high = 0, low if high is None else high
    for face in faces:
        found += low <= face <= high
    return found


def _comparison(compare: Callable[[Any, Any], bool], takes: str = "NN") -> Function:
    return Function(takes, lambda left, right: 1 if compare(left, right) else 0, _truth)


FUNCTIONS: dict[str, Function] = {
    "+": Function("NN", operator.add, _corners(operator.add)),
    "-": Function("NN", operator.sub, _corners(operator.sub)),
    "*": Function("NN", operator.mul, _corners(operator.mul)),
    "//": Function("NN", operator.floordiv, _corners(operator.floordiv)),
    "%": Function("NN", operator.mod, lambda _, divisor: Span(0, divisor.high - 1)),
    "negative": Function("N", operator.neg, lambda span: Span(-span.high, -span.low)),
    "==": _comparison(operator.eq, "NN|WW"),
    "!=": _comparison(operator.ne, "NN|WW"),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "in": _comparison(lambda word, picked: word in picked.split("+"), "WW"),
    "and": Function("NN+", lambda *tests: int(all(tests)), _truth),
    "or": Function("NN+", lambda *tests: int(any(tests)), _truth),
    "not": Function("N", lambda test: int(not test), _truth),
    "if": Function(
        "NNN|NDD|NWW", lambda test, yes, no: yes if test else no, lambda _, *ways: either(*ways)
    ),
    "together": Function("DD", operator.add, _joined_span, gives="dice"),
    "without": Function("DD", pools.less, _fewer_span, gives="dice"),
    "sum": Function("D", sum, _sum_span, "sum(D)", "the faces added up"),
    "highest face": Function(
        "D",
        lambda faces: int(max(faces, default=0)),
        _face_span,
        "max(D)",
        "the highest face, or 0",
    ),
    "lowest face": Function(
        "D", lambda faces: int(min(faces, default=0)), _face_span, "min(D)", "the lowest face, or 0"
    ),
    "count": Function(
        "D|DN|DNN",
        _count,
        lambda dice, *ends: Span(0 if ends else dice.fewest, dice.most),
        "count(D), count(D, FACE) or count(D, LOW, HIGH)",
        "how many dice there are, or show that face, or show LOW to HIGH",
    ),
    "symbols": Function(
        "DW",
        pools.symbols,
        lambda dice, _: Span(0, dice.most * limits.SIDES),
        "count(D, 'SYMBOL')",
        "how many of that symbol the faces show",
    ),
    "showing": Function(
        "DN|DNN",
        pools.showing,
        _fewer_span,
        "showing(D, FACE) or showing(D, LOW, HIGH)",
        "the dice that show that face, or LOW to HIGH",
        "dice",
    ),
    "width": Function(
        "D|DN",
        lambda *given: pools.best_set(*given)[0],
        lambda dice, *_: Span(0, dice.most),
        "width(D) or width(D, N)",
        "how many dice are in the best or Nth best set of equal faces, or 0. A set is two or "
        "more, and the best is the widest and then the highest",
    ),
    "height": Function(
        "D|DN",
        lambda *given: pools.best_set(*given)[1],
        lambda dice, *_: _face_span(_fewer_span(dice)),
        "height(D) or height(D, N)",
        "the face of that set, or 0",
    ),
    "compare": Function(
        "DD",
        pools.compare,
        lambda *_: Span(-1, 1),
        "compare(D, E)",
        "1 if D has the higher dice, -1 if E has, or else 0. On a tie the next highest decide",
    ),
    "groups": Function(
        "DN",
        pools.groups,
        lambda dice, _: Span(0, dice.most),
        "groups(D, N)",
        "the most groups that the dice can make, each adding up to N or more",
    ),
    "alike": Function(
        "D",
        lambda faces: max(Counter(map(int, faces)).values(), default=0),
        lambda dice: Span(min(dice.fewest, 1), dice.most),
        "alike(D)",
        "the size of the largest set of equal faces",
    ),
    "highest": Function(
        "DN",
        lambda faces, count: tuple(sorted(faces, reverse=True)[: max(count, 0)]),
        _some_span,
        "highest(D, N)",
        "the N highest dice",
        "dice",
    ),
    "lowest": Function(
        "DN",
        lambda faces, count: tuple(sorted(faces)[: max(count, 0)]),
        _some_span,
        "lowest(D, N)",
        "the N lowest dice",
        "dice",
    ),
    "max": Function("NN+", max, _each_end(max), "max(A, B, ...)", "the greatest number"),
    "min": Function("NN+", min, _each_end(min), "min(A, B, ...)", "the least number"),
    "abs": Function(
        "N",
        abs,
        lambda span: Span(max(span.low, -span.high, 0), max(-span.low, span.high)),
        "abs(A)",
        "the number without its sign",
    ),
    "pick": Function(
        "NN+",
        lambda place, *values: values[min(max(place, 1), len(values)) - 1],
        lambda _, *spans: either(*spans),
        "pick(I, A, B, ...)",
        "the I-th of the rest, counting from 1 and stopping at the ends of the list",
    ),
}
"""By operation. Two may share a name if they take different arguments, as the two `max` do."""

LEFT = Function(
    "D", tuple, either, "left(D)", "the dice of those groups that were not kept", "dice"
)
"""It names dice rather than working on them, so the parser deals with it."""
