from pathlib import Path
from typing import TYPE_CHECKING

import click

from splitdice.cli.options import game_argument, json_option, settings_option
from splitdice.cli.render import stories
from splitdice.cli.render.plotting import plot_option, write_plot
from splitdice.cli.render.results import (
    Report,
    check_format,
    csv_option,
    exact_option,
    print_report,
)
from splitdice.errors import UnreadableError
from splitdice.games.catalogue import load_rules
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue

if TYPE_CHECKING:
    from splitdice.analysis.solver.arcs import Arc


@click.command()
@game_argument
@stories.strategy_option
@click.option("--best", "aim", metavar="AIM", help=f"Find the best play for {stories.AIMS}.")
@stories.start_option
@settings_option
@exact_option
@json_option
@csv_option
@plot_option
def command(
    game: str,
    strategy: str | None,
    aim: str | None,
    start: tuple[str, ...],
    settings: dict[str, SettingValue],
    exact: bool,
    as_json: bool,
    as_csv: bool,
    plot: Path | None,
) -> None:
    """Solve whole stories: their endings, their length and best play."""
    from splitdice.analysis.solver.solo import read_start
    from splitdice.reports.charting import arc_charts, best_charts

    check_format(as_json=as_json, as_csv=as_csv)
    if aim is not None and strategy is not None:
        raise UnreadableError("--best finds its own strategy. Give --best or --strategy, not both.")
    rules, values = load_rules(game, settings), read_start(start)
    if aim is None:
        from splitdice.analysis.roll.strategy import parse_strategy
        from splitdice.analysis.solver.arcs import solve_arc

        preferences = parse_strategy("total" if strategy is None else strategy, rules)
        arc = solve_arc(rules, preferences, values, exact=exact)
        report, charts = _report(rules, arc), arc_charts(rules, arc) if plot else []
    else:
        from splitdice.analysis.solver.best import solve_best
        from splitdice.cli.render.best_play import best_report

        best = solve_best(rules, aim, values, exact=exact)
        report = best_report(rules, best, as_csv=as_csv)
        charts = best_charts(rules, best) if plot else []
    print_report(report, as_json=as_json, as_csv=as_csv, exact=exact)
    if plot:
        write_plot(rules.title, charts, plot)


def _report(rules: Rules, arc: "Arc") -> Report:
    spans = [{"from": first, "to": last, "p": chance} for first, last, chance in arc.lengths.spans]
    return Report(
        f"{rules.title}: one character's story",
        stories.about(rules, stories.strategy_text(arc), arc.start),
        [*stories.arc_sections(arc), *stories.length_sections(arc, whole=False)],
        {
            "game": rules.id,
            **stories.arc_document(arc),
            "lengths": spans,
            "later": arc.lengths.later,
        },
        [*stories.arc_sections(arc), *stories.length_sections(arc, whole=True)],
    )
