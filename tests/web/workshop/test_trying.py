"""Moves with steps in the Try tab, sent back and forth as the page sends them."""

import msgspec
import pytest

from splitdice.errors import IllegalMoveError
from splitdice.service.sent_rules import house_rules
from splitdice.web.workshop.messages.trials import Try
from splitdice.web.workshop.trying import trial
from tests.steps.generated import random_game

JOUST = """
format = 2
title = "Joust"
turns = true
tracks = { seat = { start = 4 }, shield = { start = 1 } }
hands.pack = { shared = true, start = [{ value = 3, label = "Lance", star = 1 }] }
hands.held = { max = 2 }

[moves.rest]
if = "shield == 0"
again = 1

[[moves.tilt.steps]]
name = "lance"
dice.card = { draw = "pack" }

[[moves.tilt.steps]]
name = "block"
by = "other"
inputs.how.options = ["take", "raise"]
dice.card = { take = "lance.all" }
require = "how == 'take' or shield > 0"
effects = [
    { if = "how == 'raise'", change = { shield = -1 }, put = { held = "all" } },
    { if = "how == 'take'", change = { seat = "-total" } },
]
"""


def tried(rules=JOUST, **wish):
    sent = msgspec.json.decode(msgspec.json.encode({"rules": rules, **wish}), type=Try)
    return msgspec.json.decode(msgspec.json.encode(trial(sent)))


def test_a_move_is_made_by_each_side_in_turn():
    drawn = tried(move="tilt", staying=[])
    assert (drawn["step"], drawn["options"][0]["ends"]) == ("Player 1: Lance (1 of 2)", False)
    wish = {"move": "tilt", "done": [{"dice": drawn["dice"]}]}
    asked = tried(**wish)
    assert (asked["step"], asked["dice"]) == ("Player 2: Block (2 of 2)", None)
    assert [one["text"] for one in asked["inputs"][0]["options"]] == ["Take", "Raise"]
    (taken,) = tried(**wish, staying=[])["options"]
    assert (taken["after"]["seat"], taken["after"]["other.seat"], taken["seat"]) == (4, 1, 1)
    (raised,) = tried(**wish, staying=[], inputs={"how": "raise"})["options"]
    then = tried(move="rest", tracks=raised["after"], hands=raised["hands"], seat=1, staying=[])
    assert {one["label"]: one["faces"] for one in then["hands"]} == {
        "Pack": "",
        "Player 1’s Held": "",
        "Player 2’s Held": "[Lance]",
    }
    assert (then["step"], then["options"][0]["seat"]) == ("Player 2", 1)


def test_what_the_rules_do_not_allow_is_barred():
    assert tried(move="rest")["barred"] == "It is on offer only if Shield is 0."
    done = [{"dice": tried(move="tilt", staying=[])["dice"]}]
    wish = {"move": "tilt", "done": done, "tracks": {"other.shield": 0}}
    assert [bool(tried(**wish, inputs={"how": how})["barred"]) for how in ("take", "raise")] == [
        False,
        True,
    ]


@pytest.mark.parametrize("done", [{"dice": [["card", 9]]}, {"dice": []}, {"option": 5}])
def test_a_step_that_cannot_have_been_made_is_refused(done):
    dice = tried(move="tilt", staying=[])["dice"]
    with pytest.raises(IllegalMoveError):
        tried(move="tilt", done=[{"dice": dice} | done])


@pytest.mark.parametrize("seed", range(12))
def test_any_move_can_be_tried_to_its_end(seed):
    rules, done = random_game(seed), []
    for _ in range(2 * len(house_rules(rules).move().steps)):
        now = tried(rules, done=done, staying=[])
        if now["barred"] or now["options"][0]["ends"]:
            return
        done.append({"dice": now["dice"]})
    pytest.fail("It went on past its last step.")


def test_actions_are_made_beside_the_move_and_only_they_ask_for_hidden_inputs():
    rules = """
        format = 2
        title = "Nerve"
        turns = true
        tracks = { grit = { start = 1 }, scars = {} }
        [moves.try]
        inputs.push = { max = 9, hidden = true }
        dice.plain.faces = [1]
        total = "sum(all) + push"
        effects = [{ change = { grit = -1 } }]
        actions.brace.sets = ["push"]
        actions.scar = { timing = "due", if = "grit == 0", effects = [{ change = { grit = 2 } }] }
    """
    start = trial(Try(rules=rules))
    assert (start.inputs, [one.name for one in start.actions]) == ((), ["brace"])
    brace = trial(Try(rules=rules, action="brace", inputs={"push": 4}, staying=()))
    (braced,) = brace.options
    assert ([one.name for one in brace.inputs], braced.seat) == (["push"], 0)
    (rolled,) = trial(Try(rules=rules, inputs=braced.inputs, staying=())).options
    assert (rolled.reading, rolled.inputs) == ("Total 5", {})
    assert trial(Try(rules=rules, tracks=rolled.after)).barred == "Scar comes first."
    (scarred,) = trial(Try(rules=rules, tracks=rolled.after, action="scar", staying=())).options
    assert scarred.after["grit"] == 2
