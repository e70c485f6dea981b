"""`storm_machine.py GOAL [exact]`: the most successes in Fight the Machine, by a Storm model that
is tuned by hand for this one game and aim.

Fewer points never hurt, so an option is dropped beside one that succeeds as often for no more of
either colour. Rolls that then offer the same are one, which leaves 19 choices a position.
"""

import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import stormpy
from stormpy.datastructures import BitVector, SparseMatrixBuilder
from stormpy.environments import MinMaxMethod
from stormpy.models import SparseMdp, SparseModelComponents, SparseRewardModel, StateLabeling


def menu(faces):
    """The options worth taking from two red and two blue dice: red and blue points, and success."""
    options = set()
    for one, other in combinations(range(4), 2):
        lead = faces[one] - faces[other]
        points = (2, 0) if other < 2 else (0, 2) if one > 1 else (int(lead >= 0), int(lead <= 0))
        options.add((*points, int(faces[one] + faces[other] > 7)))
    return tuple(
        (red, blue, won)
        for red, blue, won in sorted(options)
        if sum(r <= red and b <= blue and w >= won for r, b, w in options) == 1
    )


def most_successes(goal, exact):
    menus = Counter(map(menu, product(range(1, 7), repeat=4)))

    # A position is followed by its choices. Those past the goal are one final state.
    width, size = 1 + len(menus), goal * goal
    reds, blues = np.divmod(np.arange(size), goal)
    own, end = np.arange(size) * width, size * width

    def after(red, blue):
        is_over = (reds + red >= goal) | (blues + blue >= goal)
        return np.where(is_over, end, own + (red * goal + blue) * width)

    options = [option for one in menus for option in one]
    targets, ways = [own + n for n in range(1, width)], list(menus.values())
    columns = np.stack(targets + [after(red, blue) for red, blue, _ in options], axis=1)
    height = 1 + len(options)
    rows = np.arange(size)[:, None] * height + [*[0] * len(ways), *range(1, height)]
    starts = np.arange(size)[:, None] * height + np.cumsum([0, 1, *map(len, menus)][:-1])

    kind = stormpy.Rational if exact else float

    def numbers(counts):
        return [kind(f"{count}/1296") if exact else count / 1296 for count in counts]

    entries = numbers([*ways, *[1296] * len(options)]) * size + numbers([1296])
    gains = numbers([0, *(1296 * won for *_, won in options)]) * size + numbers([0])
    builder = SparseMatrixBuilder[kind](
        entries=len(entries), force_dimensions=False, has_custom_row_grouping=True
    )
    last = size * height
    builder.add_next_values(
        np.append(rows, last).tolist(),
        np.append(columns, end).tolist(),
        entries,
        np.append(starts, last).tolist(),
    )
    labels = StateLabeling(end + 1)
    for label, state in (("init", 0), ("over", end)):
        labels.add_label(label)
        labels.set_states(label, BitVector(end + 1, [state]))
    rewards = {"": SparseRewardModel[kind](None, gains)}
    model = SparseMdp[kind](SparseModelComponents[kind](builder.build(), labels, rewards))
    environment = stormpy.environments.exact() if exact else stormpy.Environment()
    environment.solver().min_max().method = MinMaxMethod.TOPOLOGICAL
    query = stormpy.parse_property('Rmax=? [F "over"]')
    result = stormpy.model_checking(model, query, only_initial_states=True, environment=environment)
    return Fraction(str(result.get_value(0))) if exact else result.get_value(0)


if __name__ == "__main__":
    print(most_successes(int(sys.argv[1]), sys.argv[2:] == ["exact"]))
