"""Rolled dice."""

from collections.abc import Iterable
from random import Random, SystemRandom
from typing import NamedTuple, TypeAlias

from splitdice.dice.faces import Face

LETTERS = {"blue": "B", "red": "R", "plain": ""}
"""The groups whose dice print as a letter and a face."""


class Die(NamedTuple):
    """One rolled die. Dice sort as they print: by the name of their group, then low before high.

    >>> print(Die("red", 5), Die("light", 2))
    R5 light 2
    """

    colour: str
    """The name of its group."""
    face: int | Face

    def __str__(self) -> str:
        return f"{LETTERS.get(self.colour, f'{self.colour} ')}{self.face}"


Dice: TypeAlias = tuple[Die, ...]


def generator(seed: int | None = None) -> Random:
    """The operating system's generator, or a repeatable one."""
    return SystemRandom() if seed is None else Random(seed)


def ordered(dice: Iterable[Die]) -> Dice:
    return tuple(sorted(dice))


def spelled(dice: Iterable[Die]) -> str:
    """Dice as they are typed and stored. A bare face belongs to the group named before it.

    >>> spelled([Die("blue", 2), Die("dark", 1), Die("dark", 5), Die("plain", 3)])
    'B2 dark 1 5 plain 3'
    """
    words, group = [], "plain"
    for colour, face in dice:
        if letter := LETTERS.get(colour):
            words.append(f"{letter}{face}")
        else:
            words.append(str(face) if colour == group else f"{colour} {face}")
        group = colour
    return " ".join(words)


def shown(dice: Dice) -> str:
    """Dice as they are told. Those of one group need no name if that would say nothing.

    >>> shown((Die("card", Face(1, "Owl")),)), shown((Die("die", 4),)), shown((Die("dark", 4),))
    ('[Owl]', '4', 'dark 4')
    """
    groups = {die.colour for die in dice}
    are_labelled = len(groups) == 1 and all(isinstance(die.face, Face) for die in dice)
    if are_labelled or groups in ({"die"}, {"dice"}):
        return " ".join(str(die.face) for die in dice)
    return spelled(dice)


def without(dice: Dice, taken: Dice) -> Dice:
    """What is left of `dice` once `taken` are gone."""
    if taken == dice:
        return ()
    rest = sorted(dice)
    for die in taken:
        if die in rest:
            rest.remove(die)
    return tuple(rest)
