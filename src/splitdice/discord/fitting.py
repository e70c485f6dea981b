"""Discord's limits, and text made to fit them. Users' text stays text."""

import gzip
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

import discord

from splitdice.errors import LimitError
from splitdice.text import printable

MESSAGE = 2_000
MENU = 25
ROW = 5
MODAL = 5
TEXT_INPUT = 4_000
FILE_BYTES = 10 * 2**20
ANSWER_SECONDS = 3

_MARKUP = re.compile(r"[\\*_~`|<\[\]]|(?<![^\n ])[-#>]+(?= )")
_ADDRESS = re.compile(r"""(https?://(?:[^\s<>()`\\]|\([^\s<>()`\\]*\))+(?<![.,:;!?"'*\]]))""")
_LIST_NUMBER = re.compile(r"^( *[0-9]+)\. ", re.MULTILINE)


def plain(text: str) -> str:
    r"""A web address is left whole, between the brackets that tell Discord where it ends.

    >>> print(plain("*Ann* <@1> @everyone").replace("\u200b", "!"))
    \*Ann\* \<@1> @!everyone
    >>> print(plain("A_ (https://example.org/a_(b)_c)."))
    A\_ (<https://example.org/a_(b)_c>).
    """
    parts = _ADDRESS.split(printable(text))
    return "".join(f"<{part}>" if n % 2 else _escaped(part) for n, part in enumerate(parts))


def _escaped(text: str) -> str:
    escaped = _LIST_NUMBER.sub(r"\1\\. ", _MARKUP.sub(r"\\\g<0>", text))
    return re.sub("@(everyone|here)", "@\u200b\\1", escaped)


def width(text: str) -> int:
    """Its length at the most that Discord might count it, which is in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def clipped(text: str, most: int) -> str:
    if width(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"


def messages(lines: Iterable[str]) -> Iterator[str]:
    """All of the lines, in as few messages as will hold them."""
    held = ""
    for line in lines:
        while width(line) > MESSAGE:
            head = clipped(line, MESSAGE)[:-1]
            # Not inside a word, and never between a backslash and what it escapes.
            head = head[: head.rfind(" ") + 1] or head.rstrip("\\") or head[: MESSAGE // 4 * 2]
            yield from filter(None, (held, head))
            held, line = "", line[len(head) :]
        if held and width(held) + 1 + width(line) > MESSAGE:
            yield held
            held = ""
        held = f"{held}\n{line}" if held else line
    if held.strip():
        yield held


def one_message(text: str) -> tuple[str, list[discord.File]]:
    """As much of `text` as a message holds, with the whole of it as a file if that is not all."""
    if width(text) <= MESSAGE:
        return text, []
    return clipped(text, MESSAGE), [as_file(text, "all.md")]


def as_file(text: str, name: str) -> discord.File:
    data = text.encode()
    if len(data) > FILE_BYTES:
        data, name = gzip.compress(data), f"{name}.gz"
    if len(data) > FILE_BYTES:
        raise LimitError("That is more than Discord's 10 MiB. Use /link, and get it in a browser.")
    return discord.File(io.BytesIO(data), name)


def quiet() -> dict[str, Any]:
    """For every message: it mentions nobody, notifies nobody, and unfurls no link."""
    return {
        "allowed_mentions": discord.AllowedMentions.none(),
        "suppress_embeds": True,
        "silent": True,
    }
