"""The general path must equal brute force, and every kernel must equal the general path."""

from collections import Counter
from itertools import permutations

import numpy  # noqa: F401  (small rolls try its kernels only once it is loaded)
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from splitdice.analysis.roll import outcomes
from splitdice.analysis.roll.kernels.alike import total_and_bonus
from splitdice.analysis.roll.kernels.packed import added_up
from splitdice.analysis.roll.playing import parse_playing, question
from splitdice.games.catalogue import rules_from
from splitdice.mechanics.resolve import situation
from tests.analysis.generated import TRACKS, inline, numbers, rules_files, strategy_texts
from tests.analysis.roll.brute_force import brute_outcomes

ASKED = ["total", "success", "band", "lean", "change.hp", "change.luck"]
WISHES = ["total", "success", "red", "blue", "hits"]


def every_method(rules, strategy, texts, **how):
    """The names of the methods that fit, once all have been shown to agree, and their answer."""
    playing = parse_playing(rules, strategy, **how)
    (tactics,) = playing.cycle
    asked = [one if one in ASKED else question(rules, tactics.move, one, "") for one in texts]

    def key(scope):
        return tuple(scope[one] if one in ASKED else one.run(scope) for one in asked)

    now = tactics.situation(playing.start)
    methods = outcomes.outcome_methods(tactics, now, lambda option: key(option.scope), asked)
    answers = {name: job.work() for name, job in methods}
    assert answers == dict.fromkeys(answers, answers["general"]), strategy
    return set(answers), answers["general"], lambda: brute_outcomes(tactics, playing.start, key)


def pool(blue, red, keep, sides, hit=None, wins=((5, 99),), extra=""):
    bands = [{"name": f"win {a}", "from": a, "to": b, "success": True} for a, b in wins]
    dice = {"blue": blue, "red": red, "keep": keep, "sides": sides} | ({"hit": hit} if hit else {})
    text = f'format = 1\ntitle = "Pool"\n{extra}\ndice = {inline(dice)}\nbands = {inline(bands)}'
    return rules_from(text, "pool")


@settings(max_examples=80)
@given(rules_files(), strategy_texts(), st.data())
def test_every_method_equals_brute_force_on_generated_moves(source, strategy, data):
    rules = rules_from(source, "generated")
    groups = [group.name for group in rules.move().groups]
    asked = data.draw(st.lists(st.sampled_from(ASKED) | numbers(groups), min_size=1, max_size=2))
    reroll = rules.move().reroll and data.draw(st.sampled_from(["not success", "change.hp < 1"]))
    start = {"hp": data.draw(st.integers(1, 3))}
    _, found, brute = every_method(rules, strategy, asked, reroll=reroll, start=start)
    assert found.chances() == brute()


@settings(max_examples=50)
@given(rules_files(rerolls=False), st.lists(st.sampled_from(ASKED), min_size=1, max_size=2))
def test_every_way_to_list_menus_agrees_on_generated_moves(source, asked):
    playing = parse_playing(rules_from(source, "generated"))
    now = playing.cycle[0].situation(playing.start)
    methods = outcomes.menu_methods(now, lambda one: tuple(map(one.scope.get, asked)), asked)
    answers = {name: job.work() for name, job in methods}
    assert answers == dict.fromkeys(answers, answers["general"])


@settings(max_examples=120)
@given(st.sampled_from([None, None, 1, 3]), st.data())
def test_the_tally_of_mixed_dice_equals_the_general_path(keep, data):
    kinds = [{"sides": 3}, {"sides": 4}, {"sides": 2, "explode": 1}, {"faces": [-2, 0, 3, 3]}]
    dice = {
        name: {"count": data.draw(st.integers(1, 3)), **data.draw(st.sampled_from(kinds))}
        for name in ("light", "dark")
    }
    move = {"dice": dice} | ({"keep": keep} if keep else {})
    texts = data.draw(st.lists(numbers([] if keep else list(dice)), min_size=1, max_size=2))
    capped = data.draw(st.sampled_from([[], ["count(all, 3) >= 2 and count(all, 1)"]]))
    rules = rules_from(f"{TRACKS}moves.a = {inline(move)}", "mixed")
    names, _, _ = every_method(rules, "total", texts + capped)
    assert "tally" in names or any("+ " in text for text in texts)


