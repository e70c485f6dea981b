from itertools import permutations
from pathlib import Path

import pytest
from msgspec.structs import replace

from splitdice import load_game
from splitdice.errors import LimitError, NotFoundError, RulesError, UnreadableError
from splitdice.games.catalogue import load_rules, rules_from
from splitdice.rulebook.expressions.tree import ONE

EXAMPLES = Path(__file__).parents[2] / "examples"
SUITORS = (EXAMPLES / "two-suitors.toml").read_text()


def meaning_of(rules):
    return replace(rules, source="", id="")


def edited(old, new):
    assert old in SUITORS
    return SUITORS.replace(old, new, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_load_however_they_were_saved(tmp_path, encoding, line_end):
    text = edited("The poet", "Le poète 詩")
    (tmp_path / "a.toml").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert load_rules(tmp_path / "a.toml") == rules_from(text, "a")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("max = 8", 'max = "8"'),
        ("max = 8", "max = 8.0"),
        ("max = 8", "MAX = 8"),
        ("format = 1", 'Format = "1"'),
        ("at_max", "at-max"),
        ("red-pair", "Red_Pair"),
        ("[score]", "[Score]"),
        ('colour = "red"', 'colour = " RED "'),
        ("success = true", 'success = "True"'),
        ("{ poet = 2 }", "{ Poet = 2 }"),
        ("poet = -1", 'poet = "−1"'),
    ],
)
def test_harmless_spellings_mean_the_same(old, new):
    assert meaning_of(rules_from(edited(old, new), "a")) == meaning_of(rules_from(SUITORS, "a"))


