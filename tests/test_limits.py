"""Each limit takes what is on its line, and refuses what is just past it by naming the line."""

from functools import partial

import pytest

import splitdice
from splitdice import limits
from splitdice.dice.notation import budgets
from splitdice.dice.tables import table as tables
from splitdice.dice.tables.reading import read_tables
from splitdice.dice.tables.shelf import Shelf
from splitdice.engine.state import GM
from splitdice.errors import SplitdiceError
from splitdice.games.catalogue import rules_from
from tests.playing import Play
from tests.steps.games import HEAD


def each(pattern, count, between=", "):
    return between.join(pattern.replace("#", str(n)) for n in range(count))


def rules(text):
    return lambda n: rules_from(HEAD + text(n), "house")


def roll(notation):
    return lambda n: splitdice.roll(notation.replace("#", str(n)), seed=1)


def shelf(text):
    return lambda n: Shelf(read_tables(text(n)).tables).check()


def tables_added_apart(count):
    play = Play("classic")
    play.do(GM, "add-tables", file=flat(count - 1))
    play.do(GM, "add-tables", paste="# Last\n- Elm")


def flat(count):
    return "".join(f"# T{n}\n- Ash\n" for n in range(count))


def chain(length):
    return "".join(f"# T{n}\n- [T{n + 1}]\n" for n in range(length))


LIMITS = {
    "steps": (limits.STEPS, rules(lambda n: "[[moves.m.steps]]\n" * n)),
    "hands": (limits.HANDS, rules(lambda n: each("hands.h#.max = 1\n", n, "") + "[moves.m]")),
    "a hand's size": (limits.DICE, rules(lambda n: f"hands.h.max = {n}\n[moves.m]")),
    "symbols": (limits.SYMBOLS, rules(lambda n: f"moves.m.dice.a.faces = [{each('{s#=1}', n)}]")),
    "one symbol on a face": (100, rules(lambda n: f"moves.m.dice.a.faces = [{{ star = {n} }}]")),
    "options": (
        limits.WORDS,
        rules(lambda n: f"moves.m.inputs.x.options = {[f'w{k}' for k in range(n)]}"),
    ),
    "grouped dice": (
        limits.GROUPED_DICE,
        rules(lambda n: f'moves.m = {{ dice.a.count = {n}, total = "groups(a, 10)" }}'),
    ),
    "sides in notation": (budgets.SIDES, roll("d#")),
    "repeats": (budgets.REPEATS, roll("#x d6")),
    "dice in notation": (limits.DICE, roll("#d6")),
    "tables in a file": (tables.MOST_TABLES, shelf(flat)),
    "tables in a campaign": (tables.MOST_TABLES, tables_added_apart),
    "a row's length": (tables.ROW_LENGTH, shelf(lambda n: "Ash\n" + "x" * n)),
    "a table's name": (tables.NAME_LENGTH, shelf(lambda n: f"# {'x' * n}\n- Ash")),
    "a table's dice": (10, shelf(lambda n: f"Trees ({n}d2)\n{n}-{2 * n - 1} Ash\n{2 * n} Elm")),
    "tables deep": (tables.DEPTH, shelf(chain)),
    "tables in one roll": (
        tables.MOST_CALLS,
        shelf(lambda n: f"# A\n- {'[B]' * (n - 1)}\n# B\n- Elm"),
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_is_where_it_says(name):
    line, attempt = LIMITS[name]
    attempt(line)
    with pytest.raises(SplitdiceError, match=rf"\b{line:,}\b"):
        attempt(line + 1)


WIDE = 'moves.m = {{ dice.a.count = {}, keep = 2, require = "total > 3" }}'
HALF = "Ash\n" * (tables.MOST_ROWS // 2)


@pytest.mark.parametrize(
    ("attempt", "within", "past", "line"),
    [
        (rules(WIDE.format), 89, 90, "4,000 options"),
        (roll("4x 150d6#"), "", "+d6", "600 at most"),
        (shelf(lambda more: f"# A\n{HALF}# B\n{HALF}{more}"), "", "Elm", "30,000 rows"),
        (shelf(lambda n: f"Ash ^{n}\nElm ^1"), 10**9 - 1, 10**9, "1,000,000,000"),
        (shelf(lambda n: f"33.{'3' * n}% Ash\n66.7% Elm"), 2, 13, "Round them"),
        (shelf(lambda more: ("x" * 1023 + "\n") * 4096 + more), "", "x", "4 MB"),
    ],
    ids=["options to test", "throws", "rows in all", "weights", "fine weights", "bytes"],
)
def test_a_limit_on_a_sum_is_where_it_says(attempt, within, past, line):
    attempt(within)
    with pytest.raises(SplitdiceError, match=line):
        attempt(past)


def test_shared_pages_and_each_seats_hidden_ones_are_counted_apart(monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 2)
    play = Play("classic")
    for seat, hidden in ((1, "no"), (1, "yes"), (GM, "yes")):
        write = partial(play.do, seat, "write-page", text="Words", hidden=hidden)
        write(title=f"Ash {hidden}")
        write(title=f"Elm {hidden}")
        with pytest.raises(SplitdiceError, match="can have 2 such pages"):
            write(title="Oak")


def test_moves_that_ask_nothing_stop_for_a_tap():
    play = Play(HEAD + "turns = true\ntracks.n = {}\nmoves.m.effects = [{ change = { n = 1 } }]")
    before = play.tracks()["n"]
    assert play.say(1, {}).tracks()["n"] - before == 1 + limits.FORCED_MOVES
