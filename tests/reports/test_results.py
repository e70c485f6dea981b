"""What reports say where a bare figure would mislead, and how a terminal sets them out."""

import pytest

from splitdice import arc, best, load_game, odds, simulate, tune
from splitdice.cli.render.report import report_lines
from splitdice.cli.render.spans import bare
from splitdice.errors import IllegalMoveError
from splitdice.reports.results.best import best_report
from splitdice.reports.results.odds import odds_report
from splitdice.reports.results.report import Report, Tabulation
from splitdice.reports.results.simulation import simulation_report
from splitdice.reports.results.stories import arc_report
from tests.web.workshop.test_picking_moves import PIG

RACE = load_game('turns = true\nends = "first"' + PIG)


def screen(report):
    return " ".join(" ".join(map(bare, report_lines(report))).split())


def test_a_move_with_no_dice_has_no_total_and_its_charts_say_it_is_not_on_offer():
    report = odds_report(odds(RACE, move="hold"))
    assert not report.charts and not report.headlines
    assert "Hold is not on offer" in report.head["Note"]


def test_a_game_with_no_ending_has_no_chart_of_endings():
    report = arc_report(arc("dice-pool"))
    assert not report.charts and "No track has an ending" in screen(report)


def test_a_game_for_two_says_when_it_is_played_alone():
    for report in (
        best_report(best(RACE, "shortest"), {}),
        simulation_report(simulate(RACE, stories=5, max_rolls=5), {}),
    ):
        assert "For the game between two, add --players 2." in screen(report)
    between = screen(best_report(best(RACE, "ending:won", players=2), {"players": 2}))
    assert "--players" not in between and "another seat ends it" in between


def test_an_aim_that_is_a_condition_is_worth_a_chance():
    found = best(RACE, "end:score > other.score", players=2)
    assert f"Chance {found.value:.2%}" in screen(best_report(found))


def test_an_ending_out_of_reach_is_not_told_how_to_play():
    told = screen(best_report(best("force-dice", "ending:light")))
    assert "No way of playing gets there" in told and "set" not in told


def test_a_move_that_is_picked_only_once_a_deck_is_drawn_on_is_mapped():
    chart = best_report(best("mushroom-wood", "ending:feast")).charts[0]
    empty, *_, full = (chart.legend[cell.key].text for cell in chart.cells[0])
    assert (chart.across_label, empty, full) == ("Basket", "Forage", "Go home")
    assert chart.title.endswith("at its likeliest")


def test_a_secret_step_that_makes_no_difference_says_so():
    assert "no decision makes a difference" in screen(
        best_report(best("snowballs", "ending:champion"))
    )


def test_a_strategy_that_never_banks_is_told_so():
    found = simulate(RACE, stories=5, max_rolls=5)
    assert "the first move on offer" in screen(simulation_report(found, {}))
    with pytest.raises(IllegalMoveError, match="nobody makes Hold"):
        tune(RACE, 9)
    assert tune(RACE, 12, "hold when pot > 0; roll").changes == {"goal": 4}


@pytest.mark.parametrize("heads", [0, 1])
def test_a_wide_table_loses_nothing_on_a_narrow_screen(monkeypatch, heads):
    monkeypatch.setenv("COLUMNS", "40")
    row = ["a name", "and a great many more words than fit in", "\x1b[2J"]
    report = Report("T", {}, [Tabulation("", list("ABC"), [row], heads=heads)])
    assert max(len(bare(line).rstrip()) for line in report_lines(report)) <= 40
    assert set(screen(report).split()) >= {*" ".join(row[:2]).split(), r"\x1b[2J"}
