"""Two tables differ only in a secret. Whoever may not know it must get the same bytes from both."""

import json
import re

import pytest

from tests.web.people import Host, refused

READS = (
    *("/view", "/glance", "/tools", "/faces", "/manual", "/sheet", "/journal", "/journal.md"),
    *("/notebook", "/random"),
    *(f"/characters/{number}{page}" for number in (1, 2) for page in ("", "/sheet")),
)
SEARCHES = ({"search": "zzz"}, {"search": "e"}, {"story": "true"}, {"what": "whisper"})


def all_that_reaches(person, socket, patches):
    patched = [push for push in patches.so_far() if push["type"] != "here"]
    pushes = json.dumps([socket.first, *socket.so_far(), *patched])
    replies = [person.get(path).text for path in READS]
    replies += [person.get("/journal", **query).text for query in SEARCHES]
    replies += [
        person.get("/notebook", search="z").text,
        person.get("/notebook", title="Z").text,
        person.get("/random", q="z").text,
        person.get("/random/odds", q="Zzz").text,
        person.post("/dry-run", prompt="random-table", value={"table": "Zzz"}).text,
    ]
    replies.append(person.move("answer", prompt="keep", value="B1 B1", stamp="old").text)
    replies.append(person.post("/preview", prompt="keep", value="B1 B1").text)
    everything = "\n".join([pushes, *replies]).replace(person.table, "TABLE")
    return re.sub(r"\d{4}-\d\d-\d\d(T[\d:]+Z)?", "TIME", everything)


def seen_by_each(host, game, secret_play):
    gm, ann, bo = host.table(game) if isinstance(game, str) else host.table(None, **game)
    people = {"gm": gm, "ann": ann, "bo": bo, "watch": gm.link("watch")}
    sockets = {name: person.listen() for name, person in people.items()}
    patches = {name: person.connect() for name, person in people.items()}
    for name, socket in patches.items():
        socket.send(key=people[name].key, patches=True)
        socket.so_far()
    secret_play(gm, ann, sockets["ann"])
    return {
        name: all_that_reaches(person, sockets[name], patches[name])
        for name, person in people.items()
    }


def who_can_tell(host, game, one_way, another):
    first, second = (seen_by_each(host, game, play) for play in (one_way, another))
    return {name for name in first if first[name] != second[name]}


def hovering(socket, dice):
    socket.send(
        type="hover", dice=[[{"B": "blue", "R": "red"}[d[0]], int(d[1])] for d in dice.split()]
    )
    socket.so_far()


def test_in_the_village_only_a_prisoner_and_the_gm_know_of_a_break(host):
    def prisoner(village, roll, keep):
        def play(gm, ann, socket):
            gm.answer({"who": "1", "track": "village", "value": village}, "correct")
            ann.answer({"name": "Her sister"})
            ann.answer(roll)
            hovering(socket, keep)
            view = ann.answer(keep)
            assert view["characters"][0]["ending"] == ("broken" if village else None)

        return play

    loyal, broken = prisoner(0, "B1 B2 R5 R6", "B2 R6"), prisoner(4, "B4 B5 R3 R1", "B5 R3")
    assert who_can_tell(host, "the-village", loyal, broken) == {"ann", "gm"}


def test_in_a_skirmish_not_even_the_host_knows_a_fighters_dice(host):
    def fighter(reds, face):
        def play(_, ann, socket):
            pool = ann.answer(ann.view()["prompts"][0]["options"][reds - 1]["option"]["key"])
            groups = pool["prompts"][0]["groups"]
            dice = [f"{one['name'][0]}{face}" for one in groups for _ in range(one["count"])]
            keep = ann.answer(" ".join(dice))["prompts"][0]["options"][0]["option"]["key"]
            hovering(socket, keep)
            ann.answer(keep)

        return play

    assert who_can_tell(host, "skirmish", fighter(1, 6), fighter(3, 2)) == {"ann"}


SECRET_FIELD = {
    "rules": """
format = 2
title = "Masks"
[sheet.motive]
type = "text"
secret = true
[moves.act]
dice.plain = { count = 2 }
[random]
weather = ["Rain", "Sun"]
"""
}


