"""The highest dice of a big pool, counted a face at a time. Weights sum to `sides ** dice`."""

from functools import lru_cache
from itertools import accumulate, pairwise, repeat
from math import comb
from operator import add, mul, sub

from splitdice.analysis.progress import tracked


def highest_totals(dice: int, keep: int, sides: int) -> dict[int, int]:
    """The weight of each sum of the highest `keep` dice.

    For each lowest kept face, the dice above it are a polynomial in the pips that they add.
    """
    weights = [0] * (keep * sides + 1)
    for face in tracked(range(1, sides + 1)):
        room = sides - face
        extra = [0]
        for above in reversed(range(keep if room else 1)):
            rest = dice - above
            level = range(keep - above, rest + 1)
            ways = sum(comb(rest, n) * (face - 1) ** (rest - n) for n in level)
            extra = _with_a_die(extra, room)[: (keep - 1 - above) * room + 1]
            extra[0] += comb(dice, above) * ways
        sums = slice(keep * face, keep * face + len(extra))
        weights[sums] = map(add, weights[sums], extra)
    return dict(enumerate(weights))


def all_totals(dice: int, sides: int) -> dict[int, int]:
    weights = [1]
    for _ in tracked(range(dice)):
        weights = _with_a_die(weights, sides)
    return dict(enumerate(weights))


def _with_a_die(weights: list[int], sides: int) -> list[int]:
    """The weights of each sum, with one more die. That is a moving sum."""
    running = list(accumulate([0, *weights, *repeat(0, sides)]))
    return [*running[:sides], *map(sub, running[sides:], running)]


def favoured_among_highest(favoured: int, others: int, keep: int, sides: int) -> list[int]:
    """The weight of each count of favoured dice in the highest `keep`, when they win ties.

    At least n are kept just when the nth highest of them is no lower than the other die that
    it would push out.
    """
    everything = sides ** (favoured + others)
    ours, theirs = _lower_than(favoured, sides), _lower_than(others, sides)
    at_least = []
    for count in range(keep + 2):
        if count > min(keep, favoured):
            at_least.append(0)
        elif count == 0 or keep - count >= others:
            at_least.append(everything)
        else:
            on_face = map(sub, ours[count - 1][1:], ours[count - 1])
            at_least.append(sum(map(mul, on_face, theirs[keep - count][1:])))
    return [more - fewer for more, fewer in pairwise(at_least)]


@lru_cache(maxsize=256)
def _lower_than(dice: int, sides: int) -> list[tuple[int, ...]]:
    """By n and then by face from 0: the rolls with at most n dice above that face."""
    ways = [comb(dice, above) for above in range(dice)]
    by_face = []
    for face in range(sides + 1):
        above = accumulate(repeat(sides - face, dice), mul, initial=1)
        rest = reversed([*accumulate(repeat(face, dice), mul)])
        by_face.append(accumulate(map(mul, map(mul, ways, above), rest)))
    return list(zip(*by_face, strict=True))
