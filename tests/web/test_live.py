import asyncio
import json

import pytest
from websockets.exceptions import ConnectionClosed

from splitdice.games.catalogue import load_rules
from splitdice.service.followers import Followers
from splitdice.service.views import TAIL, Views
from splitdice.store.keys import Grant
from splitdice.table.log import Note
from splitdice.table.pieces import whole
from splitdice.table.table import Table
from splitdice.web.socket.messages import Pong
from splitdice.web.socket.outbox import FINAL, Outbox


def test_ten_tabs_and_an_onlooker_all_see_the_roll(host):
    gm, ann, bo = host.table()
    tabs = [*(bo.listen() for _ in range(10)), gm.link("watch").listen()]
    assert tabs[0].first == {"type": "view", "view": bo.view()}
    roll = ann.answer("B2 B3 R3 R5")["rolls"]
    for tab in tabs:
        assert [push["view"]["rolls"] for push in tab.so_far()] == [roll]


def test_a_push_carries_a_short_tail_but_reaches_back_for_an_undo(host):
    _, ann, bo = host.table()
    ann.answer("B2 B3 R3 R5")
    for n in range(TAIL + 2):
        bo.move("note", text=f"Line {n}")
    socket = bo.listen()
    bo.move("note", text="One more")
    assert len(socket.next()["view"]["journal"]) == TAIL < len(socket.first["view"]["journal"])
    ann.move("undo")
    assert [line["number"] for line in socket.next()["view"]["journal"] if "undone" in line] == [2]


def test_a_hover_goes_to_the_others_and_an_onlookers_goes_nowhere(host):
    gm, ann, bo = host.table()
    anns, bos, onlookers = ann.listen(), bo.listen(), gm.link("watch").listen()
    for socket in (onlookers, anns):
        socket.send(type="hover", dice=[["red", 5]])
        assert socket.so_far() == []
    assert (
        bos.so_far() == onlookers.so_far() == [{"type": "hover", "seat": 1, "dice": [["red", 5]]}]
    )


def test_a_move_on_the_socket_is_checked_and_acts_once(host):
    gm, ann, _ = host.table()
    socket, onlooker = ann.listen(), gm.link("watch").listen()
    roll = {"type": "answer", "prompt": "roll", "stamp": ann.view()["prompts"][0]["stamp"]}
    onlooker.send(**roll, request="1")
    assert onlooker.next()["error"]["code"] == "forbidden"
    socket.send(**roll, request="1", seat=2)
    assert socket.next()["error"]["code"] == "forbidden"
    for request in "112":
        socket.send(**roll, request=request)
    push, done, again, stale = socket.so_far()
    assert push["view"]["prompts"][0]["type"] == "keep"
    assert done == again == {"type": "done", "request": "1"}
    assert (stale["request"], stale["error"]["code"]) == ("2", "stale")


def test_a_bad_message_is_refused_and_the_socket_goes_on(host):
    _, ann, _ = host.table()
    socket = ann.listen()
    for message in ("", "{", "[]", b"\xff", '{"type": "hover", "dice": ["<b>"]}', "[" * 10_000):
        socket.connection.send(message)
        assert socket.next()["error"]["code"] == "unreadable"
    assert socket.so_far() == []


def test_a_socket_without_a_readers_key_is_told_why_and_closed(host):
    gm, *_ = host.table()
    for hello in ({"key": "made-up"}, {"key": gm.link("invite").key}, {"type": "ping"}):
        socket = gm.connect()
        socket.send(**hello)
        assert socket.next()["type"] == "closed"
        with pytest.raises(ConnectionClosed) as closed:
            socket.next()
        assert closed.value.rcvd.code == FINAL


def test_a_push_made_ready_for_a_move_that_was_not_kept_is_never_sent():
    async def scene():
        table, sent = Table.in_memory(load_rules("classic"), ["Ann"]), []
        views = Views(table.story)
        followers = Followers(table.story, views)
        whole(views.work_out([1]))

        async def read(message):
            sent.append(json.loads(message["text"]))

        followers.add(Outbox(read, Grant("", "seat", 1, "held"), patches=True))
        await asyncio.sleep(0)
        sent.clear()
        lost = table.propose(Note(seat=1, text="Lost."))
        whole(followers.expect(whole(views.after(lost, [1]))))
        table.submit(Note(seat=1, text="Kept."))
        whole(views.work_out([1]))
        followers.publish()
        await asyncio.sleep(0)
        return sent

    assert [[line["text"] for line in push["lines"]] for push in asyncio.run(scene())] == [
        ["Kept."]
    ]


def test_a_stalled_reader_holds_up_nobody_and_is_owed_only_the_newest_view():
    async def scene():
        table = Table.in_memory(load_rules("classic"), ["Ann"])
        views, awake, quick, slow = Views(table.story), asyncio.Event(), [], []
        followers = Followers(table.story, views)
        whole(views.work_out([1]))

        async def read(message):
            quick.append(message)

        async def stall(message):
            await awake.wait()
            slow.append(json.loads(message["text"]))

        stalled = Outbox(stall, Grant("", "seat", 1, "held"))
        followers.add(stalled)
        followers.add(Outbox(read, stalled.grant))
        for n in range(200):
            await asyncio.sleep(0)
            table.submit(Note(seat=1, text=f"Line {n}"))
            whole(views.work_out([1]))
            followers.publish()
        awake.set()
        await stalled.reply(Pong())
        assert slow.pop() == {"type": "pong"}
        return quick, [push["view"]["journal"] for push in slow]

    quick, slow = asyncio.run(scene())
    assert (len(quick), len(slow)) == (201, 2)
    assert slow[1][-1]["text"] == "Line 199"
