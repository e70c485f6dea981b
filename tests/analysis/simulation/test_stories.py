"""Simulation against the solver, the exact odds and the engine. Every run is seeded."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest, chisquare, ttest_1samp

from splitdice.analysis.progress import watched
from splitdice.analysis.simulation import steps
from splitdice.analysis.simulation.estimates import mean, share
from splitdice.analysis.simulation.run import simulate_stories
from splitdice.analysis.simulation.solo import move
from splitdice.api.arcs import arc as solved
from splitdice.api.game import Game, load_game
from splitdice.api.odds import odds
from splitdice.api.simulate import simulate
from splitdice.errors import IllegalMoveError, LimitError, NotFoundError, UnreadableError
from splitdice.games.catalogue import load_rules, rules_from
from splitdice.mechanics.tracking import moved
from splitdice.rulebook.schema import Stages, Track
from tests.analysis.pools import pool_rules

TANGLED = rules_from(
    """
    format = 1
    title = "Tangled"
    dice = { red = 3, blue = 2, sides = 10 }
    tracks.tide = { min = -3, max = 4, at_min = "sunk", at_max = "landed" }
    tracks.doom = { max = 6, at_max = "doomed", stages = { at = [2, 4], floor = true } }
    tracks.fame = { min = "none" }
    bands = [{ name = "good", from = 14, success = true }]
    per_pip.red = { fame = -1000 }
    [score]
    red-pair = [{ tide = -2 }, { doom = 2 }, { tide = -1, doom = 1 }]
    red-high = { doom = 1 }
    blue-high = { tide = 1, doom = -1 }
    blue-pair = { tide = 2, doom = 1 }
    """,
    "tangled",
)


def near(estimate, truth):
    """Within twice the 95% margin, which is about four standard errors."""
    return abs(estimate.value - truth) <= 2 * estimate.margin + 1e-12


def agrees_with_the_solver(found, rules, strategy, start=None):
    arc = solved(Game(rules), strategy, start=start)
    assert set(found.endings) <= set(arc.endings)
    for name, chance in arc.endings.items():
        assert near(found.endings.get(name, share(0, found.stories)), chance), name
    assert near(found.rolls, arc.rolls)
    assert abs(found.ended_by(0.5) - arc.lengths.median) <= 1 + arc.lengths.median // 20


@pytest.mark.parametrize(
    ("rules", "strategy"),
    [
        (load_rules("fight-the-machine"), "total,blue"),
        (load_rules("classic-pips"), "success,red"),
        (load_rules("mutant-angst"), "total,red"),
        (load_rules("the-village"), "total"),
        (load_rules("horizon", {"recovery": "full"}), "total,red"),
        (TANGLED, "success,blue"),
    ],
    ids=lambda given: getattr(given, "id", given),
)
def test_lone_stories_agree_with_the_solver(rules, strategy):
    found = simulate(Game(rules), strategy, stories=40_000, seed=1)
    assert (found.method, found.stories, found.never.value) == ("simulated", 40_000, 0)
    agrees_with_the_solver(found, rules, strategy)


def test_a_start_agrees_with_the_solver():
    found = simulate("classic", stories=20_000, start={"red": 7}, seed=1)
    agrees_with_the_solver(found, load_rules("classic"), "total", {"red": 7})


def test_rolling_every_die_agrees_with_the_solver():
    # With no effort to spare for tables, every die is rolled.
    found = simulate_stories(
        TANGLED, ["success,blue"], stories=1_500, max_rolls=999, seed=1, effort=0
    )
    agrees_with_the_solver(found, TANGLED, "success,blue")


def test_a_pool_too_big_to_list_agrees_with_its_swept_odds():
    source = load_rules("dice-pool").source.replace('flow = "pool"', "")
    game = Game(rules_from(source, "big", {"size": 12, "target": 9}))
    (seat,) = simulate(game, "success,blue", stories=300, max_rolls=5, seed=1).seats
    exact = odds(game, "success,blue")
    assert near(seat.successes, 5 * exact.success)
    assert near(seat.tracks["red"], 5 * sum(reds * p for reds, p in exact.reds.items()))


@pytest.mark.parametrize("kinds", [1, 3, 1296, 4096, 30_000])
def test_tickets_are_even(kinds):
    counts = np.bincount(steps.tickets(kinds, 600_001, np.random.default_rng(1)))
    assert (len(counts), counts.sum()) == (kinds, 600_001)
    assert kinds == 1 or chisquare(counts).pvalue > 1e-3


@pytest.mark.parametrize(
    "track",
    [
        Track(min=-2, max=5),
        Track(min=None),
        Track(max=9, stages=Stages(at=(3, 6), floor=True)),
        Track(min=None, stages=Stages(at=(-1, 2), floor=True)),
    ],
)
def test_arrays_move_as_tracks_do(track):
    cases = list(product(range(-4 if track.min is None else track.min, 6), range(-7, 8)))
    values, changes = np.array(cases, np.int16).T.copy()
    move(track, values, changes)
    assert values.tolist() == [moved(track, *case) for case in cases]


def test_a_table_of_separate_stories_agrees_with_the_solver():
    strategies = ["success,blue", "total,red"]
    found = simulate(Game(TANGLED), strategies, stories=300, seed=1)
    assert found.strategy == "success,blue / total,red"
    arcs = [solved(Game(TANGLED), strategy) for strategy in strategies]
    assert near(found.rolls, arcs[0].rolls + arcs[1].rolls)
    for seat, arc, strategy in zip(found.seats, arcs, strategies, strict=True):
        assert all(near(share, arc.endings[name]) for name, share in seat.endings.items())
        (alone,) = simulate(Game(TANGLED), strategy, stories=50_000, seed=1).seats
        assert near(seat.successes, alone.successes.value)
        assert near(seat.tracks["fame"], alone.tracks["fame"].value)
        assert all(near(seat.stages[name], at.value) for name, at in alone.stages.items())


@pytest.mark.parametrize(("players", "divider"), [(1, "blue"), (2, "spiteful")])
def test_the_cut_agrees_with_its_odds(players, divider):
    found = simulate(
        "cut-and-choose",
        players=players,
        divider=divider,
        max_rolls=4 * players,
        stories=300,
        seed=1,
    )
    exact = odds("cut-and-choose", divider=divider)
    (price,) = [price for price in exact.loyalty if price.strategy == "total"]
    assert divider in found.assumptions[0]
    for seat in found.seats:
        assert near(seat.successes, 4 * exact.success)
        assert near(seat.tracks["blue"], 4 * price.tracks["blue"])


def test_a_round_of_a_skirmish_agrees_with_its_odds():
    found = simulate(
        "skirmish", "hits,red", answers={"split": "5/2"}, max_rolls=2, seed=1, stories=800
    )
    exact = odds("skirmish", "hits,red", pool="5R1B", against="2R4B").opposed
    for seat, wounds in zip(found.seats, (exact.taken, exact.dealt), strict=True):
        assert near(seat.tracks["wounds"], sum(count * p for count, p in wounds.items()))


def test_each_seat_gives_its_own_answers():
    # A blue player leaves two reds, and the red one's acceptance leaves nothing.
    how = {"stories": 5, "seed": 1, "start": {"red": 4, "blue": 4}}
    game, strategies = "master-and-apprentice", ["blue", "red"]
    found = simulate(game, strategies, answers={"lesson": "accept", "extra": "pass/+red"}, **how)
    assert [list(seat.endings) for seat in found.seats] == [["blue"], ["red"]]
    assert found.lengths == {5: 1.0}
    assert [*found.values, *found.seats[0].tracks] == ["red", "blue"] * 2


def test_a_contest_has_outcomes_and_counts_both_sides_rolls():
    found = simulate("skirmish", "hits", answers={"split": "6/0"}, stories=50, seed=1)
    assert set(found.outcomes) <= {"Seat 1 wins the skirmish", "Both fighters fall"}
    assert sum(share.value for share in found.outcomes.values()) == pytest.approx(1)
    assert min(found.lengths) >= 4 and all(rolls % 2 == 0 for rolls in found.lengths)


def test_outcomes_are_counted_without_their_scores():
    found = simulate(load_game("cosmic-balance", {"worlds": 1}), "random", stories=40, seed=1)
    assert set(found.outcomes) == {
        "Chaos takes the multiverse",
        "Law takes the multiverse",
        "The multiverse stays in balance",
    }
    assert sum(share.value for share in found.outcomes.values()) == pytest.approx(1)


def test_a_rest_heals_those_who_start_hurt():
    found = simulate("short-rest", "red", start={"hp": 1}, max_rolls=1, stories=200, seed=1)
    assert near(found.seats[0].tracks["hp"], 8)
    assert found.shared["action_points"] == (2, 2, 2)


def test_spending_dice_agrees_with_the_odds_of_the_bigger_pool():
    game = load_game("force-dice", {"dark_dice": "asking", "goal": 2})
    found = simulate(game, actions=["ask", "spend dark=1"], stories=300, seed=1)
    assert list(found.endings) == ["dark"]
    assert near(found.rolls, 2 / odds(game, pool="1B2R").lean["red-pair"])
    assert "ask, then spend dark=1" in found.assumptions[-1]


def test_an_action_is_skipped_while_it_is_not_allowed():
    found = simulate("force-dice", "blue", actions="spend light=1", max_rolls=9, stories=3, seed=1)
    tracks = found.seats[0].tracks
    assert (tracks["force"].value, tracks["light_dice"].value) == (2, 0)


def test_assaults_break_every_prisoner_who_keeps_pairs():
    found = simulate("the-village", "red", players=2, actions=["assault"], stories=5, seed=1)
    assert found.endings["confessed"].value == 1


def test_a_big_pool_agrees_with_its_odds():
    found = simulate("classic", "success,blue", pool="7B7R", max_rolls=1, stories=5_000, seed=1)
    exact, (seat,) = odds("classic", "success,blue", pool="7B7R"), found.seats
    assert near(share(seat.successes.value, found.stories), exact.success)
    assert near(seat.tracks["blue"], exact.changes["blue"])
    assert found.assumptions == ["Each roll is 7B7R, keeping 2."]


def test_costly_rolls_shorten_the_default_limit():
    scoring = 'tracks.heat = { max = 100_000, at_max = "burnt" }\nper_die.red = { heat = 1 }'
    rules = pool_rules(20, 20, 20, success=(80, 120), extra=scoring)
    found = simulate(Game(rules), "success", stories=2, seed=1)
    assert found.never.value == 1 and found.max_rolls < 1_000
    assert f"stopped at roll {found.max_rolls}" in found.assumptions[0]


def test_a_story_that_never_ends_is_stopped():
    found = simulate("the-village", "red", stories=300, max_rolls=50, seed=1)
    assert (found.never.value, found.rolls, found.endings) == (1, None, {})
    assert (found.ended_by(0.1), found.binned(10)) == (None, [])
    stalemate = simulate("skirmish", answers={"split": "0"}, stories=2, max_rolls=10, seed=1)
    assert stalemate.never.value == 1


@pytest.mark.parametrize("game", ["classic", "skirmish"])
def test_the_seed_repeats_a_run(game):
    first = simulate(game, stories=30)
    assert simulate(game, stories=30, seed=first.seed) == first
    assert simulate(game, stories=30, seed=-5) != simulate(game, stories=30, seed=6)


def test_progress_runs_to_the_end():
    told = []
    with watched(lambda *now: told.append(now)):
        simulate("classic", stories=70_000)
    assert told == sorted(told) and told[-1] == (70_000, 70_000)


def test_intervals_match_scipy():
    assert share(0.3, 50)[1:] == pytest.approx(binomtest(15, 50).proportion_ci(method="wilson"))
    for counts in ({1: 2, 4: 3}, {1: 900, 4: 300}):
        sample = [value for value, count in counts.items() for _ in range(count)]
        assert mean(counts)[1:] == pytest.approx(ttest_1samp(sample, 0).confidence_interval())


@pytest.mark.parametrize(
    ("game", "given", "error", "words"),
    [
        ("classic", {"stories": 10**12}, LimitError, "allows about"),
        ("first-contact", {"stories": 10**7}, LimitError, "allows about"),
        ("short-rest", {"max_rolls": 10**6}, LimitError, "--max-rolls"),
        ("classic", {"stories": 0}, UnreadableError, "at least one"),
        ("classic", {"max_rolls": 0}, LimitError, "1 to 1,000,000"),
        ("classic", {"start": {"green": 1}}, NotFoundError, "green"),
        ("classic", {"strategy": ["red", "blue"], "players": 1}, UnreadableError, "2 strategies"),
        ("cosmic-balance", {"players": 2}, IllegalMoveError, "takes 3 players"),
        ("dice-pool", {"actions": ["opose"], "stories": 2}, UnreadableError, '"oppose"'),
        ("dice-pool", {"actions": ["target 3"]}, UnreadableError, "light=1"),
        ("dice-pool", {"actions": ["target hit=3"]}, UnreadableError, "needed"),
        ("force-dice", {"actions": ["ask"], "max_rolls": 1}, IllegalMoveError, "dark dice come"),
        ("skirmish", {"pool": "4R"}, UnreadableError, "its own pools"),
        ("stakes", {}, IllegalMoveError, "Use stakes"),
        ("skirmish", {"answers": {"splat": "1"}, "stories": 2}, UnreadableError, '"split"'),
        ("skirmish", {"answers": {"split": "9"}, "stories": 2}, LimitError, "from 0 to 6"),
        ("master-and-apprentice", {"answers": {"extra": "+green"}}, UnreadableError, "no answer"),
    ],
)
def test_refusals(game, given, error, words):
    with pytest.raises(error, match=words):
        simulate(game, **given)
