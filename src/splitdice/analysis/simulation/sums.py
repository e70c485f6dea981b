"""The best keep of a big roll, where each preference adds up something about every kept die.

The total, hits and the dice of a colour are such sums, and so is success if it turns on one.
Physical keeps that tie are equally likely, as they are when every keep is weighed.
"""

from collections.abc import Sequence
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from splitdice import limits
from splitdice.analysis.roll.strategies import Preference
from splitdice.dice.die import Dice, Die, ordered
from splitdice.mechanics.reading import band_for
from splitdice.mechanics.resolve import Situation, track_scope
from splitdice.rulebook.expressions.tree import Expr, call, constant, kept, name

_SUCCESS = name("success")
_LONGEST_SUM = 2_000
_MOST_CELLS = 3_000_000
_EXACT_IN_A_FLOAT = 2**52


class Sums:
    def __init__(
        self, now: Situation, before: list[Expr], measure: Expr | None, after: list[Expr]
    ) -> None:
        """`measure` is what the bands read, if success is preferred between the other sums."""
        self._count, self._measure = now.keep_count(now.pool.size), measure
        faces = [Die(group.name, face) for group in now.pool.groups for face in group.weights]
        self._after, self._after_span = _scores(after, faces, self._count)
        self._before, before_span = _scores(before, faces, self._count)
        self._pips, self._width = _scores([measure] if measure else [], faces, self._count)
        least = measure and min(faces, key=self._pips.__getitem__)
        lowest = measure.run({"kept": (least,) * self._count}) if measure else 0

        @cache
        def succeeds(pips: int) -> bool:
            band = band_for(now.move, lowest + pips, now.known)
            return band is not None and band.success

        self._succeeds = succeeds
        cells = now.pool.size * (self._count + 1) * self._width
        self.cost = now.pool.size * (20 if measure else 1) + (cells // 150 if measure else 0)
        self._is_small = not measure or (
            cells <= _MOST_CELLS and before_span * self._after_span < _EXACT_IN_A_FLOAT
        )

    @classmethod
    def fitting(cls, now: Situation, preferences: Sequence[Preference]) -> "Sums | None":
        """None unless the move and the preferences are of this kind."""
        move, count = now.move, now.keep_count(now.pool.size)
        if move.slots or count == now.pool.size:
            return None
        wishes = [one.measure for one in preferences if one.measure != _SUCCESS or move.can_succeed]
        at = (*wishes, _SUCCESS).index(_SUCCESS)
        spelling = _Spelling(now, count)
        before, after = ([*map(spelling.out, part)] for part in (wishes[:at], wishes[at + 1 :]))
        measure: Expr | None = spelling.out(name("hits" if move.hit else "total"))
        if at == len(wishes) or measure in before:
            before, measure, after = before + after, None, []
        parts = (part for band in move.bands for part in (band.low, band.high, band.test) if part)
        if measure and not all(part.names <= now.known.keys() for part in parts):
            return None
        if not all(map(_is_a_sum, [*before, *filter(None, [measure]), *after])):
            return None
        found = cls(now, before, measure, after)
        return found if found._is_small else None

    def keep(self, dice: Dice, chance: Random) -> Dice:
        if self._measure:
            return self._by_success(dice, chance)
        ranked = sorted(chance.sample(dice, len(dice)), key=lambda die: -self._before[die])
        return ordered(ranked[: self._count])

    def _by_success(self, dice: Dice, chance: Random) -> Dice:
        """Count the best keeps of each measure, draw a measure, and then trace back a keep."""
        scores = [self._before[die] * self._after_span + self._after[die] for die in dice]
        shape = (len(dice) + 1, self._count + 1, self._width)
        # By dice looked at, dice taken and pips: the best score, and the keeps that have it.
        best, ways = np.full(shape, -np.inf), np.zeros(shape)
        best[0, 0, 0], ways[0, 0, 0] = 0, 1
        for n, (die, score) in enumerate(zip(dice, scores, strict=True)):
            pips, short = self._pips[die], self._width - self._pips[die]
            best[n + 1], ways[n + 1] = best[n], ways[n]
            taking, leaving = best[n, :-1, :short] + score, best[n, 1:, pips:]
            np.maximum(taking, leaving, out=best[n + 1, 1:, pips:])
            ways[n + 1, 1:, pips:] *= leaving >= taking
            ways[n + 1, 1:, pips:] += ways[n, :-1, :short] * (taking >= leaving)
        count, pips = self._count, self._drawn_pips(best[-1, -1], ways[-1, -1], chance)
        keep = []
        for n in reversed(range(len(dice))):
            as_good = best[n, count, pips] == best[n + 1, count, pips]
            if not as_good or chance.random() >= ways[n, count, pips] / ways[n + 1, count, pips]:
                keep.append(dice[n])
                count, pips = count - 1, pips - self._pips[dice[n]]
        return ordered(keep)

    def _drawn_pips(
        self, best: NDArray[np.float64], ways: NDArray[np.float64], chance: Random
    ) -> int:
        ranks = {}
        for pips in np.isfinite(best).nonzero()[0].tolist():
            before, after = divmod(int(best[pips]), self._after_span)
            ranks[pips] = before, self._succeeds(pips), after
        top = max(ranks.values())
        liked: list[int] = [pips for pips, rank in ranks.items() if rank == top]
        return chance.choices(liked, ways[liked].tolist())[0]


class _Spelling:
    """Expressions in terms of the kept dice alone, as far as that goes."""

    def __init__(self, now: Situation, count: int) -> None:
        move, known = now.move, track_scope(now.rules, now.values) | now.known
        every = kept(*(group.name for group in move.groups))
        self._meant = {key: constant(value) for key, value in known.items()}
        if count != 2:
            self._meant["lean"] = constant("")
        hits = move.hit and call("count", every, move.hit, limits.RESULT)
        lets = {f"let.{key}": expr for key, expr in move.lets}
        for key, expr in (lets | {"total": move.total, "hits": hits}).items():
            if expr and (spelled := self.out(expr)).terms <= _LONGEST_SUM:
                self._meant[key] = spelled

    def out(self, expr: Expr) -> Expr:
        return expr.rewritten(
            lambda leaf: self._meant.get(leaf.value, leaf) if leaf.op == "name" else leaf
        )


def _is_a_sum(expr: Expr) -> bool:
    """Whether it is a constant, and so much for each kept die."""
    if expr.op in ("sum", "count"):
        return expr.args[0].op == "kept" and all(arg.op == "constant" for arg in expr.args[1:])
    scaled = expr.op == "*" and any(arg.op == "constant" for arg in expr.args)
    return (scaled or expr.op in ("constant", "+", "-", "negative")) and all(
        map(_is_a_sum, expr.args)
    )


def _scores(sums: list[Expr], faces: list[Die], count: int) -> tuple[dict[Die, int], int]:
    """One number from 0 for each die, whose total over `count` dice ranks keeps as the sums do in
    order, and a bound on that total."""
    scores, span = dict.fromkeys(faces, 0), 1
    for expr in sums:
        values = {die: expr.run({"kept": (die,)}) for die in faces}
        low = min(values.values())
        width = (max(values.values()) - low) * count + 1
        scores = {die: score * width + values[die] - low for die, score in scores.items()}
        span *= width
    return scores, span
