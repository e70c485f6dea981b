"""The odds of the split roll and its family."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from splitdice.analysis.roll.cutting import DIVIDERS
from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.steps.passing import Passing
from splitdice.api.game import Game, load_game
from splitdice.api.odds import odds
from splitdice.dice.leans import LEANS
from splitdice.errors import LimitError, UnreadableError
from splitdice.games.catalogue import rules_from
from splitdice.mechanics.resolve import situation
from tests.analysis.pools import pool_rules
from tests.analysis.roll.brute_force import brute_outcomes, every_throw, possible, taken

UNEVEN_DICE = """
    format = 1
    title = "Undertow"
    dice = { red = 3, blue = 2, sides = 8 }
    tracks.depth = { min = -4, max = 6, at_min = "sunk", at_max = "landed" }
    bands = [{ name = "miss", to = 10 }, { name = "hit", from = 11, success = true }]
    [score]
    red-pair = { depth = -2 }
    red-high = { depth = -1 }
    blue-high = { depth = 1 }
    blue-pair = { depth = 3 }
"""
BEST_TWO_OF_FOUR = "1/1296 1/324 5/432 2/81 65/1296 1/12 19/144 14/81 29/144 61/324 19/144"


def spelled(chances):
    return " ".join(map(str, chances.values()))


@pytest.mark.parametrize(
    ("strategy", "totals", "leans", "success"),
    [
        ("total", BEST_TWO_OF_FOUR, "1/6 25/108 11/54 25/108 1/6", "119/144"),
        ("total,blue", BEST_TWO_OF_FOUR, "155/1296 175/648 125/648 5/27 301/1296", "119/144"),
        (
            "success,blue",
            "7/432 19/648 49/1296 1/27 41/1296 7/324 145/432 893/3888 571/3888 35/432 43/1296",
            "19/648 83/432 25/324 1/9 85/144",
            "119/144",
        ),
        (
            "random",
            "1/36 1/18 1/12 1/9 5/36 1/6 5/36 1/9 1/12 1/18 1/36",
            "1/6 5/18 1/9 5/18 1/6",
            "5/12",
        ),
    ],
)
def test_the_split_roll(strategy, totals, leans, success):
    found = odds("classic", strategy)
    assert (found.strategy, list(found.total), tuple(found.lean)) == (
        strategy,
        list(range(2, 13)),
        LEANS,
    )
    assert (spelled(found.total), spelled(found.lean)) == (totals, leans)
    assert found.success == Fraction(success) == found.bands["success"] + found.bands["triumph"]
    assert found.temptation == {"red": Fraction(287, 1296), "blue": Fraction(287, 1296)}


def test_uneven_dice_from_a_file(tmp_path):
    (path := tmp_path / "undertow.toml").write_text(UNEVEN_DICE)
    found = odds(path, "success,red")
    assert spelled(found.total) == (
        "53/8192 53/4096 153/8192 373/16384 199/8192 181/8192 605/32768 7/512 323/32768 "
        "2407/8192 72541/327680 2509/16384 32609/327680 1881/32768 209/8192"
    )
    assert spelled(found.lean) == "12045/16384 2433/32768 927/32768 4849/32768 469/32768"
    assert found.success == Fraction(13939, 16384)
    (price,) = [price for price in found.loyalty if price.strategy == "success,red"]
    assert price.tracks == {"depth": Fraction(-4 * 12045 - 2433 + 4849 + 3 * 469, 32768)}


def test_a_hit_pool():
    found = odds("dice-pool", "total,blue")
    assert spelled(found.hits) == "1/256 1/32 7/64 7/32 163/256"
    assert spelled(found.reds) == "48061/1679616 64999/209952 2875/5832 33833/209952 12899/1679616"
    assert found.success == Fraction(219, 256)


def test_another_pool():
    found = odds("force-dice", "total,blue", pool="2B1R")
    assert spelled(found.total) == "1/216 1/72 7/216 1/18 19/216 1/8 17/108 1/6 17/108 1/8 2/27"
    assert spelled(found.lean) == "0 55/216 5/36 5/27 91/216"


def test_another_hit_pool_still_keeps_half():
    assert odds("dice-pool", pool="6B6R") == odds(load_game("dice-pool", {"size": 6}))
    assert odds("dice-pool", pool="3B2R").keep == 3
    assert odds("dice-pool", pool="6B6R", keep=1).hits[0] == Fraction(1, 2**12)


def test_plain_dice_have_no_colours():
    found = odds("classic", "blue", pool="3d6", keep=3)
    assert (found.total[10], found.mean) == (Fraction(1, 8), Fraction(21, 2))
    assert not (found.lean or found.reds or found.temptation or found.loyalty)


@pytest.mark.parametrize("shape", [(3, 1, 2, 5), (1, 2, 2, 6), (0, 3, 2, 6)])
def test_temptation_matches_every_roll(shape):
    rules, expected = pool_rules(*shape, success=(6, 8)), Counter()
    now = situation(rules)
    for dice, chance in every_throw(now.pool).items():
        pairs = [now.read(dice, pair) for pair in combinations(dice, 2)]
        sides = {pair.lean[:3] for pair in pairs if pair.success}
        expected["red"] += chance * (sides == {"blu"})
        expected["blue"] += chance * (sides == {"red"})
    assert odds(Game(rules)).temptation == dict(expected)


def test_the_spiteful_cut():
    found = odds("cut-and-choose")
    assert found.divider == "spiteful"
    assert spelled(found.total) == (
        "1/1296 5/648 13/432 23/324 185/1296 53/216 29/144 47/324 41/432 29/648 7/432"
    )


@pytest.mark.parametrize("strategy", ["total", "success,red"])
@pytest.mark.parametrize("divider", DIVIDERS)
def test_every_divider_matches_every_physical_cut(divider, strategy):
    rules, with_a_cut = (
        pool_rules(2, 2, 2, 4, success=(6, 8), extra=extra) for extra in ("", 'procedure = "cut"')
    )
    liking = {
        "spiteful": lambda cut: -max(pair.total for pair in cut),
        "generous": lambda cut: max(pair.total for pair in cut),
        "red": lambda cut: -max(LEANS.index(pair.lean) for pair in cut),
        "blue": lambda cut: min(LEANS.index(pair.lean) for pair in cut),
        "random": lambda cut: 0,
    }[divider]
    now, preferences = situation(rules), parse_playing(rules, strategy).cycle[0].preferences(())
    totals, leans, tempted = Counter(), Counter(), 0
    for dice, chance in every_throw(now.pool).items():
        a, b, c, d = dice
        ways = [((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c))]
        readings = [[now.read(dice, pair) for pair in way] for way in ways]
        cuts = [cut for cut in readings if liking(cut) == max(map(liking, readings))]
        for cut in cuts:
            for scope, share in taken(now, preferences, dice, [pair.keep for pair in cut]):
                totals[scope["total"]] += chance / len(cuts) * share
                leans[scope["lean"]] += chance / len(cuts) * share
            sides = {pair.lean[:3] for pair in cut if pair.success}
            tempted += chance / len(cuts) * (sides == {"red"})
    found = odds(Game(with_a_cut), strategy, divider=divider)
    assert (possible(found.total), possible(found.lean)) == (totals, leans)
    assert found.temptation["blue"] == tempted


def test_a_divider_reads_each_half_as_it_will_be_kept():
    source = """
        format = 2
        title = "Lowest"
        procedure = "cut"
        [moves.roll]
        dice = { blue = { count = 2, sides = 2 }, red = { count = 2, sides = 2 } }
        keep = 2
        total = "-sum(all)"
    """
    # Only two ones and two twos can be cut in more than one way, and then spite mixes them.
    found = odds(Game(rules_from(source, "lowest")))
    assert found.total == {-4: Fraction(1, 16), -3: Fraction(10, 16), -2: Fraction(5, 16)}


PASSED = """
    format = 2
    title = "Passed on"
    tracks.heat = {{}}
    [[moves.roll.steps]]
    name = "roll"
    dice = {{ blue = {{ count = 2, sides = 3 }}, red = {{ count = {reds}, sides = 2 }} }}
    {cuts}
    [[moves.roll.steps]]
    name = "keep"
    dice = {{ blue.take = "roll.blue", red.take = "roll.red" }}
    keep = 2
    require = "{require}"
    bands = [{{ name = "miss", to = 3 }}, {{ name = "hit", success = true }}]
    effects = [{{ if = "count(red)", choose = [{{ heat = 1 }}, {{ heat = "max(all)" }}] }}]
    [[moves.roll.steps]]
    effects = [{{ change.heat = "{later}" }}]
