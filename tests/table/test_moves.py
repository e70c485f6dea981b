"""Any move at a table: inputs, rerolls, slots, several moves, and games used as moves."""

import pytest

from splitdice.engine.state import GM
from splitdice.errors import IllegalMoveError, SplitdiceError
from splitdice.games import catalogue
from splitdice.games.borrowing import borrowable_games, with_moves
from splitdice.games.catalogue import load_rules, rules_from
from splitdice.table.log import Answer
from splitdice.table.story import Story
from splitdice.table.table import Table
from splitdice.table.tools.aside import shared_game
from splitdice.table.view import view_of
from tests.house import EXPEDITION, HEAD, HEIST, JUGGLE, SHOVE
from tests.playing import Play

ANN, BO = 1, 2


def test_a_reroll_holds_faces_and_brings_new_dice():
    play = Play(SHOVE).say(ANN, "1 3 6", "reroll")
    assert play.prompt(ANN).pool.counts == {"body": 1, "luck": 1}
    play.say(ANN, "body 1 luck 2")
    assert play.prompt(ANN).options[0].detail == "roll 2 luck dice"
    assert play.say(ANN, "stand").tracks() == {"nerve": 1}
    assert play.told()[-1] == "Ann gets 3, through; -2 Nerve. It costs."


def test_no_reroll_is_offered_once_its_test_fails():
    assert Play(SHOVE).say(ANN, "6 6 2").prompt(ANN).id == "roll"


def test_no_reroll_is_offered_if_no_die_would_be_rolled():
    rules = HEAD + "[moves.go]\ndice.a.count = 2\nreroll.hold.a = [1, 6]"
    assert Play(rules).say(ANN, "1 6").prompt(ANN).id == "roll"
    assert Play(rules).say(ANN, "1 5").prompt(ANN).id == "reroll"


def test_a_pool_can_be_empty():
    rules = (
        HEAD + 'tracks.n.max = 3\n[moves.go]\ndice.a.count = "n - 1"\neffects = [{ change.n = 1 }]'
    )
    assert Play(rules).say(ANN, "", "").tracks() == {"n": 2}


def test_pick_reroll_keep_place_and_choose():
    play = Play(JUGGLE).say(ANN, "ball 1 8 club 2 4+4+3", "reroll b1", "ball 5")
    play.say(ANN, "ball 5 8 club 2")
    shown = {v.option.key: len(v.previews) for v in play.view(ANN).prompts[0].options}
    assert shown["height 8, catch 5"] == 1
    assert shown["height 8, catch 2"] == 2
    assert play.say(ANN, "catch 2 height 8", "+bruises").tracks() == {"fame": 2, "bruises": 1}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["ball 1 8 club 2 4"], "rolled again and added"),
        (["1 8 2 3"], "Put a colour"),
        (["ball 1 8 club 2 3", "reroll ball 7"], "ball 7 cannot be rolled again"),
        (["ball 1 8 club 2 3", "stand", "ball 1 8 club 2", "8 8"], "a different one"),
        (["ball 1 8 club 2 3", "stand", "ball 1 8 club 2", "height 8"], "one die each"),
    ],
)
def test_a_bad_answer_names_its_cause(lines, cause):
    with pytest.raises(SplitdiceError, match=cause):
        Play(JUGGLE).say(ANN, *lines)


def test_inputs_keep_their_last_value_for_each_character():
    play = Play(HEIST, "Ann", "Bo").say(ANN, "sneak", {"way": "bold", "risk": 9}, "4 4")
    assert play.told()[-2:] == [
        "Ann rolls 4 4, with Bold 1, Risk 9.",
        "Ann gets 9, unseen; no change.",
    ]
    defaults = [
        [f.default for f in play.say(seat, "sneak").prompt(seat).fields] for seat in (ANN, BO)
    ]
    assert defaults == [["bold", 9], ["sly", 7]]


def test_a_used_game_shares_a_track_and_is_rolled_by_the_gm():
    play = Play(HEIST, "Ann", "Bo").say(ANN, "sneak", {}, "1 1", "rest")
    play.say(GM, "B1 B2 R2 R3").say(BO, "R2 R3")
    assert (play.tracks(ANN)["hp"], play.tracks(BO)["hp"]) == (14, 15)
    assert play.prompt(ANN).id == "move"


def test_a_shared_track_ends_every_story_and_a_correction_takes_that_back():
    play = Play(HEIST, "Ann", "Bo", alarm=2).say(BO, "sneak", {}).say(ANN, "sneak", {}, "1 1")
    assert (play.ending(ANN), play.ending(BO)) == ("caught", "caught")
    assert [prompt.id for prompt in play.view(BO).prompts] == ["epilogue"]
    play.do(GM, "correct", who="1", track="heat", value=0)
    assert (play.ending(ANN), play.ending(BO)) == (None, None)


def test_a_table_keeps_its_own_copy_of_a_used_game(monkeypatch):
    play = Play(HEIST).say(ANN, "rest").say(GM, "B1 B2 R2 R3").say(ANN, "R2 R3")
    shared_game.cache_clear()
    monkeypatch.setattr(catalogue, "builtin_source", None)
    assert Story(play.table.header, play.table.log.read()).state == play.story.state


@pytest.mark.parametrize("first", ["classic", "cut-and-choose", "force-dice", "stakes"])
def test_any_game_that_can_be_a_move_can_be_added_to_another(first):
    rules = with_moves(load_rules(first), ["short-rest", "dice-pool"])
    assert list(rules.moves)[1:] == ["short-rest", "dice-pool"]
    assert rules_from(rules.source, "again", rules.values).moves == rules.moves


