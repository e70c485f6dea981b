import json
import subprocess
import sys

import pytest

from splitdice.games.catalogue import GAME_IDS

ROLL = "B2 B3 R3 R5"


def test_roll_lists_every_distinct_keep(run):
    roll = json.loads(run("roll", "classic", "--dice", "r6 b1, R6 B1", "--json").stdout)
    assert roll["dice"] == ["B1", "B1", "R6", "R6"]
    assert [(o["keep"], o["total"], o["lean"], o["band"]) for o in roll["options"]] == [
        (["B1", "B1"], 2, "blue-pair", "catastrophe"),
        (["B1", "R6"], 7, "red-high", "edge"),
        (["R6", "R6"], 12, "red-pair", "triumph"),
    ]


def test_dice_are_told_apart_without_colour(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[91m" in run("roll", "classic", "--dice", ROLL).stdout
    monkeypatch.setenv("NO_COLOR", "1")
    drawn = run("roll", "classic", "--dice", ROLL).stdout
    assert "\x1b[91m" not in drawn
    assert (drawn.count("●"), "│   2   │" in drawn) == (3 + 5, True)


LIBRARIES = "scipy numba matplotlib jinja2 sqlalchemy starlette tomlkit rich.console"


@pytest.mark.parametrize(
    ("command", "unloaded"),
    [
        ("roll classic", "numpy"),
        ("odds 4d6kh3", "numpy pathlib dataclasses splitdice.rulebook splitdice.dice.pool"),
        ("odds classic", "numpy splitdice.engine.game splitdice.analysis.steps"),
        ("odds 60d10 --of count(all,10)", "numpy splitdice.engine.game"),
        ("arc fight-the-machine --best successes", "splitdice.analysis.simulation"),
    ],
)
def test_a_short_command_leaves_heavy_modules_unloaded(command, unloaded):
    script = (
        "import sys; from splitdice.cli.main import main;"
        f"main({command.split()}, standalone_mode=False);"
        f"heavy = set('{LIBRARIES} {unloaded}'.split());"
        "sys.exit(', '.join(heavy & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["roll", "classic", "--dice", "B2 B3 R3 R7"], "not 7"),
        (["roll", "fight-the-machin"], 'Did you mean "fight-the-machine"'),
        (["roll", "classic", "--set", "gaol=3"], 'Did you mean "goal"'),
        (["roll", "x" * 5000], "no game"),
        (["rol"], 'Did you mean "roll"'),
        (["check", "missing.toml"], "no file missing.toml"),
        (["new", "-o", "/no/such/folder/x.toml"], "cannot be written"),
        (["import", "pyproject.toml"], "not an export"),
    ],
)
def test_bad_input_exits_2_with_the_cause(run, arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_games_lists_every_built_in_game(run):
    games = json.loads(run("games", "--json").stdout)
    assert (
        len({game["id"] for game in games})
        == len({game["title"] for game in games})
        == len(GAME_IDS)
    )


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_starter_from_any_game_is_valid_and_commented(run, tmp_path, game):
    path = tmp_path / "mine.toml"
    assert run("new", game, "-o", path).exit_code == 0
    assert path.read_text("utf-8").count("\n#") > 4
    assert json.loads(run("check", path, "--json").stdout)["valid"]
    assert run("roll", path).exit_code == 0
    assert "How to play" in run("rules", path).stdout


def test_a_file_is_not_replaced_unasked(run, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("my work")
    assert "--force" in run("new", "-o", path).stderr
    assert path.read_text() == "my work"
    assert run("new", "-o", path, "--force").exit_code == 0


def test_check_looks_behind_every_choice_of_setting(run, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('format = 1\ntitle = "T"\nsettings.m = ["a", "b"]\nwhen.m.b.score.tie.x = 1')
    assert "score.tie.x: With m = b: There is no track" in run("check", path).stderr


def test_export_then_import_is_the_same_table_and_replaces_nothing(run, tmp_path):
    lines = f"{ROLL}\nB3 R5\n/note Später.\n"
    table = json.loads(run("play", "classic", "--json", stdin=lines).stdout)["table"]
    path, elsewhere = tmp_path / "t.json", tmp_path / "other.db"
    run("export", table, "-o", path)
    assert json.loads(run("import", path, "--db", elsewhere, "--json").stdout) == {"table": table}
    assert run("export", table, "--db", elsewhere).stdout == path.read_text("utf-8")

    copy = json.loads(run("import", path, "--json").stdout)["table"]
    assert {row["id"] for row in json.loads(run("tables", "--json").stdout)} == {table, copy}
    assert run("journal", copy).stdout == run("journal", table).stdout
