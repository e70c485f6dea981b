from typing import TYPE_CHECKING

import click

from splitdice.cli.options import game_argument, json_option, settings_option
from splitdice.cli.render import stories
from splitdice.cli.render.results import (
    Grid,
    Report,
    check_format,
    csv_option,
    exact_option,
    print_report,
)
from splitdice.dice.die import spelled
from splitdice.games.catalogue import load_rules
from splitdice.mechanics.tracking import effect_text
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue

if TYPE_CHECKING:
    from splitdice.analysis.solver.advice import Advice


@click.command()
@game_argument
@click.option("--dice", required=True, help='The dice on the table, such as "B2 B3 R3 R5".')
@click.option("--best", "aim", metavar="AIM", help=f"Play for {stories.AIMS}. Default: successes.")
@stories.start_option
@settings_option
@exact_option
@json_option
@csv_option
def command(
    game: str,
    dice: str,
    aim: str | None,
    start: tuple[str, ...],
    settings: dict[str, SettingValue],
    exact: bool,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Say what each keep on the table is worth."""
    from splitdice.analysis.solver.solo import read_start
    from splitdice.api.arcs import advise
    from splitdice.api.game import Game

    check_format(as_json=as_json, as_csv=as_csv)
    rules = load_rules(game, settings)
    advice = advise(Game(rules), dice, aim, start=read_start(start), exact=exact)
    options = [vars(option) | {"keep": list(map(str, option.keep))} for option in advice.options]
    report = Report(
        f"{rules.title}: {spelled(advice.dice)}",
        stories.about(rules, stories.best_play_text(rules, advice.aim), advice.start),
        [advice.text, advice_table(rules, advice)],
        {
            "game": rules.id,
            "method": "solved",
            "aim": advice.aim,
            "strategy": f"best:{advice.aim}",
            "from": advice.start,
            "dice": list(map(str, advice.dice)),
            "options": options,
        },
    )
    print_report(report, as_json=as_json, as_csv=as_csv, exact=exact)


def advice_table(rules: Rules, advice: "Advice") -> Grid:
    worth = advice.measure.capitalize()
    rows = [
        [
            spelled(option.keep),
            f"{option.total} {option.band or ''}".strip(),
            effect_text(rules, option.effect)
            + (f"; ends: {option.ending}" if option.ending else ""),
            "infinite" if option.worth is None else option.worth,
            "yes" if option.best else "",
        ]
        for option in advice.options
    ]
    title = "Each keep, counting this roll and best play after it"
    return Grid(title, ["Keep", "Total", "Effect", worth, "Best"], rows, ["Chance"])
