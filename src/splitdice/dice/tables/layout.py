"""From rows as they are written to a table whose rows cover every total once."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm
from typing import NamedTuple, NoReturn

from splitdice.dice.notation.grammar import read_formula
from splitdice.dice.tables.table import (
    MOST_ROWS,
    NAME_LENGTH,
    ROW_LENGTH,
    RandomTable,
    Row,
    totals_of,
)
from splitdice.errors import LimitError, SplitdiceError, UnreadableError
from splitdice.text import checked, counted, quoted

_USUAL_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 30, 100, 1000)
_MOST_DICE = 10
_MOST_WEIGHT = 10**9


class Written(NamedTuple):
    """A row with a range, of which one end may be open, or else with a weight."""

    place: str
    text: str
    low: int | None = None
    high: int | None = None
    weight: Fraction | None = None
    template: str = ""

    def __str__(self) -> str:
        return f"{self.place} ({quoted(self.text)})" if self.text else self.place


@contextmanager
def within(place: str) -> Iterator[None]:
    """Have any refusal say where it arose."""
    try:
        yield
    except SplitdiceError as error:
        kind = LimitError if isinstance(error, LimitError) else UnreadableError
        raise kind(f"{place}: {error}") from None


def table_name(text: str) -> str:
    """Square brackets would end a call."""
    return checked(text.replace("[", "(").replace("]", ")"), "A table's name", NAME_LENGTH)


def laid_out(name: str, dice: str, written: Sequence[Written]) -> RandomTable:
    """Rows that have neither a range nor a weight are equally likely."""
    with within(f"In {quoted(name)}"):
        if not written:
            raise UnreadableError("There are no rows. Give it some, or remove it.")
        if len(written) > MOST_ROWS:
            raise LimitError(f"There are {len(written):,} rows, and the limit is {MOST_ROWS:,}.")
        if all(one.low is one.high is None for one in written):
            written, dice = _numbered(written, dice)
        ends = [end for one in written for end in (one.low, one.high) if end is not None]
        dice = dice or _dice_for(min(ends), max(ends), len(written))
        totals, dice = _totals(dice, min(ends), max(ends))
        rows = _covering(written, totals, dice or f"d{len(totals)}")
        return RandomTable(name=table_name(name), dice=dice, rows=rows)


def _numbered(written: Sequence[Written], dice: str) -> tuple[list[Written], str]:
    if dice and all(one.weight is None for one in written):
        totals, _ = _totals(dice, 11, 66)
        if len(totals) != len(written):
            raise UnreadableError(
                f"{dice} takes {len(totals):,} rows, and there are {len(written):,}. "
                "Number the rows, or leave the dice out."
            )
        return [one._replace(low=n, high=n) for one, n in zip(written, totals, strict=True)], dice
    weights = [Fraction(1) if one.weight is None else one.weight for one in written]
    for one, weight in zip(written, weights, strict=True):
        if weight <= 0:
            _refuse(one, "can never come up. Give it a weight above 0, or remove it.")
    scale = lcm(*(weight.denominator for weight in weights))
    tops = [0, *accumulate(int(weight * scale) for weight in weights)]
    if tops[-1] > _MOST_WEIGHT:
        raise LimitError(f"The weights need a die of more than {_MOST_WEIGHT:,} sides. Round them.")
    spans = zip(written, pairwise(tops), strict=True)
    return [one._replace(low=low + 1, high=high) for one, (low, high) in spans], f"d{tops[-1]}"


def _dice_for(low: int, high: int, rows: int) -> str:
    if (low, high) in ((11, 66), (111, 666)):
        return f"d{high}"
    count = high - low + 1
    if low in (0, 1) and (count in _USUAL_SIDES or count == rows):
        return f"d{count}"
    if 1 < low <= _MOST_DICE and high % low == 0 and high // low in _USUAL_SIDES[2:]:
        return f"{low}d{high // low}"
    raise UnreadableError(
        f"The rows run from {low} to {high}, which fits no usual dice. Add what is missing, or "
        f"name the dice on a line above them{f', as d{high}' if low == 1 else ''}. "
        "If the numbers are weights, give them the header Weight."
    )


def _totals(dice: str, low: int, high: int) -> tuple[Sequence[int], str]:
    """What dice can come to, and those dice unless they are one plain die."""
    plain = re.fullmatch(r"1?d(\d{1,10}|%)", dice.lower().replace(" ", ""))
    sides = plain and int(plain[1].replace("%", "100"))
    if sides and (sides not in (66, 666) or low == 1):
        first = 0 if (low, high) == (0, sides - 1) else 1
        return range(first, first + sides), ""
    formula = read_formula(dice)
    is_endless = any(term.exploding for term in formula.terms)
    if is_endless or formula.repeats > 1 or not 0 < formula.pool.size <= _MOST_DICE:
        raise LimitError(
            f"A table is rolled once, with 1 to {_MOST_DICE} dice that do not explode."
        )
    return totals_of(formula.text)[0], formula.text


def _covering(written: Sequence[Written], totals: Sequence[int], dice: str) -> tuple[Row, ...]:
    pairs = sorted(((_row(one, totals), one) for one in written), key=lambda pair: pair[0].low)
    covered = 0
    for (row, one), (last, before) in zip(pairs, [(None, None), *pairs], strict=False):
        if last and row.low <= last.high:
            _refuse(one, f"overlaps {before} at {row.low}. Give each number to one row.")
        if covered < len(totals) and totals[covered] < row.low:
            _refuse(one, f"leaves a gap before it: no row has {totals[covered]}. Add that.")
        if covered == len(totals) or totals[covered] > row.high:
            _refuse(one, f"cannot be rolled on {dice}. Remove it, or name other dice.")
        covered = bisect_right(totals, row.high)
    if left := len(totals) - covered:
        missing = f"{counted(left, 'number')} of {dice} from {totals[covered]} on"
        _refuse(pairs[-1][1], f"leaves a gap after it: no row has the {missing}. Add that.")
    return tuple(row for row, _ in pairs)


def _row(one: Written, totals: Sequence[int]) -> Row:
    low, high = (totals[0] if one.low is None else one.low), one.high
    high = max(totals[-1], low) if high is None else high
    if one.low is one.high is None:
        _refuse(one, "has no number, though other rows have. Give it one.")
    if one.low is not None and low > high:
        _refuse(one, f"runs backwards, from {low} to {high}. Put the lower number first.")
    if (one.low is not None and low < totals[0] <= high) or low <= totals[-1] < high:
        _refuse(one, f"runs past the dice, which give {totals[0]} to {totals[-1]}. Shorten it.")
    what = f"The text of {one.place}"
    text, template = (checked(text, what, ROW_LENGTH) for text in (one.text, one.template))
    if not text:
        _refuse(one, "has no result. Write one, such as Nothing.")
    return Row(min(low, high), high, text, "" if template == text else template)


def _refuse(one: Written, problem: str) -> NoReturn:
    raise UnreadableError(f"{one} {problem}")
