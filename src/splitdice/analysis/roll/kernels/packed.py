"""One sum or count of dice of any kinds, or of the highest or lowest of them.

A distribution is a polynomial, with its weights packed side by side in one big integer. So adding
dice is multiplying integers.
"""

from collections.abc import Mapping, Sequence
from math import comb, prod
from operator import mul

from splitdice.analysis.roll.jobs import Method
from splitdice.analysis.roll.weights import Weighted
from splitdice.dice.pool import Pool
from splitdice.rulebook.expressions.functions import FUNCTIONS
from splitdice.rulebook.expressions.tree import Expr

_Kinds = Sequence[tuple[Mapping[int, int], int]]
"""The weights of each group's faces, and the number of its dice."""


def added_up(pool: Pool, feature: Expr, bonus: int) -> Method[Weighted[int]] | None:
    """The feature plus `bonus`, when the whole pool is kept."""
    if feature.op not in ("sum", "count"):
        return None
    dice, *ends = feature.args
    every, *wanted = dice.args if dice.op in ("highest", "lowest") else [dice]
    if every.op != "kept" or any(one.fixed is None for one in (*ends, *wanted)):
        return None
    kinds = [(g.weights, g.count) for g in pool.groups if g.count and g.name in every.value]
    size = sum(count for _, count in kinds)
    if (keep := min([size, *(one.value for one in wanted)])) < 1:
        return None
    faces = sorted({face for die, _ in kinds for face in die}, reverse=dice.op == "highest")
    run, bounds = FUNCTIONS[feature.op].run, [end.value for end in ends]
    worths = {face: run((face,), *bounds) for face in faces}
    low, rolls = min(worths.values()), prod(sum(die.values()) ** count for die, count in kinds)
    totals, width = keep * (max(worths.values()) - low) + 1, rolls.bit_length() // 8 + 1

    def work() -> Weighted[int]:
        shifts = {face: (worth - low) * width * 8 for face, worth in worths.items()}
        if keep < size:
            packed = _firsts(kinds, shifts, keep)
        else:
            packed = prod(sum(n << shifts[f] for f, n in die.items()) ** k for die, k in kinds)
        data = packed.to_bytes(totals * width, "little")
        weights = (
            int.from_bytes(data[n : n + width], "little") for n in range(0, len(data), width)
        )
        return Weighted.of(dict(enumerate(weights, keep * low + bonus)))

    products = len(kinds) * (len(faces) * keep**2 if keep < size else 2)
    each = 1 + int((min(totals * width, 2**40) / 100) ** 1.6)
    return Method(products * each + totals * (1 + len(faces) // 8), work)


def _firsts(kinds: _Kinds, shifts: Mapping[int, int], keep: int) -> int:
    """The first `keep` dice, with faces in the order of `shifts`.

    A face is the last one kept when too few dice come before it, but not too few once it is
    counted as well. Either way, it fills the places that are left.
    """
    passed, rest = [0] * len(kinds), [sum(die.values()) for die, _ in kinds]

    def too_few() -> list[int]:
        """By the number of dice that show a face passed so far: what they come to."""
        series = [1] + [0] * (keep - 1)
        for (_, count), one, other in zip(kinds, passed, rest, strict=True):
            own = [comb(count, n) * other ** max(0, count - n) * one**n for n in range(keep)]
            series = [sum(map(mul, series, own[n::-1])) for n in range(keep)]
        return series

    packed, before = 0, too_few()
    for face, shift in shifts.items():
        for place, (die, _) in enumerate(kinds):
            passed[place] += die.get(face, 0) << shift
            rest[place] -= die.get(face, 0)
        after = too_few()
        packed += sum((before[n] - after[n]) << shift * (keep - n) for n in range(keep))
        before = after
    return packed
