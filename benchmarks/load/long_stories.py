"""How soon a long campaign reopens, and how soon it is then searched and edited."""

import time
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median

import httpx
from msgspec.structs import replace

from benchmarks.load.driving import SET_UP, print_heading, print_row
from splitdice.dice.die import generator
from splitdice.games.catalogue import load_rules
from splitdice.store.keys import Keys
from splitdice.store.tables import Store
from splitdice.table.log import Note, new_table_id
from splitdice.table.table import Table
from splitdice.table.turns import main_prompt, next_seat
from tests.games.random_play import random_answer
from tests.serving import Serving
from tests.store.samples import sql
from tests.web.people import Host, Person

GAMES = (("classic", SET_UP["settings"], 4), ("the-village", {}, 12))
COPIES = 9
RESTARTS = 5


def reopen(events, scratch):
    print_heading("game", "new table, ms", f"{events:,} events, ms", "ratio")
    for game, settings, players in GAMES:
        db = scratch / f"{game}.db"
        with Store(db) as store:
            tables = [played(game, settings, players, length) for length in (0, events)]
            keys = [[stored(store, table) for table in tables] for _ in range(COPIES)]
        with Serving(db) as serving, httpx.Client(base_url=serving.url, timeout=60) as client:
            # The first pair also pays for what any table's first opening loads.
            _, *pairs = [[opening(client, *one) for one in pair] for pair in keys]
        new, long = map(median, zip(*pairs, strict=True))
        print_row(f"{game}, {players} players", new, long, f"{long / new:.2f}")


def revise(events, scratch):
    """Every tenth event is a note. The first opening finds no snapshot, as after an upgrade."""
    with Store(db := scratch / "tables.db") as store:
        table_id, key = stored(store, played(*GAMES[0], events, note_every=10))
        sql(store, "DELETE FROM snapshots")
    with Serving(db) as serving, Host(serving) as host, ThreadPoolExecutor(1) as aside:
        gm, progress, runs = Person(host, table_id, key), set(), []
        first = aside.submit(timed, gm.view)
        while not first.done():
            progress.add(gm.get("/progress").json()["percent"])
            time.sleep(0.1)
        other = host.table()[0]
        for run in range(1, RESTARTS + 1):
            serving.restart()
            other.view()
            took = {"opening after a kill": timed(gm.view)}
            took["a move"] = median(timed(roll_or_keep(gm)) for _ in range(9))
            took["the first search"] = timed(gm.get, "/journal", search=f"lantern {run}7")
            edit = aside.submit(timed, gm.use, "edit-line", writing=f"open-{run}", text="Dark.")
            beside = [timed(other.move, "note", text="So.")]
            while not edit.done():
                beside.append(timed(other.move, "note", text="So."))
            took["an edit of an old line"] = edit.result()
            took["another table's slowest move meanwhile"] = max(beside)
            runs.append(took)
            # The next snapshot follows the edit's reply, and this waits for it.
            gm.get("/journal").raise_for_status()
    print_heading(f"{events:,} events", "ms", "times a move")
    print_row(f"the first opening, at {len(progress - {None})} stages", first.result(), "")
    medians = {name: median(took[name] for took in runs) for name in runs[0]}
    for name, took in medians.items():
        print_row(name, took, took / medians["a move"])


def roll_or_keep(gm):
    prompt = gm.view(seat=1)["prompts"][0]
    value = prompt["options"][0]["option"]["key"] if "options" in prompt else ""
    return lambda: gm.move("answer", seat=1, prompt=prompt["id"], value=value)


def timed(ask, *args, **more):
    start = time.perf_counter()
    if isinstance(reply := ask(*args, **more), httpx.Response):
        reply.raise_for_status()
    return (time.perf_counter() - start) * 1000


def played(game, settings, players, length, note_every=0):
    names = [f"Player {n}" for n in range(players)]
    table = Table.in_memory(load_rules(game, settings), names, generator(1))
    story, chance, seat = table.story, Random(1), 0
    while story.length < length:
        if note_every and story.length % note_every == 0:
            table.submit(Note(seat=0, text=f"Lantern {story.length} gutters as the door swings."))
        retired = [one for one in story.state.seats if one not in story.state.active]
        seat = retired[0] if retired and not story.position.due else next_seat(story, seat)
        prompt = main_prompt(story, seat) or story.position.find(seat, "new")
        answer = replace(random_answer(prompt, chance), key=f"{story.length:024x}")
        if prompt.id == "new":
            answer = replace(answer, value=answer.value | {"name": f"Number {story.length}"})
        table.submit(answer)
    return table


def stored(store, table):
    table.story.header = replace(table.header, id=new_table_id())
    table_id = store.create(table.header, table.log.read(), table.story)
    return table_id, Keys(store.database).gm_key(table_id)


def opening(client, table_id, key):
    headers = {"Authorization": f"Bearer {key}"}
    return timed(client.get, f"/api/tables/{table_id}/view", headers=headers)
