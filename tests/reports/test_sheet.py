import re

import pytest

from splitdice.games.catalogue import load_rules, rules_from
from splitdice.reports.sheet import sheet_markup
from splitdice.reports.sheet_tracks import printed_tracks


def marks(game, **settings):
    return [
        {box.value: box.kind for box in track.boxes if box.kind}
        for track in printed_tracks(load_rules(game, settings))
    ]


def words(rules):
    return " ".join(re.sub("<[^>]*>", " ", sheet_markup(rules)).split())


def test_boxes_mark_starts_stages_events_and_endings():
    assert marks("mutant-angst", goal=4) == [{-4: "ending", 0: "start", 4: "ending"}]
    assert marks("horizon") == [{0: "start", 3: "stage", 6: "stage", 9: "stage", 12: "ending"}]
    assert marks("dice-pool")[0] == {0: "start", 10: "stage", 20: "stage"}


def test_a_track_too_long_for_boxes_is_a_running_total():
    assert marks("classic", goal=5000) == [{}, {}]
    assert "never above 5000" in words(load_rules("classic", {"goal": 5000}))


def test_the_ladder_has_both_columns_and_starts_where_the_tone_says():
    text = words(load_rules("stakes", {"tone": "horror"}))
    assert "8+ (42%) start 8 8− (72%) 7+ (58%) 7 7− (58%) start" in text
    assert "tone is horror" in text


def test_blue_dice_are_numerals_and_red_dice_dots():
    dice = re.findall(
        r'aria-label="(\w+) (\d)">(.*?)</svg>', sheet_markup(load_rules("classic")), re.S
    )
    assert {colour for colour, _, _ in dice} == {"red", "blue"}
    for colour, face, drawing in dice:
        expected = (int(face), False) if colour == "red" else (0, True)
        assert (drawing.count("<circle"), f">{face}</text>" in drawing) == expected


def test_peoples_text_stays_text():
    x = "'<q x=\"'"
    source = f"""format = 1
title = {x}
premise = "\\u202e<q"
forces = {{ red = {x}, blue = {x} }}
settings.{x} = {{ default = 1, help = {x} }}
tracks.{x} = {{ max = 3, at_max = {x}, stages = {{ at = [1], names = [{x}] }} }}
score.tie.{x} = 1
leans.tie = {x}
bands = [{{ name = {x}, text = {x} }}]
lookup.{x}.2 = {x}
endings.{x} = {x}
manual = {{ play = [{x}], credit = {x} }}
"""
    markup = sheet_markup(rules_from(source, "odd", {'<q x="': 2}))
    assert markup.count("&lt;q") >= 15
    assert "<q" not in markup
    assert "\u202e" not in markup


def test_the_command_writes_a_whole_page_and_replaces_nothing_unasked(run, tmp_path):
    path = tmp_path / "sheet.html"
    assert run("sheet", "classic", "--set", "goal=6", "-o", path).exit_code == 0
    page = path.read_text("utf-8")
    assert page.startswith("<!doctype html>")
    assert "At 6, the ending" in page
    assert not re.search(r"\b(src|href)=|url\(|@import", page)
    assert run("sheet", "horizon", "-o", path).exit_code == 2
    assert path.read_text("utf-8") == page


@pytest.mark.parametrize("name", ["sheet.pdf", "rules.toml"])
def test_the_command_will_not_write_html_under_a_misleading_name(run, tmp_path, name):
    result = run("sheet", "classic", "-o", tmp_path / name, "--force")
    assert (result.exit_code, (tmp_path / name).exists()) == (2, False)
    assert "A sheet is HTML" in result.stderr


def test_the_rules_in_brief_follow_the_settings():
    sheet = sheet_markup(load_rules("fight-the-machine", {"goal": 6}))
    assert "At 6 red the hunters" in sheet
    assert "At 10" not in sheet


def test_only_a_setting_is_filled_into_the_steps():
    source = """
        format = 1
        title = "Wager"
        settings = { pot = 3 }
        manual = { play = ["Stake $pot, or $5, but not $pots."] }
    """
    assert rules_from(source, "wager").manual.play == ("Stake 3, or $5, but not $pots.",)
