"""Time `splitdice roll` as a whole process against a one-liner that rolls with d20."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

RUNS = 30
SPLITDICE = str(Path(sys.executable).with_name("splitdice"))
COMMANDS = {
    "splitdice roll classic": [SPLITDICE, "roll", "classic"],
    "splitdice roll 4d6kh3": [SPLITDICE, "roll", "4d6kh3"],
    "d20 one-liner": [sys.executable, "-c", "import d20; print(d20.roll('4d6kh2'))"],
}


def seconds(command: list[str]) -> float:
    # Both sides get cached bytecode, as they would once installed.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
    return time.perf_counter() - start


def main() -> None:
    rounds = [[seconds(command) for command in COMMANDS.values()] for _ in range(RUNS + 1)]
    *ours, theirs = (statistics.median(times) for times in zip(*rounds[1:], strict=True))
    for name, median in zip(COMMANDS, (*ours, theirs), strict=True):
        print(f"{name}: {median * 1000:.0f} ms, the median of {RUNS} alternating runs")
    print(f"ratio of the slower: {max(ours) / theirs:.2f}, where the target is 1 or less")


if __name__ == "__main__":
    main()
