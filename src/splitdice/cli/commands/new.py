import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from splitdice.cli.options import force_option, json_option, output_option
from splitdice.cli.output import deliver
from splitdice.games.catalogue import builtin_source, rules_from
from splitdice.reports.wording import move_in_words
from splitdice.rulebook.rules import Rules
from splitdice.text import folded

_ADVICE = """\
# House rules for splitdice, begun from {game}. Change anything, then:
#   splitdice check FILE    finds mistakes and loopholes
#   splitdice arc FILE      tells how stories end, and how long they last
#   splitdice rules FILE    tells in plain words what it now says
#   splitdice play FILE     opens a table
"""


@click.command()
@click.argument("game", default="classic")
@output_option
@force_option
@json_option
def command(game: str, output: Path | None, force: bool, as_json: bool) -> None:
    """Write a commented rules file, starting from a built-in or gallery GAME."""
    rules = rules_from(builtin_source(folded(game)), folded(game))
    text = _ADVICE.format(game=rules.id) + "".join(_described(rules)) + rules.source
    deliver(text, output, force=force, as_json=as_json)


def _described(rules: Rules) -> Iterator[str]:
    for move in rules.moves.values():
        yield f"#\n# {move.title}, as it was when this file was begun:\n"
        for sentence in move_in_words(rules, move):
            yield (
                textwrap.fill(sentence, 100, initial_indent="# - ", subsequent_indent="#   ") + "\n"
            )
    yield "\n"
