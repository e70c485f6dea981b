"""Sweeps, and results as a notebook meets them."""

import codecs
import csv
import json
from collections.abc import Sequence

import numpy as np
import pytest

from splitdice import arc, best, load_game, odds, simulate
from splitdice.api.sweeps import sweep
from splitdice.reports.results.sweeps import sweep_report
from tests.house import HEIST

MARKUP = """
format = 1
title = "<b>Épée</b>"
settings.goal = 2
tracks.doom = { max = "$goal", at_max = "=<i>défaite</i>" }
bands = [{ name = "<script>", from = 8, success = true }]
score.red-pair.doom = 1
"""


def test_a_sweep_is_each_point_asked_alone():
    found = sweep(arc, "classic", {"goal": np.arange(3, 5)}, strategies=["total", "Success, red"])
    points = [(3, "total"), (3, "success,red"), (4, "total"), (4, "success,red")]
    assert isinstance(found, Sequence) and [(r["goal"], r["strategy"]) for r in found] == points
    alone = [arc(load_game("classic", {"goal": goal}), text).rolls for goal, text in points]
    assert found.to_dict()["rolls"] == alone == [one.rolls for one in found.results]
    rolls = next(chart for chart in sweep_report(found).charts if chart.id == "sweep:rolls")
    assert rolls.numbers().rows == ((3, *alone[:2]), (4, *alone[2:]))


def test_inputs_tracks_and_options_can_be_swept():
    found = sweep(odds, load_game(HEIST), {"skill": "0..4:4", "sly": [1, 5]}, inputs={"risk": 9})
    assert [row["mean"] for row in found] == [8, 12, 12, 16]
    assert [row["mean"] for row in sweep(odds, "classic", {"pool": "2d6, 2d6+1"})] == [7, 8]
    assert sweep(odds, "classic", {"seven": ""})[0]["seven"] == "edge"
    assert [row["goal"] for row in sweep(arc, "classic", {"goal": 5})] == [5]


def test_a_point_past_the_budget_is_noted_and_the_rest_are_answered():
    small, big = sweep(odds, "classic", {"pool": ["2B2R", "20B20Rd20"]}, strategies=["success"])
    assert (small["success"], small["note"], big["success"]) == (119 / 144, None, None)
    assert "fewer or smaller dice" in big["note"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--sweep gaol=1..3", 'Did you mean "goal"'),
        ("--sweep goal", "Say which values"),
        ("--sweep goal=1..x", "not a range"),
        ("--sweep goal=1..9:0", "not a range"),
        ("--sweep goal=1..99999999999", "at most 1,000 points"),
        ("--sweep goal=0..3", "goal"),
        ("--sweep goal=3 --sweep Goal=4", "given twice"),
        ("--sweep goal=3 --set goal=4", "given twice"),
        ("--sweep red=1..2 --from red=1", "given twice"),
        ("--sweep keep=a", "whole number"),
        ("--sweep pool=20B20Rd20 --strategy success", "fewer or smaller dice"),
    ],
)
def test_a_bad_sweep_is_refused(run, arguments, words):
    result = run("odds", "classic", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "") and words in result.stderr


def test_one_table_one_csv_and_one_chart(run, tmp_path):
    arguments = ["odds", "dice-pool", "--sweep", "size=1..40", "--strategy", "hits"]
    assert "band: " in run(*arguments).stdout
    rows = list(csv.DictReader(run(*arguments, "--csv").stdout.splitlines()))
    assert [int(row["size"]) for row in rows] == list(range(1, 41))
    shown = run(*arguments, "--json", "--exact", "--plot", tmp_path / "sizes.svg")
    assert json.loads(shown.stdout)["rows"][0]["mean"] == "3/4"
    assert "a sweep" in (tmp_path / "sizes.svg").read_text()


def test_a_sweep_opens_in_a_spreadsheet(run, tmp_path):
    (path := tmp_path / "markup.toml").write_text(MARKUP, encoding="utf-8")
    saved = run("arc", path, "--sweep", "goal=1..2", "--csv").stdout_bytes
    assert saved.startswith(codecs.BOM_UTF8 + "goal,'=<i>défaite</i>,".encode())


@pytest.mark.parametrize(
    "ask",
    [
        lambda game: odds(game, against="2B1R", of="band"),
        lambda game: arc(game, exact=True),
        lambda game: best(game, "longest"),
        lambda game: simulate(game, stories=20, seed=1),
        lambda game: sweep(odds, game, strategies=["red", "blue"]),
    ],
)
def test_every_result_is_plain_data_a_table_and_a_figure(ask):
    result = ask(load_game(MARKUP))
    assert json.dumps(result.to_dict())
    table = result._repr_html_()
    assert "<table>" in table and "<script>" not in table and "<i>" not in table
    assert result.plot().get_suptitle().startswith("<b>Épée</b>: ")


def test_a_figure_shows_without_pyplot():
    assert odds("2d6").plot()._repr_png_().startswith(b"\x89PNG")
