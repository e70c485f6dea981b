import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from splitdice.errors import UnreadableError
from splitdice.reports.document import Grid, Heading, Items, Paragraph, markdown
from splitdice.reports.journal import journal_markdown, time_zone
from splitdice.table.log import Join, Note
from splitdice.table.story import Story
from tests.playing import Play

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


@given(st.text("ab1 .)-+=#*_`~|<>[]()!&;:\\$é語", min_size=1).map(str.strip).filter(bool))
def test_text_in_any_block_renders_as_itself(text):
    blocks = [Heading(text), Paragraph(text), Items((text,)), Grid(("c",), ((text,),))]
    html = render(markdown(blocks))
    for tag in ("h2", "p", "li", "td"):
        inner = html.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
        assert "<" not in inner
        assert unescape(inner) == text


def test_names_stay_text_and_notes_keep_their_markdown():
    play = Play("classic", "<img src=x> | *語*")
    play.table.submit(Note(seat=1, text="one\n*two*\n\n- [x](https://example.org)\n```"))
    html = render(journal_markdown(play.story))
    assert "<td>&lt;img src=x&gt; | *語*</td>" in html
    assert "one<br />\n<em>two</em>" in html
    assert '<li><a href="https://example.org">x</a></li>' in html
    assert "<h2>Where things stand</h2>" in html


PIECES = ["<b>", "<", "b>", "![a]", "!", "[a]", "(", ")", "x:y", ": ", "\\", "`", "```", "\n", " "]


@given(st.lists(st.sampled_from([*PIECES, "(http://x)", "<x:y>", "<1@b.c>"]), max_size=9))
def test_no_note_brings_html_an_image_or_a_strange_link(pieces):
    play = Play("classic", "Ann")
    play.table.submit(Note(seat=1, text="".join(pieces).strip() or "."))
    html = render(journal_markdown(play.story))
    assert not re.search(r"<b>|<img|href=\"(?!http://x|mailto:)", html)
    assert "<h2>Where things stand</h2>" in html


@pytest.mark.parametrize(
    ("zone", "day"),
    [("UTC", "2030-01-02"), ("America/Lima", "2030-01-01"), ("-02:00", "2030-01-01")],
)
def test_days_are_the_readers_own(zone, day):
    story = Story(
        Play("classic", "Ann").story.header, [Join(name="Ann", at="2030-01-02T01:00:00Z")]
    )
    assert f"## {day}\n" in journal_markdown(story, zone=time_zone(zone))


@pytest.mark.parametrize("zone", ["Mars/Base", "", "../x", "+99:00", "Europe", "a\0"])
def test_an_unknown_zone_is_refused(zone):
    with pytest.raises(UnreadableError, match="Europe/Paris"):
        time_zone(zone)
