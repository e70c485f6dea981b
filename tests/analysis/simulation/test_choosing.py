"""The options taken from one roll, against every physical keep weighed by the general path."""

from collections import Counter
from random import Random

import pytest
from scipy.stats import chisquare

from splitdice.analysis.roll.options import Judge
from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.simulation.choosing import Chooser
from splitdice.analysis.simulation.sums import Sums
from splitdice.dice.typed import read_dice
from splitdice.games.catalogue import rules_from

ROLLS = ["B1 B3 B3 B5 R3 R4 R6", "B2 B2 B4 B6 R1 R4 R4"]
STRATEGIES = "random total total,red red,total success success,blue blue,success success,total,red"


def made(strategy, *lines, blue=4, red=3):
    head = ["format = 2", 'title = "Pool"', "tracks.edge.start = 2", "[moves.roll]"]
    dice = f"dice = {{ blue.count = {blue}, red.count = {red} }}"
    playing = parse_playing(rules_from("\n".join([*head, dice, *lines]), "pool"), strategy)
    return playing.cycle[0], playing.cycle[0].situation(playing.start)


def wins(low, high):
    return f'bands = [{{ name = "win", from = {low}, to = {high}, success = true }}]'


@pytest.mark.parametrize("strategy", [*STRATEGIES.split(), "success,least:sum(blue) * edge"])
@pytest.mark.parametrize(
    "lines",
    [
        ("keep = 3", wins(9, 11)),
        ("keep = 4", "hit = 4", wins(1, 2)),
        (
            "keep = 3",
            'let.cost = "2 * count(red, 4, 6)"',
            'total = "sum(all) - cost + edge"',
            wins(9, 10),
        ),
    ],
    ids=["totals", "hits", "weighted"],
)
def test_sums_take_the_keeps_of_the_general_path_as_often(lines, strategy):
    (tactics, now), chance, draws = made(strategy, *lines), Random(4), 400
    preferences = tactics.preferences(now.values)
    sums = Sums.fitting(now, preferences)
    for dice in map(read_dice, ROLLS):
        seen = Counter(sums.keep(dice, chance) for _ in range(draws))
        ways = Judge(now, preferences, lambda option: option.resolution.reading.keep).taken(dice)
        assert set(seen) == set(ways)
        expected = [draws * count / sum(ways.values()) for count in ways.values()]
        assert len(ways) == 1 or chisquare([seen[keep] for keep in ways], expected).pvalue > 1e-4


@pytest.mark.parametrize(
    ("strategy", "lines"),
    [
        ("total", ("keep = 3", 'total = "alike(all)"')),
        ("total", ("keep = 3", 'total = "sum(red) * sum(blue)"')),
        ("most:sum(left(all))", ("keep = 3",)),
        ("success", ("keep = 3", 'bands = [{ name = "a", if = "max(red) > 3", success = true }]')),
        ("total", ("keep = 3", 'slots = ["aim"]')),
        ("blue", ("keep = 2",)),
    ],
)
def test_sums_leave_alone_what_does_not_add_up(strategy, lines):
    tactics, now = made(strategy, *lines)
    assert Sums.fitting(now, tactics.preferences(now.values)) is None


def test_too_many_options_are_searched_by_swaps_and_that_is_owned_up_to():
    lines = 'slots = ["a", "b", "c", "d"]', 'total = "a - b + c - d"'
    (tactics, now), chance = made("total", *lines, blue=10, red=10), Random(1)
    chooser = Chooser(tactics, chance)
    for dice in (now.pool.roll(chance) for _ in range(5)):
        faces, (a, b, c, d) = sorted(die.face for die in dice), chooser.take(now, dice).placed
        assert not Counter((a, b, c, d)) - Counter(faces)
        assert a - b + c - d >= sum(faces[-2:]) - sum(faces[:2]) - 1
    assert chooser.guessed
