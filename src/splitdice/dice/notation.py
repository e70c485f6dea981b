"""Dice as people type them."""

import re
from functools import lru_cache

from splitdice import limits
from splitdice.dice.die import Colour, Dice, Die, Pool, ordered, pool_of, spelled
from splitdice.errors import IllegalMoveError, LimitError, UnreadableError
from splitdice.text import folded, quoted

_COLOURS: dict[str, Colour] = {
    **dict.fromkeys(("b", "blue", "blues"), "blue"),
    **dict.fromkeys(("r", "red", "reds"), "red"),
}
# A sign or a decimal point belongs to its number, so that "B2 -3" and "2.5" are never misread.
_TOKEN = re.compile(r"(?<![a-z0-9])-[0-9]+|[0-9]+(?:\.[0-9]+)?|[^\W\d_]+|\S")
_SEPARATORS = frozenset(",;:.+/|&-_=()[]'\"“”‘’–—·、。") | {"and"}
_EXAMPLE = "Write dice like B2 B3 R3 R5, or blue 2 3 red 3 5."


def read_dice(text: str) -> Dice:
    """The dice that `text` names. Faces before any colour are plain dice.

    >>> spelled(read_dice("r5, b2,R3 b3.")) == spelled(read_dice("blue 2 3 red 3 5"))
    True
    """
    return ordered(dice_as_typed(text))


@lru_cache(maxsize=4096)
def dice_as_typed(text: str) -> Dice:
    """The same dice in the order that they were written."""
    if len(text) > 20 * limits.DICE:
        raise LimitError(f"That is too long for dice: a roll has at most {limits.DICE}.")
    dice: list[Die] = []
    colour: Colour = "plain"
    bare_colour = False
    for token in _TOKEN.findall(folded(text)):
        if token in _SEPARATORS:
            continue
        if token in _COLOURS:
            if bare_colour:
                break
            colour, bare_colour = _COLOURS[token], True
        elif re.fullmatch("[0-9]{1,9}", token):
            dice.append(Die(colour, int(token)))
            bare_colour = False
        elif token.isalpha():
            raise UnreadableError(f"{quoted(token)} is not a colour of dice. {_EXAMPLE}")
        else:
            raise UnreadableError(f"{quoted(token)} is not the face of a die. {_EXAMPLE}")
    if bare_colour:
        raise UnreadableError(f"No face follows {colour} in {quoted(text)}. {_EXAMPLE}")
    if not dice:
        raise UnreadableError(f"There are no dice in {quoted(text)}. {_EXAMPLE}")
    if len(dice) > limits.DICE:
        raise LimitError(f"That is {len(dice)} dice, and a roll has at most {limits.DICE}.")
    return tuple(dice)


def read_roll(text: str, pool: Pool) -> Dice:
    """The dice that `text` names, which must be a roll of `pool`."""
    dice = read_dice(text)
    given = pool_of(dice, pool.sides)
    if given.plain and not pool.plain:
        raise UnreadableError(f"Put a colour before each face in {quoted(text)}. {_EXAMPLE}")
    for die in dice:
        if not 1 <= die.face <= pool.sides:
            raise IllegalMoveError(
                f"{die} cannot be rolled: these dice have faces 1 to {pool.sides}, not {die.face}."
            )
    if given != pool:
        raise IllegalMoveError(
            f"This roll takes {pool}, but {spelled(dice)} is {given}. "
            f"Write it like {example_roll(pool)}."
        )
    return dice


def example_roll(pool: Pool) -> str:
    """A short sample of how a roll of `pool` is typed."""
    colours = [colour for colour, count in pool.counts.items() for _ in range(count)]
    dice = ordered(Die(colour, (2 + 3 * n) % pool.sides + 1) for n, colour in enumerate(colours))
    return spelled(dice) if len(dice) <= 8 else f"{spelled(dice[:2])} ... {spelled(dice[-2:])}"
