"""Non-interference: two tables that differ only in Ann's secrets look alike to everyone else."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from splitdice.engine.state import GM, ONLOOKER
from splitdice.errors import IllegalMoveError
from splitdice.reports.journal import journal_markdown
from splitdice.table.advising import quandary_of
from splitdice.table.characters import standings
from splitdice.table.log import Join
from splitdice.table.prompt_views import tool_views
from tests.house import HEIST
from tests.playing import Play

ANN, BO, CY = 1, 2, 3
faces = st.integers(1, 6)


def village():
    return Play("the-village", "Ann", "Bo", treachery="story")


def seen(play, viewer):
    """All that reaches a viewer, but for the table's id and the clock."""
    view = play.view(viewer)
    lines = [replace(line, at="") for line in play.story.journal.lines(viewer)]
    story = [
        line for line in journal_markdown(play.story, viewer).splitlines() if line[:4] != "## 2"
    ]
    position = play.story.position
    return (
        replace(view, table="", journal=()),
        lines,
        story,
        standings(position, viewer),
        tool_views(play.story, viewer),
        position.why_idle(viewer),
    )


def thought_from(play, viewer):
    """All that advice, or the computer in that seat, is given to think about."""
    found = []
    for prompt in play.story.position.offered(viewer):
        with suppress(IllegalMoveError):
            question, decision = quandary_of(play.story, viewer, prompt.id)
            # A hidden character leaves a blank that takes no part.
            cast = tuple(one for one in question.state.cast if one.present)
            found.append((question._replace(state=replace(question.state, cast=cast)), decision))
    return found


def assert_alike(plays, viewers):
    for viewer in viewers:
        assert seen(plays[0], viewer) == seen(plays[1], viewer)
        assert thought_from(plays[0], viewer) == thought_from(plays[1], viewer)


@st.composite
def hidden_turn(draw, total):
    """What the GM does to Ann in secret, then her roll, a keep of `total`, and its effect."""
    first = draw(st.integers(max(1, total - 6), min(6, total - 1)))
    colours = draw(st.permutations("BBRR"))
    rolled = [first, total - first, draw(faces), draw(faces)]
    dice = [f"{colour}{face}" for colour, face in zip(colours, rolled, strict=True)]
    correction = st.tuples(st.sampled_from(["pressure", "village"]), st.integers(0, 5))
    meddling = draw(st.none() | correction), draw(st.booleans())
    return meddling, " ".join(dice), " ".join(dice[:2]), draw(st.sampled_from("12"))


twin_turns = st.integers(2, 12).flatmap(lambda n: st.tuples(hidden_turn(n), hidden_turn(n)))


def meddle(play, correction, assault):
    if correction:
        play.do(GM, "correct", who="1", track=correction[0], value=correction[1])
    if assault:
        with suppress(IllegalMoveError):
            play.do(GM, "assault", who="1")


def keep(play, seat, dice, effect):
    play.say(seat, dice)
    if play.prompt(seat).id == "effect":
        play.say(seat, effect)


@settings(max_examples=40, deadline=None)
@given(st.lists(twin_turns, min_size=1, max_size=5), st.integers(0, 2))
def test_the_village_keeps_its_secrets(turns, giving_in):
    # A confession is meant to be seen, so it is put beyond these few rolls.
    rules = {"confess_after": 9, "giving_in": giving_in}
    plays = [Play("the-village", "Ann", "Bo", "Cy", treachery="story", **rules) for _ in range(2)]
    for number, twins in enumerate(turns):
        for play, (meddling, *_) in zip(plays, twins, strict=True):
            meddle(play, *meddling)
        assert_alike(plays, [BO])
        for play, (_, roll, _, _) in zip(plays, twins, strict=True):
            play.say(ANN, roll).say(BO, "B1 B4 R2 R4")
            if number == 1:
                play.do(CY, "accuse", who="1")
        assert_alike(plays, [BO, CY])
        for play, (_, _, dice, effect) in zip(plays, twins, strict=True):
            keep(play, ANN, dice, effect)
            keep(play, BO, "B4 R4", "1")
            if number == 1:
                play.say(GM, "dismiss")
        assert_alike(plays, [BO, ONLOOKER])


def test_choosing_an_effect_looks_like_keeping():
    plays = [village().say(ANN, "B1 B4 R2 R4") for _ in range(2)]
    assert plays[0].say(ANN, "B4 R4").prompt(ANN).id == "effect"
    assert_alike(plays, [BO, ONLOOKER])
    assert seen(plays[0], ANN) != seen(plays[1], ANN)


@st.composite
def hidden_round(draw):
    """A split, a roll and a keep. The faces are never all alike, which would skip the keep."""
    red = draw(st.integers(0, 6))
    rolled = draw(st.lists(faces, min_size=6, max_size=6).filter(lambda f: len(set(f)) > 1))
    dice = [f"{'R' if n < red else 'B'}{face}" for n, face in enumerate(rolled)]
    return f"{red} red", " ".join(dice), " ".join(draw(st.permutations(dice))[:3])


