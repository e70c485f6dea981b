import re
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import splitdice
from splitdice.dice.notation.grammar import is_notation, read_formula
from splitdice.dice.notation.odds import unfollowed, weights_of
from splitdice.dice.notation.rolling import replay, roll
from splitdice.errors import LimitError, SplitdiceError


@pytest.mark.parametrize(
    ("notation", "faces", "told"),
    [
        ("d20", "17", "17 (17)"),
        ("5", None, "5"),
        ("0d8+3", None, "3"),
        ("1+1d6", "6", "7 (6)"),
        ("3d6 \u2212 2", "1 2 3", "4 (1 2 3)"),
        ("２Ｄ６", "1 2", "3 (1 2)"),
        ("1d8 + -2", "5", "3 (5)"),
        ("(1d8+2)*2", "5", "14 (5)"),
        ("4d6 / 2", "1 1 1 4", "3 (1 1 1 4)"),
        ("ceil(3d6/2)", "1 2 4", "4 (1 2 4)"),
        ("max(1, d4-3)", "2", "1 (2)"),
        ("3d6x10", "1 2 4", "70 (1 2 4)"),
        ("(1+1)d(2*3)", "1 6", "7 (1 6)"),
        ("2d6+1d8[fire]", "d8 8 d6 1 2", "11 (2d6: 1, 2; 1d8[fire]: 8)"),
        ("1d20 - 1d4", "10 3", "7 (1d20: 10; 1d4: 3)"),
        ("4D6KH3", "6 5 1 3", "14 (6, 5, 1 dropped, 3)"),
        ("4d6k3", "6 5 1 3", "14 (6, 5, 1 dropped, 3)"),
        ("4d6 dl1", "6 5 1 3", "14 (6, 5, 1 dropped, 3)"),
        ("4d6d1sd", "1 5 6 3", "14 (6, 5, 3, 1 dropped)"),
        ("5d6dh2", "6 5 1 3 2", "6 (6 dropped, 5 dropped, 1, 3, 2)"),
        ("3d6dl1dh1", "6 1 3", "3 (6 dropped, 1 dropped, 3)"),
        ("3d6k>=3", "6 1 3", "9 (6, 1 dropped, 3)"),
        ("2d20kh + 5", "4 9", "14 (4 dropped, 9)"),
        ("2d6kh1+2d6kl1", "d6 2 5 d6b 3 4", "8 (2d6kh1: 2 dropped, 5; 2d6kl1: 3, 4 dropped)"),
        ("d4+d20 adv", "1 4 9", "10 (d4: 1; d20: 4 dropped, 9)"),
        ("d20 adv +5", "4 9", "14 (4 dropped, 9)"),
        ("d20 dis-1", "4 9", "3 (4, 9 dropped)"),
        ("(d20+1 adv + 2)*2", "4 9", "24 (4 dropped, 9)"),
        ("d20 adv >= 9", "4 9", "1 (4 dropped, 9)"),
        ("d20+1 with disadvantage", "4 9", "5 (4, 9 dropped)"),
        ("2d6!", "6 6 1 2", "15 (6 exploded, 6 exploded, 1, 2)"),
        ("2d6e6", "6+3 2", "11 (6 exploded, 3, 2)"),
        ("2d6!kh1", "9 5", "6 (6 exploded, 3 dropped, 5 dropped)"),
        ("2d6!!kh1", "9 5", "9 (6 exploded, 3 counted as 9, 5 dropped)"),
        ("d6!p", "6 3", "8 (6 exploded, 3 counted as 2)"),
        ("d6xo", "6 6", "12 (6 exploded, 6)"),
        ("2d6ro1", "1 1 4", "5 (1 rerolled, 1, 4)"),
        ("1d10rr<=2", "1 2 0", "10 (1 rerolled, 2 rerolled, 10)"),
        ("2d6mi2ma5", "1 6", "7 (1 counted as 2, 6 counted as 5)"),
        ("4d10>=7f1", "7 0 1 4", "1 (7 success, 10 success, 1 failure, 4)"),
        ("{2d6!!}>=8", "6 2 5", "1 (6 exploded, 2 counted as 8 success, 5)"),
        ("d20+5>=15", "10", "1 (10)"),
        ("d20+d4>=15", "12 3", "1 (d20: 12; d4: 3)"),
        ("d20>=10+5", "12", "0 (12)"),
        ("d10>=7f1", "1", "-1 (1 failure)"),
        ("2d6>2d4", "3 4 1 2", "1 (2d6: 3, 4; 2d4: 1, 2)"),
        ("d20>d12", "3 4", "0 (d20: 3; d12: 4)"),
        ("{d8!,d6!}kh1", "5 6 1", "7 (d8!: 5 dropped; d6!: 6 exploded, 1)"),
        ("2x d6+1", "3 4", "4 (3); 5 (4)"),
        ("4dF+2", "+ - - 0", "1 (1 -1 -1 0)"),
        ("d66", "3 5", "35 (35)"),
        ("d66+d666", "35 1 2 3", "158 (d66: 35; d666: 123)"),
        ("d%", "70 0", "70 (70)"),
        ("d%", "00", "100 (100)"),
        ("d100", "00 0", "100 (100)"),
        ("d%+d6", "00 5 2", "7 (d%: 5; d6: 2)"),
        ("2d%", "70 5", "75 (70 5)"),
        ("4k2+1", "1 6 2 5", "12 (1 dropped, 6, 2 dropped, 5)"),
        ("2B2Rk2", "R2 R5 B1 B6", "11 (B1 dropped, B6, R2 dropped, R5)"),
        ("1B1Rro1", "B1 B2 R5", "7 (B1 rerolled, B2, R5)"),
        ("1 red and 2 blue dice, d8", "B8 B1 R2", "11 (B8 B1 R2)"),
    ],
)
def test_what_real_dice_come_to(notation, faces, told):
    assert str(splitdice.roll(notation, faces)) == told


