"""A large table comes and goes in steps, and nobody sees a part of one."""

import time

import pytest

from splitdice.errors import NotFoundError
from splitdice.store.bulk import adding, removing
from splitdice.store.rows import kind_and_body
from splitdice.store.summaries import Label
from splitdice.table.log import Join
from tests.store.samples import header, new_table, note, notes

HISTORY = [Join(name="Ann"), *map(note, map(str, range(2000)))]


def steps_of(store):
    return adding(store.database, header(), Label("T", "T", []), map(kind_and_body, HISTORY))


def is_unseen(store, table_id):
    for look in (store.open, store.find, store.summary):
        with pytest.raises(NotFoundError):
            look(table_id)
    return table_id not in {one.id for one in store.summaries()} | store.lengths([table_id]).keys()


def event_count(store):
    with store.database.reading() as connection:
        return connection.exec_driver_sql("SELECT count(*) FROM events").scalar()


def test_others_write_while_a_large_table_comes_and_goes(store):
    other, steps = store.open(new_table(store)), steps_of(store)
    table_id = next(steps)
    assert is_unseen(store, table_id)
    for _ in steps:
        other.submit(note("meanwhile"))
    assert store.read(table_id) == HISTORY and len(notes(store, other.header.id)) > 5

    table, steps = store.open(table_id), removing(store.database, table_id)
    next(steps)
    assert is_unseen(store, table_id)
    with pytest.raises(NotFoundError):
        table.submit(note("too late"))
    list(steps)
    assert event_count(store) == other.story.length


def test_what_a_killed_import_left_is_cleared_in_time(store, monkeypatch):
    next(steps_of(store))
    new_table(store)
    assert event_count(store) > 200
    later = time.time() + 7200
    monkeypatch.setattr(time, "time", lambda: later)
    new_table(store)
    assert event_count(store) == 2
