"""One side of a duel. Whatever it does is done once by the flow of real tables, and remembered."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeAlias

from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.answers import checked_answer
from splitdice.engine.by_seat import BySeat
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import FieldValue, Form, PickMany
from splitdice.engine.state import GM, Rolls, Seat, State
from splitdice.games.flows.force import duellists
from splitdice.games.flows.force.clash import Clash
from splitdice.games.flows.force.duellists import Blow, Duellist, Duels
from splitdice.games.flows.force.fortes import named
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.schema import Changes
from splitdice.text import counted, folded

Answers: TypeAlias = dict[str, FieldValue]
SIDES = ("attack_with", "defend_with")
FORTES = (
    "A duellist attacks with the best Forte, defends with the next best, and adds 1 for each "
    "Technique tied to those. Damage goes first to Fortes that are not in use, and nobody yields."
)


class Side:
    def __init__(
        self, game: Clash, seat: Seat, rival: Seat, fixed: Callable[[Form], Answers]
    ) -> None:
        """`fixed` gives the parts of a declaration that are not left to habit or to best play."""
        self.game, self.seat, self.rival, self.fixed = game, seat, rival, fixed
        read = game.move.tracks_read
        self.bearing = {k for k, t in game.rules.tracks.items() if k in read or t.endings}
        """The tracks that can make a difference to the duel."""
        self._starts = [(k in self.bearing, t.start) for k, t in game.rules.tracks.items()]
        self._footings: dict[Hashable, Footing] = {}

    def footing(self, state: State[Any]) -> "Footing":
        found = Footing(self, state)
        return self._footings.setdefault(found.key, found)

    def that_bear(self, values: Values) -> Values:
        each = zip(values, self._starts, strict=True)
        return tuple(value if bears else start for value, (bears, start) in each)


class Footing:
    """All of a duellist that matters as a round begins."""

    def __init__(self, side: Side, state: State[Any]) -> None:
        game, seat = side.game, side.seat
        own = state.flow.sides.get(seat)
        fresh = Duellist(side.rival, hooked=bool(own and own.hooked))
        duels = Duels(BySeat[Duellist]().put(seat, fresh).put(side.rival, Duellist(seat)))
        self.side, self.state = side, replace(state, flow=duels, rolls=Rolls())
        self.sheet = sheet = game.sheet_of(state, seat)
        self.values = side.that_bear(game.values(state, seat))
        self.ranks = sheet.squad or sum(sheet.heights.values()) + 1
        """The damage that puts it out."""
        who = state.keeper(seat) == GM, state.is_tracked(seat)
        self.key = (*sheet.bonuses.items(), sheet.squad, *who, self.values)
        self._moved: dict[Values, Footing] = {}
        self._wounds: dict[int, Footing] = {}

    @cached_property
    def form(self) -> Form:
        return self.side.game.declaration(self.state, self.side.seat)

    @cached_property
    def answers(self) -> Answers:
        """What is fixed, with the usual Fortes, and the Techniques that are tied to them."""
        given = self.side.fixed(self.form)
        taken = {key for keys in given.values() if isinstance(keys, list) for key in keys}
        for field in self.form.fields:
            if isinstance(field, PickMany) and field.id in SIDES and field.id not in given:
                fortes = field.default or ()
                ties = tuple(folded(f"({named(key)})") for key in fortes)
                keys = (
                    o.key for o in field.options if o.key in fortes or folded(o.key).endswith(ties)
                )
                given[field.id] = free = [key for key in keys if key not in taken]
                taken.update(free)
        return given

    @cached_property
    def usual(self) -> "Stance":
        return Stance(self, self.answers)

    def at(self, values: Values) -> "Footing":
        """The same, with its tracks moved."""
        if values not in self._moved:
            pad = Pad(self.state)
            self.side.game.set_values(pad, self.side.seat, values)
            self._moved[values] = self.side.footing(pad.state)
        return self._moved[values]

    def struck(self, damage: int) -> "Footing | None":
        """None for a duellist who is out."""
        if damage >= self.ranks:
            return None
        if damage not in self._wounds:
            rules, seat, pad = self.side.game.rules, self.side.seat, Pad(self.usual.state)
            duellists.strike(rules, pad, seat, damage)
            duellists.take_owed(rules, pad, seat)
            self._wounds[damage] = self.side.footing(pad.state)
        return self._wounds[damage]


class Stance:
    """A duellist who has declared."""

    def __init__(self, footing: Footing, answers: Answers) -> None:
        game, seat, pad = footing.side.game, footing.side.seat, Pad(footing.state)
        checked = checked_answer(footing.form, answers)
        assert isinstance(checked, dict)
        footing.form.then(pad, checked)
        declared = pad.state.flow.side(seat).last
        assert declared
        self.answers, self.state, self.declared = answers, pad.state, declared
        self.sheet, self.now = footing.sheet, game.situation(pad.state, seat)
        self.pool = self.now.pool

    def __str__(self) -> str:
        inputs = self.now.inputs
        spent = (
            f"{i.label} {n}" for i in self.now.move.inputs if i.chosen and (n := inputs[i.name])
        )
        return " and ".join((f"{counted(self.declared.attack, 'die', 'dice')} on attack", *spent))

    def keep(self, dice: Dice) -> Dice:
        """The highest."""
        return max(self.now.listed_keeps(dice), key=lambda keep: sum(die.face for die in keep))

    def blow(self, keep: Dice, placing: int = 0) -> Blow:
        attacking = duellists.placings(keep, self.declared.attack)[placing]
        return duellists.blow(self.sheet, self.declared, keep, attacking)

    def changes(self, dice: Dice, keep: Dice) -> Changes:
        return self.now.read(dice, keep).alternatives[0]
