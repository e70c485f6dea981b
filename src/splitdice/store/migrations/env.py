"""Alembic's entry point. The store hands it a connection that is already in a transaction."""

from alembic import context

from splitdice.store.upgrading import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
