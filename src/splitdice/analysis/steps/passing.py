"""Dice that are thrown, perhaps divided, and then kept from, with nothing else happening between.

The interpreter is asked about one roll. For the rest, only the dice in each step are changed.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from math import comb
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from splitdice.analysis.progress import tracked
from splitdice.analysis.roll.cutting import Cut, cuts_of, liked_cuts
from splitdice.analysis.roll.general import resolving_cost
from splitdice.analysis.roll.options import keep_ways
from splitdice.analysis.steps.throws import Falls
from splitdice.analysis.steps.walking import BestWalk, Walk, is_only_rolled
from splitdice.dice.die import Dice, Die, generator
from splitdice.engine.steps.nodes import Chance, Choice, Position
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.expressions.tree import ONE, Expr, name
from splitdice.rulebook.moves import Move

_Cuts: TypeAlias = tuple[Cut, ...]
_STEPS_A_KEEP = 4
_DICE_OR_HELD = re.compile(r"(step\.[^.]+\.)?(kept|left)\b|(other\.)?(track|hand)\.")


class _Stop(NamedTuple):
    """One step of the roll that the interpreter is asked about."""

    at: Position
    choice: Choice[Any]
    now: Situation


class Passing:
    def __init__(self, walk: Walk, falls: Falls, stops: list[_Stop]) -> None:
        """`stops` are the throw, any steps that divide it, and the keep."""
        self.walk, self._falls, self.stops = walk, falls, stops
        self._requires = [stop.now.move.require or ONE for stop in stops[1:]]
        self._is_blind = all(map(_is_blind, self._requires))
        self._allowed = lru_cache(4096)(self._allowing)

    @classmethod
    def of(cls, walk: Walk, at: Position, place: int) -> "Passing | None":
        """From the first step's throw to the keep at `place`, if that is all that happens."""
        game, throw = walk.game, walk.game.node(at)
        first, *later = game.scripts[at.move].steps[: place + 1]
        if isinstance(walk, BestWalk) or not (
            isinstance(throw, Chance) and _passes(first, later) and is_only_rolled(throw.situation)
        ):
            return None
        falls = Falls(throw.pool, throw.situation, walk.reads(at))
        at, stops = throw.then(throw.pool.roll(generator(0))), []
        for _ in range(place + 1):
            choice = game.node(at)
            assert isinstance(choice, Choice) and choice.situation
            stops.append(_Stop(at, choice, choice.situation))
            at = choice.then(next(choice.options()))
        tactics = (walk.habits.tactics(stop.at, stop.choice.seat) for stop in stops[1:])
        read = [*walk.reads(stops[-1].at), *(expr for own in tactics for expr in own.expressions())]
        assert at.making
        notes = (key for key, _ in at.making.notes)
        if any("left" in expr.names for expr in read) or any(
            not key.startswith(f"step.{later[-1].name}.") for key in notes
        ):
            return None
        return cls(walk, falls, stops)

    def offers(self) -> Iterator[tuple[list[tuple[Dice, int]], int, int]]:
        """The keeps that a roll can come to offer, each with its physical ways, and the weight of
        that over a denominator."""
        self.walk.spend(self._cost())
        self.walk.reached.update(range(len(self.stops)))
        divider, readers = self.walk.habits.first.divider, list(map(self._reader, self.stops[1:-1]))
        for dice, weight in tracked(list(self._falls)):
            shape = _shape(dice) if self._is_blind else dice
            real = dict(zip(shape, dice, strict=True)).__getitem__
            ways: list[tuple[_Cuts, int, int]] = [((), weight, 1)]
            for read in readers:
                assert divider
                earlier, ways = ways, []
                for cuts, share, over in earlier:
                    liked = liked_cuts(divider, partial(read, real), self._allowed(shape, cuts))
                    over *= sum([count for _, _, count in liked])
                    ways += [((*cuts, cut), share * cut[2], over) for cut in liked]
            for cuts, share, over in ways:
                keeps = self._allowed(shape, cuts)
                yield [((*map(real, keep),), count) for keep, _, count in keeps], share, over

    def _allowing(self, dice: Dice, cuts: _Cuts) -> list[Cut]:
        """What the next step allows, once the dice have been divided in these ways."""
        now, notes = self.stops[len(cuts) + 1].now, {}
        for stop, (keep, left, _) in zip(self.stops, [(dice, (), 1), *cuts], strict=False):
            for part, own in (("kept", keep), ("left", left)):
                for group in now.move.groups:
                    faces = tuple([die.face for die in own if die.colour == group.name])
                    notes[f"step.{stop.now.move.name}.{part}.{group.name}"] = faces
        now = replace(now, known=now.known | notes)
        if now.move.divides:
            return cuts_of(now, dice)
        return [(keep, (), keep_ways(dice, keep)) for keep in now.keeps(dice)]

    def _reader(self, stop: _Stop) -> Callable[[Callable[[Die], Die], Dice], Reading]:
        """How the divider reads a half, given the real die for each of its own."""
        half = self.walk.habits.tactics(stop.at, stop.choice.seat).half
        assert half
        reader = replace(stop.now, move=half)
        read = cache(lambda keep: reader.read(keep, keep))
        return lambda real, keep: read((*map(real, keep),))

    def _cost(self) -> int:
        """A blind `require` is tested only on the few shapes that a roll can have."""
        size, ways, steps = self.stops[0].now.pool.size, 1, 0
        tested = min(self._falls.count, size**size) if self._is_blind else self._falls.count
        for stop, require in zip(self.stops[1:], self._requires, strict=True):
            keeps = ways * comb(size, stop.now.keep_count(size))
            testing = resolving_cost(stop.now) + require.terms if require is not ONE else 0
            steps += keeps * (self._falls.count * _STEPS_A_KEEP + tested * testing)
            # Some of the cuts tie, and each of those is followed.
            ways = max(1, keeps // 4)
        return steps


def _shape(dice: Dice) -> Dice:
    """The dice with their faces numbered in order, which is all that a blind `require` sees."""
    faces = sorted({face for _, face in dice})
    return tuple([Die(group, faces.index(face)) for group, face in dice])


def _is_blind(require: Expr) -> bool:
    """Whether it only matches the roll's dice with each other and counts them."""
    return not any("hand." in key for key in require.names) and all(
        part.op in ("together", "without") or (part.op, len(part.args)) == ("count", 1)
        for part in require.parts()
        if any(arg.type == "dice" for arg in part.args)
    )


def _passes(first: Move, later: list[Move]) -> bool:
    """Whether the later steps take all of the first's dice, and only the last has any effect."""
    taken = {g.name: (name(f"step.{first.name}.kept.{g.name}", "dice"), 0) for g in first.groups}
    steps = [first, *later]
    return (
        [step.divides for step in later] == [True] * (len(later) - 1) + [False]
        and all(step.test.fixed and step.by != "both" and not step.reroll for step in steps)
        and not any(step.tracks_changed or step.hands_changed for step in steps[:-1])
        and not first.has_options
        and all({g.name: (g.take, g.count.fixed) for g in step.groups} == taken for step in later)
        and all(map(_reads_only_its_keep, later))
    )


def _reads_only_its_keep(step: Move) -> bool:
    """Its `require` may read any of the dice too, but nothing that is worked out from them."""
    bare = replace(step, groups=(), require=None)
    read = {key for expr in bare.expressions() for key in expr.names}
    return not (
        step.inputs
        or step.slots
        or any(key == "left" or "step." in key for key in read)
        or not all(map(_DICE_OR_HELD.match, (step.require or ONE).names))
    )
