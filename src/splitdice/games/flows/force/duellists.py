"""One side of a duel: what it declares, what its dice come to, and the damage that it takes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.die import Dice
from splitdice.engine.by_seat import BySeat
from splitdice.engine.prompts import Option
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.step import Step
from splitdice.errors import LimitError
from splitdice.games.flows.force.fortes import Sheet, named, write
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Entry
from splitdice.text import as_seen, counted


class Declaration(Struct, frozen=True):
    attack: int
    """How many of the kept dice attack. The rest defend."""
    attack_with: tuple[str, ...]
    defend_with: tuple[str, ...]
    dice_from: tuple[str, ...] = ()
    inputs: tuple[tuple[str, int | str | tuple[str, ...]], ...] = ()


class Duellist(Struct, frozen=True):
    rival: Seat
    round: int = 1
    last: Declaration | None = None
    declared: bool = False
    attacking: tuple[int, ...] | None = None
    """The faces placed on attack, once they are."""
    owed: int = 0
    """Damage that is still to be taken off Fortes."""
    hooked: bool = False
    out: bool = False


class Duels(Struct, frozen=True):
    sides: BySeat[Duellist] = BySeat()

    def side(self, seat: Seat) -> Duellist:
        found = self.sides.get(seat)
        assert found
        return found


class Blow(NamedTuple):
    attack: int | None
    """None if no die attacks."""
    defence: int
    attack_with: tuple[str, ...] = ()
    defend_with: tuple[str, ...] = ()

    def __str__(self) -> str:
        attack = (
            "no attack" if self.attack is None else f"attack {self.attack}{_with(self.attack_with)}"
        )
        return f"{attack}, defence {self.defence}{_with(self.defend_with)}"

    def against(self, other: "Blow") -> int:
        return 0 if self.attack is None else max(0, self.attack - other.defence)


def update(step: Step[Duels], seat: Seat, **changes: object) -> None:
    sides = step.state.flow.sides.items
    step.update(
        sides=BySeat(tuple((s, replace(one, **changes) if s == seat else one) for s, one in sides))
    )


def usual_declaration(sheet: Sheet, dice: int) -> Declaration:
    """Most of the dice and the best Forte attack, and the next best defends."""
    modifiers = sheet.modifiers
    best = [
        f"forte:{name}"
        for name in sorted(modifiers, key=lambda n: -modifiers[n])
        if modifiers[name] > 0
    ]
    return Declaration(dice - dice // 2, tuple(best[:1]), tuple(best[1:2]))


def placings(keep: Dice, attack: int) -> list[tuple[int, ...]]:
    """The faces that could attack, the highest first."""
    ways = set(combinations(sorted(die.face for die in keep), min(attack, len(keep))))
    return sorted(ways, key=lambda faces: (sum(faces), faces), reverse=True)


def blow(sheet: Sheet, declared: Declaration, keep: Dice, attacking: tuple[int, ...]) -> Blow:
    worth = sheet.bonuses
    attack, defence = (
        sum(worth.get(key, 0) for key in keys)
        for keys in (declared.attack_with, declared.defend_with)
    )
    defence += sum(die.face for die in keep) - sum(attacking)
    return Blow(
        attack + sum(attacking) if attacking else None,
        defence,
        declared.attack_with,
        declared.defend_with,
    )


def strike(rules: Rules, step: Step[Duels], seat: Seat, damage: int) -> None:
    """Land an attack. Whatever its victim has a say in is left owing."""
    sheet = Sheet(rules, step.state, seat)
    step.tell(
        "struck",
        "{name} takes {damage} damage." if damage else "{name} is untouched.",
        seat,
        damage=damage,
    )
    if damage and sheet.squad:
        left = max(0, sheet.squad - damage)
        write(rules, step, seat, "squad", left)
        wording = "{name}: {fallen} down, and {left} left."
        step.tell(
            "minions-dropped",
            wording,
            seat,
            fallen=counted(sheet.squad - left, "minion"),
            left=left,
        )
        update(step, seat, out=not left)
    elif damage:
        update(step, seat, owed=damage)
        _fall_if_beaten(rules, step, seat)


def damage_options(rules: Rules, state: State[Duels], seat: Seat) -> Iterator[Option]:
    """The Fortes that can still fall, with those that the duel has not used first."""
    sheet, last = Sheet(rules, state, seat), state.flow.side(seat).last
    used = [named(key) for key in (*last.attack_with, *last.defend_with)] if last else []
    for name, height in sorted(sheet.heights.items(), key=lambda item: item[0] in used):
        if height:
            yield Option(
                f"forte:{name}", name, f"{sheet.rank_name(height)} to {sheet.rank_name(height - 1)}"
            )


def take_point(rules: Rules, seat: Seat, step: Step[Duels], key: str) -> None:
    forte, side = named(key), step.state.flow.side(seat)
    sheet = Sheet(rules, step.state, seat)
    write(rules, step, seat, "damage", sheet.damaged(forte, 1))
    rank = sheet.rank_name(sheet.heights[forte] - 1)
    step.tell("rank-lost", "{name}'s {forte} falls to {rank}.", seat, forte=forte, rank=rank)
    if _wants_hook(rules, step.state, seat):
        _note_hook(rules, step, seat, forte)
    update(step, seat, owed=side.owed - 1, hooked=True)
    _fall_if_beaten(rules, step, seat)


def _wants_hook(rules: Rules, state: State[Duels], seat: Seat) -> bool:
    return "hooks" in rules.sheet and state.keeper(seat) != GM and not state.flow.side(seat).hooked


def _note_hook(rules: Rules, step: Step[Duels], seat: Seat, forte: str) -> None:
    hooks = Sheet(rules, step.state, seat).entries("hooks")
    hook = f"{forte}, against {step.state.name(step.state.flow.side(seat).rival)}"[
        : limits.NAME_LENGTH
    ].strip()
    others = [one for one in hooks if as_seen(one.name) != as_seen(hook)]
    # A full sheet must not stop a duel, and the journal has the hook too.
    with suppress(LimitError):
        write(rules, step, seat, "hooks", (*others, Entry(hook)))
    step.tell("hook", "A story hook for {name}: {forte}.", seat, forte=forte)


def _fall_if_beaten(rules: Rules, step: Step[Duels], seat: Seat) -> None:
    """With more damage than ranks there is nothing to choose, but for the Forte of the hook."""
    heights = Sheet(rules, step.state, seat).heights
    ranks = sum(heights.values())
    if step.state.flow.side(seat).owed <= ranks or (ranks and _wants_hook(rules, step.state, seat)):
        return
    for forte in filter(heights.get, heights):
        write(
            rules,
            step,
            seat,
            "damage",
            Sheet(rules, step.state, seat).damaged(forte, heights[forte]),
        )
    update(step, seat, owed=0, out=True)
    step.tell("out", "{name} has no rank left to lose, and is out.", seat)


def _with(keys: tuple[str, ...]) -> str:
    return f" ({', '.join(map(named, keys))})" if keys else ""
