"""Dice in the terminal. Each group has its own frame and its name, so colour is never needed."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.color import Color, ColorParseError
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from splitdice.dice.die import LETTERS, Dice, Die, spelled
from splitdice.dice.pool import Group
from splitdice.text import folded, printable

STYLES = {"red": "bright_red", "blue": "bright_blue", None: "yellow"}
_SHADES = {
    **{name: f"bright_{name}" for name in ("red", "blue", "green", "yellow", "cyan", "magenta")},
    # These must show on a dark terminal and on a light one.
    **dict.fromkeys(("black", "grey", "gray"), "bright_black"),
    "white": "",
    "purple": "bright_magenta",
    "orange": "dark_orange",
    "pink": "hot_pink",
    "brown": "orange4",
    "gold": "gold1",
}
_FRAMES = ("┌┐└┘─│", "╔╗╚╝═║", "┏┓┗┛━┃", "┌┐└┘╌╎", "╓╖╙╜─║", "╒╕╘╛═│")
_ROUNDED = "╭╮╰╯─│"
_DOTS = {
    1: "    o    ",
    2: "o       o",
    3: "o   o   o",
    4: "o o   o o",
    5: "o o o o o",
    6: "o oo oo o",
}
_MOST_DRAWN = 12
_NARROWEST, _WIDEST = 7, 14


class DiceArt:
    """A roll drawn large, or in notation where there are too many dice to draw."""

    def __init__(self, dice: Dice, groups: Sequence[Group]) -> None:
        self._groups = {group.name: group for group in groups}
        places = {name: place for place, name in enumerate(self._groups)}
        split = {die.colour for die in dice} <= {"red", "blue"}
        self._dice = dice if split else sorted(dice, key=lambda die: places.get(die.colour, 0))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        groups = list(self._groups.values())
        if len(self._dice) > _MOST_DRAWN or options.ascii_only:
            yield notation(self._dice, groups)
            return
        drawn = [(self._lines(die), style_of(die.colour, groups)) for die in self._dice]
        widest = max((cell_len(lines[0]) for lines, _ in drawn), default=1)
        per_row = max(1, options.max_width // (widest + 1))
        if per_row < len(drawn):
            per_row = min(per_row, -(-len(drawn) // 2))
        for start in range(0, len(drawn), per_row):
            row = drawn[start : start + per_row]
            for line in range(5):
                yield Text(" ").join(Text(lines[line], style) for lines, style in row)

    def _lines(self, die: Die) -> list[str]:
        group = self._groups.get(die.colour)
        size = group.die_name if group else ""
        if die.colour == "red" and size == "d6" and die.face in _DOTS:
            dots = _DOTS[die.face].replace("o", "●")
            face = [" ".join(dots[row : row + 3]) for row in (0, 3, 6)]
        else:
            face = ["", str(die.face), ""]
        name = str(die) if LETTERS.get(die.colour) else printable(die.colour)
        if name == size != "d6" or (name == "plain" and len(self._groups) == 1):
            name = ""
        width = min(max(_NARROWEST, cell_len(name) + 2, len(face[1])), _WIDEST)
        left, right, low_left, low_right, edge, side = tuple(self._frame(die.colour))
        return [
            left + _in_edge("" if size == "d6" else size, width, edge) + right,
            *(f"{side}{row:^{width}}{side}" for row in face),
            low_left + _in_edge(name, width, edge) + low_right,
        ]

    def _frame(self, group: str) -> str:
        if group == "red":
            return _ROUNDED
        others = sorted((name for name in self._groups if name != "red"), key="blue".__ne__)
        return _FRAMES[others.index(group) % len(_FRAMES) if group in others else 0]


def _in_edge(label: str, width: int, edge: str) -> str:
    label = f" {set_cell_size(label, min(cell_len(label), width - 2))} " if label else ""
    spare = width - cell_len(label)
    return edge * (spare // 2) + label + edge * (spare - spare // 2)


def style_of(name: str, groups: Iterable[Group] = ()) -> str:
    """A group's colour. One that the terminal does not know is left plain."""
    colour = folded(next((group.colour for group in groups if group.name == name), "") or name)
    if colour in _SHADES:
        return _SHADES[colour]
    try:
        return Color.parse(colour).name
    except ColorParseError:
        return ""


def notation(dice: Iterable[Die], groups: Sequence[Group] = ()) -> Text:
    """The dice as they are typed."""
    words, before = [], list[Die]()
    for name, run in groupby(dice, lambda die: die.colour):
        own = list(run)
        text = spelled([*before, *own]).removeprefix(spelled(before)).strip()
        words.append(Text(printable(text), f"bold {style_of(name, groups)}".strip()))
        before = own
    return Text(" ").join(words)
