"""Dice in the terminal. Blue dice show numerals and red dice dots, so colour is never needed."""

from collections.abc import Iterable

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from splitdice.dice.die import Dice, Die

STYLES = {"red": "bright_red", "blue": "bright_blue", "plain": "", None: "yellow"}
_DOTS = {
    1: "    o    ",
    2: "o       o",
    3: "o   o   o",
    4: "o o   o o",
    5: "o o o o o",
    6: "o oo oo o",
}
_MOST_DRAWN = 12
_WIDTH = 10


class DiceArt:
    """A roll drawn large, or in notation where there are too many dice to draw."""

    def __init__(self, dice: Dice, sides: int) -> None:
        self._dice = dice
        self._sides = sides

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if len(self._dice) > _MOST_DRAWN or options.ascii_only:
            yield notation(self._dice)
            return
        per_row = max(1, options.max_width // _WIDTH)
        if per_row < len(self._dice):
            per_row = min(per_row, -(-len(self._dice) // 2))
        for start in range(0, len(self._dice), per_row):
            dice = self._dice[start : start + per_row]
            for parts in zip(*map(self._lines, dice), strict=True):
                styled = zip(parts, dice, strict=True)
                yield Text(" ").join(Text(part, STYLES[die.colour]) for part, die in styled)

    def _lines(self, die: Die) -> list[str]:
        if die.colour == "red" and self._sides <= len(_DOTS):
            dots = _DOTS[die.face].replace("o", "●")
            face = [" ".join(dots[row : row + 3]) for row in (0, 3, 6)]
        else:
            face = ["", str(die.face), ""]
        top, bottom = ("╭╮", "╰╯") if die.colour == "red" else ("┌┐", "└┘")
        label = f" {die} " if die.colour != "plain" else ""
        return [
            f"{top[0]}{'─' * 7}{top[1]}",
            *(f"│{row:^7}│" for row in face),
            f"{bottom[0]}{label:─^7}{bottom[1]}",
        ]


def notation(dice: Iterable[Die]) -> Text:
    return Text(" ").join(Text(str(die), f"bold {STYLES[die.colour]}") for die in dice)
