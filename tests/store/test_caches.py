"""Labels and snapshots only save time. The log alone says what a table is."""

import pytest

from splitdice.store.caches import Caches
from splitdice.table.log import Answer
from splitdice.table.snapshots import EVERY
from splitdice.table.story import Story
from splitdice.table.view import view_of
from tests.store.samples import new_table, note, notes, sql


def long_table(store):
    return new_table(store, *map(str, range(3 * EVERY)))


def watch_reads(store):
    starts, read = [], store.read
    store.read = lambda table_id, start=0: starts.append(start) or read(table_id, start)
    return starts


def is_true_to_its_log(store, table):
    replayed = Story(table.header, store.read(table.header.id))
    return view_of(table.story, 1, 1000) == view_of(replayed, 1, 1000)


def test_play_leaves_a_snapshot_and_opening_reads_only_what_follows(store):
    table = store.open(table_id := new_table(store))
    for n in range(EVERY + 5):
        table.submit(note(str(n)))
    starts = watch_reads(store)
    store.open(table_id).put_away()
    reopened = store.open(table_id)
    assert starts == [EVERY, EVERY + 6]
    assert is_true_to_its_log(store, reopened)


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM snapshots",
        "UPDATE snapshots SET data = substr(data, 1, 500)",
        "DELETE FROM events WHERE number > 250",
    ],
)
def test_a_missing_damaged_or_overlong_snapshot_is_made_again(store, harm):
    table_id = long_table(store)
    sql(store, harm)
    starts = watch_reads(store)
    first, again = store.open(table_id), store.open(table_id)
    assert starts == [0, first.story.length]
    assert is_true_to_its_log(store, again)


def test_a_request_from_long_before_the_snapshot_still_acts_once(store):
    header = store.header(first := new_table(store))
    history = [*store.read(first), *(note(str(n), key=f"1:{n}") for n in range(1200))]
    table = store.open(table_id := store.create(header, history))
    table.put_away()
    store.open(table_id).submit(note("again", key="1:0"))
    assert "again" not in notes(store, table_id)


def test_a_writer_that_is_behind_leaves_the_newer_label(store):
    behind, ahead = store.open(table_id := new_table(store)), store.open(table_id)
    stale = Caches.of(behind.story)
    ahead.submit(Answer(seat=0, prompt="rename-table", value={"name": "Tuesdays"}))
    behind.save_caches(stale)
    assert store.summary(table_id).name == "Tuesdays"