@pytest.mark.parametrize(
    ("old", "new", "key", "fix"),
    [
        ("at_max", "at_mx", "tracks.poet.at_mx", 'Did you mean "at_max"'),
        ("[score]", "[scores]", "scores", 'Did you mean "score"'),
        ("{ poet = 2 }", "{ poit = 2 }", "score.red-pair.poit", 'Did you mean "poet"'),
        ("red-pair", "red-pear", "score.red-pear", 'Did you mean "red-pair"'),
        ('at_max = "eloped"', 'at_max = "elopd"', "tracks.poet.at_max", 'Did you mean "eloped"'),
        ("max = 8", 'max = "$gaol"', "tracks.poet.max", "no setting"),
        ("max = 8", "max = 8.5", "tracks.poet.max", "whole number"),
        ("max = 8", "max = true", "tracks.poet.max", "whole number"),
        ("max = 8", "max = 0", "tracks.poet.max", "above min"),
        ("max = 8", "max = 100001", "tracks.poet.max", "past the limit"),
        ("max = 8", "", "tracks.poet.max", "missing"),
        ("start = 1", "start = 7", "tracks.heir.start", "above max"),
        ("start = 1", "start = 6", "tracks.heir.start", "begin on the ending"),
        ('"wed"', '"wed+rich"', "tracks.heir.at_max", "plus"),
        ("from = 8", "from = 7", "bands[2]", "both hold 7"),
        ("to = 7", "to = 1", "bands[1]", "Swap"),
        ("format = 1", "", "format", "Start with format = 2"),
        ("format = 1", "format = 3", "format", "Upgrade"),
        ('title = "Two Suitors"', "", "title", "missing"),
        ('"Two Suitors"', '"Two\\u001b[2J"', "title", "control character"),
        ("[{ poet = 1 }, { heir = 1 }]", "[]", "score.tie", "empty"),
        ("[forces]", "[dice]\nsides = 101\n[forces]", "dice.sides", "2 to 100"),
        ("[forces]", "[dice]\nred = 101\nblue = 100\n[forces]", "dice", "limit is 200"),
        ("[forces]", "[dice]\nred = 1\nblue = 0\n[forces]", "dice", "Roll more"),
        ("[forces]", "[dice]\nkeep = 3\n[forces]", "score", "per_die"),
        ("[forces]", 'flow = "splat"\n[forces]', "flow", 'Did you mean "split"'),
        ("[forces]", "[when.mood.dark]\n[forces]", "when.mood", "no setting"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(old, new, key, fix):
    with pytest.raises(RulesError) as caught:
        rules_from(edited(old, new), "mine", origin="mine.toml")
    assert str(caught.value).startswith(f"mine.toml: {key}: ")
    assert fix in caught.value.problem


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Two Suitors"', "“Two Suitors”", "line 3: .*curly quotes"),
        ('"Two Suitors"', "Two Suitors", "line 3: .*without quotes"),
        ("poet = -1", "poet = –1", "long dash"),
        ("max = 8", "max\u00a0= 8", "non-breaking space"),
        ("= true", "= True", "lower case"),
        ("# Two tracks", "```toml\n#", "line 1: .*code fence"),
    ],
)
def test_a_word_processors_marks_are_named(old, new, cause):
    with pytest.raises(RulesError, match=cause):
        rules_from(edited(old, new), "mine")


def test_an_old_windows_encoding_is_named(tmp_path):
    (tmp_path / "a.toml").write_bytes(edited("The poet", "Le poète").encode("cp1252"))
    with pytest.raises(UnreadableError, match=r"line 7 .* Save the file as UTF-8"):
        load_rules(tmp_path / "a.toml")


def test_files_that_cannot_be_rules(tmp_path):
    (tmp_path / "big.toml").write_text("#" * 200_000)
    with pytest.raises(LimitError, match="128 KB"):
        load_rules(tmp_path / "big.toml")
    with pytest.raises(NotFoundError, match="no file"):
        load_rules("nowhere.toml")
    with pytest.raises(UnreadableError, match="cannot be read"):
        load_rules(tmp_path)


def with_tracks(count):
    tracks = "".join(f"[tracks.t{n}]\nmax = 1000\n" for n in range(count))
    return f'format = 1\ntitle = "T"\n[dice]\nred = 100\nblue = 100\nsides = 100\n{tracks}'


def test_the_stated_limits_are_usable_and_firm():
    assert len(rules_from(with_tracks(20), "a").tracks) == 20
    with pytest.raises(RulesError, match="21 tracks, and the limit is 20"):
        rules_from(with_tracks(21), "a")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"gaol": "3"}, 'Did you mean "goal"'),
        ({"goal": "0"}, "from 1 to"),
        ({"goal": "ten"}, "whole number"),
        ({"seven": "maybe"}, "edge, success or failure"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(RulesError, match=cause):
        load_rules("classic", settings)


@pytest.mark.parametrize(
    ("seven", "band", "success"),
    [("edge", "edge", False), ("success", "success", True), ("FAILURE", "failure", False)],
)
def test_the_setting_seven(seven, band, success):
    keep = load_game("classic", {"seven": seven}).roll("B2 B3 R3 R5").keep("B2 R5")
    assert (keep.band, keep.success) == (band, success)


def test_settings_reach_numbers_and_variants():
    text = """format = 1
        title = "T"
        settings = { goal = 5, mood = ["calm", "wild"] }
        tracks.t = { min = "-$goal", max = "$goal" }
        score.tie = { t = 1 }
        when.mood.wild.score.tie = {}
        bands = [{ name = "low" }, { name = "high", from = "$goal" }]"""
    calm, wild = rules_from(text, "a"), rules_from(text, "a", {"mood": "wild", "goal": 9})
    assert (calm.tracks["t"].min, wild.tracks["t"].max) == (-5, 9)
    assert [rules.move().effects[0].ways for rules in (calm, wild)] == [((("t", ONE),),), ((),)]
    assert [rules.move().bands[0].high.fixed for rules in (calm, wild)] == [4, 8]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.name)
def test_the_examples_load(path):
    assert load_rules(path).tracks


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_format_1_takes_its_bands_in_any_order(order):
    bands = [
        '{ name = "a", to = 6 }',
        '{ name = "b", from = 7, to = 9 }',
        '{ name = "c", from = 10 }',
    ]
    roll = load_game(
        f'format = 1\ntitle = "T"\nbands = [{", ".join(bands[n] for n in order)}]'
    ).roll
    keeps = roll("B1 B3 R5 R6").options
    assert {keep.total: keep.band for keep in keeps} == {
        4: "a",
        6: "a",
        7: "b",
        8: "b",
        9: "b",
        11: "c",
    }


def test_an_empty_table_of_format_1_scores_nothing():
    game = load_game('format = 1\ntitle = "T"\n[per_pip.blue]')
    assert game.roll("B1 B3 R5 R6").options[0].effects == ({},)


def test_a_face_that_can_be_too_low_is_told_to_take_a_min():
    source = """format = 2
title = "Debt"
tracks.debt = { min = "none", max = 3 }
moves.roll.dice.d = { faces = ["debt", 1] }
"""
    with pytest.raises(RulesError, match=r"-100,000. .* a min, or write max\(debt, -100000\)"):
        rules_from(source, "debt")
