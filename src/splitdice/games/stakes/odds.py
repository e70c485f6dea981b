"""The exact chance of each combination of outcomes."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from splitdice.games.stakes.attempt import Attempt
from splitdice.games.stakes.targets import Target

Combination: TypeAlias = tuple[int, ...]
"""The outcomes that happen together, by their places in the attempt."""
Odds: TypeAlias = dict[Combination, Fraction]

MOST_DICE = 8


def odds(attempt: Attempt, dice: int = 2, *, retry: bool = False) -> Odds:
    """Each combination that can happen, worst first, when the best two of `dice` d6 are kept.

    An attempt with a wandering outcome, or any with `retry`, is rolled until something happens.

    >>> from splitdice.games.stakes.attempt import bare_outcomes
    >>> odds(Attempt(bare_outcomes(["5+", "8-"])))
    {(1,): Fraction(1, 6), (0, 1): Fraction(5, 9), (0,): Fraction(5, 18)}
    """
    wandering = tuple(outcome.wandering for outcome in attempt.outcomes)
    found = _solved(attempt.targets, wandering, dice, retry)
    return {key: found[key] for key in worst_first(attempt, set(found))}


def chance_of(place: int, chances: Odds) -> Fraction:
    """The chance of one outcome, whatever comes with it."""
    return sum((p for combination, p in chances.items() if place in combination), Fraction(0))


def worst_first(attempt: Attempt, combinations: set[Combination]) -> list[Combination]:
    def merit(combination: Combination) -> tuple[int, int, Combination]:
        good = sum(attempt.outcomes[place].side == "good" for place in combination)
        return good, good - len(combination), combination

    return sorted(combinations, key=merit)


@lru_cache(maxsize=MOST_DICE)
def total_weights(dice: int) -> Counter[int]:
    """In how many of the rolls of `dice` d6 the best two make each total."""
    weights: Counter[int] = Counter()
    for top in range(1, 7):
        below = top - 1
        weights[2 * top] += top**dice - below**dice - dice * below ** (dice - 1)
        for second in range(1, top):
            weights[top + second] += dice * (second ** (dice - 1) - (second - 1) ** (dice - 1))
    return weights


@lru_cache(maxsize=512)
def _solved(
    targets: tuple[Target, ...], wandering: tuple[bool, ...], dice: int, retry: bool
) -> Odds:
    if not any(wandering):
        weights = _one_roll(targets, dice)
        # Retries of one unchanging roll end on whatever can happen, if anything can.
        if retry and set(weights) != {()}:
            del weights[()]
        return {key: Fraction(weight, weights.total()) for key, weight in weights.items()}

    # A rising target reaches 12 in the end, so the chance of yet another retry falls to nothing.
    ended: Counter[Combination] = Counter()
    going_on = 1
    while going_on:
        weights = _one_roll(targets, dice)
        nothing = weights.pop((), 0)
        ended = Counter({key: weight * 6**dice for key, weight in ended.items()})
        ended.update({key: weight * going_on for key, weight in weights.items()})
        going_on *= nothing
        targets = tuple(map(Target.moved, targets, wandering))
    return {key: Fraction(weight, ended.total()) for key, weight in ended.items()}


def _one_roll(targets: tuple[Target, ...], dice: int) -> Counter[Combination]:
    weights: Counter[Combination] = Counter()
    for total, weight in total_weights(dice).items():
        weights[tuple(n for n, target in enumerate(targets) if target.happens(total))] += weight
    return weights
