"""What the ladder's screen rests on: shortcuts, several attempts, scenes and hidden tags."""

import pytest
from msgspec.structs import replace

from splitdice import stakes
from splitdice.engine.panels import Ladder
from splitdice.engine.state import GM, ONLOOKER
from splitdice.errors import IllegalMoveError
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


@pytest.mark.parametrize("by", [("stance", {"approach": "reckless"}), ("approach", "reckless")])
def test_a_trade_stands_through_an_approach(by):
    play = staked(bad="A, B").do(ANN, "swap", **{"lower": "A", "raise": "B"}).do(ANN, *by)
    assert targets(play) == "6+ 6- 8-"
    assert play.told()[-1] == "Ann is reckless: Win 6+, A 6- and B 8-."
    assert targets(play.do(ANN, "rethink")) == "7+ 6- 6-"


def test_no_approach_takes_a_trade_past_twelve():
    play = staked(bad="A, B 11-").do(ANN, "swap", **{"lower": "A", "raise": "B"})
    refused(play, "raise B past 12", ANN, "stance", approach="reckless")
    assert targets(play.do(ANN, "stance", approach="careful")) == "8+ 4- 11-"


def test_the_rollers_choices_stand_when_outcomes_come_and_go():
    play = staked(bad="A, B").say(ANN, "reckless", "A", "done")
    play.do(GM, "outcome", kind="bad", name="Logs 10-")
    assert (targets(play), play.told()[-1]) == ("6+ 6- 8- 11-", "Also at stake: Logs 11-.")
    assert due(play) == [(ANN, "roll")]
    assert targets(play.do(GM, "drop", outcome="Logs")) == "6+ 6- 8-"
    assert play.do(GM, "drop", outcome="A").told()[-1] == "Now at stake for Ann: Win 6+ and B 7-."
    assert play.do(GM, "drop", outcome="B").told()[-1] == "Now at stake for Ann: Win 7+."


def test_the_journal_follows_a_target_when_its_tag_is_removed():
    play = staked().do(ANN, "make", tags="Quick").say(ANN, "Quick", "helps Win")
    told = play.do(ANN, "untag", tag="1:quick").told()
    assert told[-1] == "Now at stake for Ann: Win 7+ and Lose 6-."


def test_an_approach_needs_a_danger():
    play = staked(bad="none")
    assert due(play) == [(ANN, "roll")]
    refused(play, "not on offer", ANN, "stance", approach="reckless")
    assert due(play.do(ANN, "ready").do(GM, "outcome", kind="bad", name="Seen")) == [
        (ANN, "approach")
    ]


def test_a_row_that_is_typed_again_still_does_what_it_did():
    play = scene("fight").do(GM, "effect", outcome="Take a blow", table="The axe bites deep.; Miss")
    assert "Badly wounded" in tags(play.do(ANN, "ready").say(ANN, "1 1", "1"), ANN)


def test_a_saved_scene_keeps_its_text():
    saved = shelf(scene("fight").do(GM, "save"))["A fight on the bridge"]
    assert parse_scene(saved, "copy").text == load_scene("fight").text


def test_every_owner_can_be_asked_for_tags():
    play = table(asks="owners").do(ANN, "make", tags="Quick").do(BO, "make", tags="Loud")
    assert due(play.say(GM, {})) == [(ANN, "tags"), (BO, "tags")]
    assert targets(play.say(BO, "Loud", "hinders Trouble").say(ANN, "done")) == "7+ 7-"
    assert due(play) == [(ANN, "approach")]


def test_a_tag_is_made_by_its_name():
    play = (
        table()
        .do(ANN, "make", tags="Owes $1,000, Rope: Long, rope: Frayed")
        .do(GM, "make", tags="Dark")
    )
    assert [tags(play, on) for on in (ANN, "Rope", "scene")] == [
        ["Owes $1,000"],
        ["Long", "Frayed"],
        ["Dark"],
    ]


def test_shift_moves_every_starting_target():
    assert targets(staked(bad="Hurt; Traced 9-; Patrol (wandering)", shift=2)) == "9+ 8- 11- 5-"
    assert list(stakes("hack", shift=2).targets.values()) == ["7+", "10-", "13-"]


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
    play = scene(file).say(ANN, "6 6")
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


@pytest.mark.parametrize(
    ("action", "form"),
    [
        ("make", {"tags": "Dark, the warden: Angry"}),
        ("thing", {"name": "The Warden", "tags": "Angry"}),
        ("npc", {"name": "The Warden", "tags": "Angry"}),
    ],
)
def test_an_open_tag_does_not_name_a_hidden_character(action, form):
    play = table().do(GM, "add-character", name="The Warden", hidden="yes")
    with pytest.raises(IllegalMoveError, match="is hidden"):
        play.do(GM, action, **form)
    play.do(GM, "hide", tags="The Warden: Angry")
    assert "warden" not in str(play.view(1)).lower()
    play.do(1, "make", tags="The Warden: A rumour")


def test_a_scene_that_names_a_hidden_character_does_not_open():
    play = table().do(GM, "draft", title="Gate", tags="The Warden: Angry")
    play.do(GM, "draft", title="Road", bad="none", next="to:Gate")
    play.do(GM, "add-character", name="The Warden", hidden="yes")
    with pytest.raises(IllegalMoveError, match="is hidden"):
        play.do(GM, "scene", file="Gate")
    play.do(GM, "scene", file="Road")
    while prompt := play.prompt(1):
        play.say(1, "6 6" if prompt.id == "roll" else {})
    assert "cannot move on to Gate" in play.told()[-1]
    assert "warden" not in str(play.view(1)).lower()
