"""Distributions in whole numbers, so that every chance is exact."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T", bound=Hashable)
K = TypeVar("K", bound=Hashable)


class Weighted(Struct, Generic[T], frozen=True):
    """Each outcome's chance is its weight over `denominator`."""

    weights: dict[T, int]
    denominator: int

    @classmethod
    def of(cls, weights: Mapping[T, int]) -> "Weighted[T]":
        """The distribution in lowest terms, without outcomes that never happen."""
        common = gcd(*weights.values())
        lowest = {outcome: weight // common for outcome, weight in weights.items() if weight}
        return cls(lowest, sum(lowest.values()))

    def by(self, key: Callable[[T], K]) -> "Weighted[K]":
        """The distribution of `key(outcome)`."""
        grouped: defaultdict[K, int] = defaultdict(int)
        for outcome, weight in self.weights.items():
            grouped[key(outcome)] += weight
        return Weighted.of(grouped)

    def chances(self) -> dict[T, Fraction]:
        return {outcome: Fraction(n, self.denominator) for outcome, n in self.weights.items()}


def mean(distribution: Weighted[int]) -> Fraction:
    summed = sum(value * weight for value, weight in distribution.weights.items())
    return Fraction(summed, distribution.denominator)


def spread(distribution: Weighted[int], listed: Iterable[int] | None = None) -> dict[int, Fraction]:
    """The chances from low to high. Those `listed` are there even if they never happen, and by
    default any in a short gap are."""
    weights, denominator = distribution.weights, distribution.denominator
    if listed is None:
        between = range(min(weights), max(weights))
        listed = between if len(between) < 4 * len(weights) else ()
    return {n: Fraction(weights.get(n, 0), denominator) for n in sorted({*weights, *listed})}


class Mixture(Generic[T]):
    """Weights that are each shared out among some outcomes. Like denominators are added first.

    >>> mixture = Mixture()
    >>> mixture.add(1, {"heads": 1, "tails": 1})
    >>> mixture.add(2, {"heads": 1})
    >>> mixture.weighted().weights
    {'heads': 5, 'tails': 1}
    """

    def __init__(self) -> None:
        self._by_denominator: dict[int, dict[T, int]] = defaultdict(lambda: defaultdict(int))

    def add(self, weight: int, ways: Mapping[T, int], over: int = 1) -> None:
        """Share `weight / over` among the outcomes, in proportion to their `ways`."""
        if len(ways) == 1:
            self.put(next(iter(ways)), weight, over)
            return
        common = gcd(*ways.values())
        shares = self._by_denominator[over * sum(ways.values()) // common]
        for outcome, count in ways.items():
            shares[outcome] += weight * (count // common)

    def put(self, outcome: T, weight: int, over: int = 1) -> None:
        self._by_denominator[over][outcome] += weight

    def scaled(self) -> tuple[dict[T, int], int]:
        """The weights as they were added, as whole numbers over one denominator."""
        scale = lcm(*self._by_denominator)
        weights: defaultdict[T, int] = defaultdict(int)
        for denominator, shares in self._by_denominator.items():
            factor = scale // denominator
            for outcome, share in shares.items():
                weights[outcome] += share * factor
        return dict(weights), scale

    def weighted(self) -> Weighted[T]:
        return Weighted.of(self.scaled()[0])
