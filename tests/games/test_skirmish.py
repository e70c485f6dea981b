import re

import pytest

from splitdice.engine.state import GM
from splitdice.errors import LimitError
from splitdice.games.catalogue import builtin_source, load_rules
from splitdice.mechanics.resolve import situation
from tests.games.refusals import refused
from tests.playing import Play

ALL_OUT = ("all red", "R1 R2 R3 R4 R5 R6", "R4 R5 R6")
ALL_GUARD = ("all blue", "B1 B2 B3 B4 B5 B6", "B4 B5 B6")
TWO_AND_ONE = ("4", "B1 B5 R1 R2 R4 R6", "B5 R4 R6")
ONE_AND_ONE = ("3 red", "B1 B2 B6 R1 R3 R5", "B2 B6 R5")


def fighters(**settings):
    return Play("skirmish", "Ann", "Bo", **settings)


def wounds(play):
    return play.tracks(1)["wounds"], play.tracks(2)["wounds"]


@pytest.mark.parametrize(
    ("ann", "bo", "taken"),
    [
        (TWO_AND_ONE, ONE_AND_ONE, (0, 1)),
        (ALL_OUT, TWO_AND_ONE, (2, 2)),
        (ALL_GUARD, ONE_AND_ONE, (0, 0)),
    ],
)
def test_wounds_are_red_hits_less_blue_hits(ann, bo, taken):
    play = fighters().say(1, *ann)
    assert wounds(play) == (0, 0)
    assert wounds(play.say(2, *bo)) == taken


def test_a_strong_guard_heals_nothing():
    play = fighters().say(1, *ALL_OUT).say(2, *ALL_OUT).say(1, *ALL_GUARD).say(2, *ONE_AND_ONE)
    assert wounds(play) == (3, 3)


@pytest.mark.parametrize(("size", "kept"), [(2, 1), (5, 3), (6, 3), (20, 10)])
def test_half_is_kept_rounded_up(size, kept):
    play = fighters(size=size)
    assert len(play.prompt(1).options) == size + 1
    keep = play.say(1, "1 red", "").prompt(1)
    assert (len(keep.dice), keep.count) == (size, kept)


def test_the_files_even_split_follows_every_size():
    for size in range(1, load_rules("skirmish").settings["size"].max + 1):
        rules = load_rules("skirmish", {"size": size})
        now = situation(rules, rules.move().steps[0])
        assert now.pool.counts == {"blue": size // 2, "red": (size + 1) // 2}
        assert now.keep_count(size) == (size + 1) // 2


def test_a_copy_that_keeps_five_keeps_five():
    copy = re.sub(r"(?m)^keep = .*", "keep = 5", builtin_source("skirmish"))
    play = Play(copy, "Ann", "Bo").say(1, *ALL_OUT[:2], "R2 R3 R4 R5 R6")
    assert wounds(play.say(2, *ALL_GUARD[:2], "B1 B2 B3 B4 B5")) == (0, 1)


def test_a_fighter_rolls_the_split_they_chose_and_waits_for_the_other():
    play = fighters().say(1, "4 red")
    with refused(play, "takes 2 blue and 4 red dice"):
        play.say(1, ALL_OUT[1])
    play.say(1, *TWO_AND_ONE[1:])
    with refused(play, "waiting for Bo"):
        play.do(1, "split", "6R0B")


def test_everything_is_revealed_once_both_have_kept():
    play = fighters().say(1, *TWO_AND_ONE).say(2, *ONE_AND_ONE[:2])
    assert play.told(GM)[2:] == ["Ann is ready."]
    assert not any(option.previews for option in play.view(2).prompts[0].options)
    assert "Ann keeps B5 R4 R6: Attack 2, Defence 1." in play.say(2, ONE_AND_ONE[2]).told(2)


def test_both_can_fall_at_once():
    play = fighters().say(1, *ALL_OUT).say(2, *ALL_OUT)
    assert play.view().outcome is None
    play.say(2, *ALL_OUT).say(1, *ALL_OUT)
    assert (play.ending(1), play.ending(2)) == ("out", "out")
    assert play.view().outcome == "Both fighters fall."


def test_a_draw_stands_until_both_have_a_new_fighter():
    play = fighters(goal=2).say(1, *ALL_OUT).say(2, *ALL_OUT).do(1, "new", name="Zed")
    assert play.view().outcome == "Both fighters fall."
    play.do(2, "new", name="Cy")
    assert (play.view().outcome, play.prompt(1).id) == (None, "split")
    play.say(1, *TWO_AND_ONE).say(2, "6", "R1 R1 R1 R2 R4 R4", "R2 R4 R4")
    assert play.view().outcome == "Zed wins the skirmish."


def test_the_winner_can_face_a_challenger():
    play = fighters(goal=2).say(1, *TWO_AND_ONE).say(2, "6", "R1 R1 R1 R2 R4 R4", "R2 R4 R4")
    assert (play.view().outcome, play.prompt(1)) == ("Ann wins the skirmish.", None)
    play.do(2, "new", name="Cy")
    assert (wounds(play), play.prompt(1).id, play.prompt(2).id) == ((1, 0), "split", "split")


def test_a_correction_that_fells_a_fighter_ends_the_round():
    play = fighters().say(1, *ALL_OUT).do(GM, "correct", who="2", track="wounds", value=5)
    play.do(GM, "correct", who="2", track="wounds", value=0)
    assert (play.prompt(1).id, play.prompt(2).id) == ("split", "split")


def test_there_is_no_third_fighter():
    with pytest.raises(LimitError, match="seats 2"):
        Play("skirmish", "Ann", "Bo", "Cy")


def test_a_fighter_yields_and_the_pair_fight_again():
    play = fighters().say(1, *ALL_OUT).say(2, *ONE_AND_ONE).say(1, "4 red").do(2, "yield")
    assert (play.view().outcome, play.prompt(1)) == ("Ann wins the skirmish.", None)
    play.do(2, "rematch")
    assert (wounds(play), play.prompt(1).id, play.view().outcome) == ((0, 0), "split", None)


def test_a_fighter_who_is_out_may_have_a_rematch():
    play = fighters(goal=2).say(1, *ALL_OUT).say(2, *ONE_AND_ONE).do(2, "rematch")
    assert (play.ending(2), play.prompt(2).id) == (None, "split")


@pytest.mark.parametrize(("weary", "taken"), [(0, 0), (2, 2), (3, 1)])
def test_two_guards_tire(weary, taken):
    play = fighters(weary=weary)
    for _ in range(4):
        play.say(1, *ALL_GUARD).say(2, *ALL_GUARD)
    assert wounds(play) == (taken, taken)


def test_a_roll_that_was_taken_back_is_shown_at_the_reveal_which_is_final():
    play = fighters().say(1, "all red", "R1 R1 R1 R1 R1 R2").undo(1).say(1, *ALL_OUT[1:])
    assert "Ann took back a roll of R1 R1 R1 R1 R1 R2." in play.say(2, *ALL_GUARD).told(2)
    for seat in (2, GM):
        with refused(play, "cannot be taken back"):
            play.undo(seat)
