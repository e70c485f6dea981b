from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace
from sqlalchemy import event

from splitdice.errors import NotFoundError, StorageError
from splitdice.store.tables import Store
from splitdice.table.log import Join
from tests.store.samples import add_key, digests, header, new_table, note, notes, sql


def test_a_table_comes_back_as_it_was_left(store, location):
    words = "Zoë's 🎲 '); DROP TABLE events; -- 100% \\u0000 :x"
    table = store.open(store.create(header()))
    table.submit(Join(name="Ann"))
    table.submit(note(words))
    with Store(location) as later:
        assert later.header(table.header.id) == table.header
        assert later.open(table.header.id).story.state == table.story.state
        assert notes(later, table.header.id) == [words]
        assert [found.text for found in later.read(table.header.id, 1)] == [words]


def test_a_taken_id_is_replaced(store):
    first = store.create(same := header(), [Join(name="Ann")])
    second = store.create(same)
    assert first == same.id != second == store.header(second).id
    assert store.lengths([first, second]) == {first: 1, second: 0}


def test_a_batch_keeps_what_it_can(store):
    free, taken, gap = new_table(store), new_table(store, "theirs"), new_table(store)
    batch = {
        (free, 1, note("a")): True,
        (taken, 1, note("ours")): False,
        ("deleted", 0, note("lost")): False,
        (gap, 2, note("too far")): False,
        (taken, 2, note("rests on ours")): False,
        (free, 2, note("b")): True,
        (free, 2, note("same number")): False,
    }
    assert store.append_many(list(batch)) == list(batch.values())
    assert [notes(store, table) for table in (free, taken, gap)] == [["a", "b"], ["theirs"], []]
    assert store.append_many([]) == []


@pytest.mark.parametrize(("known", "number"), [(True, 0), (True, 2), (False, 0)])
def test_one_event_that_is_not_next_keeps_no_other_out(store, known, number):
    first, odd, last = (new_table(store) for _ in range(3))
    batch = [(first, 1, note("a")), (odd if known else "deleted", number, note("x"))]
    assert store.append_many([*batch, (last, 1, note("b"))]) == [True, False, True]
    assert [notes(store, table) for table in (first, odd, last)] == [["a"], [], ["b"]]


def test_the_same_words_from_another_writer_are_not_taken_for_ours(store):
    assert store.append(new_table(store, "hello"), 1, note("hello")) is False


def test_a_writer_that_is_behind_catches_up_and_a_retry_acts_once(store):
    table_id = new_table(store)
    first, second, third = (store.open(table_id) for _ in range(3))
    first.submit(note("one", key="k"))
    second.submit(note("two"))
    third.submit(note("one", key="k"))
    assert notes(store, table_id) == ["one", "two"]


def test_batches_in_opposite_orders_neither_deadlock_nor_share_a_number(store, location):
    ids = [new_table(store) for _ in range(6)]

    def write(order):
        with Store(location) as own:
            kept = 0
            for _ in range(20):
                lengths = own.lengths(ids)
                kept += sum(own.append_many([(i, lengths[i], note("x")) for i in order]))
            return kept

    with ThreadPoolExecutor() as pool:
        kept = sum(pool.map(write, [ids, ids[::-1], ids]))
    assert kept == sum(len(notes(store, table_id)) for table_id in ids) >= 120


def test_a_failed_transaction_leaves_nothing(store):
    table_id = new_table(store, "kept")
    with pytest.raises(KeyError), store.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM events")
        raise KeyError
    assert store.append(table_id, 2, note("next"))
    assert notes(store, table_id) == ["kept", "next"]


def test_deleting_takes_events_and_keys_and_stops_play(store):
    doomed, other = new_table(store, "a"), new_table(store, "b")
    add_key(store, doomed, "gone")
    add_key(store, other, "stays")
    table = store.open(doomed)
    store.delete(doomed)
    assert (store.read(doomed), digests(store)) == ([], ["stays"])
    assert store.lengths([doomed, other]) == {other: 2}
    with pytest.raises(NotFoundError, match="deleted"):
        table.submit(note("too late"))
    store.create(table.header, [Join(name="Ann")])
    with pytest.raises(NotFoundError, match="replaced"):
        table.submit(note("still too late"))


def test_lengths_takes_more_ids_than_one_statement_can(store):
    table_id = new_table(store)
    assert store.lengths([*map(str, range(1200)), table_id]) == {table_id: 1}


def test_find_takes_the_start_of_an_id(store):
    for table_id in ("abc", "abcd", "abx", "zed"):
        store.create(replace(header(), id=table_id))
    assert [store.find(typed) for typed in (" Z ", "abc", "abcd")] == ["zed", "abc", "abcd"]
    with pytest.raises(NotFoundError, match="could be abc, abcd or abx"):
        store.find("ab")
    with pytest.raises(NotFoundError, match='Did you mean "zed"'):
        store.find("zad")


def test_odd_text_is_no_table(store):
    new_table(store)
    for typed in ("", "%", "_", "a\x00", "\udc80", "é", "x" * 100_000):
        assert store.lengths([typed]) == {}
        for look_up in (store.find, store.open):
            with pytest.raises(NotFoundError):
                look_up(typed)


def test_summaries_put_the_latest_first(store):
    empty = store.create(replace(header(), created="2001-01-01T00:00:00Z"))
    at = "2002-01-01T00:00:00Z"
    played = store.create(header(), [Join(name="Bo"), Join(name="Ann"), note("x", at=at)])
    assert [summary[:6] for summary in store.summaries()] == [
        (played, "classic", "Split Decision", ["Bo", "Ann"], 3, at),
        (empty, "classic", "Split Decision", [], 0, "2001-01-01T00:00:00Z"),
    ]


def test_no_look_up_or_move_does_more_work_on_a_long_story(tmp_path):
    def steps(length):
        """How many instructions SQLite runs, which unlike a time is the same on every machine."""
        taken = []
        with Store(tmp_path / f"{length}.db") as store:
            table_id = new_table(store, *["x"] * length)
            with store.database.reading() as connection:

                @event.listens_for(connection.engine, "before_cursor_execute")
                def count(_connection, cursor, *_):
                    cursor.connection.set_progress_handler(lambda: taken.append(1), 1)

            store.summaries()
            store.find(table_id[:3])
            store.lengths([table_id])
            store.append(table_id, length + 1, note("y"))
            store.read(table_id, length)
        return len(taken)

    assert 0 < steps(5000) < 1.2 * steps(5)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("UPDATE events SET body = '{' WHERE number = 2", "Event 3 of table .* backup"),
        ("""UPDATE events SET body = '{"type": "duel"}' WHERE number = 1""", "Event 2 .* upgrade"),
        ("DELETE FROM events WHERE number = 1", "Event 2 .* missing"),
        ("UPDATE tables SET header = 'x'", "The header of table"),
    ],
)
def test_damage_is_named_and_spares_the_other_tables(store, damage, message):
    damaged = new_table(store, "a", "b")
    sql(store, damage)
    sound = new_table(store, "c")
    with pytest.raises(StorageError, match=message):
        store.open(damaged)
    assert store.open(sound).story.length == 2
    assert {summary.id for summary in store.summaries()} == {damaged, sound}
