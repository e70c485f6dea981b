"""Setting a table up, and coming back to it days later."""

import re

from playwright.sync_api import expect

from tests.browser.people import PATIENCE


def test_set_up_suggests_settings_and_takes_a_name_endings_and_more_moves(party):
    ann = party.person("/new?game=cosmic-balance")
    expect(ann.page.get_by_label("Target")).to_have_value("10")
    ann.page.goto("/new?game=classic")
    time = ann.page.get_by_role("status")
    expect(time).to_contain_text("About")
    usual = time.inner_text()
    ann.page.get_by_label("Goal").fill("2")
    expect(time).not_to_have_text(usual)
    ann.page.get_by_label("Player 1").fill("Ann")
    ann.page.get_by_label("Name of the table").fill("Thursdays")
    ann.page.get_by_text("Write your own endings").click()
    ann.page.get_by_label("The ending red").fill("She takes the crown.")
    ann.page.get_by_text("Add more moves").click()
    ann.page.get_by_role("checkbox", name="Short Rest").check()
    ann.check_page()
    ann.press("Open the table")
    expect(ann.page).to_have_title("Thursdays · splitdice")
    expect(ann.page.locator(".option")).to_have_count(2)
    ann.seated().page.locator(".option").first.press("Enter")
    ann.play("B2 B3 R3 R5", "R3 R5")
    expect(ann.ending).to_contain_text("She takes the crown.")


def test_coming_back_shows_whose_go_it_is_and_what_is_new(party):
    ann, bo = party.players("cut-and-choose", "Ann", "Bo")
    expect(ann.card("Bo").get_by_text("here")).to_be_visible()
    bo.page.goto("/")
    expect(ann.card("Bo").get_by_text("here")).to_have_count(0)
    ann.roll("B2 B3 R3 R5")
    bo.page.reload()
    expect(bo.page.locator("#tables")).to_contain_text("Your go")
    bo.page.locator("#tables").get_by_role("link").click()
    expect(bo.page).to_have_title(re.compile("^Your go"))
    expect(bo.journal.get_by_role("listitem")).to_contain_text(["Ann rolls", "New since", "joins"])


def read_down_to_the_marker(person):
    stored = "Object.values(localStorage).map(text => JSON.parse(text).read?.[1]).join()"
    before = person.page.evaluate(stored)
    person.page.locator(".unread").evaluate("marker => marker.scrollIntoView({block: 'center'})")
    for _ in range(PATIENCE // 50):
        if person.page.evaluate(stored) != before:
            return
        person.page.wait_for_timeout(50)


def test_unread_lines_stay_marked_through_a_reload_until_they_are_read(party):
    made = party.make("classic", "Ann")
    ann = party.open(made, 1)
    ann.page.goto("/health")
    for number in range(40):
        party.note(made, f"Line {number}")
    for _ in range(2):
        ann.page.goto(f"/t/{made['table']}")
        expect(ann.button("Show earlier, still unread")).to_be_visible()
    ann.press("Show earlier, still unread")
    expect(ann.journal.get_by_role("listitem")).to_contain_text(["Line 0", "New since", "joins"])
    read_down_to_the_marker(ann)
    ann.page.reload()
    expect(ann.button("Show earlier")).to_be_visible()


def test_lines_that_came_during_an_outage_are_marked(party):
    made = party.make("classic", "Ann")
    ann = party.open(made, 1)
    party.note(made, "Seen.")
    ann.reads("Seen.")
    ann.page.context.set_offline(True)
    expect(ann.offline).to_be_visible()
    party.note(made, "Missed.")
    ann.page.context.set_offline(False)
    expect(ann.journal.get_by_role("listitem")).to_contain_text(["Missed.", "New since", "Seen."])


def test_days_and_times_are_the_readers_own(party):
    made = party.make("classic", "Ann")
    ann = party.open(made, 1, timezone_id="Pacific/Kiritimati", locale="en-GB")
    stamp = ann.journal.locator("time").first
    hour = (int(stamp.get_attribute("datetime")[11:13]) + 14) % 24
    expect(stamp).to_have_text(re.compile(f"^{hour:02}:"))


def test_a_notification_comes_when_asked_for_and_the_page_is_hidden(party):
    made = party.make("cut-and-choose", "Ann", "Bo")
    ann, bo = party.open(made, 1), party.open(made, 2, permissions=["notifications"])
    # The headless shell grants the request, but then always reads the permission as denied.
    bo.page.evaluate("void Object.defineProperty(Notification, 'permission', { value: 'granted' })")
    bo.menu("Notify me on my go")
    expect(bo.button("Notify me on my go")).to_have_attribute("aria-pressed", "true")
    bo.page.evaluate(
        """() => {
          Object.defineProperty(document, "hidden", { value: true });
          window.shown = new Promise((done) => {
            ServiceWorkerRegistration.prototype.showNotification = (...shown) => done(shown);
          });
        }"""
    )
    ann.roll("B2 B3 R3 R5")
    expect(bo.page).to_have_title(re.compile("^Your go"))
    title, details = bo.page.evaluate("shown")
    assert title.startswith("Your go")
    assert details["renotify"]


def test_a_browser_without_notifications_says_so(party):
    (ann,) = party.players("classic", "Ann")
    ann.page.add_init_script("delete window.Notification")
    ann.page.reload()
    ann.press("Menu")
    expect(ann.sheet).to_contain_text(re.compile("iPhone.*Discord"))
