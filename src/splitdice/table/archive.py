"""A whole table as one JSON file."""

import hashlib
import json
from collections.abc import Sequence
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.errors import LimitError, SplitdiceError, UnreadableError
from splitdice.rulebook.files import plain_lines
from splitdice.table.log import FORMAT, TIME_FORMAT, Event, Header, is_table_id
from splitdice.table.story import Story
from splitdice.text import checked

_KIND = "splitdice table"


class _Envelope(Struct):
    """What every format version will share, so that a newer one is recognised."""

    kind: str = ""
    format: int = 0


class _Contents(Struct):
    """What the checksum covers, as the file holds it and not as this release would write it."""

    table: object
    events: object


class Archive(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    format: int
    table: Header
    events: list[Event]
    sha256: str


def export_text(header: Header, events: Sequence[Event]) -> str:
    # Request keys mean nothing to another database.
    bare = [replace(event, key="") for event in events]
    archive = Archive(_KIND, FORMAT, header, bare, _digest(*msgspec.to_builtins([header, bare])))
    return msgspec.json.format(msgspec.json.encode(archive), indent=1).decode() + "\n"


def read_export(text: str, origin: str) -> Archive:
    """The table in an export, once all of it has been checked and replayed."""
    return replay_export(text, origin)[0]


def replay_export(text: str, origin: str) -> tuple[Archive, Story]:
    """`read_export`, with the story that checking it has replayed."""
    if len(text) > limits.EXPORT_BYTES:
        raise LimitError(f"{origin} is larger than the limit of {limits.EXPORT_BYTES >> 20} MB.")
    try:
        archive = _decoded(plain_lines(text))
        _check_labels(archive)
        return archive, Story(archive.table, archive.events)
    except SplitdiceError as error:
        raise UnreadableError(f"{origin} was not imported. {error}") from None


def _decoded(text: str) -> Archive:
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
        if envelope.kind != _KIND:
            raise UnreadableError("It is not a file that `splitdice export` wrote.")
        if envelope.format > FORMAT:
            raise UnreadableError(
                f"It is in format {envelope.format}, and this splitdice reads up to {FORMAT}. "
                "Upgrade splitdice."
            )
        archive = msgspec.json.decode(text, type=Archive)
        held = msgspec.json.decode(text, type=_Contents)
    except msgspec.ValidationError as error:
        raise UnreadableError(f"It has been edited, or is not an export: {error}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UnreadableError(f"It is cut short, or is not JSON: {error}.") from None
    if archive.format != archive.table.format or archive.sha256 != _digest(held.table, held.events):
        raise UnreadableError("It has been edited or damaged: its checksum does not match.")
    return archive


def _check_labels(archive: Archive) -> None:
    """A checksum is easy to redo, so what replay never reads is checked here."""
    header = archive.table
    if not is_table_id(header.id) or header.format < 1:
        raise UnreadableError("Its table has no valid id or format.")
    checked(header.game, "The game's id", limits.LINE_LENGTH)
    for time in {header.created, *(event.at for event in archive.events)}:
        try:
            valid = datetime.fromisoformat(time).strftime(TIME_FORMAT) == time
        except ValueError:
            valid = False
        if not valid:
            raise UnreadableError("It holds a time that is not written like 2026-01-31T20:00:00Z.")


def _digest(table: object, events: object) -> str:
    return hashlib.sha256(json.dumps([table, events], sort_keys=True).encode()).hexdigest()
