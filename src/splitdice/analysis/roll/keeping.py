"""What a strategy keeps from one roll, by whichever exact method suits the pool."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from splitdice.analysis.roll.dividers import Divider, kept_after_cut
from splitdice.analysis.roll.highest import favoured_among_highest, highest_totals
from splitdice.analysis.roll.hit_pools import colour_blind_reds, hits_and_reds
from splitdice.analysis.roll.menus import Weighted, kept_readings
from splitdice.analysis.roll.rolls import listable
from splitdice.analysis.roll.strategy import Strategy
from splitdice.dice.leans import Lean
from splitdice.dice.split_only import Reading
from splitdice.errors import LimitError
from splitdice.mechanics import split_only
from splitdice.rulebook.rules import Rules

_SWEPT_PIPS = 3_000
"""The most kept dice times sides whose totals are swept."""


@dataclass(frozen=True)
class Kept:
    measure: Weighted[int]
    """What the bands read: hits where the game counts them, and otherwise the total."""
    reds: Weighted[int]
    readings: Weighted[Reading] | None = None
    """Everything about the keep, unless the pool was swept."""

    @property
    def leans(self) -> dict[Lean, Fraction]:
        found = self.readings.by(lambda reading: reading.lean).chances() if self.readings else {}
        return {lean: chance for lean, chance in found.items() if lean}


def kept(rules: Rules, strategy: Strategy, divider: Divider | None = None) -> Kept:
    rule = rules.dice
    if divider:
        return _of_readings(rules, kept_after_cut(rules, strategy, divider))
    if rule.keep == 2 and not (rule.hit and rule.pool.size > 4):
        return _of_readings(rules, kept_readings(rules, strategy))
    needs_faces = rule.keep == 2 or not rule.hit or rules.per_pip or rules.per_hit
    if needs_faces and listable(rule.pool, rule.keep):
        return _of_readings(rules, kept_readings(rules, strategy))
    if rule.hit:
        return Kept(*hits_and_reds(rules, strategy))
    return _highest(rules, strategy)


def mean(distribution: Weighted[int]) -> Fraction:
    pips = sum(value * weight for value, weight in distribution.weights.items())
    return Fraction(pips, distribution.denominator)


def track_changes(rules: Rules, keeps: Kept) -> dict[str, Fraction]:
    """Each track's mean change in a roll, before its bounds. Empty if the sweep cannot tell."""
    changes = dict.fromkeys(rules.tracks, Fraction(0))
    if keeps.readings:
        sums: Counter[tuple[str, int]] = Counter()
        for reading, weight in keeps.readings.weights.items():
            effects = split_only.effects(rules, reading)
            for effect in effects:
                for name, change in effect.items():
                    sums[name, len(effects)] += change * weight
        for (name, alternatives), total in sums.items():
            changes[name] += Fraction(total, alternatives * keeps.readings.denominator)
        return changes
    if rules.per_pip or rules.per_hit or rules.score:
        return {}
    reds = mean(keeps.reds)
    for force, effect in rules.per_die.items():
        dice = reds if force == "red" else 0 if rules.dice.plain else rules.dice.keep - reds
        for name, change in effect.items():
            changes[name] += change * dice
    return changes


def _of_readings(rules: Rules, readings: Weighted[Reading]) -> Kept:
    measure = readings.by(lambda reading: reading.hits if rules.dice.hit else reading.total)
    return Kept(measure, readings.by(lambda reading: reading.red.dice), readings)


def _highest(rules: Rules, strategy: Strategy) -> Kept:
    """A big keep read by its total, which can be swept when it is the highest dice."""
    rule, wishes = rules.dice, strategy.deciding
    if wishes[:1] not in ((), ("total",)) or rule.keep * rule.sides > _SWEPT_PIPS:
        raise LimitError(
            f"Keeping {rule.keep} of {rule.pool} with {rule.sides} sides has too many rolls to "
            "list. Such a pool is solved for a strategy that starts with total or random, while "
            f"kept dice times sides is at most {_SWEPT_PIPS:,}. Otherwise estimate with simulate."
        )
    totals = highest_totals(rule.pool.size if wishes else rule.keep, rule.keep, rule.sides)
    colour = next((wish for wish in wishes if wish in ("red", "blue")), None)
    if colour is None or rule.plain:
        return Kept(Weighted.of(totals), colour_blind_reds(rules))
    counts = (rule.red, rule.blue) if colour == "red" else (rule.blue, rule.red)
    favoured = favoured_among_highest(*counts, rule.keep, rule.sides)
    reds = favoured if colour == "red" else favoured[::-1]
    return Kept(Weighted.of(totals), Weighted.of(dict(enumerate(reds))))
