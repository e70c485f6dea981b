"""A designer's own words for a question, an option or a line of the journal."""

import re

from splitdice.rulebook.compiling.keys import Keys
from splitdice.rulebook.expressions.tree import Expr
from splitdice.rulebook.moves import Blank, Wording
from splitdice.text import folded

_BLANK = re.compile(r"\{([^{}|]*)(?:\|([^{}]*))?\}")
_OF_THE_TABLE = ("name", "mover", "other", "changes", "round", "forces.red", "forces.blue")


def compile_wording(keys: Keys, text: str, key: str) -> Wording:
    if not text:
        return ()
    parts: list[str | Blank] = []
    pieces = _BLANK.split(text)
    for words, inside, noun in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        parts += [words, Blank(_what(keys, inside, key), (noun or "").strip())]
    parts.append(pieces[-1])
    if any(isinstance(part, str) and set(part) & set("{}") for part in parts):
        keys.refuse(key, "Its braces do not match. Write a blank as {total} or {total|point}.")
    return tuple(filter(None, parts))


def _what(keys: Keys, inside: str, key: str) -> Expr | str:
    kind, _, rest = folded(inside).partition(".")
    if kind in ("label", "now"):
        return f"{kind}.{keys.track(rest, key)}"
    if kind == "picked":
        return f"picked.{keys.parsed(f'input.{rest}', key, None).value.removeprefix('input.')}"
    return folded(inside) if folded(inside) in _OF_THE_TABLE else keys.parsed(inside, key, None)
