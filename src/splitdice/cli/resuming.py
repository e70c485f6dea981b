"""The command that picks a table up again."""

import os
import shlex

from splitdice.store.tables import Store
from splitdice.text import printable


def resume_command(table_id: str, db: str | None, store: Store) -> str:
    """It repeats a `--db` that was typed, by the name that leaves out any password."""
    typed = db and db != os.environ.get("SPLITDICE_DB")
    place = ["--db", store.database.name] if typed else []
    return printable(shlex.join(["splitdice", "play", "--resume", table_id, *place]))
