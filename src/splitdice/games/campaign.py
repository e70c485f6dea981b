"""Several moves at one table. Each is a game of its own over the same characters and tracks."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.pool import Group
from splitdice.engine.by_seat import BySeat
from splitdice.engine.facts import Audience
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import way_back
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Panel
from splitdice.engine.prompts import AnyPrompt, Choose, Form, Option, Throw, Urgency
from splitdice.engine.state import GM, Rolls, Seat, State, swapped
from splitdice.games import turns
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Forces

P = TypeVar("P", bound=AnyPrompt)


class Parts(Struct, frozen=True):
    flows: tuple[Any, ...]
    """Each move's own part of the state."""
    called: BySeat[str] = BySeat()
    """The move that each seat has been called to begin."""
    rolling: BySeat[str] = BySeat()
    """The move that each seat's dice belong to."""
    latecomers: tuple[Seat, ...] = ()
    """Those whose characters came in after the game was settled, and had no part in that."""


class Campaign(Game[Parts]):
    """A move's prompts go by `MOVE.ID`. The one that begins it waits until the move is called,
    unless there is no other to call."""

    asks_inputs = True

    def __init__(self, rules: Rules, parts: Mapping[str, Game[Any]]) -> None:
        super().__init__(rules)
        self.parts = parts
        self._order = {name: place for place, name in enumerate(parts)}
        self._has_a_menu = len(parts) > 1 or bool(rules.used)
        self.solo_arc = any(part.solo_arc for part in parts.values()) and not rules.has_steps
        self.secretive |= len(parts) == 1 and any(part.secretive for part in parts.values())
        self.reveals = tuple(fact for part in parts.values() for fact in part.reveals)
        self.foresees_alone = all(part.foresees_alone for part in parts.values())
        for name, part in parts.items():
            part.prefix = f"{name}." if self._has_a_menu else ""
        self.titles = {name: _title(rules, name) for name in parts}
        self.draws_tracks = tuple(track for part in parts.values() for track in part.draws_tracks)
        self.draws_fields = tuple(field for part in parts.values() for field in part.draws_fields)

    def opening(self) -> Parts:
        return Parts(tuple(part.opening() for part in self.parts.values()))

    def prompts(self, state: State[Parts]) -> Iterator[AnyPrompt]:
        if self.is_settled(state):
            yield from turns.rematches(self, state)
            return
        offered, turn = self._offered(state)
        openers = {name: _seats(prompts, "open") for name, prompts in offered.items()}
        beginning = {
            (p.seat, name) for name in offered for p in offered[name] if p.urgency == "open"
        }
        called = dict(call for call in state.flow.called.items if call in beginning)
        busy = {*called, *(seat for seat, _ in state.rolls.items), *(m.mover for m in state.moves)}
        busy = busy.union(*(_seats(prompts, "due") for prompts in offered.values()))
        for name, part in self.parts.items():
            busy.update(part.engaged(self.as_part(state, name)))
        idle = [seat for seat in (*state.rollers, GM) if seat not in busy] if state.active else []
        menus = {seat: _beginners(state, seat, openers, busy) for seat in idle}
        # A move that must wait for another to end is still a choice.
        waits = {p.seat for each in offered.values() for p in each if p.barred and _begins(p)}
        only = {
            s: next(iter(menu))
            for s, menu in menus.items()
            if [*menu.values()] == [s] and s not in waits
        }
        standing: list[AnyPrompt] = []
        for name, part in self.parts.items():
            awaited = _seats(offered[name], "due")
            for prompt in offered[name]:
                seat, is_open = prompt.seat, prompt.urgency == "open"
                if (
                    not _begins(prompt)
                    or called.get(seat) == name
                    or (seat in awaited and not is_open)
                ):
                    yield self._lifted(state, name, prompt, "due" if is_open else prompt.urgency)
                elif only.get(seat) == name:
                    standing.append(self._unchosen(state, name, prompt, turn))
                elif part.stands_open and is_open and seat in idle and seat in state.active:
                    standing.append(self._lifted(state, name, prompt, "open"))
            for seat in (seat for seat, move in called.items() if move == name):
                yield way_back(seat, "Make another move", partial(_called_off, seat))
        for seat, menu in menus.items():
            if menu and self._has_a_menu:
                choice = self._choice(state, seat, menu)
                if seat in only or len(self.parts) == 1:
                    yield replace(choice, urgency="side", place="direct")
                else:
                    yield replace(choice, urgency="due") if seat == turn else choice
        yield from standing
        yield from turns.yieldings(self, state)

    def tools(self, state: State[Parts], seat: Seat) -> Iterator[Form]:
        for name, part in self.parts.items():
            for tool in part.tools(self.as_part(state, name), seat):
                yield self._lifted(state, name, self._named(name, tool), tool.urgency)

    def arrived(self, pad: Pad[Parts], seat: Seat) -> None:
        pad.state = replace(pad.state, yielded=None)
        pad.update(latecomers=(*pad.state.flow.latecomers, seat))
        _called_off(seat, pad)
        self._tell_parts(pad, lambda part, own: part.arrived(own, seat))

    def left(self, pad: Pad[Parts], seat: Seat) -> None:
        self._tell_parts(pad, lambda part, own: part.left(own, seat))

    def corrected(self, pad: Pad[Parts], seat: Seat) -> None:
        self._tell_parts(pad, lambda part, own: part.corrected(own, seat))

    def retired(self, pad: Pad[Parts], seat: Seat) -> None:
        pad.state = pad.state.with_roll(seat, None)
        self._tell_parts(pad, lambda part, own: part.retired(own, seat))

    def panels(self, state: State[Parts], viewer: Seat) -> Iterable[Panel]:
        for name, part in self.parts.items():
            yield from part.panels(self.as_part(state, name), viewer)

    def sheet(self, state: State[Parts], seat: Seat, viewer: Seat) -> Iterable[Panel]:
        """Moves that draw the same panel share it."""
        parts = self.parts.items()
        each = (part.sheet(self.as_part(state, name), seat, viewer) for name, part in parts)
        return dict.fromkeys(panel for panels in each for panel in panels)

    def tags(self, state: State[Parts], seat: Seat, viewer: Seat) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        for name, part in self.parts.items():
            for heading, tags in part.tags(self.as_part(state, name), seat, viewer).items():
                found[heading] = (*found.get(heading, ()), *tags)
        return found

    def take_tag(self, pad: Pad[Parts], seat: Seat, heading: str, name: str) -> bool:
        taken: list[bool] = []

        def offer(part: Game[Any], own: Pad[Any]) -> None:
            taken.append(any(taken) or part.take_tag(own, seat, heading, name))

        self._tell_parts(pad, offer)
        return any(taken)

    def hides(self, state: State[Parts]) -> bool:
        parts = (part.hides(self.as_part(state, name)) for name, part in self.parts.items())
        return any(parts) or super().hides(state)

    def is_sealed(self, state: State[Parts], seat: Seat) -> bool:
        parts = self.parts.items()
        return any(part.is_sealed(self.as_part(state, name), seat) for name, part in parts)

    def confidants(self, state: State[Parts], seat: Seat) -> Audience:
        if name := state.flow.rolling.get(seat):
            return self.parts[name].confidants(self.as_part(state, name), seat)
        for name, part in self.parts.items():
            own = self.as_part(state, name)
            if part.hides(own) and (audience := part.confidants(own, seat)) is not None:
                return audience
        return super().confidants(state, seat)

    def tops(self, state: State[Parts], seat: Seat) -> tuple[int | None, ...]:
        each = (part.tops(self.as_part(state, name), seat) for name, part in self.parts.items())
        return tuple(
            min((top for top in tops if top is not None), default=None)
            for tops in zip(*each, strict=True)
        )

    def groups_in_hand(self, state: State[Parts], seat: Seat) -> tuple[Group, ...]:
        name = state.flow.rolling.get(seat)
        return self.parts[name].groups_in_hand(self.as_part(state, name), seat) if name else ()

    def shown_dice(self, state: State[Parts], seat: Seat) -> tuple[Seat, Audience]:
        if name := state.flow.rolling.get(seat):
            return self.parts[name].shown_dice(self.as_part(state, name), seat)
        return super().shown_dice(state, seat)

    def outcome(self, state: State[Parts]) -> str | None:
        if self.is_settled(state):
            return turns.outcome(self, state, state.flow.latecomers)
        return super().outcome(state)

    def _offered(self, state: State[Parts]) -> tuple[dict[str, list[AnyPrompt]], Seat | None]:
        """Each move's prompts, with none to begin it out of turn, and whose turn it is."""
        offered = {
            name: list(part.prompts(self.as_part(state, name))) for name, part in self.parts.items()
        }
        if not self.rules.turns:
            return offered, None
        every = [prompt for prompts in offered.values() for prompt in prompts]
        turn = turns.whose_turn(state, _seats(every, "open") | _seats(every, "due"))
        return {
            name: [p for p in prompts if not _begins(p) or turns.may_begin(state, p.seat, turn)]
            for name, prompts in offered.items()
        }, turn

    def _unchosen(
        self, state: State[Parts], name: str, prompt: AnyPrompt, turn: Seat | None
    ) -> AnyPrompt:
        """The start of a seat's only move. If that asks nothing, it is made unasked wherever the
        rules leave no say in when, though never before anyone has moved."""
        # Where two seats have only a step by both to make, play waits for each.
        is_awaited = self.max_players == 2 and self.rules.moves[name].every_step[0].by == "both"
        is_due = (prompt.seat == turn or is_awaited) and prompt.urgency == "open"
        if isinstance(prompt, Form) and prompt.is_a_formality:
            is_forced = is_due or (
                not self.rules.turns and self.rules.moves[name].test.fixed is None
            )
            prompt = replace(prompt, is_a_formality=bool(state.turn))
            is_due = is_due or (is_forced and prompt.is_a_formality)
        return self._lifted(state, name, prompt, "due" if is_due else prompt.urgency)

    def _choice(self, state: State[Parts], seat: Seat, beginners: dict[str, Seat]) -> Choose:
        options = tuple(
            Option(
                name,
                self.titles[name],
                move.text,
                words=(move.title,) if move.title != self.titles[name] else (),
                barred="" if name in beginners else f"{self.titles[name]} cannot begin now.",
            )
            for name, move in self.rules.moves.items()
            if name in beginners or state.keeper(seat) != GM
        )

        def call(pad: Pad[Parts], name: str) -> None:
            pad.update(called=pad.state.flow.called.put(beginners[name], name))
            wording = (
                "{name} makes the move {move}."
                if beginners[name] == seat
                else "{name} calls for {move}."
            )
            pad.tell("called", wording, seat, move=self.titles[name])

        return Choose(
            id="move",
            seat=seat,
            text="Make a move",
            urgency="open",
            waiting="to make a move",
            blind=True,
            at_once=True,
            deed="choice of move",
            options=options,
            then=call,
        )

    def _named(self, name: str, tool: Form) -> Form:
        """Moves offer like tools, so each says whose it is."""
        title = self.titles[name]
        if len(self.parts) == 1 or title in tool.label:
            return tool
        return replace(tool, label=f"{tool.label} ({title})", text=f"{tool.text} ({title})")

    def _lifted(self, state: State[Parts], name: str, prompt: P, urgency: Urgency) -> P:
        """A move's prompt as the whole table's."""

        def then(pad: Pad[Parts], answer: Any) -> None:
            is_called = pad.state.flow.called.get(prompt.seat) == name
            if is_called and (_begins(prompt) or isinstance(prompt, Throw)):
                _called_off(prompt.seat, pad)
            self._within(pad, name, lambda own: prompt.then(own, answer))

        barred, title = prompt.barred, self.titles[name]
        if (
            isinstance(prompt, Throw)
            and state.rolls[prompt.seat]
            and state.flow.rolling.get(prompt.seat) != name
        ):
            barred = "Finish the roll that is under way first."
        return replace(
            prompt,
            id=self.parts[name].prefix + prompt.id,
            move=title if self._has_a_menu else "",
            urgency=urgency,
            waiting=prompt.waiting or (f"to begin {title}" if _begins(prompt) else ""),
            decision=None if self.rules.has_steps else prompt.decision,
            barred=barred,
            then=then,
        )

    def as_part(self, state: State[Parts], name: str) -> State[Any]:
        """The state as one move sees it: with its own flow, its own dice, and its own forces."""
        rolling = state.flow.rolling
        rolls = Rolls(tuple(item for item in state.rolls.items if rolling.get(item[0]) == name))
        forces = self.parts[name].rules.forces if state.forces == Forces() else state.forces
        return replace(state, flow=state.flow.flows[self._order[name]], rolls=rolls, forces=forces)

    def _within(self, pad: Pad[Parts], name: str, act: Callable[[Pad[Any]], None]) -> None:
        before = pad.state
        own = Pad(self.as_part(before, name), unheard=pad.unheard)
        own.facts = pad.facts
        act(own)
        rolls, rolling = before.rolls, before.flow.rolling
        for seat in [seat for seat, move in rolling.items if move == name]:
            rolls, rolling = rolls.put(seat, None), rolling.drop(seat)
        for seat, roll in own.state.rolls.items:
            rolls, rolling = rolls.put(seat, roll), rolling.put(seat, name)
        flows = swapped(before.flow.flows, self._order[name], own.state.flow)
        flow = replace(before.flow, flows=flows, rolling=rolling)
        pad.state = replace(own.state, flow=flow, rolls=rolls, forces=before.forces)
        for seat in sorted(set(before.rollers) - set(pad.state.rollers)):
            self.retired(pad, seat)

    def _tell_parts(self, pad: Pad[Parts], hook: Callable[[Game[Any], Pad[Any]], None]) -> None:
        for name, part in self.parts.items():
            self._within(pad, name, partial(hook, part))
        if pad.state.flow.latecomers and not self.is_settled(pad.state):
            pad.update(latecomers=())


