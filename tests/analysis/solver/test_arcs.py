from fractions import Fraction

import pytest

from splitdice.errors import IllegalMoveError, LimitError, NotFoundError
from splitdice.games.catalogue import load_rules
from tests.analysis.house_rules import current, house, pledge, uphill, wager
from tests.analysis.solver.asking import arc, best

MACHINE = "fight-the-machine"


def test_a_race_exactly():
    story = arc(load_rules(MACHINE), "total,blue", exact=True)
    whole = 6523848495102991096749808302169498208874528768
    assert story.endings == {
        "blue": Fraction(4120462726302515884186445160184662194664081893, whole),
        "red": Fraction(4 * 568260641279361985922831038026210550098021875, whole),
        "blue+red": Fraction(130343203683027268872038989879993813818359375, whole),
    }
    assert story.rolls == Fraction(
        53683136195830414286481151200969447200945465, 5033833715357246216627938504760415284625408
    )
    assert (story.never, story.strategy, story.method) == (0, "total,blue", "solved")


@pytest.mark.parametrize("steps", [(2, 3), (4, 6), (1, 90_000)])
def test_uneven_steps_are_swept_exactly(steps):
    rules = house(
        'tracks.a = { max = 23, at_max = "a" }',
        'tracks.b = { start = 17, at_min = "b", stages = { at = [0, 20], floor = true } }',
        f"score.red-high.a = {steps[0]}",
        f"score.blue-high.b = -{steps[1]}",
        "score.tie = { a = 6, b = -6 }",
    )
    exact, rounded = arc(rules, exact=True), arc(rules)
    assert sum(exact.endings.values()) == 1
    assert rounded.endings == pytest.approx(exact.endings, rel=1e-12)
    assert rounded.rolls == pytest.approx(exact.rolls, rel=1e-12)


def test_a_two_way_track_exactly():
    story = arc(current(), exact=True)
    whole = 4023121175085674003144687181425511246400123
    assert story.endings == {
        "ashore": Fraction(614484946381757981450981968312529067794686, whole),
        "drowned": Fraction(3408636228703916021693705213112982178605437, whole),
    }
    assert story.rolls == Fraction(35613805810438827315438168006009572026941440, whole)
    angst = arc(load_rules("mutant-angst"), exact=True)
    assert (angst.endings, angst.rolls) == ({"blue": Fraction(1, 2), "red": Fraction(1, 2)}, 75)


@pytest.mark.parametrize(
    ("rules", "strategy", "endings", "rolls"),
    [
        (
            load_rules(MACHINE),
            "total",
            {"blue": 0.4886659201351599, "red": 0.4886659201351599, "blue+red": 0.0226681597296802},
            10.808284290812828,
        ),
        (
            load_rules(MACHINE, {"goal": 30}),
            "total,blue",
            {"blue": 0.7343422549619643, "red": 0.2558609068419375, "blue+red": 0.0097968381960983},
            34.20353301142374,
        ),
        (
            load_rules("mutant-angst", {"mixed": "higher"}),
            "total",
            {"blue": 0.5, "red": 0.5},
            58.5478522170952,
        ),
        (
            pledge(),
            "success,blue",
            {"home": 0.9990744420052222, "knighted": 0.0009255579947778332},
            4.197964826935867,
        ),
    ],
)
def test_known_arcs(rules, strategy, endings, rolls):
    story = arc(rules, strategy)
    assert story.endings == pytest.approx(endings, rel=1e-11)
    assert story.rolls == pytest.approx(rolls, rel=1e-11)
    spans = story.lengths.spans
    assert sum(span.first * span.chance for span in spans) == pytest.approx(rolls, rel=1e-9)
    assert sum(span.chance for span in story.lengths.binned()) == pytest.approx(1, abs=0.002)


def test_a_prisoner_who_keeps_blue_never_breaks():
    story = arc(load_rules("the-village"), "blue")
    assert (story.endings, story.never, story.rolls, story.lengths.median) == ({}, 1, None, None)


def test_a_start_is_given_by_key_or_by_label():
    rules = load_rules(MACHINE)
    story = arc(rules, "red", {"DEFIANCE": 7, "blue": 3}, exact=True)
    assert (story.start, story.endings, story.rolls) == ({"red": 7, "blue": 3}, {"red": 1}, 2)
    with pytest.raises(IllegalMoveError, match="already reached"):
        arc(rules, start={"red": 10})
    with pytest.raises(IllegalMoveError, match="from 0 to 10"):
        arc(rules, start={"red": -1})
    with pytest.raises(NotFoundError, match='Did you mean "blue"'):
        arc(rules, start={"bleu": 1})


