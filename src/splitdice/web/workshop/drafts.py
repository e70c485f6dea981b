"""A rules file under edit: the form's changes made to its text, and its first mistake."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from tomlkit.exceptions import TOMLKitError

from splitdice.errors import RulesError, UnreadableError
from splitdice.rulebook.files import plain_lines
from splitdice.rulebook.fitting import schema_key
from splitdice.text import folded, quoted
from splitdice.web.sent_rules import house_rules
from splitdice.web.workshop import toml_text
from splitdice.web.workshop.messages import Change, Draft, Mistake
from splitdice.web.workshop.outline import Outline
from splitdice.web.workshop.toml_text import Path

_SCORING = ("score", "per_die", "per_pip", "per_hit")
_ENDS = ("at_min", "at_max")


def reviewed(source: str) -> Draft:
    source, outline = plain_lines(source), None
    try:
        outline = Outline(source)
        house_rules(source)
    except RulesError as error:
        line = _line_of(source, outline, error.key) if outline else error.line
        mistake = Mistake(error.problem, error.key, line)
        return Draft(source, outline.file if outline else None, mistake)
    return Draft(source, outline.file, None)


def changed(source: str, changes: Iterable[Change]) -> str:
    """`source` with the changes made. The result is valid TOML, but may not be valid rules."""
    source = plain_lines(source)
    outline = Outline(source)
    for change in changes:
        try:
            for path, value in _steps(outline, change):
                source = _with(source, outline, path, value)
                outline = Outline(source)
        except (RulesError, TOMLKitError, LookupError, TypeError, AttributeError, RecursionError):
            key = quoted(".".join(map(str, change.path)))
            raise UnreadableError(f"{key} cannot be set to that here. Edit it as TOML.") from None
    return source


def _with(source: str, outline: Outline, path: Path, value: object) -> str:
    if value is None:
        return source if outline.at(path) is None else toml_text.without(source, path)
    layer = next((layer for layer in outline.layers[1:] if path[:3] == layer), ())
    section, *below = path[len(layer) :]
    depth = 2 if schema_key(str(section)) in ("tracks", "bands") else 1
    if not isinstance(value, dict) and len(below) < depth:
        depth = len(below)
    return toml_text.with_value(source, path, value, len(layer) + depth)


def _steps(outline: Outline, change: Change) -> Iterator[tuple[Path, object]]:
    """The change as places in the file and their values, with all that must follow from it."""
    path, value = outline.place(change.path), change.value
    now = outline.at(path)
    is_reference = isinstance(now, str) and re.fullmatch(r"-?\$.+", now.strip())
    if is_reference and type(value) is int and not change.detach:
        sign, _, name = now.strip().partition("$")
        if name in outline.file.get("settings", {}):
            yield _default(outline, name, -value if sign else value)
            return
    match change.path:
        case ("settings", str(name), "default"):
            yield _default(outline, name, value)
            return
        case ("tracks", str(name)) if value is None:
            for end in _ENDS:
                yield from _ending_renamed(outline, name, end, None)
            yield from ((mention, None) for mention in _mentions(outline, name))
        case ("tracks", str(name), str(end)) if end in _ENDS:
            yield from _ending_renamed(outline, name, end, value)
        case ("tracks", str(name), str(end), "text") if end in _ENDS:
            path = outline.place(("endings", outline.file["tracks"][name][end]))
        case ("score",) if value is None:
            yield from ((outline.find((*layer, "score"))[0], None) for layer in outline.layers)
    yield path, value


def _default(outline: Outline, name: str, value: object) -> tuple[Path, object]:
    setting, _ = outline.find(("settings", name))
    now = outline.at(setting)
    if isinstance(now, dict):
        return outline.find((*setting, "default"))[0], value
    return setting, {"default": value, "choices": now} if isinstance(now, list) else value


def _mentions(outline: Outline, track: str) -> Iterator[Path]:
    """Every place that defines or moves a track, in every variant."""
    for layer in [(), *outline.variants()]:
        yield outline.find((*layer, "tracks", track))[0]
        for table in _SCORING:
            path, _ = outline.find((*layer, table))
            yield from _keys_named(outline.at(path), path, track, depth=1)


def _keys_named(node: Any, path: Path, name: str, depth: int) -> Iterator[Path]:
    if isinstance(node, list):
        for place, entry in enumerate(node):
            yield from _keys_named(entry, (*path, place), name, depth)
    elif isinstance(node, dict):
        for key, entry in node.items():
            if depth:
                yield from _keys_named(entry, (*path, key), name, depth - 1)
            elif folded(key) == folded(name):
                yield *path, key


def _ending_renamed(
    outline: Outline, track: str, end: str, new: object
) -> Iterator[tuple[Path, object]]:
    """An ending's text goes with its name, unless another track still brings that ending."""
    tracks = outline.file.get("tracks", {})
    old = tracks.get(track, {}).get(end)
    if not isinstance(old, str) or folded(old) == folded(str(new)):
        return
    place = outline.place(("endings", old))
    if (text := outline.at(place)) is None:
        return
    uses = [folded(str(one.get(side))) for one in tracks.values() for side in _ENDS]
    if isinstance(new, str) and outline.at(renamed := outline.place(("endings", new))) is None:
        yield renamed, text
    if uses.count(folded(old)) == 1:
        yield place, None


def _line_of(source: str, outline: Outline, key: str) -> int | None:
    """The line nearest to a mistake's key, such as `bands[2].to`."""
    steps = re.findall(r"\[(\d+)\]|([^.\[]+)", key)
    if not steps:
        return None
    path = outline.place(tuple(int(place) - 1 if place else name for place, name in steps))
    found = toml_text.statements(source)
    for depth in range(len(path), 0, -1):
        for statement in found:
            if statement.path[:depth] == path[:depth]:
                return source.count("\n", 0, statement.start) + 1
    return None
