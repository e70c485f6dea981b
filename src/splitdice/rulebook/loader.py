"""From the text of a rules file to `Rules`."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from msgspec.structs import asdict, replace

from splitdice import limits
from splitdice.errors import RulesError, SplitdiceError
from splitdice.rulebook import format1
from splitdice.rulebook.aims import own_aim
from splitdice.rulebook.borrowing import BUILT_IN, built_in_copies
from splitdice.rulebook.compiling.faces import compile_hands, symbols_in
from splitdice.rulebook.compiling.move import Hands, compile_moves
from splitdice.rulebook.expressions.tree import call
from splitdice.rulebook.files import parse_toml, plain_lines
from splitdice.rulebook.fitting import Fitter, schema_key
from splitdice.rulebook.format1 import Format1
from splitdice.rulebook.format2 import Format2, MoveRule, OutcomeRule
from splitdice.rulebook.moves import Move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import FORMAT, GameFile, SettingValue, Track
from splitdice.rulebook.settings import (
    chosen_values,
    declared_settings,
    standard_settings,
    with_seven,
    with_values,
    with_variants,
)
from splitdice.rulebook.validation import validate
from splitdice.text import folded, listed, unknown

Borrow: TypeAlias = Callable[..., Rules]
"""Finds the rules that a move uses, from their id, their settings and any copy of their text."""
_BESIDE_USE = ("label", "text", "test", "use", "settings")


def parse_rules(
    source: str,
    game_id: str,
    chosen: Mapping[str, SettingValue] | None,
    origin: str,
    borrow: Borrow,
) -> Rules:
    """The rules in `source` under the `chosen` settings. Errors call the file `origin`."""
    chosen, source = chosen or {}, plain_lines(source)
    written, fitter = read_as_written(source, chosen, origin)
    own = {name: _completed(name, track, fitter) for name, track in written.tracks.items()}
    written = replace(written, tracks=own, endings=_respelled(written))
    used = _used_games(written, source, borrow, fitter) if isinstance(written, Format2) else {}
    for borrowed in (name for rules in used.values() for name in rules.tracks if name not in own):
        for name in (name for name in own if schema_key(name) == schema_key(borrowed)):
            fitter.refuse(
                f"tracks.{name}", f"To share it with the game that is used, spell it {borrowed}."
            )
    file = _with_borrowed_tracks(written, used)
    validate(file, fitter)
    order: dict[str, Any] = {}
    if isinstance(written, Format1):
        rule = format1.as_move(written, fitter)
        moves, hands = compile_moves({format1.MOVE: rule}, file, {}, (), fitter)
    else:
        symbols = symbols_in(written, fitter)
        moves, hands = _moves(written, file, used, symbols, fitter)
        if written.players.min > written.players.max:
            fitter.refuse("players.min", "It must not be above max. Lower it.")
        if written.outcome != OutcomeRule() and written.ends != "first":
            fitter.refuse(
                "outcome", 'It is for a game with ends = "first". Add that, or remove this.'
            )
        order = {key: getattr(written, key) for key in ("turns", "ends", "outcome", "players")}
        order["symbols"] = symbols

    own_moves = {name: move for name, move in moves.items() if name not in used}
    standard = standard_settings(file, own_moves)
    if used:
        standard.pop("procedure", None)
    if file.procedure != "plain" and "procedure" not in standard:
        needs = "the split flow, two red and two blue dice, and a keep of two"
        fitter.refuse("procedure", f"It needs {needs}.")
    settings = file.settings | standard
    known = {schema_key(name) for name in settings}
    for name in chosen:
        if schema_key(name) not in known:
            raise RulesError(unknown("setting", name, settings), origin)
    values = chosen_values(settings, chosen)
    seven = values.get("seven", "edge")
    settled: dict[str, Any] = {
        "settings": settings,
        "procedure": values.get("procedure", file.procedure),
        "manual": with_values(file.manual, values),
        "moves": moves | {name: with_seven(move, seven) for name, move in own_moves.items()},
        "hands": hands,
        "used": {name: replace(one, tracks=file.tracks, hands=hands) for name, one in used.items()},
        **order,
    }
    rules = Rules(**asdict(file) | settled, id=game_id, source=source, values=values)
    try:
        own_aim(rules)
    except SplitdiceError as error:
        fitter.refuse("aim", str(error))
    return rules


def read_as_written(
    source: str, chosen: Mapping[str, SettingValue], origin: str
) -> tuple[Format1 | Format2, Fitter]:
    """The file fitted to its format's schema, with the variants that its settings bring in."""
    document = parse_toml(plain_lines(source), origin)
    spelling = {schema_key(key): key for key in document}
    version = check_format(document.get(spelling.get("format", "format")), FORMAT, origin)
    _check_keys_suit_format(set(spelling), version, Fitter(origin))
    when = document.pop(spelling.get("when", "when"), {})
    declared = declared_settings(
        document.pop(spelling.get("settings", "settings"), {}), Fitter(origin)
    )
    document.pop(spelling.get(BUILT_IN, BUILT_IN), None)
    fitter = Fitter(origin, chosen_values(declared, chosen))
    document = with_variants(document, when, declared, fitter)
    file: Format1 | Format2
    if version == 1:
        file = fitter.build(document, Format1)
        file = replace(file, bands=format1.closed(file.bands, fitter))
    else:
        file = fitter.build(document, Format2)
    return replace(file, settings=declared), fitter


