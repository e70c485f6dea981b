import pytest

from splitdice.engine.state import GM
from splitdice.errors import LimitError, RulesError
from splitdice.games.catalogue import load_rules
from tests.games.leans import LEANS, blue_pair
from tests.games.refusals import refused
from tests.playing import Play

CHAMPION, CHAOS, LAW = 1, 2, 3
FAILED_TIE = ("B1 B2 R1 R2", "B2 R2")


def cosmos(**settings):
    return Play("cosmic-balance", "Ann", "Bo", "Cy", **{"target": 8} | settings)


def due(play):
    (prompt,) = play.story.position.due
    return prompt


def turn(play, moves=LEANS["tie"], scene="explore"):
    return play.say(due(play).seat, scene, *moves)


def tokens(play):
    return tuple(play.story.game.value(play.story.state, GM, side) for side in ("chaos", "law"))


def scenes(play):
    return {option.key for option in due(play).options if not option.barred}


def end_world(play, chaos, law):
    play.do(GM, "correct", who="1", track="chaos", value=chaos)
    play.do(GM, "correct", who="1", track="law", value=law)
    return play.do(GM, "correct", who="1", track="failures", value=3)


def test_exactly_three_play():
    assert Play("cosmic-balance", "Ann", "Bo").view().seats_to_fill == 1
    with pytest.raises(LimitError, match="seats 3"):
        Play("cosmic-balance", "Ann", "Bo", "Cy", "Di")


def test_an_even_number_of_worlds_is_refused():
    with pytest.raises(RulesError, match="must be odd"):
        load_rules("cosmic-balance", {"worlds": 2})


def test_turns_go_clockwise_from_the_champion():
    play = cosmos()
    with refused(play, "waiting for Ann to pick a scene"):
        play.do(CHAOS, "scene", "explore")
    assert [due(turn(play)).seat for _ in range(4)] == [CHAOS, LAW, CHAMPION, CHAOS]


def test_points_go_into_one_balance():
    play = cosmos()
    seen = [tokens(turn(play, moves)) for moves in LEANS.values()]
    assert seen == [(2, 0), (3, 0), (4, 1), (4, 2), (4, 4)]


@pytest.mark.parametrize(
    ("settings", "total", "failures"), [({}, 8, 0), ({}, 7, 1), ({"target": 7}, 7, 0)]
)
def test_meeting_the_target_succeeds(settings, total, failures):
    assert turn(cosmos(**settings), blue_pair(total)).tracks() == {"failures": failures}


def test_a_goal_and_the_names_of_a_world_go_into_the_story():
    play = cosmos().do(CHAMPION, "name", world="Ashfall", champion="The Ferryman")
    play.say(CHAMPION, "travel").do(CHAMPION, "goal", goal="Cross the sea.")
    assert play.told()[-1] == "Ann's goal: Cross the sea."
    assert play.view().panels[0].title == "World 1 of 3: Ashfall"


@pytest.mark.parametrize(
    ("thread", "first", "middle", "last"),
    [
        ("consort", "introduce-consort", "use-consort", "remove-consort"),
        ("companion", "introduce-companion", "use-companion", "remove-companion"),
        ("enemy", "introduce-enemy-law", "use-enemy", "remove-enemy"),
        ("sword", "start-sword", "continue-sword", "finish-sword"),
        ("staff", "start-staff", "continue-staff", "finish-staff"),
        ("grail", "start-grail", "continue-grail", "finish-grail"),
    ],
)
def test_success_moves_a_figure_or_a_quest_on(thread, first, middle, last):
    play = cosmos()
    with refused(play, "does not fit"):
        turn(play, scene=middle)
    for scene, fitting in ((first, {middle, last}), (middle, {middle, last}), (last, set())):
        turn(play, scene=scene)
        assert {key for key in scenes(play) if thread in key} == fitting
    assert {"establish", "test", "introduce-world", "travel", "explore"} < scenes(play)


