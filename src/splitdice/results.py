"""What every answer about a game has in common: plain data, and a table and charts in notebooks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Headline(NamedTuple):
    """One of the few numbers by which a sweep compares results."""

    name: str
    value: Fraction | float | None
    is_chance: bool = False


class Result:
    """A base for the dataclasses that answer a question."""

    _shown: ClassVar[Callable[..., Any]]
    """Reports lie above results, so the API package supplies this."""

    def to_dict(self) -> dict[str, Any]:
        """What its command's `--json` gives, with floats for fractions."""
        return dict(plain_data(self._document()))

    def _exact_dict(self) -> dict[str, Any]:
        return dict(plain_data(self._document(), exact=True))

    def _document(self) -> dict[str, Any]:
        return dict(_public_fields(self))

    def plot(self) -> "Figure":
        """The result's charts, as a Matplotlib figure that a notebook shows."""
        figure: Figure = Result._shown(self, as_figure=True)
        return figure

    def _headlines(self) -> list[Headline]:
        return []

    def _repr_html_(self) -> str:
        return str(Result._shown(self, as_figure=False))


def plain_data(value: Any, *, exact: bool = False) -> Any:
    """
    >>> plain_data({"chances": (Fraction(1, 4), Headline("mean", 2))})
    {'chances': [0.25, {'name': 'mean', 'value': 2, 'is_chance': False}]}
    """
    if is_dataclass(value):
        value = dict(_public_fields(value))
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: plain_data(item, exact=exact) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain_data(item, exact=exact) for item in value]
    if isinstance(value, Fraction) and not exact:
        try:
            return float(value)
        except OverflowError:
            return inf if value > 0 else -inf
    return value.tolist() if hasattr(value, "tolist") else value


def _public_fields(value: Any) -> Iterator[tuple[str, Any]]:
    return ((one.name, getattr(value, one.name)) for one in fields(value) if one.name[0] != "_")
