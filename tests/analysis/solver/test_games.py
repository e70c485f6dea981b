"""Games of steps, of several moves and of several seats."""

from dataclasses import replace
from fractions import Fraction
from math import inf
from random import Random

import numpy as np
import pytest
from hypothesis import given

import splitdice
from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.general import exploring, sprinting
from splitdice.analysis.solver.general.compiler import Compiler
from splitdice.analysis.solver.general.forms import FORM_BITS
from splitdice.analysis.solver.general.graph import explore
from splitdice.analysis.solver.general.match import parse_match
from splitdice.analysis.solver.general.solution import solve
from splitdice.engine.steps.nodes import Choice, Over
from splitdice.errors import LimitError, UnreadableError
from splitdice.games.catalogue import rules_from
from tests.analysis.solver import brute_games
from tests.analysis.solver.moves import game
from tests.analysis.solver.test_any_move import AIMS, about, generated
from tests.analysis.solver.test_any_move import stories as plain_files
from tests.steps.games import HEAD
from tests.steps.generated import random_game

PIG = f"""{HEAD}
turns = true
ends = "first"
settings.goal = 6
tracks.banked = {{ max = "$goal", at_max = "won" }}
tracks.heap = {{ shared = true, max = "$goal" }}
[moves.dig]
if = "banked + heap < goal"
dice.plain = {{}}
again = "total > 1"
effects = [{{ change.heap = "total if total > 1 else -heap" }}]
[moves.bank]
if = "heap > 0"
effects = [{{ change = {{ banked = "heap", heap = "-heap" }} }}]
"""
PENNIES = f"""{HEAD}
ends = "first"
tracks.purse = {{ min = -1, max = 1, at_min = "broke", at_max = "rich" }}
tracks.matcher = {{ max = 1 }}
[[moves.show.steps]]
name = "coin"
by = "both"
inputs.heads = {{ max = 1, chosen = true }}
dice.plain = {{ count = "1 + heads", sides = 3 }}
keep = 1
[[moves.show.steps]]
by = "both"
let.same = "coin.heads == other.coin.heads"
let.gain = "(same - (not same)) * (matcher - other.matcher)"
effects = [{{ if = "%s", change.purse = "gain" }}]
"""
WAITING = f"""{HEAD}
tracks.fate = {{ min = -1, max = 1, at_min = "lost", at_max = "won" }}
[moves.wait]
[moves.leap]
dice.plain = {{}}
effects = [{{ change.fate = "1 if total > %d else -1" }}]
"""
LEAD = "end:purse"
HOLDINGS = "end:3 * goal + 2 * fuel + pot + sum(held) - other.fuel"


def shortened(seed):
    """A generated game that is over after two moves."""
    source = random_game(seed).replace("secret = true", "secret = false")
    source = source.replace("goal = 1\n", "clock = 1\n").replace('"last"', '"first"')
    return rules_from(
        source + '[tracks.clock]\nshared = true\nmax = 2\nat_max = "late"', "generated"
    )


def holdings(game, at):
    """The aim `HOLDINGS`."""
    (goal, fuel, pot, _), (held, _) = at.seats[0]
    if isinstance(game.node(at), Over):
        return game.has_ended(at) * (3 * goal + 2 * fuel + pot + sum(held) - at.seats[1].values[1])
    return None


def winning(game, at):
    return (
        float(at.endings[0] == "won") if at.endings[0] or isinstance(game.node(at), Over) else None
    )


def agrees_with_brute_force(
    rules, players, others="oppose", prize=winning, aim="ending:won", **how
):
    interpreter, values = brute_games.values(rules, players, prize, helping=others == "help", **how)
    solved = solve(parse_match(rules, aim=aim, players=players, others=others))
    assert solved.value() == about(values[interpreter.start()])
    for at in Random(0).sample(list(values), min(40, len(values))):
        assert solved.value(at) == about(values[at], abs=1e-10)
        if isinstance(choice := interpreter.node(at), Choice) and (at.move or not any(at.endings)):
            (taken,) = [one for one in solved.weigh(at, choice) if one.odds]
            assert values[choice.then(taken.option)] == about(values[at], abs=1e-10)
    return solved


SEEDS = [
    *((seed, 2, "oppose") for seed in (1, 5, 11, 13, 19, 35, 40, 65, 67)),
    *((seed, 2, "help") for seed in (2, 14, 46, 50)),
    *((seed, 1, "oppose") for seed in (33, 51, 63)),
]
"""Some whose brute force is quick."""


@pytest.mark.parametrize(("seed", "players", "others"), SEEDS)
def test_generated_games_agree_with_brute_force_at_every_kind_of_position(seed, players, others):
    agrees_with_brute_force(shortened(seed), players, others, holdings, HOLDINGS)


