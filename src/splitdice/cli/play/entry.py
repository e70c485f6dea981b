"""The command itself: open a table, play it, and say where it stands."""

import click
import msgspec

from splitdice.cli.options import db_option, json_option, seed_option, settings_option
from splitdice.cli.output import print_json
from splitdice.cli.play import advising, commands
from splitdice.cli.play.keyboard import Keyboard
from splitdice.cli.play.screen import Screen
from splitdice.cli.play.setup import Wishes, names_in, set_up
from splitdice.cli.play.sitting import Sitting
from splitdice.cli.resuming import resume_command
from splitdice.dice.die import generator
from splitdice.engine.hands import shared_hands
from splitdice.games.catalogue import load_rules
from splitdice.rulebook.schema import SettingValue
from splitdice.store.places import Places
from splitdice.store.tables import Store
from splitdice.table.characters import shared_meters, standings
from splitdice.table.log import LEVELS, Level


@click.command()
@click.argument("game", required=False)
@click.option("--players", metavar="ANN,BO", help="Who is playing, in seat order.")
@click.option(
    "--computer",
    metavar="CY,DI",
    help="Whom the computer plays: any of the players, GM, or further players.",
)
@click.option(
    "--level",
    type=click.Choice(LEVELS, case_sensitive=False),
    help="How well the computer plays. The default is best.",
)
@click.option("--forces", metavar="RED,BLUE", help="What the two colours stand for.")
@click.option("--name", help="What to call the table.")
@click.option(
    "--add",
    "added",
    multiple=True,
    metavar="GAME",
    help="Add a built-in game as a move, such as short-rest. Repeat it for more.",
)
@click.option("--resume", metavar="TABLE", help="Pick up a saved table.")
@seed_option
@settings_option
@db_option
@json_option
def command(
    game: str | None,
    players: str | None,
    computer: str | None,
    level: Level | None,
    forces: str | None,
    name: str | None,
    added: tuple[str, ...],
    resume: str | None,
    seed: int | None,
    settings: dict[str, SettingValue],
    db: str | None,
    as_json: bool,
) -> None:
    """Play a game in the terminal. Every answer is saved at once."""
    if resume is not None and (game or players or forces or settings or name or added):
        raise click.UsageError("A saved table has its own game, players and settings.")
    if resume is None and game is None:
        raise click.UsageError("Name a game (`splitdice games` lists them), or use --resume.")
    if level and not computer:
        raise click.UsageError("Say whom the computer plays, such as --computer Cy.")
    handed = names_in(computer or "")
    rules = None if game is None else load_rules(game, settings)
    keyboard = Keyboard(quiet=as_json)
    screen = Screen(quiet=as_json)
    with Store(db) as store:
        if rules is None:
            table_id = store.find(resume or "")
        else:
            screen.title(rules)
            wishes = Wishes(settings, added, players, forces, name, handed, level or "best")
            draft = set_up(rules, wishes, keyboard, screen)
            table_id = store.create(draft.header, draft.log.read(), draft.story)
        table = store.open(table_id, generator(seed))
        if rules is None:
            table.hand_over(handed, level or "best")
            screen.title(table.story.game.rules, table.story.state.title)
        sitting = Sitting(table, Places(store.database, "terminal"), keyboard, screen, commands.run)
        advising.resume(sitting)
        sitting.play()
        # Someone may have deleted the table meanwhile, and then it must not be called saved.
        store.header(table_id)
    position = table.story.position
    if as_json:
        print_json(
            {
                "table": table_id,
                "name": position.state.title,
                "game": table.header.game,
                "characters": msgspec.to_builtins(standings(position)),
                "shared": {meter.track: meter.value for meter in shared_meters(position)},
                "hands": msgspec.to_builtins(shared_hands(position.game, position.state)),
                "clocks": msgspec.to_builtins(position.state.clocks),
                "outcome": position.outcome,
            }
        )
    else:
        click.echo(f"\nSaved. Pick it up with: {resume_command(table_id, db, store)}")
