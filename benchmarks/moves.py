"""The processor time of one answer and three seats' views, in games of each kind.

python benchmarks/moves.py
"""

import time
from random import Random
from statistics import median

from splitdice.engine.prompts import Form, Throw
from splitdice.games.catalogue import load_rules
from splitdice.table.log import Answer
from splitdice.table.table import Table
from splitdice.table.view import view_of

ENDLESS = {"goal": 999}
GAMES = {
    **dict.fromkeys(("classic", "master-and-apprentice", "cut-and-choose"), ENDLESS),
    **dict.fromkeys(("skirmish", "force-dice"), ENDLESS),
    **{game: {} for game in ("dice-pool", "short-rest")},
}
ROUNDS, ANSWERS = 9, 30


def milliseconds_an_answer(table, chance):
    start = time.process_time()
    for _ in range(ANSWERS):
        prompts = table.story.position.prompts
        asked = [p for p in prompts if p.urgency != "side" and not p.barred and p.id != "inputs"]
        prompt = min(asked, key=lambda one: one.urgency != "due")
        if isinstance(prompt, Throw | Form):
            value = {"who": ["1"]} if isinstance(prompt, Form) else ""
        else:
            value = chance.choice([one for one in prompt.options if not one.barred]).key
        table.submit(Answer(seat=prompt.seat, prompt=prompt.id, value=value))
        for seat in (0, 1, 2):
            view_of(table.story, seat, 10)
    return (time.process_time() - start) * 1000 / ANSWERS


def main():
    """The games take turns, since the machine's speed drifts."""
    chance = Random(2)
    tables = [Table.in_memory(load_rules(*game), ["A", "B"], Random(1)) for game in GAMES.items()]
    rounds = [[milliseconds_an_answer(table, chance) for table in tables] for _ in range(ROUNDS)]
    for game, times in zip(GAMES, zip(*rounds, strict=True), strict=True):
        print(f"{game}: {median(times):.1f} ms")


if __name__ == "__main__":
    main()
