"""What can and cannot happen, whatever the odds. `targets` have a row for each way on."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.solver.states.axes import Mask
from splitdice.analysis.solver.states.choices import Choices

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def graph(targets: NDArray[Any], nodes: int, usable: Mask | None = None) -> "csr_array[np.float64]":
    """The ways on as a sparse matrix over `nodes` states and endings."""
    from scipy.sparse import csr_array

    usable = np.ones(targets.shape, bool) if usable is None else usable
    starts = np.zeros(nodes + 1, np.int32)
    starts[1 : targets.shape[1] + 1] = usable.sum(axis=0)
    columns = targets.T[usable.T].astype(np.int32)
    edges = (np.ones(len(columns)), columns, starts.cumsum(dtype=np.int32))
    matrix = csr_array(edges, shape=(nodes, nodes))
    matrix.sum_duplicates()
    return matrix


def reachable(targets: NDArray[Any], nodes: int, start: int) -> Mask:
    from scipy.sparse.csgraph import breadth_first_order

    found = np.zeros(nodes, bool)
    found[breadth_first_order(graph(targets, nodes), start, return_predecessors=False)] = True
    return found


def distances(targets: NDArray[Any], goal: Mask, usable: Mask | None = None) -> NDArray[np.float64]:
    """The fewest rolls from each state to `goal`, or infinity."""
    from scipy.sparse.csgraph import dijkstra

    if not goal.any():
        return np.full(len(goal), np.inf)
    backward = graph(targets, len(goal), usable).T
    return np.asarray(dijkstra(backward, indices=goal.nonzero()[0], min_only=True, unweighted=True))


def components(targets: NDArray[Any], nodes: int, usable: Mask) -> NDArray[np.int32]:
    """A label for each state, the same for states that can lead to one another."""
    from scipy.sparse.csgraph import connected_components

    return connected_components(graph(targets, nodes, usable), connection="strong")[1]


def closed(targets: NDArray[Any], usable: Mask) -> Mask:
    """The states in loops that no usable way leaves. A target past the last state is outside."""
    size = targets.shape[1]
    labels = components(targets, size + 1, usable)
    leaves = ((labels[targets] != labels[:size]) & usable).any(axis=0)
    leaky = np.zeros(size + 1, bool)
    leaky[labels[:size][leaves]] = True
    return ~leaky[labels[:size]]


def keepable(choices: Choices, within: Mask, usable: Mask | None = None) -> Mask:
    """The states from which a player can stay `within` for ever, whatever the dice show."""
    targets = choices.targets
    usable = np.ones(targets.shape, bool) if usable is None else usable
    backward = graph(targets, len(within), usable).T.tocsr()
    held = within.copy()
    suspects = held[: targets.shape[1]].nonzero()[0]
    while len(suspects):
        lost = suspects[~choices.safe(held[targets[:, suspects]] & usable[:, suspects], suspects)]
        held[lost] = False
        first, counts = backward.indptr[lost], backward.indptr[lost + 1] - backward.indptr[lost]
        edges = np.arange(counts.sum()) + (first - counts.cumsum() + counts).repeat(counts)
        before = np.unique(backward.indices[edges])
        suspects = before[held[before]]
    return held


def staying(choices: Choices, within: Mask, usable: Mask | None = None) -> Mask:
    """The options that can come to a player who makes sure to stay `within` for one more roll."""
    fine = within[choices.targets] & within[: choices.grid.size]
    return choices.usable(fine if usable is None else fine & usable, choices.states)


def endless_options(choices: Choices) -> Mask:
    """The options that a player can be sure to take again and again: those in end components."""
    targets, size, nodes = choices.targets, choices.grid.size, choices.grid.nodes
    held, usable = np.arange(nodes) < size, np.ones(targets.shape, bool)
    while True:
        held = keepable(choices, held, usable)
        usable = staying(choices, held, usable)
        labels = components(targets, nodes, usable)
        looping = usable & (labels[targets] == labels[:size])
        if (looping == usable).all():
            return usable
        usable = looping


def sure_distances(choices: Choices, goal: Mask) -> NDArray[np.float64]:
    """`distances`, by way of only those states from which `goal` can be made certain."""
    held, usable = np.ones(len(goal), bool), None
    while True:
        found = distances(choices.targets, goal, usable)
        if (np.isfinite(found) == held).all():
            return found
        held = keepable(choices, np.isfinite(found))
        usable = staying(choices, held)
