"""A log replayed: the position it leads to, the journal it tells, and what can be undone."""

from collections import Counter, deque
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.engine import machine
from splitdice.engine.facts import Audience, Fact
from splitdice.engine.game import Game
from splitdice.engine.machine import Position
from splitdice.engine.prompts import AnyPrompt, Keep, Reroll, Throw
from splitdice.engine.state import GM, Seat, State
from splitdice.errors import IllegalMoveError, SplitdiceError, UnreadableError
from splitdice.games.catalogue import game_for, rules_from
from splitdice.rulebook.schema import SettingValue
from splitdice.table.journal import Entry, Journal
from splitdice.table.log import FORMAT, Advice, Answer, Event, Header, Join, Note, Undo
from splitdice.text import checked


class Played(Struct):
    """A recent answer or arrival, with what undoing it takes."""

    event: Answer | Join
    before: State[Any]
    entries: list[Entry]
    what: str = ""
    opens: bool = False
    """Whether it began something, rather than answering what play waited for."""


class Change(NamedTuple):
    """An event worked out, but not yet part of the story."""

    event: Event
    position: Position
    entries: list[Entry]
    move: Played | None = None
    undone: int | None = None
    """The place among recent moves of the one taken back."""
    restated: tuple[State[Any], ...] = ()
    """The states that the moves after that one now start from."""


