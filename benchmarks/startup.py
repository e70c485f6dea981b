"""Short commands as whole processes, each beside a peer's program for the same question.

The sides take turns, after a round that caches their bytecode. Ours prints its whole report, and
its answer is read from one more run with `--json`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from ast import literal_eval
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from harness import arguments, duration, hardware, print_table, same
from odds import MARKED

SPLITDICE = Path(sys.executable).with_name("splitdice")
STORM = Path(__file__).with_name("storm_machine.py")
MACHINE = "arc fight-the-machine --best successes --set goal="
HIGHEST = "import icepool; print(dict(icepool.d6.highest(4, 3).items()))"
VECTORS = """
from icepool import Vector, d10
def die(marked):
    return d10.map(lambda face: Vector((int(face >= 6), int(face == 10), marked * (face == 10))))
summed = 55 @ die(0) + 5 @ die(1)
messy = summed.map(lambda counts: counts[1] >= 2 and counts[2] >= 1)
print((dict(summed.marginals[0].items()), dict(messy.items())))
"""


class Race(NamedTuple):
    ours: str
    peer: str
    theirs: list[Any]
    target: float
    agree: Callable[[Any, str], bool]
    """From our JSON and what the peer printed."""


def chances(weights):
    return {str(n): str(Fraction(ways, sum(weights.values()))) for n, ways in weights.items()}


def same_marks(ours, theirs):
    hits, messy = map(chances, literal_eval(theirs))
    return (ours["total"], ours["bands"]["messy"]) == (hits, messy["True"])


RACES = {
    "roll": Race(
        "roll classic",
        "a d20 one-liner",
        ["-c", "import d20; print(d20.roll('4d6kh2').total)"],
        1,
        lambda ours, theirs: all(2 <= n <= 12 for n in (ours["options"][0]["total"], int(theirs))),
    ),
    "dice": Race(
        "odds 4d6kh3",
        "an Icepool one-liner",
        ["-c", HIGHEST],
        1,
        lambda ours, theirs: ours["total"] == chances(literal_eval(theirs)),
    ),
    "marked": Race(
        "odds 60-marked.toml", "Icepool, summing vectors", ["-c", VECTORS], 10, same_marks
    ),
    "best": Race(
        f"{MACHINE}300",
        "Storm, tuned by hand",
        [STORM, "300"],
        10,
        lambda ours, theirs: same(ours["value"], float(theirs)),
    ),
    "exact": Race(
        f"{MACHINE}100 --exact",
        "the same, in fractions",
        [STORM, "100", "exact"],
        10,
        lambda ours, theirs: ours["value"] == theirs.strip(),
    ),
}


def run(command, folder, cpu):
    """What it prints, and how long it takes."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, cwd=folder)
    printed = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed.")
    return printed, usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - started


def raced(race, folder, runs, cpu):
    sides = [SPLITDICE, *race.ours.split()], [sys.executable, *race.theirs]
    (_, (printed, seconds)) = [run(side, folder, cpu) for side in sides]
    exact = ["--exact"] if race.ours.startswith("odds") else []
    agree = race.agree(json.loads(run([*sides[0], *exact, "--json"], folder, cpu)[0]), printed)
    # A quick pair is run more often, since its times are the noisier.
    rounds = [[run(s, folder, cpu)[1] for s in sides] for _ in range(max(runs, int(2 / seconds)))]
    ours, theirs = map(median, zip(*rounds, strict=True))
    met = "agree" if theirs / ours >= race.target else "agree, target missed"
    times = duration(ours), race.peer, duration(theirs), f"{theirs / ours:.2f}x"
    return f"`{race.ours}`", *times, f"{race.target}x", met if agree else "ANSWERS DIFFER"


if __name__ == "__main__":
    given = arguments(list(RACES), __doc__)
    print(f"{hardware()}\n")
    with tempfile.TemporaryDirectory() as folder:
        source = MARKED.replace("count = 25,", "count = 55,")
        Path(folder, "60-marked.toml").write_text(source)
        rows = [raced(RACES[name], folder, given.runs, given.cpu) for name in given.names]
    print_table(["command", "splitdice", "peer", "its time", "ratio", "target", "answers"], rows)
    sys.exit(any(row[-1] != "agree" for row in rows))
