import subprocess
import sys
import traceback

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from splitdice.errors import NotFoundError, StorageError
from splitdice.store import schema, upgrading
from splitdice.store.backends import protocol
from splitdice.store.tables import Store
from tests.store.samples import PATIENCE, new_table, note, notes, sql


def shape(connection):
    """What Alembic's comparison leaves out: primary keys, cascades and indexes' conditions."""
    found = inspect(connection)
    return repr(
        [
            (
                found.get_pk_constraint(name),
                found.get_foreign_keys(name),
                [
                    (index["name"], *map(str, index.get("dialect_options", {}).values()))
                    for index in found.get_indexes(name)
                ],
            )
            for name in schema.metadata.tables
        ]
    )


def test_the_migrations_build_the_schema(store):
    with store.database.writing() as connection:
        options = {"version_table": upgrading.VERSION_TABLE, "compare_server_default": True}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, schema.metadata) == []
        migrated = shape(connection)
        schema.metadata.drop_all(connection)
        schema.metadata.create_all(connection)
        assert shape(connection) == migrated


def test_every_migration_is_listed():
    scripts = ScriptDirectory(f"{sys.modules['splitdice.store'].__path__[0]}/migrations")
    assert [script.revision for script in scripts.walk_revisions()][::-1] == [*upgrading.REVISIONS]


def test_several_processes_can_migrate_at_once(location):
    program = (
        "import sys, alembic.command, psycopg; from splitdice.store.tables import Store;"
        "print(flush=True); input(); Store(sys.argv[1]).summaries()"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    rivals = [subprocess.Popen([sys.executable, "-c", program, location], **pipes) for _ in "abc"]
    for rival in rivals:
        rival.stdout.readline()
    for rival in rivals:
        rival.stdin.write(b"\n")
        rival.stdin.flush()
    assert [rival.communicate(timeout=PATIENCE)[1] for rival in rivals] == [b""] * 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("UPDATE splitdice_version SET version_num = '9999'", "newer splitdice.*Upgrade"),
        ("DELETE FROM splitdice_version", "damaged"),
        ("ALTER TABLE splitdice_version RENAME TO alembic_version", "another program"),
        ("DROP TABLE events", "damaged"),
    ],
)
def test_a_schema_that_is_not_ours_is_refused(store, location, change, message):
    sql(store, change)
    with pytest.raises(StorageError, match=message), Store(location) as later:
        later.summaries()


def test_a_locked_table_is_reported_and_can_still_be_read(location, monkeypatch):
    monkeypatch.setattr(protocol, "LOCK_SECONDS", 0.05)
    with Store(location) as holder, Store(location) as store:
        table = store.open(table_id := new_table(store, "before"))
        with holder.database.writing([table_id]):
            with pytest.raises(StorageError, match="locked by another program"):
                table.submit(note("refused"))
            assert notes(store, table_id) == ["before"]
        table.submit(note("after"))
        assert notes(store, table_id) == ["before", "after"]


def test_a_snapshot_sees_one_moment(store):
    table_id = new_table(store)
    with store.database.snapshot() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM events").scalar() == 1
        store.append(table_id, 1, note("meanwhile"))
        assert connection.exec_driver_sql("SELECT count(*) FROM events").scalar() == 1
    assert notes(store, table_id) == ["meanwhile"]


def test_a_database_that_must_exist_is_not_made(location, tmp_path):
    with pytest.raises(NotFoundError, match="no splitdice database"):
        Store(location, create=False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("mysql://ann:hunter2@127.0.0.1/x", "mysql:// URL"),
        ("sqlite:///tables.db", "path of a SQLite file"),
        ("postgresql+psycopg://ann:hunter2@127.0.0.1/x", "like postgresql://"),
        ("postgresql:/ann:hunter2@127.0.0.1/x", "does not name a database"),
        ("host=127.0.0.1 password=hunter2", "does not name a database"),
        (":memory:", "does not name a database"),
        ("postgresql://ann:p@hunter2@127.0.0.1/x", "%40 for @"),
        ("postgresql://ann:12/hunter2@127.0.0.1/x", "%2F for /"),
        ("postgresql://ann:hunter2%@127.0.0.1/x", "%25 for %"),
        ("postgresql://ann:hunter2/x", "cannot be read"),
        ("postgresql://ann:hunter2@[::1/x", "cannot be read"),
    ],
)
def test_a_bad_location_is_refused_without_its_password(typed, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # These are refused as text, before anything is dialled.
    monkeypatch.setattr("psycopg.connect", lambda **_: pytest.fail("It tried to connect."))
    with pytest.raises(StorageError, match=message) as refusal:
        Store(typed)
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))
    assert list(tmp_path.iterdir()) == []


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StorageError, match=r"splitdice\[postgres\]"):
        Store("postgresql://127.0.0.1/x")
