import pytest

import splitdice
from splitdice.analysis.solver.advising import futures
from splitdice.analysis.solver.numerics import optimum
from splitdice.analysis.solver.policies.regions import NO_CHOICE, NO_DIFFERENCE
from splitdice.dice.die import spelled
from splitdice.dice.typed import read_dice
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.games.catalogue import load_rules, rules_from
from splitdice.mechanics.tracking import starting
from tests.analysis.house_rules import current, house, pledge, uphill, wager
from tests.analysis.solver.asking import best, keep_advice

MACHINE = load_rules("fight-the-machine")


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("rules", "aim", "value"),
    [
        (MACHINE, "longest", 18.61730406725),
        (MACHINE, "shortest", 5),
        (MACHINE, "successes", 13.32117200312),
        (MACHINE, "ending:blue+red", 0.51388888603),
        (MACHINE, "Ending: RED + blue", 0.51388888603),
        (pledge(), "successes", 9.0969261028),
        (current(), "shortest", 2),
    ],
)
def test_known_values(rules, aim, value, exact):
    assert best(rules, aim, exact=exact).value == pytest.approx(value, rel=1e-10)


def test_a_long_race():
    found = best(load_rules("fight-the-machine", {"goal": 300}), "successes")
    assert found.value == pytest.approx(439.177903935, rel=1e-11)


def test_a_story_that_can_be_stalled_is_stalled_the_plain_way():
    found = best(load_rules("mutant-angst"), "longest")
    assert found.value is None
    assert found.policy.summary() == ["Everywhere: keep red-high, tie or blue-high (no change)."]


def test_a_sure_ending_is_played_for_and_not_waited_for():
    rules = load_rules("mutant-angst")
    found = best(rules, "ending:blue")
    assert (found.value, found.policy.order()[0].leans) == (pytest.approx(1), ("blue-pair",))
    options = keep_advice(rules, (0,), read_dice("B1 B2 R5 R6"), "ending:blue").options
    assert [spelled(option.keep) for option in options if option.best] == ["B1 B2"]


def test_values_too_close_for_floats_still_find_the_best_policy():
    exact = best(uphill(70), "longest", exact=True).value
    assert exact > 10**20
    assert best(uphill(70), "longest").value == pytest.approx(float(exact), rel=1e-12)


@pytest.mark.parametrize("aim", ["longest", "shortest", "successes", "ending:blue+red"])
def test_waiting_on_one_way_tracks_equals_policy_iteration(monkeypatch, aim):
    source = MACHINE.source.replace("tie = { red = 1, blue = 1 }", "tie = [{}, { red = 1 }]")
    rules = rules_from(source, "house", {"goal": 6})
    swept = best(rules, aim, exact=True).value
    assert best(rules, aim).value == pytest.approx(float(swept), rel=1e-12)
    monkeypatch.setattr(optimum, "_suits_induction", lambda *_: False)
    assert best(rules, aim, exact=True).value == swept


def test_a_track_with_no_top_matches_one_with_a_distant_top():
    capped = rules_from(wager(1, -1).source.replace("start = 3", "start = 3, max = 500"), "house")
    expected = best(capped, "shortest").value
    assert best(wager(1, -1), "shortest").value == pytest.approx(expected, rel=1e-10)


def test_the_map_agrees_with_the_order_at_each_position():
    policy = best(pledge(), "successes").policy
    chart = policy.map()
    assert (chart.across.values, chart.down.values) == (tuple(range(8)), (1, 2, 3, 4, 5))
    for down, hearth in enumerate(chart.down.values):
        for across, crown in enumerate(chart.across.values):
            start = {"crown": crown, "hearth": hearth}
            assert policy.order(start)[0].text.startswith(chart.legend[chart.first[down][across]])
    here = best(pledge(), "successes", {"crown": 7, "hearth": 2}).value
    assert (chart.values[1][7], chart.sacrifice[1][7]) == (pytest.approx(here), True)
    assert policy.map(limit=3).across.values == (0, 4, 7)


def test_the_map_names_no_lean_where_every_keep_ends_the_story():
    chart = best(MACHINE, "successes", {"red": 8, "blue": 8}).policy.map()
    assert chart.indifferent == ((False, False), (False, True))


def test_aims_that_make_no_sense_are_refused():
    with pytest.raises(UnreadableError, match='Did you mean "longest"'):
        best(MACHINE, "longst")
    with pytest.raises(UnreadableError, match=r'no ending "green"\. Use red or blue'):
        best(MACHINE, "ending:green")
    with pytest.raises(IllegalMoveError, match="success = true"):
        best(house(), "successes")


def test_advice_counts_this_roll_and_names_the_endings():
    found = keep_advice(MACHINE, (9, 8), read_dice("B2 B3 R3 R5"), "successes")
    rows = {spelled(one.keep): (one.ending, one.worth, one.best) for one in found.options}
    assert rows["R3 R5"] == rows["B3 R5"] == ("red", 1, True)
    assert (rows["B2 B3"], rows["B3 R3"]) == (("blue", 0, False), ("red", 0, False))
    assert found.text == "For the most successes, keep B3 R5 or R3 R5: 1.00 successes."


def test_advice_solves_a_game_once_for_all_its_rolls(monkeypatch):
    solves = []
    solve = futures.on_a_grid
    monkeypatch.setattr(
        futures, "on_a_grid", lambda *args, **how: solves.append(1) or solve(*args, **how)
    )
    for values in [(0, 0), (3, 1), (12, 12)]:
        keep_advice(
            load_rules("classic", {"goal": 13}), values, read_dice("B1 B4 R2 R6"), "longest"
        )
    assert len(solves) == 1


def test_advice_weighs_dice_that_the_usual_pool_lacks():
    rules = load_rules("force-dice")
    found = keep_advice(rules, starting(rules, {"force": 4}), read_dice("B2 B5 R6"), "ending:light")
    assert (spelled(found.options[0].keep), found.options[0].worth) == ("B2 B5", 1)


def test_advice_on_a_big_pool_weighs_each_number_of_reds():
    rules = house(
        "dice = { red = 8, blue = 8, keep = 8, hit = 4 }",
        'tracks.red = { max = 4, at_max = "red" }',
        'tracks.blue = { max = 6, at_max = "blue" }',
        "per_die = { red.red = 1, blue.blue = 1 }",
    )
    found = keep_advice(rules, (0, 0), read_dice("blue 1 1 2 3 4 5 6 6 red 1 2 2 3 4 5 5 6"))
    assert (found.aim, len(found.options)) == ("longest", 9)
    assert [one.effect for one in found.options if one.best] == [{"red": 3, "blue": 5}]


def test_nothing_is_advised_where_no_choice_matters_or_there_is_none():
    head = 'format = 2\ntitle = "Test"\ntracks.kin = { max = 4, at_max = "home" }\n[moves.live]\n'
    head += "dice = { red.count = 2, blue.count = 2 }\n"
    sure = head + 'keep = 2\neffects = [{ change.kin = "count(blue)" }]'
    policy = splitdice.best(splitdice.Game(rules_from(sure, "sure")), "ending:home").policy
    assert policy.summary() == [NO_DIFFERENCE] and all(policy.map().indifferent[0])
    fated = head + 'effects = [{ change.kin = "total > 14" }]'
    policy = splitdice.best(splitdice.Game(rules_from(fated, "fated")), "shortest").policy
    assert (policy.summary(), policy.order(), policy.map()) == ([NO_CHOICE], [], None)