@pytest.mark.parametrize(
    ("notation", "comment"),
    [
        ("1d8[fire] # the troll + 2d6", "the troll + 2d6"),
        ("1d20+5 Roll for the door", "Roll for the door"),
        ("1d20+5 damage", "damage"),
        ("2d6 keep watch", "keep watch"),
        ("d20+2 Riposte", "Riposte"),
        ("d20+2 bluff", "bluff"),
        ("d20 adv Élan", "Élan"),
    ],
)
def test_words_after_the_dice_are_a_comment(notation, comment):
    assert read_formula(notation).comment == comment


@pytest.mark.parametrize(
    ("notation", "cause"),
    [
        ("d6²", '"²" (character 3)'),
        ("2d20k-1", '"k-1" (character 5)'),
        ("2d20+5kh1", '"5kh1" (character 6)'),
        ("5kh1+2d20", "need a size"),
        ("1d20+2r", '"2r" (character 6)'),
        ("d20+2 red dragon", "put # before a comment"),
        ("2d6+", "stops too soon"),
        ("(2d6", "A ) is due"),
        ("2d6 1", '"1" (character 5)'),
        ("2d6 d8", '"d8" (character 5)'),
        ("1d8 slashing + 2d6 fire", '"+ 2d6 fire"'),
        ("4d6 drop lowest", "more of the roll"),
        ("d20 attack adv", '"adv"'),
        ("2d6 adv", "one die"),
        ("d20 adv +5 adv", "one die"),
        ("d20>=10 adv +5", "one die"),
        ("d20+5 adv *2", '"*2"'),
        ("2d6kh3", "keeps 3"),
        ("2d6dl2", "drops 2"),
        ("2B2Rkh2", "write k2"),
        ("2d6>=7", "(2d6)>=7"),
        ("1d10x10", "*10 to multiply, or !10 to explode"),
        ("5d6!!>8", "no such face"),
        ("8d10f1", "what succeeds first"),
        ("d6*1.5", "whole numbers"),
        ("(d4)d6", "fixed number"),
        ("d6rr<=6", "never end"),
        ("d2rr1!", "never end"),
        ("d6/0", "divide by 0"),
        ("201d6", "at most 200"),
        ("20x 100d6", "600 at most"),
        ("200d100rr<100", "more than 600 throws"),
        ("d1001", "1 to 1,000 sides"),
        ("d6*99999*99999*99999", "at most"),
        ("(" * 40 + "d6" + ")" * 40, "30 deep"),
    ],
)
def test_a_refusal_points_at_the_place(notation, cause):
    with pytest.raises(SplitdiceError, match=re.escape(cause)):
        splitdice.roll(notation, seed=1)


@pytest.mark.parametrize(
    ("notation", "faces", "cause"),
    [
        ("2d6", "3", "lacks a d6"),
        ("d6!", "6", "lacks a d6"),
        ("2d6", "3 4 5", "no use for the last 5"),
        ("d6", "0", "0 cannot be rolled on a d6"),
        ("d66", "17", "17 cannot be rolled"),
        ("d%", "75 3", "no use for the last 3"),
    ],
)
def test_real_dice_that_do_not_fit_are_refused(notation, faces, cause):
    with pytest.raises(SplitdiceError, match=cause):
        splitdice.roll(notation, faces)


