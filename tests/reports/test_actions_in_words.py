import pytest

from splitdice.games.catalogue import builtin_source, load_rules, rules_from
from splitdice.reports.document import markdown
from splitdice.reports.manual import actions_grid, manual_page
from splitdice.reports.sheet import sheet_markup
from splitdice.reports.sheet_tracks import printed_stats
from splitdice.reports.wording import move_in_words

CAMP = rules_from(
    """
format = 2
title = "Camp"
tracks = { wood = { start = 3, max = 5 }, skill = {}, ledger = { hidden = true } }

[moves.fire]
opposed = true
inputs.wind.names = { calm = 0, gale = 2 }
inputs.bar = { default = 4, max = 6, hidden = true }
cost = { wood = 1 }
dice.plain.count = "wood"
total = "max(all) + skill - wind"
bands = [{ name = "lit", from = "bar", success = true }]
effects = [{ change = { ledger = 1 } }, { if = "ledger > 2", change = { wood = 1 } }]

[moves.fire.actions.teach]
by = "gm"
if = "skill < 3"
effects = [{ change = { skill = 1, ledger = -1 } }]

[moves.fire.actions.dare]
sets = ["wind", "bar"]

[moves.fire.actions.never]
if = 0
effects = [{ change = { wood = 1 } }]
""",
    "camp",
)
PAGES = pytest.mark.parametrize("page", [lambda rules: markdown(manual_page(rules)), sheet_markup])


def test_a_cost_is_told_before_the_dice_and_bookkeeping_as_a_note():
    assert move_in_words(CAMP, CAMP.move()) == (
        "It may be rolled against another character or the GM. The better result wins. "
        "With no screen, keep a note of Ledger (from 0).",
        "Set Wind: Calm (0) or Gale (2).",
        "-1 Wood.",
        "Roll some dice. The number of dice is Wood (as it was before the roll).",
        "The total is the highest die + Skill - Wind.",
        "The first band that fits counts. Lit (succeeds): 4 or more.",
        "Always: +1 Ledger.",
        "If Ledger (as it was before the roll) is above 2: +1 Wood.",
        "Beside it, the table has “Teach” and “Dare”.",
    )


def test_each_action_that_can_be_made_is_told():
    assert actions_grid(CAMP).rows == (
        ("Teach", "the GM, at any time, if Skill is below 3", "+1 Skill, -1 Ledger."),
        (
            "Dare",
            "a player, before the roll",
            "Set Wind. Set Bar, from 0 to 6. It is usually 4. That stands for the next roll alone.",
        ),
    )


def test_a_track_that_an_action_moves_is_no_stat():
    assert printed_stats(CAMP) == []


@PAGES
@pytest.mark.parametrize(
    ("game", "old", "new", "hidden", "told"),
    [
        (
            "short-rest",
            "keep = 2",
            "keep = 2\nhit = 6",
            ("Resting", "Recovery"),
            "set Recovery to the total",
        ),
        ("dice-pool", "hit = 4", "hit = 5", ("Owed", "Suffered"), "Roll a track for"),
        ("force-dice", "force = -1", "force = -2", ("Offered",), "Poor (-2)"),
        ("skirmish", "hit = 4", "hit = 5", ("Quiet",), "If Quiet is 2"),
        ("master-and-apprentice", "red = 2", "red = 3", ("Lesson given",), "+3"),
    ],
)
def test_a_changed_game_is_told_with_its_hidden_tracks(page, game, old, new, hidden, told):
    text = page(rules_from(builtin_source(game).replace(old, new), "mine"))
    assert told in text
    assert [name for name in hidden if name not in text] == []


@PAGES
def test_our_own_words_tell_our_own_actions(page):
    text = page(load_rules("short-rest"))
    assert "names the guards" in text
    assert "Beside the roll" not in text
