import csv
import json
import re
from fractions import Fraction

import pytest

from splitdice.analysis.simulation.solo import SoloStories
from splitdice.cli.reporting import Wanted, _deliver
from splitdice.games.catalogue import GAME_IDS, load_rules
from splitdice.reports.results.report import Report, bars

AWKWARD = r"""
    format = 1
    title = '=$\frac{ [red]x$'
    forces = { red = '$\oops$', blue = "<b>&" }
    tracks.doom = { label = '@$\bad$', max = 4, at_max = '-$\end{$' }
    bands = [{ name = "+[bold]", from = 8, success = true }]
    score.red-pair = { doom = 2 }
    score.tie = { doom = 1 }
"""


@pytest.fixture
def awkward(tmp_path):
    (path := tmp_path / "awkward.toml").write_text(AWKWARD)
    return path


@pytest.mark.parametrize("game", GAME_IDS)
def test_every_game_has_odds_and_is_simulated_or_sent_on(run, game):
    shown = run("odds", game)
    assert shown.exit_code == 0 and "Strategy: total" in shown.stdout
    onward = re.findall(r"splitdice\s+(arc|simulate|stakes)", shown.stdout)[-1]
    simulated = run("simulate", game, "--stories", 3, "--seed", 1)
    if onward == "stakes":
        assert simulated.exit_code == 2 and "Use stakes" in simulated.stderr
    else:
        assert simulated.exit_code == 0 and "an estimate" in simulated.stdout
        has_ending = bool(load_rules(game).ending_distances)
        if not (is_for_two := load_rules(game).players.min > 1):
            assert (has_ending and run("arc", game).exit_code == 0) == (onward == "arc")
        assert onward != "arc" or is_for_two == ("arc --players 2" in shown.stdout)


def test_odds_as_json(run):
    floats = json.loads(run("odds", "classic", "--json").stdout)
    exact = json.loads(run("odds", "classic", "--json", "--exact").stdout)
    assert (floats["success"], exact["success"]) == (119 / 144, "119/144")
    assert (exact["total"]["2"], exact["lean"]["tie"]) == ("1/1296", "11/54")
    assert exact["temptation"] == {"red": "287/1296", "blue": "287/1296"}
    assert exact["loyalty"][0] == {
        "strategy": "red,total",
        "success": "5/12",
        "mean": "7",
        "drift": "-2",
        "tracks": {"red": "2", "blue": "0"},
    }


def test_long_distributions_lose_their_tails_only_on_screen(run):
    arguments = ["odds", "dice-pool", "--set", "size=30", "--against", "5B5R"]
    shown = run(*arguments).stdout
    assert "under " in shown and "Settings: size=30" in shown and "Opposed, by hits" in shown
    rows = list(csv.reader(run(*arguments, "--csv", "--exact").stdout.splitlines()))
    assert ["Hits", "0", "chance", f"1/{2**60}"] in rows


def test_simulate_as_json(run):
    found = json.loads(
        run(
            "simulate", "classic", "--stories", 500, "--seed", 3, "--from", "red=2", "--json"
        ).stdout
    )
    assert (found["method"], found["strategy"], found["seed"]) == ("simulated", "total", 3)
    low, high = found["intervals"]["endings"]["red"]
    assert low < found["endings"]["red"] < high
    assert sum(span["from"] * span["p"] for span in found["lengths"]) == pytest.approx(
        found["rolls"]
    )


def test_one_story_has_no_interval_for_a_mean(run):
    found = json.loads(run("simulate", "classic", "--stories", 1, "--json").stdout)
    assert found["intervals"]["rolls"] == [None, None]
    assert run("simulate", "classic", "--stories", 1).exit_code == 0


def test_ctrl_c_stops_a_simulation_cleanly(run, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(SoloStories, "play", interrupted)
    result = run("simulate", "classic", "--json")
    assert (result.exit_code, result.stdout, result.stderr.strip()) == (130, "", "Stopped.")


@pytest.mark.parametrize("command", ["odds", "simulate"])
def test_peoples_text_stays_text(run, awkward, command):
    assert r"=$\frac{ [red]x$" in run(command, awkward).stdout
    rows = list(csv.reader(run(command, awkward, "--csv").stdout.splitlines()))
    assert {len(row) for row in rows} == {4}
    formulas = [cell for row in rows for cell in row if re.match(r"[=+@]|-\D", cell)]
    assert not formulas and rows[1][3].startswith("'=")


@pytest.mark.parametrize("form", [{}, {"as_json": True}, {"as_csv": True}])
def test_fractions_of_thousands_of_digits_print_whole(capsys, form):
    chance = Fraction(10**6000 - 1, 10**6000)
    report = Report("T", {}, [bars("b", "B", "", {"x": chance})], lambda: {"x": chance})
    _deliver(report, Wanted(exact=True, **form))
    assert f"{'9' * 6000}/1{'0' * 6000}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["odds"], r"$\oops$"),
        (["arc"], r"-$\end{$"),
        (["arc", "--best", "successes"], r"@$\bad$"),
        (["simulate", "--stories", 50], "Stories: 50"),
    ],
)
def test_plots_hold_peoples_text_as_typed(run, awkward, tmp_path, arguments, words):
    result = run(*arguments, awkward, "--json", "--plot", tmp_path / "chart.svg")
    assert result.exit_code == 0 and json.loads(result.stdout)
    drawing = (tmp_path / "chart.svg").read_text()
    assert words in drawing and r"=$\frac{ [red]x$" in drawing and "<b>" not in drawing


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_extension_picks_the_format(run, tmp_path, name, start):
    (tmp_path / name).write_text("an older chart")
    assert run("odds", "stakes", "--plot", tmp_path / name).exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("odds classic --json --csv", "only one"),
        ("odds classic --strategy totl", '"total"'),
        ("odds classic --plot chart.jpg", ".png, .svg or .pdf"),
        ("simulate classic --plot nowhere/chart.png", "no folder"),
        ("simulate skirmish --answer split", "QUESTION=ANSWER"),
    ],
)
def test_bad_input_is_refused_before_any_output(run, arguments, words):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "") and words in result.stderr
