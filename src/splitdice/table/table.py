"""A table in play: it rolls the dice, and keeps each event before the story takes it up."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random, SystemRandom

from msgspec.structs import replace

from splitdice.dice.die import generator, spelled
from splitdice.engine.answers import checked_answer
from splitdice.engine.facts import Fact
from splitdice.engine.prompts import Form, Throw, Value
from splitdice.engine.state import GM
from splitdice.errors import IllegalMoveError, StaleMoveError
from splitdice.migrate.editions import EDITION
from splitdice.rulebook.rules import Rules
from splitdice.table.computers import Go, computer_prompt, is_awaited, think
from splitdice.table.journal import Journal, Line
from splitdice.table.log import (
    Answer,
    Event,
    Header,
    Join,
    Level,
    Log,
    MemoryLog,
    Undo,
    new_header,
    now,
)
from splitdice.table.stamps import prompt_stamp, undo_stamp
from splitdice.table.story import Change, Story
from splitdice.table.tools.aside import AsideForm
from splitdice.table.tools.handing import ADD_COMPUTER
from splitdice.table.tools.rule_changes import ACCEPT
from splitdice.table.volumes import Entry
from splitdice.text import counted, folded, quoted

_STALE = "The table has moved on since that was asked. Look again before you answer."


class Table:
    def __init__(
        self, header: Header, log: Log, dice: Random | None = None, story: Story | None = None
    ) -> None:
        """`story` is the log as far as it has been replayed already, or has a snapshot."""
        self.story = story or Story(header)
        self.story.replay(log.read(self.story.length))
        self.log = log
        self._dice = dice or generator()

    @classmethod
    def in_memory(
        cls, rules: Rules, players: Sequence[str] = (), dice: Random | None = None
    ) -> "Table":
        table = cls(new_header(rules), MemoryLog(), dice)
        for name in players:
            table.submit(Join(name=name))
        return table

    @property
    def header(self) -> Header:
        return self.story.header

    @property
    def is_hurried(self) -> bool:
        """Whether thinking keeps to the clock. With a seed it must not, or stories would differ."""
        return isinstance(self._dice, SystemRandom)

    def hand_over(self, names: Sequence[str], level: Level = "best") -> None:
        """Have the computer play these players, or the GM. Any other name joins as a new one."""
        for name in names:
            state = self.story.state
            seats = {folded(state.player(seat).name): seat for seat in state.known_to(GM)}
            seat = (seats | {"gm": GM}).get(folded(name))
            if seat is None:
                self.submit(Join(name=name, computer=level))
            elif self.story.memory.computers.get(seat) != level:
                form: Value = {"who": str(seat), "level": level}
                self.submit(Answer(seat=GM, prompt="computer", value=form))

    def let_computer_answer(self) -> bool:
        """Give the computer's next answer, if one is due. A server does this in its own way."""
        if (prompt := computer_prompt(self.story)) is None:
            return False
        go, liked = Go(self.story, prompt), []
        if go.needs_thought:
            liked = think(go.question(), self._dice.getrandbits(32), go.is_easy, self.is_hurried)
        for answer, stamp in go.tries(liked):
            with suppress(IllegalMoveError):
                with suppress(StaleMoveError):
                    self.submit(answer, stamp)
                return True
        return False

    def catch_up(self) -> bool:
        """Take up what other writers have added. Whether there was anything."""
        events = self.log.read(self.story.length)
        self.story.replay(events)
        return bool(events)

    def submit(self, request: Event, stamp: str | None = None) -> None:
        """Make a move. When this returns it is in the log, and if it raises nothing has changed."""
        while change := self.propose(request, stamp):
            if self.log.append(self.story.length, change.event, change.erases):
                self.story.adopt(change)
                return
            self.catch_up()

    def propose(self, request: Event, stamp: str | None = None) -> Change | None:
        """The change that a request would make, or None if it has been made already.

        This is the first half of `submit`, for a caller that writes the log itself. It must then
        adopt the change into the story, before it proposes another.
        """
        if request.key and self.story.has_seen(request.key):
            return None
        story = self.story
        if isinstance(request, Answer):
            story = story.lent() if request.by_gm else story
            request = self._completed(story, request, stamp)
            if request.prompt == ADD_COMPUTER:
                request = _as_a_join(request)
        elif isinstance(request, Undo) and stamp not in (
            None,
            undo_stamp(self.story, request.seat),
        ):
            raise StaleMoveError(_STALE)
        return story.prepare(replace(request, at=now()))

    def dry_run(self, answer: Answer) -> list[Line]:
        """The lines that answering a `previewed` form would add, as its seat would read them."""
        prompt = self.story.find(answer.seat, answer.prompt)
        if not (isinstance(prompt, Form) and prompt.previewed and isinstance(answer.value, dict)):
            raise IllegalMoveError(f"{quoted(answer.prompt)} is not a form that has a dry run.")
        # What it would lose is among the lines, so it is not refused for that.
        agreed = {field.id: "yes" for field in prompt.fields if field.id == ACCEPT.id}
        whole = self._completed(self.story, replace(answer, value=answer.value | agreed), None)
        journal = Journal()
        journal.extend(self.story.prepare(replace(whole, at=now())).entries)
        if isinstance(prompt, AsideForm) and prompt.details:
            form = checked_answer(prompt, answer.value)
            assert isinstance(form, dict)
            details = (Fact("table", "detail", "{text}", {"text": t}) for t in prompt.details(form))
            journal.extend(Entry(fact, now()) for fact in details)
        return journal.lines(answer.seat)

    def _completed(self, story: Story, answer: Answer, stamp: str | None) -> Answer:
        """The answer as the log stores it, with real faces where dice were due."""
        answer = replace(answer, edition=EDITION)
        try:
            prompt = story.find(answer.seat, answer.prompt)
        except IllegalMoveError:
            if stamp is None:
                raise
            raise StaleMoveError(_STALE) from None
        if stamp is not None and stamp != prompt_stamp(story, prompt):
            raise StaleMoveError(_STALE)
        if answer.by_computer and not is_awaited(story, prompt):
            raise StaleMoveError(_STALE)
        if isinstance(prompt, Throw) and not answer.value:
            return replace(answer, value=spelled(prompt.pool.roll(self._dice)), typed=False)
        value = checked_answer(prompt, answer.value)
        if isinstance(prompt, Form) and prompt.complete and isinstance(value, dict):
            whole = prompt.complete(value, self._dice)
            return replace(answer, value=whole, typed=bool(value.get("faces")))
        return replace(answer, value=value, typed=isinstance(prompt, Throw))


def _as_a_join(answer: Answer) -> Join:
    assert isinstance(answer.value, dict)
    level: Level = "easy" if answer.value["level"] == "easy" else "best"
    return Join(key=answer.key, name=str(answer.value["name"]), computer=level)


def seated(
    rules: Rules,
    players: Sequence[str],
    dice: Random | None = None,
    computer: Sequence[str] = (),
    level: Level = "best",
) -> Table:
    """A table in memory that has all the players it needs to begin."""
    table = Table.in_memory(rules, players, dice)
    table.hand_over(computer, level)
    if table.story.position.seats_to_fill:
        game = table.story.game
        bound = "exactly" if game.min_players == game.max_players else "at least"
        raise IllegalMoveError(
            f"{rules.title} needs {bound} {counted(game.min_players, 'player')}, "
            f"not {len(table.story.state.seats)}. Name them like Ann,Bo, or seat the computer."
        )
    return table
