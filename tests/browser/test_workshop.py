"""The form, the charts, trying a move and tuning."""

import csv
import re
import tomllib
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.designer import Designer
from tests.browser.people import PHONE
from tests.web.workshop.by_brute_force import CLASSIC, at_least, race
from tests.web.workshop.released import FORMAT_1

EVERY_KEY = Path(__file__).with_name("every_key.toml").read_text("utf-8")
_UNFOLD_AND_LIST = """() => {
  for (let shut; (shut = document.querySelector(".editor .opener[aria-expanded=false]")); )
    shut.click();
  return [...document.querySelectorAll(".entry[data-at]")].flatMap((e) => JSON.parse(e.dataset.at));
}"""


def test_a_game_of_two_moves_is_built_in_the_form_and_played(party):
    gm = Designer.at(party)
    gm.press("A blank game")
    gm.fill("Title", "The Tower")
    gm.add("track", "Health")
    gm.fill("Start, Health", 3)
    gm.press("Endings, Health")
    gm.fill("Ending at the bottom, Health", "fallen")
    gm.fill("How it is told, fallen", "It is a <b>long</b> way down.")

    gm.fill("Name", "Climb")
    gm.press("Add a band")
    gm.fill("To, band 1", 7)
    gm.press("Add a band")
    gm.press("Add an effect")
    gm.pick("When, effect 1", "On a failure")
    gm.pick("Gain or lose, effect 1", "Lose")
    gm.pick("Track, effect 1", "Health")
    # 15 of the 36 rolls of two dice reach 8, so three failures take 3 / (21/36) rolls.
    expect(gm.figure("Success")).to_contain_text("41.7%")
    expect(gm.figure("Story length")).to_contain_text("5.1 rolls")

    gm.add("move", "Catch breath")
    gm.fill("How many, Plain", 4)
    gm.press("Keep and slots")
    gm.fill("Dice kept", 3)
    gm.press("Add an effect")
    gm.pick("When, effect 1", "When the total is at least…")
    gm.fill("Number, effect 1", 15)
    gm.pick("Gain or lose, effect 1", "Gain")
    # The best three of four dice have a mean of 15869/1296.
    expect(gm.figure("Mean total")).to_contain_text("12.24")
    gm.press("Open as an expression: When, effect 1")
    expect(gm.field("When, effect 1")).to_have_value("total >= 15")
    gm.check_page()

    gm.press("Play these rules")
    gm.person.seated()
    ann = party.person(gm.person.link())
    ann.join("Ann")
    for move, dice, health in (("Climb", "3 4", 2), ("Catch breath", "1 5 5 6", 3)):
        ann.press(move, exact=False)
        ann.roll(dice)
        if move != "Climb":
            ann.choose("5 5 6")
        gm.person.sees("Ann", "Health", health)


def test_three_answers_make_a_game_that_is_compared_with_its_pinned_self(party):
    gm = Designer.at(party)
    gm.fill("Red force", "Greed")
    gm.fill("Blue force", "Crew")
    gm.page.get_by_label("Rolls for each character").fill("6")
    gm.press("Make my game")
    expect(gm.field("Top, Crew")).to_have_value("6")
    expect(gm.figure("Story length")).to_contain_text(f"{race(6, 6)['rolls']:.1f} rolls")

    gm.press("Pin to compare")
    gm.press("Untie Top, Greed")
    gm.fill("Top, Greed", 3)
    gm.fill("Amount, Two red", 3)
    gm.fill("Sides, Red", 8)
    gm.fill("Sides, Blue", 8)
    known = race(3, 6, CLASSIC | {"red-pair": (3, 0)}, sides=8)
    expect(gm.figure("Success")).to_contain_text(f"{float(at_least(8, sides=8)):.1%}")
    expect(gm.figure("Success")).to_contain_text("Pinned: 82.6%")  # 119 in 144
    expect(gm.chart("Ending")).to_contain_text(f"Greed{known['red']:.1%}")
    expect(gm.page.locator(".findings")).to_contain_text("lopsided")
    gm.press("Numbers of Ending")
    expect(gm.chart("Ending").get_by_role("table")).to_contain_text(f"{known['blue']:.2%}")
    saved = gm.person.download("CSV of Ending")
    assert saved.startswith("\ufeff")
    rows = list(csv.reader(saved.splitlines()))
    assert rows[1][:2] == ["now", "Greed"]
    assert abs(float(rows[1][2]) - known["red"]) < 1e-12

    gm.press("Go back to pinned")
    expect(gm.field("Top, Greed")).to_have_value("6")
    gm.page.reload()
    gm.settled().press("Undo")
    expect(gm.field("Top, Greed")).to_have_value("3")
    gm.press("Redo")
    expect(gm.field("Top, Greed")).to_have_value("6")


