"""Small tables, and ways round the store, for its tests."""

import subprocess
import time
from pathlib import Path

import pytest
from sqlalchemy import insert, select, text

from splitdice.games.catalogue import load_rules
from splitdice.store.schema import keys, metadata
from splitdice.store.tables import Store
from splitdice.table.log import Join, Note, new_header

PATIENCE = 60
"""Seconds to wait for what should happen at once. Only a failing test waits that long."""


@pytest.fixture
def store(location):
    with Store(location) as store:
        yield store


def header():
    return new_header(load_rules("classic", {}))


def note(words, **fields):
    return Note(seat=1, text=words, **fields)


def new_table(store, *words):
    """A table where Ann has joined, as event 0, and written these notes."""
    return store.create(header(), [Join(name="Ann"), *map(note, words)])


def notes(store, table_id):
    return [event.text for event in store.read(table_id) if isinstance(event, Note)]


def all_bytes(store):
    """Every row, and every byte of SQLite's files. Another process reads those, to keep locks."""
    with store.database.reading() as connection:
        rows = [connection.execute(select(one)).all() for one in metadata.sorted_tables]
    found = repr([[tuple(row) for row in some] for some in rows]).encode()
    if not store.database.location.startswith("postgresql"):
        path = Path(store.database.location)
        found += subprocess.check_output(["cat", *path.parent.glob(f"{path.name}*")])
    return found


def sql(store, statement):
    with store.database.writing() as connection:
        connection.execute(text(statement))


def add_key(store, table_id, digest):
    with store.database.writing() as connection:
        row = {"digest": digest, "table_id": table_id, "role": "gm", "seat": 0, "status": "held"}
        connection.execute(insert(keys), row)
        store.database.notify(connection, table_id)


def digests(store):
    with store.database.reading() as connection:
        return sorted(connection.scalars(select(keys.c.digest)))


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return result
