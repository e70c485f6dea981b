from itertools import combinations_with_replacement, product

import pytest
from hypothesis import given, settings

from splitdice.analysis.design.findings import findings
from splitdice.dice.die import Die, ordered
from splitdice.games.catalogue import GAME_IDS, load_rules, rules_from
from splitdice.mechanics.resolve import resolve, situation
from splitdice.mechanics.tracking import ending_at, start_values
from tests.analysis.generated import rules_files
from tests.analysis.house_rules import current, house
from tests.steps.generated import random_game


def said(rules, kind):
    return " ".join(finding.text for finding in findings(rules) if finding.kind == kind)


def test_the_published_loopholes_are_found():
    village = said(load_rules("the-village"), "dodge")
    assert "keeps pairs" in village and 'never reaches "broken"' in village
    assert "keeps mixed dice" in said(load_rules("mutant-angst"), "dodge")
    assert "only pairs" in said(load_rules("mutant-angst", {"mixed": "higher"}), "dodge")
    assert "blue-pair" not in said(load_rules("the-village", {"giving_in": 1}), "dodge")


@pytest.mark.parametrize("game", GAME_IDS)
def test_the_built_in_games_have_nothing_else_amiss(game):
    found = findings(load_rules(game))
    assert {finding.kind for finding in found} <= {"dodge", "skipped"}
    assert not any("too big" in finding.text for finding in found)


def test_a_sound_game_has_no_findings():
    assert findings(load_rules("fight-the-machine")) == []


def test_endings_that_cannot_come():
    rules = house(
        'tracks.fast = { max = 3, at_max = "soon" }',
        'tracks.slow = { max = 9, at_max = "late" }',
        'tracks.still = { max = 3, at_max = "idle" }',
        "per_die = { red = { fast = 1, slow = 1 }, blue = { fast = 1 } }",
        'endings.forgotten = "Nothing brings this."',
    )
    text = said(rules, "unreachable")
    assert '"idle" cannot be reached: no keep moves Still' in text
    assert '"late" cannot be reached: another always comes first' in text
    assert '"forgotten"' in text and '"soon"' not in text


def test_a_dodge_that_opens_only_later():
    rules = house(
        "dice = { red = 1, blue = 1 }",
        'tracks.hope = { start = 2, max = 6, at_min = "out", stages = { at = [5], floor = true } }',
        "score = { red-high.hope = -1, blue-high.hope = 1 }",
    )
    assert "gets to Hope 5 can no longer reach any ending" in said(rules, "dodge")
    assert "40% of stories never end" in said(rules, "endless")


def test_bands_leans_and_balance():
    rules = house(
        "dice = { red = 1, blue = 2 }",
        "tracks.mood = {}",
        "score.red-pair.mood = 1",
        'bands = [{ name = "low", to = 5 }, { name = "godlike", from = 13 }]',
    )
    assert '"godlike" never comes up: totals run from 2 to 12' in said(rules, "band")
    assert "No band holds these totals: 6 to 12" in said(rules, "band")
    assert "red-pair is scored, but never comes up" in said(rules, "unused")
    assert '85% of stories end in "drowned"' in said(current(), "lopsided")


def test_a_game_too_big_to_search_says_so_and_keeps_what_is_cheap():
    found = findings(load_rules("classic", {"goal": 100_000}))
    assert [finding.kind for finding in found] == ["skipped"]
    source = load_rules("classic").source.replace(
        "red-pair = { red = 2 }", "red-pair = { red = 0 }"
    )
    found = findings(rules_from(source, "house", {"goal": 100_000}))
    assert [finding.kind for finding in found] == ["dodge", "skipped"]


def game(*lines):
    head = ["format = 2", 'title = "Game"', "tracks.gold.max = 3"]
    head += ['tracks.hp = { start = 4, max = 4, at_min = "dead" }', "[moves.act]"]
    return rules_from("\n".join([*head, *lines]), "game")


TWO_DICE = "dice.plain.count = 2"
BANDS = 'bands = [{ name = "hit", from = 7, success = true }, { name = "miss" }]'
HURT = '{ if = "not success", change.hp = -1 }'


def hurting(*effects):
    return f"effects = [{', '.join([HURT, *effects])}]"


@pytest.mark.parametrize(
    ("kind", "words", "flawed", "sound"),
    [
        (
            "reroll",
            "costs nothing",
            ["reroll.times = 1", hurting()],
            ["reroll.times = 1", hurting('{ if = "rerolls > 0", change.hp = -1 }')],
        ),
        (
            "reroll",
            "costs nothing",
            ["reroll.times = 1", hurting('{ if = "rerolls > 1", change.hp = -1 }')],
            ["reroll.times = 2", hurting('{ if = "rerolls > 1", change.hp = -1 }')],
        ),
        (
            "choice",
            "wants Hp high: -1 Hp",
            [hurting("{ choose = [{ hp = -2 }, { hp = -1 }] }")],
            [hurting("{ choose = [{ hp = -1 }, { gold = -1 }] }")],
        ),
        (
            "choice",
            "differ only in Gold",
            [hurting("{ choose = [{ gold = 1 }, { gold = 2 }] }")],
            [hurting("{ choose = [{ gold = 1 }, { gold = 2, hp = -1 }] }")],
        ),
        (
            "choice",
            "the highest total",
            ["dice.spare.count = 1", "keep = 2", hurting()],
            ["dice.spare.count = 1", "keep = 2", hurting('{ change.hp = "-count(spare)" }')],
        ),
        (
            "choice",
            "the highest die belongs on aim",
            ['slots = ["aim", "cover"]', 'total = "aim + 3"', hurting()],
            [
                'slots = ["aim", "cover"]',
                'total = "aim + 3"',
                hurting('{ if = "cover < 5", change.hp = -2 }'),
            ],
        ),
        (
            "choice",
            "nothing is paid",
            ["inputs.push = { max = 2, chosen = true }", 'total = "sum(all) + push"', hurting()],
            [
                "inputs.push = { max = 2, chosen = true }",
                'total = "sum(all) + push"',
                hurting('{ change.hp = "-push" }'),
            ],
        ),
        (
            "unused",
            "Effect 2 never applies",
            [hurting('{ if = "gold > 0", text = "Robbed." }')],
            [
                hurting(
                    '{ if = "gold > 0", text = "Robbed." }',
                    '{ if = "total > 11", change.gold = 1 }',
                )
            ],
        ),
        (
            "cost",
            "at Gold 0 it takes nothing",
            ["inputs.bribe = { max = 2, chosen = true }", hurting('{ change.gold = "-bribe" }')],
            [
                'inputs.bribe = { max = "gold", chosen = true }',
                hurting('{ change.gold = "-bribe" }'),
            ],
        ),
        (
            "cost",
            "the reroll can be dodged: at Gold 3",
            ["reroll.times = 1", hurting('{ change.gold = "rerolls" }')],
            ['reroll.if = "gold < 3"', hurting('{ change.gold = "rerolls" }')],
        ),
        (
            "move",
            '"Flail" is never worth making',
            [hurting(), "[moves.flail]", TWO_DICE, BANDS.replace("7", "8"), hurting()],
            [
                hurting(),
                "[moves.flail]",
                'if = "hp == 1"',
                TWO_DICE,
                BANDS.replace("7", "6"),
                hurting(),
            ],
        ),
        (
            "endless",
            "stuck: at Hp 1, no move",
            ['if = "hp > 1"', hurting('{ if = "total == 2", change.hp = -3 }')],
            ['if = "hp > 0"', hurting('{ if = "total == 2", change.hp = -3 }')],
        ),
        (
            "unused",
            "never offered",
            ['reroll.if = "sum(all) > 12"', hurting()],
            ['reroll.if = "sum(all) > 11"', hurting()],
        ),
        (
            "unreachable",
            "Hp never gets past 1",
            ['effects = [{ if = "hp > 1", change.hp = -1 }]'],
            ["inputs.peril.max = 3", 'effects = [{ if = "hp > 1 or peril == 2", change.hp = -1 }]'],
        ),
        (
            "dodge",
            "never takes the reroll",
            ["reroll.times = 1", 'effects = [{ change.hp = "-rerolls" }]'],
            ["reroll.times = 1", hurting('{ change.hp = "-rerolls" }')],
        ),
        (
            "dodge",
            'makes only the move "Rest"',
            [hurting(), "[moves.rest]", TWO_DICE, "effects = [{ change.hp = 1 }]"],
            [
                hurting(),
                "[moves.rest]",
                TWO_DICE,
                """effects = [{ change.hp = "total // 2 - 3" }]""",
            ],
        ),
        (
            "dodge",
            "picking moves to suit the tracks",
            [
                "effects = [{ change.hp = -1 }]",
                "[moves.rest]",
                TWO_DICE,
                'effects = [{ change.hp = "1 if hp < 3 else -9" }]',
            ],
            [
                "effects = [{ change.hp = -1 }]",
                "[moves.rest]",
                TWO_DICE,
                'effects = [{ change.hp = "1 if hp < 1 else -9" }]',
            ],
        ),
    ],
)
def test_a_flaw_is_found_and_its_mended_twin_is_not(kind, words, flawed, sound):
    assert words in said(game(TWO_DICE, BANDS, *flawed), kind)
    assert not said(game(TWO_DICE, BANDS, *sound), kind)


RACE = """format = 2
title = "Race"
turns = true
ends = "first"
tracks.laps = { max = 3, at_max = "won" }
[[moves.run.steps]]
name = "dash"
dice.plain = {}
[[moves.run.steps]]
name = "trip"
if = "dash.total > 6"
[[moves.run.steps]]
total = "dash.total"
bands = [{ name = "flying", from = 7 }, { name = "afoot" }]
effects = [{ change.laps = "total > 3" }]
"""


def test_steps_are_checked_one_by_one_and_going_first_is_weighed():
    found = {one.kind: one.text for one in findings(rules_from(RACE, "race"))}
    # Each needs three heads, and the first wins the 11 games in 81 that take both as long.
    assert "first wins 56.8% of games and the second 43.2%" in found.pop("advantage")
    assert found == {
        "unused": "Run, step trip: the step is never made.",
        "band": 'Run, step 3: the band "flying" never comes up: totals run from 1 to 6.',
    }


@pytest.mark.parametrize("seed", range(6))
def test_any_file_with_steps_can_be_checked(seed, monkeypatch):
    monkeypatch.setattr("splitdice.analysis.design.findings.WAYS", 100_000)
    found = findings(rules_from(random_game(seed), "generated"))
    assert all(one.text.endswith(".") for one in found)


def test_bands_are_sought_through_inputs_tracks_and_rerolls():
    bands = """bands = [
        { name = "late", if = "hp == 1 and rerolls and bonus == 2" },
        { name = "any", from = 2 },
        { name = "shadowed", from = 9 },
    ]"""
    rules = game(TWO_DICE, "inputs.bonus.max = 4", "reroll.times = 1", bands, hurting())
    (found,) = [finding for finding in findings(rules) if finding.kind == "band"]
    assert '"shadowed"' in found.text and (found.move, found.key) == ("act", "moves.act.bands")


def test_a_pool_too_big_to_list_still_has_its_bands_and_endings_checked():
    rules = house(
        "dice = { red = 4, blue = 4, sides = 10 }",
        'tracks.doom = { max = 5, at_max = "doom" }',
        "score.red-pair.doom = 1",
        'bands = [{ name = "low", to = 15 }, { name = "godlike", from = 21 }]',
    )
    assert '"godlike" never comes up' in said(rules, "band") and "16 to 20" in said(rules, "band")
    assert "Every ending can be dodged" in said(rules, "dodge")


def test_a_key_that_a_flow_passes_over_is_a_finding():
    source = """
        format = 1
        title = "Brawl"
        flow = "duel"
        settings.size = 6
        dice = { red = 3, blue = 3, keep = 5, hit = 4 }
        tracks.wounds = { max = 3, at_max = "down" }
    """
    assert "dice.keep is passed over" in said(rules_from(source, "brawl"), "ignored")


def rolls_of(pool):
    hands = (
        combinations_with_replacement([Die(g.name, face) for face in g.weights], g.count)
        for g in pool.groups
    )
    return [ordered(sum(roll, ())) for roll in product(*hands)]


@settings(max_examples=40)
@given(rules_files(2, rerolls=False))
def test_findings_agree_with_resolving_every_roll_in_every_state(source):
    rules = rules_from(source, "generated")
    own, met, bands, waiting = {}, set(), set(), [start_values(rules)]
    for state in waiting:
        own[state] = []
        for move in rules.moves.values():
            for boost in range(4 if move.inputs else 1):
                now = situation(rules, move, state, {"boost": boost} if move.inputs else {})
                menus = [list(resolve(now, dice)) for dice in rolls_of(now.pool)]
                bands |= {(move.name, o.reading.band) for menu in menus for o in menu}
                afters = [{option.after for option in menu} for menu in menus]
                own[state] += [afters] if not boost or move.inputs[0].chosen else []
                met |= set().union(*afters)
        waiting += [s for s in sorted(met) if s not in waiting and not ending_at(rules, s)]
    possible = {name for s in met for name in (ending_at(rules, s) or "").split("+")}
    found = findings(rules)
    claims = {
        k: {(f.move, f.text.split('"')[1]) for f in found if f.kind == k and '"' in f.text}
        for k in ("unreachable", "band")
    }
    unreached = {("", name) for name in {"down", "blessed"} - possible}
    unseen = {
        (m.name, b.name) for m in rules.moves.values() for b in m.bands if (m.name, b) not in bands
    }
    assert claims["unreachable"] <= unreached and claims["band"] <= unseen
    haven = set(own)
    while lost := {s for s in haven if not any(all(m & haven for m in turn) for turn in own[s])}:
        haven -= lost
    dodged = any(finding.kind == "dodge" for finding in found)
    assert haven or not dodged
    free_inputs = any(not one.chosen for move in rules.moves.values() for one in move.inputs)
    if not free_inputs and not any(finding.kind == "skipped" for finding in found):
        assert (claims["unreachable"], claims["band"]) == (unreached, unseen)
        assert dodged == bool(haven) or len(unreached) == 2
