"""Who has the one keyboard and screen, and what the others must not see on it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from splitdice.cli.play.keyboard import Keyboard
from splitdice.cli.play.screen import Screen
from splitdice.engine.panels import Tags
from splitdice.engine.prompts import AnyPrompt
from splitdice.engine.state import GM, ONLOOKER, Seat
from splitdice.table.journal import Line
from splitdice.table.story import Story
from splitdice.table.turns import next_seat
from splitdice.table.view import view_of
from splitdice.text import counted

_RECAP = 8


class Hotseat:
    """In a game of secrets the screen is always one seat's. In any other it is everyone's, until
    something hidden is asked for."""

    def __init__(self, story: Story, keyboard: Keyboard, screen: Screen) -> None:
        self.story, self.keyboard, self.screen = story, keyboard, screen
        self.seat: Seat = GM
        self.pinned: Seat | None = None
        """The seat or character that keeps the keyboard until it has had its go."""
        self._named = False
        self.last_mover: Seat = story.last_opener
        self.confidant: Seat | None = None
        """The seat whose secrets are on the screen."""
        self._lines_read = {
            seat: story.journal.length(seat) - _RECAP for seat in (GM, *story.state.seats)
        }

    def name(self, seat: Seat) -> str:
        if seat == GM:
            return "GM" if self.story.game.has_gm else "Host"
        return self.story.state.name(seat)

    def pin(self, seat: Seat, *, named: bool = False) -> None:
        """It is `named` if someone has said that they are this seat, by `/as`."""
        self.pinned, self._named = seat, named

    @contextmanager
    def lent_to(self, seat: Seat) -> Iterator[None]:
        before = self.seat, self.pinned, self._named
        self.pin(seat, named=True)
        try:
            self.pass_on()
            yield
        finally:
            self.seat, self.pinned, self._named = before

    @property
    def typist(self) -> Seat | None:
        """Who is at the keyboard, if that is known."""
        return self.seat if self._named and self.pinned is not None else self.confidant

    @property
    def narrator(self) -> Seat:
        """Narration follows a keep, by which time the keyboard has gone on to the next seat."""
        state = self.story.state
        mid_roll = state.rolls[self.seat] is not None
        if self.pinned is not None or mid_roll or self.last_mover not in state.seats:
            return self.seat
        return self.last_mover

    @property
    def actor(self) -> Seat:
        """The character, or else the seat, that has the keyboard."""
        prompt = self.main_prompt()
        return prompt.actor if prompt else self.seat if self.pinned is None else self.pinned

    def main_prompt(self) -> AnyPrompt | None:
        """What the seat is asked. Its further characters begin nothing until `/as` names them."""
        state, offered = self.story.state, self.story.position.offered(self.seat)
        asked = [prompt for prompt in offered if prompt.urgency != "side"]
        if self.pinned not in (None, self.seat):
            asked = [prompt for prompt in asked if prompt.actor == self.pinned]
        elif self.seat == GM or self.seat in state.active:
            asked = [prompt for prompt in asked if prompt.urgency == "due" or not prompt.character]
        return asked[0] if asked else None

    def pass_on(self) -> None:
        """Give the keyboard to whoever is next, once the last has read their news and hidden it."""
        game, state = self.story.game, self.story.state
        if self.pinned not in (GM, *state.known_to(GM)):
            self.pinned = None
        pinned = self.pinned
        self.seat = next_seat(self.story, self.seat) if pinned is None else state.keeper(pinned)
        if game.secretive or self._is_secret(self.main_prompt()):
            self.confide(self.seat)
        elif pinned is None or self.confidant != self.seat:
            self.hide(self.seat)

    def confide(self, seat: Seat) -> None:
        """Make the screen one seat's own. This is the only way that a secret gets onto it."""
        if self.confidant == seat:
            return
        self.hide(seat)
        if not self._is_alone:
            self.keyboard.pause(f"{self.name(seat)}, press Enter when only you can see. ")
        self.confidant = seat

    def hide(self, following: Seat) -> None:
        if self.confidant is None:
            return
        self.show_news()
        if self.keyboard.has_person and not self._is_alone:
            onward = "" if following == self.confidant else f" and pass to {self.name(following)}"
            self.keyboard.pause(f"\nPress Enter to hide this{onward}. ")
            self.keyboard.forget()
            self.screen.wipe()
            # What everyone may know went with it, and the others may not have seen it.
            self._lines_read.pop(ONLOOKER, None)
        self.confidant = None

    def guard(self, prompt: AnyPrompt) -> None:
        """Make the screen a prompt's own seat's, if the others may not see it answered."""
        if self.story.game.secretive or self._is_secret(prompt):
            self.confide(prompt.seat)

    def guard_words(self, text: str) -> None:
        """Make the screen the GM's, if `text` names something that the GM keeps hidden."""
        if any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in self._hidden()):
            self.confide(GM)

    def leave(self) -> None:
        if self.confidant is not None and self.keyboard.has_person and not self._is_alone:
            self.screen.wipe()

    @property
    def _is_alone(self) -> bool:
        """Whether one person plays against the computer, and so has nobody to hide from."""
        computers = self.story.memory.computers.keys()
        people = {*self.story.state.seats, *([GM] if self.story.game.has_gm else [])} - computers
        return bool(computers) and len(people) < 2

    @property
    def viewer(self) -> Seat:
        """Whose view of the table the screen may show."""
        return ONLOOKER if self.confidant is None else self.confidant

    def show_news(self) -> None:
        self.show_lines()
        if not self.screen.quiet:
            self.screen.status(view_of(self.story, self.viewer, lines=0))

    def show_lines(self) -> None:
        if self.screen.quiet:
            return
        if self.story.game.secretive:
            self.screen.lines(self._unread(self.viewer))
            return
        # The confidant's secrets go among the open lines, in the order in which they happened.
        public, latest = self._unread(ONLOOKER), list[Line]()
        for line in reversed([] if self.confidant is None else self._unread(self.confidant)):
            if line.secret or public:
                latest.append(line if line.secret else public.pop())
        self.screen.lines([*public, *reversed(latest)])

    def mention_secrets(self) -> None:
        """Tell a seat that has the keyboard of whispers that it has yet to read."""
        journal, seat = self.story.journal, self.seat
        if self.confidant is None and journal.has_secrets:
            lines = journal.lines(seat, self._lines_read.get(seat, journal.length(seat) - _RECAP))
            if count := sum(line.secret for line in lines):
                news = f"{self.name(seat)} has {counted(count, 'secret line')} to read: /secrets"
                self.screen.say(news, "yellow")

    def show_older_secrets(self) -> None:
        """The latest that the confidant has read before. Any others come with the news."""
        read = self.story.journal.lines(
            self.viewer, 0, max(0, self._lines_read.get(self.viewer, 0))
        )
        self.screen.lines([line for line in read if line.secret][-_RECAP:])

    def _hidden(self) -> set[str]:
        game, state, _ = self.story.position

        def tags(viewer: Seat) -> set[str]:
            panels = (one for one in game.panels(state, viewer) if isinstance(one, Tags))
            return {tag.name for panel in panels for tag in panel.tags}

        names = {state.name(one) for one in state.extras if state.is_hidden(one)}
        names |= {clock.name for clock in state.clocks if clock.hidden}
        return names | (tags(GM) - tags(ONLOOKER))

    def _is_secret(self, prompt: AnyPrompt | None) -> bool:
        game, state = self.story.game, self.story.state
        if prompt is None:
            return False
        return state.is_hidden(prompt.character) or game.confidants(state, prompt.actor) is not None

    def _unread(self, reader: Seat) -> list[Line]:
        length = self.story.journal.length(reader)
        start = self._lines_read.get(reader, length - _RECAP)
        self._lines_read[reader] = length
        return self.story.journal.lines(reader, start)
