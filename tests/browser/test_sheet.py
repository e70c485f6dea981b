import re

from playwright.sync_api import expect

from splitdice.games.catalogue import GAME_IDS, load_rules, rules_from
from splitdice.reports.sheet import sheet_page
from tests.browser.people import LAPTOP

MANY_TRACKS = 'format = 1\ntitle = "Crowded"\n' + "".join(
    f'tracks.t{n} = {{ max = 15, at_max = "end {n}" }}\n' for n in range(14)
)


def pages(page):
    """How many it prints on, as A4 and as Letter."""
    return [len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=f))) for f in ("A4", "Letter")]


def test_a_sheet_prints_on_one_page_of_either_paper_or_two_with_several_moves(party, tmp_path):
    games = {game: load_rules(game) for game in GAME_IDS}
    games["split stakes"] = load_rules("stakes", {"dice": "split"})
    games["many tracks"] = rules_from(MANY_TRACKS, "crowded")
    page, printed = party.person("about:blank").page, {}
    for name, rules in games.items():
        path = tmp_path / f"{name}.html"
        path.write_text(sheet_page(rules), "utf-8")
        page.goto(path.as_uri())
        printed[name] = pages(page)
    assert printed == {name: [2, 2] if len(games[name].moves) > 1 else [1, 1] for name in games}


def test_the_served_sheet_prints_on_one_page_too(party):
    reader = party.person("/sheet?game=stakes", viewport=LAPTOP)
    expect(reader.button("Print")).to_be_visible()
    expect(reader.page.locator(".ladder tbody tr")).to_have_count(11)
    assert pages(reader.page) == [1, 1]
    reader.check_page()


def test_rules_too_long_for_a_page_run_on_and_say_so(party):
    steps = ", ".join(f'"{"Step on. " * 400}{n}!"' for n in range(6))
    made = party.make(f'format = 1\ntitle = "Long"\nmanual.play = [{steps}]\n')
    page = party.open(made, 0).page
    page.goto(f"/sheet?table={made['table']}")
    expect(page.get_by_role("status")).to_contain_text("too long for one page")
    assert min(pages(page)) > 1


def test_the_sheet_of_a_table_has_its_settings_and_needs_its_key(party):
    made = party.make("fight-the-machine", "Ann", goal=6)
    path = f"/sheet?table={made['table']}"
    page = party.open(made, 1).page
    page.goto(path)
    expect(page.locator(".ending")).to_have_text(["6", "6"])
    expect(party.person(path).page.get_by_role("status")).to_contain_text("no link to that table")
