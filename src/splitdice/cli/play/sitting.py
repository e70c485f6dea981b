"""One sitting at the keyboard: ask whoever's go it is, and send their answer to the table."""

import re
from contextlib import suppress
from functools import partial
from typing import NoReturn

from splitdice.cli.play import actions, commands
from splitdice.cli.play.forms import Values, field_value, filled, is_dice, named_values
from splitdice.cli.play.keyboard import Keyboard, complain
from splitdice.cli.play.screen import Screen
from splitdice.dice.pool import Group, Pool
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    FieldValue,
    Form,
    Keep,
    Text,
    Throw,
    Value,
)
from splitdice.engine.state import GM, Seat
from splitdice.errors import IllegalMoveError, SplitdiceError, StaleMoveError, StorageError
from splitdice.table.log import Answer
from splitdice.table.stamps import prompt_stamp
from splitdice.table.table import Table
from splitdice.table.turns import main_prompt, next_seat
from splitdice.table.typed import typed_choice
from splitdice.table.view import prompt_view, view_of
from splitdice.text import folded, listed, quoted, unknown

# A second slash makes it a path, which a form may be asking for. So does a dot, in no action's id.
_COMMAND = re.compile(r"\s*/([^\s/]*)(?:\s+(.*))?", re.DOTALL)
_RECAP = 8


class _RedirectedError(Exception):
    """What was being asked no longer stands."""


