"""A closed server under a sub-path."""

from playwright.sync_api import expect

from tests.browser.people import Party
from tests.serving import Serving


def test_only_the_owner_begins_a_table_and_no_page_leaves_the_sub_path(browser, tmp_path):
    options = ("--closed", "--public-url", "https://example.org/dice")
    with Serving(tmp_path / "tables.db", *options) as server:
        party = Party(browser, server)
        ann, asked = party.person("about:blank"), []
        ann.page.context.on("request", lambda request: asked.append(request.url))
        for path in ("/dice/", "/dice/new?game=classic"):
            ann.page.goto(path)
            expect(ann.page.get_by_text("Only this server’s owner begins tables")).to_be_visible()
            expect(ann.page.get_by_role("link", name="Fight the Machine")).to_have_count(0)

        ann.page.goto(f"/dice/#owner={server.owner_key}")
        ann.page.get_by_role("link", name="Fight the Machine").click()
        ann.page.get_by_label("Player 1").fill("Ann")
        ann.press("Open the table")
        ann.play("B2 B3 R3 R5", "R3 R5")
        ann.seated().menu("Tools")
        ann.sheet.get_by_text("Sheets", exact=True).click()
        ann.press("Ann", ann.sheet)
        with ann.page.expect_popup() as printed:
            ann.sheet.get_by_role("link", name="Print").click()
        expect(printed.value.get_by_role("heading", name="Ann")).to_be_visible()
        ann.press("Close")
        ann.press("Menu")
        ann.sheet.get_by_role("link", name="Are the dice fair?").click()
        ann.page.get_by_role("link", name="Back to the table").click()
        ann.seated().page.get_by_role("link", name="All tables").click()
        expect(ann.page.locator("#tables")).to_contain_text("Ann")
        party.leave()
    assert [url for url in asked if not url.startswith(f"{server.url}/dice/")] == []
    assert party.faults == []
