"""The order of play: stakes, tags, approach, trades, the roll, outcomes and follow-ups."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import chain

from msgspec.structs import replace

from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Panel
from splitdice.engine.prompts import AnyPrompt, Option, Throw
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.games.rolling import Rolling
from splitdice.games.stakes.attempt import effect_text, stakes_text
from splitdice.games.stakes.odds import MOST_DICE
from splitdice.games.stakes.play import (
    approach,
    editing,
    framing,
    hidden,
    placing,
    results,
    shelf,
    tags,
)
from splitdice.games.stakes.play.panels import table_panels, tags_panel
from splitdice.games.stakes.play.state import Action, Board, LastingTag
from splitdice.games.stakes.targets import TONES, shift_of, tone_of
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import situation
from splitdice.rulebook.expressions.tree import call, kept
from splitdice.rulebook.schema import Changes
from splitdice.text import listed

_TAGS, _HIDDEN_TAGS = "Tags", "Hidden tags"


class Stakes(Rolling[Board]):
    """Plain dice go through the split roll too: two dice offer one keep, which is never asked."""

    needs_numbers = ("trades",)
    own_odds = "stakes 5+ 8-"
    why_no_arc = f"is one roll against targets. Use stakes, as in `{own_odds}`, for its odds"

    @cached_property
    def _dice(self) -> int:
        return situation(self.rules).pool.size

    def opening(self) -> Board:
        return Board(tone_of(self.rules.values), shift_of(self.rules.values))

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
        if not isinstance(self.rules.values.get("shift", 0), int):
            yield "settings.shift", "The stakes flow adds this to targets. Make it a number."
        if not is_read_on_the_ladder or pool.size > MOST_DICE:
            yield (
                "dice",
                f"The ladder runs from 2 to 12. Keep two of up to {MOST_DICE} d6, no hits.",
            )
        for name, track in self.rules.tracks.items():
            if track.secret:
                yield f"tracks.{name}.secret", "The stakes flow keeps no secrets. Remove this."

    def carried(self, flow: Board) -> Board:
        return replace(flow, tone=self.opening().tone, shift=self.opening().shift)

    def hides(self, state: State[Board]) -> bool:
        return bool(state.flow.hidden or state.flow.shelf)

    def panels(self, state: State[Board], viewer: Seat) -> Iterable[Panel]:
        return table_panels(state, viewer, self._dice, self.prefix)

    def sheet(self, state: State[Board], seat: Seat, viewer: Seat) -> Iterable[Panel]:
        panel = tags_panel(state, seat, _TAGS)
        return (panel,) if panel.tags else ()

    def tags(self, state: State[Board], seat: Seat, viewer: Seat) -> dict[str, tuple[str, ...]]:
        unseen = tuple(tag.name for tag in state.flow.hidden if tag.holder == seat)
        shown = super().tags(state, seat, viewer)
        return shown | {_HIDDEN_TAGS: unseen} if unseen and viewer == GM else shown

    def take_tag(self, pad: Pad[Board], seat: Seat, heading: str, name: str) -> bool:
        if heading not in (_TAGS, _HIDDEN_TAGS):
            return False
        if heading == _HIDDEN_TAGS or pad.state.is_hidden(seat):
            hidden.hide(pad, [LastingTag(seat, name, GM)])
        else:
            tags.add_tags(pad, seat, [name], pad.state.keeper(seat))
        return True

    def describe(self, state: State[Board], seat: Seat, reading: Reading) -> Option:
        option = super().describe(state, seat, reading)
        if not state.flow.is_attempting(seat):
            return option
        happening = state.flow.action(seat).attempt.happening(reading.total)
        details = filter(None, [results.happening_text(happening), option.detail])
        return replace(option, detail="; ".join(details))

    def tell_keep(self, pad: Pad[Board], seat: Seat, reading: Reading, changes: Changes) -> None:
        if self._dice > len(reading.keep) or changes:
            super().tell_keep(pad, seat, reading, changes)

    def scored(self, pad: Pad[Board], seat: Seat, roll: Roll, reading: Reading) -> None:
        results.read_total(pad, seat, reading.keep, reading.total)
        self.check_endings(pad, seat)
        shelf.open_upcoming(pad)

    def retired(self, pad: Pad[Board], seat: Seat) -> None:
        results.withdraw(pad, seat)

    def arrived(self, pad: Pad[Board], seat: Seat) -> None:
        self._forget_tags(pad, seat)

    def left(self, pad: Pad[Board], seat: Seat) -> None:
        results.withdraw(pad, seat)
        self._forget_tags(pad, seat)
        held = pad.state.flow.tags
        pad.update(tags=tuple(replace(t, owner=GM) if t.owner == seat else t for t in held))

    def _forget_tags(self, pad: Pad[Board], seat: Seat) -> None:
        own = [tag for tag in pad.state.flow.tags if tag.holder == seat]
        tags.remove_tags(pad, own, told=False)
        hidden.forget(pad, [tag for tag in pad.state.flow.hidden if tag.holder == seat])

    def prompts(self, state: State[Board]) -> Iterator[AnyPrompt]:
        board = state.flow
        for action in board.live:
            if state.rolls[action.seat]:
                # The dice are down, so no target may move until they are read.
                yield from self.roll_prompts(state, action.seat)
            else:
                yield from self._before_the_roll(state, action)
        yield from results.follow_up_prompts(state)
        yield from framing.opening_prompts(state)
        for seat in state.active:
            if not board.is_attempting(seat):
                yield replace(self.throw(state, seat), barred="The GM sets the stakes first.")
        if state.active:
            yield from tags.tag_prompts(state)
            yield from hidden.hidden_prompts(state)
            yield from shelf.shelf_prompts(board)

    def asked_for_tags(self, state: State[Board], action: Action) -> list[Seat]:
        return placing.still_placing(state, action, self.rules.values.get("asks") == "owners")

    def _before_the_roll(self, state: State[Board], action: Action) -> Iterator[AnyPrompt]:
        seat, throw, trades = action.seat, self._throw(state, action), self.rules.number("trades")
        asked = self.asked_for_tags(state, action)
        names = listed("the GM" if one == GM else state.name(one) for one in asked)
        tags_first = f"Tags come first, and {names} may have more." if asked else ""
        if action.stage == "approach" and action.attempt.bad:
            yield replace(approach.approach_prompt(action, self._dice), barred=tags_first)
            yield replace(throw, barred=tags_first or "Pick an approach before you roll.")
        elif trade := approach.trade_prompt(action, trades):
            yield replace(trade, stake=action.lowering)
            yield replace(throw, barred="Settle the trade before you roll.")
        else:
            yield replace(throw, barred=approach.HELD if action.held else tags_first)
        several = len(state.flow.live) > 1
        whose = f" ({state.name(seat)})" if several else ""
        for prompt in chain(
            placing.placing_prompts(state, action, asked),
            editing.editing_prompts(state.flow, action),
        ):
            text, label = prompt.text + whose, prompt.label and prompt.label + whose
            waiting = prompt.waiting and prompt.waiting + whose
            yield replace(
                prompt, id=prompt.id + action.suffix, text=text, label=label, waiting=waiting
            )
        yield side_action("stop", seat, "Stop trying", partial(results.call_off, seat))
        yield from approach.shortcuts(action, trades)

    def _throw(self, state: State[Board], action: Action) -> Throw:
        attempt = action.attempt
        verb, stakes = "Retry" if attempt.retries else "Roll", stakes_text(attempt)
        # Not the whole attempt, which may lead to a scene that only the GM knows of.
        stake = stakes, [effect_text(outcome) for outcome in attempt.outcomes]
        throw = self.throw(state, action.seat, "due")
        return replace(throw, text=f"{verb} for {stakes}", label=verb, stake=stake)
