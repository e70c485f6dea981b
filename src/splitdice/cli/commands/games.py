import click

from splitdice.cli.options import json_option
from splitdice.cli.output import console, plain, print_json
from splitdice.cli.render.drawing import aligned
from splitdice.games.catalogue import GAME_IDS, load_rules
from splitdice.games.gallery import GALLERY
from splitdice.text import listed


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the built-in games."""
    games = [load_rules(game_id) for game_id in GAME_IDS]
    if as_json:
        print_json([{"id": g.id, "title": g.title, "premise": g.premise} for g in games])
        return
    out = console()
    out.print(aligned((plain(g.id, "bold"), plain(f"{g.title}. {g.premise}\n")) for g in games))
    out.print(f"The gallery has short games to play or to start from: {listed(GALLERY)}.\n")
    out.print("Learn one with `splitdice rules GAME`, and start it with `splitdice play GAME`.")
