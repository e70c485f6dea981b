from typing import Any

import click

from splitdice.cli.options import (
    game_argument,
    playing_options,
    seed_option,
    settings_option,
)
from splitdice.cli.reporting import Wanted, reported
from splitdice.cli.sweeping import sweep_option, swept
from splitdice.errors import UnreadableError
from splitdice.games.catalogue import load_rules
from splitdice.reports.results.report import Report
from splitdice.rulebook.schema import SettingValue
from splitdice.text import quoted


@click.command()
@game_argument
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    metavar="LIST",
    help="Preferences as for odds, or best:AIM. Repeat it for each seat's own. Default: total.",
)
@click.option("--stories", type=int, help="How many to play. Default: a few seconds' worth.")
@click.option("--players", type=int, help="How many sit at the table. Default: the fewest.")
@click.option("--max-rolls", type=int, help="Stop a story that has not ended after this many.")
@playing_options()
@click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="QUESTION=ANSWER",
    help="Fix a reply, such as lesson=refuse, or one for each seat, such as split=4/2.",
)
@click.option(
    "--action",
    "actions",
    multiple=True,
    metavar='"NAME FIELD=VALUE"',
    help='Take a side action before each roll, such as assault or "spend light=1".',
)
@click.option(
    "--duel",
    nargs=2,
    metavar="ONE OTHER",
    help="Play duels between two sheets, each a ready character's name or a character file.",
)
@sweep_option
@seed_option
@settings_option
@reported("Playing stories", "json", "csv", "plot")
def command(
    wanted: Wanted,
    game: str,
    strategies: tuple[str, ...],
    answers: tuple[str, ...],
    sweeps: dict[str, str],
    settings: dict[str, SettingValue],
    **how: Any,
) -> Report:
    """Estimate how whole games go by playing many of them."""
    from splitdice.analysis.simulation.run import new_seed
    from splitdice.api.game import Game
    from splitdice.api.simulate import simulate
    from splitdice.reports.results.simulation import simulation_report

    rules = load_rules(game, settings)
    keywords = {
        "strategy": strategies or "total",
        "answers": dict(map(_read_answer, answers)),
        **how,
    }
    if sweeps:
        keywords["seed"] = new_seed() if how["seed"] is None else how["seed"]
        return swept(simulate, rules, sweeps, (), **keywords)
    return simulation_report(simulate(Game(rules), **keywords), how, whole=wanted.as_csv)


def _read_answer(text: str) -> tuple[str, str]:
    question, _, answer = text.partition("=")
    if not (question.strip() and answer.strip()):
        raise UnreadableError(
            f"Write an answer as QUESTION=ANSWER, such as lesson=refuse, not {quoted(text)}."
        )
    return question, answer
