"""The database's tables. Every change here needs a migration."""

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    func,
    select,
    text,
)

metadata = MetaData()

_HIDDEN = text("hidden_since IS NOT NULL")

tables = Table(
    "tables",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("title", Text, nullable=False),
    Column("header", Text, nullable=False),
    Column("label", Text),
    # Its name when it was imported beside its original. Lists mark it until it is renamed.
    Column("copied_as", Text),
    # Seconds since 1970, while it is being added or removed a part at a time.
    Column("hidden_since", Integer),
    Index("ix_tables_hidden", "hidden_since", sqlite_where=_HIDDEN, postgresql_where=_HIDDEN),
)

is_whole = tables.c.hidden_since.is_(None)

events = Table(
    "events",
    metadata,
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
    # The primary key is the lock: of two writers with one number, only the first gets in.
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("kind", String(16), nullable=False),
    Column("body", Text, nullable=False),
)
"""SQLite keeps these in the order that they came, so adding one moves no other's words."""

last_number = (
    select(func.max(events.c.number)).where(events.c.table_id == tables.c.id).scalar_subquery()
)
"""In a query of `tables`, the number of each one's last event."""

_SOLE = text("status != 'revoked' AND role != 'gm'")

keys = Table(
    "keys",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("role", String(16), nullable=False),
    Column("seat", Integer, nullable=False),
    Column("status", String(16), nullable=False),
    # Only invite and watch keys are kept whole, since the GM must be able to show them again.
    Column("secret", String(64)),
    Index(
        "one_key_a_seat",
        "table_id",
        "role",
        "seat",
        unique=True,
        sqlite_where=_SOLE,
        postgresql_where=_SOLE,
    ),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
    Column("length", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
"""A cache: any row may be deleted, and the log makes it again."""

to_replay = Table(
    "to_replay",
    metadata,
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
)
"""Tables to label, and rid of the words that no line shows, when the store is next opened."""

places = Table(
    "places",
    metadata,
    Column("front_end", String(16), primary_key=True),
    Column("place", String(64), primary_key=True),
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("memo", Text, nullable=False),
)

members = Table(
    "members",
    metadata,
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
    Column("front_end", String(16), primary_key=True),
    Column("person", String(64), primary_key=True),
    Column("seat", Integer, nullable=False),
    Column("ping", Boolean, nullable=False),
    Column("advice", Text),
)
