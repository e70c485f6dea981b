"""Rules that carry their own copy of each game that they use, which no release can alter."""

from typing import Any

from splitdice.rulebook.files import parse_toml
from splitdice.rulebook.fitting import Fitter, schema_key
from splitdice.rulebook.rules import Rules
from splitdice.text import folded

BUILT_IN = "built_in"
_KEPT_WHEN_WRAPPED = (
    "title",
    "premise",
    "settings",
    "forces",
    "sheet",
    "ready",
    "random",
    "manual",
)


def built_in_copies(source: str, fitter: Fitter) -> dict[str, str]:
    """The text of each game that the file carries, by id."""
    document = {schema_key(key): value for key, value in parse_toml(source, fitter.origin).items()}
    copies = document.get(BUILT_IN, {})
    if not isinstance(copies, dict) or not all(isinstance(text, str) for text in copies.values()):
        fitter.refuse(BUILT_IN, "Each key here is a game's id, and holds the text of its file.")
    return {folded(game): text for game, text in copies.items()}


def self_contained(rules: Rules) -> str:
    """The text of the rules, with a copy of each game that they use."""
    if not rules.used:
        return rules.source
    import tomlkit

    document = tomlkit.parse(rules.source)
    copies = _table(document, BUILT_IN)
    for game in rules.used.values():
        if game.id not in map(folded, copies):
            copies[game.id] = game.source
    return tomlkit.dumps(document)


def source_with_moves(rules: Rules, game_ids: list[str]) -> str:
    """The text of rules that have these built-in games as further moves.

    Rules that cannot hold a second move become the first move of a new file.
    """
    import tomlkit

    document = tomlkit.parse(rules.source)
    if rules.format == 1 or rules.flow != "split" or rules.procedure != "plain":
        written = {schema_key(key): value for key, value in document.unwrap().items()}
        declared = {schema_key(name) for name in written.get("settings", {})}
        settings = dict(rules.changed_settings)
        settings |= {name: f"${name}" for name in rules.values if schema_key(name) in declared}
        document = tomlkit.document()
        document.update({"format": 2} | {k: written[k] for k in _KEPT_WHEN_WRAPPED if k in written})
        own = {"use": "own", "label": rules.title, "settings": settings}
        document.update({"moves": {rules.move().name: own}, BUILT_IN: {"own": rules.source}})
    moves = _table(document, "moves")
    for game_id in game_ids:
        moves[game_id] = {"use": game_id}
    return tomlkit.dumps(document)


def source_with_setting(rules: Rules, move: str, setting: str, value: str) -> str:
    """The text of the rules, with one setting of a game that a move uses changed."""
    import tomlkit

    document = tomlkit.parse(rules.source)
    moves = _table(document, "moves")
    settings = _table(
        moves[next(key for key in moves if schema_key(key) == schema_key(move))], "settings"
    )
    spelled = next((key for key in settings if schema_key(key) == schema_key(setting)), setting)
    settings[spelled] = value
    return tomlkit.dumps(document)


def _table(document: Any, key: str) -> Any:
    """The table at `key` in whatever spelling the file gives it, made if there is none."""
    spelled = next((written for written in document if schema_key(written) == key), key)
    document.setdefault(spelled, {})
    return document[spelled]
