import pytest

from splitdice.engine.state import GM, ONLOOKER
from splitdice.errors import IllegalMoveError, StaleMoveError, StorageError
from splitdice.table.log import Answer, Note, Undo
from splitdice.table.table import Table
from tests.playing import Play

ROLL = "B2 B3 R3 R5"


def test_undoing_a_keep_gives_back_the_same_dice():
    play = Play("classic").say(1, "")
    dice = play.prompt(1).dice
    play.say(1, "1").undo(1)
    assert (play.prompt(1).dice, play.tracks()) == (dice, {"red": 0, "blue": 0})


def test_undone_rolls_typed_dice_and_corrections_show():
    play = Play("classic").say(1, ROLL).undo(1).do(GM, "correct", who="1", track="red", value=3)
    assert [(line.text, line.remarks) for line in play.view(ONLOOKER).journal[1:]] == [
        ("Ann rolls B2 B3 R3 R5.", ["typed in", "undone"]),
        ("Undone: Ann's roll.", []),
        ("Correction: Ann's Red goes from 0 to 3.", []),
    ]


def test_a_caller_cannot_pass_off_typed_dice_as_rolled():
    play = Play("classic")
    play.table.submit(Answer(seat=1, prompt="roll", value="B6 B6 R6 R6", typed=False))
    assert play.view().journal[-1].typed
    assert play.story.journal.faces(GM) == {}


def test_a_player_undoes_their_own_move_past_unrelated_ones():
    play = Play("classic", "Ann", "Bo").say(1, ROLL, "R3 R5").say(2, ROLL, "B2 B3").undo(1)
    assert [play.tracks(1)["red"], play.tracks(2)["blue"]] == [0, 2]
    assert play.undo(2).tracks(1)["red"] == 0


def test_a_move_that_later_ones_rest_on_stays():
    play = Play("master-and-apprentice", "Ann", "Bo").say(1, ROLL, "R3 R5").say(2, "accept")
    with pytest.raises(IllegalMoveError, match="later move rests on"):
        play.undo(1)
    assert play.view(1).undo is None
    assert play.undo(GM).view(1).undo.text == "Undo your keep"
    assert play.undo(1).prompt(1).id == "keep"


def test_undo_is_offered_past_a_choice_that_does_not_rest_on_it():
    play = Play("classic", "Ann", "Bo").say(2, ROLL).say(1, ROLL, "R3 R5").say(2, "B2 B3")
    assert play.view(1).undo.text == "Undo your keep"


def test_neither_fighter_is_offered_undo_after_a_reveal():
    attack = "all red", "R1 R1 R1 R1 R1 R1"
    play = Play("skirmish", "Ann", "Bo").say(1, *attack).say(2, attack[0])
    assert play.view(1).undo
    play.say(2, attack[1])
    assert [play.view(seat).undo for seat in (1, 2)] == [None, None]
    with pytest.raises(IllegalMoveError, match=r"rests on that one\.$"):
        play.undo(1)


def test_nothing_to_undo():
    with pytest.raises(IllegalMoveError, match="nothing to undo"):
        Play("classic").undo()


def test_a_stamp_goes_stale_by_its_own_seat_and_no_other():
    play = Play("classic", "Ann", "Bo")
    stamp = play.view(1).prompts[0].stamp
    play.say(2, "", "1")
    play.table.submit(Answer(seat=1, prompt="roll"), stamp)
    play.say(1, "1")
    with pytest.raises(StaleMoveError):
        play.table.submit(Answer(seat=1, prompt="roll"), stamp)


def test_a_double_tap_on_undo_takes_back_one_move():
    play = Play("classic").say(1, ROLL, "1")
    stamp = play.view(1).undo.stamp
    play.table.submit(Undo(seat=1), stamp)
    with pytest.raises(StaleMoveError):
        play.table.submit(Undo(seat=1), stamp)


def test_a_retried_request_acts_once_even_on_another_copy_of_the_table():
    play = Play("classic")
    other = Table(play.table.header, play.table.log)
    for table in (play.table, play.table, other):
        table.submit(Note(seat=1, text="Once.", key="k"))
    assert [event.key for event in play.table.log.read()] == ["", "k"]


def test_a_move_that_cannot_be_saved_does_not_happen(monkeypatch):
    play = Play("classic").say(1, ROLL)
    before = play.view(1)

    def fail(*_):
        raise StorageError("full")

    monkeypatch.setattr(play.table.log, "append", fail)
    with pytest.raises(StorageError):
        play.say(1, "1")
    assert play.view(1) == before


def test_previews_show_movement_and_warn_of_retirement():
    options = Play("classic", goal=2).say(1, ROLL).view(1).prompts[0].options
    previews = {view.option.key: view.previews for view in options}
    assert [(s.track, s.before, s.after) for s in previews["B3 R5"][0].shifts] == [("red", 0, 1)]
    assert [key for key, (one,) in previews.items() if one.warning] == ["B2 B3", "R3 R5"]


def test_a_preview_looks_through_a_choice_of_effect():
    options = Play("examples/two-suitors.toml").say(1, ROLL).view(1).prompts[0].options
    (tie,) = (view for view in options if view.option.lean == "tie")
    assert [preview.shifts[0].track for preview in tie.previews] == ["poet", "heir"]


def test_a_secret_track_in_house_rules_is_seen_by_its_player_and_the_gm_alone():
    rules = 'format = 1\ntitle = "T"\ntracks.guilt.secret = true\nscore.red-pair.guilt = 2'
    play = Play(rules, "Ann", "Bo").say(1, ROLL, "R3 R5")
    for seat, sees in {1: True, GM: True, 2: False, ONLOOKER: False}.items():
        assert bool(play.view(seat).characters[0].panels) == sees
        assert any("R5" in text for text in play.told(seat)) == sees


def test_a_prompt_that_anyone_may_answer_waits_for_nobody_else():
    play = Play("short-rest", "Ann", "Bo").say(GM, ROLL)
    assert [len(play.view(seat).waiting) for seat in (1, 2, GM)] == [0, 0, 2]
    assert [waiting.seat for waiting in Play("skirmish", "Ann", "Bo").view(1).waiting] == [2]


def test_an_open_choice_is_previewed_again_only_when_its_own_character_changes():
    play = Play("classic", "Ann", "Bo").say(1, ROLL)
    options = play.view(1).prompts[0].options
    assert play.say(2, ROLL).say(2, "1").view(1).prompts[0].options is options
    play.do(GM, "correct", who="1", track="red", value=3)
    shifts = (s for one in play.view(1).prompts[0].options for s in one.previews[0].shifts)
    assert {shift.before for shift in shifts if shift.track == "red"} == {3}
