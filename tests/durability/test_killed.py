"""kill -9 in mid-move."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from splitdice.table.log import Answer, Note
from tests.durability.people import KEEP, ROLL, Player
from tests.serving import Serving
from tests.store.samples import eventually, new_table, notes


def play_until_cut_off(server, player, acknowledged):
    """Roll, take it back and narrate, over and over. The move that got no answer."""
    kinds = [
        {"type": "answer", "prompt": "roll"},
        {"type": "undo"},
        {"type": "note", "text": "And then?"},
    ]
    while True:
        number = len(acknowledged)
        move = kinds[number % 3] | {"request": str(number)}
        try:
            player.move(server, **move).raise_for_status()
        except httpx.TransportError:
            return move
        acknowledged.append(move["request"])


def requests(store, player):
    return [event.key.partition(":")[2] for event in store.read(player.table) if event.key]


def test_a_killed_server_keeps_what_it_acknowledged_and_a_retry_acts_once(store, location):
    with ThreadPoolExecutor(6) as pool, Serving(location) as server:
        acknowledged = {Player(server): [] for _ in range(6)}
        playing = [pool.submit(play_until_cut_off, server, *pair) for pair in acknowledged.items()]
        eventually(
            lambda: min(map(len, acknowledged.values())) > 10 or any(p.done() for p in playing)
        )
        server.kill()
        unanswered = [one.result() for one in playing]
        server.start()
        for (player, kept), move in zip(acknowledged.items(), unanswered, strict=True):
            assert requests(store, player) in (kept, [*kept, move["request"]])
            player.move(server, **move).raise_for_status()
            player.move(server, **move | {"request": kept[-1]}).raise_for_status()
            assert requests(store, player) == [*kept, move["request"]]
        assert "Traceback" not in server.output


def test_a_move_is_neither_acknowledged_nor_shown_before_it_is_stored(store, location):
    with Serving(location) as server:
        ann = Player(server)
        with ann.watching(server) as socket, store.database.writing([ann.table]):
            socket.send(json.dumps({"type": "note", "request": "r", "text": "Held up."}))
            with pytest.raises(TimeoutError):
                socket.recv(0.3)
            server.kill()
    assert notes(store, ann.table) == []


def test_a_killed_terminal_keeps_each_answer_that_it_went_past(store, location, terminal):
    script = [line for n in range(60) for line in (ROLL, KEEP, "/undo", "/undo", f"/note n{n}")]
    table_id = new_table(store)

    def saved():
        return [
            e.value
            if isinstance(e, Answer)
            else f"/note {e.text}"
            if isinstance(e, Note)
            else "/undo"
            for e in store.read(table_id, 1)
        ]

    for _ in range(2):
        done = len(saved())
        sitting = terminal(location, table_id).type(*script[done : done + 100])
        sitting.shows(f"> /note n{done // 5 + 2}\n").kill()
        # PostgreSQL may still be finishing the dead process's commit. This waits for it.
        with store.database.writing([table_id]):
            taken_up = sitting.output.count("Ann> ")
        assert saved() in (script[: done + taken_up - 1], script[: done + taken_up])
    done = len(saved())
    assert terminal(location, table_id).type(*script[done : done + 5]).finish() == 0
    assert saved() == script[: done + 5]
