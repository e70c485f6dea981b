"""Actions, costs, named inputs, the party's roll and opposed rolls, in games of one's own."""

import pytest

from splitdice.engine.state import GM
from splitdice.errors import RulesError
from splitdice.games.catalogue import builtin_source, rules_from
from tests.games.refusals import refused
from tests.playing import Play

CAMP = """format = 2
title = "Camp"
tracks.grit = { start = 3, max = 5 }
tracks.scars = { max = 2, at_max = "worn" }

[moves.try]
inputs.push = { max = "grit", chosen = true }
cost = { grit = "push" }
dice.plain = {}
total = "sum(all) + push"
bands = [{ name = "done", from = 5, success = true }, { name = "not" }]
actions.brace.sets = ["push"]
actions.wound = { by = "gm", inputs.loss = { min = 1, max = "grit" }, effects = [
    { change = { grit = "-loss" } },
] }
actions.scar = { timing = "due", if = "grit == 0", effects = [
    { change = { grit = 2, scars = 1 }, tell = "{name} has a new scar." },
] }
"""


def camp(*players):
    return Play(CAMP, *players)


@pytest.mark.parametrize(
    "game",
    [
        "master-and-apprentice",
        "cut-and-choose",
        "skirmish",
        "dice-pool",
        "short-rest",
        "force-dice",
    ],
)
def test_the_file_is_the_whole_game(game):
    rules = rules_from(builtin_source(game), game)
    assert (rules.move().has_flow, rules.procedure, "flow =" in rules.source) == (
        False,
        "plain",
        False,
    )


def test_what_an_action_sets_is_paid_for_and_stands_for_one_roll():
    play = camp().do(1, "brace", push=2).say(1, "3")
    assert (play.tracks()["grit"], "5, done" in play.told()[-1]) == (1, True)
    assert "3, not" in play.say(1, "3").told()[-1]


def test_one_that_falls_due_and_asks_nothing_is_made_unasked():
    play = camp().do(1, "brace", push=3).say(1, "1")
    assert (play.tracks(), play.told()[-1]) == ({"grit": 2, "scars": 1}, "Ann has a new scar.")
    assert play.do(GM, "wound", loss=2).ending() == "worn"


def test_one_with_no_words_of_its_own_says_what_it_did():
    assert camp().do(GM, "wound", loss=1).told()[-1] == "Wound, for Ann: Loss 1; -1 Grit."


def test_the_gms_form_is_checked_against_each_character():
    play = camp("Ann", "Bo").do(GM, "wound", who="2", loss=2)
    with refused(play, "can be 1 to 1 here, not 2"):
        play.do(GM, "wound", who="everyone", loss=2)
    assert play.do(GM, "wound", who="1", loss=2).tracks(1)["grit"] == 1


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ('sets = ["push"]', 'sets = ["shove"]', "actions.brace.sets"),
        ("actions.brace", "actions.keep", "actions.keep.prompt"),
        ('if = "grit == 0", ', "", "actions.scar.if"),
        (
            '{ change = { grit = "-loss" } }',
            "{ choose = [{ grit = -1 }, {}] }",
            "actions.wound.effects",
        ),
        ('grit = "-loss"', 'other.grit = "-loss"', "actions.wound.effects"),
        ('cost = { grit = "push" }', 'cost = { grit = "total" }', "cost.grit"),
        ("dice.plain = {}", "dice.plain = {}\nparty = true", "party"),
        ("dice.plain = {}", "dice.plain = {}\ninputs.who.characters = true", "inputs.who"),
        ("dice.plain = {}", "dice.plain = {}\ninputs.odd.hidden = true", "inputs.odd.hidden"),
    ],
)
def test_a_mistake_is_refused_with_its_key(old, new, key):
    with pytest.raises(RulesError) as refusal:
        rules_from(CAMP.replace(old, new), "camp")
    assert refusal.value.key == f"moves.try.{key}"


SKILL = """format = 2
title = "Skill"
tracks.skill.start = 60
[moves.try]
opposed = true
dice.plain.sides = 100
bands = [{ name = "made", to = "skill", success = true }, { name = "missed" }]
"""


@pytest.mark.parametrize(
    ("end", "second", "band", "result"),
    [
        ("to", "35", "loss", "Ann beats Bo, with a margin of +30 to +5."),
        ("to", "10", "draw", "Bo draws with Ann, with a margin of +30 each."),
        ("to", "9", "win", "Bo beats Ann, with a margin of +31 to +30."),
        ("from", "11", "win", "Bo beats Ann, with a margin of -29 to -30."),
    ],
)
def test_an_opposed_move_goes_to_the_better_margin(end, second, band, result):
    play = Play(SKILL.replace("to =", f"{end} ="), "Ann", "Bo")
    play.do(GM, "correct", who="2", track="skill", value=40).do(1, "oppose", who="2").say(1, "30")
    assert play.prompt(2).text.endswith(f"To beat: a margin of {'+' if end == 'to' else '-'}30")
    *_, kept, last = play.say(2, second).told()
    assert (f"{second}, {band}" in kept, last) == (True, result)


def test_a_target_that_was_set_for_a_lone_roll_is_no_help_against_an_opponent():
    play = Play("dice-pool", "Ann", "Bo", size=2).do(1, "target", needed=1).do(1, "oppose", who="2")
    play.say(1, "B6 B1 R1 R1", "B6 B1").say(2, "B6 B1 R1 R1", "B6 B1")
    assert play.told()[-1] == "Bo draws with Ann, at 1 hit each."


def test_an_action_that_comes_first_is_named_by_those_that_it_bars():
    play = Play("dice-pool").do(GM, "correct", who="1", track="red", value=2)
    with refused(play.do(1, "consequences", track="red"), "Roll for consequences. comes first"):
        play.do(1, "target", needed=2)
