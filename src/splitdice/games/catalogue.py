"""Find a game's rules by id or path, and the flow that plays them."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from splitdice.errors import NotFoundError, RulesError
from splitdice.games.gallery import GALLERY
from splitdice.migrate.rules_text import from_a_file
from splitdice.rulebook.files import read_file
from splitdice.rulebook.loader import parse_rules
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue
from splitdice.rulebook.settings import STANDARD_SETTINGS
from splitdice.text import folded, unknown

if TYPE_CHECKING:
    from splitdice.engine.game import Game

GAME_IDS = (
    "classic",
    "classic-pips",
    "fight-the-machine",
    "mutant-angst",
    "first-contact",
    "master-and-apprentice",
    "cut-and-choose",
    "the-village",
    "short-rest",
    "horizon",
    "dice-pool",
    "skirmish",
    "cosmic-balance",
    "stakes",
    "force-dice",
    "force-saga",
)

# Named rather than imported, so that a command loads only the flow it plays.
FLOWS = {
    "split": "plain.Plain",
    "customs": "flows.customs.Customs",
    "traitor": "flows.traitor.Traitor",
    "worlds": "flows.worlds.Worlds",
    "stakes": "stakes.play.game.Stakes",
    "challenge": "flows.force.challenge.Challenge",
    "clash": "flows.force.clash.Clash",
}
_BUILTIN = Path(__file__).with_name("builtin")


def builtin_source(game_id: str) -> str:
    """The rules file of a built-in or gallery game. This never reads a path that a caller names."""
    if game_id in GALLERY:
        return read_file(_BUILTIN.with_name("gallery") / f"{game_id}.toml")
    if game_id not in GAME_IDS:
        raise NotFoundError(unknown("game", game_id, (*GAME_IDS, *GALLERY)))
    return read_file(_BUILTIN / f"{game_id}.toml")


def load_rules(game: str | Path, settings: Mapping[str, SettingValue] | None = None) -> Rules:
    """The rules of a built-in id or of the file at a path."""
    path, name = Path(game), folded(str(game))
    if isinstance(game, str) and (name in GAME_IDS or not _names_a_file(game)):
        return rules_from(builtin_source(name), name, settings)
    return rules_from(read_file(path), path.stem, settings, origin=str(path))


def rules_from(
    source: str, game_id: str, settings: Mapping[str, SettingValue] | None = None, origin: str = ""
) -> Rules:
    """The rules in the text of a rules file, checked against what their flow needs."""
    origin = origin or game_id
    rules = parse_rules(from_a_file(source), game_id, settings, origin, _borrowed)
    if rules.flow != "split" and (len(rules.moves) > 1 or rules.used):
        problem = "This flow would order every move. Give it to one, under [moves.NAME]."
        raise RulesError(problem, origin, "flow")
    rules = _with_named_steps(rules, origin)
    for name, move in rules.moves.items():
        if move.flow != "split":
            rules = _fitted_to_flow(rules, name, origin)
    return rules


def hidden_mistakes(rules: Rules, origin: str = "") -> Iterator[RulesError]:
    """Mistakes that only another value of a setting, or a roll, brings in."""
    if rules.random:
        from splitdice.rulebook.random_tables import table_mistakes

        for key, problem in table_mistakes(rules.random, of_lists=True):
            yield RulesError(problem, origin, key)
    for name, setting in rules.settings.items():
        for choice in () if name in STANDARD_SETTINGS else setting.choices:
            try:
                rules_from(rules.source, rules.id, {**rules.values, name: choice})
            except RulesError as error:
                yield RulesError(f"With {name} = {choice}: {error.problem}", origin, error.key)
                break


def game_for(rules: Rules) -> "Game[Any]":
    if len(rules.moves) > 1 or rules.used or rules.turns or rules.ends == "first":
        from splitdice.games.campaign import Campaign

        return Campaign(rules, {name: _flow_of(part_of(rules, name)) for name in rules.moves})
    return _flow_of(rules)


def _flow_of(rules: Rules) -> "Game[Any]":
    move = rules.move()
    module, _, name = ("party.PartyRoll" if move.party else FLOWS[move.flow]).rpartition(".")
    game: Game[Any] = getattr(import_module(f"splitdice.games.{module}"), name)(rules)
    return game


def part_of(rules: Rules, move: str) -> Rules:
    """The rules as a game of that one move, over the same tracks."""
    own = rules.moves[move]
    if move in rules.used:
        game = rules.used[move]
        gated = replace(game.move(), test=own.test, other=own.other)
        return replace(game, moves={gated.name: gated}, turns=rules.turns, ends=rules.ends)
    return replace(rules, flow=own.flow, moves={move: own}, used={})


def _with_named_steps(rules: Rules, origin: str) -> Rules:
    """A procedure, or the name of a former flow, stands for the steps of a built-in game."""
    if rules.procedure == "plain" and all(move.flow in FLOWS for move in rules.moves.values()):
        return rules
    from splitdice.games.procedures import PROCEDURES
    from splitdice.migrate.flows import FORMER_FLOWS
    from splitdice.rulebook.grafting import Graft

    for name, move in rules.moves.items():
        if named := PROCEDURES.get(rules.procedure) or FORMER_FLOWS.get(move.flow):
            model, played = named
            rules = played(Graft.of(rules, name, builtin_source(model), origin))
    return rules


def _fitted_to_flow(rules: Rules, name: str, origin: str) -> Rules:
    """The rules once a move has been checked against its flow, and has what that adds to it."""
    move = rules.moves[name]
    flow_key = "flow" if move.flow == rules.flow else f"moves.{name}.flow"
    if move.flow not in FLOWS:
        raise RulesError(unknown("flow", move.flow, FLOWS), origin, flow_key)
    if rules.turns or not move.is_one_roll or move.test.fixed != 1:
        problem = "This flow has an order of play of its own, with no turns, steps, hands or if."
        raise RulesError(problem, origin, flow_key)
    game = game_for(part_of(rules, name))
    if len(rules.moves) > 1 and game.cannot_be_a_move:
        problem = f"This flow cannot stand beside other moves: {game.cannot_be_a_move}."
        raise RulesError(problem, origin, flow_key)
    for key, problem in game.mistakes():
        raise RulesError(problem, origin, key)
    if name in rules.used:
        return rules
    ignored = tuple(game.ignored(move))
    for key, problem in ignored if rules.format > 1 else ():
        raise RulesError(f"{problem} Remove this key.", origin, f"moves.{name}.{key}")
    return replace(rules, moves=rules.moves | {name: game.adapted(move)}, ignored=ignored)


def _borrowed(game_id: str, settings: Mapping[str, SettingValue], copy: str | None = None) -> Rules:
    rules = rules_from(copy or builtin_source(folded(game_id)), folded(game_id), settings)
    if reason := game_for(rules).cannot_be_a_move:
        raise RulesError(f"{rules.title} cannot be a move of another game: {reason}.")
    return rules


def _names_a_file(game: str) -> bool:
    try:
        return any(mark in game for mark in "./\\") or Path(game).is_file()
    except (OSError, ValueError):
        return False
