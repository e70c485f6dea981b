"""One thing that a designer should know about rules that are valid."""

from dataclasses import dataclass

from splitdice.rulebook.moves import Move
from splitdice.rulebook.rules import Rules


@dataclass(frozen=True)
class Finding:
    kind: str
    """`unreachable`, `dodge`, `endless`, `lopsided`, `long`, `band`, `choice`, `reroll`, `unused`,
    `ignored` or `skipped`."""
    text: str
    move: str = ""
    """The move that it is about, if it is about one."""
    key: str = ""
    """Where to look in the file, such as `moves.risk.reroll`."""


def of_move(rules: Rules, move: Move, kind: str, key: str, text: str) -> Finding:
    """A finding about one part of a move, which it names if there are others."""
    text = f"{move.title}: {text[0].lower()}{text[1:]}" if len(rules.moves) > 1 else text
    path = ("moves", move.name, key) if rules.format > 1 else (key,)
    return Finding(kind, text, move.name, ".".join(filter(None, path)))
