"""The numbers, weights and dice that people write beside a table's rows."""

import re
from fractions import Fraction
from typing import NamedTuple

from splitdice.dice.notation.grammar import dice_within
from splitdice.text import folded

_DASH = r"[-\u2010-\u2015\u2212]"
_NUMBER = r"\d{1,9}(?:\.0+(?!\d))?"
_SPAN = rf"""
      (?:<=|≤)\ ?(?P<most>{_NUMBER}) | (?:>=|≥)\ ?(?P<least>{_NUMBER})
    | (?P<low>-?{_NUMBER})
      (?: (?:\ ?(?:{_DASH}{{1,2}}|\.\.|~)\ ?|\ to\ )(?P<high>-?{_NUMBER})(?=\W|$|(?-i:[A-Z][a-z]))
        | (?P<up>\+|\ or\ (?:more|higher|above|over))
        | (?P<down>{_DASH}(?=\s|$)|\ or\ (?:less|lower|below|under|fewer)) )?"""
_CELL = re.compile(rf"""[="'(\[]*(?:{_SPAN})["')\].:]*""", re.VERBOSE | re.IGNORECASE)
_LEADING = re.compile(
    rf"[(\[]?(?:{_SPAN})"
    rf"(?:(?P<mark>[)\]]?[.:)\]](?!\d)|\s+(?:{_DASH}|[:=])(?=\s))\s*|\s+|$|(?=(?-i:[A-Z][a-z])))",
    re.VERBOSE | re.IGNORECASE,
)
NO_REPEATS = re.compile(r"(?i)[,;]? ?\b(?:no|without) (?:repeats|replacement)\b")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"\d\d?[-. ]+{_MONTH}\b.*|{_MONTH}[-. ]\d+|\d+[-/.]\d\d?[-/.]\d+\b.*")


class Span(NamedTuple):
    """An end that is None is open."""

    low: int | None
    high: int | None

    @property
    def first(self) -> int:
        return self.low if self.low is not None else self.high or 0

    def after(self, last: int) -> "Span":
        """Dice mark their highest face 0, 00 or 000."""
        top = 10 ** len(str(max(last, self.low or 0)))
        if self.high != 0 or (self.low or last) <= 0:
            return self
        return Span(self.low or top, top)


def cell_span(cell: str) -> Span | None:
    """
    >>> [tuple(cell_span(cell)) for cell in ("01-90", "7.", "12+", "3 or less")]
    [(1, 90), (7, 7), (12, None), (None, 3)]
    """
    found = _CELL.fullmatch(cell)
    return _span(found) if found else None


def leading_span(line: str) -> tuple[Span, bool, str] | None:
    """The range that a line starts with, whether a mark sets it apart, and the rest."""
    found = _LEADING.match(line)
    return (_span(found), bool(found["mark"]), line[found.end() :]) if found else None


def _span(found: re.Match[str]) -> Span:
    low, high, most, least = (
        int(found[end].partition(".")[0]) if found[end] else None
        for end in ("low", "high", "most", "least")
    )
    if low is None:
        return Span(least, most)
    if found["up"] or found["down"]:
        return Span(low, None) if found["up"] else Span(None, low)
    return Span(low, low if high is None else high)


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(folded(cell)))


def weight_in(cell: str) -> Fraction | None:
    """A comma before three digits may be of thousands or of a fraction, so it is no weight."""
    number = r"\d{1,99}(?:,(?!\d{3}\b)\d{1,99})?|\d{0,99}\.\d{1,99}"
    found = re.fullmatch(rf"x?((?:{number})(?:e[-+]?\d\d?)?) ?[%x]?", folded(cell))
    return Fraction(found[1].replace(",", ".")) if found else None


def dice_in(heading: str) -> tuple[str, str]:
    """The dice that a heading names, and the rest of it.

    >>> dice_in("Weather on the moor (d100)"), dice_in("Roll 2d6: Who is there")
    (('d100', 'Weather on the moor'), ('2d6', 'Who is there'))
    """
    heading = NO_REPEATS.sub("", heading).replace("()", "")
    for start, stop, formula in dice_within(heading):
        before = re.sub(r"(?i)[(\[]?\s*(?:\broll(?: an?)?)?\s*$", "", heading[:start])
        after = re.sub(r"(?i)^\s*(?:roll\b)?[)\]]?", "", heading[stop:])
        return formula.text, f"{before} {after}".strip(" :,-\u2013\u2014")
    if sides := re.search(r"(?i)\b1?d\d{4,9}\b", heading):
        return sides[0], heading.replace(sides[0], "").strip(" :,()")
    return "", heading.strip(" :")