def hidden_character(gm, ann, _):
    number = gm.use("add-character", name="Zzz", hidden="yes")["characters"][-1]["seat"]
    assert gm.get(f"/characters/{number}").json()["name"] == "Zzz"
    for page in ("", "/sheet"):
        assert refused(ann.get(f"/characters/{number}{page}")) == (404, "not-found")
    gm.use("edit-sheet", who=str(number), field="description", value="zzz")
    gm.use(f"roll@{number}")
    gm.move("undo")


def hidden_clock(gm, *_):
    gm.use("add-clock", name="Zzz", size=4, hidden="yes")
    gm.use("set-clock", clock="Zzz", filled=2)


def hidden_notes(gm, *_):
    gm.use("hidden-note", text="zzz")
    gm.use("edit-line", writing="secret-1", text="zzz zzz")
    gm.use("remove-line", writing="secret-1")


def private_table(gm, *_):
    gm.use("add-tables", paste="# Zzz (no repeats)\n- zzz")
    gm.use("random-table", table="Zzz")


HIDDEN = {
    "private table": (private_table, {"gm"}),
    "GM's page": (lambda gm, *_: gm.use("write-page", title="Z", text="z", hidden="yes"), {"gm"}),
    "character": (hidden_character, {"gm"}),
    "clock": (hidden_clock, {"gm"}),
    "notes": (hidden_notes, {"gm"}),
    "page": (lambda _, ann, __: ann.use("write-page", title="Z", text="z", hidden="yes"), {"ann"}),
    "whisper down": (lambda gm, *_: gm.use("whisper", to="1", text="zzz"), {"gm", "ann"}),
    "whisper up": (lambda _, ann, __: ann.use("whisper", to="0", text="zzz"), {"gm", "ann"}),
    "free roll": (lambda _, ann, __: ann.use("free-roll", dice="2d6", secret="yes"), {"gm", "ann"}),
    "random table": (lambda gm, *_: gm.use("random-table", table="weather", secret="yes"), {"gm"}),
    "sheet": (
        lambda _, ann, __: ann.use("edit-sheet", who="1", field="motive", value="zzz"),
        {"gm", "ann"},
    ),
}


def then_play_on(secretly):
    def play(gm, ann, socket):
        secretly(gm, ann, socket)
        gm.move("note", text="Morning comes.")
        ann.answer("3 4")

    return play


@pytest.fixture(scope="module")
def with_nothing_hidden(server):
    with Host(server) as host:
        return seen_by_each(host, SECRET_FIELD, then_play_on(lambda *_: None))


@pytest.mark.parametrize("thing", HIDDEN)
def test_nobody_else_can_tell_that_a_hidden_thing_is_there_at_all(host, with_nothing_hidden, thing):
    hide, knowers = HIDDEN[thing]
    seen = seen_by_each(host, SECRET_FIELD, then_play_on(hide))
    assert {name for name in seen if seen[name] != with_nothing_hidden[name]} == knowers


def test_a_secret_move_pushes_nothing_to_those_it_is_kept_from(host):
    gm, ann, bo = host.table("the-village")
    anns, bos = ann.listen(), bo.listen()
    gm.answer({"who": "1", "track": "village", "value": 2}, "correct")
    gm.move("undo")
    assert (len(anns.so_far()), len(bos.so_far())) == (2, 0)


LOOKS = {
    "view": lambda gm: gm.get("/view", seat=1),
    "journal": lambda gm: gm.get("/journal", seat=1),
    "download": lambda gm: gm.get("/journal.md", seat=1),
    "faces": lambda gm: gm.get("/faces", seat=1),
    "preview": lambda gm: gm.post("/preview", seat=1, prompt="keep", value="R6 R6"),
    "stale move": lambda gm: gm.move("answer", seat=1, prompt="keep", stamp="old"),
    "export": lambda gm: gm.get("/export"),
    "new key": lambda gm: gm.post("/seats/1/key"),
}


@pytest.mark.parametrize("look", LOOKS)
def test_a_hosts_look_at_a_fighters_secrets_shows_in_the_journal(host, look):
    def confessions(person):
        return sum("secrets included" in line for line in person.told())

    gm, _, bo = host.table("skirmish")
    LOOKS[look](gm)
    LOOKS[look](gm)
    assert confessions(bo) == 1
    bo.answer(bo.view()["prompts"][0]["options"][0]["option"]["key"])
    LOOKS[look](gm)
    assert confessions(bo) == 2

    gm, _, bo = host.table("the-village")
    LOOKS[look](gm)
    assert confessions(bo) == 0
