"""The distinct rolls of a move, with the faces that a question cannot tell apart made one."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property, lru_cache
from itertools import chain, pairwise, product
from math import comb, gcd, prod
from typing import TypeAlias, TypeVar

from splitdice.analysis.roll.sight import LEAN, Reads, Sight, dice_in
from splitdice.analysis.roll.weights import Weighted
from splitdice.dice.die import Dice, Die, ordered
from splitdice.dice.pool import Pool
from splitdice.mechanics.keeps import distinct_keeps
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.expressions.tree import Expr, call, kept

T = TypeVar("T")
Faces: TypeAlias = tuple[tuple[Die, int], ...]
"""One die's classes of faces, lowest first. Each is its lowest face, with its weight."""

_HANDS_REMEMBERED = 2_000


class Throws:
    """Every roll of a situation, and of the rerolls that may follow it.

    A stage is the situation after so many rerolls. Options on these rolls are true in all that
    `reads` names, and may be untrue in anything else.
    """

    def __init__(self, now: Situation, reads: Reads, *, rerolls: bool = True) -> None:
        self.stages = [now]
        rule, reads = now.move.reroll, list(reads)
        while rerolls and rule and self.stages[-1].rerolls < rule.times.run(self.stages[-1].known):
            self.stages.append(self.stages[-1].again())
        last, keep = Sight(self.stages[-1], reads), now.move.keep
        self._reads_alike = not (last.reads_rerolls or (keep and "rerolls" in keep.names))
        rerolling = [expr for expr in _reroll_reads(now) if expr.names]
        self.sights = [
            last if self._reads_alike and not rerolling else Sight(stage, [*reads, *rerolling])
            for stage in self.stages[:-1]
        ] + [last]
        self.reads_left = any(sight.reads_left for sight in self.sights)
        self._ranges: dict[str, set[tuple[int, int]] | None] = {}
        for group in now.move.groups:
            seen = [sight.ranges(group.name) for sight in self.sights]
            self._ranges[group.name] = None if None in seen else set(chain(*filter(None, seen)))
        self._pools = [stage.pool for stage in self.stages]
        self._faces: dict[Pool, dict[str, Faces]] = {}

    def faces(self, stage: int = 0) -> dict[str, Faces]:
        """By group, in the order that dice sort."""
        if (pool := self._pools[stage]) not in self._faces:
            self._faces[pool] = {}
            for group in sorted(pool.groups, key=lambda group: group.name):
                weights: dict[Die, int] = {}
                classes = self._classes[group.name]
                for face, weight in group.weights.items():
                    weights[classes[face]] = weights.get(classes[face], 0) + weight
                common = gcd(*weights.values())
                lowest_terms = [(die, n // common) for die, n in sorted(weights.items()) if n]
                self._faces[pool][group.name] = tuple(lowest_terms)
        return self._faces[pool]

    def by_stage(self, make: Callable[[Situation, Sight], T]) -> list[T]:
        """Something that reads options, for each stage. One does for all if they read alike."""
        if self._reads_alike:
            return [make(self.stages[-1], self.sights[-1])] * len(self.stages)
        return list(map(make, self.stages, self.sights))

    def merged(self, dice: Dice) -> Dice:
        """The roll that stands for these real dice."""
        return ordered(self._classes[die.colour].get(die.face, die) for die in dice)

    def rolls(self, stage: int = 0, staying: Dice = ()) -> Weighted[Dice]:
        """The dice on the table once the stage's throw has joined those `staying`."""
        pool = self._pools[stage]
        counts = pool.less(staying).counts if staying else pool.counts
        rolls: dict[Dice, int] = {(): 1}
        for group, faces in self.faces(stage).items():
            own = tuple(die for die in staying if die.colour == group)
            thrown = hands(faces, counts[group])
            joined = [(ordered(own + hand), ways) for hand, ways in thrown] if own else thrown
            rolls = {dice + hand: n * ways for dice, n in rolls.items() for hand, ways in joined}
        return Weighted(rolls, sum(rolls.values()))

    def stayings(self, stage: int, dice: Dice) -> list[Dice]:
        """What may stay on the table in a reroll, fewest dice first. Empty if none is offered."""
        offer = self.stages[stage].reroll_offer(dice) if stage + 1 < len(self.stages) else None
        rule = self.stages[stage].move.reroll
        if offer is None or rule is None:
            return []
        found = [offer.held]
        for count in range(1, len(offer.free)) if rule.pick else ():
            picks = distinct_keeps(offer.free, count)
            found += [ordered(offer.held + one) for one in picks] if offer.held else picks
        if self._never_shrinks:
            return found
        return [staying for staying in found if self.stages[stage + 1].pool.less(staying).size]

    def count(self, stage: int = 0) -> int:
        """How many distinct rolls the stage has."""
        counts = self.stages[stage].pool.counts
        return prod(hand_count(len(faces), counts[g]) for g, faces in self.faces(stage).items())

    def keep_count(self, stage: int = 0) -> int:
        """How many distinct keeps all of its rolls have between them."""
        now, counts = self.stages[stage], self.stages[stage].pool.counts
        kept_dice, ways = now.keep_count(now.pool.size), [1]
        if kept_dice == now.pool.size:
            return self.count(stage)
        for group, faces in self.faces(stage).items():
            own = [hand_count(len(faces), n) for n in range(min(counts[group], kept_dice) + 1)]
            more = [0] * min(len(ways) + len(own) - 1, kept_dice + 1)
            for (before, one), (taken, other) in product(enumerate(ways), enumerate(own)):
                if before + taken <= kept_dice:
                    more[before + taken] += one * other
            ways = more
        return ways[kept_dice]

    def keeps_a_roll(self, stage: int = 0) -> int:
        """The most distinct keeps that one roll can offer, or a little more."""
        now = self.stages[stage]
        size, kept_dice = now.pool.size, now.keep_count(now.pool.size)
        kinds = sum(map(len, self.faces(stage).values()))
        return min(comb(size, kept_dice), hand_count(kinds, min(kept_dice, size - kept_dice)))

    def look_count(
        self, stage: int = 0, *, capped: bool = True, groups: Collection[str] | None = None
    ) -> int:
        """The most sets of values that the features can take, on these groups' dice or on all."""
        now, faces = self.stages[stage], self.faces(stage)
        counts = {g: n for g, n in now.pool.counts.items() if n and (not groups or g in groups)}
        kept_dice = now.keep_count(now.pool.size)

        def most(dice: Expr) -> int:
            if dice.op in ("kept", "left"):
                room = kept_dice if dice.op == "kept" else now.pool.size - kept_dice
                return min(room, sum(counts.get(group, 0) for group in dice.value))
            within = sum(most(arg) for arg in dice.args if arg.type == "dice")
            return within if dice.op == "together" else max(0, min(within, dice.args[1].value))

        def values(feature: Expr, cap: int | None) -> int:
            named = {group for dice in dice_in(feature) for group in dice.value if group in counts}
            shown = {die.face for group in named for die, _ in faces[group]} or {0}
            dice = most(feature) if feature.op in ("kept", "left") else 0
            dice += sum(most(arg) for arg in feature.args if arg.type == "dice")
            if feature.op == "count" and len(feature.args) == 1:
                return 1 if kept_dice == now.pool.size or named == set(counts) else dice + 1
            if feature.op in ("count", "alike"):
                return 1 + (min(dice, cap) if capped and cap is not None else dice)
            if feature.op in ("highest face", "lowest face"):
                return len(shown) + 1
            hands = hand_count(len(shown) + (kept_dice < now.pool.size), dice)
            span = dice * (max(*shown, 0) - min(*shown, 0)) + 1
            return min(hands, span) if feature.op == "sum" else hands ** max(1, len(named))

        caps = self.sights[stage].caps
        looks = prod(6 if one == LEAN else values(one, cap) for one, cap in caps.items())
        if kept_dice < now.pool.size:
            return looks
        return min(looks, prod(hand_count(len(faces[group]), n) for group, n in counts.items()))

    @cached_property
    def _never_shrinks(self) -> bool:
        counts = pairwise(stage.pool.counts for stage in self.stages)
        return all(before[group] <= after[group] for before, after in counts for group in after)

    @cached_property
    def _classes(self) -> dict[str, dict[int, Die]]:
        """The die that stands for each face, the same at every stage."""
        classes: dict[str, dict[int, Die]] = {}
        for versions in zip(*(pool.groups for pool in set(self._pools)), strict=True):
            group = versions[0].name
            lowest: dict[object, Die] = {}
            ranges, classes[group] = self._ranges[group], {}
            for face in sorted({face for version in versions for face in version.weights}):
                marks = face if ranges is None else (*[a <= face <= b for a, b in ranges],)
                classes[group][face] = lowest.get(marks) or lowest.setdefault(
                    marks, Die(group, face)
                )
        return classes


def hand_count(faces: int, dice: int) -> int:
    return comb(faces + dice - 1, dice)


def hands(faces: Faces, count: int) -> list[tuple[Dice, int]]:
    """Each sorted roll of `count` like dice, with its weight."""
    is_small = hand_count(len(faces), count) <= _HANDS_REMEMBERED
    return _hands(faces, count) if is_small else _hands.__wrapped__(faces, count)


@lru_cache(maxsize=256)
def _hands(faces: Faces, count: int) -> list[tuple[Dice, int]]:
    done: list[tuple[Dice, int]] = []
    begun: list[tuple[Dice, int]] = [((), 1)]
    for place, (die, weight) in enumerate(faces, 1):
        earlier, begun = begun, []
        for dice, ways in earlier:
            room = count - len(dice)
            done.append((dice + (die,) * room, ways * weight**room))
            for shown in range(room) if place < len(faces) else ():
                begun.append((dice + (die,) * shown, ways * comb(room, shown) * weight**shown))
    return done


def _reroll_reads(now: Situation) -> Iterator[Expr]:
    if rule := now.move.reroll:
        yield rule.test
        yield from (call("count", kept(g), face) for g, faces in rule.hold for face in faces)
