"""The server is one of many writers, and its database can fail."""

import asyncio
import json
import sqlite3
import threading
from contextlib import closing, contextmanager
from time import monotonic

import pytest
from click.testing import CliRunner
from websockets.exceptions import ConnectionClosed

from splitdice.cli.main import main
from splitdice.errors import StorageError
from splitdice.games.catalogue import builtin_source, load_rules
from splitdice.service import open_table, views
from splitdice.service.followers import Follower
from splitdice.service.open_tables import OpenTables
from splitdice.service.refusals import RefusedError
from splitdice.service.sent_rules import house_rules
from splitdice.service.storage import Storage
from splitdice.store.keys import Keys
from splitdice.store.tables import LONG_REPLAY, Store
from splitdice.table import prompt_views
from splitdice.table.log import Answer, Join, Note, new_header
from splitdice.table.snapshots import EVERY
from splitdice.table.story import Story
from splitdice.web.socket.outbox import TRY_AGAIN, Outbox
from tests.serving import Serving
from tests.web.people import Host, Person, refused


@pytest.fixture
def store(server):
    with Store(server.db) as store:
        yield store


def sql(db, statement, *values):
    with closing(sqlite3.connect(db, timeout=30)) as connection, connection:
        connection.execute(statement, values)


@contextmanager
def failing(db, table):
    sql(db, f"CREATE TRIGGER fail BEFORE INSERT ON {table} BEGIN SELECT RAISE(ABORT, 'no'); END")
    try:
        yield
    finally:
        sql(db, "DROP TRIGGER fail")


def test_a_table_from_the_terminal_opens_by_link_and_both_play_on(host, store):
    table_id = store.create(new_header(load_rules("classic")), [Join(name="Ann")])
    command = ["link", table_id[:6], "--db", host.server.db, "--url", host.server.url, "--json"]
    made = json.loads(CliRunner().invoke(main, command).stdout)
    assert made["link"] == f"{host.server.url}/t/{table_id}#key={made['key']}"
    gm = Person(host, table_id, made["key"])
    ann = gm.holding(gm.link("invite").join(seat=1).json()["key"])
    socket, terminal = gm.listen(), store.open(table_id)
    terminal.submit(Answer(seat=1, prompt="roll", value="B2 B3 R3 R5"))
    assert ann.move("answer", prompt="keep", value="R3 R5").status_code == 200
    assert socket.next()["view"]["journal"][1]["text"] == "Ann rolls B2 B3 R3 R5."
    socket.so_far()
    terminal.submit(Note(seat=1, text="From the terminal"))
    assert socket.next()["view"]["journal"][-1]["text"] == "From the terminal"


def test_revocation_and_deletion_by_another_process_close_sockets(host, store):
    gm, ann, bo = host.table()
    anns, bos = ann.listen(), bo.listen()
    Keys(store.database).replace(gm.table, 1)
    assert "replaced" in anns.next()["message"]
    assert refused(ann.move("note", text="Still here")) == (401, "unauthorized")
    store.delete(gm.table)
    assert "deleted" in bos.next()["message"]


def test_a_log_that_goes_back_in_time_is_read_afresh(host):
    gm, ann, _ = host.table()
    ann.move("note", text="After the backup")
    socket = ann.listen()
    sql(host.server.db, "DELETE FROM events WHERE table_id = ? AND number > 1", gm.table)
    with pytest.raises(ConnectionClosed) as closed:
        socket.next()
    assert closed.value.rcvd.code == TRY_AGAIN
    assert ann.move("note", text="Once more").status_code == 200
    assert ann.told()[2:] == ["Once more"]


def test_a_failed_write_is_a_503_and_leaves_nothing_behind(host, store):
    gm, ann, _ = host.table()
    invite, socket, before = gm.link("invite"), ann.listen(), ann.view()
    tables = len(store.summaries())
    with failing(host.server.db, "events"):
        replies = [ann.move("answer", request="1", prompt="roll")]
    with failing(host.server.db, "keys"):
        replies.append(invite.join(name="Cy"))
        replies.append(gm.post("/seats/1/key"))
        replies.append(host.http.post("/api/tables", json={"game": "classic"}))
    assert {refused(reply) for reply in replies} == {(503, "storage")}
    assert host.server.db not in replies[0].text
    assert host.server.db in host.server.output
    assert (ann.view(), socket.so_far(), len(store.summaries())) == (before, [], tables)
    assert ann.move("answer", request="1", prompt="roll").json()["view"]["undo"]


