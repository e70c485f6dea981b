import pytest

import splitdice
from splitdice.analysis.solver.numerics import linear, sparse
from splitdice.api.game import Game
from splitdice.games.catalogue import rules_from

THREE_TRACKS = """format = 1
title = "Three"
settings.goal = 6
tracks.a = { max = "$goal", at_max = "a" }
tracks.b = { max = "$goal", at_max = "b" }
tracks.c = { max = "$goal", at_max = "c" }
[score]
red-pair = { a = 2, b = -1 }
red-high = { a = 1 }
tie = [{ c = 2 }, { a = -1, b = -1, c = 1 }]
blue-high = { b = 1 }
blue-pair = { b = 2, c = -1 }
"""


def three_tracks(goal):
    return Game(rules_from(THREE_TRACKS, "three", {"goal": goal}))


def test_iterating_agrees_with_fractions(monkeypatch):
    exact = splitdice.arc(three_tracks(4), "total,blue", exact=True)
    monkeypatch.setattr(linear, "float_equations", sparse.Iterated)
    monkeypatch.setattr(linear, "_SMALL_BLOCK", 0)
    iterated = splitdice.arc(three_tracks(4), "total,blue")
    assert iterated.rolls == pytest.approx(float(exact.rolls), rel=1e-11)
    assert iterated.endings == pytest.approx(dict(exact.endings), rel=1e-10)


def test_a_band_too_wide_to_factor_is_solved():
    game = three_tracks(30)
    estimate = splitdice.simulate(game, stories=100_000, seed=1).rolls
    margin = estimate.high - estimate.low
    assert splitdice.arc(game).rolls == pytest.approx(estimate.value, abs=margin)
