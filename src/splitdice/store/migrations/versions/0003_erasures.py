"""Make ready to erase words, and note the tables that have some to erase, or have no label."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"
_IN_ORDER_OF_ARRIVAL = {"sqlite_with_rowid": True}


def upgrade() -> None:
    table_id = sa.ForeignKey("tables.id", ondelete="CASCADE")
    op.create_table("to_replay", sa.Column("table_id", sa.String(32), table_id, primary_key=True))
    op.add_column("members", sa.Column("advice", sa.Text))
    op.drop_index("ix_events_joins", "events")
    op.execute(
        "INSERT INTO to_replay SELECT id FROM tables WHERE label IS NULL"
        " UNION SELECT table_id FROM events"
        """ WHERE body LIKE '%"edit-line"%' OR body LIKE '%"remove-line"%'"""
    )
    op.execute("DELETE FROM snapshots")
    if op.get_bind().dialect.name == "sqlite":
        with op.batch_alter_table("events", recreate="always", table_kwargs=_IN_ORDER_OF_ARRIVAL):
            pass
        if op.get_bind().scalar(sa.text("SELECT count(*) FROM tables")):
            # A rewrite is owed, since unused parts of the file may hold copies of any row.
            op.execute("PRAGMA user_version = 1")
