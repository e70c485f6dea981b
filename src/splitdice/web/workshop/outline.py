"""A rules file as the form sees it: valid or not, with its `$` references left in."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import inspect as kinds

from splitdice.dice.leans import LEANS
from splitdice.rulebook.files import parse_toml
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.format1 import Format1
from splitdice.rulebook.schema import Setting
from splitdice.rulebook.settings import overlaid
from splitdice.text import folded, whole_number
from splitdice.web.sent_rules import ORIGIN
from splitdice.web.workshop.toml_text import Path

_FILE = kinds.type_info(Format1)
_LARGEST_EXACT = 2**53


class Outline:
    def __init__(self, source: str) -> None:
        self.written = parse_toml(source, ORIGIN)
        self.layers: list[Path] = [()]
        """Where the rules lie: in the file itself, and then in each `[when]` table that applies."""
        self.file = _fitted(self.written, _FILE) or {}
        when, _ = self.find(("when",))
        for name, setting in self.file.get("settings", {}).items():
            layer, found = self.find((*when, name, str(setting.get("default"))))
            if found == len(layer):
                self.layers.append(layer)
        self.layers.sort(key=[(), *self.variants()].index)
        for layer in self.layers[1:]:
            self.file = overlaid(self.file, _fitted(self.at(layer), _FILE) or {})

    def variants(self) -> Iterator[Path]:
        """Every `[when.SETTING.VALUE]` table, whether it applies or not."""
        when, _ = self.find(("when",))
        for name in self._keys(when):
            yield from ((*when, name, value) for value in self._keys((*when, name)))

    def find(self, path: Path) -> tuple[Path, int]:
        """`path` as the file spells it, and how many of its steps exist."""
        for depth, step in enumerate(path):
            if isinstance(step, int):
                entries = self.at(path[:depth])
                if not isinstance(entries, list) or step >= len(entries):
                    return path, depth
            elif step not in (keys := self._keys(path[:depth])):
                alike = [key for key in keys if _is_alike(key, step, path[:depth])]
                if not alike:
                    return path, depth
                path = (*path[:depth], alike[0], *path[depth + 1 :])
        return path, len(path)

    def place(self, path: Path) -> Path:
        """Where in the file the value that the form shows for `path` is, or would go."""
        # A lean's effect and the list of bands are laid over whole, where other tables are merged.
        whole = {"score": 2, "bands": 1}.get(str(path[0]), len(path))

        def claim(layer: Path) -> tuple[int, int]:
            depth, order = self.find((*layer, *path))[1] - len(layer), self.layers.index(layer)
            return (whole, order) if depth >= whole else (depth, -order)

        return self.find((*max(self.layers, key=claim), *path))[0]

    def at(self, path: Path) -> Any:
        """What is written at a path that is spelled as the file spells it, or None."""
        node: Any = self.written
        with suppress(LookupError, TypeError):
            for step in path:
                node = None if isinstance(node, str) else node[step]
            return node
        return None

    def _keys(self, path: Path) -> list[str]:
        return list(table) if isinstance(table := self.at(path), dict) else []


def _is_alike(written: str, wanted: str, parent: Path) -> bool:
    """The format's own keys may be joined by any mark, but `a-b` and `a_b` are different tracks."""
    names = parent[-1:] in (("tracks",), ("endings",)) or any(step in LEANS for step in parent)
    spelling = folded if names else schema_key
    return spelling(written) == spelling(wanted)


def _fitted(value: Any, kind: kinds.Type) -> Any:
    """`value` with keys as the schema spells them, and None for whatever has the wrong shape."""
    match kind, value:
        case kinds.Metadata(type=inner), _:
            return _fitted(value, inner)
        case kinds.UnionType(types=options), _:
            return next((fit for one in options if (fit := _fitted(value, one)) is not None), None)
        case kinds.StructType(cls=cls), _ if cls is Setting:
            return _setting(value)
        case kinds.StructType(fields=fields), dict():
            types = {field.encode_name: field.type for field in fields}
            known = {schema_key(key): entry for key, entry in value.items()}
            fits = {key: _fitted(known[key], types[key]) for key in types if key in known}
            return {key: fit for key, fit in fits.items() if fit is not None}
        case kinds.DictType(key_type=key_type, value_type=value_type), dict():
            is_word = isinstance(key_type, kinds.LiteralType)
            return {
                schema_key(key).replace("_", "-") if is_word else key: fit
                for key, entry in value.items()
                if (fit := _fitted(entry, value_type)) is not None
            }
        case kinds.VarTupleType(item_type=item), list():
            return [_fitted(entry, item) for entry in value]
        case kinds.StructType() | kinds.DictType() | kinds.VarTupleType() | kinds.NoneType(), _:
            return None
        case kinds.BoolType(), _:
            return folded(str(value)) == "true"
        case kinds.IntType(), str() if (number := whole_number(value)) is not None:
            return number
    return _scalar(value)


def _scalar(value: object) -> int | float | str | None:
    if isinstance(value, int | float):
        return value if abs(value) < _LARGEST_EXACT else None
    return value if isinstance(value, str) else None


def _setting(value: object) -> dict[str, Any]:
    """A setting in full, with its default spelled out."""
    if not isinstance(value, dict):
        value = {"choices" if isinstance(value, list) else "default": value}
    given = {schema_key(key): entry for key, entry in value.items()}
    choices = given.get("choices")
    choices = list(map(_scalar, choices)) if isinstance(choices, list) else []
    default = _scalar(given.get("default", next(iter(choices), None)))
    return {"default": default, "choices": choices, "help": _scalar(given.get("help"))}
