"""What the terminal shows of a seat's view. It knows prompts and panels, and no game."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from rich.console import RenderableType
from rich.padding import Padding
from rich.panel import Panel as Box
from rich.text import Text
from rich.theme import Theme

from splitdice.cli.output import console, plain
from splitdice.cli.render import drawing
from splitdice.cli.render.dice_art import STYLES, dice_art
from splitdice.cli.render.spans import Spans, joined, span
from splitdice.dice.die import Dice, ordered, spelled, without
from splitdice.dice.pool import Group, Pool
from splitdice.dice.typed import example_roll
from splitdice.engine.facts import Result
from splitdice.engine.panels import Ladder, Panel, Tag, Tags
from splitdice.engine.prompts import AnyField, File, Number, Pick, PickMany
from splitdice.games.rolling import result_of
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.rules import Rules
from splitdice.table.journal import Line
from splitdice.table.previews import Preview
from splitdice.table.prompt_views import OptionView, PromptView
from splitdice.table.typed import default_text
from splitdice.table.view import View

_WIDEST = 110
_LINE_STYLES = {"roll": "dim", "table": "dim", "event": "yellow"}


class Screen:
    def __init__(self, *, quiet: bool) -> None:
        self.quiet = quiet
        self._out = console()
        self.settled_throw: Sequence[Group] = ()
        """The kinds of dice just thrown, if no prompt is going to draw them."""
        self._shown: list[object] = []
        self._told: set[object] = set()
        """Menus and hints that have been given in full, and need not be again."""

    def show(self, *parts: RenderableType) -> None:
        for part in () if self.quiet else parts:
            self._out.print(part, width=self._width)

    @property
    def _width(self) -> int:
        return min(self._out.width, _WIDEST)

    def say(self, text: str, style: str = "") -> None:
        if text:
            self.show(plain(text, style))

    def tint_blue(self, colour: str) -> None:
        blue, tint = STYLES["blue"], f"bright_{colour.replace('purple', 'magenta')}"
        self._out.push_theme(Theme({blue: tint, f"bold {blue}": f"bold {tint}"}))

    def wipe(self) -> None:
        """Clear the screen and its scrollback."""
        self._out.file.write("\x1b[H\x1b[2J\x1b[3J")
        self._out.file.flush()
        self._shown.clear()
        self._told.clear()

    def title(self, rules: Rules, name: str = "") -> None:
        self.say(f"{name} ({rules.title})" if name else rules.title, "bold underline")
        self.show(plain(f"{rules.premise}\n".lstrip()))

    def lines(self, lines: Iterable[Line]) -> None:
        for line in lines:
            if line.kind == "ending" and not line.undone:
                self.show(Box(plain(line.text, "bold"), padding=(1, 2), expand=False))
                continue
            style = "" if line.what == "free-roll" else _LINE_STYLES.get(line.kind, "")
            text = plain(line.text, style)
            if line.what == "chapter" and not line.removed:
                text = plain(f"\n{line.text}", "bold underline")
            elif line.kind == "note":
                text = plain(f"{line.speaker}: ", "bold") + plain(line.text, "italic")
            if line.undone:
                text.stylize("strike dim")
            if remarks := line.remarks:
                text += plain(f" ({', '.join(remarks)})", "dim not strike")
            self.show(text)
            if line.what == "rolled" and self.settled_throw:
                self._dice(line.dice, self.settled_throw)
                self.settled_throw = ()

    def status(self, view: View, *, whole: bool = False) -> None:
        """The characters and panels. Unless `whole`, only those that have changed."""
        old = [] if whole else self._shown
        characters = [replace(one, sheet=()) for one in view.characters]
        parts = drawing.characters([one for one in characters if one not in old])
        changed = (panel for panel in view.panels if panel not in old)
        parts += drawing.panels(_in_brief(panel, old) for panel in changed)
        self._shown = [*characters, *view.panels]
        if parts:
            self.show("", *(Padding(part, (0, 0, 0, 2), expand=False) for part in parts))

    def prompt(self, name: str, prompt: PromptView, groups: Sequence[Group]) -> None:
        """`groups` are the game's kinds of dice, for a prompt that names none of its own."""
        options = [view for view in prompt.options if not view.option.barred]
        pairs, groups = options[0].option.dice if options else (), prompt.groups or groups
        dice = prompt.dice or (ordered(sum(pairs, ())) if len(pairs) > 1 else ())
        self.show("")
        self._dice(dice, groups)
        move = f", {prompt.whereabouts}" if prompt.whereabouts else ""
        question, how = plain(f"{name}{move}: {prompt.text}", "bold"), _how_to_answer(prompt)
        gap = "  " if question.cell_len + len(how) + 4 <= self._width else "\n"
        self.show(question + plain(f"{gap}({how})" if how else "", "dim not bold"))
        self.say("   ".join(map(str, prompt.earlier)), "dim")
        if turning := prompt.turning_points:
            rows = ((plain(f"{one.option.label}:"), _outcome(one)) for one in turning)
            self.show(Padding(drawing.aligned(rows), (0, 0, 0, 2), expand=False))
        if prompt.type == "reroll" and (held := without(prompt.dice, prompt.free)):
            self.say(f"Held either way: {spelled(held)}", "dim")
        asked = [field for field in prompt.fields if not field.unasked]
        if prompt.leads_to_throw and len(asked) > 1:
            usual = [
                (plain(field.label, "dim"), plain(default_text(field) or "-")) for field in asked
            ]
            self.show(Padding(drawing.aligned(usual), (0, 0, 0, 2), expand=False))
        if prompt.at_once and not self._is_news(tuple(view.option for view in options)):
            labels = (f"{n}. {view.option.label}" for n, view in enumerate(options, 1))
            self.say(" " + "   ".join(labels))
        elif options:
            effects = list(map(_effect, options)) if any(o.moves for o in options) else []
            self.show(drawing.option_list([view.option for view in options], effects, groups))

    def keeps_on_standing(self, readings: Iterable[Reading]) -> None:
        keeps = (f"{spelled(reading.keep)} for {result_of(reading)}" for reading in readings)
        self.say(f"Standing leaves a choice of {'; '.join(keeps)}.", "dim")

    def field(self, field: AnyField, start: str = "") -> None:
        how = ""
        match field:
            case Number():
                how = f"{field.min} to {field.max}" if field.max - field.min < 10_000 else ""
            case File():
                how = ", ".join(["the path of a file", *field.samples])
            case PickMany():
                count = field.min if field.min == field.max else f"{field.min} to {field.max}"
                how = f"pick {count}, with commas between"
        hints = [how, f"Enter for {default}" if (default := start or default_text(field)) else ""]
        hint = "; ".join(filter(None, hints))
        self.show(plain(field.label) + plain(f"  ({hint})" if hint else "", "dim"))
        if field.readers:
            self.say(field.readers, "dim")
        if isinstance(field, Pick | PickMany) and field.options:
            self.show(
                drawing.option_list([option for option in field.options if not option.barred])
            )

    def actions(self, commands: Sequence[str]) -> None:
        if commands and self._is_news(frozenset(commands)):
            self.show(drawing.aligned([(plain("Also:", "dim"), plain("  ".join(commands), "dim"))]))

    def _dice(self, dice: Dice, groups: Sequence[Group]) -> None:
        art = dice_art(dice, groups, self._width, boxes=not self._out.options.ascii_only)
        self.show(*(Text.assemble(*line) for line in art if line))

    def _is_news(self, told: object) -> bool:
        known = told in self._told
        self._told.add(told)
        return not known


