from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitdice.dice.die import generator, spelled
from splitdice.dice.pool import Pool, split_pool
from splitdice.dice.typed import example_roll, read_roll
from splitdice.errors import SplitdiceError

SPLIT = split_pool(2, 2)


@pytest.mark.parametrize(
    "typed",
    [
        "B2 B3 R3 R5",
        "r5, b2, R3, b3",
        "b2b3r3r5",
        "blue 2 3 red 3 5",
        "Red: 5, 3. Blue: 3 and 2.",
        "B2 B3 R3 R5.",
        "b2.b3.r3.r5",
        "B2+B3 / R3+R5",
        "b2-b3-r3-r5",
        "blue 2-3 red 3-5",
        "\tb 2  b 3\u00a0r 3 r 5 ",
        "Ｂ２ Ｂ３ Ｒ３ Ｒ５。",
    ],
)
def test_dice_are_read_as_people_type_them(typed):
    assert spelled(read_roll(typed, SPLIT)) == "B2 B3 R3 R5"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("B2 B3 R3 R7", "faces 1 to 6, not 7"),
        ("B0 B3 R3 R5", "not 0"),
        ("B23 R35", "not 23"),
        ("B2 B3 R3", "2 blue and 1 red"),
        ("B2 B3 B3 R5", "3 blue and 1 red"),
        ("G2 B3 R3 R5", '"g" is not a colour'),
        ("2 3 3 5", "Put a colour before each face"),
        ("2 blue 3 blue 3 red 5 red", "No face follows red"),
        ("B2 -3 R3 R5", '"-3" is not the face'),
        ("B2 B3 R3 R-5", '"-5" is not the face'),
        ("B2.3 R3.5", '"2.3" is not the face'),
        ("blue red 1 2 3 4", "No face follows blue"),
        ("...", "no dice"),
        ("B1 " * 201, "at most 200"),
        ("B" + "9" * 5000, "at most 200"),
    ],
)
def test_nothing_is_guessed(typed, cause):
    with pytest.raises(SplitdiceError, match=cause):
        read_roll(typed, SPLIT)


def test_plain_dice_take_bare_faces():
    assert spelled(read_roll("5, 2", split_pool(plain=2))) == "2 5"


@given(st.integers(0, 100), st.integers(1, 100), st.integers(2, 100), st.integers())
def test_any_roll_reads_back(blue, red, sides, seed):
    pool = split_pool(blue, red, sides=sides)
    dice = pool.roll(generator(seed))
    assert read_roll(spelled(dice), pool) == dice


@given(st.integers(0, 4), st.integers(1, 4), st.integers(2, 100))
def test_the_example_in_messages_is_a_real_roll(blue, red, sides):
    pool = split_pool(blue, red, sides=sides)
    assert len(read_roll(example_roll(pool), pool)) == pool.size


@given(st.text() | st.text("bBrR0123456789 .,-²٣"))
def test_any_text_is_a_roll_or_a_refusal(typed):
    with suppress(SplitdiceError):
        dice = read_roll(typed, SPLIT)
        assert [die.colour for die in dice] == ["blue", "blue", "red", "red"]


def test_beside_plain_dice_a_letter_marks_one_die():
    pool = Pool((*split_pool(1, 2).groups, *split_pool(plain=1).groups))
    for typed in ("B1 R5 R6 3", "3 blue 1 red 5 6", "b1 plain 3 r5 r6"):
        assert spelled(read_roll(typed, pool)) == "B1 plain 3 R5 R6"
