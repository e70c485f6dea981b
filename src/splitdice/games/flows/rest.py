"""Short rest: the GM rolls, the party keeps, and whoever is not on guard recovers the total."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.housekeeping import seat_options, side_action
from splitdice.engine.prompts import AnyPrompt, Form, Number, Option, Pick, PickMany, Throw
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.step import Step
from splitdice.games.rolling import Rolling, result_of
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.moves import Move
from splitdice.rulebook.schema import Changes
from splitdice.text import counted, listed

_EVERYONE = "everyone"


class Camp(Struct, frozen=True):
    recovery: int | None = None
    """The hit points that sleepers will recover, while the party names its guards."""


class Rest(Rolling[Camp]):
    allows_secrets = False
    draws_tracks = ("max_hp",)
    needs_tracks = ("hp", "max_hp")
    needs_shared = ("action_points", "guards")
    needs_numbers = ("hp_scale",)

    def opening(self) -> Camp:
        return Camp()

    def ignored(self, written: Move) -> Iterator[tuple[str, str]]:
        yield from super().ignored(written)
        for name in (*written.tracks_changed, *written.tracks_read):
            if not self.rules.tracks[name].shared:
                key = "score" if any(effect.lean for effect in written.effects) else "effects"
                yield key, f"The GM rolls for a rest, and has no track {name}, which is not shared."

    def prompts(self, state: State[Camp]) -> Iterator[AnyPrompt]:
        party = state.active
        if not party:
            return
        if state.flow.recovery is not None:
            watch = self._watch(state, party)
            yield from (replace(watch, seat=seat) for seat in party)
        elif state.rolls[GM]:
            (keep,) = self.roll_prompts(state, GM)
            if isinstance(keep, Throw):
                yield keep
                return
            keep = replace(keep, text=f"{keep.text} for the party", waiting="to keep for the party")
            yield from (replace(keep, seat=seat) for seat in party)
        else:
            throw = self.throw(state, GM)
            yield replace(throw, text=f"The party rests. {throw.text}", label="Roll for a rest")
        yield from self._gm_actions(state, party)

    def tops(self, state: State[Camp], seat: Seat) -> tuple[int | None, ...]:
        most = self.value(state, seat, "max_hp")
        return tuple(most if name == "hp" else t.max for name, t in self.rules.tracks.items())

    def thrown(self, seat: Seat, step: Step[Camp], dice: Dice) -> None:
        self.set_value(step, GM, "guards", 0)
        super().thrown(seat, step, dice)

    def describe(self, state: State[Camp], seat: Seat, reading: Reading) -> Option:
        option = super().describe(state, seat, reading)
        return replace(
            option,
            detail="; ".join(filter(None, [f"heals {self._recovery(reading)}", option.detail])),
        )

    def tell_keep(self, step: Step[Camp], seat: Seat, reading: Reading, changes: Changes) -> None:
        step.tell(
            "party-kept",
            "The party keeps {dice}: {result}; {changes}. {story}",
            kind="keep",
            dice=reading.keep,
            result=result_of(reading),
            changes=self.shifts(step.state, seat, changes),
            story=" ".join(reading.texts),
        )

    def scored(self, step: Step[Camp], seat: Seat, roll: Roll, reading: Reading) -> None:
        step.update(recovery=self._recovery(reading))
        party, guards = step.state.active, self.value(step.state, GM, "guards")
        if not 0 < guards < len(party):
            self._sleep(step, party if guards > 0 else [])

    def corrected(self, step: Step[Camp], seat: Seat) -> None:
        most = self.value(step.state, seat, "max_hp")
        if self.value(step.state, seat, "hp") > most:
            wording = "{name} is held to a maximum of {most}."
            step.tell("held-to-maximum", wording, seat, kind="table", most=most)
            self.set_value(step, seat, "hp", most)
        super().corrected(step, seat)

    def _recovery(self, reading: Reading) -> int:
        return reading.total * self.rules.number("hp_scale")

    def _watch(self, state: State[Camp], party: list[Seat]) -> Form:
        count = max(0, min(self.value(state, GM, "guards"), len(party)))
        options = tuple(
            replace(option, detail=self._health(state, seat))
            for seat, option in zip(party, seat_options(state, party), strict=True)
        )
        return Form(
            id="guards",
            seat=GM,
            text=f"Name {counted(count, 'guard')}. The others recover {state.flow.recovery}",
            label="Post the watch",
            waiting="to name the guards",
            stake=(count, state.flow.recovery),
            fields=(PickMany(id="who", label="On guard", options=options, min=count, max=count),),
            then=lambda step, form: self._sleep(step, [int(key) for key in form["who"]]),
        )

    def _health(self, state: State[Camp], seat: Seat) -> str:
        now, most = (self.value(state, seat, track) for track in ("hp", "max_hp"))
        return f"{now} of {counted(most, 'hit point')}"

    def _sleep(self, step: Step[Camp], guards: list[Seat]) -> None:
        state, recovery = step.state, step.state.flow.recovery or 0
        step.update(recovery=None)
        if guards:
            verbs = "stands guard and recovers" if len(guards) == 1 else "stand guard and recover"
            names = listed(map(state.name, guards))
            step.tell("guards-posted", "{guards} " + verbs + " nothing.", guards=names)
        for seat in state.active:
            if seat in guards:
                continue
            missing = self.value(state, seat, "max_hp") - self.value(state, seat, "hp")
            gain = max(0, min(recovery, missing))
            self.change(step, seat, {"hp": gain})
            wording = (
                "{name} " + ("recovers {gain}, to" if gain else "rests, already at") + " {health}."
            )
            step.tell("rested", wording, seat, gain=gain, health=self._health(step.state, seat))
            self.check_endings(step, seat)

    def _gm_actions(self, state: State[Camp], party: list[Seat]) -> Iterator[Form]:
        victims = seat_options(state, party)
        if len(party) > 1:
            victims += (Option(_EVERYONE, "Everyone", words=("all", "party")),)
        who = Pick(id="who", label="To whom", options=victims)
        amount = Number(id="amount", label="Hit points lost", min=1)
        yield side_action("damage", GM, "Deal damage", self._damaged, who, amount)
        held = self.value(state, GM, "action_points")
        yield side_action(
            "spend",
            GM,
            "Spend action points",
            self._spent,
            Number(id="points", label=f"Action points (you have {held})", min=1, max=held),
            barred="" if held > 0 else "The GM has no action points to spend.",
        )

    def _damaged(self, step: Step[Camp], form: dict[str, Any]) -> None:
        for seat in step.state.active if form["who"] == _EVERYONE else [int(form["who"])]:
            self.change(step, seat, {"hp": -form["amount"]})
            wording, health = (
                "{name} takes {damage} damage, and has {health}.",
                self._health(step.state, seat),
            )
            step.tell("damaged", wording, seat, damage=form["amount"], health=health)
            self.check_endings(step, seat)

    def _spent(self, step: Step[Camp], form: dict[str, int]) -> None:
        self.change(step, GM, {"action_points": -form["points"]})
        points = counted(form["points"], "action point")
        step.tell("points-spent", "The GM spends {points}.", GM, points=points)
