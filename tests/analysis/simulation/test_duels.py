import json
from collections import Counter
from itertools import combinations, combinations_with_replacement, product
from random import Random

import numpy as np
import pytest

from splitdice import load_game
from splitdice.analysis.duels.sides import Side
from splitdice.analysis.duels.solving import BestDuel
from splitdice.analysis.simulation.duels import DuelStories, duel_game, duellist
from splitdice.analysis.simulation.estimates import Tallies, Tally
from splitdice.analysis.simulation.tables import count_characters
from splitdice.analysis.steps.mixing import Fork, Secret, Standoff
from splitdice.api.simulate import simulate
from splitdice.dice.die import spelled
from splitdice.engine import machine
from splitdice.engine.prompts import Choose, Form, Keep
from splitdice.errors import IllegalMoveError, NotFoundError, UnreadableError
from splitdice.games.catalogue import load_rules
from splitdice.service.weighing import weigh
from splitdice.table.advising import quandary_of
from tests.playing import Play


def written(path, name, **sheet):
    character = {"kind": "splitdice character", "format": 1, "name": name, "sheet": sheet}
    path.write_text(json.dumps(character), "utf-8-sig")
    return path


def test_a_first_round_agrees_with_counting_the_dice(tmp_path):
    blade = [{"name": "Blade", "rank": 2}]
    ann = written(tmp_path / "ann.json", "Ann", fortes=blade, techniques=[{"name": "Cut (Blade)"}])
    mob = written(tmp_path / "mob.json", "Mob", squad=8)
    found = simulate("force-saga", duel=(ann, mob), max_rolls=2, stories=600, seed=1)
    # Ann attacks at +3 and is out at 3 damage. The two highest dice attack, and the lowest defends.
    rolls = [sorted(dice) for dice in product(range(1, 7), repeat=3)]
    falls = [(a[1] + a[2] + 3 - b[0] >= 8, b[1] + b[2] - a[0] >= 3) for a in rolls for b in rolls]
    for outcome, fallen in {"Ann wins": (1, 0), "Mob wins": (0, 1), "Both are out": (1, 1)}.items():
        estimate = found.outcomes[outcome]
        assert abs(estimate.value - falls.count(fallen) / len(falls)) <= 2 * estimate.margin
    assert found.rounds.value == 1


def test_declarations_can_be_fixed_for_each_side():
    one_sided = {"attack": "0/3", "attack-with": "none/pistol+pilot", "light": "9"}
    found = simulate(
        "force-saga", duel=("sword", "The Pilot"), answers=one_sided, stories=10, seed=1
    )
    assert list(found.outcomes) == ["The Pilot wins"]
    stalled = simulate(
        "force-saga", duel=("seer", "seer"), answers={"attack": "0"}, stories=1, max_rolls=6
    )
    assert (stalled.never.value, stalled.rounds) == (1, None)


def test_the_command_names_the_winner_the_rounds_and_what_was_left_out(run, tmp_path):
    file = written(
        tmp_path / "w.json", "The Warden", fortes=[{"name": "Axe", "rank": 6}], pet="Rat"
    )
    words = ["simulate", "force-saga", "--duel", file, "warden", "--stories", 30, "--seed", 1]
    shown = " ".join(run(*words).stdout.split())
    assert "The Warden (1) wins" in shown and "Ends in round" in shown and '"pet"' in shown
    found = json.loads(run(*words, "--json").stdout)
    assert found["rolls"] == pytest.approx(2 * found["rounds"])


@pytest.mark.parametrize(
    ("game", "given", "error", "words"),
    [
        ("classic", {}, IllegalMoveError, "no duel"),
        ("force-saga", {"duel": ("swrod", "seer")}, NotFoundError, "ready character"),
        ("force-saga", {"duel": ("nobody.json", "seer")}, NotFoundError, "nobody.json"),
        ("force-saga", {"duel": "seer"}, UnreadableError, "between two"),
        ("force-saga", {"players": 3}, UnreadableError, "Leave out"),
        ("force-saga", {"answers": {"atack": "1"}}, UnreadableError, '"attack"'),
        ("force-saga", {"answers": {"attack": "4"}}, IllegalMoveError, "0 to 3"),
        ("force-saga", {"answers": {"attack_with": "Blad/"}}, UnreadableError, '"Blade"'),
    ],
)
def test_refusals(game, given, error, words):
    with pytest.raises(error, match=words):
        simulate(game, **{"duel": ("sword", "seer"), "stories": 1, **given})


def test_a_file_that_cannot_be_used_is_named(tmp_path):
    with pytest.raises(UnreadableError, match=r"long\.json: A name"):
        simulate("force-saga", duel=("seer", written(tmp_path / "long.json", "x" * 99)))


def at_a_table(stories, chance, tallies):
    """One duel through the engine, an answer at a time, with the same habits and the same dice."""
    game, ended = stories._game, None
    ready = machine.position_at(game, stories._state)
    position = machine.apply(ready, ready.find(1, "rival"), "2").position
    while not ended:
        match prompt := position.due[0]:
            case Keep():
                answer = spelled(max(prompt.keeps, key=lambda keep: sum(d.face for d in keep)))
            case Choose():
                answer = prompt.options[0].key
            case Form():
                side = Side(game, prompt.seat, 3 - prompt.seat, stories._fixed)
                answer = side.footing(position.state).answers
            case _:
                answer = spelled(prompt.pool.roll(chance))
        position, facts = machine.apply(position, prompt, answer)
        ended = next((fact for fact in facts if fact.what == "duel-ended"), None)
    tallies.lengths[2 * ended.fields["rounds"]] += 1
    tallies.outcomes[f"{stories.names[ended.seat - 1]} wins" if ended.seat else "Both are out"] += 1
    count_characters(game, position.state, Counter(), tallies)


