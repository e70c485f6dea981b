from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitdice.errors import IllegalMoveError, LimitError, UnreadableError
from splitdice.games.stakes.attempt import Attempt, Outcome, bare_outcomes
from splitdice.games.stakes.ladder import brief_chance, ladder
from splitdice.games.stakes.odds import odds, total_weights
from splitdice.games.stakes.targets import Target, read_target


def bare(text, **changes):
    return Attempt(bare_outcomes(text.split()), **changes)


def fractions(*texts):
    return [Fraction(text) for text in texts]


@pytest.mark.parametrize("written", ["8-", "8−", "8–", "8—", "8‑", " 8 - ", "８－", "08-"])
def test_any_dash_makes_a_bad_target(written):
    assert read_target(written) == Target("bad", 8)


@pytest.mark.parametrize("written", ["", "7", "+7", "7+-", "seven+", "7.5+", "9" * 5000 + "+"])
def test_what_is_no_target(written):
    with pytest.raises(UnreadableError, match="like 7"):
        read_target(written)


def test_a_target_must_suit_its_side_and_stay_near_the_ladder():
    assert read_target("10", "bad") == Target("bad", 10)
    with pytest.raises(UnreadableError, match="Write 10-"):
        read_target("10+", "bad")
    with pytest.raises(LimitError, match="-99 to 99"):
        read_target("100+")


@pytest.mark.parametrize(
    ("tone", "targets"), [("standard", "7+ 6- 3-"), ("grim", "7+ 7- 3-"), ("horror", "8+ 7- 3-")]
)
def test_tones_start_all_but_wandering_targets(tone, targets):
    outcomes = Outcome("a", "good"), Outcome("b", "bad"), Outcome("c", "bad", wandering=True)
    assert Attempt(outcomes, tone=tone).spelled == targets


@pytest.mark.parametrize(
    ("approach", "targets"), [("careful", "8+ 5-"), ("neutral", "7+ 6-"), ("reckless", "6+ 7-")]
)
def test_approaches(approach, targets):
    assert bare("7+ 6-", approach=approach).spelled == targets


def test_the_hack_with_the_logs():
    chances = odds(bare("5+ 8- 10-"))
    assert list(chances) == [(1, 2), (0, 1, 2), (0, 2), (0,)]
    assert list(chances.values()) == fractions("1/6", "5/9", "7/36", "1/12")


def test_equal_targets_are_separate_outcomes():
    assert odds(bare("8- 8-")) == {(0, 1): Fraction(13, 18), (): Fraction(5, 18)}


def test_targets_off_the_ladder_are_certain_or_impossible():
    pawns = ladder(bare("1+ 13+ 1- 14-")).pawns
    assert [(pawn.target, pawn.chance) for pawn in pawns] == [
        (1, "certain"),
        (13, "impossible"),
        (1, "impossible"),
        (14, "certain"),
    ]


def test_escalation():
    chances = odds(bare("9+ 3-").escalated())
    assert list(chances.values()) == fractions("6582907/17006112", "10423205/17006112")


def test_escalation_always_comes_to_an_end():
    assert odds(bare("13+ -99-").escalated()) == {(1,): 1}
    assert odds(bare("13+"), retry=True) == {(): 1}
    assert odds(bare("12+"), retry=True) == {(0,): 1}


@pytest.mark.parametrize("dice", [2, 3, 4, 5])
def test_totals_match_a_count_of_every_roll(dice):
    rolls = product(range(1, 7), repeat=dice)
    assert total_weights(dice) == Counter(sum(sorted(roll)[-2:]) for roll in rolls)


def brute_force(outcomes, retries=0):
    found, nothing = Counter(), 0
    for total in map(sum, product(range(1, 7), repeat=2)):
        happen = tuple(
            place
            for place, one in enumerate(outcomes)
            if (
                total >= one.start
                if one.side == "good"
                else total <= one.start + retries * one.wandering
            )
        )
        if happen or not any(one.wandering for one in outcomes):
            found[happen] += Fraction(1, 36)
        else:
            nothing += Fraction(1, 36)
    for happen, chance in brute_force(outcomes, retries + 1).items() if nothing else ():
        found[happen] += nothing * chance
    return found


@given(st.lists(st.tuples(st.sampled_from("+-w"), st.integers(-1, 14)), min_size=1, max_size=5))
def test_odds_match_brute_force(written):
    outcomes = tuple(
        Outcome(str(n), "good" if kind == "+" else "bad", start, kind == "w")
        for n, (kind, start) in enumerate(written)
    )
    assert odds(Attempt(outcomes)) == brute_force(outcomes)


def test_the_ladder_compares_the_approaches():
    table = ladder(bare("6+ 7-", approach="reckless")).odds
    assert table.columns == ("What happens", "Careful", "Neutral", "Reckless (now)")
    assert table.rows == (
        ("Targets", "7+ 6-", "6+ 7-", "5+ 8-"),
        ("Bad only", "41.7% (5/12)", "27.8% (5/18)", "16.7% (1/6)"),
        ("Good + Bad", "-", "30.6% (11/36)", "55.6% (5/9)"),
        ("Good only", "58.3% (7/12)", "41.7% (5/12)", "27.8% (5/18)"),
    )


def test_the_ladder_says_what_it_assumes():
    title = ladder(bare("9+ 3-").escalated(), 4).odds.title
    assert title == "Odds, keeping the highest total, retrying until something happens"


def test_rounding_never_looks_certain():
    slim = Fraction(1, 10**6)
    assert (brief_chance(slim), brief_chance(1 - slim)) == ("<0.1%", ">99.9%")


def test_outcomes_must_be_told_apart():
    with pytest.raises(IllegalMoveError, match="Rename one"):
        Attempt((Outcome("Hurt", "bad"), Outcome("HURT", "bad")))
    with pytest.raises(LimitError, match="limit is 50"):
        bare("7+ " * 51)
