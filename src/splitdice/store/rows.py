"""Headers and events as database rows, and back."""

from collections.abc import Iterable
from typing import TypeVar

import msgspec

from splitdice.store.backends.protocol import DamagedTableError, EventRow
from splitdice.table.log import Event, Header

_T = TypeVar("_T")
_EVENT: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
_HEADER = msgspec.json.Decoder(Header)


def as_json(value: msgspec.Struct) -> str:
    return msgspec.json.encode(value).decode()


def event_row(table_id: str, number: int, event: Event) -> EventRow:
    kind, body = kind_and_body(event)
    return {"table_id": table_id, "number": number, "kind": kind, "body": body}


def kind_and_body(event: Event) -> tuple[str, str]:
    return str(event.__struct_config__.tag), as_json(event)


def header_from(table_id: str, stored: str) -> Header:
    return _decoded(_HEADER, stored, table_id, None)


def events_from(table_id: str, start: int, rows: Iterable[Iterable[object]]) -> list[Event]:
    """The events in rows of number and body, which must count up from `start` without a gap."""
    found = []
    for expected, (number, body) in enumerate(rows, start):
        if number != expected:
            raise _damaged(table_id, expected, "it is missing")
        found.append(_decoded(_EVENT, body, table_id, expected))
    return found


def _decoded(
    decoder: msgspec.json.Decoder[_T], stored: object, table_id: str, number: int | None
) -> _T:
    try:
        return decoder.decode(str(stored))
    except msgspec.DecodeError as error:
        raise _damaged(table_id, number, error) from None


def _damaged(table_id: str, number: int | None, reason: object) -> DamagedTableError:
    part = "The header" if number is None else f"Event {number + 1}"
    return DamagedTableError(
        f"{part} of table {table_id} cannot be read ({reason}). If a newer splitdice wrote it, "
        "upgrade. Otherwise it is damaged: restore the table from a backup or an export."
    )
