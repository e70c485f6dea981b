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

from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.solver.states.chains import Following
from splitdice.analysis.solver.states.choices import Choices, Choosing

_PRECISION = "1/100000000000"
"""The loosest with which its iteration reaches nine digits on a chance."""


def exact_arc(rules, strategy):
    """Work that finds each ending's chance and the mean length, in a Markov chain."""
    chain = Following(parse_playing(rules, strategy), {}).chain(0)
    grid = chain.grid
    targets, ends = grid.targets.T, np.arange(grid.size, grid.size + len(grid.endings))

    def work():
        kind = stormpy.Rational
        numbers = [_number(kind, chance) for chance in (*chain.chances[:, 0], 1)]
        order = targets.argsort(axis=1)
        matrix = _matrix(
            kind,
            rows=np.concatenate([np.arange(grid.size).repeat(len(grid.shifts)), ends]),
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
    """Work that finds the value of best play for a move with no reroll, in a decision process.

    A position has an action for each setting of the inputs. That leads by chance to one state for
    each menu, which has an action for each option.
    """
    choosing = Choosing(parse_playing(rules), {}, successes=aim == "successes")
    choices = Choices(choosing, choosing.survey(0))
    grid, (turn,) = choices.grid, choices.turns
    (stage,), size, first = turn.stages, grid.size, grid.nodes
    ends = np.arange(size, first)
    weights = stage.weights[turn.openings - len(choices.options)]
    allowed = np.ones((size, len(weights)), bool)
    for _, columns, may in choices.parts(choices.states):
        allowed[columns] = True if may is None else may.T
    positions, openings = allowed.nonzero()
    comes = allowed @ (weights > 0)
    numbers = first - 1 + comes.cumsum().reshape(comes.shape)
    settings, brought = (weights > 0)[openings].nonzero()
    menus = [sorted(set(menu)) for menu in stage.menus.T.tolist()]
    options, lengths = np.concatenate(menus), np.array([len(menu) for menu in menus])
    owners, taken = comes.repeat(lengths, axis=1).nonzero()
    targets = choices.targets[options[taken], owners]
    actions = np.concatenate([allowed.sum(axis=1), [1] * len(ends), lengths[comes.nonzero()[1]]])
    single = len(positions) + np.arange(len(ends) + len(targets))
    rows = np.concatenate([settings, single])
    columns = np.concatenate([numbers[positions[settings], brought], ends, targets])
    chances = [Fraction(n, sum(row)) for row in weights.tolist() for n in row] + [Fraction(1)]
    which = np.append(openings[settings] * len(menus) + brought, [-1] * len(single))
    gains = np.concatenate(
        [[aim == "shortest"] * len(positions), [0] * len(ends), choices.successes[options[taken]]]
    )
    ending = aim.removeprefix("ending:")
    labels = {"aim": [size + grid.endings.index(ending)]} if ending != aim else {}
    query = {"successes": 'Rmax=? [F "over"]', "shortest": 'Rmin=? [F "over"]'}

    def work():
        kind = stormpy.Rational if exact else float
        entries = np.array([_number(kind, chance) for chance in chances], object)[which].tolist()
        matrix = _matrix(kind, rows, columns, entries, (actions.cumsum() - actions).tolist())
        rewards = None
        if not labels:
            rewards = SparseRewardModel[kind](
                None, np.array([kind(0), kind(1)], object)[gains].tolist()
            )
        model = SparseMdp[kind](_components(kind, matrix, grid, rewards, ends, labels))
        environment = stormpy.environments.exact() if exact else stormpy.Environment()
        environment.solver().min_max().method = MinMaxMethod.TOPOLOGICAL
        if labels and not exact:
            environment.solver().min_max().precision = stormpy.Rational(_PRECISION)
        return _check(model, grid, query.get(aim, 'Pmax=? [F "aim"]'), environment)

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
    return SparseModelComponents[kind](matrix, labeling, {"": rewards} if rewards else {})


def _check(model, grid, query, environment):
    result = stormpy.model_checking(
        model, stormpy.parse_property(query), only_initial_states=True, environment=environment
    )
    value = result.get_value(grid.start)
    return value if isinstance(value, float) else Fraction(str(value))
