import pytest

from splitdice.engine.state import GM
from splitdice.errors import IllegalMoveError, LimitError
from tests.playing import Play

ROLL = "B2 B3 R3 R5"
SUITORS = "examples/two-suitors.toml"


@pytest.mark.parametrize(
    ("keep", "red", "blue"),
    [("B2 B3", 0, 2), ("R3 R5", 2, 0), ("B2 R3", 1, 0), ("B3 R5", 1, 0), ("B3 R3", 1, 1)],
)
def test_each_lean_scores(keep, red, blue):
    assert Play("classic").say(1, ROLL, keep).tracks() == {"red": red, "blue": blue}


def test_pips_score_their_faces():
    assert Play("classic-pips").say(1, ROLL, "B3 R5").tracks() == {"red": 5, "blue": 3}


@pytest.mark.parametrize("game", ["classic", "classic-pips", "fight-the-machine"])
def test_the_bands(game):
    found = {}
    for total in range(2, 13):
        keep = f"B{total // 2} B{total - total // 2}"
        options = Play(game).say(1, f"{keep} R1 R2").prompt(1).options
        found[total] = next(option.band for option in options if option.key == keep)
    names = ["catastrophe"] * 2 + ["failure"] * 3 + ["edge"] + ["success"] * 3 + ["triumph"] * 2
    assert list(found.values()) == names


def test_a_character_at_an_ending_rolls_no_more_and_can_be_replaced():
    play = Play("fight-the-machine").say(1, *["B1 B2 R5 R6", "R5 R6"] * 5)
    assert (play.tracks(), play.ending()) == ({"red": 10, "blue": 0}, "red")
    with pytest.raises(IllegalMoveError, match="out of play"):
        play.do(1, "roll")
    play.do(1, "new", name="Zed").say(1, ROLL, "B2 B3")
    assert (play.standing(1).name, play.tracks()) == ("Zed", {"red": 0, "blue": 2})


def test_two_endings_at_once_are_named_in_order():
    assert Play("classic", goal=1).say(1, ROLL, "B3 R3").ending() == "blue+red"


def test_changes_apply_together_and_are_clamped():
    play = Play(SUITORS).say(1, "B1 B2 R5 R6", "R5 R6", "B4 B5 R1 R1", "B4 B5")
    assert play.tracks() == {"poet": 1, "heir": 3}
    assert Play(SUITORS).say(1, "B4 B5 R1 R1", "B4 B5").tracks() == {"poet": 0, "heir": 3}


@pytest.mark.parametrize("answer", ["2", "+heir", "+1 heir", "+ The Heir"])
def test_a_list_of_effects_is_the_players_choice(answer):
    play = Play(SUITORS).say(1, ROLL, "B3 R3")
    assert play.tracks() == {"poet": 0, "heir": 1}
    assert play.say(1, answer).tracks() == {"poet": 0, "heir": 2}


def test_a_step_with_one_answer_is_not_asked():
    one_each = 'format = 1\ntitle = "T"\ndice = { red = 1, blue = 1 }\ntracks.t = {}\n'
    play = Play(one_each + "score.red-high = [{ t = 1 }, { t = 1 }]").say(1, "B1 R2")
    assert (play.tracks(), play.prompt(1).id) == ({"t": 1}, "roll")


def test_several_players_can_be_mid_roll():
    play = Play("classic", "Ann", "Bo").say(1, ROLL).say(2, "B6 B6 R1 R1", "B6 B6").say(1, "R3 R5")
    assert [play.tracks(1), play.tracks(2)] == [{"red": 2, "blue": 0}, {"red": 0, "blue": 2}]


def test_a_correction_can_bring_an_ending_and_take_it_away():
    play = Play("classic").do(GM, "correct", who="1", track="red", value=10)
    assert play.ending() == "red"
    play.do(GM, "correct", who="1", track="red", value=9)
    assert (play.ending(), play.prompt(1).id) == (None, "roll")
    with pytest.raises(IllegalMoveError, match="above 10"):
        play.do(GM, "correct", who="1", track="red", value=11)


def test_seats_are_limited_and_names_distinct():
    assert len(Play("classic", *"ABCDEFGHIJKL").story.state.seats) == 12
    with pytest.raises(LimitError, match="seats 12"):
        Play("classic", *"ABCDEFGHIJKLM")
    with pytest.raises(IllegalMoveError, match="already at the table"):
        Play("classic", "Ann", "ANN")