def test_the_form_and_the_text_stay_in_step_through_mistakes_and_reloads(party):
    gm, before = Designer.at(party).open_file(FORMAT_1["classic"]), FORMAT_1["classic"]
    gm.page.locator(".results").evaluate("pane => pane.scrollTop = 300")
    gm.field("Top, Red").press("End")
    for _ in "10":
        gm.field("Top, Red").press("Backspace")
        expect(gm.settled().field("Top, Blue")).to_have_value("10")
    gm.field("Top, Red").press_sequentially("12")
    expect(gm.field("Top, Blue")).to_have_value("12")
    length = f"{race(12, 12)['rolls']:.1f} rolls"
    expect(gm.figure("Story length")).to_contain_text(length)
    assert gm.page.locator(".results").evaluate("pane => pane.scrollTop") > 200
    source = gm.text()
    assert source == before.replace("default = 10", "default = 12")

    gm.fill("Rules file", source.replace("sides = 6", "sides = six"))
    expect(gm.page.locator(".wrong")).to_contain_text(re.compile("sides = six.*not valid TOML"))
    gm.page.reload()
    expect(gm.field("Rules file")).to_have_value(re.compile("sides = six"))
    expect(gm.figure("Story length")).to_contain_text(length)

    gm.fill("Rules file", source.replace('red = "Red"', 'red = "Rage"'))
    gm.press("Form")
    gm.fill("Start, Rage", 40)
    expect(gm.field("Start, Rage")).to_have_accessible_description(re.compile("above the top"))
    gm.press("Play these rules")
    expect(gm.field("Start, Rage")).to_be_focused()
    gm.press("Undo")
    expect(gm.field("Start, Rage")).to_have_value("")
    expect(gm.mistake).to_have_count(0)


def test_slips_of_the_hand_lose_nothing(party):
    gm = Designer.at(party).start_from("classic")
    gm.press("Endings, Red")
    gm.fill("Ending at the top, Red", "")
    gm.fill("Ending at the top, Red", "burnt out")
    gm.person.button("Remove band 1").dblclick()
    gm.press("How to play")
    gm.fill("Steps, one to a line", "Reach $gol.")
    expect(gm.field("Steps, one to a line")).to_have_accessible_description(re.compile(r"\$goal"))
    rules = gm.rules()
    assert rules["endings"]["burnt out"].startswith("The red force")
    assert [band["from"] for band in rules["moves"]["roll"]["bands"]] == [4, 7, 8, 11]


def test_a_format_1_draft_takes_a_copied_move_and_is_printed(party):
    gm = Designer.at(party).open_file(FORMAT_1["classic"])
    gm.press("Copy a move from any game")
    gm.pick("From", "Night Ferry")
    gm.press("Copy “Row”")
    expect(gm.field("Slots")).to_have_value("oars, hush")
    gm.press("Move up band 2")
    gm.press("Remove the track Blue")
    rules = gm.rules()
    assert (list(rules["moves"]), list(rules["tracks"])) == (
        ["roll", "row"],
        ["red", "distance", "alarm"],
    )
    assert [band["name"] for band in rules["moves"]["row"]["bands"]] == ["headway", "adrift"]
    with gm.page.context.expect_page() as opened:
        gm.page.get_by_role("link", name="Print").click()
    expect(opened.value.locator("main")).to_contain_text("Alarm")
    opened.value.close()
    for _ in range(3):
        gm.press("Undo")
    assert gm.text() == FORMAT_1["classic"]


def test_an_expression_is_completed_and_its_mistake_is_marked(party):
    gm = Designer.at(party, viewport=PHONE).start_from("Harvest Storm")
    total, offers = gm.field("Total"), gm.page.get_by_role("listbox").get_by_role("option")
    total.clear()
    total.press_sequentially("ma")
    offers.filter(has_text="max(D)").click()
    total.press_sequentially("s")
    expect(offers).to_have_text(["storm", "scythe", re.compile("^sum"), re.compile("^showing")])
    total.press_sequentially("c")
    total.press("Enter")
    total.press_sequentially(") + vigor")
    expect(gm.mistake.locator("mark")).to_have_text("vigor")
    expect(total).to_have_accessible_description(re.compile("Did you mean .vigour"))
    gm.check_page()

    gm.fill("Total", "max(scythe) + vigour")
    gm.press("More, Vigour")
    gm.fill("Its name in expressions and commands, Vigour", "Second wind")
    expect(total).to_have_value("max(scythe) + second_wind")


def test_a_loss_stays_a_loss_while_its_expression_is_typed(party):
    gm = Designer.at(party).start_from("Favours Owed")
    gm.field("Amount, effect 1").select_text()
    gm.field("Amount, effect 1").press_sequentially("count(debt, 1) + 1")
    assert gm.rules()["moves"]["lobby"]["effects"][0]["change"] == {
        "favours": "-(count(debt, 1) + 1)"
    }


