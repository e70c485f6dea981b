import pickle
import re
from contextlib import suppress
from random import Random
from threading import Event

import pytest

from splitdice import Game
from splitdice import Table as PublicTable
from splitdice.analysis.computer import answers, playing, policies, weighing
from splitdice.engine.state import GM, ONLOOKER
from splitdice.errors import IllegalMoveError, StaleMoveError
from splitdice.games.catalogue import GAME_IDS, load_rules, rules_from
from splitdice.service.weighing import weigh
from splitdice.table import computers
from splitdice.table.advising import quandary_of
from splitdice.table.computers import computer_prompt, question_of, think
from splitdice.table.log import Answer, Join, MemoryLog, Note, Undo
from splitdice.table.snapshots import restored, snapshot_of
from splitdice.table.stamps import prompt_stamp
from splitdice.table.table import Table, seated
from splitdice.table.turns import main_prompt
from splitdice.table.view import view_of

RACE = """
format = 2
title = "Race"
ends = "first"
turns = true
[tracks.lead]
max = 6
at_max = "won"
[moves.dawdle]
effects = [{ change = { lead = 0 } }]
[moves.stride]
effects = [{ change = { lead = 2 } }]
"""
CARDS = """
format = 2
title = "Cards"
turns = true
aim = "longest"
[tracks.hurt]
max = 30
at_max = "out"
[hands.held]
secret = true
max = 3
[moves.deal]
if = "count(held) == 0"
dice.plain.count = 3
effects = [{ put = { held = "all" } }]
[moves.guess]
if = "count(held) > 0"
other = "next"
inputs.n = { min = 3, max = 18, chosen = true }
effects = [{ if = "input.n != sum(other.held)", change = { hurt = 1 } }]
"""
TOIL = """
format = 2
title = "Toil"
aim = "ending:won"
tracks.coins = { max = 9 }
tracks.house = { max = 3, at_max = "won" }
tracks.hurt = { max = 3, at_max = "out" }
[moves.work]
dice.plain.count = 1
effects = [{ change = { coins = 2 } }]
[moves.work.actions.build]
if = "coins > 0"
inputs.n = { min = 1, max = "coins", chosen = true }
effects = [{ change = { coins = "-input.n", house = "input.n" }, tell = "Builds {input.n}." }]
[moves.work.actions.brawl]
effects = [{ change = { hurt = 1 }, tell = "Brawls." }]
[moves.work.actions.whistle]
effects = [{ tell = "Whistles." }]
"""
SHORT = {
    "classic-pips": {"goal": 12},
    "cosmic-balance": {"worlds": 1},
    "force-dice": {"goal": 1},
    "force-saga": {"goal": 1, "retire": "yes", "light_dice": 9},
    "horizon": {"stages": 2},
    "stakes": {"goal": 4, "dice": "split"},
}
ENDLESS = ("dice-pool", "first-contact", "short-rest")


@pytest.fixture(autouse=True)
def brief_thought(monkeypatch):
    monkeypatch.setattr(playing, "WORK", 30)
    monkeypatch.setattr(playing, "EASY_WORK", 1)
    monkeypatch.setattr(answers, "MOST", 6)


def table_of(game, players=("Ann",), computer=("Cy",), level="best", seed=1, **settings):
    rules = rules_from(game, "own", {}) if "\n" in game else load_rules(game, settings)
    return seated(rules, players, Random(seed), computer, level)


def play(table):
    count = 0
    while table.let_computer_answer():
        count += 1
    return count


def say(table, seat, value="", prompt=None):
    prompt = prompt or main_prompt(table.story, seat).id
    table.submit(Answer(seat=seat, prompt=prompt, value=value))


def texts(table, viewer=GM):
    return [line.text for line in table.story.journal.lines(viewer) if not line.undone]


def asked_of_computer(table):
    return question_of(table.story, computer_prompt(table.story))


