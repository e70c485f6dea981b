"""A database of the first release is upgraded whole, even if the first try is killed."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import column, create_engine, insert, table

from splitdice.store.keys import Keys
from splitdice.store.rows import as_json
from splitdice.store.tables import Store

RELEASED = Path(__file__).parents[1] / "released" / "format-1" / "tables.db"
KILLED = """
import os, signal, sys
from sqlalchemy import Engine, event
from splitdice.store.tables import Store

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if sys.argv[2] in statement:
        os.kill(os.getpid(), signal.SIGKILL)

Store(sys.argv[1])
"""


def released_rows(name):
    with closing(sqlite3.connect(f"{RELEASED.as_uri()}?immutable=1", uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(f"SELECT * FROM {name}")]


def put_release_at(location):
    if not location.startswith("postgresql"):
        return shutil.copy(RELEASED, location)
    engine = create_engine(location.replace("postgresql", "postgresql+psycopg"))
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "splitdice.store:migrations")
        command.upgrade(config, "0001")
        for name in ("tables", "events", "keys"):
            if rows := released_rows(name):
                connection.execute(insert(table(name, *map(column, rows[0]))), rows)
    engine.dispose()


def test_an_upgrade_that_is_killed_halfway_loses_nothing(location):
    put_release_at(location)
    for moment in ("ADD COLUMN copied_as", "CREATE TABLE places", "UPDATE splitdice_version"):
        killed = subprocess.run([sys.executable, "-c", KILLED, location, moment], check=False)
        assert killed.returncode == -signal.SIGKILL, moment
    with Store(location) as store:
        before = store.summaries()
        assert len(before) == len(released_rows("tables")) > 0
        for one in before:
            own = [row["body"] for row in released_rows("events") if row["table_id"] == one.id]
            assert [*map(as_json, store.read(one.id))] == own
            assert store.open(one.id).story.length == one.events
            digests = {row["digest"] for row in released_rows("keys") if row["table_id"] == one.id}
            assert Keys(store.database).grants(one.id).keys() == digests
        assert store.summaries() == before
