from typing import TYPE_CHECKING

import click

from splitdice.cli.options import game_argument, json_option, settings_option
from splitdice.cli.render import stories
from splitdice.cli.render.results import Grid, Report, check_format, csv_option, print_report
from splitdice.games.catalogue import load_rules
from splitdice.rulebook.schema import SettingValue
from splitdice.text import listed

if TYPE_CHECKING:
    from splitdice.analysis.design.tuning import Tuning


@click.command()
@game_argument
@click.option("--rolls", type=float, required=True, help="The mean length of story that you want.")
@stories.strategy_option
@click.option("--setting", metavar="NAME", help="Tune this setting instead of the goal.")
@settings_option
@json_option
@csv_option
def command(
    game: str,
    rolls: float,
    strategy: str | None,
    setting: str | None,
    settings: dict[str, SettingValue],
    as_json: bool,
    as_csv: bool,
) -> None:
    """Find the goal that gives stories of about a given length."""
    from splitdice.api.arcs import tune
    from splitdice.api.game import Game

    check_format(as_json=as_json, as_csv=as_csv)
    rules = load_rules(game, settings)
    tuning = tune(Game(rules), rolls, "total" if strategy is None else strategy, setting=setting)
    columns = [tuning.setting or "Furthest ending", "Mean rolls"]
    report = Report(
        f"{rules.title}: stories of about {rolls:,g} rolls",
        stories.about(rules, stories.strategy_text(tuning.arc), {}),
        [
            _verdict(tuning),
            Grid("Nearby", columns, tuning.nearby),
            *stories.arc_sections(tuning.arc),
        ],
        {
            "game": rules.id,
            "wanted": rolls,
            "setting": tuning.setting,
            "goal": tuning.goal,
            "changes": tuning.changes,
            **stories.arc_document(tuning.arc),
            "nearby": [trial._asdict() for trial in tuning.nearby],
        },
    )
    print_report(report, as_json=as_json, as_csv=as_csv)


def _verdict(tuning: "Tuning") -> str:
    lengths = [trial.rolls for trial in tuning.nearby]
    bracketed = min(lengths) <= tuning.wanted <= max(lengths)
    caveat = "" if bracketed else " That is as near as these rules come."
    if tuning.setting:
        return f"Use --set {tuning.setting}={tuning.goal}.{caveat}"
    edits = [
        f"{key} = {list(value) if isinstance(value, tuple) else value}"
        for key, value in tuning.changes.items()
    ]
    return (f"In the file, set {listed(edits)}." if edits else "Leave the file as it is.") + caveat