@pytest.mark.parametrize(
    ("notation", "note"),
    [
        ("4d6k3", '"k3" keeps the highest 3 dice'),
        ("2d6r1", "until the die passes"),
        ("3d6>4", "leaves out 4 itself"),
        ("8d10>=7", "as a success"),
        ("d20+1>=7", "compares the total"),
        ("4d6kh3ro1", "in this order: rerolls and keeping"),
        ("d6/2*2", "rounds down"),
    ],
)
def test_the_answer_says_how_it_read_what_rollers_differ_on(notation, note):
    assert note in " ".join(splitdice.roll(notation).notes)
    assert note in " ".join(splitdice.odds(notation).read_as)


def test_what_all_rollers_agree_on_needs_no_note():
    assert not read_formula("4d6kh3 + 2d6ro1 + 3d6! * 2").notes


def test_dice_are_told_from_games_and_files():
    assert all(map(is_notation, ["4d6 / 2", "4d6/d4", "(d8+2)*2", "{d8,d6}kh1", "floor(d6/2)"]))
    assert not any(map(is_notation, ["dice-pool", "2d6.toml", "2024/rules", "maximum", "./d6"]))


@settings(max_examples=600)
@given(st.text(max_size=12) | st.text("01236dddkhlfBR%+-*/!ex<>=(){},# ", max_size=10))
def test_any_text_is_a_roll_that_replays_or_a_refusal(text):
    try:
        formula = read_formula(text)
        rolled = roll(formula, Random(1))
    except SplitdiceError as error:
        assert str(error).endswith(".")
    else:
        assert replay(formula, rolled.thrown) == rolled


def test_explosions_are_followed_until_next_to_nothing_is_lost():
    odds = splitdice.odds("d6!")
    assert [odds.total[n] for n in (5, 7, 13)] == [Fraction(1, 6**n) for n in (1, 2, 3)]
    assert 0 < unfollowed(read_formula("200d6! ")) < 1e-12
    assert "a chance of 0.006." in splitdice.odds("d20!>=2").read_as[-1]


@pytest.mark.parametrize("notation", ["200d1000", "100d100!kh50", "d1000*d1000*d1000"])
def test_odds_past_the_budget_are_refused(notation):
    with pytest.raises(LimitError, match="to weigh"):
        weights_of(read_formula(notation))


@pytest.mark.parametrize(
    "pool", ["2d6ro1", "3d6!!kh2", "5d6dl1dh1", "8d10>=7f1", "(1d8+2)*2", "d66-d4mi2", "2d6!"]
)
def test_a_move_weighs_a_pool_as_the_notation_does(pool):
    assert splitdice.odds("classic", pool=pool).mean == splitdice.odds(pool).mean


def test_bare_dice_oppose_each_other_as_they_are_written():
    assert splitdice.odds("2d20kh1+5", against="d20").opposed.margin[24] == Fraction(39, 8000)
    assert splitdice.odds("d20", against="15").opposed.win == Fraction(1, 4)


def test_a_pool_is_one_roll():
    with pytest.raises(SplitdiceError, match="several rolls"):
        splitdice.odds("classic", pool="2x 3d6")


def test_a_moves_real_dice_are_typed_as_marked():
    move = "moves.go = { dice.a = { sides = 10 }, dice.b = { sides = 100 } }"
    game = splitdice.load_game(f'format = 2\ntitle = "T"\n{move}')
    totals = [game.roll(dice).options[0].total for dice in ("a 0 b 00", "a 1 b 70 0", "b 00 3 a 2")]
    assert totals == [110, 71, 5]


def test_a_lone_number_is_a_count_of_the_games_dice():
    assert splitdice.odds("classic", pool="5").total == splitdice.odds("5d6kh2").total


def test_dice_that_give_only_a_total_cannot_be_read_one_by_one():
    assert splitdice.odds("2d10>=6", of="total >= 1").of[1] == Fraction(3, 4)
    with pytest.raises(SplitdiceError, match="only a total"):
        splitdice.odds("8d10>=7", of="count(all, 10)")
    with pytest.raises(SplitdiceError, match="only a total"):
        splitdice.odds("dice-pool", pool="8d10>=7")