def go_as_a_person(table, chance):
    """Any answer, from the one person who is both a player and the GM."""
    story = table.story
    asked = [p for seat in (1, GM) for p in story.offered(seat) if p.urgency != "side"]
    pressing = [p for p in asked if p.urgency == "due"] or asked
    prompt = chance.choice([p for p in pressing if p.seat == pressing[0].seat])
    given = answers.answers_to(story.game.rules, prompt, chance)
    if prompt.id == "stakes":
        given = [one | {"who": chance.choice("12")} for one in given]
    for value in chance.sample(given, len(given)):
        with suppress(IllegalMoveError):
            return say(table, prompt.seat, value, prompt.id)
    raise AssertionError(f"{prompt.id} takes no answer.")


@pytest.mark.parametrize("game", GAME_IDS)
def test_one_person_plays_every_game_to_an_ending(game):
    settings = {} if game in ENDLESS else SHORT.get(game, {"goal": 2})
    names = ["Bo", "Cy"] if game == "cosmic-balance" else ["Bo"]
    table, chance = table_of(game, ["Ann"], names, "easy", **settings), Random(1)
    story = table.story
    for _ in range(12 if game in ENDLESS else 100):
        play(table)
        if story.position.outcome or story.state.character(1).retired:
            break
        go_as_a_person(table, chance)
    if game in ENDLESS:
        assert not any(track.endings for track in story.game.rules.tracks.values())
    else:
        assert story.position.outcome or story.state.character(1).retired
    assert story.moves_made[1]
    assert all(tool.group for seat in (GM, 1) for tool in story.tools(seat))
    assert story.moves_made[2] or story.game.rules.move().party
    assert all(line.kind != "note" for line in story.journal.lines(GM))
    assert Table(table.header, MemoryLog(table.log.read())).story.state == story.state


@pytest.mark.parametrize("game", ["first-contact", "short-rest", "stakes", "the-village"])
def test_it_can_have_every_seat_and_the_gms(game, monkeypatch):
    monkeypatch.setattr(computers, "UNATTENDED", 12)
    assert play(table_of(game, [], ["Ann", "Bo", "GM"], "easy")) == 12


def waits(table):
    return [one.text for one in view_of(table.story, ONLOOKER).waiting]


def test_left_alone_it_waits_for_a_person_and_every_view_says_so(monkeypatch):
    monkeypatch.setattr(computers, "UNATTENDED", 3)
    table = table_of("classic", [], level="easy")
    assert waits(table) == [
        "The computer has every seat, and begins once a person joins or writes a note"
    ]
    assert (play(table), play(table)) == (3, 0)
    assert waits(table) == [
        "The computer has played on alone for long enough. Write a note to have it go on"
    ]
    table.submit(Note(seat=GM, text="Go on."))
    assert waits(table) == ["Cy is to keep"]
    assert play(table) == 3


def outlasted(game, track, **settings):
    table = table_of(game, **settings)
    say(table, GM, {"who": "1", "track": track, "value": settings["goal"]}, "correct")
    return table, play(table)


def test_having_outlasted_everyone_it_ends_its_story_or_else_soon_stops():
    assert outlasted("mutant-angst", "allegiance", goal=4)[0].story.position.outcome
    table, count = outlasted("force-dice", "force", goal=2, light_dice=0, level="easy")
    assert (count, table.story.position.outcome) == (computers.OUTLASTING, None)


def test_it_leaves_the_partys_choices_to_a_person():
    table = table_of("short-rest")
    for seat, answer in ((GM, "B2 B5 R1 R3"), (1, "B5 R1")):
        say(table, seat, answer)
        assert play(table) == 0
        assert [one.seat for one in view_of(table.story, GM).waiting] == [1]
        assert weigh(quandary_of(table.story, 1), None).options
    table.hand_over(["Ann"])
    assert play(table) > 0


def test_it_makes_the_actions_that_help_and_no_others():
    table = table_of(TOIL, [])
    play(table)
    assert table.story.state.character(1).ending == "won"
    said = [text for text in texts(table) if text.startswith(("Builds", "Brawls", "Whistles"))]
    assert said[0] == "Builds 2."
    assert len(said) == 2


