"""`splitdice stakes`: the working, the ladder and the exact odds of one roll."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from splitdice.cli.options import db_option, force_option, settings_option
from splitdice.cli.reporting import Wanted, reported
from splitdice.reports.results.report import Report
from splitdice.rulebook.schema import SettingValue

if TYPE_CHECKING:
    from splitdice.games.stakes.question import Question


@click.command()
@click.argument("stakes", nargs=-1, metavar="TARGET... | SCENE")
@click.option("--approach", metavar="NAME", help="careful, neutral or reckless.")
@click.option(
    "--escalate",
    is_flag=True,
    help="Retry while nothing happens, with every bad target 1 higher each time.",
)
@click.option("--table", metavar="ID", help="Take SCENE from those prepared or saved at a table.")
@click.option("--save", type=click.Path(path_type=Path), help="Write the stakes as a scene file.")
@force_option
@db_option
@settings_option
@reported(None, "exact", "json", "csv")
def command(
    wanted: Wanted,
    stakes: tuple[str, ...],
    approach: str | None,
    escalate: bool,
    table: str | None,
    save: Path | None,
    force: bool,
    db: str | None,
    settings: dict[str, SettingValue],
) -> Report | None:
    """Give the odds of one roll read against several targets.

    A good outcome happens at or above its TARGET, written 7+, and a bad one at or below its own,
    written 6-. A SCENE is the path of a scene file, or hack, boat, fight, foraging or lock.

    \b
      splitdice stakes 5+ 8- 10-
      splitdice stakes 9+ 3- --escalate
      splitdice stakes hack --approach careful
      splitdice stakes "The cellar" --table 3sfan93d --save cellar.toml
    """
    from splitdice.cli.output import deliver
    from splitdice.games.stakes.question import pose
    from splitdice.games.stakes.scene_file import scene_text
    from splitdice.reports.results.stakes import stakes_report

    question = pose(stakes, approach, escalate, settings, _shelf(db, table) if table else None)
    if save:
        deliver(scene_text(question.scene), save, force=force, as_json=wanted.as_json)
        return None
    if wanted.as_json or wanted.as_csv:
        return stakes_report(question)
    _show_ladder(question)
    return replace(stakes_report(question), title="The odds")


def _shelf(db: str | None, table: str) -> dict[str, str]:
    from splitdice.engine.state import GM
    from splitdice.games.stakes.play.panels import Shelf
    from splitdice.store.tables import Store

    with Store(db) as store:
        story = store.open(store.find(table)).story
    shelves = (one for one in story.game.panels(story.state, GM) if isinstance(one, Shelf))
    return {title: file for shelf in shelves for title, file in shelf.files}


def _show_ladder(question: "Question") -> None:
    from splitdice.cli.output import console, plain
    from splitdice.cli.render import drawing
    from splitdice.engine.panels import Notebook
    from splitdice.games.stakes.attempt import effect_text
    from splitdice.games.stakes.ladder import ladder

    out, attempt = console(), question.attempt
    if question.scene.text:
        out.print(plain(f"{question.scene.text}\n", "italic"))
    panel = ladder(attempt, question.dice, retry=question.retry)
    out.print(drawing.panel(replace(panel, odds=Notebook("", ()))))
    out.print()
    if effects := [(one.name, text) for one in attempt.outcomes if (text := effect_text(one))]:
        out.print(drawing.aligned((plain(name, "bold"), plain(text)) for name, text in effects))
        out.print()
