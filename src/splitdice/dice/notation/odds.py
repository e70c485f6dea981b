"""The exact odds of a formula, in whole numbers and with no heavy import."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from math import comb, gcd, lcm, prod
from operator import add
from typing import Any, TypeAlias

from splitdice.dice.notation import budgets
from splitdice.dice.notation.tree import (
    Counting,
    Formula,
    Node,
    Operation,
    Several,
    Term,
    operate,
)
from splitdice.errors import LimitError

Weights: TypeAlias = Mapping[Any, int]
"""How often each value comes, out of them all. They may be shared, so none is ever changed."""
Kinds: TypeAlias = Sequence[tuple[Weights, int]]
"""Dice of several kinds, and how many there are of each."""

_STEPS = 20_000_000
"""The budget, in steps of a product of small numbers."""
_MOST_TOTALS = 100_000
_DEEPEST = 100
_NEGLIGIBLE = 1e-14
"""The most that one term's odds may lose by not following explosions for ever."""


def weights_of(formula: Formula) -> dict[int, int]:
    """How often each total comes, lowest first.

    >>> from splitdice.dice.notation.grammar import read_formula
    >>> weights_of(read_formula("2d4kh1*10"))
    {10: 1, 20: 3, 30: 5, 40: 7}
    """
    return dict(part_weights(formula.root))


@lru_cache(maxsize=32)
def part_weights(node: Node) -> Weights:
    return _lowest_terms(_Weigher().total(node))


def die_weights(term: Term) -> Weights:
    """What one of a term's dice comes to, with its explosions added to it."""
    return _lowest_terms(_by(_Weigher().chain(term, int), term.bounded))


def notes_of(formula: Formula) -> Iterator[str]:
    """How it was read, and what its odds leave out."""
    yield from formula.notes
    if formula.repeats > 1:
        yield f"These are the odds of each one of the {formula.repeats} rolls."
    if lost := unfollowed(formula):
        yield f"The longest runs of explosions are cut short. They have a chance of {lost:.1g}."


def unfollowed(formula: Formula) -> float:
    """The most chance there is of a run of explosions longer than the odds follow."""
    endless = (term for term in formula.terms if term.exploding and not term.explodes_once)
    return min(1.0, sum(t.size * float(_explosion(t)) ** (_depth(t) + 1) for t in endless))