def test_it_makes_a_free_action_once_a_go():
    table = table_of(TOIL.replace("hurt = 1", "house = 1"))
    say(table, 1, "3")
    assert play(table) == 2
    assert texts(table).count("Brawls.") == 1
    table.submit(Undo(seat=1))
    assert "Brawls." not in texts(table)


def test_as_a_traitor_it_undermines_and_in_the_saga_it_trains(monkeypatch):
    monkeypatch.setattr(playing, "WORK", 300)
    village = table_of("the-village", ["Ann"], goal=1)
    say(village, GM, {"who": "2", "track": "village", "value": 1}, "correct")
    say(village, 1, {})
    play(village)
    assert "Cy undermines Ann." in texts(village)
    assert not any("undermines" in text for text in texts(village, 1))
    saga = table_of("force-saga", [])
    saga.let_computer_answer()
    assert saga.log.read()[-1].value.startswith("ready:")
    say(saga, GM, {"who": "1", "track": "training", "value": 4}, "correct")
    saga.let_computer_answer()
    assert texts(saga)[-1].startswith("Cy trains")


def test_in_a_hurry_it_looks_ahead_until_the_game_is_solved(monkeypatch):
    released, solve = Event(), policies.solve
    monkeypatch.setattr(weighing, "POLICIES", policies.Policies())
    monkeypatch.setattr(policies, "solve", lambda *given: released.wait() and solve(*given))
    quandary = quandary_of(table_of(RACE).story, 1)
    early = weigh(quandary, None, hurried=True)
    released.set()
    assert (early.method, early.solving, early.options[0].answer) == ("simulated", True, "stride")
    late = weigh(quandary, None)
    assert (late.method, late.solving, late.options[0].worth) == ("solved", False, 1)


def test_solved_games_are_dropped_to_keep_within_the_budget(monkeypatch):
    solved, solve = [], policies.solve
    monkeypatch.setattr(weighing, "POLICIES", policies.Policies())
    monkeypatch.setattr(
        policies, "solve", lambda *given: solved.append(solve(*given)) or solved[-1]
    )
    one, other = (quandary_of(table_of(RACE.replace("6", goal)).story, 1) for goal in "86")
    for quandary in (one, one):
        weigh(quandary, None)
    monkeypatch.setattr(policies, "WAYS_KEPT", len(solved[0].graph.targets))
    for quandary in (other, other, one):
        weigh(quandary, None)
    assert len(solved) == 3


def test_the_cut_is_solved_for_any_number_of_players():
    rules = load_rules("cut-and-choose", {"goal": 2}).source.replace(
        "count = 2 }", "count = 2, sides = 4 }"
    )
    table = PublicTable(Game(rules_from(rules, "cut", {"goal": 2})), ["Ann", "Bo", "Cy"])
    table.answer("B1 B4 R1 R4")
    assert table.advice("Bo").method == "solved"


def test_without_turns_it_takes_one_go_in_each_round():
    table = table_of("classic", ["Ann", "Bo"])
    for seat, replies in ((1, 0), (2, 2), (1, 0)):
        say(table, seat, "B2 B3 R3 R5")
        assert play(table) == 0
        say(table, seat, "B3 R5")
        assert play(table) == replies


def test_undo_takes_back_its_replies():
    table = table_of("cut-and-choose", level="easy")
    before = table.story.state
    say(table, 1, "B2 B3 R3 R5")
    assert play(table) == 1
    assert view_of(table.story, 1).undo.text == "Undo your roll"
    table.submit(Undo(seat=1))
    assert table.story.state == before
    assert texts(table)[-2:] == [
        "The computer plays Cy, and goes easy.",
        "Undone: Ann's roll, and what the computer did after it.",
    ]
    assert Table(table.header, MemoryLog(table.log.read())).story.state == before
    with pytest.raises(IllegalMoveError, match="nothing to undo"):
        table.submit(Undo(seat=GM))


