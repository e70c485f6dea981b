"""Any rules file gives rules that can be shown and played, or a clear refusal."""

import copy
import tomllib
from contextlib import suppress
from pathlib import Path
from random import Random

import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from splitdice.engine.state import GM
from splitdice.errors import SplitdiceError
from splitdice.games.catalogue import GAME_IDS, builtin_source, game_for, rules_from
from splitdice.reports.journal import journal_markdown
from splitdice.reports.manual import manual_page
from splitdice.rulebook.files import decoded
from splitdice.table.table import Table
from splitdice.table.view import view_of
from tests import house
from tests.games.random_play import random_answer

DOCUMENTS = {game: tomllib.loads(builtin_source(game)) | {"manual": {}} for game in GAME_IDS}
DOCUMENTS |= {name: tomllib.loads(source) for name, source in house.ALL.items()}
DOCUMENTS["format 1"] = tomllib.loads(
    (Path(__file__).parents[1] / "released/format-1/rules.toml").read_text("utf-8")
)
WORDS = [
    "",
    "$goal",
    "-$goal",
    "$",
    "none",
    "red",
    "blue",
    "tie",
    "lesson",
    "cut",
    "7",
    "a+b",
    "sum(all)",
    "rerolls - 9",
]
VALUES = st.recursive(
    st.integers(-3, 13) | st.integers() | st.booleans() | st.floats() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=3,
)


def places(node):
    for key in range(len(node)) if isinstance(node, list) else node:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def play_or_refuse(text):
    try:
        rules = rules_from(text, "fuzzed")
    except SplitdiceError as error:
        assert "fuzzed" in str(error)
        return
    assert manual_page(rules)
    chance = Random(0)
    table = Table.in_memory(
        rules, ["Ann", "Bo", "Cy"][: max(2, game_for(rules).min_players)], chance
    )
    for _ in range(25):
        prompts = [prompt for prompt in table.story.position.prompts if not prompt.barred]
        if prompts:
            with suppress(SplitdiceError):
                table.submit(random_answer(chance.choice(prompts), chance))
        view_of(table.story, chance.choice([GM, 1, 2]))
    assert journal_markdown(table.story)


@settings(max_examples=500)
@given(st.sampled_from(GAME_IDS), st.data())
def test_a_changed_or_missing_value(game, data):
    document = copy.deepcopy(DOCUMENTS[game])
    node, key = data.draw(st.sampled_from(list(places(document))))
    if data.draw(st.booleans()):
        del node[key]
    else:
        node[key] = data.draw(VALUES)
    play_or_refuse(tomlkit.dumps(document))


@settings(max_examples=100)
@given(st.sampled_from(GAME_IDS), st.sampled_from(GAME_IDS))
def test_one_games_flow_on_anothers_rules(game, other):
    play_or_refuse(tomlkit.dumps(DOCUMENTS[game] | {"flow": DOCUMENTS[other].get("flow", "split")}))


@given(st.integers(0, 900), st.integers(0, 20), st.binary(max_size=12))
def test_damaged_bytes(start, cut, noise):
    data = builtin_source("classic").encode()
    try:
        text = decoded(data[:start] + noise + data[start + cut :], "fuzzed")
    except SplitdiceError as error:
        assert "UTF-8" in str(error)
    else:
        play_or_refuse(text)
