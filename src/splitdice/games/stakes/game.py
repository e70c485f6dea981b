"""The order of play: stakes, tags, approach, trades, the roll, outcomes and follow-ups."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from splitdice.engine.housekeeping import side_action
from splitdice.engine.panels import Panel
from splitdice.engine.prompts import AnyPrompt, Option, Throw
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.step import Step
from splitdice.games.rolling import Rolling
from splitdice.games.stakes import approach, framing, placing, results, tags
from splitdice.games.stakes.odds import MOST_DICE
from splitdice.games.stakes.panels import table_panels, tags_panel
from splitdice.games.stakes.state import Action, Board
from splitdice.games.stakes.targets import TONES, tone_of
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import situation
from splitdice.rulebook.expressions.tree import call, kept
from splitdice.rulebook.schema import Changes
from splitdice.text import listed


class Stakes(Rolling[Board]):
    """Plain dice go through the split roll too: two dice offer one keep, which is never asked."""

    needs_numbers = ("trades",)

    @cached_property
    def _dice(self) -> int:
        return situation(self.rules).pool.size

    def opening(self) -> Board:
        return Board()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        move, pool = self.move, situation(self.rules).pool
        is_read_on_the_ladder = (
            all(group.die_name == "d6" and not group.explode for group in pool.groups)
            and situation(self.rules).keep_count(pool.size) == 2
            and move.total == call("sum", kept(*pool.counts))
            and not (move.hit or move.pool_reads or move.reroll or move.slots)
        )
        if tone_of(self.rules.values) not in TONES:
            yield "settings.tone", f"The stakes flow knows the tones {listed(TONES)}. Use those."
        if not is_read_on_the_ladder or pool.size > MOST_DICE:
            yield (
                "dice",
                f"The ladder runs from 2 to 12. Keep two of up to {MOST_DICE} d6, no hits.",
            )
        for name, track in self.rules.tracks.items():
            if track.secret:
                yield f"tracks.{name}.secret", "The stakes flow keeps no secrets. Remove this."

    def prompts(self, state: State[Board]) -> Iterable[AnyPrompt]:
        board = state.flow
        if action := board.live:
            if state.rolls[action.seat]:
                # The dice are down, so no target may move until they are read.
                yield from self.roll_prompts(state, action.seat)
                return
            yield from self._before_the_roll(state, action)
        elif board.follow_ups:
            yield from results.follow_up_prompts(state)
        elif state.active:
            yield from framing.opening_prompts(state, tone_of(self.rules.values))
            for seat in state.active:
                yield replace(self.throw(state, seat), barred="The GM sets the stakes first.")
        if state.active:
            yield from tags.tag_prompts(state)

    def panels(self, state: State[Board], viewer: Seat) -> Iterable[Panel]:
        return table_panels(state, self._dice)

    def sheet(self, state: State[Board], seat: Seat, viewer: Seat) -> Iterable[Panel]:
        panel = tags_panel(state, seat, "Tags")
        return (panel,) if panel.tags else ()

    def describe(self, state: State[Board], seat: Seat, reading: Reading) -> Option:
        option, action = super().describe(state, seat, reading), state.flow.live
        if action is None:
            return option
        happening = action.attempt.happening(reading.total)
        details = filter(None, [results.happening_text(happening), option.detail])
        return replace(option, detail="; ".join(details))

    def tell_keep(self, step: Step[Board], seat: Seat, reading: Reading, changes: Changes) -> None:
        if self._dice > len(reading.keep) or changes:
            super().tell_keep(step, seat, reading, changes)

    def scored(self, step: Step[Board], seat: Seat, roll: Roll, reading: Reading) -> None:
        results.read_total(step, reading.total)
        self.check_endings(step, seat)

    def retired(self, step: Step[Board], seat: Seat) -> None:
        results.withdraw(step, seat)

    def arrived(self, step: Step[Board], seat: Seat) -> None:
        self._forget_tags(step, seat)

    def left(self, step: Step[Board], seat: Seat) -> None:
        results.withdraw(step, seat)
        self._forget_tags(step, seat)
        held = step.state.flow.tags
        step.update(tags=tuple(replace(t, owner=GM) if t.owner == seat else t for t in held))

    def _forget_tags(self, step: Step[Board], seat: Seat) -> None:
        own = [tag for tag in step.state.flow.tags if tag.holder == seat]
        tags.remove_tags(step, own, told=False)

    def _before_the_roll(self, state: State[Board], action: Action) -> Iterator[AnyPrompt]:
        seat, throw = action.seat, self._throw(state, action)
        if action.stage == "approach":
            choice = approach.approach_prompt(action, self._dice)
            if waited_for := placing.still_placing(state.flow, action):
                names = listed("the GM" if one == GM else state.name(one) for one in waited_for)
                choice = replace(choice, barred=f"Tags come first, and {names} may have more.")
            yield choice
            yield replace(throw, barred=choice.barred or "Pick an approach before you roll.")
        elif trade := approach.trade_prompt(action, self.rules.number("trades")):
            yield trade
            yield replace(throw, barred="Settle the trade before you roll.")
        else:
            yield throw
        yield from placing.placing_prompts(state, action)
        if action.stage != "approach":
            yield side_action("rethink", seat, "Change the approach", approach.rethink)
        yield side_action("stop", seat, "Stop trying", results.call_off)
        yield from framing.editing_prompts(action)

    def _throw(self, state: State[Board], action: Action) -> Throw:
        verb = "Retry" if action.attempt.retries else "Roll"
        text = f"{verb} for {framing.stakes_text(action.attempt)}"
        return replace(
            self.throw(state, action.seat, "due"), text=text, label=verb, stake=action.attempt
        )
