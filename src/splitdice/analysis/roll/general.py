"""The general path: list every distinct roll, and resolve it. It answers for any move."""

from collections.abc import Hashable
from functools import cache, partial
from math import perm
from typing import Generic, TypeVar

from msgspec import Struct

from splitdice.analysis.progress import tracked
from splitdice.analysis.roll.options import (
    Candidate,
    Judge,
    Key,
    Remembered,
    options_of,
)
from splitdice.analysis.roll.rerolls import best_rerolled
from splitdice.analysis.roll.strategies import Preference
from splitdice.analysis.roll.throws import Throws, hand_count
from splitdice.analysis.roll.weights import Mixture, Weighted
from splitdice.dice.die import Dice
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.expressions.tree import Expr

K = TypeVar("K", bound=Hashable)


class Again(Struct, frozen=True):
    """A reroll, on a menu. It leads to a later throw, at this place in the list."""

    place: int


def resolving_cost(now: Situation) -> int:
    """The steps that it takes to resolve one keep. A step is about a microsecond."""
    move, kept_dice = now.move, now.keep_count(now.pool.size)
    terms = sum(expr.terms for expr in move.reading_expressions())
    reading = 15 + terms * (8 + kept_dice) // 32 + kept_dice // 2
    placings = perm(max(kept_dice, len(move.slots)), len(move.slots))
    return placings * (reading + move.most_alternatives * (15 + 4 * len(now.rules.tracks)))


def judging_cost(throws: Throws, keeps: int, stage: int = 0) -> int:
    """The steps that it takes to look at so many keeps, and to resolve those that differ."""
    now, sight = throws.stages[stage], throws.sights[stage]
    looking = 2 + len(sight.features) * (1 + now.keep_count(now.pool.size) // 6)
    looking += 10 * sight.reads_left
    return keeps * looking + min(keeps, throws.look_count(stage)) * resolving_cost(now)


def cost(throws: Throws, *, picking: bool = False) -> int:
    """The steps that it takes to weigh every option of every roll, and with `picking` every
    choice of dice to roll again."""
    steps = 0
    for stage, now in enumerate(throws.stages):
        rolls, size = throws.count(stage), now.pool.size
        offered = rolls * throws.keeps_a_roll(stage)
        steps += rolls * (6 + size // 4) + offered * (2 + now.keep_count(size) // 2)
        steps += judging_cost(
            throws, offered if throws.reads_left else throws.keep_count(stage), stage
        )
        if stage + 1 < len(throws.stages):
            steps += rolls * (40 + size) + 3 * _rethrown(throws, stage, picking)
    return steps


def outcomes(
    throws: Throws,
    preferences: tuple[Preference, ...],
    key: Key[K],
    reroll: Expr | None = None,
    aim: Expr | None = None,
) -> Weighted[K]:
    """What the move comes to. All that may be is rolled again while `reroll` holds, or with an
    `aim` whatever gives the highest mean of that."""

    def wished(option: Candidate) -> tuple[K, bool]:
        return key(option), bool(reroll and reroll.run(option.scope))

    liked = (Preference("", aim), *preferences) if aim else preferences
    if aim and len(throws.stages) > 1:
        return best_rerolled(
            throws, throws.by_stage(lambda now, sight: Judge(now, liked, key, sight))
        )
    judges = throws.by_stage(lambda now, sight: Judge(now, liked, wished, sight))
    done, staying, scale = Mixture[K](), {Dice(): 1}, 1
    for stage, (now, judge) in enumerate(zip(throws.stages, judges, strict=True)):
        thrown, again = Mixture[Dice](), Mixture[Dice]()
        for held, weight in staying.items():
            thrown.add(weight, throws.rolls(stage, held).weights, scale)
        rolls, scale = thrown.scaled()
        for dice, weight in tracked(rolls.items()):
            taken = judge.taken(dice)
            over = scale * sum(taken.values())
            wishes = stage + 1 < len(throws.stages) and any(wish for _, wish in taken)
            offer = now.reroll_offer(dice) if wishes else None
            for (outcome, wish), ways in taken.items():
                if offer and wish:
                    again.put(offer.held, weight * ways, over)
                else:
                    done.put(outcome, weight * ways, over)
        staying, scale = again.scaled()
    return done.weighted()


class Offers(Generic[K]):
    """The keys of the options on any roll of `throws`."""

    def __init__(self, throws: Throws, key: Key[K]) -> None:
        def keys(now: Situation, keep: Dice, dice: Dice) -> list[K]:
            return [key(option) for option, _ in options_of(now, dice, keep)]

        self._throws = throws
        self._known = throws.by_stage(lambda now, sight: Remembered(sight, partial(keys, now)))

    def menu(self, stage: int, dice: Dice) -> frozenset[K]:
        """All that the roll offers if it stands."""
        keeps = self._throws.stages[stage].keeps(dice)
        return frozenset([key for keep in keeps for key in self.of_keep(stage, keep, dice)])

    def of_keep(self, stage: int, keep: Dice, dice: Dice) -> list[K]:
        return self._known[stage].of(keep, dice)


def menus(throws: Throws, key: Key[K]) -> Weighted[frozenset[K]]:
    """The sets of options that the first throw offers."""
    offers, found = Offers(throws, key), Mixture[frozenset[K]]()
    for dice, weight in tracked(throws.rolls().weights.items()):
        found.put(offers.menu(0, dice), weight)
    return found.weighted()


def choices(
    throws: Throws, key: Key[K], staying: Dice = ()
) -> list[Weighted[frozenset[K | Again]]]:
    """The menus of the first throw, and then of each that a reroll can lead to."""
    offers, found = Offers(throws, key), []
    due = [(0, throws.merged(staying))]
    rerolls: dict[tuple[int, Dice], Again] = {}

    @cache
    def menu(stage: int, dice: Dice) -> frozenset[K | Again]:
        later = [(stage + 1, stays) for stays in throws.stayings(stage, dice)]
        for throw in later:
            if throw not in rerolls:
                rerolls[throw] = Again(len(due))
                due.append(throw)
        return offers.menu(stage, dice).union([rerolls[throw] for throw in later])

    for stage, stays in due:
        found.append(throws.rolls(stage, stays).by(partial(menu, stage)))
    return found


def _rethrown(throws: Throws, stage: int, picking: bool) -> int:
    """The rolls that follow all the sets of held dice, or somewhat more."""
    rule, counts = throws.stages[stage].move.reroll, throws.stages[stage + 1].pool.counts
    held, rolls = {group: len(faces) for group, faces in rule.hold} if rule else {}, 1
    for group, faces in throws.faces(stage + 1).items():
        staying = len(faces) if picking and rule and rule.pick else held.get(group, 0)
        rolls *= hand_count(len(faces) + min(len(faces), staying), counts[group])
    return rolls
