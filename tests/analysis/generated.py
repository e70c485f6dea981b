"""Small format 2 rules files made by Hypothesis, to check one part of the product against another.

    @given(rules_files())
    def test_something(source):
        rules = rules_from(source, "generated")

Every file has the tracks `hp` and `luck`, each with an ending. A roll has at most five small dice.
"""

import json

from hypothesis import strategies as st

TRACKS = """
format = 2
title = "Generated"
tracks.hp = { start = 2, max = 3, at_min = "down" }
tracks.luck = { start = 1, max = 3, at_max = "blessed" }
"""
GROUP_NAMES = [["plain"], ["red", "blue"], ["blue", "red", "plain"], ["light", "dark"]]
LEANS = ["red-pair", "red-high", "tie", "blue-high", "blue-pair"]
WORDS = ["total", "success", "red", "blue", "random", "least:change.hp", "most:change.luck"]

small = st.integers(0, 4)
seldom = st.sampled_from([False, False, False, True])


def written(pattern, *parts):
    return st.tuples(*parts).map(lambda drawn: pattern.format(*drawn))


def dice_expressions(groups, *, left):
    named = st.sampled_from(["all", "all", *groups])
    plain = named | written("left({})", named) if left else named
    return st.one_of(
        plain,
        named,
        written("{}({}, {})", st.sampled_from(["highest", "lowest"]), plain, st.integers(0, 3)),
        written("(highest({}, 1) + {})", named, named),
    )


def numbers(groups, names=(), *, left=True):
    """Expressions about the dice, which may also use `names`."""
    dice = dice_expressions(groups, left=left)
    known = st.sampled_from(["1", "2", "3", "hp", "luck", "rerolls", *names])
    simple = st.one_of(
        written("{}({})", st.sampled_from(["sum", "max", "min", "count", "alike"]), dice),
        written("count({}, {})", dice, known),
        written("count({}, {}, {})", dice, known, st.integers(2, 5)),
        known,
    )
    return simple | written("({} {} {})", simple, st.sampled_from("+-*"), simple)


def conditions(groups, names=(), *, left=True):
    marks = st.sampled_from(["<", ">=", "==", "!=", ">"])
    return written("{} {} {}", numbers(groups, names, left=left), marks, small)


@st.composite
def dice_groups(draw, groups):
    kinds = st.sampled_from(
        [{"sides": 3}, {"sides": 4}, {"faces": [-1, 0, 0, 2]}, {"sides": 2, "explode": 1}]
    )
    usual, room, found = draw(kinds), 5, {}
    for place, name in enumerate(groups):
        count = draw(st.integers(1, min(3, room - (len(groups) - place - 1))))
        room -= count
        varying = [f"min({count}, hp - 1)", f"min({count}, 1 + rerolls)", f"{count} - rerolls"]
        found[name] = {
            "count": draw(st.sampled_from(varying)) if draw(seldom) else count,
            **(draw(kinds) if draw(seldom) else usual),
        }
    return found, 5 - room


@st.composite
def moves(draw, *, rerolls=True):
    groups = draw(st.sampled_from(GROUP_NAMES))
    dice, size = draw(dice_groups(groups))
    sure = sum(one["count"] if isinstance(one["count"], int) else 1 for one in dice.values())
    move, names, left = {"dice": dice}, [], draw(seldom)
    if draw(seldom):
        move["inputs"] = {"boost": {"max": "luck", "chosen": draw(st.booleans())}}
        names.append("boost")
    if rerolls and draw(seldom):
        move["reroll"] = {
            "times": draw(st.integers(1, 2)),
            "pick": size < 4 and draw(st.booleans()),
            "if": draw(st.just("1") | conditions(groups, left=False)),
            "hold": {groups[0]: draw(st.lists(st.integers(1, 3), max_size=2, unique=True))},
        }
    keep = draw(st.sampled_from([2, None, 2, 1, 3]))
    if keep:
        move["keep"] = keep
    if draw(seldom):
        move["slots"] = ["first", "second"][: min(keep or size, sure)]
        names += move["slots"]
    if draw(seldom):
        move["let"] = {"score": draw(numbers(groups, names, left=left))}
        names.append("score")
    if draw(st.booleans()):
        move["total"] = draw(numbers(groups, names, left=left))
    names.append("total")
    odd = [{"name": "odd", "if": draw(conditions(groups, names, left=left))}] * draw(seldom)
    good = {"name": "good", "from": draw(st.integers(1, 6)), "success": True}
    move["bands"] = [*odd, good, *[{"name": "bad"}] * draw(st.booleans())]
    amount = st.integers(-1, 1) | numbers(groups, names, left=left)
    change = st.dictionaries(st.sampled_from(["hp", "luck"]), amount, min_size=1)
    test = st.sampled_from(["1", "success", "not success"]) | conditions(groups, names, left=left)
    effect = st.fixed_dictionaries({"if": test, "change": change}) | st.fixed_dictionaries(
        {"if": test, "choose": st.lists(change, min_size=2, max_size=2)}
    )
    move["effects"] = draw(st.lists(effect, max_size=2))
    if "red" in groups and keep == 2 and draw(st.booleans()):
        fixed = st.sampled_from([{"hp": -1}, {"luck": 1}, [{"hp": 1}, {"luck": 1}]])
        move["score"] = draw(st.dictionaries(st.sampled_from(LEANS), fixed, min_size=1))
    return move


@st.composite
def rules_files(draw, most_moves=1, *, rerolls=True):
    """The text of a file whose moves are named `a`, `b` and so on."""
    drawn = draw(st.lists(moves(rerolls=rerolls), min_size=1, max_size=most_moves))
    lines = (
        f"moves.{name} = {inline(move)}\n" for name, move in zip("abcdef", drawn, strict=False)
    )
    return TRACKS + "".join(lines)


def strategy_texts():
    """Strategies that fit every generated move."""
    listing = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3, unique=True).map(",".join)
    return listing | written("{} when hp < 2; {}", listing, listing)


def inline(value):
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {inline(item)}' for key, item in value.items())} }}"
    return f"[{', '.join(map(inline, value))}]" if isinstance(value, list) else json.dumps(value)
