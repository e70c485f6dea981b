from typing import TYPE_CHECKING, Any

import click

from splitdice.cli.options import (
    earn_option,
    game_argument,
    playing_options,
    seats_options,
    settings_option,
    strategies_option,
)
from splitdice.cli.reporting import AIMS, Wanted, reported
from splitdice.cli.sweeping import sweep_option, swept
from splitdice.errors import UnreadableError

if TYPE_CHECKING:
    from splitdice.reports.results.report import Report
    from splitdice.rulebook.schema import SettingValue


@click.command()
@game_argument
@strategies_option
@click.option("--best", "aim", metavar="AIM", help=f"Find the best play for {AIMS}.")
@playing_options()
@seats_options
@earn_option
@sweep_option
@settings_option
@reported("Solving", "exact", "json", "csv", "plot")
def command(
    wanted: Wanted,
    game: str,
    strategies: tuple[str, ...],
    aim: str | None,
    sweeps: dict[str, str],
    settings: "dict[str, SettingValue]",
    **how: Any,
) -> "Report":
    """Solve whole stories: their endings, their length and best play."""
    from splitdice.analysis.solver.budgets import UnsolvedError
    from splitdice.api.arcs import arc, best
    from splitdice.api.game import Game
    from splitdice.games.catalogue import load_rules
    from splitdice.reports.results.best import best_report
    from splitdice.reports.results.stories import arc_report

    if aim is not None and (how.pop("reroll") is not None or strategies):
        other = "--strategy" if strategies else "--reroll"
        raise UnreadableError(f"--best decides for itself. Give --best or {other}, not both.")
    rules, exact, whole = load_rules(game, settings), wanted.exact, wanted.as_csv
    if sweeps or len(strategies) > 1:
        question, asked = (arc, how) if aim is None else (best, how | {"aim": aim})
        return swept(question, rules, sweeps, strategies, exact=exact, **asked)
    if aim is None:
        return arc_report(arc(Game(rules), *strategies, exact=exact, **how), how, whole=whole)
    try:
        return best_report(best(Game(rules), aim, exact=exact, **how), how, whole=whole)
    except UnsolvedError as refusal:
        if exact or how.pop("earn"):
            raise
        from splitdice.api.simulate import simulate
        from splitdice.reports.results.simulation import simulation_report
        from splitdice.rulebook.moves import OTHER

        how["others"] = how["others"] or "oppose"
        if how["players"] > 1 and how["start"]:
            # A simulation starts every seat alike, unless it is told of the others.
            own = {OTHER + key: one.start for key, one in rules.tracks.items() if not one.shared}
            how["start"] = own | how["start"]
        guess = simulate(Game(rules), f"best:{aim}", **how)
        guess.assumptions.insert(0, f"{refusal.reason} This is an estimate instead.")
        return simulation_report(guess, how, whole=whole)
