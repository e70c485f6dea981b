"""Dice, and the pools they are rolled from."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from random import Random, SystemRandom
from typing import Literal, NamedTuple, TypeAlias

from splitdice.text import listed

Colour: TypeAlias = Literal["blue", "red", "plain"]
_LETTERS = {"blue": "B", "red": "R", "plain": ""}


class Die(NamedTuple):
    """One rolled die. Dice sort as they print: blue before red, low before high.

    >>> print(Die("red", 5))
    R5
    """

    colour: Colour
    face: int

    def __str__(self) -> str:
        return f"{_LETTERS[self.colour]}{self.face}"


Dice: TypeAlias = tuple[Die, ...]


class Pool(NamedTuple):
    """Dice not yet rolled."""

    blue: int = 0
    red: int = 0
    plain: int = 0
    sides: int = 6

    @property
    def counts(self) -> dict[Colour, int]:
        return {"blue": self.blue, "red": self.red, "plain": self.plain}

    @property
    def size(self) -> int:
        return self.blue + self.red + self.plain

    def __str__(self) -> str:
        return _pool_in_words(self)

    def roll(self, generator: Random) -> Dice:
        return ordered(
            Die(colour, generator.randint(1, self.sides))
            for colour, count in self.counts.items()
            for _ in range(count)
        )


@lru_cache(maxsize=256)
def _pool_in_words(pool: Pool) -> str:
    """Cached because every seat's prompt names its pool after every move."""
    parts = [f"{count} {colour}" for colour, count in pool.counts.items() if count]
    if not parts:
        return "no dice"
    return f"{listed(parts)} {'die' if parts[-1].startswith('1 ') else 'dice'}"


def generator(seed: int | None = None) -> Random:
    """The operating system's generator, or a repeatable one."""
    return SystemRandom() if seed is None else Random(seed)


def ordered(dice: Iterable[Die]) -> Dice:
    return tuple(sorted(dice))


def spelled(dice: Iterable[Die]) -> str:
    return " ".join(map(str, dice))


def pool_of(dice: Dice, sides: int = 6) -> Pool:
    colours = [die.colour for die in dice]
    return Pool(colours.count("blue"), colours.count("red"), colours.count("plain"), sides)


def without(dice: Dice, taken: Dice) -> Dice:
    """What is left of `dice` once `taken` are gone."""
    return ordered((Counter(dice) - Counter(taken)).elements())
