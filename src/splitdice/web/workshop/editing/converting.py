"""A format 1 file written again as format 2, with its references and variants kept."""

from typing import Any

from splitdice import limits
from splitdice.rulebook.format1 import MOVE, Format1, counted_amounts
from splitdice.rulebook.loader import read_as_written
from splitdice.rulebook.settings import overlaid
from splitdice.service.sent_rules import ORIGIN, house_rules
from splitdice.web.workshop.editing import toml_text
from splitdice.web.workshop.editing.outline import Outline

_MOVED = ("flow", "dice", "score", "per_die", "per_pip", "per_hit", "bands", "leans", "lookup")
Table = dict[str, Any]


def as_format_2(source: str) -> str:
    """The same game, with its roll as a move. It must have no mistake."""
    house_rules(source)
    outline = Outline(source)
    file = outline.fitted(())
    moves = {}
    for layer in [(), *outline.variants()]:
        own = outline.fitted(layer)
        if not layer or own.keys() & _MOVED:
            chosen = {str(layer[1]): str(layer[2])} if layer else {}
            closed, _ = read_as_written(source, chosen, ORIGIN)
            assert isinstance(closed, Format1)
            moves[layer] = _move(overlaid(file, own), closed)
    for key in _MOVED:
        for place in outline.matching(key):
            source = toml_text.without(source, place)
    for layer, move in moves.items():
        if table := _difference(moves[()], move) if layer else move:
            source = toml_text.with_value(source, (*layer, "moves", MOVE), table, len(layer) + 2)
    return toml_text.with_value(source, outline.find(("format",))[0], 2, 0)


def _move(file: Table, loaded: Format1) -> Table:
    dice = {"red": 2, "blue": 2, "keep": 2} | file.get("dice", {})
    sides = {"sides": dice["sides"]} if dice.get("sides", 6) != 6 else {}
    groups = ("plain",) if loaded.dice.plain else ("blue", "red")
    counted = counted_amounts(dice.get("hit"), dice.get("sides", 6))
    move = {
        "flow": file.get("flow") != "split" and file.get("flow"),
        "dice": {name: {"count": dice[name], **sides} for name in groups},
        "keep": dice["keep"],
        "hit": loaded.dice.hit and dice["hit"],
        "bands": _bands(file.get("bands", []), loaded),
        **{key: file.get(key) for key in ("score", "leans", "lookup")},
        "effects": [
            {"change": {track: _times(n, amount.format(force)) for track, n in changes.items()}}
            for table, amount in counted.items()
            for force, changes in file.get(table, {}).items()
            if force in groups and changes
        ],
    }
    return {key: value for key, value in move.items() if value}


def _times(factor: int | str, amount: str) -> str:
    if factor == 1:
        return amount
    return f"-{amount}" if factor == -1 else f"{factor} * {amount}"


def _bands(written: list[Table], loaded: Format1) -> list[Table]:
    """An open end met its neighbour, where in format 2 it would swallow it."""
    unplaced, bands = list(written), []
    for band in loaded.bands:
        own = unplaced.pop(next(n for n, one in enumerate(unplaced) if one["name"] == band.name))
        ends = {"from": band.low, "to": band.high}
        bands.append(
            {"name": band.name} | {k: n for k, n in ends.items() if abs(n) < limits.NUMBER} | own
        )
    return bands


def _difference(base: Table, variant: Table) -> Table:
    """What must be laid over a move to make it the variant's."""
    changed = {key: value for key, value in variant.items() if base.get(key) != value}
    if "dice" in changed:
        gone = {name: {"count": 0} for name in base["dice"]}
        changed["dice"] = gone | {
            name: {"sides": 6} | group if "sides" in base["dice"].get(name, ()) else group
            for name, group in variant["dice"].items()
        }
    return {key: [] for key in ("bands", "effects") if key in base.keys() - variant} | changed