def test_failure_moves_nothing_on():
    play = turn(cosmos(), FAILED_TIE, "start-sword").say(CHAOS, "pass").say(LAW, "pass")
    assert "start-sword" in scenes(play)
    assert play.told()[-1].startswith("Ann tells the result")


@pytest.mark.parametrize(
    ("roller", "passer", "thief", "change"),
    [
        (CHAMPION, None, CHAOS, (-1, 0)),
        (CHAMPION, CHAOS, LAW, (0, -1)),
        (CHAOS, LAW, CHAMPION, (0, 1)),
        (LAW, None, CHAMPION, (1, 0)),
        (LAW, CHAMPION, CHAOS, (-1, 0)),
    ],
)
def test_the_steal_goes_clockwise_to_the_first_taker(roller, passer, thief, change):
    play = cosmos()
    for _ in range(roller - 1):
        turn(play)
    turn(play, FAILED_TIE)
    if passer:
        with refused(play, "goes clockwise"):
            play.do(thief, "steal", "steal")
        play.say(passer, "pass")
    play.say(thief, "steal")
    assert tokens(play) == (roller + change[0], roller + change[1])
    assert play.tracks(roller) == {"failures": 1}
    assert (due(play).id, due(play).seat) == ("scene", roller % 3 + 1)


def test_a_steal_needs_a_token_and_anothers_failure():
    play = turn(cosmos(), blue_pair(4))
    assert due(play).seat == LAW
    with refused(play, "Chaos has no token"):
        play.do(CHAOS, "steal", "steal")
    with refused(play, "another player's failure"):
        play.do(CHAMPION, "steal", "steal")
    turn(play.say(LAW, "pass"))
    with refused(play, "no failure to steal"):
        play.do(CHAMPION, "steal", "steal")


@pytest.mark.parametrize(("answer", "fate"), [("pass", "falls to Law"), ("steal", "stays in")])
def test_a_third_failure_can_be_stolen_before_the_tally(answer, fate):
    play = cosmos().do(GM, "correct", who="1", track="failures", value=2)
    turn(play, blue_pair(4)).say(LAW, answer)
    assert play.told()[-2].startswith(f"World 1 {fate}")


@pytest.mark.parametrize(("chaos", "law", "teller"), [(5, 3, "Bo"), (4, 3, "Ann"), (0, 2, "Cy")])
def test_a_lead_of_two_wins_the_world(chaos, law, teller):
    assert end_world(cosmos(), chaos, law).told()[-2].endswith(f"{teller} tells its fate.")


def test_everything_resets_with_the_next_world():
    play = turn(cosmos().do(CHAMPION, "name", champion="The Ferryman"), scene="start-sword")
    end_world(play.do(GM, "correct", who="2", track="failures", value=2), 4, 0)
    assert (tokens(play), due(play).seat) == ((0, 0), CHAMPION)
    assert scenes(play) == scenes(cosmos())
    assert play.view().characters == cosmos().view().characters


@pytest.mark.parametrize(
    ("leads", "outcome"),
    [
        ([2, -2, 2], "Chaos takes the multiverse. Bo wins, as Chaos."),
        ([-2], "Law takes the multiverse. Cy wins, as Law."),
        ([2, 0, 1], "The multiverse stays in balance. Ann wins, as the Champion."),
        ([2, -2, 0], "The multiverse stays in balance. Ann wins"),
        ([2, 2, -2, -2, 0], "The multiverse stays in balance"),
    ],
)
def test_the_multiverse_goes_to_the_verdict_with_most_worlds(leads, outcome):
    play = cosmos(worlds=len(leads))
    for lead in leads:
        assert play.view().outcome is None
        end_world(play, 2 + lead, 2)
    assert play.view().outcome.startswith(outcome)
    assert {one.id for one in play.story.position.prompts} == {"rematch"}
    again, fresh = play.do(2, "rematch").view(1), cosmos(worlds=len(leads)).view(1)
    assert (again.outcome, again.panels, again.characters) == (None, fresh.panels, fresh.characters)
    assert play.prompt(1).id == "scene"
