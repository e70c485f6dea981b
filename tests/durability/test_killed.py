"""kill -9 in mid-move."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from splitdice.table.log import Answer, Note
from tests.durability.people import KEEP, ROLL, Player
from tests.serving import Serving
from tests.steps.games import NERVE
from tests.store.samples import all_bytes, eventually, new_table, notes


def answer(prompt, value=""):
    return {"type": "answer", "prompt": prompt, "value": value}


def note(text):
    return {"type": "note", "text": text}


def rolling(_):
    return answer("roll"), {"type": "undo"}, note("And then?")


def stepping(_):
    return answer("roll", "1 2"), answer("inputs", {"spent": 0}), answer("roll")


def erasing(turn):
    line = {"writing": f"open-{turn + 1}"}
    return (
        note(f"zebra {turn}."),
        answer("edit-line", line | {"text": f"yak {turn}."}),
        answer("remove-line", line),
    )


def narrating(_):
    return [note("And then?")] * 3


class Busy:
    """Ann makes the three moves of a turn over and over, until the server is gone."""

    def __init__(self, server, turn, **table):
        self.ann, self._turn = Player(server, **table), turn
        self.acknowledged, self.shown = [], []

    def next_move(self):
        number = len(self.acknowledged)
        return self._turn(number // 3)[number % 3] | {"request": str(number)}

    def make_move(self, server):
        move = self.next_move()
        self.shown = self.ann.move(server, **move).raise_for_status().json()["view"]["journal"]
        self.acknowledged.append(move["request"])

    def play(self, server):
        with suppress(httpx.TransportError):
            while True:
                self.make_move(server)

    def stored(self, store):
        return [event.key.partition(":")[2] for event in store.read(self.ann.table) if event.key]


def computers_answers(store, busy):
    answers = (one for one in store.read(busy.ann.table) if isinstance(one, Answer))
    return [one.prompt for one in answers if one.by_computer]


def test_a_killed_server_keeps_what_it_acknowledged_and_a_retry_acts_once(store, location):
    with ThreadPoolExecutor(5) as pool, Serving(location) as server:
        watching = Busy(server, narrating, game="classic", computer=["Cy"], level="easy")
        eraser = Busy(server, erasing)
        stepper = Busy(server, stepping, rules=NERVE.replace('max = 4, at_max = "caught"', ""))
        tables = [watching, eraser, stepper, Busy(server, rolling), Busy(server, rolling)]
        for prompt, dice in (("roll", ROLL), ("keep", KEEP)):
            watching.ann.move(server, **answer(prompt, dice), request=prompt).raise_for_status()
        watching.acknowledged += ["roll", "keep"]
        # Its dice are down, so the kill finds it thinking of what to keep.
        eventually(lambda: computers_answers(store, watching))
        playing = [pool.submit(one.play, server) for one in tables]
        eventually(
            lambda: (
                all(len(one.acknowledged) > 10 for one in tables) or any(p.done() for p in playing)
            )
        )
        server.kill()
        for one in playing:
            one.result()
        server.start()

        erased = [f"{('zebra', 'yak')[n % 3 - 1]} {n // 3}." for n in range(11) if n % 3]
        assert not [words for words in erased if words.encode() in all_bytes(store)]
        for one in (watching, stepper):
            now = store.open(one.ann.table).story.journal.lines(1)
            shown = {(line["number"], line["text"]) for line in one.shown}
            assert shown <= {(line.number, line.text) for line in now}
        for one in tables:
            kept, unanswered = [*one.acknowledged], one.next_move()
            assert one.stored(store) in (kept, [*kept, unanswered["request"]])
            one.make_move(server)
            one.ann.move(server, **unanswered | {"request": kept[-1]}).raise_for_status()
            assert one.stored(store) == [*kept, unanswered["request"]]
        eventually(lambda: len(computers_answers(store, watching)) > 1)
        assert computers_answers(store, watching)[:2] == ["roll", "keep"]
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
