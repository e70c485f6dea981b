"""Rolls with nothing to choose, counted by their features and never listed.

A feature is added up over windows of the sorted dice. Dice that no window ranks are just added in,
and the rest are swept a face at a time from the highest down. Each set of values keeps one roll
that shows it, which is what the resolver is then given.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import chain
from math import comb, prod

from splitdice.analysis.progress import tracked
from splitdice.analysis.roll.jobs import Method
from splitdice.analysis.roll.kernels.faces import (
    FIELD,
    Addend,
    FaceSweep,
    Kind,
    Tally,
    Window,
    pour,
)
from splitdice.analysis.roll.sight import LEAN
from splitdice.analysis.roll.throws import Faces, Throws, hands
from splitdice.analysis.roll.weights import Weighted
from splitdice.dice.die import Dice, ordered
from splitdice.rulebook.expressions.tree import Expr


class _UnfitError(Exception):
    """A feature that cannot be added up."""


def tallied(throws: Throws, keep: int) -> Method[Weighted[Dice]] | None:
    """Rolls that stand for all that are alike in the features of their `keep` highest dice."""
    try:
        plan = _Plan(throws, keep)
    except _UnfitError:
        return None
    return Method(plan.cost(), plan.rolls)


class _Plan:
    def __init__(self, throws: Throws, keep: int) -> None:
        self._counts = {name: n for name, n in throws.stages[0].pool.counts.items() if n}
        self._faces = {name: throws.faces()[name] for name in self._counts}
        self._keep, self._size = keep, sum(self._counts.values())
        self._lowest = min((own[0][0].face for own in self._faces.values()), default=0)
        self._throws, self._bits = throws, 0
        self._parts: list[Addend] = []
        self._caps: list[tuple[int, int]] = []
        sight, sets = throws.sights[0], []
        for feature in sight.features:
            if feature.op == "alike":
                sets.append(feature)
            else:
                self._add(feature, sight.caps.get(feature))
        windows = [(feature, self._windows(feature.args[0])) for feature in sets]
        watching = [*(part.window for part in self._parts), *chain(*(w for _, w in windows))]
        for feature, own in windows:
            if len(own) == 1 and self._become_one_kind(own[0].groups, watching):
                self._parts.append(Addend(own[0], self._field(), None))
            else:
                self._add(feature.args[0], None)

    def cost(self) -> int:
        steps, states = 0, self._throws.look_count()
        for groups in self._ranked_together():
            dice, parts = self._count(groups), self._watching(groups)
            depth = min(dice, max(part.window.last for part in parts))
            kinds = len({self._kind(name).parts + self._shape(name) for name in groups})
            places = min(
                prod(self._counts[name] + 1 for name in groups), comb(depth + kinds, kinds)
            )
            faces = len({die.face for name in groups for die, _ in self._faces[name]})
            own = self._throws.look_count(capped=False, groups=groups)
            sets = depth if any(part.worth is None for part in parts) else 1
            steps += faces * kinds * places * (depth + 1) * sets * (16 + own) // 8
            if len(groups) < len(self._counts):
                steps += min(self._throws.look_count(capped=False) * own, self._throws.count())
        for name in self._free():
            steps += (
                self._counts[name] * (len(self._faces[name]) + len(self._caps)) * (1 + states // 6)
            )
        return 100 + steps + states * (3 + self._size // 4)

    def rolls(self) -> Weighted[Dice]:
        tally: Tally = reduce(_joined, map(self._swept, self._ranked_together()), {0: [1, ()]})
        tally, pieces = self._capped(tally), list[Tally]()
        # The dice that the fewest parts watch go first, while the tally is small.
        for kind, (name, count) in sorted(
            self._by_kind(self._free()).items(), key=lambda one: len(one[0].parts)
        ):
            # Dice of two faces have so few hands that they are added all at once.
            at_once = count if len(kind.faces) <= 2 else 1
            pieces += [self._capped(self._some(name, at_once))] * (count // at_once)
        for piece in tracked(pieces):
            tally = self._capped(_joined(tally, piece))
        return Weighted.of({ordered(dice): weight for weight, dice in tally.values()})

    def _some(self, name: str, count: int) -> Tally:
        faces, parts, tally = self._faces[name], self._watching([name]), Tally()
        worths = {d: sum([p.worth(d.face) << p.shift for p in parts if p.worth]) for d, _ in faces}
        for dice, ways in hands(faces, count):
            tally.setdefault(sum(map(worths.__getitem__, dice)), [0, dice])[0] += ways
        return tally

    def _capped(self, tally: Tally) -> Tally:
        """Counts only rise, so those past their caps can be made one at any time."""
        for shift, cap in self._caps:
            whole, tally = tally, {}
            for values, (weight, dice) in whole.items():
                if (excess := (values >> shift) % 2**FIELD - cap) > 0:
                    values -= excess << shift
                tally.setdefault(values, [0, dice])[0] += weight
        return tally

    def _add(self, feature: Expr, cap: int | None) -> None:
        if feature == LEAN:
            raise _UnfitError
        if feature.op in ("sum", "highest face", "lowest face"):
            windows, lowest = self._windows(feature.args[0]), self._lowest
            if feature.op != "sum":
                windows = self._end(windows, 1, highest=feature.op == "highest face")
            shift = self._field(2)
            self._parts += [Addend(one, shift, lambda face: face - lowest) for one in windows]
        elif feature.op == "count":
            windows, ends = self._windows(feature.args[0]), [arg.value for arg in feature.args[1:]]
            shift, counted = self._field(), range(ends[0], ends[-1] + 1) if ends else range(0)
            self._parts += [Addend(one, shift, counted.__contains__) for one in windows]
            self._caps += [(shift, max(0, cap))] if cap is not None else []
        elif feature.type == "dice":
            faces = sorted({die.face for own in self._faces.values() for die, _ in own})
            worth = {face: 1 << place * FIELD for place, face in enumerate(faces)}
            shift = self._field(len(faces))
            self._parts += [Addend(one, shift, worth.__getitem__) for one in self._windows(feature)]
        else:
            for arg in feature.args:
                if arg.type == "dice":
                    self._add(arg, None)

    def _field(self, widths: int = 1) -> int:
        self._bits += widths * FIELD
        return self._bits - widths * FIELD

    def _windows(self, dice: Expr) -> list[Window]:
        if dice.op == "together":
            return [window for arg in dice.args for window in self._windows(arg)]
        if dice.op in ("highest", "lowest"):
            within, count = self._windows(dice.args[0]), max(0, dice.args[1].value)
            return self._end(within, count, highest=dice.op == "highest")
        groups = frozenset(dice.value).intersection(self._counts)
        if groups and self._keep < self._size and len(groups) < len(self._counts):
            raise _UnfitError
        size = self._count(groups)
        kept = min(size, self._keep)
        first, last = (0, kept) if dice.op == "kept" else (kept, size)
        return [Window(groups, first, last)] if first < last else []

    @staticmethod
    def _end(windows: list[Window], count: int, *, highest: bool) -> list[Window]:
        if len(windows) > 1:
            raise _UnfitError
        return [
            Window(groups, first, min(last, first + count))
            if highest
            else Window(groups, max(first, last - count), last)
            for groups, first, last in windows
            if count
        ]

    def _count(self, groups: Iterable[str]) -> int:
        return sum(self._counts[name] for name in groups)

    def _watching(self, groups: Iterable[str]) -> list[Addend]:
        return [part for part in self._parts if not part.window.groups.isdisjoint(groups)]

    def _kind(self, name: str) -> Kind:
        parts = tuple(n for n, part in enumerate(self._parts) if name in part.window.groups)
        return Kind(parts, tuple((die.face, weight) for die, weight in self._faces[name]))

    def _shape(self, name: str) -> tuple[int, ...]:
        """Equal for dice that are alike once the sweep is down to the smaller one's faces."""
        faces: Faces = self._faces[name]
        if all(die.face == place and ways == 1 for place, (die, ways) in enumerate(faces, 1)):
            return ()
        return tuple(chain(*self._kind(name).faces))

    def _become_one_kind(self, groups: frozenset[str], windows: list[Window]) -> bool:
        apart = any(groups & one.groups and not groups <= one.groups for one in windows)
        return not apart and len(set(map(self._shape, groups))) == 1

    def _ranked_together(self) -> list[frozenset[str]]:
        found: list[frozenset[str]] = []
        for (groups, first, last), _, worth in self._parts:
            if worth is None or last - first < self._count(groups):
                joined = groups.union(*(other for other in found if other & groups))
                found = [*(other for other in found if not other & groups), joined]
        return found

    def _free(self) -> list[str]:
        return sorted(set(self._counts).difference(*self._ranked_together()))

    def _by_kind(self, groups: Iterable[str]) -> dict[Kind, tuple[str, int]]:
        """A group that stands for each kind, and the number of its dice."""
        kinds: dict[Kind, tuple[str, int]] = {}
        for name in sorted(groups):
            kind = self._kind(name)
            kinds[kind] = name, self._counts[name] + kinds.get(kind, (name, 0))[1]
        return kinds

    def _swept(self, groups: frozenset[str]) -> Tally:
        return FaceSweep(self._parts, self._by_kind(groups), self._counts, groups).tally()


def _joined(first: Tally, second: Tally) -> Tally:
    both: Tally = {}
    for worth, (ways, dice) in second.items():
        pour(both, first, worth, ways, dice)
    return both
