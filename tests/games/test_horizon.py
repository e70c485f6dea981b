import pytest

from splitdice.engine.state import GM
from tests.games.leans import LEANS
from tests.playing import Play


def fate(play, seat=1):
    return play.view(seat).characters[seat - 1].panels[0]


@pytest.mark.parametrize(
    ("recovery", "changes"),
    [("none", [2, 1, 1, 0, 0]), ("pair", [2, 1, 1, 0, -1]), ("full", [2, 1, 0, -1, -2])],
)
def test_each_lean(recovery, changes):
    for moves, change in zip(LEANS.values(), changes, strict=True):
        play = Play("horizon", recovery=recovery).do(GM, "correct", who="1", track="fate", value=5)
        assert play.say(1, *moves).tracks() == {"fate": 5 + change}


def test_a_stage_is_a_floor():
    play = Play("horizon", recovery="full").say(1, *LEANS["red-pair"] * 2)
    assert play.told()[-1] == "Ann reaches a new stage of Fate: A rumour."
    assert play.say(1, *LEANS["blue-pair"] * 2).tracks() == {"fate": 3}


@pytest.mark.parametrize(
    ("settings", "places"), [({}, [3, 6, 9, 12]), ({"stages": 7, "pace": 2}, [*range(2, 15, 2)])]
)
def test_the_last_stage_is_the_ending(settings, places):
    play = Play("horizon", **settings)
    assert [stage.at for stage in fate(play).stages] == places
    assert len({stage.name for stage in fate(play).stages}) == len(places)
    assert play.say(1, *LEANS["red-pair"] * (places[-1] // 2 - 1)).ending() is None
    assert play.say(1, *LEANS["red-pair"]).ending() == "arrived"


def test_each_character_has_and_names_their_own_fate():
    play = Play("horizon", "Ann", "Bo").do(1, "rename", label="The Flood", stage1="Damp")
    play.say(1, *LEANS["red-pair"] * 2)
    assert play.told()[-1] == "Ann reaches a new stage of The Flood: Damp."
    assert (fate(play, 2).label, fate(play, 2).value) == ("Fate", 0)
