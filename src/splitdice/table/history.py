"""The recent moves, and taking one of them back."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice, takewhile
from typing import Any

from msgspec import Struct, field
from msgspec.structs import astuple

from splitdice import limits
from splitdice.engine import machine
from splitdice.engine.facts import Audience, Fact, hears
from splitdice.engine.game import Game
from splitdice.engine.machine import Position
from splitdice.engine.prompts import AnyPrompt, Keep, Reroll, Throw
from splitdice.engine.state import GM, Seat, State
from splitdice.errors import IllegalMoveError, SplitdiceError
from splitdice.migrate.editions import asked_in, move_in, played_by
from splitdice.table.log import Answer, Join, erased
from splitdice.table.volumes import Entry, Tally

_MOST_KEPT = 2_000
"""Others' secret moves do not age a seat's own, until there are this many."""


class _Trial(Struct):
    """Later moves that were made again without an earlier one."""

    moves: "list[Played]" = []
    end: Position | None = None
    """None if one of them failed."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A snapshot cannot hold a position's prompts."""
        return _Trial, ()


class Played(Struct):
    """A recent answer or arrival, with what undoing it takes."""

    event: Answer | Join
    seat: Seat
    """The GM's, for an arrival."""
    before: State[Any] | Callable[[], State[Any]]
    """The state that it was made in, or how to get it out of a snapshot."""
    entries: list[Entry]
    knowers: Audience = None
    """Who knows that it was made."""
    what: str = ""
    opens: bool = False
    """Whether it began something, rather than answering what play waited for."""
    place: int = 0
    """How many moves its own seat had known of by then."""
    trial: _Trial | None = None

    @property
    def by_computer(self) -> bool:
        return isinstance(self.event, Answer) and self.event.by_computer

    def state_before(self) -> State[Any]:
        return self.before() if callable(self.before) else self.before


class History(Struct):
    moves: deque[Played] = field(default_factory=deque)
    known: Tally = field(default_factory=Tally)

    def add(self, move: Played) -> None:
        if not move.by_computer and (last := self.last_of(move.seat)) is not None:
            self.moves[last].trial = None
        self.known.add(move.knowers)
        move.place = self.known.of(move.seat)
        self.moves.append(move)
        while len(self.moves) > _MOST_KEPT or not self._is_recent(self.moves[0]):
            self.moves.popleft()

    def last_of(self, seat: Seat) -> int | None:
        """The place of the move that `seat` would take back. The GM takes back anyone's."""
        for back, move in enumerate(reversed(self.moves), 1):
            if seat in (GM, move.seat) and isinstance(move.event, Answer) and not move.by_computer:
                return len(self.moves) - back if self._is_recent(move) else None
        return None

    def with_replies(self, place: int) -> list[Played]:
        """A move, and the computer's since. They are taken back together."""
        taken, *later = islice(self.moves, place, None)
        return [taken, *(move for move in later if move.by_computer)]

    def is_last_needed(self, seat: Seat, game: Game[Any]) -> bool:
        """Whether the move that `seat` would take back is needed by those that it saw come next.

        Every view asks, so each is tried only once. Where characters hold nothing in common, it
        looks no further than the next move that begins something.
        """
        taken, *rest = islice(self.moves, self.last_of(seat), None)
        later = [move for move in rest if not move.by_computer]
        seen: Iterable[int] = (
            count for count, move in enumerate(later, 1) if hears(move.knowers, taken.seat)
        )
        if not (game.rules.shares or game.rules.reaches_others):
            seen = takewhile(lambda count: not later[count - 1].opens, seen)
        if not (sequels := later[: max(seen, default=0)]):
            return False
        # A story that is worked out ahead shares its moves, so a trial says what it was of.
        tried, at = astuple(taken.trial or _Trial())
        fits = 0 < len(tried) <= len(sequels) and tried[-1] is sequels[len(tried) - 1]
        if not (fits if tried else at):
            tried, at = [], machine.position_at(game, taken.state_before())
        for move in sequels[len(tried) :]:
            at = at and _repeated(at, move, logged=False)
        taken.trial = _Trial(sequels, at)
        return at is None

    def without(self, place: int, position: Position, *, logged: bool) -> list[Position]:
        """The positions from which the later moves start without that one, and the last.

        They must come out just the same, unless the undo is `logged`. That one was judged when it
        was made, so what a later release tells of a move never stops an old log from replaying.
        """
        taken, *later = list(self.moves)[place:]
        if positions := _without(taken, later, position.game, logged=logged):
            return positions
        remedy = "Ask the GM to undo the later moves first." if position.game.has_gm else ""
        raise IllegalMoveError(f"A later move rests on that one. {remedy}".strip())

    def forget(self, place: int, restated: tuple[State[Any], ...]) -> None:
        taken, *later = reversed([self.moves.pop() for _ in range(place, len(self.moves))])
        gone, states = [taken], iter(restated)
        for move in later:
            if move.by_computer:
                gone.append(move)
            else:
                move.before = next(states)
                move.place -= sum(hears(one.knowers, move.seat) for one in gone)
                self.moves.append(move)
        for move in gone:
            self.known.add(move.knowers, -1)
        for move in self.moves:
            move.trial = None

    def erase(self, event: int) -> None:
        """Call it before the line that shows that event's words is revised."""
        for move in self.moves:
            if isinstance(move.event, Answer) and any(one.event == event for one in move.entries):
                move.event = erased(move.event)

    def _is_recent(self, move: Played) -> bool:
        return self.known.of(move.seat) - move.place < limits.UNDO_DEPTH