def test_keys_and_requests_outlive_a_killed_server(tmp_path):
    with Serving(tmp_path / "tables.db") as server:
        with Host(server) as host:
            _, ann, _ = host.table()
            before = ann.move("answer", request="1", prompt="roll").json()
        with Host(server.restart()) as host:
            assert ann.at(host).move("answer", request="1", prompt="roll").json() == before
            ann.at(host).listen()
            assert server.stop() == 0
        assert "Traceback" not in server.output


def test_a_busy_port_is_explained(server, tmp_path):
    command = ["serve", "--no-browser", "--port", server.port, "--db", str(tmp_path / "t.db")]
    result = CliRunner().invoke(main, command)
    assert result.exit_code == 2
    assert f"Port {server.port} is in use" in result.stderr


def in_process(tmp_path, scene):
    """Run `scene(rooms, keys by table)` over three tables."""

    async def run():
        storage = Storage(store)
        ids = [store.create(new_header(load_rules("classic"))) for _ in range(3)]
        try:
            await scene(
                OpenTables(storage, lambda _: None),
                {table: storage.keys.gm_key(table) for table in ids},
                store,
            )
        finally:
            storage.close()

    with Store(tmp_path / "tables.db") as store:
        asyncio.run(run())


def test_only_a_key_brings_a_table_into_memory_and_only_a_socket_keeps_it(tmp_path):
    async def scene(rooms, keys, _):
        idle, watched, locked = keys
        with pytest.raises(RefusedError):
            await rooms.enter(locked, keys[idle])
        await rooms.enter(idle, keys[idle])
        room, grant = await rooms.enter(watched, keys[watched])
        await room.follow(Outbox(lambda _: asyncio.sleep(0), grant))
        await rooms.let_go(monotonic() - 3600)
        assert [table in rooms for table in keys] == [True, True, False]
        await rooms.let_go(monotonic() + 1)
        assert [table in rooms for table in keys] == [False, True, False]

    in_process(tmp_path, scene)


def test_a_table_that_is_slow_to_open_is_opened_once_and_holds_up_no_other(tmp_path):
    async def scene(rooms, keys, store):
        (long, long_key), other, _ = keys.items()
        replayed, opened, resume = threading.Event(), [], store.resume

        def slowly(table_id):
            opened.append(table_id)
            assert table_id != long or replayed.wait(30)
            return resume(table_id)

        store.resume = slowly
        arrivals = asyncio.gather(*(rooms.enter(long, long_key) for _ in range(8)))
        while not opened:
            await asyncio.sleep(0.01)
        room, _ = await rooms.enter(*other)
        await room.submit(Join(name="Ann"))
        assert not arrivals.done()
        replayed.set()
        assert len({room for room, _ in await arrivals}) == opened.count(long) == 1

    in_process(tmp_path, scene)


def test_a_long_log_is_replayed_once_in_another_process_which_tells_how_far_it_is(
    tmp_path, monkeypatch, caplog
):
    async def scene(rooms, _, store):
        notes = [Note(seat=0, text=f"Line {n}", key=f"0:{n}") for n in range(2 * LONG_REPLAY)]
        table_id = store.create(new_header(load_rules("classic")), notes)
        sql(store.database.location, "DELETE FROM snapshots")
        monkeypatch.delattr(Story, "replayed")
        entering, seen = asyncio.create_task(rooms.enter_as(table_id, 0)), set()
        while not entering.done():
            seen.add(rooms.replayer.progress.get(table_id))
            await asyncio.sleep(0.01)
        table, _ = await entering
        await table.submit(notes[0])
        await rooms.close()
        assert 0 in seen and not rooms.replayer.progress and "up to date: 50%" in caplog.text
        assert [line.text for line in table.story.journal.lines(0)] == [one.text for one in notes]
        assert store.open(table_id).story.length == len(notes)

    in_process(tmp_path, scene)


def test_tables_take_turns_at_snapshots_but_their_labels_never_wait(tmp_path, monkeypatch):
    async def scene(rooms, keys, store):
        async def snapshots():
            for room in tables:
                await asyncio.sleep(0)
                await room.refresh()
            return [bool(store.opening(table).snapshot) for table in keys]

        monkeypatch.setattr("splitdice.service.storage.monotonic", lambda: now)
        now, tables = 0, [(await rooms.enter(*pair))[0] for pair in keys.items()]
        for room in tables:
            for _ in range(EVERY):
                await room.submit(Note(seat=0, text="So."))
            await room.submit(Join(name="Ann"))
            assert "Ann" in store.opening(room.id).label
        assert await snapshots() == [True, False, False]
        now = 1
        for room in tables:
            await room.submit(Note(seat=0, text="Later."))
        assert await snapshots() == [True, True, False]

    in_process(tmp_path, scene)