def test_undo_cannot_take_back_a_reveal_that_its_reply_brought():
    table = table_of("skirmish", level="easy")
    for answer in ("3R3B", "B1 B2 B3 R4 R5 R6", "R4 R5 R6"):
        say(table, 1, answer)
    assert view_of(table.story, 1).undo
    play(table)
    assert view_of(table.story, 1).undo is None
    with pytest.raises(IllegalMoveError, match="shown what was hidden"):
        table.submit(Undo(seat=1))


@pytest.mark.parametrize("others", [[], ["Bo"]])
def test_the_gm_cannot_take_back_the_sight_of_its_plan(others):
    duel = load_rules("snowballs", {}).source.replace('ends = "first"', "")
    table = table_of(duel, ["Ann"], level="easy")
    for name in others:
        table.submit(Join(name=name))
    say(table, 1, main_prompt(table.story, 1).options[0].key)
    if others:
        say(table, 1, "throw")
    assert view_of(table.story, GM).undo
    play(table)
    assert "Both show: Plan." in texts(table)
    assert view_of(table.story, GM).undo is None
    with pytest.raises(IllegalMoveError, match="shown what was hidden"):
        table.submit(Undo(seat=GM))


def test_undo_is_not_offered_once_any_later_move_rests_on_it():
    rules = TOIL.replace("coins = { max = 9 }", "coins = { max = 9, shared = true }")
    table = table_of(rules, ["Ann", "Bo"], [])
    say(table, 1, "3")
    for _ in range(5):
        say(table, 2, {}, "whistle")
        assert view_of(table.story, 1).undo
    say(table, 2, {"n": 1}, "build")
    assert view_of(table.story, 1).undo is None
    assert restored(table.header, snapshot_of(table.story)).state == table.story.state
    table.submit(Undo(seat=2))
    assert view_of(table.story, 1).undo


def test_an_answer_that_an_undo_has_overtaken_is_refused():
    table = table_of("classic")
    say(table, 1, "B2 B3 R3 R5")
    say(table, 1, "B3 R5")
    prompt = computer_prompt(table.story)
    stamp = prompt_stamp(table.story, prompt)
    table.submit(Undo(seat=1))
    with pytest.raises(StaleMoveError):
        table.submit(Answer(seat=2, prompt=prompt.id, by_computer=True), stamp)


def test_a_seat_is_handed_over_and_taken_back():
    table = table_of("master-and-apprentice", ["Ann", "Bo"], [])
    with pytest.raises(IllegalMoveError):
        say(table, 2, {"who": "1"}, "computer")
    say(table, GM, {"who": "1", "level": "easy"}, "computer")
    view = view_of(table.story, 1)
    assert [one.computer for one in view.characters] == ["easy", ""]
    assert [(one.seat, one.computer) for one in view.waiting] == [(1, True)]
    assert all(one.urgency == "side" for one in view.prompts)
    say(table, 1, {"level": "off"}, "computer")
    assert play(table) == 0


def test_one_tap_seats_it_where_players_are_wanted():
    table = Table.in_memory(load_rules("cosmic-balance", {}), ["Ann"])
    say(table, GM, {}, "add-computer")
    say(table, GM, {}, "add-computer")
    assert [one.name for one in table.story.state.players] == ["Ann", "Computer", "Computer 2"]
    assert "Computer 2 plays its best." in texts(table)
    assert "add-computer" not in [tool.id for tool in table.story.tools(GM)]


def test_the_gm_says_when_a_hidden_villain_acts_and_the_computer_decides():
    table = table_of("classic", computer=[])
    say(table, GM, {"name": "Vex", "hidden": "yes"}, "add-character")
    table.hand_over(["Vex"])
    assert play(table) == 0
    say(table, GM, "B2 B3 R3 R5")
    assert play(table) == 1
    assert any(text.startswith("Vex keeps") for text in texts(table))
    assert not any("Vex" in text for text in texts(table, ONLOOKER))


