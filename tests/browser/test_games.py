"""Every game, played in the browser by separate people."""

import pytest
from playwright.sync_api import expect

from splitdice.games.catalogue import GAME_IDS


def test_fight_the_machine_from_the_front_page_to_an_epilogue(party):
    gm = party.person()
    expect(gm.page.locator("#games li")).to_have_count(len(GAME_IDS))
    gm.page.get_by_role("link", name="Fight the Machine").click()
    gm.page.get_by_label("Goal").fill("3")
    gm.page.get_by_role("textbox", name="Red").fill("Noise")
    gm.press("Open the table")
    ann = party.person(gm.seated("the GM").link()).join("Ann")
    assert "key" not in ann.page.url

    ann.button("Real dice").click()
    for face in ("blue 2", "blue 3", "red 3", "red 5"):
        ann.button(face, ann.sheet).click()
    ann.press("Use these dice")
    ann.button("red 3", ann.felt).click()
    expect(gm.felt).to_contain_text("Ann is weighing it up")
    expect(gm.felt.locator(".held")).to_have_count(1)
    ann.button("red 5", ann.felt).click()
    expect(ann.move).to_contain_text("Noise 0 → 2")
    expect(ann.button("Keep 8, success")).to_be_in_viewport(ratio=1)
    ann.confirm()
    gm.sees("Ann", "Noise", 2)

    ann.roll("B1 B2 R5 R6")
    expect(ann.option("R5 R6")).to_contain_text("Retires Ann: Noise")
    expect(ann.option("B1 B2")).not_to_contain_text("Retires")
    ann.choose("R5 R6")
    expect(gm.ending).to_contain_text("Ann’s story ends")
    ann.press("Write an epilogue")
    ann.sheet.get_by_label("How does the story close?").fill("The phone keeps ringing.")
    ann.confirm()
    expect(gm.ending).to_contain_text("The phone keeps ringing.")
    ann.press("Bring in a new character")
    ann.sheet.get_by_label("Name").fill("Wren")
    ann.confirm()
    gm.sees("Wren", "Noise", 0)


def test_a_lesson_accepted_and_one_refused(party):
    ann, bo = party.players("master-and-apprentice", "Ann", "Bo")
    ann.play("B2 B3 R3 R5", "B3 R5")
    bo.choose("accept")
    bo.choose("+blue")
    ann.sees("Bo", "Blue", 1)
    ann.sees("Bo", "Red", 1)
    ann.play("B1 B1 R6 R6", "R6 R6")
    bo.choose("refuse")
    bo.play("R2 R4", "B1 R4")
    expect(ann.felt).to_contain_text("Bo keeps")
    ann.choose("-red")
    bo.sees("Ann", "Red", 2)
    bo.sees("Bo", "Red", 2)


def test_a_cosmic_balance_world_with_a_steal(party):
    made = party.make("cosmic-balance", "Ann", "Bo", "Cy", worlds=1, target=8)
    ann, bo = party.open_seats(made, 1, 2)
    ann.choose("introduce-world")
    ann.play("B1 B2 R2 R4", "B2 R2")
    bo.choose("steal")
    ann.reads("Bo steals the narration")
    expect(ann.page.locator(".scales")).to_contain_text("Chaos 0")
    expect(ann.page.locator(".scales")).to_contain_text("Law 1")
    for _ in range(2):
        for seat in (2, 3):
            party.answer(made, seat, "explore", "B1 B1 R6 R6", "R6 R6")
        party.answer(made, 1, "explore", "B1 B2 R2 R4", "B2 R2")
        for seat in (2, 3):
            party.answer(made, seat, "pass")
    expect(ann.ending.last).to_contain_text("Chaos takes the multiverse")
    ann.check_page()


