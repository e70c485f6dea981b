"""The split roll's own arithmetic, for code that does not yet go through `mechanics.resolve`."""

from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from splitdice.dice.die import Dice, Die, ordered
from splitdice.dice.leans import Lean
from splitdice.text import listed

Colour: TypeAlias = Literal["blue", "red", "plain"]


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


def pool_of(dice: Dice, sides: int = 6) -> Pool:
    colours = [die.colour for die in dice]
    return Pool(colours.count("blue"), colours.count("red"), colours.count("plain"), sides)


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
