from pathlib import Path
from typing import Any

import click

from splitdice.cli.dice_or_game import rules_of
from splitdice.cli.options import (
    game_argument,
    json_option,
    playing_options,
    settings_option,
    strategies_option,
)
from splitdice.cli.render.plotting import plot_option, write_plot
from splitdice.cli.render.progress import progress_bar
from splitdice.cli.render.results import check_format, csv_option, exact_option, print_report
from splitdice.cli.render.sweeping import print_sweep, sweep_option
from splitdice.rulebook.schema import SettingValue


@click.command()
@game_argument
@strategies_option
@playing_options()
@click.option(
    "--of", metavar="EXPR", help="Also give the distribution of this, such as 'max(all)'."
)
@click.option("--best", metavar="EXPR", help="Play for the highest mean of this, such as success.")
@click.option("--against", metavar="POOL", help="Oppose the roll with this pool.")
@click.option("--against-strategy", metavar="LIST", help="The opponent's strategy, if it differs.")
@settings_option
@sweep_option
@exact_option
@json_option
@csv_option
@plot_option
def command(
    game: str,
    strategies: tuple[str, ...],
    settings: dict[str, SettingValue],
    sweeps: dict[str, str],
    exact: bool,
    as_json: bool,
    as_csv: bool,
    plot: Path | None,
    **asked: Any,
) -> None:
    """Give the exact odds of one move of a game, or of dice such as 4d6kh3."""
    from splitdice.api.game import Game
    from splitdice.api.odds import odds
    from splitdice.cli.render.odds import odds_report

    check_format(as_json=as_json, as_csv=as_csv)
    rules = rules_of(game, settings)
    if sweeps or len(strategies) > 1:
        form: dict[str, Any] = {"as_json": as_json, "as_csv": as_csv, "exact": exact, "plot": plot}
        return print_sweep(odds, rules, sweeps, strategies, **form, **asked)
    with progress_bar("Weighing the rolls"):
        found = odds(Game(rules), *strategies, **asked)
        report = odds_report(found, whole=as_csv or exact)
    print_report(report, as_json=as_json, as_csv=as_csv, exact=exact)
    if plot:
        from splitdice.reports.charting import odds_charts

        write_plot(rules.title, odds_charts(rules, found), plot)