class _Weigher:
    def __init__(self) -> None:
        self._steps = 0

    def total(self, node: Node) -> Weights:
        match node:
            case Term():
                return self._term(node)
            case Several():
                return self._counted([(self.total(part), 1) for part in node.parts], node.counting)
            case Operation(op, (only,)):
                return _by(self.total(only), partial(operate, op))
            case Operation(op, (left, right)):
                return self._joined(self.total(left), self.total(right), partial(operate, op))
        return {node: 1}

    def chain(self, term: Term, worth: Callable[[int], Any]) -> Weights:
        """The sum of what a die and its explosions are each worth. The deepest does not explode."""
        throw, depth = _throw(term), _depth(term)
        rest: Weights = {}
        for level in range(depth, -1, -1):
            self._spend(len(throw) + len(term.exploding) * len(rest), rest)
            less, whole = term.penetrates and level > 0, sum(rest.values()) or 1
            chain: Counter[Any] = Counter()
            for face, ways in throw.items():
                own = worth(face - less)
                after = rest if rest and face in term.exploding else {0: whole}
                for more, often in after.items():
                    chain[own + more] += ways * often
            rest = chain
        return rest

    def _term(self, term: Term) -> Weights:
        counting = term.counting
        if term.compounds or not term.exploding:
            return self._counted([(_by(self.chain(term, int), term.bounded), term.size)], counting)
        if not counting.trims:
            one = self.chain(term, lambda value: counting.worth(term.bounded(value)))
            return self._added(one, term.size)
        hands = list(_exploded_hands(term))
        self._afford(sum(_ranking_cost(kinds, counting) for _, kinds in hands))
        return self._mixed([(chance, self._counted(kinds, counting)) for chance, kinds in hands])

    def _counted(self, kinds: Kinds, counting: Counting) -> Weights:
        size = sum(count for _, count in kinds)
        if len(counting.ranks(size)) < size:
            self._spend(_ranking_cost(kinds, counting))
            return _ranked([(die, count) for die, count in kinds if count], counting)
        sums = (self._added(_by(die, counting.worth), count) for die, count in kinds if count)
        return reduce(self._joined, sums, {0: 1})

    def _added(self, die: Weights, count: int) -> Weights:
        """The sum of so many like dice. Each weight of a power of a polynomial follows from
        the weights before it (J. C. P. Miller's recurrence)."""
        if count < 2 or len(die) == 1:
            return _by(die, lambda value: value * count)
        low, die = min(die), _lowest_terms(die)
        above = [(value - low, ways) for value, ways in die.items() if value > low]
        span = count * above[-1][0]
        _check_totals(span)
        self._spend(span * len(above), {0: sum(die.values()) ** count})
        power = [die[low] ** count]
        for n in range(1, span + 1):
            parts = ((count * k + k - n) * ways * power[n - k] for k, ways in above if k <= n)
            power.append(sum(parts) // (n * die[low]))
        return {low * count + n: ways for n, ways in enumerate(power) if ways}

    def _joined(self, left: Weights, right: Weights, join: Callable[..., Any] = add) -> Weights:
        self._spend(3 * len(left) * len(right), left, right)
        both: Counter[Any] = Counter()
        for one, ways in left.items():
            for other, more in right.items():
                both[join(one, other)] += ways * more
            _check_totals(len(both))
        return both

    def _mixed(self, shares: list[tuple[Fraction, Weights]]) -> Weights:
        units = [chance / sum(weights.values()) for chance, weights in shares]
        whole, mixed = lcm(*(unit.denominator for unit in units)), Counter[Any]()
        for unit, (_, weights) in zip(units, shares, strict=True):
            self._spend(len(weights), {0: whole})
            scale = int(unit * whole)
            mixed.update({value: ways * scale for value, ways in weights.items()})
        return mixed

    def _spend(self, steps: int, *handled: Weights) -> None:
        bits = sum(max(weights.values(), default=0).bit_length() for weights in handled)
        steps += steps * bits // 600
        self._afford(steps)
        self._steps += steps

    def _afford(self, steps: int) -> None:
        if self._steps + steps > _STEPS:
            raise LimitError(
                "These dice can be rolled, but they fall in too many ways to weigh. "
                "Use fewer or smaller dice, or keep or explode fewer."
            )


def _check_totals(count: int) -> None:
    if count > _MOST_TOTALS:
        raise LimitError(f"These dice have more than {_MOST_TOTALS:,} totals, too many to weigh.")


def _throw(term: Term) -> Weights:
    """The face that stands once any rerolls are over."""
    if not (term.rerolled and term.rerolls_once):
        return {face: 1 for face in term.faces if face not in term.rerolled}
    again, sides = len(term.rerolled), len(term.faces)
    return {face: again + (0 if face in term.rerolled else sides) for face in term.faces}


def _explosion(term: Term) -> Fraction:
    throw = _throw(term)
    return Fraction(sum(throw.get(face, 0) for face in term.exploding), sum(throw.values()))


def _depth(term: Term) -> int:
    """How many times in a row a die's explosion is followed."""
    if term.explodes_once or not term.exploding:
        return int(term.explodes_once)
    chance = float(_explosion(term))
    enough = (n for n in range(_DEEPEST) if term.size * chance ** (n + 1) < _NEGLIGIBLE)
    return next(enough, _DEEPEST)


def _exploded_hands(term: Term) -> Iterator[tuple[Fraction, Kinds]]:
    """The hands that separate explosions lead to, each with its chance.

    Once it is known how many dice exploded, those that did and those that did not are
    independent kinds of dice.
    """
    throw, chance, size = _throw(term), _explosion(term), term.size

    def kind(explodes: bool | None, less: int = 0) -> Weights:
        faces = {f: n for f, n in throw.items() if explodes in (None, f in term.exploding)}
        return _by(faces, lambda face: term.bounded(face - less))

    def further(dice: int) -> Iterator[tuple[int, Fraction]]:
        """How many explosions so many dice have between them. The last takes in all past it."""
        left, count = Fraction(1), 0
        while dice and count <= budgets.THROWS:
            share = comb(dice + count - 1, count) * chance**count * (1 - chance) ** dice
            if left - share < _NEGLIGIBLE:
                break
            yield count, share
            left, count = left - share, count + 1
        yield count, left

    if not (term.explodes_once or term.penetrates):
        for more, share in further(size):
            yield share, [(kind(False), size), (kind(True), more)]
        return
    for burst in range(size + 1):
        first = comb(size, burst) * chance**burst * (1 - chance) ** (size - burst)
        thrown = [(kind(False), size - burst), (kind(True), burst)]
        if not first:
            continue
        if term.explodes_once:
            yield first, [*thrown, (kind(None), burst)]
            continue
        for more, share in further(burst):
            yield first * share, [*thrown, (kind(False, 1), burst), (kind(True, 1), more)]


def _sweep(kinds: Kinds, counting: Counting) -> tuple[bool, range]:
    """Whether to go from the highest value down, and the kept places in that order."""
    size = sum(count for _, count in kinds)
    ranks = counting.ranks(size)
    falling = size - ranks.start <= ranks.stop
    return falling, range(size - ranks.stop, size - ranks.start) if falling else ranks


def _ranking_cost(kinds: Kinds, counting: Counting) -> int:
    _, places = _sweep(kinds, counting)
    worths = {counting.worth(value) for die, _ in kinds for value in die} or {0}
    sums = min(len(places) * (max(worths) - min(worths)), len(worths) ** max(len(places) - 1, 0))
    # A kind with one value is placed all at once.
    counts = [min(count, places.stop) + 1 if len(die) > 1 else 1 for die, count in kinds]
    states = min(prod(counts), comb(places.stop + len(kinds), len(kinds)))
    moves = sum(len(die) * count for (die, _), count in zip(kinds, counts, strict=True))
    return int(states * moves * (sums + 12) // 6)


def _ranked(kinds: Kinds, counting: Counting) -> Weights:
    """The total of the kept ranks. Dice are placed a value at a time, until those are filled."""
    falling, places = _sweep(kinds, counting)
    size, spare = sum(count for _, count in kinds), [sum(die.values()) for die, _ in kinds]
    turns = sorted(((v, n) for n, (die, _) in enumerate(kinds) for v in die), reverse=falling)
    waiting: Mapping[tuple[int, ...], Weights] = {tuple(count for _, count in kinds): {0: 1}}
    done: Counter[Any] = Counter()
    for value, n in turns:
        ways, worth = kinds[n][0][value], counting.worth(value)
        spare[n] -= ways
        after: defaultdict[tuple[int, ...], Counter[Any]] = defaultdict(Counter)
        for left, sums in waiting.items():
            placed, finishing = size - sum(left), 0
            for shown in range(left[n] + 1) if spare[n] else left[n : n + 1]:
                often = comb(left[n], shown) * ways**shown
                rest = (*left[:n], left[n] - shown, *left[n + 1 :])
                if placed + shown >= places.stop:
                    finishing += often * prod(map(pow, spare, rest))
                else:
                    gain = worth * max(0, placed + shown - max(placed, places.start))
                    _pour(after[rest], sums, gain, often)
            if finishing:
                _pour(done, sums, worth * (places.stop - max(placed, places.start)), finishing)
        waiting = after
    return done


def _pour(into: Counter[Any], sums: Weights, gain: Any, often: int) -> None:
    for total, ways in sums.items():
        into[total + gain] += ways * often


def _by(weights: Weights, change: Callable[[Any], Any]) -> Weights:
    changed: Counter[Any] = Counter()
    for value, ways in weights.items():
        changed[change(value)] += ways
    return changed


def _lowest_terms(weights: Weights) -> Weights:
    common = gcd(*weights.values())
    return {value: ways // common for value, ways in sorted(weights.items()) if ways}