def test_it_plays_to_win_whether_it_solves_or_looks_ahead(monkeypatch):
    monkeypatch.setattr(computers, "UNATTENDED", 10)
    for names in (["Cy"], ["Cy", "Di"], ["Cy", "Di", "Ed"]):
        table = table_of(RACE, [], names)
        play(table)
        assert table.story.state.character(1).ending == "won"
        assert not any("Dawdle" in text for text in texts(table))


def test_it_never_makes_a_stated_target_easier():
    table = table_of("force-dice", [])
    prompt = computer_prompt(table.story)
    usual = {field.id: field.default for field in prompt.fields}
    for _, answer in think(asked_of_computer(table), 1, False, False):
        assert answer.get("target", usual["target"]) == usual["target"]


def skirmish_after(*said):
    table = table_of("skirmish")
    for answer in said:
        say(table, 1, answer)
    return table


def cards_after(dice):
    table = table_of(CARDS)
    say(table, 1, dice)
    say(table, 2, "1 2 3")
    say(table, 1, {"n": 4})
    return table


def duel_after(attack, dice):
    table = table_of("force-saga", level="easy")
    say(table, 1, main_prompt(table.story, 1).options[0].key)
    play(table)
    say(table, 1, "duel", "move")
    say(table, 1, {"attack": attack})
    say(table, 1, dice)
    return table


def village_after(pressure):
    table = table_of("the-village", treachery="story")
    say(table, GM, {"who": "1", "track": "village", "value": pressure}, "correct")
    say(table, 2, "B2 B3 R3 R5")
    return table


@pytest.mark.parametrize(
    ("made", "one", "other"),
    [
        (skirmish_after, ["6R0B"], ["0R6B"]),
        (skirmish_after, ["1R5B", "B1 B2 B3 B4 B5 R6"], ["5R1B", "B1 R2 R3 R4 R5 R6"]),
        (skirmish_after, ["3R3B", "B4 B5 B6 R4 R5 R6", "R4 R5 R6"], ["2R4B"]),
        (cards_after, ["1 1 1"], ["6 6 6"]),
        (duel_after, [0, ""], [3, ""]),
        (village_after, [0], [load_rules("the-village", {}).tracks["village"].max]),
    ],
)
def test_tables_that_differ_only_in_a_secret_get_the_same_answer(made, one, other):
    tables = made(*one), made(*other)
    assert tables[0].story.state != tables[1].story.state
    first, second = (pickle.loads(pickle.dumps(asked_of_computer(table))) for table in tables)
    assert first == second
    assert think(first, 7, True, False) == think(second, 7, True, False) != []


def test_python_callers_find_it_has_answered_and_it_resumes(tmp_path):
    table = PublicTable("master-and-apprentice", ["Ann"], computer=["Cy"], db=tmp_path / "t.db")
    table.answer("B2 B3 R3 R5")
    table._table.submit(Answer(seat=1, prompt="keep", value="B3 R5"))
    table.close()
    resumed = PublicTable.resume(table.id, db=tmp_path / "t.db")
    assert resumed.prompt().player == "Ann"
    assert "Cy keeps" in resumed.journal()
    resumed.close()


def test_advice_covers_the_move_and_says_what_a_win_is_worth():
    advice = PublicTable(Game(rules_from(RACE, "race", {})), ["Ann", "Bo"]).advice()
    assert advice.text == "For the ending won, choose Stride: 100.0%."
    assert [(one.answer, one.worth) for one in advice.options] == [("stride", 1), ("dawdle", 0)]


def test_advice_on_a_secret_split_is_the_same_whatever_the_other_has_chosen():
    def advised(split):
        table = PublicTable(Game(load_rules("skirmish", {"size": 2, "goal": 1})), ["Ann", "Bo"])
        table.answer(split, player="Ann")
        return table.advice("Bo")

    advice = advised("2R0B")
    assert advice == advised("0R2B")
    assert (advice.aim, advice.method) == ("win", "solved")
    assert sum(one.odds for one in advice.options) == pytest.approx(1)
    # The two start alike, so neither can expect to win more often.
    assert advice.options[0].worth == pytest.approx(0, abs=1e-7)


