"""Fit a parsed TOML document to a schema, forgiving what is harmless and naming what is not."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, Literal, NoReturn, TypeVar, Union

from msgspec import NODEFAULT, Struct

from splitdice import limits
from splitdice.errors import RulesError, SplitdiceError
from splitdice.text import checked, folded, quoted, unknown, whole_number

T = TypeVar("T")


class Kind:
    """An annotation, taken apart only once a file reaches it. msgspec would prepare the whole
    schema first, which takes several times as long as reading a small file."""

    def __init__(self, annotation: Any) -> None:
        self._notes = getattr(annotation, "__metadata__", ())
        bare = annotation.__origin__ if self._notes else annotation
        self.type: Any = Union if type(bare) is UnionType else getattr(bare, "__origin__", bare)
        self.args: tuple[Any, ...] = getattr(bare, "__args__", ())
        self.is_struct = isinstance(self.type, type(Struct))
        self.written_as = dict if self.is_struct else list if self.type is tuple else self.type
        self._parts: list[Kind] = []

    @property
    def parts(self) -> "list[Kind]":
        """The options of a union, or what a list or a table holds."""
        if not self._parts:
            self._parts = [Kind(arg) for arg in self.args if arg is not NoneType]
        return self._parts

    @property
    def is_scalar(self) -> bool:
        return all(one.type in (int, str) for one in (self.parts if self.type is Union else [self]))

    def bound(self, name: str, otherwise: int) -> int:
        for note in self._notes:
            if (given := getattr(note, name)) is not None:
                return int(given)
        return otherwise


class Fitter(Struct, frozen=True):
    """Fits the values of one file. `"$name"` stands for a setting wherever a number is due."""

    origin: str
    settings: Mapping[str, int | str] = {}

    def build(self, value: object, schema: type[T], key: str = "") -> T:
        built: T = self._fit(value, Kind(schema), key)
        return built

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise RulesError(problem, self.origin, key)

    def setting_or_value(self, value: int | str, key: str) -> int | str:
        """The setting that `"$name"` stands for, be it a number or a word. Else `value`."""
        if isinstance(value, int) or "$" not in value:
            return value
        word = self.settings.get(value.strip().removeprefix("$"))
        return word if isinstance(word, str) else self._setting(value.strip(), key)

    def _fit(self, value: object, kind: Kind, key: str) -> Any:
        if kind.type is Union:
            return self._either(value, kind, key)
        if kind.type is str:
            return self._text(value, kind, key)
        if kind.type is int:
            return self._number(value, kind, key)
        if kind.is_struct:
            return self._struct(self._table(value, key), kind.type, key)
        if kind.type is dict:
            return self._mapping(self._table(value, key), kind, key)
        if kind.type in (tuple, list):
            return kind.type(self._list(value, kind.parts[0], key))
        if kind.type is bool:
            return self._flag(value, key)
        return self._word(value, kind.args, key) if kind.type is Literal else value

    def _either(self, value: object, union: Kind, key: str) -> Any:
        for kind in union.parts:
            if kind.written_as is type(value):
                return self._fit(value, kind, key)
        unbounded = NoneType in union.args and isinstance(value, str) and folded(value) == "none"
        if unbounded and all(kind.type is int for kind in union.parts):
            return None
        return self._fit(value, union.parts[0], key)

    def _table(self, value: object, key: str) -> dict[str, object]:
        if not isinstance(value, dict):
            self.refuse(key, f"Write a table of keys here, not {_described(value)}.")
        self._check_length(len(value), key)
        return value

    def _struct(self, table: dict[str, object], struct: type[Struct], key: str) -> Struct:
        fields, required = struct_keys(struct)
        fitted: dict[str, object] = {}
        for written, value in table.items():
            name = written if written in fields else schema_key(written)
            if name not in fields:
                self.refuse(_below(key, written), unknown("key", written, fields))
            if fields[name] in fitted:
                self.refuse(_below(key, written), f"{quoted(name)} is given twice. Remove one.")
            fitted[fields[name]] = self._fit(
                value, field_kind(struct, fields[name]), _below(key, name)
            )
        for name in required:
            if fields[name] not in fitted:
                self.refuse(_below(key, name), f"This key is missing. Add a line for {name}.")
        return struct(**fitted)

    def _mapping(self, table: dict[str, object], kind: Kind, key: str) -> Any:
        fitted, (keys, values) = {}, kind.parts
        for written, value in _dotted(table) if values.is_scalar else table.items():
            place = _below(key, written)
            name = self._fit(written, keys, place)
            if name in fitted:
                self.refuse(place, f"{quoted(name)} is given twice. Remove one.")
            fitted[name] = self._fit(value, values, place)
        return fitted

    def _list(self, value: object, item: Kind, key: str) -> list[object]:
        if not isinstance(value, list):
            self.refuse(key, f"Write a list here, as [a, b] or [[{key}]], not {_described(value)}.")
        self._check_length(len(value), key)
        return [self._fit(entry, item, f"{key}[{n}]") for n, entry in enumerate(value, 1)]

    def _check_length(self, length: int, key: str) -> None:
        if length > limits.LIST_LENGTH:
            self.refuse(key, f"This has {length} entries, and the limit is {limits.LIST_LENGTH}.")

    def _number(self, value: object, kind: Kind, key: str) -> int:
        number = value
        if isinstance(value, str):
            number = self._setting(value.strip(), key) if "$" in value else whole_number(value)
        elif isinstance(value, float) and value.is_integer():
            number = int(value)
        if isinstance(number, bool) or not isinstance(number, int):
            self.refuse(key, f"Write a whole number here, not {_described(value)}.")
        low, high = kind.bound("ge", -limits.NUMBER), kind.bound("le", limits.NUMBER)
        if not low <= number <= high:
            shown = f"{number:,}" if abs(number) < 10**18 else "That"
            self.refuse(key, f"{shown} is past the limit. Use {low:,} to {high:,}.")
        return number

    def _setting(self, reference: str, key: str) -> int:
        name = reference.removeprefix("-").removeprefix("$")
        if name not in self.settings:
            self.refuse(key, unknown("setting", name, self.settings))
        value = self.settings[name]
        if not isinstance(value, int):
            self.refuse(key, f"A number is due here, but the setting {name} is a word.")
        return -value if reference.startswith("-") else value

    def _flag(self, value: object, key: str) -> bool:
        if isinstance(value, str) and folded(value) in ("true", "false"):
            return folded(value) == "true"
        if not isinstance(value, bool):
            self.refuse(key, f"Write true or false here, not {_described(value)}.")
        return value

    def _word(self, value: object, words: tuple[str, ...], key: str) -> str:
        word = schema_key(str(value)).replace("_", "-")
        if word not in words:
            self.refuse(key, unknown("choice", str(value), words))
        return word

    def _text(self, value: object, kind: Kind, key: str) -> str:
        if not isinstance(value, str):
            self.refuse(key, f"Write text in quotes here, not {_described(value)}.")
        limit = kind.bound("max_length", limits.NOTE_LENGTH)
        try:
            text = checked(value, "The text", limit, lines=limit > limits.LINE_LENGTH)
        except SplitdiceError as error:
            self.refuse(key, str(error))
        if not text and kind.bound("min_length", 0):
            self.refuse(key, "This is empty. Write something between the quotes.")
        return text


@lru_cache(maxsize=512)
def schema_key(written: str) -> str:
    """A key as the schema spells it, whatever its case and whichever mark joins its words."""
    return folded(written).replace("-", "_").replace(" ", "_")


@cache
def struct_keys(struct: type[Struct]) -> tuple[dict[str, str], list[str]]:
    """The field of each key, and the keys that have no default."""
    keys, defaults = struct.__struct_encode_fields__, struct.__struct_defaults__
    padded = (NODEFAULT,) * (len(keys) - len(defaults)) + defaults
    required = [key for key, default in zip(keys, padded, strict=True) if default is NODEFAULT]
    return dict(zip(keys, struct.__struct_fields__, strict=True)), required


@cache
def field_kind(struct: type[Struct], field: str) -> Kind:
    owner = next(one for one in struct.mro() if field in one.__annotations__)
    return Kind(owner.__annotations__[field])


def _dotted(table: dict[str, object]) -> Iterator[tuple[str, object]]:
    """TOML reads `other.hp = 1` as a table within a table."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from ((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            yield key, value


def _below(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name


def _described(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) >= 10**18:
        return "a huge number"
    return quoted(value) if isinstance(value, str) else str(value).lower()
