"""The split roll's family: like dice of one or two colours, kept by the plain preferences.

Its big pools are counted in closed forms, which give the odds of one thing at a time.
"""

from functools import cached_property
from math import comb

from splitdice.analysis.roll.sight import LEAN, Sight
from splitdice.analysis.roll.strategies import Preference
from splitdice.analysis.roll.weights import Weighted
from splitdice.dice.die import Dice, Die
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.expressions.tree import Expr


class Alike:
    """Its `other` dice are blue, or those of its only group."""

    def __init__(self, now: Situation, wishes: tuple[str, ...]) -> None:
        self.now, self.wishes = now, wishes
        counts = {name: count for name, count in now.pool.counts.items() if count}
        self.names, self.size = frozenset(counts), now.pool.size
        self.red = counts.pop("red", 0)
        self.other_name, self.other = next(iter(counts.items()), ("blue", 0))
        self.sides = max(len(group.faces) for group in now.pool.groups if group.count)
        self.keep = now.keep_count(self.size)
        self.hit: int | None = now.move.hit.run(now.known) if now.move.hit else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Alike) and self._shape == other._shape

    def __hash__(self) -> int:
        return hash(self._shape)

    @property
    def _shape(self) -> tuple[object, ...]:
        """All that the odds of its hits and its red dice depend on."""
        wins = self.successes if "success" in self.wishes else None
        return self.red, self.other, self.sides, self.keep, self.hit, self.wishes, wins

    @classmethod
    def of(cls, now: Situation, preferences: tuple[Preference, ...]) -> "Alike | None":
        groups = [group for group in now.pool.groups if group.count]
        names, dice = {g.name for g in groups}, {(g.die_name, g.explode) for g in groups}
        wishes = tuple(one.word for one in preferences)
        if (
            (len(names) != 1 and names != {"red", "blue"})
            or dice != {(f"d{len(groups[0].faces)}", 0)}
            or now.move.slots
            or any(":" in word for word in wishes)
        ):
            return None
        pool = cls(now, wishes)
        fits = pool.keep > 0 and (pool.hit is None or 1 <= pool.hit <= pool.sides)
        fits = fits and ("hits" not in wishes or pool.hit is not None)
        fits = fits and ("total" not in wishes or pool.bonus is not None)
        return pool if fits and ("success" not in wishes or pool.bands_read_measure) else None

    @cached_property
    def bonus(self) -> int | None:
        return bonus_on_sum(self.now)

    @cached_property
    def bands_read_measure(self) -> bool:
        return self.reads_measure(Sight(self.now, ["success"]))

    @property
    def measures(self) -> range:
        """What a keep can come to: its hits if they are counted, and else its sum."""
        return range(self.keep + 1) if self.hit else range(self.keep, self.keep * self.sides + 1)

    @cached_property
    def successes(self) -> frozenset[int]:
        keeps = ((measure, self.measuring(measure)) for measure in self.measures)
        return frozenset(measure for measure, keep in keeps if self.now.read(keep, keep).success)

    @property
    def higher_is_safe(self) -> bool:
        """Whether a higher keep never turns a success into anything else."""
        if not self.bands_read_measure:
            return False
        wins = [measure in self.successes for measure in self.measures]
        return wins == sorted(wins)

    def reads_measure(self, sight: Sight) -> bool:
        return all(self._is_measure(one) or self._is_fixed(one) for one in sight.features)

    def reads_colours(self, sight: Sight, *, lean: bool = False) -> bool:
        """Whether it sees only how many dice of each colour are kept, and perhaps the lean."""
        return all(
            (lean and one == LEAN) or _counts_kept(one) or self._is_fixed(one)
            for one in sight.features
        )

    def measuring(self, measure: int, reds: int | None = None) -> Dice:
        """A keep that comes to `measure`."""
        if self.hit:
            faces = [1] * (self.keep - measure) + [self.sides] * measure
        else:
            face, higher = divmod(measure, self.keep)
            faces = [face] * (self.keep - higher) + [face + 1] * higher
        others = min(self.other, self.keep) if reds is None else self.keep - reds
        return tuple(Die(self.other_name if n < others else "red", f) for n, f in enumerate(faces))

    def colour_blind_reds(self) -> Weighted[int]:
        """A keep chosen by its faces alone is as red as one drawn from a bag."""
        splits = range(self.keep + 1)
        return Weighted.of({n: comb(self.red, n) * comb(self.other, self.keep - n) for n in splits})

    def _is_measure(self, feature: Expr) -> bool:
        if feature.op != ("count" if self.hit else "sum"):
            return False
        dice, *ends = feature.args
        counts_hits = bool(ends) and ends[0].value == self.hit and ends[-1].value >= self.sides
        return dice.op == "kept" and self.names <= set(dice.value) and counts_hits == bool(self.hit)

    def _is_fixed(self, feature: Expr) -> bool:
        named = {g for part in feature.parts() if part.op in ("kept", "left") for g in part.value}
        every_die = _counts_kept(feature) and self.names <= named
        return feature != LEAN and (every_die or self.names.isdisjoint(named))


def bonus_on_sum(now: Situation) -> int | None:
    """What the total adds to the sum of all kept dice. None if it is anything else."""
    names, (total, bonus) = {g.name for g in now.pool.groups if g.count}, total_and_bonus(now)
    is_sum = total.op == "sum" and total.args[0].op == "kept" and names <= set(total.args[0].value)
    return bonus if is_sum else None


def total_and_bonus(now: Situation) -> tuple[Expr, int]:
    """The total, less whatever plain numbers are added to it."""
    total, bonus = Sight(now, []).settled(now.move.total), 0
    while total.op in ("+", "-"):
        left, right = total.args
        if right.fixed is not None:
            total, bonus = left, bonus + right.fixed * (1 if total.op == "+" else -1)
        elif left.fixed is not None and total.op == "+":
            total, bonus = right, bonus + left.fixed
        else:
            break
    return total, bonus


def _counts_kept(feature: Expr) -> bool:
    return feature.op == "count" and [arg.op for arg in feature.args] == ["kept"]
