"""One question asked over many values of settings, inputs or tracks, and under many strategies."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple, TypeAlias, overload

from splitdice.analysis import budgets
from splitdice.analysis.progress import report, watched
from splitdice.analysis.roll.strategies import parse_strategy, split_list
from splitdice.errors import LimitError, NotFoundError, UnreadableError
from splitdice.games.catalogue import rules_from
from splitdice.results import Result, plain_data
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.rules import Rules
from splitdice.text import listed, quoted, unknown, whole_number

Value: TypeAlias = int | str
Cell: TypeAlias = Value | Fraction | float | None
Row: TypeAlias = dict[str, Any]

_RANGE = re.compile(r"(.+?)\s*(?:\.\.\.?|…)\s*(.+?)(?:\s*:\s*(.+))?")
_KEYWORDS = {"input": "inputs", "track": "start"}
_OPTIONS = ("pool", "keep", "move", "divider", "reroll")


class _Axis(NamedTuple):
    label: str
    kind: str
    """`setting`, `input`, `track`, or `option` for a keyword of the question."""
    name: str
    values: tuple[Value, ...]


@dataclass(frozen=True, kw_only=True)
class Sweep(Result, Sequence[Row]):
    """A sequence of rows, each a dictionary with floats. `pandas.DataFrame` takes it as it is."""

    over: tuple[str, ...]
    """The columns that say which point a row is."""
    columns: tuple[str, ...]
    """Those, then the answers, and last `note` if any point was past a budget."""
    chances: tuple[str, ...]
    """The columns that hold chances."""
    cells: tuple[tuple[Cell, ...], ...]
    """The rows, with any fractions left exact."""
    results: tuple[Result | None, ...] = field(repr=False)
    """The whole answer at each point, or None where it was past a budget."""
    _rules: Rules = field(repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.cells)

    @overload
    def __getitem__(self, place: int) -> Row: ...
    @overload
    def __getitem__(self, place: slice) -> list[Row]: ...
    def __getitem__(self, place: int | slice) -> Row | list[Row]:
        if isinstance(place, slice):
            return list(self)[place]
        return dict(zip(self.columns, plain_data(self.cells[place]), strict=True))

    def to_dict(self) -> dict[str, Any]:
        """Each column's values."""
        return {name: plain_data([r[n] for r in self.cells]) for n, name in enumerate(self.columns)}


def run_sweep(
    answer: Callable[..., Result],
    rules: Rules,
    over: Mapping[str, Iterable[Value] | Value],
    strategies: Sequence[str],
    keywords: Mapping[str, Any],
) -> Sweep:
    """`answer(rules, **keywords)` at every point. The last of `over` changes fastest."""
    axes = [_axis(rules, name, values) for name, values in over.items()]
    if len(strategies) > 1:
        texts = tuple(str(parse_strategy(text, rules.moves)) for text in strategies)
        axes.append(_Axis("strategy", "option", "strategy", texts))
    elif strategies:
        keywords = {**keywords, "strategy": strategies[0]}
    _check(axes, keywords)

    @cache
    def with_settings(*settings: tuple[str, Value]) -> Rules:
        changed = rules.changed_settings | dict(settings)
        return rules_from(rules.source, rules.id, changed) if settings else rules

    # A value that the rules refuse is met here, before any long work.
    for axis in axes:
        for value in axis.values[:1] + axis.values[-1:] if axis.kind == "setting" else ():
            with_settings((axis.name, value))
    points = list(product(*(axis.values for axis in axes)))
    found: list[Result | LimitError] = []
    for point in points:
        report(len(found), len(points))
        at = list(zip(axes, point, strict=True))
        changed = with_settings(*((axis.name, n) for axis, n in at if axis.kind == "setting"))
        try:
            with watched(None):
                found.append(answer(changed, **_keywords_at(at, keywords)))
        except LimitError as refusal:
            found.append(refusal)
    return _tabled(rules, axes, points, found)