class Story:
    def __init__(self, header: Header, events: Iterable[Event] = ()) -> None:
        if header.format > FORMAT:
            raise UnreadableError(
                f"Table {header.id} is in format {header.format}, and this splitdice reads up "
                f"to {FORMAT}. Upgrade splitdice."
            )
        self.header = header
        game = _game(header.rules, header.game, tuple(header.settings.items()))
        self.position = machine.start(game)
        self.journal = Journal()
        self.length = 0
        self.advice_allowed = True
        self.moves_made: Counter[Seat] = Counter()
        """How often each seat's situation has changed by its own answer or an undo."""
        self._recent: deque[Played] = deque(maxlen=limits.UNDO_DEPTH)
        self._keys: set[str] = set()
        self.replay(events)

    @property
    def game(self) -> Game[Any]:
        return self.position.game

    @property
    def state(self) -> State[Any]:
        return self.position.state

    @property
    def last_opener(self) -> Seat:
        """Who last began a roll, so that a shared keyboard can go round from them."""
        for move in reversed(self._recent):
            if move.opens and isinstance(move.event, Answer) and move.event.seat != GM:
                return move.event.seat
        return GM

    def has_seen(self, key: str) -> bool:
        return key in self._keys

    def replay(self, events: Iterable[Event]) -> None:
        for event in events:
            try:
                self.adopt(self.prepare(event, logged=True))
            except SplitdiceError as error:
                raise UnreadableError(
                    f"Event {self.length + 1} of table {self.header.id} does not fit the story "
                    f"before it: {error}"
                ) from None

    def prepare(self, event: Event, *, logged: bool = False) -> Change:
        """Work out what `event` does, or refuse it. Nothing changes until it is adopted.

        An undo that is `logged` was judged harmless when it was made, and is not judged again.
        So what a later release tells of a move can never stop an old log from replaying.
        """
        match event:
            case Join():
                position, facts = machine.join(self.position, event.name)
                entries = [Entry(fact, event.at) for fact in facts]
                return Change(event, position, entries, Played(event, self.state, entries))
            case Answer():
                return self._answer(event)
            case Undo():
                return self._undo(event, logged)
            case Note():
                fact = Fact("note", "note", "{text}", {"text": self._note_text(event)}, event.seat)
            case Advice():
                fact = Fact(
                    "table",
                    "advice",
                    "Advice is now {state}.",
                    {"state": "on" if event.allowed else "off"},
                    GM,
                )
        return Change(event, self.position, [Entry(fact, event.at, self._speaker(fact))])

    def adopt(self, change: Change) -> None:
        event = change.event
        self.position = change.position
        self.length += 1
        if event.key:
            self._keys.add(event.key)
        if isinstance(event, Advice):
            self.advice_allowed = event.allowed
        moved = event
        if change.move:
            self._recent.append(change.move)
        elif change.undone is not None:
            moved = self._forget(change.undone, change.restated).event
        if isinstance(moved, Answer):
            self.moves_made[moved.seat] += 1
        self.journal.extend(change.entries)

    def undoable(self, seat: Seat) -> tuple[int, Answer, str] | None:
        """The place, answer and name of the move that `seat` would take back."""
        for back, move in enumerate(reversed(self._recent), 1):
            if isinstance(move.event, Answer) and seat in (GM, move.event.seat):
                return len(self._recent) - back, move.event, move.what
        return None

    def _answer(self, event: Answer) -> Change:
        prompt = self.position.find(event.seat, event.prompt)
        position, facts = machine.apply(self.position, prompt, event.value)
        typed = event.typed and isinstance(prompt, Throw)
        entries = [
            Entry(fact, event.at, self._speaker(fact), typed and n == 0, event.by_gm)
            for n, fact in enumerate(facts)
        ]
        opens = prompt.urgency == "open" or (prompt.urgency == "side" and isinstance(prompt, Throw))
        move = Played(event, self.state, entries, _name_of(prompt), opens)
        return Change(event, position, entries, move)

    def _speaker(self, fact: Fact) -> str:
        return self.state.name(fact.seat) if fact.kind == "note" and fact.seat is not None else ""

    def _note_text(self, note: Note) -> str:
        if note.seat != GM and note.seat not in self.state.seats:
            raise IllegalMoveError("Only someone at the table can add to the story.")
        if text := checked(note.text, "A note", limits.NOTE_LENGTH, lines=True):
            return text
        raise UnreadableError("A note needs some text.")

    def _undo(self, undo: Undo, logged: bool) -> Change:
        """Replay the recent moves without one of them. The rest must come out just the same."""
        if (found := self.undoable(undo.seat)) is None:
            raise IllegalMoveError("There is nothing to undo.")
        place, answer, what = found
        taken, *later = list(self._recent)[place:]
        position, restated = machine.position_at(self.game, taken.before), []
        for move in later:
            restated.append(position.state)
            if (after := _repeated(position, move, logged)) is None:
                raise IllegalMoveError(
                    "A later move rests on that one. Ask the GM to undo the later moves first."
                )
            position = after
        whose = "the GM's" if answer.seat == GM else f"{position.state.name(answer.seat)}'s"
        fields = {"whose": whose, "what": what}
        fact = Fact(
            "table",
            "undone",
            "Undone: {whose} {what}.",
            fields,
            undo.seat,
            only=self._knowers(taken),
        )
        return Change(undo, position, [Entry(fact, undo.at)], None, place, tuple(restated))

    def _knowers(self, move: Played) -> Audience:
        """Who may be told that a move was undone: those who knew that it was made."""
        audiences = [entry.fact.only for entry in move.entries]
        if not audiences and isinstance(move.event, Answer):
            audiences = [self.game.confidants(move.before, move.event.seat)]
        if None in audiences:
            return None
        return tuple(sorted({seat for audience in audiences for seat in audience or ()}))

    def _forget(self, place: int, restated: tuple[State[Any], ...]) -> Played:
        taken = self._recent[place]
        del self._recent[place]
        for entry in taken.entries:
            entry.undone = True
        for offset, state in enumerate(restated):
            self._recent[place + offset] = replace(self._recent[place + offset], before=state)
        return taken


def _repeated(position: Position, move: Played, logged: bool) -> Position | None:
    """Where making `move` again leads, if it still tells the same facts."""
    event = move.event
    try:
        if isinstance(event, Join):
            after, facts = machine.join(position, event.name)
        else:
            prompt = position.find(event.seat, event.prompt)
            after, facts = machine.apply(position, prompt, event.value)
    except SplitdiceError:
        return None
    same = [fact.substance for fact in facts] == [entry.fact.substance for entry in move.entries]
    return after if same or logged else None


def _name_of(prompt: AnyPrompt) -> str:
    if isinstance(prompt, Throw):
        return "roll"
    if isinstance(prompt, Reroll):
        return "choice to reroll or stand"
    # A choice of effect goes by the keep's name, since that there was one may be a secret.
    return "keep" if isinstance(prompt, Keep) or prompt.follows_keep else "last move"


@lru_cache(maxsize=64)
def _game(source: str, game_id: str, settings: tuple[tuple[str, SettingValue], ...]) -> Game[Any]:
    """Games hold no state, so tables with the same rules share one."""
    return game_for(rules_from(source, game_id, dict(settings)))
