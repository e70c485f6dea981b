"""The kinds of number that a story is solved in."""

from dataclasses import dataclass
from fractions import Fraction
from math import isinf
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.errors import LimitError

Number: TypeAlias = float | Fraction
Numbers: TypeAlias = NDArray[Any]

_FLOAT_STAY = 4e6


@dataclass(frozen=True)
class Arithmetic:
    """A kind of number: float, Decimal or Fraction."""

    kind: type[Any]
    tolerance: Any
    """The relative difference that rounding can explain."""
    longest_stay: Any

    def zeros(self, shape: int | tuple[int, ...]) -> Numbers:
        return np.zeros(shape) if self.kind is float else np.full(shape, self.kind(0), object)

    def chances(self, weights: Numbers, denominators: Numbers) -> Numbers:
        if self.kind is float:
            return np.asarray(weights / denominators, float)
        return np.asarray(weights.astype(object) / self.cast(denominators), object)

    def cast(self, numbers: Numbers) -> Numbers:
        """Numbers of any kind in this one. Infinities stay as they are."""
        if self.kind is float:
            return np.asarray(numbers, float)
        return np.asarray(np.frompyfunc(self._one, 1, 1)(numbers.astype(object)), object)

    def _one(self, number: Any) -> Any:
        if isinstance(number, float) and isinf(number):
            return number
        top, bottom = number.as_integer_ratio()
        return self.kind(top) / bottom


FLOATS = Arithmetic(float, 1e-14, _FLOAT_STAY)
FRACTIONS = Arithmetic(Fraction, 0, None)


def plain(number: Any) -> Number:
    """A result as it is reported: a Fraction if it is exact, and otherwise a float."""
    if isinstance(number, Fraction):
        return number
    if isinf(float(number)):
        raise LimitError(
            f"The answer is about {number:.1e}, which is too large for a float. "
            "Shorten the tracks, or ask for --exact."
        )
    return float(number) + 0.0
