"""Generated moves that read the tracks, with inputs, rerolls and slots, against brute force."""

import os
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.solver.advice import advice_for
from splitdice.analysis.solver.best import best_in
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.numerics import linear, optimum, stalling
from splitdice.analysis.solver.policies.regions import NO_CHOICE
from splitdice.games.catalogue import rules_from
from splitdice.mechanics.decision import Decision
from splitdice.rulebook.aims import parse_aim
from tests.analysis.generated import rules_files, strategy_texts
from tests.analysis.solver.asking import arc_of
from tests.analysis.solver.brute_moves import Tree, strategy_steps
from tests.analysis.solver.brute_stories import outcome

AIMS = ["longest", "shortest", "successes", "ending:down", "ending:blessed"]
EXAMPLES = int(os.environ.get("SOLVER_EXAMPLES", "10"))

stories = rules_files(most_moves=2).filter(lambda source: "change = " in source)


def best_of(playing, aim, **options):
    return best_in(Match(playing, parse_aim(aim, playing.rules)), **options)


def generated(test):
    return settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        phases=[Phase.generate],
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )(test)


def about(value, rel=1e-9, abs=1e-12):
    return value if value is None else pytest.approx(float(value), rel=rel, abs=abs)


def cycle_of(rules):
    return "a,a,b" if "b" in rules.moves else "a"


@generated
@given(stories, strategy_texts(), st.sampled_from(["not success", "total < hp"]))
def test_a_strategy_equals_brute_force(source, strategy, reroll):
    note(source)
    rules = rules_from(source, "generated")
    playing = parse_playing(
        rules,
        strategy,
        move=cycle_of(rules),
        reroll=reroll if "reroll = " in source else None,
        inputs={"boost": "hp - 1"} if "boost = " in source else None,
    )
    endings, never, rolls, successes = outcome((0, playing.start), strategy_steps(playing))
    exact, story = arc_of(playing, exact=True), arc_of(playing)
    assert (exact.endings, exact.never, exact.rolls) == (endings, never, rolls)
    assert exact.successes == successes
    assert story.endings == {name: about(chance) for name, chance in endings.items()}
    assert (story.never, story.rolls, story.successes) == tuple(
        map(about, (never, rolls, successes))
    )
    if rolls and rolls < 100:
        assert sum(span.first * span.chance for span in story.lengths.spans) == about(rolls, 1e-7)


@generated
@given(stories)
def test_best_play_and_its_advice_equal_a_linear_programme(source):
    note(source)
    rules = rules_from(source, "generated")
    playing = parse_playing(rules, move=cycle_of(rules))
    tree = Tree(playing)
    for aim in AIMS:
        note(aim)
        exact, rounded = best_of(playing, aim, exact=True), best_of(playing, aim)
        assert rounded.value == about(exact.value)
        if exact.value is None or exact.value < 1e4:
            values = tree.values(aim)
            assert (values and values[tree.start]) == about(exact.value, 1e-5, 1e-6)
        for story in (exact.arc, rounded.arc):
            means = {"successes": story.successes, "longest": story.rolls, "shortest": story.rolls}
            earned = means.get(aim, story.endings.get(aim.removeprefix("ending:"), 0))
            assert (earned and float(earned)) == about(exact.value)
        assert rounded.policy.summary()
        assert bool(rounded.policy.order()) == (rounded.policy.summary() != [NO_CHOICE])
        check_advice(tree, aim)


def check_advice(tree, aim):
    values, cycle = tree.values(aim, everywhere=True), tree.playing.cycle
    if values is None or max(values.values()) > 1e4:
        return
    for state, now, dice, menu in Random(1).choices(tree.rolls, k=3):
        playing = replace(tree.playing, start=state[1], cycle=cycle[state[0] :] + cycle[: state[0]])
        decision = Decision("reroll" if now.reroll_offer(dice) else "keep", now, dice)
        first = advice_for(decision, playing, aim).options[0]
        assert (first.best, first.worth) == (True, about(values[menu], 1e-5, 1e-6))
        if playing.cycle[0].open_inputs:
            before = Decision("inputs", playing.cycle[0].situation(state[1]))
            worth = advice_for(before, playing, aim).options[0].worth
            assert worth == about(values[state], 1e-5, 1e-6)


@generated
@given(rules_files().filter(lambda source: "change = " in source), st.sampled_from(AIMS))
def test_each_fast_path_equals_the_general_one(source, aim):
    longer = source.replace("2, max = 3", "9, max = 11").replace("1, max = 3", "1, max = 4")
    note(longer)
    playing = parse_playing(rules_from(longer, "generated"))
    fast = best_of(playing, aim).value, arc_of(playing).rolls
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(optimum, "_suits_induction", lambda *_: False)
        patch.setattr(stalling, "can_stall", lambda _: True)
        patch.setattr(stalling, "_harmless", lambda *_: None)
        patch.setattr(linear, "_SMALL_BLOCK", 0)
        patch.setattr(
            "splitdice.analysis.solver.states.axes.Axis.open_ended",
            property(lambda _: False, lambda *_: None),
            raising=False,
        )
        assert (best_of(playing, aim).value, arc_of(playing).rolls) == tuple(map(about, fast))
