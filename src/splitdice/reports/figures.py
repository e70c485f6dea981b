"""Numbers as text: decimals, exact fractions of any length, and CSV."""

import io
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from splitdice.text import printable

Cell: TypeAlias = str | int | float | Fraction | None

_FORMULA_STARTS = ("=", "+", "-", "@")
_RARE = Fraction(1, 20_000)
_MOST_UNGATHERED = 21


def fraction_text(value: Fraction) -> str:
    """
    >>> fraction_text(Fraction(119, 144)), fraction_text(Fraction(1))
    ('119/144', '1')
    """
    # `str` refuses integers of more than 4,300 digits, and Decimal does not.
    top = f"{Decimal(value.numerator):f}"
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator):f}"


def decimal_text(value: float | Fraction, places: int = 2) -> str:
    """
    >>> decimal_text(Fraction(22, 7)), decimal_text(12345), decimal_text(Fraction(10**400))
    ('3.14', '12,345', '1.00e+400')
    """
    if not -(10**15) < value < 10**15:
        exact = Fraction(value)
        return f"{Decimal(exact.numerator) / Decimal(exact.denominator):.{places}e}"
    return (
        f"{value:,}" if isinstance(value, int) else f"{round(float(value), places) + 0:,.{places}f}"
    )


def without_tails(chances: Mapping[Any, Fraction]) -> dict[Any, Fraction]:
    """A long distribution of numbers, with each rare end gathered into one entry.

    >>> list(without_tails({n: Fraction(1, 2**n) for n in range(1, 30)}))[-2:]
    [14, 'over 14']
    """
    common = [value for value, chance in chances.items() if chance >= _RARE]
    if len(chances) <= _MOST_UNGATHERED or not common or isinstance(common[0], str):
        return dict(chances)
    low, high = common[0], common[-1]
    below = sum((chance for value, chance in chances.items() if value < low), Fraction(0))
    above = sum((chance for value, chance in chances.items() if value > high), Fraction(0))
    return {
        **({f"under {low}": below} if below else {}),
        **{value: chance for value, chance in chances.items() if low <= value <= high},
        **({f"over {high}": above} if above else {}),
    }


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.

    >>> print(csv_text([["=1+1", -2, Fraction(1, 3), None]]), end="")
    '=1+1,-2,1/3,
    """
    import csv

    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return sheet.getvalue()


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, Fraction):
        return fraction_text(cell)
    if isinstance(cell, str):
        text = printable(cell)
        return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
    return cell


def for_spreadsheets(text: str) -> bytes:
    """CSV as a file. Excel reads letters past ASCII rightly only after a byte order mark."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
