"""Every roll of a small pool as one array. Dice of a colour are taken in sorted order."""

from itertools import combinations, combinations_with_replacement
from math import comb, factorial, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitdice.dice.split_only import Pool, Reading, Share, reading_of
from splitdice.errors import LimitError

KEEPS_LISTED = 12_000_000
"""The most rolls times physical keeps that are ever listed."""
_HANDS_LISTED = 200_000


class Rolls(NamedTuple):
    """A row of `offers` is a roll, and holds the index in `readings` of each physical keep."""

    readings: list[Reading]
    offers: NDArray[np.int32]
    weights: NDArray[Any]


def listable(pool: Pool, keep: int) -> bool:
    hands = [comb(count + pool.sides - 1, count) for count in pool.counts.values()]
    return max(hands) <= _HANDS_LISTED and prod(hands) * comb(pool.size, keep) <= KEEPS_LISTED


def all_rolls(pool: Pool, keep: int, hit: int | None = None) -> Rolls:
    """The rolls of `pool`, with weights that sum to `sides ** size`."""
    if not listable(pool, keep):
        raise LimitError(
            f"Keeping {keep} of {pool} with {pool.sides} sides gives too many rolls to list. "
            "Use fewer or smaller dice, or estimate with simulate."
        )
    others = pool.blue + pool.plain
    kind = np.int64 if pool.sides**pool.size < 2**63 else object
    red_hands, red_weights = _hands(pool.red, pool.sides)
    other_hands, other_weights = _hands(others, pool.sides)
    readings: list[Reading] = []
    columns = []
    for reds in range(max(0, keep - others), min(keep, pool.red) + 1):
        red_shares, red = _shares(red_hands, reds, hit)
        other_shares, other = _shares(other_hands, keep - reds, hit)
        index = len(readings) + red[:, None, :, None] * len(other_shares) + other[None, :, None, :]
        columns.append(index.reshape(len(red) * len(other), -1))
        readings += [
            reading_of(one, two, plain=bool(pool.plain))
            for one in red_shares
            for two in other_shares
        ]
    weights = np.outer(np.array(red_weights, kind), np.array(other_weights, kind))
    return Rolls(readings, np.hstack(columns), weights.ravel())


def _hands(count: int, sides: int) -> tuple[NDArray[np.int32], list[int]]:
    """Each sorted roll of `count` like dice, and the number of orders it can fall in."""
    hands = list(combinations_with_replacement(range(1, sides + 1), count))
    orders = [
        factorial(count) // prod(factorial(hand.count(face)) for face in set(hand))
        for hand in hands
    ]
    return np.array(hands, np.int32), orders


def _shares(
    hands: NDArray[np.int32], taken: int, hit: int | None
) -> tuple[list[Share], NDArray[np.int32]]:
    """The shares that `taken` dice can make, and which one each choice from each hand makes."""
    choices = np.array(list(combinations(range(hands.shape[1]), taken)), np.intp)
    worth = hands * (taken + 1) + (hands >= hit if hit else 0)
    codes = np.zeros((len(hands), len(choices)), np.int32)
    for column in choices.T:
        codes += worth[:, column]
    seen = np.bincount(codes.ravel()) > 0
    shares = [Share(taken, *divmod(code, taken + 1)) for code in seen.nonzero()[0].tolist()]
    return shares, (seen.cumsum(dtype=np.int32) - 1)[codes]
