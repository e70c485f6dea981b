"""Built-in games, added to other rules as further moves."""

from functools import cache

from splitdice.errors import IllegalMoveError
from splitdice.games.catalogue import GAME_IDS, game_for, load_rules, rules_from
from splitdice.rulebook.borrowing import self_contained, source_with_moves
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue


@cache
def borrowable_games() -> dict[str, str]:
    """The title of each built-in game that can be a move of another, by id."""
    games = map(load_rules, GAME_IDS)
    return {r.id: r.title for r in games if len(r.moves) == 1 and not game_for(r).cannot_be_a_move}


def with_moves(rules: Rules, game_ids: list[str]) -> Rules:
    """The rules with these built-in games as further moves."""
    if not game_ids:
        return rules
    for place, game_id in enumerate(game_ids):
        if schema_key(game_id) in map(schema_key, [*rules.moves, *game_ids[:place]]):
            raise IllegalMoveError(f"There is a move named {game_id} already.")
    if reason := game_for(rules).cannot_be_a_move:
        raise IllegalMoveError(f"{rules.title} can have no other moves: {reason}.")
    more = under_like_settings(source_with_moves(rules, game_ids), rules)
    return under_like_settings(self_contained(more), rules)


def under_like_settings(source: str, old: Rules) -> Rules:
    """The rules in `source`, with each of their settings that the table had changed."""
    known = {
        schema_key(name) for name in rules_from(source, old.id, origin="The new rules").settings
    }
    chosen = {
        name: value for name, value in old.changed_settings.items() if schema_key(name) in known
    }
    return rules_from(source, old.id, chosen, "The new rules")


def every_setting(rules: Rules) -> dict[str, SettingValue]:
    """The table's own settings, and as `MOVE.NAME` the others of the games that its moves use."""
    return rules.values | {
        f"{move}.{name}": value
        for move, game in rules.used.items()
        for name, value in game.values.items()
        if rules.values.get(name) != value and name != "procedure"
    }
