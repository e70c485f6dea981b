from fractions import Fraction
from math import comb

import pytest

import splitdice
from splitdice.analysis.progress import watched
from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.solver import solving
from splitdice.analysis.solver.states.chains import Following
from splitdice.errors import LimitError, NotFoundError, UnreadableError
from splitdice.games.catalogue import load_rules, rules_from
from tests.analysis.house_rules import house
from tests.analysis.solver.moves import FORGE, PURSE, game

CLIMB = """format = 2
title = "Climb"
tracks.height = { max = %d, at_max = "top" }
tracks.nerve.start = 2
[moves.climb]
inputs.push = { max = %d, chosen = true }
dice.plain = { count = %d }
effects = [{ if = "%s", change = { height = 1 } }]
"""


def contexts(rules, strategy=None):
    return len(Following(parse_playing(rules, strategy), {}).survey(0).contexts)


@pytest.mark.parametrize(
    ("test", "count"),
    [
        ("total > nerve", 1),
        ("total > height // 25", 4),
        ("total > height", 8),
        ("total + height > 3", 100),
    ],
)
def test_positions_that_a_move_cannot_tell_apart_share_a_roll(test, count):
    assert contexts(rules_from(CLIMB % (100, 0, 1, test), "climb")) == count


def test_a_strategy_adds_only_the_contexts_that_it_tells_apart():
    assert (
        contexts(load_rules("classic", {"goal": 50}), "blue when track.blue < track.red; red") == 2
    )


def test_a_cycle_counts_every_move_as_a_roll():
    alone, resting = (splitdice.arc(game(PURSE), move=m, exact=True) for m in ("deal", "deal,work"))
    assert (resting.endings, resting.successes) == (alone.endings, alone.successes)
    assert resting.rolls == 2 * alone.rolls - 1
    assert alone.successes == alone.rolls / 2


def test_best_play_earns_its_value_and_says_how():
    solved = splitdice.best(game(PURSE), "ending:rich", move="deal,work", exact=True)
    assert solved.arc.endings["rich"] == solved.value
    fixed = splitdice.best(game(PURSE), "ending:rich", move="deal,work", inputs={"bribe": 0})
    assert fixed.value == pytest.approx(splitdice.arc(game(PURSE)).endings["rich"])
    assert solved.value > fixed.value
    assert all(line.startswith("Deal") and "set Bribe" in line for line in solved.policy.summary())
    assert solved.policy.map().about == "inputs"
    assert solved.to_dict()["endings"]["rich"] == float(solved.value)


def test_a_careful_smith_is_burnt_only_by_two_ones():
    solved = splitdice.best(game(FORGE), "ending:forged", exact=True)
    assert solved.value == Fraction(21, 22) ** 3


def test_a_policy_that_turns_on_a_lead_is_said_that_way():
    lines = splitdice.best("fight-the-machine", "longest").policy.summary()
    assert (
        "While Defiance is ahead of Attachment: usually lean toward choices that hold Defiance "
        "down." in lines
    )


def test_force_dice_are_spent_and_earned():
    # With one more light die each roll, a light pair is always there to keep.
    spending = {"inputs": {"light": 1}, "exact": True}
    story = splitdice.arc("force-dice", "blue", earn={"Light dice": 1}, **spending)
    assert (story.endings, story.rolls) == ({"light": 1}, 5)
    assert splitdice.arc("force-dice", "blue", **spending).never == 1
    slowly = splitdice.arc(
        "force-dice",
        "blue",
        earn={"light_dice": "1/4"},
        start={"light_dice": 0},
        inputs={"light": "min(1, light_dice)"},
        exact=True,
    )
    assert slowly.rolls == 5 * 4 + 1
    asking = splitdice.load_game("force-dice", {"dark_dice": "asking"})
    assert splitdice.best(asking, "ending:dark").value == pytest.approx(1)


