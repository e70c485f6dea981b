"""Strategies: how a player who is not a person picks a keep."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from splitdice.dice.leans import LEANS
from splitdice.dice.split_only import Reading
from splitdice.errors import UnreadableError
from splitdice.mechanics.split_only import band_of
from splitdice.rulebook.rules import Rules
from splitdice.text import folded, unknown

Preference: TypeAlias = Literal["total", "success", "red", "blue", "hits", "random"]
PREFERENCES: tuple[Preference, ...] = get_args(Preference)

_WISHES: dict[Preference, str] = {
    "total": "the highest total",
    "success": "any success",
    "red": "as red as can be",
    "blue": "as blue as can be",
    "hits": "the most hits",
    "random": "at random",
}


@dataclass(frozen=True)
class Strategy:
    """Preferences applied in order. Physical keeps that still tie are equally likely."""

    preferences: tuple[Preference, ...] = ("total",)

    def __str__(self) -> str:
        return ",".join(self.preferences)

    @property
    def text(self) -> str:
        """The strategy in words: `the highest total, then as blue as can be`."""
        return ", then ".join(_WISHES[preference] for preference in self.preferences)

    @property
    def deciding(self) -> tuple[Preference, ...]:
        """The preferences that rank keeps: `random` leaves nothing to those after it."""
        return self.preferences[: (*self.preferences, "random").index("random")]

    def rank(self, rules: Rules, reading: Reading) -> tuple[int, ...]:
        """A key that is greatest for the keeps that this strategy likes best."""
        return tuple(_liking(preference, rules, reading) for preference in self.deciding)


def parse_strategy(text: str, rules: Rules | None = None) -> Strategy:
    """The strategy that `text` spells. Given `rules`, it must make sense for them.

    >>> print(parse_strategy("Success, blue"))
    success,blue
    """
    preferences: list[Preference] = []
    for word in folded(text).replace(",", " ").split():
        preference = next((known for known in PREFERENCES if known == word), None)
        if preference is None:
            raise UnreadableError(unknown("strategy", word, PREFERENCES))
        preferences.append(preference)
    if not preferences:
        raise UnreadableError("The strategy is empty. List preferences, such as success,blue.")
    if rules and "hits" in preferences and not rules.dice.hit:
        raise UnreadableError(f"{rules.title} does not count hits. Prefer total or success.")
    return Strategy(tuple(dict.fromkeys(preferences)))


def succeeds(rules: Rules, reading: Reading) -> bool:
    band = band_of(rules, reading)
    return band is not None and band.success


def _liking(preference: Preference, rules: Rules, reading: Reading) -> int:
    if preference == "total":
        return reading.total
    if preference == "hits":
        return reading.hits
    if preference == "success":
        return succeeds(rules, reading)
    lean = None if rules.dice.hit else reading.lean
    blueness = LEANS.index(lean) if lean else reading.blue.dice
    return blueness if preference == "blue" else -blueness