@settings(max_examples=40, deadline=None)
@given(hidden_round(), hidden_round(), hidden_round(), st.permutations([ANN] * 3 + [BO] * 2))
def test_a_skirmish_keeps_its_secrets_from_the_host_too(first, second, bos, order):
    plays = [Play("skirmish", "Ann", "Bo") for _ in range(2)]
    scripts = [{ANN: iter(anns), BO: iter(bos)} for anns in (first, second)]
    for seat in order:
        for play, script in zip(plays, scripts, strict=True):
            play.say(seat, next(script[seat]))
        assert_alike(plays, [BO, GM, ONLOOKER])


def hide_everything(play):
    """Every kind of hidden thing, all between Ann and the GM."""
    play.do(GM, "add-character", name="Cy", hidden="yes", tracks="yes")
    spy = play.number("Cy")
    play.do(GM, "edit-sheet", who=str(spy), field="description", value="Tall")
    play.do(GM, "correct", who=str(spy), track="hp", value=4)
    play.do(GM, "rename-character", who=str(spy), name="Di")
    play.do(GM, f"move@{spy}", "sneak").do(GM, f"sneak.roll@{spy}", "6 6")
    play.do(GM, f"move@{spy}", "sneak").undo(GM).do(GM, f"move@{spy}", "sneak")
    play.do(GM, "add-clock", name="Doom", hidden="yes").do(GM, "set-clock", filled=2)
    play.do(GM, "whisper", to="1", text="Run.").do(ANN, "whisper", text="Where?")
    play.do(GM, "hidden-note", text="The butler.").do(ANN, "free-roll", dice="d20", secret="yes")
    play.do(GM, "random-table", secret="yes").do(GM, "edit-line", writing="secret-2", text="Cook.")
    play.do(ANN, "remove-line", writing="secret-1").do(ANN, "edit-sheet", field="notes", value="Hm")
    play.do(GM, "add-tables", paste="# Plots (no repeats)\n- Coup\n- Flood")
    play.do(GM, "random-table", table="Plots")
    for seat in (GM, ANN):
        play.do(seat, "write-page", title="The butler", text="He did it.", hidden="yes")


def test_nothing_hidden_shows_in_another_seats_view_or_in_any_count():
    plays = [Play(HEIST, "Ann", "Bo").say(BO, "sneak") for _ in range(2)]
    hide_everything(plays[0])
    assert_alike(plays, [BO, ONLOOKER])
    for play in plays:
        play.table.submit(Join(name="Di"))
        play.do(GM, "add-character", name="Eve").do(GM, "chapter", text="Two").undo(GM)
        play.do(GM, "add-character", name="Eve").do(BO, "add-character", name="Fox")
        play.do(BO, "write-page", title="The butler", text="He seems kind.")
    assert_alike(plays, [BO, CY, ONLOOKER])


def test_advice_and_the_computer_know_nothing_hidden():
    plays = [Play(HEIST, "Ann", "Bo").do(GM, "add-move", game="classic") for _ in range(2)]
    hide_everything(plays[0])
    for play in plays:
        play.say(BO, "classic", "B2 B3 R3 R5")
    assert thought_from(plays[0], BO)
    assert_alike(plays, [BO])


@pytest.mark.parametrize(
    ("tool", "fields", "shown"),
    [
        ("reveal-character", {}, "Di enters the story."),
        ("reveal-clock", {}, "A clock is revealed: Doom, 2 of 6."),
        ("reveal-line", {"writing": "secret-2"}, "Cook."),
    ],
)
def test_what_is_revealed_reaches_everyone(tool, fields, shown):
    play = Play(HEIST, "Ann", "Bo")
    hide_everything(play)
    assert play.do(GM, tool, **fields).told(BO)[-1] == shown


def test_secret_moves_do_not_use_up_anothers_undo():
    plays = [village().say(BO, "B1 B4 R2 R4") for _ in range(2)]
    for value in range(150):
        plays[0].do(GM, "correct", who="1", track="pressure", value=value % 4)
    assert_alike(plays, [BO])
    assert plays[0].undo(BO).prompt(BO).id == "roll"


def test_a_hidden_character_is_cut_by_the_gm_and_ends_unseen():
    plays = [Play("cut-and-choose", "Ann", "Bo") for _ in range(2)]
    spy = plays[0].do(GM, "add-character", name="Spy", hidden="yes", tracks="yes").number("Spy")
    plays[0].do(GM, f"roll@{spy}", "B1 B2 R3 R4")
    assert_alike(plays, [ANN, BO])
    plays[0].say(GM, "B1 B2 / R3 R4", "R3 R4")
    for play in plays:
        play.do(GM, "change-setting", setting="goal", value="2")
    assert plays[0].ending(spy) == "red"
    assert_alike(plays, [ANN, BO])
