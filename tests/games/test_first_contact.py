import pytest

from splitdice.engine.state import GM, ONLOOKER
from tests.games.leans import LEANS, blue_pair
from tests.games.refusals import refused
from tests.playing import Play


def act(play, action, roll, keep, seat=1):
    return play.say(seat, {"action": action}, roll, keep)


def notebook(play):
    return [row for page in play.view(ONLOOKER).panels for row in page.rows]


def hostile(play):
    return play.view().characters[0].panels[1].stages[0].marked


def test_the_worked_example():
    play = Play("first-contact")
    act(play, "Bow", "B4 B5 R2 R6", "B4 B5")
    act(play, "Haggle", "B1 B5 R3 R6", "B1 B5")
    act(play, "Whistle", "B1 B4 R5 R6", "B1 B4")
    act(play, "Sing", "B1 B1 R6 R6", "R6 R6")
    assert notebook(play) == [
        ("Bow", "allowed", "very pleased"),
        ("Haggle", "forbidden", "very pleased"),
        ("Whistle", "forbidden", "very pleased"),
        ("Sing", "allowed", "very displeased"),
    ]
    assert play.tracks() == {"favour": 4, "offences": 2}


@pytest.mark.parametrize(
    ("lean", "view", "favour"),
    [
        ("blue-pair", "very pleased", 2),
        ("blue-high", "somewhat pleased", 1),
        ("tie", "uninterested", 0),
        ("red-high", "somewhat displeased", -1),
        ("red-pair", "very displeased", -2),
    ],
)
def test_the_lean_is_the_employers_view(lean, view, favour):
    play = act(Play("first-contact"), "Bow", *LEANS[lean])
    assert (notebook(play)[0][2], play.tracks()["favour"]) == (view, favour)


def test_a_lower_total_is_graver():
    play = act(Play("first-contact"), "Spit", *blue_pair(3))
    assert (notebook(play)[0][1], play.tracks()["offences"]) == ("gravely forbidden", 1)


@pytest.mark.parametrize(("verdict", "offences"), [("allowed", 0), ("forbidden", 1)])
def test_the_gm_rules_on_a_seven(verdict, offences):
    play = act(Play("first-contact"), "Bow", *blue_pair(7))
    with refused(play, "waiting for the GM to give the verdict"):
        play.do(1, "roll")
    play.say(GM, verdict)
    assert (notebook(play)[0][1], play.tracks()["offences"]) == (verdict, offences)


@pytest.mark.parametrize(("seven", "verdict"), [("success", "allowed"), ("failure", "forbidden")])
def test_the_setting_can_settle_a_seven(seven, verdict):
    play = act(Play("first-contact", seven=seven), "Bow", *blue_pair(7))
    assert (notebook(play)[0][1], play.prompt(GM)) == (verdict, None)


@pytest.mark.parametrize(("settings", "excused"), [({}, 2), ({"excused": 0}, 0)])
def test_the_hosts_turn_hostile_past_the_excused_offences_and_play_goes_on(settings, excused):
    play = Play("first-contact", **settings)
    for n in range(excused):
        act(play, f"Blunder {n}", *blue_pair(5))
    assert not hostile(play)
    act(play, "Spit", *blue_pair(5))
    assert hostile(play)
    assert (play.ending(), play.prompt(1).id) == (None, "act")


def test_knowingly_repeating_is_an_offence_without_a_roll():
    play = Play("first-contact", "Ann", "Bo")
    with refused(play, "no forbidden action"):
        play.do(2, "repeat", action="custom-1")
    act(play, "Haggle", *blue_pair(5))
    act(play, "Bow", *blue_pair(9))
    play.do(2, "repeat", action="custom-1").say(2, {"action": "haggle."}, {"action": "Bow"})
    assert play.tracks(2) == {"favour": 0, "offences": 2}
    assert (len(notebook(play)), play.prompt(2).id) == (2, "act")


def test_an_action_told_aloud_can_be_written_down_afterwards():
    play = Play("first-contact").do(1, "roll", "B4 B5 R2 R6").say(1, "B4 B5")
    assert notebook(play)[0][0] == "Action 1, told aloud"
    assert notebook(play.do(1, "write", action="Bow"))[0][0] == "Bow"


def test_the_notebook_holds_the_latest_pages():
    play = Play("first-contact")
    for n in range(1, 206):
        act(play, f"Custom {n}", *blue_pair(9))
    assert [row[0] for row in notebook(play)] == [f"Custom {n}" for n in range(11, 206)]


def test_no_verdict_is_due_for_an_emissary_who_has_left():
    play = act(Play("first-contact", "Ann", "Bo"), "Bow", *blue_pair(7))
    assert play.do(GM, "remove", who="1").story.position.due == []


def test_the_notebook_states_the_custom_learnt():
    play = Play("first-contact").say(1, {"action": "Bow"}, "B4 B5 R2 R6", "B4 B5")
    (notebook,) = play.do(1, "custom", rule="Bow to everyone").view().panels
    assert notebook.rows == (("Bow", "allowed", "very pleased", "Bow to everyone"),)