def played(position: Position, event: Answer, prompt: AnyPrompt, entries: list[Entry]) -> Played:
    state = position.state
    audiences = [entry.fact.only for entry in entries] or [
        position.game.confidants(state, prompt.actor)
    ]
    knowers = (
        None if None in audiences else tuple(sorted({s for one in audiences for s in one or ()}))
    )
    is_a_shortcut = prompt.urgency == "side" and isinstance(prompt, Throw) and not prompt.is_tactic
    opens = prompt.urgency == "open" or is_a_shortcut
    # A player's is let go at their next move.
    trial = None if event.by_computer or event.seat == GM else _Trial([], position)
    return Played(event, event.seat, state, entries, knowers, _name_of(prompt), opens, trial=trial)


def _without(
    taken: Played, later: list[Played], game: Game[Any], *, logged: bool
) -> list[Position] | None:
    positions = [machine.position_at(game, taken.state_before())]
    for move in (move for move in later if not move.by_computer):
        if (after := _repeated(positions[-1], move, logged)) is None:
            return None
        positions.append(after)
    return positions


def _repeated(position: Position, move: Played, logged: bool) -> Position | None:
    """Where making `move` again leads, if it still tells the same facts."""
    event = move.event
    try:
        if isinstance(event, Join):
            after, facts = machine.join(position, event.name)
        else:
            asked = asked_in(event.edition, position, event.prompt)
            prompt = move_in(event.edition, asked.find(event.seat, event.prompt))
            after, facts = machine.apply(asked, prompt, event.value)
    except SplitdiceError:
        return None
    same = _gist(facts) == _gist(entry.fact for entry in move.entries)
    return played_by(position.game, after) if same or logged else None


def _gist(facts: Iterable[Fact]) -> list[object]:
    """A note's words may have been changed since, and no move rests on them."""
    return [fact.what if fact.kind == "note" else fact.substance for fact in facts]


def _name_of(prompt: AnyPrompt) -> str:
    if isinstance(prompt, Throw):
        return "roll"
    if isinstance(prompt, Reroll):
        return "choice to reroll or stand"
    # A choice of effect goes by the keep's name, since that there was one may be a secret.
    return "keep" if isinstance(prompt, Keep) or prompt.follows_keep else prompt.deed or "last move"
