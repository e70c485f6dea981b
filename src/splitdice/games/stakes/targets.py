"""Targets such as `7+` and `6-`, where they start, and how an approach moves them."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias, cast

from splitdice.errors import LimitError, UnreadableError
from splitdice.text import folded, quoted, unknown

Side: TypeAlias = Literal["good", "bad"]
Tone: TypeAlias = Literal["standard", "grim", "horror"]
Approach: TypeAlias = Literal["careful", "neutral", "reckless"]

LADDER = range(2, 13)
TONES: dict[Tone, dict[Side, int]] = {
    "standard": {"good": 7, "bad": 6},
    "grim": {"good": 7, "bad": 7},
    "horror": {"good": 8, "bad": 7},
}
APPROACHES: dict[Approach, dict[Side, int]] = {
    "careful": {"good": 1, "bad": -1},
    "neutral": {"good": 0, "bad": 0},
    "reckless": {"good": -1, "bad": 1},
}
WANDERING_START = 3
FURTHEST_START = 99

_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
_TARGET = re.compile(r"(-?[0-9]{1,18}) ?([+-]?)")


class Target(NamedTuple):
    """
    >>> target = Target("bad", 6)
    >>> str(target), target.happens(6), target.happens(7)
    ('6-', True, False)
    """

    side: Side
    number: int

    def __str__(self) -> str:
        return f"{self.number}{'+' if self.side == 'good' else '-'}"

    @property
    def label(self) -> str:
        """
        >>> [Target("bad", n).label for n in (-4, 2, 13)]
        ['never', '2-', 'always']
        """
        if self.number in LADDER:
            return str(self)
        return "always" if self.happens(LADDER[0]) else "never"

    @property
    def in_words(self) -> str:
        """As it is written, unless that would take two signs, as `-4-` does."""
        return str(self) if self.number >= 0 else f"{self.number} ({self.label})"

    def happens(self, total: int) -> bool:
        return total >= self.number if self.side == "good" else total <= self.number

    def moved(self, change: int) -> "Target":
        return Target(self.side, self.number + change)


def looks_like_target(text: str) -> bool:
    """Whether `text` is a number with a plus or a minus after it."""
    found = _parts(text)
    return bool(found and found[2])


def read_target(text: str, side: Side | None = None) -> Target:
    """The target that `text` spells. Where its `side` is known, the sign may be left off."""
    found = _parts(text)
    if not found or not (found[2] or side):
        raise UnreadableError(
            f"{quoted(text)} is not a target. Write a good one like 7+ and a bad one like 6-."
        )
    written: Side = "good" if found[2] == "+" else "bad"
    target = Target(side or written, int(found[1]))
    if found[2] and written != target.side:
        raise UnreadableError(
            f"{quoted(text)} is a {written} target, but the outcome is {side}. Write {target}."
        )
    if abs(target.number) > FURTHEST_START:
        raise LimitError(
            f"{target} is too far off the ladder of 2 to 12. "
            f"Start from -{FURTHEST_START} to {FURTHEST_START}."
        )
    return target


def read_approach(text: str) -> Approach:
    for approach in APPROACHES:
        if approach == folded(text):
            return approach
    raise UnreadableError(unknown("approach", text, APPROACHES))


def tone_of(settings: Mapping[str, object]) -> Tone:
    return cast(Tone, settings.get("tone", "standard"))


def shift_of(settings: Mapping[str, object]) -> int:
    return cast(int, settings.get("shift", 0))


def _parts(text: str) -> re.Match[str] | None:
    return _TARGET.fullmatch(folded(text).translate(_DASHES))
