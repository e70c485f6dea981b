"""Any move, played three ways: from tables of odds, die by die, and through the engine."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.roll.weights import Weighted
from splitdice.analysis.simulation import solo
from splitdice.analysis.simulation.run import simulate_stories
from splitdice.analysis.simulation.steps import Tables
from splitdice.errors import UnreadableError
from splitdice.games.catalogue import load_rules, rules_from
from tests.analysis.generated import rules_files, strategy_texts
from tests.analysis.solver.asking import arc_of

CELLAR = """
format = 2
title = "Cellar"
tracks.depth = { max = 5, at_max = "treasure" }
tracks.nerve = { start = 4, max = 4, at_min = "fled" }
tracks.oil = { start = 2, max = 3 }
tracks.wits.start = 1
tracks.grit.start = 0

[moves.delve]
inputs.burnt = { max = "oil", chosen = true }
inputs.stat.tracks = ["grit", "wits"]
dice.plain.count = "2 + burnt"
reroll.hold.plain = [6]
keep = 2
slots = ["pace", "care"]
total = "pace + stat"
bands = [{ name = "on", from = 5, success = true }, { name = "stuck" }]
effects = [
    { change = { oil = "-burnt", depth = "success" } },
    { if = "care < 3 + rerolls", choose = [{ nerve = -1 }, { oil = -1, depth = -1 }] },
]

[moves.wait]
dice.plain.sides = 4
effects = [{ change = { oil = "total > 2", nerve = "-(total == 1)" } }]

