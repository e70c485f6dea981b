"""The notebook on phones."""

from playwright.sync_api import expect


def test_a_note_links_to_a_page_that_two_people_write(party):
    made = party.make("classic", "Ann")
    gm, ann = party.open_seats(made, 0, 1)
    party.use(made, 0, "write-page", title="Mara", text="She is the spy.", hidden="yes")
    party.note(made, "You meet [[Mara|a witch]] at the mill.")
    ann.journal.get_by_role("link", name="a witch").click()
    expect(ann.sheet).to_contain_text("It has no page yet.")
    ann.press("Begin its page")
    ann.sheet.get_by_role("radio", name="A person").check()
    ann.sheet.get_by_label("Text").fill("A *kind* healer.")
    ann.press("Save")
    expect(ann.sheet.get_by_role("emphasis")).to_have_text("kind")
    expect(ann.sheet.get_by_role("list")).to_contain_text("You meet a witch")
    ann.check_page()

    ann.press("Edit")
    ann.sheet.get_by_label("Text").fill("A cruel healer.")
    party.use(made, 0, "write-page", title="Mara", text="A baker.", page="1:page-open-1")
    ann.press("Save")
    expect(ann.sheet.locator(".clash")).to_contain_text("A baker.")
    ann.press("Replace it with mine")
    expect(ann.button("All pages")).to_be_visible()

    gm.press("Menu")
    gm.press("Notebook")
    expect(gm.button("Mara (hidden)")).to_be_visible()
    gm.press("Mara (hidden)")
    expect(gm.sheet).to_contain_text("She is the spy.")
    expect(gm.sheet).to_contain_text("A cruel healer.")
    party.use(made, 0, "write-page", title="Mara", text="A miller.", page="1:page-open-1")
    expect(ann.sheet).to_contain_text("A miller.")
