"""Many tables of four, each making a move a second."""

import tempfile
import time
from collections import namedtuple
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.load.driving import NAMES, baseline, driven, p99, print_heading, print_row
from splitdice.store.tables import Store
from tests.postgres import Postgres, postgres_programs
from tests.serving import Serving

SERVERS = {
    "socket": "splitdice, moves by socket, as the page sends them",
    "http": "splitdice, moves by HTTP",
    "file": "boardgame.io, file store",
    "memory": "boardgame.io, in memory",
    "pg-by-table": "two splitdice on PostgreSQL, each table on one",
    "pg-apart": "two splitdice on PostgreSQL, each table's seats on both",
}
Run = namedtuple("Run", "times lost snapshots cpu_seconds peak_mb")


def compare(sizes, servers, seconds, rounds, folder):
    print_heading(
        *("tables", "server", "moves", "lost", "snapshots", "median ms", "p99 ms"),
        *("p99 by round", "CPU ms a move", "peak MB"),
    )
    for size in sizes:
        runs = {server: [] for server in servers}
        for server in servers * rounds:
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                runs[server].append(crowd(server, size, seconds, Path(scratch)))
        for server, results in runs.items():
            print_row(size, SERVERS[server], *pooled(results))


def crowd(server, tables, seconds, scratch):
    """A move is lost if a seat never got it or, for splitdice, if kill -9 takes it from the log."""
    with ExitStack() as stack:
        if server in ("file", "memory"):
            process, port = stack.enter_context(baseline(*[scratch] * (server == "file")))
            with driven([process], server="boardgame", ports=[port], tables=tables) as result:
                time.sleep(seconds)
            stored, snapshots = result["sent"], 0
        else:
            db, count = scratch / "tables.db", 1
            if server.startswith("pg"):
                postgres = Postgres(postgres_programs(), durable=True)
                stack.callback(postgres.remove)
                postgres.start()
                db, count = postgres.url(), 2
            # As on every start but the first, the database is there already.
            store = stack.enter_context(Store(db))
            own = [stack.enter_context(Serving(db)) for _ in range(count)]
            plan = {"onSocket": server != "http", "apart": server == "pg-apart"}
            plan |= {"tables": tables, "snapshotsFor": seconds}
            with driven([s.process for s in own], ports=[s.port for s in own], **plan) as result:
                time.sleep(seconds)
            for serving in own:
                serving.kill()
            stored = sum(summary.events - len(NAMES) for summary in store.summaries())
            snapshots = sum(bool(store.opening(one.id).snapshot) for one in store.summaries())
    lost = max(result["sent"] - result["delivered"], abs(result["sent"] - stored))
    return Run([took for _, took in result["times"]], lost, snapshots, result["cpu"], result["mb"])


def pooled(runs):
    times = [took for run in runs for took in run.times]
    worst = sorted(p99(run.times) for run in runs)
    return (
        f"{len(times):,}",
        sum(run.lost for run in runs),
        sum(run.snapshots for run in runs),
        f"{median(times):.2f}",
        p99(times),
        f"{worst[0]:.1f} to {worst[-1]:.1f}",
        f"{sum(run.cpu_seconds for run in runs) * 1000 / len(times):.2f}",
        max(run.peak_mb for run in runs),
    )
