import json

import pytest


def test_a_roll_shows_what_became_of_each_die(run):
    shown = run("roll", "3d6ro1k2 # the troll", "--dice", "1 4 2 5").stdout.splitlines()
    assert shown[:2] == ["the troll", '"k2" keeps the highest 2 dice.']
    assert shown[-2:] == ["1 rerolled, 4, 2 dropped, 5", "Total: 9"]


def test_a_repeated_roll_gives_each_total(run):
    rolled = json.loads(run("roll", "2x 2d6kh1", "--dice", "1 4 6 2", "--json").stdout)
    assert ([one["total"] for one in rolled["rolls"]], rolled["total"]) == ([4, 6], 10)
    assert [die["fates"] for die in rolled["rolls"][0]["dice"]] == [["dropped"], []]


def test_a_keep_that_the_player_chooses_is_still_listed(run):
    rolled = json.loads(run("roll", "2B2Rk2", "--dice", "B1 B2 R3 R4", "--json").stdout)
    assert len(rolled["options"]) == 6


@pytest.mark.parametrize(
    "dice",
    [
        "4d6kh3",
        "d20 adv +5 # to hit",
        "3x 2d6!/2",
        "30d6",
        "8d10>=7f1",
        "{d8,d6}kh1-d4",
        "d66",
        "7",
    ],
)
@pytest.mark.parametrize("form", [(), ("--exact",), ("--csv",)])
def test_plain_dice_are_reported_as_their_move_is(run, dice, form):
    as_a_move = run("odds", dice, *form, "--strategy", "total")
    assert run("odds", dice, *form).stdout == as_a_move.stdout != ""


def test_a_free_roll_and_the_oracle_take_real_dice(run, play):
    lines = ["/roll d10+1 for luck faces=0", "/oracle Is it locked? likely faces=70 0", "/roll 5"]
    state = play("classic --players Ann", *lines)
    journal = run("journal", state["table"]).stdout
    for words in ("for luck: 11", "Is it locked? Yes", "70 against 75%", "rolls 5: 5."):
        assert words in journal
