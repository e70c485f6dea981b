"""The solver's questions, put to Storm in the fastest way that we have found.

Storm is handed the collapsed menus and the table of where each move leads, both worked out
before its clock starts. It is timed on filling its sparse matrix in bulk and checking the model.
Of its methods, the topological one was the fastest that agrees with us to nine digits.
"""

from fractions import Fraction

import numpy as np
import stormpy
from stormpy.datastructures import BitVector, SparseMatrixBuilder
from stormpy.environments import EquationSolverType, MinMaxMethod
from stormpy.models import (
    SparseDtmc,
    SparseMdp,
    SparseModelComponents,
    SparseRewardModel,
    StateLabeling,
)

from splitdice.analysis.roll.strategy import parse_strategy
from splitdice.analysis.solver.arcs import strategy_moves
from splitdice.analysis.solver.choices import Choices
from splitdice.analysis.solver.grid import Grid
from splitdice.mechanics.tracking import start_values


def exact_arc(rules, strategy):
    """Work that finds each ending's chance and the mean length, in a Markov chain."""
    tracks, moves = strategy_moves(rules, parse_strategy(strategy))
    grid = Grid(rules, tracks, list(moves.weights), start_values(rules))
    targets, ends = grid.targets.T, np.arange(grid.size, grid.size + len(grid.endings))

    def work():
        kind = stormpy.Rational
        numbers = [_number(kind, chance) for chance in (*moves.chances().values(), 1)]
        order = targets.argsort(axis=1)
        matrix = _matrix(
            kind,
            rows=np.concatenate([np.arange(grid.size).repeat(len(grid.moves)), ends]),
            columns=np.concatenate([np.take_along_axis(targets, order, 1).ravel(), ends]),
            entries=np.array(numbers, object)[np.append(order, [-1] * len(ends))].tolist(),
        )
        labels = {f"end{n}": [end] for n, end in enumerate(ends.tolist())}
        rewards = SparseRewardModel[kind]([kind(1)] * grid.size + [kind(0)] * len(ends))
        model = SparseDtmc[kind](_components(kind, matrix, grid, rewards, ends, labels))
        environment = stormpy.environments.exact()
        environment.solver().set_linear_equation_solver_type(EquationSolverType.TOPOLOGICAL)
        chances = [_check(model, grid, f'P=? [F "{end}"]', environment) for end in list(labels)[1:]]
        endings = dict(zip(grid.endings, [1 - sum(chances), *chances], strict=True))
        return {**endings, "rolls": _check(model, grid, 'R=? [F "over"]', environment)}

    return work


def best(rules, aim, *, exact=False):
    """Work that finds the most successes or the fewest rolls, in a decision process.

    A position leads by chance to one state for each menu, which has an action for each option.
    """
    choices = Choices(rules, successes=aim == "successes")
    grid = Grid(rules, choices.tracks, choices.moves, start_values(rules))
    menus = [sorted(set(menu)) for menu in choices.menus.tolist()]
    options, size = np.concatenate(menus), grid.size
    targets, ends = grid.targets[choices.move_rows[options]].T, size + np.arange(len(grid.endings))
    chances = [Fraction(weight, choices.denominator) for weight in choices.weights.tolist()]
    query = f'R{"max" if aim == "successes" else "min"}=? [F "over"]'

    def work():
        kind = stormpy.Rational if exact else float
        zero, one, first = kind(0), kind(1), size + len(ends)
        actions = first + np.arange(targets.size)
        widths = np.tile([len(menu) for menu in menus], size)
        matrix = _matrix(
            kind,
            rows=np.concatenate([np.arange(size).repeat(len(menus)), ends, actions]),
            columns=np.concatenate([first + np.arange(len(widths)), ends, targets.ravel()]),
            entries=[_number(kind, p) for p in chances] * size + [one] * (len(ends) + targets.size),
            groups=[*range(first), *(first + widths.cumsum() - widths).tolist()],
        )
        gains = [one if success else zero for success in choices.successes[options]]
        each_roll = [one if aim == "shortest" else zero] * size + [zero] * len(ends)
        rewards = SparseRewardModel[kind](None, each_roll + gains * size)
        model = SparseMdp[kind](_components(kind, matrix, grid, rewards, ends, {}))
        environment = stormpy.environments.exact() if exact else stormpy.Environment()
        environment.solver().min_max().method = MinMaxMethod.TOPOLOGICAL
        return _check(model, grid, query, environment)

    return work


def _number(kind, fraction):
    return float(fraction) if kind is float else kind(str(fraction))


def _matrix(kind, rows, columns, entries, groups=()):
    builder = SparseMatrixBuilder[kind](
        entries=len(entries), force_dimensions=False, has_custom_row_grouping=bool(groups)
    )
    builder.add_next_values(rows.tolist(), columns.tolist(), entries, groups)
    return builder.build()


def _components(kind, matrix, grid, rewards, ends, labels):
    labeling = StateLabeling(matrix.nr_columns)
    for label, states in {"init": [grid.start], "over": ends.tolist(), **labels}.items():
        labeling.add_label(label)
        labeling.set_states(label, BitVector(matrix.nr_columns, states))
    return SparseModelComponents[kind](matrix, labeling, {"": rewards})


def _check(model, grid, query, environment):
    result = stormpy.model_checking(
        model, stormpy.parse_property(query), only_initial_states=True, environment=environment
    )
    value = result.get_value(grid.start)
    return value if isinstance(value, float) else Fraction(str(value))
