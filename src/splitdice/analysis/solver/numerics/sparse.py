"""A layer's equations in floats: factored where its band is narrow, iterated where it is wide."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.states.axes import Indices

_RESIDUAL = 1e-14


class ImpreciseError(ArithmeticError):
    """The numbers in use are too short for these equations."""


def float_equations(targets: Indices, chances: NDArray[Any]) -> "SparseLU | Iterated":
    size = targets.shape[1]
    wide = size * _bandwidth(targets, chances) ** 2 > budgets.ELIMINATION
    return Iterated(targets, chances) if wide else SparseLU(targets, chances)


class SparseLU:
    def __init__(self, targets: Indices, chances: NDArray[Any]) -> None:
        from scipy.sparse.linalg import splu

        narrow = _bandwidth(targets, chances) <= 32
        try:
            self._factors: Any = splu(
                _transposed(targets, chances),
                permc_spec="NATURAL" if narrow else "MMD_AT_PLUS_A",
                diag_pivot_thresh=0,
                panel_size=1 if narrow else None,
                options={"SymmetricMode": True},
            )
        except RuntimeError as singular:
            raise ImpreciseError from singular

    def values(self, gains: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(self._factors.solve(gains, "T"))

    def visits(self, arrivals: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(self._factors.solve(arrivals))


class Iterated:
    """Several two-way tracks make a band whose factors would not fit in memory."""

    def __init__(self, targets: Indices, chances: NDArray[Any]) -> None:
        self._transposed = _transposed(targets, chances)

    def values(self, gains: NDArray[Any]) -> NDArray[Any]:
        return _solved(self._transposed.T, gains)

    def visits(self, arrivals: NDArray[Any]) -> NDArray[Any]:
        return _solved(self._transposed, arrivals).clip(min=0)


def _solved(matrix: Any, wanted: NDArray[Any]) -> NDArray[Any]:
    """Correct the answer until its residual is down to rounding. Only that check is trusted."""
    from scipy.sparse.linalg import bicgstab, gcrotmk

    found, residual = np.zeros(len(wanted)), wanted
    # The first is much the quicker, but can break down where play drifts strongly one way.
    for method, most in [(bicgstab, 2_000)] * 2 + [(gcrotmk, 60)] * 2:
        size = np.abs(residual).max()
        if size <= _RESIDUAL * np.abs(found).max():
            return found
        with np.errstate(all="ignore"):
            step, _ = method(matrix, residual / size, rtol=1e-9, maxiter=most)
            trial = found + step * size
            left = wanted - matrix @ trial
        if np.abs(left).max() < size:
            found, residual = trial, left
    if np.abs(residual).max() > _RESIDUAL * np.abs(found).max():
        raise ImpreciseError
    return found


def _inside(targets: Indices, chances: NDArray[Any]) -> NDArray[np.bool_]:
    """The moves that lead to another state of the layer."""
    size = targets.shape[1]
    return np.asarray((targets != np.arange(size)) & (targets < size) & (chances > 0))


def _bandwidth(targets: Indices, chances: NDArray[Any]) -> int:
    distances = np.abs(targets - np.arange(targets.shape[1]))
    return int(distances[_inside(targets, chances)].max(initial=0))


def _transposed(targets: Indices, chances: NDArray[Any]) -> Any:
    from scipy.sparse import csc_array

    size = targets.shape[1]
    own = np.arange(size)
    # Summing the ways out, not taking the way back from 1, keeps a rare exit accurate.
    entries = np.vstack([(chances * (targets != own)).sum(axis=0), -chances]).T
    kept = np.vstack([np.ones(size, bool), _inside(targets, chances)]).T
    starts = np.concatenate([[0], kept.sum(axis=1).cumsum()])
    columns = np.vstack([own, targets]).T[kept]
    return csc_array((entries[kept], columns, starts), shape=(size, size))