def _in_brief(panel: Panel, shown: Sequence[object]) -> Panel:
    """A ladder whose pawns have only moved takes one line."""
    if not isinstance(panel, Ladder) or panel.total is not None:
        return panel
    names = [pawn.name for pawn in panel.pawns]
    ladders = (old for old in shown if isinstance(old, Ladder) and old.total is None)
    if all([pawn.name for pawn in old.pawns] != names for old in ladders):
        return panel
    return Tags(panel.title, tuple(Tag(p.name, f"{p.label} ({p.chance})") for p in panel.pawns))


def _how_to_answer(prompt: PromptView) -> str:
    match prompt.type:
        case "throw" if any(group.count for group in prompt.groups):
            real = "cards" if prompt.label == "Draw" else "dice"
            return f"Enter, or real {real} like {example_roll(Pool(prompt.groups))}"
        case "keep":
            return "a number, or the dice"
        case "reroll" if prompt.most:
            return f"a number, or up to {prompt.most} dice: reroll {spelled(prompt.free[:1])}"
        case "reroll" if prompt.picks:
            return f"reroll, stand, or only some: reroll {spelled(prompt.free[-1:])}"
        case "place":
            return f"a number, or the faces in order: {', '.join(prompt.slots)}"
        case "form" if prompt.leads_to_throw and prompt.fields:
            return "answer each, or type roll or real dice to leave the rest as they stand"
    return "a number, or its name" if prompt.options else "" if prompt.fields else "Enter"


def _effect(view: OptionView) -> Spans:
    return joined([*map(_preview, view.worth_showing), *[span("more", "dim")] * view.more], "\nor ")


def _outcome(view: OptionView) -> Text:
    option = view.option
    result = (
        ""
        if option.total is None
        else Result(option.total, option.hits, option.band, option.success)
    )
    return Text.assemble(*joined(filter(None, [span(str(result)), _effect(view)]), "; "))


def _preview(preview: Preview) -> Spans:
    text = span(preview.text, "" if preview.shifts else "dim")
    if preview.cheer:
        return text + span(f"  {preview.cheer}", "bold green")
    return text + span(f"  ! {preview.warning}", "bold yellow") if preview.warning else text