"""
CUT = """
    [[moves.roll.steps]]
    name = "{}"
    by = "other"
    dice = {{ blue.take = "roll.blue", red.take = "roll.red" }}
    keep = 2
    divide = true
"""


@pytest.mark.parametrize(
    ("reds", "cuts", "require", "later", "is_passed"),
    [
        (3, "", "max(all) < max(roll.all)", "keep.total", True),
        (3, "a", "count(blue - left(a.blue)) + count(red - left(a.red)) == 0", "1", True),
        (2, "a", "sum(all) == sum(a.all) or count(left(all), 1) == 2", "count(keep.red)", True),
        (2, "ab", "count(blue - a.blue) == 0 or count(red - b.red) == 0", "1", True),
        (2, "a", "total >= sum(a.all)", "1", False),
        (2, "a", "count(red - a.red) == 0", "sum(a.all)", False),
        (2, "a", "count(red - a.red) == 0", "sum(left(keep.all))", False),
    ],
)
def test_dice_that_are_passed_on_come_to_what_the_interpreter_says(
    reds, cuts, require, later, is_passed, monkeypatch
):
    cutting = "".join(map(CUT.format, cuts))
    game = load_game(PASSED.format(reds=reds, cuts=cutting, require=require, later=later))
    passings, passing = [], Passing.of
    monkeypatch.setattr(Passing, "of", lambda *at: passings.append(passing(*at)) or passings[-1])
    quick = odds(game, "success", of="change.heat").to_dict()
    assert any(passings) == is_passed
    monkeypatch.setattr(Passing, "of", lambda *_: None)
    assert odds(game, "success", of="change.heat").to_dict() == quick


def test_best_play_meets_a_divider_who_opposes_it_unless_one_is_named():
    how = {"pool": "2B2Rd3", "best": "total"}
    assert odds("cut-and-choose", **how).value == odds("cut-and-choose", pool="2B2Rd3").mean
    generous = odds("cut-and-choose", divider="generous", **how)
    assert (generous.pool, generous.value) == ("2B2Rd3", odds("classic", pool="2B2Rd3").mean)


def test_a_main_roll_among_steps_has_the_figures_of_a_lone_one():
    stepped, lone = (
        odds(game, "blue", pool="5B5R", keep=3) for game in ("master-and-apprentice", "classic")
    )
    for figure in ("pool", "keep", "total", "lean", "reds", "temptation", "loyalty"):
        assert getattr(stepped, figure) == getattr(lone, figure)
    assert "lesson_given" not in stepped.changes


def test_opposed_hits():
    # Each side keeps one die of two: a hit 3 times in 4 if it may choose, and else half the time.
    found = odds("dice-pool", "hits", pool="1B1R", against="1B1R", against_strategy="red").opposed
    assert found.margin == {-1: Fraction(1, 8), 0: Fraction(1, 2), 1: Fraction(3, 8)}
    assert (found.lose, found.draw, found.win) == tuple(found.margin.values())


def test_opposed_totals():
    found = odds("classic", "random", against="1B1R").opposed
    assert (found.measure, found.draw, found.win) == ("total", Fraction(146, 1296), found.lose)


def test_a_duel_is_opposed_by_wounds():
    found = odds("skirmish", "hits", pool="2R", against="2B").opposed
    assert found.dealt == {0: Fraction(13, 16), 1: Fraction(3, 16)}
    assert (found.taken[0], found.win, found.lose) == (1, Fraction(3, 16), 0)
    assert odds("skirmish", pool="1Rd8", against="1R").opposed.dealt[1] == Fraction(5, 8)


def test_the_price_of_loyalty_runs_from_red_to_blue():
    prices = {price.strategy: price for price in odds("classic", "random").loyalty}
    assert (next(iter(prices)), list(prices)[-1]) == ("red,total", "blue,total")
    assert (prices["blue,total"].success, prices["blue,total"].drift) == (Fraction(5, 12), 2)
    loyal = prices["success,blue"]
    assert (loyal.success, loyal.drift) == (Fraction(119, 144), Fraction(1349, 1296))
    assert loyal.tracks["blue"] - loyal.tracks["red"] == loyal.drift
    assert prices["random"].mean == 7


def test_a_swept_pool_drifts_by_its_dice():
    scoring = "tracks.heat = {}\nper_die = { red = { heat = 2 }, blue = { heat = -1 } }"
    rules = pool_rules(3, 2, 3, 4, 3, (2, 3), scoring)
    (tactics,) = parse_playing(rules, "hits,blue").cycle
    keeps = brute_outcomes(tactics, (0,), lambda scope: scope["kept"])
    reds = sum(chance for keep, chance in keeps.items() for die in keep if die.colour == "red")
    (price,) = [price for price in odds(Game(rules)).loyalty if price.strategy == "hits,blue"]
    assert (price.drift, price.tracks) == (3 - 2 * reds, {"heat": 2 * reds - (3 - reds)})


@pytest.mark.parametrize(
    ("text", "pool", "mean"),
    [
        (" 1r + 2b ", "2B1R", Fraction(203, 24)),
        ("３Ｒd8", "3Rd8", Fraction(351, 32)),
        ("4", "4d6", Fraction(6055, 648)),
        ("2d6+1", "2d6+1", 8),
        ("4d6kh3", "4d6kh3", Fraction(15869, 1296)),
        ("d20", "1d20", Fraction(21, 2)),
        ("4d100", "4d100", Fraction(704983333, 5000000)),
        ("2d6+1d8+1d10", "2d6 + 1d8 + 1d10", Fraction(527, 45)),
    ],
)
def test_other_pools(text, pool, mean):
    found = odds("classic", pool=text)
    assert (found.pool, found.mean) == (pool, mean)


def test_six_dice_of_each_colour_under_a_loyal_strategy():
    loyal = odds("classic", "success,blue", pool="6B6R")
    assert loyal.success == odds("classic", pool="12d6").success
    assert loyal.lean["red-pair"] == odds("classic", "success,red", pool="6B6R").lean["blue-pair"]


def test_fifty_dice_of_each_colour():
    game = Game(pool_rules(50, 50, 50, 6, 4, (25, 50)))
    found = odds(game, "total,blue")
    assert found.hits[40] == Fraction(comb(100, 40), 2**100)
    assert list(found.reds.values()) == list(odds(game, "total,red").reds.values())[::-1]
    blues_succeed = Fraction(sum(comb(50, n) for n in range(25, 51)), 2**50)
    none_can = Fraction(sum(comb(100, n) for n in range(25)), 2**100)
    assert odds(game, "success,blue").reds[0] == blues_succeed + none_can


def test_a_pair_read_for_hits_loses_only_its_total_in_a_huge_pool():
    found = odds("dice-pool", "hits,red", pool="30B30Rd100", keep=2)
    assert (found.hits[0], found.total) == (Fraction(3, 100) ** 60, {})


@pytest.mark.parametrize(
    ("rules", "strategy"),
    [
        (pool_rules(100, 100, 100, 6, 4, (10, 20)), "success,total,blue"),
        (pool_rules(20, 20, 20), "success,blue"),
        (pool_rules(100, 100, 150, 100), "total"),
        (pool_rules(10, 10, 2, 20), "success"),
    ],
)
def test_a_pool_past_the_budget_points_to_simulate(rules, strategy):
    with pytest.raises(LimitError, match=r"fewer or smaller dice.*simulate"):
        odds(Game(rules), strategy)


@pytest.mark.parametrize(
    ("game", "given", "error", "words"),
    [
        ("classic", {"pool": "B2 R1"}, UnreadableError, "2B2R"),
        ("classic", {"pool": "2 2B"}, UnreadableError, "2B2R"),
        ("classic", {"pool": ""}, UnreadableError, "2B2R"),
        ("classic", {"pool": "1B", "keep": 2}, UnreadableError, "2 cannot be kept"),
        ("classic", {"keep": 0}, UnreadableError, "at least one"),
        ("classic", {"pool": "150B150R"}, LimitError, "at most 200"),
        ("classic", {"pool": "2B2Rd0"}, LimitError, "1 to 1,000 sides"),
        ("classic", {"divider": "red"}, UnreadableError, "procedure=cut"),
        ("classic", {"against_strategy": "red"}, UnreadableError, "no dice"),
        ("cut-and-choose", {"divider": "spitefull"}, UnreadableError, '"spiteful"'),
        ("cut-and-choose", {"pool": "2B2Rd100"}, LimitError, "too many"),
        ("cut-and-choose", {"pool": "3B3R"}, UnreadableError, "only their sides"),
    ],
)
def test_refusals(game, given, error, words):
    with pytest.raises(error, match=words):
        odds(game, **given)
