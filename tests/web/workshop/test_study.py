import csv
import io
from itertools import product
from pathlib import Path

import pytest

from splitdice.errors import UnreadableError
from splitdice.games.catalogue import GAME_IDS, builtin_source
from splitdice.games.gallery import GALLERY
from splitdice.service.sent_rules import house_rules
from splitdice.web.workshop.messages.edits import Idea
from splitdice.web.workshop.messages.studies import Check, Inquiry, Notation, SweepWish, TuningWish
from splitdice.web.workshop.studying.study import check, notation_odds, study
from splitdice.web.workshop.studying.sweeping import sweep
from splitdice.web.workshop.studying.tuning import begin, tune_to
from tests.steps.games import IN_THE_GALLERY
from tests.web.workshop.by_brute_force import race
from tests.web.workshop.released import FORMAT_1

CLASSIC = builtin_source("classic")


def with_goal(goal):
    return CLASSIC.replace("default = 10", f"default = {goal}")


def exhibits(rules, **wishes):
    return {one.chart.id: one for one in study(Inquiry(rules=rules, **wishes)).exhibits}


def chances(chart):
    return {bar.label: bar.chance for bar in chart.bars}


def test_a_race_has_all_its_charts_and_the_right_endings():
    found, known = exhibits(CLASSIC), race(10, 10)
    assert set(found) >= {"totals", "leans", "loyalty", "endings", "lengths", "policy"}
    assert chances(found["endings"].chart) == pytest.approx(
        {"red": known["red"], "blue": known["blue"], "blue+red": known["both"]}
    )


@pytest.mark.parametrize("game", GAME_IDS)
def test_every_game_is_charted_and_each_csv_names_its_strategy(game):
    found = study(Inquiry(rules=builtin_source(game), strategy="success,red", pinned=CLASSIC))
    assert found.exhibits
    assert found.gaps or "endings" in [one.chart.id for one in found.exhibits]
    for one in found.exhibits:
        _, *rows = csv.reader(io.StringIO(one.csv))
        assert len(rows) == len(one.numbers.rows)
        assert {row[-1] for row in rows} == {one.chart.strategy}


def test_pinned_lengths_share_their_bars_and_keep_their_means():
    lengths = exhibits(with_goal(4), pinned=with_goal(9))["lengths"]
    assert list(chances(lengths.chart)) == list(chances(lengths.pinned))
    for chart, goal in ((lengths.chart, 4), (lengths.pinned, 9)):
        mean = sum(int(rolls.split()[-1]) * chance for rolls, chance in chances(chart).items())
        assert mean == pytest.approx(race(goal, goal)["rolls"], rel=0.01)
    assert {row[0] for row in lengths.numbers.rows} == {"now", "pinned"}


def test_stories_too_big_to_solve_are_refused_and_the_roll_is_still_charted():
    found = study(Inquiry(rules=with_goal(90_000)))
    assert [one.chart.id for one in found.exhibits] == ["totals", "leans", "bands", "loyalty"]
    assert "Too big to chart whole stories" in found.gaps[0]


def test_a_chart_says_what_it_leaves_out():
    found = exhibits(builtin_source("master-and-apprentice"))
    assert "one player" in found["endings"].chart.strategy


def test_a_mistake_under_another_setting_is_a_finding():
    source = FORMAT_1["horizon"].replace("{ fate = -2 }", "{ fat = -2 }")
    first = check(Check(rules=source))[0]
    assert first.kind == "mistake"
    assert first.text.startswith("score.blue-pair.fat: With recovery = full")


@pytest.mark.parametrize(("contest", "kinds"), [("race", []), ("cancel", ["dodge"])])
def test_three_answers_make_even_rules_of_the_right_length(contest, kinds):
    draft = begin(Idea(red='Love + "war"', blue="$goal", contest=contest, rolls=20))
    assert house_rules(draft.rules).forces.red == 'Love + "war"'
    found = study(Inquiry(rules=draft.rules))
    figures = {figure.label: figure.value for figure in found.figures}
    assert len(set(figures["Endings"].split(" / "))) == 1
    assert float(figures["Story length"].split()[0]) == pytest.approx(20, abs=3)
    assert [finding.kind for finding in check(Check(rules=draft.rules))] == kinds


@pytest.mark.parametrize(("red", "blue"), [("Duty", "DUTY"), (" ", "Family"), ("a+b", "a&b")])
def test_the_forces_need_two_names(red, blue):
    with pytest.raises(UnreadableError, match="two different names"):
        begin(Idea(red=red, blue=blue, contest="race", rolls=9))


@pytest.mark.parametrize("game", ["classic", "master-and-apprentice"])
def test_tuning_picks_the_goal_that_comes_nearest(game):
    nearest = min(range(3, 9), key=lambda goal: abs(race(goal, goal)["rolls"] - 6))
    rules = house_rules(
        tune_to(TuningWish(rules=builtin_source(game), measure="rolls", target=6)).rules
    )
    assert rules.values["goal"] == nearest


