"""Other rules in mid-campaign. The log holds their whole text, and earlier play keeps its own."""

from collections.abc import Iterator, Mapping
from functools import partial
from random import Random
from typing import Any

from splitdice.engine.game import Game
from splitdice.engine.machine import Position
from splitdice.engine.prompts import File, Form, Text
from splitdice.engine.state import GM, Seat
from splitdice.engine.tools.forms import Values, one_of, yes_or_no
from splitdice.errors import IllegalMoveError
from splitdice.games.borrowing import (
    borrowable_games,
    every_setting,
    under_like_settings,
    with_moves,
)
from splitdice.games.catalogue import rules_from
from splitdice.migrate.rules_text import from_a_log
from splitdice.rulebook.borrowing import self_contained, source_with_setting, source_without_move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue
from splitdice.table.tools.aside import Aside, aside, shared_game
from splitdice.table.tools.carrying import carry_over
from splitdice.text import listed

ACCEPT = yes_or_no("accept", "Go ahead even if values are lost")
_NEW_TEXT = File(id="rules", label="The rules that come of it", default="", unasked=True)


def rule_tools(position: Position, seat: Seat) -> Iterator[Form]:
    if seat != GM:
        return
    game, rules = position.game, position.game.rules
    changing = partial(aside, group="Rules", previewed=True)
    if settings := every_setting(rules):
        yield changing(
            "change-setting",
            GM,
            "Change a setting",
            _change_setting,
            one_of("setting", "Setting", {name: name for name in settings}),
            Text(
                id="value",
                label="New value",
                follows=("setting",),
                starts={name: str(value) for name, value in settings.items()},
            ),
            ACCEPT,
        )
    yield changing(
        "load-rules",
        GM,
        "Load another version of the rules",
        partial(_load, "file"),
        File(id="file", label="Rules file"),
        ACCEPT,
        complete=partial(_with_copies, rules),
    )
    if not game.cannot_be_a_move:
        yield changing(
            "add-move",
            GM,
            "Add a built-in game as a move",
            partial(_load, "rules"),
            one_of("game", "Game", borrowable_games()),
            yes_or_no("share", "Share tracks of the same name, even if they differ"),
            ACCEPT,
            _NEW_TEXT,
            complete=partial(_with_move, rules),
        )
    if len(rules.moves) > 1:
        yield changing(
            "remove-move",
            GM,
            "Remove a move",
            partial(_load, "rules"),
            one_of("move", "Move", {name: move.title for name, move in rules.moves.items()}),
            ACCEPT,
            _NEW_TEXT,
            complete=lambda form, _: form | {"rules": source_without_move(rules, form["move"])},
        )


def _with_move(rules: Rules, form: Values, _: Random) -> Values:
    more = with_moves(rules, [form["game"]], sharing=form["share"] == "yes")
    return form | {"rules": more.source}


def _with_copies(rules: Rules, form: Values, _: Random) -> Values:
    return form | {"file": self_contained(under_like_settings(form["file"], rules))}


def _change_setting(pad: Aside, form: Values) -> None:
    rules, setting = pad.game.rules, form["setting"]
    if setting in rules.values:
        _change(pad, rules.source, rules.changed_settings | {setting: form["value"]}, form)
    else:
        move, _, name = setting.rpartition(".")
        _change(pad, source_with_setting(rules, move, name, form["value"]), rules.values, form)


def _load(field: str, pad: Aside, form: Values) -> None:
    source = from_a_log(form[field])
    _change(pad, source, under_like_settings(source, pad.game.rules).values, form)


def _change(pad: Aside, source: str, settings: Mapping[str, SettingValue], form: Values) -> None:
    old: Game[Any] = pad.game
    rules = rules_from(source, old.rules.id, settings, "The new rules")
    if (rules.source, rules.values) == (old.rules.source, old.rules.values):
        raise IllegalMoveError("Those are the rules in play already.")
    pad.game = shared_game(rules.source, rules.id, tuple(rules.values.items()))
    losses = carry_over(pad, old, pad.game)
    if losses and form["accept"] != "yes":
        more = f", and {len(losses) - 5} more" if len(losses) > 5 else ""
        raise IllegalMoveError(
            f"This would lose {listed(losses[:5])}{more}. Say yes to go ahead anyway."
        )
