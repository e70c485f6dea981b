"""Who follows one table, and what each of them is told."""

from collections.abc import Callable, Collection, Mapping

from splitdice import limits
from splitdice.engine.facts import hears
from splitdice.engine.state import GM, Seat
from splitdice.service.refusals import RefusedError
from splitdice.service.views import OPENING, TAIL, Views
from splitdice.store.keys import Grant
from splitdice.table.pieces import Pieces
from splitdice.table.story import Story
from splitdice.table.view import View

Hovered = tuple[tuple[str, int | str], ...]


class Follower:
    """One screen's subscription to a seat. A front end overrides what it cares to hear of.

    The calls come on the event loop, and must neither wait nor raise.
    """

    __slots__ = ("grant",)

    def __init__(self, grant: Grant) -> None:
        self.grant = grant

    def view_changed(self, view: View) -> None:
        """The seat's view, at first and then whenever it changes. Its journal is only a tail."""

    def story_grew(self) -> None:
        """At first, and after any event. It may be another seat's secret, so show none of it."""

    def view_expected(self, view: View) -> None:
        """The seat's next view if a move reaches the disk. Get it ready, but show none of it."""

    def dice_hovered(self, seat: Seat, dice: Hovered) -> None:
        """A player has picked up these dice, and not yet kept them."""

    def company_changed(self, seats: tuple[Seat, ...]) -> None:
        """These are the seats that somebody follows on this server."""

    def dismissed(self, reason: RefusedError | None) -> None:
        """The last call. Without a reason, the table is there to be opened and followed again."""


class Followers:
    def __init__(self, story: Story, views: Views) -> None:
        self._story = story
        self._views = views
        self._by_seat: dict[Seat, list[Follower]] = {}
        self._told: dict[Seat, View] = {}

    def __bool__(self) -> bool:
        return bool(self._by_seat)

    @property
    def seats(self) -> Collection[Seat]:
        return tuple(self._by_seat)

    def add(self, follower: Follower) -> None:
        seat = follower.grant.seat
        arrives = seat not in self._by_seat
        self._told.setdefault(seat, self._views.of(seat))
        self._by_seat.setdefault(seat, []).append(follower)
        follower.view_changed(self._views.of(seat, OPENING))
        follower.story_grew()
        self._tell_company(self._everyone() if arrives and seat >= GM else [follower])

    def remove(self, follower: Follower) -> None:
        seat = follower.grant.seat
        if follower in self._by_seat.get(seat, ()):
            self._by_seat[seat].remove(follower)
            if not self._by_seat[seat]:
                del self._by_seat[seat], self._told[seat]
                self._tell_company(self._everyone() if seat >= GM else [])

    def dismiss(self, reason: Callable[[Grant], RefusedError | None]) -> None:
        """Dismiss each follower for whose key there is a reason to."""
        for follower in self._everyone():
            if refusal := reason(follower.grant):
                self.remove(follower)
                follower.dismissed(refusal)

    def disperse(self, reason: RefusedError | None) -> None:
        everyone = self._everyone()
        self._by_seat.clear()
        self._told.clear()
        for follower in everyone:
            follower.dismissed(reason)

    def expect(self, views: Mapping[Seat, View]) -> Pieces[None]:
        for seat, view in views.items():
            for follower in tuple(self._by_seat.get(seat, ())):
                follower.view_expected(view)
                yield

    def publish(self) -> None:
        """Tell the seats whose view has changed. To the others, a push would itself be news."""
        for seat, followers in list(self._by_seat.items()):
            for follower in followers:
                follower.story_grew()
            before, view = self._told[seat], self._views.of(seat)
            if view == before:
                continue
            self._told[seat] = view
            revised = view.revision != before.revision
            reach = limits.UNDO_DEPTH if revised else _last_line(view) - _last_line(before)
            if reach > TAIL:
                view = self._views.of(seat, min(reach, limits.UNDO_DEPTH))
            for follower in followers:
                follower.view_changed(view)

    def hover(self, source: Follower, dice: Hovered) -> None:
        story, seat = self._story, source.grant.seat
        confidants = story.game.confidants(story.state, seat)
        # Dice may be picked from a secret hand before any move has begun.
        if story.game.reveals and story.game.secretive:
            return
        for follower in self._everyone():
            if follower is not source and hears(confidants, follower.grant.seat):
                follower.dice_hovered(seat, dice)

    def _tell_company(self, followers: list[Follower]) -> None:
        seats = tuple(sorted(seat for seat in self._by_seat if seat >= GM))
        for follower in followers:
            follower.company_changed(seats)

    def _everyone(self) -> list[Follower]:
        return [follower for followers in self._by_seat.values() for follower in followers]


def _last_line(view: View) -> int:
    return view.journal[-1].number if view.journal else -1
