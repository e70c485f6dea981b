"""Each seat's view of one table, worked out once however many ask for it."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from splitdice.engine.state import Seat
from splitdice.table.pieces import Pieces
from splitdice.table.prompt_views import prompt_views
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

    def work_out(self, seats: Iterable[Seat]) -> Pieces[None]:
        """This is the costly part. It may run on a thread while the story stands still."""
        current = self._by_seat if self._length == self._story.length else {}
        self.take((yield from self._completed(dict(current), self._story, seats)))

    def after(self, change: Change, seats: Collection[Seat]) -> Pieces[dict[Seat, View]]:
        """The views to `take` once a change is adopted, if they can be worked out before then."""
        if change.afterwards or not (seats and all(map(self.has, seats))):
            return {}
        return (yield from self._completed({}, self._story.after(change), seats))

    def take(self, views: dict[Seat, View]) -> None:
        if views:
            self._by_seat = views
            self._length = self._story.length

    def of(self, seat: Seat, lines: int = TAIL) -> View:
        """A view that has been worked out, with that many lines of the journal."""
        if lines == TAIL:
            return self._by_seat[seat]
        return replace(self._by_seat[seat], journal=self._story.journal.latest(seat, lines))

    def _completed(
        self, views: dict[Seat, View], story: Story, seats: Iterable[Seat]
    ) -> Pieces[dict[Seat, View]]:
        alike = not story.has_secrets
        for seat in seats:
            if seat not in views:
                old = self._by_seat.get(seat)
                prompts = yield from prompt_views(story, seat)
                # Prompts can be large, and one and the same object is compared at no cost.
                if old and old.prompts == prompts:
                    prompts = old.prompts
                if alike and views:
                    views[seat] = view_beside(story, seat, next(iter(views.values())), prompts)
                else:
                    views[seat] = view_of(story, seat, TAIL, old, prompts)
                yield
        return views
