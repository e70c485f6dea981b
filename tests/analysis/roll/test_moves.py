"""The odds of format 2 moves: inputs, rerolls, slots, strategies and best play."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from splitdice import SplitdiceError, load_game, odds
from splitdice.analysis.roll.odds import NO_BAND
from splitdice.analysis.roll.outcomes import Again, choices
from splitdice.analysis.roll.playing import parse_playing, question
from splitdice.api.game import rules_of
from splitdice.errors import LimitError
from tests.analysis.generated import TRACKS, rules_files, strategy_texts
from tests.analysis.roll.brute_force import brute_best, brute_outcomes, possible
from tests.house import HEIST, JUGGLE, SHOVE


def move(*lines):
    return load_game("\n".join([TRACKS, "[moves.a]", *lines]))


@settings(max_examples=25)
@given(rules_files(), strategy_texts())
def test_every_part_of_the_odds_equals_brute_force(source, strategy):
    game = load_game(source)
    reroll = "not success" if rules_of(game).move().reroll else None
    found = odds(game, strategy, reroll=reroll, of="rerolls + count(left(all), 2)")
    playing = parse_playing(rules_of(game), strategy, reroll=reroll)
    asked = question(playing.rules, playing.rules.move(), "rerolls + count(left(all), 2)", "")
    names = ("total", "band", "success", "change.hp")
    joint = brute_outcomes(
        playing.cycle[0], playing.start, lambda scope: (*map(scope.get, names), asked.run(scope))
    )

    def chances(place):
        values = {outcome[place] for outcome in joint}
        return {n: sum(p for outcome, p in joint.items() if outcome[place] == n) for n in values}

    assert (possible(found.total), found.of) == (chances(0), chances(4))
    assert possible(found.bands) == {name or NO_BAND: p for name, p in chances(1).items()}
    assert found.success == chances(2).get(1, 0)
    assert found.changes["hp"] == sum(change * p for change, p in chances(3).items())


@settings(max_examples=25)
@given(
    rules_files().filter(lambda source: "reroll =" in source or "chosen = true" in source),
    st.sampled_from(["total", "success", "change.hp - rerolls"]),
)
def test_best_play_and_the_open_choices_equal_brute_force(source, text):
    playing = parse_playing(rules_of(load_game(source)))
    aim, means = question(playing.rules, playing.rules.move(), text, ""), []
    for now in playing.cycle[0].situations(playing.start):
        throws = choices(now, lambda option: aim.run(option.scope), [aim]).run()
        worths = {}
        for place in reversed(range(len(throws))):
            worths[Again(place)] = sum(
                chance * max(worths.get(entry, entry) for entry in menu)
                for menu, chance in throws[place].chances().items()
            )
        means.append(brute_best(now, aim))
        assert worths[Again(0)] == means[-1]
    assert odds(load_game(source), best=text).value == max(means)


@pytest.mark.parametrize("count", ["2", "1 + rerolls", "2 - rerolls"])
@pytest.mark.parametrize("rule", ["hold.red = [1]", 'if = "count(all, 3) < 2"'])
def test_best_rerolls_of_a_pool_that_changes_equal_brute_force(count, rule):
    game = move(
        f'dice = {{ red = {{ count = "{count}", sides = 3 }}, blue.sides = "2 + rerolls" }}',
        f"reroll = {{ times = 2, pick = true, {rule} }}",
        'let.bar = "max(blue)"',
        'total = "count(red, 1, bar) * 3 - bar"',
    )
    playing = parse_playing(rules_of(game))
    aim = question(playing.rules, playing.rules.move(), "total", "")
    now = playing.cycle[0].situation(playing.start)
    assert odds(game, best="total").value == brute_best(now, aim)


def test_five_alike_in_three_throws():
    game = move("dice.plain.count = 5", "reroll = { times = 2, pick = true }")
    assert odds(game, best="alike(all) == 5").value == Fraction(2783176, 6**10)


def test_best_play_chooses_inputs_unless_they_are_set():
    game = move('inputs.spent = { max = "hp", chosen = true }', 'dice.plain.count = "1 + spent"')
    best = odds(game, best="max(all) * 10 - 7 * spent")
    assert (best.inputs, best.pool, best.value) == ({"spent": 1}, "2d6", Fraction(679, 18))
    assert odds(game, best="total", inputs={"spent": "hp - 2"}).value == Fraction(7, 2)


def test_inputs_are_numbers_expressions_or_tracks():
    game = load_game(HEIST)
    assert odds(game).mean == 9
    found = odds(
        game, inputs={"Way": "bold", "skill": "sly * 2", "risk": "sly * 33"}, start={"sly": 3}
    )
    assert (found.inputs, found.mean) == ({"way": 1, "skill": 6, "risk": 20}, 14)
    with pytest.raises(LimitError, match="from 2 to 20"):
        game.roll(inputs={"risk": 99})


def test_a_reroll_is_never_taken_unless_it_is_wished_for():
    game, start = load_game(SHOVE), {"nerve": 1}
    assert odds(game, start=start).success == Fraction(1, 6)
    assert odds(game, start=start, reroll="not success", of="rerolls").of[0] == Fraction(1, 6)


def test_a_strategy_ranks_slots_and_alternatives():
    game = load_game(JUGGLE)
    assert odds(game, "least:change.bruises").changes["bruises"] == 0
    assert odds(game, "most:catch,total").mean < odds(game).mean


def test_tied_placements_count_by_their_physical_dice():
    game = move("dice.one = { count = 2, faces = [1] }", "dice.two.faces = [2]", 'slots = ["top"]')
    assert odds(game, "random", of="top").of == {1: Fraction(2, 3), 2: Fraction(1, 3)}


def test_the_first_clause_that_holds_is_used():
    text = "Blue when track.blue < 7; least: max(sum(all), 4) , red when track.blue < 8"
    found = [odds("classic", text, start={"blue": blue}) for blue in (6, 7, 8)]
    assert found[0].strategy == (
        "blue when track.blue < 7; least:max(sum(all), 4),red when track.blue < 8"
    )
    assert found[0].lean["blue-pair"] == 1
    assert found[1].mean < 7 and found[2].total == odds("classic").total


def test_a_cycle_gives_each_move_what_fits_it():
    rules = rules_of(load_game(HEIST))
    sneak, rest, again = parse_playing(
        rules, "most:risk,total", move="sneak, rest,sneak", inputs={"risk": 9}
    ).cycle
    assert sneak is again and (sneak.wishes((0,) * len(rules.tracks)), rest.inputs) == (
        {"risk": 9},
        (),
    )
    assert [one.word for one in rest.clauses[0][1]] == ["total"]


def test_flows_add_their_effects():
    assert odds("first-contact").changes == {"favour": 0, "offences": Fraction(13, 144)}
    assert odds("force-dice", inputs={"target": 11}).success < odds("force-dice").success


def test_totals_in_no_band_are_shown():
    found = odds("classic", pool="3B3Rd8")
    assert (round(100 * found.bands[NO_BAND]), sum(found.bands.values())) == (73, 1)


@pytest.mark.parametrize(
    ("text", "mean"), [("4d6kh3", Fraction(15869, 1296)), ("4dF", 0), ("60d100", 3030)]
)
def test_dice_need_no_game(text, mean):
    assert odds(text).mean == mean


def test_thirty_dice_are_tallied():
    game = move(
        "dice.plain = { count = 25, sides = 10 }", "dice.marked = { count = 5, sides = 10 }"
    )
    found = odds(game, of="count(all, 10) >= 2 and count(marked, 10)")
    miss = Fraction(9, 10)
    assert (found.mean, found.of[1]) == (165, 1 - miss**5 - Fraction(5, 10) * miss**29)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"strategy": "totl"}, 'Did you mean "total"'),
        ({"strategy": " ,"}, "empty"),
        ({"strategy": "hits"}, "count hits"),
        ({"strategy": "total; success"}, "never be used"),
        ({"strategy": "total when"}, "one test"),
        ({"strategy": "total when total > 3"}, "not known yet"),
        ({"strategy": "most:plain"}, r"sum\(plain\)"),
        ({"strategy": "most:"}, "empty"),
        ({"inputs": {"rsik": 3}}, 'Did you mean "risk"'),
        ({"inputs": {"way": "bolt"}}, 'Did you mean "bold"'),
        ({"start": {"heat": 6}}, "already reached"),
        ({"reroll": "1"}, "no reroll"),
        ({"move": "snek"}, 'Did you mean "sneak"'),
        ({"move": "sneak,rest"}, "one move"),
        ({"of": "all"}, r"sum\(all\)"),
        ({"best": "band"}, "A number is due"),
    ],
)
def test_a_bad_question_is_refused(given, words):
    with pytest.raises(SplitdiceError, match=words):
        odds(load_game(HEIST), **given)


@pytest.mark.parametrize("given", [{}, {"best": "total"}, {"reroll": "total < 9"}])
def test_a_move_at_every_limit_is_refused(given):
    groups = (f"dice.g{n} = {{ count = 16, sides = 100, explode = 20 }}" for n in range(12))
    game = move(*groups, "keep = 99", 'slots = ["a", "b"]', "reroll = { times = 20, pick = true }")
    with pytest.raises(LimitError, match="fewer or smaller dice"):
        odds(game, **given)


def test_too_many_chosen_inputs_are_refused():
    with pytest.raises(LimitError, match="Lower their max"):
        odds(move("inputs.bet = { max = 9999, chosen = true }", "dice.plain = {}"), best="bet")


def test_the_longest_chain_of_lets():
    lets = [f'let.n{n} = "1 + (1 + (n{n - 1} - 1))"' for n in range(1, 200)]
    game = move("dice.plain = {}", 'let.n0 = "sum(all)"', *lets, 'total = "n199"')
    assert odds(game, "total when rerolls == 0").mean == Fraction(7, 2) + 199