def test_advice_names_the_keeps_that_are_listed():
    table = table_of("skirmish", ["Ann", "Bo"], [], goal=1)
    say(table, 1, "4R2B")
    say(table, 1, "B2 B6 R1 R2 R3 R5")
    advice = weigh(quandary_of(table.story, 1), None)
    assert advice.text.startswith("For a win, choose B2 B6 R5 or B6 R3 R5: ")
    assert [one.keep for one in advice.options] == ["B2 B6 R5", "B6 R3 R5", "R2 R3 R5"]
    pool = table_of("dice-pool", computer=[])
    say(pool, 1, "B1 B5 B5 B6 R2 R3 R6 R6")
    named = re.findall(r"(?:[BR]\d ){3}[BR]\d", weigh(quandary_of(pool.story, 1), None).text)
    assert named
    assert set(named) <= {one.key for one in main_prompt(pool.story, 1).options}


@pytest.mark.parametrize(
    ("solved", "named"),
    [
        ({"B2 R1 R5": 0.4, "B2 B6 R5": 0.6}, {"R2 R3 R5": 0.4, "B2 B6 R5": 0.6}),
        ({"B2 B6 R1": 0.4, "B2 B6 R5": 0.6}, {"B2 B6 R1 (not listed)": 0.4, "B2 B6 R5": 0.6}),
    ],
)
def test_a_mix_goes_to_listed_keeps_that_come_to_the_same(solved, named, monkeypatch):
    worths = [weighing.Worth(keep, 0, odds) for keep, odds in (solved | {"R2 R3 R5": 0}).items()]
    monkeypatch.setattr(playing, "solved", lambda *_: weighing.Weighing(1, worths, is_solved=True))
    advice = weigh(quandary_of(skirmish_after("4R2B", "B2 B6 R1 R2 R3 R5").story, 1), None)
    assert {one.label: one.odds for one in advice.options if one.best} == named


def test_in_cosmic_balance_the_aim_is_a_win_and_no_scene_is_the_best():
    table = PublicTable("cosmic-balance", ["Ann", "Bo", "Cy"])
    advice = table.advice()
    assert advice.text == "For a win, looking ahead finds nothing to choose between these."
    assert advice.aims == ("win",)
    question = quandary_of(table._table.story, 1).question
    assert len({think(question, seed, False, False)[0] for seed in range(3)}) > 1


def test_a_game_with_a_hand_that_nobody_sees_is_never_called_solved():
    rules = CARDS.replace("secret = true", "secret = true\nshared = true")
    table = table_of(rules.replace('other = "next"', "").replace("other.", ""), computer=[])
    say(table, 1, {})
    say(table, 1, "1 2 3")
    assert weigh(quandary_of(table.story, 1), None).method == "simulated"


def test_advice_covers_the_extra_point_and_a_declaration():
    goal = PublicTable(Game(load_rules("master-and-apprentice", {"goal": 10})), ["Ann", "Bo"])
    goal.answer({"who": "Bo", "track": "blue", "value": 7}, player="GM", action="correct")
    for answer in ("B2 B3 R3 R5", "R3 R5", "accept"):
        goal.answer(answer)
    advice = goal.advice()
    assert (advice.method, advice.options[0].answer) == ("simulated", "-blue")
    assert advice.options[-1].answer == "+blue"
    say(duel := duel_after(2, ""), GM, {"who": "2", "level": "off"}, "computer")
    declared = weigh(quandary_of(duel.story, 2), None)
    assert "attack" in declared.options[0].inputs


def test_the_extra_point_says_why_it_is_given():
    for lesson, why in ((["accept"], "You accepted"), (["refuse", "R1 R2", "B2 B3"], "Bo refused")):
        table = PublicTable("master-and-apprentice", ["Ann", "Bo"])
        for answer in ("B2 B3 R3 R5", "R3 R5", *lesson):
            table.answer(answer)
        assert table.prompt().text.startswith(why)