def test_the_village_keeps_its_secrets(party):
    made = party.make("the-village", "Ann", "Bo", goal=1, confess_after=1, treachery="story")
    gm, ann, bo = (party.open(made, seat) for seat in range(3))
    heard = []
    bo.page.on("websocket", lambda socket: socket.on("framereceived", lambda f: heard.append(f)))
    bo.page.reload()
    bo.seated()

    ann.play("B4 B6 R1 R2", "B6 R2")
    expect(ann.ending).to_contain_text("Ann is broken")
    gm.sees("Ann", "Village", 1)
    bo.reads("Ann gets 8, success")
    expect(bo.meter("Ann", "Village")).to_have_count(0)
    shown = [bo.page.content(), bo.download("Download"), *heard]
    assert any("Ann gets 8" in frame for frame in heard)
    for secret in ("broken", "B6", "blue 6", '["blue",6]'):
        assert not any(secret in text for text in shown), secret

    bo.press("Accuse a prisoner, once a game")
    bo.confirm()
    gm.choose("uphold")
    expect(bo.ending).to_contain_text("exposed")
    bo.sees("Ann", "Village", 1)


@pytest.mark.parametrize(
    ("game", "keep", "track", "value"),
    [
        ("classic-pips", "B3 R5", "Red", 5),
        ("mutant-angst", "R3 R5", "Allegiance", -2),
        ("horizon", "R3 R5", "Fate", 2),
    ],
)
def test_a_round_of_a_split_roll_game(party, game, keep, track, value):
    (ann,) = party.players(game, "Ann")
    ann.play("B2 B3 R3 R5", keep)
    ann.sees("Ann", track, value)
    ann.check_width()


def test_first_contact_fills_the_notebook(party):
    (ann,) = party.players("first-contact", "Ann")
    ann.page.get_by_label("The action").fill("Bow to the harbour master")
    ann.play("B4 B5 R2 R6", "B4 B5")
    expect(ann.page.get_by_role("row", name="Bow to the harbour")).to_contain_text("allowed")


def test_a_cut(party):
    ann, bo = party.players("cut-and-choose", "Ann", "Bo")
    ann.roll("B2 B3 R3 R5")
    expect(bo.felt).to_contain_text("Rolled by Ann")
    bo.choose("B2 B3 / R3 R5")
    ann.button("blue 2", ann.felt).click()
    ann.button("red 5", ann.felt).click()
    expect(ann.page.get_by_role("alert")).to_contain_text("B2 R5 is not on offer")
    ann.choose("R3 R5")
    bo.sees("Ann", "Red", 2)


def test_a_short_rest(party):
    gm, ann = party.open_seats(party.make("short-rest", "Ann", "Bo"), 0, 1)
    gm.press("Deal damage")
    gm.sheet.get_by_label("Everyone").check()
    gm.sheet.get_by_role("spinbutton").fill("12")
    gm.confirm()
    expect(ann.felt).to_contain_text("Ann takes 12 damage")
    gm.roll("B4 B5 R2 R6")
    ann.choose("B5 R2")
    ann.page.get_by_role("checkbox", name="Bo").check()
    ann.confirm()
    gm.sees("Ann", "Hit points", 15)
    gm.sees("Bo", "Hit points", 8)
    expect(gm.meter("Bo", "Hit points")).to_have_attribute("aria-valuemax", "20")


def test_a_dice_pool_kept_die_by_die(party):
    (ann,) = party.players("dice-pool", "Ann")
    ann.roll("B1 B2 B4 B6 R1 R3 R5 R6")
    expect(ann.option("B1 B2 R1 R5")).to_have_count(0)
    for face in ("blue 1", "blue 2", "red 1", "red 5"):
        ann.button(face, ann.felt).click()
    ann.press("Keep 1 hit", exact=False)
    ann.reads("1 hit")
    expect(ann.card("Ann")).to_contain_text("Red2")


def test_a_skirmish_round(party):
    ann, bo = party.players("skirmish", "Ann", "Bo")
    ann.choose("4R2B")
    ann.play("B1 B2 R1 R4 R5 R6", "R4 R5 R6")
    bo.reads("Ann is ready")
    expect(bo.journal.get_by_role("img")).to_have_count(0)
    bo.choose("3R3B")
    bo.play("B1 B2 B6 R1 R3 R5", "B6 R3 R5")
    ann.sees("Bo", "Wounds", 2)
    ann.sees("Ann", "Wounds", 1)
    expect(ann.felt).to_contain_text("Ann keeps")
    expect(ann.felt).to_contain_text("Bo keeps")
    ann.choose("6R0B")
    ann.roll("R1 R1 R1 R1 R1 R6")
    bo.press("Yield")
    bo.confirm()
    expect(ann.felt).to_contain_text("Bo yields")
    expect(ann.felt).not_to_contain_text("keeps")
