"""A house-rules file that borrows a flow is told what the flow lacks."""

import pytest

from splitdice.errors import RulesError
from splitdice.games.catalogue import FLOWS, builtin_source, rules_from


@pytest.mark.parametrize("flow", sorted(FLOWS.keys() - {"split"}))
def test_a_bare_file_is_refused(flow):
    with pytest.raises(RulesError, match=f"The {flow} flow"):
        rules_from(f'format = 1\ntitle = "Bare"\nflow = "{flow}"', "bare")


@pytest.mark.parametrize(
    ("game", "old", "new", "key"),
    [
        ("first-contact", 'min = "none"', "secret = true", "tracks.favour.secret"),
        ("the-village", "default = 3, min = 0", "default = -1, min = -1", "settings.confess_after"),
        ("short-rest", "shared = true", "", "tracks.action_points.shared"),
        ("short-rest", "hp_scale", "scale", "settings.hp_scale"),
        ("dice-pool", "hit = 4", "", "dice.hit"),
        ("skirmish", "default = 6, min = 1", "default = 0, min = 0", "moves.roll.keep"),
        ("skirmish", "hit = 4", "hit = 4\nreroll = { times = 1 }", "moves.roll.reroll"),
        ("skirmish", "hit = 4", "hit = 4\ninputs.edge = { max = 2 }", "moves.roll.inputs"),
        ("skirmish", 'count = "size // 2"', "count = 5", "moves.roll.dice"),
        ("cosmic-balance", "max = 3\n", "", "tracks.failures.max"),
        ("cosmic-balance", "max = 3\n", 'max = 3\nat_max = "spent"\n', "tracks.failures"),
        ("force-dice", '"offer", ', '"lottery", ', "settings.dark_dice"),
        ("force-dice", "blue = 1\n", "blue = 1\nhit = 4\n", "dice"),
    ],
)
def test_the_refusal_names_the_key(game, old, new, key):
    with pytest.raises(RulesError) as refusal:
        rules_from(builtin_source(game).replace(old, new), "house")
    assert refusal.value.key == key


OLD_DUEL = """format = 1
title = "Old duel"
flow = "duel"
settings.size = 6
dice = { red = 3, blue = 3, keep = 5, hit = 4 }
tracks.wounds = { max = 5, at_max = "out" }
"""


def test_a_format_1_file_loads_with_what_its_flow_ignores_listed():
    assert [key for key, _ in rules_from(OLD_DUEL, "house").ignored] == ["dice.keep"]
    assert rules_from(OLD_DUEL.replace("keep = 5", "keep = 3"), "house").ignored == ()


def test_a_format_1_duel_that_scores_its_dice_is_refused():
    with pytest.raises(RulesError, match="scores only wounds"):
        rules_from(OLD_DUEL + "per_die.red = { wounds = 1 }", "house")
