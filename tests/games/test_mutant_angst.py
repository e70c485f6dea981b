import pytest

from tests.games.leans import LEANS, blue_pair
from tests.playing import Play

SCOPE = [
    (2, "nowhere", "no one", "never"),
    (3, "touch", "yourself", "an instant"),
    (4, "an inch", "2", "15 seconds"),
    (5, "a few inches", "3", "30 seconds"),
    (6, "a foot", "4", "a minute"),
    (7, "5 feet", "5", "5 minutes"),
    (8, "10 feet", "10", "15 minutes"),
    (9, "a small house", "20", "half an hour"),
    (10, "a city street", "40", "an hour"),
    (11, "a city building", "80", "a day"),
    (12, "a city block", "over 100", "a week"),
]


@pytest.mark.parametrize(("total", "reach", "people", "duration"), SCOPE)
def test_the_total_is_a_scope_and_has_no_band(total, reach, people, duration):
    told = Play("mutant-angst").say(1, *blue_pair(total)).told()[-1]
    assert f": {total}; range: {reach}; people: {people}; duration: {duration};" in told


@pytest.mark.parametrize(
    ("mixed", "points"), [("none", [-2, 0, 0, 0, 2]), ("higher", [-2, -1, 0, 1, 2])]
)
def test_each_lean(mixed, points):
    plays = [Play("mutant-angst", mixed=mixed).say(1, *moves) for moves in LEANS.values()]
    assert [play.tracks()["allegiance"] for play in plays] == points


def test_a_mixed_keep_is_self_interest():
    assert "self-interest" in Play("mutant-angst").say(1, *LEANS["red-high"]).told()[-1]


def test_points_cancel_one_for_one():
    play = Play("mutant-angst", mixed="higher").say(1, *LEANS["red-high"], *LEANS["blue-pair"])
    assert play.tracks() == {"allegiance": 1}


@pytest.mark.parametrize("side", ["red", "blue"])
@pytest.mark.parametrize(("settings", "pairs"), [({}, 5), ({"goal": 3}, 2)])
def test_a_side_recruits_at_the_goal(side, settings, pairs):
    play = Play("mutant-angst", **settings).say(1, *LEANS[f"{side}-pair"] * (pairs - 1))
    assert play.ending() is None
    assert play.say(1, *LEANS[f"{side}-pair"]).ending() == side


def test_the_lessons_extra_point_can_go_below_zero():
    play = Play("mutant-angst", "Ann", "Bo", procedure="lesson").say(1, "B1 B3 R1 R5", "B3 R5")
    assert play.say(2, "accept", "-allegiance").tracks(2) == {"allegiance": -1}
