"""What lists say of a table, snapshots, and the places and people of other front ends."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    def table_id() -> sa.ForeignKey:
        return sa.ForeignKey("tables.id", ondelete="CASCADE")

    op.add_column("tables", sa.Column("label", sa.Text))
    op.add_column("tables", sa.Column("copied_as", sa.Text))
    op.add_column("tables", sa.Column("hidden_since", sa.Integer))
    hidden = sa.text("hidden_since IS NOT NULL")
    op.create_index(
        "ix_tables_hidden", "tables", ["hidden_since"], sqlite_where=hidden, postgresql_where=hidden
    )
    op.create_table(
        "snapshots",
        sa.Column("table_id", sa.String(32), table_id(), primary_key=True),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "places",
        sa.Column("front_end", sa.String(16), primary_key=True),
        sa.Column("place", sa.String(64), primary_key=True),
        sa.Column("table_id", sa.String(32), table_id(), nullable=False, index=True),
        sa.Column("memo", sa.Text, nullable=False),
    )
    op.create_table(
        "members",
        sa.Column("table_id", sa.String(32), table_id(), primary_key=True),
        sa.Column("front_end", sa.String(16), primary_key=True),
        sa.Column("person", sa.String(64), primary_key=True),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("ping", sa.Boolean, nullable=False),
    )
