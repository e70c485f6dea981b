"""Two tables that differ only in a secret hand, or a step by both, look alike to everyone else."""

from itertools import permutations
from types import SimpleNamespace

import pytest

from splitdice.engine.state import GM, ONLOOKER
from splitdice.engine.tools.character_files import character_text
from splitdice.errors import SplitdiceError
from splitdice.service.followers import Followers
from splitdice.table.log import Answer
from tests.games.test_secrecy import ANN, BO, assert_alike, thought_from
from tests.playing import Play
from tests.steps.games import BLUFF, HEAD, TRICKS

CARDS = ("Owl", "Fox", "Old Hare", "Stag")
OPEN_PACK = TRICKS.replace("shared = true\nsecret = true", "shared = true")


def twins(source):
    return [Play(source, "Ann", "Bo") for _ in range(2)]


def refusal(play, seat, prompt, value):
    try:
        play.table.propose(Answer(seat=seat, prompt=prompt, value=value), None)
    except SplitdiceError as error:
        return str(error)
    return None


@pytest.mark.parametrize("source", [TRICKS, OPEN_PACK], ids=["secret pack", "open pack"])
def test_a_card_that_stays_in_a_hand_shows_nowhere(source):
    plays = twins(source)
    for play, card in zip(plays, ("Stag", "Fox"), strict=True):
        play.say(ANN, f"Old Hare, {card}")
    assert_alike(plays, [BO, ONLOOKER])
    assert len({character_text(p.story.game, p.story.state, ANN, BO) for p in plays}) == 1
    for guess in (*CARDS, *map(", ".join, permutations(CARDS, 2)), "Stag Stag", "5 1", "9 9"):
        assert len({refusal(play, BO, "draw.roll", guess) for play in plays}) == 1
    for play in plays:
        play.say(BO, "Owl Stag")
    assert_alike(plays, [BO, ONLOOKER])
    for play in plays:
        play.say(ANN, "Old Hare")
    assert thought_from(plays[0], BO)
    assert_alike(plays, [BO, ONLOOKER])


GUESS = """
tracks.hurt = { max = 4, at_max = "out" }
hands.held = { secret = true, max = 3, start = [1, 6], shared = SHARED }

[[moves.m.steps]]
name = "peek"
let = { all_of_it = "sum(WHOSE)", odd_one = "all_of_it - 7" }

[[moves.m.steps]]
dice.plain.count = 2
keep = 1
effects = [{ if = "total != SOUGHT", change = { hurt = 1 } }]
"""


@pytest.mark.parametrize("sought", ["sum(WHOSE) - 7", "peek.odd_one"])
@pytest.mark.parametrize("whose", ["held", "other.held"])
def test_advice_does_not_know_a_hand_that_the_rules_read(whose, sought):
    is_shared = whose == "held"
    source = GUESS.replace("SOUGHT", sought).replace("WHOSE", whose)
    plays = twins(HEAD + source.replace("SHARED", str(is_shared).lower()))
    for play, die in zip(plays, "25", strict=True):
        play.do(GM, "correct-hand", hand="held", add=die, **({} if is_shared else {"who": "1"}))
        play.say(BO, *([{}] if play.prompt(BO).id != "roll" else []), "2 5")
    assert thought_from(plays[0], BO)
    assert_alike(plays, [BO])


def test_a_correction_to_a_secret_hand_shows_only_its_size():
    plays = twins(TRICKS)
    for play, card in zip(plays, ("Stag", "Fox"), strict=True):
        play.do(GM, "correct-hand", who="1", hand="held", add=card)
    assert_alike(plays, [BO, ONLOOKER])
    assert plays[0].told(ANN)[-1] == "Correction: Ann's Held gains [Stag]."


def test_a_card_picked_up_from_a_secret_hand_is_pushed_to_nobody():
    play, pushed = Play(TRICKS, "Ann", "Bo").say(ANN, "Owl Stag").say(BO, "Fox, Old Hare"), []
    ann, bo = (
        SimpleNamespace(grant=SimpleNamespace(seat=seat), dice_hovered=lambda *h: pushed.append(h))
        for seat in (ANN, BO)
    )
    table = SimpleNamespace(_story=play.story, _everyone=lambda: [ann, bo])
    Followers.hover(table, ann, (("card", "[Stag]"),))
    assert pushed == []
    table._story = Play("the-lighthouse", "Ann", "Bo").say(ANN, "1 2 3").story
    Followers.hover(table, ann, (("plain", 1),))
    assert pushed == [(ANN, (("plain", 1),))]


@pytest.mark.parametrize(
    ("source", "answers"),
    [
        (BLUFF, [({"lean_in": 1}, {"lean_in": 2}), ("1 4", "2 2 3"), ("4", "2")]),
        ("snowballs", [("throw", "scoop")]),
    ],
    ids=["bluff", "snowballs"],
)
def test_a_step_by_both_shows_nothing_even_to_the_gm(source, answers):
    plays = twins(source)
    for pair in answers:
        for play, answer in zip(plays, pair, strict=True):
            play.say(ANN, answer)
        assert_alike(plays, [BO, GM, ONLOOKER])
