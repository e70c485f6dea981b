"""Open a database, bring its schema up to date, and turn its failures into clear errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text
from sqlalchemy.exc import SQLAlchemyError

from splitdice.errors import StorageError

SCHEMA_REVISION = "0001"


def default_location() -> str:
    return os.environ.get("SPLITDICE_DB") or str(
        platformdirs.user_data_path("splitdice", appauthor=False) / "tables.db"
    )


class Database:
    def __init__(self, location: str | Path | None = None) -> None:
        self.name = str(location or default_location())
        with self._explained():
            self._engine = _sqlite_engine(Path(self.name).expanduser())
        self._upgrade()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, which is on disk by the time the block ends."""
        with self._explained(), self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, OSError) as error:
            cause = getattr(error, "orig", None) or error
            raise StorageError(f"The database {self.name} failed: {cause}.") from error

    def _upgrade(self) -> None:
        with self.reading() as connection:
            if inspect(connection).has_table("alembic_version"):
                revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
                if revision == SCHEMA_REVISION:
                    return
        # Alembic is slow to import, and most runs find nothing to do.
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", "splitdice.store:migrations")
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _sqlite_engine(path: Path) -> Engine:
    path.parent.mkdir(parents=True, exist_ok=True)
    engine = create_engine(URL.create("sqlite", database=str(path)), connect_args={"timeout": 10})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine
