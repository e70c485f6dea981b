"""Random tables as people have them are read as meant, or refused with the row."""

import json

import pytest

from splitdice.dice.tables.reading import read_tables
from splitdice.dice.tables.shelf import Shelf
from splitdice.dice.tables.table import MOST_BYTES
from splitdice.dice.tables.text import table_text
from splitdice.errors import LimitError, SplitdiceError

TIDE = {"Calm": "3/5", "Swell, grey": "39/100", "Gale": "1/100"}


def odds(text, file=""):
    (table,), notes = read_tables(text, file)
    assert not notes
    return dict(zip((row.text for row in table.rows), map(str, table.chances()), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "01-60 Calm\n61-99 Swell, grey\n00 Gale",
        "\ufeffThe sea (d100)\r\n\r\n01–60 Calm\r\n\r\n61 - 99 Swell, grey\r\n100 Gale\r\n",
        "d% Result\n1-60. Calm\n61-99) Swell,\n  grey\n0: Gale",
        "The sea\n=======\n1 to 60 - Calm\n61..99 - Swell, grey\n100+ - Gale",
        "00-59 Calm\n60-98 Swell, grey\n99 Gale",
        "d100\tSea\n01-60\tCalm\n61-99\tSwell, grey\n00\tGale",
        'Roll,Result,,\n1-60,Calm,,\n,,,\n61-99,"Swell, grey",,\n0,Gale,,',
        "sep=;\nThe sea;\n;\nd100;Sea\n1-60;Calm\n61-99;Swell, grey\n100;Gale",
        ',d100,Sea\n,="1-60",Calm\n,\'61-99,Swell, grey\n,100.0,Gale',
        'Result,Roll\nCalm,1-60\n"Swell, grey",61-99\nGale,00',
        "Min;Max;Result\n1;60;Calm\n61;99;Swell, grey\n100;;Gale",
        'Result,Weight\nCalm,60\n"Swell, grey",39\nGale,1',
        "Weight;Result\n6;Calm\n3,9;Swell, grey\n0,1;Gale",
        'Weight,Result\n6E+01,Calm\n39,"Swell, grey"\n1,Gale\n100,Total',
        "d100 Sea\n01-60\nCalm\n61-99\nSwell, grey\n00\nGale",
        "01-60Calm\n61-99Swell, grey\n00Gale",
        "60% Calm\n39% Swell, grey\n1% Gale",
        "- Calm ^60\n- Swell, grey ^39\n- Gale",
        "# Sea\n|d100|Sea|\n|:-:|--|\n| **01–60** | Calm |\n| 61–99 | *Swell*, grey |\n|00|Gale|",
        "d100 | Sea | d100 | Sea\n---|---|---|---\n1-60 | Calm | 00 | Gale\n61-99 | Swell, grey",
        "- 1-60 Calm\n- 61-99 Swell, grey\n- 00 Gale",
    ],
)
def test_one_table_however_it_is_written(text):
    assert odds(text) == TIDE


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Ash\nElm, old\nYew", ["Ash", "Elm, old", "Yew"]),
        ("Trees\n\nAsh\nElm", ["Ash", "Elm"]),
        ("Trees:\nAsh\nElm", ["Ash", "Elm"]),
        ("Result\nAsh\nElm", ["Ash", "Elm"]),
        ("d2 Trees\nAsh\nElm", ["Ash", "Elm"]),
        ("Ash\n\nElm\n\nYew", ["Ash", "Elm", "Yew"]),
        ("1. Ash\n1. Elm", ["Ash", "Elm"]),
        ("1 Ash\n2 Elm", ["Ash", "Elm"]),
        ("3 goblins\n1 ogre\n12 rats", ["3 goblins", "1 ogre", "12 rats"]),
        ("10 Crowns\n3 Rubies", ["10 Crowns", "3 Rubies"]),
        ("Name,Trait\nAnn,tall\nBo,short", ["Ann, tall", "Bo, short"]),
        ("2-5 wolves\n1-3 bandits", ["2-5 wolves", "1-3 bandits"]),
        ("1,000 crowns\n2,500 pence", ["1,000 crowns", "2,500 pence"]),
        ("1d4 wolves\nA bear\nNothing", ["1d4 wolves", "A bear", "Nothing"]),
        ("Dagger (d4)\nSword (d8)", ["Dagger (d4)", "Sword (d8)"]),
        ("2d6*10 gold or 1d4*5 gems\nDust", ["2d6*10 gold or 1d4*5 gems", "Dust"]),
    ],
)
def test_a_flat_list_is_still_one(text, rows):
    assert odds(text) == dict.fromkeys(rows, f"1/{len(rows)}")


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ("2-4 A\n5-9 B\n10-12 C", ["1/6", "2/3", "1/6"]),
        ("2d6\n6- A\n7-9 B\n10+ C", ["5/12", "5/12", "1/6"]),
        ("11-26 A\n31-66 B", ["1/3", "2/3"]),
        ("d66\n1-22 A\n23-66 B", ["1/3", "2/3"]),
        ("1d4+1d8\n2 A\n3-12 B", ["1/32", "31/32"]),
        ("d10\n1-9 A\n0 B", ["9/10", "1/10"]),
    ],
)
def test_dice_weigh_the_rows(text, chances):
    assert list(odds(text).values()) == chances


def test_a_list_of_66_has_66_sides():
    assert set(odds("\n".join(f"Name{n}" for n in range(66))).values()) == {"1/66"}


def test_several_tables_and_the_prose_round_them():
    text = "# Inn\nSome notes.\n\n## Guests\n- Monk\n- Spy\n\n## Food (no repeats)\n- Eel\n- Pie"
    tables, notes = read_tables(text)
    assert [(one.name, one.repeats) for one in tables] == [("Guests", True), ("Food", False)]
    assert notes == ('Line 2 is in no table: "Some notes.".',)
    tables, _ = read_tables("Guests (d4)\n1-3 Monk\n4 Spy\n\nFood\n1 Eel\n2 Pie")
    assert [(one.name, one.die) for one in tables] == [("Guests", "d4"), ("Food", "d2")]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("1-3 Ash\n3-6 Elm", r'line 2 \("Elm"\) overlaps line 1 \("Ash"\) at 3'),
        ("1-2 Ash\n4-6 Elm", r'line 2 \("Elm"\) leaves a gap before it: no row has 3'),
        ("d8\n1-2 Ash\n3-6 Elm", "line 3 .* gap after it"),
        ("01-90 Ash\n91-99 Elm", "from 1 to 99, which fits no usual dice"),
        ("d4\n1-4 Ash\n5 Elm", "line 3 .* cannot be rolled on d4"),
        ("d4\n1-2 Ash\n3-6 Elm", "line 3 .* runs past the dice"),
        ("1-2 Ash\n4-3 Elm\n5-6 Yew", "line 2 .* runs backwards"),
        ("1-2 Ash\nElm\n5-6 Yew", r'line 2 \("Elm"\) has no number'),
        ("1-2,Ash\n3-4,\n5-6,Yew", "line 2 has no result"),
        ("d6,Tree\n02-Jan,Ash\n3-6,Elm", 'line 2 has the date "02-Jan"'),
        ("Trees (d6)\nAsh\nElm", "d6 takes 6 rows, and there are 2"),
        ("Result,Weight\nAsh,2\nElm,lots", 'line 3 .* has "lots" for its weight'),
        ("Ash,2\nElm,1", "weights or rolls"),
        ("Result;Weight\nAsh;2,5\nElm;1.200", 'has "1.200" for its weight'),
        ("50% Ash\n20% Elm", "add up to 70%"),
        ('1,"Ash\n2,Elm', "quotes from line 1"),
        ("d6!\n1-3 Ash\n4+ Elm", "do not explode"),
        ("Ash\nE\x1blm", "line 2 holds the control character"),
        ("Roll,Result", "no rows"),
        (" \n", "no table"),
        ('{"results": [}', "Line 1, column 14"),
        ('{"name": "x"}', "neither"),
        ('{"results": [{"range": "all"}]}', r"results\[0\].range"),
        ('{"a":' * 5000, "nested too deeply"),
        ("# Loop\n- [[Loop]]\n- End", '"Loop" calls "Loop", so a table calls itself'),
        ("# A\n- [[B]]\n- x\n# B\n- [A]\n- y", '"A" calls "B" calls "A"'),
        ("Ash\n[[Oaks]]", 'Row 2 calls "Oaks"'),
        ("Roll twice\nRoll again", "Every row"),
        ("".join(f"# T{n}\n- {f'[T{n + 1}]' * 5}\n- x\n" for n in range(4)), "100 in all"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(text, problem):
    with pytest.raises(SplitdiceError, match=problem):
        Shelf(read_tables(text).tables).check()


@pytest.mark.parametrize("text", ["x" * (MOST_BYTES + 1), "x" * 5000, "x\n" * 70_000], ids=len)
def test_a_huge_text_is_refused(text):
    with pytest.raises(LimitError):
        read_tables(text)


def foundry(results, **keys):
    return json.dumps({"name": "Sea", "formula": "1d100", "results": results} | keys)


def test_foundry_goes_by_ranges_or_with_no_formula_by_weights():
    old = [
        {"type": 0, "text": "<p><b>Calm</b></p>", "range": [1, 60], "weight": 1},
        {"type": "text", "name": "", "description": "Swell,&nbsp;grey", "range": [61, 99]},
        {"type": 1, "text": "@UUID[JournalEntry.a1]{Gale}", "range": [100, 100], "weight": 2},
    ]
    assert odds(foundry(old)) == TIDE
    assert list(odds(foundry(old, formula="")).values()) == ["1/4", "1/4", "1/2"]


def test_foundry_calls_and_decks():
    rows = [
        {"type": "document", "name": "Wind", "documentUuid": "RollTable.a1", "range": [1, 1]},
        {"type": "text", "text": "[[/r 1d4 # birds]]{some} gulls", "range": [2, 2], "drawn": True},
    ]
    (table,), notes = read_tables(foundry(rows, formula="1d2", replacement=False))
    assert [row.template or row.text for row in table.rows] == ["[Wind]", "1d4 gulls"]
    assert (table.repeats, notes) == (False, ('"Sea" starts full: 1 row had been drawn.',))


@pytest.mark.parametrize(
    "span", [lambda a, b: {"min": a, "max": b}, lambda a, b: {"roll": a and {"min": a, "max": b}}]
)
def test_datasworn_keeps_its_credit_and_its_calls(span):
    def oracle(name, *rows):
        return {"_id": f"isles/{name}", "name": name.title(), "dice": "1d6", "rows": rows}

    def roll(oracle, auto=True, times=1):
        return {"oracle_rolls": [{"oracle": oracle, "auto": auto, "number_of_rolls": times}]}

    ship = oracle(
        "ship",
        span(1, 2) | {"text": "A [Flag](id:isles/flag) sloop"} | roll("isles/flag"),
        span(3, 3) | {"text": "__Wreck__", "text2": "Old"} | roll("isles/flag", auto=False),
        span(4, 5) | {"text": "Named", "template": {"text": "The {{text:isles/flag}} Gull"}},
        span(6, 6) | {"text": "Roll twice"} | roll(None, times=2),
        span(None, None) | {"text": "Only shown"},
    )
    contents = {"ship": ship, "flag": oracle("flag", span(1, 6) | {"text": "Red"})}
    credit = {"title": "Isles", "authors": [{"name": "The Guild"}], "license": "CC BY 4.0"}
    package = {"_id": "isles", "oracles": {"sea": {"name": "Sea", "contents": contents}}} | credit
    (table, _), _ = read_tables(json.dumps(package))
    assert table.title == "Isles / Sea / Ship"
    assert table.credit == "Isles, by The Guild, licence CC BY 4.0"
    assert [row.template or row.text for row in table.rows] == [
        "A [isles/flag] sloop",
        "Wreck: Old",
        "The [isles/flag] Gull",
        "[[another]]; [[another]]",
    ]


def test_a_table_is_written_as_it_is_read():
    text = "2d6, no repeats\n2-6: 3 wolves, grey\n7: 1.5 kg\n8-12: [[again]]\nCredit: The Guild"
    assert table_text(read_tables(text).tables[0]) == text


@pytest.mark.parametrize(
    "text", ["Min,Max,Result\n1,3,Ash\n4,4,Elm", "Result,Max,Min\nAsh,3,1\nElm,4,4"]
)
def test_min_and_max_are_a_range_in_either_order_and_no_name(text):
    [table] = read_tables(text).tables
    assert [(row.low, row.high, row.text) for row in table.rows] == [(1, 3, "Ash"), (4, 4, "Elm")]
    assert table.name == "Random table"
