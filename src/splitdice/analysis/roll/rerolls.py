"""The rerolls that give the highest mean of one number.

Each group of dice falls by itself. So a number for every roll is a table with an axis for each
group, and a throw, or a pick of dice to stay, is worked out along one axis at a time.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from math import prod
from operator import add
from typing import Any, NamedTuple, TypeAlias, TypeVar

from splitdice.analysis.roll.options import Judge, Verdict
from splitdice.analysis.roll.throws import Faces, Throws, hands
from splitdice.analysis.roll.weights import Mixture, Weighted
from splitdice.dice.die import Dice, ordered
from splitdice.mechanics.resolve import Situation

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
_Links: TypeAlias = list[dict[int, int]]
"""For each place on one axis, the places that it is linked to on another, with their weights."""


class _Throw(NamedTuple):
    """One group's part in one stage."""

    stayings: tuple[Dice, ...]
    hands: tuple[Dice, ...]
    onward: _Links
    """From what stays to the hands that follow it. Each one's weights add up to `whole`."""
    back: _Links
    whole: int


def best_rerolled(throws: Throws, judges: Sequence[Judge[K]]) -> Weighted[K]:
    """What the move comes to, with rerolls for the highest mean of what the judges rank first.

    A tie is for standing, and then for leaving the most dice.
    """
    stages, picks = _stages(throws)

    @cache
    def verdicts(judge: "Judge[K]", each: tuple[tuple[Dice, ...], ...]) -> "list[Verdict[K]]":
        return judge.best_of_each(_joined(each))

    # Worths are whole numbers: a mean, times the weight of all the throws still to come.
    scale, means, decided = 1, list[int](), []
    for stage in reversed(range(len(stages))):
        groups = stages[stage]
        standing = verdicts(judges[stage], tuple(group.hands for group in groups))
        worths, stays = [verdict.rank[0] * scale for verdict in standing], {}
        offers = _best_stayings(throws, stage, stages, picks[stage], means) if means else []
        for roll, offer in enumerate(offers):
            if offer and offer[0] > worths[roll]:
                worths[roll], stays[roll] = offer[0], offer[-1]
        decided.append((standing, stays))
        if stage:
            means = _across(worths, [(len(g.hands), g.onward) for g in groups], _weighed)
            scale *= prod(group.whole for group in groups)

    done: Mixture[K] = Mixture()
    staying, over = [1], 1
    for groups, later, (standing, stays) in zip(
        stages, [*stages[1:], []], decided[::-1], strict=True
    ):
        weights = _across(staying, [(len(g.stayings), g.back) for g in groups], _weighed)
        over *= prod(group.whole for group in groups)
        staying = [0] * prod(len(group.stayings) for group in later)
        stood = dict.fromkeys(standing, 0)
        for roll, weight in enumerate(weights):
            if roll in stays:
                staying[stays[roll]] += weight
            else:
                stood[standing[roll]] += weight
        for verdict, weight in stood.items():
            done.add(weight, verdict.ways, over)
    return done.weighted()


def _stages(throws: Throws) -> tuple[list[list[_Throw]], list[list[_Links]]]:
    """By stage and group: its throw, and the links from its hands to what may stay of them."""
    throw, stages, picks = cache(_throw), [], []
    stayings: list[tuple[Dice, ...]] = [((),)] * len(throws.faces())
    for stage, now in enumerate(throws.stages):
        each = zip(throws.faces(stage).items(), stayings, strict=True)
        stages.append([throw(faces, now.pool.counts[g], own) for (g, faces), own in each])
        if now is not throws.stages[-1]:
            left = [_left(now, group.hands) for group in stages[-1]]
            stayings = [own for own, _ in left]
            picks.append([links for _, links in left])
    return stages, picks


def _throw(faces: Faces, count: int, stayings: tuple[Dice, ...]) -> _Throw:
    places, onward, sides = dict[Dice, int](), _Links(), sum(weight for _, weight in faces)
    for staying in stayings:
        thrown = max(0, count - len(staying))
        following = hands(faces, thrown) if thrown else [(staying, 1)]
        if staying and thrown:
            following = [(ordered(staying + hand), ways) for hand, ways in following]
        unthrown = sides ** (count - thrown)
        onward.append({places.setdefault(hand, len(places)): n * unthrown for hand, n in following})
    back: _Links = [{} for _ in places]
    for start, links in enumerate(onward):
        for place, ways in links.items():
            back[place][start] = ways
    return _Throw(stayings, tuple(places), onward, back, sides**count)


def _left(now: Situation, own: Iterable[Dice]) -> tuple[tuple[Dice, ...], _Links]:
    places, links = dict[Dice, int](), _Links()
    may_pick = bool(now.move.reroll and now.move.reroll.pick)
    for hand in own:
        ways = [held := now.held(hand)]
        for die in dict.fromkeys(hand) if may_pick else ():
            if die not in held:
                ways += [one + (die,) * (n + 1) for n in range(hand.count(die)) for one in ways]
        links.append(
            {places.setdefault(ordered(one) if held else one, len(places)): 1 for one in ways}
        )
    return tuple(places), links


def _best_stayings(
    throws: Throws, stage: int, stages: list[list[_Throw]], picks: list[_Links], means: list[int]
) -> list[tuple[Any, ...]]:
    """For each roll, the best mean first and the place of its staying last. Empty with no offer."""
    now, later = throws.stages[stage], stages[stage + 1]
    stayings, rule, size = _joined(g.stayings for g in later), now.move.reroll, now.pool.size
    ranked = list(zip(means, map(len, stayings), stayings, range(len(means)), strict=True))
    is_steady = all(one.pool.counts == now.pool.counts for one in throws.stages)
    if is_steady and rule and rule.test.fixed and not rule.most:
        return _across(
            [one if one[1] < size else () for one in ranked],
            [(len(group.stayings), links) for group, links in zip(later, picks, strict=True)],
            lambda rows, own: map(max, zip(*map(rows.__getitem__, own), strict=True)),
        )
    by_dice, rolls = (
        dict(zip(stayings, ranked, strict=True)),
        _joined(g.hands for g in stages[stage]),
    )
    return [max(map(by_dice.__getitem__, throws.stayings(stage, d)), default=()) for d in rolls]


def _joined(each: Iterable[Sequence[Dice]]) -> list[Dice]:
    joined: list[Dice] = [()]
    for own in each:
        joined = [dice + hand for dice in joined for hand in own]
    return joined


def _across(
    table: list[T],
    axes: list[tuple[int, _Links]],
    combine: Callable[[list[list[T]], dict[int, int]], Iterable[T]],
) -> list[T]:
    """Each axis, of so many places, gives way to one whose places combine those they link to."""
    for size, links in reversed(axes):
        rows, table = [table[place::size] for place in range(size)], []
        for own in links:
            table += combine(rows, own)
    return table


def _weighed(rows: list[list[int]], weights: dict[int, int]) -> list[int]:
    summed: list[int] = []
    for place, weight in weights.items():
        row = rows[place] if weight == 1 else [n * weight for n in rows[place]]
        summed = [*map(add, summed, row)] if summed else row
    return summed
