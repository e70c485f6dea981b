import os
import re
import shutil
import sqlite3
import stat
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import pytest

from splitdice.errors import StorageError
from splitdice.store.caches import Caches
from splitdice.store.tables import Store
from tests.store.samples import new_table, note, notes, sql


@pytest.fixture
def location(tmp_path):
    return tmp_path / "tables.db"


@contextmanager
def unprivileged(path):
    """A copy of a database, as seen by an owner who is not root, since root may write anything."""
    with tempfile.TemporaryDirectory() as folder:
        for file in path.parent.glob(f"{path.name}*"):
            shutil.copy(file, folder)
        real = os.getuid()
        if real == 0:
            for owned in (Path(folder), *Path(folder).iterdir()):
                os.chown(owned, 65534, -1)
            os.setresuid(65534, 65534, 0)
        try:
            yield Path(folder) / path.name
        finally:
            os.seteuid(real)
            os.setuid(real)


def test_a_new_file_and_its_folder_are_private(tmp_path):
    folder = tmp_path / "odd name?#%20"
    with Store(folder / "tables.db") as store:
        new_table(store)
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}
    assert modes == dict.fromkeys(["tables.db", "tables.db-wal", "tables.db-shm"], 0o600)
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert [path.name for path in folder.iterdir()] == ["tables.db"]


def test_a_commit_waits_for_the_disk(store):
    with store.database.writing() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_a_full_disk_loses_nothing_and_play_goes_on_once_there_is_room(store):
    table = store.open(table_id := new_table(store, "before"))
    sql(store, "PRAGMA max_page_count = 1")
    kept = ["before"]
    with pytest.raises(StorageError, match=r"disk is full\. Free some space"):
        # The file cannot grow, but may have a few free pages within it.
        for letter in "abcdefghij":
            table.submit(note(letter * 4000))
            kept.append(letter * 4000)
    assert notes(store, table_id) == kept
    sql(store, "PRAGMA max_page_count = 1000")
    table.submit(note("y" * 4000))
    assert notes(store, table_id) == [*kept, "y" * 4000]


@pytest.mark.parametrize("crashed", [False, True], ids=["closed", "crashed"])
@pytest.mark.parametrize("locked", ["file", "folder", "both"])
def test_a_read_only_database_can_be_read(store, location, locked, crashed):
    table_id = new_table(store, "before")
    if not crashed:
        store.database.close()
    with unprivileged(location) as path:
        files = list(path.parent.iterdir())
        targets = {"file": [path], "folder": [path.parent], "both": [*files, path.parent]}[locked]
        for target in targets:
            target.chmod(0o500)
        with Store(path) as reader:
            table = reader.open(table_id)
            assert notes(reader, table_id) == ["before"]
            # A folder's mode is no obstacle where SQLite's side files are there already.
            if not (crashed and locked == "folder"):
                with pytest.raises(StorageError, match=r"read-only\. Allow writing"):
                    table.submit(note("refused"))
            for target in targets:
                target.chmod(0o700)
            table.submit(note("after"))
            assert notes(reader, table_id) == ["before", "after"]


def test_a_folder_that_cannot_be_written_or_a_file_that_cannot_be_read(store, location):
    store.database.close()
    with unprivileged(location) as path:
        path.chmod(0)
        path.parent.chmod(0o500)
        with pytest.raises(StorageError, match="may read and write"):
            Store(path)
        with pytest.raises(StorageError, match="read-only"):
            Store(path.with_name("new.db"))


def test_no_move_is_saved_to_a_file_that_has_been_taken_away(store, location):
    table = store.open(table_id := new_table(store))
    away = location.rename(location.with_name("away.db"))
    with pytest.raises(StorageError, match="moved, replaced or deleted"):
        table.submit(note("moved"))
    shutil.copy(away, location)
    with pytest.raises(StorageError, match="moved, replaced or deleted"):
        table.submit(note("replaced"))
    away.replace(location)
    table.submit(note("put back"))
    assert notes(store, table_id) == ["put back"]


