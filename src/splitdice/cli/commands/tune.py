from typing import Any

import click

from splitdice.cli.options import (
    game_argument,
    playing_options,
    seats_options,
    settings_option,
)
from splitdice.cli.reporting import Wanted, reported
from splitdice.errors import UnreadableError
from splitdice.games.catalogue import load_rules
from splitdice.reports.results.report import Report
from splitdice.rulebook.schema import SettingValue
from splitdice.text import quoted


@click.command()
@game_argument
@click.option("--rolls", type=float, help="The mean length of story that you want.")
@click.option("--success", metavar="CHANCE", help="Or a roll's chance of success, such as 60%.")
@click.option("--ending", metavar="NAME=CHANCE", help="Or an ending's chance, such as red=25%.")
@click.option("--setting", metavar="NAME", help="The setting to tune. Default: one that matters.")
@click.option(
    "--strategy", default="total", metavar="LIST", help="Preferences as for odds, or best:AIM."
)
@playing_options("move", "inputs", "start", "reroll")
@seats_options
@settings_option
@reported("Trying values", "json", "csv")
def command(
    _wanted: Wanted,
    game: str,
    success: str | None,
    ending: str | None,
    settings: dict[str, SettingValue],
    **how: Any,
) -> Report:
    """Find the setting that gives a length, a success rate or an ending's chance."""
    from splitdice.api.design import tune
    from splitdice.api.game import Game
    from splitdice.reports.results.design import tuning_report

    tuning = tune(
        Game(load_rules(game, settings)),
        success=None if success is None else _chance(success),
        ending=None if ending is None else _ending(ending),
        **how,
    )
    return tuning_report(tuning, how)


def _chance(text: str) -> float:
    number = text.strip().removesuffix("%")
    try:
        return float(number) / (1 if number == text.strip() else 100)
    except ValueError:
        raise UnreadableError(f"Write a chance like 60% or 0.6, not {quoted(text)}.") from None


def _ending(text: str) -> tuple[str, float]:
    name, _, chance = text.rpartition("=")
    if not name.strip():
        raise UnreadableError(f"Write an ending as NAME=CHANCE, like red=25%, not {quoted(text)}.")
    return name.strip(), _chance(chance)
