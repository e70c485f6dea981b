"""The sockets open on one table, and what each of them is told."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.facts import hears
from splitdice.engine.state import Seat
from splitdice.store.keys import Grant
from splitdice.table.story import Story
from splitdice.table.view import View, view_beside, view_of
from splitdice.web.messages import Hovered, HoverPush, ViewPush
from splitdice.web.outbox import Outbox, encoded

OPENING = 30
"""The journal lines in a reply, and in the first push."""
TAIL = 6
"""The journal lines in a push, unless more than that have changed."""


class _Told(NamedTuple):
    fingerprint: int
    lines: int


class Audience:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._by_seat: dict[Seat, list[Outbox]] = {}
        self._told: dict[Seat, _Told] = {}
        self._latest: tuple[int, dict[Seat, View]] = (-1, {})

    def __bool__(self) -> bool:
        return bool(self._by_seat)

    def view(self, seat: Seat, lines: int = OPENING) -> View:
        """A seat's view, worked out once for both the push and the reply to a move."""
        story = self._story
        if self._latest[0] != story.length:
            self._latest = story.length, {}
        views = self._latest[1]
        if seat not in views:
            other = None if story.game.secretive else next(iter(views.values()), None)
            views[seat] = view_beside(story, seat, other) if other else view_of(story, seat, TAIL)
        if lines == TAIL:
            return views[seat]
        journal = story.journal.lines(seat, story.journal.length(seat) - lines)
        return replace(views[seat], journal=tuple(journal))

    def add(self, outbox: Outbox) -> None:
        seat = outbox.grant.seat
        if seat not in self._by_seat:
            self._told[seat] = _Told(hash(self._push(seat)), self._story.journal.length(seat))
        self._by_seat.setdefault(seat, []).append(outbox)
        outbox.post("view", self._push(seat, OPENING))

    def remove(self, outbox: Outbox) -> None:
        seat = outbox.grant.seat
        if outbox in self._by_seat.get(seat, ()):
            self._by_seat[seat].remove(outbox)
            if not self._by_seat[seat]:
                del self._by_seat[seat], self._told[seat]

    def dismiss(self, reason: Callable[[Grant], str | None]) -> None:
        """Close each socket for whose key there is a reason to."""
        for outbox in self._everyone():
            if message := reason(outbox.grant):
                self.remove(outbox)
                outbox.close(message)

    def disperse(self, message: str | None) -> None:
        for outbox in self._everyone():
            self.remove(outbox)
            outbox.close(message)

    def publish(self, *, undone: bool = False) -> None:
        """Push to the seats whose view has changed. To the others, a push would itself be news."""
        for seat, outboxes in self._by_seat.items():
            push, before = self._push(seat), self._told[seat]
            now = self._told[seat] = _Told(hash(push), self._story.journal.length(seat))
            if now == before:
                continue
            # An undo strikes out older lines, and a push that is overtaken takes its own with it.
            behind = any(outbox.is_behind("view") for outbox in outboxes)
            if undone or behind or now.lines - before.lines > TAIL:
                push = self._push(seat, limits.UNDO_DEPTH if undone else OPENING)
            for outbox in outboxes:
                outbox.post("view", push)

    def hover(self, source: Outbox, dice: Hovered) -> None:
        story, seat = self._story, source.grant.seat
        confidants = story.game.confidants(story.state, seat)
        push = encoded(HoverPush(seat, dice))
        for viewer, outboxes in self._by_seat.items():
            if hears(confidants, viewer):
                for outbox in outboxes:
                    if outbox is not source:
                        outbox.post(("hover", seat), push)

    def _everyone(self) -> list[Outbox]:
        return [outbox for outboxes in self._by_seat.values() for outbox in outboxes]

    def _push(self, seat: Seat, lines: int = TAIL) -> str:
        return encoded(ViewPush(self.view(seat, lines)))
