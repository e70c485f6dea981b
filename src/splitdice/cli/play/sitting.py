"""One sitting at the keyboard: ask whoever's go it is, and send their answer to the table."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from splitdice.cli.play import actions
from splitdice.cli.play.forms import (
    Values,
    field_value,
    filled,
    is_dice,
    named_values,
    spent_so_far,
    start_of,
)
from splitdice.cli.play.hotseat import Hotseat
from splitdice.cli.play.keyboard import Keyboard, RedirectedError, complain
from splitdice.cli.play.screen import Screen
from splitdice.dice.pool import Group, Pool
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    FieldValue,
    Form,
    Keep,
    Pick,
    PickMany,
    Reroll,
    Text,
    Throw,
    Value,
)
from splitdice.engine.state import GM, Seat
from splitdice.errors import (
    IllegalMoveError,
    SplitdiceError,
    StaleMoveError,
    StorageError,
    UnreadableError,
)
from splitdice.store.places import Places
from splitdice.table.computers import computer_prompt, why_paused
from splitdice.table.journal import Line
from splitdice.table.log import Answer, Note
from splitdice.table.prompt_views import prompt_view
from splitdice.table.stamps import prompt_stamp
from splitdice.table.table import Table
from splitdice.table.typed import typed_choice
from splitdice.table.view import view_of
from splitdice.text import folded, quoted

# A second slash makes it a path, which a form may be asking for. So does a dot, in no action's id.
_COMMAND = re.compile(r"\s*/([^\s/]*)(?:\s+(.*))?", re.DOTALL)
_PROSE_LETTERS = 8


class Sitting:
    def __init__(
        self,
        table: Table,
        places: Places,
        keyboard: Keyboard,
        screen: Screen,
        run_command: "Callable[[Sitting, str, str], None]",
    ) -> None:
        self.table, self.story, self.screen = table, table.story, screen
        self.hotseat = Hotseat(table.story, keyboard, screen)
        self.keyboard, self.places = keyboard, places
        self._noted: tuple[int, Line] | None = None
        self._run_command = run_command
        self.beside_prompts: Callable[[], None] | None = None
        """What to show after each prompt: advice, once it is on."""
        self._asked: object = None
        self._last_form: Form | None = None
        self._typed_ahead: str | None = None
        """An answer to the next prompt, which came on the line that answered this one."""

    def play(self) -> None:
        self.screen.say(f"Table {self.table.header.id}. /help lists the commands.", "dim")
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                with suppress(RedirectedError):
                    self._one_go()
        self.hotseat.leave()

    def act(self, matches: list[AnyPrompt], words: str) -> NoReturn:
        """Answer the one of the game's prompts that a command means."""
        hotseat, seat = self.hotseat, self.hotseat.seat
        action, words = actions.chosen(hotseat, matches, words)
        try:
            if self.story.game.secretive:
                hotseat.seat = action.seat
            self._answer(action, words)
        finally:
            hotseat.seat = seat if action.urgency == "side" else action.seat
        raise RedirectedError

    def send(self, answer: Answer | Note, stamp: str | None = None) -> list[Line]:
        """Give the table an answer, and get the lines that it adds for its seat."""
        since = self.story.journal.length(answer.seat)
        self.table.submit(answer, stamp)
        lines = self.story.journal.lines(answer.seat, since)
        is_new = isinstance(answer, Note) or answer.prompt in ("hidden-note", "whisper")
        self._noted = (self.story.length, lines[-1]) if is_new else None
        if any(line.secret for line in lines):
            # What was typed must leave the screen too, and that comes with handing it back.
            self.hotseat.confide(answer.seat)
        return lines

    @property
    def fresh_note(self) -> Line | None:
        """The note that this keyboard has just written, if nothing has happened since."""
        return self._noted[1] if self._noted and self._noted[0] == self.story.length else None

    def ask(
        self, form: Form, field: AnyField, so_far: Values, *, firm: bool = False
    ) -> FieldValue | Values:
        """One field of a form. `NAME=VALUE`, `roll` or real dice cut the form short."""
        start = start_of(field, so_far)
        if form.seat == GM:
            options = field.options if isinstance(field, Pick | PickMany) else ()
            shown = [start, str(field.default or ""), *(f"{o.label} {o.detail}" for o in options)]
            self.hotseat.guard_words("\n".join(shown))
        self._asked = None
        if self._typed_ahead is None:
            self.screen.say(spent_so_far(form, so_far), "dim")
            self.screen.field(field, start)
        begun = form.urgency == "side" or self._last_form is form
        self._last_form = form
        while True:
            line = self._line(form, field.label if begun else "", firm=firm)
            try:
                return named_values(form, line) or self._field_or_dice(
                    form, field, so_far, line if line.strip() else start
                )
            except SplitdiceError as error:
                self._refuse(error)

    def _one_go(self) -> None:
        self._last_form = None
        self.table.catch_up()
        self._let_computer_play()
        self.hotseat.pass_on()
        prompt = self.hotseat.main_prompt()
        if not self.screen.quiet and self._typed_ahead is None:
            self._show(prompt)
        confidant = self.hotseat.confidant
        while self.hotseat.confidant == confidant:
            try:
                return self._take_turn(prompt)
            except SplitdiceError as error:
                self._refuse(error)

    def _let_computer_play(self) -> None:
        while self.table.let_computer_answer():
            self.hotseat.show_lines()
            if reason := why_paused(self.story):
                self.screen.say(f"{reason}.", "yellow")

    def _take_turn(self, prompt: AnyPrompt | None) -> None:
        if isinstance(prompt, Form) and prompt.fields:
            return self._answer(prompt, "")
        line, hotseat = self._line(prompt), self.hotseat
        if hotseat.pinned is not None and not line.strip() and _may_be_passed(prompt):
            hotseat.pinned = None
            return None
        try:
            if prompt is None:
                raise IllegalMoveError(self.story.position.why_idle(hotseat.seat))
            return self._answer(prompt, line, asked=True)
        except (StorageError, StaleMoveError):
            raise
        except SplitdiceError as error:
            word, _, rest = line.strip().partition(" ")
            if matches := actions.called(actions.reachable(hotseat), word):
                self.act(matches, rest)
            if not isinstance(prompt, Throw) and self._is_dice(line):
                self._divert_dice(line)
            if self._is_prose(line):
                raise UnreadableError(f"{error} To narrate, begin with /note.") from None
            raise

    def _answer(self, prompt: AnyPrompt, words: str, *, asked: bool = False) -> None:
        stamp, hotseat = prompt_stamp(self.story, prompt), self.hotseat
        hotseat.guard(prompt)
        value: Value
        if isinstance(prompt, Form):
            value = filled(prompt, words, partial(self.ask, prompt))
        else:
            if not (asked or words):
                self._draw(prompt)
                words = self._line(prompt, prompt.text)
            value = words.strip() if isinstance(prompt, Throw) else self._choice(prompt, words)
        ahead, self._typed_ahead = self._typed_ahead, None
        self.send(Answer(seat=prompt.seat, prompt=prompt.id, value=value), stamp)
        self._typed_ahead = ahead
        if isinstance(prompt, Throw) and self.story.state.rolls[prompt.actor] is None:
            self.screen.settled_throw = prompt.pool.groups
        if prompt.urgency != "side":
            hotseat.last_mover = prompt.seat
        if prompt.urgency != "side" or hotseat.main_prompt() is None:
            hotseat.pinned = None

    def _choice(self, prompt: Choose | Keep, line: str) -> str:
        """The name of a move may be followed by its first answer, such as its dice."""
        try:
            return typed_choice(prompt, line)
        except SplitdiceError:
            gaps = list(re.finditer(r"\s+", line)) if actions.word_for(prompt) == "move" else []
            for gap in reversed(gaps):
                with suppress(SplitdiceError):
                    if not line[: gap.start()].strip().isdecimal():
                        move = typed_choice(prompt, line[: gap.start()])
                        self._typed_ahead = line[gap.end() :]
                        return move
            raise

    def _field_or_dice(
        self, form: Form, field: AnyField, so_far: Values, line: str
    ) -> FieldValue | Values:
        if all(form.id != prompt.id for prompt in self.story.position.offered(form.seat)):
            return field_value(field, line)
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
        throw = self.throw()
        return is_dice(line, throw.pool if throw else Pool(self._groups), bare=bare)

    def _is_prose(self, line: str) -> bool:
        """Whether it is mostly words, beside any that name dice."""
        names = {group.name for group in self._groups}
        words = [word for word in folded(line).split() if word not in names]
        spoken = sum(len(word) for word in words if not re.search(r"\d", word))
        return spoken >= _PROSE_LETTERS and spoken > sum(map(len, words)) / 2

    def throw(self) -> Throw | None:
        """The roll that whoever has the keyboard may make now."""
        offered, actor = self.story.position.offered(self.hotseat.seat), self.hotseat.actor
        return next((one for one in offered if isinstance(one, Throw) and one.actor == actor), None)

    def _divert_dice(self, line: str) -> None:
        """Dice typed at another of the seat's prompts go to its roll, if it may roll."""
        if throw := self.throw():
            self._answer(throw, line)
            self.hotseat.last_mover, self.hotseat.pinned = throw.seat, None
            raise RedirectedError

    def _line(self, prompt: AnyPrompt | None, owed: str = "", *, firm: bool = False) -> str:
        actor = prompt.actor if prompt else self.hotseat.actor
        return self.read(f"{self.hotseat.name(actor)}> ", owed=owed, firm=firm)

    def read(self, label: str, start: str = "", *, owed: str = "", firm: bool = False) -> str:
        """The next line that is not a table command. Commands are carried out on the way.

        `owed` is the question, if leaving it unanswered would lose what was typed before it.
        It is `firm` if that is someone's writing: then no command but `/cancel` ends it.
        """
        if (ahead := self._typed_ahead) is not None:
            self._typed_ahead = None
            return ahead
        word = ""
        try:
            while True:
                line = self.keyboard.read(label, re.sub("^/", "//", start))
                if not owed and (rest := self._after_the_only_move(line)) is not None:
                    prompt = self.hotseat.main_prompt()
                    if rest or (isinstance(prompt, Form) and not prompt.fields):
                        return rest
                    continue
                command = _COMMAND.fullmatch(line)
                if not command or ("." in command[1] and not self._is_action(command[1])):
                    return line.replace("//", "/", 1) if line.startswith("//") else line
                word, confidant = folded(command[1]), self.hotseat.confidant
                try:
                    self._obey(word, (command[2] or "").strip())
                except RedirectedError:
                    if not firm or word == "cancel":
                        raise
                    self._return_to(owed, confidant)
        except (EOFError, RedirectedError):
            if owed and word != "cancel":
                complain(f"{quoted(owed)} got no answer, so what it was for has not been done.")
            raise

    def _return_to(self, question: str, confidant: Seat | None) -> None:
        """Go back to a question, with the screen whose it was."""
        if confidant is None:
            self.hotseat.hide(self.hotseat.seat)
        else:
            self.hotseat.confide(confidant)
        self.hotseat.show_news()
        self.screen.say(f"{quoted(question)} still needs an answer, or /cancel.", "yellow")

    def _after_the_only_move(self, line: str) -> str | None:
        """A move that is not asked for may still be named. The rest of the line answers."""
        offered = self.story.position.offered(self.hotseat.seat)
        menus = (p for p in offered if p.urgency == "side" and actions.word_for(p) == "move")
        for option in (
            o for p in menus if isinstance(p, Choose) for o in p.options if not o.barred
        ):
            names = f"{re.escape(option.key)}|{re.escape(option.label)}"
            if named := re.match(rf"\s*(?:{names})(?:\s+|$)", line, re.IGNORECASE):
                return line[named.end() :]
        return None

    def _obey(self, word: str, words: str) -> None:
        hotseat = self.hotseat
        before = hotseat.pinned, hotseat.confidant, self.story.position
        try:
            self.table.catch_up()
            self._run_command(self, word, words)
        except SplitdiceError as error:
            self._refuse(error)
        moved = (hotseat.pinned, hotseat.confidant) != before[:2]
        if moved or self.story.position is not before[2] or computer_prompt(self.story):
            raise RedirectedError
        hotseat.show_news()

    def _is_action(self, word: str) -> bool:
        known = [*actions.reachable(self.hotseat), *actions.tools(self.hotseat)]
        return bool(actions.called(known, word))

    def _refuse(self, error: SplitdiceError) -> None:
        """Say why, and ask again. A script stops if it cannot save, lest its lines go astray."""
        if isinstance(error, StorageError) and not self.keyboard.has_person:
            raise error
        self.hotseat.guard_words(str(error))
        complain(error)
        if isinstance(error, StaleMoveError):
            raise RedirectedError

    @property
    def _groups(self) -> tuple[Group, ...]:
        return view_of(self.story, self.hotseat.seat, lines=0).groups

    def _show(self, prompt: AnyPrompt | None) -> None:
        hotseat, position = self.hotseat, self.story.position
        hotseat.show_news()
        hotseat.mention_secrets()
        # A short command that leaves the question as it was need not repeat it.
        asking = prompt and (
            prompt_stamp(self.story, prompt),
            prompt.actor,
            hotseat.pinned,
            hotseat.confidant,
        )
        asked, self._asked = self._asked, asking
        if isinstance(prompt, Throw | Choose) and prompt.urgency == "open" and asking == asked:
            return self.screen.actions(actions.worth_a_hint(hotseat, prompt))
        passes = hotseat.pinned is not None and _may_be_passed(prompt)
        back = "Enter passes the keyboard on." if passes else ""
        if prompt is None:
            idle = position.outcome or position.why_idle(hotseat.seat)
            self.screen.say(f"\n{idle} {back}".rstrip(), "bold")
        else:
            self._draw(prompt)
            if self.beside_prompts:
                self.beside_prompts()
            self.screen.say(back, "dim")
        if not (isinstance(prompt, Keep) or (prompt and prompt.follows_keep)):
            self.screen.actions(actions.worth_a_hint(hotseat, prompt))

    def _draw(self, prompt: AnyPrompt) -> None:
        view = prompt_view(self.story, prompt)
        self.screen.prompt(self.hotseat.name(prompt.actor), view, self._groups)
        if isinstance(prompt, Reroll) and prompt.decision:
            now, dice = prompt.decision.situation, prompt.dice
            if len(keeps := now.listed_keeps(dice)) > 1 and not now.move.slots:
                self.screen.keeps_on_standing(now.read(dice, keep) for keep in keeps)


def _may_be_passed(prompt: AnyPrompt | None) -> bool:
    """Whether an empty line answers nothing, and nothing waits for an answer."""
    return prompt is None or (isinstance(prompt, Choose) and prompt.urgency == "open")
