"""Small house rules that between them use every part of format 2."""

HEAD = 'format = 2\ntitle = "House"\n'

SHOVE = (
    HEAD
    + """
[tracks.nerve]
start = 3
max = 4
at_min = "fled"

[moves.shove]
dice.body = { count = "nerve" }
dice.luck = { count = "rerolls", faces = [-1, 0, 2] }
reroll = { times = 2, if = "count(body, 6) < 2", hold = { body = [1, 6] } }
total = "count(body, 6) + sum(luck)"
bands = [{ name = "through", from = 1, success = true }, { name = "stuck" }]
effects = [{ if = "rerolls", change = { nerve = "-count(body, 1)" }, text = "It costs." }]
"""
)

JUGGLE = (
    HEAD
    + """
[tracks.fame]
max = 9
at_max = "famous"

[tracks.bruises]
max = 9

[moves.juggle]
dice.ball = { count = 2, sides = 8 }
dice.club = { count = 2, sides = 4, explode = 2 }
reroll = { pick = true }
keep = 3
slots = ["height", "catch"]
total = "height"
effects = [
    { change = { fame = "height // 4" } },
    { if = "catch < 3", choose = [{ bruises = 1 }, { fame = -1 }] },
]
"""
)

HEIST = (
    HEAD
    + """
[settings]
alarm = 6

[tracks.heat]
max = "$alarm"
at_max = "caught"
shared = true

[tracks.sly]
start = 2

[tracks.bold]
start = 1

[tracks.hp]
start = 10
at_min = "down"

[sheet.calling]
[sheet.coin]
type = "number"
min = 0
default = 3

[sheet.skills]
type = "list"
ranked = true
tick = "used"

[ready.Magpie]
calling = "Thief"
skills = [{ name = "Locks", rank = 2 }]

[random]
trouble = ["A dog", "A guard", "Rain"]

[moves.sneak]
inputs.way = { tracks = ["sly", "bold"] }
inputs.skill = { list = "skills" }
inputs.risk = { min = 2, max = 20, default = 7 }
dice.plain = { count = 2 }
total = "sum(all) + way + skill"
bands = [{ name = "unseen", from = "risk", success = true }, { name = "seen" }]
effects = [{ if = "band == 'seen'", change = { heat = 2, hp = -1 } }]

[moves.rest]
use = "short-rest"
"""
)

ALL = {"shove": SHOVE, "juggle": JUGGLE, "heist": HEIST}

EXPEDITION = (
    HEAD
    + """
[tracks.hp]
start = 12
at_min = "lost"

[moves.climb]
dice.red = { count = 2 }
dice.blue = { count = 2 }
keep = 2
effects = [{ change = { hp = "-count(dice.red)" } }]

[moves.rest]
use = "short-rest"

[moves.attempt]
use = "stakes"
settings = { tone = "horror" }
"""
)
"""A move of its own, the short rest and stakes, at one table."""
