import traceback

import psycopg
import pytest

from splitdice.errors import StorageError
from splitdice.store import tables
from splitdice.store.tables import Store
from splitdice.table.log import Answer
from tests.postgres import PASSWORD
from tests.store.samples import new_table, note, notes, sql


@pytest.fixture
def location(postgres):
    return postgres.emptied_database()


@pytest.fixture
def lose_commits(monkeypatch):
    """Drop the connection at a commit, just before or just after the server takes it."""

    def lose(*, landed, times=1):
        commit, left = psycopg.Connection.commit, [times]

        def dropping(connection):
            wrote = connection.execute("SELECT txid_current_if_assigned()").fetchone()[0]
            if not (wrote and left[0]):
                return commit(connection)
            left[0] -= 1
            if landed:
                commit(connection)
            connection.close()
            raise psycopg.OperationalError("server closed the connection unexpectedly")

        monkeypatch.setattr(psycopg.Connection, "commit", dropping)
        return left

    return lose


@pytest.mark.parametrize("landed", [True, False])
def test_a_commit_whose_answer_is_lost_applies_once(store, lose_commits, landed):
    table = store.open(table_id := new_table(store))
    left = lose_commits(landed=landed, times=2)
    table.submit(note("once"))
    assert (notes(store, table_id), table.story.length, left) == (["once"], 2, [0])


def test_an_append_is_one_statement_and_a_commit(store, monkeypatch):
    first, second = new_table(store), new_table(store)
    store.append_many([(first, 1, note("a"))])
    sent, execute = [], psycopg.Cursor.execute
    monkeypatch.setattr(
        psycopg.Cursor, "execute", lambda *given, **more: sent.append(1) or execute(*given, **more)
    )
    assert store.append_many([(first, 2, note("it's 5% \\")), (second, 1, note("c"))]) == [True] * 2
    assert len(sent) == 1
    assert notes(store, first) == ["a", "it's 5% \\"]


def test_a_batch_in_doubt_still_tells_ours_from_theirs(store, lose_commits):
    free, taken = new_table(store), new_table(store, "theirs")
    lose_commits(landed=True)
    batch = [(free, 1, note("a")), (taken, 1, note("ours")), (free, 2, note("b"))]
    assert store.append_many(batch) == [True, False, True]
    assert notes(store, free) == ["a", "b"]


def test_a_doubt_that_remains_is_reported_and_a_retry_acts_once(store, lose_commits, monkeypatch):
    monkeypatch.setattr(tables, "RECONNECT_SECONDS", 0)
    table = store.open(table_id := new_table(store))
    lose_commits(landed=True, times=2)
    with pytest.raises(StorageError, match="may have been saved"):
        table.submit(note("once", key="k"))
    table.submit(note("once", key="k"))
    assert notes(store, table_id) == ["once"]


def test_a_store_outlives_a_crash_of_the_database(store, postgres, monkeypatch):
    monkeypatch.setattr(tables, "RECONNECT_SECONDS", 0)
    table = store.open(table_id := new_table(store, "before"))
    postgres.crash()
    try:
        with pytest.raises(StorageError, match=r"cannot be reached.*then try again\.$"):
            table.submit(note("refused"))
    finally:
        postgres.start()
    table.submit(note("after"))
    assert notes(store, table_id) == ["before", "after"]


def test_pooled_connections_that_went_stale_are_replaced(store, postgres, location):
    table_id = new_table(store, "before")
    with postgres.connect(location) as admin:
        ended = admin.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND application_name = 'splitdice'"
        )
        assert (True,) in ended.fetchall()
    assert notes(store, table_id) == ["before"]


def test_a_failure_to_connect_names_the_fix_but_never_the_password(postgres):
    for url, message in {
        postgres.url(password="hunter2"): "Check the user and the password",
        postgres.url() + "?password=hunter2": "Check the user and the password",
        postgres.url("absent"): '"absent" does not exist.*createdb',
    }.items():
        with pytest.raises(StorageError, match=message) as failure:
            Store(url)
        told = "".join(traceback.format_exception(failure.value))
        assert f"postgresql://splitdice@127.0.0.1:{postgres.port}/" in told
        assert "hunter2" not in told and PASSWORD not in told


def test_other_spellings_of_the_url(store, location):
    table_id = new_table(store)
    for url in (location.replace("postgresql", "postgres"), f" {location}\r\n"):
        with Store(url) as same:
            assert same.find(table_id) == table_id


def test_a_read_only_database_can_be_read(store, location):
    table_id = new_table(store, "before")
    with Store(f"{location}?options=-cdefault_transaction_read_only%3Don") as standby:
        with pytest.raises(StorageError, match=r"read-only.*primary"):
            standby.open(table_id).submit(note("refused"))
        assert notes(standby, table_id) == ["before"]


def test_a_full_disk_is_named(store):
    with pytest.raises(StorageError, match=r"disk is full.*Free some space"):
        sql(store, "DO $$ BEGIN RAISE disk_full; END $$")


def test_commits_are_durable_whatever_the_default(location):
    with (
        Store(f"{location}?options=-csynchronous_commit%3Doff") as store,
        store.database.writing() as connection,
    ):
        assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"


def test_an_erasure_frees_its_dead_rows(store):
    store.open(table_id := new_table(store, "A zebra")).submit(
        Answer(seat=1, prompt="remove-line", value={"writing": "open-1"})
    )
    with store.database.reading() as connection:
        count = "SELECT vacuum_count FROM pg_stat_user_tables WHERE relid = 'events'::regclass"
        assert connection.exec_driver_sql(count).scalar() == 1
    assert notes(store, table_id) == ["(erased)"]
