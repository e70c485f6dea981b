from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from splitdice.cli.dice_or_game import is_dice, rules_of
from splitdice.cli.options import (
    game_argument,
    playing_options,
    settings_option,
    strategies_option,
)
from splitdice.cli.reporting import Wanted, reported
from splitdice.cli.sweeping import sweep_option, swept
from splitdice.dice.notation.grammar import read_formula
from splitdice.errors import LimitError

if TYPE_CHECKING:
    from splitdice.reports.results.report import Report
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
@reported("Weighing the rolls", "exact", "json", "csv", "plot")
def command(
    wanted: Wanted,
    game: str,
    strategies: tuple[str, ...],
    settings: "dict[str, SettingValue]",
    sweeps: dict[str, str],
    **asked: Any,
) -> "Report":
    """Give the exact odds of one move of a game, or of dice such as 4d6kh3."""
    whole = wanted.as_csv or wanted.exact
    is_plain = all(one in (None, {}, ()) for one in (strategies, sweeps, *asked.values()))
    if is_plain and not wanted.as_json and is_dice(game, settings):
        from splitdice.reports.results.dice import dice_report

        formula = read_formula(game)
        if not (formula.keep or any(term.is_coloured for term in formula.terms)):
            # The kernels of a move may still manage dice that are too big for this.
            with suppress(LimitError):
                return dice_report(" ".join(game.split()), formula, whole=whole)
    from splitdice.api.game import Game
    from splitdice.api.odds import odds
    from splitdice.reports.results.odds import odds_report

    rules = rules_of(game, settings)
    if sweeps or len(strategies) > 1:
        return swept(odds, rules, sweeps, strategies, **asked)
    return odds_report(odds(Game(rules), *strategies, **asked), whole=whole)
