"""How soon a long campaign reopens, beside a new table of the same game."""

import time
from random import Random
from statistics import median

import httpx
from msgspec.structs import replace

from benchmarks.load.driving import SET_UP, print_heading, print_row
from splitdice.dice.die import generator
from splitdice.games.catalogue import load_rules
from splitdice.store.keys import Keys
from splitdice.store.tables import Store
from splitdice.table.log import new_table_id
from splitdice.table.table import Table
from splitdice.table.turns import main_prompt, next_seat
from tests.games.random_play import random_answer
from tests.serving import Serving

GAMES = (("classic", SET_UP["settings"], 4), ("the-village", {}, 12))
COPIES = 9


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


def played(game, settings, players, length):
    names = [f"Player {n}" for n in range(players)]
    table = Table.in_memory(load_rules(game, settings), names, generator(1))
    story, chance, seat = table.story, Random(1), 0
    while story.length < length:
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
    start = time.perf_counter()
    headers = {"Authorization": f"Bearer {key}"}
    client.get(f"/api/tables/{table_id}/view", headers=headers).raise_for_status()
    return (time.perf_counter() - start) * 1000
