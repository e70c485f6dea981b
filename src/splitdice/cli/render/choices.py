"""A list of options, each with what it comes to and what it would do."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from splitdice.cli.output import plain
from splitdice.cli.render.dice_art import notation
from splitdice.engine.prompts import Option
from splitdice.text import counted


def option_list(options: Sequence[Option], effects: Sequence[Text] = ()) -> RenderableType:
    """The options numbered from 1, without the columns that none of them uses."""
    rows = [
        [
            Text(f"{n}.", "bold"),
            _label(option),
            *_reading(option),
            effect,
            plain(option.detail, "dim"),
        ]
        for n, (option, effect) in enumerate(
            zip(options, effects or [Text()] * len(options), strict=True), 1
        )
    ]
    used = [column for column in range(len(rows[0])) if any(row[column] for row in rows)]
    table = Table.grid(padding=(0, 2))
    for column in used:
        table.add_column(
            justify="right" if column in (0, 2) else "left",
            no_wrap=0 < column < 4 and len(used) > 3,
            overflow="fold",
        )
    for row in rows:
        table.add_row(*(row[column] for column in used))
    return Padding(table, (0, 0, 0, 1), expand=False)


def _label(option: Option) -> Text:
    if not option.dice:
        return plain(option.label)
    if sum(map(len, option.dice)) > 8:
        reds = sum(die.colour == "red" for die in option.dice[0])
        return Text(f"best {len(option.dice[0]) - reds} blue, {reds} red")
    dice = Text(" / ").join(map(notation, option.dice))
    return dice if dice.plain == option.label else plain(f"{option.label} ") + dice


def _reading(option: Option) -> tuple[Text, Text]:
    total = "" if option.total is None else str(option.total)
    measure = total if option.hits is None else counted(option.hits, "hit")
    return Text(measure, "bold"), plain(option.band or "", "green" if option.success else "")
