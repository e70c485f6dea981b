import csv
import io
from pathlib import Path

import pytest

from splitdice.errors import UnreadableError
from splitdice.games.catalogue import GAME_IDS, builtin_source
from splitdice.web.sent_rules import house_rules
from splitdice.web.workshop.messages import Edit, Idea, Inquiry
from splitdice.web.workshop.study import begin, revise, study
from tests.web.workshop.by_brute_force import race

CLASSIC = builtin_source("classic")


def with_goal(goal):
    return CLASSIC.replace("default = 10", f"default = {goal}")


def exhibits(rules, **wishes):
    return {one.chart.id: one for one in study(Inquiry(rules=rules, **wishes)).exhibits}


def chances(chart):
    return {bar.label: bar.chance for bar in chart.bars}


def test_a_race_has_all_six_charts_and_the_right_endings():
    found, known = exhibits(CLASSIC), race(10, 10)
    assert set(found) == {"totals", "leans", "loyalty", "endings", "lengths", "policy"}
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
        mean = sum(int(rolls) * chance for rolls, chance in chances(chart).items())
        assert mean == pytest.approx(race(goal, goal)["rolls"], rel=0.01)
    assert {row[0] for row in lengths.numbers.rows} == {"now", "pinned"}


def test_stories_too_big_to_solve_are_refused_and_the_roll_is_still_charted():
    found = study(Inquiry(rules=with_goal(90_000)))
    assert [one.chart.id for one in found.exhibits] == ["totals", "leans", "loyalty"]
    assert "Too big to chart whole stories" in found.gaps[0]


def test_a_chart_says_what_it_leaves_out():
    found = exhibits(builtin_source("master-and-apprentice"))
    assert "leaves out the lesson" in found["endings"].chart.strategy


def test_a_mistake_under_another_setting_is_a_finding():
    source = builtin_source("horizon").replace("{ fate = -2 }", "{ fat = -2 }")
    first = study(Inquiry(rules=source)).findings[0]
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
    assert [finding.kind for finding in found.findings] == kinds


@pytest.mark.parametrize(("red", "blue"), [("Duty", "DUTY"), (" ", "Family"), ("a+b", "a&b")])
def test_the_forces_need_two_names(red, blue):
    with pytest.raises(UnreadableError, match="two different names"):
        begin(Idea(red=red, blue=blue, contest="race", rolls=9))


@pytest.mark.parametrize("game", ["classic", "cut-and-choose"])
def test_tuning_picks_the_goal_that_comes_nearest(game):
    nearest = min(range(3, 9), key=lambda goal: abs(race(goal, goal)["rolls"] - 6))
    rules = house_rules(revise(Edit(rules=builtin_source(game), rolls=6)).rules)
    assert rules.values["goal"] == nearest


def test_tuning_stretches_tracks_that_follow_no_setting():
    source = (Path(__file__).parents[3] / "examples" / "two-suitors.toml").read_text()
    source = source.replace("max = 8", "max = 8\nstages = { every = 4, count = 2 }")
    tuned = revise(Edit(rules=source, rolls=30))
    length = next(f for f in study(Inquiry(rules=tuned.rules)).figures if f.label == "Story length")
    assert float(length.value.split()[0]) == pytest.approx(30, abs=2)
    poet = house_rules(tuned.rules).tracks["poet"]
    assert poet.stages.at[-1] == poet.max > 8