def check_format(written: object, newest: int, origin: str) -> int:
    """The file's format. It must have one, and not from a later release."""
    if written is None:
        raise RulesError(f"This key is missing. Start with format = {newest}.", origin, "format")
    version = Fitter(origin).build(written, int, "format")
    if not 1 <= version <= newest:
        fix = "Upgrade splitdice" if version > newest else f"Write format = {newest}"
        problem = (
            f"This is format {version}, but this splitdice reads up to format {newest}. {fix}."
        )
        raise RulesError(problem, origin, "format")
    return version


def _completed(name: str, track: Track, fitter: Fitter) -> Track:
    """`track` with every stage placed and named, and with its colour if its key is one."""
    stages, key = track.stages, f"tracks.{name}.stages"
    spaced = stages.every is not None or stages.count is not None
    if bool(stages.at) + bool(stages.past) + spaced > 1:
        fitter.refuse(key, "Place the stages one way only: at, past, or every with count.")
    at = stages.at or tuple(value + 1 for value in stages.past)
    if spaced:
        if stages.every is None or stages.count is None:
            fitter.refuse(key, "Give both every and count.")
        at = tuple(stages.every * step for step in range(1, stages.count + 1))
    if len(at) > limits.STAGES or max(at, default=0) > limits.NUMBER:
        fitter.refuse(key, f"The limit is {limits.STAGES} stages, none past {limits.NUMBER:,}.")
    numbered = tuple(f"Stage {n}" for n in range(len(stages.names) + 1, len(at) + 1))
    stages = replace(stages, at=at, past=(), names=(stages.names + numbered)[: len(at)])
    top = at[-1] if track.max is None and track.at_max and at else track.max
    colour = track.colour or (name if name in ("red", "blue") else None)
    return replace(track, stages=stages, max=top, colour=colour)


def _check_keys_suit_format(keys: set[str], version: int, fitter: Fitter) -> None:
    first, second = set(Format1.__struct_fields__), set(Format2.__struct_fields__)
    for key in sorted(keys & (second - first if version == 1 else first - second)):
        fix = "Write format = 2" if version == 1 else "Put it under [moves.NAME]"
        fitter.refuse(key, f"Format {version} has no such key at the top of the file. {fix}.")


def _respelled(file: GameFile) -> dict[str, str]:
    """The text of each ending, under the letter case that a track gives its name."""
    names = {
        folded(name): name for t in file.tracks.values() for name in (t.at_min, t.at_max) if name
    }
    same = {names.get(folded(name), name): text for name, text in file.endings.items()}
    return same if len(same) == len(file.endings) else file.endings


def _used_games(file: Format2, source: str, borrow: Borrow, fitter: Fitter) -> dict[str, Rules]:
    used = {}
    copies = built_in_copies(source, fitter) if any(r.use for r in file.moves.values()) else {}
    for name, rule in file.moves.items():
        key = f"moves.{name}"
        if rule.use is None:
            if rule.settings:
                fitter.refuse(f"{key}.settings", "Only a move with use has settings of its own.")
            continue
        bare = asdict(MoveRule())
        if others := [k for k, v in asdict(rule).items() if v != bare[k] and k not in _BESIDE_USE]:
            fitter.refuse(key, f"With use, the game brings its own rules. Remove {listed(others)}.")
        settings = {
            setting: fitter.setting_or_value(value, f"{key}.settings.{setting}")
            for setting, value in rule.settings.items()
        }
        copy = [copies[folded(rule.use)]] if folded(rule.use) in copies else []
        try:
            used[name] = game = borrow(rule.use, settings, *copy)
        except SplitdiceError as error:
            fitter.refuse(f"{key}.use", getattr(error, "problem", str(error)))
        if len(game.moves) > 1 or game.used:
            problem = f"{game.title} has several moves. Start from it, and add the others to it."
            fitter.refuse(f"{key}.use", problem)
    return used


def _with_borrowed_tracks(file: GameFile, used: Mapping[str, Rules]) -> GameFile:
    """What all formats share, with the tracks, endings and fields that used games bring along."""
    tracks, endings = dict(file.tracks), dict(file.endings)
    sheet = dict(file.sheet)
    for rules in used.values():
        sheet |= {name: field for name, field in rules.sheet.items() if name not in sheet}
        for name, track in rules.tracks.items():
            if name not in tracks:
                tracks[name] = track
                brought = (ending for _, ending in track.endings if ending in rules.endings)
                endings = {ending: rules.endings[ending] for ending in brought} | endings
    common = {field: getattr(file, field) for field in GameFile.__struct_fields__}
    return replace(GameFile(**common), tracks=tracks, endings=endings, sheet=sheet)


def _moves(
    file: Format2,
    whole: GameFile,
    used: Mapping[str, Rules],
    symbols: tuple[str, ...],
    fitter: Fitter,
) -> tuple[dict[str, Move], Hands]:
    if not 1 <= len(file.moves) <= limits.MOVES:
        fitter.refuse("moves", f"A game has 1 to {limits.MOVES} moves, each under [moves.NAME].")
    if len({schema_key(name) for name in file.moves}) < len(file.moves):
        fitter.refuse("moves", "Two moves have the same name but for letter case. Rename one.")
    brought = {name: hand for game in used.values() for name, hand in game.hands.items()}
    hands = brought | compile_hands(file, whole.tracks, fitter)
    moves, hands = compile_moves(file.moves, whole, hands, symbols, fitter)
    for name, game in used.items():
        own, theirs = moves[name], game.move()
        moves[name] = replace(
            theirs,
            name=name,
            label=own.label,
            text=own.text or game.premise,
            test=call("and", own.test, theirs.test),
            other=theirs.other or own.other,
        )
    return moves, hands