@pytest.mark.parametrize("added", ["sum({})", "count({}, 0, 3)", "count({})"])
@pytest.mark.parametrize(
    "dice",
    ["all", "odd", "highest(all, 3)", "lowest(all, 4)", "highest(odd + few, 1)", "lowest(all, 9)"],
)
def test_packed_sums_equal_the_general_path(added, dice):
    groups = {
        "few": {"sides": 3},
        "odd": {"count": 2, "faces": [-2, 0, 3, 3]},
        "wild": {"count": 2, "sides": 2, "explode": 1},
    }
    move = {"dice": groups, "total": f"{added.format(dice)} - 2"}
    rules = rules_from(f"{TRACKS}moves.a = {inline(move)}", "packed")
    now = situation(rules)
    expected = every_method(rules, "total", ["total"])[1].by(sum)
    assert added_up(now.pool, *total_and_bonus(now)).work() == expected


@pytest.mark.parametrize(
    ("rules", "kernels"),
    [
        (pool(3, 3, 3, 4, 3, [(2, 9)]), {"measures", "reds"}),
        (pool(2, 4, 3, 4, 3, [(1, 2)]), {"measures", "reds"}),
        (pool(3, 2, 3, 4, 3, [(1, 1), (3, 3)]), {"measures", "reds"}),
        (pool(2, 2, 1, 3, 1, [(1, 1)]), {"measures", "reds"}),
        (pool(0, 4, 3, 4, 4, [(1, 1)]), {"measures", "reds"}),
        (pool(3, 2, 2, 3, 3, [(1, 2)]), {"measures", "reds", "pairs", "fewer"}),
        (pool(3, 2, 2, 3), {"measures", "reds", "pairs", "fewer"}),
        (pool(1, 4, 2, 3, wins=[(3, 4)]), {"measures", "reds", "pairs", "fewer"}),
        (pool(3, 2, 3, 4), {"measures", "reds"}),
    ],
)
def test_like_dice_agree_for_every_plain_strategy(rules, kernels):
    wishes = WISHES[: 5 if rules.move().hit else 4]
    orders = [order for length in (1, 2) for order in permutations(wishes, length)]
    orders += [("random",), ("success", "total", "blue"), ("success", "red", "total")]
    used = set()
    for order in orders:
        for asked in ("hits" if rules.move().hit else "total", "count(dice.red)", "lean"):
            used |= every_method(rules, ",".join(order), [asked])[0]
    assert used >= {"general", "listing", *kernels}


@pytest.mark.parametrize(
    ("rules", "kernel"),
    [
        (pool(3, 3, 2, 5, wins=[(7, 99)]), "leans"),
        (pool(4, 1, 2, 4), "leans"),
        (pool(0, 3, 2, 4), "leans"),
        (pool(4, 3, 3, 6, 5, [(1, 1), (3, 3)]), "hits"),
    ],
)
def test_swept_menus_lack_only_failures_beside_a_like_success(rules, kernel):
    now = parse_playing(rules).cycle[0].situation(())
    reds = question(rules, rules.move(), "count(dice.red)", "")

    def key(option):
        return (option.scope["lean"], reds.run(option.scope)), option.scope["success"]

    reads, expected = ["lean", reds, "success"], Counter()
    for menu, chance in outcomes.menus(now, key, reads).run().chances().items():
        expected[frozenset((kind, (kind, 1) in menu) for kind, _ in menu)] += chance
    swept = dict(outcomes.winning_menu_methods(now, key, reads))[kernel]
    assert swept.work().chances() == expected
