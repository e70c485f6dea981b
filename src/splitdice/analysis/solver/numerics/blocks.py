"""A layer's equations in floats, where states lead round only within small blocks."""

import numpy as np

from splitdice.analysis.solver.arithmetic import Numbers
from splitdice.analysis.solver.numerics.sparse import ImpreciseError
from splitdice.analysis.solver.states.axes import Indices


class Blocks:
    """A block is a run of `width` state numbers, any of which may be missing from `states`. All
    of them are inverted in one call."""

    def __init__(self, targets: Indices, chances: Numbers, states: Indices, width: int) -> None:
        runs, offsets = np.divmod(states, width)
        starts = runs[1:] != runs[:-1]
        count, places = 1 + int(np.count_nonzero(starts)), np.arange(len(states))
        if len(states) < count * width:
            places = np.concatenate([[0], starts.cumsum()]) * width + offsets
        # Each row of a block's matrix has one more column, for all that leaves the block.
        cells = places * (width + 1) + np.concatenate([offsets, [width]]).take(targets)
        flows = np.bincount(cells.ravel(), chances.ravel(), count * width * (width + 1))
        diagonal, rows = flows.reshape(count, -1)[:, :: width + 2], flows.reshape(-1, width + 1)
        # Summing the ways out, not taking the way back from 1, keeps a rare exit accurate.
        diagonal[:] = 0
        leaving = rows @ np.ones(width + 1)
        diagonal[:] = -1
        diagonal.flat[places] = -leaving[places]
        matrices = -rows.reshape(count, width, -1)[:, :, :width]
        try:
            # Transposed, no row is swapped, so the smallest chances keep their digits.
            self._transposed = np.linalg.inv(matrices.transpose(0, 2, 1))
        except np.linalg.LinAlgError as singular:
            raise ImpreciseError from singular
        self._places = places

    def values(self, gains: Numbers) -> Numbers:
        found: Numbers = np.einsum("bij,bi->bj", self._transposed, self._spread(gains))
        return found.ravel()[self._places]

    def visits(self, arrivals: Numbers) -> Numbers:
        found: Numbers = np.einsum("bij,bj->bi", self._transposed, self._spread(arrivals))
        return found.ravel()[self._places]

    def _spread(self, numbers: Numbers) -> Numbers:
        spread = np.zeros(self._transposed.shape[:2])
        spread.ravel()[self._places] = numbers
        return spread
