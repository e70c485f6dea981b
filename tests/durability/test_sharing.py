"""Several processes at one table."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from splitdice.store.tables import Store
from splitdice.table.log import Answer
from tests.durability.people import KEEP, ROLL, Player, pushes_until
from tests.serving import Serving
from tests.store.samples import new_table, notes


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("sharing") / "tables.db") as server:
        yield server
        assert "Traceback" not in server.output


def test_two_terminals_race_on_one_table(store, location, terminal):
    table = store.open(table_id := new_table(store))
    table.submit(Answer(seat=1, prompt="roll", value=ROLL))
    rivals = {name: terminal(location, table_id) for name in "ab"}
    for rival in rivals.values():
        rival.ready()
    for name, rival in rivals.items():
        rival.type(KEEP, *(f"/note {name}{n}" for n in range(40)))
    assert [rival.finish() for rival in rivals.values()] == [0, 0]

    assert [e.value for e in store.read(table_id) if isinstance(e, Answer)] == [ROLL, KEEP]
    assert sum("The table has moved on" in rival.output for rival in rivals.values()) == 1
    for name in rivals:
        own = [words for words in notes(store, table_id) if words[0] == name]
        assert own == [f"{name}{n}" for n in range(40)]


def test_a_terminal_and_a_server_share_one_file(server, terminal, run, tmp_path):
    ann, backup = Player(server), tmp_path / "backup.db"
    typed, sent = ([f"{where} {n}." for n in range(40)] for where in ("Typed", "Sent"))
    with ann.watching(server, max_queue=None) as watcher, ThreadPoolExecutor() as pool:
        sitting = terminal(server.db, ann.table).ready().type(*(f"/note {w}" for w in typed))
        sending = pool.submit(lambda: [ann.note(server, words).status_code for words in sent])
        assert run("copy", "--db", server.db, backup).exit_code == 0
        assert sending.result() == [200] * 40
        sitting.type("/note The last word.").shows(sent[-1])
        pushes_until(watcher, "The last word.")
        assert sitting.finish() == 0
    with Store(server.db) as store, Store(backup) as copy:
        story, copied = notes(store, ann.table), notes(copy, ann.table)
    assert [words for words in story if words in typed] == typed
    assert [words for words in story if words in sent] == sent
    assert copied == story[: len(copied)]


def test_a_terminal_does_not_claim_to_have_saved_a_deleted_table(tmp_path, terminal):
    with Store(tmp_path / "tables.db") as store:
        sitting = terminal(tmp_path / "tables.db", table_id := new_table(store)).ready()
        store.delete(table_id)
    assert sitting.type(ROLL).finish() == 2
    assert "deleted" in sitting.output and "Saved" not in sitting.output


def test_a_watcher_that_stops_reading_holds_nobody_up_and_catches_up(server):
    ann, moves = Player(server), 100
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    narrow.connect(("127.0.0.1", server.port))
    with (
        ann.watching(server, sock=narrow, max_queue=1, max_size=None) as stalled,
        ann.watching(server) as attentive,
    ):
        # Together these pushes are more than the kernel will hold for one socket.
        for n in range(moves):
            assert ann.note(server, f"Chapter {n}. {'🎲' * 3900}").status_code == 200
            pushes_until(attentive, f"Chapter {n}.")
        assert pushes_until(stalled, f"Chapter {moves - 1}.") < moves
    with Store(server.db) as store:
        assert len(notes(store, ann.table)) == moves
