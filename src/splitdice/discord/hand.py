"""A seat's hand: the message that only its player sees, with what is asked of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import discord
from msgspec.structs import replace

from splitdice.dice.die import shown as dice_text
from splitdice.discord.controls import Button, Menu, Order, Verb, button, choice, mark, menu
from splitdice.discord.fitting import MENU, MESSAGE, ROW, clipped, plain
from splitdice.discord.subjects import Subject
from splitdice.discord.wording import line_text, option_text, status_lines
from splitdice.service.advice import KeepAdvice, KeepWorth
from splitdice.table.journal import Line
from splitdice.table.prompt_views import OptionView, PromptView
from splitdice.table.view import View
from splitdice.text import counted

_AS_BUTTONS = 2 * ROW
_OPTIONS_A_PAGE = 12
_RECENT_LINES, _REVEAL_LINES = 4, 12
_SEALED = ("chosen-in-secret", "declared", "split", "rolled", "rerolled", "kept-in-secret")
_SHOWINGS = ("roll-shown", "keep-shown", "stepped", "told")
MORE = "more"
"""The entry of a menu that turns its page."""
GROUP = "group:"


class Leaf(NamedTuple):
    """Where the menu of all else stands open."""

    page: int = 0
    group: str = ""

    @classmethod
    def read(cls, arg: str) -> "Leaf":
        page, _, group = arg.partition(".")
        return cls(int(page), group)


class Hand(NamedTuple):
    view: View
    tools: Sequence[PromptView]
    unread: Sequence[Line]
    """The whispers that wait for this seat."""

    def find(self, prompt_mark: str) -> PromptView | None:
        return next(
            (p for p in (*self.view.prompts, *self.tools) if mark_of(p) == prompt_mark), None
        )

    @property
    def main(self) -> PromptView | None:
        return next((prompt for prompt in self.view.prompts[:1] if prompt.urgency != "side"), None)

    def text(
        self, prompt: PromptView | None, page: int, notice: str, advice: KeepAdvice | None
    ) -> str:
        """What must be read comes first, since a long message is cut at its end."""
        view = self.view
        asked = self._asked(prompt, page, advice) if prompt else [plain(self._idle())]
        recent = [clipped(line_text(line), MESSAGE // 8) for line in _recap(view.journal)]
        unread = [clipped(line_text(line), MESSAGE // 8) for line in self.unread[:_RECENT_LINES]]
        secret = [line_text(line) for line in _secrets(view.journal) if line not in self.unread]
        status = list(status_lines(view)) if view.secretive or secret else self._own_status()
        parts = [
            [plain(text) for text in (notice, advice and advice.text) if text],
            unread,
            asked,
            status,
            ["-# " + line.replace("\n", " ") for line in recent],
            secret[-_RECENT_LINES:],
        ]
        return "\n\n".join(filter(None, map("\n".join, parts)))

    def controls(self, prompt: PromptView | None, page: int, leaf: Leaf) -> Iterator[Button | Menu]:
        if prompt:
            yield from self._answers(prompt, page)
        if options := self._others(prompt, leaf.group):
            shown, number = _paged(options, leaf.page)
            hint = "Something else…" if not leaf.group else "Something else: choose one…"
            yield menu(self._order("open", None, f"{number}.{leaf.group}"), hint, shown, 3)
        if self.unread:
            label = f"Read {counted(len(self.unread), 'whisper')}"
            yield button(
                self._order("read", None, str(self.unread[-1].number)), label, 4, main=True
            )
        if undo := self.view.undo:
            yield button(self._order("undo", None, undo.stamp), undo.text, 4)
        yield button(self._order("show"), "Back" if leaf.group else "Refresh", 4)

    def subject_controls(
        self, tool: PromptView, subjects: Sequence[Subject], page: int
    ) -> Iterator[Button | Menu]:
        shown, number = _paged([choice(one.mark, one.label) for one in subjects], page)
        yield menu(self._order("upon", tool, str(number)), "Which…", shown, 0)
        yield button(self._order("show"), "Back", 1)

    def _others(self, asked: PromptView | None, opened: str) -> list[discord.SelectOption]:
        """The game's own actions and then a line for each group of tools, or the `opened` one."""
        own = [one for one in self.view.prompts if one is not asked]
        groups: dict[str, list[PromptView]] = {}
        for tool in (*self.tools, *(one for one in own if one.place == "menu")):
            groups.setdefault(tool.group or "Table", []).append(tool)
        folders = []
        for name, tools in groups.items():
            if mark(name) == opened:
                return [choice(mark_of(one), self._title(one), one.move) for one in tools]
            about = ", ".join(one.label for one in tools)
            folders.append(choice(f"{GROUP}{mark(name)}", f"{name}…", about))
        actions = (one for one in own if one.place != "menu")
        return [*(choice(mark_of(one), self._title(one), one.move) for one in actions), *folders]

    def _order(self, verb: Verb, prompt: PromptView | None = None, arg: str = "") -> Order:
        return Order(self.view.table, self.view.seat, verb, mark_of(prompt) if prompt else "", arg)

    def _own_status(self) -> list[str]:
        own = tuple(one for one in self.view.characters if one.keeper == self.view.seat)
        return list(status_lines(replace(self.view, characters=own, panels=(), rolls=())))

    def _idle(self) -> str:
        view = self.view
        if view.seats_to_fill:
            return f"The game needs {counted(view.seats_to_fill, 'more player')}. They can /join."
        return (
            view.outcome
            or " ".join(f"{one.text}." for one in view.waiting)
            or "Nothing waits on you."
        )

    def _title(self, prompt: PromptView) -> str:
        named = next((one.name for one in self.view.characters if one.seat == prompt.character), "")
        title = prompt.label if prompt.urgency == "side" else prompt.text
        return f"{named}: {title}" if named else title

    def _asked(self, prompt: PromptView, page: int, advice: KeepAdvice | None) -> list[str]:
        shown = _on_page(prompt, page)
        weighed = [one for one in advice.options if one.text] if advice else []
        # A keep that offers several effects is worth as much as the best, which comes first.
        worths = {one.answer or one.keep: _worth_text(one) for one in reversed(weighed)}
        room = (MESSAGE // 2 + MESSAGE // 4) // max(len(shown), 1)
        lines = [
            f"-# {plain(prompt.whereabouts)}" if prompt.step else "",
            f"**{plain(self._title(prompt))}**",
            plain(" · ".join(map(str, prompt.earlier))),
            plain(dice_text(prompt.dice)),
        ]
        lines, shown = [*filter(None, lines)], shown or prompt.turning_points
        for one in shown:
            worth = worths.get(one.option.key, "")
            about = clipped(option_text(one), max(room - len(worth), room // 2))
            said = " · ".join(filter(None, (about, worth)))
            lines.append(f"- **{plain(one.option.label)}** {plain(said)}".strip())
        for way in weighed[:_OPTIONS_A_PAGE] if prompt.type == "form" else ():
            lines.append(f"- **{plain(way.label)}** {plain(_worth_text(way))}")
        return lines

    def _answers(self, prompt: PromptView, page: int) -> Iterator[Button | Menu]:
        shown, count = _on_page(prompt, page), len(_open(prompt))
        if prompt.type in ("throw", "form"):
            yield button(self._order("open", prompt), prompt.label, 0, main=True)
        elif count <= _AS_BUTTONS:
            for place, one in enumerate(shown):
                order = self._order("pick", prompt, mark(one.option.key))
                yield button(order, one.option.label, place // ROW, main=True)
        else:
            options = [choice(mark(o.option.key), o.option.label, option_text(o)) for o in shown]
            yield menu(self._order("pick", prompt), "Choose…", options, 0)
        if count > _OPTIONS_A_PAGE:
            following = (page + 1) * ((page + 1) * _OPTIONS_A_PAGE < count)
            yield button(self._order("more", prompt, str(following)), "More choices", 2)
        if prompt.picks and 1 < len(prompt.free) <= MENU:
            dice = [choice(str(place), dice_text((die,))) for place, die in enumerate(prompt.free)]
            yield menu(
                self._order("dice", prompt), "Reroll only these…", dice, 1, prompt.most or len(dice)
            )
        if prompt.type not in ("form", "choose"):
            label = "Type real dice" if prompt.type == "throw" else "Type another answer"
            yield button(self._order("type", prompt), label, 2)


def mark_of(prompt: PromptView) -> str:
    return mark(prompt.id, prompt.stamp)


def _worth_text(worth: KeepWorth) -> str:
    return f"★ {worth.text}" if worth.best else worth.text


def _recap(journal: Sequence[Line]) -> list[Line]:
    """The last few open lines, and the whole of a reveal that is among or just before them."""
    lines = [line for line in journal if not (line.secret or line.removed)][-_REVEAL_LINES:]
    reveals = [place for place, line in enumerate(lines) if line.what == "revealed"]
    return lines[min([max(0, len(lines) - _RECENT_LINES), *reveals[-1:]]) :]


def _secrets(journal: Sequence[Line]) -> list[Line]:
    """Without the sealed choices and dice whose outcome everyone has been told since."""
    secrets: list[Line] = []
    for line in journal:
        if line.secret and not line.removed:
            secrets.append(line)
        elif line.what in _SHOWINGS:
            secrets = [one for one in secrets if one.seat != line.seat or one.what not in _SEALED]
    return secrets


def _paged(
    options: Sequence[discord.SelectOption], page: int
) -> tuple[list[discord.SelectOption], int]:
    """One page of a menu, and its number. After the last comes the first."""
    if len(options) <= MENU:
        return list(options), 0
    page = page if page * (MENU - 1) < len(options) else 0
    return [*options[page * (MENU - 1) :][: MENU - 1], choice(MORE, "More…")], page


def _open(prompt: PromptView) -> list[OptionView]:
    return [one for one in prompt.options if not one.option.barred]


def _on_page(prompt: PromptView, page: int) -> list[OptionView]:
    return _open(prompt)[page * _OPTIONS_A_PAGE : (page + 1) * _OPTIONS_A_PAGE]
