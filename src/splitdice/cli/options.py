"""Arguments and options that mean the same in every command."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from splitdice.errors import UnreadableError
from splitdice.text import quoted, whole_number

game_argument = click.argument("game")


class FilePath(click.Path):
    """A `Path` that is no folder. Only a command that is given one imports pathlib."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from pathlib import Path

        return Path(str(super().convert(value, param, ctx)))


def _settings(_context: object, _option: object, texts: Sequence[str]) -> dict[str, int | str]:
    if not texts:
        return {}
    from splitdice.rulebook.settings import parse_assignments

    return parse_assignments(texts)


settings_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_settings,
    help="Change a setting. Repeat it for more.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")

seed_option = click.option("--seed", type=int, help="Make the dice repeatable.")

db_option = click.option(
    "--db",
    envvar="SPLITDICE_DB",
    metavar="PATH|URL",
    help="A SQLite file or a postgresql:// URL. Default: SPLITDICE_DB, or your data folder.",
)

output_option = click.option(
    "-o",
    "--output",
    type=FilePath(),
    help="Write to this file instead of the screen.",
)

force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")

Command = TypeVar("Command", bound=Callable[..., Any])


def _assignments(texts: Sequence[str], example: str) -> dict[str, str]:
    if not texts:
        return {}
    # Only now, so that a plain roll loads no analysis.
    from splitdice.analysis.roll.strategies import split_list

    found: dict[str, str] = {}
    for part in (part for text in texts for part in split_list(text)):
        name, _, value = (side.strip() for side in part.partition("="))
        if not (name and value):
            raise UnreadableError(f"Write {example}, not {quoted(part)}.")
        if name in found:
            raise UnreadableError(f"{quoted(name)} is given twice. Remove one.")
        found[name] = value
    return found


def _inputs(_context: object, _option: object, texts: Sequence[str]) -> dict[str, str]:
    return _assignments(texts, "an input as NAME=VALUE, such as bonus=2")


def _rates(_context: object, _option: object, texts: Sequence[str]) -> dict[str, str]:
    return _assignments(texts, "earnings as TRACK=RATE, such as light_dice=1/4")


def _start(_context: object, _option: object, texts: Sequence[str]) -> dict[str, int]:
    example, start = "a start as TRACK=NUMBER, such as red=3,blue=4", {}
    for name, text in _assignments(texts, example).items():
        if (value := whole_number(text)) is None:
            raise UnreadableError(f"Write {example}, not {quoted(f'{name}={text}')}.")
        start[name] = value
    return start


_PLAYING = {
    "move": click.option(
        "--move",
        metavar="NAME",
        help="The move, or for a story a cycle (a,a,b) or a choice ('a|b').",
    ),
    "inputs": click.option(
        "--with",
        "inputs",
        multiple=True,
        metavar="NAME=EXPR",
        callback=_inputs,
        help="Set an input, such as bonus=2 or spent=embers. Repeat it for more.",
    ),
    "start": click.option(
        "--from",
        "start",
        multiple=True,
        metavar="TRACK=N,...",
        callback=_start,
        help="Start with tracks at these values, such as red=3,blue=4.",
    ),
    "reroll": click.option(
        "--reroll", metavar="EXPR", help="Reroll whenever this holds, such as 'not success'."
    ),
    "pool": click.option("--pool", help="Roll other dice, such as 2B1R, 2d6+1 or 4d6kh3."),
    "keep": click.option("--keep", type=int, help="Keep this many dice."),
    "divider": click.option(
        "--divider",
        metavar="NAME",
        help="Who cuts: spiteful (default), generous, red, blue or random.",
    ),
}


def playing_options(*names: str) -> Callable[[Command], Command]:
    """The options that say how a game is played, or only those named. A command takes them as
    `**how`, with the keywords that the API has."""

    def decorated(command: Command) -> Command:
        for name in reversed(names or tuple(_PLAYING)):
            command = _PLAYING[name](command)
        return command

    return decorated


def seats_options(command: Command) -> Command:
    others = "How other seats and the GM play: oppose (default), help, or a strategy."
    command = click.option("--others", metavar="HOW", help=others)(command)
    return click.option("--players", type=int, default=1, help="How many seats play.")(command)


earn_option = click.option(
    "--earn",
    multiple=True,
    metavar="TRACK=RATE,...",
    callback=_rates,
    help="What the table hands out after each roll, on average, such as light_dice=1/4.",
)

strategies_option = click.option(
    "--strategy",
    "strategies",
    multiple=True,
    metavar="LIST",
    help="Preferences in order: total (default), success, red, blue, hits, random, most:EXPR or "
    "least:EXPR. Repeat it to compare.",
)