class Sitting:
    def __init__(self, table: Table, keyboard: Keyboard, screen: Screen) -> None:
        self.table = table
        self.story = table.story
        self.screen = screen
        self.seat: Seat = GM
        self.pinned: Seat | None = None
        """The seat that `/as` gave the keyboard to, until it has had its go."""
        self._keyboard = keyboard
        self._last_mover: Seat | None = None
        self._typed_ahead: str | None = None
        """An answer to the next prompt, which came on the line that answered this one."""
        self._watching: Seat | None = None
        self._lines_read: dict[Seat, int] = {}

    def play(self) -> None:
        self.screen.say(f"Table {self.table.header.id}. /help lists the commands.", "dim")
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                with suppress(_RedirectedError):
                    self._one_go()
        if self._guards_secrets:
            self.screen.wipe()

    def name(self, seat: Seat) -> str:
        if seat == GM:
            return "GM" if self.story.game.has_gm else "Host"
        return self.story.state.name(seat)

    @property
    def narrator(self) -> Seat:
        """Narration follows a keep, by which time the keyboard has gone on to the next seat."""
        mid_roll = self.story.state.rolls[self.seat] is not None
        if self.pinned is not None or mid_roll or self._last_mover not in self.story.state.seats:
            return self.seat
        return self._last_mover or GM

    def actions(self) -> list[AnyPrompt]:
        """All that a command can reach: this seat's prompts, the GM's, then other players'."""
        seats = dict.fromkeys([self.seat, GM, *self.story.state.clockwise(self.seat)])
        return [
            prompt
            for seat in seats
            for prompt in self.story.position.offered(seat)
            if seat == self.seat or prompt.urgency == "side" or seat == GM
        ]

    def _one_go(self) -> None:
        self.table.catch_up()
        if self.pinned not in (GM, *self.story.state.seats):
            self.pinned = None
        self._turn_to(next_seat(self.story, self.seat) if self.pinned is None else self.pinned)
        prompt = main_prompt(self.story, self.seat)
        if not self.screen.quiet and self._typed_ahead is None:
            self._show(prompt)
        while True:
            try:
                return self._take_turn(prompt)
            except SplitdiceError as error:
                self._refuse(error)

    def _take_turn(self, prompt: AnyPrompt | None) -> None:
        if isinstance(prompt, Form) and prompt.fields:
            return self.answer(prompt, "")
        line = self._line(prompt)
        try:
            if prompt is not None:
                return self.answer(prompt, line, asked=True)
            if line.strip() or self.pinned is None:
                raise IllegalMoveError(self.story.position.why_idle(self.seat))
            self.pinned = None
        except (StorageError, StaleMoveError):
            raise
        except SplitdiceError:
            word, _, rest = line.strip().partition(" ")
            if actions.called(self.actions(), word):
                self._act(folded(word), rest)
            if not isinstance(prompt, Throw) and self._is_dice(line):
                self._divert_dice(line)
            raise

    def answer(self, prompt: AnyPrompt, words: str, *, asked: bool = False) -> None:
        stamp = prompt_stamp(self.story, prompt)
        value: Value
        if isinstance(prompt, Form):
            value = filled(prompt, words, partial(self._ask, prompt))
        else:
            if not (asked or words):
                self._draw(prompt)
                words = self._line(prompt)
            value = words.strip() if isinstance(prompt, Throw) else self._choice(prompt, words)
        ahead, self._typed_ahead = self._typed_ahead, None
        self.table.submit(Answer(seat=prompt.seat, prompt=prompt.id, value=value), stamp)
        self._typed_ahead = ahead
        if prompt.urgency != "side":
            self._last_mover = prompt.seat
        if prompt.urgency != "side" or main_prompt(self.story, self.seat) is None:
            self.pinned = None

    def _choice(self, prompt: Choose | Keep, line: str) -> str:
        """The name of a move may be followed by its first answer, such as its dice."""
        try:
            return typed_choice(prompt, line)
        except SplitdiceError:
            for gap in reversed(list(re.finditer(r"\s+", line))) if prompt.id == "move" else ():
                with suppress(SplitdiceError):
                    if not line[: gap.start()].strip().isdecimal():
                        move = typed_choice(prompt, line[: gap.start()])
                        self._typed_ahead = line[gap.end() :]
                        return move
            raise

    def _ask(self, form: Form, field: AnyField, so_far: Values) -> FieldValue | Values:
        if self._typed_ahead is None:
            self.screen.field(field)
        while True:
            line = self._line(form)
            try:
                return named_values(form, line) or self._field_or_dice(form, field, so_far, line)
            except SplitdiceError as error:
                self._refuse(error)

    def _field_or_dice(
        self, form: Form, field: AnyField, so_far: Values, line: str
    ) -> FieldValue | Values:
        """`roll` or real dice cut short a form that leads to a throw."""
        rolls = form.leads_to_throw and folded(line) == "roll"
        try:
            if not (rolls or (isinstance(field, Text) and self._is_dice(line))):
                return field_value(field, line)
        except SplitdiceError:
            if not self._is_dice(line, bare=form.leads_to_throw):
                raise
        if not (so_far or rolls):
            self._divert_dice(line)
        if not form.leads_to_throw:
            return field_value(field, line)
        self._typed_ahead = "" if rolls else line
        return {}

    def _is_dice(self, line: str, *, bare: bool = False) -> bool:
        throw = self._throw()
        return is_dice(line, throw.pool if throw else Pool(self._groups), bare=bare)

    def _throw(self) -> Throw | None:
        offered = self.story.position.offered(self.seat)
        return next((prompt for prompt in offered if isinstance(prompt, Throw)), None)

    def _divert_dice(self, line: str) -> None:
        """Dice typed at another of the seat's prompts go to its roll, if it may roll."""
        if throw := self._throw():
            self.answer(throw, line)
            self._last_mover, self.pinned = throw.seat, None
            raise _RedirectedError

    def _line(self, prompt: AnyPrompt | None) -> str:
        """The next line that is not a table command. Commands are carried out on the way."""
        if (ahead := self._typed_ahead) is not None:
            self._typed_ahead = None
            return ahead
        stamp = prompt_stamp(self.story, prompt) if prompt else None
        while True:
            line = self._keyboard.read(f"{self.name(prompt.seat if prompt else self.seat)}> ")
            command = _COMMAND.fullmatch(line)
            if not command or (
                "." in command[1] and not actions.called(self.actions(), command[1])
            ):
                return line.replace("//", "/", 1) if line.startswith("//") else line
            before = self.pinned, self.story.position
            try:
                self._command(folded(command[1]), command[2] or "")
            except SplitdiceError as error:
                self._refuse(error)
            moved = self.pinned != before[0] or self.story.position is not before[1]
            if moved or self.seat != self._watching or not self._stands(prompt, stamp):
                raise _RedirectedError
            self._show_news()

    def _command(self, word: str, rest: str) -> None:
        self.table.catch_up()
        if word == "cancel":
            raise _RedirectedError
        if word in commands.COMMANDS:
            commands.COMMANDS[word].run(self, rest.strip())
        else:
            self._act(word, rest)

    def _act(self, word: str, rest: str) -> NoReturn:
        matches = actions.called(self.actions(), word)
        if not matches:
            for barred in actions.called(self.story.position.prompts, word):
                if barred.seat in (self.seat, GM):
                    raise IllegalMoveError(barred.barred)
            known = dict.fromkeys([*commands.COMMANDS, *actions.words(self.own_actions())])
            raise IllegalMoveError(unknown("command", f"/{word}", (f"/{name}" for name in known)))
        action = matches[0]
        if len(ids := [match.id for match in matches if match.seat == action.seat]) > 1:
            each = listed((f"/{one}" for one in ids), "or")
            raise IllegalMoveError(f"Several moves have {quoted(word)}. Use {each}.")
        if action.seat not in (self.seat, GM) and len(matches) > 1:
            names = listed((self.name(match.seat) for match in matches), "or")
            raise IllegalMoveError(f"{quoted(word)} could be for {names}. Use /as NAME first.")
        seat = self.seat
        try:
            if self._guards_secrets:
                self._turn_to(action.seat)
            self.answer(action, rest)
        finally:
            self.seat = seat if action.urgency == "side" else action.seat
        raise _RedirectedError

    def own_actions(self) -> list[AnyPrompt]:
        seats = [self.seat] if self.story.game.secretive else [self.seat, GM]
        return [action for action in self.actions() if action.seat in seats]

    def _stands(self, prompt: AnyPrompt | None, stamp: str | None) -> bool:
        if prompt is None:
            return main_prompt(self.story, self.seat) is None
        offered = self.story.position.offered(prompt.seat)
        return any(prompt_stamp(self.story, other) == stamp for other in offered)

    def _refuse(self, error: SplitdiceError) -> None:
        """Say why, and ask again. A script stops if it cannot save, lest its lines go astray."""
        if isinstance(error, StorageError) and not self._keyboard.has_person:
            raise error
        complain(error)
        if isinstance(error, StaleMoveError):
            raise _RedirectedError

    @property
    def _groups(self) -> tuple[Group, ...]:
        return view_of(self.story, self.seat, lines=0).groups

    @property
    def _guards_secrets(self) -> bool:
        return self.story.game.secretive and self._keyboard.has_person

    def _turn_to(self, seat: Seat) -> None:
        """Give the screen to a seat, once whoever had it has read their news and hidden it."""
        if self._watching not in (None, seat) and self.story.game.secretive:
            self._show_news()
            if self._guards_secrets:
                self._keyboard.read(f"\nPress Enter to hide this and pass to {self.name(seat)}. ")
                self._keyboard.forget()
                self.screen.wipe()
        if self._watching != seat and self._guards_secrets:
            self._keyboard.read(f"{self.name(seat)}, press Enter when only you can see. ")
        self.seat = self._watching = seat

    def _show_news(self) -> None:
        if self.screen.quiet or self._watching is None:
            return
        viewer, journal = self._watching, self.story.journal
        reader = viewer if self.story.game.secretive else GM
        start = self._lines_read.get(reader, journal.length(viewer) - _RECAP)
        self._lines_read[reader] = journal.length(viewer)
        self.screen.lines(journal.lines(viewer, start))
        self.screen.status(view_of(self.story, viewer, lines=0))

    def _show(self, prompt: AnyPrompt | None) -> None:
        self._show_news()
        position = self.story.position
        if prompt is not None:
            self._draw(prompt)
        else:
            back = "" if self.pinned is None else " Enter passes the keyboard on."
            self.screen.say(f"\n{position.outcome or position.why_idle(self.seat)}{back}", "bold")
        if not (isinstance(prompt, Keep) or (prompt and prompt.follows_keep)):
            self.screen.actions(commands.worth_a_hint(self, prompt))

    def _draw(self, prompt: AnyPrompt) -> None:
        self.screen.prompt(self.name(prompt.seat), prompt_view(self.story, prompt), self._groups)