def read_values(text: str) -> Iterator[Value]:
    """
    >>> list(read_values("-1..1, 10..30:10, 4d6kh3"))
    [-1, 0, 1, 10, 20, 30, '4d6kh3']
    """
    for part in split_list(text):
        if not (found := _RANGE.fullmatch(part)):
            number = whole_number(part)
            yield part if number is None else number
            continue
        first, last, step = (whole_number(one or "1") for one in found.groups())
        if first is None or last is None or step is None or step < 1:
            raise UnreadableError(
                f"{quoted(part)} is not a range. Write whole numbers, as in 6..14, or 10..100:10 "
                "for steps of 10."
            )
        yield from range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def _axis(rules: Rules, written: str, values: Iterable[Value] | Value) -> _Axis:
    names = {
        "setting": list(rules.settings),
        "input": [one.name for move in rules.moves.values() for one in move.inputs],
        "track": list(rules.tracks),
        "option": list(_OPTIONS),
    }
    meant = {
        kind: name
        for kind, own in names.items()
        for name in own
        if schema_key(written) in (schema_key(name), schema_key(f"{kind}.{name}"))
    }
    if not meant:
        every = dict.fromkeys(name for own in names.values() for name in own)
        raise NotFoundError(unknown("setting, input or track", written, every))
    if "setting" in meant and "input" in meant:
        full = (f"{kind}.{name}" for kind, name in meant.items())
        raise UnreadableError(f"{quoted(written)} is ambiguous. Write {listed(full, 'or')}.")
    kind, name = next(iter(meant.items()))
    if isinstance(values, str):
        every_choice = kind == "setting" and not values and rules.settings[name].choices
        values = every_choice or read_values(values)
    elif not isinstance(values, Iterable):
        values = [values]
    given = [_plain(one) for one in islice(values, budgets.SWEEP_POINTS + 1)]
    if not given:
        raise UnreadableError(f"Say which values {name} takes, as in {name}=6..14 or {name}=2,4,8.")
    if name == "keep" and kind == "option" and not all(isinstance(n, int) for n in given):
        raise UnreadableError("A keep is a whole number, as in keep=1..3.")
    if kind == "option" and name != "keep":
        given = [str(one) for one in given]
    label = f"{kind}.{name}" if "." in written and "." not in name else name
    return _Axis(label, kind, name, tuple(dict.fromkeys(given)))


def _plain(value: Any) -> Value:
    """NumPy's whole numbers are Python's."""
    return int(value) if hasattr(value, "__index__") else str(value)


def _check(axes: list[_Axis], keywords: Mapping[str, Any]) -> None:
    if not axes:
        raise UnreadableError("There is nothing to sweep. Name a setting, or give two strategies.")
    if prod(len(axis.values) for axis in axes) > budgets.SWEEP_POINTS:
        raise budgets.TooBigError(
            f"A sweep has at most {budgets.SWEEP_POINTS:,} points. Take longer steps, as in "
            "goal=10..1000:10, or sweep fewer things."
        )
    swept = [(axis.kind, axis.name) for axis in axes]
    for kind, name in swept:
        given = map(schema_key, keywords.get(_KEYWORDS.get(kind, "")) or ())
        is_set = keywords.get(name) is not None if kind == "option" else schema_key(name) in given
        if is_set or swept.count((kind, name)) > 1:
            raise UnreadableError(f"{quoted(name)} is given twice. Remove one.")


def _keywords_at(at: list[tuple[_Axis, Value]], keywords: Mapping[str, Any]) -> dict[str, Any]:
    found = dict(keywords)
    for axis, value in at:
        if axis.kind == "option":
            found[axis.name] = value
        elif keyword := _KEYWORDS.get(axis.kind):
            found[keyword] = {**(found.get(keyword) or {}), axis.name: value}
    return found


def _tabled(
    rules: Rules,
    axes: list[_Axis],
    points: list[tuple[Value, ...]],
    found: list[Result | LimitError],
) -> Sweep:
    results = tuple(one if isinstance(one, Result) else None for one in found)
    refusals = [one for one in found if isinstance(one, LimitError)]
    if len(refusals) == len(found):
        raise refusals[0]
    headlines = [{h.name: h for h in one._headlines()} if one else {} for one in results]
    is_chance = {name: one.is_chance for own in headlines for name, one in own.items()}
    over = tuple(axis.label for axis in axes)
    names = {name: f"{name} (answer)" if name in over else name for name in is_chance}
    cells = []
    for point, own, one in zip(points, headlines, found, strict=True):
        # An ending or a band that one point lacks is one that it never reaches.
        answers = (
            own[n].value if n in own else 0.0 if own and is_chance[n] else None for n in names
        )
        note = [str(one) if isinstance(one, LimitError) else None] if refusals else []
        cells.append((*point, *answers, *note))
    return Sweep(
        over=over,
        columns=(*over, *names.values(), *(["note"] if refusals else [])),
        chances=tuple(label for name, label in names.items() if is_chance[name]),
        cells=tuple(cells),
        results=results,
        _rules=rules,
    )
