"""How often the computer wins, at real tables, against a random and a greedy player.

The random player gives any answer that the table lists. The greedy one gives the answer that leaves
it best off at once, or of equals the one with the most hits and then the highest total. The
computer takes each seat in turn. With --pace, it times the answers at one new table instead.
"""

import argparse
import resource
from collections import Counter
from importlib import import_module
from itertools import product
from math import sqrt
from random import Random
from threading import active_count
from time import monotonic, process_time, sleep

from harness import hardware, print_table

from splitdice.analysis.computer.answers import answers_to
from splitdice.analysis.computer.goals import Judge, seats_aim
from splitdice.engine import machine
from splitdice.engine.answers import checked_option
from splitdice.engine.prompts import AnyPrompt, Choose, Keep, Value
from splitdice.games.catalogue import load_rules, rules_from
from splitdice.games.imagining import asking, imagined
from splitdice.rulebook.rules import Rules
from splitdice.service.computers import PAUSE_SECONDS
from splitdice.table.log import LEVELS, Answer, Level
from splitdice.table.table import Table, seated

NAMES = ("Ann", "Bo", "Cy")
SIDES = ("stays in balance", "Chaos takes", "Law takes")
PIG = """
format = 2
title = "Pig"
turns = true
ends = "first"
aim = "ending:won"
tracks.score = { max = 100, at_max = "won" }
tracks.pot = { shared = true, max = 100 }

[moves.roll]
dice.plain.count = 1
again = "total > 1"
effects = [{ change = { pot = "total if total > 1 else -pot" } }]

[moves.hold]
if = "pot > 0"
effects = [{ change = { score = "pot", pot = "-pot" } }]
"""
GAMES = {
    "Skirmish": (lambda: load_rules("skirmish", {}), 2),
    "Pig": (lambda: rules_from(PIG, "pig", {}), 2),
    "Cosmic Balance": (lambda: load_rules("cosmic-balance", {"worlds": 1}), 3),
}


def at_random(table: Table, prompt: AnyPrompt, chance: Random) -> Value:
    return chance.choice(answers_to(table.story.game.rules, prompt, chance))


def greedily(table: Table, prompt: AnyPrompt, chance: Random) -> Value:
    if not isinstance(prompt, Choose | Keep):
        return at_random(table, prompt, chance)
    seen = imagined(table.story.position, prompt.actor, chance)
    judge, asked = (
        Judge(seen.game, seats_aim(seen)[0], prompt.actor),
        asking(seen, prompt.seat, prompt.id),
    )
    assert asked

    def liking(answer: Value) -> tuple[float, ...]:
        after, facts = machine.apply(seen, asked, answer)
        option = checked_option(prompt, str(answer))
        gain = judge.score(seen.state, after.state, facts)
        return gain, option.hits or 0, option.total or 0, chance.random()

    return max(answers_to(seen.game.rules, prompt, chance), key=liking)


def result(rules: Rules, seats: int, level: Level, rival: str, seed: int) -> str:
    chance, own = Random(seed), seed % seats
    table = seated(rules, NAMES[:seats], chance, [NAMES[own]], level)
    while not (outcome := table.story.position.outcome):
        if not table.let_computer_answer():
            prompt = table.story.position.due[0]
            value = (greedily if rival == "greedy" else at_random)(table, prompt, chance)
            table.submit(Answer(seat=prompt.seat, prompt=prompt.id, value=value))
    victories = SIDES if seats == len(SIDES) else [f"{name} wins" for name in NAMES]
    if victories[own] in outcome:
        return "won"
    return "lost" if any(words in outcome for words in victories) else "drawn"


def share(count: int, games: int) -> str:
    """With Wilson's 95% interval."""
    z = 1.96
    middle, spread = count + z * z / 2, z * sqrt(count * (games - count) / games + z * z / 4)
    low, high = ((middle + way * spread) / (games + z * z) for way in (-1, 1))
    return f"{count / games:.0%} ({100 * low:.0f} to {100 * high:.0f})"


def row(game: str, level: Level, rival: str, games: int) -> list[str]:
    (made, seats), began = GAMES[game], process_time()
    rules = made()
    results = Counter(result(rules, seats, level, rival, seed) for seed in range(games))
    shares = (share(results[one], games) for one in ("won", "lost"))
    return [game, level, rival, *shares, f"{(process_time() - began) / games:.2f} s"]


def pace(game: str) -> list[str]:
    """It plays every seat, with no seed, until its game is solved or found to be too big."""
    rules, seats = (
        (GAMES[game][0](), GAMES[game][1]) if game in GAMES else (load_rules(game, {}), 2)
    )
    import_module("splitdice.analysis.computer.playing")
    table, began, times = seated(rules, [], None, NAMES[:seats]), monotonic(), list[float]()
    while len(times) < 4 or active_count() > 1:
        start = monotonic()
        table.let_computer_answer()
        times.append(monotonic() - start)
        sleep(PAUSE_SECONDS)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return [game, f"{max(times):.2f} s", f"{monotonic() - began:.0f} s", f"{peak} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(GAMES), metavar="GAME")
    parser.add_argument("-n", type=int, default=300, help="games for each row")
    parser.add_argument("--level", choices=LEVELS, help="only this one")
    parser.add_argument("--pace", action="store_true", help="a GAME may then be any built-in id")
    given = parser.parse_args()
    print(hardware())
    if given.pace:
        print_table(["game", "slowest answer", "done solving", "peak"], map(pace, given.games))
        return
    asked = product(given.games, [given.level] if given.level else LEVELS, ("random", "greedy"))
    rows = (row(*one, given.n) for one in asked)
    print_table(["game", "level", "against", "won", "lost", "a game"], rows)


if __name__ == "__main__":
    main()
