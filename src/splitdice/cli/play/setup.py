"""The questions before a new game. A pipe gets their defaults, so that a script is just moves."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import click
from rich.text import Text

from splitdice.cli.output import plain
from splitdice.cli.play.keyboard import Keyboard, complain
from splitdice.cli.play.screen import Screen
from splitdice.cli.render import drawing
from splitdice.engine.prompts import Value
from splitdice.engine.state import GM
from splitdice.errors import IllegalMoveError, SplitdiceError, UnreadableError
from splitdice.games.borrowing import with_moves
from splitdice.games.catalogue import game_for, rules_from
from splitdice.mechanics.tracking import track_label
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Forces, SettingValue
from splitdice.rulebook.settings import parse_assignments
from splitdice.table.log import Answer, Level
from splitdice.table.table import Table, seated
from splitdice.text import folded, printable

T = TypeVar("T")


class Wishes(NamedTuple):
    """What the command line has settled already."""

    settings: dict[str, SettingValue]
    added: tuple[str, ...]
    players: str | None
    forces: str | None
    name: str | None
    computer: Sequence[str] = ()
    level: Level = "best"


def set_up(rules: Rules, wishes: Wishes, keyboard: Keyboard, screen: Screen) -> Table:
    """A table in memory with its players seated, so that a mistake here stores nothing."""
    added = [folded(game) for text in wishes.added for game in names_in(text)]

    def seat(rules: Rules, names: str) -> Table:
        return seated(
            with_moves(rules, added), names_in(names), None, wishes.computer, wishes.level
        )

    filled = sum(folded(name) != "gm" for name in wishes.computer)
    wanted = max(1, game_for(with_moves(rules, added)).min_players - filled)
    usual = ", ".join(f"Player {n + 1}" for n in range(wanted))
    question = "Who is playing? Put commas between the names"
    table = _settled(wishes.players, usual, question, partial(seat, rules), keyboard)
    if keyboard.has_person:
        names = [player.name for player in table.story.state.players]
        table = seat(_agreed_settings(rules, wishes, len(names), keyboard, screen), ",".join(names))
    if wishes.name is not None:
        table.submit(Answer(seat=GM, prompt="rename-table", value={"name": wishes.name}))

    forces = wishes.forces
    nameable = any(prompt.id == "forces" for prompt in table.story.position.offered(GM))
    if forces is not None and not nameable:
        raise IllegalMoveError(f"{rules.title} has no forces to name.")
    if nameable and (forces is not None or _forces_want_names(table.story.game.rules)):
        question = "What do red and blue stand for? Two names, such as Duty, Family"
        _settled(forces, "Red, Blue", question, partial(_name_forces, table), keyboard)
    if keyboard.has_person:
        _ask_for_endings(table, keyboard, screen)
    return table


def _forces_want_names(rules: Rules) -> bool:
    """Whether a track goes by the name of a force that has none yet."""
    renamed = Forces("1", "2")
    return rules.forces == Forces() and any(
        track_label(rules, name, renamed) in ("1", "2") for name in rules.tracks
    )


def _agreed_settings(
    rules: Rules, wishes: Wishes, players: int, keyboard: Keyboard, screen: Screen
) -> Rules:
    """Naming the players on the command line skips this."""
    chosen = dict(wishes.settings)
    while True:
        rules = rules_from(rules.source, rules.id, chosen)
        if not rules.settings or wishes.players is not None:
            screen.say(_length(rules, players))
            return rules
        screen.show("", drawing.aligned(_setting_rows(rules)), "")
        screen.say(_length(rules, players))
        question = "Change a setting with NAME=VALUE, or press Enter to go on"
        changes = _settled(None, "", question, partial(_changed_settings, rules), keyboard)
        if not changes:
            return rules
        chosen |= changes


def _setting_rows(rules: Rules) -> Iterator[tuple[Text, ...]]:
    for name, setting in rules.settings.items():
        value = str(rules.values[name])
        choices = f" [{' | '.join(map(str, setting.choices))}]" if setting.choices else ""
        yield plain(name, "bold"), plain(value), plain(setting.help + choices, "dim")


def _changed_settings(rules: Rules, text: str) -> dict[str, SettingValue]:
    """The changes that `text` makes, under the names that the rules give them."""
    changes = parse_assignments(re.sub(r"\s*=\s*", "=", text).replace(",", " ").split())
    changed = rules_from(rules.source, rules.id, rules.changed_settings | changes)
    named = set(map(schema_key, changes))
    return {name: value for name, value in changed.values.items() if schema_key(name) in named}


def _length(rules: Rules, players: int) -> str:
    from splitdice.analysis.design.pace import play_time

    return play_time(rules, players).text


def _ask_for_endings(table: Table, keyboard: Keyboard, screen: Screen) -> None:
    rules = table.story.game.rules
    tracks = rules.tracks.items()
    endings = {
        ending: f"{track_label(rules, name, table.story.state.forces)} reaches {at}"
        for name, track in tracks
        for at, ending in track.endings
    }
    question = f"Write the {'endings' if len(endings) > 1 else 'ending'} in your own words?"
    if not endings or not _settled(None, "no", question, _yes, keyboard):
        return
    for ending, when in endings.items():
        usual = rules.endings.get(ending, "")
        screen.say(f"{ending}: {usual}" if usual else "", "dim")
        question = f"What happens when {when}? Enter leaves it as it is"
        _settled(None, "", question, partial(_write_ending, table, ending), keyboard)


def _yes(text: str) -> bool:
    if folded(text) not in ("y", "yes", "n", "no"):
        raise UnreadableError("Answer yes or no.")
    return folded(text).startswith("y")


def _write_ending(table: Table, ending: str, text: str) -> None:
    if text:
        form: Value = {"who": str(GM), "ending": ending, "text": text}
        table.submit(Answer(seat=GM, prompt="write-ending", value=form))


def _settled(
    given: str | None, default: str, question: str, use: Callable[[str], T], keyboard: Keyboard
) -> T:
    if given is not None or not keyboard.has_person:
        return use(default if given is None else given)
    while True:
        click.echo(printable(f"{question} [{default}]" if default else f"{question}."))
        try:
            return use(keyboard.read("> ").strip() or default)
        except SplitdiceError as error:
            complain(error)


def names_in(text: str) -> list[str]:
    return [name for name in re.split("[,，、،]", text) if name.strip()]


def _name_forces(table: Table, text: str) -> None:
    names = names_in(text)
    if len(names) != 2:
        raise UnreadableError("Give two forces, red then blue, with a comma between them.")
    red, blue = (name.strip() for name in names)
    if Forces(red, blue) != table.story.state.forces:
        table.submit(Answer(seat=GM, prompt="forces", value={"red": red, "blue": blue}))