def carried_flow(old: Game[Any], flow: Any, new: Game[Any]) -> tuple[Any, list[str]]:
    """The state of a flow under other rules, and the moves whose own state has no place there."""
    parts = old.parts if isinstance(old, Campaign) else {old.move.name: old}
    flows = dict(zip(parts, flow.flows if isinstance(old, Campaign) else [flow], strict=True))

    def carried(name: str, part: Game[Any]) -> Any:
        same = name in parts and type(flows[name]) is type(part.opening())
        return part.carried(flows.pop(name)) if same else part.opening()

    if isinstance(new, Campaign):
        were_rolling = flow.rolling.items if isinstance(old, Campaign) else ()
        rolling = BySeat(tuple(one for one in were_rolling if one[1] in new.parts))
        found = Parts(
            tuple(carried(name, part) for name, part in new.parts.items()),
            rolling=rolling,
            latecomers=flow.latecomers if isinstance(old, Campaign) else (),
        )
    else:
        found = carried(new.move.name if len(parts) > 1 else next(iter(parts)), new)
    dropped = [
        name for name, left in flows.items() if parts[name].carried(left) != parts[name].opening()
    ]
    return found, [old.rules.moves[name].title for name in dropped]


def _title(rules: Rules, name: str) -> str:
    """A game that is a move goes by its title. So does a table's own roll, among such games."""
    move, game = rules.moves[name], rules.used.get(name)
    if game and not move.label and schema_key(name) in (schema_key(game.id), "roll"):
        return game.title
    return rules.title if move.title == "Roll" and rules.used else move.title


def _seats(prompts: Iterable[AnyPrompt], urgency: Urgency) -> set[Seat]:
    return {prompt.seat for prompt in prompts if prompt.urgency == urgency and not prompt.barred}


def _beginners(
    state: State[Parts], seat: Seat, openers: dict[str, set[Seat]], busy: set[Seat]
) -> dict[str, Seat]:
    """Who would begin each move that a seat may call. A player may call for one of the GM's."""
    return {
        name: seat if seat in seats else GM
        for name, seats in openers.items()
        if seat in seats
        or (GM in seats and GM not in busy and (seat == GM or state.keeper(seat) != GM))
    }


def _begins(prompt: AnyPrompt) -> bool:
    return prompt.urgency == "open" or (prompt.urgency == "side" and isinstance(prompt, Throw))


def _called_off(seat: Seat, pad: Pad[Parts], _: object = None) -> None:
    pad.update(called=pad.state.flow.called.drop(seat))
