"""What the saga's moves share: the GM's plain dice, and corruption and redemption."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.facts import Series
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Panel, Tag, Tags
from splitdice.engine.prompts import Keep, Option
from splitdice.engine.state import GM, Flow, Roll, Seat, State
from splitdice.games.flows.force.fortes import Sheet, sheet_mistakes, write
from splitdice.games.rolling import Rolling
from splitdice.mechanics import tracking
from splitdice.mechanics.resolve import Situation, situation
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.expressions.tree import call
from splitdice.rulebook.moves import Move
from splitdice.rulebook.schema import Changes

BEATEN = "beaten"
"""The ending of a squad that has no minion left."""
_WAYS_BACK = {"redeemed", "shaken"}


class Saga(Rolling[Flow]):
    allows_secrets = False
    asks_inputs = True
    draws_fields = ("fortes", "damage")

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        yield from sheet_mistakes(self.rules)

    def sheet_of(self, state: State[Flow], seat: Seat) -> Sheet:
        return Sheet(self.rules, state, seat)

    def move_for(self, state: State[Flow], seat: Seat) -> Move:
        return self._with_plain_dice if state.keeper(seat) == GM else self.move

    def arrived(self, pad: Pad[Flow], seat: Seat) -> None:
        if pad.state.keeper(seat) == GM and "light_dice" in self.rules.tracks:
            self.change(pad, seat, {"light_dice": -self.value(pad.state, seat, "light_dice")})

    def corrected(self, pad: Pad[Flow], seat: Seat) -> None:
        if pad.state.character(seat).ending != BEATEN:
            self.correct_standing(pad, seat)
            super().corrected(pad, seat)
            self._check_standing(pad, seat)

    def correct_standing(self, pad: Pad[Flow], seat: Seat) -> None:
        """A correction takes a standing back, where play would make a story of it."""
        if _WAYS_BACK.intersection(self._turns(pad.state, seat, self.values(pad.state, seat))):
            standing = self.sheet_of(pad.state, seat).value("standing")
            write(self.rules, pad, seat, "standing", "")
            wording = "Correction: {name} is not {standing}."
            pad.tell("standing-corrected", wording, seat, kind="table", standing=standing)

    def keep(self, state: State[Flow], seat: Seat, roll: Roll, now: Situation) -> Keep:
        prompt = super().keep(state, seat, roll, now)

        def describe(dice: Dice) -> Option:
            option, changes = prompt.describe(dice), now.read(roll.dice, dice).alternatives[0]
            values = tracking.after(self.rules, self.values(state, seat), changes)
            turns = [f"leaves {state.name(seat)} {one}" for one in self._turns(state, seat, values)]
            return replace(option, detail=str(Series((option.detail, *turns[-1:]))))

        return replace(prompt, describe=describe)

    def abandon_roll(self, pad: Pad[Flow], seat: Seat) -> None:
        """Dice that were spent on a roll are gone, even if it is never scored."""
        if pad.state.rolls[seat] and (spent := self.spent(pad.state, seat)):
            pad.state, cost = pad.state.with_roll(seat, None), {t: -n for t, n in spent.items()}
            wording = "{name} had spent dice on that roll: {cost}."
            pad.tell("dice-gone", wording, seat, cost=self.happening(pad.state, seat, cost))
            self.change(pad, seat, cost)
        pad.state = pad.state.with_roll(seat, None)

    def spent(self, state: State[Flow], seat: Seat) -> Changes:
        """What the roll under way has taken from each supply."""
        inputs = self.situation(state, seat).inputs
        each = {f"{side}_dice": inputs.get(side, 0) for side in ("light", "dark")}
        return {track: n for track, n in each.items() if n and track in self.rules.tracks}

    def sheet(self, state: State[Flow], seat: Seat, viewer: Seat) -> Iterator[Panel]:
        """Others see a character's Fortes only while some are damaged."""
        sheet = self.sheet_of(state, seat)
        if standing := sheet.value("standing"):
            yield Tags("Standing", (Tag(str(standing)),))
        if sheet.entries("fortes") and (viewer == state.keeper(seat) or sheet.entries("damage")):
            yield Tags("Fortes", tuple(sheet.as_they_stand()))

    def tags(self, state: State[Flow], seat: Seat, viewer: Seat) -> dict[str, tuple[str, ...]]:
        """Its panels only draw fields."""
        return {}

    def check_endings(self, pad: Pad[Flow], seat: Seat) -> None:
        super().check_endings(pad, seat)
        self._check_standing(pad, seat)

    @cached_property
    def _with_plain_dice(self) -> Move:
        """The dice that everyone rolls are plain. Any that are spent keep their side."""
        usual = situation(self.rules, self.move).pool.counts
        if "plain" not in usual:
            return self.move
        changes = {colour: -usual.get(colour, 0) for colour in ("red", "blue")}
        changes["plain"] = -sum(changes.values())
        groups = (
            replace(g, count=call("+", g.count, changes.get(g.name, 0))) for g in self.move.groups
        )
        return replace(self.move, groups=tuple(groups))

    def _check_standing(self, pad: Pad[Flow], seat: Seat) -> None:
        if seat not in pad.state.rollers:
            return
        for turn in self._turns(pad.state, seat, self.values(pad.state, seat)):
            write(self.rules, pad, seat, "standing", turn)
            wording = "{name} is {standing}. {story} Tell the table how."
            story = self.ending_text(pad.state, seat, turn)
            pad.tell("turning", wording, seat, kind="ending", standing=turn, story=story)

    def _turns(self, state: State[Flow], seat: Seat, values: Values) -> list[str]:
        """The changes of standing that these values of the tracks bring, in order."""
        track = self.rules.tracks.get("force")
        if not track or "standing" not in self.rules.sheet:
            return []
        force = values[list(self.rules.tracks).index("force")]
        standing = self.sheet_of(state, seat).value("standing")
        turns = {
            "redeemed": standing == "fallen" and force >= 0,
            "shaken": standing == "radiant" and force <= 0,
            "fallen": standing != "fallen" and force == track.min,
            "radiant": standing != "radiant" and force == track.max,
        }
        return [turn for turn, happens in turns.items() if happens]
