from typing import Any

import click

from splitdice.cli.options import (
    earn_option,
    game_argument,
    playing_options,
    seats_options,
    settings_option,
)
from splitdice.cli.reporting import AIMS, Wanted, reported
from splitdice.games.catalogue import load_rules
from splitdice.reports.results.report import Report
from splitdice.rulebook.schema import SettingValue


@click.command()
@game_argument
@click.option(
    "--dice",
    help='The dice on the table, such as "B2 B3 R3 R5". Without it, moves or inputs are weighed.',
)
@click.option("--best", "aim", metavar="AIM", help=f"Play for {AIMS}. Default: the game's aim.")
@click.option("--rerolls", type=int, default=0, help="How many rerolls have been made already.")
@playing_options("move", "inputs", "start", "divider")
@seats_options
@earn_option
@settings_option
@reported("Solving", "exact", "json", "csv")
def command(
    wanted: Wanted,
    game: str,
    dice: str | None,
    aim: str | None,
    settings: dict[str, SettingValue],
    **how: Any,
) -> Report:
    """Say what each move, keep, reroll, placing or input is worth."""
    from splitdice.api.arcs import advise
    from splitdice.api.game import Game
    from splitdice.reports.results.design import advice_report

    rules = load_rules(game, settings)
    return advice_report(advise(Game(rules), dice, aim, exact=wanted.exact, **how), how)
