import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from splitdice.dice.die import generator, spelled
from splitdice.dice.typed import read_roll
from splitdice.errors import SplitdiceError
from splitdice.mechanics.resolve import resolve, situation
from splitdice.rulebook.shorthand import notation_rules


def best_total(notation, faces):
    now = situation(notation_rules(notation))
    return max(one.reading.total for one in resolve(now, read_roll(faces, now.pool)))


@pytest.mark.parametrize(
    ("notation", "faces", "total"),
    [
        ("d20", "17", 17),
        ("2d6+1", "3 4", 8),
        ("1+1d6", "6", 7),
        ("3d6 \u2212 2", "1 2 3", 4),
        ("2d6+1d8", "d6 1 2 d8 8", 11),
        ("1d20 - 1d4", "d20 10 d4 3", 7),
        ("4D6KH3", "6 5 1 3", 14),
        ("2d20kl1+10", "19 2", 12),
        ("2d6kh1+2d6kl1", "d6 2 5 d6b 3 4", 8),
        ("4dF", "+ - - 0", -1),
        ("4dF+2", "1 -1 1 1", 4),
        ("d%", "100", 100),
        ("4k2", "1 6 2 5", 11),
        ("2B2Rk2", "B1 B6 R2 R5", 11),
        ("1 red and 2 blue dice, d8", "B8 B1 R2", 11),
    ],
)
def test_what_a_pool_comes_to(notation, faces, total):
    assert best_total(notation, faces) == total


@pytest.mark.parametrize(
    ("notation", "cause"),
    [
        ("2d6+", "stops too soon"),
        ("2d6 1", '"1" cannot be read'),
        ("2d6*2", r'"\*2" cannot be read'),
        ("4d6dl1", '"dl1" cannot be read'),
        ("2d6kh3", "keeps 3"),
        ("2B2Rkh2", "write k2"),
        ("3+4", "no dice"),
        ("201d6", "at most 200"),
        ("d101", "2 to 100 sides"),
    ],
)
def test_every_character_is_read_or_refused(notation, cause):
    with pytest.raises(SplitdiceError, match=cause):
        notation_rules(notation)


@settings(max_examples=500)
@given(st.text(max_size=12) | st.text("0123dkhlfBR%+- ,", max_size=10))
def test_any_text_is_a_pool_that_reads_back_or_a_refusal(text):
    try:
        pool = situation(notation_rules(text)).pool
    except SplitdiceError as error:
        assert str(error).endswith(".")
    else:
        dice = pool.roll(generator(1))
        assert read_roll(spelled(dice), pool) == dice


@given(st.lists(st.from_regex(r"[+-][1-9](d[2-9])?", fullmatch=True), max_size=4))
def test_a_sum_is_added_up_as_written(terms):
    notation = "1d6" + "".join(terms)
    now = situation(notation_rules(notation))
    lowest = tuple(sorted(die._replace(face=1) for die in now.pool.roll(generator(1))))
    assert now.read(lowest, lowest).total == 1 + sum(int(re.sub("d.", "", t)) for t in terms)
