"""A note's Markdown as HTML. The writer's own HTML stays text, and no image is fetched."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKS = re.compile(r"[*_`\[#>~]|<\w+:|^\s*([-+]|[0-9]+[.)]) ", re.MULTILINE)


@lru_cache(maxsize=1024)
def as_html(text: str) -> str:
    """Nothing, for a note that is plain text.

    >>> as_html("a *b* <i>"), as_html("plain")
    ('<p>a <em>b</em> &lt;i&gt;</p>', '')
    """
    return str(_markdown().render(text)).strip() if _MARKS.search(text) else ""


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    # A line that defines a link would otherwise vanish from the note.
    return markdown.enable("strikethrough").disable(["image", "reference"])
