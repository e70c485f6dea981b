"""Each seat's view of one table, worked out once however many ask for it."""

from collections.abc import Iterable

from msgspec.structs import replace

from splitdice.engine.state import Seat
from splitdice.table.foresight import foreseen
from splitdice.table.story import Change, Story
from splitdice.table.view import View, view_beside, view_of

OPENING = 30
"""The journal lines in a reply, and in the first push."""
TAIL = 6
"""The journal lines in a push, unless more than that have changed."""


class Views:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._length = -1
        self._by_seat: dict[Seat, View] = {}

    def has(self, seat: Seat) -> bool:
        return self._length == self._story.length and seat in self._by_seat

    def work_out(self, seats: Iterable[Seat]) -> None:
        """This is the costly part. It may run on a thread while the story stands still."""
        known = self._by_seat if self._length == self._story.length else {}
        self.take_up(_views_of(self._story, seats, known))

    def after(self, change: Change, seats: Iterable[Seat]) -> dict[Seat, View]:
        """The views that a change will lead to, if they can be told before it is adopted."""
        ahead = foreseen(self._story, change, TAIL)
        return _views_of(ahead, seats, {}) if ahead else {}

    def take_up(self, views: dict[Seat, View]) -> None:
        self._by_seat = views
        self._length = self._story.length

    def of(self, seat: Seat, lines: int = TAIL) -> View:
        """A view that has been worked out, with that many lines of the journal."""
        if lines == TAIL:
            return self._by_seat[seat]
        journal = self._story.journal
        latest = journal.lines(seat, journal.length(seat) - lines)
        return replace(self._by_seat[seat], journal=tuple(latest))


def _views_of(story: Story, seats: Iterable[Seat], known: dict[Seat, View]) -> dict[Seat, View]:
    views = dict(known)
    for seat in seats:
        if seat not in views:
            other = next(iter(views.values()), None)
            views[seat] = (
                view_beside(story, seat, other, TAIL) if other else view_of(story, seat, TAIL)
            )
    return views
