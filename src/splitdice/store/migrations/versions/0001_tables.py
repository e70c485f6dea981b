"""Tables, their events, and the digests of their keys."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    def table_id() -> sa.ForeignKey:
        return sa.ForeignKey("tables.id", ondelete="CASCADE")

    op.create_table(
        "tables",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("header", sa.Text, nullable=False),
    )
    op.create_table(
        "events",
        sa.Column("table_id", sa.String(32), table_id(), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    is_join = sa.text("kind = 'join'")
    op.create_index(
        "ix_events_joins",
        "events",
        ["table_id", "number"],
        sqlite_where=is_join,
        postgresql_where=is_join,
    )
    op.create_table(
        "keys",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("table_id", sa.String(32), table_id(), nullable=False, index=True),
        sa.Column("role", sa.String(16), nullable=False),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("secret", sa.String(64)),
    )
    sole = sa.text("status != 'revoked' AND role != 'gm'")
    op.create_index(
        "one_key_a_seat",
        "keys",
        ["table_id", "role", "seat"],
        unique=True,
        sqlite_where=sole,
        postgresql_where=sole,
    )
