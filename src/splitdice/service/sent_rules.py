"""The rules that a request names: a built-in game, or the text of a file. Never a path."""

from splitdice.errors import UnreadableError
from splitdice.games.catalogue import builtin_source, rules_from
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue

ORIGIN = "The rules file"
SHORT_FILE = 8_000
"""A file this short is too quick to slow a table, so it need not wait for the analysis process."""


def house_rules(source: str, settings: dict[str, SettingValue] | None = None) -> Rules:
    return rules_from(source, "house-rules", settings, origin=ORIGIN)


def sent_rules(
    game: str | None, source: str | None, settings: dict[str, SettingValue] | None = None
) -> Rules:
    if game is not None and source is None:
        return rules_from(builtin_source(game), game, settings)
    if source is not None and game is None:
        return house_rules(source, settings)
    raise UnreadableError("Give either `game`, a game's id, or `rules`, a rules file's text.")
