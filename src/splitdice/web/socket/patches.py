"""What differs between two views, as a JSON Patch."""

from functools import cache
from itertools import compress
from operator import is_not, ne
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from splitdice.table.view import View
from splitdice.web.socket.messages import Operation, PatchPush

_SMALL_BYTES = 1000
"""A part this small is sent whole, which costs less than looking inside it."""
_MOST_CHANGED = 32
"""So is an array in which more items than this have changed."""
_latest: dict[str, tuple[object, object, list[Operation]]] = {}
"""Each part's last comparison. A table's seats share most parts, and are patched in a row."""


def patch_between(old: View, new: View) -> PatchPush:
    operations: list[Operation] = []
    olds, news = astuple(old), astuple(new)
    parts = zip(View.__struct_fields__, olds, news, strict=True)
    for name, before, after in compress(parts, map(is_not, olds, news)):
        if name != "journal":
            operations += _part_changes(name, before, after)
    return PatchPush(operations, [line for line in new.journal if line not in old.journal])


def _part_changes(name: str, old: object, new: object) -> list[Operation]:
    latest = _latest.get(name)
    if latest is None or latest[0] is not old or latest[1] is not new:
        _latest[name] = latest = old, new, []
        if isinstance(old, tuple) and isinstance(new, tuple):
            _arrays(old, new, f"/{name}", latest[2])
        elif old != new:
            _compare(old, new, f"/{name}", latest[2])
    return latest[2]


def _compare(old: Any, new: Any, path: str, operations: list[Operation]) -> None:
    """Add the operations that turn `old` into `new`, which differs from it."""
    encoded = msgspec.json.encode(new)
    # A prompt with another id is another question, which has little in common with the last.
    alike = type(old) is type(new) and getattr(old, "id", None) == getattr(new, "id", None)
    if alike and len(encoded) > _SMALL_BYTES:
        if isinstance(new, Struct) and not new.__struct_config__.array_like:
            return _objects(_members(old), _members(new), path, operations)
        if isinstance(new, dict):
            return _objects(old, new, path, operations)
        if isinstance(new, tuple | list) and sum(map(ne, old, new)) <= _MOST_CHANGED:
            return _arrays(old, new, path, operations)
    operations.append(Operation("replace", path, msgspec.Raw(encoded)))


def _objects(
    old: dict[Any, Any], new: dict[Any, Any], path: str, operations: list[Operation]
) -> None:
    operations += (Operation("remove", _within(path, name)) for name in old if name not in new)
    for name, part in new.items():
        _member(old, name, part, path, operations)


def _member(
    old: dict[Any, Any], name: Any, part: Any, path: str, operations: list[Operation]
) -> None:
    if name not in old:
        operations.append(Operation("add", _within(path, name), part))
    elif old[name] is not part and old[name] != part:
        _compare(old[name], part, _within(path, name), operations)


def _arrays(old: Any, new: Any, path: str, operations: list[Operation]) -> None:
    """Items are added or removed in one run, just before the end that both arrays share."""
    paired, end = min(len(old), len(new)), -1
    while paired and old[end] == new[end]:
        paired, end = paired - 1, end - 1
    for place in range(paired):
        if old[place] != new[place]:
            _compare(old[place], new[place], f"{path}/{place}", operations)
    operations += [Operation("remove", f"{path}/{paired}")] * (len(old) - len(new))
    for place in range(paired, paired + len(new) - len(old)):
        operations.append(Operation("add", f"{path}/{place}", new[place]))


def _members(struct: Struct) -> dict[str, Any]:
    """A struct's fields as its JSON has them."""
    return {
        name: value
        for (name, omitted), value in zip(_shape(type(struct)), astuple(struct), strict=True)
        if value is not msgspec.UNSET and not (type(value) is type(omitted) and value == omitted)
    }


@cache
def _shape(kind: type[Struct]) -> list[tuple[str, object]]:
    """Each field's name in JSON, and the value for which it is left out."""
    omits = kind.__struct_config__.omit_defaults
    return [
        (field.encode_name, _default(field) if omits else msgspec.NODEFAULT)
        for field in msgspec.structs.fields(kind)
    ]


def _default(field: msgspec.structs.FieldInfo) -> object:
    factory = field.default_factory
    return field.default if factory is msgspec.NODEFAULT else factory()


def _within(path: str, name: object) -> str:
    return f"{path}/{str(name).replace('~', '~0').replace('/', '~1')}"
