"""A socket that takes patches ends up with just the view that a whole push would give."""

import json
from random import Random

import msgspec
import pytest

from splitdice.errors import SplitdiceError
from splitdice.games.catalogue import GAME_IDS, game_for, load_rules
from splitdice.service.views import TAIL
from splitdice.table.log import Note, Undo
from splitdice.table.table import Table
from splitdice.table.view import view_of
from splitdice.web.socket import patches
from tests.games.random_play import random_answer


def plain(value):
    return json.loads(msgspec.json.encode(value))


def patched(view, push):
    for operation in push["patch"]:
        *steps, last = (
            step.replace("~1", "/").replace("~0", "~") for step in operation["path"].split("/")[1:]
        )
        parent = view
        for step in steps:
            parent = parent[int(step) if isinstance(parent, list) else step]
        key = int(last) if isinstance(parent, list) else last
        if operation["op"] != "add":
            del parent[key]
        if operation["op"] != "remove" and isinstance(parent, list):
            parent.insert(key, operation["value"])
        elif operation["op"] != "remove":
            parent[key] = operation["value"]
    lines = {line["number"]: line for line in (*view["journal"], *push["lines"])}
    return view | {"journal": [lines[number] for number in sorted(lines)]}


@pytest.mark.parametrize("game", GAME_IDS)
def test_patches_are_true_to_the_story(game, monkeypatch):
    monkeypatch.setattr(patches, "_SMALL_BYTES", 0)
    rules, chance = load_rules(game), Random(game)
    table = Table.in_memory(rules, ["Ann", "Bo", "Cy"][: game_for(rules).max_players], Random(1))
    story, seats = table.story, (0, 1)
    views = {seat: view_of(story, seat, TAIL) for seat in seats}
    held = plain(views)
    for _ in range(40):
        offered = [p for seat in (0, *story.state.seats) for p in story.position.offered(seat)[:1]]
        answers = [random_answer(prompt, chance) for prompt in offered if prompt.id != "remove"]
        try:
            change = table.propose(
                chance.choice([*answers * 3, Undo(seat=0), Note(seat=0, text="Hm")])
            )
        except SplitdiceError:
            continue
        story.adopt(change)
        for seat in seats:
            view = view_of(story, seat, TAIL)
            now = patched(held[str(seat)], plain(patches.patch_between(views[seat], view)))
            views[seat], held[str(seat)] = view, now
            assert now | {"journal": now["journal"][-TAIL:]} == plain(view)
    assert story.length > 10


def test_a_push_beside_two_hundred_tags_carries_only_what_changed(host):
    gm, ann, _ = host.table("stakes")
    for start in range(0, 199, 10):
        gm.use("tag", tags=", ".join(f"Tag number {n}" for n in range(199)[start : start + 10]))
    socket = ann.connect()
    socket.send(key=ann.key, patches=True)
    first, here = socket.next(), socket.next()
    assert here == {"type": "here", "seats": [1]}
    gm.use("tag", tags="One more")
    gm.move("note", text="The fog lifts.")
    pushes = socket.so_far()
    assert [len(json.dumps(push)) < 2_000 for push in pushes] == [True, True]
    view = patched(patched(first["view"], pushes[0]), pushes[1])
    assert view | {"journal": view["journal"][-30:]} == ann.view()
    assert len(json.dumps(view)) > 15_000


def test_only_a_socket_that_asks_is_told_who_is_here(host):
    gm, ann, bo = host.table()
    released, socket = ann.listen(), bo.connect()
    socket.send(key=bo.key, patches=True)
    assert socket.so_far()[1:] == [{"type": "here", "seats": [1, 2]}]
    gm.link("watch").listen()
    ann.listen().connection.close()
    assert socket.so_far() == released.so_far() == []
    released.connection.close()
    assert socket.next() == {"type": "here", "seats": [2]}


def test_a_long_array_that_has_changed_all_through_is_sent_whole():
    def patch_to(changed):
        new = [f"{'new' if n < changed else 'old'} item {n}" for n in range(200)]
        operations = []
        patches._compare([f"old item {n}" for n in range(200)], new, "/list", operations)
        return [one.path for one in operations]

    assert (patch_to(2), patch_to(200)) == (["/list/0", "/list/1"], ["/list"])