def test_moves_that_arrive_during_one_commit_share_the_next(tmp_path, monkeypatch):
    async def scene(rooms, keys, store):
        batches, append_many = [], store.append_many
        writing, written = threading.Event(), threading.Event()

        def slowly(batch, _):
            batches.append(len(batch))
            writing.set()
            assert written.wait(30)
            return append_many(batch)

        def noted(storage, *row):
            kept = append(storage, *row)
            arrivals.put_nowait(row)
            return kept

        arrivals, append = asyncio.Queue(), Storage.append
        monkeypatch.setattr(Storage, "append", noted)
        store.append_many = slowly
        first, *others = [(await rooms.enter(*pair))[0] for pair in keys.items()]
        moves = [asyncio.create_task(first.submit(Join(name="Ann")))]
        assert await asyncio.to_thread(writing.wait, 30)
        moves += [asyncio.create_task(room.submit(Join(name="Ann"))) for room in others]
        for _ in moves:
            await asyncio.wait_for(arrivals.get(), 30)
        written.set()
        await asyncio.gather(*moves)
        assert batches == [1, 2]
        assert store.lengths(keys) == dict.fromkeys(keys, 1)

    in_process(tmp_path, scene)


def test_views_that_were_made_ready_for_a_move_go_unseen_if_it_is_not_kept(tmp_path):
    class Reader(Follower):
        def view_changed(self, view):
            seen.append([line.text for line in view.journal])

    def full(*_):
        raise StorageError("The disk is full.")

    async def scene(rooms, keys, store):
        table, grant = await rooms.enter(*next(iter(keys.items())))
        await table.follow(Reader(grant))
        store.append_many = full
        with pytest.raises(StorageError):
            await table.submit(Note(seat=0, text="Lost."))
        del store.append_many
        store.open(table.id).submit(Note(seat=0, text="A rival's."))
        await table.submit(Note(seat=0, text="Ours."))

    seen = []
    in_process(tmp_path, scene)
    assert seen == [[], ["A rival's."], ["A rival's.", "Ours."]]


@pytest.mark.parametrize("is_built_in", [True, False])
def test_only_light_work_under_built_in_rules_is_done_on_the_event_loop(
    tmp_path, monkeypatch, is_built_in
):
    on_the_loop, clock, cost, view_of = [], [0.0], [0.0], views.view_of

    def watched(*arguments):
        on_the_loop.append(threading.current_thread() is threading.main_thread())
        clock[0] += cost[0]
        return view_of(*arguments)

    monkeypatch.setattr(views, "view_of", watched)
    monkeypatch.setattr(open_table, "thread_time", lambda: clock[0])

    async def scene(rooms, keys, store):
        own = house_rules(builtin_source("classic") + "\n# Ours.\n")
        table_id = next(iter(keys)) if is_built_in else store.create(new_header(own))
        table, grant = await rooms.enter_as(table_id, 0)
        await table.follow(Follower(grant))
        for seconds in [0] * 5 + [0.1] * 2:
            cost[0] = seconds
            await table.submit(Note(seat=0, text="On it goes."))

    in_process(tmp_path, scene)
    assert len(on_the_loop) == 8
    assert (on_the_loop[0], on_the_loop[-3:]) == (False, [is_built_in, is_built_in, False])


def test_another_table_moves_between_the_slices_of_a_heavy_tables_views(tmp_path, monkeypatch):
    async def scene(rooms, keys, _):
        def noted(*what):
            done.append("preview")
            return previews(*what)

        async def meanwhile(_):
            await light.submit(Note(seat=0, text="So."))
            done.append("move")

        (heavy, _), (light, _), _ = [await rooms.enter(*pair) for pair in keys.items()]
        await heavy.submit(Join(name="Ann"))
        await heavy.submit(Answer(seat=1, prompt="roll", value="B2 B3 R3 R5"))
        done, previews = [], prompt_views.previews
        monkeypatch.setattr(prompt_views, "previews", noted)
        monkeypatch.setattr(open_table, "_LIGHT_SECONDS", 0)
        monkeypatch.setattr("splitdice.service.storage._SLICE_SECONDS", 0)
        monkeypatch.setattr(Storage, "give_way", meanwhile)
        [keep, *_] = (await heavy.view(1)).prompts
        assert len(keep.options) == 6 and done[:12] == ["preview", "move"] * 6

    in_process(tmp_path, scene)
