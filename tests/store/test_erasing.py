"""The words of a line that was edited or removed are gone, and nothing else is."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from splitdice.engine.state import GM, ONLOOKER
from splitdice.errors import IllegalMoveError
from splitdice.store.copying import copy_tables
from splitdice.store.tables import Store
from splitdice.table.archive import export_text, replay_export
from splitdice.table.log import Answer, Join, Undo
from splitdice.table.snapshots import EVERY
from splitdice.table.story import Story
from tests.store.samples import all_bytes, header, new_table, note

RELEASED = Path(__file__).parents[1] / "released" / "format-2"


def use(table, seat, tool, **fields):
    table.submit(Answer(seat=seat, prompt=tool, value=fields))


def told(table, seat=1):
    return [line.text for line in table.story.journal.lines(seat) if line.kind == "note"]


def test_old_words_leave_the_log_the_snapshot_and_the_files(store):
    table = store.open(new_table(store, "The first zebra", *["Rain"] * EVERY, "A last yak"))
    assert b"zebra" in all_bytes(store) and b"yak" in store.opening(table.header.id).snapshot
    use(table, 1, "edit-line", writing="open-1", text="The first walrus")
    use(table, 1, "edit-line", writing="open-1", text="The first horse")
    use(table, GM, "remove-line", writing=f"open-{EVERY + 2}", author=1)
    table.put_away()
    assert not [word for word in (b"zebra", b"walrus", b"last yak") if word in all_bytes(store)]
    replayed = Story(table.header, store.read(table.header.id))
    for story in (store.open(table.header.id).story, replayed):
        assert story.journal.lines(1) == table.story.journal.lines(1)
    assert (told(table)[0], told(table)[-1]) == ("The first horse", "")


def test_no_copy_is_left_where_sqlites_pages_split(tmp_path):
    with Store(tmp_path / "t.db") as store:
        ids = [new_table(store) for _ in range(6)]
        for n in range(1, 150):
            words = f"zebra {'x' * (n * 37 % 300)}"
            store.append_many([(one, n, note(words if one == ids[2] else "y" * 99)) for one in ids])
        store.append(ids[2], 150, note("The end"), erases=range(1, 150))
        store.database.sweep()
        assert b"zebra" not in all_bytes(store)


def test_a_deleted_table_leaves_nothing_behind(store):
    store.delete(new_table(store, "A zebra"))
    assert b"zebra" not in all_bytes(store)


def test_a_revealed_note_takes_its_original_along_but_never_the_other_way(store):
    table = store.open(new_table(store))
    for n, text in enumerate(("A zebra", "A yak"), 1):
        use(table, 1, "hidden-note", text=text)
        use(table, 1, "reveal-line", writing=f"secret-{n}", text=text)
    use(table, 1, "remove-line", writing="open-1")
    use(table, 1, "edit-line", writing="secret-2", text="A yak, and a spy")
    table = store.open(table.header.id)
    assert told(table) == ["", "", "A yak, and a spy", "A yak"]
    assert told(table, ONLOOKER) == ["", "A yak"]
    assert b"zebra" not in all_bytes(store)


@pytest.mark.parametrize(
    ("seat", "tool", "fields"),
    [
        (2, "remove-line", {"writing": "open-1", "author": 1}),
        (GM, "remove-line", {"writing": "secret-1", "author": 1}),
        (GM, "edit-line", {"writing": "open-1", "text": "Other words"}),
    ],
)
def test_only_the_gm_removes_anothers_line_and_only_an_open_one(tmp_path, seat, tool, fields):
    with Store(tmp_path / "t.db") as store:
        table = store.open(new_table(store, "Mine"))
        table.submit(Join(name="Bo"))
        use(table, 1, "hidden-note", text="Mine alone")
        with pytest.raises(IllegalMoveError):
            use(table, seat, tool, **fields)


def test_an_oracles_question_and_an_epilogue_can_be_mended_too(store):
    table = store.open(new_table(store))
    use(table, 1, "oracle", question="Is it a zebra?", odds="even", faces="12")
    use(table, 1, "edit-line", writing="oracle-open-1", text="Is it a horse?")
    use(table, GM, "correct", who="1", track="red", value=table.story.game.rules.tracks["red"].max)
    use(table, 1, "epilogue", text="She became a zebra")
    use(table, 1, "edit-line", writing="epilogue-open-1", text="She became a vet")
    for _ in range(EVERY):
        table.submit(note("Rain"))
    assert b"zebra" not in all_bytes(store)
    table = store.open(table.header.id)
    assert "Is it a horse? Yes" in table.story.journal.lines(1)[1].text
    assert told(table)[0] == "Epilogue: She became a vet"
    table.submit(Undo(seat=1))
    assert table.story.journal.search(1, "vet")[0].undone


def test_a_backup_loses_the_words_when_it_is_brought_up_to_date(store, tmp_path):
    table = store.open(new_table(store, "A zebra"))
    with Store(tmp_path / "backup.db") as backup:
        list(copy_tables(store.database, backup.database))
        use(table, 1, "edit-line", writing="open-1", text="A horse")
        [copied] = copy_tables(store.database, backup.database)
        assert copied.outcome == "updated" and b"zebra" not in all_bytes(backup)
        assert told(backup.open(table.header.id)) == ["A horse"]


def test_an_export_that_holds_old_words_is_imported_without_them(run, tmp_path):
    own = header()
    edit = Answer(seat=1, prompt="edit-line", value={"writing": "open-1", "text": "A horse"})
    events = [replace(one, at=own.created) for one in (Join(name="Ann"), note("A zebra"), edit)]
    (tmp_path / "old.json").write_text(export_text(own, events))
    assert run("import", tmp_path / "old.json", "--db", tmp_path / "t.db").exit_code == 0
    assert b"zebra" not in (tmp_path / "t.db").read_bytes()


def test_a_released_database_loses_what_was_edited_in_it_without_being_played(tmp_path):
    [text] = [path.read_text() for path in RELEASED.glob("*.json") if "-line" in path.read_text()]
    archive, story = replay_export(text, "export")
    old = [archive.events[n] for n in story.erased]
    words = [(one.value["text"] if isinstance(one, Answer) else one.text) for one in old]
    path = Path(shutil.copy(RELEASED / "tables.db", tmp_path))
    assert words and all(f'"{one}"'.encode() in path.read_bytes() for one in words)
    with Store(path) as store:
        assert not any(f'"{one}"'.encode() in all_bytes(store) for one in words)
        assert store.open(story.header.id).story.journal.lines(1) == story.journal.lines(1)


KILLED = """
import os, signal, sys
from splitdice.store.database import Database
from splitdice.store.tables import Store
from splitdice.table.log import Answer

table = Store(sys.argv[1]).open(sys.argv[2])
setattr(Database, sys.argv[3], lambda *_: os.kill(os.getpid(), signal.SIGKILL))
table.submit(Answer(seat=1, prompt="edit-line", value={"writing": "open-1", "text": "A horse"}))
"""


@pytest.mark.parametrize(("moment", "left"), [("owe_sweep", "A zebra"), ("sweep", "A horse")])
def test_a_kill_leaves_the_old_words_or_the_new_and_never_both(location, moment, left):
    with Store(location) as store:
        table_id = new_table(store, "A zebra")
    killed = subprocess.run([sys.executable, "-c", KILLED, location, table_id, moment], check=False)
    assert killed.returncode == -signal.SIGKILL
    with Store(location) as store:
        assert told(store.open(table_id)) == [left]
        assert (b"zebra" in all_bytes(store)) == (left == "A zebra")
