import csv
import re
import tomllib

from playwright.sync_api import expect

from splitdice.games.catalogue import builtin_source
from tests.browser.people import LAPTOP, PHONE
from tests.web.workshop.by_brute_force import CLASSIC, at_least, race


class Designer:
    def __init__(self, party, path="/workshop", viewport=LAPTOP, **options):
        self.person = party.person(path, viewport=viewport, **options)
        self.page, self.press = self.person.page, self.person.press
        self.mistake = self.page.locator("#mistake")

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def fill(self, label, value):
        self.field(label).fill(str(value))
        self.field(label).blur()

    def start_from(self, game):
        self.page.get_by_role("combobox").select_option(game)
        self.press("Change this game")
        return self.settled()

    def settled(self):
        expect(self.page.locator(".results[aria-busy=false]")).to_be_attached()
        return self

    def chart(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def figure(self, label):
        return self.page.locator(f'.figures [data-key="{label}"]')

    def text(self):
        self.settled().press("TOML")
        return self.field("Rules file").input_value()

    def download(self, button):
        with self.page.expect_download() as started:
            self.press(button)
        return started.value.path().read_text("utf-8-sig")


def test_a_new_game_is_built_in_the_form_and_played(party):
    gm = Designer(party)
    gm.fill("Red force", "Greed")
    gm.fill("Blue force", "Crew")
    gm.page.get_by_label("Rolls for each character").fill("6")
    gm.press("Make my game")
    expect(gm.field("Top, Crew")).to_have_value("6")
    expect(gm.figure("Success")).to_contain_text("82.6%")  # 119 in 144
    expect(gm.figure("Story length")).to_contain_text(f"{race(6, 6)['rolls']:.1f} rolls")

    gm.press("Pin to compare")
    gm.press("Untie Top, Greed")
    gm.fill("Title", "The Last Job")
    gm.fill("Top, Greed", 3)
    gm.fill("Ending at the top, Greed", "caught")
    gm.fill("Greed: Two red", 3)
    gm.fill("Sides", 8)
    gm.fill("How it is told, caught", "The <b>alarm</b> rings.")
    known = race(3, 6, CLASSIC | {"red-pair": (3, 0)}, sides=8)
    expect(gm.figure("Success")).to_contain_text(f"{float(at_least(8, sides=8)):.1%}")
    expect(gm.figure("Success")).to_contain_text("Pinned: 82.6%")
    expect(gm.chart("Endings")).to_contain_text(f"caught{known['red']:.1%}")
    expect(gm.chart("Story length")).to_contain_text(f"Mean {known['rolls']:.1f}")
    expect(gm.page.locator(".findings")).to_contain_text("lopsided")

    gm.chart("Endings").get_by_text("Numbers", exact=True).click()
    expect(gm.chart("Endings").get_by_role("table")).to_contain_text(f"{known['blue']:.2%}")
    rows = list(csv.reader(gm.download("CSV of Endings").splitlines()))
    assert rows[1][:2] == ["now", "caught"]
    assert abs(float(rows[1][2]) - known["red"]) < 1e-12
    gm.person.check_page()

    gm.press("Play these rules")
    gm.person.seated()
    ann = party.person(gm.person.link())
    ann.page.get_by_role("textbox").fill("Ann")
    ann.page.keyboard.press("Enter")
    ann.play("B1 B2 R7 R8", "R7 R8")
    gm.person.sees("Ann", "Greed", 3)
    gm.person.reads("The <b>alarm</b> rings.")


def test_the_form_and_the_text_stay_in_step_through_mistakes_and_reloads(party):
    gm, before = Designer(party).start_from("classic"), builtin_source("classic")
    gm.page.locator(".results").evaluate("pane => pane.scrollTop = 300")
    gm.field("Top, Red").clear()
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
    gm.person.check_page()

    gm.fill("Rules file", source.replace('red = "Red"', 'red = "Rage"'))
    gm.press("Form")
    gm.fill("Start, Rage", 40)
    expect(gm.field("Start, Rage")).to_have_accessible_description(re.compile("above the top"))
    expect(gm.figure("Story length")).to_contain_text(length)
    gm.press("Play these rules")
    expect(gm.field("Start, Rage")).to_be_focused()
    gm.press("Undo")
    expect(gm.field("Start, Rage")).to_have_value("0")
    expect(gm.mistake).to_have_count(0)


def test_parts_are_added_and_removed_and_the_result_is_downloaded_and_printed(party):
    gm = Designer(party).start_from("classic")
    gm.fill("Dice kept", 3)
    expect(gm.mistake).to_contain_text("Only a keep of two")
    gm.press("Stop scoring by the colours of a pair")
    expect(gm.mistake).to_have_count(0)
    for _ in range(2):
        gm.press("Undo")
    gm.press("Add a track")
    gm.fill("Track 3: Two blue", -1)
    gm.press("Add a choice for One of each, equal")
    gm.fill("Track 3: One of each, equal, choice 2", 2)
    gm.press("Remove the track Blue")
    gm.press("Remove band 1")
    gm.settled().press("Add a band")
    gm.fill("Rolls a story should last", 30)
    gm.press("Move the endings to fit")
    expect(gm.figure("Story length")).to_contain_text(re.compile(r"(29|30)\.\d rolls"))
    saved = tomllib.loads(gm.download("Download"))
    assert list(saved["tracks"]) == ["red", "track3"]
    assert saved["score"]["tie"] == [{"red": 1}, {"track3": 2}]
    assert [band["from"] for band in saved["bands"]] == [4, 7, 8, 11, 12]
    with gm.page.context.expect_page() as opened:
        gm.page.get_by_role("link", name="Print").click()
    expect(opened.value.locator(".track h3")).to_have_text([re.compile("Red"), re.compile("Track")])


def test_a_shared_link_opens_beside_the_readers_own_draft(party, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('format = 1\r\ntitle = "<i>Ünï</i> 🎲"\r\n', "utf-16", newline="")
    author = Designer(party)
    author.field("Rules file").set_input_files(path)
    author.settled().press("Share")
    link = author.person.sheet.get_by_role("textbox").input_value()

    reader = Designer(party, viewport=PHONE, color_scheme="dark")
    reader.person.check_page()
    reader.start_from("the-village").fill("Title", "My own")
    reader.settled().person.check_page()
    reader.page.goto(link[:-9])
    expect(reader.page.get_by_text("That link is damaged")).to_be_visible()
    reader.page.goto(link)
    expect(reader.page.get_by_role("heading", level=1)).to_have_text("<i>Ünï</i> 🎲")
    reader.press("New or open")
    reader.press("My own")
    reader.press("Charts")
    expect(reader.chart("Endings")).to_contain_text("broken100%")
    reader.person.check_page()


def test_heavy_rules_are_refused_and_edits_made_offline_are_kept(party):
    gm = Designer(party).start_from("classic")
    gm.fill("Top, Red", 90_000)
    expect(gm.page.locator(".findings")).to_contain_text("Too big to chart whole stories")
    gm.page.context.set_offline(True)
    gm.fill("Top, Red", 4)
    expect(gm.page.get_by_role("status")).to_contain_text("cannot be reached")
    gm.page.context.set_offline(False)
    gm.page.reload()
    expect(gm.figure("Story length")).to_contain_text(f"{race(4, 4)['rolls']:.1f} rolls")


def test_the_stakes_calculator_moves_the_pawns(party):
    gm = Designer(party, "/workshop/stakes", viewport=PHONE)
    for place, tag, verb in ((0, "Skilled", "Helps"), (1, "Loose talk", "Hinders")):
        gm.field("A tag that matters").nth(place).fill(tag)
        gm.person.button(verb).nth(place).click()
    gm.press("Reckless")
    gm.page.reload()
    expect(gm.page.locator(".lane .pawn")).to_have_text(["5+", "8-"])
    expect(gm.chart("The ladder and the odds")).to_contain_text("55.6%")  # 5 to 8: 20 in 36
    gm.person.check_page()
