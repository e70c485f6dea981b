"""Questions about links among nodes. SciPy loads only for one that needs it."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.general.paths import Ints, runs
from splitdice.analysis.steps.mixing import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def links(tails: Ints, heads: Ints, size: int) -> "csr_array[Any]":
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(tails)), (tails, heads)), shape=(size, size))


def linked(matrix: "csr_array[Any]", tails: Ints) -> Ints:
    starts = matrix.indptr[tails]
    return matrix.indices[runs(starts, matrix.indptr[tails + 1] - starts)]


def loops(tails: Ints, heads: Ints, size: int) -> Ints:
    """A label for each node, which it shares with those that it leads to and back from."""
    from scipy.sparse.csgraph import connected_components

    return np.asarray(connected_components(links(tails, heads, size), True, "strong")[1])


def closed(tails: Ints, heads: Ints, labels: Ints) -> NDArray[np.bool_]:
    """The nodes in loops that no link leaves."""
    leaks, left = np.zeros(len(labels), bool), labels.take(tails)
    leaks[left[left != labels.take(heads)]] = True
    return ~leaks.take(labels)


def leading_to(tails: Ints, heads: Ints, goals: NDArray[np.bool_]) -> NDArray[np.bool_]:
    from scipy.sparse.csgraph import breadth_first_order

    size, (wanted,) = len(goals), goals.nonzero()
    back = links(np.append(heads, np.full(len(wanted), size)), np.append(tails, wanted), size + 1)
    found = np.zeros(size + 1, bool)
    found[breadth_first_order(back, size, return_predecessors=False)] = True
    return found[:size]


def factored(tails: Ints, heads: Ints, chances: Floats, leaving: NDArray[Any]) -> Any:
    """The factors of I - P. `leaving` is the chance of going anywhere but back to the same node,
    which keeps a rare exit accurate where taking that from 1 would not."""
    from scipy.sparse import csc_array
    from scipy.sparse.linalg import splu

    budgets.check_size(len(tails), budgets.FACTORED_WAYS, "transitions in one loop")
    onward, own = tails != heads, np.arange(len(leaving))
    cells = np.append(tails[onward], own), np.append(heads[onward], own)
    matrix = csc_array((np.append(-chances[onward], leaving), cells), shape=(len(own), len(own)))
    try:
        return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    except RuntimeError as singular:
        raise budgets.TooBigError(
            "These stories can last too long to be solved accurately. Shorten the tracks."
        ) from singular
