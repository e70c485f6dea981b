"""Whole moves: their steps in order, and what the file's hands can come to hold."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from msgspec.structs import asdict, replace

from splitdice import limits
from splitdice.dice.faces import Face
from splitdice.rulebook.compiling.actions import compile_action
from splitdice.rulebook.compiling.faces import check_labels
from splitdice.rulebook.compiling.keys import NAME_FIX, Keys, is_a_name
from splitdice.rulebook.compiling.step import compile_step
from splitdice.rulebook.expressions.functions import Span, either
from splitdice.rulebook.expressions.tree import ONE, ZERO
from splitdice.rulebook.fitting import Fitter, schema_key
from splitdice.rulebook.format2 import MoveRule, RollRule
from splitdice.rulebook.moves import OTHER, Action, Hand, Move, title_of
from splitdice.rulebook.schema import GameFile
from splitdice.rulebook.step_names import KINDS, MoveNames
from splitdice.text import listed, quoted

Hands: TypeAlias = dict[str, Hand]
_OF_A_WHOLE_MOVE = ("label", "text", "test")
ANY_FACE = limits.NUMBER * (1 + limits.EXPLOSIONS)
_WIDENINGS = 3


def compile_moves(
    rules: Mapping[str, MoveRule],
    file: GameFile,
    hands: Hands,
    symbols: tuple[str, ...],
    fitter: Fitter,
) -> tuple[dict[str, Move], Hands]:
    """A hand may be given the dice of any move, which may be rolled from what hands hold. So the
    moves are compiled again until the bounds on faces stand still."""
    for tries in range(1, _WIDENINGS + 2):
        each = {n: MoveNames(fitter.settings, file.tracks, hands, symbols) for n in rules}
        moves = {name: _move(name, rule, file, each[name], fitter) for name, rule in rules.items()}
        seen = [span for names in each.values() for span in names.faces]
        wider = _holding(hands, seen)
        if wider == hands:
            break
        hands = wider if tries < _WIDENINGS else _holding(hands, [Span(-ANY_FACE, ANY_FACE)])
    check_labels(_faces(moves.values(), hands), "", fitter)
    return moves, hands


def _holding(hands: Hands, faces: list[Span]) -> Hands:
    spans = [*faces, *(hand.faces for hand in hands.values())]
    return {
        name: replace(hand, faces=Span(*either(*spans)[:2], 0, hand.max))
        for name, hand in hands.items()
    }


def _faces(moves: Iterable[Move], hands: Hands) -> Iterator[int]:
    yield from (face for hand in hands.values() for face in hand.start)
    groups = (group for move in moves for step in move.every_step for group in step.groups)
    yield from (face.value for group in groups for face in group.faces if face.op == "constant")


def _move(name: str, rule: MoveRule, file: GameFile, names: MoveNames, fitter: Fitter) -> Move:
    home = "" if file.format == 1 else f"moves.{name}."
    if rule.steps:
        keys = Keys(file, fitter, home, names.before())
        move = _of_steps(keys, name, rule, names)
    else:
        keys = Keys(file, fitter, home, names.before(rule.by))
        move = compile_step(keys, name, rule)
        names.add_step(move, keys.names, is_whole=True)
    if rule.again is not None:
        move = replace(move, again=replace(keys, names=names.after()).number(rule.again, "again"))
    if sum(expr.terms for expr in move.expressions()) > limits.MOVE_TERMS:
        keys.refuse("effects", f"A move's expressions have at most {limits.MOVE_TERMS:,} parts.")
    has_other = _has_a_counterpart(move, file)
    if rule.other and not has_other:
        keys.refuse("other", 'Nobody else has a part in this move. Remove it, or use by = "other".')
    move = replace(
        move,
        flow=rule.flow or file.flow,
        other=(rule.other or "picked") if has_other else None,
        is_one_roll=not has_other and _is_one_roll(move),
        party=rule.party,
        opposed=rule.opposed,
        actions=tuple(_actions(keys, rule, names)),
    )
    for key, problem in _mistakes(move, file):
        keys.refuse(key, problem)
    return move


def _actions(keys: Keys, rule: MoveRule, of_the_move: MoveNames) -> Iterator[Action]:
    if len(rule.actions) > limits.MOVES:
        keys.refuse("actions", f"There are {len(rule.actions)}, and the limit is {limits.MOVES}.")
    for name, written in rule.actions.items():
        home = f"{keys.home}actions.{name}."
        inner = Keys(keys.file, keys.fitter, home, of_the_move.apart(), is_an_action=True)
        action = compile_action(inner, name, written, rule)
        if _has_a_counterpart(action.step, keys.file):
            inner.refuse("effects", "An action has no counterpart. Make it a move.")
        yield action


def _mistakes(move: Move, file: GameFile) -> Iterator[tuple[str, str]]:
    for key in ("party", "opposed", "actions"):
        if getattr(move, key) and move.flow != "split":
            yield key, f"The {move.flow} flow has an order of play of its own. Remove one."
    for key in ("party", "opposed", "settable"):
        if getattr(move, key) and not move.is_one_roll:
            needs = "a move of one roll, with no steps, hands, options or counterpart"
            yield "actions" if key == "settable" else key, f"This needs {needs}."
    if move.party and (move.opposed or move.inputs):
        yield "party", "The party's roll has no inputs, and nobody opposes it."
    for name in (*move.tracks_changed, *move.tracks_read) if move.party else ():
        if not file.tracks[name].shared:
            yield "party", f"The party has no track {name}. Share it, or use an action."
    for one in (one for step in move.every_step for one in step.inputs if one.hidden):
        if one.name not in move.settable:
            yield (
                f"inputs.{one.name}.hidden",
                "Nothing would ask for it. Add an action that sets it.",
            )


def _of_steps(keys: Keys, name: str, rule: MoveRule, names: MoveNames) -> Move:
    bare = asdict(RollRule())
    if own := [k for k in bare if k not in _OF_A_WHOLE_MOVE and getattr(rule, k) != bare[k]]:
        keys.refuse(own[0], f"This move has steps. Put {listed(own)} in one of them.")
    if len(rule.steps) > limits.STEPS:
        keys.refuse("steps", f"There are {len(rule.steps)}, and the limit is {limits.STEPS}.")
    test, title = keys.optional(rule.test, "if") or ONE, rule.label or title_of(name)
    steps: list[Move] = []
    names.expect_steps(step.name for step in rule.steps if step.name)
    for number, written in enumerate(rule.steps, 1):
        home = f"{keys.home}steps[{number}]."
        inner = Keys(keys.file, keys.fitter, home, names.before(written.by))
        _check_step_name(inner, written.name, [step.name for step in steps])
        step = compile_step(inner, written.name or "", written)
        label = step.label or (title_of(step.name) if step.name else title)
        steps.append(replace(step, label=label, is_one_roll=False))
        names.add_step(steps[-1], inner.names)
    return Move(
        name=name,
        label=rule.label,
        text=rule.text,
        test=test,
        groups=(),
        total=ZERO,
        steps=tuple(steps),
    )


def _check_step_name(keys: Keys, name: str | None, earlier: list[str]) -> None:
    if name is None:
        return
    if not is_a_name(name):
        keys.refuse("name", f"{quoted(name)} cannot be a name. {NAME_FIX}")
    if schema_key(name) in KINDS:
        keys.refuse("name", f"{quoted(name)} already has a meaning. Pick another name.")
    if schema_key(name) in map(schema_key, earlier):
        keys.refuse("name", f"An earlier step is called {quoted(name)}. Rename one.")


def _has_a_counterpart(move: Move, file: GameFile) -> bool:
    effects = [effect for step in move.every_step for effect in step.effects]
    changed = (name for one in effects for way in (*one.ways, one.puts) for name, _ in way)
    expressions = (*move.expressions(), *move.worded_expressions())
    read = (name for expr in expressions for name in expr.names)
    return any(step.by in ("other", "both") for step in move.every_step) or any(
        name.startswith(OTHER) and name not in file.tracks for name in (*changed, *read)
    )


def _is_one_roll(move: Move) -> bool:
    read = (name for expr in move.expressions() for name in expr.names)
    return bool(move.groups) and not (
        move.by != "self"
        or move.require
        or move.hands_changed
        or (move.reroll and move.reroll.most)
        or any(one.options for one in move.inputs)
        or any(g.take or any(isinstance(f.value, Face) for f in g.faces) for g in move.groups)
        or any(name.startswith(("hand.", "picked.")) for name in read)
    )
