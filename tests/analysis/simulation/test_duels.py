import json
from itertools import product

import pytest

from splitdice.api.simulate import simulate
from splitdice.errors import IllegalMoveError, NotFoundError, UnreadableError


def written(path, name, **sheet):
    character = {"kind": "splitdice character", "format": 1, "name": name, "sheet": sheet}
    path.write_text(json.dumps(character), "utf-8-sig")
    return path


def test_a_first_round_agrees_with_counting_the_dice(tmp_path):
    blade = [{"name": "Blade", "rank": 2}]
    ann = written(tmp_path / "ann.json", "Ann", fortes=blade, techniques=[{"name": "Cut (Blade)"}])
    mob = written(tmp_path / "mob.json", "Mob", squad=8)
    found = simulate("force-saga", duel=(ann, mob), max_rolls=2, stories=600, seed=1)
    # Ann attacks at +3 and is out at 3 damage. The two highest dice attack, and the lowest defends.
    rolls = [sorted(dice) for dice in product(range(1, 7), repeat=3)]
    falls = [(a[1] + a[2] + 3 - b[0] >= 8, b[1] + b[2] - a[0] >= 3) for a in rolls for b in rolls]
    for outcome, fallen in {"Ann wins": (1, 0), "Mob wins": (0, 1), "Both are out": (1, 1)}.items():
        estimate = found.outcomes[outcome]
        assert abs(estimate.value - falls.count(fallen) / len(falls)) <= 2 * estimate.margin
    assert found.rounds.value == 1


def test_declarations_can_be_fixed_for_each_side():
    one_sided = {"attack": "0/3", "attack-with": "none/pistol+pilot", "light": "9"}
    found = simulate(
        "force-saga", duel=("sword", "The Pilot"), answers=one_sided, stories=10, seed=1
    )
    assert list(found.outcomes) == ["The Pilot wins"]
    stalled = simulate(
        "force-saga", duel=("seer", "seer"), answers={"attack": "0"}, stories=1, max_rolls=6
    )
    assert (stalled.never.value, stalled.rounds) == (1, None)


def test_the_command_names_the_winner_the_rounds_and_what_was_left_out(run, tmp_path):
    file = written(
        tmp_path / "w.json", "The Warden", fortes=[{"name": "Axe", "rank": 6}], pet="Rat"
    )
    words = ["simulate", "force-saga", "--duel", file, "warden", "--stories", 30, "--seed", 1]
    shown = " ".join(run(*words).stdout.split())
    assert "The Warden (1) wins" in shown and "Ends in round" in shown and '"pet"' in shown
    found = json.loads(run(*words, "--json").stdout)
    assert found["rolls"] == pytest.approx(2 * found["rounds"])


@pytest.mark.parametrize(
    ("game", "given", "error", "words"),
    [
        ("classic", {}, IllegalMoveError, "no duel"),
        ("force-saga", {"duel": ("swrod", "seer")}, NotFoundError, "ready character"),
        ("force-saga", {"duel": ("nobody.json", "seer")}, NotFoundError, "nobody.json"),
        ("force-saga", {"duel": "seer"}, UnreadableError, "between two"),
        ("force-saga", {"players": 3}, UnreadableError, "Leave out"),
        ("force-saga", {"answers": {"atack": "1"}}, UnreadableError, '"attack"'),
        ("force-saga", {"answers": {"attack": "4"}}, IllegalMoveError, "0 to 3"),
        ("force-saga", {"answers": {"attack_with": "Blad/"}}, UnreadableError, '"Blade"'),
    ],
)
def test_refusals(game, given, error, words):
    with pytest.raises(error, match=words):
        simulate(game, **{"duel": ("sword", "seer"), "stories": 1, **given})


def test_a_file_that_cannot_be_used_is_named(tmp_path):
    with pytest.raises(UnreadableError, match=r"long\.json: A name"):
        simulate("force-saga", duel=("seer", written(tmp_path / "long.json", "x" * 99)))