@pytest.mark.parametrize("aim", ["shortest", "ending:dark"])
def test_a_policy_with_many_ties_still_earns_its_value(aim):
    solved = splitdice.best("force-dice", aim, earn={"light_dice": "1/4", "dark_dice": "1/3"})
    earned = solved.arc.rolls if aim == "shortest" else solved.arc.endings["dark"]
    assert earned == pytest.approx(solved.value, rel=1e-9)


@pytest.mark.parametrize(
    ("earn", "error"),
    [
        ({"light": 1}, NotFoundError),
        *(({"force": n}, UnreadableError) for n in ("1/0", "x", "1e99999999")),
    ],
)
def test_a_rate_that_makes_no_sense_is_refused(earn, error):
    with pytest.raises(error):
        splitdice.arc("force-dice", earn=earn)


@pytest.mark.parametrize("divider", ["spiteful", "generous", "red"])
def test_a_story_under_the_cut_succeeds_as_often_as_its_roll(divider):
    how = {"divider": divider, "pool": "2B2Rd4"}
    story = splitdice.arc("cut-and-choose", exact=True, **how)
    assert story.successes / story.rolls == splitdice.odds("cut-and-choose", **how).success
    assert story.note == f"The divider is {divider}."


def test_best_play_keeps_to_a_divider_who_is_named():
    found = splitdice.best("cut-and-choose", "successes", divider="spiteful")
    assert found.value == pytest.approx(6.7180778)


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ((100_000, 0, 1, "total + height > 3"), "different rolls.*horten the track height"),
        ((10, 100_000, 1, "total > push"), "ix the input push with --with"),
        ((1000, 0, 40, "alike(all) + total + height > 3"), "fewer or smaller dice"),
    ],
)
def test_too_many_rolls_to_weigh_are_refused_with_what_to_shrink(shape, words, monkeypatch):
    monkeypatch.setattr(solving, "_WAYS_OFF_THE_GRID", 10_000)
    with pytest.raises(LimitError, match=words):
        splitdice.best(game(CLIMB % shape), "shortest")


def test_a_game_with_too_many_rolls_for_a_grid_is_explored():
    short, longer, longest = (
        splitdice.best(game(CLIMB % (top, 0, 1, "total + height > 3")), "shortest").value
        for top in (100, 200, 10_000)
    )
    assert longest == pytest.approx(short + 99 * (longer - short))


def test_a_big_hit_pool_has_its_endings_and_its_successes_counted_apart():
    pool = house(
        "dice = { red = 8, blue = 8, keep = 8, hit = 4 }",
        'tracks.red = { max = 20, at_max = "red" }',
        "per_die.red.red = 1",
        'bands = [{ name = "win", from = 6, to = 8, success = true }]',
    )
    story = splitdice.arc(splitdice.Game(pool), exact=True)
    # Six hits or more among the eight highest of sixteen dice.
    assert story.successes / story.rolls == Fraction(sum(comb(16, n) for n in range(6, 17)), 2**16)


def test_long_work_reports_its_progress():
    reports = []
    with watched(lambda done, total: reports.append(done / total)):
        splitdice.best(game(PURSE, goal=20), "ending:rich")
    assert max(reports) > 0.5


def test_a_float_that_prints_with_an_exponent_is_a_rate():
    story = splitdice.arc("force-dice", earn={"light_dice": 0.00001})
    assert "gains 1/100000 after each roll" in story.note


HOARD = """
format = 2
title = "Hoard"
tracks.gold = {}
tracks.ship = { max = 1, at_max = "sailed" }
[moves.haggle]
inputs.bid = { max = "gold", chosen = true }
dice.plain = { count = 1 }
effects = [{ change = { gold = "-bid", ship = "bid >= 20 and total > 3" } }]
"""


def test_what_is_earned_piles_up_as_far_as_the_story_needs():
    # Each bid takes 20 rolls to save for, and half of them win.
    saving = {"bid": "20 if gold >= 20 else 0"}
    assert splitdice.arc(HOARD, inputs=saving, earn={"gold": 1}, exact=True).rolls == 1 + 2 * 20
    assert splitdice.best(HOARD, "shortest", earn={"gold": 1}).value == pytest.approx(41)
