import tomllib
from pathlib import Path

import jsonschema_rs
import pytest

from splitdice.errors import RulesError
from splitdice.games.catalogue import GAME_IDS, builtin_source, rules_from
from splitdice.rulebook.json_schema import rules_schema

ROOT = Path(__file__).parents[2]
FILES = {game: builtin_source(game) for game in GAME_IDS} | {
    path.name: path.read_text("utf-8") for path in (ROOT / "examples").glob("*.toml")
}
HEAD = 'format = 1\ntitle = "T"\n'


def faults(source):
    validator = jsonschema_rs.validator_for(rules_schema())
    return [error.message for error in validator.iter_errors(tomllib.loads(source))]


@pytest.mark.parametrize("name", FILES)
def test_it_accepts_every_shipped_file(name):
    assert faults(FILES[name]) == []


def test_it_accepts_the_short_forms_that_the_loader_does():
    source = HEAD + (
        'settings = { n = 3, mood = ["calm", "wild"], word = { choices = ["a", 2] } }\n'
        'tracks.a = { min = "none", max = "$n", start = "-$n" }\n'
        "when.mood.wild.dice.sides = 8\n"
    )
    assert rules_from(source, "short").tracks["a"].start == -3
    assert faults(source) == []


@pytest.mark.parametrize(
    "line",
    [
        "dice.side = 6",
        "dice.sides = 1",
        'dice.sides = "goal"',
        'dice.sides = "none"',
        "score.purple-pair = {}",
        "bands = [{ from = 2 }]",
        'lookup.range.far = "x"',
        "settings.n = [1]\nwhen.n.1.dise = {}",
    ],
)
def test_it_refuses_what_the_loader_does(line):
    with pytest.raises(RulesError):
        rules_from(HEAD + line, "wrong")
    assert faults(HEAD + line)