def test_every_value_of_format_2_has_a_field(party):
    gm = Designer.at(party).open_file(EVERY_KEY)
    expect(gm.mistake).to_have_count(0)
    shown = set()
    for move in ("Act", "Rest", "Push", "Camp", "Deal"):
        gm.press(move, gm.page.get_by_role("group", name="Moves"))
        shown |= set(gm.page.evaluate(_UNFOLD_AND_LIST))
    gm.press("2. Step")
    shown |= set(gm.page.evaluate(_UNFOLD_AND_LIST))
    wanted = set(_keys(tomllib.loads(EVERY_KEY))) - {"format"}
    assert {key for key in wanted - shown if not key.startswith("endings")} == set()
    gm.check_page()


def _keys(node, key=""):
    if isinstance(node, dict):
        return [one for name, v in node.items() for one in _keys(v, f"{key}.{name}".strip("."))]
    if isinstance(node, list) and isinstance(node[0], dict):
        return [one for n, v in enumerate(node, 1) for one in _keys(v, f"{key}[{n}]")]
    return [key]


def test_a_move_is_tried_with_no_table(party):
    gm = Designer.at(party).start_from("Salt and Signal")
    # With a beam of at least 8, the sea's dice are always matched.
    gm.fill("Start, Eyes", 7)
    gm.settled().press("Try")
    for home in "1234":
        gm.press("Roll 1 keeper", exact=False)
        if home == "1":
            gm.page.get_by_role("group", name="Reroll").get_by_role("button").first.click()
            gm.press("Roll those again")
            expect(gm.page.get_by_role("group", name="Reroll")).to_have_count(0)
            gm.check_page()
        gm.press("in harbour", exact=False)
        expect(gm.page.get_by_role("meter", name="Ships home")).to_have_attribute(
            "aria-valuenow", home
        )
    expect(gm.chart("The roll")).to_contain_text("You trim the wick")
    gm.press("Take back")
    expect(gm.page.get_by_role("meter", name="Ships home")).to_have_attribute("aria-valuenow", "3")


def test_a_setting_is_swept_and_tuned_under_a_typed_strategy(party):
    gm = Designer.at(party).start_from("classic")
    gm.pick("Strategy", "Type my own…")
    gm.fill("Your strategy", "least:totl")
    expect(gm.page.locator(".refusal")).to_contain_text(re.compile("Did you mean .total"))
    gm.fill("Your strategy", "least:total")
    expect(gm.figure("Success")).to_contain_text(
        "9.0%"
    )  # By symmetry, the best two make 6 or less.
    gm.pick("Strategy", "Highest total")

    gm.settled().press("Tune")
    gm.press("Numbers of Story length")
    expect(gm.chart("Story length").get_by_role("table")).to_contain_text(
        f"{race(8, 8)['rolls']:.3f}"
    )
    gm.check_page()
    gm.fill("Rolls", 6)
    gm.press("Tune it")
    expect(gm.field("Top, Red")).to_have_value("6")
    gm.pick("Aim", "Success")
    gm.press("Tune it")
    expect(gm.page.locator(".results [role=status]")).to_contain_text("gives 50% success")


def test_long_work_is_cancelled_and_edits_made_offline_are_kept(party):
    gm = Designer.at(party).start_from("classic")
    gm.page.route("**/workshop/studies", lambda _: None)
    gm.fill("Top, Red", 5)
    with gm.page.expect_response("**/workshop/cancellations") as stopped:
        gm.person.button("Cancel").click()
    assert stopped.value.status == 204
    gm.page.unroute("**/workshop/studies")
    gm.press("Try again")
    expect(gm.figure("Story length")).to_contain_text(f"{race(5, 5)['rolls']:.1f} rolls")

    gm.page.context.set_offline(True)
    gm.fill("Top, Red", 4)
    expect(gm.page.locator(".status")).to_contain_text("cannot be reached")
    gm.page.context.set_offline(False)
    gm.page.reload()
    expect(gm.figure("Story length")).to_contain_text(f"{race(4, 4)['rolls']:.1f} rolls")


def test_typed_dice_have_odds_with_no_file(party):
    gm = Designer.at(party, viewport=PHONE)
    gm.fill("Dice", "4d6kh3")
    expect(gm.figure("Mean total")).to_contain_text("12.24")
    gm.fill("Dice", "2B2R")
    expect(gm.figure("Success")).to_contain_text("82.6%")
    gm.check_page()
    gm.fill("Dice", "2B2Q")
    expect(gm.figure("Success")).to_have_count(0)
