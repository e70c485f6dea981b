"""Several moves at one table. Each is a game of its own over the same characters and tracks."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.pool import Group
from splitdice.engine.by_seat import BySeat
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import side_action
from splitdice.engine.panels import Panel
from splitdice.engine.prompts import AnyPrompt, Choose, Option, Throw
from splitdice.engine.state import GM, Seat, State, swapped
from splitdice.engine.step import Step
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Forces


class Parts(Struct, frozen=True):
    flows: tuple[Any, ...]
    """Each move's own part of the state."""
    called: BySeat[str] = BySeat()
    """The move that each seat has been called to begin."""
    rolling: BySeat[str] = BySeat()
    """The move that each seat's dice belong to."""


class Campaign(Game[Parts]):
    """A move's prompts go by `MOVE.ID`. The one that begins it waits until the move is called."""

    asks_inputs = True

    def __init__(self, rules: Rules, parts: Mapping[str, Game[Any]]) -> None:
        super().__init__(rules)
        self.parts = parts
        self._places = {name: place for place, name in enumerate(parts)}
        self.solo_arc = any(part.solo_arc for part in parts.values())
        self.draws_tracks = tuple(track for part in parts.values() for track in part.draws_tracks)

    def opening(self) -> Parts:
        return Parts(tuple(part.opening() for part in self.parts.values()))

    def prompts(self, state: State[Parts]) -> Iterator[AnyPrompt]:
        openers: dict[str, set[Seat]] = {}
        busy = {seat for seat, roll in enumerate(state.rolls) if roll}
        for name, part in self.parts.items():
            offered = list(part.prompts(self._as_part(state, name)))
            openers[name] = {p.seat for p in offered if p.urgency == "open" and not p.barred}
            called = {seat for seat in openers[name] if state.flow.called.get(seat) == name}
            for prompt in offered:
                if prompt.seat in called or not _begins(prompt):
                    yield (shown := self._lifted(state, name, prompt))
                    if shown.urgency == "due" and not shown.barred:
                        busy.add(shown.seat)
            for seat in called:
                yield side_action("back", seat, "Make another move", partial(_called_off, seat))
        for seat in (*state.active, GM) if state.active else ():
            if seat not in busy and (choice := self._choice(seat, openers, busy)):
                yield choice

    def arrived(self, step: Step[Parts], seat: Seat) -> None:
        _called_off(seat, step)
        self._tell_parts(step, lambda part, own: part.arrived(own, seat))

    def left(self, step: Step[Parts], seat: Seat) -> None:
        self._tell_parts(step, lambda part, own: part.left(own, seat))

    def corrected(self, step: Step[Parts], seat: Seat) -> None:
        self._tell_parts(step, lambda part, own: part.corrected(own, seat))

    def retired(self, step: Step[Parts], seat: Seat) -> None:
        step.state = step.state.with_roll(seat, None)
        self._tell_parts(step, lambda part, own: part.retired(own, seat))

    def panels(self, state: State[Parts], viewer: Seat) -> Iterable[Panel]:
        for name, part in self.parts.items():
            yield from part.panels(self._as_part(state, name), viewer)

    def sheet(self, state: State[Parts], seat: Seat, viewer: Seat) -> Iterable[Panel]:
        for name, part in self.parts.items():
            yield from part.sheet(self._as_part(state, name), seat, viewer)

    def top(self, state: State[Parts], seat: Seat, track: str) -> int | None:
        tops = (part.top(self._as_part(state, n), seat, track) for n, part in self.parts.items())
        return min((top for top in tops if top is not None), default=None)

    def groups_in_hand(self, state: State[Parts], seat: Seat) -> tuple[Group, ...]:
        name = state.flow.rolling.get(seat)
        return self.parts[name].groups_in_hand(self._as_part(state, name), seat) if name else ()

    def _choice(self, seat: Seat, openers: dict[str, set[Seat]], busy: set[Seat]) -> Choose | None:
        """A player may call for a move that the GM then begins."""
        beginners = {
            name: seat if seat in seats else GM
            for name, seats in openers.items()
            if seat in seats or (GM in seats and GM not in busy)
        }
        options = tuple(
            Option(
                name,
                move.title,
                move.text,
                barred="" if name in beginners else f"{move.title} cannot begin now.",
            )
            for name, move in self.rules.moves.items()
            if name in beginners or seat != GM
        )

        def call(step: Step[Parts], name: str) -> None:
            step.update(called=step.state.flow.called.put(beginners[name], name))
            wording = (
                "{name} makes the move {move}."
                if beginners[name] == seat
                else "{name} calls for {move}."
            )
            step.tell("called", wording, seat, move=self.rules.moves[name].title)

        if not beginners:
            return None
        return Choose(
            id="move",
            seat=seat,
            text="Make a move",
            urgency="open",
            blind=True,
            options=options,
            then=call,
        )

    def _lifted(self, state: State[Parts], name: str, prompt: AnyPrompt) -> AnyPrompt:
        """A move's prompt as the whole table's."""

        def then(step: Step[Parts], answer: Any) -> None:
            if _begins(prompt):
                _called_off(prompt.seat, step)
            self._within(step, name, lambda own: prompt.then(own, answer))

        barred = prompt.barred
        if (
            isinstance(prompt, Throw)
            and state.rolls[prompt.seat]
            and state.flow.rolling.get(prompt.seat) != name
        ):
            barred = "Finish the roll that is under way first."
        return replace(
            prompt,
            id=f"{name}.{prompt.id}",
            move=self.rules.moves[name].title,
            urgency="due" if prompt.urgency == "open" else prompt.urgency,
            waiting=prompt.waiting or f"to begin {self.rules.moves[name].title}" * _begins(prompt),
            barred=barred,
            then=then,
        )

    def _as_part(self, state: State[Parts], name: str) -> State[Any]:
        """The state as one move sees it: with its own flow, its own dice, and its own forces."""
        rolling = state.flow.rolling
        rolls = tuple(
            roll if roll and rolling.get(seat) == name else None
            for seat, roll in enumerate(state.rolls)
        )
        forces = self.parts[name].rules.forces if state.forces == Forces() else state.forces
        return replace(state, flow=state.flow.flows[self._places[name]], rolls=rolls, forces=forces)

    def _within(self, step: Step[Parts], name: str, act: Callable[[Step[Any]], None]) -> None:
        before = step.state
        own = Step(self._as_part(before, name), unheard=step.unheard)
        own.facts = step.facts
        act(own)
        rolls, rolling = list(before.rolls), before.flow.rolling
        for seat, roll in enumerate(own.state.rolls):
            if roll or rolling.get(seat) == name:
                rolls[seat], rolling = roll, rolling.put(seat, name) if roll else rolling.drop(seat)
        flows = swapped(before.flow.flows, self._places[name], own.state.flow)
        flow = replace(before.flow, flows=flows, rolling=rolling)
        step.state = replace(own.state, flow=flow, rolls=tuple(rolls), forces=before.forces)
        for seat in set(before.active) - set(step.state.active):
            self.retired(step, seat)

    def _tell_parts(self, step: Step[Parts], hook: Callable[[Game[Any], Step[Any]], None]) -> None:
        for name, part in self.parts.items():
            self._within(step, name, partial(hook, part))


def _begins(prompt: AnyPrompt) -> bool:
    return prompt.urgency == "open" or (prompt.urgency == "side" and isinstance(prompt, Throw))


def _called_off(seat: Seat, step: Step[Parts], _: object = None) -> None:
    step.update(called=step.state.flow.called.drop(seat))
