"""The id of every prompt and tool that the source or a shipped game can put to a seat."""

import ast
import re
from pathlib import Path

import splitdice
from splitdice.engine import prompts
from splitdice.games.catalogue import GAME_IDS, load_rules
from splitdice.games.gallery import GALLERY

SOURCE = Path(splitdice.__file__).parent
KINDS = {kind.__name__ for kind in prompts.AnyPrompt.__args__}


def bare(prompt_id):
    """Less its move, its character and its number."""
    return re.sub(r".*\.|-[0-9a-f]{24}$|[-@]\d+", "", prompt_id)


def written_in_source():
    """The ids that are spelled out where a prompt is made."""
    files = (
        path for part in ("engine", "games", "table") for path in (SOURCE / part).rglob("*.py")
    )
    nodes = [node for path in files for node in ast.walk(ast.parse(path.read_bytes()))]
    makers = _makers(nodes)
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        named = {one.arg: one.value for one in call.keywords}
        if "then" in named or getattr(call.func, "id", None) in makers:
            match [named["id"]] if "id" in named else call.args:
                case [ast.Constant(str(text)) | ast.JoinedStr([ast.Constant(text), *_]), *_]:
                    yield from filter(None, [text.rstrip("-")])


def _makers(nodes):
    """The kinds of prompt, the functions that make one from an id, and their partials."""
    found = set(KINDS)
    for node in nodes:
        match node:
            case ast.FunctionDef(args=ast.arguments(args=[ast.arg("id"), *_]), returns=ast.Name()):
                found |= {node.name} if node.returns.id in KINDS else set()
    for node in nodes * 2:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("partial"), [ast.Name(maker), *_])):
                found |= {name} if maker in found else set()
    return found


def written_in_rules():
    for rules in map(load_rules, (*GAME_IDS, *GALLERY)):
        for move in rules.moves.values():
            steps = (*move.every_step, *(action.step for action in move.actions))
            yield from (step.prompt for step in steps if step.prompt)
