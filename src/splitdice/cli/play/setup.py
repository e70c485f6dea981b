"""The questions before a new game. A pipe gets their defaults, so that a script is just moves."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import click

from splitdice.cli.play.keyboard import Keyboard, complain
from splitdice.engine.state import GM
from splitdice.errors import IllegalMoveError, SplitdiceError, UnreadableError
from splitdice.games.catalogue import game_for
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Forces
from splitdice.table.log import Answer
from splitdice.table.table import Table, seated

T = TypeVar("T")


def set_up(rules: Rules, players: str | None, forces: str | None, keyboard: Keyboard) -> Table:
    """A table in memory with its players seated, so that a mistake here stores nothing."""
    usual = ", ".join(f"Player {n + 1}" for n in range(game_for(rules).min_players))
    question = "Who is playing? Put commas between the names"
    table = _settled(players, usual, question, lambda text: seated(rules, _names(text)), keyboard)

    nameable = any(prompt.id == "forces" for prompt in table.story.position.offered(GM))
    if forces is not None and not nameable:
        raise IllegalMoveError(f"{rules.title} has no forces to name.")
    if nameable and (forces is not None or rules.forces == Forces()):
        question = "What do red and blue stand for? Two names, such as Duty, Family"
        _settled(forces, "Red, Blue", question, partial(_name_forces, table), keyboard)
    return table


def _settled(
    given: str | None, default: str, question: str, use: Callable[[str], T], keyboard: Keyboard
) -> T:
    if given is not None or not keyboard.has_person:
        return use(default if given is None else given)
    while True:
        click.echo(f"{question} [{default}]")
        try:
            return use(keyboard.read("> ").strip() or default)
        except SplitdiceError as error:
            complain(error)


def _names(text: str) -> list[str]:
    return [name for name in re.split("[,，、،]", text) if name.strip()]


def _name_forces(table: Table, text: str) -> None:
    names = _names(text)
    if len(names) != 2:
        raise UnreadableError("Give two forces, red then blue, with a comma between them.")
    red, blue = (name.strip() for name in names)
    if Forces(red, blue) != table.story.state.forces:
        table.submit(Answer(seat=GM, prompt="forces", value={"red": red, "blue": blue}))
