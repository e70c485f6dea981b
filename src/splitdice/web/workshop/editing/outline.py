"""A rules file as the form sees it: valid or not, with its `$` references left in."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from splitdice.dice.leans import LEANS
from splitdice.errors import RulesError
from splitdice.rulebook.files import parse_toml
from splitdice.rulebook.fitting import Fitter, Kind, field_kind, schema_key, struct_keys
from splitdice.rulebook.format1 import Format1
from splitdice.rulebook.format2 import Format2
from splitdice.rulebook.schema import Setting
from splitdice.rulebook.settings import overlaid, setting_table
from splitdice.service.sent_rules import ORIGIN
from splitdice.text import folded
from splitdice.web.workshop.editing.toml_text import Path

_LARGEST_EXACT = 2**53


class Outline:
    def __init__(self, source: str) -> None:
        self.written = parse_toml(source, ORIGIN)
        self.format = 2 if str(self.at(self.find(("format",))[0])).strip() == "2" else 1
        self.layers: list[Path] = [()]
        """Where the rules lie: in the file itself, and then in each `[when]` table that applies."""
        self.file = self.fitted(())
        when, _ = self.find(("when",))
        for name, setting in self.file.get("settings", {}).items():
            layer, found = self.find((*when, name, str(setting["default"])))
            if found == len(layer):
                self.layers.append(layer)
        self.layers.sort(key=[(), *self.variants()].index)
        for layer in self.layers[1:]:
            self.file = overlaid(self.file, self.fitted(layer))

    def fitted(self, layer: Path) -> dict[str, Any]:
        """The file itself or one variant, with keys as the schema spells them."""
        kind = Kind(Format2 if self.format == 2 else Format1)
        return _Forgiving(ORIGIN).sketch(self.at(layer), kind) or {}

    def variants(self) -> Iterator[Path]:
        """Every `[when.SETTING.VALUE]` table, whether it applies or not."""
        when, _ = self.find(("when",))
        for name in self._keys(when):
            yield from ((*when, name, value) for value in self._keys((*when, name)))

    def layer_of(self, place: Path) -> Path:
        """The variant that a place lies in, or the file itself."""
        return next((one for one in self.variants() if place[: len(one)] == one), ())

    def find(self, path: Path) -> tuple[Path, int]:
        """`path` as the file spells it, and how many of its steps exist."""
        for depth, step in enumerate(path):
            if isinstance(step, int):
                entries = self.at(path[:depth])
                if not isinstance(entries, list) or step >= len(entries):
                    return path, depth
            elif step not in (keys := self._keys(path[:depth])):
                alike = [key for key in keys if self._is_alike(key, step, path[:depth])]
                if not alike and "." in step and step.partition(".")[0] in keys:
                    # TOML reads `other.hp = 1` as a table within a table.
                    return self.find((*path[:depth], *step.split(".", 1), *path[depth + 1 :]))
                if not alike:
                    return path, depth
                path = (*path[:depth], alike[0], *path[depth + 1 :])
        return path, len(path)

    def place(self, path: Path) -> Path:
        """Where in the file the value that the form shows for `path` is, or would go."""
        whole = laid_whole(path)

        def claim(layer: Path) -> tuple[int, int]:
            depth, order = self.find((*layer, *path))[1] - len(layer), self.layers.index(layer)
            return (whole, order) if depth >= whole else (depth, -order)

        return self.find((*max(self.layers, key=claim), *path))[0]

    def at(self, path: Path) -> Any:
        """What is written at a path that is spelled as the file spells it, or None."""
        return value_at(self.written, path)

    def matching(self, *pattern: str | int) -> Iterator[Path]:
        """The places that fit a path with `*` for any step, in the file and in every variant."""
        for layer in [(), *self.variants()]:
            yield from self.below(layer, *pattern)

    def below(self, path: Path, *pattern: str | int) -> Iterator[Path]:
        if not pattern:
            yield path
        elif pattern[0] == "*":
            node = self.at(path)
            for step in range(len(node)) if isinstance(node, list) else self._keys(path):
                yield from self.below((*path, step), *pattern[1:])
        elif (found := self.find((*path, pattern[0])))[1] > len(path):
            yield from self.below(found[0], *pattern[1:])

    def _keys(self, path: Path) -> list[str]:
        return list(table) if isinstance(table := self.at(path), dict) else []

    def _is_alike(self, written: str, wanted: str, parent: Path) -> bool:
        """Any mark may join a key's words, but to format 1 `a-b` and `a_b` are different tracks."""
        tracks = parent[-1:] == ("tracks",) or any(step in LEANS for step in parent)
        exact = parent[-1:] == ("endings",) or (tracks and self.format == 1)
        spelling = folded if exact else schema_key
        return spelling(written) == spelling(wanted)


def value_at(node: Any, path: Path) -> Any:
    with suppress(LookupError, TypeError):
        for step in path:
            node = None if isinstance(node, str) else node[step]
        return node
    return None


def laid_whole(path: Path) -> int:
    """How many steps lead to what a variant replaces whole: a list, a lean's effect or a value."""
    for depth, step in enumerate(path):
        if isinstance(step, int) or step in LEANS:
            return depth + (step in LEANS)
    return len(path)


class _Forgiving(Fitter, frozen=True):
    """The loader's own fitting, going on past each mistake. A wrong word or number stays as it is
    written, for the form to show, and whatever has the wrong shape is left out."""

    def sketch(self, value: object, kind: Kind) -> Any:
        return self._fit(value, kind, "")

    def _fit(self, value: object, kind: Kind, key: str) -> Any:
        try:
            fitted = super()._fit(
                setting_table(value) if kind.type is Setting else value, kind, key
            )
        except RulesError:
            return None if kind.written_as in (dict, list) else _shown(value)
        if isinstance(fitted, tuple):
            return list(fitted)
        if isinstance(fitted, dict):
            given = {name: entry for name, entry in fitted.items() if entry is not None}
            return _in_full(given) if kind.type is Setting else given
        return "none" if fitted is None and folded(str(value)) == "none" else fitted

    def _check_length(self, length: int, key: str) -> None:
        """What is too long is still shown, so that it can be shortened."""

    def _struct(self, table: dict[str, object], struct: type[Struct], key: str) -> Any:
        known = {schema_key(name): value for name, value in table.items()}
        return {
            name: self._fit(known[name], field_kind(struct, field), key)
            for name, field in struct_keys(struct)[0].items()
            if name in known
        }


def _in_full(setting: dict[str, Any]) -> dict[str, Any]:
    choices = setting.get("choices", [])
    return {"default": next(iter(choices), None), "choices": choices, "help": None} | setting


def _shown(value: object) -> int | float | str | None:
    if isinstance(value, int | float):
        return value if abs(value) < _LARGEST_EXACT else None
    return value if isinstance(value, str) else None
