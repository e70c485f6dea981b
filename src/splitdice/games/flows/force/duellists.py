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
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Option
from splitdice.engine.state import GM, Seat, State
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
    attacking: Dice | None = None
    """The dice placed on attack, once they are."""
    owed: int = 0
    """Damage that is still to be taken off Fortes."""
    hooked: bool = False
    out: bool = False
    routed: bool = False
    """Whether it is a squad that has lost its last minion."""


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


def update(pad: Pad[Duels], seat: Seat, **changes: object) -> None:
    sides = pad.state.flow.sides.items
    pad.update(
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


def placings(keep: Dice, attack: int) -> list[Dice]:
    """The dice that could attack, the highest first. Those with the same faces come once."""
    rising = sorted(keep, key=lambda die: die.face)
    ways = {tuple(d.face for d in way): way for way in combinations(rising, min(attack, len(keep)))}
    return [ways[faces] for faces in sorted(ways, key=lambda f: (sum(f), f), reverse=True)]


def blow(sheet: Sheet, declared: Declaration, keep: Dice, attacking: Dice) -> Blow:
    attack, defence = sheet.bonus(declared.attack_with), sheet.bonus(declared.defend_with)
    faces = sum(die.face for die in attacking)
    defence += sum(die.face for die in keep) - faces
    return Blow(
        attack + faces if attacking else None,
        defence,
        declared.attack_with,
        declared.defend_with,
    )


def strike(rules: Rules, pad: Pad[Duels], seat: Seat, damage: int) -> None:
    """Land an attack. Whatever its victim has a say in is left owing."""
    sheet = Sheet(rules, pad.state, seat)
    pad.tell(
        "struck",
        "{name} takes {damage} damage." if damage else "{name} is untouched.",
        seat,
        damage=damage,
    )
    if damage and sheet.squad:
        left = max(0, sheet.squad - damage)
        write(rules, pad, seat, "squad", left)
        wording = "{name}: {fallen} down, and {left} left."
        pad.tell(
            "minions-dropped",
            wording,
            seat,
            fallen=counted(sheet.squad - left, "minion"),
            left=left,
        )
        update(pad, seat, out=not left, routed=not left)
    elif damage:
        update(pad, seat, owed=damage)
        _fall_if_beaten(rules, pad, seat)


def damage_options(rules: Rules, state: State[Duels], seat: Seat) -> Iterator[Option]:
    """One rank, and then as many as can go, of each Forte. Those that the duel uses come last."""
    sheet, side = Sheet(rules, state, seat), state.flow.side(seat)
    keys = (*side.last.attack_with, *side.last.defend_with) if side.last else ()
    heights = sorted(sheet.heights.items(), key=lambda item: f"forte:{item[0]}" in keys)
    for name, height in heights:
        if height:
            yield Option(f"forte:{name}", name, f"to {sheet.rank_name(height - 1)}")
    for name, height in heights:
        if (most := min(height, side.owed)) > 1:
            yield Option(
                f"most:{name}", f"{name}, by {most}", f"to {sheet.rank_name(height - most)}"
            )


def take_damage(rules: Rules, seat: Seat, pad: Pad[Duels], key: str) -> None:
    forte, side = named(key), pad.state.flow.side(seat)
    sheet = Sheet(rules, pad.state, seat)
    ranks = min(sheet.heights[forte], side.owed) if key.startswith("most:") else 1
    write(rules, pad, seat, "damage", sheet.damaged(forte, ranks))
    rank = sheet.rank_name(sheet.heights[forte] - ranks)
    pad.tell("rank-lost", "{name}'s {forte} falls to {rank}.", seat, forte=forte, rank=rank)
    if _wants_hook(rules, pad.state, seat):
        _note_hook(rules, pad, seat, forte)
    update(pad, seat, owed=side.owed - ranks, hooked=True)
    _fall_if_beaten(rules, pad, seat)


def take_owed(rules: Rules, pad: Pad[Duels], seat: Seat) -> None:
    """Without asking, so first off the Fortes that are not in use."""
    _fall_if_beaten(rules, pad, seat)
    while pad.state.flow.side(seat).owed:
        take_damage(rules, seat, pad, next(damage_options(rules, pad.state, seat)).key)


def _wants_hook(rules: Rules, state: State[Duels], seat: Seat) -> bool:
    return "hooks" in rules.sheet and state.keeper(seat) != GM and not state.flow.side(seat).hooked


def _note_hook(rules: Rules, pad: Pad[Duels], seat: Seat, forte: str) -> None:
    hooks = Sheet(rules, pad.state, seat).entries("hooks")
    hook = f"{forte}, against {pad.state.name(pad.state.flow.side(seat).rival)}"[
        : limits.NAME_LENGTH
    ].strip()
    others = [one for one in hooks if as_seen(one.name) != as_seen(hook)]
    # A full sheet must not stop a duel, and the journal has the hook too.
    with suppress(LimitError):
        write(rules, pad, seat, "hooks", (*others, Entry(hook)))
    pad.tell("hook", "A story hook for {name}: {forte}.", seat, forte=forte)


def _fall_if_beaten(rules: Rules, pad: Pad[Duels], seat: Seat) -> None:
    """Damage that takes every rank leaves nothing to choose, but for the Forte of the hook."""
    heights, owed = Sheet(rules, pad.state, seat).heights, pad.state.flow.side(seat).owed
    ranks = sum(heights.values())
    if not owed or owed < ranks or (ranks and _wants_hook(rules, pad.state, seat)):
        return
    for forte in filter(heights.get, heights):
        damage = Sheet(rules, pad.state, seat).damaged(forte, heights[forte])
        write(rules, pad, seat, "damage", damage)
    update(pad, seat, owed=0, out=owed > ranks)
    if owed > ranks:
        pad.tell("out", "{name} has no rank left to lose, and is out.", seat)
    else:
        pad.tell("ranks-spent", "{name} loses every rank, and is still standing.", seat)


def _with(keys: tuple[str, ...]) -> str:
    return f" ({', '.join(map(named, keys))})" if keys else ""
