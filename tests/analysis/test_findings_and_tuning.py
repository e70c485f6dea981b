import pytest
import tomlkit

from splitdice.analysis.design.findings import findings
from splitdice.analysis.design.tuning import tune
from splitdice.analysis.solver.arcs import solve_arc
from splitdice.errors import IllegalMoveError, LimitError, NotFoundError
from splitdice.games.catalogue import GAME_IDS, load_rules, rules_from
from tests.analysis.house_rules import CURRENT, PLEDGE, current, house, pledge


def said(rules, kind):
    return " ".join(finding.text for finding in findings(rules) if finding.kind == kind)


def test_the_published_loopholes_are_found():
    village = said(load_rules("the-village"), "dodge")
    assert "keeps pairs" in village and 'never reaches "broken"' in village
    assert "keeps mixed dice" in said(load_rules("mutant-angst"), "dodge")
    assert "only pairs" in said(load_rules("mutant-angst", {"mixed": "higher"}), "dodge")
    assert "blue-pair" not in said(load_rules("the-village", {"giving_in": 1}), "dodge")


@pytest.mark.parametrize("game", GAME_IDS)
def test_the_built_in_games_have_nothing_else_amiss(game):
    assert {finding.kind for finding in findings(load_rules(game))} <= {"dodge", "skipped"}


def test_a_sound_game_has_no_findings():
    assert findings(load_rules("fight-the-machine")) == []


def test_endings_that_cannot_come():
    rules = house(
        'tracks.fast = { max = 3, at_max = "soon" }',
        'tracks.slow = { max = 9, at_max = "late" }',
        'tracks.still = { max = 3, at_max = "idle" }',
        "per_die = { red = { fast = 1, slow = 1 }, blue = { fast = 1 } }",
        'endings.forgotten = "Nothing brings this."',
    )
    text = said(rules, "unreachable")
    assert '"idle" cannot be reached: no keep moves Still' in text
    assert '"late" cannot be reached: another always comes first' in text
    assert '"forgotten"' in text and '"soon"' not in text


def test_a_dodge_that_opens_only_later():
    rules = house(
        "dice = { red = 1, blue = 1 }",
        'tracks.hope = { start = 2, max = 6, at_min = "out", stages = { at = [5], floor = true } }',
        "score = { red-high.hope = -1, blue-high.hope = 1 }",
    )
    assert "gets to Hope 5 can no longer reach any ending" in said(rules, "dodge")
    assert "40% of stories never end" in said(rules, "endless")


def test_bands_leans_and_balance():
    rules = house(
        "dice = { red = 1, blue = 2 }",
        "tracks.mood = {}",
        "score.red-pair.mood = 1",
        'bands = [{ name = "low", to = 5 }, { name = "godlike", from = 13 }]',
    )
    assert '"godlike" never comes up: totals run from 2 to 12' in said(rules, "band")
    assert "No band holds these totals: 6 to 12" in said(rules, "band")
    assert "red-pair is scored, but never comes up" in said(rules, "unused")
    assert '85% of stories end in "drowned"' in said(current(), "lopsided")


def test_a_game_too_big_to_search_says_so_and_keeps_what_is_cheap():
    found = findings(load_rules("classic", {"goal": 100_000}))
    assert [finding.kind for finding in found] == ["skipped"]
    source = load_rules("classic").source.replace("red-pair = { red = 2 }", "")
    found = findings(rules_from(source, "house", {"goal": 100_000}))
    assert [finding.kind for finding in found] == ["dodge", "skipped"]


@pytest.mark.parametrize("game", ["classic", "classic-pips", "mutant-angst", "the-village"])
@pytest.mark.parametrize("rolls", [1, 7, 25])
def test_no_nearby_goal_is_better_than_the_tuned_one(game, rolls):
    tuning = tune(load_rules(game), rolls)
    for goal in range(max(1, tuning.goal - 3), tuning.goal + 4):
        mean = solve_arc(load_rules(game, {"goal": goal})).rolls
        assert abs(mean - rolls) >= abs(tuning.arc.rolls - rolls) - 1e-9
    assert tuning.changes == {"goal": tuning.goal}


@pytest.mark.parametrize(("rules", "source"), [(pledge(), PLEDGE), (current(), CURRENT)])
def test_a_file_with_no_goal_is_told_which_keys_to_change(rules, source):
    tuning = tune(rules, 25)
    file = tomlkit.parse(source).unwrap()
    for key, value in tuning.changes.items():
        _, track, bound = key.split(".")
        file["tracks"][track][bound] = value
    edited = solve_arc(rules_from(tomlkit.dumps(file), "edited"))
    assert (tuning.setting, len(tuning.changes)) == (None, 2)
    assert edited.rolls == tuning.arc.rolls == pytest.approx(25, abs=1.5)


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
        tune(load_rules("classic"), 10, setting="seven")
    with pytest.raises(LimitError, match="Use 1 to"):
        tune(load_rules("classic"), float("nan"))
