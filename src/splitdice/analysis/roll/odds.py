"""The exact odds of one roll under a strategy, and what loyalty to a colour costs."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import product
from operator import itemgetter
from typing import TypeAlias, TypeVar

from splitdice.analysis.roll.dividers import Divider, lean_menus_after_cut, parse_divider
from splitdice.analysis.roll.keeping import Kept, kept, mean, track_changes
from splitdice.analysis.roll.menus import Weighted, kept_readings, lean_menus
from splitdice.analysis.roll.pools import pool_notation, with_pool
from splitdice.analysis.roll.strategy import Strategy, parse_strategy
from splitdice.dice.leans import LEANS
from splitdice.errors import LimitError, UnreadableError
from splitdice.rulebook.rules import Rules

T = TypeVar("T", bound=Hashable)
Side: TypeAlias = tuple[Rules, Strategy]
"""One side of an opposed roll: the rules with its pool, and its strategy."""

_OPPOSED_PAIRS = 500_000
_RED_TO_BLUE = (
    "red,total",
    "success,red",
    "total,red",
    "total",
    "total,blue",
    "success,blue",
    "blue,total",
)


@dataclass(frozen=True, kw_only=True)
class Price:
    """What one strategy gets from a roll, and which way it is carried."""

    strategy: str
    success: Fraction
    mean: Fraction
    """The mean total, or the mean hits where the game counts hits."""
    drift: Fraction
    """Blue points less red points in a roll. For keeps with no lean, blue dice less red dice."""
    tracks: dict[str, Fraction]
    """Each track's mean change in a roll, before its bounds."""


@dataclass(frozen=True, kw_only=True)
class Opposed:
    """One roll against another."""

    pool: str
    strategy: str
    measure: str
    """What is compared: `total`, `hits`, or in a duel the `wounds` that each deals."""
    win: Fraction
    draw: Fraction
    lose: Fraction
    margin: dict[int, Fraction]
    """The chance of each lead over the opponent."""
    dealt: dict[int, Fraction]
    taken: dict[int, Fraction]
    """Wounds, in a duel."""


@dataclass(frozen=True, kw_only=True)
class Odds:
    """One roll under one strategy. A distribution that the roll does not have is empty."""

    strategy: str
    pool: str
    keep: int
    divider: Divider | None
    total: dict[int, Fraction]
    lean: dict[str, Fraction]
    hits: dict[int, Fraction]
    reds: dict[int, Fraction]
    """The number of red dice kept."""
    bands: dict[str, Fraction]
    success: Fraction
    mean: Fraction
    """The mean total, or the mean hits where the game counts hits."""
    temptation: dict[str, Fraction]
    """By loyalty: the share of rolls on which every keep that succeeds leans the other way."""
    opposed: Opposed | None
    _rules: Rules = field(repr=False, compare=False)

    @cached_property
    def loyalty(self) -> list[Price]:
        """The price of loyalty: this strategy and the usual ones, from reddest to bluest."""
        return price_of_loyalty(self._rules, parse_strategy(self.strategy), self.divider)


def roll_odds(
    rules: Rules,
    strategy: Strategy,
    divider: str | None = None,
    against: Side | None = None,
) -> Odds:
    """The odds of the rules' own roll. `pools.with_pool` makes the rules for another."""
    rule, cutter = rules.dice, parse_divider(divider, rules)
    keeps = kept(rules, strategy, cutter)
    totals = None if rule.hit else keeps.measure
    if keeps.readings and rule.keep == 2:
        totals = keeps.readings.by(lambda reading: reading.total)
    leans, bands = keeps.leans, _bands(rules, keeps.measure)
    return Odds(
        strategy=str(strategy),
        pool=pool_notation(rule.pool),
        keep=rule.keep,
        divider=cutter,
        total=_spread(totals, rule.keep, rule.keep * rule.sides) if totals else {},
        lean={lean: leans.get(lean, Fraction(0)) for lean in LEANS if leans},
        hits=_spread(keeps.measure, 0, rule.keep) if rule.hit else {},
        reds={} if rule.plain else _spread(keeps.reds, 0, rule.keep),
        bands=bands,
        success=_success(rules, keeps.measure),
        mean=mean(keeps.measure),
        temptation=_temptation(rules, cutter) if leans else {},
        opposed=_opposed((rules, strategy), against, cutter) if against else None,
        _rules=rules,
    )


