"""A list of options, each with what it comes to and what it would do."""

from collections import Counter
from collections.abc import Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from splitdice.cli.output import plain
from splitdice.cli.render.dice_art import notation
from splitdice.dice.pool import Group
from splitdice.engine.prompts import Option
from splitdice.text import counted

_MOST_SPELLED = 8
_SHORT = 28


def option_list(
    options: Sequence[Option], effects: Sequence[Text] = (), groups: Sequence[Group] = ()
) -> RenderableType:
    """The options numbered from 1, without the columns that none of them uses."""
    rows = [
        [
            Text(f"{n}.", "bold"),
            _label(option, groups),
            *_reading(option),
            effect,
            plain(option.detail, "dim"),
        ]
        for n, (option, effect) in enumerate(
            zip(options, effects or [Text()] * len(options), strict=True), 1
        )
    ]
    used = [column for column in range(6) if any(row[column] for row in rows)]
    table = Table.grid(padding=(0, 2))
    for column in used:
        table.add_column(
            justify="right" if column in (0, 2) else "left",
            no_wrap=column < 4 and all(row[column].cell_len <= _SHORT for row in rows),
            overflow="fold",
        )
    for row in rows:
        table.add_row(*(row[column] for column in used))
    return Padding(table, (0, 0, 0, 1), expand=False)


def _label(option: Option, groups: Sequence[Group]) -> Text:
    if not any(option.dice):
        return plain(option.label)
    dice = Text(" / ").join(notation(some, groups) for some in option.dice)
    if dice.plain != option.label:
        return plain(f"{option.label}: ") + dice
    if len(keep := option.dice[0]) > _MOST_SPELLED and len(option.dice) == 1:
        counts = Counter(die.colour for die in keep)
        names = sorted({*counts, *(group.name for group in groups)})
        if len(names) > 1:
            return plain(", ".join(f"{counts[name]} {name}" for name in names))
    return dice


def _reading(option: Option) -> tuple[Text, Text]:
    total = "" if option.total is None else str(option.total)
    measure = total if option.hits is None else counted(option.hits, "hit")
    return Text(measure, "bold"), plain(option.band or "", "green" if option.success else "")
