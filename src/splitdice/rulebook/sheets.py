"""The fields of a character's sheet, and what each may hold."""

from collections.abc import Iterator

from splitdice import limits
from splitdice.errors import IllegalMoveError, LimitError, SplitdiceError, UnreadableError
from splitdice.rulebook.moves import title_of
from splitdice.rulebook.schema import Entry, GameFile, SheetField, SheetValue
from splitdice.text import as_seen, checked, folded, listed, quoted, unknown, whole_number

_ALWAYS = {
    "description": SheetField("Description"),
    "notes": SheetField("Notes", secret=True),
}


def fields_of(file: GameFile) -> dict[str, SheetField]:
    """The fields that the rules declare, and those that every character has."""
    return file.sheet | {key: rule for key, rule in _ALWAYS.items() if key not in file.sheet}


def blank(rule: SheetField) -> SheetValue:
    if rule.type == "list":
        return ()
    if rule.type == "text":
        return "" if rule.default is None else str(rule.default)
    return _nearest_zero(rule) if rule.default is None else int(rule.default)


def checked_value(key: str, rule: SheetField, value: SheetValue) -> SheetValue:
    """`value` as the field holds it, or a refusal that names the field."""
    label = quoted(rule.label or title_of(key))
    if isinstance(value, tuple) != (rule.type == "list"):
        kinds = {"list": "a list of entries", "text": "text", "number": "a number"}
        raise UnreadableError(f"{label} holds {kinds[rule.type]}.")
    if not isinstance(value, tuple):
        if rule.type == "text":
            return checked(str(value), label, limits.NOTE_LENGTH, lines=True)
        return _in_range(label, rule, value)
    if len(value) > limits.LIST_LENGTH:
        raise LimitError(f"{label} can hold {limits.LIST_LENGTH} entries at most.")
    entries = tuple(checked_entry(label, rule, entry) for entry in value)
    if len({as_seen(entry.name) for entry in entries}) < len(entries):
        raise IllegalMoveError(f"{label} would hold one name twice. Rename one of them.")
    return entries


def checked_entry(label: str, rule: SheetField, entry: Entry) -> Entry:
    name = checked(entry.name, "An entry's name", limits.NAME_LENGTH)
    if not as_seen(name):
        raise UnreadableError(f"An entry of {label} needs a name.")
    if entry.ticked and not rule.tick:
        raise IllegalMoveError(f"The entries of {label} have no tick.")
    if not (rule.ranked or rule.ranks):
        if entry.rank is not None:
            raise IllegalMoveError(f"The entries of {label} have no rank.")
        return Entry(name, None, entry.ticked)
    usual = min(rule.ranks.values(), key=abs) if rule.ranks else _nearest_zero(rule)
    rank = read_rank(label, rule, usual if entry.rank is None else entry.rank)
    return Entry(name, rank, entry.ticked)


def read_rank(label: str, rule: SheetField, rank: int | str) -> int:
    """A rank, given by its number or its name."""
    if not rule.ranks:
        return _in_range(f"A rank in {label}", rule, rank)
    for name, number in rule.ranks.items():
        if folded(name) == folded(str(rank)) or number == whole_number(str(rank)):
            return number
    ranks = listed((f"{name} ({number:+})" for name, number in rule.ranks.items()), "or")
    raise IllegalMoveError(f"A rank in {label} is {ranks}, not {quoted(rank)}.")


def entry_text(rule: SheetField, entry: Entry) -> str:
    """
    >>> entry_text(SheetField(ranks={"Good": 2}), Entry("Pilot", 2))
    'Pilot (Good +2)'
    """
    named = next((name for name, number in rule.ranks.items() if number == entry.rank), "")
    rank = (
        "" if entry.rank is None else f" ({named} {entry.rank:+})" if named else f" {entry.rank:+}"
    )
    return entry.name + rank + (f", {rule.tick}" if entry.ticked else "")


def sheet_mistakes(file: GameFile) -> Iterator[tuple[str, str]]:
    if len(file.sheet) > limits.SHEET_FIELDS:
        yield (
            "sheet",
            f"There are {len(file.sheet)} fields, and the limit is {limits.SHEET_FIELDS}.",
        )
    for key, rule in file.sheet.items():
        has_numbers = rule.type == "number" or (
            rule.type == "list" and rule.ranked and not rule.ranks
        )
        misplaced = {
            "ranked": rule.ranked and rule.type != "list",
            "ranks": rule.ranks and rule.type != "list",
            "tick": rule.tick and rule.type != "list",
            "default": rule.default is not None and rule.type == "list",
            "min": rule.min is not None and not has_numbers,
            "max": rule.max is not None and not has_numbers,
        }
        for part in filter(misplaced.get, misplaced):
            yield f"sheet.{key}.{part}", f"This {rule.type} has no use for it. Set its type."
        if rule.min is not None and rule.max is not None and rule.min > rule.max:
            yield f"sheet.{key}.max", f"It must not be below min, which is {rule.min}. Raise it."
        if rule.default is not None:
            yield from _misfit(f"sheet.{key}.default", key, rule, rule.default)
    fields = fields_of(file)
    for name, values in file.ready.items():
        for key, value in values.items():
            if key not in fields:
                yield f"ready.{name}.{key}", unknown("field", key, fields)
            else:
                yield from _misfit(f"ready.{name}.{key}", key, fields[key], value)


def _misfit(place: str, key: str, rule: SheetField, value: SheetValue) -> Iterator[tuple[str, str]]:
    try:
        checked_value(key, rule, value)
    except SplitdiceError as error:
        yield place, str(error)


def _range(rule: SheetField) -> tuple[int, int]:
    low = -limits.NUMBER if rule.min is None else rule.min
    return low, limits.NUMBER if rule.max is None else rule.max


def _nearest_zero(rule: SheetField) -> int:
    low, high = _range(rule)
    return max(low, min(0, high))


def _in_range(label: str, rule: SheetField, value: int | str) -> int:
    number, (low, high) = whole_number(str(value)), _range(rule)
    if number is None or not low <= number <= high:
        raise IllegalMoveError(
            f"{label} is a whole number from {low:,} to {high:,}, not {quoted(value)}."
        )
    return number
