"""Games with turns, steps and hands, made in the form with no expression typed."""

from playwright.sync_api import expect

from tests.browser.designer import Designer
from tests.browser.people import PHONE


def test_pig_is_made_from_menus_on_a_phone(party):
    gm = Designer.at(party, viewport=PHONE)
    gm.press("A blank game")
    expect(gm.menu("The player goes again")).to_have_count(0)
    gm.press("Forces, turns and hands")
    gm.field("Players take turns").check()
    gm.pick("The game is over", "When anyone reaches an ending")
    gm.press("Forces, turns and hands")
    for track in ("Score", "Pot"):
        gm.add("track", track)
        gm.fill(f"Top, {track}", 20)
    gm.press("Endings, Score")
    gm.fill("Ending at the top, Score", "won")

    gm.fill("How many, Plain", 1)
    for effect, when, number, amount in (
        ("effect 1", "at least", 2, "Gain the total rolled"),
        ("effect 2", "at most", 1, "Lose all"),
    ):
        gm.press("Add an effect")
        gm.pick(f"When, {effect}", f"When the total is {when}…")
        gm.fill(f"Number, {effect}", number)
        gm.pick(f"Gain or lose, {effect}", amount)
        gm.pick(f"Track, {effect}", "Pot")
    gm.pick("The player goes again", "When the total is at least…")
    gm.fill("Number, The player goes again", 2)

    gm.add("move", "Hold")
    gm.press("Remove the group of dice Plain")
    gm.pick("It may be made", "While Pot is at least…")
    gm.fill("Number, It may be made", 1)
    gm.press("Add an effect")
    gm.pick("Gain or lose, effect 1", "Gain as much as Pot")
    gm.press("Change a track, effect 1")
    gm.pick("Gain or lose, change 2, effect 1", "Lose all")
    gm.settled().check_page()

    rules = gm.rules()
    assert (rules["turns"], rules["ends"]) == (True, "first")
    assert rules["moves"] == {
        "roll": {
            "dice": {"plain": {"count": 1}},
            "effects": [
                {"if": "total >= 2", "change": {"pot": "total"}},
                {"if": "total <= 1", "change": {"pot": "-pot"}},
            ],
            "again": "total >= 2",
        },
        "hold": {"if": "pot >= 1", "effects": [{"change": {"score": "pot", "pot": "-pot"}}]},
    }


def test_steps_and_a_hand_are_built_and_tried(party):
    gm = Designer.at(party)
    gm.press("A blank game")
    gm.add("track", "Health")
    gm.fill("Start, Health", 5)
    gm.press("Forces, turns and hands")
    gm.press("Hands and decks")
    gm.add("hand", "Pack")
    gm.press("A face with a label or symbols, Pack")
    gm.fill("Label, face 1, Pack", "Owl")
    gm.fill("Value, face 1, Pack", 3)
    gm.fill("Symbols, face 1, Pack", "2 star")
    gm.fill("How many, Plain", 1)
    gm.press("More, Plain")
    gm.pick("Drawn, not rolled, from, Plain", "Pack")

    gm.press("More, Roll")
    gm.press("Add a step")
    gm.pick("Who makes it", "The other player")
    gm.pick("It is made", "When the total in Roll is at most…")
    gm.press("Inputs")
    gm.add("input", "Answer")
    gm.press("More, Answer")
    gm.fill("Or the player picks from these words, Answer", "duck, stand")
    gm.press("Add an effect")
    gm.pick("When, effect 1", "When “Stand” is picked")
    gm.press("1. Roll")
    gm.fill("The step’s name", "First card")
    expect(gm.mistake).to_have_count(0)
    first, second = gm.rules()["moves"]["roll"]["steps"]
    assert first == {"name": "first_card", "dice": {"plain": {"count": 1, "draw": "pack"}}}
    assert second["if"] == "first_card.total <= 4"
    expect(gm.page.get_by_role("heading", name="One roll")).to_be_visible()

    gm.press("Try")
    gm.press("Draw", gm.chart("The roll"), exact=False)
    gm.press("Total 3", exact=False)
    expect(gm.chart("The roll")).to_contain_text("Player 2: Step 2 (2 of 2)")
    gm.press("Stand", gm.chart("The roll"))
    gm.press("Go on")
    gm.press("-1 Health", exact=False)
    expect(gm.page.get_by_role("meter", name="Player 2’s Health")).to_have_attribute(
        "aria-valuenow", "4"
    )
    gm.check_page()
