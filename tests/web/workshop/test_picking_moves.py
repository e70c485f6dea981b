"""Stories of a game in which the move to make is the decision."""

from functools import cache

import pytest

from splitdice.web.workshop.messages.studies import Inquiry, SweepWish, TuningWish
from splitdice.web.workshop.studying.study import study
from splitdice.web.workshop.studying.sweeping import sweep
from splitdice.web.workshop.studying.tuning import tune_to

PIG = """
format = 2
title = "Pig"
settings.goal = { default = 4, min = 1, max = 9 }
tracks = { score = { max = "$goal", at_max = "won" }, pot = { max = "$goal" } }

[moves.roll]
dice.plain.sides = 2
effects = [{ change = { pot = "1 if total == 2 else -pot" } }]

[moves.hold]
if = "pot > 0"
effects = [{ change = { score = "pot", pot = "-pot" } }]
"""


@cache
def fewest_moves(goal):
    """A run of n heads takes 2^(n+1) - 2 tosses on average, and holding it takes one move more."""
    return min((2 ** (n + 1) - 1 + fewest_moves(goal - n) for n in range(1, goal + 1)), default=0)


def length(**asked):
    return next(one.value for one in study(Inquiry(**asked)).figures if one.label == "Story length")


@pytest.mark.parametrize("aim", ["", 'aim = "ending:won"', 'aim = "shortest"'])
def test_stories_are_played_well(aim):
    assert length(rules=aim + PIG) == f"{fewest_moves(4):.1f} rolls"


def test_the_charts_say_so_unless_moves_are_named():
    found = study(Inquiry(rules=PIG))
    said = {one.chart.id: one.chart.strategy for one in found.exhibits}
    assert found.usual_story == "The best move each time"
    assert said["endings"].startswith("Strategy: best play for the shortest story")
    assert length(rules=PIG, cycle="roll") == "endless"


def test_sweeps_and_tuning_play_as_the_charts_do():
    found = sweep(SweepWish(rules=PIG, setting="goal", low=2, high=3))
    lengths = next(one.chart for one in found.exhibits if one.chart.title == "Story length")
    assert lengths.lines[0].values == pytest.approx((fewest_moves(2), fewest_moves(3)))
    tuned = tune_to(TuningWish(rules=PIG, measure="rolls", target=fewest_moves(6)))
    assert "default = 6" in tuned.rules


def test_a_race_is_charted_for_one_or_for_two():
    race = 'turns = true\nends = "first"' + PIG
    alone, two = (study(Inquiry(rules=race, players=players)) for players in (None, 2))
    assert (alone.players, alone.aim, two.players, two.aim) == (1, "shortest", 2, "ending:won")
    endings = [
        next(e.chart for e in one.exhibits if e.chart.id == "endings") for one in (alone, two)
    ]
    assert "written for two" in endings[0].strategy
    assert [bar.label for bar in endings[1].bars] == ["won", "another seat ends it"]
