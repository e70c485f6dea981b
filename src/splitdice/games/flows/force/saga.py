"""What the saga's moves share: the GM's plain dice, and corruption and redemption."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from splitdice.engine.state import GM, Flow, Seat, State
from splitdice.engine.step import Step
from splitdice.games.flows.force.fortes import Sheet, sheet_mistakes, write
from splitdice.games.rolling import Rolling
from splitdice.mechanics.resolve import situation
from splitdice.rulebook.expressions.tree import call
from splitdice.rulebook.moves import Move


class Saga(Rolling[Flow]):
    allows_secrets = False
    asks_inputs = True

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        yield from sheet_mistakes(self.rules)

    def sheet_of(self, state: State[Flow], seat: Seat) -> Sheet:
        return Sheet(self.rules, state, seat)

    def move_for(self, state: State[Flow], seat: Seat) -> Move:
        return self._with_plain_dice if state.keeper(seat) == GM else self.move

    def arrived(self, step: Step[Flow], seat: Seat) -> None:
        if step.state.keeper(seat) == GM and "light_dice" in self.rules.tracks:
            self.change(step, seat, {"light_dice": -self.value(step.state, seat, "light_dice")})

    def corrected(self, step: Step[Flow], seat: Seat) -> None:
        super().corrected(step, seat)
        self._check_standing(step, seat)

    def check_endings(self, step: Step[Flow], seat: Seat) -> None:
        super().check_endings(step, seat)
        self._check_standing(step, seat)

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

    def _check_standing(self, step: Step[Flow], seat: Seat) -> None:
        track = self.rules.tracks.get("force")
        if not track or "standing" not in self.rules.sheet or seat not in step.state.rollers:
            return
        force = self.value(step.state, seat, "force")
        standing = self.sheet_of(step.state, seat).value("standing")
        turns = {
            "redeemed": standing == "fallen" and force >= 0,
            "shaken": standing == "radiant" and force <= 0,
            "fallen": standing != "fallen" and force == track.min,
            "radiant": standing != "radiant" and force == track.max,
        }
        for turn in filter(turns.get, turns):
            write(self.rules, step, seat, "standing", turn)
            wording = "{name} is {standing}. {story} Tell the table how."
            story = self.ending_text(step.state, seat, turn)
            step.tell("turning", wording, seat, kind="ending", standing=turn, story=story)
