"""The keeps that a roll offers, and what a keep reads as."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

from splitdice.dice.die import Colour, Dice, ordered, spelled, without
from splitdice.errors import IllegalMoveError
from splitdice.text import counted

Lean: TypeAlias = Literal["red-pair", "red-high", "tie", "blue-high", "blue-pair"]
LEANS: tuple[Lean, ...] = ("red-pair", "red-high", "tie", "blue-high", "blue-pair")

# Past this many keeps, a list is harder to read than the dice themselves.
_LONGEST_LIST = 28
_SPREAD_OF_BIG_POOLS = 6


class Share(NamedTuple):
    """One colour's part of a keep."""

    dice: int
    pips: int
    hits: int


class Reading(NamedTuple):
    """All that a game sees of a keep. Only two coloured dice have a lean."""

    total: int
    lean: Lean | None
    hits: int
    red: Share
    blue: Share


@lru_cache(maxsize=2048)
def read_keep(keep: Dice, hit: int | None = None) -> Reading:
    """The reading of `keep`, where a face of `hit` or more is a hit."""

    def share(*colours: Colour) -> Share:
        faces = [die.face for die in keep if die.colour in colours]
        return Share(len(faces), sum(faces), sum(face >= hit for face in faces) if hit else 0)

    red, blue, whole = share("red"), share("blue"), share("red", "blue", "plain")
    return Reading(whole.pips, _lean(red, blue), whole.hits, red, blue)


def reading_of(red: Share, other: Share, *, plain: bool) -> Reading:
    """`read_keep`, from the shares of the red dice and of the rest, which are blue or `plain`."""
    if plain:
        return Reading(other.pips, None, other.hits, red, red)
    return Reading(red.pips + other.pips, _lean(red, other), red.hits + other.hits, red, other)


def _lean(red: Share, blue: Share) -> Lean | None:
    if red.dice + blue.dice != 2:
        return None
    if red.dice != 1:
        return "red-pair" if red.dice else "blue-pair"
    if red.pips == blue.pips:
        return "tie"
    return "red-high" if red.pips > blue.pips else "blue-high"


def distinct_keeps(dice: Dice, count: int) -> Iterator[Dice]:
    """Every way to keep `count` of the ordered `dice`. Keeps that look alike come once."""
    if count == 0:
        yield ()
        return
    for index in range(len(dice) - count + 1):
        if index == 0 or dice[index] != dice[index - 1]:
            for rest in distinct_keeps(dice[index + 1 :], count - 1):
                yield (dice[index], *rest)


@lru_cache(maxsize=1024)
def offered_keeps(dice: Dice, count: int, hit: int | None = None) -> tuple[Dice, ...]:
    """The keeps worth listing: all of them if they are few, else the best of each kind."""
    if count > 2:
        return _best_by_reds(dice, count, hit)
    keeps = tuple(distinct_keeps(dice, count))
    if len(keeps) <= _LONGEST_LIST:
        return keeps
    best: dict[tuple[Lean | None, int], Dice] = {}
    for keep in sorted(keeps, key=lambda keep: sum(die.face for die in keep)):
        reading = read_keep(keep)
        best[reading.lean, reading.red.dice] = keep
    return tuple(sorted(best.values()))


def _best_by_reds(dice: Dice, count: int, hit: int | None) -> tuple[Dice, ...]:
    """The highest dice for each number of reds, thinned to a spread with its turning points."""
    red = [die for die in reversed(dice) if die.colour == "red"]
    others = [die for die in reversed(dice) if die.colour != "red"]
    keeps = [
        ordered(red[:reds] + others[: count - reds])
        for reds in range(max(0, count - len(others)), min(count, len(red)) + 1)
    ]
    readings = [read_keep(keep, hit) for keep in keeps]
    most_hits = max(reading.hits for reading in readings)
    hitting = [n for n, reading in enumerate(readings) if reading.hits == most_hits]
    highest = max(range(len(keeps)), key=lambda n: readings[n].total)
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


def cuts(dice: Dice) -> list[tuple[Dice, Dice]]:
    """Every distinct way to divide four dice into two pairs."""
    found = []
    for pair in combinations(dice, 2):
        rest = without(dice, pair)
        found.append((min(pair, rest), max(pair, rest)))
    return sorted(set(found))