@generated
@given(plain_files)
def test_plain_moves_come_to_the_same_as_on_a_grid_of_their_tracks(source):
    rules = rules_from(source, "generated")
    for aim in AIMS if rules.can_succeed else set(AIMS) - {"successes"}:
        solved = solve(parse_match(rules, aim=aim, move="a"))
        value = splitdice.best(splitdice.Game(rules), aim, move="a").value
        assert solved.value() == about(inf if value is None else value)
        if aim.startswith("ending") or value is not None:
            prizes = sum(p * one.prize for one, p in solved.stories.outcomes.items() if one)
            earned = {"successes": solved.stories.successes, "ending": prizes}
            assert earned.get(aim.partition(":")[0], solved.stories.rolls) == about(value)


@pytest.mark.parametrize("aim", ["ending:won", "shortest", "longest", "end:banked - other.banked"])
def test_compiled_sweeps_agree_with_equations(aim, monkeypatch):
    match = parse_match(rules_from(PIG, "pig", {"goal": 8}), aim=aim, players=2)
    factored = solve(match)
    rolls = factored.stories.rolls
    monkeypatch.setattr(budgets, "COMPILED_WAYS", 0)
    swept = solve(match)
    values, expected = (np.unique(one.play.values.round(8)) for one in (swept, factored))
    assert values == pytest.approx(expected)
    assert aim == "ending:won" or aim.startswith("end:") or swept.stories.rolls == about(rolls)


@pytest.mark.parametrize("strategy", ["bank", "dig"])
@pytest.mark.parametrize("stall", ["", " and banked != 3"])
def test_the_stories_of_a_big_game_are_as_those_of_a_small_one(strategy, stall, monkeypatch):
    """Where one can only wait at 3, some never end."""
    source = PIG.replace('heap < goal"', f'heap < goal{stall}"')
    asked = game(source + "[moves.wait]"), strategy
    small = splitdice.arc(*asked, players=2)
    monkeypatch.setattr(budgets, "COMPILED_WAYS", 0)
    big = splitdice.arc(*asked, players=2)
    assert big.endings == pytest.approx(small.endings) and big.never == about(small.never)
    assert big.rolls == about(small.rolls) and big.lengths.median == small.lengths.median
    assert np.allclose(big.lengths.spans[:20], small.lengths.spans[:20], atol=1e-12)


@pytest.mark.parametrize(("seed", "players", "others"), SEEDS[::2])
def test_compiled_loops_agree_with_brute_force(seed, players, others, monkeypatch):
    monkeypatch.setattr(budgets, "COMPILED_WAYS", 0)
    monkeypatch.setattr(sprinting, "_QUESTIONS", 3)
    agrees_with_brute_force(shortened(seed), players, others, holdings, HOLDINGS)


CLIMB = f"""{HEAD}
tracks.height = {{ max = 40, at_max = "top", stages = {{ at = [7, 22], floor = true }} }}
tracks.nerve = {{ start = 3, max = 30, at_min = "frozen" }}
tracks.luck = {{ min = "none", max = 2 }}
[moves.climb]
other = "next"
[[moves.climb.steps]]
name = "pull"
dice.plain = {{}}
effects = [{{ change = {{ height = "2 * total - 7", other.nerve = "-(total > 4)" }} }}]
[[moves.climb.steps]]
effects = [{{ change.nerve = "(height + nerve) % 3 + other.nerve - 4 + (luck > 1)" }}]
[moves.pray]
dice.plain = {{}}
effects = [{{ change = {{ luck = "total - 3", nerve = -1 }} }}]
"""


@pytest.mark.parametrize("cells", [8_000_000, 1_200])
def test_both_searches_find_the_same_game(cells, monkeypatch):
    """With floors, a stand-in and a track without a bound. Too few cells end the compiled one."""

    def searched(threshold):
        monkeypatch.setattr(budgets, "COMPILED_WAYS", threshold)
        monkeypatch.setattr(exploring, "_OPEN_BOARD", threshold)
        match = parse_match(rules_from(CLIMB, "climb"), aim="ending:top")
        graph = explore(Compiler(match, None, 4, 10**8), 10**8)
        codes = graph.keys >> FORM_BITS
        tails = codes.repeat(np.diff(graph.firsts))
        return set(
            zip(tails.tolist(), codes[graph.targets].tolist(), graph.tallies.tolist(), strict=True)
        )

    monkeypatch.setattr(sprinting, "_CELLS", cells)
    monkeypatch.setattr(sprinting, "_FIRST_NODES", 1)
    assert searched(0) == searched(10**9)


def test_a_race_in_turns():
    agrees_with_brute_force(rules_from(PIG, "pig"), 2)
    agrees_with_brute_force(rules_from(PIG, "pig", {"goal": 4}), 2, "help")
    agrees_with_brute_force(rules_from(PIG, "pig", {"goal": 3}), 3)
    ways = ("help", "bank", "oppose")
    helped, habit, opposed = (
        splitdice.best(game(PIG), "ending:won", players=2, others=how).value for how in ways
    )
    assert helped >= habit > opposed


def test_a_strategy_is_followed_exactly():
    story = splitdice.arc(game(PIG, goal=2), "dig", players=2, exact=True)
    assert (story.endings, story.never) == ({"won": Fraction(6, 7)}, Fraction(1, 7))
    assert story.rolls == Fraction(36, 35) + Fraction(6, 7) and story.lengths.median == 2