def test_tracks_that_end_nothing_add_no_states():
    idle = [f"tracks.t{n}.max = 1000" for n in range(10)]
    changes = ", ".join(f"t{n} = 1" for n in range(10))
    rules = house(
        *idle,
        'tracks.doom = { max = 6, at_max = "doom" }',
        'tracks.untouched = { max = 1000, at_max = "other" }',
        f"per_die.red = {{ doom = 1, {changes} }}",
    )
    assert arc(rules).states == best(rules, "shortest").states == 6


def test_a_floor_holds_a_falling_track_above_its_ending():
    rules = house(
        'tracks.hope = { start = 5, at_min = "despair", stages = { at = [2], floor = true } }',
        "per_die.red.hope = -1",
    )
    assert (arc(rules).never, best(rules, "shortest").value) == (1, None)
    assert arc(rules, start={"hope": 1}).endings == {"despair": 1}


def test_quantiles_count_a_share_that_is_met_exactly():
    coin = house(
        "dice = { red = 1, blue = 1, sides = 2 }",
        'tracks.fate = { max = 1, at_max = "end" }',
        "score.tie.fate = 1",
    )
    lengths = arc(coin).lengths
    assert (lengths.low, lengths.median, lengths.high) == (1, 1, 4)


@pytest.mark.parametrize("goal", [3, 25, 60])
def test_a_glance_at_the_quantiles_is_right_or_says_nothing(goal, monkeypatch):
    story = best(load_rules(MACHINE, {"goal": goal}), "successes").arc
    quantiles = story.lengths.low, story.lengths.median, story.lengths.high
    assert story._glance() == quantiles
    for dropped in (1e-5, 1e-4, 1e-3):
        monkeypatch.setattr("splitdice.analysis.solver.lengths._DROPPED_AT_A_GLANCE", dropped)
        assert story._glance() in (quantiles, ())


def test_a_very_long_walk_has_the_quantiles_of_a_short_one_scaled_up():
    # A fair walk's median is 0.757496 of its mean in the limit.
    story = arc(load_rules("mutant-angst", {"goal": 1000}))
    assert story.rolls == pytest.approx(750_000, rel=1e-9)
    assert story.lengths.median / story.rolls == pytest.approx(0.757496, abs=1e-5)
    assert sum(span.chance for span in story.lengths.spans) == pytest.approx(1, abs=1e-8)


def test_an_ending_far_uphill_keeps_all_its_digits():
    story, exact = arc(uphill(110)), arc(uphill(110), exact=True)
    assert exact.rolls > 10**17
    assert story.rolls == pytest.approx(float(exact.rolls), rel=1e-12)
    assert story.lengths.median / story.rolls == pytest.approx(0.693147, abs=1e-6)
    with pytest.raises(LimitError, match="too large for a float"):
        arc(uphill(2500))


def test_a_track_with_no_top_is_followed_as_far_as_matters():
    # Gambler's ruin, with steps of +2 and -1 equally likely.
    ruin = ((5**0.5 - 1) / 2) ** 3
    story = arc(wager(2, -1))
    assert story.endings == pytest.approx({"broke": ruin}, rel=1e-10)
    assert (story.never, story.rolls) == (pytest.approx(1 - ruin), None)
    losing = arc(wager(1, -1, tie=-1))
    assert (losing.never, losing.rolls) == (0, pytest.approx(3 / (11 / 54), rel=1e-10))
    with pytest.raises(LimitError, match="both a min and a max"):
        arc(wager(1, -1))
    with pytest.raises(LimitError, match="exact"):
        arc(wager(2, -1), exact=True)


@pytest.mark.parametrize(
    ("goal", "exact", "words"),
    [(100_000, False, "10,000,000,000 states.*simulate"), (1900, True, "Leave out --exact")],
)
def test_a_job_past_the_budget_is_refused(goal, exact, words):
    rules = load_rules("classic", {"goal": goal})
    with pytest.raises(LimitError, match=words):
        arc(rules, exact=exact)
    with pytest.raises(LimitError, match=words):
        best(rules, "longest", exact=exact)
