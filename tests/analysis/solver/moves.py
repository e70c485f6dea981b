"""Small format 2 games whose answers can be worked out by hand."""

import splitdice
from splitdice.games.catalogue import rules_from

GAMBLE = """format = 2
title = "Gamble"
[moves.throw]
dice.plain.count = 2
reroll = { pick = true }
bands = [{ name = "win", from = 10, success = true }]
"""

FORGE = """format = 2
title = "Forge"
tracks.blade = { max = 3, at_max = "forged" }
tracks.burns = { max = 1, at_max = "burnt" }
[moves.strike]
dice.plain.count = 2
slots = ["edge", "care"]
effects = [{ change = { blade = "edge >= 4", burns = "care == 1" } }]
"""

PURSE = """format = 2
title = "Purse"
settings.goal = 4
tracks.coins = { start = 2, max = 3 }
tracks.wealth = { max = "$goal", at_max = "rich" }
tracks.debt = { max = 3, at_max = "ruined" }
[moves.deal]
inputs.bribe = { max = "coins", chosen = true }
dice.plain.count = 1
total = "sum(all) + bribe"
bands = [{ name = "made", from = 4, success = true }]
effects = [{ change = { coins = "-bribe", wealth = "success", debt = "not success" } }]
[moves.work]
dice.plain.count = 1
effects = [{ if = "total > 3", change = { coins = 1 } }]
"""


def game(source, **settings):
    return splitdice.Game(rules_from(source, "house", settings))
