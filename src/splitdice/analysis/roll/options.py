"""The options of one roll, and those of them that a strategy likes best."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import comb, perm, prod
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from msgspec import Struct

from splitdice.analysis.progress import tracked
from splitdice.analysis.roll.sight import Sight
from splitdice.analysis.roll.strategies import Preference
from splitdice.analysis.roll.weights import Mixture
from splitdice.dice.die import Dice
from splitdice.mechanics.resolve import Resolution, Situation
from splitdice.rulebook.expressions.tree import Scope

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
Rank: TypeAlias = tuple[int, ...]


class Candidate(NamedTuple):
    resolution: Resolution
    scope: Scope
    """Every name that a question about it may use."""


Key: TypeAlias = Callable[[Candidate], K]
"""What a question makes of an option. Options with one key count as the same."""


def options_of(now: Situation, dice: Dice, keep: Dice) -> Iterator[tuple[Candidate, int]]:
    """Each option of one keep, and the physical ways to put its dice on the slots.

    This is `resolve` a keep at a time, so that rolls which share a keep can share the work.
    """
    for reading in now.readings(dice, keep):
        ways = 1
        for face in set(reading.placed) - {None} if reading.placed else ():
            ways *= perm(sum(die.face == face for die in keep), reading.placed.count(face))
        for resolution in now.resolutions(reading):
            yield Candidate(resolution, now.scope(dice, resolution)), ways


def keep_ways(dice: Dice, keep: Dice) -> int:
    """The physical keeps that look like `keep`."""
    return prod(comb(dice.count(die), keep.count(die)) for die in set(keep))


class Remembered(Generic[T]):
    """Something worked out from a keep and its roll, once for all keeps that look alike."""

    def __init__(self, sight: Sight | None, work: Callable[[Dice, Dice], T]) -> None:
        self._sight, self._work = sight, work
        self._by_keep: dict[Dice, T] = {}
        self._by_look: dict[Hashable, T] = {}

    def of(self, keep: Dice, dice: Dice) -> T:
        if (found := self._by_keep.get(keep)) is not None:
            return found
        if self._sight is None:
            return self._work(keep, dice)
        look = self._sight.look(keep, dice)
        if (found := self._by_look.get(look)) is None:
            found = self._by_look[look] = self._work(keep, dice if self._sight.reads_left else keep)
        if not self._sight.reads_left:
            self._by_keep[keep] = found
        return found


class Verdict(Struct, Generic[K], frozen=True, eq=False):
    rank: Rank
    """That of the keep's best options."""
    ways: dict[K, int]
    """Those options, by key."""


class Judge(Generic[K]):
    """Picks among options by preferences. Among the best, each physical keep is as likely, and
    then each of that keep's best options."""

    def __init__(
        self,
        now: Situation,
        preferences: Iterable[Preference],
        key: Key[K],
        sight: Sight | None = None,
    ) -> None:
        """Keeps that `sight` cannot tell apart are judged once."""
        self.now, self._key, self._sight = now, key, sight
        self._measures = [one.measure.run for one in preferences]
        self._verdicts = Remembered(sight, self.judged)

    def verdict(self, keep: Dice, dice: Dice | None = None) -> Verdict[K]:
        """One keep of `dice`, which are needed only if what is left is read."""
        return self._verdicts.of(keep, keep if dice is None else dice)

    def best(self, dice: Dice, keeps: Iterable[Dice] | None = None) -> Verdict[K]:
        """What is taken from a roll, or from only these `keeps` of it."""
        whole = keeps is None
        if whole and self.now.keep_count(len(dice)) == len(dice):
            return self._verdicts.of(dice, dice)
        offered = self.now.keeps(dice) if keeps is None else keeps
        verdicts = [(keep, self._verdicts.of(keep, dice)) for keep in offered]
        top = max([verdict.rank for _, verdict in verdicts])
        best = [(keep, verdict) for keep, verdict in verdicts if verdict.rank == top]
        if len({verdict for _, verdict in best}) == 1:
            return best[0][1]
        mixture: Mixture[K] = Mixture()
        for keep, verdict in best:
            mixture.add(keep_ways(dice, keep) if whole else 1, verdict.ways)
        return Verdict(top, mixture.scaled()[0])

    def best_of_each(self, rolls: Sequence[Dice]) -> list[Verdict[K]]:
        most = max(map(len, rolls))
        if self._sight is None or self.now.keep_count(most) < most:
            return list(map(self.best, tracked(rolls)))
        looks = list(self._sight.looks(rolls))
        alike = dict(zip(looks, rolls, strict=True))
        verdicts = {look: self.judged(dice, dice) for look, dice in tracked(alike.items())}
        return list(map(verdicts.__getitem__, looks))

    def taken(self, dice: Dice, keeps: Iterable[Dice] | None = None) -> dict[K, int]:
        """How often each key is taken."""
        return self.best(dice, keeps).ways

    def judged(self, keep: Dice, dice: Dice) -> Verdict[K]:
        options = list(options_of(self.now, dice, keep))
        if len(options) == 1:
            option = options[0][0]
            rank = tuple([measure(option.scope) for measure in self._measures])
            return Verdict(rank, {self._key(option): 1})
        ranked = [
            (tuple([measure(option.scope) for measure in self._measures]), option, ways)
            for option, ways in options
        ]
        top, best = max([rank for rank, _, _ in ranked]), dict[K, int]()
        for rank, option, ways in ranked:
            if rank == top:
                key = self._key(option)
                best[key] = best.get(key, 0) + ways
        return Verdict(top, best)
