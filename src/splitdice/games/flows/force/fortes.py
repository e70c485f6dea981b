"""Fortes, Techniques and damage, as a sheet holds them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from splitdice.engine import sheets
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Tag
from splitdice.engine.prompts import Option, PickMany
from splitdice.engine.state import Seat, State
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Entry, SheetValue

_KINDS = {
    "techniques": "list",
    "hooks": "list",
    "squad": "number",
    "standing": "text",
    "foible": "text",
}
_MAY_BE_SECRET = ("hooks", "foible")


class Sheet:
    """One character's. A field that the rules do not declare is blank, and is never written."""

    def __init__(self, rules: Rules, state: State[Any], seat: Seat) -> None:
        self._rules, self._character = rules, state.character(seat)
        self.ranks = sorted(set(rules.sheet["fortes"].ranks.values()))

    def entries(self, key: str) -> tuple[Entry, ...]:
        declared = key in self._rules.sheet
        return sheets.entries_of(self._rules, self._character, key) if declared else ()

    def value(self, key: str) -> SheetValue:
        return (
            sheets.field_of(self._rules, self._character, key) if key in self._rules.sheet else ""
        )

    @property
    def squad(self) -> int:
        """How many minions are left, or 0 for a character who is one person."""
        return size if isinstance(size := self.value("squad"), int) else 0

    @cached_property
    def heights(self) -> dict[str, int]:
        """How many ranks each Forte stands above the lowest, after damage."""
        lost = {entry.name: -(entry.rank or 0) for entry in self.entries("damage")}
        return {
            forte.name: max(0, self.height(forte) - lost.get(forte.name, 0))
            for forte in self.entries("fortes")
        }

    @property
    def modifiers(self) -> dict[str, int]:
        return {name: self.ranks[height] for name, height in self.heights.items()}

    def height(self, forte: Entry) -> int:
        return sum(rank < (forte.rank or 0) for rank in self.ranks[:-1])

    def rank_name(self, height: int) -> str:
        ranks = self._rules.sheet["fortes"].ranks
        return next(name for name in ranks if ranks[name] == self.ranks[height])

    def as_they_stand(self) -> Iterator[Tag]:
        """Each Forte at the rank that damage has left it."""
        heights = self.heights
        for forte in self.entries("fortes"):
            now, whole = heights[forte.name], self.height(forte)
            lost = f", down from {self.rank_name(whole)}" if now < whole else ""
            yield Tag(forte.name, f"{self.rank_name(now)} {self.ranks[now]:+}{lost}")

    def damaged(self, forte: str, ranks: int) -> tuple[Entry, ...]:
        """The damage list, once a Forte has lost that many more."""
        damage = {entry.name: entry for entry in self.entries("damage")}
        old = damage.get(forte, Entry(forte, 0))
        return tuple((damage | {forte: replace(old, rank=(old.rank or 0) - ranks)}).values())

    @cached_property
    def bonuses(self) -> dict[str, int]:
        """What each Forte or Technique adds to a total, by the key of its option."""
        fortes = {f"forte:{name}": bonus for name, bonus in self.modifiers.items()}
        return fortes | {f"technique:{entry.name}": 1 for entry in self.entries("techniques")}

    def bonus(self, keys: tuple[str, ...]) -> int:
        return sum(self.bonuses.get(key, 0) for key in keys)

    def bonus_picker(self, id: str, label: str, picked: tuple[str, ...] = ()) -> Iterator[PickMany]:
        options = [Option(key, named(key), f"{bonus:+}") for key, bonus in self.bonuses.items()]
        return _picker(id, label, options, picked)

    def dice_picker(self, picked: tuple[str, ...] = ()) -> Iterator[PickMany]:
        options = [Option(f"technique:{e.name}", e.name) for e in self.entries("techniques")]
        return _picker("dice_from", "Techniques for a die, in place of +1", options, picked)


def named(key: str) -> str:
    return key.partition(":")[2]


def write(rules: Rules, pad: Pad[Any], seat: Seat, key: str, value: SheetValue) -> None:
    if key in rules.sheet:
        pad.state = sheets.with_field(rules, pad.state, seat, key, value)


def sheet_mistakes(rules: Rules) -> Iterator[tuple[str, str]]:
    needs, fortes = f"The {rules.flow} flow needs", rules.sheet.get("fortes")
    if fortes is None or len(set(fortes.ranks.values())) < 2:
        yield "sheet.fortes", f"{needs} this list, with two ranks or more. Add it."
    if (damage := rules.sheet.get("damage")) and (
        not damage.ranked
        or damage.ranks
        or (damage.min, damage.max) not in ((None, None), (None, -1))
    ):
        yield "sheet.damage", f"{needs} this to be a list with ranked = true and max = -1."
    for key, kind in _KINDS.items():
        if key in rules.sheet and rules.sheet[key].type != kind:
            yield f"sheet.{key}.type", f"{needs} this to be {kind}."
    for key in ("fortes", "damage", *_KINDS):
        if key in rules.sheet and rules.sheet[key].secret and key not in _MAY_BE_SECRET:
            yield f"sheet.{key}.secret", f"{needs} this in the open. Remove this key."


def _picker(
    id: str, label: str, options: list[Option], picked: tuple[str, ...]
) -> Iterator[PickMany]:
    """Nothing, if there is nothing to pick."""
    if options:
        default = tuple(option.key for option in options if option.key in picked)
        yield PickMany(
            id=id, label=label, options=tuple(options), min=0, max=len(options), default=default
        )