@pytest.mark.parametrize(
    ("names", "answers", "settings"),
    [
        (("pilot", "seer"), {}, {}),
        (("warden", "Gate guards"), {"attack": "1", "light": "1/0"}, {}),
        (("sword", "seer"), {"attack": "1/2", "dice_from": "Second wind/"}, {}),
        (("pilot", "seer"), {"light": "1"}, {"retire": "yes", "goal": 1}),
    ],
)
def test_each_story_is_what_a_table_would_play_with_the_same_dice(names, answers, settings):
    rules = load_rules("force-saga", settings)
    files, chance = [duellist(rules, name) for name in names], Random(3)
    stories = DuelStories(duel_game(rules), files, answers, 10_000, Random(3))
    ours, theirs = (Tallies([Tally(), Tally()]) for _ in range(2))
    for _ in range(20):
        stories.play_one(ours)
        at_a_table(stories, chance, theirs)
        assert ours == theirs


WITS = """format = 2
title = "Wits"
sheet.fortes = { type = "list", ranks = { Dull = 0, Keen = 1, Sharp = 2 } }
sheet.damage = { type = "list", ranked = true, max = -1 }
ready.Ann.fortes = [{ name = "Jibe", rank = 2 }]
ready.Bo.fortes = [{ name = "Pun", rank = 1 }]
[moves.spar]
flow = "clash"
dice.plain = { count = 2, sides = 3 }
keep = 2
"""


def wits_by_linear_programs():
    """Written from the rules alone. A side's rank is also its bonus to attack."""
    ends, forks = list(product(range(7), repeat=2)), []

    def fork(branches, weights=()):
        forks.append(Fork(tuple(branches), weights))
        return len(ends) + len(forks) - 1

    def placed(dice, count):
        return {ends.index((sum(up), sum(dice) - sum(up))) for up in combinations(dice, count)}

    rolls = list(combinations_with_replacement((1, 2, 3), 2))
    weights = tuple(len(set(dice)) for dice in rolls)
    fork([fork([fork(placed(dice, n)) for dice in rolls], weights) for n in range(3)])
    tree, size = Secret((*ends, *forks), tuple(forks)), len(ends)
    game = Standoff(tree, tree, tuple(map(tuple, np.arange(size**2).reshape(size, size))))
    worth = {}

    def after(ranks, one, two):
        hurt = [
            max(0, a + r - d) if a else 0
            for (a, _), r, (_, d) in zip((two, one), ranks[::-1], (one, two), strict=True)
        ]
        left = ranks[0] - hurt[0], ranks[1] - hurt[1]
        return (left[0] >= 0) - (left[1] >= 0) if min(left) < 0 else worth[left]

    for ranks in product(range(3), range(2)):
        worth[ranks], before = 0, 1
        while abs(worth[ranks] - before) > 1e-5:
            worths = np.array([after(ranks, *pair) for pair in product(ends, ends)], float)
            before, worth[ranks] = worth[ranks], game.chances(game.solve(worths)) @ worths
    return worth[2, 1]


def test_best_play_agrees_with_linear_programs_and_with_its_own_stories():
    game, expected = load_game(WITS), wits_by_linear_programs()
    assert 0.1 < expected < 0.9
    files = [duellist(game._rules, name) for name in ("Ann", "Bo")]
    start = DuelStories(duel_game(game._rules), files, {}, 200, Random(1))._start
    assert BestDuel(*start).round(*start)[0] == pytest.approx(expected, abs=2e-3)
    found = simulate(game, "best:win", duel=("Ann", "Bo"), stories=4000, seed=1)
    lead = sum(p.value * ((n == "Ann wins") - (n == "Bo wins")) for n, p in found.outcomes.items())
    assert lead == pytest.approx(expected, abs=0.04) and "is solved" in found.assumptions[0]


def test_where_a_track_can_end_the_duel_best_play_looks_one_round_ahead():
    game = load_game("force-saga", {"retire": "yes", "light_dice": 0})
    found = simulate(game, "best:win", duel=("warden", "Gate guards"), stories=5, seed=1)
    assert "not solved" in found.assumptions[0]


def test_a_declaration_is_advised_on_with_the_fortes_that_were_last_declared():
    play = Play(WITS, "Ann", "Bo")
    for seat, name in enumerate(("ann", "bo"), 1):
        play.do(seat, "import-character", file=name, who=str(seat))
    advice = weigh(quandary_of(play.say(1, "Bo").story, 1), None)
    assert (advice.method, advice.aim) == ("solved", "win") and "Attack with Jibe" in advice.text
    assert sum(one.odds for one in advice.options) == pytest.approx(1)
    for seat in (1, 2):
        play.say(seat, {"attack": 0, "attack_with": []}, "1 1")
        while (prompt := play.prompt(seat)) and not isinstance(prompt, Form):
            play.say(seat, "1")
    advice = weigh(quandary_of(play.story, 1), None)
    assert "Attack with nothing" in advice.text
    assert "declares" in play.say(1, advice.options[0].inputs).told(1)[-1]
