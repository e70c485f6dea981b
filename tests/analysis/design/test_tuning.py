import json

import pytest
import tomlkit

import splitdice
from splitdice.analysis.design.tuning import tune
from splitdice.analysis.roll.playing import parse_playing
from splitdice.errors import IllegalMoveError, LimitError, NotFoundError
from splitdice.games.catalogue import load_rules, rules_from
from tests.analysis.house_rules import CURRENT, PLEDGE, current, house, pledge
from tests.analysis.solver.asking import arc_of
from tests.analysis.solver.test_games import PIG

CLIMB = """
format = 2
title = "Climb"
settings = { flavour = 3, need = { default = 7, min = 0 }, ropes = { default = 3, min = 1 } }
tracks.height = { max = 5, at_max = "summit" }
tracks.slips = { max = "$ropes", at_max = "fell" }

[moves.climb]
dice.plain.count = 2
bands = [{ name = "up", from = "need", success = true }, { name = "slip" }]
effects = [{ if = "success", change.height = 1 }, { if = "not success", change.slips = 1 }]
"""


def climb(**settings):
    return rules_from(CLIMB, "climb", settings)


@pytest.mark.parametrize("game", ["classic", "classic-pips", "mutant-angst", "the-village"])
@pytest.mark.parametrize("rolls", [1, 7, 25])
def test_no_nearby_goal_is_better_than_the_tuned_one(game, rolls):
    tuning = tune(load_rules(game), rolls)
    for goal in range(max(1, tuning.goal - 3), tuning.goal + 4):
        mean = arc_of(parse_playing(load_rules(game, {"goal": goal}))).rolls
        assert abs(mean - rolls) >= abs(tuning.arc.rolls - rolls) - 1e-9
    assert tuning.changes == {"goal": tuning.goal}


@pytest.mark.parametrize(("rules", "source"), [(pledge(), PLEDGE), (current(), CURRENT)])
def test_a_file_with_no_goal_is_told_which_keys_to_change(rules, source):
    tuning = tune(rules, 25)
    file = tomlkit.parse(source).unwrap()
    for key, value in tuning.changes.items():
        _, track, bound = key.split(".")
        file["tracks"][track][bound] = value
    edited = arc_of(parse_playing(rules_from(tomlkit.dumps(file), "edited")))
    assert (tuning.setting, len(tuning.changes)) == (None, 2)
    assert edited.rolls == tuning.arc.rolls == pytest.approx(25, abs=1.5)


def test_a_story_of_one_roll_is_not_called_rolls():
    assert tune(load_rules("classic"), 1).text == "goal=1 gives 1 roll."


def test_any_setting_can_be_tuned_even_one_that_shortens_stories():
    assert tune(load_rules("horizon"), 32, setting="pace").changes == {"pace": 6}
    rules = house(
        "settings.step = { default = 5, min = 1, max = 50 }",
        'tracks.doom = { max = 120, at_max = "doom" }',
        'per_die = { red.doom = "$step", blue.doom = "$step" }',
    )
    assert [tune(rules, n, setting="step").goal for n in (30, 6)] == [2, 10]


def test_tuning_refuses_what_has_no_answer():
    with pytest.raises(IllegalMoveError, match="no ending to tune"):
        tune(house(), 10)
    with pytest.raises(IllegalMoveError, match="never end"):
        tune(load_rules("force-dice"), 10)
    with pytest.raises(NotFoundError, match="goal"):
        tune(load_rules("classic"), 10, setting="gaol")
    with pytest.raises(LimitError, match="Use 1 to"):
        tune(load_rules("classic"), float("nan"))


@pytest.mark.parametrize(
    ("wanted", "need", "ways"), [(0.72, 6, 26), (0.28, 9, 10), (0, 13, 0), (1, 2, 36)]
)
def test_a_success_rate_finds_the_setting_that_matters_and_the_least_change(wanted, need, ways):
    tuning = tune(climb(), success=wanted)
    assert (tuning.changes, tuning.reached, tuning.arc) == ({"need": need}, True, None)
    assert tuning.value == pytest.approx(ways / 36)


