"""One person, who is a player and the GM too, against the computer."""

import pytest

from splitdice.analysis.computer import playing
from splitdice.dice.die import shown
from splitdice.engine.state import GM
from splitdice.errors import IllegalMoveError
from splitdice.service.weighing import weigh
from splitdice.table.advising import quandary_of
from tests.games.refusals import refused
from tests.games.test_cosmic_balance import cosmos, end_world
from tests.games.test_force_saga import ANN, BO, against, made
from tests.playing import Play

ALL_OUT = {"attack": 3, "attack_with": ["forte:Blade"], "defend_with": []}
SHOWDOWN = """
format = 2
title = "Showdown"
tracks.hurt = { max = 9, at_max = "out" }
[moves.draw]
other = "next"
[[moves.draw.steps]]
name = "aim"
by = "both"
dice.red.count = 3
keep = 1
effects = [{ change = { hurt = 1 } }]
"""


@pytest.fixture(autouse=True)
def brief_thought(monkeypatch):
    monkeypatch.setattr(playing, "WORK", 60)


def hand_over(play, who):
    return play.do(GM, "computer", who=str(who), level="easy")


def let_it_play(play):
    while play.table.let_computer_answer():
        pass


def villain():
    play = made()
    vex = against(play, "Vex", "Armour, Cruel, Sly, Swift, Tall")
    return hand_over(play, vex), vex


def fellow_player():
    return hand_over(made("Bo").say(ANN, "duel"), BO), BO


def in_a_step_by_both():
    play = hand_over(Play(SHOWDOWN, "Ann", "Bo"), BO)
    return play.say(ANN, "" if play.prompt(ANN).id == "roll" else {}), BO


@pytest.mark.parametrize("meeting", [villain, fellow_player, in_a_step_by_both])
def test_no_seat_sees_what_the_computer_decides_before_the_reveal(meeting):
    play, rival = meeting()
    start = play.story.length
    while play.table.let_computer_answer():
        for seat in {GM, ANN, play.story.state.keeper(rival)}:
            view = play.view(seat)
            assert rival not in [roll.seat for roll in view.rolls]
            assert not [line for line in view.journal if line.secret and line.seat == rival]
    assert play.story.length > start
    assert play.told()[-1].endswith("is ready.")


def test_advice_does_not_show_its_dice_but_taking_over_does():
    play, vex = villain()
    while not play.story.state.rolls[vex]:
        play.table.let_computer_answer()
    with pytest.raises(IllegalMoveError, match="none to make"):
        quandary_of(play.story, GM, next(p.id for p in play.story.position.due if p.seat == GM))
    play.do(GM, "computer", who=str(vex), level="off")
    assert [roll.seat for roll in play.view().rolls] == [vex]


def test_the_reveal_gives_screens_the_dice_to_draw():
    play, _ = villain()
    let_it_play(play)
    journal = play.say(ANN, ALL_OUT, "B4 R1 plain 6").view().journal
    own, theirs = (line for line in journal if line.what == "roll-shown")
    assert shown(own.recalled) == "B4 plain 6 R1"
    assert theirs.text == f"Vex had rolled {shown(theirs.recalled)}."


def test_a_duellist_begins_nothing_while_the_rival_takes_damage():
    play = made()
    against(play, "Vex", "Armour, Cruel, Sly")
    view = play.say(GM, {"attack": 0}, "3 3 3").say(ANN, ALL_OUT, "B4 R1 plain 6").view(ANN)
    assert [one.text for one in view.waiting] == ["Vex is to take damage"]
    assert {one.urgency for one in view.prompts} <= {"side"}
    with refused(play, "waiting for Vex to take damage"):
        play.do(ANN, "challenge.inputs", {})


def advice(play):
    return weigh(quandary_of(play.story, ANN), None)


def test_all_of_a_duels_advice_is_for_a_win():
    play = made()
    against(play, "Vex", "Armour, Cruel")
    play.say(GM, {"attack": 3}, "3 3 3").say(ANN, ALL_OUT | {"attack": 2}, "B1 R2 plain 6")
    for prompt in ("duel.place", "duel.damage"):
        found = advice(play)
        assert (play.prompt(ANN).id, found.aims) == (prompt, ("win",))
        assert found.text.startswith("For a win, ")
        play.say(ANN, play.prompt(ANN).options[0].key)


def test_advice_sets_a_forms_answers_apart_from_its_own_words():
    found = weigh(quandary_of(made().story, ANN, "challenge.inputs"), None)
    assert "What applies: Blade" in [one.label for one in found.options]
    assert found.text.startswith(f'For the most successes, "{found.options[0].label}"')


def test_the_computer_leaves_its_narration_to_people():
    play = cosmos(worlds=1)
    for seat in (1, 2, 3):
        hand_over(play, seat)
    while not any(line.what == "narrator" for line in play.view().journal):
        play.table.let_computer_answer()
    assert " leaves it to you to tell the result, " in play.told()[-1]
    end_world(play, 2, 2)
    assert "Ann leaves it to you to tell its fate." in "".join(play.told())
