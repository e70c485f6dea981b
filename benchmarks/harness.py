"""Time splitdice and a peer on the same question, each in fresh processes.

A side is a module-level function that does its imports and returns the work as a function of
no arguments. Only that call is timed, once a process, so nothing is cached:

    def ours():
        from splitdice import odds
        return lambda: odds("classic").success

    main([Row("odds", "chance of success", ours, theirs, "icepool", target=50)])
"""

import argparse
import math
import multiprocessing
import os
import platform
import resource
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

Side = Callable[[], Callable[[], Any]]

SLOW_SECONDS = 5
"""A side that takes this long is timed only once."""


class Timing(NamedTuple):
    answer: Any
    seconds: float
    megabytes: float
    """The whole process at its peak, imports included."""


def same(ours: Any, theirs: Any) -> bool:
    """Equal if both are exact, and within one part in a billion if either is a float."""
    if isinstance(ours, Mapping):
        return ours.keys() == theirs.keys() and all(same(ours[key], theirs[key]) for key in ours)
    if isinstance(ours, float) or isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-9)
    return bool(ours == theirs)


class Row(NamedTuple):
    name: str
    question: str
    ours: Side
    theirs: Side
    peer: str
    target: float
    """The least ratio of the peer's time to ours."""
    agree: Callable[[Any, Any], bool] = same
    megabytes: float = math.inf
    """The most memory that our side may use."""


def timed(side: Side, *, runs: int = 3, cpu: bool = False) -> Timing:
    """The median of `runs` fresh processes. With `cpu` it counts processor time, not the clock."""
    return in_turns([side], runs=runs, cpu=cpu)[0]


def in_turns(sides: Sequence[Side], *, runs: int, cpu: bool) -> list[Timing]:
    """The same for several sides, so that a slow spell of the machine falls on all of them."""
    each: list[list[Timing]] = [[] for _ in sides]
    for side, timings in list(zip(sides, each, strict=True)) * runs:
        if not (timings and timings[0].seconds > SLOW_SECONDS):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                timings.append(process.submit(_measure, side, cpu).result())
    return [sorted(some, key=lambda timing: timing.seconds)[len(some) // 2] for some in each]


def _measure(side: Side, cpu: bool) -> Timing:
    clock = time.process_time if cpu else time.perf_counter
    work = side()
    started = clock()
    answer = work()
    seconds = clock() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Timing(answer, seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    if (cpuinfo := Path("/proc/cpuinfo")).exists():
        names = [line for line in cpuinfo.read_text().splitlines() if line.startswith("model name")]
        processor = names[0].partition(":")[2].strip() if names else processor
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}"
    )


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A Markdown table, a row at a time as each is measured."""
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def arguments(names: Sequence[str], description: str | None = None) -> argparse.Namespace:
    """The command line: `names` to run (all by default), `runs` and `cpu`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", metavar="ROW", help=f"any of {', '.join(names)}")
    parser.add_argument("--runs", type=int, default=3, help="processes to take the median of")
    parser.add_argument(
        "--cpu", action="store_true", help="count processor time, on a busy machine"
    )
    given = parser.parse_args()
    if strangers := set(given.names) - set(names):
        parser.error(f"there is no row {min(strangers)}: use {', '.join(names)}")
    if given.runs < 1:
        parser.error("--runs must be at least 1")
    given.names = given.names or list(names)
    return given


def compare(rows: Iterable[Row], *, runs: int = 3, cpu: bool = False) -> bool:
    """Print the rows side by side. True if all answers agree and all targets are met."""
    verdicts = []

    def measured(row: Row) -> list[str]:
        ours, theirs = in_turns([row.ours, row.theirs], runs=runs, cpu=cpu)
        ratio = theirs.seconds / ours.seconds
        if not row.agree(ours.answer, theirs.answer):
            verdicts.append("ANSWERS DIFFER")
        elif ratio < row.target or ours.megabytes > row.megabytes:
            verdicts.append("agree, target missed")
        else:
            verdicts.append("agree")
        return [
            row.question,
            f"{duration(ours.seconds)}, {ours.megabytes:,.0f} MB",
            row.peer,
            f"{duration(theirs.seconds)}, {theirs.megabytes:,.0f} MB",
            f"{ratio:,.{int(ratio < 10)}f}x",
            f"{row.target:,g}x" if row.target else "none",
            verdicts[-1],
        ]

    columns = ["question", "splitdice", "peer", "its time", "ratio", "target", "answers"]
    print_table(columns, map(measured, rows))
    return all(verdict == "agree" for verdict in verdicts)


def main(rows: Sequence[Row], description: str | None = None) -> None:
    """Run the rows named on the command line, and exit 1 if any falls short."""
    given = arguments([row.name for row in rows], description)
    print(f"{hardware()}\n")
    chosen = [row for row in rows if row.name in given.names]
    sys.exit(0 if compare(chosen, runs=given.runs, cpu=given.cpu) else 1)
