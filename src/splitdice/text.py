"""People's text: checked on the way in, kept harmless on the way out, and put into sentences."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from splitdice.errors import LimitError, UnreadableError

if TYPE_CHECKING:
    from fractions import Fraction

_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff"
# Overrides and isolates reorder whatever follows them on the line, our own words included.
_UNPRINTABLE = f"[{_CONTROLS}\u202a-\u202e\u2066-\u2069]"
# Fillers and selectors that draw nothing, though Unicode does not class them as formatting.
_BLANK = "[\u034f\u115f\u1160\u17b4\u17b5\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]"
_LOOK_ALIKES = str.maketrans("‘’ʼ`“”\u2010\u2013\u2014\u2212", "''''\"\"----")


def checked(text: str, what: str, limit: int, *, lines: bool = False) -> str:
    """`text` without stray spacing, or a refusal that calls it `what`."""
    text = text.replace("\r\n", "\n").strip()
    if not text.isprintable() and (control := re.search(f"[{_CONTROLS}]", text)):
        code = ord(control[0])
        if code >= 0xD800:
            raise UnreadableError(f"{what} is not valid Unicode. Send it as UTF-8.")
        raise UnreadableError(f"{what} holds the control character U+{code:04X}. Remove it.")
    if not lines:
        text = " ".join(text.split())
    if len(text) > limit:
        raise LimitError(f"{what} has {len(text):,} characters, and the limit is {limit:,}.")
    return text


def printable(text: str) -> str:
    r"""`text` with anything that would steer a terminal spelled out.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def folded(text: str) -> str:
    """The form in which two spellings of one word compare equal."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def as_seen(name: str) -> str:
    r"""The form in which two names that look alike compare equal.

    >>> as_seen("D\u2019Arcy") == as_seen("d'ar\u200bcy"), as_seen("\u200b")
    (True, '')
    """
    if name.isascii():
        return folded(name.translate(_LOOK_ALIKES))
    visible = (mark for mark in folded(name) if unicodedata.category(mark) != "Cf")
    return folded(re.sub(_BLANK, "", "".join(visible)).translate(_LOOK_ALIKES))


def quoted(text: object) -> str:
    """A value as an error message shows it: in quotes, and short."""
    shown = printable(str(text))
    return f'"{shown[:57]}..."' if len(shown) > 60 else f'"{shown}"'


def listed(items: Iterable[object], joiner: str = "and") -> str:
    """
    >>> listed(["a", "b", "c"], "or")
    'a, b or c'
    """
    *others, last = [str(item) for item in items] or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def counted(count: int, one: str, many: str = "") -> str:
    """
    >>> counted(1, "die", "dice"), counted(2, "hit")
    ('1 die', '2 hits')
    """
    return f"{count} {one if count == 1 else many or one + 's'}"


def percent(chance: "float | Fraction", places: int = 2) -> str:
    """A chance as people read it. Only the impossible is 0%, and only the certain 100%.

    >>> percent(119 / 144), percent(0), percent(1e-9), percent(1 - 1e-9)
    ('82.64%', '0%', '<0.01%', '>99.99%')
    """
    if chance <= 0 or chance >= 1:
        return "0%" if chance <= 0 else "100%"
    step, shown = 10.0**-places, round(100 * float(chance), places)
    if shown < step:
        return f"<{step:.{places}f}%"
    return f">{100 - step:.{places}f}%" if shown >= 100 else f"{shown:.{places}f}%"


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` most looks like, if any is close."""
    from difflib import get_close_matches

    spellings = {folded(name): name for name in known}
    close = get_close_matches(folded(word)[:100], spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def unknown(kind: str, word: str, known: Iterable[str]) -> str:
    """The message for a word that is none of those `known`.

    >>> unknown("track", "crwn", ["crown", "hearth"])
    'There is no track "crwn". Did you mean "crown"?'
    """
    names = list(known)
    if close := nearest(word, names):
        hint = f"Did you mean {quoted(close)}?"
    else:
        hint = f"Use {listed(names, 'or')}." if names else "There are none to choose from."
    return f"There is no {kind} {quoted(word)}. {hint}"


def whole_number(text: str) -> int | None:
    """The integer that `text` spells, or None."""
    number = folded(text).replace("\u2212", "-")
    digits = number[number.startswith(("+", "-")) :]
    return int(number) if digits.isascii() and digits.isdigit() and len(digits) <= 18 else None
