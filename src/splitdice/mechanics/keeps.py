"""The ways to keep some of a roll, to place what is kept, and to cut four dice in two."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice
from math import comb
from typing import TypeAlias

from splitdice.dice.die import Dice, ordered, spelled
from splitdice.dice.leans import lean_of
from splitdice.errors import IllegalMoveError
from splitdice.text import counted

Placed: TypeAlias = tuple[int | None, ...]
"""The face on each slot. A slot is empty only if there are too few dice, and then reads as 0."""

LONGEST_LIST = 28
"""Past this many keeps, a list is harder to read than the dice themselves."""
_SPREAD_OF_BIG_POOLS = 6


def distinct_keeps(dice: Dice, count: int) -> Iterator[Dice]:
    """Every way to keep `count` of the ordered `dice`. Keeps that look alike come once."""
    if comb(len(dice), count) <= LONGEST_LIST:
        yield from dict.fromkeys(combinations(dice, count))
        return
    for index in range(len(dice) - count + 1):
        if index == 0 or dice[index] != dice[index - 1]:
            for rest in distinct_keeps(dice[index + 1 :], count - 1):
                yield (dice[index], *rest)


@lru_cache(maxsize=1024)
def listed_keeps(dice: Dice, count: int, hit: int | None, highest_only: bool) -> tuple[Dice, ...]:
    """The keeps worth listing: all of them if they are few, else the best of each kind."""
    if count > 2 and highest_only:
        return _highest_by_share(dice, count, hit)
    few = tuple(islice(distinct_keeps(dice, count), LONGEST_LIST + 1))
    if len(few) <= LONGEST_LIST:
        return few
    if count != 2 or not {die.colour for die in dice} <= {"red", "blue"}:
        by_face = sorted(dice, key=lambda die: die.face)
        ends = [ordered(by_face[-count:])] + ([] if highest_only else [ordered(by_face[:count])])
        return tuple(dict.fromkeys([*_highest_by_share(dice, count, hit), *ends]))
    keeps = sorted(distinct_keeps(dice, count), key=lambda keep: sum(die.face for die in keep))
    return tuple(sorted({lean_of(keep): keep for keep in keeps}.values()))


def _highest_by_share(dice: Dice, count: int, hit: int | None) -> tuple[Dice, ...]:
    """The highest dice for each share that the last group, such as red, may have of the keep.

    They are thinned to a spread, with its turning points.
    """
    falling = sorted(dice, key=lambda die: -die.face)
    own = [die for die in falling if die.colour == dice[-1].colour]
    others = [die for die in falling if die.colour != dice[-1].colour]
    keeps = [
        ordered(own[:share] + others[: count - share])
        for share in range(max(0, count - len(others)), min(count, len(own)) + 1)
    ]
    hits = [sum(hit is not None and die.face >= hit for die in keep) for keep in keeps]
    hitting = [n for n, made in enumerate(hits) if made == max(hits)]
    highest = max(range(len(keeps)), key=lambda n: sum(die.face for die in keeps[n]))
    spread = (
        round(step * (len(keeps) - 1) / _SPREAD_OF_BIG_POOLS)
        for step in range(_SPREAD_OF_BIG_POOLS + 1)
    )
    return tuple(keeps[n] for n in sorted({*spread, hitting[0], hitting[-1], highest}))


def check_keep(keep: Dice, dice: Dice, count: int) -> None:
    """Refuse a keep that is not `count` of `dice`."""
    if len(keep) != count:
        raise IllegalMoveError(
            f"Keep {counted(count, 'die', 'dice')} of {spelled(dice)}, not {len(keep)}."
        )
    for die in set(keep):
        if keep.count(die) > dice.count(die):
            held = f"only {dice.count(die)}" if die in dice else "no"
            raise IllegalMoveError(f"The roll {spelled(dice)} has {held} {die}.")


def placements(keep: Dice, slots: int) -> Iterator[Placed]:
    """Every way to put a different die on each slot, highest first. Equal faces come once."""
    if not slots:
        return iter([()])
    faces: list[int | None] = [*sorted((die.face for die in keep), reverse=True)]
    return _arranged(faces + [None] * (slots - len(faces)), slots)


def _arranged(faces: list[int | None], slots: int) -> Iterator[Placed]:
    if not slots:
        yield ()
        return
    for face in dict.fromkeys(faces):
        rest = faces.copy()
        rest.remove(face)
        yield from ((face, *others) for others in _arranged(rest, slots - 1))
