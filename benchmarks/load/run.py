"""Time a move from its sending until all four seats have it, beside boardgame.io.

    python -m benchmarks.load.run

It needs Linux and Node, and runs `npm install` in this folder the first time. All load goes to
servers that it starts itself on loopback. Keep --folder on a real disk, or a sync costs nothing.
"""

import json
import os
import subprocess
import tempfile
import time
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import click
import httpx

from benchmarks.harness import hardware
from splitdice.dice.die import generator
from splitdice.engine.prompts import Keep
from splitdice.games.catalogue import load_rules
from splitdice.store.keys import Keys
from splitdice.store.tables import Store
from splitdice.table.log import Answer
from splitdice.table.table import Table
from tests.serving import Serving

HERE = Path(__file__).parent
NAMES = ("Ann", "Bo", "Cy", "Di")
# No character reaches an ending, however long the run.
SET_UP = {"game": "classic", "settings": {"goal": 100_000}}
SERVERS = {
    "http": "splitdice, moves by HTTP",
    "socket": "splitdice, moves by socket",
    "file": "boardgame.io, file store",
    "memory": "boardgame.io, in memory",
}
COLUMNS = (
    "tables",
    "server",
    "moves",
    "lost",
    "median ms",
    "p99 ms",
    "p99 by round",
    "CPU ms a move",
    "peak MB",
)
Run = namedtuple("Run", "times lost cpu_seconds peak_mb")


@click.command(help=__doc__)
@click.option("--tables", "sizes", multiple=True, default=(100, 500), type=click.IntRange(1, 1000))
@click.option("--seconds", default=10, type=click.IntRange(2, 120), help="For each round.")
@click.option("--rounds", default=3, type=click.IntRange(1, 20), help="Servers take turns in each.")
@click.option("--server", "servers", multiple=True, default=[*SERVERS], type=click.Choice(SERVERS))
@click.option(
    "--events", default=50_000, type=click.IntRange(0, 200_000), help="0 skips that part."
)
@click.option("--folder", type=click.Path(exists=True, file_okay=False), help="For the databases.")
def main(sizes, seconds, rounds, servers, events, folder):
    if not (HERE / "node_modules").exists():
        flags = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts", "--omit=peer"]
        subprocess.run(["npm", "install", *flags], cwd=HERE, check=True, stdout=subprocess.DEVNULL)
    print(f"{hardware()}\n")
    print_row(*COLUMNS)
    print_row(*["---"] * len(COLUMNS))
    for size in sizes:
        runs = {server: [] for server in servers}
        for server in servers * rounds:
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                runs[server].append(crowd(server, size, seconds, Path(scratch)))
        for server, results in runs.items():
            print_row(size, SERVERS[server], *pooled(results))
    if events:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            long_story(events, Path(scratch) / "tables.db")


def crowd(server, tables, seconds, scratch):
    """A move is lost if a seat never got it or, for splitdice, if kill -9 takes it from the log."""
    plan = {"tables": tables, "seconds": seconds}
    if server in ("http", "socket"):
        plan |= {"setUp": SET_UP, "onSocket": server == "socket"}
        # As on every start but the first, the database is there already.
        Store(scratch / "tables.db").database.close()
        with Serving(scratch / "tables.db") as serving:
            result = drive(serving.process, plan | {"server": "splitdice", "port": serving.port})
        with Store(scratch / "tables.db") as store:
            stored = sum(summary.events - len(NAMES) for summary in store.summaries())
        lost = max(result["sent"] - result["delivered"], abs(result["sent"] - stored))
    else:
        with baseline(*[scratch] * (server == "file")) as (process, port):
            result = drive(process, plan | {"server": "boardgame", "port": port})
        lost = result["sent"] - result["delivered"]
    [times] = result["times"]
    return Run(times, lost, result["cpu"], result["mb"])


def pooled(runs):
    times = [took for run in runs for took in run.times]
    worst = sorted(p99(run.times) for run in runs)
    return (
        f"{len(times):,}",
        sum(run.lost for run in runs),
        median(times),
        p99(times),
        f"{worst[0]:.1f} to {worst[-1]:.1f}",
        sum(run.cpu_seconds for run in runs) * 1000 / len(times),
        max(run.peak_mb for run in runs),
    )


def long_story(events, db):
    with Store(db) as store:
        given = [stored_table(store, length) for length in (len(NAMES), events)]
    with Serving(db) as serving, httpx.Client(base_url=serving.url, timeout=60) as client:
        openings = []
        for table in given:
            start = time.perf_counter()
            key = {"Authorization": f"Bearer {table['seats'][0]['key']}"}
            reply = client.get(f"/api/tables/{table['table']}/view", headers=key).raise_for_status()
            openings.append(((time.perf_counter() - start) * 1000, len(reply.content)))
        plan = {"server": "splitdice", "port": serving.port, "given": given, "moves": 400}
        series = drive(serving.process, plan)["times"]
    print()
    print_row("table", "opening ms", "opening bytes", "median ms a move", "p99 ms")
    print_row(*["---"] * 5)
    for name, opening, times in zip(("new", f"{events:,} events"), openings, series, strict=True):
        print_row(name, *opening, median(times), p99(times))
    ratio = median(series[1]) / median(series[0])
    print(f"\nA move on the long table takes {ratio:.2f} times as long.")


def stored_table(store, length):
    table = Table.in_memory(load_rules(SET_UP["game"], SET_UP["settings"]), NAMES, generator(1))
    story = table.story
    # Each seat rolls and keeps in turn, and the last roll is kept too.
    while (moves := story.length - len(NAMES)) % 2 or story.length < length:
        prompt = story.position.offered(moves // 2 % 4 + 1)[0]
        value = prompt.options[0].key if isinstance(prompt, Keep) else ""
        table.submit(Answer(seat=prompt.seat, prompt=prompt.id, value=value, key=f"{moves:024x}"))
    table_id = store.create(table.header, table.log.read())
    _, *keys = Keys(store.database).first_keys(table_id, story.state.seats)
    return {"table": table_id, "seats": [{"key": key} for key in keys]}


@contextmanager
def baseline(*folder):
    command = ["node", HERE / "baseline.js", *folder]
    environment = os.environ | {"NODE_ENV": "production"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process, int(process.stdout.readline().removeprefix("http://127.0.0.1:"))
        finally:
            process.kill()


def drive(server, plan):
    command = ["node", HERE / "client.js", json.dumps(plan)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as client:
        client.stdout.readline()
        before = cpu_seconds(server.pid)
        if not (result := client.stdout.readline()):
            raise click.ClickException("The client failed.")
        usage = {"cpu": cpu_seconds(server.pid) - before, "mb": peak_mb(server.pid)}
    return json.loads(result) | usage


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_mb(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return round(int(status.partition("VmHWM:")[2].split()[0]) / 1024)


def p99(times):
    return quantiles(times, n=100, method="inclusive")[-1]


def print_row(*cells):
    shown = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


if __name__ == "__main__":
    main()