def price_of_loyalty(
    rules: Rules, strategy: Strategy | None = None, divider: Divider | None = None
) -> list[Price]:
    """The usual strategies and `strategy`, reddest first. Any past the budget is left out."""
    rule, prices = rules.dice, []
    if not (rule.red and rule.blue):
        return []
    names = [name for name in _RED_TO_BLUE if rules.can_succeed or "success" not in name]
    if rule.hit:
        names += ["hits,red", "hits,blue"]
    for name in dict.fromkeys([*names, str(strategy or "total")]):
        with suppress(LimitError):
            keeps = kept(rules, parse_strategy(name), divider or parse_divider(None, rules))
            prices.append(
                Price(
                    strategy=name,
                    success=_success(rules, keeps.measure),
                    mean=mean(keeps.measure),
                    drift=_drift(rules, keeps),
                    tracks=track_changes(rules, keeps),
                )
            )
    return sorted(prices, key=lambda price: price.drift)


def opponent(
    rules: Rules, strategy: Strategy, pool: str | None, its_strategy: str | None
) -> Side | None:
    """The other side of an opposed roll. It plays `strategy` too, unless given its own."""
    if pool is None:
        if its_strategy is not None:
            raise UnreadableError("The opponent has a strategy but no dice. Give its pool too.")
        return None
    if its_strategy is not None:
        strategy = parse_strategy(its_strategy, rules)
    return with_pool(rules, pool), strategy


def _spread(distribution: Weighted[int], low: int, high: int) -> dict[int, Fraction]:
    weights, denominator = distribution.weights, distribution.denominator
    return {value: Fraction(weights.get(value, 0), denominator) for value in range(low, high + 1)}


def _bands(rules: Rules, measure: Weighted[int]) -> dict[str, Fraction]:
    weights = dict.fromkeys((band.name for band in rules.bands), 0)
    for band in rules.bands:
        weights[band.name] += _within(measure, band.low, band.high)
    return {name: Fraction(weight, measure.denominator) for name, weight in weights.items()}


def _success(rules: Rules, measure: Weighted[int]) -> Fraction:
    weight = sum(_within(measure, band.low, band.high) for band in rules.bands if band.success)
    return Fraction(weight, measure.denominator)


def _within(measure: Weighted[int], low: int, high: int) -> int:
    return sum(weight for value, weight in measure.weights.items() if low <= value <= high)


def _drift(rules: Rules, keeps: Kept) -> Fraction:
    if leans := keeps.leans:
        points = ((LEANS.index(lean) - 2) * chance for lean, chance in leans.items())
        return sum(points, Fraction(0))
    return rules.dice.keep - 2 * mean(keeps.reds)


def _temptation(rules: Rules, divider: Divider | None) -> dict[str, Fraction]:
    try:
        menus = lean_menus_after_cut(rules, divider) if divider else lean_menus(rules)
    except LimitError:
        return {}
    # The colours that the successful keeps lean to, with "tie" for neither.
    winning = menus.by(
        lambda menu: frozenset(str(lean).partition("-")[0] for lean, success in menu if success)
    ).chances()
    return {
        loyalty: winning.get(frozenset({other}), Fraction(0))
        for loyalty, other in (("red", "blue"), ("blue", "red"))
    }


def _opposed(us: Side, them: Side, divider: Divider | None) -> Opposed:
    rules, duel = us[0], us[0].flow == "duel"
    if duel:
        ours, theirs = (
            kept_readings(*side).by(lambda reading: (reading.red.hits, reading.blue.hits))
            for side in (us, them)
        )
        scores = _together(ours, theirs).by(_wounds)
    else:
        scores = _together(kept(*us, divider).measure, kept(*them, divider).measure)
    margin = scores.by(lambda pair: pair[0] - pair[1])
    low, high = min(margin.weights), max(margin.weights)
    return Opposed(
        pool=pool_notation(them[0].dice.pool),
        strategy=str(them[1]),
        measure="wounds" if duel else "hits" if rules.dice.hit else "total",
        win=Fraction(_within(margin, 1, high), margin.denominator),
        draw=Fraction(_within(margin, 0, 0), margin.denominator),
        lose=Fraction(_within(margin, low, -1), margin.denominator),
        margin=_spread(margin, low, high),
        dealt=_spread(scores.by(itemgetter(0)), 0, rules.dice.keep) if duel else {},
        taken=_spread(scores.by(itemgetter(1)), 0, them[0].dice.keep) if duel else {},
    )


def _together(first: Weighted[T], second: Weighted[T]) -> Weighted[tuple[T, T]]:
    if len(first.weights) * len(second.weights) > _OPPOSED_PAIRS:
        raise LimitError(
            f"These two rolls can fall in more than {_OPPOSED_PAIRS:,} ways together. "
            "Keep fewer dice, or use smaller ones."
        )
    pairs = product(first.weights.items(), second.weights.items())
    weights = {(one, two): ways * more for (one, ways), (two, more) in pairs}
    return Weighted(weights, first.denominator * second.denominator)


def _wounds(hits: tuple[tuple[int, int], tuple[int, int]]) -> tuple[int, int]:
    (attack, defence), (their_attack, their_defence) = hits
    return max(0, attack - their_defence), max(0, their_attack - defence)
