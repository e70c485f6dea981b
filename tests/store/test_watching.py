from contextlib import contextmanager
from itertools import islice
from queue import SimpleQueue

from splitdice.store.tables import Store
from splitdice.store.watching import Watcher
from tests.store.samples import PATIENCE, add_key, new_table, note, sql


@contextmanager
def watching(store, check_seconds=3600):
    """A function that waits for the watcher's next call, once it is listening."""
    calls = SimpleQueue()
    watcher = Watcher(store, calls.put, check_seconds)
    watcher.start()
    try:
        assert calls.get(timeout=PATIENCE) is None
        yield lambda: calls.get(timeout=PATIENCE)
    finally:
        watcher.stop()


def test_events_keys_and_deletion_wake_a_watcher(store, location):
    table_id = new_table(store)
    expected = table_id if location.startswith("postgresql") else None
    with Store(location) as other, watching(store) as next_call:
        other.append(table_id, 1, note("hello"))
        assert next_call() == expected
        add_key(other, table_id, "digest")
        assert next_call() == expected
        other.delete(table_id)
        assert next_call() == expected


def test_our_own_writes_wake_nobody_here(store):
    table_id = new_table(store)
    rounds = store.database.listen()
    assert list(next(rounds)) == [None]
    store.append(table_id, 1, note("ours"))
    add_key(store, table_id, "digest")
    assert not any(islice(rounds, 3))
    rounds.close()


def test_a_change_without_a_notification_is_found_by_the_slow_check(postgres):
    with Store(postgres.emptied_database()) as store, watching(store, 0.1) as next_call:
        sql(store, "DELETE FROM tables")
        assert [next_call(), next_call()] == [None, None]


def test_a_watcher_listens_again_after_a_crash(postgres, caplog):
    location = postgres.emptied_database()
    with Store(location) as store, Store(location) as other, watching(store) as next_call:
        table_id = new_table(store)
        postgres.crash()
        postgres.start()
        assert next_call() is None
        other.append(table_id, 1, note("hello"))
        assert next_call() == table_id
    gone, back = (r.message for r in caplog.records if r.name == "splitdice.store.watching")
    assert "cannot be reached" in gone and "is back" in back


def test_a_callback_that_fails_does_not_end_the_watch(store, caplog):
    calls = SimpleQueue()
    watcher = Watcher(store, lambda table_id: calls.put(table_id) or 1 / 0, 0)
    watcher.start()
    assert [calls.get(timeout=PATIENCE) for _ in range(2)] == [None, None]
    watcher.stop()
    assert "ZeroDivisionError" in caplog.text
