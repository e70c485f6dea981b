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
        ("skirmish", "default = 6, min = 1", "default = 0, min = 0", "settings.size"),
        (
            "skirmish",
            "[endings]",
            "[per_die]\nred = { wounds = 1 }\n[endings]",
            "per_die, per_pip or per_hit",
        ),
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
