import pytest

from splitdice.analysis.design.pace import play_time
from splitdice.analysis.roll.playing import parse_playing
from splitdice.games.catalogue import GAME_IDS, load_rules
from tests.analysis.solver.asking import arc_of


@pytest.mark.parametrize("game", GAME_IDS)
def test_every_game_says_how_long_it_takes_and_on_what_assumption(game):
    found = play_time(load_rules(game))
    assert "a roll" in found.assumption and "rolls" in found.text
    assert (found.rolls is None) == (found.minutes is None) == ("An hour holds" in found.text)


@pytest.mark.parametrize(("game", "goal"), [("classic", 30), ("mutant-angst", 5)])
def test_it_follows_the_settings_and_the_players(game, goal):
    rules = load_rules(game, {"goal": goal})
    found = play_time(rules, 4)
    assert found.rolls == pytest.approx(4 * arc_of(parse_playing(rules)).rolls, rel=0.06)
    assert found.minutes == pytest.approx(2 * found.rolls, rel=0.15)


def test_a_game_too_long_to_finish_and_one_that_need_never_end_are_told_apart():
    assert play_time(load_rules("mutant-angst", {"goal": 500})).text.startswith("More than")
    assert play_time(load_rules("force-dice")).text.startswith("The players' choices decide")
