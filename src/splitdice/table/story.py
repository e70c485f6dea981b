"""A log replayed: the position it leads to, the journal it tells, and what can be undone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import partial
from hashlib import blake2b
from itertools import chain
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from splitdice import limits
from splitdice.engine import machine
from splitdice.engine.answers import checked_answer
from splitdice.engine.facts import Fact, Recalled
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import check_new_names
from splitdice.engine.machine import Position
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Form, Throw
from splitdice.engine.state import GM, Seat, State
from splitdice.errors import IllegalMoveError, SplitdiceError, UnreadableError
from splitdice.migrate.editions import aside_in, asked_in, move_in, played_by
from splitdice.table.history import History, Played, played
from splitdice.table.journal import Journal
from splitdice.table.library import Library
from splitdice.table.log import (
    FORMAT,
    Advice,
    Answer,
    Event,
    Header,
    Join,
    Knock,
    Level,
    Note,
    Undo,
)
from splitdice.table.markup import as_html
from splitdice.table.retelling import is_veiled, left_to_people, veiled
from splitdice.table.tools.admitting import Door, admissions, knocked
from splitdice.table.tools.aside import Aside, AsideForm, shared_game
from splitdice.table.tools.chance import chance_tools
from splitdice.table.tools.handing import computer_tools, tell_level
from splitdice.table.tools.random_tables import random_table_tools
from splitdice.table.tools.rule_changes import rule_tools
from splitdice.table.tools.writing import writing_tools
from splitdice.table.volumes import Entry
from splitdice.text import checked


class Change(NamedTuple):
    """An event worked out, but not yet part of the story."""

    event: Event
    position: Position
    entries: list[Entry]
    move: Played | None = None
    afterwards: Callable[[], None] | None = None
    """What adopting it does to earlier moves and lines."""
    erases: tuple[int, ...] = ()
    """The earlier events whose words no line will show any more."""


class Memory(Struct):
    """All that a story holds beside its position and its journal."""

    length: int = 0
    advice_allowed: bool = True
    moves_made: Counter[Seat] = field(default_factory=Counter)
    """How often each seat's situation has changed by its own answer or an undo."""
    history: History = field(default_factory=History)
    keys: bytearray = field(default_factory=bytearray)
    """A digest of the sender's name for each request. A snapshot has room for all of them."""
    secret_rolls: list[Entry] = []
    """Those since their roller's last reveal, undone ones too."""
    erased: set[int] = set()
    door: Door = field(default_factory=Door)
    library: Library = field(default_factory=Library)
    computers: dict[Seat, Level] = {}
    """The seats, and the GM's characters, that the computer plays."""
    unattended: int = 0
    """How many of the latest events are the computer's."""


def _digest(key: str) -> bytes:
    return blake2b(key.encode(), digest_size=10).digest()