def test_games_that_run_the_whole_table_say_why_they_cannot_be_a_move():
    assert not {"skirmish", "cosmic-balance", "the-village"} & set(borrowable_games())
    with pytest.raises(IllegalMoveError, match="exactly three players"):
        with_moves(load_rules("cosmic-balance"), ["stakes"])


def test_the_journal_tells_what_a_floor_stopped_and_which_force_gained():
    play = Play("horizon", recovery="full").do(GM, "correct", who="1", track="fate", value=3)
    assert "Fate holds at 3" in play.say(ANN, "B1 B2 R3 R4", "B1 B2").told()[-1]
    assert "2 toward Revolt" in Play("mutant-angst").say(ANN, "B1 B2 R3 R4", "R3 R4").told()[-1]


@pytest.mark.parametrize("names", [("x", "plain"), ("die", "die-2"), ("d6", "d66"), ("a", "as")])
def test_the_tables_own_dice_read_back_whatever_their_groups_are_called(names):
    play = Play(HEAD + "".join(f"moves.go.dice.{name}.count = 9\n" for name in names))
    assert len(play.say(ANN, "").view().journal[-1].dice) == 18


def test_a_move_reads_the_tracks_as_they_stood_at_its_throw():
    move = 'dice.a.count = 2\nkeep = 1\ntotal = "sum(all) + h"\neffects = [{ change.h = 10 }]'
    play = Play(
        f"{HEAD}tracks.h = {{ shared = true, stages.at = [5] }}\n[moves.go]\n{move}", "Ann", "Bo"
    )
    play.say(ANN, "1 2").say(BO, "3 3").say(ANN, "a 2")
    assert play.told()[-1] == "Ann keeps a 2: 2; +10 H."
    assert sum("new stage" in text for text in play.told()) == 1


def test_a_setting_may_be_called_rerolls():
    rules = HEAD + 'settings.rerolls = 1\n[moves.go]\ndice.a = {}\nreroll.times = "rerolls"'
    assert Play(rules).say(ANN, "1", "reroll", "2").prompt(ANN).id == "roll"


def test_an_input_at_its_default_follows_it_and_a_fixed_one_cannot_be_moved():
    inputs = 'inputs.a = { max = 9, default = "w" }\ninputs.b.max = "a"\n'
    inputs += "effects = [{ change.w = 1 }]"
    play = Play(f"{HEAD}tracks.w.start = 3\n[moves.go]\ndice.d = {{}}\n{inputs}").say(ANN, {}, "1")
    assert play.prompt(ANN).fields[0].default == 4
    with pytest.raises(IllegalMoveError, match="can be 0 to 1"):
        play.do(GM, "ask-move", **{"set-b": "4"}).say(ANN, {"a": 1})


def test_a_move_that_is_both_picked_and_asked_for_is_made_once():
    play = Play(EXPEDITION).say(ANN, "climb").do(GM, "climb.ask-move")
    assert play.say(ANN, "B1 B2 R3 R4", "B1 B2").prompt(ANN).id == "move"


def test_previews_of_countless_ways_are_few_and_say_so():
    choose = "{ choose = [" + ", ".join(f"{{ n = {n} }}" for n in range(6)) + "] }"
    move = 'dice.a = { count = 7, sides = 8 }\nkeep = 5\nslots = ["x", "y", "z"]\n'
    move += f"effects = [{choose}, {choose}, {choose}]"
    play = Play(f"{HEAD}tracks.n.max = 1\n[moves.go]\n{move}").say(ANN, "1 2 3 4 5 6 7")
    assert {(len(one.previews), one.more) for one in play.view(ANN).prompts[0].options} == {
        (2, True)
    }


def test_choices_combine_in_so_many_ways_and_no_more():
    def rules(*counts):
        ways = (", ".join(f"{{ n = {n} }}" for n in range(count)) for count in counts)
        effects = ", ".join(f"{{ choose = [{one}] }}" for one in ways)
        return f"{HEAD}[tracks.n]\n[moves.go]\ndice.a.count = 1\neffects = [{effects}]"

    assert len(Play(rules(16, 16)).say(ANN, "3").prompt(ANN).options) == 31
    with pytest.raises(SplitdiceError, match="more than 256 ways"):
        Play(rules(16, 17))


def test_a_choice_that_waits_is_not_worked_out_again_for_the_moves_of_others():
    play = Play("examples/two-suitors.toml", "Ann", "Bo").say(ANN, "B2 B3 R3 R5", "B3 R3")
    waiting = play.prompt(ANN)
    assert waiting.id == "effect"
    assert play.say(BO, "B1 B2 R3 R4").prompt(ANN).options is waiting.options


def test_a_seat_with_countless_ways_to_choose_from_gets_its_choices_a_few_at_a_time():
    ways = ", ".join(f"{{ luck = {n} }}" for n in range(1, 201))
    move = f"[tracks.luck]\n[moves.roll]\ndice.plain.count = 1\neffects = [{{ choose = [{ways}] }}]"
    table = Table.in_memory(rules_from(HEAD + move, "house"), ["Ann"])
    for n in range(7):
        table.submit(Answer(seat=1, prompt="add-character", value={"name": f"Twin {n}"}))
    for prompt in table.story.position.offered(1):
        table.submit(Answer(seat=1, prompt=prompt.id, value="3"))
    shown = []
    while due := [one for one in view_of(table.story, 1).prompts if one.urgency == "due"]:
        shown.append(len(due))
        table.submit(Answer(seat=1, prompt=due[0].id, value=due[0].options[0].option.key))
    assert shown == [2, 2, 2, 2, 2, 2, 2, 1]
