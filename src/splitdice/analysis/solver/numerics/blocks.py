"""A layer's equations in floats, where states lead round only within small blocks."""

import numpy as np

from splitdice.analysis.solver.arithmetic import Numbers
from splitdice.analysis.solver.numerics.sparse import ImpreciseError
from splitdice.analysis.solver.states.axes import Indices


class Blocks:
    """Where each way on falls in its block's matrix, which is the same for any chances.

    A block is a run of `width` state numbers, and any of them may be missing from `states`.
    """

    def __init__(self, targets: Indices, states: Indices, width: int) -> None:
        runs, offsets = np.divmod(states, width)
        starts = runs[1:] != runs[:-1]
        self.count, self.width = 1 + int(np.count_nonzero(starts)), width
        self.places: Indices | slice = slice(None)
        rows = np.arange(len(states))
        if len(states) < self.count * width:
            self.places = rows = np.concatenate([[0], starts.cumsum()]) * width + offsets
        # The column past a block's last takes all that leaves it.
        self._cells = (rows * (width + 1) + np.concatenate([offsets, [width]])[targets]).ravel()
        self._moving = (targets != np.arange(len(states))).astype(float)

    def __call__(self, chances: Numbers) -> "Inverses":
        count, width, moving = self.count, self.width, chances * self._moving
        flows = np.bincount(self._cells, moving.ravel(), count * width * (width + 1))
        # Summing the ways out, not taking the way back from 1, keeps a rare exit accurate.
        diagonal = np.ones(count * width)
        diagonal[self.places] = moving.sum(axis=0)
        flows.reshape(count, -1)[:, :: width + 2] = -diagonal.reshape(count, width)
        matrices = -flows.reshape(count, width, width + 1)[:, :, :width]
        try:
            # Transposed, no row is swapped, so the smallest chances keep their digits.
            return Inverses(np.linalg.inv(matrices.transpose(0, 2, 1)), self.places)
        except np.linalg.LinAlgError as singular:
            raise ImpreciseError from singular


class Inverses:
    def __init__(self, transposed: Numbers, places: Indices | slice) -> None:
        self._transposed, self._places = transposed, places

    def values(self, gains: Numbers) -> Numbers:
        return np.einsum("bij,bi->bj", self._transposed, self._spread(gains)).ravel()[self._places]

    def visits(self, arrivals: Numbers) -> Numbers:
        found = np.einsum("bij,bj->bi", self._transposed, self._spread(arrivals))
        return found.ravel()[self._places]

    def _spread(self, numbers: Numbers) -> Numbers:
        spread = np.zeros(self._transposed.shape[:2])
        spread.ravel()[self._places] = numbers
        return spread
