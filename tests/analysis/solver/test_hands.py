"""Games in which dice are held, and games that are too long to play out."""

import pytest

import splitdice
from splitdice.analysis.simulation import stories
from splitdice.analysis.solver import solving
from splitdice.errors import IllegalMoveError, LimitError
from tests.analysis.solver.moves import game
from tests.analysis.solver.test_games import PIG
from tests.steps.games import HEAD

TIDES = f"""{HEAD}
aim = "ending:home"
settings.need = 4
tracks.miles = {{ max = 2, at_max = "home" }}
tracks.hull = {{ start = 2, max = 2, at_min = "sunk" }}
hands.held.max = 2
[moves.dawn]
if = "count(held) == 0"
dice.plain.count = 2
effects = [{{ put.held = "all" }}]
[moves.sail]
if = "count(held) > 0"
dice.plain.take = "held"
keep = 1
bands = [{{ name = "fair", if = "total >= need + count(held) - 2", success = true }}]
effects = [{{ put.held = "left(all)", change = {{ miles = "success", hull = "success - 1" }} }}]
"""
IN_TRACKS = f"""{HEAD}
tracks = {{ a.max = 3, b.max = 3, rent = {{ max = 4, at_max = "paid" }} }}
[moves.dawn]
dice.plain = {{ count = 2, sides = 3 }}
slots = ["x", "y"]
effects = [{{ change = {{ a = "x - a", b = "y - b", rent = "a > b" }} }}]
"""


def test_dice_that_go_into_a_hand_are_weighed_at_the_next_move():
    options = splitdice.advise(game(TIDES), "3 6").options
    assert {one.answer: one.worth for one in options} == pytest.approx({"6": 1, "3": 0.75})


def test_a_policy_lists_each_position_once():
    listed = [
        tuple(at.values())
        for at, _, _ in splitdice.best(game(TIDES), "shortest").policy.positions()
    ]
    assert sorted(listed) == [(0, 2), (1, 1)]


def test_a_success_rate_is_not_tuned_on_an_empty_hand():
    with pytest.raises(IllegalMoveError, match="Sail has no dice in hand"):
        splitdice.tune(game(TIDES), success=0.5)


def test_dice_held_in_tracks_are_explored_where_they_crowd_a_grid(monkeypatch):
    on_a_grid = splitdice.best(game(IN_TRACKS), "shortest").value
    monkeypatch.setattr(solving.budgets, "TRANSITIONS", 100)
    monkeypatch.setattr(solving, "_WAYS_OFF_THE_GRID", 1)
    assert splitdice.best(game(IN_TRACKS), "shortest").value == pytest.approx(on_a_grid)


def test_a_rivals_win_is_told_from_a_game_that_never_ends():
    story = splitdice.best(game(PIG), "ending:won", players=2).arc
    assert story.to_dict()["by_others"] == story.never == pytest.approx(1 - story.endings["won"])


def test_players_who_think_play_enough_stories_or_none(monkeypatch):
    monkeypatch.setattr(stories, "USUAL_WORK", 1)
    monkeypatch.setattr(stories, "_BUDGET_UNASKED", 1)
    with pytest.raises(LimitError, match="finish 20 of them"):
        splitdice.simulate(game(PIG, goal=20), "best:shortest", seed=1)