def test_tuning_stretches_tracks_that_follow_no_setting():
    source = (Path(__file__).parents[3] / "examples" / "two-suitors.toml").read_text()
    source = source.replace("max = 8", "max = 8\nstages = { every = 4, count = 2 }")
    tuned = tune_to(TuningWish(rules=source, measure="rolls", target=30))
    length = next(f for f in study(Inquiry(rules=tuned.rules)).figures if f.label == "Story length")
    assert float(length.value.split()[0]) == pytest.approx(30, abs=2)
    poet = house_rules(tuned.rules).tracks["poet"]
    assert poet.stages.at[-1] == poet.max > 8


@pytest.mark.parametrize("game", [game for game in GALLERY if game not in IN_THE_GALLERY])
def test_a_gallery_game_has_stories_that_end_and_no_flaw(game):
    found = study(Inquiry(rules=builtin_source(game)))
    endings = next(one.chart for one in found.exhibits if one.chart.id == "endings")
    assert (check(Check(rules=builtin_source(game))), found.gaps) == ((), ())
    assert "no ending" not in chances(endings)
    assert sorted(chances(endings).values())[-2] > 0.1


def test_inputs_and_a_reroll_rule_reach_only_the_moves_that_have_them():
    wishes = {"inputs": {"called": "1", "gone": "3"}, "reroll": "not success"}

    def success(game):
        return study(Inquiry(rules=builtin_source(game), **wishes)).figures[0].value

    best_two = [sum(sorted(faces)[1:]) for faces in product(range(1, 7), repeat=3)]
    assert success("favours-owed") == f"{sum(total >= 8 for total in best_two) / 216:.1%}"
    # The scythe misses twice, and each of three dice shows 1, or else 2 to 4 and then misses.
    assert success("harvest-storm") == f"{1 - (4 / 6) ** 2 * (1 / 6 + 3 / 6 * 4 / 6) ** 3:.1%}"


@pytest.mark.parametrize("dice", ["30d6", "d%"])
def test_a_csv_leaves_no_chance_out(dice):
    totals = notation_odds(Notation(dice=dice)).exhibits[0]
    rows = list(csv.DictReader(io.StringIO(totals.csv)))
    assert sum(float(row["Chance"]) for row in rows) == pytest.approx(1, abs=1e-12)


def test_the_csv_of_story_lengths_leaves_no_chance_out_beside_a_pinned_one():
    for pinned in (None, with_goal(9)):
        lengths = exhibits(builtin_source("mutant-angst"), pinned=pinned)["lengths"]
        rows = list(csv.DictReader(io.StringIO(lengths.csv)))
        assert sum(float(row["Chance"]) for row in rows) == pytest.approx(2 if pinned else 1)


def test_a_sweep_charts_what_moves_and_says_what_does_not():
    found = sweep(SweepWish(rules=CLASSIC, setting="goal", low=5, high=2))
    length = next(one.chart for one in found.exhibits if one.chart.title == "Story length")
    assert length.across == (2, 3, 4, 5)
    assert length.lines[0].values == pytest.approx([race(n, n)["rolls"] for n in length.across])
    assert found.gaps == ("It makes no difference to one roll.",)


def test_a_sweep_passes_over_values_that_break_the_rules_and_says_so():
    found = sweep(SweepWish(rules=with_goal(2).replace("min = 1", "min = 0"), setting="goal"))
    assert found.exhibits[0].chart.across == (1, 2, 3, 4, 5, 6)
    assert found.gaps[0].startswith("At 0 the rules have a mistake")


def test_tuning_finds_the_setting_that_the_length_hangs_on():
    source = builtin_source("village-fete").replace("[settings]", "[settings]\ngoal = 3")
    tuned = house_rules(tune_to(TuningWish(rules=source, measure="rolls", target=4)).rules)
    assert tuned.values["goal"] == 3
    assert tuned.values["roof"] < 8


def test_a_target_out_of_reach_changes_nothing_and_says_so():
    source = builtin_source("harvest-storm")
    tuned = tune_to(TuningWish(rules=source, measure="rolls", target=500, setting="fields"))
    assert tuned.rules == source
    assert "as they were" in tuned.text
    assert f"fields={house_rules(tuned.nearest).values['fields']}," in tuned.text


def test_tuning_what_a_seven_counts_as_writes_rules_that_load():
    source = begin(Idea(red="Duty", blue="Love", contest="race", rolls=9)).rules
    tuned = tune_to(TuningWish(rules=source, measure="success", target=0.9)).rules
    assert house_rules(tuned).values["seven"] == "success"
    figures = {figure.label: figure.value for figure in study(Inquiry(rules=tuned)).figures}
    assert figures["Success"] == "91.0%"


def test_the_charts_go_on_without_a_move_that_was_removed():
    source = builtin_source("night-ferry")
    found = study(Inquiry(rules=source, move="bail", cycle="row,bail"))
    assert found.figures == study(Inquiry(rules=source)).figures
    assert found.gaps == ('"bail" is no move, so stories leave it out.',)
