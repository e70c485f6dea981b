"""Any move in the terminal, at a table and away from one."""

import json
import shlex
from pathlib import Path

import pytest

HEIST = Path(__file__).with_name("rules") / "heist.toml"
ANN = f"{shlex.quote(str(HEIST))} --players Ann"
DICE = "cool 3 sweat 2 7"


@pytest.mark.parametrize(
    ("lines", "loot"),
    [
        (["bluff", DICE], 0),
        (["bluff", "charm", "1", DICE], 1),
        (["bluff", "2", DICE], 0),
        (["bluff", "", "3", "c3 s2 s7"], 1),
        (["bluff", "bonus=3", DICE], 1),
        (["bluff Stat=charm, bonus=1", DICE], 1),
        ([f"bluff {DICE}"], 0),
    ],
)
def test_inputs_are_answered_named_or_left_as_they_stand(play, lines, loot):
    state = play(ANN, *lines, "stand", "grab", "1 2 6", "1 6")
    assert (state["errors"], state["Ann"]["tracks"]["loot"]) == ("", loot)
    assert state["Ann"]["tracks"]["heat"] == 0


def test_inputs_keep_their_last_value(play):
    state = play(ANN, "bluff", "charm", "1", DICE, "stand", "bluff", DICE, "stand")
    assert state["Ann"]["tracks"]["loot"] == 2


def test_roll_at_the_inputs_throws_the_dice(run):
    drawn = run("play", HEIST, "--players", "Ann", stdin="bluff\ncharm\nroll\n").stdout
    assert "with Charm 4, Bonus 0" in drawn
    assert "Reroll any of these dice" in drawn


def test_wrong_dice_at_the_inputs_change_nothing(play):
    state = play(ANN, "bluff", "cool 9 sweat 1 1", "charm", "1", DICE, "stand")
    assert "faces 1 to 8" in state["errors"]
    assert state["Ann"]["tracks"]["loot"] == 1


def test_only_the_dice_rolled_again_are_typed(play):
    state = play(ANN, "bluff", DICE, "reroll sweat 7", "4")
    tracks = state["Ann"]["tracks"]
    assert (state["errors"], tracks["loot"], tracks["heat"]) == ("", 1, 1)


def test_slots_are_previewed_and_filled_by_name(run, play):
    drawn = run("play", HEIST, stdin="grab\n1 4 6\n").stdout
    assert "haul 6, hush 1  6  Loot 0 → 3, Heat 0 → 2" in drawn
    tracks = play(ANN, "grab", "1 4 6", "hush 1, haul 4")["Ann"]["tracks"]
    assert (tracks["loot"], tracks["heat"]) == (2, 2)


def test_faces_of_their_own_and_a_choice_of_effect(play):
    assert play(ANN, "fate", "- 0", "-nerve")["Ann"]["tracks"]["nerve"] == 1


@pytest.mark.parametrize("command", ["/damage", "/rest.damage"])
def test_a_command_reaches_into_a_move(play, command):
    assert play(ANN, f"{command} Ann 5")["Ann"]["tracks"]["hp"] == 15


@pytest.mark.parametrize(("words", "lost"), [("1", 1), ("2", 2), ("1 3", 3)])
def test_a_lone_number_is_not_taken_for_the_only_character(play, words, lost):
    start = play("short-rest --players Ann")["Ann"]["tracks"]["hp"]
    assert (
        play("short-rest --players Ann", f"/damage {words}")["Ann"]["tracks"]["hp"] == start - lost
    )


def test_groups_are_told_apart_without_colour(run):
    drawn = run("roll", HEIST, "--dice", DICE).stdout
    assert "┌─ d8 ──┐ ╔═ d10 ═╗ ╔═ d10 ═╗" in drawn
    assert "└ cool ─┘ ╚ sweat ╝ ╚ sweat ╝" in drawn


@pytest.mark.parametrize(
    ("pool", "dice", "total"),
    [
        ("4d6kh3", "6 5 1 3", 14),
        ("2d20kl1+10", "17 4", 14),
        ("3d6 - 2", "1 2 3", 4),
        ("2d6+1d8", "d6 1 2 d8 8", 11),
        ("4dF", "+ + - 0", 1),
        ("4k2", "1 5 2 6", 11),
        ("d%", "73", 73),
    ],
)
def test_roll_takes_notation(run, pool, dice, total):
    assert json.loads(run("roll", pool, "--dice", dice, "--json").stdout)["total"] == total
    assert str(total) in run("roll", pool, "--dice", dice).stdout.splitlines()[-1]


def test_a_file_named_like_dice_is_a_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("new", "classic", "-o", "2d6")
    assert len(json.loads(run("roll", "2d6", "--json").stdout)["dice"]) == 4
    odds = (json.loads(run("odds", game, "--json").stdout) for game in ("2d6", "classic"))
    assert next(odds)["total"] == next(odds)["total"]


def test_roll_takes_a_move_its_inputs_and_where_the_tracks_stand(run):
    how = ["--move", "bluff", "--with", "stat=charm", "--with", "bonus=heat-1", "--from", "heat=9"]
    roll = json.loads(run("roll", HEIST, *how, "--dice", DICE, "--json").stdout)
    assert (roll["inputs"], roll["total"]) == ({"stat": 4, "bonus": 3}, 10)
    grab = json.loads(run("roll", HEIST, "--move", "grab", "--dice", "1 1 6", "--json").stdout)
    assert [tuple(option["slots"].values()) for option in grab["options"]] == [
        (6, 1),
        (1, 6),
        (1, 1),
    ]


def test_a_reroll_tells_what_is_held_and_what_standing_would_offer(run, tmp_path):
    path = tmp_path / "push.toml"
    path.write_text(
        'format = 2\ntitle = "Push"\n[moves.go]\ndice.plain.count = 3\nkeep = 2\n'
        'reroll.hold.plain = [6]\nbands = [{ name = "hit", from = 8 }]'
    )
    drawn = run("play", path, stdin="1 2 6\n").stdout
    assert "Held either way: 6" in drawn
    assert "1 2 for 3; 1 6 for 7; 2 6 for 8, hit." in drawn


def test_a_throw_that_asks_nothing_more_is_drawn_too(run):
    drawn = run("play", HEIST, stdin="fate + +\n").stdout
    assert drawn.count("└ fudge ┘") == 2


def test_a_keep_shows_its_total_with_the_forte(run):
    drawn = run("play", "force-dice", stdin="/forte Good\n/target 11\n/spend 1\nB4 B5 R1\n").stdout
    assert "B4 B5  11  success" in drawn
    assert "below Target" in run("rules", "force-dice").stdout