[moves.rest]
use = "stakes"
"""
CAREFUL = "most:change.nerve,success when nerve < 3; success,most:change.depth"
HOW = {
    "move": "delve,delve,wait",
    "inputs": {"burnt": "oil > 1", "stat": "wits"},
    "reroll": "not success",
}


def alike(one, other):
    """Within about four standard errors, or a little more where a rare value may go unseen."""
    return abs(one.value - other.value) <= 2 * (one.margin + other.margin) + 0.03


@pytest.mark.parametrize(
    "way",
    [{"stories": 50_000}, {"stories": 700, "effort": 0}, {"stories": 50, "players": 2}],
    ids=["tables", "dice", "engine"],
)
def test_a_cycle_with_inputs_rerolls_slots_and_clauses_agrees_with_the_solver(way):
    rules = rules_from(CELLAR, "cellar")
    arc = arc_of(parse_playing(rules, CAREFUL, **HOW))
    found = simulate_stories(rules, [CAREFUL], seed=1, max_rolls=999, **way, **HOW)
    seats = len(found.seats)
    assert abs(found.rolls.value - seats * arc.rolls) <= 2 * found.rolls.margin
    for seat in found.seats:
        assert abs(seat.successes.value - arc.successes) <= 2 * seat.successes.margin
        assert all(
            abs(p.value - arc.endings[end]) <= 2 * p.margin for end, p in seat.endings.items()
        )


@settings(max_examples=16)
@given(rules_files(2), strategy_texts(), st.booleans())
def test_tables_dice_and_the_engine_agree_on_generated_moves(source, strategy, rerolls):
    rules = rules_from(source, "generated")
    how = {"move": list(rules.moves), "max_rolls": 3, "seed": 1}
    if rerolls and any(move.reroll for move in rules.moves.values()):
        how["reroll"] = "not success"
    if any(move.inputs for move in rules.moves.values()):
        how["inputs"] = {"boost": "hp - 1"}
    (tabled,) = simulate_stories(rules, [strategy], stories=20_000, **how).seats
    (rolled,) = simulate_stories(rules, [strategy], stories=300, effort=0, **how).seats
    how["max_rolls"] = 6
    played = simulate_stories(rules, [strategy], stories=40, players=2, **how)
    # A seat makes just three rolls only while the other is still in play.
    for seat in [rolled, *played.seats[:1] * (not played.endings and not tabled.endings)]:
        assert alike(seat.successes, tabled.successes)
        assert all(alike(seat.tracks[name], tabled.tracks[name]) for name in rules.tracks)


def test_tickets_that_lie_across_rows_are_shared_out_exactly():
    tables, chance = Tables(1), np.random.default_rng(1)
    weights = [{(0,): 1, (1,): 2, (2,): 20_000}, {(0,): 70_000, (1,): 11, (2,): 29_990}]
    for each in weights:
        tables.add(Weighted.of(each), only=False)
    for number, each in enumerate(weights):
        (drawn,) = tables.draw(10**6, np.full(10**6, number), chance)
        expected = [10**6 * weight / sum(each.values()) for weight in each.values()]
        assert chisquare(np.bincount(drawn), expected).pvalue > 1e-3


@pytest.mark.parametrize(("game", "goal"), [("fight-the-machine", 400), ("classic-pips", 3_000)])
def test_leaps_agree_with_single_rolls(game, goal, monkeypatch):
    rules = load_rules(game, {"goal": goal})
    leaping = simulate_stories(rules, stories=2_000, seed=1)
    monkeypatch.setattr(solo, "_SHORTEST_LEAP", 10**9)
    stepping = simulate_stories(rules, stories=2_000, seed=1)
    assert leaping != stepping and alike(leaping.rolls, stepping.rolls)
    assert alike(leaping.seats[0].successes, stepping.seats[0].successes)


def test_a_story_too_long_to_solve_is_played_to_its_end():
    found = simulate_stories(
        load_rules("fight-the-machine", {"goal": 100_000}), ["blue"], stories=99
    )
    assert found.lengths == {50_000: 1.0}


def test_a_track_with_no_bound_can_be_read_however_far_it_runs():
    source = """
        format = 2
        title = "Interest"
        tracks = { gold = { start = 1, max = 100_000 }, debt = { min = "none" } }
        [moves.save]
        dice.plain.faces = [2]
        effects = [{ change = { gold = "gold", debt = "debt // 2 - total * gold" } }]
    """
    gold, debt = 1, 0
    for _ in range(15):
        gold, debt = 2 * gold, debt + debt // 2 - 2 * gold
    found = simulate_stories(rules_from(source, "interest"), stories=30, max_rolls=15)
    assert found.values == {"gold": {gold: 1}, "debt": {debt: 1}}


def test_a_borrowed_game_takes_its_turn_in_the_cycle():
    found = simulate_stories(
        rules_from(CELLAR, "cellar"), move="rest,wait", stories=30, max_rolls=2, seed=1
    )
    assert set(found.values["nerve"]) == {3, 4} and set(found.values["depth"]) == {0}


def test_the_command_takes_every_option_and_says_what_it_assumed(run, tmp_path):
    (file := tmp_path / "cellar.toml").write_text(CELLAR)
    words = ["simulate", file, "--move", "delve,wait", "--from", "depth=4", "--stories", 500]
    plain = json.loads(run(*words, "--json").stdout)
    assert "Nobody takes a reroll" in " ".join(plain["assumptions"])
    eager = ["--with", "burnt=oil", "--reroll", "not success", "--strategy", "success"]
    assert json.loads(run(*words, *eager, "--json").stdout)["rolls"] < plain["rolls"]
    assert "With: burnt=oil" in run(*words, *eager).stdout


def test_a_sweep_has_a_row_for_each_value_and_one_seed(run):
    words = ["simulate", "classic", "--strategy", "blue", "--sweep", "goal=2,4,6", "--stories", 9]
    found = json.loads(run(*words, "--json").stdout)
    assert [(row["goal"], row["blue"], row["rolls"]) for row in found["rows"]] == [
        (2, 1, 1),
        (4, 1, 2),
        (6, 1, 3),
    ]
    assert found["method"] == "simulated" and "Seed: " in run(*words).stdout


SANITY = """
format = 2
title = "Sanity"
tracks.sanity = { start = 60, max = 99, at_min = "mad" }
[moves.check]
dice = { pc.sides = 100, loss.sides = 6 }
total = "sum(pc)"
bands = [{ name = "pass", to = "sanity", success = true }, { name = "fail" }]
effects = [{ if = "not success", change = { sanity = "-sum(loss)" } }]
"""


def test_stories_go_on_with_real_dice_once_the_tables_are_used_up():
    found = simulate_stories(
        rules_from(SANITY, "sanity"), stories=200, seed=1, effort=500_000, max_rolls=999
    )
    rolls = dict.fromkeys(range(-5, 1), 0)
    for n in range(1, 61):
        rolls[n] = 100 / (100 - n) + sum(rolls[n - loss] for loss in range(1, 7)) / 6
    assert not found.never.value and abs(found.rolls.value - rolls[60]) <= 2 * found.rolls.margin


def test_dice_are_spent_at_a_table_as_they_are_alone():
    how = {"inputs": {"dark": 1}, "start": {"dark_dice": 3}, "stories": 5, "max_rolls": 4}
    assert simulate_stories(load_rules("force-dice"), players=2, **how).values["dark_dice"] == {
        1: 1
    }
    with pytest.raises(UnreadableError, match='input "forte"'):
        simulate_stories(load_rules("force-dice"), players=2, **how | {"inputs": {"forte": 2}})
