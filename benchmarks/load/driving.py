"""Start the load client and the baseline server, and read what a process has used."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from statistics import quantiles

import click

from splitdice.table.snapshots import EVERY

HERE = Path(__file__).parent
NAMES = ("Ann", "Bo", "Cy", "Di")
# No character reaches an ending, however long the run.
SET_UP = {"game": "classic", "settings": {"goal": 100_000}}


def install():
    if not (HERE / "node_modules").exists():
        flags = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts", "--omit=peer"]
        subprocess.run(["npm", "install", *flags], cwd=HERE, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def baseline(*folder):
    command = ["node", HERE / "baseline.js", *folder]
    environment = os.environ | {"NODE_ENV": "production"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process, int(process.stdout.readline().removeprefix("http://127.0.0.1:"))
        finally:
            process.kill()


@contextmanager
def driven(processes, **plan):
    """The client plays while the block lasts. The dictionary given then holds its results."""
    plan = {"server": "splitdice", "setUp": SET_UP, "onSocket": True, "snapshotEvery": EVERY} | plan
    # A full collection in the client would take both cores from whichever server is being timed.
    command = ["node", "--initial-old-space-size=1024", HERE / "client.js", json.dumps(plan)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as client:
        client.stdout.readline()
        results, before = {}, sum(cpu_seconds(process.pid) for process in processes)
        yield results
        client.stdin.close()
        if not (line := client.stdout.readline()):
            raise click.ClickException("The client failed.")
        results |= json.loads(line)
        results["cpu"] = sum(cpu_seconds(process.pid) for process in processes) - before
        results["mb"] = sum(peak_mb(process.pid) for process in processes)


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_mb(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return round(int(status.partition("VmHWM:")[2].split()[0]) / 1024)


def p99(times):
    return quantiles(times, n=100, method="inclusive")[-1]


def print_heading(*columns):
    print()
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells):
    shown = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)
