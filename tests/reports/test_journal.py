from html import unescape

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from splitdice.reports.document import Grid, Heading, Items, Paragraph, markdown
from splitdice.reports.journal import journal_markdown
from splitdice.table.log import Note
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


def test_names_and_narration_stay_text():
    play = Play("classic", "<img src=x> | *語*")
    play.table.submit(Note(seat=1, text="one\n# two\n\n[x](y)"))
    html = render(journal_markdown(play.story))
    assert "<td>&lt;img src=x&gt; | *語*</td>" in html
    assert "one<br># two<br><br>[x](y)" in html
