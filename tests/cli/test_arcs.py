import csv
import io
import json
from decimal import Decimal

import pytest

import splitdice
from splitdice.analysis.solver.states.grid import Lattice
from splitdice.games.catalogue import GAME_IDS
from tests.analysis.house_rules import PLEDGE

MACHINE = "fight-the-machine"


def answer(run, *words):
    done = run(*words, "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def table(run, name, *words):
    rows = csv.DictReader(io.StringIO(run(*words, "--csv").stdout))
    return [row for row in rows if row["table"] == name]


def test_an_arc_in_each_format(run):
    arc = answer(run, "arc", "mutant-angst", "--exact", "--from", "allegiance=6")
    assert (arc["endings"], arc["never"], arc["rolls"]) == (
        {"blue": "4/5", "red": "1/5"},
        "0",
        "48",
    )
    assert (arc["method"], arc["strategy"], arc["from"]) == ("solved", "total", {"allegiance": 6})
    assert arc["lengths"][0] == {"from": 2, "to": 2, "p": pytest.approx(1 / 36)}
    shown = run("arc", MACHINE).stdout
    assert all(part in shown for part in ("Strategy: total", "48.87%", "8 to 13", "█"))
    lengths = table(run, "Ends on roll", "arc", MACHINE)
    assert [row["row"] for row in lengths] == [str(roll) for roll in range(5, 20)]


def test_exact_answers_of_thousands_of_digits_print(run):
    words = ("arc", "horizon", "--set", "pace=800", "--set", "recovery=none", "--exact")
    top, bottom = answer(run, *words)["rolls"].split("/")
    assert len(bottom) > 4300
    assert float(Decimal(top) / Decimal(bottom)) == pytest.approx(3200 * 108 / 83, abs=1)
    assert bottom in run(*words).stdout


def test_best_play_comes_with_its_policy(run):
    best = answer(run, "arc", MACHINE, "--best", "longest", "--from", "red=9", "--from", "blue=2")
    assert (best["aim"], best["order"][0]["effect"]) == ("longest", {"blue": 1})
    assert best["map"]["values"][0][0] == best["value"]
    assert "Defiance (across)" in run("arc", MACHINE, "--best", "successes").stdout
    assert len(table(run, "Policy", "arc", MACHINE, "--best", "successes")) == 2 * 100
    assert answer(run, "arc", "mutant-angst", "--best", "longest")["value"] is None
    assert "go on for ever" in run("arc", "mutant-angst", "--best", "longest").stdout


@pytest.mark.parametrize("game", GAME_IDS)
def test_every_game_is_solved_or_sent_to_the_right_command(run, game):
    for extra in ((), ("--best", "shortest")):
        done = run("arc", game, *extra)
        pointed = any(f"se {other}" in done.stderr for other in ("simulate", "odds", "stakes"))
        assert (done.exit_code, pointed) in ((0, False), (2, True))


def test_advise(run):
    words = ("advise", MACHINE, "--dice", "B2 B3 R3 R5", "--from", "red=9,blue=8")
    options = answer(run, *words, "--best", "ending:blue", "--exact")["options"]
    assert [(one["keep"], one["worth"]) for one in options if one["best"]] == [(["B2", "B3"], "1")]
    assert "For the most successes, keep B3 R5 or R3 R5" in run(*words).stdout


def test_tune(run, tmp_path):
    assert answer(run, "tune", MACHINE, "--rolls", 25)["goal"] == 22
    assert "Use --set goal=22." in run("tune", MACHINE, "--rolls", 25).stdout
    (file := tmp_path / "pledge.toml").write_text(PLEDGE)
    assert "tracks.crown.max = 27" in run("tune", file, "--rolls", 25).stdout


def test_names_from_a_file_stay_text(run, tmp_path):
    (file := tmp_path / "odd.toml").write_text(PLEDGE.replace('"home"', '"=[bold]home"'))
    assert "=[bold]home" in run("arc", file).stdout
    assert table(run, "Ending", "arc", file)[0]["row"] == "'=[bold]home"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("arc classic --best longest --strategy red", "not both"),
        ("arc classic --from red", "TRACK=NUMBER"),
        ("arc classic --from red=1.5", "TRACK=NUMBER"),
        ("arc classic --from green=1", 'no track "green"'),
        ("arc classic --set goal=100000", "simulate"),
        ("arc classic --set procedure=lesson", "Add --players 2"),
        ("arc classic --set goal=1000 --best longest --csv", "too many for --csv"),
        ("advise classic --dice B1,B2", "2 blue and 2 red"),
        ("tune classic --rolls 0", "Use 1 to"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run, words, cause):
    done = run(*words.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr


def test_ctrl_c_stops_a_job_cleanly(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Lattice, "layers", interrupt)
    done = run("arc", MACHINE)
    assert (done.exit_code, done.stdout, done.stderr.strip()) == (130, "", "Stopped.")


@pytest.mark.parametrize(
    ("command", "ask"),
    [
        ("arc night-ferry", lambda: splitdice.arc("night-ferry")),
        ("arc night-ferry --best shortest", lambda: splitdice.best("night-ferry", "shortest")),
        ("tune classic --rolls 5", lambda: splitdice.tune("classic", 5)),
        ("advise night-ferry --dice 6,5,3", lambda: splitdice.advise("night-ferry", "6 5 3")),
        ("simulate classic --seed 1", lambda: splitdice.simulate("classic", seed=1)),
    ],
)
def test_json_and_to_dict_are_one_shape(run, command, ask):
    assert json.loads(run(*command.split(), "--json").stdout) == ask().to_dict()