class Story:
    def __init__(self, header: Header, events: Iterable[Event] = ()) -> None:
        if header.format > FORMAT:
            raise UnreadableError(
                f"Table {header.id} is in format {header.format}, and this splitdice reads up "
                f"to {FORMAT}. Upgrade splitdice."
            )
        self.header = header
        game = shared_game(header.rules, header.game, tuple(header.settings.items()))
        self.position = machine.start(game)
        self.journal = Journal()
        self.memory = Memory()
        self.previewed: dict[Seat, tuple[object, object]] = {}
        """A cache of each character's last previews, under all that they turn on."""
        self.replay(events)

    @property
    def game(self) -> Game[Any]:
        return self.position.game

    @property
    def state(self) -> State[Any]:
        return self.position.state

    @property
    def length(self) -> int:
        return self.memory.length

    @property
    def moves_made(self) -> Counter[Seat]:
        return self.memory.moves_made

    @property
    def erased(self) -> set[int]:
        """The events whose words no line shows any more, and no log should hold."""
        return self.memory.erased

    @property
    def advice_allowed(self) -> bool:
        return self.memory.advice_allowed

    @property
    def has_secrets(self) -> bool:
        """Whether seats may differ in the characters, panels or journal that they are shown."""
        game, state = self.game, self.state
        if game.secretive or self.journal.has_secrets or game.hides(state):
            return True
        written = any(one.character.sheet for one in (*state.players, *state.cast))
        return written or any(rule.secret for rule in game.rules.sheet.values())

    @property
    def last_opener(self) -> Seat:
        """Who last began a roll, so that a shared keyboard can go round from them."""
        moves = reversed(self.memory.history.moves)
        openers = (move.seat for move in moves if move.opens and not move.by_computer)
        return next((seat for seat in openers if seat != GM), GM)

    def has_seen(self, key: str) -> bool:
        return _digest(key) in self.memory.keys

    def lent(self) -> "Story":
        """This moment as the GM has it from a player's seat: with nothing private in it."""
        story = copy(self)
        story.journal = self.journal.lent()
        return story

    def offered(self, seat: Seat) -> list[AnyPrompt]:
        """What is asked of `seat` now, the most pressing first."""
        own = (one for one in self.position.offered(seat) if not self.computer_at(one))
        return [*own, *self._admissions(seat)]

    def computer_at(self, prompt: AnyPrompt) -> Level | None:
        """How well the computer answers it, if it does. The GM says when a villain acts."""
        levels, is_cast = self.memory.computers, prompt.character is not None
        if not levels or prompt.urgency == "side":
            return None
        if is_cast and prompt.seat == GM and prompt.urgency == "open":
            return None
        is_kept = is_cast and self.state.keeper(prompt.actor) == prompt.seat
        return (levels.get(prompt.actor) if is_kept else None) or levels.get(prompt.seat)

    def tools(self, seat: Seat) -> Iterator[Form]:
        """All that `seat` may do beside its prompts."""
        yield from self._asides(seat)
        yield from self.position.tools(seat)

    def find(self, seat: Seat, prompt_id: str) -> AnyPrompt:
        """One of a seat's prompts or tools, or the reason that it is not on offer."""
        return self._find(self.position, seat, prompt_id)

    def _find(self, position: Position, seat: Seat, prompt_id: str) -> AnyPrompt:
        try:
            return position.find(seat, prompt_id)
        except IllegalMoveError:
            asides = chain(self._asides(seat), self._admissions(seat))
            if tool := next((one for one in asides if one.id == prompt_id), None):
                return tool
            raise

    def replay(self, events: Iterable[Event]) -> None:
        for event in events:
            self.adopt(self.replayed(event))

    def replayed(self, event: Event) -> Change:
        """`prepare`, for the next event of the log."""
        try:
            return self.prepare(event, logged=True)
        except SplitdiceError as error:
            raise UnreadableError(
                f"Event {self.length + 1} of table {self.header.id} does not fit the story "
                f"before it: {error}"
            ) from None

    def prepare(self, event: Event, *, logged: bool = False) -> Change:
        """Work out what `event` does, or refuse it. Nothing changes until it is adopted.

        An event that is `logged` is not held to the checks that later releases added.
        """
        match event:
            case Join():
                change = self._join(event)
            case Answer():
                change = self._answer(event)
            case Undo():
                return self._undo(event, logged)
            case Note():
                what = "looked-over" if event.notice else "note"
                fact = Fact("note", what, "{text}", {"text": self._note_text(event)}, event.seat)
                entry = Entry(fact, event.at, self._speaker(fact), event=self.length)
                return Change(event, self.position, [entry])
            case Knock():
                entries = [Entry(knocked(self.state, event), event.at)]
                hear = partial(self.memory.door.hear, event)
                return Change(event, self.position, entries, None, hear)
            case Advice():
                fields = {"state": "on" if event.allowed else "off"}
                fact = Fact("table", "advice", "Advice is now {state}.", fields, GM)
                return Change(event, self.position, [Entry(fact, event.at)])
        if not logged:
            check_new_names(self.state, change.position.state)
        return change

    def adopt(self, change: Change) -> None:
        event, memory = change.event, self.memory
        if change.position.game is not self.game:
            # Moves made under other rules cannot be made again under these.
            memory.history = History()
        self.position = change.position
        memory.length += 1
        is_own = isinstance(event, Answer) and event.by_computer
        memory.unattended = memory.unattended + 1 if is_own else 0
        if event.key:
            memory.keys += _digest(event.key)
        if isinstance(event, Advice):
            memory.advice_allowed = event.allowed
        if change.move:
            memory.history.add(change.move)
            memory.moves_made[change.move.seat] += isinstance(event, Answer)
        for number in change.erases:
            memory.erased.add(number)
            memory.history.erase(number)
            as_html.cache_clear()
        if change.afterwards:
            change.afterwards()
        self.journal.extend(change.entries)

    def after(self, change: Change) -> "Story":
        """The story as it will be, to build views from. This one is left as it is.

        The change must do nothing `afterwards`.
        """
        story, memory = object.__new__(Story), self.memory
        story.header, story.position, story.previewed = self.header, self.position, self.previewed
        history = History(memory.history.moves.copy(), memory.history.known.copy())
        story.memory = replace(
            memory, moves_made=memory.moves_made.copy(), history=history, keys=bytearray()
        )
        story.journal = self.journal.continued()
        story.adopt(change)
        return story

    def last_move(self, seat: Seat) -> Played | None:
        """The move that `seat` would take back."""
        place = self.memory.history.last_of(seat)
        moves = [] if place is None else self.memory.history.with_replies(place)
        return moves[0] if moves and not self._are_final(moves, seat) else None

    def _asides(self, seat: Seat) -> Iterator[Form]:
        if self.state.is_seated(seat):
            yield from writing_tools(self.position, self.journal, seat)
            yield from chance_tools(self.position, seat)
            yield from random_table_tools(self.position, self.memory.library, seat)
            yield from rule_tools(self.position, seat)
            yield from computer_tools(self.position, self.memory.computers, seat)

    def _admissions(self, seat: Seat) -> Iterable[Form]:
        return admissions(self.state, self.memory.door) if seat == GM else ()

    def _join(self, event: Join) -> Change:
        position, facts = machine.join(self.position, event.name)
        entries = [Entry(fact, event.at) for fact in facts]
        change = Change(event, position, entries, Played(event, GM, self.state, entries))
        if not event.computer:
            return change
        seat, pad = len(position.state.players), Pad(position.state)
        tell_level(pad, seat, event.computer)
        return change._replace(
            entries=[entries[0], Entry(pad.facts[0], event.at), *entries[1:]],
            afterwards=partial(self.memory.computers.update, {seat: event.computer}),
        )

    def _answer(self, event: Answer) -> Change:
        asked = asked_in(event.edition, self.position, event.prompt)
        prompt = self._find(asked, event.seat, event.prompt)
        if isinstance(prompt, AsideForm):
            prompt = aside_in(event.edition, prompt, self.game)
            aside, form = Aside(self.position, self.length), checked_answer(prompt, event.value)
            assert isinstance(form, dict)
            prompt.then(aside, form)
            entries = self._entries(event, aside.facts, typed=event.typed)
            if aside.copies is not None:
                entries = [replace(one, event=aside.copies, is_copy=True) for one in entries]
            return Change(event, aside.position, entries, None, aside.afterwards, aside.erases)
        position, facts = machine.apply(asked, move_in(event.edition, prompt), event.value)
        position, computers = played_by(self.game, position), self.memory.computers
        if event.by_computer and any(
            is_veiled(one, computers, prompt.actor) for one in (self.position, position)
        ):
            facts = (*veiled(facts, prompt.actor, self.game.reveals),)
        facts = (*(left_to_people(position, computers, fact) for fact in facts),)
        entries = self._entries(event, facts, typed=event.typed and isinstance(prompt, Throw))
        move = played(self.position, event, prompt, entries)
        if not self.game.reveals:
            return Change(event, position, entries, move)
        owned_up, pending = self._at_the_reveal(event, entries)
        return Change(
            event,
            position,
            entries + owned_up,
            move,
            partial(setattr, self.memory, "secret_rolls", pending),
        )

    def _entries(self, event: Answer, facts: Iterable[Fact], *, typed: bool) -> list[Entry]:
        number = self.length
        return [
            Entry(fact, event.at, self._speaker(fact), typed and n == 0, event.by_gm, event=number)
            for n, fact in enumerate(facts)
        ]

    def _at_the_reveal(
        self, event: Answer, entries: list[Entry]
    ) -> tuple[list[Entry], list[Entry]]:
        """Lines that own up to secret rolls that were taken back or typed, and the rolls left."""
        rolls = [e for e in entries if e.fact.what == "rolled" and e.fact.only is not None]
        rolls = [*self.memory.secret_rolls, *rolls][-limits.UNDO_DEPTH :]
        if not any(entry.fact.what in self.game.reveals for entry in entries):
            return [], rolls
        seats, owned_up = {entry.fact.seat for entry in entries}, []
        for roll in rolls:
            is_own = roll.fact.seat not in self.memory.computers
            if roll.fact.seat in seats and is_own and (roll.undone or roll.typed):
                wording, fields = "{name}'s dice were typed in.", {"name": roll.fact.fields["name"]}
                # Dice that stand may have gone into a secret hand, so only undone ones are named.
                if roll.undone:
                    wording = "{name} took back a roll of {faces}."
                    fields["faces"] = Recalled(roll.fact.dice)
                owned_up.append(
                    Entry(Fact("event", "owned-up", wording, fields, roll.fact.seat), event.at)
                )
        return owned_up, [roll for roll in rolls if roll.fact.seat not in seats]

    def _are_final(self, moves: list[Played], seat: Seat) -> bool:
        """Only a GM can take back a move that has shown what was hidden.

        Not against the computer, though, which cannot object when its opponent is the GM too.
        """
        final, computers = self.game.reveals + self.game.irrevocable, self.memory.computers
        facts = [entry.fact for move in moves for entry in move.entries] if final else []
        if not any(fact.what in final for fact in facts):
            return False
        if seat != GM or not self.game.has_gm:
            return True
        people = [one for one in self.state.seats if one not in computers]
        return bool(computers) and (len(people) < 2 or any(f.seat in computers for f in facts))

    def _speaker(self, fact: Fact) -> str:
        return self.state.name(fact.seat) if fact.kind == "note" and fact.seat is not None else ""

    def _note_text(self, note: Note) -> str:
        if not self.state.is_seated(note.seat):
            raise IllegalMoveError("Only someone at the table can add to the story.")
        if text := checked(note.text, "A note", limits.NOTE_LENGTH, lines=True):
            return text
        raise UnreadableError("A note needs some text.")

    def _undo(self, undo: Undo, logged: bool) -> Change:
        history = self.memory.history
        if (place := history.last_of(undo.seat)) is None:
            raise IllegalMoveError("There is nothing to undo.")
        taken, *replies = moves = history.with_replies(place)
        if not logged and self._are_final(moves, undo.seat):
            raise IllegalMoveError("That has shown what was hidden, so it cannot be taken back.")
        *earlier, position = history.without(place, self.position, logged=logged)

        def forget() -> None:
            history.forget(place, tuple(one.state for one in earlier))
            for move in moves:
                self.memory.moves_made[move.seat] += 1
                for entry in move.entries:
                    self.journal.revise(entry, undone=True)

        whose = "the GM's" if taken.seat == GM else f"{position.state.name(taken.seat)}'s"
        fields = {"whose": whose, "what": taken.what}
        wording = "Undone: {whose} {what}."
        if any(reply.knowers is None for reply in replies):
            wording = "Undone: {whose} {what}, and what the computer did after it."
        fact = Fact("table", "undone", wording, fields, undo.seat, only=taken.knowers)
        return Change(undo, position, [Entry(fact, undo.at)], None, forget)
