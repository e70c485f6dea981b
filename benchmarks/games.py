"""Games of several moves and seats: beside a C program, Storm and Gambit, and on their own.

Pig is timed as whole processes, and needs `cc`. The other rows are one call of the API.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import combinations_with_replacement, count
from pathlib import Path

from harness import Row, arguments, compare, duration, hardware, print_table, same, timed

HERE = Path(__file__).parent
PIG_TARGET, PIG_MEGABYTES = 30, 500

TREK = """mdp
module trek
    miles : [0..300]; wear : [0..60]; food : [0..9] init 9;
    [walk] miles < 300 & wear < 60 ->
        1/6 : (wear' = wear + 1)
        + 1/6 : (miles' = min(300, miles + 2)) & (wear' = wear + 1)
        + 4/6 : (miles' = min(300, miles + 2));
    [run] miles < 300 & wear < 60 ->
        21/36 : (miles' = min(300, miles + 9)) + 15/36 : (wear' = min(60, wear + 3));
    [camp] miles < 300 & wear < 60 & food > 0 ->
        1/6 : (food' = food - 1) & (wear' = max(0, wear - 1))
        + 2/6 : (food' = food - 1) & (wear' = max(0, wear - 2))
        + 2/6 : (food' = food - 1) & (wear' = max(0, wear - 3))
        + 1/6 : (food' = food - 1) & (wear' = max(0, wear - 4));
    [stop] miles = 300 | wear = 60 -> true;
endmodule
label "home" = miles = 300 & wear < 60;
"""
GUESS = """
format = 2
title = "Guess"
tracks.rounds = { max = 1, at_max = "over", shared = true }
tracks.won = { min = -9, max = 9 }

[[moves.play.steps]]
name = "guess"
by = "both"
inputs.bold = { max = 1, chosen = true }
dice.plain = { count = 2, sides = "2 + bold" }
keep = 1

[[moves.play.steps]]
let.gap = "(guess.total - other.guess.total + other.guess.bold) % 3 - 1"
effects = [{ change = { rounds = 1, won = "gap * (1 + guess.bold + guess.total)" } }]
"""
SOLVED = {
    "lesson": ("master-and-apprentice", "successes"),
    "skirmish": ("skirmish", "end:(other.wounds == goal) - (wounds == goal)"),
}


def ours(game, aim, **how):
    import scipy.optimize  # noqa: F401

    import splitdice
    from splitdice.games.catalogue import rules_from

    # The compiled loops load when they are first called, and imports are not timed.
    splitdice.best(HERE / "rules" / "trek.toml", "ending:home", start={"miles": 100})

    def work():
        loaded = splitdice.Game(rules_from(game, "game")) if "\n" in game else game
        return splitdice.best(loaded, aim, **how).value

    return work


def storm_trek():
    """Storm builds the model from its own language, as we do from a rules file."""
    import stormpy
    from stormpy.environments import MinMaxMethod

    def work():
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "trek.prism")).write_text(TREK)
            program = stormpy.parse_prism_program(str(path))
        (query,) = stormpy.parse_properties('Pmax=? [F "home"]', program)
        model, environment = stormpy.build_model(program, [query]), stormpy.Environment()
        environment.solver().min_max().method = MinMaxMethod.TOPOLOGICAL
        environment.solver().min_max().precision = stormpy.Rational("1/100000000000")
        found = stormpy.model_checking(
            model, query, only_initial_states=True, environment=environment
        )
        return found.get_value(model.initial_states[0])

    return work


def gambit_guess():
    """The same game as a tree, in which each sees only their own choices and dice."""
    import pygambit

    numbers, sets = count(1), {}

    def decision(player, seen):
        number = sets.setdefault((player, seen), 1 + sum(key[0] == player for key in sets))
        return f'p "" {player} {number} "{number}" {{ "a" "b" }} 0'

    def tree(player, made):
        if player > 2:
            (bold, kept), (their_bold, theirs) = made
            won = ((kept - theirs + their_bold) % 3 - 1) * (1 + bold + kept)
            yield f't "" {(number := next(numbers))} "{number}" {{ {won}, {-won} }}'
            return
        yield decision(player, ())
        for bold in (0, 1):
            rolls = list(combinations_with_replacement(range(1, 3 + bold), 2))
            odds = " ".join(f'"{a}{b}" {2 - (a == b)}/{(2 + bold) ** 2}' for a, b in rolls)
            yield f'c "" {(number := next(numbers))} "{number}" {{ {odds} }} 0'
            for roll in rolls:
                yield decision(player, (bold, roll))
                for kept in roll:
                    yield from tree(player + 1, [*made, (bold, kept)])

    def work():
        text = "\n".join(['EFG 2 R "Guess" { "one" "two" } ""', *tree(1, [])])
        solved = pygambit.nash.lp_solve(pygambit.read_efg(io.StringIO(text)))
        found = solved.equilibria[0] if hasattr(solved, "equilibria") else solved.equilibrium
        return float(found.payoffs["one"])

    return work


def process(command, cpu):
    """Its output, its seconds and its megabytes."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        output, usage = child.stdout.read(), os.wait4(child.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - began
    return json.loads(output), seconds, usage.ru_maxrss / 1024


def pig(runs, cpu):
    command = [sys.executable, "-m", "splitdice", "arc", str(HERE / "rules" / "pig.toml")]
    command += ["--best", "ending:won", "--players", "2", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-O2", HERE / "pig.c", "-o", f"{folder}/pig", "-lm"], check=True)
        pairs = [(process(command, cpu), process([f"{folder}/pig"], cpu)) for _ in range(runs)]
    (report, seconds, megabytes), (value, theirs, _) = (
        sorted(side, key=lambda run: run[1])[runs // 2] for side in zip(*pairs, strict=True)
    )
    is_met = seconds <= PIG_TARGET * theirs and megabytes <= PIG_MEGABYTES
    verdict = "agree" if same(report["value"], value) else "ANSWERS DIFFER"
    cells = [
        f"{duration(seconds)}, {megabytes:,.0f} MB",
        duration(theirs),
        f"{seconds / theirs:.0f}x",
    ]
    print_table(
        ["question", "splitdice", "C", "our time over its", f"at most {PIG_TARGET}x"],
        [["Pig to 100 for two", *cells, verdict if is_met else f"{verdict}, target missed"]],
    )
    return is_met and verdict == "agree"


ROWS = [
    Row(
        "moves",
        "`trek.toml`, three moves over 180,000 positions, `--best ending:home`",
        partial(ours, str(HERE / "rules" / "trek.toml"), "ending:home"),
        storm_trek,
        "stormpy",
        target=10,
    ),
    Row(
        "mixed",
        "both set an input, roll and keep in secret",
        partial(ours, GUESS, "end:won", players=2),
        gambit_guess,
        "pygambit, exact",
        target=0,
    ),
]


if __name__ == "__main__":
    given = arguments(["pig", *(row.name for row in ROWS), *SOLVED], __doc__)
    print(f"{hardware()}\n")
    held = "pig" not in given.names or pig(given.runs, given.cpu)
    if chosen := [row for row in ROWS if row.name in given.names]:
        print()
        held &= compare(chosen, runs=given.runs, cpu=given.cpu)
    if games := [SOLVED[name] for name in given.names if name in SOLVED]:
        print()
        times = (timed(partial(ours, *one, players=2), runs=1, cpu=given.cpu) for one in games)
        rows = (
            [game, aim, f"{one.answer:.9f}", duration(one.seconds), f"{one.megabytes:,.0f} MB"]
            for (game, aim), one in zip(games, times, strict=True)
        )
        print_table(["game for two", "aim", "value", "time", "peak memory"], rows)
    sys.exit(0 if held else 1)