def test_a_path_that_cannot_be_a_file(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="is a folder"):
        Store(tmp_path)
    for impossible in (tmp_path / "file" / "tables.db", tmp_path / ("x" * 300)):
        with pytest.raises(StorageError, match="Choose another file"):
            Store(impossible)


@pytest.mark.parametrize("content", ['{"kind": "splitdice table"}' * 9, "x", "\n"])
def test_a_file_that_is_no_database_is_left_alone(location, content):
    location.write_text(content)
    with pytest.raises(StorageError, match=r"not a SQLite file.*splitdice import"):
        Store(location)
    assert location.read_text() == content


def test_someone_elses_database_is_left_alone(location):
    with closing(sqlite3.connect(location)) as theirs:
        theirs.execute("CREATE TABLE recipes (name)")
    before = location.read_bytes()
    with pytest.raises(StorageError, match='another program: it holds "recipes"'):
        Store(location)
    assert location.read_bytes() == before


@pytest.mark.parametrize("filler", [b"", b"\xff"], ids=["cut short", "overwritten"])
def test_a_corrupt_file_is_reported(store, location, filler):
    table_id = new_table(store, *["words"] * 1000)
    store.database.close()
    whole = location.read_bytes()
    location.write_bytes(whole[:-20_000] + filler * 20_000)
    with pytest.raises(StorageError, match=r"damaged.*backup"), Store(location) as later:
        later.open(table_id)


def test_text_that_is_not_utf8_is_damage_and_is_not_quoted(store):
    table_id = new_table(store, "secret")
    sql(store, "UPDATE events SET body = body || CAST(x'ff' AS TEXT)")
    with pytest.raises(StorageError, match="damaged") as failure:
        store.open(table_id)
    assert "Ann" not in str(failure.value)


def test_the_write_ahead_log_stays_small_and_is_emptied_only_under_the_write_lock(
    tmp_path, monkeypatch
):
    locked, connect = [], sqlite3.connect

    def notice(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(tmp_path / "t.db", timeout=0)) as rival:
                try:
                    rival.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError:
                    return locked.append(True)
            locked.append(False)

    def traced(*args, **kwargs):
        connection = connect(*args, **kwargs)
        connection.set_trace_callback(notice)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    with Store(tmp_path / "t.db") as store:
        table_id = new_table(store)
        for number in range(1, 150):
            store.append(table_id, number, note("x" * 100_000))
        assert (tmp_path / "t.db-wal").stat().st_size < 7 << 20
        with store.database.reading() as connection:
            assert connection.exec_driver_sql("PRAGMA wal_autocheckpoint").scalar() == 0
    assert len(locked) > 2 and all(locked)


@pytest.mark.parametrize("deletes", [False, True])
def test_erased_words_leave_no_copy_and_only_a_deletion_rewrites_the_file(store, location, deletes):
    def rewrites():
        with store.database.reading() as connection:
            return connection.exec_driver_sql("PRAGMA schema_version").scalar()

    chance, ids, before = Random(1), [new_table(store) for _ in range(8)], rewrites()
    standing = {one: {} for one in ids}
    for number in range(1, 60):
        for place, one in enumerate(ids):
            word, own = f"<{place}.{number}>", standing[one]
            erases = chance.sample([*own], chance.randint(0, min(2, len(own))))
            size = chance.choice([2, 5, 9, 20, 60, 700])
            assert store.append(one, number, note(word * size), erases)
            own[number] = word.encode()
            for gone in erases:
                del own[gone]
            snapshot = b"".join(own.values()) * chance.randint(1, 200)
            assert Caches(number + 1, "{}", snapshot).save(store.database, one)
        if deletes and number == 30:
            store.delete(ids[-1])
            del standing[ids.pop()]
    store.database.sweep()
    # Another process reads the files, since closing one here would drop its locks.
    files = subprocess.check_output(["cat", *location.parent.glob("tables.db*")])
    found = set(re.findall(rb"<\d\.\d+>", files))
    assert found == {word for own in standing.values() for word in own.values()}
    assert rewrites() - before == deletes
