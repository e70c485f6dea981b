"""What the ladder's screen rests on: shortcuts, several attempts, scenes and hidden tags."""

import pytest
from msgspec.structs import replace

from splitdice import stakes
from splitdice.engine.panels import Ladder
from splitdice.engine.state import GM, ONLOOKER
from splitdice.games.stakes.scene_file import SCENE_NAMES, load_scene, parse_scene, scene_text
from tests.games.stakes.test_table import due, ladder, refused, scene, staked, table, tags, targets
from tests.playing import Play

ANN, BO = 1, 2


def shelf(play):
    return dict(play.story.state.flow.shelf)


def test_the_roller_may_go_straight_to_the_roll():
    play = scene("boat").do(ANN, "stance", approach="reckless")
    play.do(ANN, "swap", **{"lower": "Arrows find the boat", "raise": "Scrape the reef"})
    assert targets(play) == "5+ 6- 6-"
    assert "On 12: Get away." in play.do(ANN, "ready").say(ANN, "6 6").told()


def test_a_swap_obeys_the_rules_of_a_trade():
    play = staked(bad="A; B 12-", trades=1)
    refused(play, "past 12", ANN, "swap", **{"lower": "A", "raise": "B"})
    refused(play, "Pick two", ANN, "swap", **{"lower": "A", "raise": "A"})
    play.do(ANN, "swap", **{"lower": "B", "raise": "A"})
    refused(play, "not on offer", ANN, "swap", **{"lower": "B", "raise": "A"})


def test_the_roll_waits_while_the_gm_holds_it():
    play = staked().do(GM, "hold")
    refused(play, "still setting", ANN, "ready")
    refused(play.say(ANN, "neutral"), "still setting", ANN, "roll", "3 4")
    play.do(GM, "effect", outcome="Win", adds="Proud").do(GM, "release")
    assert tags(play.say(ANN, "3 4"), ANN) == ["Proud"]


def test_a_missed_retry_shows_its_dice():
    play = staked("Open 10+", "Patrol (wandering)").say(ANN, "neutral", "2 3")
    assert ([die.face for die in ladder(play).dice], ladder(play).open) == ([2, 3], True)


def test_outcomes_with_a_comma_between_them_are_queried():
    play = staked(bad="Hurt 5-, Traced 10-")
    assert "one outcome?" in play.told()[-1]
    assert [(pawn.name, pawn.label) for pawn in ladder(play.do(GM, "part")).pawns] == [
        ("Win", "7+"),
        ("Hurt", "5-"),
        ("Traced", "10-"),
    ]


def test_every_owner_can_be_asked_for_tags():
    play = table(asks="owners").do(ANN, "make", tags="Quick").do(BO, "make", tags="Loud")
    assert due(play.say(GM, {})) == [(ANN, "tags"), (BO, "tags")]
    assert targets(play.say(BO, "Loud", "hinders Trouble").say(ANN, "done")) == "7+ 7-"
    assert due(play) == [(ANN, "approach")]


def test_a_tag_is_made_by_its_name():
    play = (
        table().do(ANN, "make", tags="Quick, Rope: Long, rope: Frayed").do(GM, "make", tags="Dark")
    )
    assert [tags(play, on) for on in (ANN, "Rope", "scene")] == [
        ["Quick"],
        ["Long", "Frayed"],
        ["Dark"],
    ]


def test_shift_moves_every_starting_target():
    assert targets(staked(bad="Hurt; Traced 9-; Patrol (wandering)", shift=2)) == "9+ 8- 11- 5-"
    assert list(stakes("hack", shift=2).targets.values()) == ["7+", "10-"]


def test_a_target_off_the_ladder_is_never_or_always():
    play = staked("Win 1+", "Lose -4-")
    assert targets(play) == "always never"
    assert ladder(play).pawns[1].working == ("Starts at -4 (never)",)


def test_two_attempts_are_open_at_once():
    play = staked().do(GM, "make", tags="Dark").do(GM, "stakes", good="Climb", bad="Fall")
    play.do(GM, "place-2", tag="@scene:dark", way="hinders", outcome="Climb")
    play.do(GM, "effect-2", outcome="Fall", adds="Bruised").do(
        GM, "effect", outcome="Win", wound="Cut"
    )
    ladders = [panel for panel in play.view().panels if isinstance(panel, Ladder)]
    assert [[pawn.label for pawn in one.pawns] for one in ladders] == [["7+", "6-"], ["8+", "6-"]]
    play.do(ANN, "ready").say(ANN, "6 6").do(BO, "ready").do(BO, "roll", "1 1")
    assert (tags(play, BO), due(play)) == (["Bruised"], [(ANN, "high-low"), (BO, "high-low")])


@pytest.mark.parametrize("name", SCENE_NAMES)
def test_a_scene_is_written_as_it_is_read(name):
    read, again = load_scene(name), parse_scene(scene_text(load_scene(name)), "copy")
    assert (again.attempt, set(again.tags), again.npcs) == (read.attempt, set(read.tags), read.npcs)


def test_a_saved_scene_plays_the_same_at_another_table():
    play = scene("fight").do(GM, "hide", tags='Troll: "Asleep"').do(GM, "save", title="Bridge")
    other = Play("stakes", "Cy").do(GM, "scene", file=shelf(play)["Bridge"])
    assert ladder(other).pawns == ladder(play).pawns
    assert [tag.name for tag in other.story.state.flow.hidden] == ['"Asleep"']


def test_an_outcome_leads_on_once_its_follow_ups_are_rolled():
    play = table().do(GM, "draft", title="Cellar", good="Find it", tags="Damp", hidden="Rats")
    play.say(GM, {}).do(GM, "lead", outcome="Success", next="to:Cellar")
    play.do(GM, "effect", outcome="Success", table="Dust; Gold").say(ANN, "neutral", "6 6")
    assert ladder(play).total == 12
    assert (ladder(play.say(ANN, "1")).title, tags(play, "scene")) == ("Cellar", ["Damp"])


def test_the_gm_is_told_of_a_next_scene_that_is_not_prepared():
    file = 'format = 1\ntitle = "Door"\n[[good]]\nname = "Enter"\nnext = "Hall"'
    play = scene(file).say(ANN, "neutral", "6 6")
    assert play.told()[-1] == "Play cannot move on to Hall. No prepared scene has that title."
    assert play.told(ANN)[-1] == "On 12: Enter."


def test_nothing_hidden_or_prepared_reaches_a_player():
    def seen(play, seat):
        view = play.view(seat)
        return replace(view, table="", journal=[replace(line, at="") for line in view.journal])

    plain, secret = table(), table()
    secret.do(GM, "hide", tags="Ambush, Guard: Bribed, Ann: Cursed").do(GM, "prepare", file="lock")
    for play in (plain, secret):
        play.say(GM, {}).do(ANN, "make", tags="Cursed").say(ANN, "done", "neutral")
    secret.do(GM, "lead", outcome="Success", next="to:The lock and the patrol")
    for seat in (ANN, BO, ONLOOKER):
        assert seen(secret, seat) == seen(plain, seat)
    assert secret.story.game.hides(secret.story.state)


def test_a_hidden_tag_is_revealed_by_counting_or_by_the_gm():
    play = staked().do(GM, "hide", tags="Ambush, Guard: Bribed")
    play.do(GM, "place", tag="@scene:ambush", way="hinders", outcome="Lose")
    assert (targets(play), play.told(ANN)[-2]) == ("7+ 7-", "Revealed on the scene: Ambush.")
    assert tags(play.do(GM, "show", tags=["@guard:bribed"]), "Guard") == ["Bribed"]