def test_a_rate_between_two_values_is_owned_up_to():
    tuning = tune(climb(), success=0.52, setting="need")
    assert not tuning.reached
    assert (
        tuning.text
        == "No value of need gives 52% success. The nearest is need=7, with 58.3% success."
    )


@pytest.mark.parametrize("wanted", [0.1, 0.6, 0.9])
def test_an_ending_is_tuned_as_well_as_by_trying_every_value(wanted):
    chances = {n: arc_of(parse_playing(climb(ropes=n))).endings["summit"] for n in range(1, 15)}
    best = min(chances, key=lambda n: abs(chances[n] - wanted))
    tuning = tune(climb(), ending=("Summit", wanted), setting="ropes")
    assert (tuning.goal, tuning.value, tuning.aim) == (best, chances[best], "ending:summit")


def test_a_length_that_levels_off_gives_a_modest_value_and_says_so():
    # However many ropes there are, five successes at 7 in 12 take 60/7 rolls.
    tuning = tune(climb(), 40, setting="ropes")
    assert not tuning.reached and tuning.goal < 15
    assert tuning.value == pytest.approx(60 / 7, abs=0.06)
    assert tuning.text.startswith("No value of ropes")


def test_a_length_past_what_can_be_solved_gives_the_nearest():
    tuning = tune(load_rules("classic"), 900_000)
    assert not tuning.reached and "quick enough to solve" in tuning.text
    assert tuning.goal > 100 and "it would take about" in tuning.text


def test_a_long_story_is_reached_by_its_trend_and_a_huge_game_is_shortened():
    assert tune(load_rules("classic"), 500).value == pytest.approx(500, abs=1)
    assert tune(load_rules("fight-the-machine", {"goal": 100_000}), 25).goal == 22


def test_an_ending_with_no_setting_moves_its_own_track():
    tuning = tune(pledge(), ending=("home", 0.5))
    assert list(tuning.changes) == ["tracks.hearth.max"] and abs(tuning.value - 0.5) < 0.08


def test_a_setting_that_does_not_matter_is_refused():
    with pytest.raises(IllegalMoveError, match="No value of flavour changes the success rate"):
        tune(climb(), success=0.3, setting="flavour")


def test_the_command_takes_chances_either_way(run, tmp_path):
    (file := tmp_path / "climb.toml").write_text(CLIMB)
    found = json.loads(run("tune", file, "--success", "72%", "--json").stdout)
    assert found == json.loads(run("tune", file, "--success", "0.72", "--json").stdout)
    assert (found["changes"], found["reached"]) == ({"need": 6}, True)
    assert (
        "Use --set ropes=" in run("tune", file, "--ending", "fell=10%", "--setting", "ropes").stdout
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "one thing"),
        ("--rolls 5 --success 50%", "one thing"),
        ("--success 60", "from 0 to 1"),
        ("--success nan", "from 0 to 1"),
        ("--success often", "60%"),
        ("--ending red", "NAME=CHANCE"),
        ("--ending rde=50%", '"red"'),
    ],
)
def test_the_command_refuses_a_muddled_aim(run, words, cause):
    done = run("tune", "classic", *words.split())
    assert (done.exit_code, done.stdout) == (2, "") and cause in done.stderr


def test_a_setting_that_cannot_get_there_gives_way_to_one_that_can():
    rules = rules_from(
        CLIMB.replace("plain.count = 2", 'plain.count = "2 + (flavour > 5)"'), "climb"
    )
    assert tune(rules, success=0.28).changes == {"need": 9}


def test_a_game_between_two_is_tuned_under_best_play():
    pig = splitdice.Game(rules_from(PIG, "pig"))
    tuned = splitdice.tune(pig, strategy="best:ending:won", ending=("won", 0.709), players=2)
    assert tuned.changes == {"goal": 10} and tuned.arc.strategy == "best:ending:won"
