import pytest

from splitdice import arc, best, load_game, odds, simulate
from splitdice.reports.results.best import policy_report
from splitdice.reports.results.odds import odds_report
from splitdice.reports.results.simulation import simulation_report
from splitdice.reports.results.stories import arc_report
from tests.house import HEAD


def test_the_charts_of_a_roll():
    totals, leans, _, loyalty = odds_report(odds("classic", "total,blue")).charts
    assert totals.strategy == leans.strategy
    assert totals.strategy.startswith("Strategy: total,blue")
    assert totals.numbers().rows[0] == ("2", "catastrophe", 1 / 1296)
    assert [bar.label for bar in totals.bars if bar.tone == "good"] == ["8", "9", "10", "11", "12"]
    assert leans.numbers().rows[-1] == ("blue-pair", 301 / 1296)
    assert [row.strategy for row in loyalty.rows if row.chosen] == ["total,blue"]
    assert loyalty.numbers().rows[-1] == ("blue,total", 5 / 12, 7, 2)


def test_the_endings_of_a_move_that_draws_are_charted():
    endings, _ = arc_report(arc("mushroom-wood")).charts
    assert {bar.tone for bar in endings.bars} == {"neutral"}


def test_the_charts_of_an_arc():
    endings, lengths = arc_report(arc("mutant-angst", start={"allegiance": 4})).charts
    assert [(bar.label, bar.tone) for bar in endings.bars] == [("blue", "blue"), ("red", "red")]
    assert endings.bars[0].chance == pytest.approx(0.7)
    assert endings.strategy.endswith(" 4")
    assert sum(bar.chance for bar in lengths.bars) == pytest.approx(1)


def test_the_map_of_best_play():
    found = best(load_game("classic", {"goal": 4}), "longest")
    (chart,) = policy_report(found).charts
    assert (chart.across, chart.down) == ((0, 1, 2, 3), (0, 1, 2, 3))
    symbols = [[chart.legend[cell.key].symbol for cell in row] for row in chart.cells]
    assert (symbols[0][3], symbols[3][0], symbols[3][3]) == ("B", "R", "=")
    assert chart.cells[0][0].value == found.value
    assert chart.numbers().rows[3][:3] == (3, 0, "blue-high (+1 Blue)")


@pytest.mark.parametrize(
    ("game", "ids"),
    [
        ("classic", ["endings", "lengths"]),
        ("skirmish", ["outcomes", "endings:1", "endings:2", "lengths"]),
        ("dice-pool", ["track:red", "track:blue"]),
    ],
)
def test_the_charts_of_a_simulation(game, ids):
    charts = simulation_report(simulate(game, stories=20, seed=1)).charts
    assert [chart.id for chart in charts] == ids
    for chart in charts:
        assert "Stories: 20" in chart.strategy
        assert "endings:" in chart.id or sum(bar.chance for bar in chart.bars) == pytest.approx(1)


def test_a_long_distribution_keeps_its_tails_as_two_bars():
    (totals,) = odds_report(odds("20d6")).charts
    assert [bar.label.split()[0] for bar in (totals.bars[0], totals.bars[-1])] == ["under", "over"]
    assert sum(bar.chance for bar in totals.bars) == pytest.approx(1, abs=1e-12)


def test_bands_that_read_the_dice_have_a_chart_of_their_own():
    source = (
        HEAD
        + 'moves.a = { dice.plain.count = 2, bands = [{ name = "pair", if = "alike(all) > 1" }] }'
    )
    game = load_game(source)
    _, bands = odds_report(odds(game)).charts
    assert bands.numbers().rows == (("pair", 1 / 6), ("(no band)", 5 / 6))
