"""Small rules files for the solver's tests."""

from splitdice.games.catalogue import rules_from

PLEDGE = """
format = 1
title = "The Pledge"
tracks.crown = { max = 8, at_max = "knighted" }
tracks.hearth = { start = 1, max = 6, at_max = "home" }
bands = [{ name = "miss", to = 7 }, { name = "win", from = 8, success = true }]

[score]
red-pair.crown = 2
red-high.crown = 1
tie = [{ crown = 1 }, { hearth = 1 }]
blue-high.hearth = 1
blue-pair = { crown = -1, hearth = 2 }
"""

CURRENT = """
format = 1
title = "The Current"
dice = { red = 3, blue = 2, sides = 8 }
tracks.drift = { min = -4, max = 6, at_min = "drowned", at_max = "ashore" }
bands = [{ name = "miss", to = 10 }, { name = "win", from = 11, success = true }]

[score]
red-pair.drift = -2
red-high.drift = -1
blue-high.drift = 1
blue-pair.drift = 3
"""


def pledge():
    return rules_from(PLEDGE, "pledge")


def current():
    return rules_from(CURRENT, "current")


def house(*lines):
    return rules_from("\n".join(["format = 1", 'title = "House"', *lines]), "house")


def uphill(goal):
    """A track that is pushed away from its ending however the player keeps."""
    return house(
        "dice = { red = 1, blue = 1 }",
        f'tracks.doom = {{ max = {goal}, at_max = "doom" }}',
        "score.red-high = [{ doom = 1 }, { doom = 2 }]",
        "score.tie.doom = -2",
        "score.blue-high = [{ doom = -2 }, { doom = -3 }]",
    )


def wager(win, loss, tie=0):
    """A purse with no top."""
    return house(
        'tracks.purse = { start = 3, at_min = "broke" }',
        f"score = {{ red-high.purse = {win}, tie.purse = {tie}, blue-high.purse = {loss} }}",
    )