@pytest.mark.parametrize("settled", ["1", "coin.total >= other.coin.total", "coin.total == 3"])
def test_a_secret_step_is_mixed_as_its_normal_form_says(settled):
    rules = rules_from(PENNIES % settled, "pennies")
    match = parse_match(rules, aim=LEAD, players=2, start={"matcher": 1})
    solved = solve(match)

    def prize(game, at):
        return at.seats[0].values[0] if any(at.endings) else None

    _, values = brute_games.values(rules, 2, prize, start=solved.forms.start)
    assert solved.value() == about(values[solved.forms.start], abs=1e-9)
    assert solved.error < 1e-9


def test_a_value_that_only_endless_patience_reaches_is_found():
    """One stone, and a runner who may hide for as long as they like. Only a thrown stone hurts."""
    source = f"""{HEAD}
    ends = "first"
    tracks.fate = {{ min = -1, max = 1, at_min = "hit", at_max = "home" }}
    tracks.runner = {{ max = 1 }}
    [[moves.dash.steps]]
    name = "plan"
    by = "both"
    inputs.acts = {{ max = 1, chosen = true }}
    [[moves.dash.steps]]
    by = "both"
    if = "runner and plan.acts + other.plan.acts"
    effects = [{{ change.fate = "-1 if plan.acts and other.plan.acts else 1" }}]
    """
    solved = solve(
        parse_match(rules_from(source, "dash"), aim="ending:home", players=2, start={"runner": 1})
    )
    assert 1 - 1e-4 < solved.value() <= 1 <= solved.value() + solved.error + 1e-9


def test_a_mixed_strategy_is_told_as_odds():
    pennies, how = game(PENNIES % "1"), {"players": 2, "start": {"matcher": 1}}
    assert (
        "At the start: Heads 0 (50.0%) or Heads 1 (50.0%)."
        in splitdice.best(pennies, LEAD, **how).policy.summary()
    )
    advice = splitdice.advise(pennies, aim=LEAD, **how)
    assert [one.odds for one in advice.options] == [0.5, 0.5] and "at random" in advice.text
    assert splitdice.best(pennies, LEAD, others="help", **how).value == 1
    assert splitdice.best(pennies, LEAD, others="total", **how).value == 1


@pytest.mark.parametrize(
    ("least", "aim", "value", "rolls"),
    [
        (2, "ending:won", 2 / 3, 1),
        (2, "end:fate", 1 / 3, 1),
        (4, "end:fate", 0, None),
        (2, "longest", None, None),
        (2, "shortest", 1, 1),
    ],
)
def test_waiting_for_ever_is_taken_only_where_it_pays(least, aim, value, rolls):
    found = splitdice.best(game(WAITING % least), aim)
    assert (found.value, found.arc.rolls) == (about(value), about(rolls))


def test_a_track_with_no_bound_is_followed_as_far_as_it_matters():
    source = f"""{HEAD}
    tracks.gold = {{}}
    tracks.fate = {{ min = -1, max = 1, at_min = "lost", at_max = "won" }}
    moves.buy = {{ if = "gold >= 100", effects = [{{ change.fate = 1 }}] }}
    [moves.mine]
    dice.plain.sides = 100
    effects = [{{ change = {{ gold = 1, fate = "-(total == 1)" }} }}]
    """
    assert splitdice.best(game(source), "ending:won").value == about(0.99**100)


def test_the_telling_says_where_to_make_each_move():
    found = splitdice.best(game(PIG, goal=40), "shortest")
    chart = found.policy.map()
    assert [found.policy.order({"heap": n})[0].text for n in (5, 39)] == ["Dig", "Bank"]
    assert {chart.across.track, chart.down.track} == {"heap", "banked"} and chart.about == "move"
    assert "Bank" in " ".join(found.policy.summary())
    sure = splitdice.best(game(PIG), "ending:won").policy.summary()
    assert sure == ["Everywhere: no decision makes a difference, so long as play goes on."]
    assert splitdice.best(game(PIG), "shortest", move="dig,bank").policy.summary() == [
        "The player has nothing to decide."
    ]


def test_what_cannot_be_solved_is_refused_with_the_reason(monkeypatch):
    with pytest.raises(UnreadableError, match="--players 2"):
        splitdice.best(game(PIG), "shortest", start={"other.banked": 2})
    with pytest.raises(UnreadableError, match="Add --best"):
        splitdice.arc(game(PIG), players=2, others="help")
    secret = PIG.replace(
        "turns = true", "turns = true\nhands.cards = { start = [1], secret = true }"
    )
    with pytest.raises(LimitError, match="stays secret"):
        splitdice.best(game(secret), "ending:won", players=2)
    match = parse_match(rules_from(PIG, "pig", {"goal": 60}), aim="ending:won")
    with pytest.raises(LimitError, match=r"has over .* past the budget"):
        solve(replace(match, players=2), most=100_000)
    monkeypatch.setattr(budgets, "TRIAL", 100_000)
    with pytest.raises(LimitError, match="spreads over about 10"):
        solve(replace(match, players=5), most=20_000_000)
