"""What a hundred tables notice of the heaviest things that another may do."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random
from statistics import median

from websockets.exceptions import ConnectionClosed

from benchmarks.load.driving import NAMES, SET_UP, driven, p99, peak_mb, print_heading, print_row
from splitdice import limits
from splitdice.games.catalogue import load_rules
from splitdice.table.archive import export_parts
from splitdice.table.log import Answer
from splitdice.table.table import Table
from tests.serving import Serving
from tests.web.people import Host, Person

TABLES = 100


def disturb(seconds, megabytes, scratch):
    file = scratch / "export.json"
    write_export(file, megabytes << 20)
    # Every move then changes every seat's previews.
    sharing = widest_product().replace("[tracks.t0]", "[tracks.t0]\nshared = true")
    with Serving(scratch / "tables.db") as serving, Host(serving) as host:
        host.http.timeout, imported, spans = 900, [], []
        works = {
            "nothing else": lambda: time.sleep(seconds) or "",
            "the heaviest table of format 1": lambda: play_heavily(host, seconds, widest_list()),
            "the heaviest of format 2": lambda: play_heavily(host, seconds, widest_product()),
            "the same, with a shared track": lambda: play_heavily(host, seconds, sharing),
            f"an import of {file.stat().st_size >> 20} MB": lambda: upload(host, file, imported),
            "its export": lambda: download(*imported),
        }
        plan = {"tables": TABLES, "snapshotsFor": len(works) * seconds}
        with (
            driven([serving.process], ports=[serving.port], **plan) as result,
            # The neighbour's own clients would be on other machines, so they get only idle time.
            ThreadPoolExecutor(1, initializer=os.nice, initargs=[19]) as neighbour,
        ):
            for name, work in works.items():
                start = time.time()
                remark = neighbour.submit(work).result()
                spans.append((name, start, time.time(), peak_mb(serving.process.pid), remark))
    print_heading(
        *(f"beside {TABLES} tables", "seconds", "their median ms", "p99 ms", "times the usual p99"),
        *("server's peak MB", ""),
    )
    usual = None
    for name, start, end, megabytes, remark in spans:
        times = [took for at, took in result["times"] if start <= at < end]
        usual = usual or p99(times)
        print_row(
            name, end - start, median(times), p99(times), p99(times) / usual, megabytes, remark
        )


def widest_list():
    """The most tracks, and the most alternatives to one lean's effect."""
    chance, tracks = Random(1), [f"t{n}" for n in range(limits.TRACKS)]
    ways = (
        ", ".join(f"{track} = {way + 1}" for track in chance.sample(tracks, 6))
        for way in range(limits.LIST_LENGTH)
    )
    return "\n".join(
        [
            'format = 1\ntitle = "Wide"',
            *(f"[tracks.{track}]\nmax = {limits.NUMBER}" for track in tracks),
            f"[score]\nred-pair = [{', '.join(f'{{ {way} }}' for way in ways)}]",
            *(f"{lean} = {{ t0 = 1 }}" for lean in ("red-high", "tie", "blue-high", "blue-pair")),
        ]
    )


def widest_product():
    """Four choices that combine in the most ways, each of which moves every track."""
    tracks, count = [f"t{n}" for n in range(limits.TRACKS)], round(limits.ALTERNATIVES ** (1 / 4))

    def choice(some):
        ways = (", ".join(f"{track} = {way + 1}" for track in some) for way in range(count))
        return f"{{ choose = [{', '.join(f'{{ {way} }}' for way in ways)}] }}"

    return "\n".join(
        [
            'format = 2\ntitle = "Wider"',
            *(f"[tracks.{track}]\nmax = {limits.NUMBER}" for track in tracks),
            "[moves.roll]\ndice.blue.count = 2\ndice.red.count = 2\nkeep = 2",
            f"effects = [{', '.join(choice(tracks[n::4]) for n in range(4))}]",
        ]
    )


def play_heavily(host, seconds, rules):
    """Twelve seats keep a red pair and leave its effect unchosen, and play on without a pause."""
    names = [f"Player {n}" for n in range(limits.PLAYERS)]
    _, *people = host.table(None, names, rules=rules)
    for person in people:
        socket = person.connect(max_size=None)
        socket.send(key=person.key, patches=True)
        threading.Thread(target=ignore, args=[socket.connection], daemon=True).start()
    end, effects, took = time.time() + seconds, {}, []

    def answer(person, prompt, value):
        start = time.perf_counter()
        reply = person.move("answer", prompt=prompt, value=value).raise_for_status()
        took.append((time.perf_counter() - start) * 1000)
        return reply

    for person in cycle(people):
        if person in effects:
            answer(person, effects[person]["id"], effects[person]["options"][0]["option"]["key"])
        answer(person, "roll", "B3 B4 R3 R6")
        effects[person] = answer(person, "keep", "R3 R6").json()["view"]["prompts"][0]
        if time.time() > end:
            return f"its own {len(took)} moves: median {median(took):.0f} ms, most {max(took):.0f}"


def ignore(connection):
    with suppress(ConnectionClosed):
        for _ in connection:
            pass


def write_export(file, size):
    """Short events are the most work for their size, so it holds only rolls and keeps."""
    table = Table.in_memory(load_rules(SET_UP["game"], SET_UP["settings"]), NAMES)
    for keep in ("B3 R5", "B4 R3"):
        for seat in table.story.state.seats:
            table.submit(Answer(seat=seat, prompt="roll", value="B3 B4 R3 R5"))
            table.submit(Answer(seat=seat, prompt="keep", value=keep))
    joins, rounds = table.log.read()[: len(NAMES)], table.log.read(len(NAMES))

    def parts(times):
        return export_parts(table.header, chain(joins, islice(cycle(rounds), times * len(rounds))))

    bare, once = (sum(map(len, parts(times))) for times in (0, 1))
    with file.open("wb") as out:
        out.writelines(parts((size - bare) // (once - bare)))


def upload(host, file, imported):
    peaks, done = [0], threading.Event()

    def watch():
        while not done.wait(0.5):
            for children in Path(f"/proc/{host.server.process.pid}/task").glob("*/children"):
                with suppress(OSError, IndexError):
                    peaks.extend(map(peak_mb, children.read_text().split()))

    threading.Thread(target=watch, daemon=True).start()
    with file.open("rb") as content:
        made = host.http.post("/api/tables/import", content=content).raise_for_status().json()
    done.set()
    imported.append(gm := Person(host, made["table"], made["key"]))
    return f"{gm.view()['journal'][-1]['number']:,} lines; its worker's peak: {max(peaks)} MB"


def download(gm):
    headers = {"Authorization": f"Bearer {gm.key}"}
    with gm.host.http.stream("GET", f"/api/tables/{gm.table}/export", headers=headers) as reply:
        return f"{sum(map(len, reply.raise_for_status().iter_raw())) >> 20} MB"
