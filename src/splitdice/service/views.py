"""Each seat's view of one table, worked out once however many ask for it."""

from collections.abc import Iterable

from msgspec.structs import replace

from splitdice.engine.state import Seat
from splitdice.table.story import Story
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
        story = self._story
        views = dict(self._by_seat) if self._length == story.length else {}
        for seat in seats:
            if seat not in views:
                other = next(iter(views.values()), None)
                views[seat] = (
                    view_beside(story, seat, other, TAIL) if other else view_of(story, seat, TAIL)
                )
                # Prompts can be large, and one and the same object is compared at no cost.
                if (old := self._by_seat.get(seat)) and old.prompts == views[seat].prompts:
                    views[seat] = replace(views[seat], prompts=old.prompts)
        self._by_seat = views
        self._length = story.length

    def of(self, seat: Seat, lines: int = TAIL) -> View:
        """A view that has been worked out, with that many lines of the journal."""
        if lines == TAIL:
            return self._by_seat[seat]
        journal = self._story.journal
        latest = journal.lines(seat, journal.length(seat) - lines)
        return replace(self._by_seat[seat], journal=tuple(latest))
